package report

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

type runView struct {
	service.Run
	Live      bool
	Controls  []control
	Progress  []progress
	Steps     []step
	Named     bool // some step names its actions
	Scene     *sceneView
	Findings  []string // what the certificate says of a short estimate, and of tasks
	Estimates estimates
	Audit     *auditView
	Told      *api.Truth // that Audit is against, if it came after the run had ended
	Log       string
	// Problem is what could not be read. The rest is shown, since an operator may still have to stop the run.
	Problem error

	opened plugin.Case
}

// A step is a round as the views name it.
type step struct {
	service.Round
	Number  int // from 1; 0 for the completion
	Name    string
	Sensors string   // the names of its actions
	Values  []string // by target
}

// Run draws a run as far as it has come. If damage kept a part of it from being read, that is the problem.
func (v Views) Run(ctx context.Context, run service.Run, problem error) (template.HTML, error) {
	stored := v.service.Records.Run(run.ID)
	request, err := stored.Request().Get(ctx)
	if err != nil {
		return "", err
	}
	opened, errOpened := stored.Opened().Get(ctx)
	if record.IsMissing(errOpened) {
		errOpened = nil
	}
	view := &runView{
		Run: run, Live: v.live(), Controls: controls(run.State, request.Oversight.Approve), opened: opened.Case.Case,
	}
	targets := targetsOf(run.Targets, &request.Pipeline, view.opened)
	for _, t := range targets {
		view.Progress = append(view.Progress, newProgress(run, t, run.Completing == ""))
	}
	view.describeSteps(targets)
	view.Estimates = v.estimates(ctx, view)
	view.Audit = newAuditView(view.audit(), targets)
	wasAudited := view.Audit != nil && view.Audit.Covered != nil
	if run.Truth != nil && !wasAudited {
		view.Told = run.Truth
		view.Audit = newAuditView(&run.Truth.Audit, targets)
	}
	if run.Certificate != nil {
		view.Findings = record.Findings(*run.Certificate)
	}
	var errScene error
	if problem == nil && len(view.opened.Shape) < 3 { // to draw a volume's round would read all its measurements
		var scene *plugin.Scene
		scene, errScene = v.service.Scene(ctx, run.ID)
		view.Scene = newSceneView(scene)
	}
	const longestLog = 20_000
	log, errLog := stored.Log(ctx)
	view.Log = strings.ToValidUTF8(log[max(0, len(log)-longestLog):], "")
	view.Problem = errors.Join(problem, errOpened, errScene, errLog)
	return render("run.html", view)
}

func (view *runView) audit() *api.Audit {
	if view.Certificate == nil {
		return nil
	}
	return view.Certificate.Audit
}

func (view *runView) describeSteps(targets []target) {
	for i, round := range view.Rounds {
		s := step{Round: round, Number: i + 1, Name: fmt.Sprint("Round ", i+1), Sensors: namesOf(round.Names)}
		if round.Completion {
			s.Number, s.Name = 0, "Complete"
		}
		if round.Witness {
			s.Name = "Witness"
		}
		if len(round.Unavailable) > 0 {
			s.Sensors += " (down: " + namesOf(round.Unavailable) + ")"
		}
		for _, t := range targets {
			s.Values = append(s.Values, provisional(view.Run, round, t))
		}
		view.Steps, view.Named = append(view.Steps, s), view.Named || s.Sensors != ""
	}
}

func namesOf(names []string) string {
	const most = 40
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
