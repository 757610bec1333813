package host

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/storage/memory"
)

var builtins = []plugin.Definition{
	{Info: plugin.Info{Name: "faulty", Version: "1", Kind: plugin.KindSampler}, New: newFaulty},
	{Info: plugin.Info{Name: "faulty", Version: "1", Kind: plugin.KindPolicy}, New: newFaulty},
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == registry.BuiltinFlag {
		fmt.Print("a line before the handshake\nand half of one")
	}
	ServeBuiltin(builtins)
	switch os.Args[len(os.Args)-1] {
	case "as-host":
		beHost()
	case "as-sleeper":
		time.Sleep(time.Hour)
	}
	os.Exit(m.Run())
}

// faulty does whatever the geometry of a case tells it to. It returns its state as its samples.
type faulty struct{ config plugin.Config }

func newFaulty(_ context.Context, config plugin.Config) (any, error) {
	if config.Settings["refuse"] == true {
		return nil, input.Errorf("these settings will not do")
	}
	return faulty{config}, nil
}

func (f faulty) Sample(ctx context.Context, r plugin.SampleRequest) (plugin.Posterior, error) {
	p := plugin.Posterior{Samples: array.New([]float32{1, 2, 3, 6}, 2, 2), Features: map[string]float64{"pid": float64(os.Getpid())}}
	var err error
	switch r.Case.Geometry {
	case "echo":
		p.Samples, p.State = r.State["samples"], f.config.Learned
	case "sized":
		p.Samples = zeros(r.State["shape"])
		p.Estimate = p.Samples.Row(0)
	case "environment":
		p.State = array.Bundle{"variables": array.New(os.Environ())}
	case "print":
		fmt.Println("to stdout")
		fmt.Fprint(os.Stderr, "to stderr")
	case "spawn":
		sleeper := exec.Command(os.Args[0], "as-sleeper")
		err = sleeper.Start()
		p.Features["child"] = float64(sleeper.Process.Pid)
	case "crash":
		fmt.Fprintln(os.Stderr, "out of memory")
		os.Exit(7)
	case "panic":
		panic("index out of range")
	case "hang":
		fmt.Println("hanging")
		time.Sleep(time.Hour)
	case "wait":
		fmt.Println("waiting")
		<-ctx.Done()
		fmt.Println("cancelled")
	case "nan":
		p.Samples = array.New([]float64{1, math.NaN()}, 2, 1)
	case "input":
		err = input.Errorf("scan.h5 is truncated")
	case "withheld":
		err = fmt.Errorf("line 3 came early: %w", plugin.ErrWithheld)
	case "unsure":
		err = plugin.ErrUnsure
	}
	return p, err
}

var lastZeros array.Array

// zeros reuses its array, so that a benchmark times only the call.
func zeros(shape array.Array) array.Array {
	var lengths []int
	for _, n := range fixture.Must(array.Values[int64](shape)) {
		lengths = append(lengths, int(n))
	}
	if !slices.Equal(lastZeros.Shape(), lengths) {
		lastZeros = fixture.Must(array.Zeros(array.Float32, lengths...))
	}
	return lastZeros
}

func (faulty) Choose(context.Context, plugin.ChooseRequest) ([]int, error) { panic("no choice") }

func (faulty) Fit(_ context.Context, examples iter.Seq2[plugin.Example, error]) (array.Bundle, error) {
	learned := array.Bundle{}
	for example, err := range examples {
		if err != nil {
			return nil, errors.New("the examples broke off")
		}
		learned[example.Group] = example.Truth.Value
	}
	return learned, nil
}

// lines is a log that can be waited on.
type lines struct {
	mu   sync.Mutex
	text string
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += string(p)
	return len(p), nil
}

func (l *lines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text
}

func newPool(t testing.TB) (*Pool, *lines) {
	log := &lines{}
	pool := NewPool(registry.New(builtins, memory.New(), t.TempDir()), log)
	t.Cleanup(func() { _ = pool.Close() })
	return pool, log
}

func faultySpec() Spec { return Spec{Entry: registry.BuiltinEntry(builtins[0].Info)} }

func get(t testing.TB, pool *Pool, spec Spec) Plugin {
	t.Helper()
	p, err := pool.Get(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func do(ctx context.Context, p Plugin, what string) (plugin.Posterior, error) {
	return p.Sample(ctx, plugin.SampleRequest{Case: plugin.Case{Geometry: what}})
}

func must(t testing.TB, p Plugin, what string) plugin.Posterior {
	t.Helper()
	posterior, err := do(t.Context(), p, what)
	if err != nil {
		t.Fatal(err)
	}
	return posterior
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// beHost starts a plugin that starts a process, says which they are, and leaves the plugin hanging.
func beHost() {
	ctx := context.Background()
	p, err := NewPool(registry.New(builtins, memory.New(), ""), nil).Get(ctx, faultySpec())
	if err != nil {
		panic(err)
	}
	spawned, _ := do(ctx, p, "spawn")
	fmt.Println(int(spawned.Features["pid"]), int(spawned.Features["child"]))
	_, _ = do(ctx, p, "hang")
}
