"""The stopping rule alone, for a loop of the user's own."""

import io
import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._data import Array, Bundle
from .._wire import as_array
from ..client import Client, Json, ServerError
from .cases import group_labels, load_arrays
from .fingerprint import hash_of
from .problem import metric_of
from .results import Evaluation
from .runs import by_metric
from .session import translate
from .sidecar import sidecar


@dataclass(frozen=True)
class Verdict:
    """What a rule makes of the rounds so far. It is true if they are enough.

    round    From 1: the first that cleared or was unusual, else the latest. A claim is about that round's estimate.
    bounds   By metric, what is certified. It is empty unless the round ends the run with a claim.
    margins  By metric, positive where a target clears. They claim nothing.
    unusual  Why the case is unlike the calibration's, if it is. Then acquire everything, and claim nothing.
    """

    cleared: bool
    round: int
    bounds: dict[str, float]
    margins: dict[str, float]
    unusual: str

    def __bool__(self) -> bool:
        return self.cleared


class Rule:
    """A calibrated stopping rule. Make one with `fit` or `load`."""

    def __init__(self, fitted: Json) -> None:
        self._text = json.dumps(fitted)
        self._name = f"rule-{hash_of(self._text)}.json"
        self._spec: Json = fitted["rule"]["spec"]
        self.metrics: list[str] = fitted["metrics"]
        self.features: list[str] = fitted["features"] or []
        self.rounds: int = fitted["rounds"]
        self._shape = (len(self.metrics), fitted["samples"])
        self.targets: list[str] = self._spec["targets"]
        self.alpha: float = self._spec["alpha"]

    def __repr__(self) -> str:
        return f"Rule({self.targets}, alpha={self.alpha}, for {self.rounds} rounds)"

    @classmethod
    def fit(cls, scores: Mapping[str, Any] | str | Path, targets: str | Iterable[str], alpha: float = 0.05, **promise: Any) -> "Rule":
        """Calibrate on the scores of cases that were taken through every round: a SCORES.npz file, or a mapping of its arrays.

        samples   (case, round, metric, sample): the estimate scored against each posterior sample
        truth     (case, round, metric): the estimate scored against the truth
        metrics   Their names. With one metric, its name and its axis may be left out.
        group     Optional: equal for the cases of one subject. So are cost, full_cost, features and feature_names.

        Other keywords are guarantee, otherwise, confidence and predictor.
        """
        spec: Json = {"targets": [targets] if isinstance(targets, str) else list(targets), "alpha": float(alpha), **promise}
        with _scores_file(scores, [metric_of(target) for target in spec["targets"]]) as path:
            return cls(_ask(lambda client: client._json("POST", ["sidecar", "rules"], body={"scores": path, "spec": spec})))

    def check(self, history: Sequence[Any], features: Sequence[Any] | None = None) -> Verdict:
        """Whether to stop, given the accuracy samples of every round so far, in order, and their features if the rule has any.

        A round is an array (metric, sample), or (sample) for one metric, or a mapping from each metric to its samples.
        """
        rounds = [np.atleast_2d(_in_order(samples, self.metrics)) for samples in history]
        if not rounds or any(samples.shape != self._shape for samples in rounds):
            raise ValueError(f"give a list of every round so far, each with {self._shape[1]} samples of each of {self.metrics}, as in fit")
        numbers = np.zeros((len(rounds), 0)) if features is None else np.vstack([_in_order(values, self.features) for values in features])
        file = io.BytesIO()
        np.savez(file, samples=np.array(rounds), features=numbers)
        answer = _ask(lambda client: client._json("POST", ["sidecar", "rules", "check"], {"rule": self._file()}, file.getvalue()))
        reports = answer["round"] == self.rounds and self._spec["otherwise"] == "report"
        bounds = by_metric(answer.get("bounds")) if answer["cleared"] or reports else {}
        return Verdict(answer["cleared"], answer["round"], bounds, by_metric(answer.get("margins")), answer.get("unusual", ""))

    def evaluate(self, scores: Mapping[str, Any] | str | Path) -> Evaluation:
        """Coverage and cost on the scores of other groups than it was fitted on."""
        with _scores_file(scores, self.metrics) as path:
            return Evaluation(
                _ask(lambda client: client._json("POST", ["sidecar", "rules", "evaluate"], {"rule": self._file(), "scores": path}))
            )

    def save(self, path: str | Path) -> None:
        """Write it as JSON. It holds only for the sampler, metrics and rounds that made its scores, and cannot tell if they change."""
        Path(path).write_text(self._text, encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> "Rule":
        """Read what `save` wrote."""
        try:
            return cls(json.loads(Path(path).read_bytes()))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a rule that Rule.save wrote") from error

    def _file(self) -> str:
        path = sidecar().folder / self._name
        if not path.exists():
            self.save(path)
        return str(path)


def _ask(request: Callable[[Client], Json]) -> Json:
    try:
        return request(sidecar().client)
    except ServerError as refusal:
        raise translate(refusal) from None


def _in_order(values: Any, names: list[str]) -> Array:
    if isinstance(values, Mapping):
        given = {name.lower(): value for name, value in values.items()}
        if missing := [name for name in names if name.lower() not in given]:
            raise ValueError(f"the rule needs {', '.join(missing)} in every round")
        values = [given[name.lower()] for name in names]
    return as_array(values).astype(float)


@contextmanager
def _scores_file(scores: Mapping[str, Any] | str | Path, metrics: list[str]) -> Iterator[str]:
    if isinstance(scores, str | Path):
        scores = load_arrays(scores)
    path = sidecar().folder / f"scores-{secrets.token_hex(8)}.npz"
    try:
        np.savez(path, **_completed(scores, metrics))  # type: ignore[arg-type]
        yield str(path)
    finally:
        path.unlink(missing_ok=True)


_ARRAYS = (
    "samples",
    "truth",
    "metrics",
    "cost",
    "full_cost",
    "group",
    "features",
    "feature_names",
    "case_cost",
    "case_full_cost",
    "name",
    "tuning",
)


def _completed(scores: Mapping[str, Any], metrics: list[str]) -> Bundle:
    """Fill in what may be left out. Without costs each round costs 1."""
    given = {"group" if name == "groups" else name: values for name, values in scores.items()}
    if not {"samples", "truth"} <= given.keys() <= set(_ARRAYS):
        raise ValueError(f"scores need the arrays samples and truth, and may have {', '.join(_ARRAYS[2:])}; these have {', '.join(scores)}")
    if "group" in given:
        given["group"] = [f"group {label}" for label in group_labels(given["group"])]
    arrays = {name: as_array(values) for name, values in given.items()}
    if arrays["samples"].ndim == 3 and arrays["truth"].ndim == 2:
        arrays["samples"], arrays["truth"] = arrays["samples"][:, :, None], arrays["truth"][:, :, None]
    if arrays["samples"].ndim != 4:
        raise ValueError(f"samples has the shape {arrays['samples'].shape}; it needs the axes (case, round, metric, sample)")
    if arrays["samples"].shape[2] == len(metrics) == 1:  # the order of several is not to be guessed
        arrays.setdefault("metrics", np.array(metrics))
    arrays.setdefault("cost", np.arange(1.0, arrays["samples"].shape[1] + 1))
    arrays.setdefault("full_cost", np.array(arrays["cost"].max()))
    return arrays
