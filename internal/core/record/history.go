package record

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/storage"
)

// A History is what has been read of one run. Its documents are written once, so a reader only ever reads on from
// where it was. A copy can be kept, or given away: nothing that it points to is changed in place.
type History struct {
	Run     Run
	Request *Request
	Opened  *Opened // nil until the instrument has described the case
	Status  Status
	// Rounds are those that have been measured. All but the last have been assessed.
	Rounds     []Step
	Completion *Step
	// Question is the last that an ask-and-tell run asked.
	Question    *Question
	Certificate *Certificate
}

// A Step is a round, or the completion, that has been measured.
type Step struct {
	Round int
	Measurement
	Assessment *Assessment // nil until it has been assessed
}

// History reads all the documents of a run. See [IsMissing].
func (r Run) History(ctx context.Context) (*History, error) {
	request, err := r.Request().Get(ctx)
	if err != nil {
		return nil, err
	}
	h := &History{Run: r, Request: &request}
	if h.Certificate, err = r.Certificate().Find(ctx); err != nil {
		return nil, err
	}
	return h, h.ReadOn(ctx)
}

// Glance is like [Run.History] for a caller that wants only the latest step, and so reads as little of a long run as
// of a short one. The earlier rounds are blank.
func (r Run) Glance(ctx context.Context, request *Request) (*History, error) {
	certificate, err := r.Certificate().Find(ctx)
	if err != nil {
		return nil, err
	}
	h := &History{Run: r, Request: request, Certificate: certificate}
	for entry, err := range r.Store.List(ctx, r.key("rounds/"), "") {
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(entry.Key, ".assessment.json") && entry.Key != r.Assessment(Completion).key {
			h.Rounds = append(h.Rounds, Step{Round: len(h.Rounds), Assessment: &Assessment{}})
		}
	}
	return h, h.ReadOn(ctx)
}

// Steps lists the rounds that have been measured, and then any completion.
func (h *History) Steps() []Step {
	if h.Completion == nil {
		return h.Rounds
	}
	return append(slices.Clip(h.Rounds), *h.Completion)
}

// Step finds a round or the completion; nil if it has not been measured.
func (h *History) Step(round int) *Step {
	if round == Completion {
		return h.Completion
	}
	if round >= len(h.Rounds) {
		return nil
	}
	return &h.Rounds[round]
}

// SetStep notes a step that has been stored: the next one, or the last with its assessment.
func (h *History) SetStep(step Step) {
	if step.Round == Completion {
		h.Completion = &step
		return
	}
	h.Rounds = append(slices.Clip(h.Rounds[:step.Round]), step)
}

// Version changes whenever the history does.
func (h *History) Version() int {
	n := h.Status.Number + len(h.Status.Events) + 2*progress(h.Steps()...) // an answer outweighs its question
	for _, has := range []bool{h.Opened != nil, h.OpenQuestion() != nil, h.Certificate != nil} {
		if has {
			n++
		}
	}
	return n
}

// progress counts the measurements and assessments of some steps.
func progress(steps ...Step) int {
	n := len(steps)
	for _, step := range steps {
		if step.Assessment != nil {
			n++
		}
	}
	return n
}

// ReadOn reads what has been stored since. It reads last what is written first, so that it never sees a gap.
func (h *History) ReadOn(ctx context.Context) (err error) {
	if err := h.ReadStatus(ctx); err != nil {
		return err
	}
	if h.Certificate == nil && (h.Status.Closing != nil || h.Request.IsFormat1()) {
		if h.Certificate, err = h.Run.Certificate().Find(ctx); err != nil {
			return err
		}
	}
	if h.Opened == nil {
		if h.Opened, err = h.Run.Opened().Find(ctx); h.Opened == nil {
			return err
		}
	}
	if err := h.readRounds(ctx); err != nil {
		return err
	}
	if h.mayComplete() {
		if _, err := h.readStep(ctx, Completion); err != nil {
			return err
		}
	}
	return h.readQuestion(ctx)
}

// mayComplete spares a reader the search for a completion while the rounds go on.
func (h *History) mayComplete() bool {
	return h.Status.Ending != nil || h.Certificate != nil || h.Request.IsFormat1()
}

// readAhead reads many rounds at a time, up to the first that is not whole. Reading on from there meets any error again.
func (h *History) readAhead(ctx context.Context, rounds int) {
	steps, _ := ReadAll(ctx, rounds, func(ctx context.Context, round int) (Step, error) {
		measurement, err := h.Run.Measurement(round).Get(ctx)
		if err != nil {
			return Step{}, nil
		}
		assessment, _ := h.Run.Assessment(round).Find(ctx)
		return Step{round, measurement, assessment}, nil
	})
	for _, step := range steps {
		if step.Assessment == nil {
			return
		}
		h.Rounds = append(h.Rounds, step)
	}
}

func (h *History) readRounds(ctx context.Context) error {
	if h.Certificate != nil && len(h.Rounds) == 0 && !h.Request.IsFormat1() {
		h.readAhead(ctx, len(h.Certificate.Rounds))
	}
	for round := max(len(h.Rounds)-1, 0); ; round++ {
		if assessed, err := h.readStep(ctx, round); !assessed {
			return err
		}
	}
}

func (h *History) readStep(ctx context.Context, round int) (assessed bool, err error) {
	if err := h.ReadMeasurement(ctx, round); h.Step(round) == nil {
		return false, err
	}
	step := *h.Step(round)
	if step.Assessment != nil {
		return true, nil
	}
	if step.Assessment, err = h.Run.Assessment(round).Find(ctx); step.Assessment == nil {
		return false, err
	}
	h.upgradeAssessment(step)
	h.SetStep(step)
	return true, nil
}

// ReadMeasurement looks for the measurement of the next round, or of the completion.
func (h *History) ReadMeasurement(ctx context.Context, round int) error {
	if h.Step(round) != nil {
		return nil
	}
	measurement, err := h.Run.Measurement(round).Find(ctx)
	if measurement != nil {
		h.SetStep(Step{Round: round, Measurement: *measurement})
	}
	return err
}

func (h *History) readQuestion(ctx context.Context) error {
	if !h.Request.Pipeline.Asks || h.Completion != nil || h.Certificate != nil {
		return nil
	}
	next := []int{len(h.Rounds)}
	if h.mayComplete() {
		next = append(next, Completion)
	}
	for _, round := range next {
		if h.Question != nil && h.Question.Round == round {
			continue
		}
		question, err := h.Run.Question(round).Find(ctx)
		if err != nil {
			return err
		}
		if question != nil {
			question.Round = round
			h.Question = question
		}
	}
	return nil
}

// OpenQuestion is the question that the run waits to have answered; nil if there is none. It may be overdue.
func (h *History) OpenQuestion() *Question {
	if q := h.Question; q != nil && h.Step(q.Round) == nil && h.WantsAnswer(q.Round) {
		return q
	}
	return nil
}

// WantsAnswer reports whether the run can still use the measurement of a round, or of the completion.
func (h *History) WantsAnswer(round int) bool {
	if h.Certificate != nil || h.Status.Closing != nil || h.Status.Stopped() != nil {
		return false
	}
	return round == Completion || h.Status.Ending == nil
}

// ReadStatus reads the changes of status since the last reading.
func (h *History) ReadStatus(ctx context.Context) error {
	if h.Status.Number == 0 && h.Request.IsFormat1() {
		if err := h.upgradeStatus(ctx); err != nil {
			return err
		}
	}
	for {
		next, err := h.Run.status(h.Status.Number + 1).Find(ctx)
		if next == nil {
			return err
		}
		h.Status = *next
	}
}

// ErrNoChange lets the function given to [History.ChangeStatus] leave the status as it is.
var ErrNoChange = errors.New("there is nothing to change")

// ChangeStatus stores the next status. If another writer comes first, it reads theirs and calls change again.
func (h *History) ChangeStatus(ctx context.Context, change func(*Status) error) error {
	for {
		next := h.Status
		next.Number++
		if err := change(&next); errors.Is(err, ErrNoChange) {
			return nil
		} else if err != nil {
			return err
		}
		err := h.Run.status(next.Number).write(ctx, next, h.Run.Store.Create)
		if err == nil {
			h.Status = next
			h.Post()
		}
		if !errors.Is(err, storage.ErrExists) {
			return err
		}
		if err := h.ReadStatus(ctx); err != nil {
			return err
		}
	}
}
