package survey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

func expectProposal(t *testing.T, path string, wanted ...string) string {
	t.Helper()
	text := protocol.Proposal(fixture.Must(survey.Propose(t.Context(), plugin.ProposeRequest{Data: path}))).Text("survey", conformal.Bounds)
	fixture.Must(protocol.Parse("proposed", strings.NewReader(text)))
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
	return text
}

func TestProposeIndoors(t *testing.T) {
	for _, absent := range []string{"100", "0", "-110", "-999", ""} {
		text := "X (m),Y (m),Floor,\"AP: \"\"1\"\" #a\",AP2,AP3\n"
		for i := range 200 {
			second := fmt.Sprint(-40 - i%57)
			if i%3 == 0 {
				second = absent
			}
			text += fmt.Sprintf("%d,%d,0,%d,%s,%s\n", i%40, i/40, -35-i%61, second, absent)
		}
		proposed := expectProposal(t, write(t, text), "coordinates: metres", "3 sensors, with 44 %", "ground: area", `"AP: \"1\" #a", "AP2", "AP3"`, `is completed: "AP3"`, "200 rows in 200 groups", "distance <= 5]", "rounds: [1, 2]")
		if got := strings.Contains(proposed, "missing: ["+absent+"]"); got != (absent != "") {
			t.Errorf("for the placeholder %q:\n%s", absent, proposed)
		}
	}
}

func TestProposeForPOWDER(t *testing.T) {
	july := expectProposal(t, fixture.Shared(t, "data/rf/powder/july.csv"), "3678 rows in 368 groups", "16 sensors", "ground: anywhere", "distance <= 300]")
	if strings.Contains(july, "missing: [") {
		t.Errorf("no reading is missing in\n%s", july)
	}
	expectProposal(t, fixture.Shared(t, "data/rf/powder/single_tx_sample.csv"),
		"1002 rows in 101 groups", "missing: [-101]", `position: ["tx_x_coord", "tx_y_coord"]`, "coordinates: degrees", `stay put: "bus-6186_rss"`)
}
