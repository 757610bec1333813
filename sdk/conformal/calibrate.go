package conformal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Calibrate learns a predictor from the tuning cases, and sets its offsets on the calibration cases, which must
// come from other groups. Its errors are input errors. Equal arguments give equal rules.
// If the calibration cases name strata, each gets offsets of its own.
//
// It refuses thresholds that no calibration case clears, unless runs would then still report bounds.
func Calibrate(tuning, calibration Scores, spec Spec) (*Rule, error) {
	tune, calibrate, err := newSplit(tuning, calibration, spec)
	if err != nil {
		return nil, err
	}
	m := fit(tune)
	all, anyClears, err := m.calibrateStrata(tune, calibrate, m.predictAll(calibrate))
	if err != nil {
		return nil, err
	}
	if !anyClears && !tune.spec.reportsLast() {
		return nil, m.unreachable(tune)
	}
	stop := all.stop(m.blankStop(tune.spec), m.maps, 0, tune.spec)
	if !stop.finite() {
		return nil, input.Errorf("no finite bound holds, because a metric is infinitely bad on more than alpha of the cases; cap the metric, or raise alpha")
	}
	places, names := watched(tuning.Metrics, tuning.Features)
	s := stored{
		Format: ruleFormat, Spec: tune.spec, Metrics: tuning.Metrics, Features: tuning.Features,
		Predictor: m.predictor, Stop: stop, Scale: m.maps, Settings: all,
		Envelope:  newEnvelope(tune.join(calibrate), places, names),
		MostDown:  calibrate.mostDown(),
		Yardstick: newYardstick(tune, places),
	}
	s.Drift = newDriftTest(s.replay(calibrate), calibrate.groups)
	return &Rule{s}, nil
}

// newSplit prepares the two sides of a calibration, and checks that they belong together.
func newSplit(tuning, calibration Scores, spec Spec) (tune, calibrate dataset, err error) {
	if err := spec.Validate(); err != nil {
		return tune, calibrate, err
	}
	if err := spec.level().checkGroups(len(calibration.groups())); err != nil {
		return tune, calibrate, err
	}
	if tune, err = newDataset(tuning, spec); err != nil {
		return tune, calibrate, fmt.Errorf("tuning: %w", err)
	}
	if calibrate, err = newDataset(calibration, spec); err != nil {
		return tune, calibrate, fmt.Errorf("calibration: %w", err)
	}
	return tune, calibrate, checkApart(tuning, calibration)
}

// checkApart makes sure that two valid sets have the same shape and no group in common.
func checkApart(tuning, calibration Scores) error {
	tuned := map[string]bool{}
	for _, c := range tuning.Cases {
		tuned[c.Group] = c.Group != ""
	}
	for _, c := range calibration.Cases {
		if tuned[c.Group] {
			return input.Errorf("group %q has both tuning and calibration cases, which voids the guarantee; split by group", c.Group)
		}
	}
	return calibration.match(tuning.Metrics, tuning.Features, tuning.rounds())
}

func (s Scores) match(metrics, features []string, rounds int) error {
	if slices.Equal(s.Metrics, metrics) && slices.Equal(s.Features, features) && s.rounds() == rounds {
		return nil
	}
	return input.Errorf("the cases have %d rounds, metrics %q and features %q, but the tuning cases had %d, %q and %q; score all with one pipeline",
		s.rounds(), s.Metrics, s.Features, rounds, metrics, features)
}

// chooseZeta takes the conformal quantile of each case's worst ζ, and raises it for the sake of the runs that clear.
// Raising ζ never breaks the promise.
func chooseZeta(spec Spec, tuning, calibration []path, groups grouping) (chosen setting, anyClears bool) {
	worst := make([]float64, len(calibration))
	for i, p := range calibration {
		worst[i] = p.worst()
	}
	least := max(spec.level().quantile(worst, groups), lowestZeta(spec.Alpha))
	if zeta, proved := proveCleared(spec, least, tuning, calibration, groups); proved {
		return setting{Zeta: zeta, Proved: true}, true
	}
	zeta, anyClears := safeguard(least, spec.Alpha, calibration, groups)
	return setting{Zeta: zeta}, anyClears
}

// lowestZeta keeps the offsets sensible when too few calibration cases can go wrong to pin ζ down.
func lowestZeta(alpha float64) float64 { return min(distuv.UnitNormal.Quantile(1-alpha)-2, 0) }

// blankStop has everything but the λ.
func (m model) blankStop(spec Spec) Stop {
	s := Stop{Targets: spec.Targets, Guarantee: spec.Guarantee}
	s.Offsets = rows(make([]Offset, len(m.maps)*len(spec.Targets)), len(m.maps))
	for k, source := range m.Sources {
		s.Warps = append(s.Warps, source.Warp)
		if spec.Guarantee == Bounds && !m.even {
			for r, maps := range m.maps {
				s.Offsets[r][k].Reserve = maps[k].invert(2) - maps[k].invert(1) // one standard deviation on the bad side
			}
		}
	}
	return s
}

func (s Stop) finite() bool {
	return !slices.ContainsFunc(slices.Concat(s.Offsets...), func(o Offset) bool { return !finite(o.Lambda) })
}

// unreachable names thresholds that most tuning cases clear. Taking them from the calibration cases would void the
// guarantee of the next calibration.
func (m model) unreachable(tuning dataset) error {
	spec, last := tuning.spec, tuning.rounds()-1
	stop := m.blankStop(spec)
	stop.Offsets = m.maps.offsets(stop.Offsets, func(int) float64 { return distuv.UnitNormal.Quantile(1 - spec.Alpha/float64(2*len(spec.Targets))) })
	var asked, reachable []string
	for k, t := range spec.Targets {
		bounds := make([]float64, len(m.forecasts))
		for i, f := range m.forecasts {
			bounds[i] = t.sign() * stop.bound(last, k, f[last][k])
		}
		slices.Sort(bounds)
		asked = append(asked, t.String())
		if most := interpolate(bounds, 0.25); most < t.sign()*t.Threshold {
			t.Threshold, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", t.sign()*(most-0.005*math.Abs(most))), 64)
		}
		reachable = append(reachable, t.String())
	}
	advice := "most tuning cases reach " + strings.Join(reachable, ", ") + " by the last round. Use such thresholds"
	if slices.Equal(asked, reachable) {
		advice = "yet most tuning cases do, so the two sets differ. Add groups"
	}
	return input.Errorf(`no calibration case clears %s at alpha %v; %s, add later rounds, or set "otherwise: report" with "guarantee: bounds" to get the bounds that each run does reach`,
		strings.Join(asked, ", "), spec.Alpha, advice)
}
