package plugin

import (
	"cmp"
	"fmt"
	"strings"
)

// Terms gives a setting's type or choices, its limits and its default, for people.
func (s Setting) Terms() string {
	facts := []string{string(s.Type)}
	if len(s.Choices) > 0 {
		facts[0] = strings.Join(s.Choices, " | ")
	}
	if s.Min != nil {
		facts = append(facts, fmt.Sprint("at least ", *s.Min))
	}
	if s.Max != nil {
		facts = append(facts, fmt.Sprint("at most ", *s.Max))
	}
	if s.Default != nil {
		facts = append(facts, "default "+cmp.Or(fmt.Sprint(s.Default), `""`))
	} else if s.Required {
		facts = append(facts, "required")
	}
	return strings.Join(facts, ", ")
}
