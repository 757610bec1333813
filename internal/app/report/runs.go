package report

import (
	"context"
	"html/template"
	"net/url"
	"slices"

	"github.com/suffice-acq/suffice/internal/app/service"
)

type runsView struct {
	service.Page
	service.Filter
	States       []string
	From, To     int    // count from 1
	Newer, Older string // links
	Newest       string
}

// Runs draws one page of the runs that a filter picks.
func (v Views) Runs(ctx context.Context, filter service.Filter, cursor string, limit int) (template.HTML, error) {
	page, err := v.catalogue.Search(ctx, filter, cursor, limit)
	if err != nil {
		return "", err
	}
	if filter.Protocol != "" && !slices.Contains(page.Protocols, filter.Protocol) {
		page.Protocols = append(page.Protocols, filter.Protocol)
	}
	view := runsView{Page: page, Filter: filter, States: service.FilterStates, From: page.First + 1, To: page.First + len(page.Runs)}
	if page.First > 0 {
		view.Newest, view.Newer = runsLink(filter, ""), runsLink(filter, page.Previous)
	}
	if page.Next != "" {
		view.Older = runsLink(filter, page.Next)
	}
	return render("runs.html", view)
}

func runsLink(filter service.Filter, cursor string) string {
	query := url.Values{}
	for name, value := range map[string]string{"q": filter.Words, "state": filter.State, "protocol": filter.Protocol, "cursor": cursor} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return "#/runs?" + query.Encode()
}
