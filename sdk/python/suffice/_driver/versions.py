"""Gives a user's function a version, which changes with anything that can change its results."""

import copy
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._data import Array
from .._errors import BadInput, Unsure, Withheld
from .fingerprint import Fingerprint, Variable, hash_of
from .probe import Probe, are_alike, numbers_of
from .reads import Reads

# A function may change its own variables, as a counter or a cache does. That is no edit, so the hash of what it made of
# a variable stands for the hash from before.
_own_changes: dict[tuple[tuple[str, str], str], str] = {}


def _unless_own_change(variable: Variable, digest: str) -> str:
    return _own_changes.get((variable[:2], digest), digest)


class _Call(NamedTuple):
    arguments: tuple[Any, ...]
    generators: tuple[Any, Any, Any]  # the global ones, before the call
    result: Array


class Watched:
    """A function for the length of one calibration, evaluation or run. It keeps the exception that it raised.

    `answer` is that to its probe. If it is known, as in the later rounds of a run, the function is not asked again.
    """

    def __init__(self, label: str, function: Callable[..., Any], notes: Path, answer: str | None = None) -> None:
        self.label = label
        self.error: BaseException | None = None
        self._function = function
        self.fingerprint = Fingerprint(function, _unless_own_change)
        self.reads = Reads(notes, self.fingerprint.digest)
        for path in self.fingerprint.files:  # native code opens a file unseen, and a cache may have read it already
            self.reads.opened(path, os.O_RDONLY)
        content = hash_of(self.fingerprint.digest, self.reads.generation())
        self._probe = Probe(notes / f"{content}.probe", self._numbers)
        self.answer: str = self._probe.answer() if answer is None else answer
        self.version = hash_of(content, self.answer)[:24]
        # The first call, and the latest with arguments of a new shape: a warm start shows only after the first round.
        self._kept: list[_Call] = []
        self._shapes: set[tuple[Any, ...]] = set()

    def __call__(self, *arguments: Any) -> Any:
        shapes = tuple(getattr(argument, "shape", None) for argument in arguments)
        before = None if shapes in self._shapes else (copy.deepcopy(arguments), _generators())
        try:
            if not self._probe.is_taken:  # first, since the function may reuse the array that it returns
                with keeping_generators():
                    self._probe.take(arguments)
            with self.reads.noting():
                result = self._function(*arguments)
            if before:
                self._kept[1:] = [_Call(*before, self._checked(result))]
                self._shapes.add(shapes)
        except (Withheld, Unsure):
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the session raises it again
            self.error = self.error or error
            raise BadInput(f"{self.label} raised {type(error).__name__}: {error}") from None
        return result

    def _numbers(self, *arguments: Any) -> Array:
        with self.reads.noting():
            result = self._function(*arguments)
        return self._checked(result)

    def _checked(self, result: Any) -> Array:
        try:
            return numbers_of(result)
        except (TypeError, ValueError):
            raise ValueError(f"{self.label} must return an array of numbers, not {result!r:.80}") from None

    def check_own_changes(self) -> bool:
        """Whether the function has changed its variables. If so, it must still give the same results."""
        changed = self.changes(Fingerprint(self._function, _unless_own_change))
        if changed and not all(self._repeats(call) for call in reversed(self._kept)):
            self.reads.void()
            raise ValueError(
                f"{self.label} changes {', '.join(changed)} as it runs, and then gives another result for the same arguments, so no "
                "calibration holds for it. Take all randomness from its argument rng, and let it keep nothing else between calls"
            )
        return bool(changed)

    def accept_own_changes(self) -> None:
        """Let the function keep its version, whatever it has done to its variables."""

        def as_before(variable: Variable, digest: str) -> str:
            before = self.fingerprint.variables.get(variable, digest)
            if before != digest:
                _own_changes[variable[:2], digest] = before
            return before

        Fingerprint(self._function, as_before)

    def changes(self, other: Fingerprint) -> list[str]:
        """The names of the variables that differ."""
        if other.digest == self.fingerprint.digest:
            return []
        ours = self.fingerprint.variables
        names = {variable[1] for variable, digest in other.variables.items() if variable[0] and ours.get(variable, digest) != digest}
        return sorted(names) or ["its definition"]

    def _repeats(self, call: _Call) -> bool:
        _set_generators(call.generators)
        return are_alike(call.result, self._numbers(*call.arguments))


def _generators() -> tuple[Any, Any, Any]:
    torch = sys.modules.get("torch")
    return random.getstate(), np.random.get_state(), torch.get_rng_state() if torch else None


def _set_generators(states: tuple[Any, Any, Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
    if states[2] is not None:
        sys.modules["torch"].set_rng_state(states[2])


@contextmanager
def keeping_generators() -> Iterator[None]:
    """The global generators are seeded before each call of a plugin. The user's script gets its own back."""
    states = _generators()
    try:
        yield
    finally:
        _set_generators(states)
