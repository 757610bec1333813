package report

import (
	"context"
	"errors"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/sdk/array"
)

// images shows an image or a volume.
type images struct {
	Viewer viewer
	// Sheet stands in for the viewer in a file, which has no script.
	Sheet   *sheet
	Frames  []frame
	SDTop   float64 // the top of the scale that the frames' uncertainties share
	Problem error   // why there is no sheet
}

// viewer is what the dashboard's script needs to fetch and draw slices.
type viewer struct {
	Run     string       `json:"run"`
	Shape   [3]int       `json:"shape"`
	Spacing []float64    `json:"spacing"` // along the last axes; empty if it is not known
	Rounds  []viewerStep `json:"rounds"`
	// First is the index of the round to show until another is chosen.
	First int `json:"first"`
	// Complete says that the run has an image from every measurement, to compare the others with.
	Complete bool `json:"complete"`
}

type viewerStep struct {
	Number int    `json:"number"` // as [Views.Slice] takes it
	Label  string `json:"label"`
}

// A frame is one round in small.
type frame struct {
	step
	Picture, SD template.URL
	Problem     error
}

func (v Views) images(ctx context.Context, view *runView, shape [3]int, steps, framed []step) *images {
	last := steps[len(steps)-1]
	shown := len(steps) - 1
	if audit := view.audit(); audit != nil { // its claim is about an earlier round
		shown = max(0, slices.IndexFunc(steps, func(s step) bool { return s.Cost >= audit.Cost }))
	}
	drawn := &images{Viewer: viewer{Run: view.ID, Shape: shape, Spacing: view.opened.Spacing, First: shown, Complete: last.Completion && len(steps) > 1}}
	for _, s := range steps {
		drawn.Viewer.Rounds = append(drawn.Viewer.Rounds, viewerStep{s.Number, s.Name + ", " + count(s.Cost, view.Unit)})
	}
	v.drawFrames(ctx, drawn, framed)
	if !v.live() {
		drawn.Sheet, drawn.Problem = v.runSheet(ctx, steps[shown], last)
	}
	return drawn
}

func (v Views) drawFrames(ctx context.Context, drawn *images, steps []step) {
	thumbnails := make([]thumbnail, len(steps))
	var grey picture.Style
	for i, s := range steps {
		var err error
		thumbnails[i], err = v.results.thumbnail(ctx, s.Estimate)
		drawn.Frames = append(drawn.Frames, frame{step: s, Problem: err})
		if err != nil {
			continue
		}
		grey = thumbnails[i].estimate.span()
		if drawn.SDTop == 0 {
			drawn.SDTop = thumbnails[i].sd.span().High
		}
	}
	for i, small := range thumbnails {
		if f := &drawn.Frames[i]; f.Problem == nil {
			var errPicture, errSD error
			f.Picture, errPicture = small.estimate.url(grey)
			f.SD, errSD = small.sd.url(picture.Style{Heat: true, High: drawn.SDTop})
			f.Problem = errors.Join(errPicture, errSD)
		}
	}
}

// A sheet is pictures side by side, of one slice or of three.
type sheet struct {
	Headings []string
	Rows     [][]template.URL
	HeatTop  float64 // the top of the scale of those in colour
	Volume   bool
}

func (v Views) runSheet(ctx context.Context, shown, last step) (*sheet, error) {
	result, err := v.results.read(ctx, shown.Estimate)
	if err != nil {
		return nil, err
	}
	var complete array.Bundle
	if last.Completion && !shown.Completion {
		if complete, err = v.results.read(ctx, last.Estimate); err != nil {
			return nil, err
		}
	}
	return newSheet(shown.Name, result["estimate"], result["sd"], "Complete image", complete["estimate"])
}

// newSheet draws an estimate, and unless they are missing its uncertainty, a reference and the difference from that.
// The colours run to a fifth of the greys' range, so that sheets of different cases can be compared.
func newSheet(name string, estimate, sd array.Array, referenceName string, reference array.Array) (*sheet, error) {
	depth := asVolume(estimate.Shape())[0]
	grey := middle(estimate).span()
	if !reference.IsZero() {
		grey = middle(reference).span()
	}
	heat := picture.Style{Heat: true, High: (grey.High - grey.Low) / 5}
	s := &sheet{HeatTop: heat.High, Volume: depth > 1}
	for _, index := range slices.Compact([]int{depth / 4, depth / 2, 3 * depth / 4}) {
		var row []template.URL
		var failure error
		s.Headings = nil
		add := func(heading string, p plane, style picture.Style) {
			url, err := p.url(style)
			s.Headings, row, failure = append(s.Headings, heading), append(row, url), errors.Join(failure, err)
		}
		add(name, cut(estimate, 0, index), grey)
		if !reference.IsZero() {
			add(referenceName, cut(reference, 0, index), grey)
			add("Difference", cut(estimate, 0, index).distance(cut(reference, 0, index)), heat)
		}
		if !sd.IsZero() {
			add("Uncertainty", cut(sd, 0, index), heat)
		}
		if failure != nil {
			return nil, failure
		}
		s.Rows = append(s.Rows, row)
	}
	return s, nil
}
