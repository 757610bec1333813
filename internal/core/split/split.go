// Package split divides recorded cases, by group, into those for training, tuning and calibration.
//
// A group's side follows from a hash of its name, or from its time, so it is settled before anything looks at the group.
package split

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Shares says how to split.
type Shares struct {
	Training float64 // of all groups; 0 if no plugin learns
	Tuning   float64 // of all groups; 0 for the default
	// Needed is the least number of calibration groups. The other sides shrink to leave that many.
	Needed int
	// Shown has the digests of cases that someone has looked at to choose thresholds. Their groups never calibrate.
	Shown []string
	// Pilots has the beginnings of the digests of cases that shaped the protocol. Their groups never calibrate either,
	// and are the first to train or tune.
	Pilots []string
}

// IsPilot reports whether a case is one of the pilots.
func IsPilot(r plugin.Recording, pilots []string) bool {
	return slices.ContainsFunc(pilots, func(pilot string) bool { return strings.HasPrefix(r.Digest, pilot) })
}

const (
	// defaultTuning is the share, of the groups that do not train, that tunes the predictor.
	defaultTuning = 0.3
	leastTuning   = 2
)

// Sides holds the cases of each side, in the order in which they were given.
type Sides struct {
	Training, Tuning, Calibration []plugin.Recording
}

// ByGroup splits recordings that have passed through [Distinct].
func ByGroup(recordings []plugin.Recording, shares Shares) (Sides, error) {
	groups, pilots := inOrder(recordings, shares.Pilots)
	training, tuning, err := shares.sizes(len(groups))
	if err != nil {
		return Sides{}, err
	}

	if rest := groups[pilots:]; byTime(rest, recordings) {
		// The pilots have taken the first places.
		restTraining := max(training-pilots, 0)
		restTuning := max(training+tuning-pilots, 0) - restTraining
		copy(rest, inBlocks(rest, restTraining, restTuning))
	}

	var sides Sides
	side := map[string]*[]plugin.Recording{}
	for i, group := range groups {
		switch {
		case i < training:
			side[group] = &sides.Training
		case i < training+tuning:
			side[group] = &sides.Tuning
		default:
			side[group] = &sides.Calibration
		}
	}
	shown := slices.Sorted(slices.Values(shares.Shown))
	for _, recording := range recordings {
		_, wasShown := slices.BinarySearch(shown, recording.Digest)
		looked := wasShown || IsPilot(recording, shares.Pilots)
		if looked && side[recording.Group] == &sides.Calibration {
			side[recording.Group] = &sides.Tuning
		}
	}
	for _, recording := range recordings {
		*side[recording.Group] = append(*side[recording.Group], recording)
	}
	if left := len(Groups(sides.Calibration)); left < shares.Needed {
		return sides, input.Errorf("%d calibration groups are needed, and only %d are left that were never used to choose thresholds or rounds; add data",
			shares.Needed, left)
	}
	return sides, nil
}

// inOrder lists the groups by their hashes, but those of the pilots first. It also counts those.
func inOrder(recordings []plugin.Recording, pilots []string) (groups []string, piloted int) {
	groups = Groups(recordings)
	keys := map[string]string{}
	for _, group := range groups {
		sum := sha256.Sum256([]byte(group))
		keys[group] = "1" + string(sum[:])
	}
	for _, r := range recordings {
		if IsPilot(r, pilots) && keys[r.Group][0] == '1' {
			keys[r.Group] = "0" + keys[r.Group][1:]
			piloted++
		}
	}
	slices.SortFunc(groups, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return groups, piloted
}

// LeastGroups is how many groups can be split.
func (s Shares) LeastGroups() int { return s.Needed + leastTuning + int(math.Ceil(s.Training)) }

func (s Shares) sizes(groups int) (training, tuning int, err error) {
	leastTraining := int(math.Ceil(s.Training))
	if least := s.LeastGroups(); groups < least {
		return 0, 0, input.Errorf("too few subjects: the data has %d groups, but this alpha needs %d to calibrate and %d more to learn from, "+
			"%d in all; add data, or raise alpha", groups, s.Needed, least-s.Needed, least)
	}
	share := func(of float64) int { return int(math.Round(of * float64(groups))) }
	training = max(share(s.Training), leastTraining)
	tuning = max(share(cmp.Or(s.Tuning, defaultTuning*(1-s.Training))), leastTuning)
	if spare := groups - s.Needed; training+tuning > spare {
		training = min(max(training*spare/(training+tuning), leastTraining), spare-leastTuning)
		tuning = spare - training
	}
	return training, tuning, nil
}

// Groups lists the groups of some recordings, sorted.
func Groups(recordings []plugin.Recording) []string {
	groups := map[string]bool{}
	for _, r := range recordings {
		groups[r.Group] = true
	}
	return slices.Sorted(maps.Keys(groups))
}

// Distinct drops copies of a case, and merges the groups that held them, since those cannot be independent.
// A case with no group becomes a group of its own.
func Distinct(recordings []plugin.Recording) []plugin.Recording {
	joined := Joined{}
	var distinct []plugin.Recording
	groupOf := map[string]string{}
	for _, r := range recordings {
		r.Group = cmp.Or(r.Group, r.Digest)
		if first, copied := groupOf[r.Digest]; !copied {
			groupOf[r.Digest], distinct = r.Group, append(distinct, r)
		} else {
			joined.Join(first, r.Group)
		}
	}
	for i := range distinct {
		distinct[i].Group = joined.Name(distinct[i].Group)
	}
	return distinct
}

// Joined records which groups have turned out to be one.
type Joined map[string]string

// Join makes two groups one.
func (j Joined) Join(a, b string) {
	if a, b = j.Name(a), j.Name(b); a != b {
		j[max(a, b)] = min(a, b)
	}
}

// Name is the least name among the groups that have been joined with this one.
func (j Joined) Name(group string) string {
	for j[group] != "" {
		group = j[group]
	}
	return group
}
