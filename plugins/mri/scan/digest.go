package scan

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A Digest tells contents apart. It is fast, and no defence against someone who wants two to collide.
type Digest = [16]byte

// Digest stands for the k-space of a slice, whatever the file's name, attributes, format or compression.
func (s *Scan) Digest(i int) (Digest, error) {
	if s.digest != nil {
		digest, err := s.digest(i)
		return digest, s.fault(i, err)
	}
	slice, err := s.Slice(i)
	if err != nil {
		return Digest{}, err
	}
	shape := xxh3.HashString(fmt.Sprint(s.Setup.Coils, s.Setup.Grid))
	return xxh3.Hash128Seed(array.New(slice.Values).Bytes(), shape).Bytes(), nil
}
