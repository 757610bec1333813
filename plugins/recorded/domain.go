package recorded

import (
	"context"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A Replayer is an instrument that plays recordings.
type Replayer interface {
	plugin.Instrument
	plugin.Lister
	plugin.Referee
}

// ForDomain returns an instrument that replays, under the name of its domain and with the methods that extend adds.
func ForDomain(domain string, d plugin.Definition, extend func(Replayer) any) plugin.Definition {
	replaying := d.New
	d.Info.Domain = domain
	d.New = func(ctx context.Context, config plugin.Config) (any, error) {
		instrument, err := replaying(ctx, config)
		if err != nil {
			return nil, err
		}
		return extend(instrument.(Replayer)), nil
	}
	return d
}
