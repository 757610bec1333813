package sense

import "github.com/suffice-acq/suffice/internal/convnet"

// Tuning is temporary.
var Tuning = map[string]float64{}

func tune(name string, value float64) float64 {
	if v, ok := Tuning[name]; ok {
		return v
	}
	return value
}

func init() { convnet.Tune = tune }
