package round

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/ram"
)

// An Acquisition is a case, and how far its measurement has come. It has no name, so no name can change a result.
type Acquisition struct {
	Case     plugin.Case
	Measured plugin.Measurements
	// Posterior is that of the last round assessed. Only its State is needed to assess the next.
	Posterior plugin.Posterior

	seed uint64 // of the last posterior
}

// Add appends a round's measurements. The actions that turned out to be unavailable stay so.
func (a *Acquisition) Add(measured plugin.Measurements) error {
	joined, err := a.Measured.Join(measured)
	if errors.Is(err, ram.ErrShort) {
		return err
	}
	if err != nil {
		return fmt.Errorf("the instrument changed its layout between rounds: %w", err)
	}
	a.Case, a.Measured = a.Case.WithUnavailable(measured.Unavailable), joined
	return nil
}

// Cost is what has been spent.
func (a *Acquisition) Cost() float64 { return a.Case.Cost(a.Measured.Actions) }

// Remaining lists the actions that can still be taken.
func (a *Acquisition) Remaining() []int { return a.Case.Available(a.Measured.Actions) }

// Down is the share of the actions that are known to be unavailable.
func (a *Acquisition) Down() float64 {
	down := 0
	for _, action := range a.Case.Actions {
		if action.Unavailable {
			down++
		}
	}
	return float64(down) / float64(len(a.Case.Actions))
}

// Features lists the names of the posterior's features, in the order of an observation's.
func (a *Acquisition) Features() []string { return slices.Sorted(maps.Keys(a.Posterior.Features)) }

// samplerSeed follows from the measurements alone, whether they were replayed or arrived live.
func (a *Acquisition) samplerSeed() uint64 {
	return seedOf(a.Measured.Actions, a.Measured.Values.Digest())
}

// policySeed follows from what a live run knows when it chooses: the last round's measurements, or at first the setup.
func (a *Acquisition) policySeed(round int) uint64 {
	if round == 0 {
		return seedOf(a.Case.Setup.Digest())
	}
	return seedOf(a.seed, round)
}

func seedOf(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return binary.LittleEndian.Uint64(sum[:])
}
