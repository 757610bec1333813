"""Dresses the functions of a problem as plugins. The same classes serve a notebook and an exported folder."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from .._data import Action, Array, Case, Measurements, Posterior, Recording, Source, Truth
from .._errors import BadInput
from .._kinds import Instrument, Metric, Plugin, Policy, Sampler, TaskMetric
from .._requests import ChooseRequest, MeasureRequest, SampleRequest, ScoreRequest
from .._wire import as_array
from .cache import SampleCache
from .cases import Cases, as_bundle, from_bundle
from .fingerprint import hash_of
from .problem import Function, Problem, is_task, metric_role


@dataclass
class Binding:
    """What the plugins of a problem work with."""

    problem: Problem
    functions: Mapping[str, Function]  # by role
    cases: Mapping[str, Cases] = field(default_factory=dict)  # by path; any other path is a file
    cache: SampleCache | None = None
    playing: set[int] = field(default_factory=set)  # the cases that have been begun since they were listed

    @cached_property
    def actions(self) -> list[Action]:
        return [Action(i, cost) for i, cost in enumerate(self.problem.costs or [1.0] * self.problem.actions)]


class Bound(Plugin):
    role: ClassVar[str]
    binding: ClassVar[Binding]

    def call(self, *arguments: Any) -> Any:
        return self.binding.functions[self.role](*arguments)


class _Instrument(Bound, Instrument):
    """Simulates or replays the cases of a problem that was defined in Python."""

    def list(self, path: str) -> Iterable[Recording]:
        cases = self._cases(path)
        try:
            check_unlearned(self.binding.problem, cases)
        except ValueError as error:
            raise BadInput(str(error)) from None
        self.binding.playing.clear()
        return [Recording(Source(path, i), f"case {i}", cases.groups[i], digest) for i, digest in enumerate(cases.digests)]

    def open(self, source: Source) -> Case:
        problem, truth = self.binding.problem, self._cases(source.path).truth(source.index)
        geometry = f"{problem.actions} actions, and a truth of shape {truth.shape}"
        return Case(self.models[0], geometry, self.binding.actions, unit=problem.unit, shape=truth.shape)

    def measure(self, request: MeasureRequest) -> Measurements:
        cases, index, actions = self._cases(request.source.path), request.source.index, np.array(request.actions)
        self.binding.playing.add(index)
        if recorded := cases.recorded(index):
            return Measurements(request.actions, {name: values[actions] for name, values in recorded.items()})
        # The seed differs between cases and between rounds, and repeats whenever one is played again.
        rng = np.random.default_rng(int(hash_of(cases.digests[index], request.actions), 16))
        measured = as_bundle(self.call(cases.truths[index].copy(), actions, rng))
        for values in measured.values():
            if values.shape[:1] != (len(request.actions),):
                raise BadInput(
                    f"measure returned the shape {values.shape} for {len(request.actions)} actions; its first axis must follow them"
                )
        return Measurements(request.actions, measured)

    def truth(self, source: Source) -> Truth:
        return Truth(self._cases(source.path).truth(source.index))

    def _cases(self, path: str) -> Cases:
        if not path:
            raise BadInput("this instrument replays cases; name a file of them")
        try:
            cases = self.binding.cases.get(path) or _load(path, os.stat(path).st_mtime_ns)
            check_cases(self.binding.problem, cases)
        except (OSError, ValueError) as error:
            raise BadInput(str(error)) from None
        return cases


@lru_cache(2)
def _load(path: str, _modified: int) -> Cases:
    return Cases.load(path)


def check_cases(problem: Problem, cases: Cases) -> None:
    if problem.measure is None and not cases.measurements:
        raise ValueError("the problem has no function measure, so give recorded measurements, with the axes (case, action, ...)")
    for name, values in (cases.measurements or {}).items():
        if values.shape[1:2] != (problem.actions,):
            raise ValueError(f"the measurements {name} have the shape {values.shape}; it must be (case, {problem.actions} actions, ...)")


def check_unlearned(problem: Problem, cases: Cases) -> None:
    learned = set(problem.training_digests or ())
    if again := [index for index, digest in enumerate(cases.truth_digests) if digest in learned]:
        raise ValueError(f"the sampler was trained on {len(again)} of these cases, such as case {again[0]}, so no bound holds for them")


class _Sampler(Bound, Sampler):
    """The sampler of a problem that was defined in Python."""

    def sample(self, request: SampleRequest) -> Posterior:
        if self.binding.cache is None:
            return self._draw(request)
        key = f"{self.version} {request.case.shape} {request.seed}"  # the seed is a hash of the actions and the measurements
        return self.binding.cache.get(key, lambda: self._draw(request))

    def _draw(self, request: SampleRequest) -> Posterior:
        drawn = self.call(np.array(request.measured.actions), from_bundle(request.measured.values), request.rng)
        posterior = drawn if isinstance(drawn, Posterior) else Posterior(drawn)
        if posterior.samples is None:
            raise BadInput("sample returned None; return draws of the truth along a first axis")
        samples, shape = as_array(posterior.samples), tuple(request.case.shape)
        if samples.ndim == 1 and shape == (1,):  # draws of one number
            samples = samples[:, None]
        if samples.ndim == 0 or samples.shape[1:] != shape:
            raise BadInput(f"sample returned the shape {samples.shape}; for a truth of shape {shape} it must be (draws, *{shape})")
        if not np.isfinite(samples).all():
            raise BadInput(f"sample returned NaN or infinity after {len(request.measured.actions)} actions")
        estimate = None if posterior.estimate is None else np.atleast_1d(as_array(posterior.estimate))
        return Posterior(samples if samples.dtype.kind in "fc" else samples.astype(float), estimate, posterior.features)


class _Policy(Bound, Policy):
    """The policy of a problem that was defined in Python."""

    def choose(self, request: ChooseRequest) -> Iterable[int]:
        case, taken = request.case, request.measured.actions
        cheapest_first = [action.id for action in sorted(case.actions, key=lambda action: action.cost)]
        count = len(case.afford(cheapest_first, taken, request.budget))
        y = from_bundle(request.measured.values) if taken else None
        samples = request.posterior.samples if request.posterior else None
        preferred = as_array(self.call(np.array(taken, int), y, samples, count, request.rng))
        if preferred.ndim != 1 or not np.isin(preferred, range(len(case.actions))).all():
            raise BadInput(f"choose must return a list of actions from 0 to {len(case.actions) - 1}, not {preferred!s:.80}")
        return case.afford(preferred, taken, request.budget)


class _Metric(Bound, Metric):
    """A metric of a problem that was defined in Python."""

    def score(self, request: ScoreRequest) -> list[float]:
        return [_number(self.role, self.call(request.estimate.copy(), reference)) for reference in request.references]


class _Task(Bound, TaskMetric):
    """A function of the estimate, in a problem that was defined in Python."""

    def value(self, x: Array, case: Case) -> float:
        return _number(self.role, self.call(x))


def _number(role: str, value: Any) -> float:
    if value is None or (number := as_array(value)).size != 1 or number.dtype.kind == "c":
        raise BadInput(f"{role} must return one real number, not {value!r:.80}")
    return float(number.item())


def plugin_name(problem: Problem, role: str) -> str:
    plain = {"measure": "replay", "sample": "sampler", "choose": "policy"}
    return f"{problem.name}-{plain.get(role) or 'metric-' + hash_of(role)[:8]}"


def define(binding: Binding, versions: Mapping[str, str], higher_is_better: Iterable[str]) -> list[type[Bound]]:
    """A class for each role that has a version. A metric is an error unless it is named in higher_is_better."""
    problem = binding.problem
    bases: dict[str, type] = {"measure": _Instrument, "sample": _Sampler, "choose": _Policy}
    bases |= {metric_role(name): _Task if is_task(function) else _Metric for name, function in problem.metrics.items()}
    rewards = {metric_role(name) for name in higher_is_better}
    classes = []
    for role, version in versions.items():
        declared: dict[str, Any] = {"name": plugin_name(problem, role), "version": version, "models": (f"python.{problem.name}/v1",)}
        if bases[role] is _Metric:
            declared["lower_is_better"] = role not in rewards
        if role == "sample" and problem.training_digests is not None:
            declared["trained_on"] = ()  # check_unlearned keeps those cases from the program
        classes.append(
            type(bases[role].__name__, (bases[role],), {**declared, "role": role, "binding": binding, "__doc__": bases[role].__doc__})
        )
    return classes


def versions_of(problem: Problem, functions: Mapping[str, str]) -> dict[str, str]:
    """The version of each plugin, given that of each function. There is an instrument even without `measure`."""
    instrument = hash_of(functions.get("measure"), problem.actions, problem.costs, problem.unit)
    return {**functions, "measure": instrument[:24], "sample": hash_of(functions["sample"], problem.training_digests)[:24]}
