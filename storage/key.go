package storage

import (
	"regexp"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A part may not end in a dot: that rules out "." and "..", and names that Windows would change.
const keyPart = `[\w.@=-]*[\w@=-]`

var keyPattern = regexp.MustCompile(`^` + keyPart + `(/` + keyPart + `)*$`)

// CheckKey returns an error unless key is one that every Store accepts.
// Callers must also never use one key as a folder of another, such as "a" beside "a/b".
func CheckKey(key string) error {
	if !keyPattern.MatchString(key) {
		return input.Errorf(`%q cannot name a stored value: use letters, digits and "._-@="`, key)
	}
	return nil
}
