// A plugin for QEMU 7 that prints how many instructions a Go program ran. Debian ships no header for it.
// It counts only this module's functions, and copying and clearing memory, because the runtime's work depends on the clock.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
const char *qemu_plugin_insn_symbol(const void *instruction);
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);

int qemu_plugin_version = 1;
static _Atomic uint64_t total;

static void executed(unsigned thread, void *instructions) { total += (uintptr_t)instructions; }

static void translated(uint64_t id, void *block) {
	const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
	if (!function) return;
	if (!strstr(function, "suffice") && !strstr(function, "runtime.memmove") && !strstr(function, "runtime.memclr")) return;
	qemu_plugin_register_vcpu_tb_exec_cb(block, executed, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void ended(uint64_t id, void *data) { fprintf(stderr, "%llu\n", (unsigned long long)total); }

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_atexit_cb(id, ended, NULL);
	return 0;
}
