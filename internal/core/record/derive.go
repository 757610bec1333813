package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/storage"
)

// WasAudited is why an audited run claims nothing, unless an alarm is.
const WasAudited = "it was audited, so it did not stop early"

// Derive works out the certificate of a run that has closed. It follows from the store alone, so it is the same
// whoever asks, and whenever: that is how a resumed run ends as it would have, and how a certificate is verified.
func (h *History) Derive(ctx context.Context) (Certificate, error) {
	if h.Status.Ending == nil || h.Status.Closing == nil {
		return Certificate{}, damage{fmt.Errorf("the store does not say how the run %q ended", h.Run.ID)}
	}
	ending, closing := *h.Status.Ending, *h.Status.Closing
	reasons := []string{ending.Reason}
	audited, withheld := h.Audited()
	switch stopped := h.Status.Stopped(); {
	case stopped != nil:
		ending.Outcome = Stopped
		reasons, closing.Reasons, closing.Audit = []string{"it was stopped by " + stopped.By}, nil, ""
	case closing.Failed:
		ending.Outcome, ending.BadInput = Failed, closing.BadInput
	case audited && ending.Outcome != Failed:
		ending.Outcome = Uncertified
		reasons = append(reasons, cmp.Or(withheld, WasAudited))
	}
	reasons = slices.DeleteFunc(append(reasons, closing.Reasons...), func(reason string) bool { return reason == "" })
	ending.Reason = strings.Join(slices.Compact(reasons), "; then ")
	return h.certificate(ctx, ending, closing)
}

// Unaudited is the certificate that a run whose rounds have ended would have had without its audit.
func (h *History) Unaudited(ctx context.Context) (Certificate, error) {
	ending := *h.Status.Ending
	closing := Closing{Rounds: len(h.Rounds), Completed: h.Completion != nil && !h.Request.StopsShort(ending.Outcome)}
	return h.certificate(ctx, ending, closing)
}

func (h *History) certificate(ctx context.Context, ending Ending, closing Closing) (Certificate, error) {
	request, spec := h.Request, h.Request.Spec
	c := Certificate{
		Format: max(request.Format, firstDerivedFormat), ID: h.Run.ID, Case: h.CaseName(), Rounds: []Round{}, Events: h.Status.Events,
		Outcome: ending.Outcome, Reason: ending.Reason, BadInput: ending.Outcome == Failed && ending.BadInput,
		Guarantee: spec.Guarantee, Alpha: spec.Alpha, Confidence: spec.Confidence, Targets: spec.Targets,
		Protocol: request.Protocol, Calibration: request.Calibration, Started: request.Started, Ended: closing.At, Spent: new(0.0),
	}
	if err := h.checkSupport(ctx, ending, closing); errors.Is(err, storage.ErrOutage) {
		return c, err
	} else if err != nil {
		return c, damage{fmt.Errorf("the records of the run %q do not support its outcome, %s: %w", h.Run.ID, ending.Outcome, err)}
	}
	if h.Opened == nil {
		return c, nil
	}
	if closing.Audit != "" {
		if err := h.Run.JSON(ctx, closing.Audit, &c.Audit); err != nil {
			return c, err
		}
	}
	if err := h.addCaveats(ctx, &c); err != nil {
		return c, err
	}
	steps := h.Rounds[:closing.Rounds]
	if closing.Completed {
		steps = append(slices.Clip(steps), *h.Completion)
	}
	h.addRounds(&c, steps, ending.Rounds)
	if err := h.addSpending(ctx, &c, closing); err != nil {
		return c, err
	}
	c.SpentSeconds, c.FullSeconds = *c.Spent*h.Opened.SecondsPerCost, c.FullCost*h.Opened.SecondsPerCost
	var result Assessment
	switch {
	case closing.Estimated:
		result = *h.Completion.Assessment
	case ending.Rounds > 0 && !closing.Completed:
		result = *h.Rounds[ending.Rounds-1].Assessment
	}
	c.Estimate = result.Estimate
	if h.Claims(ending.Outcome) {
		h.addClaim(&c, h.Rounds[ending.Rounds-1])
	}
	err := h.addValue(ctx, &c)
	h.addQuantities(&c, result.Tasks)
	return c, err
}

// CaseName names the case for people, even if it could not be opened.
func (h *History) CaseName() string {
	switch {
	case h.Opened != nil:
		return h.Opened.Name
	case h.Request.Data != "":
		return fmt.Sprintf("%s[%d]", filepath.Base(h.Request.Data), h.Request.Case)
	}
	return ""
}

// Claims reports whether the guarantee covers the last round of a run with this outcome.
func (h *History) Claims(outcome Outcome) bool {
	if outcome == Exhausted {
		return h.Request.StopsShort(outcome) && h.Request.Spec.Guarantee == conformal.Bounds
	}
	return outcome == Cleared
}

func (h *History) addCaveats(ctx context.Context, c *Certificate) error {
	calibration, err := h.Run.Calibration(c.Calibration).Get(ctx)
	if err != nil {
		return err
	}
	own := h.Opened.Case.Caveats
	c.Caveats = slices.Clone(own)
	for _, caveat := range calibration.Caveats {
		if !slices.Contains(own, caveat) {
			c.Caveats = append(c.Caveats, "in the calibration, "+caveat)
		}
	}
	if renewal := calibration.Renewal; renewal != nil {
		c.Caveats = append(c.Caveats, fmt.Sprintf("the calibration is a renewal of %s, made on %s from %d audited runs since a change on %s",
			renewal.Of, calibration.Created.Format(time.DateOnly), calibration.Cases(), renewal.Since.At.Format(time.DateOnly)))
	}
	if len(h.unavailable(h.Rounds)) > 0 && calibration.Pipeline.Outages > 0 {
		c.Caveats = append(c.Caveats, "some actions were unavailable: the promise is over outages like those that the calibration drew at random")
	}
	if reset := h.Request.Reset; reset != nil {
		c.Caveats = append(c.Caveats, fmt.Sprintf("the calibration's alarm went off, and %s reset it on %s", reset.By, reset.At.Format(time.DateOnly)))
	}
	return nil
}

func (h *History) addRounds(c *Certificate, steps []Step, decided int) {
	c.FullCost, c.Unit = h.Opened.Case.FullCost(), h.Opened.Case.Unit
	c.Unavailable, c.After = h.unavailable(steps), h.Request.After
	for i, step := range steps {
		*c.Spent = h.Opened.Case.Cost(Taken(steps[:i+1]))
		round := Round{Actions: append([]int{}, step.Actions...), Cost: *c.Spent, Completion: step.Round == Completion, Witness: h.IsWitness(step)}
		if !round.Witness {
			c.Cost = round.Cost
		}
		if i < decided {
			round.Seconds = max(step.Assessment.Decision.At.Sub(step.Ended).Seconds(), 0)
		}
		c.Rounds = append(c.Rounds, round)
	}
}

// addSpending counts what a streaming instrument took before it stopped. One that was not seen to stop took everything.
func (h *History) addSpending(ctx context.Context, c *Certificate, closing Closing) error {
	if !h.Request.Pipeline.Instrument.Info.Streams || closing.Completed {
		return nil
	}
	*c.Spent = c.FullCost
	if c.Outcome != Cleared {
		return nil
	}
	late, err := h.Run.Late().Find(ctx)
	if err != nil {
		return err
	}
	if late == nil || late.Unended {
		c.Caveats = append(c.Caveats, "the instrument was not seen to stop, so it is taken to have measured everything")
		return nil
	}
	*c.Spent = h.Opened.Case.Cost(append(Taken(h.Rounds), late.Actions...))
	for _, id := range late.Repeated {
		*c.Spent += h.Opened.Case.Cost([]int{id})
	}
	return nil
}

func (h *History) addClaim(c *Certificate, last Step) {
	verdict := h.Request.Stop.Check(last.Round, last.Assessment.Reading)
	c.Bounds, c.Promise = verdict.Bounds, promise(h.Request.Spec)
	if h.Opened.Case.Widening == 0 { // else even the first promise is assumed
		c.Promise += h.furtherPromises(last.Assessment.Reading.Stratum)
	}
	c.Correction = h.Request.Correction
	if verdict.Cleared {
		c.Margins = verdict.Margins
	}
}

// addValue copies a small estimate into the certificate. An image is not even read, since a scanner is waiting.
func (h *History) addValue(ctx context.Context, c *Certificate) error {
	size := 1
	for _, length := range h.Opened.Case.Shape {
		size *= length
	}
	if c.Estimate == "" || size > MaxValue {
		return nil
	}
	result, err := h.Run.Bundle(ctx, c.Estimate)
	if err != nil || result["estimate"].DType().IsComplex() {
		return err
	}
	values, err := array.Values[float64](result["estimate"])
	for _, v := range values {
		c.Value = append(c.Value, conformal.Number(v))
	}
	return err
}

func promise(spec conformal.Spec) string {
	wrong := "report a bound that is false"
	if spec.Guarantee == conformal.Thresholds {
		wrong = "are declared cleared while a threshold is missed"
	}
	over := "on average over calibrations"
	if spec.Confidence > 0 {
		over = fmt.Sprintf("with confidence %v over calibrations", spec.Confidence)
	}
	return fmt.Sprintf("Of all runs on cases like the calibration's, cleared or not, at most a share of %v %s, %s.", spec.Alpha, wrong, over)
}

// furtherPromises has a sentence for each that the run's calibration and audits support.
func (h *History) furtherPromises(stratum string) (text string) {
	request := h.Request
	if len(request.Stop.Strata) > 0 && stratum != "" {
		text += fmt.Sprintf(" That also holds within the stratum %q, taken alone.", stratum)
	} else if len(request.Stop.Strata) > 0 {
		text += " That holds within each stratum of the calibration."
	}
	if confidence := request.Stop.Within(stratum).ClearedConfidence; confidence > 0 {
		text += fmt.Sprintf(" With confidence %v, the same limit holds among the runs whose bounds clear, counting any whose claim is then withheld.", confidence)
	}
	if chance := request.AuditChance(); chance > 0 && h.Monitored() != nil {
		text += fmt.Sprintf(" A share of %v of the runs is audited: so long as their truths come, the limit over all runs together holds in the long run for any cases.", chance)
	}
	return text
}
