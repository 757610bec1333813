// Package host launches plugins, keeps them warm, and stands between their faults and the worker.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Plugin has the methods of every kind. Those that it lacks return an error that wraps [errors.ErrUnsupported].
// Its replies have been checked, and a sampler's always has an estimate.
type Plugin = plugin.Any

var (
	// ErrBadReply says that a plugin's answer broke its contract, as by holding a NaN or having the wrong shape.
	ErrBadReply = plugin.ErrBadReply
	// ErrCrashed says that a plugin's process ended during a call. The next call starts another.
	ErrCrashed = plugin.ErrBroken
	// ErrStore says that the store failed during a launch, which is no fault of the plugin's.
	ErrStore = registry.ErrStore
	// ErrTimeout says that a plugin passed its time limit and was killed. The next call starts another.
	ErrTimeout = errors.New("the time limit passed")

	errClosed = errors.New("the plugins have been shut down")
)

// A Spec says which plugin is wanted, and how it is set up.
type Spec struct {
	Entry registry.Entry
	// Key identifies the entry together with its config. Specs with one key share their processes.
	Key string
	// Config is called only when the plugin is launched.
	Config func(context.Context) (plugin.Config, error)
	// Timeout limits each call, not counting the launch or the wait for a free process; 0 is no limit.
	Timeout time.Duration
	// Attempts is how often a call is made while the plugin crashes or fails without saying why; 0 is once.
	Attempts int
}

// idleLimit is how long a plugin stays warm without a call.
const idleLimit = 10 * time.Minute

// A Pool holds the running plugins. It is safe for concurrent use.
type Pool struct {
	registry *registry.Registry
	log      io.Writer
	logging  sync.Mutex

	life context.Context // ends with Close
	end  context.CancelCauseFunc
	work sync.WaitGroup

	mu    sync.Mutex
	teams map[teamKey]*team
}

type teamKey struct {
	digest, instance string
}

// instance tells apart the plugins and configs that one package serves.
func (s Spec) instance() string {
	return fmt.Sprintf("%s %s %s", s.Entry.Info.Kind, s.Entry.Info.Name, s.Key)
}

// team puts the plugins of one package into the same processes. An instrument keeps its own: it holds the truth, it
// may wait for a device, and it must answer while another plugin's fit asks for examples.
func (s Spec) team() teamKey {
	if s.Entry.Shared && s.Entry.Info.Kind != plugin.KindInstrument {
		return teamKey{digest: s.Entry.Digest}
	}
	return teamKey{s.Entry.Digest, s.instance()}
}

// NewPool returns an empty pool. Each line that a plugin prints is written to log, after the plugin's name.
func NewPool(r *registry.Registry, log io.Writer) *Pool {
	p := &Pool{registry: r, log: log, teams: map[teamKey]*team{}}
	if log == nil {
		p.log = io.Discard
	}
	p.life, p.end = context.WithCancelCause(context.Background())
	p.work.Go(func() {
		for {
			select {
			case now := <-time.After(idleLimit / 10):
				p.retire(now.Add(-idleLimit))
			case <-p.life.Done():
				return
			}
		}
	})
	return p
}

// Get returns a plugin, after launching it if it is not warm.
func (p *Pool) Get(ctx context.Context, spec Spec) (Plugin, error) {
	t, err := p.borrow(spec)
	if err != nil {
		return nil, err
	}
	defer p.giveBack(t)
	if err := t.warm(ctx, spec); err != nil {
		return nil, err
	}
	return p.Plugin(spec), nil
}

// Plugin returns a plugin that is launched when it is first called.
func (p *Pool) Plugin(spec Spec) Plugin {
	return plugin.Checked(spec.Entry.Info, supervised{p, spec, launch.WindDown})
}

// Warm launches a plugin, so that its first call does not wait for that. A fault will show in that call.
func (p *Pool) Warm(ctx context.Context, spec Spec) { _, _ = p.Get(ctx, spec) }

// Close ends every plugin, and with them the calls in progress.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.end(errClosed)
	teams := p.teams
	p.teams = nil
	p.mu.Unlock()
	for _, t := range teams {
		p.work.Go(t.close)
	}
	p.work.Wait()
	return nil
}

// borrow returns the team for a spec, which is not retired until it has been given back.
func (p *Pool) borrow(spec Spec) (*team, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.teams == nil {
		return nil, errClosed
	}
	key := spec.team()
	t := p.teams[key]
	if t == nil {
		t = newTeam(p)
		p.teams[key] = t
	}
	t.borrowers++
	return t, nil
}

func (p *Pool) giveBack(t *team) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.borrowers--
	t.lastUse = time.Now()
}

// retire closes the plugins that have not been used since the given time.
func (p *Pool) retire(since time.Time) {
	var idle []*team
	p.mu.Lock()
	for key, t := range p.teams {
		if t.borrowers == 0 && t.lastUse.Before(since) && !t.isLive() {
			idle = append(idle, t)
			delete(p.teams, key)
		}
	}
	p.mu.Unlock()
	for _, t := range idle {
		t.close()
	}
}
