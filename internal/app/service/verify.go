package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/strictjson"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A Verification says whether a certificate follows from the run's stored artifacts.
type Verification struct {
	ID          string   `json:"id"`
	Matches     bool     `json:"matches"`
	Differences []string `json:"differences"`
	// Unchecked says what could not be derived again, as when a plugin has changed since.
	Unchecked []string `json:"unchecked"`
}

// Verify derives a certificate again: every field from the run's records, the rule from the calibration's scores, and
// each round from its measurements. If a copy of the certificate is given, it must say just what the stored one does.
func (s *Service) Verify(ctx context.Context, id string, copied []byte) (Verification, error) {
	v := verifier{Service: s, Verification: Verification{ID: id, Differences: []string{}, Unchecked: []string{}}}
	err := v.verify(ctx, copied)
	if record.IsLost(err) {
		v.differ("%v", err)
		err = nil
	}
	v.Matches = len(v.Differences) == 0
	return v.Verification, err
}

type verifier struct {
	*Service
	Verification
	history *record.History
}

func (v *verifier) differ(format string, args ...any) {
	v.Differences = append(v.Differences, fmt.Sprintf(format, args...))
}

func (v *verifier) skip(format string, args ...any) {
	v.Unchecked = append(v.Unchecked, fmt.Sprintf(format, args...))
}

func (v *verifier) verify(ctx context.Context, copied []byte) (err error) {
	if v.history, err = v.History(ctx, v.ID); err != nil {
		return err
	}
	if v.history.Certificate == nil {
		return refuse(ErrConflict, "the run %q has no certificate yet", v.ID)
	}
	stored, err := v.storedFields(ctx)
	if stored == nil {
		return err
	}
	if copied != nil {
		if err := v.compareCopy(copied, stored); err != nil {
			return err
		}
	}
	damages, err := v.history.Damages(ctx)
	for _, damage := range damages {
		v.differ("%s: %s", damage.Key, damage.Problem)
	}
	if err != nil || len(damages) > 0 {
		return err
	}
	if err := v.compareDerived(ctx, stored); err != nil {
		return err
	}
	return v.verifyRounds(ctx)
}

// storedFields reads the stored certificate without Go's tolerance, since another program may read it otherwise.
func (v *verifier) storedFields(ctx context.Context) (map[string]any, error) {
	text, err := v.history.Run.Certificate().Text(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := strictjson.Parse(text)
	if err != nil {
		v.differ("the stored certificate: %v", err)
		return nil, nil
	}
	envelope, _ := parsed.(map[string]any)
	body, _ := envelope["body"].(map[string]any)
	if keys := slices.Sorted(maps.Keys(envelope)); body == nil || !slices.Equal(keys, []string{"body", "format", "sha256"}) {
		v.differ("the stored certificate is wrapped in the keys %.40q", keys)
		return nil, nil
	}
	return body, nil
}

func (v *verifier) compareCopy(text []byte, stored map[string]any) error {
	copied, err := strictjson.Parse(text)
	if errors.Is(err, strictjson.ErrRepeated) {
		v.differ("the file: %v", err)
		return nil
	}
	if err != nil {
		return input.Errorf("reading the certificate: %w", err)
	}
	for _, d := range strictjson.Compare(copied, stored, 0) {
		v.differ("the file differs from the stored certificate: %s is %s, and not %s", d.Path, d.Got, d.Want)
	}
	return nil
}

// roundOff allows for another processor's arithmetic on the same stored numbers.
const roundOff = 1e-12

func (v *verifier) compareDerived(ctx context.Context, stored map[string]any) error {
	derive := v.history.Derive
	if v.history.EndedInFormat1() {
		derive = v.history.DeriveFormat1
		v.skip("its times and its reason, which format 1 kept nowhere else")
	}
	certificate, err := derive(ctx)
	if err != nil {
		return err
	}
	text, err := json.Marshal(certificate)
	if err != nil {
		return err
	}
	var derived map[string]any
	if err := json.Unmarshal(text, &derived); err != nil {
		return err
	}
	if v.history.EndedInFormat1() {
		maps.DeleteFunc(derived, func(field string, _ any) bool { return !slices.Contains(record.Format1Fields, field) })
	}
	for _, d := range strictjson.Compare(stored, derived, roundOff) {
		v.differ("its %s is %s, but the run's records give %s", d.Path, d.Got, d.Want)
	}
	return nil
}
