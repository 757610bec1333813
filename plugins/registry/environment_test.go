package registry

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnEnvironmentIsSharedOnlyIfPipReadsNoOtherFile(t *testing.T) {
	r, dir := New(nil, nil, t.TempDir()), t.TempDir()
	for text, shared := range map[string]bool{
		"# a/b\nnumpy\r\njax[cpu] >=0.4, <1  # why\n":                                      true,
		"--extra-index-url https://example.org/cpu\ntorch==2.1+cpu \\\n  --hash=sha256:00": true,
		"-f wheels": false, "./lib": false, ".": false, "-r base.txt": false, "lib-1.tar.gz": false, "lib @ file:lib": false,
	} {
		if err := os.WriteFile(filepath.Join(dir, requirements), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		before, after := Package{Files: []File{{SHA256: "old"}}}, Package{Files: []File{{SHA256: "new"}}}
		if (r.environmentDir(before, dir, nil) == r.environmentDir(after, dir, nil)) != shared {
			t.Errorf("with %q, sharing must be %v", text, shared)
		}
	}
}
