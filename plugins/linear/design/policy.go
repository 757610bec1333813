// Package design chooses the actions of a linear problem by optimal experimental design.
package design

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/policy"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// The policies are greedy, per unit of cost.
var (
	// Variance is A-optimal design: it lowers the trace of the posterior covariance.
	Variance = define("variance", "the action that removes most posterior variance per unit of cost (A-optimal)", false)
	// Information is D-optimal design: it raises the mutual information of the measurements and the unknowns.
	Information = define("information", "the action of most expected information per unit of cost (D-optimal)", true)
)

func define(name, summary string, information bool) plugin.Definition {
	return plugin.Definition{
		Info: plugin.Info{
			Name: name, Version: "1", Kind: plugin.KindPolicy, Models: []string{model.Name}, Summary: summary,
			Settings: []plugin.Setting{{
				Name: "covariance", Type: plugin.String, Default: "model", Choices: []string{"model", "samples"},
				Summary: "that of the setup's Gaussian model, or with the variances of the case's own samples, for a prior that is not Gaussian",
			}},
		},
		New: func(_ context.Context, config plugin.Config) (any, error) {
			p := &optimal{information: information, chosen: map[string][]int{}}
			return p, config.Decode(p)
		},
	}
}

type optimal struct {
	Covariance  string `json:"covariance"`
	information bool

	// Under a Gaussian model the choice does not depend on what was measured, so all cases of a setup share it.
	mu     sync.Mutex
	chosen map[string][]int
}

const keptChoices = 1024

func (p *optimal) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	if p.Covariance == "samples" && request.Posterior.Samples.Len() > 1 {
		return p.search(request, true)
	}
	key := fmt.Sprint(request.Case.Setup.Digest(), request.Case.Actions, request.Measured.Actions, request.Budget)
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.chosen[key]; !ok {
		chosen, err := p.search(request, false)
		if err != nil {
			return nil, err
		}
		if len(p.chosen) >= keptChoices {
			clear(p.chosen)
		}
		p.chosen[key] = chosen
	}
	return slices.Clone(p.chosen[key]), nil
}

func (p *optimal) search(request plugin.ChooseRequest, fromSamples bool) ([]int, error) {
	setup, err := model.ParseSetup(request.Case.Setup)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Concat(request.Case.Untaken(nil), request.Measured.Actions) {
		if id < 0 || id >= setup.Actions() {
			return nil, input.Errorf("action %d is not among the %d of the setup's A", id, setup.Actions())
		}
	}
	var g *gaussian
	if fromSamples {
		g, err = sampled(setup, request.Posterior.Samples)
	} else {
		g = prior(setup)
	}
	if err != nil {
		return nil, err
	}
	g.information = p.information
	for _, id := range request.Measured.Actions {
		g.Plan(id)
	}
	return policy.Greedy(request, g), nil
}
