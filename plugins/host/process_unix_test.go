//go:build unix

package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/sdk/array"
)

// expectGone waits for processes to end. One that nobody has reaped yet, as in a container with no init, has ended.
func expectGone(t *testing.T, pids ...float64) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, fmt.Sprint("process ", int(pid), " ended"), func() bool {
			stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", int(pid)))
			return syscall.Kill(int(pid), 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestAHungPluginIsKilledWithItsChildrenAndReplaced(t *testing.T) {
	pool, _ := newPool(t)
	p, hasty := get(t, pool, faultySpec()), faultySpec()
	hasty.Timeout = 50 * time.Millisecond
	before := must(t, p, "spawn").Features
	if _, err := do(t.Context(), get(t, pool, hasty), "hang"); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
	expectGone(t, before["pid"], before["child"])
	must(t, p, "")
}

func TestAPluginAndItsChildrenDieWithAKilledHost(t *testing.T) {
	sockets, err := os.MkdirTemp("/tmp", "")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(sockets)
	host := exec.Command(os.Args[0], "as-host")
	host.Env = append(os.Environ(), "TMPDIR="+sockets)
	out, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	var plugin, child float64
	if _, err = fmt.Fscan(out, &plugin, &child); err == nil {
		err = syscall.Kill(int(plugin), syscall.SIGSTOP) // so that it cannot leave by itself
	}
	if err := errors.Join(err, host.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = host.Wait()
	expectGone(t, plugin, child)
	if left, _ := filepath.Glob(filepath.Join(sockets, "*")); len(left) > 0 {
		t.Errorf("%q were left behind", left)
	}
}

func TestAPluginIsOutOfReachOfTheTerminalAndOfOtherUsers(t *testing.T) {
	pool, _ := newPool(t)
	got := must(t, get(t, pool, faultySpec()), "environment")
	if group, err := syscall.Getpgid(int(got.Features["pid"])); err != nil || group == syscall.Getpgrp() {
		t.Errorf("the plugin is in process group %d, %v", group, err)
	}
	variables, _ := array.Get[string](got.State, "variables")
	_, dir, _ := strings.Cut(strings.Join(variables, "\n"), "PLUGIN_UNIX_SOCKET_DIR=")
	dir, _, _ = strings.Cut(dir, "\n")
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is %v, %v", info, err)
	}
}

func TestIdlePluginsAreRetiredAndComeBack(t *testing.T) {
	pool, _ := newPool(t)
	p := get(t, pool, faultySpec())
	pid := must(t, p, "").Features["pid"]
	pool.retire(time.Now().Add(-time.Hour))
	if must(t, p, "").Features["pid"] != pid {
		t.Error("a plugin in use was retired")
	}
	pool.retire(time.Now().Add(time.Hour))
	expectGone(t, pid)
	must(t, p, "")
}
