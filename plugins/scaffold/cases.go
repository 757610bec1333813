package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/plugintest"
)

const knownCases, unseenCases = 200, 100

// addCases adds cases to calibrate on, and others to run: in the format of the new plugin if it is an instrument,
// and otherwise in that of linear-replay.
func addCases(files map[string][]byte, kind plugin.Kind) error {
	if kind == plugin.KindInstrument {
		files["testdata/known.csv"], files["testdata/unseen.csv"] = table(knownCases, 1), table(unseenCases, 2)
		return nil
	}
	examples := plugintest.LinearExamples(knownCases + unseenCases)
	var errKnown, errUnseen error
	files["testdata/known.npz"], errKnown = npz(examples[:knownCases])
	files["testdata/unseen.npz"], errUnseen = npz(examples[knownCases:])
	return errors.Join(errKnown, errUnseen)
}

func npz(examples []plugin.Example) ([]byte, error) {
	var x, y []float64
	for _, example := range examples {
		truth, _ := array.Values[float64](example.Truth.Value)
		measured, _ := array.Values[float64](example.Measured.Values["y"])
		x, y = append(x, truth...), append(y, measured...)
	}
	n, arrays := len(examples), maps.Clone(examples[0].Case.Setup)
	arrays["x"], arrays["y"] = array.New(x, n, len(x)/n), array.New(y, n, len(y)/n)
	var file bytes.Buffer
	err := array.WriteNPZ(&file, arrays)
	return file.Bytes(), err
}

// table is what the instrument templates read: on each line four unknowns, then three noisy readings of all of them.
func table(cases int, seed uint64) (text []byte) {
	const noiseSD = 0.2
	rng := rand.New(rand.NewPCG(seed, 0))
	for range cases {
		x := [...]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		text = fmt.Appendf(text, "%.4f,%.4f,%.4f,%.4f", x[0], x[1], x[2], x[3])
		for i := range 3 * len(x) {
			text = fmt.Appendf(text, ",%.4f", x[i%len(x)]+noiseSD*rng.NormFloat64())
		}
		text = append(text, '\n')
	}
	return text
}
