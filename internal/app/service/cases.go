package service

import (
	"context"

	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// Cases lists the recorded cases of a file or folder, in the order in which [Start.Case] counts them.
func (s *Service) Cases(ctx context.Context, p *protocol.Protocol, data string) ([]plugin.Recording, error) {
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.player(pipeline.Replaying()).List(ctx, plugin.ListRequest{Path: data, Quick: true})
}
