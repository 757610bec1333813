package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// listChange says how one long list departs from another, since to print both would cut them off before the difference.
// It is empty for equal facts, and for any that are not long lists.
func listChange(fact, was string) string {
	const short = 100
	var items, wereItems []json.RawMessage
	if fact == was || max(len(fact), len(was)) <= short {
		return ""
	}
	if json.Unmarshal([]byte(fact), &items) != nil || json.Unmarshal([]byte(was), &wereItems) != nil {
		return ""
	}
	now, before := texts(items), texts(wereItems)
	var changes []string
	if added := notIn(now, before); added != "" {
		changes = append(changes, "has gained "+added)
	}
	if removed := notIn(before, now); removed != "" {
		changes = append(changes, "has lost "+removed)
	}
	if len(changes) > 0 {
		return strings.Join(changes, ", and ")
	}
	for i := range min(len(now), len(before)) {
		if now[i] != before[i] {
			return fmt.Sprintf("is in another order: item %d is %s, but was %s", i+1, now[i], before[i])
		}
	}
	return fmt.Sprintf("has %d items, but had %d", len(now), len(before))
}

func texts(items []json.RawMessage) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = string(item)
	}
	return all
}

// notIn names the first few items that the others lack.
func notIn(items, others []string) string {
	const shown = 8
	own := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
	if len(own) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(own[:shown], ", "), len(own)-shown)
	}
	return strings.Join(own, ", ")
}
