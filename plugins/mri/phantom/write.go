package phantom

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"

	"github.com/suffice-acq/suffice/sdk/array"
)

// The geometry of a [Subject].
const (
	Size  = 64
	Coils = 4
)

// Subject is the complete scan of a random head: complex64 (slice, coil, readout, phase).
// Its noise lies between 0.3 % and 1.2 % of full brightness.
func Subject(slices int, seed uint64) array.Array {
	noise := 0.003 * math.Pow(4, rand.New(rand.NewPCG(seed, 0)).Float64())
	head, scanner := NewHead(seed), Scanner{Rows: Size, Columns: Size, Coils: Coils, Noise: noise, Seed: seed}
	kspace := make([]complex64, 0, slices*Coils*Size*Size)
	for s := range slices {
		kspace = append(kspace, scanner.KSpace(head.Slice(Size, coordinate(s, slices)), s)...)
	}
	return array.New(kspace, slices, Coils, Size, Size)
}

// Write saves that many of [Subject] in dir, as the array "kspace" of subject-000.npz and so on.
// Different seeds give different subjects.
func Write(dir string, subjects, slices int, seed uint64) error {
	r := rand.New(rand.NewPCG(seed, math.MaxUint64))
	for n := range subjects {
		path := filepath.Join(dir, fmt.Sprintf("subject-%03d.npz", n))
		if err := array.SaveBundle(path, array.Bundle{"kspace": Subject(slices, r.Uint64())}); err != nil {
			return err
		}
	}
	return nil
}
