"""Gives a user's function a version, which changes with anything that can change its results."""

import copy
import os
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._data import Posterior
from .._errors import BadInput, Unsure, Withheld
from .._wire import as_array
from .fingerprint import Fingerprint, Variable, hash_of
from .reads import Reads

# A function may change its own variables, as a counter or a cache does. That is no edit, so the hash of what it made of
# a variable stands for the hash from before.
_own_changes: dict[tuple[tuple[str, str], str], str] = {}


def _unless_own_change(variable: Variable, digest: str) -> str:
    return _own_changes.get((variable[:2], digest), digest)


class Watched:
    """A function for the length of one calibration, evaluation or run. It keeps the exception that it raised."""

    def __init__(self, label: str, function: Callable[..., Any], notes: Path) -> None:
        self.label = label
        self.error: BaseException | None = None
        self._function = function
        self.fingerprint = Fingerprint(function, _unless_own_change)
        self.reads = Reads(notes, self.fingerprint.digest)
        for path in self.fingerprint.files:  # native code opens a file unseen, and a cache may have read it already
            self.reads.opened(path, os.O_RDONLY)
        self.version = hash_of(self.fingerprint.digest, self.reads.generation())[:24]
        self._first: tuple[Any, Any, Any] | None = None  # a call's arguments, the global generators before it, and its result

    def __call__(self, *arguments: Any) -> Any:
        before = None if self._first else (copy.deepcopy(arguments), _generators())
        try:
            with self.reads.noting():
                result = self._function(*arguments)
        except (Withheld, Unsure):
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the session raises it again
            self.error = self.error or error
            raise BadInput(f"{self.label} raised {type(error).__name__}: {error}") from None
        if before:
            self._first = (*before, _numbers(result))
        return result

    def check_own_changes(self) -> bool:
        """Whether the function has changed its variables. If so, it must still give the same results."""
        changed = self.changes(Fingerprint(self._function, _unless_own_change))
        if changed and not self._repeats():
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

    def _repeats(self) -> bool:
        if self._first is None:
            return True
        arguments, generators, first = self._first
        _set_generators(generators)
        again = _numbers(self._function(*arguments))
        if again.shape != first.shape:
            return False
        scale = np.abs(first[np.isfinite(first)]).max(initial=0)
        return bool(np.allclose(again, first, rtol=0, atol=1e-5 * scale))  # a GPU rounds differently each time


def _numbers(result: Any) -> np.ndarray[Any, Any]:
    if isinstance(result, Posterior):
        result = result.samples
    parts = result.values() if isinstance(result, Mapping) else [result]
    return np.concatenate([as_array(part).ravel() for part in parts])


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
