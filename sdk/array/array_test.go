package array_test

import (
	"math"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
)

func counting(shape ...int) array.Array {
	values := make([]int64, fixture.Must(array.Count(shape)))
	for i := range values {
		values[i] = int64(i)
	}
	return array.New(values, shape...)
}

func equal(a, b array.Array) bool {
	return array.Bundle{"": a}.Digest() == array.Bundle{"": b}.Digest()
}

func TestShaping(t *testing.T) {
	ints := func(values []int64, shape ...int) array.Array { return array.New(values, shape...) }
	a := counting(2, 3, 2)
	for name, pair := range map[string][2]array.Array{
		"transpose":        {a.Transpose(1, 2, 0), ints([]int64{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11}, 3, 2, 2)},
		"transpose scalar": {array.Scalar(1.0).Transpose(), array.Scalar(1.0)},
		"transpose empty":  {counting(0, 1<<32).Transpose(1, 0), counting(1<<32, 0)},
		"row":              {a.Row(1).Row(2), array.Ints(10, 11)},
		"rows":             {a.Row(0).Rows([]int{2, 0}), ints([]int64{4, 5, 0, 1}, 2, 2)},
		"no rows":          {a.Rows(nil), counting(0, 3, 2)},
		"concat":           {fixture.Must(array.Concat(a.Rows([]int{0}), a.Rows(nil), a.Rows([]int{1}))), a},
		"reshape":          {fixture.Must(a.Reshape(12)), counting(12)},
	} {
		if !equal(pair[0], pair[1]) {
			t.Errorf("%s gives %v %v", name, pair[0], fixture.Must(array.Values[float64](pair[0])))
		}
	}
}

func TestRefusals(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"another count":        failure(counting(2, 3).Reshape(7)),
		"reshaping no array":   failure(array.Array{}.Reshape(0)),
		"other widths":         failure(array.Concat(counting(2, 3), counting(2, 2))),
		"other types":          failure(array.Concat(counting(1), array.New([]float32{1}))),
		"a negative length":    failure(array.Zeros(array.Float32, -1, -1)),
		"a terabyte":           failure(array.Zeros(array.Complex128, 1<<18, 1<<18)),
		"an overflow":          failure(array.Count([]int{1 << 32, 1 << 32})),
		"a fraction":           failure(array.Values[int64](array.Scalar(0.5))),
		"NaN as an integer":    failure(array.Values[int64](array.Scalar(math.NaN()))),
		"a byte that is large": failure(array.Values[uint8](array.Ints(256))),
		"text as a number":     failure(array.Values[float64](array.Scalar("1"))),
		"another shape":        failure(array.Get[int64](array.Bundle{"a": counting(2, 3)}, "a", 2)),
		"another name":         failure(array.Get[int64](array.Bundle{"a": counting(2)}, "b")),
	} {
		if err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestNonFinite(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -math.MaxFloat32} {
		want := 1
		if v == -math.MaxFloat32 {
			want = -1
		}
		for _, a := range []array.Array{
			array.New([]float32{0, float32(v)}), array.New([]float64{0, v}),
			array.New([]complex64{0, complex(0, float32(v))}), array.New([]complex128{0, complex(v, 0)}),
		} {
			if got := a.NonFinite(); got != want {
				t.Errorf("%v with %v: NonFinite is %d, want %d", a, v, got, want)
			}
		}
	}
}

func TestDigestsTellBundlesApart(t *testing.T) {
	var seen [][32]byte
	for _, b := range []array.Bundle{
		{}, {"a": array.Ints()}, {"b": array.Ints()}, {"a": array.Ints(0)}, {"a": array.Ints(1)}, {"a": counting(1, 1)},
		{"a": array.New([]float64{0})}, {"a": array.New([]string{"ab", "c"})}, {"a": array.New([]string{"a", "bc"})},
	} {
		if slices.Contains(seen, b.Digest()) {
			t.Errorf("%v has the digest of another bundle", b)
		}
		seen = append(seen, b.Digest())
	}
}
