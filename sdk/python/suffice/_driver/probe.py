"""One call of a function, kept on record and repeated before each use.

No hash covers a stale cache, a library's settings, or what a server or a subprocess gives. But if those change, so does the result.
"""

import pickle
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .._answers import seed_globals
from .._data import Array, Posterior
from .._wire import as_array
from .fingerprint import PROCESS, hash_array

_KEPT = 4093  # numbers of each result


class Probe:
    """The record holds the call's pickled arguments, and each different result so far. It has none if the function does not repeat."""

    def __init__(self, record: Path, call: Callable[..., Array]) -> None:
        self._record, self._call = record, call
        self.is_taken = record.exists()

    def take(self, arguments: tuple[Any, ...]) -> None:
        pickled = pickle.dumps(arguments)
        first, second = self._ask(pickled), self._ask(pickled)
        self._save(pickled, [first] if are_alike(first, second) else [])
        self.is_taken = True

    def answer(self) -> str:
        """Names the result that the function gives now. The first that it gave has the empty name."""
        pickled, results = pickle.loads(self._record.read_bytes()) if self.is_taken else (b"", [])
        if not results:
            return ""
        now = self._ask(pickled)
        known = next((result for result in results if are_alike(result, now)), None)
        if known is None:
            self._save(pickled, [*results, now])
            return hash_array(now)
        return "" if known is results[0] else hash_array(known)

    def _ask(self, pickled: bytes) -> Array:
        seed_globals(0)
        numbers = self._call(*pickle.loads(pickled))
        return numbers[np.linspace(0, len(numbers) - 1, min(len(numbers), _KEPT), dtype=int)]

    def _save(self, pickled: bytes, results: list[Array]) -> None:
        draft = self._record.with_suffix(f".{PROCESS}")
        draft.write_bytes(pickle.dumps((pickled, results)))
        draft.replace(self._record)


def numbers_of(result: Any) -> Array:
    """A copy of every number in a function's result."""
    parts: Iterable[Any] = [result]
    if isinstance(result, Posterior):
        parts = [result.samples, () if result.estimate is None else result.estimate, *result.features.values()]
    elif isinstance(result, Mapping):
        parts = result.values()
    return np.concatenate([as_array(part).ravel() for part in parts])


def are_alike(a: Array, b: Array) -> bool:
    """Whether two results are equal but for round-off, which on a GPU differs each time."""
    scale = np.abs(a[np.isfinite(a)]).max(initial=0)
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=0, atol=1e-5 * scale, equal_nan=True))
