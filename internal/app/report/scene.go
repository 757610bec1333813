package report

import (
	"html/template"

	"github.com/suffice-acq/suffice/internal/draw/chart"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A sceneView is a result as its domain draws it.
type sceneView struct {
	Sentence string
	Map      template.HTML
}

func newSceneView(scene *plugin.Scene) *sceneView {
	if scene == nil {
		return nil
	}
	view := &sceneView{Sentence: scene.Sentence}
	if len(scene.Layers) > 0 {
		view.Map = chart.Map("", *scene).Inline("A map. "+scene.Sentence, chartWidth, 330)
	}
	return view
}
