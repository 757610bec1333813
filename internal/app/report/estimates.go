package report

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/suffice-acq/suffice/internal/draw/picture"
	"github.com/suffice-acq/suffice/sdk/array"
)

// estimates shows the estimate and its uncertainty round by round, in whichever form suits its shape.
type estimates struct {
	Frames []frame
	SDTop  float64 // the top of the scale that all pictures of the uncertainty share
}

type frame struct {
	step
	Estimate, SD template.URL // of an image or a volume
	Graph        *graph       // of a long vector
	Numbers      []string     // of a short one

	estimate, sd array.Array
}

func (v Views) estimates(ctx context.Context, steps []step) (e estimates, err error) {
	const mostFrames = 12
	for _, s := range thinned(slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.Estimate == "" }), mostFrames) {
		bundle, err := v.Service.Records.Bundle(ctx, s.Estimate)
		if err != nil {
			return e, err
		}
		e.Frames = append(e.Frames, frame{step: s, estimate: bundle["estimate"], sd: bundle["sd"]})
	}
	if len(e.Frames) == 0 {
		return e, nil
	}
	if axes := len(e.Frames[0].estimate.Shape()); axes == 2 || axes == 3 {
		err = e.drawPictures()
	} else {
		e.drawVectors()
	}
	return e, err
}

func (e *estimates) drawPictures() (err error) {
	e.SDTop = nearlyGreatest(e.Frames[0].sd)
	grey := picture.Style{High: nearlyGreatest(e.Frames[len(e.Frames)-1].estimate)}
	if slices.ContainsFunc(elements(e.Frames[len(e.Frames)-1].estimate), func(v float64) bool { return v < -grey.High/4 }) {
		grey.Low = -grey.High
	}
	for i := range e.Frames {
		f := &e.Frames[i]
		if f.Estimate, err = dataURL(f.estimate, grey); err != nil {
			return err
		}
		if f.SD, err = dataURL(f.sd, picture.Style{Heat: true, High: e.SDTop}); err != nil {
			return err
		}
	}
	return nil
}

func dataURL(a array.Array, style picture.Style) (template.URL, error) {
	var png bytes.Buffer
	err := picture.WritePNG(&png, a, style)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes())), err
}

func (e *estimates) drawVectors() {
	const mostNumbers, mostPoints = 6, 400
	var span []float64
	for i := range e.Frames {
		f := &e.Frames[i]
		values, sds := elements(f.estimate), elements(f.sd)
		for k := range min(len(values), len(sds)) {
			if span = append(span, values[k]-2*sds[k], values[k]+2*sds[k]); len(values) <= mostNumbers {
				f.Numbers = append(f.Numbers, fmt.Sprintf("%.7g ± %.2g", values[k], sds[k]))
			}
		}
	}
	for i := range e.Frames {
		f := &e.Frames[i]
		values, sds := elements(f.estimate), elements(f.sd)
		if f.Numbers != nil || len(sds) != len(values) {
			continue
		}
		var xs, low, high []float64
		for k, value := range values {
			xs, low, high = append(xs, float64(k)), append(low, value-2*sds[k]), append(high, value+2*sds[k])
		}
		xs = thinned(xs, mostPoints)
		f.Graph = newGraph("element", xs, span)
		f.Graph.line("faint", xs, thinned(low, mostPoints), nil)
		f.Graph.line("faint", xs, thinned(high, mostPoints), nil)
		f.Graph.line("main", xs, thinned(values, mostPoints), nil)
	}
}
