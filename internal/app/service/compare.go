package service

import (
	"context"
	"slices"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
	"github.com/suffice-acq/suffice/workflows"
)

// Compare evaluates calibrated protocols on the same cases, and pairs the results of each with those of the first.
func (s *Service) Compare(ctx context.Context, protocols []*protocol.Protocol, data string, show func(workflows.Progress)) (api.Comparison, error) {
	if len(protocols) < 2 {
		return api.Comparison{}, input.Errorf("a comparison needs at least two protocols")
	}
	for _, p := range protocols { // before hours are spent on the others
		if _, _, err := s.Calibrated(ctx, p); err != nil {
			return api.Comparison{}, err
		}
	}
	var comparison api.Comparison
	var baseline []api.Row
	for i, p := range protocols {
		e, err := s.Evaluate(ctx, p, data, show)
		if err != nil {
			return comparison, err
		}
		contender := api.Contender{
			Name: p.Name, Targets: p.Spec.Targets, Alpha: e.Alpha,
			MeanCost: e.MeanCost, Coverage: e.Coverage, ClearedRate: e.ClearedRate, ValidFixed: e.ValidFixed,
		}
		switch {
		case i == 0:
			comparison.Cases, comparison.Groups, baseline = e.Cases, e.Groups, e.Rows
		case slices.EqualFunc(e.Rows, baseline, func(a, b api.Row) bool { return a.Case == b.Case }):
			contender.Differences = differences(e.Rows, baseline)
		default:
			return comparison, input.Errorf("%s and %s find different cases in %s, so their results cannot be paired; give both the same instrument",
				protocols[0].File(), p.File(), data)
		}
		comparison.Protocols = append(comparison.Protocols, contender)
	}
	return comparison, nil
}

func differences(rows, baseline []api.Row) *api.Differences {
	var cost, covered, cleared []float64
	var groups []string
	for i, row := range rows {
		base := baseline[i]
		groups = append(groups, base.Group)
		cost = append(cost, row.Cost-base.Cost)
		covered = append(covered, indicator(row.Covered)-indicator(base.Covered))
		cleared = append(cleared, indicator(row.Outcome == api.Cleared)-indicator(base.Outcome == api.Cleared))
	}
	return &api.Differences{
		Cost:        conformal.PairedMean(cost, groups),
		Coverage:    conformal.PairedRate(covered, groups),
		ClearedRate: conformal.PairedRate(cleared, groups),
	}
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
