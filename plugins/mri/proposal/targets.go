package proposal

import (
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// usualTargets are proposed if the user names none. PSNR and SSIM average over the image, so only the third protects
// a small lesion.
var usualTargets = []conformal.Target{
	{Metric: "psnr", Threshold: 33},
	{Metric: "ssim", Threshold: 0.9},
	{Metric: "patch_error", Threshold: 0.1, AtMost: true},
}

func isPatchError(t conformal.Target) bool { return strings.EqualFold(t.Metric, "patch_error") }

// withinReach eases each usual target until the noise alone would let every pilot meet it with half of its lines.
//
// The truth is a complete scan, whose noise in the unmeasured lines nothing can predict. On the top rung of the ladder
// that is nearly all of the error, and its variance grows with the share of lines that are missing. With averages the truth
// has twice the complete scan's noise besides. A pilot that stopped lower has met the usual targets with less than half.
func withinReach(pilots []pilot, s cartesian.Setup) []conformal.Target {
	besides := 0.0
	if s.Averages > 0 {
		besides = 2
	}
	targets := slices.Clone(usualTargets)
	psnr, ssim, patch := &targets[0].Threshold, &targets[1].Threshold, &targets[2].Threshold
	for _, p := range pilots {
		top := p.rungs[len(p.rungs)-1]
		if top.lines >= p.full && len(p.rungs) > 1 { // long echo trains can reach the complete scan, which shows no noise
			top = p.rungs[len(p.rungs)-2]
		}
		metEarly := top.lines <= p.full/2 && top.meets(usualTargets)
		if metEarly || top.lines >= p.full {
			continue
		}
		variance := (besides + 0.5) / (besides + 1 - top.lines/p.full) // with half of the lines, over that on the top rung
		*psnr = min(*psnr, math.Floor(top.scores[0]-10*math.Log10(variance)))
		*ssim = min(*ssim, math.Floor(100*math.Pow(max(top.scores[1], 0), variance))/100)
		*patch = max(*patch, math.Ceil(100*top.scores[2]*math.Sqrt(variance))/100)
	}
	return targets
}

func inWords(targets []conformal.Target) string {
	var texts []string
	for _, t := range targets {
		texts = append(texts, t.String())
	}
	return strings.Join(texts, " and ")
}
