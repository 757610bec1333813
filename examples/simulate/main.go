// Simulate writes the made-up data of an example: one file to calibrate on, and one with so many groups to test on.
//
//	go run ./examples/simulate NAME FOLDER TESTS
//
// The same name always gives the same cases.
package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/suffice-acq/suffice/plugins/rf/antenna"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
)

// A writer saves some cases to a path, to which it adds its extension.
type writer func(path string, cases int, seed uint64) error

var examples = map[string]writer{
	"survey": func(path string, cases int, seed uint64) error {
		return survey.NewCampus(1000, 1).Write(path+".csv", cases, 2, seed)
	},
	"antenna": func(path string, cases int, seed uint64) error {
		return array.SaveBundle(path+".npz", antenna.Simulate(cases, seed))
	},
	"channel":    linear(channel),
	"tomography": linear(tomography),
	"beams":      linear(beams),
}

// linear saves a problem with its truths. The instrument simulates the measurements.
func linear(problem func(cases int, rng *rand.Rand) array.Bundle) writer {
	return func(path string, cases int, seed uint64) error {
		return array.SaveBundle(path+".npz", problem(cases, rand.New(rand.NewPCG(seed, 0))))
	}
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "simulate:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	names := slices.Sorted(maps.Keys(examples))
	if len(args) != 3 {
		return input.Errorf("give one of the names %v, a folder and a number of test cases", names)
	}
	tests, err := strconv.Atoi(args[2])
	if err != nil || tests < 1 {
		return input.Errorf("%q is no number of test cases", args[2])
	}
	write, folder := examples[args[0]], args[1]
	if write == nil {
		return input.Unknown("example", args[0], names)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := write(filepath.Join(folder, "calibration"), 300, 1); err != nil {
		return err
	}
	return write(filepath.Join(folder, "test"), tests, 2)
}
