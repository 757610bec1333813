package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A child is a plugin's process, as a runner for go-plugin. Unlike go-plugin's own runner it lets the plugin print
// before its handshake, and ends the plugin's descendants with it.
type child struct {
	cmd       *exec.Cmd
	socketDir string
	output    *output

	doomed context.Context
	kill   func()
	done   chan struct{} // closed once the process has ended and its output has been read
	exit   error
}

func newChild(log func(string)) *child {
	doomed, kill := context.WithCancel(context.Background())
	return &child{output: newOutput(log), doomed: doomed, kill: kill, done: make(chan struct{})}
}

func (c *child) Start(context.Context) error {
	// The plugin's standard input ends when this process does, however that happens.
	stdin, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	printed, err := c.output.open()
	if err != nil {
		return errors.Join(err, lifeline.Close())
	}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = stdin, printed, printed
	killAll, err := startConfined(c.cmd, c.socketDir)
	if err != nil {
		c.output.close()
		return errors.Join(err, lifeline.Close())
	}
	detach := context.AfterFunc(c.doomed, func() { _ = c.cmd.Process.Kill() })
	go func() {
		defer close(c.done)
		c.exit = c.cmd.Wait()
		detach()
		killAll()
		_ = lifeline.Close()
		c.output.close()
	}()
	return nil
}

func (c *child) endsWithin(patience time.Duration) bool {
	select {
	case <-c.done:
		return true
	case <-time.After(patience):
		return false
	}
}

// explainStart replaces go-plugin's guesses at why there was no handshake with what happened.
func (c *child) explainStart(err error) error {
	if c.cmd == nil || c.cmd.Process == nil || c.output.greeted.Load() || !c.endsWithin(WindDown) {
		return err
	}
	return fmt.Errorf("it ended before its handshake %s", c.ending())
}

// ending says how the process ended, and why if that is known.
func (c *child) ending() string {
	const remedy = "use a smaller case, fewer samples or a larger machine"
	status := c.cmd.ProcessState.Sys().(syscall.WaitStatus)
	wasKilled := status.Signaled() && status.Signal() == syscall.SIGKILL && c.doomed.Err() == nil
	switch {
	case c.output.outOfMemory:
		return fmt.Sprintf("(%s), because it ran out of memory; %s", c.cmd.ProcessState, remedy)
	case wasKilled:
		return fmt.Sprintf("(%s), most likely because memory ran out; %s", c.cmd.ProcessState, remedy)
	}
	return fmt.Sprintf("(%s)%s", c.cmd.ProcessState, c.output.lastWords())
}

func (c *child) Wait(context.Context) error {
	<-c.done
	return c.exit
}

// Kill does nothing, because go-plugin's time limit is fixed. Whatever leads it here also calls c.kill, by a limit of its own.
func (c *child) Kill(context.Context) error { return nil }

func (c *child) ID() string {
	if c.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(c.cmd.Process.Pid)
}

func (c *child) Name() string                    { return c.cmd.Path }
func (c *child) Stdout() io.ReadCloser           { return c.output.handshake }
func (c *child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (c *child) Diagnose(context.Context) string { return "" }

func (c *child) PluginToHost(network, address string) (string, string, error) {
	if network == "tcp" && !isLoopback(address) {
		return "", "", fmt.Errorf("the plugin listens on %s; it must listen on 127.0.0.1", address)
	}
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
