package report

import (
	"context"
	"html/template"
)

// Plugins draws the list of plugins.
func (v Views) Plugins(ctx context.Context) (template.HTML, error) {
	entries, err := v.service.Registry.List(ctx)
	if err != nil {
		return "", err
	}
	return render("plugins.html", entries)
}
