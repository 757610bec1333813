package host

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestOneWarmProcessServesConcurrentCalls(t *testing.T) {
	pool, _ := newPool(t)
	var launches atomic.Int32
	spec := faultySpec()
	spec.Config = func(context.Context) (plugin.Config, error) { launches.Add(1); return plugin.Config{}, nil }
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			p, err := pool.Get(t.Context(), spec)
			if err != nil {
				t.Error(err)
				return
			}
			posterior, err := do(t.Context(), p, "")
			mean, _ := array.Values[float32](posterior.Estimate)
			if err != nil || !slices.Equal(mean, []float32{2, 4}) || int(posterior.Features["pid"]) == os.Getpid() {
				t.Errorf("got mean %v from process %v, %v", mean, posterior.Features, err)
			}
		})
	}
	calls.Wait()
	if launches.Load() != 1 {
		t.Errorf("%d launches", launches.Load())
	}
}

func bigBundle() array.Bundle {
	values := make([]float64, 700_001)
	for i := range values {
		values[i] = float64(i)
	}
	return array.Bundle{"samples": array.New(values), "odd": array.New([]uint8{1, 2, 3}), "text": array.Scalar("é"), "none": array.New([]int64{})}
}

func TestArraysOverTheMessageLimitCrossBothWays(t *testing.T) {
	pool, _ := newPool(t)
	spec := faultySpec()
	spec.Config = func(context.Context) (plugin.Config, error) { return plugin.Config{Learned: bigBundle()}, nil }
	expectEcho(t, get(t, pool, spec))
}

func expectEcho(t *testing.T, p Plugin) {
	big := bigBundle()
	got, err := p.Sample(t.Context(), plugin.SampleRequest{Case: plugin.Case{Geometry: "echo"}, State: big})
	if err != nil || !bytes.Equal(got.Samples.Bytes(), big["samples"].Bytes()) || got.State.Digest() != big.Digest() {
		t.Errorf("got %v and %v, %v", got.Samples, got.State, err)
	}
	// An array in a file, which has grown since. The Python plugin overwrites what it is given.
	half := array.New(slices.Repeat([]float32{1, 2, 3, 4, 5}, 1<<19), 5, 1<<19)
	begun := fixture.Must(array.Append(half, half))
	grown := fixture.Must(array.Append(begun, half))
	for _, sent := range []array.Array{begun, fixture.Must(grown.Row(6).Reshape(2, 1<<18)), grown} {
		got, err := p.Sample(t.Context(), plugin.SampleRequest{Case: plugin.Case{Geometry: "echo"}, State: array.Bundle{"samples": sent}})
		if err != nil || !bytes.Equal(got.Samples.Bytes(), sent.Bytes()) || !bytes.HasPrefix(grown.Bytes(), half.Bytes()) {
			t.Errorf("for %v got %v, %v", sent, got.Samples, err)
		}
	}
}

func TestErrorsKeepTheirKindAndTheProcess(t *testing.T) {
	pool, _ := newPool(t)
	p := get(t, pool, faultySpec())
	pid := must(t, p, "").Features["pid"]
	for what, is := range map[string]func(error) bool{
		"input":    func(err error) bool { return input.IsError(err) && err.Error() == "scan.h5 is truncated" },
		"withheld": func(err error) bool { return errors.Is(err, plugin.ErrWithheld) && !input.IsError(err) },
		"unsure":   func(err error) bool { return errors.Is(err, plugin.ErrUnsure) },
		"nan":      func(err error) bool { return errors.Is(err, ErrBadReply) },
		"panic":    func(err error) bool { return err != nil && strings.Contains(err.Error(), "faulty_test.go") },
	} {
		if _, err := do(t.Context(), p, what); !is(err) {
			t.Errorf("%s gave %v", what, err)
		}
	}
	if _, err := p.Sample(t.Context(), plugin.SampleRequest{Case: plugin.Case{Shape: []int{3}}}); !errors.Is(err, ErrBadReply) {
		t.Errorf("samples of another shape than the truth gave %v", err)
	}
	if _, err := p.Truth(t.Context(), plugin.Source{}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a missing method gave %v", err)
	}
	if must(t, p, "").Features["pid"] != pid {
		t.Error("the process was replaced")
	}
}

func TestBadSettingsAreBadInput(t *testing.T) {
	pool, _ := newPool(t)
	spec := faultySpec()
	spec.Config = func(context.Context) (plugin.Config, error) {
		return plugin.Config{Settings: map[string]any{"refuse": true}}, nil
	}
	if _, err := pool.Get(t.Context(), spec); !input.IsError(err) {
		t.Errorf("got %v", err)
	}
}

func TestACrashIsExplainedAndTheNextCallWorks(t *testing.T) {
	pool, _ := newPool(t)
	p := get(t, pool, faultySpec())
	_, err := do(t.Context(), p, "crash")
	if !errors.Is(err, ErrCrashed) || !strings.Contains(err.Error(), "exit status 7") || !strings.Contains(err.Error(), "out of memory") {
		t.Errorf("got %v", err)
	}
	must(t, p, "")
}

func TestCancellationReachesThePluginAndKeepsIt(t *testing.T) {
	pool, log := newPool(t)
	p := get(t, pool, faultySpec())
	pid := must(t, p, "").Features["pid"]
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { _, err := do(ctx, p, "wait"); result <- err }()
	eventually(t, "the call arrived", func() bool { return strings.Contains(log.String(), "waiting") })
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	eventually(t, "the plugin noticed", func() bool { return strings.Contains(log.String(), "cancelled") })
	if must(t, p, "").Features["pid"] != pid {
		t.Error("the process was replaced")
	}
}

func TestPrintsReachTheLogsBeforeTheCallReturns(t *testing.T) {
	pool, log := newPool(t)
	p := get(t, pool, faultySpec())
	const printed = "faulty: to stdout\nfaulty: to stderr\n"
	for range 20 {
		var own strings.Builder
		if _, err := do(WithLog(t.Context(), &own), p, "print"); err != nil || own.String() != printed {
			t.Fatalf("got %q, %v", own.String(), err)
		}
	}
	if want := "faulty: a line before the handshake\nfaulty: and half of one\n" + strings.Repeat(printed, 20); log.String() != want {
		t.Errorf("the pool's log is %q", log)
	}
}

func TestTheEnvironmentIsAllowListed(t *testing.T) {
	for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "SUFFICE_TOKEN", "ANYTHING_ELSE"} {
		t.Setenv(name, "hidden")
	}
	t.Setenv("OMP_NUM_THREADS", "3")
	pool, _ := newPool(t)
	variables, _ := array.Get[string](must(t, get(t, pool, faultySpec()), "environment").State, "variables")
	if strings.Contains(strings.Join(variables, " "), "=hidden") || !slices.Contains(variables, "OMP_NUM_THREADS=3") {
		t.Errorf("the plugin sees %q", variables)
	}
}

func TestALongTemporaryFolderDoesNotBreakTheSocket(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 120))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	pool, _ := newPool(t)
	must(t, get(t, pool, faultySpec()), "")
}

func TestFitPullsExamplesAndReturnsTheirError(t *testing.T) {
	pool, _ := newPool(t)
	expectFit(t, get(t, pool, faultySpec()))
}

func expectFit(t *testing.T, p Plugin) {
	want := array.Bundle{"a": array.Ints(1), "b": array.Ints(2)}
	examples := func(last error) func(func(plugin.Example, error) bool) {
		return func(yield func(plugin.Example, error) bool) {
			_ = yield(plugin.Example{Group: "a", Truth: plugin.Truth{Value: want["a"]}}, nil) &&
				yield(plugin.Example{Group: "b", Truth: plugin.Truth{Value: want["b"]}}, last)
		}
	}
	if _, err := p.Fit(t.Context(), examples(input.Errorf("b is truncated"))); !input.IsError(err) {
		t.Errorf("got %v", err)
	}
	if learned, err := p.Fit(t.Context(), examples(nil)); err != nil || learned.Digest() != want.Digest() {
		t.Errorf("learned %v, %v", learned, err)
	}
}

func TestABuiltinPolicyRunsHereAndCannotPanicTheHost(t *testing.T) {
	pool, _ := newPool(t)
	p := get(t, pool, Spec{Entry: registry.BuiltinEntry(builtins[1].Info)})
	if _, err := p.Choose(t.Context(), plugin.ChooseRequest{}); err == nil || !strings.Contains(err.Error(), "no choice") {
		t.Errorf("got %v", err)
	}
	if pid := int(must(t, p, "").Features["pid"]); pid != os.Getpid() {
		t.Errorf("it ran in process %d", pid)
	}
}

func TestCloseEndsCallsInProgress(t *testing.T) {
	t.Parallel()
	pool, log := newPool(t)
	p := get(t, pool, faultySpec())
	result := make(chan error)
	go func() { _, err := do(t.Context(), p, "hang"); result <- err }()
	eventually(t, "the call arrived", func() bool { return strings.Contains(log.String(), "hanging") })
	if err := pool.Close(); err != nil || <-result == nil {
		t.Errorf("closing gave %v, or the call succeeded", err)
	}
	if _, err := pool.Get(t.Context(), faultySpec()); !errors.Is(err, errClosed) {
		t.Errorf("a closed pool gave %v", err)
	}
}
