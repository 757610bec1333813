package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func sample(name string) []byte { return fixture.Must(os.ReadFile(filepath.Join("testdata", name))) }

func inBothFormats(t *testing.T, folder string, test func(*testing.T, *File)) {
	for _, name := range []string{"earliest.h5", "latest.h5"} {
		t.Run(name, func(t *testing.T) {
			test(t, fixture.Must(open(fixture.Must(os.ReadFile(filepath.Join(folder, name))))))
		})
	}
}

func numbers(d *Dataset, from, count int) ([]complex64, error) {
	rows, err := d.Rows(from, count)
	if err != nil {
		return nil, err
	}
	if d.IsComplex() {
		return rows.Complex64s()
	}
	reals, err := rows.Float32s()
	values := make([]complex64, len(reals))
	for i, v := range reals {
		values[i] = complex(v, -v)
	}
	return values, err
}

// checkElements reads the data sets that testdata/generate.py describes, whole and in parts.
func checkElements(t *testing.T, f *File) {
	for _, group := range []string{"counting", "sparse"} {
		names := fixture.Must(fixture.Must(f.Get(group)).Names())
		if len(names) < 2 {
			t.Fatalf("%s has only %q", group, names)
		}
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				d, err := f.Dataset(group + "/" + name)
				if err != nil {
					t.Fatal(err)
				}
				var written []float32
				if rows, err := fixture.Must(f.Get(group + "/" + name)).Attribute("rows"); err == nil {
					written = fixture.Must(rows.Float32s())
				}
				width, n := d.rowSize()/d.kind.size, d.Len()
				for _, part := range [][2]int{{0, n}, {n / 2, min(n, 1)}, {n / 2, n - n/2}} {
					values, err := numbers(d, part[0], part[1])
					if err != nil || len(values) != part[1]*width {
						t.Fatalf("rows %v: %d values, %v", part, len(values), err)
					}
					for i, v := range values {
						want := float32(part[0]*width + i)
						if group == "sparse" && !slices.Contains(written, float32(part[0]+i/width)) {
							want = 7
						}
						if v != complex(want, -want) {
							t.Fatalf("rows %v: element %d is %v, want %v", part, i, v, want)
						}
					}
				}
			})
		}
	}
}

func TestLayoutsTypesAndFilters(t *testing.T) { inBothFormats(t, "testdata", checkElements) }

func TestDeepTreesAndPagedIndexes(t *testing.T) {
	folder := t.TempDir()
	if out, err := exec.Command(fixture.Python(t, "h5py"), "testdata/generate.py", folder, "--large").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	inBothFormats(t, folder, func(t *testing.T, f *File) {
		checkElements(t, f)
		for _, path := range []string{"members", "ordered members"} {
			group := fixture.Must(f.Get(path))
			names := fixture.Must(group.Names())
			if len(names) != 3000 || names[2999] != fmt.Sprintf("%0200d", 2999) {
				t.Errorf("%s has %d names", path, len(names))
			}
			if got := fixture.Must(fixture.Must(group.Attribute("attribute 299")).Text()); got != "299" {
				t.Errorf("an attribute of %s is %q", path, got)
			}
		}
	})
}

func TestAttributes(t *testing.T) {
	inBothFormats(t, "testdata", func(t *testing.T, f *File) {
		root := fixture.Must(f.Get(""))
		for name, want := range map[string]string{
			"variable": "Zoë", "fixed": "abc", "number": "12345678901", "empty": "", "attribute 9": "9", "long": strings.Repeat("x", 5000),
		} {
			if got := fixture.Must(fixture.Must(root.Attribute(name)).Text()); got != want {
				t.Errorf("%s is %.20q, want %.20q", name, got, want)
			}
		}
		if _, err := root.Attribute("absent"); !errors.Is(err, ErrNotFound) {
			t.Errorf("an absent attribute gives %v", err)
		}
	})
}

func TestTextMasksAndRecords(t *testing.T) {
	inBothFormats(t, "testdata", func(t *testing.T, f *File) {
		all := func(path string) Values { return fixture.Must(fixture.Must(f.Dataset(path)).All()) }
		if got := fixture.Must(all("text").Text()); got != "Zoë" {
			t.Errorf("text is %q", got)
		}
		if got := fixture.Must(all("mask").Float32s()); !slices.Equal(got, []float32{1, 0, 1}) {
			t.Errorf("mask is %v", got)
		}
		if got := fixture.Must(all("records").Field("head")).Packed(); !slices.Equal(got, []byte{1, 2, 0, 3, 0, 4, 5, 0, 6, 0}) {
			t.Errorf("packed heads are %v", got)
		}
		for i, want := range [][]float32{nil, {0, 1, 2}} {
			if got := fixture.Must(fixture.Must(fixture.Must(all("records").Field("data")).Sequence(i)).Float32s()); !slices.Equal(got, want) {
				t.Errorf("sequence %d is %v, want %v", i, got, want)
			}
		}
		if got := all("links/relative").Len(); got != 6 {
			t.Errorf("two soft links lead to %d elements", got)
		}
	})
}

func TestRefusalsNameTheirCause(t *testing.T) {
	inBothFormats(t, "testdata", func(t *testing.T, f *File) {
		for path, want := range map[string]string{
			"unsupported/scale-offset": "scale-offset", "unsupported/external": "another file", "unsupported/virtual": "virtual",
			"links/loop": "loops", "absent": "not found", "counting": "not found",
		} {
			if _, err := f.Dataset(path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %v, want %q", path, err, want)
			}
		}
	})
}

func TestDamage(t *testing.T) {
	le := binary.LittleEndian
	shape := le.AppendUint64(le.AppendUint64(le.AppendUint64(nil, 3), 5), 7)
	for _, c := range []struct {
		name, file, path, want string
		damage                 func([]byte) []byte
	}{
		{"cut short", "earliest.h5", "text", "truncated", func(b []byte) []byte { return b[:len(b)-1] }},
		{"cut short after a user block", "latest.h5", "text", "truncated", func(b []byte) []byte { return b[:len(b)-1] }},
		{"empty", "latest.h5", "text", "not an HDF5 file", func([]byte) []byte { return nil }},
		{"a terabyte", "earliest.h5", "counting/lzf", "far more than the file can hold", func(b []byte) []byte {
			return bytes.ReplaceAll(b, shape, append(le.AppendUint64(nil, 1<<40), shape[8:]...))
		}},
		{"a loop in a tree", "earliest.h5", "text", "loops", func(b []byte) []byte {
			root := bytes.Index(b, []byte("TREE"))
			b[root+5] = 1 // its level
			le.PutUint64(b[root+32:], uint64(root))
			return b
		}},
		{"a changed shape", "latest.h5", "counting/lzf", "checksum", func(b []byte) []byte {
			return bytes.ReplaceAll(b, shape, append(le.AppendUint64(nil, 2), shape[8:]...))
		}},
		{"a changed sample", "latest.h5", "counting/checked", "checksum", func(b []byte) []byte {
			return bytes.ReplaceAll(b, fixture.Must(binary.Append(nil, le, complex64(35-35i))), make([]byte, 8))
		}},
	} {
		f, err := open(c.damage(sample(c.file)))
		var d *Dataset
		if err == nil {
			d, err = f.Dataset(c.path)
		}
		if err == nil {
			_, err = d.All()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.name, err, c.want)
		}
	}
}

// explore asks everything of every object, and ignores the answers.
func explore(f *File, path string, depth int) {
	o, err := f.Get(path)
	if err != nil {
		return
	}
	if value, err := o.Attribute("long"); err == nil {
		_, _ = value.Text()
	}
	if names, _ := o.Names(); depth < 2 && path != "/links" {
		for _, name := range names[:min(len(names), 32)] {
			explore(f, path+"/"+name, depth+1)
		}
	}
	d, err := f.Dataset(path)
	if err != nil || d.rowSize() > 1<<20 {
		return
	}
	rows, err := d.Rows(d.Len()/2, min(d.Len(), 1))
	if err != nil || rows.Len() == 0 {
		return
	}
	_, _ = rows.Complex64s()
	_, _ = rows.Float32s()
	_, _ = rows.Text()
	rows.Packed()
	if data, err := rows.Field("data"); err == nil {
		_, _ = data.Sequence(0)
	}
}

func FuzzFile(f *testing.F) {
	fixture.Fuzz(f, [][]byte{sample("earliest.h5"), sample("latest.h5")}, 300, 512<<20, func(_ *testing.T, data []byte) {
		if file, err := open(data); err == nil {
			explore(file, "", 0)
		}
	})
}
