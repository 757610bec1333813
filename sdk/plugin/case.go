package plugin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Source tells an instrument which case is meant.
type Source struct {
	Path  string `json:"path,omitempty"` // absolute; empty for a live case
	Index int    `json:"index"`          // which case within that file
	Run   string `json:"run,omitempty"`  // unique to the run, by which a live instrument tells its cases apart
	// Ticket is what [Receiver.Receive] returned, if the case arrived unasked.
	Ticket string `json:"ticket,omitempty"`
}

// A Recording is a case that can be replayed.
type Recording struct {
	Source Source `json:"source"`
	// Name is for people, such as "scan.h5[2]". It does not depend on the folder.
	Name string `json:"name"`
	// Group is equal for the cases of one subject or place. It is opaque: never an identifier in the clear.
	// It must not change when a file is renamed or moved.
	Group string `json:"group"`
	// Digest is equal for cases with equal content, whatever their files are called, and differs otherwise.
	Digest string `json:"digest"`
	// Time is greater for later cases, in any unit, so that a split can keep blocks of time together.
	// It is zero in every case if their order is unknown.
	Time float64 `json:"time,omitempty"`
}

// An Action is one thing that an instrument can measure.
type Action struct {
	ID   int     `json:"id"`
	Cost float64 `json:"cost"`           // positive
	Name string  `json:"name,omitempty"` // for people, such as a receiver's
	// Exclusive names a sensor that only one run may use at a time; empty if it can be shared.
	Exclusive string `json:"exclusive,omitempty"`
	// Unavailable is set if it is known before the run that the action cannot be taken, as when its sensor is down.
	Unavailable bool `json:"unavailable,omitempty"`
}

// A Component names an element of an estimate, or an axis of a map.
type Component struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitempty"`
}

// A Case is what is known before anything is measured. Nothing in it may come from the truth or from untaken actions.
type Case struct {
	Model string `json:"model"`
	// Geometry says in a short line what a calibration must have seen to serve this case, such as "120x90, 8 coils".
	// If it ends in ", with NAME", the array NAME of Setup is optional, and its counts may be [Flexible]: see [Case.Within].
	Geometry string   `json:"geometry"`
	Unit     string   `json:"unit,omitempty"` // of cost, in the plural: "lines"
	Actions  []Action `json:"actions"`
	// Shape is that of the truth, with at least one axis. In a run nothing else can show that samples have the wrong one.
	Shape []int `json:"shape,omitempty"`
	// Caveats are repeated on calibrations and certificates, such as "coils and noise are simulated".
	Caveats []string     `json:"caveats,omitempty"`
	Setup   array.Bundle `json:"-"` // laid out by the model
	// Side is what metrics need to know of this subject, such as a region of interest.
	// Samplers, estimators and policies never see it.
	Side array.Bundle `json:"-"`
	// Components has an entry for each element of the truth, or one entry for them all.
	Components []Component `json:"components,omitempty"`
	// Spacing is the millimetres between elements along each axis of Shape, if they are known.
	Spacing []float64 `json:"spacing,omitempty"`
	// Stratum names the scanner, site or sensor set, for a promise that holds within each.
	Stratum string `json:"stratum,omitempty"`
	// SecondsPerCost is how long one unit of cost takes, if that is known.
	SecondsPerCost float64 `json:"seconds_per_cost,omitempty"`
	// Anywhere says that the truth is a place, and may lie where no training case did. A calibration then plays most
	// cases with plugins that were fitted without the training cases around them.
	Anywhere bool `json:"anywhere,omitempty"`
	// Series says that the cases of a group follow each other, in the order listed, as the fixes of a track do.
	// Each then starts from the State that the first round of the one before it left, with [Previous] before each name.
	Series bool `json:"series,omitempty"`

	// The host sets these, and none passes to or from a plugin's process.

	// OwnGeometry is the instrument's Geometry, where [Case.Within] has put a neighbouring one in its place.
	OwnGeometry string `json:"own_geometry,omitempty"`
	// Widening is by how many standard deviations of their error the bounds are widened for that.
	Widening float64 `json:"widening,omitempty"`
	// ShotPositions is [ShotPosition], where cost is counted in shots: see [Case.CountingShots].
	ShotPositions []int `json:"shot_positions,omitempty"`
}

// VolumePeak names the array of Side that marks a slice whose truth has the "peak" of its whole volume. Bounds that were
// calibrated on such slices do not hold for a live one without the mark, which has only its own, lower peak.
const VolumePeak = "volume_peak"

// HasVolumePeak reports whether the case has the mark [VolumePeak].
func (c Case) HasVolumePeak() bool { return !c.Side[VolumePeak].IsZero() }

// WithVolumePeak is the case with the mark [VolumePeak].
func (c Case) WithVolumePeak() Case {
	side := array.Bundle{VolumePeak: array.Ints(1)}
	maps.Copy(side, c.Side)
	c.Side = side
	return c
}

// WithoutSide is the case as samplers, estimators and policies see it.
func (c Case) WithoutSide() Case {
	c.Side = nil
	return c
}

// sidePrefix marks the side data among all the arrays of a case.
const sidePrefix = "@side."

// Arrays is the setup and the side data in one bundle, to store or to digest. Without side data it is the setup.
func (c Case) Arrays() array.Bundle {
	all := array.Bundle{}
	maps.Copy(all, c.Setup)
	for name, values := range c.Side {
		all[sidePrefix+name] = values
	}
	return all
}

// WithArrays is the case with the setup and the side data that [Case.Arrays] joined.
func (c Case) WithArrays(all array.Bundle) Case {
	c.Setup, c.Side = maps.Clone(all), nil
	for name, values := range all {
		if short, isSide := strings.CutPrefix(name, sidePrefix); isSide {
			if c.Side == nil {
				c.Side = array.Bundle{}
			}
			c.Side[short] = values
			delete(c.Setup, name)
		}
	}
	return c
}

// FullCost is the cost of taking every action.
func (c Case) FullCost() float64 {
	return c.Cost(c.Untaken(nil))
}

// Cost is the total cost of the given actions.
func (c Case) Cost(ids []int) float64 {
	if c.ShotPositions != nil {
		return c.countShots(ids)
	}
	wanted, total := set(ids), 0.0
	for _, a := range c.Actions {
		if wanted[a.ID] {
			total += a.Cost
		}
	}
	return total
}

// Untaken lists the IDs of the actions that are not among taken, in the case's order.
func (c Case) Untaken(taken []int) []int {
	done, ids := set(taken), []int{}
	for _, a := range c.Actions {
		if !done[a.ID] {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// Available is like [Case.Untaken], but leaves out the actions that are unavailable.
func (c Case) Available(taken []int) []int {
	done, ids := set(taken), []int{}
	for _, a := range c.Actions {
		if !done[a.ID] && !a.Unavailable {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// WithUnavailable is the case with some more actions marked as unavailable.
func (c Case) WithUnavailable(ids []int) Case {
	if len(ids) == 0 {
		return c
	}
	down := set(ids)
	c.Actions = slices.Clone(c.Actions)
	for i, a := range c.Actions {
		c.Actions[i].Unavailable = a.Unavailable || down[a.ID]
	}
	return c
}

// Afford goes through the preferred actions in order, and keeps each untaken and available one that the budget still allows.
func (c Case) Afford(preferred, taken []int, budget float64) []int {
	cost, done, chosen := make(map[int]float64, len(c.Actions)), set(taken), []int{}
	for _, a := range c.Actions {
		if !a.Unavailable {
			cost[a.ID] = a.Cost
		}
	}
	for _, id := range preferred {
		if price, ok := cost[id]; ok && !done[id] && price <= budget+CostTolerance {
			chosen, done[id] = append(chosen, id), true
			budget -= price
		}
	}
	return chosen
}

// CostTolerance absorbs the round-off of adding costs when they are compared with a budget.
const CostTolerance = 1e-9

func set(ids []int) map[int]bool {
	members := make(map[int]bool, len(ids))
	for _, id := range ids {
		members[id] = true
	}
	return members
}

// Measurements are the results of some actions.
type Measurements struct {
	Actions []int
	// Values is laid out by the model. The first axis of every array follows Actions. All elements are finite:
	// a model that allows gaps marks them in an array of their own.
	Values array.Bundle
	// Unavailable lists requested actions that could not be taken, as when a sensor is down. They are not among
	// Actions and cost nothing. A sensor that listened and heard nothing is a measurement, and does not belong here.
	Unavailable []int
	// Repeated is for a streaming instrument's answer when completing. It has an entry for each time that the device took
	// an action again as a check, which counts as spent.
	Repeated []int
}

// Join returns m followed by more. Large values are kept out of memory: see [array.Append].
func (m Measurements) Join(more Measurements) (Measurements, error) {
	unavailable := slices.Concat(m.Unavailable, more.Unavailable)
	if len(more.Actions) == 0 {
		return Measurements{Actions: m.Actions, Values: m.Values, Unavailable: unavailable}, nil
	}
	if len(m.Actions) > 0 && !slices.Equal(m.Values.Names(), more.Values.Names()) {
		return Measurements{}, fmt.Errorf("measurements with arrays %q cannot follow ones with %q", more.Values.Names(), m.Values.Names())
	}
	joined := Measurements{Actions: slices.Concat(m.Actions, more.Actions), Values: array.Bundle{}, Unavailable: unavailable}
	for name, values := range more.Values {
		parts := []array.Array{values}
		if len(m.Actions) > 0 {
			parts = []array.Array{m.Values[name], values}
		}
		var err error
		if joined.Values[name], err = array.Append(parts...); err != nil {
			return Measurements{}, fmt.Errorf("array %q: %w", name, err)
		}
	}
	return joined, nil
}

// Truth is what the estimate of a case is judged against.
type Truth struct {
	Value array.Array  // shaped like an estimate
	Extra array.Bundle // what metrics need besides, such as the "peak" of an MRI volume
}

// An Example is a training case, completely measured.
type Example struct {
	Case     Case
	Group    string
	Measured Measurements
	Truth    Truth
}

// A Posterior is a sampler's answer.
type Posterior struct {
	// Samples has one draw of the truth along each index of its first axis.
	Samples array.Array
	// Estimate is shaped like one sample. Without it the mean of the samples is used.
	Estimate array.Array
	// Features are numbers that help to predict the error, such as the noise level. Every round has the same names.
	Features map[string]float64
	// State comes back in the next round's request. The policy sees it too.
	State array.Bundle
	// Surprise is optional. By the ID of each action of the latest round, it says how far the measurement lay from what
	// the previous posterior predicted: as a normal deviate, which is negative for less than predicted.
	// A sampler that gives it gets the feature [SurpriseFeature], so it must not be nil even in a round with no actions.
	Surprise map[int]float64
	// Witness, if there is one, is measured before a claim is made on this round.
	Witness *Witness
}

// Previous marks the arrays of a State that come from the previous case of a series.
const Previous = "previous."
