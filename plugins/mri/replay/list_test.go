package replay

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// folder holds copies of samples under other names. An empty sample stands for a few bytes of text.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, from := range files {
		data, path := []byte("not a scan"), filepath.Join(dir, name)
		if from != "" {
			data = fixture.Must(os.ReadFile(sample(from)))
		}
		fixture.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		fixture.Must(0, os.WriteFile(path, data, 0o600))
	}
	return dir
}

func recordingsOf(t *testing.T, path string, settings map[string]any) ([]plugin.Recording, error) {
	return start(t, settings).List(t.Context(), plugin.ListRequest{Path: path})
}

func TestListingAFolderAsPeopleKeepOne(t *testing.T) {
	dir := folder(t, map[string]string{
		"b/Zoë 1.H5": "multicoil.h5", "a.mrd": "partial.mrd", "notes.txt": "", "._a.mrd": "", ".trash/old.h5": "", "b/Thumbs.db": "",
		"b/Zoë 1.nii.gz": "volumes.nii.gz", "b/IM0001": "series/0.dcm",
	})
	fixture.Must(0, array.Save(filepath.Join(dir, "mask.npy"), array.Ints(1, 0)))
	_ = os.Symlink(dir, filepath.Join(dir, "b", "loop")) // Windows may not allow it
	for _, quick := range []bool{true, false} {
		var names []string
		for _, r := range fixture.Must(start(t, nil).List(t.Context(), plugin.ListRequest{Path: dir, Quick: quick})) {
			if names = append(names, r.Name); (r.Digest == "") != quick {
				t.Errorf("with Quick %v, %s has digest %q", quick, r.Name, r.Digest)
			}
		}
		if !slices.Equal(names, []string{"a.mrd[0]", "Zoë 1.H5[0]", "Zoë 1.H5[1]"}) {
			t.Errorf("the cases are %q", names)
		}
	}
}

func TestListingErrors(t *testing.T) {
	dir := folder(t, map[string]string{"good.h5": "multicoil.h5", "short.h5": "multicoil.h5", "empty/notes.txt": "", "empty/P1.7": ""})
	fixture.Must(0, os.Truncate(filepath.Join(dir, "short.h5"), 3000))
	fixture.Must(0, array.Save(filepath.Join(dir, "masks", "mask.npy"), array.Ints(1, 0)))
	for name, want := range map[string]string{
		"": "short.h5: it is truncated", "empty": "ge_to_ismrmrd", "empty/notes.txt": ".nii.gz", "masks": "not complex", "absent": "absent",
	} {
		_, err := recordingsOf(t, filepath.Join(dir, name), nil)
		checkInputError(t, err, want)
	}
}

func TestGroups(t *testing.T) {
	dir := folder(t, map[string]string{
		"1.mrd": "partial.mrd", "2.mrd": "slices.mrd", // one patient
		"3.h5": "singlecoil.h5", "4.h5": "zero-filled.h5", // both "anonymous"
	})
	series := folder(t, map[string]string{"IM0001": "series/0.dcm", "1.2.840.6": "series/1.dcm", "README": "", "a.dcm": "series/2.dcm"})
	for _, c := range []struct {
		dir      string
		settings map[string]any
		want     []int // the first case of each case's group
	}{
		{dir, nil, []int{0, 0, 0, 3, 3, 5, 5}},
		{dir, map[string]any{"group": "file"}, []int{0, 1, 1, 3, 3, 5, 5}},
		{dir, map[string]any{"case": "volume"}, []int{0, 0, 2, 3}},
		{series, nil, []int{0, 0, 0}},
		{series, map[string]any{"case": "volume"}, []int{0}},
	} {
		recordings, got := fixture.Must(recordingsOf(t, c.dir, c.settings)), []int{}
		for _, r := range recordings {
			got = append(got, slices.IndexFunc(recordings, func(other plugin.Recording) bool { return other.Group == r.Group }))
			if strings.Trim(r.Group, "0123456789abcdef") != "" {
				t.Errorf("the group %q is not opaque", r.Group)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("with %v the groups are %v, want %v", c.settings, got, c.want)
		}
	}
}

func TestPathsTellSubjectsThatFilesDoNot(t *testing.T) {
	const subjects = leastSubjectFolders
	for pattern, want := range map[string]int{
		"%d/%d.npy": subjects, "site/%d/visit %d/t1.npy": subjects, "sub-%d_run-%d.npy": subjects, "knee%d_slice%03d.npy": subjects,
		"%[2]d/%[1]d.npy": 2 * subjects, "subject_%d%d.npy": 2 * subjects, "slice_%d%d.npy": 2 * subjects,
		"brain_slice8%[2]d_subject%[1]d.npy": subjects,
	} {
		dir, groups := t.TempDir(), map[string]bool{}
		for n := range 2 * subjects {
			fixture.Must(0, array.Save(filepath.Join(dir, fmt.Sprintf(pattern, n/2, n%2)), kspace(uint64(n), 0)))
		}
		for _, r := range fixture.Must(recordingsOf(t, dir, nil)) {
			groups[r.Group] = true
		}
		if len(groups) != want {
			t.Errorf("%s gives %d groups, want %d", pattern, len(groups), want)
		}
	}
}

func TestAPathJoinsVisits(t *testing.T) {
	files := []listed{
		{path: "sub-1/ses-1/a.h5", visit: "x"}, {path: "sub-1/ses-2/a.h5", visit: "y"}, {path: "stray.h5", visit: "y"}, {path: "sub-2/a.h5", visit: "z"},
	}
	(&instrument{log: log.New(io.Discard, "", 0)}).groupBySubject(".", files)
	if files[0].group != files[1].group || files[1].group != files[2].group || files[2].group == files[3].group {
		t.Errorf("the groups are %v", files)
	}
}

func TestResultsAreNoScans(t *testing.T) {
	dir := folder(t, map[string]string{"a.dcm": "series/0.dcm"})
	c, image := fixture.Must(start(t, nil).Open(t.Context(), plugin.Source{Path: sample("numpy.npy")})), array.New(slices.Repeat([]float32{1}, 70), 10, 7)
	for name, content := range fixture.Must(images.Files(plugin.ExportRequest{Case: c, Estimate: image, SD: image})) {
		fixture.Must(0, os.WriteFile(filepath.Join(dir, filepath.Base(name)), content, 0o600))
	}
	if got := fixture.Must(recordingsOf(t, dir, nil)); len(got) != 1 {
		t.Errorf("the cases are %v", got)
	}
}

func TestAVolumeIsKnownByItsFirstSlice(t *testing.T) {
	path := sample("multicoil.h5")
	slice, volume := fixture.Must(recordingsOf(t, path, nil))[0], fixture.Must(recordingsOf(t, path, map[string]any{"case": "volume"}))[0]
	if !split.IsPilot(volume, []string{slice.Digest[:12]}) || volume.Digest == slice.Digest {
		t.Errorf("the slice is %s, and the volume %s", slice.Digest, volume.Digest)
	}
}

func TestNamesAndAttributesDoNotChangeDigests(t *testing.T) {
	r := fixture.Must(recordingsOf(t, folder(t, map[string]string{"a.h5": "multicoil.h5", "b.npy": "numpy.npy", "c/d.npy": "numpy.npy"}), nil))
	if r[0].Digest != r[2].Digest || r[0].Digest == r[1].Digest || r[2].Digest != r[4].Digest || r[2].Group != r[4].Group {
		t.Errorf("three copies of two slices are %v", r)
	}
}

func TestAPilotIsKnownWhicheverRepetitionIsChosen(t *testing.T) {
	for _, name := range []string{"repeated.mrd", "volumes.nii.gz"} {
		pilot := fixture.Must(recordingsOf(t, sample(name), nil))[0]
		later := fixture.Must(recordingsOf(t, sample(name), map[string]any{"repetition": 1}))[0]
		if !split.IsPilot(later, []string{pilot.Digest[:12]}) || later.Digest == pilot.Digest {
			t.Errorf("the pilot of %s is %s, and its second repetition %s", name, pilot.Digest, later.Digest)
		}
	}
}
