package report

import (
	"context"
	"encoding/binary"
	"math"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// results reads rounds' estimates with their standard deviations. It keeps a few whole, for a viewer that goes through
// the slices of a volume, and many in small, for a page that is drawn again after each round.
type results struct {
	records record.Records
	whole   *lru.Cache[record.Blob, array.Bundle]
	small   *lru.Cache[record.Blob, thumbnail]
}

// A thumbnail is the middle slice of a result.
type thumbnail struct{ estimate, sd plane }

func newResults(records record.Records) *results {
	// They fail only for a size below 1.
	whole, _ := lru.New[record.Blob, array.Bundle](4)
	small, _ := lru.New[record.Blob, thumbnail](128)
	return &results{records, whole, small}
}

func (r *results) read(ctx context.Context, blob record.Blob) (array.Bundle, error) {
	if result, known := r.whole.Get(blob); known {
		return result, nil
	}
	result, err := r.records.Bundle(ctx, blob)
	if err == nil {
		r.whole.Add(blob, result)
	}
	return result, err
}

func (r *results) thumbnail(ctx context.Context, blob record.Blob) (thumbnail, error) {
	const side = 200
	if small, known := r.small.Get(blob); known {
		return small, nil
	}
	result, err := r.read(ctx, blob)
	if err != nil {
		return thumbnail{}, err
	}
	small := thumbnail{middle(result["estimate"]).shrunk(side), middle(result["sd"]).shrunk(side)}
	r.small.Add(blob, small)
	return small, nil
}

// Slice gives the viewer one plane of a round's estimate and then of its standard deviation, as little-endian float32.
// Rounds count from 1, and 0 is the completion. An image is a volume of one slice.
func (v Views) Slice(ctx context.Context, id string, round, axis, index int) ([]byte, error) {
	if err := record.CheckID(id); err != nil {
		return nil, err
	}
	assessment, err := v.service.Records.Run(id).Assessment(round - 1).Get(ctx)
	if record.IsMissing(err) {
		return nil, input.Errorf("the run %q has no estimate of round %d", id, round)
	}
	if err != nil {
		return nil, err
	}
	result, err := v.results.read(ctx, assessment.Estimate)
	if err != nil {
		return nil, err
	}
	if shape := result["estimate"].Shape(); !isImage(shape) || index >= asVolume(shape)[axis] {
		return nil, input.Errorf("an estimate of the shape %v has no slice %d along axis %d", shape, index, axis)
	}
	var data []byte
	for _, name := range []string{"estimate", "sd"} {
		for _, value := range cut(result[name], axis, index).values {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
		}
	}
	return data, nil
}
