package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Damage is something in a store that is not as it was written.
type Damage struct {
	Key     string `json:"key"`
	Problem string `json:"problem"`
	// Remedy says what to do about it, unless it has been repaired.
	Remedy   string `json:"remedy,omitempty"`
	Repaired bool   `json:"repaired"`
}

// The problems that a key can have.
const (
	isMissing = "it is missing"
	isChanged = "its content does not match its checksum"
)

// An inspector reads keys, and the blobs that their documents name, each once.
type inspector struct {
	Records
	mutex    sync.Mutex
	seen     map[string]bool
	problems map[string]string   // by key
	names    map[string][]string // the blobs that each document names
}

func (r Records) inspector() *inspector {
	return &inspector{Records: r, seen: map[string]bool{}, problems: map[string]string{}, names: map[string][]string{}}
}

var (
	blobKey   = regexp.MustCompile(`^(` + runPrefix + `[^/]+/)?` + sharedPrefix + `[0-9a-f]{64}\.\w+$`)
	namedBlob = regexp.MustCompile(`"((?:` + runPrefix + `[^/"]+/)?` + sharedPrefix + `[0-9a-f]{64}\.\w+)"`)
)

// namedBlobs finds the keys of blobs in a document.
func namedBlobs(document []byte) (keys []string) {
	for _, match := range namedBlob.FindAllSubmatch(document, -1) {
		keys = append(keys, string(match[1]))
	}
	return keys
}

// isOwn tells what suffice wrote from a user's own files, in a folder or bucket that has both.
func isOwn(key string) bool {
	return ownKey.MatchString(key) || runKey.MatchString(key) || protocolDocument.MatchString(key)
}

var (
	runKey           = regexp.MustCompile(`^` + runPrefix + `[^/]+/((request|case|opening|late|status|truth|certificate)\.json$|(rounds|status|blobs|logs)/)`)
	protocolDocument = regexp.MustCompile(`^` + protocolPrefix + `[0-9a-f]{16}/`)
)

func (in *inspector) inspectAll(ctx context.Context, prefix string) error {
	reads, readsCtx := errgroup.WithContext(ctx)
	reads.SetLimit(8)
	for entry, err := range in.Store.List(readsCtx, prefix, "") {
		if err != nil {
			return cmp.Or(reads.Wait(), err)
		}
		if isOwn(entry.Key) {
			reads.Go(func() error { return in.inspect(readsCtx, entry.Key, false) })
		}
	}
	return reads.Wait()
}

// inspect notes what is wrong with a key. One that is not needed may have been deleted since it was listed.
func (in *inspector) inspect(ctx context.Context, key string, needed bool) error {
	in.mutex.Lock()
	seen := in.seen[key]
	in.seen[key] = true
	in.mutex.Unlock()
	if seen {
		return nil
	}
	var document json.RawMessage
	var err error
	switch {
	case blobKey.MatchString(key):
		_, err = in.Bytes(ctx, Blob(key))
	case path.Ext(key) == ".json":
		document, err = Document[json.RawMessage]{in.Store, key}.read(ctx)
	}
	names := namedBlobs(document)
	in.mutex.Lock()
	in.names[key] = names
	switch {
	case IsMissing(err) && needed:
		in.problems[key] = isMissing
	case errors.Is(err, ErrDamaged):
		in.problems[key] = isChanged
	}
	in.mutex.Unlock()
	if err != nil && !IsLost(err) {
		return err
	}
	for _, name := range names {
		if err := in.inspect(ctx, name, true); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspector) damages() []Damage {
	damages := []Damage{}
	for _, key := range slices.Sorted(maps.Keys(in.problems)) {
		damages = append(damages, Damage{Key: key, Problem: in.problems[key]})
	}
	return damages
}

// Damages reads every document and blob of a run, and those of its calibration that it rests on.
func (h *History) Damages(ctx context.Context) ([]Damage, error) {
	in := h.Run.inspector()
	if err := in.inspectAll(ctx, h.Run.key("")); err != nil {
		return nil, err
	}
	err := in.inspect(ctx, h.Run.Calibration(h.Request.Calibration).key, true)
	return in.damages(), err
}

// Check reads everything in the store, and lists what is damaged or missing. Runs may be going on.
func (r Records) Check(ctx context.Context) ([]Damage, error) {
	in, err := r.check(ctx)
	if err != nil {
		return nil, err
	}
	damages := in.damages()
	for i := range damages {
		damages[i].Remedy = in.remedy(damages[i].Key)
	}
	return damages, nil
}

func (r Records) check(ctx context.Context) (*inspector, error) {
	in := r.inspector()
	if err := in.inspect(ctx, identityKey, false); err != nil {
		return nil, err
	}
	// Documents come before the blobs that they name, which makes a missing one count.
	for _, prefix := range []string{protocolPrefix, calibrationPrefix, monitorPrefix, evaluationPrefix, runPrefix, cachePrefix, sharedPrefix} {
		if err := in.inspectAll(ctx, prefix); err != nil {
			return nil, err
		}
	}
	if err := in.inspectCurrent(ctx); err != nil {
		return nil, err
	}
	return in, in.inspectRuns(ctx)
}

func (in *inspector) inspectCurrent(ctx context.Context) error {
	for _, key := range slices.Collect(maps.Keys(in.names)) {
		if !isCurrentKey(key) || in.problems[key] != "" {
			continue
		}
		id, err := Document[string]{in.Store, key}.Get(ctx)
		if err == nil {
			err = in.inspect(ctx, in.Calibration(id).key, true)
		}
		if err != nil && !IsLost(err) {
			return err
		}
	}
	return nil
}

// inspectRuns looks for runs that the list lacks, entries of the list that have no run, and runs that lack a part.
func (in *inspector) inspectRuns(ctx context.Context) error {
	listed, err := in.indexKeys(ctx)
	if err != nil {
		return err
	}
	ids, err := in.storedRunIDs(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		run := in.Run(id)
		request, err := run.Request().Get(ctx)
		if IsMissing(err) {
			in.problems[run.Request().key] = isMissing
		}
		if err == nil {
			if key := indexKey(id, request.Started); !slices.Contains(listed[id], key) {
				in.problems[key] = "the list of runs lacks " + id
			}
			err = cmp.Or(in.inspect(ctx, in.Calibration(request.Calibration).key, true), in.inspectHistory(ctx, run))
		}
		if err != nil && !IsLost(err) {
			return err
		}
		delete(listed, id)
	}
	for id, keys := range listed {
		for _, key := range keys {
			in.problems[key] = fmt.Sprintf("the list of runs has %s, which is not in the store", id)
		}
	}
	return nil
}

// inspectHistory finds a document that an ended run has lost, by what its certificate says there should be.
func (in *inspector) inspectHistory(ctx context.Context, run Run) error {
	h, err := run.History(ctx)
	if err != nil || h.Certificate == nil {
		return err
	}
	steps := len(h.Steps())
	if steps < len(h.Certificate.Rounds) || (!h.Request.IsFormat1() && h.Status.Closing == nil) {
		in.problems[run.key("")] = "some of its rounds or decisions are missing"
	}
	return nil
}

func runOf(key string) string { return strings.Split(key, "/")[1] }
