package dir_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/suffice-acq/suffice/sdk/ram"
	"github.com/suffice-acq/suffice/storage"
)

func TestAValueThatCannotFitIsRefused(t *testing.T) {
	root := t.TempDir()
	store := storage.MarkOutages(open(t, root))
	if err := store.Put(t.Context(), "sparse", nil); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(filepath.Join(root, "sparse"), 8<<40); err != nil {
		t.Skip("this file system has no sparse files:", err)
	}
	if _, err := store.Get(t.Context(), "sparse"); !errors.Is(err, ram.ErrShort) || errors.Is(err, storage.ErrOutage) {
		t.Errorf("got %v", err)
	}
}
