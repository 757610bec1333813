package live_test

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// equalsReplay takes the lines in two rounds, and compares everything with what mri-replay gives for the file.
func (l link) equalsReplay(c plugin.Case, given settings, path string) plugin.Truth {
	player := fixture.Must(replay.Definition.New(l.Context(), configure(replay.Definition, given))).(plugin.Instrument)
	source := plugin.Source{Path: path}
	want := fixture.Must(player.Open(l.Context(), source))
	expect(l.T, c.Geometry, want.Geometry)
	expect(l.T, slices.Equal(c.Actions, want.Actions), true)
	expect(l.T, c.Arrays().Digest(), want.Arrays().Digest())
	for lines := range slices.Chunk(c.Untaken(nil), len(c.Actions)/2+1) {
		played := fixture.Must(player.Measure(l.Context(), plugin.MeasureRequest{Source: source, Actions: lines}))
		expect(l.T, fixture.Must(l.measure(lines...)).Values.Digest(), played.Values.Digest())
	}
	truth := fixture.Must(l.instrument.(plugin.Referee).Truth(l.Context(), l.source))
	if !reflect.DeepEqual(truth, fixture.Must(player.(plugin.Referee).Truth(l.Context(), source))) {
		l.Error("the truth or its peak differs from replay's")
	}
	return truth
}

func simulate(t *testing.T, given settings, path string) {
	l := newLink(t, given)
	recording := fixture.Must(simulator.Load(t.Context(), simulator.Request{Config: configure(replay.Definition, given), Path: path}))
	opened, played := l.open(), later(func() (simulator.Report, error) {
		return simulator.Scanner{Address: l.address, StopID: mrd.StopID, Timeout: time.Minute}.Play(t.Context(), recording)
	})
	truth := l.equalsReplay(fixture.Must(opened()), given, path)
	l.finish(false)
	if report := fixture.Must(played()); report.Stopped || !reflect.DeepEqual(report.Plain, truth.Value) {
		t.Errorf("the scanner did not get its image: stopped %v, %v", report.Stopped, report.Plain)
	}
}

func TestASimulatedScanEqualsItsReplay(t *testing.T) {
	dir := t.TempDir()
	fixture.Must(0, phantom.Write(dir, 1, 3, 1))
	for _, given := range []settings{{"case": "slice"}, {"peak": "case"}, {"case": "volume"}} {
		simulate(t, given, filepath.Join(dir, "subject-000.npz"))
	}
}

func TestEveryFormatPlaysAsItReplays(t *testing.T) {
	for _, name := range []string{
		"formats/ismrmrd/odd63.h5", "formats/ismrmrd/noise64.h5", "formats/nifti/anatomical.nii", "formats/dicom/MR_small.dcm", "kspace/se_t1_sag.npy",
		"real-mri/phantom-2-coils.dat",
	} {
		t.Run(name, func(t *testing.T) { simulate(t, nil, fixture.Shared(t, "data/"+name)) })
	}
}

func TestAClientOfTheISMRMRDPackage(t *testing.T) {
	python, path := fixture.Python(t, "ismrmrd"), fixture.Shared(t, "data/formats/ismrmrd/noise64.h5")
	l, saved := newLink(t, nil), filepath.Join(t.TempDir(), "images.npy")
	opened := l.open()
	l.dial().Close()
	client := later(exec.CommandContext(t.Context(), python, "-W", "ignore", "testdata/client.py", l.address, path, saved).CombinedOutput)

	c := fixture.Must(opened())
	truth := l.equalsReplay(c, nil, path)
	var stored bytes.Buffer
	fixture.Must(0, array.WriteNPZ(&stored, c.Setup))
	expect(t, bytes.Contains(fmt.Append(stored.Bytes(), c), []byte("Confidential")), false)

	fixture.Must(0, l.instrument.(plugin.Finisher).Finish(t.Context(), plugin.FinishRequest{
		Source: l.source, Cleared: true, Certificate: []byte(`{"outcome":"cleared"}`), Estimate: truth.Value, SD: truth.Value,
	}))
	output, err := client()
	expect(t, err, nil)
	expect(t, string(output), `suffice: stop
series 1, 300 x 300 mm, uint16, Image, suffice_estimate: RESEARCH ONLY: estimate, cleared
series 2, 300 x 300 mm, uint16, Image, suffice_sd: RESEARCH ONLY: standard deviation of the estimate
series 3, 300 x 300 mm, uint16, Image, suffice_plain: RESEARCH ONLY: plain reconstruction, not certified
{"outcome":"cleared"}
`)
	want := fixture.Must(array.Values[float64](truth.Value))
	got := fixture.Must(array.Values[float64](fixture.Must(array.Load(saved)).Row(0).Transpose(1, 0)))
	expect(t, floats.Distance(got, want, math.Inf(1)) < slices.Max(want)/8000, true)
}
