package program

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func manual() map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "sdk/*/*.md", "examples/*.md", "examples/*/*.md"} {
		for _, path := range fixture.Must(filepath.Glob(filepath.Join(fixture.Root(), pattern))) {
			pages[path] = string(fixture.Must(os.ReadFile(path)))
		}
	}
	return pages
}

func TestTheManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	commands, flags := regexp.MustCompile("(?m)(?:^ *(?:\\$ )?|`)suffice ([a-z][^`#|&;\n]*)"), regexp.MustCompile(`--([a-z][a-z-]*)`)
	code, found := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), 0
	root := New(nil).Commands()
	root.InitDefaultCompletionCmd()
	for path, text := range manual() {
		for _, match := range commands.FindAllStringSubmatch(strings.Join(code.FindAllString(text, -1), "\n"), -1) {
			found++
			cmd, _, err := root.Find(strings.Fields(match[1]))
			if err != nil {
				t.Errorf("%s: %q: %v", path, match[1], err)
				continue
			}
			for _, flag := range flags.FindAllStringSubmatch(match[1], -1) {
				if cmd.Flag(flag[1]) == nil && flag[1] != "help" {
					t.Errorf("%s: %q has no flag %s", path, match[1], flag[0])
				}
			}
		}
	}
	if found < 50 {
		t.Errorf("only %d commands were found", found)
	}
}

func TestTheManualListsEveryCommand(t *testing.T) {
	page := manual()[filepath.Join(fixture.Root(), "docs", "commands.md")]
	for _, cmd := range New(nil).Commands().Commands() {
		if !cmd.Hidden && !regexp.MustCompile("`"+cmd.Name()+"[` ]").MatchString(page) {
			t.Errorf("docs/commands.md lacks %s", cmd.Name())
		}
	}
}
