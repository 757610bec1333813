package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Proposal is what a field's built-in plugins suggest for some data. It becomes the output of "suffice init".
type Proposal struct {
	// Seen describes the data in a line or two, for the comment at the top.
	Seen string
	// Pipeline is commented YAML with the keys instrument, sampler, policy and rounds, and any others that the field needs.
	Pipeline string
	// Targets and Alpha are used unless the user gives their own.
	Targets []string
	Alpha   float64
}

// Text is the commented protocol.
func (p Proposal) Text(name string, guarantee conformal.Guarantee) string {
	var text strings.Builder
	for line := range strings.Lines(p.Seen) {
		fmt.Fprintf(&text, "# %s\n", strings.Join(strings.Fields(line), " "))
	}
	fmt.Fprintf(&text, "name: %s\n%s\n", strconv.Quote(name), strings.TrimSpace(p.Pipeline))
	fmt.Fprintf(&text, "\n# What is good enough. Changing the lines below needs no new calibration.\n")
	fmt.Fprintf(&text, "targets: [%s]\n", strings.Join(p.Targets, ", "))
	fmt.Fprintf(&text, "%-22s # the share of runs that may be wrong\n", fmt.Sprint("alpha: ", p.Alpha))
	fmt.Fprintf(&text, "%-22s # bounds: every bound at the stop holds; thresholds: stops sooner, and promises only the verdict\n",
		"guarantee: "+guarantee)
	if !strings.Contains("\n"+p.Pipeline, "\notherwise:") {
		fmt.Fprintf(&text, "%-22s # if no round clears: complete the acquisition, or report the last bounds\n", "otherwise: complete")
	}
	return text.String()
}

// Complete is the text and its protocol, with the instrument's settings as the user gave them.
func (p Proposal) Complete(name string, guarantee conformal.Guarantee, settings map[string]any) (string, *Protocol, error) {
	parse := func() (*Protocol, error) {
		return Parse("the proposed protocol", strings.NewReader(p.Text(name, guarantee)))
	}
	proposed, err := parse()
	if err != nil {
		return "", nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		wanted, err := json.Marshal(settings[key]) // which is YAML too
		if err != nil {
			return "", nil, input.Errorf("the setting %s: %w", key, err)
		}
		if have, _ := json.Marshal(proposed.Instrument.Settings[strings.ToLower(key)]); !bytes.Equal(have, wanted) {
			p.Pipeline = withSetting(p.Pipeline, key, string(wanted))
		}
	}
	proposed, err = parse()
	return p.Text(name, guarantee), proposed, err
}

// The three ways to write an instrument: by its name alone, on one line, and as a block.
var (
	bareInstrument   = regexp.MustCompile(`(?m)^instrument:[ \t]*([\w@.-]+)`)
	inlineInstrument = regexp.MustCompile(`(?m)^instrument:[ \t]*\{(?:"(?:\\.|[^"\\])*"|[^}"])*`)
	blockInstrument  = regexp.MustCompile(`(?m)^instrument:.*\n([ \t]+).*\n(?:[ \t].*\n)*`)
)

// withSetting edits the text itself, so that its comments stay as they are.
func withSetting(pipeline, key, value string) string {
	pipeline = bareInstrument.ReplaceAllString(pipeline+"\n", "instrument: {use: $1}")
	name := "(?i)" + regexp.QuoteMeta(key)
	if inlineInstrument.MatchString(pipeline) {
		earlier := regexp.MustCompile(`,\s*` + name + `:\s*(\[[^\]]*\]|[^,]*)`)
		return inlineInstrument.ReplaceAllStringFunc(pipeline, func(use string) string {
			return earlier.ReplaceAllString(use, "") + ", " + key + ": " + value
		})
	}
	return blockInstrument.ReplaceAllStringFunc(pipeline, func(use string) string {
		indent := blockInstrument.FindStringSubmatch(use)[1]
		earlier := regexp.MustCompile(`(?m)^` + indent + name + `:.*\n(?:` + indent + `[ \t-].*\n)*`)
		return earlier.ReplaceAllString(use, "") + indent + key + ": " + value + "\n"
	})
}
