package host

import (
	"crypto/sha256"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/dir"
)

func BenchmarkGo(b *testing.B) {
	pool, _ := newPool(b)
	benchmarkCalls(b, pool, faultySpec())
}

func BenchmarkPython(b *testing.B) {
	pool, _ := newPool(b)
	benchmarkCalls(b, pool, pythonSpec(b, pool))
}

// benchmarkCalls times whole calls, with Get, the time limit and the checks, for a case of 68 actions.
func benchmarkCalls(b *testing.B, pool *Pool, spec Spec) {
	spec.Timeout = time.Minute
	c := plugin.Case{Geometry: "sized", Actions: make([]plugin.Action, 68)}
	for i := range c.Actions {
		c.Actions[i] = plugin.Action{ID: i, Cost: 1, Name: "receiver"}
	}
	for _, size := range []struct {
		name  string
		shape array.Array
	}{{"1kB", array.Ints(128, 2)}, {"1.4MB", array.Ints(32, 120, 90)}, {"26MB", array.Ints(64, 320, 320)}, {"260MB", array.Ints(640, 320, 320)}} {
		b.Run(size.name, func(b *testing.B) {
			request := plugin.SampleRequest{Case: c, State: array.Bundle{"shape": size.shape}}
			fixture.Must(get(b, pool, spec).Sample(b.Context(), request))
			for b.Loop() {
				fixture.Must(get(b, pool, spec).Sample(b.Context(), request))
			}
		})
	}
	b.Run("260MBin", func(b *testing.B) {
		request := plugin.SampleRequest{State: array.Bundle{"kspace": fixture.Must(array.Zeros(array.Float32, 640, 320, 320))}}
		for b.Loop() {
			fixture.Must(get(b, pool, spec).Sample(b.Context(), request))
		}
	})
	b.Run("launch", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			pool.retire(time.Now().Add(time.Hour))
			b.StartTimer()
			get(b, pool, spec)
		}
	})
	// The peer: go-plugin's own unary call, which carries nothing.
	b.Run("unary", func(b *testing.B) {
		process := fixture.Must(fixture.Must(pool.registry.Prepare(b.Context(), spec.Entry, io.Discard)).Start(b.Context(), func(string) {}))
		defer process.Close()
		for b.Loop() {
			if err := process.Ping(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkWeights times a plugin with a file of 1 GB, in a store on disk. Its peers are copying and hashing that file.
func BenchmarkWeights(b *testing.B) {
	store, source := fixture.Must(dir.Open(b.TempDir())), pythonFolder(b)
	weights, copied := filepath.Join(source, "weights.pt"), filepath.Join(b.TempDir(), "copy")
	write := func(path string, content io.Reader) {
		file := fixture.Must(os.Create(path))
		fixture.Must(io.Copy(file, content))
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			b.Fatal(err)
		}
	}
	read := func(use func(io.Reader)) {
		file := fixture.Must(os.Open(weights))
		defer file.Close()
		use(file)
	}
	write(weights, io.LimitReader(rand.NewChaCha8([32]byte{}), 1e9))
	pool := NewPool(registry.New(nil, store, b.TempDir()), nil)
	defer pool.Close()
	var spec Spec
	timed := func(name string, work func()) {
		start := time.Now()
		work()
		b.ReportMetric(time.Since(start).Seconds(), name)
	}
	timed("add", func() { spec = addSpec(b, pool, source) })
	timed("launch", func() { get(b, pool, spec) })
	elsewhere := NewPool(registry.New(nil, store, b.TempDir()), nil)
	defer elsewhere.Close()
	timed("fetch", func() { get(b, elsewhere, spec) })
	timed("copy", func() { read(func(r io.Reader) { write(copied, r) }) })
	timed("hash", func() { read(func(r io.Reader) { fixture.Must(io.Copy(sha256.New(), r)) }) })
}
