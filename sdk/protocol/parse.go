package protocol

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Load reads a protocol file. Its errors are input errors that give the line.
func Load(path string) (*Protocol, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, input.Errorf("reading the protocol: %w", err)
	}
	defer f.Close()
	return Parse(path, f)
}

// Parse reads a protocol. The file name is for messages, for relative paths, and the protocol's name if it gives none.
func Parse(file string, r io.Reader) (*Protocol, error) {
	p := &Protocol{
		Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
		Spec: conformal.Spec{
			Alpha: 0.05, Guarantee: conformal.Bounds, Otherwise: conformal.Complete, ClearedConfidence: conformal.DefaultClearedConfidence,
		},
		Resolve: besideFile(file),
		file:    file,
		lines:   map[string]int{},
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxBytes+1))
	if err != nil {
		return nil, p.At("", err)
	}
	if len(text) > MaxBytes {
		return nil, p.At("", errors.New("it is over 1 MiB, too large for a protocol"))
	}
	root, err := p.parseYAML(strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(string(text)))
	if err != nil {
		return nil, err
	}
	if err := root.fields(p.readers()); err != nil {
		return nil, err
	}
	return p, p.check()
}

func (p *Protocol) readers() readers {
	return readers{
		"name":       func(v value) error { return v.text(&p.Name) },
		"instrument": p.Instrument.read,
		"sampler":    p.Sampler.read,
		"estimator":  p.Estimator.read,
		"policy":     p.Policy.read,
		"metrics":    p.readMetrics,
		"rounds":     p.readRounds,
		"targets":    p.readTargets,
		"alpha":      func(v value) error { return v.share(&p.Spec.Alpha) },
		"confidence": func(v value) error { return v.share(&p.Spec.Confidence) },
		"guarantee":  func(v value) error { return choose(v, &p.Spec.Guarantee, conformal.Bounds, conformal.Thresholds) },
		"otherwise":  func(v value) error { return choose(v, &p.Spec.Otherwise, conformal.Complete, conformal.Report) },
		"predictor":  func(v value) error { return choose(v, &p.Spec.Predictor, conformal.Predictors()...) },
		"split":      p.readSplit,
		"outages":    p.readOutages,
		"approve":    func(v value) error { return v.flag(&p.Oversight.Approve) },
		"deadline":   func(v value) error { return v.duration(&p.Oversight.Deadline) },
		"audit":      p.readAudit,
		"shadow":     p.readShadow,
		"strata":     func(v value) error { return choose(v, &p.Split.Strata, ByInstrument, ByGeometry, ByFolder) },
		"stratum":    func(v value) error { return v.text(&p.Stratum) },

		"audit_live_only":    func(v value) error { return v.flag(&p.Oversight.LiveOnly) },
		"cleared_confidence": func(v value) error { return v.shareOrZero(&p.Spec.ClearedConfidence) },
	}
}

func (u *Use) read(v value) error {
	if _, isText := v.data.(string); isText {
		return v.text(&u.Name)
	}
	own := readers{
		"use":     func(v value) error { return v.text(&u.Name) },
		"queue":   func(v value) error { return v.text(&u.Queue) },
		"timeout": func(v value) error { return v.duration(&u.Timeout) },
	}
	u.Settings = map[string]any{}
	err := v.entries(func(name string, v value) error {
		if read, ok := own[name]; ok {
			return read(v)
		}
		u.Settings[name] = v.plain()
		return nil
	})
	if err == nil && u.Name == "" {
		return v.errorf(`%s needs the key "use", with the name of a plugin`, v.key)
	}
	return err
}

func (p *Protocol) readMetrics(v value) error {
	p.Metrics = map[string]Use{}
	return v.entries(func(name string, v value) error {
		var use Use
		err := use.read(v)
		p.Metrics[name] = use
		return err
	})
}

func (p *Protocol) readOutages(v value) error {
	if n, ok := v.number(); ok && n == 0 {
		return nil
	}
	return v.share(&p.Outages)
}

func (p *Protocol) readRounds(v value) error {
	items := v.items()
	if len(items) > MaxRounds {
		return v.errorf("there are %d rounds; the limit is %d", len(items), MaxRounds)
	}
	previous := 0.0
	for _, item := range items {
		cost, ok := item.number()
		if !ok {
			return item.errorf("a round is a number, not %q; write a list such as [16, 20, 24]", fmt.Sprint(item.data))
		}
		if cost <= previous {
			return item.errorf("rounds give the total cost so far, so each is above the last: %v cannot follow %v", cost, previous)
		}
		p.Rounds, previous = append(p.Rounds, cost), cost
	}
	return nil
}

func (p *Protocol) readTargets(v value) error {
	for _, item := range v.items() {
		text, isText := item.data.(string)
		if !isText {
			return item.errorf("%v is not a target such as \"psnr >= 33\"; in a list a comma separates targets, so write decimals with a point", item.plain())
		}
		target, err := conformal.ParseTarget(text)
		if err != nil {
			return item.errorf("%w", err)
		}
		p.Spec.Targets = append(p.Spec.Targets, target)
	}
	return nil
}

func (p *Protocol) readSplit(v value) error {
	err := v.fields(readers{
		"training": func(v value) error { return v.share(&p.Split.Training) },
		"tuning":   func(v value) error { return v.share(&p.Split.Tuning) },
		"pilots":   p.readPilots,
	})
	if err == nil && p.Split.Training+p.Split.Tuning >= 1 {
		return v.errorf("training and tuning leave no groups for calibration")
	}
	return err
}

func (p *Protocol) readPilots(v value) error {
	const shortest = 8
	for _, item := range v.items() {
		digest, _ := item.data.(string)
		if len(digest) < shortest {
			return item.errorf("a pilot is at least %d characters of a case's digest, in quotes, as suffice init wrote it; not %v", shortest, item.plain())
		}
		p.Split.Pilots = append(p.Split.Pilots, digest)
	}
	return nil
}

func (p *Protocol) readAudit(v value) error {
	var share float64
	err := v.shareOrZero(&share)
	p.Oversight.Audit = max(p.Oversight.Audit, share)
	return err
}

func (p *Protocol) readShadow(v value) error {
	var on bool
	err := v.flag(&on)
	if on {
		p.Oversight.Audit = 1
	}
	return err
}

func (v value) shareOrZero(into *float64) error {
	if n, ok := v.number(); ok && n == 0 {
		*into = 0
		return nil
	}
	return v.share(into)
}

func (p *Protocol) check() error {
	for _, key := range []struct {
		name    string
		missing bool
	}{
		{"instrument", p.Instrument.Name == ""}, {"sampler", p.Sampler.Name == ""}, {"policy", p.Policy.Name == ""},
		{"rounds", len(p.Rounds) == 0}, {"targets", len(p.Spec.Targets) == 0},
	} {
		if key.missing {
			return p.At(key.name, fmt.Errorf(`the protocol has no %s; "suffice init" writes a complete one`, key.name))
		}
	}
	if p.Stratum != "" && p.Split.Strata == "" {
		return p.At("stratum", errors.New(`a stratum needs the key "strata", which says how the calibration tells them apart`))
	}
	if err := p.Spec.Validate(); err != nil {
		return p.At("targets", err)
	}
	return nil
}
