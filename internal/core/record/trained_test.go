package record_test

import (
	"encoding/json"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestADeclaredCaseTakesItsWholeGroupOut(t *testing.T) {
	recordings := []plugin.Recording{
		{Source: plugin.Source{Path: "/data/a.nii.gz"}, Group: "1"}, {Source: plugin.Source{Path: "/data/b.h5"}, Group: "1"},
		{Source: plugin.Source{Path: "/data/sub-7/c.h5"}, Group: "2"}, {Source: plugin.Source{Path: "/data/d.h5"}, Group: "3"},
		{Source: plugin.Source{Path: "/data/e.h5"}, Group: "4"}, {Source: plugin.Source{Path: "/data/aa.h5"}, Group: "5"},
	}
	var p record.Pipeline
	p.Sampler.Info.TrainedOn = []string{"a", "sub-7", "3", "/elsewhere/e.h5"}
	if left := p.Unseen(recordings); len(left) != 1 || left[0].Group != "5" {
		t.Errorf("%v are left", left)
	}
}

func TestOnlyAPluginThatDeclaresNothingGetsTheCaveat(t *testing.T) {
	for declared, want := range map[string]int{`{}`: 1, `{"trained_on": null}`: 1, `{"trained_on": []}`: 0, `{"trained_on": ["a"]}`: 0} {
		var p, stored record.Pipeline
		p.Policy.Builtin = true
		fixture.Must(0, json.Unmarshal([]byte(declared), &p.Sampler.Info))
		fixture.Must(0, json.Unmarshal(fixture.Must(json.Marshal(p)), &stored))
		if got := stored.Caveats(); len(got) != want {
			t.Errorf("%s gives %q", declared, got)
		}
	}
}
