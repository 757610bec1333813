package sense

import (
	"math"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/encoding"
)

// A validation is what lines have shown that the model predicted before it saw them: those held out in the first round,
// and those that each later round brings. Their error includes that of the maps, the phase and the prior.
type validation struct {
	logRatios float64 // the weighted sum over those lines of log(observed / expected squared error)
	weight    float64
}

// excess is the variance of the true error over that of the draws. A few lines measure it only roughly, so it is
// drawn towards what is usual.
func (v validation) excess() float64 {
	const usual, usualWeight = 2.0, 2.5
	return math.Exp((v.logRatios + usualWeight*math.Log(usual)) / (v.weight + usualWeight))
}

// A prediction is the test of the model on one line that it had not seen.
type prediction struct {
	action   int
	error    float64 // squared, over all coils and rows, less the noise
	noise    float64 // likewise
	shift    float64 // see shiftEvidence
	surprise float64 // about a normal deviate
}

// predict tests the model as it stands on some of the measured lines.
func (m *slice) predict(unseen []int) []prediction {
	measured, residuals := m.measuredLines(unseen), m.residualLines(unseen)
	predictions := make([]prediction, len(unseen))
	for i, action := range unseen {
		weight := float64(m.scan.weight(action)) // which the residual has been multiplied by
		noise := m.noise * float64(len(m.data)*m.Rows) / weight
		whole, shift := energy(residuals[i])/(weight*weight), shiftEvidence(measured[i], residuals[i], m.Rows)
		predictions[i] = prediction{action: action, error: max(whole-noise, 0), noise: noise, shift: shift}
	}
	return predictions
}

// score compares predictions with the errors that the draws expected, by action, and adds them to the validation.
// A line whose error is lost in the noise counts for little.
func (m *slice) score(predictions []prediction, expected []float64) {
	const unresolved, scatter = 0.1, 0.5 // a share of the noise; the usual sd of one line's log ratio
	before := math.Log(m.validation.excess())
	for _, p := range predictions {
		doubt, signal := unresolved*p.noise, p.error+expected[p.action]
		logRatio, weight := math.Log((p.error+doubt)/(expected[p.action]+doubt)), signal/(signal+4*doubt)
		m.validation.logRatios += weight * logRatio
		m.validation.weight += weight
		p.surprise = (logRatio - weight*before) / scatter
		m.predictions = append(m.predictions, p)
	}
}

// heldOut picks some of the lines that border on a gap, counting back from the latest, which no repeated line
// vouches for. It spares the peak of the echo, on which the maps rest.
func (d *lines) heldOut() (held []int) {
	const every, spared = 5, 3
	if d.gaps {
		return nil
	}
	taken, possible := d.marks(d.measured), d.marks(d.actions)
	unmeasured := func(action int) bool {
		return 0 <= action && action < len(possible) && possible[action] && !taken[action]
	}
	var candidates []int
	for line, action := range d.measured {
		bordersGap := unmeasured(action-1) || unmeasured(action+1)
		inPeak := d.distance(action) <= spared*spared || d.shares[line] > peakShare/2
		if bordersGap && !inPeak {
			candidates = append(candidates, action)
		}
	}
	for i := len(candidates) - 1; i >= 0; i -= every {
		held = append(held, candidates[i])
	}
	return held
}

// validate finds the image again without the lines held out, and tests it on those. It starts from a blurred image,
// which has forgotten them, and refits the maps and the phase too. The model is then put back as it was,
// since a fit to fewer lines can go astray.
func (m *slice) validate(held []int) {
	const steps = 4
	all, data, noise, thermal, misfit := m.op.Mask, m.data, m.noise, m.thermal, m.misfit
	maps, image := slices.Concat(m.smooth...), m.unnormalised()
	isHeld := m.scan.marks(held)
	rest := slices.DeleteFunc(slices.Clone(m.scan.measured), func(action int) bool { return isHeld[action] })
	fewer, _ := m.scan.lineMasks(m.Layout, rest)
	unweighted := fewer.Raised(0)
	m.op.Mask, m.data = fewer, nil
	for _, coil := range data {
		seen := slices.Clone(coil)
		unweighted.Project(seen, m.workers[0].work)
		m.data = append(m.data, seen)
	}
	m.restore(maps, m.forget(image))
	m.improve(steps, steps, firstSoftness)

	m.op.Mask, m.data = all, data
	predictions := m.predict(held)
	m.op.Mask = fewer
	m.score(predictions, m.lineVariances(m.draws(1, newNormals(0, 0))))

	m.op.Mask, m.noise, m.thermal, m.misfit = all, noise, thermal, misfit
	m.restore(maps, image)
}

// forget returns the part of an image that the centre of k-space shows.
func (m *model) forget(image encoding.Image) encoding.Image {
	unfolded := encoding.Layout{Rows: m.Rows, Cols: m.Cols, Depth: m.Depth}
	taper := gaussianWindow(unfolded, float64(centreWidth(m.op.Mask, 1)*m.Cols)/float64(m.Lines()), m.op.Mask)
	taper.Project(m.Gather(m.left, image, 0), taper.Workspace())
	return m.Scatter(m.Image(), m.left, 0)
}

// widening is the factor on the variance of the draws, given that variance in tissue. Where noise makes the error and
// the prior has little say, the draws are right already, so the excess fades out as their variance nears the noise's.
func (m *slice) widening(variance float64) float64 {
	byNoise := 2 * m.noise
	share := variance / (variance + byNoise)
	return 1 + share*(m.validation.excess()-1)
}
