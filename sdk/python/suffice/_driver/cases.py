"""Cases with known truths: arrays in memory, or a .npz file of them."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._data import Array, Bundle
from .._wire import as_array
from .fingerprint import hash_array, hash_of

MEASURED = "y"  # the name of the measurements, if they are one array


def as_bundle(measured: Any) -> Bundle:
    named = measured if isinstance(measured, Mapping) else {MEASURED: measured}
    return {name: as_array(values) for name, values in named.items()}


def from_bundle(bundle: Bundle) -> Any:
    return bundle[MEASURED] if list(bundle) == [MEASURED] else bundle


class Cases:
    """Truths along a first axis; perhaps a group for each, and recorded measurements with the axes (case, action, ...)."""

    def __init__(self, truths: Iterable[Any], groups: Iterable[Any] | None = None, measurements: Any = None) -> None:
        self.truths = [as_array(truth) for truth in (truths.to_numpy() if hasattr(truths, "to_numpy") else truths)]
        self.labels = None if groups is None else group_labels(groups)
        self.measurements = None if measurements is None else as_bundle(measurements)
        if not self.truths:
            raise ValueError("there are no cases; give the truths along a first axis")
        for index, truth in enumerate(self.truths):
            if truth.dtype.kind == "U" or not np.isfinite(truth).all():
                raise ValueError(f"the truth of case {index} holds something other than finite numbers; correct it, or leave it out")
        lengths = {name: len(values) for name, values in (self.measurements or {}).items()}
        if self.labels is not None:
            lengths["groups"] = len(self.labels)
        for name, length in lengths.items():
            if length != len(self.truths):
                raise ValueError(f"there are {len(self.truths)} truths, but {length} of {name}; give one for each case")

    @classmethod
    def load(cls, path: str | Path) -> "Cases":
        """Read a .npy file of truths, or a .npz file with `truth`, and perhaps `group` and measurements such as `y`."""
        arrays = load_arrays(path)
        if "truth" not in arrays:
            raise ValueError(f"{path} has the arrays {sorted(arrays)}, but none named truth; save it with numpy.savez(path, truth=...)")
        return cls(arrays.pop("truth"), arrays.pop("group", arrays.pop("groups", None)), arrays or None)

    def recorded(self, index: int) -> Bundle:
        return {name: values[index] for name, values in (self.measurements or {}).items()}

    def truth(self, index: int) -> Array:
        """As estimates are: in floating point, and with at least one axis."""
        truth = np.atleast_1d(self.truths[index])
        return truth if truth.dtype.kind in "fc" else truth.astype(float)

    @cached_property
    def truth_digests(self) -> list[str]:
        return [hash_array(self.truth(index)) for index in range(len(self.truths))]

    @cached_property
    def digests(self) -> list[str]:
        return [
            hash_of(digest, sorted((name, hash_array(values)) for name, values in self.recorded(index).items()))[:32]
            for index, digest in enumerate(self.truth_digests)
        ]

    @cached_property
    def groups(self) -> list[str]:
        """A group is named after its content, so that the labels change nothing, and none is stored."""
        if self.labels is None:
            return self.digests
        members = defaultdict(set)
        for label, digest in zip(self.labels, self.digests, strict=True):
            members[label].add(digest)
        names = {label: hash_of(sorted(digests))[:32] for label, digests in members.items()}
        return [names[label] for label in self.labels]


def load_arrays(path: str | Path) -> Bundle:
    """The arrays of a .npz file. That of a .npy file is named truth."""
    try:
        with open(path, "rb") as file:
            loaded = np.load(file, allow_pickle=False)
            return {"truth": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (EOFError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is not a whole .npz or .npy file of numbers and text; save labels with .astype(str)") from error


def group_labels(groups: Iterable[Any]) -> list[Any]:
    labels = [_plain(label) for label in groups]
    if missing := [index for index, label in enumerate(labels) if _is_missing(label)]:
        raise ValueError(f"case {missing[0]} has no group; give each case one, or leave groups out")
    return labels


def _plain(label: Any) -> Any:
    """Elements of a tensor are hashed by identity, and would each make a group."""
    plain = label.tolist() if hasattr(label, "tolist") else label
    return tuple(plain) if isinstance(plain, list) else plain


def _is_missing(label: Any) -> bool:
    return label is None or str(label) in ("nan", "<NA>", "NaT")
