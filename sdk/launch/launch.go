// Package launch starts a plugin's process through go-plugin, and sees to it that nothing of it outlives the host.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/suffice-acq/suffice/sdk/plugin"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// A Command says how to start a plugin.
type Command struct {
	Args []string // the program, then its arguments
	Dir  string
	Env  []string // as NAME=value, on top of what [Environment] lets through
}

// A Process is a running plugin.
type Process struct {
	*plugin.Client
	child *child // nil if attached to
	close func()
	ping  func() error
}

// Start starts a plugin and waits for its handshake, for as long as ctx allows. The process then lasts until it is closed.
// Each line that it prints, on either stream, is passed to log.
func (command Command) Start(ctx context.Context, log func(line string)) (*Process, error) {
	token, c := rand.Text(), newChild(log)
	client := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  pb.Handshake,
		Plugins:          goplugin.PluginSet{},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		SkipHostEnv:      true,
		StartTimeout:     math.MaxInt64,
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketParent()},
		GRPCDialOptions:  append(dialOptions(), grpc.WithPerRPCCredentials(tokenCredentials(token))),
		Logger:           hclog.NewNullLogger(),
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, socketDir string) (runner.Runner, error) {
			c.socketDir, c.cmd = socketDir, exec.Command(command.Args[0], command.Args[1:]...)
			c.cmd.Dir = command.Dir
			c.cmd.Env = append(append(append(Environment(), command.Env...), template.Env...), pb.TokenVariable+"="+token)
			return c, nil
		},
	})
	detach := context.AfterFunc(ctx, c.kill)
	protocol, err := client.Client()
	if !detach() {
		err = context.Cause(ctx)
	} else if err != nil {
		err = c.explainStart(err)
	}
	if err != nil {
		c.kill()
		client.Kill()
		_ = os.RemoveAll(c.socketDir)
		return nil, err
	}
	return &Process{plugin.NewClient(protocol.(*goplugin.GRPCClient).Conn, token), c, sync.OnceFunc(client.Kill), protocol.Ping}, nil
}

// socketParent is where the socket's private folder goes. The whole path may have only about 100 bytes.
func socketParent() string {
	if dir := os.TempDir(); len(dir) <= 50 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}

func dialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithStaticStreamWindowSize(pb.Window), grpc.WithStaticConnWindowSize(pb.Window),
		grpc.WithReadBufferSize(pb.ChunkSize / 4), grpc.WithWriteBufferSize(pb.ChunkSize / 4),
		grpc.WithNoProxy(), grpc.WithDisableRetry(), grpc.WithIdleTimeout(0),
	}
}

// WindDown is how long a plugin has to end a cancelled call, or to leave when its channel has broken.
const WindDown = 10 * time.Second

// Close asks the plugin to exit, and kills it if it has not within two seconds. The error says how an unclean exit went.
func (p *Process) Close() error { return p.CloseWithin(2 * time.Second) }

// CloseWithin is [Process.Close] with another time limit.
func (p *Process) CloseWithin(patience time.Duration) error {
	if p.child == nil {
		p.close()
		return nil
	}
	// go-plugin would wait without end for a frozen plugin to acknowledge the request.
	defer time.AfterFunc(patience, p.child.kill).Stop()
	p.close()
	return p.child.exit
}

// Kill ends the plugin at once, with any processes that it started.
func (p *Process) Kill() {
	if p.child != nil {
		p.child.kill()
	}
	p.close()
}

// Ping asks go-plugin's health service.
func (p *Process) Ping() error {
	if p.child == nil {
		return nil
	}
	return p.ping()
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	return p.child != nil && isClosed(p.child.done)
}

// Wait returns once a process that was started has ended.
func (p *Process) Wait() {
	if p.child != nil {
		<-p.child.done
	}
}

// PID is the ID of the process; 0 if it was attached to.
func (p *Process) PID() int {
	if p.child == nil {
		return 0
	}
	return p.child.cmd.Process.Pid
}

// Flush returns once everything that the plugin has printed so far has been passed to the log.
func (p *Process) Flush() {
	if p.child != nil {
		p.child.output.flush()
	}
}

// Explain adds to an error that wraps [plugin.ErrBroken] how the process ended, and what it printed last.
func (p *Process) Explain(err error) error {
	if p.child == nil || !errors.Is(err, plugin.ErrBroken) || !p.child.endsWithin(WindDown) {
		return err
	}
	return fmt.Errorf("%w: its process ended %s", plugin.ErrBroken, p.child.ending())
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
