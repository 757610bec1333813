package table

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/suffice-acq/suffice/sdk/input"
)

// Key is equal for names that differ only in letter case, the encoding of accents, spaces, hyphens and underscores.
func Key(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), "_")
}

// Keys gives the key of each name.
func Keys(names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = Key(name)
	}
	return all
}

// Find returns the column with a name.
func (t *Table) Find(name string) (int, error) {
	column := slices.Index(t.Keys, Key(name))
	if column < 0 {
		return 0, input.Errorf("%s: %w", t.Path, input.Unknown("column", name, t.Header))
	}
	if slices.Contains(t.Keys[column+1:], Key(name)) {
		return 0, input.Errorf("%s has two columns named %q: rename one", t.Path, name)
	}
	return column, nil
}

// FindGroup returns the named column, or else the one called "group", or -1.
func (t *Table) FindGroup(name string) (int, error) {
	if name != "" {
		return t.Find(name)
	}
	at := slices.IndexFunc(t.Keys, func(k string) bool { return k == "group" || k == "group_id" || k == "groupid" })
	if at < 0 {
		return -1, nil
	}
	return t.Find(t.Header[at])
}
