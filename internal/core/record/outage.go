package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Answers reports whether these are the actions that were measured, but for those that were unavailable.
func (m Measurement) Answers(actions []int) bool {
	working := slices.DeleteFunc(slices.Clone(actions), func(id int) bool { return slices.Contains(m.Unavailable, id) })
	return slices.Equal(working, m.Actions) && len(working)+len(m.Unavailable) == len(actions)
}

// caseAfter marks what some steps found to be unavailable.
func (h *History) caseAfter(steps []Step) plugin.Case {
	c := h.Opened.Case.Case
	for _, step := range steps {
		c = c.WithUnavailable(step.Unavailable)
	}
	return c
}

// Down is the share of the actions that were known to be unavailable once a round had been measured.
func (h *History) Down(measured int) float64 {
	a := round.Acquisition{Case: h.caseAfter(h.Rounds[:measured+1])}
	return a.Down()
}

// Remaining lists the actions that the rounds have left, and that are not known to be unavailable.
func (h *History) Remaining() []int { return h.caseAfter(h.Rounds).Available(Taken(h.Rounds)) }

// unavailable names the actions that were down before some steps, or during them.
func (h *History) unavailable(steps []Step) (names []string) {
	c := h.caseAfter(steps)
	for _, action := range c.Actions {
		if action.Unavailable {
			names = append(names, round.ActionName(c, action.ID))
		}
	}
	return names
}

// FindActions gives the IDs of actions that are named in any letter case, or else by their IDs.
func FindActions(c plugin.Case, names []string) ([]int, error) {
	var ids []int
	for _, name := range names {
		at := slices.IndexFunc(c.Actions, func(a plugin.Action) bool { return a.Name != "" && strings.EqualFold(a.Name, name) })
		if at < 0 {
			at = slices.IndexFunc(c.Actions, func(a plugin.Action) bool { return strconv.Itoa(a.ID) == name })
		}
		if at < 0 {
			known := make([]string, len(c.Actions))
			for i, a := range c.Actions {
				known[i] = strings.TrimPrefix(round.ActionName(c, a.ID), "action ")
			}
			return nil, input.Unknown("action", name, known)
		}
		ids = append(ids, c.Actions[at].ID)
	}
	return ids, nil
}
