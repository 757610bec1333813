"""NumPyro as a sampler for linear/v1. To use a model of your own, change `model`."""

from functools import partial

import jax
import numpy as np
import numpyro
import suffice
from numpyro import distributions
from numpyro.infer import MCMC, NUTS

numpyro.enable_x64()

# Each has mean 0 and variance 1.
PRIORS = {
    "gaussian": lambda: distributions.Normal(),
    "laplace": lambda: distributions.Laplace(scale=0.5**0.5),
    "student": lambda: distributions.StudentT(4, scale=0.5**0.5),
}


def model(prior: str, a: jax.Array, y: jax.Array) -> None:
    """y = az + noise, where noise and prior have been scaled to variance 1."""
    z = numpyro.sample("z", PRIORS[prior]().expand([a.shape[1]]).to_event())
    numpyro.sample("y", distributions.Normal(a @ z).to_event(), obs=y)


@partial(jax.jit, static_argnums=(0, 1, 2))
def draw(prior: str, warmup: int, samples: int, key: jax.Array, a: jax.Array, y: jax.Array) -> jax.Array:
    chain = MCMC(NUTS(partial(model, prior), dense_mass=a.shape[1] <= 20), num_warmup=warmup, num_samples=samples, progress_bar=False)
    chain.run(key, a, y)
    return chain.get_samples()["z"]


class Nuts(suffice.Sampler):
    """NumPyro's NUTS, under a Gaussian or heavy-tailed prior with the case's mean and covariance."""

    name = "numpyro-nuts"
    version = "1"
    models = ("linear/v1",)
    settings = (
        suffice.Setting("prior", "string", "the shape of the prior", default="gaussian", choices=tuple(PRIORS)),
        suffice.Setting("warmup", "int", "steps that only tune the chain", default=300, min=50),
        suffice.Setting("samples", "int", "draws in each round", default=200, min=2),
    )

    def __init__(self, prior: str, warmup: int, samples: int) -> None:
        self.draw = partial(draw, prior, warmup, samples)

    def sample(self, request: suffice.SampleRequest) -> suffice.Array:
        setup, taken = request.case.setup, request.measured.actions
        if np.iscomplexobj(setup["A"]):
            raise suffice.BadInput(f"{self.name} takes only real problems")
        # x = mean + root·z
        mean = setup["prior_mean"]
        root = np.linalg.cholesky(setup["prior_cov"]) if "prior_cov" in setup else np.diag(setup["prior_sd"])
        # Untaken actions are rows of zeros, so that every round has the same shapes and JAX compiles once.
        a, y, noise_sd = np.zeros_like(setup["A"]), np.zeros_like(setup["noise_sd"]), setup["noise_sd"][taken]
        a[taken] = setup["A"][taken] @ root / noise_sd[..., None]
        y[taken] = (request.measured["y"] - setup["A"][taken] @ mean) / noise_sd
        key = jax.random.key(int(request.rng.integers(2**31)))
        return np.asarray(mean + np.asarray(self.draw(key, a.reshape(y.size, -1), y.ravel())) @ root.T)


if __name__ == "__main__":
    suffice.serve(Nuts)
