package array_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

func TestFilesFromNumPy(t *testing.T) {
	fixture.EachExpected(t, "data/formats/npy", func(t *testing.T, path string, want fixture.Expected) {
		check := func(a array.Array, want fixture.Expected) {
			want.Check(t, a.Shape(), fixture.Must(array.Values[complex128](a)))
		}
		if want.Arrays == nil {
			check(fixture.Must(array.Load(path)), want)
		}
		for name, want := range want.Arrays {
			check(fixture.Must(array.LoadBundle(path))[name], want)
		}
	})
}

var everyType = array.Bundle{
	"uint8": array.New([]uint8{0, 255}), "int64": counting(2, 3, 4), "float32": array.New([]float32{1.5, -2}, 2, 1),
	"float64": array.Scalar(math.Inf(-1)), "complex64": array.New([]complex64{1 - 2i}), "complex128": array.New([]complex128{}, 0, 3),
	"Zoë's text": array.New([]string{"", "psnr", "σ²🙂"}),
}

func TestNumPyReadsWhatIsWritten(t *testing.T) {
	const script = `
import sys, numpy as np
arrays = dict(np.load(sys.argv[1]))
assert arrays["int64"][1, 0, 2] == 14 and arrays["complex64"][0] == 1 - 2j and arrays["float64"].shape == ()
np.savez_compressed(sys.argv[1], **{k: a.astype(a.dtype.newbyteorder(">"), order="F") for k, a in arrays.items()})`
	path := filepath.Join(t.TempDir(), "new folder", "arrays.npz")
	if err := array.SaveBundle(path, everyType); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(fixture.Python(t, "numpy"), "-c", script, path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if got := fixture.Must(array.LoadBundle(path)); got.Digest() != everyType.Digest() {
		t.Errorf("it comes back, big-endian and in Fortran order, as %v", got)
	}
}

func npy(descr, shape, body string) []byte {
	header := "{'descr': " + descr + ", 'fortran_order': True, 'shape': " + shape + "}\n"
	return append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header+body...)
}

func TestNarrowTypesAreWidened(t *testing.T) {
	for descr, want := range map[string]array.Array{
		"'|i1'": array.Ints(-1), "'<i2'": array.Ints(-257), "'>u2'": array.Ints(0xfffe), "'>i4'": array.Ints(-0x10001),
		"'<u4'": array.Ints(0xfffffeff), "'|S1'": array.New([]string{"\xff"}),
	} {
		if got := fixture.Must(array.ReadNPY(bytes.NewReader(npy(descr, "(1,)", "\xff\xfe\xff\xff")))); !equal(got, want) {
			t.Errorf("%s gives %v %x", descr, got, got.Bytes())
		}
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	for want, file := range map[string][]byte{
		"not a NumPy":   []byte("1,2,3\n4,5,6\n"),
		"truncated":     npy("'<f8'", "(100000000,)", "12345678"),
		"limit":         npy("'<f8'", "(1099511627776,)", ""),
		"axes":          npy("'<f8'", "("+strings.Repeat("1,", 65)+")", "12345678"),
		"pickled":       npy("'|O'", "(1,)", ""),
		"each field":    npy("[('a', '<f8')]", "(1,)", "12345678"),
		"not supported": npy("'<f16'", "(0,)", ""),
		"unsigned":      npy("'<u8'", "(1,)", "1234567\xff"),
	} {
		if _, err := array.ReadNPY(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
	if _, err := array.Load("absent.npy"); !input.IsError(err) || !strings.Contains(err.Error(), "absent.npy") {
		t.Errorf("a missing file gives %v", err)
	}
}

func encode(b array.Bundle) []byte {
	var file bytes.Buffer
	return fixture.Must(&file, array.WriteNPZ(&file, b)).Bytes()
}

func decode(file []byte) (array.Bundle, error) {
	return array.ReadNPZ(bytes.NewReader(file), int64(len(file)))
}

func TestAChangedElementIsNoticed(t *testing.T) {
	file := bytes.Replace(encode(array.Bundle{"a": array.New([]byte("elements"))}), []byte("elements"), []byte("elemenTs"), 1)
	if _, err := decode(file); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("it gives %v", err)
	}
}

func FuzzNPY(f *testing.F) {
	body := strings.Repeat("a\x00\x00\x00", 48)
	samples := [][]byte{npy("'>c8'", "(2, 3, 4)", body), npy("'<U2'", "(3, 2)", body), npy("'<i2'", "()", body)}
	fixture.Fuzz(f, samples, 500, 256<<20, func(t *testing.T, data []byte) {
		a, err := array.ReadNPY(bytes.NewReader(data))
		if err != nil || a.DType() == array.Text { // bytes that are not UTF-8 do not come back
			return
		}
		if again, err := decode(encode(array.Bundle{"a": a})); err != nil || !equal(again["a"], a) {
			t.Errorf("%v comes back as %v, %v", a, again, err)
		}
	})
}

func FuzzNPZ(f *testing.F) {
	fixture.Fuzz(f, [][]byte{encode(everyType)}, 500, 256<<20, func(_ *testing.T, data []byte) { _, _ = decode(data) })
}
