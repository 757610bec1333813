"""Keeps the samples of calibrations and evaluations on disk, so that a new metric needs no sampling."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .._data import Posterior
from .._wire import as_array

_DEFAULT_GIGABYTES = "4"
_WRITE_INTERVAL = 0.05  # seconds; a transaction takes longer than a small sampler
# The arrays come last, so that the other columns can be read without them.
_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS draws (key TEXT PRIMARY KEY, made REAL, size INTEGER, header TEXT, estimate BLOB, samples BLOB);
"""
_TRIM = (
    "DELETE FROM draws WHERE key IN (SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY made DESC) AS total FROM draws) WHERE total > ?)"
)


class SampleCache:
    """The cache for one study. It keeps the newest $SUFFICE_SAMPLE_CACHE gigabytes, and of a larger study the first cases.

    Any fault, such as a full disk, only costs the sampling.
    """

    def __init__(self, folder: Path) -> None:
        self._limit = float(os.environ.get("SUFFICE_SAMPLE_CACHE") or _DEFAULT_GIGABYTES) * 1e9
        self._used = 0
        self._unwritten: list[tuple[Any, ...]] = []
        self._written_at = time.monotonic()
        self._database = sqlite3.connect(folder / "samples.sqlite", isolation_level=None)
        with contextlib.suppress(sqlite3.Error):
            self._database.executescript(_SCHEMA)

    def get(self, key: str, draw: Callable[[], Posterior]) -> Posterior:
        kept = self._load(key)
        posterior = kept or draw()
        self._used += posterior.samples.nbytes
        if not kept and self._used <= self._limit:
            self._store(key, posterior)
        return posterior

    def close(self) -> None:
        self._write()
        self._execute(_TRIM, self._limit)
        self._database.close()

    def _load(self, key: str) -> Posterior | None:
        row = self._execute("SELECT header, estimate, samples FROM draws WHERE key = ?", key)
        if not row:
            return None
        features, *layouts = json.loads(row[0])
        estimate, samples = (_unpack(layout, data) for layout, data in zip(layouts, row[1:], strict=True))
        return Posterior(samples, estimate, features)

    def _store(self, key: str, posterior: Posterior) -> None:
        features = {name: as_array(value).item() for name, value in posterior.features.items()}
        layouts, data = zip(_pack(posterior.estimate), _pack(posterior.samples), strict=True)
        self._unwritten.append((key, time.time(), posterior.samples.nbytes, json.dumps([features, *layouts]), *data))
        if time.monotonic() - self._written_at > _WRITE_INTERVAL:
            self._write()

    def _write(self) -> None:
        rows, self._unwritten = self._unwritten, []
        with contextlib.suppress(sqlite3.Error), self._database:
            self._database.execute("BEGIN")
            for row in rows:
                self._execute("INSERT INTO draws VALUES (?, ?, ?, ?, ?, ?)", *row)
        self._written_at = time.monotonic()

    def _execute(self, statement: str, *values: Any) -> Any:
        try:
            return self._database.execute(statement, values).fetchone()
        except (sqlite3.Error, OverflowError):
            return None


def _pack(array: Any) -> tuple[Any, bytes | None]:
    """An array's layout and its data."""
    return (None, None) if array is None else ((array.dtype.str, array.shape), array.tobytes())


def _unpack(layout: Any, data: bytes) -> Any:
    return None if layout is None else np.frombuffer(data, layout[0]).reshape(layout[1])
