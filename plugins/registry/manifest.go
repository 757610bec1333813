package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
	// Unchecked are files and folders outside its own that a Python plugin may read, though its digest does not cover them.
	Unchecked []string `json:"unchecked,omitempty"`
}

const (
	defaultStartup = 30 * time.Minute
	maxProcesses   = 256
)

var errStartup = errors.New("`startup` must be a time such as 90s or 45m")

func readManifest(dir string) (Manifest, error) {
	file := filepath.Join(dir, ManifestName)
	text, err := readText(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Manifest{}, input.Errorf("%s has no %s; give the folder of a plugin, such as one that `suffice plugin new` wrote", dir, ManifestName)
	}
	m := Manifest{Processes: 1, Startup: defaultStartup}
	if err == nil {
		err = m.parse(text)
	}
	if err == nil {
		err = m.check(dir)
	}
	if err != nil {
		return Manifest{}, input.Errorf("%s: %w", file, err)
	}
	return m, nil
}

func readText(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	}
	return text, err
}

func (m *Manifest) parse(text []byte) error {
	text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
	var given map[string]any
	if err := yaml.Unmarshal(text, &given); err != nil {
		return fmt.Errorf("write lines of `key: value`, indent with spaces, and put patterns and Windows paths in single quotes: %w", err)
	}
	if _, err := time.ParseDuration(fmt.Sprint(given["startup"])); given["startup"] != nil && err != nil {
		return errStartup
	}
	keys := []string{"python", "go", "command", "interpreter", "processes", "startup", "env", "ignore", "unchecked"}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(keys, key) {
			return input.Unknown("key", key, keys)
		}
		if _, isText := given[key].(string); isText && slices.Contains([]string{"command", "env", "ignore", "unchecked"}, key) {
			return input.Errorf("`%s` must be a list, as in `%[1]s: [first, second]`", key)
		}
	}
	return yaml.Unmarshal(text, m)
}

func (m *Manifest) check(dir string) error {
	ways := slices.DeleteFunc([]int{len(m.Python), len(m.Go), len(m.Command)}, func(n int) bool { return n == 0 })
	switch {
	case len(ways) != 1:
		return errors.New("give exactly one of `python: SCRIPT`, `go: PACKAGE` and `command: [PROGRAM, ...]`")
	case (m.Interpreter != "" || len(m.Unchecked) > 0) && m.Python == "":
		return errors.New("`interpreter` and `unchecked` go only with `python`")
	case m.Processes < 1 || m.Processes > maxProcesses:
		return input.Errorf("`processes` must be from 1 to %d", maxProcesses)
	case m.Startup < time.Millisecond:
		return errStartup
	}
	if entry := m.Python + m.Go; entry != "" {
		if _, err := os.Stat(filepath.Join(dir, entry)); err != nil || !filepath.IsLocal(entry) {
			return input.Errorf("%s is not in the plugin's folder", entry)
		}
	}
	if i := slices.IndexFunc(m.Env, launch.Reserved); i >= 0 {
		return input.Errorf("`env` may not name %s, which can hold the host's own keys; pass a copy under another name", m.Env[i])
	}
	if slices.ContainsFunc(m.Env, func(name string) bool { return strings.ContainsAny(name, "=*") }) {
		return errors.New("`env` takes only whole names; the values are those of the process that starts the plugin")
	}
	for _, pattern := range m.Ignore {
		glob, _ := globOf(pattern)
		if _, err := path.Match(glob, ""); err != nil || strings.Contains(glob, "**") || strings.HasPrefix(glob, "!") {
			return input.Errorf("`ignore` cannot take %q; give names, paths within the folder, or patterns such as \"*.ckpt\"", pattern)
		}
	}
	if m.Python != "" && m.ignores(path.Clean(filepath.ToSlash(m.Python))) {
		return input.Errorf("%s is hidden or ignored, so the plugin would lack it", m.Python)
	}
	return nil
}
