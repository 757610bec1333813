package report

import (
	"cmp"
	"context"
	"html/template"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/sdk/api"
)

// nowView is what needs a person, and what is going on.
type nowView struct {
	Alarms   []alarmView
	Waiting  []service.Listed // approvals first, by their deadlines
	Troubled []service.Listed // those that failed or proved wrong lately, and damaged ones
	// MoreTroubled counts those that are not listed.
	MoreTroubled int
	Running      []service.Listed
	Recent       []service.Listed
	Unread       int
}

// Now draws the first screen.
func (v Views) Now(ctx context.Context) (template.HTML, error) {
	view, err := v.now(ctx)
	if err != nil {
		return "", err
	}
	return render("now.html", view)
}

// Status draws the strip above every page.
func (v Views) Status(ctx context.Context) (template.HTML, error) {
	view, err := v.now(ctx)
	if err != nil {
		return "", err
	}
	return render("status.html", view)
}

func (v Views) now(ctx context.Context) (view nowView, err error) {
	const mostListed, lately = 10, 24 * time.Hour
	runs, err := v.catalogue.Runs(ctx)
	if err != nil {
		return view, err
	}
	since := time.Now().Add(-lately)
	for _, run := range runs {
		wentWrong := run.Outcome == api.Failed || run.Wrong
		switch {
		case run.State == "":
			view.Unread++
		case run.Waits():
			view.Waiting = append(view.Waiting, run)
		case run.State == api.Running:
			view.Running = append(view.Running, run)
		case run.State == api.Damaged, wentWrong && run.Concluded.After(since):
			view.Troubled = append(view.Troubled, run)
		case len(view.Recent) < mostListed:
			view.Recent = append(view.Recent, run)
		}
	}
	if len(view.Troubled) > mostListed {
		view.Troubled, view.MoreTroubled = view.Troubled[:mostListed], len(view.Troubled)-mostListed
	}
	slices.SortStableFunc(view.Waiting, byUrgency)
	view.Alarms, err = v.alarms(ctx)
	return view, err
}

func byUrgency(a, b service.Listed) int {
	states := []api.State{api.AwaitingApproval, api.Unsure, api.Paused, api.Interrupted}
	never := time.Unix(1<<40, 0)
	return cmp.Or(
		cmp.Compare(slices.Index(states, a.State), slices.Index(states, b.State)),
		cmp.Or(a.Deadline, never).Compare(cmp.Or(b.Deadline, never)),
		a.Started.Compare(b.Started),
	)
}
