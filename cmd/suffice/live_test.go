package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/internal/fixture"
)

// TestLiveScripts covers the MRD link. $ADDRESS is free to listen on, and is filled in in live.yaml.
func TestLiveScripts(t *testing.T) {
	scripts := fixture.Scripts(filepath.Join("testdata", "live"))
	setup := scripts.Setup
	scripts.Setup = func(env *testscript.Env) error {
		env.Setenv("ADDRESS", "127.0.0.1:"+fixture.FreePorts(t, 1)[0])
		path := filepath.Join(env.WorkDir, "live.yaml")
		text, err := os.ReadFile(path)
		return errors.Join(err, setup(env), os.WriteFile(path, []byte(os.Expand(string(text), env.Getenv)), 0o600))
	}
	testscript.Run(t, scripts)
}
