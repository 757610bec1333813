"""A measuring problem, as plain functions."""

import inspect
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .cases import Cases

Function = Callable[..., Any]

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")


@dataclass(frozen=True)
class Problem:
    """What can be measured, and how the truth is inferred from it.

    actions   How many things can be measured. Functions get an array of their numbers, from 0.
    measure   measure(x, actions, rng): what these actions give for the truth x. The first axis follows the actions.
              Leave it out if the measurements are recorded.
    sample    sample(actions, y, rng): draws of the truth along a first axis, from all that has been measured.
              It may return a Posterior, to give an estimate other than their mean, or features.
    metrics   More metrics by name: f(estimate, truth), or for a task f(x), whose error is then the metric.
    choose    choose(actions, y, samples, count, rng): the next actions, best first, of which `count` are taken. In the first
              round y and samples are None. Or a list of actions in order, or "spread" (the default) or "random".
    costs     The cost of each action, if they differ. Rounds are then in that unit.
    unit      What cost is counted in, in the plural.

    `trained_on` has the truths that the sampler was trained or tuned on, which are then refused as cases, or is () if there
    are none. Unless it is given, certificates have a caveat.

    Take all randomness from `rng`. An edit of a function, or of anything that it reads, voids the calibrations made with it.
    """

    actions: int
    measure: Function | None = None
    sample: Function | None = None  # required
    _: KW_ONLY
    metrics: Mapping[str, Function] = field(default_factory=dict)
    choose: Function | Sequence[int] | str = "spread"
    costs: Sequence[float] | None = None
    unit: str = "actions"
    name: str = "problem"
    trained_on: Collection[Any] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.actions, int | np.integer) or self.actions < 1:
            raise ValueError(f"actions must say how many there are, such as 60, not {self.actions!r:.60}")
        if not _NAME.fullmatch(self.name):
            raise ValueError(f'{self.name!r} cannot name a problem; use up to 30 lower-case letters, digits, "-" and "_"')
        _check_call("sample", self.sample, "actions", "y", "rng")
        if self.measure is not None:
            _check_call("measure", self.measure, "x", "actions", "rng")
        if callable(self.choose):
            _check_call("choose", self.choose, "actions", "y", "samples", "count", "rng")
        elif not isinstance(self.choose, str):
            object.__setattr__(self, "choose", [operator.index(action) for action in self.choose])
        if self.costs is not None:
            costs = np.asarray(self.costs, float)
            if costs.shape != (self.actions,) or not (np.isfinite(costs) & (costs > 0)).all():
                raise ValueError(f"costs must be {self.actions} positive numbers, one for each action")
            object.__setattr__(self, "costs", costs.tolist())
        object.__setattr__(self, "actions", int(self.actions))
        object.__setattr__(self, "metrics", _checked_metrics(self.metrics or {}))

    @cached_property
    def training_digests(self) -> list[str] | None:
        if self.trained_on is None:
            return None
        truths = list(self.trained_on)
        return sorted(Cases(truths).truth_digests) if truths else []

    def replace(self, **changes: Any) -> "Problem":
        """The same problem with some parts changed, such as another sampler to compare with."""
        return replace(self, **changes)

    def export(self, folder: str | Path) -> Path:
        """Write a folder for `suffice plugin add`. `Protocol.export` adds a protocol file, and knows each metric's direction."""
        from .export import export

        return export(self, Path(folder), None)

    def functions(self) -> dict[str, Function]:
        """Each function, under the name of its role."""
        roles = {"measure": self.measure, "sample": self.sample, "choose": self.choose}
        metrics = {metric_role(name): function for name, function in self.metrics.items()}
        return {role: function for role, function in roles.items() if callable(function)} | metrics


def metric_of(target: str) -> str:
    return re.split("[<>≤≥]", target)[0].strip().lower()


def metric_role(name: str) -> str:
    return f"the metric {name}"


def is_task(metric: Function) -> bool:
    """Whether a metric is a function of one array. Optional parameters, such as NumPy's `axis`, do not count."""
    return _accepts(metric, 1)


def _checked_metrics(given: Mapping[str, Function]) -> dict[str, Function]:
    metrics = {name.lower(): function for name, function in given.items()}  # as targets spell them
    if len(metrics) < len(given):
        raise ValueError(f"the metrics {sorted(given)} differ only in letter case; rename one")
    for name, function in metrics.items():
        if not is_task(function):
            _check_call(metric_role(name), function, "estimate", "truth")
    return metrics


def _accepts(function: Function, arguments: int) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # native code need not say
        return callable(function) and arguments > 1
    if arguments == 1 and any(p.kind is p.VAR_POSITIONAL for p in signature.parameters.values()):
        return False
    try:
        signature.bind(*range(arguments))
    except TypeError:
        return False
    return True


def _check_call(role: str, function: Function | None, *parameters: str) -> None:
    if function is None or not _accepts(function, len(parameters)):
        raise TypeError(f"{role} must be a function of ({', '.join(parameters)})")
