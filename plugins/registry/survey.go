package registry

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// The limits of a package, which mostly catch a folder that holds data as well.
const (
	maxFiles = 50_000
	maxBytes = 64 << 30
	maxDepth = 32 // which a loop of links soon reaches
)

// A survey finds the files of a plugin's folder that belong in its package. It follows links, since weights often are one.
type survey struct {
	root     string
	manifest *Manifest
	cacheDir string

	names []string
	bytes int64
	parts map[string]int64 // the bytes in each file or folder at the top
}

func (s *survey) walk(folder string) error {
	entries, err := os.ReadDir(filepath.Join(s.root, folder))
	if err != nil {
		return input.Errorf("%w", err)
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if s.manifest.ignores(name) {
			continue
		}
		full := filepath.Join(s.root, name)
		info, err := os.Stat(full)
		switch {
		case err != nil || strings.Count(name, "/") > maxDepth:
			return input.Errorf("%s is a broken link or a loop of links; mend it, or list it under `ignore` in %s", full, ManifestName)
		case info.IsDir() && !isEnvironment(full) && !strings.HasPrefix(s.cacheDir+string(filepath.Separator), full+string(filepath.Separator)):
			err = s.walk(name)
		case info.Mode().IsRegular():
			s.names, s.bytes = append(s.names, name), s.bytes+info.Size()
			top, _, _ := strings.Cut(name, "/")
			s.parts[top] += info.Size()
		}
		if err != nil {
			return err
		}
		if len(s.names) > maxFiles || s.bytes > maxBytes {
			return input.Errorf("%s holds over %d files or %d GiB, counting up to %s; list what the plugin does not need under `ignore` in %s",
				s.root, maxFiles, maxBytes>>30, name, ManifestName)
		}
	}
	return nil
}

// announce names what makes a package large, which is as often old checkpoints or patients' scans as it is weights.
func (s *survey) announce(log io.Writer) {
	const large = 100e6
	if s.bytes < large {
		return
	}
	names := slices.SortedFunc(maps.Keys(s.parts), func(a, b string) int { return cmp.Or(cmp.Compare(s.parts[b], s.parts[a]), cmp.Compare(a, b)) })
	var largest []string
	for _, name := range names[:min(len(names), 5)] {
		if len(largest) == 0 || s.parts[name] >= large/10 {
			largest = append(largest, fmt.Sprintf("%s (%.0f MB)", name, float64(s.parts[name])/1e6))
		}
	}
	fmt.Fprintf(log, "Copying %s. List what the plugin does not need under `ignore` in %s.\n", strings.Join(largest, ", "), ManifestName)
}

// isEnvironment reports whether a folder is a virtual or a conda environment.
func isEnvironment(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

// globOf takes the spellings of .gitignore. A pattern holds at any depth, unless it starts with / or ./.
func globOf(pattern string) (glob string, atTop bool) {
	glob = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(pattern, `\`, "/"), "**/"), "/**")
	return strings.TrimPrefix(path.Clean(glob), "/"), strings.HasPrefix(strings.TrimPrefix(glob, "."), "/")
}

// ignores reports whether a file or folder, given by its slash-separated path, stays out of the package.
// Hidden ones always do: that is where version control, environments and secrets are.
func (m *Manifest) ignores(name string) bool {
	return slices.ContainsFunc(append([]string{".*", "__pycache__", "*~", "Thumbs.db"}, m.Ignore...), func(pattern string) bool {
		glob, atTop := globOf(pattern)
		for rest, deeper := name, true; deeper; _, rest, deeper = strings.Cut(rest, "/") {
			if matched, _ := path.Match(glob, rest); matched || atTop {
				return matched
			}
		}
		return false
	})
}
