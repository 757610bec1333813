package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/cmd/suffice/program"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"suffice": func() { os.Exit(program.New(nil).Main()) }})
}

// TestScripts covers the commands that need no Temporal server. The others are tested in cmd/suffice.
func TestScripts(t *testing.T) {
	testscript.Run(t, fixture.Scripts(filepath.Join("testdata", "script")))
}
