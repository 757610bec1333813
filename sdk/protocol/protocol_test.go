package protocol_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

const brain = `name: brain
instrument: {use: mri-replay}          # a comment
sampler: {use: mri-sense, samples: 32}
policy: {use: variance}
rounds: [16, 20, 24]
targets: [psnr >= 33, ssim >= 0.9]
alpha: 0.05
guarantee: bounds
otherwise: complete
`

func ExampleParse() {
	p, err := protocol.Parse("brain.yaml", strings.NewReader(brain))
	fmt.Println(p.Sampler.Name, p.Sampler.Settings, p.Rounds, p.Spec.Targets[1].Threshold, err)
	// Output: mri-sense map[samples:32] [16 20 24] 0.9 <nil>
}

func TestProtocolsAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(brain)
	meaning := func(text string) []any {
		p, err := protocol.Parse("brain.yaml", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return []any{p.Name, p.Instrument.Name, p.Sampler, p.Policy.Name, p.Rounds, p.Spec}
	}
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + brain,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(brain, "\n", "\r\n"),
		"no-break spaces": strings.ReplaceAll(brain, " ", "\u00a0"),
		"empty lines":     "\n\n---\n" + strings.ReplaceAll(brain, "\n", "\n\n"),
		"letter case":     strings.NewReplacer("alpha", "Alpha", "bounds", "BOUNDS", "psnr", "PSNR", "samples", "Samples").Replace(brain),
		"decimal comma":   strings.Replace(brain, "0.05", "0,05", 1),
		"exponent":        strings.Replace(brain, "0.05", "5e-2", 1),
		"bare name":       strings.Replace(brain, "{use: variance}", "variance", 1),
		"defaults":        brain[strings.Index(brain, "instrument"):strings.Index(brain, "alpha")],
		"block list":      strings.Replace(brain, "[psnr >= 33, ssim >= 0.9]", "\n  - psnr>=33\n  - ssim>=0.9", 1),
	} {
		if got, want := meaning(text), meaning(brain); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for _, c := range []struct{ old, typed, want string }{
		{"alpha", "alhpa", `brain.yaml:7: unknown key "alhpa"; did you mean "alpha"?`},
		{"bounds", "bonds", `brain.yaml:8: unknown guarantee "bonds"; did you mean "bounds"?`},
		{"alpha:", "\talpha:", "it has a tab"},
		{"0.05", "5", "brain.yaml:7: alpha must be a number between 0 and 1"},
		{"0.05", ".nan", "brain.yaml:7: alpha must be a number between 0 and 1"},
		{"0.05", "", "brain.yaml:7: alpha has no value"},
		{"0.9]", "0,9]", "brain.yaml:6: 9 is not a target"},
		{"20, 24", "20, 4", "brain.yaml:5: rounds give the total cost so far"},
		{"16, 20, 24", "16; 20", "brain.yaml:5: a round is a number"},
		{"psnr >= 33", "psnr 33", "brain.yaml:6:"},
		{"use: variance", "us: variance", `brain.yaml:4: policy needs the key "use"`},
		{"policy: {use: variance}\n", "", "the protocol has no policy"},
		{"otherwise: complete", "Alpha: 0.1", "brain.yaml:9: alpha is given twice"},
		{"otherwise: complete", "deadline: 5", "brain.yaml:9: deadline must be a time with its unit"},
		{"otherwise: complete", "split: {training: 0.6, tuning: 0.4}", "leave no groups for calibration"},
		{"otherwise: complete", "otherwise: *a", "aliases"},
		{"24]", "24", "this is not valid YAML"},
		{brain, "", "it holds 0 YAML documents"},
		{brain, strings.Repeat("#", 2<<20), "over 1 MiB"},
	} {
		_, err := protocol.Parse("brain.yaml", strings.NewReader(strings.Replace(brain, c.old, c.typed, 1)))
		if !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want an input error with %q", c.typed, err, c.want)
		}
	}
}

func TestOversight(t *testing.T) {
	for text, want := range map[string]protocol.Oversight{
		"approve: yes\ndeadline: 2 s": {Approve: true, Deadline: 2 * time.Second},
		"shadow: true\naudit: 0.1":    {Audit: 1},
		"shadow: false\naudit: 0.1":   {Audit: 0.1},
		"audit: 0":                    {},
	} {
		p, err := protocol.Parse("brain.yaml", strings.NewReader(brain+text))
		if err != nil || p.Oversight != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, p, err, want)
		}
	}
}
