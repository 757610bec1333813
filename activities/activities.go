// Package activities holds the side effects that the workflows need: measure, assess, record.
//
// Temporal runs an activity at least once, so each one settles its result in the store and a repeat returns that.
// Inputs and results are stored by Temporal in the clear: they hold keys and a few numbers, never arrays or file names.
package activities

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/hashicorp/golang-lru/v2/expirable"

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
	home    string
	decoded *lru.Cache[record.Blob, any]
	runs    *expirable.LRU[string, *run] // by execution, between their activities
}

// New returns the activities of one worker process. Home is the identity of the home whose own engine it works for, if any.
func New(records record.Records, plugins *host.Pool, sensors Sensors, spool Spool, home string) *Activities {
	decoded, _ := lru.New[record.Blob, any](16) // it fails only for a size below 1
	records.Store = storage.MarkOutages(records.Store)
	return &Activities{records, plugins, sensors, spool, home, decoded, expirable.NewLRU[string, *run](256, nil, time.Minute)}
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
