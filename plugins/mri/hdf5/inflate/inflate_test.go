package inflate

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func compress(data []byte, level int) []byte {
	var stream bytes.Buffer
	w := fixture.Must(zlib.NewWriterLevel(&stream, level))
	fixture.Must(w.Write(data))
	return fixture.Must(&stream, w.Close()).Bytes()
}

// mixture has noise, bytes so rare that their words are long, and repeats at every length and distance.
func mixture(size int, seed uint64) []byte {
	r, data := rand.New(rand.NewPCG(seed, 0)), []byte{}
	for len(data) < size {
		for range r.IntN(100) {
			data = append(data, byte(r.ExpFloat64()*float64(1+seed%7*10)))
		}
		for distance, left := 1+r.IntN(1<<r.IntN(16)), r.IntN(1<<r.IntN(10)); left > 0 && distance <= len(data); left-- {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func TestEveryKindOfBlock(t *testing.T) {
	var d Decoder
	for seed, size := range []int{0, 1, 9, 100, 3000, 70_000, 200_000, 200_000} {
		data := mixture(size, uint64(seed))
		for _, level := range []int{zlib.NoCompression, zlib.HuffmanOnly, zlib.BestSpeed, zlib.DefaultCompression} {
			stream := compress(data, level)
			if got, err := d.Decode(make([]byte, size+Slack), stream); err != nil || !bytes.Equal(got, data) {
				t.Errorf("%d bytes at level %d come back as %d: %v", size, level, len(got), err)
			}
			if _, err := d.Decode(make([]byte, size/2), stream); err == nil && size > 0 {
				t.Errorf("%d bytes at level %d fit in half the room", size, level)
			}
		}
	}
}

// FuzzDecode checks that whatever the standard library decodes comes out the same, and that damage is noticed.
func FuzzDecode(f *testing.F) {
	samples := [][]byte{compress([]byte("a fixed code, a fixed code"), 6), compress(mixture(2000, 1), 6), compress(mixture(50, 1), 0)}
	var d Decoder
	out := make([]byte, 1<<16)
	fixture.Fuzz(f, samples, 1000, 16<<20, func(t *testing.T, stream []byte) {
		got, err := d.Decode(out, stream)
		r, refusal := zlib.NewReader(bytes.NewReader(stream))
		if refusal != nil {
			return
		}
		want, refusal := io.ReadAll(io.LimitReader(r, int64(len(out))))
		if refusal == nil && len(want)+Slack <= len(out) && stream[1]&0x20 == 0 && (err != nil || !bytes.Equal(got, want)) {
			t.Errorf("%x gives %d bytes, want %d: %v", stream, len(got), len(want), err)
		}
		if errors.Is(refusal, zlib.ErrChecksum) && err == nil {
			t.Errorf("%x passes with a wrong checksum", stream)
		}
	})
}
