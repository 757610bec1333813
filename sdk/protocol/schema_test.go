package protocol

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"
)

func TestTheSchemaHasEveryKey(t *testing.T) {
	var schema struct{ Properties map[string]any }
	text, err := os.ReadFile("../../docs/protocol.schema.json")
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	got, want := slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(new(Protocol).readers()))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the schema has %q, and the parser %q: %v", got, want, err)
	}
}
