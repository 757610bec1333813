package record

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// An Evaluated is one evaluation of a calibration. Every one is kept, so that a good result cannot hide a bad one.
type Evaluated struct {
	conformal.Evaluation
	// ID tells it from the other evaluations of its calibration. It is set on reading.
	ID string    `json:"-"`
	At time.Time `json:"at"`
	// Spec has only the targets, α and guarantee for an evaluation that version 1 stored.
	Spec conformal.Spec `json:"spec"`
	// These four are as in [api.Evaluation].
	Drift         conformal.DriftState `json:"drift"`
	SeenGroups    int                  `json:"seen_groups,omitempty"`
	OtherGeometry int                  `json:"other_geometry,omitempty"`
	NearGeometry  int                  `json:"near_geometry,omitempty"`
	// Data is the path of the cases. It is empty for an evaluation that version 1 stored.
	Data string `json:"data"`
	// ValidFixed is the rule's fairest rival. It is nil for an evaluation that version 1 stored.
	ValidFixed *conformal.FixedProtocol `json:"valid_fixed,omitempty"`
	// Stream says that the cases were played in order, with alarms, corrections and renewals.
	Stream bool `json:"stream,omitempty"`
	// Monitor is what such a stream met.
	Monitor *api.Monitor `json:"monitor,omitempty"`
	// Alarm is the first that the cases raised.
	Alarm *api.Alarm `json:"alarm,omitempty"`
}

func evaluationKey(calibration string, at time.Time) string {
	return fmt.Sprintf("%s%s/%019d.json", evaluationPrefix, calibration, at.UnixNano())
}

// The rows are in gob, since a score may be infinite and JSON cannot hold that.
func (r Records) rows(calibration string, e Evaluated) Document[[]byte] {
	return Document[[]byte]{r.Store, strings.TrimSuffix(evaluationKey(calibration, e.At), ".json") + rowsSuffix}
}

const rowsSuffix = ".rows.json"

// PutEvaluation adds an evaluation, with its cases, to those of a calibration.
func (r Records) PutEvaluation(ctx context.Context, calibration string, e Evaluated, rows []api.Row) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(rows); err != nil {
		return err
	}
	if err := r.rows(calibration, e).Put(ctx, encoded.Bytes()); err != nil {
		return err
	}
	return Document[Evaluated]{r.Store, evaluationKey(calibration, e.At)}.Put(ctx, e)
}

// EvaluatedRows reads the cases of an evaluation. One that version 1 stored has none.
func (r Records) EvaluatedRows(ctx context.Context, calibration string, e Evaluated) (rows []api.Row, err error) {
	encoded, err := r.rows(calibration, e).Get(ctx)
	if IsMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&rows)
	return rows, err
}

// Evaluations reads every evaluation of a calibration, under any targets, newest first.
func (r Records) Evaluations(ctx context.Context, calibration string) ([]Evaluated, error) {
	var all []Evaluated
	format1 := calibrationPrefix + calibration + "/evaluations/"
	for _, prefix := range []string{format1, evaluationPrefix + calibration + "/"} {
		for entry, err := range r.Store.List(ctx, prefix, "") {
			if err != nil {
				return nil, err
			}
			if strings.HasSuffix(entry.Key, rowsSuffix) {
				continue
			}
			e, err := Document[Evaluated]{r.Store, entry.Key}.Get(ctx)
			if IsLost(err) { // "suffice check" reports it
				continue
			}
			if err != nil {
				return nil, err
			}
			e.ID = Digest(entry.Key)[:8]
			if prefix == format1 {
				e.At, e.Spec = entry.Modified.UTC(), conformal.Spec{Alpha: e.Alpha, Guarantee: e.Guarantee}
				for _, t := range e.Targets {
					e.Spec.Targets = append(e.Spec.Targets, t.Target)
				}
			}
			all = append(all, e)
		}
	}
	slices.SortStableFunc(all, func(a, b Evaluated) int { return b.At.Compare(a.At) })
	return all, nil
}
