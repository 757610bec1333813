package service_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

func (s *site) differences(id string, copied []byte) string {
	return strings.Join(fixture.Must(s.Verify(s.Context(), id, copied)).Differences, "; ")
}

// whileHolding gives a key another value, or none, for the length of a check.
func (s *site) whileHolding(key string, value []byte, check func()) {
	ctx, store := s.Context(), s.Records.Store
	original := fixture.Must(store.Get(ctx, key))
	if value == nil {
		s.must(store.Delete(ctx, key))
	} else {
		s.must(store.Put(ctx, key, value))
	}
	check()
	s.must(store.Put(ctx, key, original))
}

// forgeries changes each number, text and list within a JSON value in turn, and leaves out each key.
func forgeries(value any) (forged []any) {
	switch v := value.(type) {
	case float64:
		return []any{v*(1+1e-6) + 1e-6, v + 1}
	case string:
		return []any{strings.NewReplacer("0", "1", "1", "0", "e", "a", "o", "e").Replace(v)}
	case bool:
		return []any{!v}
	case []any:
		for i := range v {
			for _, item := range forgeries(v[i]) {
				forged = append(forged, slices.Replace(slices.Clone(v), i, i+1, item))
			}
		}
		return append(forged, append(slices.Clone(v), v[0]))
	case map[string]any:
		for key := range v {
			without := maps.Clone(v)
			delete(without, key)
			forged = append(forged, without)
			for _, item := range forgeries(v[key]) {
				changed := maps.Clone(v)
				changed[key] = item
				forged = append(forged, changed)
			}
		}
	}
	return forged
}

func sealed(body []byte) []byte {
	return fmt.Appendf(nil, `{"format":%d,"sha256":"%x","body":%s}`, record.Format, sha256.Sum256(body), body)
}

func TestVerifyChecksEveryFieldAndBlob(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	for id, command := range map[string]record.Command{"approved": record.Approve, "refused": record.Refuse} {
		s.await(s.start(id, 0, adding("approve: true")...), record.AwaitingApproval)
		s.must(s.Control(ctx, id, command, "operator"))
		s.wait(id)
	}
	s.wait(s.start("audited", 1, adding("shadow: true")...))
	store := copyOf(ctx, s.Records.Store)
	s.must(s.Close())
	s.reopen(store)

	for _, id := range []string{"approved", "refused", "audited"} {
		key, text := "runs/"+id+"/certificate.json", fixture.Must(json.Marshal(s.wait(id)))
		if got := s.differences(id, append([]byte("\uFEFF"), text...)); got != "" {
			t.Errorf("%s: the true certificate gave: %s", id, got)
		}
		var fields any
		s.must(json.Unmarshal(text, &fields))
		var texts [][]byte
		for _, forged := range forgeries(fields) {
			if forged := fixture.Must(json.Marshal(forged)); string(forged) != string(fixture.Must(json.Marshal(fields))) {
				texts = append(texts, forged)
			}
		}
		for _, first := range []string{`"outcome":"failed"`, `"OUTCOME":"failed"`, `"approved":true`} {
			texts = append(texts, []byte("{"+first+","+string(text[1:])))
		}
		for i, forged := range texts {
			s.whileHolding(key, sealed(forged), func() {
				if s.differences(id, nil) == "" {
					t.Errorf("the store passed with %s", forged)
				}
			})
			if i >= len(texts)-4 && s.differences(id, forged) == "" {
				t.Errorf("a file passed with %s", forged)
			}
		}
		for entry := range store.List(ctx, "runs/"+id+"/blobs/", "") {
			for _, value := range [][]byte{nil, []byte("rot")} {
				s.whileHolding(entry.Key, value, func() {
					if got := s.differences(id, nil); !strings.Contains(got, entry.Key) {
						t.Errorf("%s as %q gave %q", entry.Key, value, got)
					}
				})
			}
		}
	}
}

func TestVerifyChecksWhatItCanOnceAPluginHasChanged(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	s.wait(s.start("scan", 0))
	for i, name := range map[int]string{0: "order", 2: "average", 3: "error"} {
		changed := slices.Clone(toys)
		changed[i].Info.Version += ".1"
		later := service.New(s.Home, s.Records.Store, service.Options{Builtins: changed})
		if v := fixture.Must(later.Verify(ctx, "scan", nil)); !v.Matches || len(v.Unchecked) != 1 || !strings.Contains(v.Unchecked[0], name) {
			t.Errorf("with another %s: %+v", name, v)
		}
		s.must(later.Close())
	}

	// A forger who makes the records agree with each other still has the samples against them.
	h := fixture.Must(s.History(ctx, "scan"))
	last := h.Rounds[len(h.Rounds)-1]
	estimate := &last.Assessment.Reading.Estimates[0]
	estimate.Raw += conformal.Number(0.1 * float64(estimate.Spread))
	s.must(h.Run.Assessment(last.Round).Put(ctx, *last.Assessment))
	s.must(h.Run.Certificate().Put(ctx, fixture.Must(h.Derive(ctx))))
	if got := s.differences("scan", nil); !strings.Contains(got, "its stored samples give") {
		t.Errorf("a tighter bound gave %q", got)
	}
}
