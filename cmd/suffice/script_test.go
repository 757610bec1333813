package main

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
)

func TestMain(m *testing.M) {
	service.AuditDraw = func() float64 { return 0.99 } // a script cannot allow for a run that chance audits
	fixture.Overlap()
	testscript.Main(m, map[string]func(){"suffice": main, "phantoms": phantoms, "campus": campus, "truths": truths, "problem": problem})
}

// phantoms DIR SUBJECTS SEED writes scans of one slice.
func phantoms() {
	subjects, seed := fixture.Must(strconv.Atoi(os.Args[2])), fixture.Must(strconv.ParseUint(os.Args[3], 10, 64))
	if err := phantom.Write(os.Args[1], subjects, 1, seed); err != nil {
		panic(err)
	}
}

// TestScripts covers the commands that need a Temporal server.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, fixture.Scripts(filepath.Join("testdata", "script")))
}
