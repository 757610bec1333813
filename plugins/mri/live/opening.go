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
	header *ismrmrd.Header // with nothing that names the patient
	noise  []ismrmrd.Acquisition
	values int // in noise
	first  *ismrmrd.Acquisition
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
	return nil
}

func (o *opening) add(message mrd.Message) error {
	switch m := message.(type) {
	case mrd.Header:
		header, err := ismrmrd.ParseHeader(string(m))
		o.header = new(header.Anonymous())
		return err
	case mrd.Acquisition:
		switch {
		case o.header == nil:
			return errors.New("an acquisition came before the header")
		case o.header.IsLine(m.Head):
			o.first = &m.Acquisition
		case m.Head.Flags.Has(ismrmrd.Noise) && len(o.noise) < ismrmrd.MaxNoiseScans:
			if o.noise, o.values = append(o.noise, m.Acquisition), o.values+len(m.Data); o.values > maxNoiseValues {
				return fmt.Errorf("its noise scans are over the limit of %d MiB", 8*maxNoiseValues>>20)
			}
		}
	}
	return nil
}
