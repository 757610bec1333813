package protocol_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

func TestTheUsersSettingsEndUpInAnyProposal(t *testing.T) {
	for _, instrument := range []string{
		"instrument: mine  # kept",
		"instrument: {use: mine, names: [a, b], views: 3}  # kept",
		"instrument:\n  use: mine  # kept\n  names: [  # gone\n    a,\n    ]\n  views: 3",
	} {
		proposal := protocol.Proposal{Pipeline: instrument + "\nsampler: s\npolicy: order\nrounds: [1, 2]", Targets: []string{"nmse <= 1"}, Alpha: 0.1}
		text, p, err := proposal.Complete("test", conformal.Bounds, map[string]any{"views": 9, "names": []string{"$1: }#"}})
		if err != nil {
			t.Fatalf("%s: %v", instrument, err)
		}
		if got := fmt.Sprint(p.Instrument.Name, p.Instrument.Settings); got != "minemap[names:[$1: }#] views:9]" || !strings.Contains(text, "# kept") {
			t.Errorf("got %s from\n%s", got, text)
		}
	}
}
