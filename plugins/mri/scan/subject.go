package scan

import (
	"regexp"
	"strings"
)

// placeholder matches what anonymisers write in place of every subject's identifier.
var placeholder = regexp.MustCompile(`(?i)^(anon|anonymous|anonymi[sz]ed|de-?identified|redacted|removed|unknown|none|null|n/?a|x+|[\pP\pS\s]*)$`)

// subject is the first of the identifiers that says anything.
//
// A placeholder that is not recognised makes one group of all its files. That is the safe mistake: calibration then
// refuses for want of groups.
func subject(identifiers ...string) string {
	for _, id := range identifiers {
		if id = strings.TrimSpace(id); !placeholder.MatchString(id) {
			return id
		}
	}
	return ""
}
