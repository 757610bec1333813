package service

import (
	"context"
	"maps"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A landmarked instrument draws and exports with the landmarks that the sampler learned: see [plugin.Landmark].
type landmarked struct {
	host.Plugin
	records record.Records
	learned record.Blob
}

func (l landmarked) Draw(ctx context.Context, request plugin.DrawRequest) (_ plugin.Scene, err error) {
	if request.Case, err = l.mark(ctx, request.Case); err != nil {
		return plugin.Scene{}, err
	}
	return l.Plugin.Draw(ctx, request)
}

func (l landmarked) Export(ctx context.Context, request plugin.ExportRequest) (_ plugin.Files, err error) {
	if request.Case, err = l.mark(ctx, request.Case); err != nil {
		return nil, err
	}
	return l.Plugin.Export(ctx, request)
}

func (l landmarked) mark(ctx context.Context, c plugin.Case) (plugin.Case, error) {
	isPlace := len(c.Shape) == 1 && c.Shape[0] <= 3
	if !isPlace {
		return c, nil
	}
	learned, err := l.records.Bundle(ctx, l.learned)
	setup := array.Bundle{}
	maps.Copy(setup, c.Setup)
	for name, values := range learned {
		if strings.HasPrefix(name, plugin.Landmark) {
			setup[name] = values
		}
	}
	c.Setup = setup
	return c, err
}
