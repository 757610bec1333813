package round_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/sdk/input"
)

func TestALatin1NameIsNamed(t *testing.T) {
	folder := t.TempDir()
	if err := round.CheckNames(folder); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "caf\xe9.h5"), nil, 0o600); err != nil {
		t.Skip("this file system takes no such name")
	}
	if err := round.CheckNames(folder); !input.IsError(err) || !strings.Contains(err.Error(), `caf\xe9.h5`) {
		t.Errorf("got %v", err)
	}
}
