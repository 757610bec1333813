package s3

import (
	"context"
	"errors"
	"time"
)

// patience is how long a request may go without a byte moving. A large value on a slow link may take far longer in all.
var patience = 20 * time.Second

var errSilent = errors.New("the server does not answer")

// A watchdog is a context that ends when it has not been fed for too long. Bytes read from or written to it feed it.
type watchdog struct {
	context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
}

func watch(ctx context.Context) *watchdog {
	ctx, cancel := context.WithCancelCause(ctx)
	return &watchdog{ctx, cancel, time.AfterFunc(patience, func() { cancel(errSilent) })}
}

func (w *watchdog) feed()  { w.timer.Reset(patience) }
func (w *watchdog) pause() { w.timer.Stop() }

func (w *watchdog) release() {
	w.pause()
	w.cancel(nil)
}

func (w *watchdog) Write(p []byte) (int, error) {
	w.feed()
	return len(p), nil
}

// Read is how minio-go reports the progress of an upload.
func (w *watchdog) Read(p []byte) (int, error) { return w.Write(p) }
