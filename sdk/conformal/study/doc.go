// Package study measures the stopping rule of package conformal over random splits, beside the published rules and
// methods that it is compared with. No protocol uses those, and some have no guarantee.
//
// # Rules
//
//   - at-stop calibrates the stopping rule itself, and spends α unevenly: a bound is loosened by half its distance from
//     the threshold, up to one standard deviation of its error.
//   - even is the same without that loosening. It has tighter bounds and later stops.
//   - all-rounds makes the bounds of every round hold together. It is valid, but wasteful.
//   - per-round calibrates each round alone, and is not valid at the stop.
//   - fixed ends every run at the first round that clears for 1 − α of the tuning cases.
//
// # Methods for one round
//
// All start from the samples' quantiles, so they differ only in how they make K bounds hold together. Those that need no
// tuning set calibrate on the tuning groups too. A two-sided interval needs groups enough for α/2. These are valid:
//
//   - minimax is that of Wen, Ahmad and Schniter (arXiv 2511.13533). Their empirical distribution function saturates. This
//     one maps scores to normal quantiles and goes on linearly, which keeps the guarantee with few tuning cases.
//   - bonferroni bounds each metric alone, at α/K.
//   - sampson-chan (Sampson and Chan 2024, as in the program of Wen et al.) takes the largest score, each scaled by its
//     sample band relative to the first metric's.
//
// These are not:
//
//   - independence bounds each alone, at 1 − (1 − α)^(1/K).
//   - messoudi (Messoudi et al. 2020) takes one level for all from the empirical copula of the calibration scores. It has no
//     learned normalisation of the scores.
//   - sun-yu (Sun and Yu 2024) takes marginals from one set, and a level for each metric from another. A greedy search replaces
//     gradient descent. The levels are fitted to the cases that calibrate them, so it covers a little too rarely.
//   - park-cho (Park and Cho 2025) takes a fitted copula's quantile with a one-step correction, and is exact only
//     asymptotically. A Gaussian copula replaces the vine, and all metrics share one level.
//
// The three copula methods ignore groups and the confidence, and have not been checked against their authors' programs.
package study
