package scan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
)

// The simulation of magnitude images, unless [Options] say otherwise.
const (
	DefaultCoils = 8
	DefaultNoise = 0.008
)

// magnitudes are images, which become a scan through simulated coils, phase and noise.
type magnitudes struct {
	size            [2]int // readout, phase
	slices, volumes int
	voxel           [3]float64
	read            func(slice int) ([]float32, error)
	place           func(s cartesian.Setup, slice int) cartesian.Place

	// What the simulation needs to know of the volume that was last used.
	surveyed bool
	volume   int
	peak     float64
	content  Digest
}

func (m *magnitudes) open(options Options) (*Scan, error) {
	s := &Scan{Description: whole(m.size, cmp.Or(options.Coils, DefaultCoils), m.slices, m.volumes)}
	s.Setup.Voxel, s.Setup.Simulated = m.voxel, true
	if err := s.check(); err != nil {
		return nil, err
	}
	for i := range s.Len() {
		s.Places = append(s.Places, m.place(s.Setup, i))
	}
	s.digest = func(i int) (Digest, error) {
		err := m.survey(i / m.slices)
		return xxh3.Hash128Seed(m.content[:], uint64(i%m.slices)).Bytes(), err
	}
	s.kspace = func(i int) ([]complex64, error) {
		if err := m.survey(i / m.slices); err != nil {
			return nil, err
		}
		if m.peak == 0 {
			return nil, errors.New("its images are blank; leave it out")
		}
		image, err := m.read(i)
		if err != nil {
			return nil, err
		}
		scanner := phantom.Scanner{
			Rows: m.size[0], Columns: m.size[1], Coils: s.Setup.Coils,
			Noise: cmp.Or(options.Noise, DefaultNoise) * m.peak, Seed: binary.LittleEndian.Uint64(m.content[:]),
		}
		return scanner.KSpace(image, i%m.slices), nil
	}
	return s, s.selectRepetition(options)
}

// survey finds the maximum of a volume, which sets the noise, and its digest, which seeds the simulation.
func (m *magnitudes) survey(volume int) error {
	if m.surveyed && m.volume == volume {
		return nil
	}
	hash, peak := xxh3.NewSeed(uint64(m.size[0])), 0.0
	var power, negativePower float64
	for i := range m.slices {
		image, err := m.read(volume*m.slices + i)
		if err != nil {
			return err
		}
		if array.New(image).NonFinite() >= 0 {
			return errNotFiniteImage
		}
		peak = max(peak, float64(slices.Max(image)), math.Abs(float64(slices.Min(image))))
		_, _ = hash.Write(array.New(image).Bytes()) // a hash never fails
		for _, v := range image {
			power += float64(v) * float64(v)
			negativePower += float64(v) * float64(min(v, 0))
		}
	}
	const ringing = 0.05 // far more than interpolation leaves below zero
	if negativePower > ringing*power {
		return errors.New("many of its values are negative, so it is a phase map or a rescaled image, and no magnitudes; leave it out")
	}
	m.surveyed, m.volume, m.peak, m.content = true, volume, peak, hash.Sum128().Bytes()
	return nil
}

// whole describes scans that sample all of an image's k-space, with no oversampling.
func whole(size [2]int, coils, depth, volumes int) Description {
	return Description{Lines: cartesian.Span{0, size[1]}, Volumes: volumes, Setup: cartesian.Setup{
		Grid: size, Image: size, Centre: [2]int{size[0] / 2, size[1] / 2}, Echo: [2]int{0, size[0]}, Coils: coils, Slices: depth,
	}}
}

// transposed turns each of a stack of images, which have the given rows and columns.
func transposed[T float32 | complex64](images []T, rows, columns int) []T {
	turned, _ := array.Values[T](array.New(images, len(images)/(rows*columns), rows, columns).Transpose(0, 2, 1)) // its own type
	return turned
}
