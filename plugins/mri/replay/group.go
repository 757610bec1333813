package replay

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/split"
)

// leastSubjectFolders tells folders for subjects from those for sites, or for training and testing.
const leastSubjectFolders = 8

var (
	// bidsSubject is how BIDS names a subject, in folders and files.
	bidsSubject = regexp.MustCompile(`(?i)(?:^|[/_])(sub-[\pL\pN]+)(?:[/_.]|$)`)
	// oneSlice matches a file that is named after a volume and the number of a slice.
	oneSlice = regexp.MustCompile(`(?i)^(.*[^/])[_ -](?:slice|sl)[_ -]?\d+([^/]*)$`)
)

// groupBySubject joins the files of one subject. Where a file does not say whose it is, its path may.
// To join too many is the safe mistake: calibration then has fewer groups than it could.
func (r *instrument) groupBySubject(root string, files []listed) {
	paths := map[*listed]string{}
	for i := range files {
		f := &files[i]
		if id := cmp.Or(f.subject, f.visit); id != "" {
			f.group = opaque("subject", []byte(id))
		}
		if below, err := filepath.Rel(root, f.path); f.subject == "" && err == nil {
			paths[f] = filepath.ToSlash(below)
		}
	}
	// A group keeps the least of its members' names, so that it is the same wherever its files are moved together.
	depth, first, joined := subjectDepth(paths), map[string]string{}, split.Joined{}
	for f, path := range paths {
		subject := subjectIn(path, depth)
		first[subject] = cmp.Or(first[subject], f.group)
		joined.Join(first[subject], f.group)
	}
	for f := range paths {
		f.group = joined.Name(f.group)
	}
	if len(first) < len(paths) {
		r.log.Printf("%d files without a patient ID are, by their paths, of %d subjects; if each is another subject, set group: file", len(paths), len(first))
	}
}

// subjectIn is the part of a path that names its subject, or else all of it.
func subjectIn(path string, depth int) string {
	if match := bidsSubject.FindStringSubmatch(path); match != nil {
		return match[1]
	}
	if folder := folderAt(path, depth); folder != "" {
		return folder
	}
	if match := oneSlice.FindStringSubmatch(path); match != nil {
		return match[1] + "/" + match[2]
	}
	return path
}

// subjectDepth is the first level with enough folders for them to be subjects; 0 if there is none.
func subjectDepth(paths map[*listed]string) int {
	for depth := 1; ; depth++ {
		folders := map[string]bool{}
		for _, path := range paths {
			folders[folderAt(path, depth)] = true
		}
		switch delete(folders, ""); {
		case len(folders) == 0:
			return 0
		case len(folders) >= leastSubjectFolders:
			return depth
		}
	}
}

// folderAt is the first depth folders of a path; empty if it has fewer.
func folderAt(path string, depth int) string {
	parts := strings.Split(path, "/")
	if len(parts) <= depth {
		return ""
	}
	return strings.Join(parts[:depth], "/")
}
