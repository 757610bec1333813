// Command unchanged measures what the monitor and the proof about cleared runs cost on a stream that does not change.
//
//	go run ./bench/unchanged SCORES.npz ALPHA TARGET...
//
// It deals stretches of the cases at random to tuning, calibration and the stream, keeps each stretch in its order,
// and prints a row of docs/results-field.md for each kind of stretch. The rival is the rule of version 1.
package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

const splits, auditChance = 60, 0.1

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: unchanged SCORES.npz ALPHA TARGET...")
	}
	scores := must(conformal.ParseScores(must(array.LoadBundle(os.Args[1]))))
	spec := conformal.Spec{Alpha: must(strconv.ParseFloat(os.Args[2], 64))}
	for _, text := range os.Args[3:] {
		spec.Targets = append(spec.Targets, must(conformal.ParseTarget(text)))
	}
	if scores.Groups() < len(scores.Cases) {
		measure("group by group", scores, spec, func(i int) string { return scores.Cases[i].Group })
		return
	}
	measure("shuffled", scores, spec, strconv.Itoa)
	measure("in order, with no groups", scores, spec, func(i int) string { return strconv.Itoa(i / 100) })
}

// A tally adds up the splits.
type tally struct{ runs, before, blind, unaudited, unauditedBefore, wrong, alarms, alarmsBefore float64 }

func measure(name string, scores conformal.Scores, spec conformal.Spec, stretchOf func(i int) string) {
	var t tally
	for seed := range uint64(splits) {
		random := rand.New(rand.NewPCG(seed, 1))
		keys := map[string]float64{}
		order := make([]int, len(scores.Cases))
		for i := range order {
			order[i], keys[stretchOf(i)] = i, random.Float64()
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(keys[stretchOf(i)], keys[stretchOf(j)]) })
		cut := func(share float64) int {
			at := int(share * float64(len(order)))
			for stretchOf(order[at]) == stretchOf(order[at-1]) {
				at++
			}
			return at
		}
		side := func(from, to int) conformal.Scores {
			s := conformal.Scores{Metrics: scores.Metrics, Features: scores.Features}
			for _, i := range order[from:to] {
				s.Cases = append(s.Cases, scores.Cases[i])
			}
			return s
		}
		t.add(side(0, cut(0.17)), side(cut(0.17), cut(0.55)), side(cut(0.55), len(order)), spec, random)
	}
	fmt.Printf("| %s | %.0f | %+.1f %% | %+.1f %% | %.3f | %.0f of %d | %.0f of %d |\n", name, t.runs/splits,
		100*(t.blind/t.before-1), 100*(t.unaudited/t.unauditedBefore-1), 1-t.wrong/t.runs, t.alarms, 2*splits, t.alarmsBefore, splits)
}

func (t *tally) add(tuning, calibration, stream conformal.Scores, spec conformal.Spec, random *rand.Rand) {
	old := must(conformal.Calibrate(tuning, calibration, spec))
	before := must(old.Evaluate(stream)).Results
	var drift []float64
	for _, result := range before {
		t.runs, t.before, drift = t.runs+1, t.before+result.Cost, append(drift, result.Drift)
	}
	if old.Drift(drift).Alarm {
		t.alarmsBefore++
	}

	spec.ClearedConfidence = conformal.DefaultClearedConfidence
	rule := must(conformal.Calibrate(tuning, calibration, spec))
	signals := func(c conformal.Case) monitor.Signals {
		return monitor.TraceOf(stream.Metrics, stream.Features, c, nil, follow(rule, c, 0)).Signals()
	}
	var ordinary []monitor.Ordinary
	for i, c := range slices.Concat(tuning.Cases, calibration.Cases) {
		ordinary = append(ordinary, monitor.Ordinary{Signals: signals(c), Group: c.Group, Position: i, Tuning: i < len(tuning.Cases)})
	}
	baseline := monitor.NewBaseline(ordinary)
	for _, chance := range []float64{0, auditChance} {
		var state monitor.State
		for i, c := range stream.Cases {
			result := follow(rule, c, state.Correction(spec, chance))
			run := monitor.Run{Spec: spec, Signals: signals(c), Claims: result.Claims(), Chance: chance, Drawn: random.Float64() < chance}
			decision := state.End(baseline, run)
			if decision.Audited {
				result.Cost = c.FullCost
			}
			switch {
			case chance == 0:
				t.blind += result.Cost
			case run.Drawn:
				state.Learn(baseline, monitor.Truth{Run: decision, Spec: spec, Covered: result.Covered})
			default:
				t.unaudited, t.unauditedBefore = t.unaudited+result.Cost, t.unauditedBefore+before[i].Cost
			}
			if chance == 0 && decision.Claimed && !result.Covered {
				t.wrong++
			}
		}
		t.alarms += float64(len(state.Alarms))
	}
}

func follow(rule *conformal.Rule, c conformal.Case, delta float64) conformal.Result {
	result, _, err := rule.Follow(c, must(rule.Corrected(delta)))
	return must(result, err)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
