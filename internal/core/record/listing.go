package record

import (
	"context"
	"iter"
	"strings"
)

// An Indexed is a run's entry in the list of runs.
type Indexed struct {
	ID string
	// Cursor sorts the newest run first. Unlike the ID it is not used again after the run is deleted.
	Cursor string
}

// IndexedRuns yields every run, newest first.
func (r Records) IndexedRuns(ctx context.Context) iter.Seq2[Indexed, error] {
	return func(yield func(Indexed, error) bool) {
		for entry, err := range r.Store.List(ctx, indexPrefix, "") {
			cursor := strings.TrimPrefix(entry.Key, indexPrefix)
			_, id, _ := strings.Cut(cursor, "=")
			if !yield(Indexed{id, cursor}, err) || err != nil {
				return
			}
		}
	}
}
