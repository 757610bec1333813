package report

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

type runView struct {
	service.Run
	Live      bool
	Commands  []record.Command
	Progress  []progress
	Steps     []step
	Estimates estimates
	Log       string
}

// progress is one target on its way to the threshold.
type progress struct {
	Target conformal.Target
	Value  string // the latest
	Status string // what kind of statement Value is
	Met    bool
	Graph  *graph
}

// A step is a round as the views name it.
type step struct {
	service.Round
	Name   string
	Values []string // by target
}

// Run draws a run as far as it has come.
func (v Views) Run(ctx context.Context, run service.Run) (template.HTML, error) {
	view := runView{Run: run, Live: v.Live, Commands: commands[run.State]}
	for _, target := range run.Targets {
		view.Progress = append(view.Progress, newProgress(run, target))
	}
	for i, round := range run.Rounds {
		s := step{Round: round, Name: fmt.Sprint("Round ", i+1)}
		if round.Completion {
			s.Name = "Complete"
		}
		for _, target := range run.Targets {
			s.Values = append(s.Values, provisional(run, round, target))
		}
		view.Steps = append(view.Steps, s)
	}
	var err error
	if view.Estimates, err = v.estimates(ctx, view.Steps); err != nil {
		return "", err
	}
	if view.Log, err = v.Service.Records.Run(run.ID).Log(ctx); err != nil {
		return "", err
	}
	const longestLog = 20_000
	view.Log = strings.ToValidUTF8(view.Log[max(0, len(view.Log)-longestLog):], "")
	return render("run.html", view)
}

var commands = map[record.State][]record.Command{
	record.Running:          {record.Pause, record.Stop, record.Cancel},
	record.Paused:           {record.Resume, record.Stop, record.Cancel},
	record.Unsure:           {record.Resume, record.Stop, record.Cancel},
	service.Interrupted:     {record.Stop},
	record.AwaitingApproval: {record.Approve, record.Refuse, record.Cancel},
}

// standing is a round's bound, or its margin under the thresholds guarantee, which has no bounds. It is NaN if there is none.
func standing(run service.Run, round service.Round, target conformal.Target) float64 {
	values := round.Provisional
	if run.Guarantee == conformal.Thresholds {
		values = round.Margins
	}
	if value, ok := values[target.Metric]; ok {
		return float64(value)
	}
	return math.NaN()
}

func provisional(run service.Run, round service.Round, target conformal.Target) string {
	switch value := standing(run, round, target); {
	case !finite(value):
		return "–"
	case run.Guarantee == conformal.Thresholds:
		return fmt.Sprintf("margin %+.3g", value)
	default:
		return record.Claim(target, conformal.Number(value))
	}
}

func newProgress(run service.Run, target conformal.Target) progress {
	p := progress{Target: target, Value: "–", Status: "provisional"}
	rounds := slices.DeleteFunc(slices.Clone(run.Rounds), func(r service.Round) bool { return r.Completion || !r.Assessed })
	var costs, values []float64
	for _, round := range rounds {
		costs, values = append(costs, round.Cost), append(values, standing(run, round, target))
		p.Value, p.Met = provisional(run, round, target), round.Margins[target.Metric] > 0
	}
	if run.Alarm != "" {
		p.Status, p.Met = "not certified", false
	}
	// Only the certificate says what is certified.
	if c := run.Certificate; c != nil {
		switch bound, claimed := c.Bounds[target.Metric]; {
		case claimed:
			p.Value, p.Status = record.Claim(target, bound), "certified"
		case c.Outcome == record.Cleared:
			p.Value, p.Status = target.String(), "certified"
		default:
			p.Status, p.Met = "not certified", false
		}
	}
	threshold, lowerIsBetter := target.Threshold, target.AtMost
	if run.Guarantee == conformal.Thresholds {
		threshold, lowerIsBetter = 0, false
	}
	p.Graph = newGraph(cmp.Or(run.Unit, "cost"), slices.Concat(run.Planned, costs), append(slices.Clone(values), threshold))
	p.Graph.level(threshold, lowerIsBetter)
	p.Graph.line("main", costs, values, func(i int) (class, title string) {
		if rounds[i].Margins[target.Metric] > 0 {
			class = "met"
		}
		return class, provisional(run, rounds[i], target)
	})
	return p
}
