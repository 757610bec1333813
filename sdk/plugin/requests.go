package plugin

import (
	"errors"

	"github.com/suffice-acq/suffice/sdk/array"
)

// A ListRequest asks for the recorded cases in a file or folder.
type ListRequest struct {
	Path string // absolute
	// Quick says that only sources and names are wanted, so content need not be read for groups and digests.
	Quick bool
}

// A MeasureRequest asks an instrument to take actions.
type MeasureRequest struct {
	Source  Source
	Actions []int
	// Key is the same whenever this measurement is asked for again. Answer a repeat without measuring twice.
	Key string
	// Repeat says that an earlier request with this key may have arrived.
	// An instrument that cannot tell whether it acted on that one returns [ErrUnsure].
	Repeat bool
	// Completing says that no bound will rest on the answer. The instrument returns those of the actions that it
	// can get, in any order, and leaves out the rest.
	Completing bool
}

// A SequenceRequest is the order in which every run takes the actions of a case.
type SequenceRequest struct {
	Case      Case
	Order     []int // all the actions
	RoundEnds []int // how many of them have been taken when each round ends
}

// A ReceiveRequest asks for the next case that arrives for a protocol.
type ReceiveRequest struct {
	Names []string // by which the sender may call the protocol
}

// A FinishRequest tells an instrument how a run ended.
type FinishRequest struct {
	Source      Source
	Cleared     bool   // only then may acquisition be cut short
	Certificate []byte // JSON
	Estimate    array.Array
	SD          array.Array // with Estimate, missing if no round could be assessed
}

// A SampleRequest asks for the posterior given everything measured so far, in the order in which it was measured.
type SampleRequest struct {
	Case     Case
	Measured Measurements
	State    array.Bundle // of the previous round; empty in the first
	Seed     uint64
}

// An EstimateRequest asks for a reconstruction from everything measured so far.
type EstimateRequest struct {
	Case     Case
	Measured Measurements
	Seed     uint64
}

// A ScoreRequest asks for one number for each reference.
type ScoreRequest struct {
	Case     Case
	Estimate array.Array
	// References has posterior samples, or the truth alone, along its first axis.
	References array.Array
	// Extra is [Truth.Extra] when the reference is the truth, and empty otherwise.
	Extra array.Bundle
}

// A ChooseRequest asks for the actions of the next round.
type ChooseRequest struct {
	Case      Case
	Measured  Measurements // empty before the first round
	Posterior Posterior    // likewise
	Budget    float64      // what the round may cost
	Seed      uint64
}

// Errors that a plugin wraps to say more than that it failed. For bad data or settings, use package input.
var (
	// ErrWithheld says that the case cannot go on as it was calibrated, as when lines arrive in another order.
	// The run completes the acquisition and ends uncertified.
	ErrWithheld = errors.New("the run cannot be certified")
	// ErrUnsure says that an instrument cannot tell whether a measurement happened. The run asks an operator.
	ErrUnsure = errors.New("it is unknown whether the measurement was taken")
)
