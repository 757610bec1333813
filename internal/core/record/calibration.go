package record

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Calibration is the scores of a pipeline on recorded cases. A rule for any targets and α follows from it.
type Calibration struct {
	ID          string         `json:"id"`
	Protocol    string         `json:"protocol"`
	Created     time.Time      `json:"created"`
	Fingerprint Fingerprint    `json:"fingerprint"`
	Pipeline    Pipeline       `json:"pipeline"`
	Spec        conformal.Spec `json:"spec"` // of the protocol when it was calibrated
	Training    Count          `json:"training"`
	Tuning      Count          `json:"tuning"`
	Calibration Count          `json:"calibration"`
	Geometries  []Geometry     `json:"geometries"`
	Features    []string       `json:"features,omitempty"`
	Caveats     []string       `json:"caveats,omitempty"`
	// Scores is a SCORES.npz of the tuning and calibration cases, in the order of the data.
	Scores Blob `json:"scores"`
	// Readings is what the alarm needs of those cases besides. Version 1 stored none.
	Readings Blob `json:"readings,omitempty"`
	// Data is a digest of all its cases, whatever their sides.
	Data string `json:"data"`
	// Seen is a JSON [Seen].
	Seen Blob `json:"seen"`
	// Renewal is absent unless it was made from audited runs.
	Renewal *Renewal `json:"renewal,omitempty"`
}

// A Renewal says where a calibration that was made from audited runs comes from.
type Renewal struct {
	// Of is the calibration that someone made, and Cases how many cases that had.
	Of    string `json:"of"`
	Cases int    `json:"cases"`
	// Block is that of its baseline. Audited runs are too far apart to show how alike neighbours are.
	Block int `json:"block"`
	// Since is the first run after the change.
	Since api.Mark `json:"since"`
}

// Root is the calibration that someone made. It and its renewals share one monitor.
func (c *Calibration) Root() string {
	if c.Renewal != nil {
		return c.Renewal.Of
	}
	return c.ID
}

// Cases counts the cases on all sides.
func (c *Calibration) Cases() int { return c.Training.Cases + c.Tuning.Cases + c.Calibration.Cases }

// LongestSeries is how many runs may follow each other: the mean length of the series that calibrated, rounded up.
func (c *Calibration) LongestSeries() int {
	groups := max(c.Calibration.Groups, 1)
	return (c.Calibration.Cases + groups - 1) / groups
}

// A Reading is what the sensors gave in one of a calibration's scored cases.
type Reading struct {
	Position int             // of the case in the data, training cases included
	Levels   [][]round.Level // by round
	Holed    bool            `json:",omitempty"` // see [monitor.Ordinary]
}

// A Count is the size of one side of the split.
type Count struct {
	Groups int `json:"groups"`
	Cases  int `json:"cases"`
}

// A Geometry is a form of case that a calibration has seen.
type Geometry struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	// Example is one such case.
	Example Case `json:"example"`
	// Layout has the arrays of a measurement, with no action in them.
	Layout Blob `json:"layout"`
	// Order has the actions of all rounds, if every case took the same.
	Order []int `json:"order,omitempty"`
	// VolumePeak is set if any case had the mark [plugin.VolumePeak].
	VolumePeak bool `json:"volume_peak,omitempty"`
}

// GeometryNames lists the geometries that the calibration has seen.
func (c *Calibration) GeometryNames() (names []string) {
	for _, g := range c.Geometries {
		names = append(names, g.Name)
	}
	return names
}

// Geometry finds a geometry by name. Its error says which ones there are.
func (c *Calibration) Geometry(name string) (Geometry, error) {
	var seen []string
	for _, g := range c.Geometries {
		if g.Name == name {
			return g, nil
		}
		seen = append(seen, fmt.Sprintf("%q", g.Name))
	}
	return Geometry{}, fmt.Errorf("its geometry is %q, but the calibration of %q has seen only %s; calibrate on data of this kind",
		name, c.Protocol, strings.Join(seen, ", "))
}

// A Case is a [plugin.Case] whose setup is in a blob.
type Case struct {
	plugin.Case
	SetupBlob Blob `json:"setup,omitempty"`
}

// Sensors lists the exclusive sensors that some actions use, sorted and each once.
func (c Case) Sensors(actions []int) []string {
	var sensors []string
	for _, action := range c.Actions {
		if action.Exclusive != "" && slices.Contains(actions, action.ID) {
			sensors = append(sensors, action.Exclusive)
		}
	}
	slices.Sort(sensors)
	return slices.Compact(sensors)
}

// PutCase stores the setup and the side data of a case.
func (s BlobStore) PutCase(ctx context.Context, c plugin.Case) (Case, error) {
	blob, err := s.PutBundle(ctx, c.Arrays())
	return Case{c, blob}, err
}

// Case reads them back.
func (r Records) Case(ctx context.Context, c Case) (plugin.Case, error) {
	arrays, err := r.Bundle(ctx, c.SetupBlob)
	return c.WithArrays(arrays), err
}

// Scores reads the two sides of a calibration's scores.
func (r Records) Scores(ctx context.Context, c *Calibration) (tuning, calibration conformal.Scores, err error) {
	if calibration, err = r.allScores(ctx, c); err != nil {
		return tuning, calibration, err
	}
	tuning = calibration.Marked()
	calibration.Cases = slices.DeleteFunc(calibration.Cases, func(one conformal.Case) bool { return one.Tuning })
	return tuning, calibration, nil
}

func (r Records) allScores(ctx context.Context, c *Calibration) (conformal.Scores, error) {
	bundle, err := r.Bundle(ctx, c.Scores)
	if err != nil {
		return conformal.Scores{}, err
	}
	return conformal.ParseScores(bundle)
}

// CurrentCalibrations reads the calibration of every protocol, newest first. It passes over one that is damaged.
func (r Records) CurrentCalibrations(ctx context.Context) ([]Calibration, error) {
	calibrations := []Calibration{}
	for entry, err := range r.Store.List(ctx, protocolPrefix, "") {
		if err != nil {
			return nil, err
		}
		if path.Base(path.Dir(entry.Key)) != "current" {
			continue
		}
		var calibration Calibration
		id, err := Document[string]{r.Store, entry.Key}.Get(ctx)
		if err == nil {
			calibration, err = r.Calibration(id).Get(ctx)
		}
		if IsLost(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		calibrations = append(calibrations, calibration)
	}
	slices.SortFunc(calibrations, func(a, b Calibration) int { return b.Created.Compare(a.Created) })
	return calibrations, nil
}

// RuleFor gives the rule that a calibration yields for a spec, and keeps it for the next time. It samples nothing.
func (r Records) RuleFor(ctx context.Context, c *Calibration, spec conformal.Spec) (Blob, error) {
	blob, err := r.Rule(c.ID, spec).Get(ctx)
	if !IsMissing(err) {
		return blob, err
	}
	if err := r.checkUnshown(ctx, c); err != nil {
		return "", err
	}
	blob, err = r.Derive(ctx, c, spec)
	if input.IsError(err) && c.Calibration.Groups >= conformal.GroupsNeeded(spec) { // it names thresholds that the tuning cases reach
		err = cmp.Or(r.MarkShown(ctx, c), err)
	}
	if err != nil {
		return "", err
	}
	return r.Rule(c.ID, spec).PutIfAbsent(ctx, blob)
}

// Derive works out a rule from a calibration's scores, and stores it as a blob.
func (r Records) Derive(ctx context.Context, c *Calibration, spec conformal.Spec) (Blob, error) {
	rule, err := r.rule(ctx, c, spec)
	if err != nil {
		return "", err
	}
	return r.Shared().PutJSON(ctx, rule)
}

func (r Records) rule(ctx context.Context, c *Calibration, spec conformal.Spec) (*conformal.Rule, error) {
	tuning, calibration, err := r.Scores(ctx, c)
	if err != nil {
		return nil, err
	}
	return conformal.Calibrate(tuning, calibration, c.Suited(spec))
}

// Suited is a spec with the predictor that "auto" stands for where cases may lie on new ground. A regression on the
// tuning cases does not carry over to it.
func (c *Calibration) Suited(spec conformal.Spec) conformal.Spec {
	anywhere := slices.ContainsFunc(c.Geometries, func(g Geometry) bool { return g.Example.Anywhere })
	if anywhere && (spec.Predictor == "" || spec.Predictor == "auto") {
		spec.Predictor = "ratio"
	}
	return spec
}
