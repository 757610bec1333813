package simulator

import (
	"os"
	"strconv"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/suffice-acq/suffice/sdk/input"
)

// ReadOrder reads line numbers from a text file, as `suffice order` prints them. White space, commas or semicolons
// part them, and # starts a comment.
func ReadOrder(path string) ([]int, error) {
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), content)
	}
	if err != nil {
		return nil, input.Errorf("reading the order: %w", err)
	}
	var order []int
	seen := map[int]bool{}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	for n, row := range strings.Split(text, "\n") {
		row, _, _ = strings.Cut(row, "#")
		for _, word := range strings.FieldsFunc(row, func(c rune) bool { return unicode.IsSpace(c) || c == ',' || c == ';' }) {
			line, err := strconv.Atoi(word)
			if err != nil {
				return nil, input.Errorf("%s:%d: %.20q is not a line number; the order is whole numbers, as text", path, n+1, word)
			}
			if seen[line] {
				return nil, input.Errorf("%s:%d: line %d is in the order twice", path, n+1, line)
			}
			order, seen[line] = append(order, line), true
		}
	}
	if len(order) == 0 {
		return nil, input.Errorf("%s holds no line numbers; `suffice order PROTOCOL` prints them", path)
	}
	return order, nil
}
