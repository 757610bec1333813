"""nutpie and CUQIpy on the problems of posterior.py."""

import contextlib
import io
import json
import time
from pathlib import Path
from typing import Any

import arviz
import cuqi
import numpy as np
import nutpie
import pyarrow
import pymc as pm
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Its default, and the low-rank metric with the short warm-up that serves it best on the blur.
NUTPIE_SETTINGS: list[dict[str, Any]] = [
    {},
    {"low_rank_modified_mass_matrix": True, "mass_matrix_eigval_cutoff": 3.0, "tune": 300},
]


def linear(a: Array, y: Array, noise_sd: float, scale: Array, prior: str = "gaussian") -> pm.Model:
    with pm.Model() as model:
        x = {"gaussian": pm.Normal, "laplace": pm.Laplace}[prior]("x", 0, scale)
        pm.Normal("y", a @ x, noise_sd, observed=y)
    return model


def regression(design: Array, y: Array, sigma_prior: Any, sigma_scale: float) -> pm.Model:
    with pm.Model() as model:
        beta = pm.Normal("beta", np.zeros(design.shape[1]), 10)
        pm.Normal("y", design @ beta, sigma_prior("sigma", sigma_scale), observed=y)
    return model


def reference(name: str) -> pm.Model:
    """A posterior of posteriordb."""
    path = Path("../shared/data/posteriordb", name + ".json")
    data = {k: np.array(v, float) for k, v in json.loads(path.read_text())["data"].items()}
    y = data["y"]
    if name == "sblrc-blr":
        return regression(data["X"], y, pm.HalfNormal, 10)
    if name == "arK":
        lags = [y[5 - k : -k] for k in range(1, 6)]
        return regression(np.column_stack([*lags, np.ones(len(y) - 5)]), y[5:], pm.HalfCauchy, 2.5)
    with pm.Model() as eight_schools:
        z, mu, tau = pm.Normal("z", np.zeros(8), 1), pm.Normal("mu", 0, 5), pm.HalfCauchy("tau", 5)
        pm.Normal("y", pm.Deterministic("theta", mu + tau * z), data["sigma"], observed=y)
    return eight_schools


def nuts_rate(model: pm.Model) -> float:
    """The least bulk ESS a second of 4 chains of 1,000 draws, under the better setting. Numba compiles the model beforehand."""
    compiled = nutpie.compile_pymc_model(model)
    names = [v.name for v in model.free_RVs + model.deterministics if v.name != "z"]
    rates = []
    for settings in NUTPIE_SETTINGS:
        began = time.process_time()
        trace = nutpie.sample(
            compiled, chains=4, draws=1000, cores=1, seed=1, progress_bar=False, save_warmup=False, return_raw_trace=True, **settings
        )
        seconds = time.process_time() - began
        chains = [pyarrow.record_batch(chain) for chain in trace.get_arrow_trace()[0]]
        ess = arviz.ess({name: np.array([chain[name].to_pylist()[-1000:] for chain in chains]) for name in names})
        rates.append(min(float(ess[name].min()) for name in names) / seconds)
    return max(rates)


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
