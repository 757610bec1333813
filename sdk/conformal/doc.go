// Package conformal turns posterior samples into bounds that hold at the moment a run stops.
//
// [Calibrate] takes the [Scores] of past cases whose truth is known, and returns a [Rule]. During a run,
// [Rule.Read] turns each round's accuracy samples into a [Reading], and [Stop.Check] says whether it clears every
// [Target]. With probability at least 1 − α over a new case and the calibration groups, nothing claimed at the stop
// is false. docs/guarantee.md has the proof. Package study holds the methods that it is compared with.
//
// Inside the package higher is better: a metric with an "at most" target is negated on the way in and on the way
// out. Rounds count from 0, but from 1 in messages. Nothing here reads files, clocks or an unseeded random source.
package conformal
