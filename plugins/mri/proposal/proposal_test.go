package proposal_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/mri/dicom"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/proposal"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// write saves scans of some subjects, with only every so many lines.
func write(t *testing.T, subjects, size, every int) string {
	dir := t.TempDir()
	for seed := range uint64(subjects) {
		kspace := phantom.Scanner{Rows: size, Columns: size, Coils: 4, Noise: 0.005, Seed: seed}.KSpace(phantom.NewHead(seed).Slice(size, 0), 0)
		for i := range kspace {
			if i%size%every != 0 {
				kspace[i] = 0
			}
		}
		if err := array.Save(filepath.Join(dir, fmt.Sprint(seed, ".npy")), array.New(kspace, 4, size, size)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func propose(t *testing.T, request proposal.Request) *protocol.Protocol {
	text := fixture.Must(proposal.Propose(t.Context(), request)).Text("scans", conformal.Bounds)
	return fixture.Must(protocol.Parse("scans.yaml", strings.NewReader(text)))
}

func TestRoundsFollowTheTargets(t *testing.T) {
	data, middle := write(t, 1, 48, 1), 0.0
	for _, psnr := range []float64{22, 33, 44, 200} {
		rounds := propose(t, proposal.Request{Data: data, Targets: []conformal.Target{{Metric: "psnr", Threshold: psnr}}}).Rounds
		if last := rounds[len(rounds)-1]; rounds[len(rounds)/2] <= middle || len(rounds) < 5 || last < 24 || last >= 48 {
			t.Errorf("PSNR %v: rounds %v, whose middle was %v for an easier target", psnr, rounds, middle)
		}
		middle = rounds[len(rounds)/2]
	}
}

func TestABoundOnPatchesIsGivenLaterRoundsOnlyIfItBinds(t *testing.T) {
	data := write(t, 1, 48, 1)
	first := func(patch float64) float64 {
		targets := []conformal.Target{{Metric: "psnr", Threshold: 33}, {Metric: "patch_error", Threshold: patch, AtMost: true}}
		return propose(t, proposal.Request{Data: data, Targets: targets}).Rounds[0]
	}
	without := propose(t, proposal.Request{Data: data, Targets: []conformal.Target{{Metric: "psnr", Threshold: 33}}}).Rounds[0]
	if loose, usual := first(10), first(0.1); loose != without || usual < 1.2*without {
		t.Errorf("the first round is at %v lines, at %v with a loose target on patches, and at %v with the usual one", without, loose, usual)
	}
}

func TestNamesItsPilotsAsCalibrationKnowsThem(t *testing.T) {
	data := write(t, 5, 32, 1)
	pilots := propose(t, proposal.Request{Data: data}).Split.Pilots
	recordings := fixture.Must(trial.Make(t, replay.Definition, nil, nil).List(t.Context(), plugin.ListRequest{Path: data}))
	if others := slices.DeleteFunc(recordings, func(r plugin.Recording) bool { return split.IsPilot(r, pilots) }); len(pilots) != 3 || len(others) != 2 {
		t.Errorf("the pilots %q leave %d of 5 cases", pilots, len(others))
	}
}

func TestAcceptsWhatCannotBePlayed(t *testing.T) {
	p := propose(t, proposal.Request{Data: write(t, 1, 48, 2)})
	if last := p.Rounds[len(p.Rounds)-1]; p.Split.Pilots != nil || p.Rounds[0] > 8 || last < 36 {
		t.Errorf("undersampled: pilots %q, rounds %v", p.Split.Pilots, p.Rounds)
	}
	p = propose(t, proposal.Request{Data: write(t, 1, 6, 1), Live: true, Targets: []conformal.Target{{Metric: "lpips", Threshold: 0.1, AtMost: true}}})
	if p.Rounds[len(p.Rounds)-1] > 6 || p.Instrument.Name != "mrd" || p.Policy.Name != "learned" {
		t.Errorf("tiny and live: rounds %v with %s and %s", p.Rounds, p.Instrument.Name, p.Policy.Name)
	}
}

func TestAScannerStopsAllSlicesAtOnce(t *testing.T) {
	data := t.TempDir()
	if err := phantom.Write(data, 1, 2, 1); err != nil {
		t.Fatal(err)
	}
	p := propose(t, proposal.Request{Data: data, Live: true})
	volumes := fixture.Must(trial.Make(t, replay.Definition, p.Instrument.Settings, nil).List(t.Context(), plugin.ListRequest{Path: data}))
	if len(volumes) != 1 || !split.IsPilot(volumes[0], p.Split.Pilots) {
		t.Errorf("the cases are %v, and the pilots %q", volumes, p.Split.Pilots)
	}
}

func TestUsualTargetsProtectLesionsAndAllowForNoise(t *testing.T) {
	const size = 48
	for _, noise := range []float64{0.003, 0.1} {
		path := filepath.Join(t.TempDir(), "scan.npy")
		kspace := phantom.Scanner{Rows: size, Columns: size, Coils: 6, Noise: noise, Seed: 1}.KSpace(phantom.NewHead(1).Slice(size, 0), 0)
		if err := array.Save(path, array.New(kspace, 6, size, size)); err != nil {
			t.Fatal(err)
		}
		proposed := fixture.Must(proposal.Propose(t.Context(), proposal.Request{Data: path}))
		usual := slices.Equal(proposed.Targets, []string{"psnr >= 33", "ssim >= 0.9", "patch_error <= 0.1"})
		if noisy := noise > 0.01; usual == noisy || strings.Contains(proposed.Seen, "out of reach") != noisy {
			t.Errorf("noise %v: targets %q\n%s", noise, proposed.Targets, proposed.Seen)
		}
		var lines int
		if _, err := fmt.Sscan(proposed.Seen[strings.Index(proposed.Seen, " after ")+len(" after "):], &lines); err != nil || lines > 5*size/6 {
			t.Errorf("noise %v: a run would need %d lines (%v)\n%s", noise, lines, err, proposed.Seen)
		}
		if !strings.Contains(proposed.Seen, "twofold parallel imaging takes 30 lines") {
			t.Errorf("no comparison with parallel imaging in\n%s", proposed.Seen)
		}
	}
}

func TestAScannerOfOneSliceIsJudgedByItsOwnPeak(t *testing.T) {
	data := t.TempDir()
	fixture.Must(0, phantom.Write(data, 1, 2, 1))
	p := propose(t, proposal.Request{Data: data, Live: true, Settings: map[string]any{"case": "slice"}})
	if settings := p.Instrument.Settings; settings["peak"] != "case" || settings["case"] != nil {
		t.Errorf("the settings are %v", settings)
	}
}

func TestADICOMPilotIsKnownAsASliceAndInItsVolume(t *testing.T) {
	const size = 32
	data := t.TempDir()
	for n := range 5 {
		image := dicom.Derived{
			Instance: n, Rows: size, Columns: size, Slope: 1, Plane: &dicom.Plane{Corner: r3.Vec{Z: float64(n)}, Across: r3.Vec{X: 1}, Down: r3.Vec{Y: 1}},
		}
		for _, value := range phantom.NewHead(uint64(n)).Slice(size, 0) {
			image.Pixels = append(image.Pixels, uint16(1000*value))
		}
		file := bytes.ReplaceAll(fixture.Must(image.Encode()), []byte("suffice"), []byte("scanner")) // its own results are passed over
		fixture.Must(0, os.WriteFile(filepath.Join(data, fmt.Sprint(n, ".dcm")), file, 0o600))
	}
	for proposed, used := range map[string]string{"slice": "volume", "volume": "slice"} {
		pilots := propose(t, proposal.Request{Data: data, Settings: map[string]any{"case": proposed}}).Split.Pilots
		instrument := trial.Make(t, replay.Definition, map[string]any{"case": used}, nil)
		recordings := fixture.Must(instrument.List(t.Context(), plugin.ListRequest{Path: data}))
		if !slices.ContainsFunc(recordings, func(r plugin.Recording) bool { return split.IsPilot(r, pilots) }) {
			t.Errorf("the pilots %q of case: %s are none of %v", pilots, proposed, recordings)
		}
	}
}
