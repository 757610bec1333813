package record

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"
)

// indexKey sorts the newest run first.
func indexKey(id string, started time.Time) string {
	return fmt.Sprintf("%s%019d=%s", indexPrefix, math.MaxInt64-started.UnixNano(), id)
}

// Index adds the run to the list of runs. The entry is not empty, since some copying programs drop such files.
func (r Run) Index(ctx context.Context, started time.Time) error {
	return r.Store.Put(ctx, indexKey(r.ID, started), []byte(r.ID+"\n"))
}

// RunIDs lists up to limit runs, newest first, from a cursor. The cursor that it returns is empty after the last page.
func (r Records) RunIDs(ctx context.Context, cursor string, limit int) (ids []string, next string, err error) {
	for entry, err := range r.Store.List(ctx, indexPrefix, indexPrefix+cursor) {
		if err != nil {
			return nil, "", err
		}
		if len(ids) == limit {
			return ids, cursor, nil
		}
		cursor = strings.TrimPrefix(entry.Key, indexPrefix)
		_, id, _ := strings.Cut(cursor, "=")
		ids = append(ids, id)
	}
	return ids, "", nil
}

// indexKeys gives the entries of the list of runs, by ID.
func (r Records) indexKeys(ctx context.Context) (map[string][]string, error) {
	keys := map[string][]string{}
	for entry, err := range r.Store.List(ctx, indexPrefix, "") {
		if err != nil {
			return nil, err
		}
		if _, id, _ := strings.Cut(entry.Key, "="); CheckID(id) == nil {
			keys[id] = append(keys[id], entry.Key)
		}
	}
	return keys, nil
}

// storedRunIDs lists the runs that have anything in the store, whatever the list says.
func (r Records) storedRunIDs(ctx context.Context) (ids []string, err error) {
	for entry, err := range r.Store.List(ctx, runPrefix, "") {
		if err != nil {
			return nil, err
		}
		if !runKey.MatchString(entry.Key) {
			continue
		}
		if id := runOf(entry.Key); len(ids) == 0 || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// RestoreIndex lists the store's runs again if the whole list has been lost, as in a copy made without empty files.
func (r Records) RestoreIndex(ctx context.Context) error {
	if listed, _, err := r.RunIDs(ctx, "", 1); err != nil || len(listed) > 0 {
		return err
	}
	ids, err := r.storedRunIDs(ctx)
	if err != nil {
		return err
	}
	_, err = ReadAll(ctx, len(ids), func(ctx context.Context, i int) (any, error) {
		request, err := r.Run(ids[i]).Request().Get(ctx)
		if IsLost(err) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		return nil, r.Run(ids[i]).Index(ctx, request.Started)
	})
	return err
}
