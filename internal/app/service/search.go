package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Filter picks runs. Its zero value picks all.
type Filter struct {
	Words    string // each must be in the ID, the protocol, the case or the date of the start
	State    string // one of [FilterStates]
	Protocol string
}

// Waiting stands for every state in which a run waits for a person, and Wrong for a claim that an audit found false.
const Waiting, Wrong = "waiting", "wrong"

// FilterStates are the values of a filter's State: states, outcomes and the two above.
var FilterStates = []string{
	Waiting, api.Running, api.Paused, api.AwaitingApproval, api.Unsure, api.Interrupted, api.Ended,
	api.Cleared, api.Exhausted, api.Stopped, api.Uncertified, api.Failed, Wrong, api.Damaged,
}

// Waits reports whether the run goes no further without a person.
func (l Listed) Waits() bool {
	return slices.Contains([]record.State{api.AwaitingApproval, api.Unsure, api.Paused, api.Interrupted}, l.State)
}

func (l Listed) is(state string) bool {
	switch state {
	case "":
		return true
	case Waiting:
		return l.Waits()
	case Wrong:
		return l.Wrong
	}
	return l.State == state || l.Outcome == state
}

// searchable is what a filter's words are looked for in.
func searchable(run Summary) string {
	return folded(strings.Join([]string{run.ID, run.Protocol, run.Case, run.Started.Local().Format(time.DateOnly)}, "\n"))
}

// folded makes texts equal that differ only in case, width or the way in which accents are composed.
func folded(text string) string { return cases.Fold().String(norm.NFKC.String(text)) }

// A Page is a part of the runs that a filter picks.
type Page struct {
	Runs []Listed
	// First counts the picked runs before this page, Total all that are picked, and Unread those that are not known yet.
	First, Total, Unread int
	// Previous and Next are the cursors of the pages to each side. Those of the first page, and past the last, are empty.
	Previous, Next string
	Protocols      []string // of all runs, sorted
}

// Search gives up to limit runs past a cursor, newest first.
func (c *Catalogue) Search(ctx context.Context, filter Filter, cursor string, limit int) (page Page, err error) {
	if filter.State != "" && !slices.Contains(FilterStates, filter.State) {
		return page, input.Unknown("state", filter.State[:min(len(filter.State), 40)], FilterStates)
	}
	runs, err := c.Runs(ctx)
	if err != nil {
		return page, err
	}
	var picked []*Listed
	words := strings.Fields(folded(filter.Words))
	for i := range runs {
		run := &runs[i]
		if run.State == "" {
			page.Unread++
			continue
		}
		if run.Protocol != "" && !slices.Contains(page.Protocols, run.Protocol) {
			page.Protocols = append(page.Protocols, run.Protocol)
		}
		otherProtocol := filter.Protocol != "" && run.Protocol != filter.Protocol
		lacksWord := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(run.text, word) })
		if otherProtocol || lacksWord || !run.is(filter.State) {
			continue
		}
		picked = append(picked, run)
		if run.Cursor <= cursor {
			page.First++
		}
	}
	slices.Sort(page.Protocols)
	page.cut(picked, limit)
	return page, nil
}

func (p *Page) cut(picked []*Listed, limit int) {
	p.Total = len(picked)
	end := min(p.First+limit, p.Total)
	for _, run := range picked[p.First:end] {
		p.Runs = append(p.Runs, *run)
	}
	if p.First > limit {
		p.Previous = picked[p.First-limit-1].Cursor
	}
	if end < p.Total {
		p.Next = picked[end-1].Cursor
	}
}
