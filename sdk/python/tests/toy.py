"""A small problem: three numbers, seen again and again through noise whose level is the first of them."""

import numpy as np

import suffice as sf

ROUNDS = [4, 8, 16, 32]


def truths(count, seed):
    rng = np.random.default_rng(seed)
    return np.column_stack([rng.uniform(0.2, 1.5, count), rng.normal(size=(count, 2))])


def measure(x, actions, rng):
    return x + x[0] * rng.standard_normal((len(actions), 3))


def sample(actions, y, rng):
    return y.mean(0) + y.std(0, ddof=1).mean() / np.sqrt(len(y)) * rng.standard_normal((16, 3))


def distance(estimate, truth):
    return np.linalg.norm(estimate - truth)


def protocol(targets=("distance <= 0.8",), name=None, **changes):
    problem = sf.Problem(
        **{"actions": 40, "measure": measure, "sample": sample, "metrics": {"distance": distance}, "choose": [], **changes}
    )
    return sf.Protocol(problem, targets, alpha=0.1, rounds=ROUNDS, name=name)
