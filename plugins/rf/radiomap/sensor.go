package radiomap

import (
	"math"

	"github.com/suffice-acq/suffice/plugins/geo"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
)

// A sensor is what was learned of one receiver. Its curves, but the last, are of [sensor.loudness].
type sensor struct {
	Deaf     bool
	Law      law
	Bias     curve // how far the readings that were heard lie above the law
	Heard    curve // how often it hears
	Variance curve // of a reading about the predicted level
	Reliance curve // how often it really heard, by the predicted share
}

// loudness maps a level to a number from 0 at the noise floor to 1 at 49 dB above it. The root resolves the low end.
func (s *sensor) loudness(level float64) float64 {
	return math.Sqrt(max(level-s.Law.Parameters[floor], 0)) / (knots - 1)
}

// A prediction is what the law and kriging say of one sensor at one point.
type prediction struct {
	level, heard float64
	remoteness   float64 // the kriging variance: 0 on the survey, and 1 far from it
	lawVariance  float64
}

// trend is the prediction of the law alone.
func (s *sensor) trend(at geo.Point) prediction {
	level, gradient := s.Law.at(at)
	loudness := s.loudness(level)
	return prediction{level + s.Bias.at(loudness), s.Heard.at(loudness), 1, s.Law.variance(&gradient)}
}

func (s *sensor) predict(at geo.Point, near *stencil, levelResiduals, heardResiduals []float32) prediction {
	p := s.trend(at)
	p.level += near.apply(levelResiduals)
	p.heard += near.apply(heardResiduals)
	p.remoteness = near.variance
	return p
}

// spread is the standard deviation of a reading.
func (s *sensor) spread(p prediction, all *shared) float64 {
	variance := s.Variance.at(s.loudness(p.level)) * all.Remoteness.at(p.remoteness)
	const mostLawVariance = 200 // the linear approximation fails beside a sensor
	drift := 1.5                // dB by which gains and noise floors wander between days
	if all.Ground == rss.Surveyed {
		drift = 0.5
	}
	return math.Sqrt(variance + p.remoteness*min(p.lawVariance, mostLawVariance) + drift*drift)
}

// hearing is the probability of a reading.
func (s *sensor) hearing(p prediction) float64 {
	const drop, pickUp = 0.01, 0.005 // as any sensor may, anywhere
	return pickUp + (1-drop-pickUp)*s.Reliance.at(p.heard)
}

// lawSpots is how many places a law is fitted to, besides the loudest.
const lawSpots = 200

// fitTrend learns the law, the bias and the hearing of a sensor. Its levels are by row, and silence stands for a level
// just below all those that were heard.
func fitTrend(levels []float32, all *survey, extent float64) sensor {
	var heard []float64
	for _, level := range levels {
		if isHeard(level) {
			heard = append(heard, float64(level))
		}
	}
	if len(heard) == 0 {
		return sensor{Deaf: true, Law: law{Scale: extent}}
	}
	silence, filled := float32(quantile(thin(heard, 500), 0.02)-3), make([]float32, len(levels))
	for r, level := range levels {
		filled[r] = level
		if level == Silent {
			filled[r] = silence
		}
	}
	var spots []spot
	for i, level := range all.average(filled) {
		if !isNaN(level) {
			spots = append(spots, spot{all.sites[i].Point, float64(level)})
		}
	}
	s := sensor{Law: fitLaw(loudestAndOthers(spots), extent)}

	laws := make([]float64, len(all.sites))
	for i, site := range all.sites {
		laws[i], _ = s.Law.at(site.Point)
	}
	var bias, hearing smoother
	for r, level := range levels {
		law := laws[all.siteOf[r]]
		switch {
		case level == Silent:
			hearing.add(s.loudness(law), 0)
		case isHeard(level):
			hearing.add(s.loudness(law), 1)
			bias.add(s.loudness(law), float64(level)-law)
		}
	}
	s.Bias, s.Heard = bias.towards(curve{}, 10), hearing.onwards(hearing.mean(1), 2)
	return s
}

// loudestAndOthers thins the spots of a large survey, where few may be within a sensor's range.
func loudestAndOthers(spots []spot) []spot {
	if len(spots) <= 2*lawSpots {
		return spots
	}
	levels := make([]float64, len(spots))
	for i, s := range spots {
		levels[i] = s.level
	}
	limit := quantile(levels, 1-lawSpots/float64(len(spots)))
	var loud, others []spot
	for _, s := range spots {
		if s.level > limit {
			loud = append(loud, s)
		} else {
			others = append(others, s)
		}
	}
	return append(loud, thin(others, lawSpots)...)
}

// residuals returns, by row, how far the level and the hearing lie above the trend. They are NaN where unknown.
func (s *sensor) residuals(levels []float32, all *survey) (ofLevel, ofHearing []float32) {
	trends := make([]prediction, len(all.sites))
	for i, site := range all.sites {
		trends[i] = s.trend(site.Point)
	}
	ofLevel, ofHearing = make([]float32, len(levels)), make([]float32, len(levels))
	for r, level := range levels {
		trend := trends[all.siteOf[r]]
		switch {
		case s.Deaf || isNaN(level):
			ofLevel[r], ofHearing[r] = Unknown, Unknown
		case level == Silent:
			ofLevel[r], ofHearing[r] = Unknown, -float32(trend.heard)
		default:
			ofLevel[r], ofHearing[r] = level-float32(trend.level), 1-float32(trend.heard)
		}
	}
	return ofLevel, ofHearing
}
