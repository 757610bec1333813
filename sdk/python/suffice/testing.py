"""Cases for a plugin's own tests, which need no suffice to run."""

import numpy as np

from ._data import Action, Case, Example, Measurements, Truth


def linear_example(seed: int = 0, unknowns: int = 4, actions: int = 12, noise_sd: float = 0.1) -> Example:
    """A completely measured case of the model linear/v1, whose truth is a draw from its standard normal prior."""
    rng = np.random.default_rng(seed)
    a, x = rng.standard_normal((actions, 1, unknowns)), rng.standard_normal(unknowns)
    setup = {"A": a, "noise_sd": np.full((actions, 1), noise_sd), "prior_mean": np.zeros(unknowns), "prior_sd": np.ones(unknowns)}
    case = Case("linear/v1", f"{unknowns} real unknowns, {actions}x1 rows", [Action(i) for i in range(actions)], setup, shape=(unknowns,))
    y = a @ x + noise_sd * rng.standard_normal((actions, 1))
    return Example(case, str(seed), Measurements(list(range(actions)), {"y": y}), Truth(x))
