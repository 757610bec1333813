package inflate

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/zlib"

	"github.com/suffice-acq/suffice/sdk/array"
)

// BenchmarkKSpace compares the decoder with the library that would otherwise serve, on noise in single precision.
func BenchmarkKSpace(b *testing.B) {
	random, samples := rand.New(rand.NewPCG(1, 1)), make([]float32, 1<<18)
	for i := range samples {
		samples[i] = float32(1e-5 * random.NormFloat64())
	}
	plain := array.New(samples).Bytes()
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.HuffmanOnly) // which is what zlib finds to do with such data
	if _, err := w.Write(plain); err != nil || w.Close() != nil || packed.Len() >= len(plain) {
		b.Fatal(err)
	}
	out := make([]byte, len(plain)+Slack)
	var own Decoder
	library, _ := zlib.NewReader(bytes.NewReader(packed.Bytes()))
	for name, decode := range map[string]func() error{
		"own": func() error {
			_, err := own.Decode(out, packed.Bytes())
			return err
		},
		"klauspost": func() error {
			if err := library.(zlib.Resetter).Reset(bytes.NewReader(packed.Bytes()), nil); err != nil {
				return err
			}
			_, err := io.ReadFull(library, out[:len(plain)])
			return err
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(plain)))
			for b.Loop() {
				if err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
