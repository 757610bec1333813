package record

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/storage"
)

// Delete removes a run. The certificate and the request go last, so an interrupted deletion can be repeated.
func (r Run) Delete(ctx context.Context, started time.Time) error {
	last := []string{indexKey(r.ID, started), r.Certificate().key, r.Request().key}
	for entry, err := range r.Store.List(ctx, r.key(""), "") {
		if err == nil && entry.Key != last[1] && entry.Key != last[2] {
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
		{protocolPrefix, c.markCurrent}, {indexPrefix, c.markRun}, {calibrationPrefix, c.markCalibration},
		{calibrationPrefix, c.sweep}, {cachePrefix, c.sweep}, {sharedPrefix, c.sweep}, {monitorPrefix, c.sweepTrace},
		{evaluationPrefix, c.sweepTrace},
	} {
		for entry, err := range r.Store.List(ctx, step.prefix, "") {
			if err == nil {
				err = step.visit(ctx, entry)
			}
			if err != nil && !IsMissing(err) {
				return c.removed, err
			}
		}
	}
	return c.removed, nil
}

type collector struct {
	Records
	cutoff time.Time
	// replaced says that a calibration was replaced after the cutoff. Work may still be using the one before it.
	replaced bool
	live     map[string]bool // keys, and IDs of calibrations
	removed  Collected
}

func (c *collector) markCurrent(ctx context.Context, entry storage.Entry) error {
	if path.Base(path.Dir(entry.Key)) != "current" {
		return nil
	}
	id, err := Document[string]{c.Store, entry.Key}.Get(ctx)
	c.live[id], c.replaced = true, c.replaced || entry.Modified.After(c.cutoff)
	return err
}

func (c *collector) markRun(ctx context.Context, entry storage.Entry) error {
	_, id, _ := strings.Cut(entry.Key, "=")
	if CheckID(id) != nil {
		return nil
	}
	request, err := c.Run(id).Request().Get(ctx)
	if err != nil {
		return err
	}
	c.live[request.Calibration] = true
	return c.markBlobs(ctx, c.Run(id).Request().key)
}

func (c *collector) markCalibration(ctx context.Context, entry storage.Entry) error {
	if id := strings.Split(entry.Key, "/")[1]; !ownKey.MatchString(entry.Key) || !c.live[id] && !c.replaced && !entry.Modified.After(c.cutoff) {
		return nil
	}
	c.live[entry.Key] = true
	return c.markBlobs(ctx, entry.Key)
}

var sharedBlob = regexp.MustCompile(`"(` + sharedPrefix + `[0-9a-f]{64}\.\w+)"`)

func (c *collector) markBlobs(ctx context.Context, key string) error {
	document, err := Document[json.RawMessage]{c.Store, key}.Get(ctx)
	for _, match := range sharedBlob.FindAllSubmatch(document, -1) {
		c.live[string(match[1])] = true
	}
	return err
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
