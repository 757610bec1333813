// Package scaffold writes a working plugin to start from: its code, a test, a copy of the SDK, and a protocol with
// cases to try it on.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/suffice-acq/suffice/sdk"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

//go:embed templates
var templates embed.FS

// A Plugin says what to write.
type Plugin struct {
	Name        string
	Kind        plugin.Kind
	Language    string // "go" or "python"
	Interpreter string // the Python to use; empty for an environment of the plugin's own
}

// Write writes the plugin into dir, and overwrites nothing. It returns the name of the file to edit.
func (p Plugin) Write(dir string) (main string, err error) {
	if err := (plugin.Info{Name: p.Name, Version: "1", Kind: p.Kind, Models: []string{"linear/v1"}}).Validate(); err != nil {
		return "", err
	}
	if p.Interpreter != "" && p.Language != "python" {
		return "", input.Errorf("an interpreter goes only with a Python plugin")
	}
	var files map[string][]byte
	switch p.Language {
	case "go":
		main = "main.go"
		files, err = p.goFiles()
	case "python":
		main = "plugin.py"
		files, err = p.pythonFiles()
	default:
		err = input.Unknown("language", p.Language, []string{"go", "python"})
	}
	if err == nil {
		err = errors.Join(p.render(files, map[string]string{"plugin.yaml": "plugin.yaml", "protocol.yaml": "protocol.yaml"}), addCases(files, p.Kind))
	}
	if err != nil {
		return "", err
	}
	return main, save(dir, files)
}

// For is, as YAML, the name of this plugin if it is of the given kind, and otherwise that of a built-in. Templates call it.
func (p Plugin) For(kind plugin.Kind, builtin string) string {
	if p.Kind == kind {
		return fmt.Sprintf("%q", p.Name)
	}
	return builtin
}

func (p Plugin) pythonFiles() (map[string][]byte, error) {
	files, err := readAll(sdk.Python, "python/suffice", "suffice")
	return files, errors.Join(err, p.render(files, map[string]string{
		"plugin.py": fmt.Sprintf("python/%s.py.tmpl", p.Kind), "test_plugin.py": "python/test_plugin.py.tmpl", "requirements.txt": "python/requirements.txt",
	}))
}

func (p Plugin) goFiles() (map[string][]byte, error) {
	files, err := readAll(sdk.Go, ".", "suffice/sdk")
	// The plugin's go.mod pins what the SDK imports, so the copy's own need not.
	files["suffice/go.mod"] = []byte("module github.com/suffice-acq/suffice\n\ngo 1.26.8\n")
	return files, errors.Join(err, p.render(files, map[string]string{
		"main.go": fmt.Sprintf("go/%s.go.tmpl", p.Kind), "main_test.go": "go/main_test.go.tmpl", "go.mod": "go/go.mod.tmpl", "go.sum": "go/go.sum.tmpl",
	}))
}

// render adds files, each from the template that it is mapped to.
func (p Plugin) render(files map[string][]byte, sources map[string]string) error {
	for name, source := range sources {
		var text bytes.Buffer
		if err := template.Must(template.ParseFS(templates, "templates/"+source)).Execute(&text, p); err != nil {
			return err
		}
		files[name] = text.Bytes()
	}
	return nil
}

// readAll returns the files under root but for tests, by their paths under prefix.
func readAll(source fs.FS, root, prefix string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			files[path.Join(prefix, strings.TrimPrefix(name, root+"/"))], err = fs.ReadFile(source, name)
		}
		return err
	})
	return files, err
}

func save(dir string, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return input.Errorf("%s already exists; give --dir a new or empty folder", filepath.Join(dir, name))
		}
	}
	for _, name := range names {
		full := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(full), 0o777)
		if err == nil {
			err = os.WriteFile(full, files[name], 0o666)
		}
		if err != nil {
			return input.Errorf("%w; give --dir a folder that can be written", err)
		}
	}
	return nil
}
