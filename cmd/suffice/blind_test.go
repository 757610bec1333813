package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// TestARunSeesOnlyWhatItAcquired drives the commands from Python, on fastMRI-layout files that h5py writes.
func TestARunSeesOnlyWhatItAcquired(t *testing.T) {
	t.Parallel()
	script, dir := fixture.Must(filepath.Abs(filepath.Join("testdata", "blind.py"))), t.TempDir()
	cmd := exec.CommandContext(t.Context(), fixture.Python(t, "numpy", "h5py", "skimage"), script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SUFFICE_HOME="+filepath.Join(dir, "home"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
