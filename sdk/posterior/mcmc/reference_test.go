package mcmc_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/posterior/mcmc"
	"github.com/suffice-acq/suffice/sdk/posterior/operator"
)

// A reference is a posterior from posteriordb, with the summaries of its reference draws.
type reference struct {
	Data struct {
		Y, Sigma []float64
		KidScore []float64 `json:"kid_score"`
		MomIQ    []float64 `json:"mom_iq"`
		X        [][]float64
	}
	Reference map[string]struct{ Mean, SD, Q05, Q95 float64 }
	target    mcmc.Target
	names     []string
}

var references = []string{"eight_schools_noncentered", "kidiq-kidscore_momiq", "sblrc-blr", "arK", "low_dim_gauss_mix"}

func indexed(name string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("%s[%d]", name, i+1))
	}
	return names
}

func loadReference(t testing.TB, name string) (r reference) {
	fixture.Must(0, json.Unmarshal(fixture.Must(os.ReadFile(fixture.Shared(t, "data/posteriordb/"+name+".json"))), &r))
	var design []float64
	switch d := r.Data; name {
	case "eight_schools_noncentered":
		r.target, r.names = eightSchools(d.Y, d.Sigma), append(indexed("theta", 8), "mu", "tau")
	case "kidiq-kidscore_momiq":
		for _, iq := range d.MomIQ {
			design = append(design, 1, iq)
		}
		r.target, r.names = regression(design, d.KidScore, math.Inf(1), halfCauchy(2.5)), append(indexed("beta", 2), "sigma")
	case "sblrc-blr":
		for _, row := range d.X {
			design = append(design, row...)
		}
		r.target, r.names = regression(design, d.Y, 10, halfNormal(10)), append(indexed("beta", 5), "sigma")
	case "arK":
		for i := 5; i < len(d.Y); i++ {
			design = append(design, d.Y[i-1], d.Y[i-2], d.Y[i-3], d.Y[i-4], d.Y[i-5], 1)
		}
		r.target, r.names = regression(design, d.Y[5:], 10, halfCauchy(2.5)), append(indexed("beta", 5), "alpha", "sigma")
	default:
		r.target, r.names = mixture(d.Y), append(append(indexed("mu", 2), indexed("sigma", 2)...), "theta")
	}
	return r
}

// A scalePrior is the log density of log s, and its derivative, at s.
type scalePrior func(s float64) (value, slope float64)

func halfCauchy(g float64) scalePrior {
	return func(s float64) (float64, float64) { return math.Log(s / (g*g + s*s)), 1 - 2*s*s/(g*g+s*s) }
}

func halfNormal(g float64) scalePrior {
	return func(s float64) (float64, float64) { return math.Log(s) - s*s/(2*g*g), 1 - s*s/(g*g) }
}

func eightSchools(y, sigma []float64) mcmc.Target {
	return mcmc.Target{
		Initial: make([]float64, 10),
		Density: func(x, gradient []float64) float64 {
			var g [10]float64
			mu, tau := x[8], math.Exp(x[9])
			value, slope := halfCauchy(5)(tau)
			g[8], g[9] = -mu/25, slope
			for j, z := range x[:8] {
				r := (y[j] - mu - tau*z) / sigma[j]
				value -= (z*z + r*r) / 2
				g[j], g[8], g[9] = r*tau/sigma[j]-z, g[8]+r/sigma[j], g[9]+r*tau*z/sigma[j]
			}
			copy(gradient, g[:])
			return value - mu*mu/50
		},
		Transform: func(dst, x []float64) {
			dst[8], dst[9] = x[8], math.Exp(x[9])
			for j, z := range x[:8] {
				dst[j] = dst[8] + dst[9]*z
			}
		},
	}
}

// regression has the coefficients, and then the logarithm of the noise's sd.
func regression(design, y []float64, priorSD float64, prior scalePrior) mcmc.Target {
	n := len(design) / len(y)
	a := fixture.Must(operator.Dense(len(y), n, design))
	return mcmc.Target{
		Initial: make([]float64, n+1),
		Density: func(x, gradient []float64) float64 {
			residual, sigma := make([]float64, len(y)), math.Exp(x[n])
			a.Apply(residual, x[:n])
			floats.SubTo(residual, y, residual)
			misfit := floats.Dot(residual, residual) / (sigma * sigma)
			value, slope := prior(sigma)
			if gradient != nil {
				a.Adjoint(gradient[:n], residual)
				floats.Scale(1/(sigma*sigma), gradient)
				floats.AddScaled(gradient[:n], -1/(priorSD*priorSD), x[:n])
				gradient[n] = slope + misfit - float64(len(y))
			}
			return value - misfit/2 - float64(len(y))*x[n] - floats.Dot(x[:n], x[:n])/(2*priorSD*priorSD)
		},
		Transform: func(dst, x []float64) {
			copy(dst, x)
			dst[n] = math.Exp(x[n])
		},
	}
}

// mixture has μ₁, log(μ₂ − μ₁), the logarithms of both sd, and the logit of θ.
func mixture(y []float64) mcmc.Target {
	natural := func(dst, x []float64) {
		copy(dst, []float64{x[0], x[0] + math.Exp(x[1]), math.Exp(x[2]), math.Exp(x[3]), 1 / (1 + math.Exp(-x[4]))})
	}
	return mcmc.Target{Initial: make([]float64, 5), Transform: natural, Density: func(x, gradient []float64) float64 {
		var p, g [5]float64
		natural(p[:], x)
		value := x[1] + 5*math.Log(p[4]*(1-p[4]))
		for k := range 2 {
			prior, slope := halfNormal(2)(p[2+k])
			value, g[k], g[2+k] = value+prior-p[k]*p[k]/8, -p[k]/4, slope
		}
		g[4] = 5 - 10*p[4]
		for _, v := range y {
			a, b := (v-p[0])/p[2], (v-p[1])/p[3]
			first, second := p[4]/p[2]*math.Exp(-a*a/2), (1-p[4])/p[3]*math.Exp(-b*b/2)
			w := first / (first + second)
			value += math.Log(first + second)
			g = [5]float64{g[0] + w*a/p[2], g[1] + (1-w)*b/p[3], g[2] + w*(a*a-1), g[3] + (1-w)*(b*b-1), g[4] + w - p[4]}
		}
		g[0], g[1] = g[0]+g[1], g[1]*(p[1]-p[0])+1
		copy(gradient, g[:])
		return value
	}}
}

func TestThePosteriorsOfPosteriordb(t *testing.T) {
	for _, name := range references {
		r := loadReference(t, name)
		samplers := []mcmc.Sampler{mcmc.NUTS{Target: r.target}, mcmc.HMC{Target: r.target}, mcmc.RandomWalk{Target: r.target}, mcmc.Langevin{Target: r.target}}
		if name == "low_dim_gauss_mix" {
			samplers = samplers[:1] // its density is slow
		}
		for _, sampler := range samplers {
			t.Run(fmt.Sprintf("%s/%T", name, sampler), func(t *testing.T) {
				set, report := mixed(t, sampler, mcmc.Options{Chains: 2})
				for j, parameter := range r.names {
					want, s, values := r.Reference[parameter], report.Coordinates[j], set.Marginal(j)
					mean, sd := stat.MeanStdDev(values, nil)
					tails := 4 * (2.5/math.Sqrt(s.TailESS) + 0.02) * want.SD
					if parameter == "tau" {
						tails *= 2 // its upper tail is long
					}
					if math.Abs(mean-want.Mean) > 4*math.Hypot(s.MCSE, 0.01*want.SD) || math.Abs(sd-want.SD) > tails/2 ||
						math.Abs(values.Quantile(0.05)-want.Q05) > tails || math.Abs(values.Quantile(0.95)-want.Q95) > tails {
						t.Errorf("%s has mean %v, sd %v and interval %v; want %+v", parameter, mean, sd, values.EqualTailed(0.9), want)
					}
				}
			})
		}
	}
}

// blur is the posterior of n standard normal unknowns, seen through a Gaussian blur of sd 3 with noise of sd 0.05.
func blur(n int) mcmc.Target {
	elements := make([]float64, n*n)
	for k := range elements {
		elements[k] = math.Exp(-squared(float64(k/n-k%n)/3)/2) / (3 * math.Sqrt(2*math.Pi)) / 0.05
	}
	a := fixture.Must(operator.Dense(n, n, elements))
	return mcmc.Target{Initial: make([]float64, n), Density: func(x, gradient []float64) float64 {
		residual := make([]float64, n)
		a.Apply(residual, x)
		for i, v := range residual {
			residual[i] = float64(1-2*(i/20%2))/0.05 - v
		}
		a.Adjoint(gradient, residual)
		floats.Sub(gradient, x)
		return -(floats.Dot(residual, residual) + floats.Dot(x, x)) / 2
	}}
}

// BenchmarkNUTS gives the least bulk effective sample size for each second, warm-up and diagnostics included.
func BenchmarkNUTS(b *testing.B) {
	for _, name := range append([]string{"blur"}, references...) {
		b.Run(name, func(b *testing.B) {
			target, total, seed := blur(120), 0.0, uint64(0)
			if name != "blur" {
				target = loadReference(b, name).target
			}
			for b.Loop() {
				seed++
				_, report, err := mcmc.Run(b.Context(), mcmc.NUTS{Target: target}, mcmc.Options{Seed: seed, Thin: 1})
				total += fixture.Must(report, err).Worst.BulkESS
			}
			b.ReportMetric(total/b.Elapsed().Seconds(), "ESS/s")
		})
	}
}
