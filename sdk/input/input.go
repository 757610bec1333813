// Package input marks the errors that a user's files, settings or flags caused.
//
// Trying again cannot cure such an error, so nothing retries it, and the command line exits with status 2.
package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

type badInput struct{ error }

func (e badInput) Unwrap() error { return e.error }

// Errorf is [fmt.Errorf] for bad input. The message names the cause and, where there is one, the fix.
func Errorf(format string, args ...any) error {
	return badInput{fmt.Errorf(format, args...)}
}

// IsError reports whether err, or an error that it wraps, came from [Errorf].
func IsError(err error) bool {
	return errors.As(err, new(badInput))
}

// Unknown is the error for a name that is not among the valid ones. It suggests the nearest:
//
//	unknown sampler "mri-sens"; did you mean "mri-sense"?
func Unknown(what, name string, valid []string) error {
	if len(valid) == 0 {
		return Errorf("unknown %s %q; there is none to choose from", what, name)
	}
	distance := func(v string) int { return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(v)) }
	nearest := valid[0]
	for _, v := range valid[1:] {
		if distance(v) < distance(nearest) {
			nearest = v
		}
	}
	if len(valid) > 1 && 2*distance(nearest) > len(nearest) {
		return Errorf("unknown %s %q; did you mean %q? The choices are %s", what, name, nearest, strings.Join(valid, ", "))
	}
	return Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
}
