"""What each method of a plugin is asked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ._data import Array, Bundle, Case, Measurements, Posterior, Source


@dataclass(kw_only=True)
class _Seeded:
    seed: int = 0  # below 2**64

    @cached_property
    def rng(self) -> np.random.Generator:
        """A generator started from the seed. Take all randomness from it, so that a repeated request repeats its result."""
        return np.random.default_rng(self.seed)


@dataclass
class SampleRequest(_Seeded):
    """Asks for the posterior given everything measured so far. `state` is the previous round's, and empty in the first."""

    case: Case
    measured: Measurements
    state: Bundle = field(default_factory=dict)


@dataclass
class EstimateRequest(_Seeded):
    """Asks for a reconstruction from everything measured so far."""

    case: Case
    measured: Measurements


@dataclass
class ScoreRequest:
    """Asks for a number for each reference: posterior samples, or the truth alone with its `extra`."""

    case: Case
    estimate: Array
    references: Array
    extra: Bundle = field(default_factory=dict)


@dataclass
class ChooseRequest(_Seeded):
    """Asks for the next round's actions. Before the first round `measured` is empty and `posterior` is None."""

    case: Case
    measured: Measurements
    posterior: Posterior | None
    budget: float


@dataclass
class MeasureRequest:
    """Asks an instrument to take actions.

    `key` is the same whenever this measurement is asked for again: answer a repeat without measuring twice. `repeat`
    says that an earlier request with the key may have arrived; raise Unsure if there is no telling. `completing` says
    that no bound will rest on the answer, so that actions which cannot be had may be left out.
    """

    source: Source
    actions: list[int]
    key: str = ""
    repeat: bool = False
    completing: bool = False


@dataclass
class FinishRequest:
    """Tells an instrument how a run ended. Only if it `cleared` may acquisition be cut short."""

    source: Source
    cleared: bool
    certificate: dict[str, Any]
    estimate: Array | None
    sd: Array | None
