"""Keeps the samples of calibrations and evaluations on disk, so that a new metric needs no sampling."""

import contextlib
import os
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .._data import Posterior
from .._wire import as_array

_DEFAULT_GIGABYTES = "4"


class SampleCache:
    """It holds at most $SUFFICE_SAMPLE_CACHE gigabytes. A study that is larger keeps its first cases."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "samples"
        self._folder.mkdir(exist_ok=True)
        self._limit = float(os.environ.get("SUFFICE_SAMPLE_CACHE") or _DEFAULT_GIGABYTES) * 1e9
        self._used = 0  # by this study

    def get(self, key: str, draw: Callable[[], Posterior]) -> Posterior:
        path = self._folder / f"{key}.npz"
        try:
            with np.load(path) as kept:
                features = dict(zip(kept["feature_names"].tolist(), kept["features"].tolist(), strict=True)) if "features" in kept else {}
                posterior = Posterior(kept["samples"], kept.get("estimate"), features)
            os.utime(path)
            self._used += posterior.samples.nbytes
            return posterior
        except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):  # not there, or cut short
            pass
        posterior = draw()
        self._put(path, posterior)
        return posterior

    def _put(self, path: Path, posterior: Posterior) -> None:
        arrays = {"samples": as_array(posterior.samples)}
        if posterior.estimate is not None:
            arrays["estimate"] = as_array(posterior.estimate)
        if posterior.features:
            arrays["feature_names"] = np.array(list(posterior.features))
            arrays["features"] = np.array([as_array(value).item() for value in posterior.features.values()])
        self._used += sum(array.nbytes for array in arrays.values())
        if self._used > self._limit:
            return
        draft = path.with_suffix(f".{os.getpid()}.npz")
        with contextlib.suppress(OSError):  # a full disk only costs the sampling
            np.savez(draft, **arrays)  # type: ignore[arg-type]
            draft.replace(path)

    def trim(self) -> None:
        """Delete what has gone unused longest."""
        room = self._limit
        with contextlib.suppress(FileNotFoundError):  # another process is trimming
            for entry in sorted(os.scandir(self._folder), key=lambda entry: -entry.stat().st_mtime):
                room -= entry.stat().st_size
                if room < 0:
                    os.remove(entry)
