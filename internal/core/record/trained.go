package record

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Unseen leaves out the groups that any of the pipeline's plugins declares that it was trained on.
func (p *Pipeline) Unseen(recordings []plugin.Recording) []plugin.Recording {
	declared := map[string]bool{}
	for _, fitter := range p.Fitters() {
		for _, name := range fitter.Info.TrainedOn {
			declared[name], declared[path.Base(filepath.ToSlash(name))] = true, true
		}
	}
	seen := map[string]bool{}
	for _, r := range recordings {
		if slices.ContainsFunc(namesOf(r), func(name string) bool { return name != "" && declared[name] }) {
			seen[r.Group] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(recordings), func(r plugin.Recording) bool { return seen[r.Group] })
}

// namesOf lists what a plugin's author might call a recording. Too many matches only cost data.
func namesOf(r plugin.Recording) []string {
	file := filepath.Base(r.Source.Path)
	stem, _, _ := strings.Cut(file, ".")
	names := []string{r.Group, r.Digest, r.Name, stem, strings.TrimSuffix(file, filepath.Ext(file))}
	return append(names, strings.Split(filepath.ToSlash(r.Source.Path), "/")...)
}

// Caveats says what a calibration of the pipeline cannot know.
func (p *Pipeline) Caveats() (caveats []string) {
	for _, fitter := range p.Fitters() {
		if info := fitter.Info; !fitter.Builtin && info.Kind != plugin.KindPolicy && info.TrainedOn == nil {
			caveats = append(caveats, fmt.Sprintf(
				"the %s %s did not declare what it was trained on (trained_on), and if it had seen those subjects the bounds are too tight", info.Kind, info.Name))
		}
	}
	return caveats
}
