"""NumPyro and CUQIpy on the problems of posterior.py."""

import contextlib
import io
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arviz
import cuqi
import jax
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpy.typing import NDArray

Array = NDArray[np.float64]
Model = Callable[[], None]

numpyro.enable_x64()


def linear(a: Array, y: Array, noise_sd: float, prior_sd: Array) -> Model:
    def model() -> None:
        x = numpyro.sample("x", dist.Normal(0, prior_sd))
        numpyro.sample("y", dist.Normal(jax.numpy.dot(a, x), noise_sd), obs=y)

    return model


def regression(design: Array, y: Array, sigma_prior: Any) -> Model:
    def model() -> None:
        beta = numpyro.sample("beta", dist.Normal(np.zeros(design.shape[1]), 10))
        sigma = numpyro.sample("sigma", sigma_prior)
        numpyro.sample("y", dist.Normal(jax.numpy.dot(design, beta), sigma), obs=y)

    return model


def reference(name: str) -> Model:
    """A posterior of posteriordb."""
    path = Path("../shared/data/posteriordb", name + ".json")
    data = {
        k: np.array(v, float) for k, v in json.loads(path.read_text())["data"].items()
    }
    y = data["y"]
    if name == "sblrc-blr":
        return regression(data["X"], y, dist.HalfNormal(10))
    if name == "arK":
        lags = [y[5 - k : -k] for k in range(1, 6)]
        return regression(
            np.column_stack([*lags, np.ones(len(y) - 5)]), y[5:], dist.HalfCauchy(2.5)
        )

    def eight_schools() -> None:
        z = numpyro.sample("z", dist.Normal(np.zeros(8), 1))
        mu = numpyro.sample("mu", dist.Normal(0, 5))
        tau = numpyro.sample("tau", dist.HalfCauchy(5))
        theta = numpyro.deterministic("theta", mu + tau * z)
        numpyro.sample("y", dist.Normal(theta, data["sigma"]), obs=y)

    return eight_schools


def nuts_rate(model: Model) -> float:
    """The least bulk ESS a second of 4 chains of 1,000 + 1,000 draws. A whole chain is compiled beforehand."""

    def chain(key: Any) -> Any:
        mcmc = numpyro.infer.MCMC(
            numpyro.infer.NUTS(model),
            num_warmup=1000,
            num_samples=1000,
            progress_bar=False,
        )
        mcmc.run(key)
        return {
            name: draws for name, draws in mcmc.get_samples().items() if name != "z"
        }

    compiled = jax.jit(chain).lower(jax.random.PRNGKey(0)).compile()
    keys = list(jax.random.split(jax.random.PRNGKey(1), 4))
    began = time.perf_counter()
    chains = [jax.block_until_ready(compiled(key)) for key in keys]
    seconds = time.perf_counter() - began
    ess = arviz.ess({name: np.stack([c[name] for c in chains]) for name in chains[0]})
    return min(float(ess[name].min()) for name in chains[0]) / seconds


def deconvolution() -> tuple[Array, Array, float]:
    """CUQIpy's own test problem: its matrix, data and noise."""
    problem = cuqi.testproblem.Deconvolution1D(
        dim=128, phantom="square", noise_std=0.01
    )
    matrix = np.column_stack([problem.model(unit) for unit in np.eye(128)])
    return matrix, np.asarray(problem.data), 0.01


def step_rate(
    method: str, a: Array, data: Array, noise_sd: float, scale: float
) -> float:
    """Steps a second, of pCN under a standard normal prior or of MYULA under a Laplace prior of this scale."""

    def shrink(x: Array, restoration_strength: float) -> tuple[Array, None]:
        return np.sign(x) * np.maximum(
            np.abs(x) - restoration_strength / scale, 0
        ), None

    if method == "pcn":
        x = cuqi.distribution.Gaussian(np.zeros(a.shape[1]), 1, name="x")
    else:
        x = cuqi.implicitprior.RestorationPrior(shrink, geometry=a.shape[1], name="x")
    y = cuqi.distribution.Gaussian(cuqi.model.LinearModel(a), noise_sd**2, name="y")
    posterior = cuqi.distribution.Posterior(y.to_likelihood(data), x)
    if method == "pcn":
        sampler = cuqi.sampler.PCN(posterior, scale=0.01)
    else:
        sampler = cuqi.sampler.MYULA(
            posterior, scale=noise_sd**2 / 4, smoothing_strength=noise_sd**2
        )
    steps = 5000
    with contextlib.redirect_stderr(io.StringIO()):
        began = time.perf_counter()
        sampler.sample(steps)
    return steps / (time.perf_counter() - began)
