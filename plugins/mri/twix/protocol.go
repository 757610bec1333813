package twix

import (
	"regexp"
	"strconv"
	"strings"
)

// A protocol is the text before a measurement's readouts. It has values in two forms:
//
//	sKSpace.lBaseResolution = 160
//	<ParamDouble."flReadoutOSFactor"> { <Precision> 6 2.000000 }
type protocol string

// attribute matches what may come before a value in the second form.
var attribute = regexp.MustCompile(`<\w+>\s*("[^"]*"|\S+)`)

// text is the first value that a name is given, or empty.
func (p protocol) text(name string) string {
	for rest := string(p); ; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return ""
		}
		rest = after
		value := ""
		switch {
		case strings.HasSuffix(before, "\n"):
			line, _, _ := strings.Cut(after, "\n")
			value, found = strings.CutPrefix(strings.TrimSpace(line), "=")
		case strings.HasSuffix(before, `."`) && strings.HasPrefix(after, `">`):
			value, found = strings.CutPrefix(strings.TrimSpace(after[len(`">`):]), "{")
			value, _, _ = strings.Cut(value, "}")
			value = attribute.ReplaceAllString(value, "")
		}
		if value = strings.Trim(value, " \t\r\n\""); found && value != "" {
			return value
		}
	}
}

// number is the first number that a name is given, or 0, which the scanner leaves out.
func (p protocol) number(name string) float64 {
	words := strings.Fields(p.text(name))
	if len(words) == 0 {
		return 0
	}
	if whole, err := strconv.ParseInt(words[0], 0, 32); err == nil { // some are hexadecimal
		return float64(whole)
	}
	if value, err := strconv.ParseFloat(words[0], 64); err == nil && -1e9 < value && value < 1e9 {
		return value
	}
	return 0
}
