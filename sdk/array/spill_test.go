package array

import (
	"bytes"
	"io"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"
)

// counting has rows of a quarter of the size that spills, whose elements count from first.
func counting(first, rows int) Array {
	values := make([]float32, rows*spillBytes/16)
	for i := range values {
		values[i] = float32(first + i)
	}
	return New(values, rows, 2, spillBytes/32)
}

func TestAppendGivesWhatConcatDoes(t *testing.T) {
	for name, folder := range map[string]string{"in a file": t.TempDir(), "without room for one": filepath.Join(t.TempDir(), "missing")} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", folder)
			one, two, three, other := counting(0, 1), counting(7, 3), counting(9, 1), counting(11, 1)
			begun, _ := Append(one, two)
			longer, _ := Append(begun, three)
			branch, _ := Append(begun, other) // must not overwrite the end of longer
			for _, c := range []struct {
				got   Array
				parts []Array
			}{{begun, []Array{one, two}}, {longer, []Array{one, two, three}}, {branch, []Array{one, two, other}}} {
				want, _ := Concat(c.parts...)
				if (Bundle{"": c.got}).Digest() != (Bundle{"": want}).Digest() || !bytes.Equal(c.got.Bytes(), want.Bytes()) {
					t.Fatalf("%v has other elements than %v", c.got, want)
				}
				row, _ := Values[float32](c.got.Row(3).Row(1))
				wantRow, _ := Values[float32](want.Row(3).Row(1))
				if !slices.Equal(row, wantRow) || !bytes.Equal(c.got.Rows([]int{3, 0}).Bytes(), want.Rows([]int{3, 0}).Bytes()) {
					t.Fatalf("%v has other rows than %v", c.got, want)
				}
			}
			first, _ := begun.File()
			second, _ := longer.File()
			spills := name == "in a file" && runtime.GOOS != "windows"
			if left, _ := filepath.Glob(filepath.Join(folder, "*")); (first != nil) != spills || first != second || len(left) > 0 {
				t.Errorf("the files are %v and %v, and %q has a name", first, second, left)
			}
		})
	}
}

func TestStreamedNPZ(t *testing.T) {
	b := Bundle{
		"a": New([]uint8{1, 2, 3}), "complex": New(make([]complex128, 900), 30, 30), "empty": New([]float64{}),
		"ints": Ints(1, -2, 3), "scalar": Scalar(2.5), "text": New([]string{"é", "two"}),
	}
	var want bytes.Buffer
	if err := WriteNPZ(&want, b); err != nil {
		t.Fatal(err)
	}
	file, err := NPZReader(b)
	if err == nil {
		err = iotest.TestReader(file, want.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	if got, err := TakeNPZ(data); err != nil || !reflect.DeepEqual(got, b) {
		t.Errorf("got %v, %v", got, err)
	}
	want.Bytes()[want.Len()/2]++
	if _, err := TakeNPZ(want.Bytes()); err == nil {
		t.Error("a damaged file was read")
	}
}
