package recorded

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Hash is a short digest of some content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// Partition gathers the indices of equal items, in the order of first appearance.
func Partition[T comparable](items []T) [][]int {
	var parts [][]int
	index := map[T]int{}
	for i, item := range items {
		part, ok := index[item]
		if !ok {
			part, index[item], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[part] = append(parts[part], i)
	}
	return parts
}

// NameGroups returns the group of each case, given the cases of each group. A group is named after the contents of its
// cases, so that renumbering changes nothing, and two files that both count their groups from 0 share none.
func NameGroups(groups [][]int, contents []string) []string {
	names := make([]string, len(contents))
	for _, cases := range groups {
		members := make([]string, len(cases))
		for i, c := range cases {
			members[i] = contents[c]
		}
		slices.Sort(members)
		name := Hash([]byte(strings.Join(slices.Compact(members), "")))
		for _, c := range cases {
			names[c] = name
		}
	}
	return names
}
