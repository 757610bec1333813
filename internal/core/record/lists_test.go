package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
)

func TestLongListsShowTheirDifference(t *testing.T) {
	var was []string
	for i := range 60 {
		was = append(was, fmt.Sprintf(`"rx%02d"`, i))
	}
	list := func(items []string) record.Fingerprint {
		return record.Fingerprint{"sensors": "[" + strings.Join(items, ",") + "]"}
	}
	for want, now := range map[string][]string{
		`sensors has gained "mast", and has lost "rx59"`:                 slices.Concat(was[:59], []string{`"mast"`}),
		`sensors is in another order: item 59 is "rx59", but was "rx58"`: slices.Concat(was[:58], []string{was[59], was[58]}),
	} {
		if got := list(now).Differences(list(was)); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
