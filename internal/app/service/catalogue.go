package service

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
)

// A Catalogue keeps a line about every run in memory, so that ten thousand can be searched every second.
// It reads a run that has ended once, and the others each time. It is safe for concurrent use.
type Catalogue struct {
	service *Service

	mutex     sync.Mutex
	runs      []Listed  // newest first; replaced, and never changed in place
	refreshed time.Time // when the latest refresh began
	relisted  time.Time // when the latest listing of the whole index began
}

// A Listed is a run as the catalogue knows it. Until it has been read it has no State.
type Listed struct {
	Summary
	Cursor string
	// Reason is that of its certificate, and Wrong says that an audit or a later truth has shown its claim false.
	Reason string
	Wrong  bool
	// Concluded is when it ended, or when it was given that truth.
	Concluded time.Time

	text string // to search in
}

// NewCatalogue reads nothing yet.
func NewCatalogue(s *Service) *Catalogue { return &Catalogue{service: s} }

const (
	// relistAfter is how long a run that another process deleted may stay in a catalogue, or a late truth be missing from it.
	relistAfter = 30 * time.Second
	// overlap is how many known runs a listing of the newest goes past, since machines' clocks differ.
	overlap = 64
	// readingBudget keeps the first look at a large store short. Later looks read on.
	readingBudget = time.Second
)

// Runs gives every run, newest first, as it was at some moment after the call began. The caller must not change them.
func (c *Catalogue) Runs(ctx context.Context) ([]Listed, error) {
	asked := time.Now()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.refreshed.After(asked) { // by the caller whom this one waited for
		return c.runs, nil
	}
	began := time.Now()
	whole := began.Sub(c.relisted) > relistAfter
	if whole && len(c.runs) == 0 {
		if _, _, err := c.service.Runs(ctx, "", 1); err != nil { // which restores an index that was lost
			return nil, err
		}
	}
	runs, err := c.list(ctx, whole)
	if err != nil {
		return nil, err
	}
	if err := c.read(ctx, runs, whole); err != nil {
		return nil, err
	}
	if whole {
		if err := c.readTruths(ctx, runs); err != nil {
			return nil, err
		}
	}
	c.runs, c.refreshed = slices.DeleteFunc(runs, func(run Listed) bool { return run.ID == "" }), began
	if whole {
		c.relisted = began
	}
	return c.runs, nil
}

// Relist makes the next look notice deleted runs.
func (c *Catalogue) Relist() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.relisted = time.Time{}
}

// list merges the store's index, whole or its newest part, with the runs that are known. Both are in order of cursor.
func (c *Catalogue) list(ctx context.Context, whole bool) ([]Listed, error) {
	runs, known, matched := make([]Listed, 0, len(c.runs)+overlap), c.runs, 0
	for entry, err := range c.service.Records.IndexedRuns(ctx) {
		if err != nil {
			return nil, err
		}
		for len(known) > 0 && known[0].Cursor < entry.Cursor { // it has been deleted
			known = known[1:]
		}
		if len(known) == 0 || known[0].Cursor != entry.Cursor {
			runs = append(runs, Listed{Summary: Summary{ID: entry.ID}, Cursor: entry.Cursor})
			continue
		}
		runs, known = append(runs, known[0]), known[1:]
		matched++
		if !whole && matched == overlap {
			return append(runs, known...), nil
		}
	}
	return runs, nil
}

// read brings runs up to date, the newest first.
func (c *Catalogue) read(ctx context.Context, runs []Listed, whole bool) error {
	var open, unread []*Listed
	for i := range runs {
		switch run := &runs[i]; run.State {
		case "":
			unread = append(unread, run)
		case record.Ended:
		case Damaged:
			if whole {
				open = append(open, run)
			}
		default:
			open = append(open, run)
		}
	}
	if err := c.readEach(ctx, open); err != nil {
		return err
	}
	deadline := time.Now().Add(readingBudget)
	for batch := range slices.Chunk(unread, 256) {
		if err := c.readEach(ctx, batch); err != nil || time.Now().After(deadline) {
			return err
		}
	}
	return nil
}

func (c *Catalogue) readEach(ctx context.Context, runs []*Listed) error {
	_, err := record.ReadAll(ctx, len(runs), func(ctx context.Context, i int) (any, error) { return nil, c.readOne(ctx, runs[i]) })
	return err
}

// readOne leaves a run that is being deleted with no ID.
func (c *Catalogue) readOne(ctx context.Context, run *Listed) error {
	certificate, err := c.service.Records.Run(run.ID).Certificate().Get(ctx)
	if err == nil {
		run.Summary, run.Concluded, run.Reason = summarise(&certificate), certificate.Ended, certificate.Reason
		run.Wrong = isFalse(certificate.Audit)
	} else {
		run.Summary, err = c.service.unended(ctx, run.ID)
		if err == nil && run.State == record.Ended { // between the two reads
			return c.readOne(ctx, run)
		}
	}
	run.text = searchable(run.Summary)
	return err
}

// readTruths marks the runs that a truth has shown wrong since their certificates were read.
func (c *Catalogue) readTruths(ctx context.Context, runs []Listed) error {
	calibrations, err := c.service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return err
	}
	missed := map[string]bool{}
	for _, calibration := range calibrations {
		ids, err := c.service.Missed(ctx, &calibration, len(runs))
		if err != nil {
			return err
		}
		for _, id := range ids {
			missed[id] = true
		}
	}
	for i, run := range runs {
		if run.Wrong || run.State != record.Ended || !missed[run.ID] {
			continue
		}
		told, err := c.service.Records.Run(run.ID).Truth().Find(ctx)
		if err != nil && !record.IsLost(err) {
			return err
		}
		if told != nil && isFalse(&told.Audit) { // the ID may be that of a new run by now
			runs[i].Wrong, runs[i].Concluded = true, told.At
		}
	}
	return nil
}

func isFalse(audit *record.Audit) bool {
	return audit != nil && audit.Covered != nil && !*audit.Covered
}
