package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

var link = regexp.MustCompile(`\]\(([^):]+)\)`) // one with a colon leads out of the project

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	root := os.DirFS(fixture.Root())
	for _, page := range pages() {
		for _, match := range link.FindAllSubmatch(fixture.Must(fs.ReadFile(root, page)), -1) {
			file, anchor, _ := strings.Cut(string(match[1]), "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(fixture.Must(fs.ReadFile(root, target))), anchor) {
				t.Errorf("%s: %s has no heading %q", page, target, anchor)
			}
		}
	}
}

// pages lists the manual, and the pages that stand beside the files that they describe.
func pages() (all []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "deploy/*.md", "sdk/*/*.md", "examples/*.md", "examples/*/*.md"} {
		all = append(all, fixture.Must(fs.Glob(os.DirFS(fixture.Root()), pattern))...)
	}
	return all
}

func anchorOf(heading string) string {
	return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func anchorsOf(page []byte) (anchors []string) {
	for _, match := range headingOrFence.FindAllSubmatch(page, -1) {
		anchors = append(anchors, anchorOf(string(match[1])))
	}
	return anchors
}
