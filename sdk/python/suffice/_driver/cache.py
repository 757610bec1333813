"""Keeps the samples of calibrations and evaluations on disk, so that a new metric needs no sampling."""

import contextlib
import io
import json
import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .._data import Array, Posterior
from .._wire import as_array

_DEFAULT_GIGABYTES = "4"
# The arrays come last, so that the other columns can be read without them.
_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS draws (key TEXT PRIMARY KEY, made REAL, size INTEGER, features TEXT, estimate BLOB, samples BLOB);
"""
_TRIM = (
    "DELETE FROM draws WHERE key IN (SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY made DESC) AS total FROM draws) WHERE total > ?)"
)


class SampleCache:
    """The cache for one study. It keeps the newest $SUFFICE_SAMPLE_CACHE gigabytes, and of a larger study the first cases.

    Any fault, such as a full disk, only costs the sampling.
    """

    def __init__(self, home: Path) -> None:
        self._limit = float(os.environ.get("SUFFICE_SAMPLE_CACHE") or _DEFAULT_GIGABYTES) * 1e9
        self._used = 0
        self._database = sqlite3.connect(home / "samples.sqlite", isolation_level=None)
        with contextlib.suppress(sqlite3.Error):
            self._database.executescript(_SCHEMA)

    def get(self, key: str, draw: Callable[[], Posterior]) -> Posterior:
        if kept := self._execute("SELECT size, features, estimate, samples FROM draws WHERE key = ?", key):
            size, features, estimate, samples = kept
            self._used += size
            return Posterior(_unpack(samples), estimate and _unpack(estimate), json.loads(features))
        posterior = draw()
        self._used += posterior.samples.nbytes
        if self._used <= self._limit:
            features = json.dumps({name: as_array(value).item() for name, value in posterior.features.items()})
            estimate = None if posterior.estimate is None else _pack(posterior.estimate)
            row = key, time.time(), posterior.samples.nbytes, features, estimate, _pack(posterior.samples)
            self._execute("INSERT INTO draws VALUES (?, ?, ?, ?, ?, ?)", *row)
        return posterior

    def close(self) -> None:
        self._execute(_TRIM, self._limit)
        self._database.close()

    def _execute(self, statement: str, *values: Any) -> Any:
        try:
            return self._database.execute(statement, values).fetchone()
        except (sqlite3.Error, OverflowError):
            return None


def _pack(values: Any) -> memoryview:
    file = io.BytesIO()
    np.save(file, as_array(values))
    return file.getbuffer()


def _unpack(packed: bytes) -> Array:
    array: Array = np.load(io.BytesIO(packed))
    return array
