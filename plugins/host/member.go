package host

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A member is one launched process, or a plugin in this one.
type member struct {
	process *launch.Process // nil for a plugin in this process
	log     *relay

	configuring sync.Mutex
	instances   map[string]plugin.Any // by [Spec.instance]
	startup     time.Duration

	concurrent bool
	processes  int  // how many of its like may run
	live       bool // an instrument that does not replay
	attached   bool // under its author's debugger, where time limits would only get in the way

	busy   bool // guarded by the team
	killed atomic.Bool
}

// launch makes a member, unless ctx or the pool ends first.
func (p *Pool) launch(ctx context.Context, spec Spec) (*member, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	config, err := spec.config(ctx)
	if err != nil {
		return nil, err
	}
	info := spec.Entry.Info
	m := &member{log: &relay{pool: p, name: info.Name}, concurrent: true, processes: 1, instances: map[string]plugin.Any{}}
	defer m.log.copyTo(ctx)()
	if spec.Entry.InProcess() {
		err = m.makeHere(ctx, p, spec, config)
	} else if err = m.start(ctx, p, spec, config); err != nil {
		m.kill()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the %s %s: %w", info.Kind, info.Name, err)
	}
	m.flush()
	return m, nil
}

func (m *member) makeHere(ctx context.Context, p *Pool, spec Spec, config plugin.Config) error {
	definition, err := p.registry.Definition(spec.Entry)
	if err == nil {
		m.instances[spec.instance()], err = definition.Make(context.WithoutCancel(ctx), config)
	}
	return err
}

func (m *member) start(ctx context.Context, p *Pool, spec Spec, config plugin.Config) error {
	program, err := p.registry.Prepare(ctx, spec.Entry, m.log)
	if err != nil {
		return err
	}
	m.startup = program.Startup
	ctx, cancel := m.withinStartup(ctx)
	defer cancel()
	if m.process, err = program.Start(ctx, m.log.line); err != nil {
		return err
	}
	m.attached = m.process.PID() == 0
	var remote *plugin.Remote
	if _, m.concurrent, err = m.process.Describe(ctx); err == nil {
		remote, err = m.process.ConfigureNamed(ctx, spec.Entry.Info.Name, config)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return m.process.Explain(err)
	}
	if spec.Entry.IsHosted() {
		m.concurrent = true // its link queues the calls
	}
	m.instances[spec.instance()], m.live = remote, remote.Has("open") && !remote.Has("list")
	if !m.live {
		m.processes = program.Processes
	}
	return nil
}

func (m *member) withinStartup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, m.startup, fmt.Errorf("%w: it was not ready after %v", ErrTimeout, m.startup))
}

// instance returns the plugin of a spec, and first makes it if the process was launched for another of its package.
func (m *member) instance(ctx context.Context, spec Spec) (plugin.Any, error) {
	m.configuring.Lock()
	defer m.configuring.Unlock()
	if made, ok := m.instances[spec.instance()]; ok {
		return made, nil
	}
	config, err := spec.config(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := m.withinStartup(ctx)
	defer cancel()
	made, err := m.process.ConfigureNamed(ctx, spec.Entry.Info.Name, config)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	m.instances[spec.instance()] = made
	return made, nil
}

func (s Spec) config(ctx context.Context) (plugin.Config, error) {
	if s.Config == nil {
		return plugin.Config{}, nil
	}
	return s.Config(ctx)
}

func (m *member) isDead() bool {
	return m.process != nil && (m.killed.Load() || m.process.Exited())
}

func (m *member) flush() {
	if m.process != nil {
		m.process.Flush()
	}
}

func (m *member) kill() {
	if m.process != nil {
		m.killed.Store(true)
		m.process.Kill()
	}
}

func (m *member) close() {
	if m.process != nil {
		m.killed.Store(true)
		_ = m.process.Close() // it has done its work, so how it leaves concerns only `plugin verify`
	}
}
