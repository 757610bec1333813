package scan

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Digest tells contents apart. It is fast, and no defence against someone who wants two to collide.
type Digest = [16]byte

// Digest stands for the k-space of a slice, whatever the file's name, attributes, format or compression.
// Blank says that it is all zeros. The slices of a 3-D scan all have those of their volume.
func (s *Scan) Digest(i int) (digest Digest, blank bool, err error) {
	if s.Setup.Is3D() {
		volume, err := s.survey(i / s.Setup.Slices)
		if err != nil {
			return Digest{}, false, err
		}
		return volume.digest, volume.isBlank(), nil
	}
	if s.digest != nil {
		digest, err := s.digest(i)
		return digest, false, s.fault(i, err)
	}
	slice, err := s.Slice(i)
	if err != nil {
		return Digest{}, false, err
	}
	shape := xxh3.HashString(fmt.Sprint(s.Setup.Coils, s.Setup.Grid))
	return xxh3.Hash128Seed(array.New(slice.Values).Bytes(), shape).Bytes(), slice.IsBlank(), nil
}
