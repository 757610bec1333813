package record

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/storage"
)

// Delete removes a run, whatever state its records are in. The certificate and the request go last, so an
// interrupted deletion can be repeated.
func (r Run) Delete(ctx context.Context) error {
	request, err := r.Request().Get(ctx)
	last := []string{indexKey(r.ID, request.Started)}
	if IsLost(err) {
		var listed map[string][]string
		listed, err = r.indexKeys(ctx)
		last = listed[r.ID]
	}
	if err != nil {
		return err
	}
	last = append(last, r.Certificate().key, r.Request().key)
	for entry, err := range r.Store.List(ctx, r.key(""), "") {
		if err == nil && !slices.Contains(last, entry.Key) {
			err = r.Store.Delete(ctx, entry.Key)
		}
		if err != nil {
			return err
		}
	}
	for _, key := range last {
		if err := r.Store.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// Exists reports whether the store has anything of the run.
func (r Run) Exists(ctx context.Context) (bool, error) {
	for entry, err := range r.Store.List(ctx, r.key(""), "") {
		if err != nil || runKey.MatchString(entry.Key) {
			return err == nil, err
		}
	}
	return false, nil
}

// Collected counts what [Records.Collect] removed.
type Collected struct {
	Keys  int   `json:"keys"`
	Bytes int64 `json:"bytes"`
}

// Collect removes what nothing refers to: cached rollouts, calibrations that are neither current nor used by a run,
// and their blobs. A run's own blobs go with the run.
//
// Work under way is safe because nothing younger than the cutoff is removed: such work refers only to what it wrote
// itself, or to a calibration that was current when it began.
func (r Records) Collect(ctx context.Context, cutoff time.Time) (Collected, error) {
	c := collector{Records: r, cutoff: cutoff, live: map[string]bool{}}
	for _, step := range []struct {
		prefix string
		visit  func(context.Context, storage.Entry) error
	}{
		{protocolPrefix, c.markCurrent}, {runPrefix, c.markRun}, {calibrationPrefix, c.markCalibration},
		{calibrationPrefix, c.sweep}, {cachePrefix, c.sweep}, {sharedPrefix, c.sweepBlob}, {monitorPrefix, c.sweepTrace},
		{evaluationPrefix, c.sweepTrace},
	} {
		for entry, err := range r.Store.List(ctx, step.prefix, "") {
			if err == nil {
				err = step.visit(ctx, entry)
			}
			if err != nil && !IsLost(err) {
				return c.removed, err
			}
		}
	}
	return c.removed, nil
}

type collector struct {
	Records
	cutoff time.Time
	// keepCalibrations says that any may be in use: one was replaced after the cutoff, or a record that names one is damaged.
	keepCalibrations bool
	// keepBlobs says that a calibration's record is damaged, so that any blob may be its own.
	keepBlobs bool
	live      map[string]bool // keys, and IDs of calibrations
	removed   Collected
}

func (c *collector) markCurrent(ctx context.Context, entry storage.Entry) error {
	if !isCurrentKey(entry.Key) {
		return nil
	}
	id, err := Document[string]{c.Store, entry.Key}.Get(ctx)
	c.live[id] = true
	if entry.Modified.After(c.cutoff) || errors.Is(err, ErrDamaged) {
		c.keepCalibrations = true
	}
	if err != nil {
		return err
	}
	calibration, err := c.Calibration(id).Get(ctx)
	c.live[calibration.Root()] = true // a renewal's monitor is under its name
	if errors.Is(err, ErrDamaged) {
		c.keepCalibrations = true
	}
	return err
}

// markRun goes by the runs' own keys, since their list may have been lost.
func (c *collector) markRun(ctx context.Context, entry storage.Entry) error {
	if !runKey.MatchString(entry.Key) {
		return nil
	}
	run := c.Run(runOf(entry.Key))
	if c.live[run.key("")] {
		return nil
	}
	c.live[run.key("")] = true
	request, err := run.Request().Get(ctx)
	if IsLost(err) {
		c.keepCalibrations = true
	}
	if err != nil {
		return err
	}
	c.live[request.Calibration], c.live[request.Monitor()] = true, true
	return c.markBlobs(ctx, run.Request().key)
}

func (c *collector) markCalibration(ctx context.Context, entry storage.Entry) error {
	id := strings.Split(entry.Key, "/")[1]
	inUse := c.live[id] || c.keepCalibrations || entry.Modified.After(c.cutoff)
	if !inUse || !ownKey.MatchString(entry.Key) {
		return nil
	}
	c.live[entry.Key] = true
	err := c.markBlobs(ctx, entry.Key)
	if errors.Is(err, ErrDamaged) {
		c.keepBlobs = true
	}
	return err
}

func (c *collector) markBlobs(ctx context.Context, key string) error {
	document, err := Document[json.RawMessage]{c.Store, key}.Get(ctx)
	for _, blob := range namedBlobs(document) {
		c.live[blob] = true
	}
	return err
}

func (c *collector) sweepBlob(ctx context.Context, entry storage.Entry) error {
	if c.keepBlobs {
		return nil
	}
	return c.sweep(ctx, entry)
}

func (c *collector) sweepTrace(ctx context.Context, entry storage.Entry) error {
	if c.live[c.Calibration(strings.Split(entry.Key, "/")[1]).key] {
		return nil
	}
	return c.sweep(ctx, entry)
}

// ownKey tells what suffice wrote from a user's own files, in a folder or bucket that has both.
var ownKey = regexp.MustCompile(`^((` + sharedPrefix + `|` + cachePrefix + `)[0-9a-f]{64}\.(json|npz|gob|txt)$|(` +
	calibrationPrefix + `|` + monitorPrefix + `|` + evaluationPrefix + `)[0-9a-f]{16}/)`)

func (c *collector) sweep(ctx context.Context, entry storage.Entry) error {
	if !ownKey.MatchString(entry.Key) || c.live[entry.Key] || entry.Modified.After(c.cutoff) {
		return nil
	}
	// A listing can be old by now, and a blob that was written again since is wanted again.
	entry, err := c.Store.Stat(ctx, entry.Key)
	if err != nil || entry.Modified.After(c.cutoff) {
		return err
	}
	c.removed.Keys++
	c.removed.Bytes += entry.Size
	return c.Store.Delete(ctx, entry.Key)
}
