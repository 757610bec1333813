package host

import (
	"io"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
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
	}{{"1kB", array.Ints(128, 2)}, {"1.4MB", array.Ints(32, 120, 90)}, {"26MB", array.Ints(64, 320, 320)}} {
		b.Run(size.name, func(b *testing.B) {
			request := plugin.SampleRequest{Case: c, State: array.Bundle{"shape": size.shape}}
			fixture.Must(get(b, pool, spec).Sample(b.Context(), request))
			for b.Loop() {
				fixture.Must(get(b, pool, spec).Sample(b.Context(), request))
			}
		})
	}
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
