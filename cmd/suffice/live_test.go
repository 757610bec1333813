package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/array"
)

// TestLiveScripts covers the MRD link. $ADDRESS is free to listen on, and is filled in in live.yaml.
func TestLiveScripts(t *testing.T) {
	t.Parallel()
	scripts := fixture.Scripts(filepath.Join("testdata", "live"))
	setup := scripts.Setup
	scripts.Setup = func(env *testscript.Env) error {
		env.Setenv("ADDRESS", "127.0.0.1:"+fixture.FreePorts(t, 1)[0])
		path := filepath.Join(env.WorkDir, "live.yaml")
		text, err := os.ReadFile(path)
		return errors.Join(err, setup(env), os.WriteFile(path, []byte(os.Expand(string(text), env.Getenv)), 0o600))
	}
	scripts.Cmds["scan-with-noise"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(scanWithNoise(t.Context(), ts.MkAbs(args[0]), ts.Getenv("ADDRESS")))
	}
	scripts.Cmds["in-trains"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(saveInTrains(t.Context(), ts.MkAbs(args[0]), ts.MkAbs(args[1]), fixture.Must(strconv.Atoi(args[2]))))
	}
	scripts.Cmds["two-slices"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(phantom.Write(ts.MkAbs(args[0]), fixture.Must(strconv.Atoi(args[1])), 2, fixture.Must(strconv.ParseUint(args[2], 10, 64))))
	}
	scripts.Cmds["fewer-coils"] = func(ts *testscript.TestScript, _ bool, args []string) {
		kspace := fixture.Must(array.LoadBundle(filepath.Join(ts.MkAbs(args[0]), "subject-000.npz")))["kspace"]
		kept := []int{0, 1, 2}[:fixture.Must(strconv.Atoi(args[2]))]
		ts.Check(array.Save(filepath.Join(ts.MkAbs(args[1]), "scan.npy"), kspace.Transpose(1, 0, 2, 3).Rows(kept).Transpose(1, 0, 2, 3)))
	}
	scripts.Cmds["empty"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if entries, err := os.ReadDir(args[0]); err != nil || len(entries) > 0 {
			ts.Fatalf("it holds %v: %v", entries, err)
		}
	}
	testscript.Run(t, scripts)
}

// scanWithNoise plays a phantom from the centre outwards, after a noise scan.
func scanWithNoise(ctx context.Context, path, address string) error {
	recording, err := simulator.Load(ctx, simulator.Request{Path: path, Order: []int{32, 31, 33, 30, 34, 29, 35, 28, 36, 27, 37, 26}})
	if err != nil {
		return err
	}
	const samples = 512
	noise := ismrmrd.Acquisition{
		Head: ismrmrd.Head{Flags: ismrmrd.Noise, Channels: phantom.Coils, Samples: samples},
		Data: phantom.Scanner{Rows: samples, Columns: 1, Coils: phantom.Coils, Noise: 0.01}.KSpace(make([]float32, samples), 0),
	}
	recording.Opening = append(recording.Opening, mrd.Acquisition{Acquisition: noise})
	_, err = simulator.Scanner{Address: address, StopID: 2000, Timeout: 5 * time.Minute}.Play(ctx, recording)
	return err
}

// saveInTrains captures each phantom of a folder as a scan whose trains run through k-space in equal steps.
func saveInTrains(ctx context.Context, from, to string, length int) error {
	var order []int
	for n := range phantom.Size {
		order = append(order, n%length*(phantom.Size/length)+n/length)
	}
	err := os.Mkdir(to, 0o700)
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(from, "*.npz"))) {
		recording := fixture.Must(simulator.Load(ctx, simulator.Request{Path: path, Order: order}))
		header := strings.Replace(string(recording.Opening[1].(mrd.Header)), "</encoding>", "<echoTrainLength>"+strconv.Itoa(length)+"</echoTrainLength></encoding>", 1)
		var stream bytes.Buffer
		err = errors.Join(err, mrd.Write(&stream, mrd.Header(header)))
		for _, line := range recording.Lines {
			err = errors.Join(err, mrd.Write(&stream, line...))
		}
		err = errors.Join(err, os.WriteFile(filepath.Join(to, filepath.Base(path)+".mrd"), stream.Bytes(), 0o600))
	}
	return err
}
