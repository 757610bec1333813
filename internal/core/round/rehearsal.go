package round

import (
	"maps"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// WithRehearsal adds to a first round's state the seed by which a sampler rehearses a stale model. It follows from the name alone.
func WithRehearsal(start array.Bundle, name string) array.Bundle {
	state := array.Bundle{plugin.Rehearsal: array.Scalar(int64(seedOf("rehearsal", name)))}
	maps.Copy(state, start)
	return state
}
