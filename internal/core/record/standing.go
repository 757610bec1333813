package record

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/monitor"
)

// An Alarm says whether a calibration's runs may claim anything.
type Alarm struct {
	// Reason is empty while they may.
	Reason string
	Resets []Reset
}

// A Reset is a person's word that an alarm no longer applies.
type Reset struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
}

// Resets lists the latest resets of a monitor, oldest first.
func Resets(state *monitor.State) (resets []Reset) {
	for _, alarm := range state.Alarms {
		if alarm.ResetBy != "" {
			resets = append(resets, Reset{alarm.Ended.At, alarm.ResetBy})
		}
	}
	return resets
}

// IsReplaced reports whether one of the current calibrations is a newer one of c's protocol, made since c last had a run.
func IsReplaced(c *Calibration, state *monitor.State, current []Calibration) bool {
	return slices.ContainsFunc(current, func(other Calibration) bool {
		isRival := other.Protocol == c.Protocol && other.Root() != c.Root()
		return isRival && other.Created.After(c.Created) && other.Created.After(state.Latest)
	})
}

// noteMiss lists a run whose claim was false, or would have been. The latest sorts first.
func (l MonitorLog) noteMiss(ctx context.Context, event int, run string) error {
	return l.Store.Put(ctx, l.key(fmt.Sprintf("missed/%010d=%s", math.MaxInt32-event, run)), []byte(run+"\n"))
}

// Missed lists up to limit runs whose claims were found false, latest first. They may have been deleted since.
func (l MonitorLog) Missed(ctx context.Context, limit int) ([]string, error) {
	var ids []string
	for entry, err := range l.Store.List(ctx, l.key("missed/"), "") {
		if err != nil || len(ids) == limit {
			return ids, err
		}
		_, id, _ := strings.Cut(entry.Key, "=")
		ids = append(ids, id)
	}
	return ids, nil
}
