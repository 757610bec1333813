package registry

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
)

// ManifestName is the file that makes a folder a plugin.
const ManifestName = "plugin.yaml"

// A Manifest says how the plugin in a folder is started. What the plugin is, it declares itself.
type Manifest struct {
	// Exactly one of these three is set.
	Python  string   `json:"python,omitempty"`  // the script
	Go      string   `json:"go,omitempty"`      // the main package
	Command []string `json:"command,omitempty"` // any other program, then its arguments

	// Interpreter is the Python to use as it is. Without it the plugin gets an environment of its own.
	Interpreter string        `json:"interpreter,omitempty"`
	Processes   int           `json:"processes,omitempty"` // the most to start, if one takes only one call at a time
	Startup     time.Duration `json:"startup,omitempty"`   // the time limit for the handshake and for loading
	Env         []string      `json:"env,omitempty"`       // the names of further variables to let through
	Ignore      []string      `json:"ignore,omitempty"`    // patterns of files and folders to leave out
}

const (
	defaultStartup = 30 * time.Minute
	maxProcesses   = 256
)

func readManifest(dir string) (Manifest, error) {
	file := filepath.Join(dir, ManifestName)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, input.Errorf("%s has no %s; give the folder of a plugin, such as one that `suffice plugin new` wrote", dir, ManifestName)
	}
	m := Manifest{Processes: 1, Startup: defaultStartup}
	if err == nil {
		err = m.parse(bytes.TrimPrefix(text, []byte("\ufeff")))
	}
	if err == nil {
		err = m.check(dir)
	}
	if err != nil {
		return Manifest{}, input.Errorf("%s: %w", file, err)
	}
	return m, nil
}

func (m *Manifest) parse(text []byte) error {
	var given map[string]any
	if err := yaml.Unmarshal(text, &given); err != nil {
		return err
	}
	keys := []string{"python", "go", "command", "interpreter", "processes", "startup", "env", "ignore"}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(keys, key) {
			return input.Unknown("key", key, keys)
		}
	}
	return yaml.Unmarshal(text, m)
}

func (m *Manifest) check(dir string) error {
	ways := slices.DeleteFunc([]int{len(m.Python), len(m.Go), len(m.Command)}, func(n int) bool { return n == 0 })
	switch {
	case len(ways) != 1:
		return errors.New("give exactly one of `python: SCRIPT`, `go: PACKAGE` and `command: [PROGRAM, ...]`")
	case m.Interpreter != "" && m.Python == "":
		return errors.New("`interpreter` goes only with `python`")
	case m.Processes < 1 || m.Processes > maxProcesses:
		return input.Errorf("`processes` must be from 1 to %d", maxProcesses)
	case m.Startup < time.Millisecond:
		return errors.New("`startup` must be a time such as 90s or 45m")
	}
	if entry := m.Python + m.Go; entry != "" {
		if _, err := os.Stat(filepath.Join(dir, entry)); err != nil || !filepath.IsLocal(entry) {
			return input.Errorf("%s is not in the plugin's folder", entry)
		}
	}
	if i := slices.IndexFunc(m.Env, launch.Reserved); i >= 0 {
		return input.Errorf("`env` may not name %s, which can hold the host's own keys; pass a copy under another name", m.Env[i])
	}
	for _, pattern := range m.Ignore {
		if _, err := path.Match(pattern, ""); err != nil {
			return input.Errorf("`ignore` has the malformed pattern %q", pattern)
		}
	}
	return nil
}

// ignores reports whether a file or folder, given by its slash-separated path, stays out of the package.
// Hidden ones always do: that is where version control, environments and secrets are.
func (m *Manifest) ignores(name string) bool {
	return slices.ContainsFunc(append([]string{".*", "__pycache__", "*~"}, m.Ignore...), func(pattern string) bool {
		whole, _ := path.Match(path.Clean(pattern), name)
		base, _ := path.Match(path.Clean(pattern), path.Base(name))
		return whole || base
	})
}
