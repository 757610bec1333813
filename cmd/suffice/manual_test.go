package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// TestTheManual types the commands of the manual. Each script lays out the files that a page speaks of, and then says
//
//	manual PAGE[#ANCHOR] [OLD NEW]...
//
// to run the sh blocks of that page or section in one shell. Each OLD is replaced first, as to make a job smaller or to
// use one of the free ports $PORT1 and $PORT2. What the blocks leave in the background is ended.
// $TORCH is the folder of the Python that has PyTorch, if one does.
func TestTheManual(t *testing.T) {
	t.Parallel()
	scripts := fixture.Scripts(filepath.Join("testdata", "manual"))
	setup := scripts.Setup
	scripts.Setup = func(env *testscript.Env) error {
		ports := fixture.FreePorts(t, 2)
		env.Setenv("PORT1", ports[0])
		env.Setenv("PORT2", ports[1])
		torchrun, _ := exec.LookPath("torchrun")
		env.Setenv("TORCH", filepath.Dir(torchrun))
		return setup(env)
	}
	scripts.Cmds["manual"] = func(ts *testscript.TestScript, _ bool, args []string) {
		scripts.Cmds["needs"](ts, false, []string{"bash"})
		var script string
		for _, block := range blocksOf(args[0]) {
			script += block.commands
		}
		if script == "" {
			ts.Fatalf("%s has no sh block", args[0])
		}
		for i := 1; i < len(args); i += 2 {
			if !strings.Contains(script, args[i]) {
				ts.Fatalf("%s does not say %q", args[0], args[i])
			}
			script = strings.ReplaceAll(script, args[i], args[i+1])
		}
		ts.Check(ts.Exec("bash", "-e", "-o", "pipefail", "-c", "trap 'kill $(jobs -p) 2>/dev/null || :; wait' EXIT\n"+script))
	}
	testscript.Run(t, scripts)
}

// A block is a fenced piece of shell, and the anchor of the heading above it.
type block struct{ place, commands string }

var (
	headingOrFence = regexp.MustCompile("(?ms)^#+ ([^\n]*)|^```(\\w*)\n(.*?)^```")
	notInAnchors   = regexp.MustCompile(`[^\pL\pN _-]`)
)

// blocksOf gives the sh blocks of PAGE or PAGE#ANCHOR.
func blocksOf(place string) (blocks []block) {
	page, _, _ := strings.Cut(place, "#")
	here := page
	for _, match := range headingOrFence.FindAllStringSubmatch(string(fixture.Must(os.ReadFile(filepath.Join(fixture.Root(), page)))), -1) {
		if match[1] != "" {
			here = page + "#" + anchorOf(match[1])
		} else if match[2] == "sh" && (place == page || place == here) {
			blocks = append(blocks, block{here, match[3]})
		}
	}
	return blocks
}

func TestEveryCommandOfTheManualIsRun(t *testing.T) {
	run := map[block]bool{}
	for _, path := range fixture.Must(filepath.Glob(filepath.Join("testdata", "manual", "*.txtar"))) {
		for _, match := range regexp.MustCompile(`(?m)^manual ('?)([^' \n]+)`).FindAllStringSubmatch(string(fixture.Must(os.ReadFile(path))), -1) {
			if strings.Contains(match[2], "#") && match[1] == "" {
				t.Errorf("%s: quote %s, or its # starts a comment", path, match[2])
			}
			for _, b := range blocksOf(match[2]) {
				run[b] = true
			}
		}
	}
	for _, page := range pages() {
		for _, b := range blocksOf(page) {
			if !run[b] {
				t.Errorf("no script runs %s:\n%s", b.place, b.commands)
			}
		}
		if indented := regexp.MustCompile(`(?m)^    suffice .*`).Find(fixture.Must(os.ReadFile(filepath.Join(fixture.Root(), page)))); indented != nil {
			t.Errorf("%s: put %q in an sh block", page, indented)
		}
	}
}
