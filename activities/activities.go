// Package activities holds the side effects that the workflows need: measure, assess, record.
//
// Temporal runs an activity at least once, so each one settles its result in the store and a repeat returns that.
// Inputs and results are stored by Temporal in the clear: they hold keys and a few numbers, never arrays or file names.
package activities

import (
	"bytes"
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/storage"
)

// Sensors lends exclusive sensors to runs.
type Sensors interface {
	// Hold waits until the run has all the sensors, and then calls use. Its context ends if one of them is lost.
	Hold(ctx context.Context, run string, sensors []string, use func(context.Context) error) error
}

// A Spool holds what a streaming instrument has received.
type Spool interface {
	ClearSpool(token string) error
}

// Activities is registered with a worker. Each exported method is an activity.
type Activities struct {
	records record.Records
	plugins *host.Pool
	sensors Sensors
	spool   Spool
	decoded *lru.Cache[record.Blob, any]
}

// New returns the activities of one worker process.
func New(records record.Records, plugins *host.Pool, sensors Sensors, spool Spool) *Activities {
	decoded, _ := lru.New[record.Blob, any](16) // it fails only for a size below 1
	records.Store = storage.MarkOutages(records.Store)
	return &Activities{records, plugins, sensors, spool, decoded}
}

// decode reads a JSON blob that many activities share. The caller must not change the result.
func decode[T any](ctx context.Context, a *Activities, blob record.Blob) (*T, error) {
	if value, ok := a.decoded.Get(blob); ok {
		return value.(*T), nil
	}
	value := new(T)
	if err := a.records.JSON(ctx, blob, value); err != nil {
		return nil, err
	}
	a.decoded.Add(blob, value)
	return value, nil
}

func (a *Activities) player(pipeline *record.Pipeline) round.Player {
	return a.records.Player(a.plugins, pipeline)
}

// A run is what the activities of one run work on.
type run struct {
	record.Run
	request record.Request
	player  round.Player
}

// withRun loads a run for an activity, and keeps with it what plugins print meanwhile.
func withRun[T any](ctx context.Context, a *Activities, id string, do func(context.Context, *run) (T, error)) (result T, err error) {
	r := &run{Run: a.records.Run(id)}
	if r.request, err = r.Request().Get(ctx); err != nil {
		return result, err
	}
	r.player = a.player(&r.request.Pipeline)
	var log cappedLog
	result, err = do(host.WithLog(ctx, &log), r)
	if text := log.take(); len(text) > 0 {
		_ = r.AppendLog(ctx, text) // a log is not worth failing a step for
	}
	if err != nil {
		err = runError{err, r.Blobs()}
	}
	return result, err
}

// A runError has its message kept with its run, so that deleting the run deletes it.
type runError struct {
	error
	blobs record.BlobStore
}

func (e runError) Unwrap() error { return e.error }

// A cappedLog keeps the first megabyte that is written to it.
type cappedLog struct {
	mutex sync.Mutex
	text  []byte
}

func (l *cappedLog) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.text = append(l.text, p[:min(len(p), 1<<20-len(l.text))]...)
	return len(p), nil
}

func (l *cappedLog) take() []byte {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return bytes.Clone(l.text)
}

// once returns the document's value, which it makes first if there is none.
func once[T any](ctx context.Context, document record.Document[T], produce func() (T, error)) (T, error) {
	value, err := document.Get(ctx)
	if !record.IsMissing(err) {
		return value, err
	}
	if value, err = produce(); err != nil {
		return value, err
	}
	return document.PutIfAbsent(ctx, value)
}
