// Package posterior quantifies the uncertainty of x in y = Ax + noise.
//
// A [Problem] holds an operator, which may be dense, sparse or matrix-free, the measurements, and a [Prior]. [Sample]
// draws from its posterior by any [Method]. For a Gaussian prior, [VarianceMap] and [Moments] need no draws.
//
// A complex operator means complex unknowns and circular noise. Every sd is then √E|·|², so the misfit is ‖r‖²/σ², and
// every vector is in real form, with real and imaginary parts in turn.
//
// The packages below this one stand alone:
//
//	operator  linear maps
//	mcmc      samplers for any log density
//	approx    the Laplace approximation and variational Bayes for any log density
//	estimate  matched filter, LASSO and OMP, frame after frame
//	draws     intervals, regions and scores
//	diagnose  R-hat, effective sample sizes and Monte Carlo error
//	study     whether a method is calibrated
//	plots     pictures of all these
package posterior
