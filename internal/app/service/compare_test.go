package service_test

import (
	"math"
	"testing"

	"github.com/suffice-acq/suffice/sdk/protocol"
)

func TestComparePairsTheCases(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	strict, loose := s.protocol(), s.protocol("<= 1", "<= 3")
	c, err := s.Compare(ctx, []*protocol.Protocol{strict, loose, strict}, s.unseen, nil)
	s.must(err)
	first, cheaper, same := c.Protocols[0], c.Protocols[1], c.Protocols[2]
	if saving := cheaper.Differences.Cost; math.Abs(saving.Mean-(cheaper.MeanCost-first.MeanCost)) > 1e-9 || saving.Mean >= 0 || float64(saving.Interval[1]) <= saving.Mean {
		t.Errorf("a looser target differs by %+v, from %v to %v", saving, first.MeanCost, cheaper.MeanCost)
	}
	if first.Differences != nil || same.Differences.Cost.Mean != 0 || same.Differences.Coverage.IsClear() {
		t.Errorf("a protocol differs from itself by %+v", same.Differences)
	}
	if fixed := first.ValidFixed; math.Abs(fixed.Cost-fixed.Saving.Mean-first.MeanCost) > 1e-9 || fixed.Verdict == "" {
		t.Errorf("a mean cost of %v has the rival %+v", first.MeanCost, fixed)
	}
	_, err = s.Compare(ctx, []*protocol.Protocol{strict}, s.unseen, nil)
	s.refused(err, "at least two")
}
