package plugintest

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// Test runs the suite on a plugin written in Go, and fails t with what to change. The subject needs no Start:
// the test's program is started again to run this one test, and then Test serves the plugin instead.
// So call it once in a test or subtest, before anything slow.
func Test(t *testing.T, definition plugin.Definition, subject Subject) Report {
	t.Helper()
	if os.Getenv(pluginv1.Handshake.MagicCookieKey) != "" {
		plugin.Serve(definition)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	only := "-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	subject.Start = launch.Command{Args: []string{self, only}}.Start
	subject.Log = func(line string) { t.Log(line) }
	report := Check(t.Context(), subject)
	for _, r := range report.Results {
		if t.Logf("%s: %s. %s", r.Status, r.Check, r.Detail); r.Status == Fail {
			t.Fail()
		}
	}
	return report
}
