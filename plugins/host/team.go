package host

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A team is the processes that serve one spec, or the plugins of one package: one if it takes concurrent calls, and otherwise up to a limit.
type team struct {
	pool      *Pool
	borrowers int       // guarded by the pool
	lastUse   time.Time // likewise

	mu        sync.Mutex
	members   []*member
	limit     int
	launching bool
	changed   chan struct{} // closed when it is worth looking for a member again; nil if nobody waits
}

func newTeam(p *Pool) *team { return &team{pool: p, limit: 1} }

// warm makes sure that there is a member, without waiting for it to be free.
func (t *team) warm(ctx context.Context, spec Spec) error {
	_, err := t.find(ctx, spec, false)
	return err
}

// acquire returns a member that can take a call now, launching one if there is room.
func (t *team) acquire(ctx context.Context, spec Spec) (*member, error) {
	return t.find(ctx, spec, true)
}

// find returns any member, or for a call one that is free, which it marks busy.
func (t *team) find(ctx context.Context, spec Spec, forCall bool) (*member, error) {
	for {
		t.mu.Lock()
		t.buryDead()
		if i := slices.IndexFunc(t.members, func(m *member) bool { return !forCall || m.concurrent || !m.busy }); i >= 0 {
			defer t.mu.Unlock()
			if forCall {
				t.members[i].busy = true
			}
			return t.members[i], nil
		}
		if !t.launching && len(t.members) < t.limit {
			t.launching = true
			t.mu.Unlock()
			return t.recruit(ctx, spec, forCall)
		}
		changed := t.nextChange()
		t.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *team) recruit(ctx context.Context, spec Spec, busy bool) (*member, error) {
	m, err := t.pool.launch(ctx, spec)
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.announce()
	t.launching = false
	if err != nil {
		return nil, err
	}
	if t.pool.life.Err() != nil {
		m.kill()
		return nil, errClosed
	}
	m.busy, t.limit, t.members = busy, m.processes, append(t.members, m)
	return m, nil
}

func (t *team) release(m *member) {
	t.mu.Lock()
	defer t.mu.Unlock()
	m.busy = false
	t.announce()
}

// releaseOnceIdle keeps the next call from waiting behind a cancelled one that goes on regardless.
func (t *team) releaseOnceIdle(m *member, windDown time.Duration) {
	defer t.release(m)
	if m.concurrent || m.attached {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), windDown)
	defer cancel()
	if _, _, err := m.process.Describe(ctx); err != nil {
		m.kill()
	}
}

func (t *team) nextChange() <-chan struct{} {
	if t.changed == nil {
		t.changed = make(chan struct{})
	}
	return t.changed
}

func (t *team) announce() {
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

func (t *team) buryDead() {
	t.members = slices.DeleteFunc(t.members, func(m *member) bool {
		dead := m.isDead()
		if dead {
			m.kill() // frees its connection and its socket
		}
		return dead
	})
}

// isLive reports whether this is an instrument that does not replay. It may hold a scanner's connection, so it stays.
func (t *team) isLive() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.members, func(m *member) bool { return m.live })
}

// close ends the members. After the pool's life has ended it also waits for a launch in progress to give up.
func (t *team) close() {
	t.mu.Lock()
	for t.launching {
		changed := t.nextChange()
		t.mu.Unlock()
		<-changed
		t.mu.Lock()
	}
	members := t.members
	t.members = nil
	t.mu.Unlock()
	for _, m := range members {
		m.close()
	}
}
