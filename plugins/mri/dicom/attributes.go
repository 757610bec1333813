package dicom

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"gonum.org/v1/gonum/spatial/r3"
)

// attributes are elements, of which the first with a tag counts.
type attributes []*dicom.Element

// value is nil if the element is missing.
func (a attributes) value(t tag.Tag) any {
	i := slices.IndexFunc(a, func(e *dicom.Element) bool { return e.Tag == t })
	if i < 0 {
		return nil
	}
	return a[i].Value.GetValue()
}

func (a attributes) texts(t tag.Tag) (texts []string) {
	values, _ := a.value(t).([]string)
	for _, v := range values {
		texts = append(texts, strings.TrimSpace(v))
	}
	return texts
}

func (a attributes) text(t tag.Tag) string { return strings.Join(a.texts(t), `\`) }

// numbers is the first n values, with 0 for those that are missing or absurd.
func (a attributes) numbers(t tag.Tag, n int) []float64 {
	numbers := make([]float64, n)
	switch values := a.value(t).(type) {
	case []float64:
		copy(numbers, values)
	case []int:
		for i, v := range values[:min(n, len(values))] {
			numbers[i] = float64(v)
		}
	case []string:
		for i, v := range values[:min(n, len(values))] {
			numbers[i], _ = strconv.ParseFloat(strings.TrimSpace(v), 64)
		}
	case []byte: // a private short, whose type the implicit syntax does not give
		if len(values) == 2 {
			numbers[0] = float64(binary.LittleEndian.Uint16(values))
		}
	}
	for i, v := range numbers {
		if sane := -1e15 < v && v < 1e15; !sane {
			numbers[i] = 0
		}
	}
	return numbers
}

func (a attributes) number(t tag.Tag) float64 { return a.numbers(t, 1)[0] }

func (a attributes) whole(t tag.Tag) int { return int(a.number(t)) }

func vector(v []float64) r3.Vec { return r3.Vec{X: v[0], Y: v[1], Z: v[2]} }

func (a attributes) items(t tag.Tag) (items []attributes) {
	values, _ := a.value(t).([]*dicom.SequenceItemValue)
	for _, item := range values {
		elements, _ := item.GetValue().([]*dicom.Element)
		items = append(items, elements)
	}
	return items
}

// unpacked lays the contents of an item's functional groups side by side. Private ones are left out, because Philips
// repeats standard tags there with other values.
func (a attributes) unpacked() (all attributes) {
	for _, group := range a {
		if items := a.items(group.Tag); len(items) > 0 && !tag.IsPrivate(group.Tag.Group) {
			all = append(all, items[0]...)
		}
	}
	return all
}
