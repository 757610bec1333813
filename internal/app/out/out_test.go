package out_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/out"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func TestAFolderHoldsOneResultAndTheUsersOwnFiles(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "estimate.txt"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		result out.Result
		want   string
	}{
		{out.Result{
			Arrays: array.Bundle{"estimate": array.New([]float32{1, 2}, 1, 2)}, Certificate: []byte("{}"), Exported: plugin.Files{"dicom/1.dcm": nil},
		}, ".suffice-files certificate.json dicom estimate.npy estimate.png estimate.txt"},
		{out.Result{Arrays: array.Bundle{"estimate": array.Ints(1, 2)}, Exported: plugin.Files{"certificate.json": nil}}, "estimate.npy estimate.txt"},
	} {
		if err := c.result.Write(dir); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(fixture.Must(fs.Glob(os.DirFS(dir), "*")), " "); got != c.want {
			t.Errorf("the folder holds %s, want %s", got, c.want)
		}
	}
}
