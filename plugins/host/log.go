package host

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
)

type logKey struct{}

// WithLog returns a context under which whatever a plugin prints during a call is also written to w, before the call returns.
// A process that serves several calls at once cannot say which one printed a line, so all of them get it.
func WithLog(ctx context.Context, w io.Writer) context.Context {
	return context.WithValue(ctx, logKey{}, &callLog{w})
}

// A callLog gives a writer an identity.
type callLog struct{ io.Writer }

// A relay passes what one process prints to the pool's log, and to the logs of the calls in progress.
type relay struct {
	pool *Pool
	name string

	mu    sync.Mutex
	calls []*callLog // once for each call
}

// copyTo adds the log of ctx, if it has one, until the returned function is called.
func (r *relay) copyTo(ctx context.Context) (stop func()) {
	log, ok := ctx.Value(logKey{}).(*callLog)
	if !ok {
		return func() {}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, log)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		i := slices.Index(r.calls, log)
		r.calls = slices.Delete(r.calls, i, i+1)
	}
}

func (r *relay) line(text string) {
	line := r.name + ": " + text + "\n"
	r.pool.logging.Lock() // one writer may serve several plugins
	defer r.pool.logging.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = io.WriteString(r.pool.log, line)
	for i, log := range r.calls {
		if !slices.Contains(r.calls[:i], log) {
			_, _ = io.WriteString(log, line)
		}
	}
}

// Write logs whole lines, such as the registry's notes on what it is fetching.
func (r *relay) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		r.line(strings.TrimRight(line, "\r\n"))
	}
	return len(lines), nil
}
