package radiomap

import (
	"os"
	"strconv"
	"sync"
)

var knobs sync.Map

func Knob(name string, d float64) float64 {
	if v, ok := knobs.Load(name); ok {
		return v.(float64)
	}
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		d = v
	}
	knobs.Store(name, d)
	return d
}
