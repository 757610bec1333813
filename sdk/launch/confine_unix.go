//go:build unix

package launch

import (
	"os/exec"
	"syscall"
)

// warden waits for the host's end of standard input to close, and then clears up after the plugin. Being a process of its
// own, it works for a plugin in any language, even one that is stuck, and after the host was killed outright.
const warden = `trap '' INT TERM HUP; read -r _; rm -rf -- "$1"; kill -s KILL 0`

// startConfined starts cmd in a new process group, which a terminal's Ctrl-C does not reach and which dies with the host.
// The function that it returns kills the group.
func startConfined(cmd *exec.Cmd, socketDir string) (killAll func(), err error) {
	leader := exec.Command("/bin/sh", "-c", warden, "suffice-warden", socketDir)
	leader.Stdin, leader.Env = cmd.Stdin, []string{"PATH=/bin:/usr/bin"}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if leader.Start() != nil { // an image with no shell: the SDKs watch standard input themselves
		return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
	}
	cmd.SysProcAttr.Pgid = leader.Process.Pid
	killAll = func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	}
	if err := cmd.Start(); err != nil {
		killAll()
		return nil, err
	}
	return killAll, nil
}
