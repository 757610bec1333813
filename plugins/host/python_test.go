package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// pythonSpec adds the plugin in testdata to the pool's registry.
func pythonSpec(t testing.TB, pool *Pool) Spec { return addSpec(t, pool, pythonFolder(t)) }

func pythonFolder(t testing.TB) string {
	dir := t.TempDir()
	manifest := fmt.Appendf(nil, "python: plugin.py\nprocesses: 2\ninterpreter: %q", fixture.Python(t, "numpy", "grpc", "google.protobuf"))
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/python")), os.WriteFile(filepath.Join(dir, "plugin.yaml"), manifest, 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func addSpec(t testing.TB, pool *Pool, dir string) Spec {
	draft := fixture.Must(pool.registry.Build(t.Context(), dir, io.Discard))
	defer draft.Close()
	return Spec{Entry: fixture.Must(pool.registry.Add(t.Context(), draft))[0]}
}

// TestCancellingAtAnyMomentKeepsThePlugin cuts calls short while their chunks are sent, as they start, and while replies return.
func TestCancellingAtAnyMomentKeepsThePlugin(t *testing.T) {
	t.Parallel()
	pool, _ := newPool(t)
	process := fixture.Must(fixture.Must(pool.registry.Prepare(t.Context(), pythonSpec(t, pool).Entry, io.Discard)).Start(t.Context(), func(string) {}))
	defer process.Close()
	p, big := fixture.Must(process.Configure(t.Context(), plugin.Config{Learned: bigBundle()})), bigBundle()
	for i := range 90 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i%90*(i%90))*3*time.Microsecond)
		switch i % 3 {
		case 0:
			_, _ = do(ctx, p, "wait")
		case 1:
			_, _ = p.Sample(ctx, plugin.SampleRequest{Case: plugin.Case{Geometry: "echo"}, State: big})
		case 2:
			_, _ = p.Fit(ctx, func(yield func(plugin.Example, error) bool) {
				for yield(plugin.Example{Truth: plugin.Truth{Value: big["samples"]}}, nil) {
					continue
				}
			})
		}
		cancel()
		ctx, cancel = context.WithTimeout(t.Context(), time.Minute)
		_, err := do(ctx, p, "")
		if cancel(); err != nil {
			t.Fatalf("after call %d: %v", i, err)
		}
	}
	expectEcho(t, p)
}

func TestWarmingDuringTheFirstCallLaunchesOneProcess(t *testing.T) {
	pool, log := newPool(t)
	spec := pythonSpec(t, pool)
	var warming sync.WaitGroup
	warming.Go(func() { pool.Warm(t.Context(), spec) })
	warming.Go(func() { pool.Warm(t.Context(), spec) })
	_, _ = do(t.Context(), pool.Plugin(spec), "")
	warming.Wait()
	if launches := strings.Count(log.String(), "printed on import"); launches != 1 {
		t.Errorf("%d processes were launched", launches)
	}
}

func TestPython(t *testing.T) {
	t.Parallel()
	pool, log := newPool(t)
	spec := pythonSpec(t, pool)
	spec.Config = func(context.Context) (plugin.Config, error) {
		return plugin.Config{Settings: map[string]any{"scale": 2}, Arrays: array.Bundle{"mask.a": array.Ints(1)}, Learned: bigBundle()}, nil
	}
	p := get(t, pool, spec)
	first := must(t, p, "")

	t.Run("settings have their declared types", func(t *testing.T) {
		if types, _ := array.Get[string](first.State, "types"); !slices.Equal(types, []string{"float", "dict"}) {
			t.Errorf("got %q", types)
		}
	})
	t.Run("large arrays", func(t *testing.T) { expectEcho(t, p) })
	t.Run("fit", func(t *testing.T) { expectFit(t, p) })
	t.Run("a fit whose examples break off leaves the process free", func(t *testing.T) {
		// gRPC tells the plugin in one of two orders, and the rarer comes about once in fifty times.
		for range 300 {
			_, err := p.Fit(t.Context(), func(yield func(plugin.Example, error) bool) { yield(plugin.Example{}, input.Errorf("truncated")) })
			if !input.IsError(err) || must(t, p, "").Features["pid"] != first.Features["pid"] {
				t.Fatalf("the fit gave %v, or the process was replaced", err)
			}
		}
	})
	t.Run("prints", func(t *testing.T) {
		var own strings.Builder
		if _, err := do(WithLog(t.Context(), &own), p, "print"); err != nil || own.String() != "faulty-py: from Python\nfaulty-py: from a child\n" {
			t.Errorf("got %q, %v", own.String(), err)
		}
	})
	t.Run("exceptions", func(t *testing.T) {
		_, err := do(t.Context(), p, "raise")
		if text := fmt.Sprint(err); !strings.Contains(text, `return {}["kspace"]`) || !strings.HasSuffix(text, "KeyError: 'kspace'") || strings.Contains(text, "_answers.py") {
			t.Errorf("got %v", err)
		}
		if _, err := do(t.Context(), p, "exit"); !strings.HasSuffix(fmt.Sprint(err), "SystemExit: 3") {
			t.Errorf("got %v", err)
		}
		if _, err := do(t.Context(), p, "input"); !input.IsError(err) || err.Error() != "scan.h5 is truncated" {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a busy process gets a colleague, and is interrupted but kept", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _, _ = do(ctx, p, "wait") }()
		eventually(t, "the call arrived", func() bool { return strings.Contains(log.String(), "waiting") })
		if second := must(t, p, "").Features; second["pid"] == first.Features["pid"] || second["draw"] != first.Features["draw"] {
			t.Errorf("the first process gave %v and the second %v", first.Features, second)
		}
		cancel()
		eventually(t, "the first process was back", func() bool { return must(t, p, "").Features["pid"] == first.Features["pid"] })
		eventually(t, "it cleaned up", func() bool { return strings.Contains(log.String(), "cancelled") })
	})
	t.Run("a call that misses the signal is still cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _, _ = do(ctx, p, "deaf") }()
		eventually(t, "the call arrived", func() bool { return strings.Contains(log.String(), "deaf") })
		cancel()
		eventually(t, "the process was back", func() bool { return must(t, p, "").Features["pid"] == first.Features["pid"] })
	})
	t.Run("want of memory takes one sentence", func(t *testing.T) {
		for _, what := range []string{"greedy", "unmapped", "killed"} {
			if _, err := do(t.Context(), p, what); !strings.HasSuffix(fmt.Sprint(err), "a larger machine") || strings.Contains(err.Error(), "\n") {
				t.Errorf("%s gave %v", what, err)
			}
		}
	})
	t.Run("a crash", func(t *testing.T) {
		if _, err := do(t.Context(), p, "crash"); !errors.Is(err, ErrCrashed) {
			t.Errorf("got %v", err)
		}
		must(t, p, "")
	})
}
