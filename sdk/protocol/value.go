package protocol

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A value is a part of the YAML document that knows its key, and so its line.
type value struct {
	protocol *Protocol
	key      string
	data     any
}

// readers has a function for each key that a map may hold.
type readers map[string]func(value) error

func (p *Protocol) parseYAML(text string) (value, error) {
	root := value{protocol: p}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return root, p.syntaxError(err)
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil })
	if len(documents) != 1 {
		return root, p.At("", fmt.Errorf(`it holds %d YAML documents, where one protocol is needed; "suffice init" writes one`, len(documents)))
	}
	if err := p.noteLines("", documents[0].Body); err != nil {
		return root, err
	}
	if err := yaml.NodeToValue(documents[0].Body, &root.data, yaml.UseOrderedMap()); err != nil {
		return root, p.syntaxError(err)
	}
	return root, nil
}

func (p *Protocol) syntaxError(err error) error {
	located, ok := errors.AsType[yaml.Error](err)
	if !ok || located.GetToken() == nil {
		return p.At("", err)
	}
	message := located.GetMessage()
	if strings.Contains(message, "\t") {
		message = "it has a tab, where only spaces may indent"
	}
	return input.Errorf("%s:%d: this is not valid YAML: %s", p.file, located.GetToken().Position.Line, message)
}

func (p *Protocol) noteLines(key string, node ast.Node) (err error) {
	note := func(name string, at, inner ast.Node) {
		child := childKey(key, name)
		_, repeated := p.lines[child]
		p.lines[child] = at.GetToken().Position.Line
		if repeated {
			err = p.At(child, fmt.Errorf("%s is given twice", child))
		} else if err == nil {
			err = p.noteLines(child, inner)
		}
	}
	switch node := node.(type) {
	case *ast.MappingNode:
		for _, entry := range node.Values {
			note(entry.Key.GetToken().Value, entry.Key, entry.Value)
		}
	case *ast.SequenceNode:
		for i, item := range node.Values {
			note(strconv.Itoa(i), item, item)
		}
	case *ast.AnchorNode:
		return p.noteLines(key, node.Value)
	case *ast.AliasNode: // aliases of aliases can expand a small file without limit
		return p.At(key, errors.New("a protocol cannot use YAML aliases; write the value out"))
	}
	return err
}

func childKey(parent, name string) string {
	return strings.TrimPrefix(parent+"."+strings.ToLower(name), ".")
}

func (v value) errorf(format string, args ...any) error {
	return v.protocol.At(v.key, fmt.Errorf(format, args...))
}

// entries visits a map in the file's order, with its keys in lower case.
func (v value) entries(visit func(name string, v value) error) error {
	entries, ok := v.data.(yaml.MapSlice)
	if !ok {
		return v.errorf(`expected lines of the form "key: value", not %.60q`, fmt.Sprint(v.plain()))
	}
	for _, entry := range entries {
		name := strings.ToLower(fmt.Sprint(entry.Key))
		if err := visit(name, value{v.protocol, childKey(v.key, name), entry.Value}); err != nil {
			return err
		}
	}
	return nil
}

func (v value) fields(known readers) error {
	return v.entries(func(name string, v value) error {
		read, ok := known[name]
		if !ok {
			return v.errorf("%w", input.Unknown("key", name, slices.Sorted(maps.Keys(known))))
		}
		if v.data == nil {
			return v.errorf("%s has no value", v.key)
		}
		return read(v)
	})
}

// items takes a lone value for a list of one.
func (v value) items() []value {
	list, ok := v.data.([]any)
	if !ok {
		list = []any{v.data}
	}
	items := make([]value, len(list))
	for i, data := range list {
		items[i] = value{v.protocol, childKey(v.key, strconv.Itoa(i)), data}
	}
	return items
}

// plain is the value with ordinary maps.
func (v value) plain() any {
	if entries, ok := v.data.(yaml.MapSlice); ok {
		return entries.ToMap()
	}
	return v.data
}

// number also reads what YAML leaves as text: 1e-3, and a decimal comma after a lone zero, as in 0,05.
func (v value) number() (float64, bool) {
	text := fmt.Sprint(v.data)
	if fraction, ok := strings.CutPrefix(text, "0,"); ok {
		text = "0." + fraction
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func (v value) share(into *float64) error {
	n, ok := v.number()
	if !ok || n <= 0 || n >= 1 {
		return v.errorf("%s must be a number between 0 and 1, such as 0.05 for 5 %%, not %v", v.key, v.plain())
	}
	*into = n
	return nil
}

func (v value) text(into *string) error {
	switch v.data.(type) {
	case yaml.MapSlice, []any, nil:
		return v.errorf("%s must be a name", v.key)
	}
	if *into = strings.TrimSpace(fmt.Sprint(v.data)); *into == "" {
		return v.errorf("%s is empty", v.key)
	}
	return nil
}

func (v value) flag(into *bool) error {
	on, ok := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[strings.ToLower(fmt.Sprint(v.data))]
	if !ok {
		return v.errorf("%s must be true or false, not %v", v.key, v.plain())
	}
	*into = on
	return nil
}

func (v value) duration(into *time.Duration) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(fmt.Sprint(v.data), " ", "")))
	if err != nil || d <= 0 {
		return v.errorf("%s must be a time with its unit, such as 500ms, 30s or 5m, not %v", v.key, v.plain())
	}
	*into = d
	return nil
}

func choose[T ~string](v value, into *T, choices ...T) error {
	given, names := fmt.Sprint(v.plain()), make([]string, len(choices))
	for i, choice := range choices {
		if names[i] = string(choice); strings.EqualFold(given, names[i]) {
			*into = choice
			return nil
		}
	}
	return v.errorf("%w", input.Unknown(v.key, given, names))
}
