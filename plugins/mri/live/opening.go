package live

import (
	"errors"
	"fmt"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
)

// maxNoiseValues bounds the memory that noise scans take before it is known what they belong to.
const maxNoiseValues = 1 << 25

// An opening is what a scanner has sent by its first line. That settles what the case is.
type opening struct {
	selection ismrmrd.Selection

	config       string          // the name of the protocol
	header       *ismrmrd.Header // with nothing that names the patient
	id, noiseID  string          // of this measurement, and of the one with its noise
	isAdjustment bool
	noise        []ismrmrd.Acquisition
	values       int // in noise
	first        *ismrmrd.Acquisition
	passedOver   bool // lines came that the selection does not want
}

// read takes messages until it has the first line, or there are no more.
func (o *opening) read(next func() (mrd.Message, bool)) error {
	for o.first == nil {
		message, ok := next()
		if !ok {
			return nil
		}
		if err := o.add(message); err != nil {
			return err
		}
	}
	if len(o.noise) == 0 && o.noiseID != "" {
		o.noise = savedNoise(o.noiseID)
	}
	return nil
}

func (o *opening) add(message mrd.Message) error {
	switch m := message.(type) {
	case mrd.Config:
		o.config = m.Name()
	case mrd.Header:
		header, err := ismrmrd.ParseHeader(string(m))
		o.header, o.id, o.noiseID, o.isAdjustment = new(header.Anonymous()), header.ID(), header.NoiseID(), header.IsAdjustment()
		return err
	case mrd.Acquisition:
		return o.addAcquisition(m.Acquisition)
	}
	return nil
}

func (o *opening) addAcquisition(a ismrmrd.Acquisition) error {
	if o.header == nil {
		return errors.New("an acquisition came before the header")
	}
	isLine := o.header.IsLine(a.Head) && !o.isAdjustment
	switch {
	case isLine && o.selection.Wants(a.Head.Index):
		o.first = &a
	case isLine:
		o.passedOver = true
	case a.Head.Flags.Has(ismrmrd.Noise) && len(o.noise) < ismrmrd.MaxNoiseScans:
		o.noise, o.values = append(o.noise, a), o.values+len(a.Data)
		if o.values > maxNoiseValues {
			return fmt.Errorf("its noise scans are over the limit of %d MiB", 8*maxNoiseValues>>20)
		}
	}
	return nil
}
