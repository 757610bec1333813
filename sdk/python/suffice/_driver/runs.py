"""A run that has ended, and one whose measuring the user does."""

import contextlib
import html
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .._data import Array, Bundle
from ..client import Client, Json, Question, ServerError
from .cases import MEASURED, Cases, as_bundle, from_bundle
from .session import Session

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

#: Opens a session in which the functions of a run can be called again.
Resume = Callable[[], AbstractContextManager[Session]]

_ID = "_id"  # blop's key for telling suggestions apart


class Run:
    """One acquisition. Only `outcome`, `bounds` and `certificate` claim anything; what is given by round is provisional.

    outcome   "cleared", "exhausted", "stopped", "uncertified" or "failed"
    bounds    By metric, what is certified of `estimate`. It is empty if nothing is.
    estimate  The result, and `sd` its uncertainty map; None if the run made none.
    truth     What was simulated or replayed from memory, else None.
    """

    def __init__(self, client: Client, run_id: str, resume: Resume, cases: Cases | None = None) -> None:
        self.id, self._resume = run_id, resume
        self._view = client.run(run_id)
        self.certificate: Json = self._view["certificate"]
        self.outcome: str = self.certificate["outcome"]
        self.cost: float = self.certificate["cost"]
        self.targets: list[str] = self.certificate["targets"]
        self.bounds: dict[str, float] = by_metric(self.certificate.get("bounds"))
        self.truth = cases.truths[0] if cases else None
        has_estimate = bool(self.certificate.get("estimate"))
        self.estimate = cast(Array, client.artifact(run_id, "estimate.npy")) if has_estimate else None
        self.sd = cast(Array, client.artifact(run_id, "sd.npy")) if has_estimate else None
        self._sentence = cast(bytes, client.artifact(run_id, "summary.txt")).decode()
        self._client = client

    def __repr__(self) -> str:
        return self._sentence

    def _repr_html_(self) -> str:
        caveats = "".join(f"<p>{html.escape(caveat)}</p>" for caveat in self.certificate.get("caveats", ()))
        return f"<p><b>{html.escape(self._sentence)}</b></p>{caveats}{self.rounds.drop(columns='actions').to_html(na_rep='')}"

    @cached_property
    def rounds(self) -> "DataFrame":
        """A row for each round, from 1: its actions, the cost so far, and provisional_NAME and margin_NAME for each target."""
        import pandas

        rows = [
            {"actions": step["actions"], "cost": step["cost"]}
            | {f"provisional_{name}": bound for name, bound in by_metric(step.get("provisional_bounds")).items()}
            | {f"margin_{name}": margin for name, margin in by_metric(step.get("margins")).items()}
            for step in self._view["rounds"]
        ]
        return pandas.DataFrame(rows or {"actions": [], "cost": []}, index=pandas.RangeIndex(1, len(rows) + 1, name="round"))

    @cached_property
    def actions(self) -> Array:
        """All that were measured, in the order taken."""
        return np.array([action for step in self._view["rounds"] for action in step["actions"]], int)

    @cached_property
    def measurements(self) -> Any:
        """Their results, along a first axis."""
        steps = self._by_round("measurement", "measurements")
        return (
            from_bundle({name: np.concatenate([step[name] for step in steps]) for name in steps[0] if name != "action_id"})
            if steps
            else None
        )

    @cached_property
    def estimates(self) -> Array:
        """The estimate of each round that was assessed, along a first axis."""
        return np.array([step["estimate"] for step in self._by_round("round", "estimate")])

    @cached_property
    def sds(self) -> Array:
        """The uncertainty map of each of those rounds."""
        return np.array([step["sd"] for step in self._by_round("round", "estimate")])

    def _by_round(self, artifact: str, field: str) -> list[Bundle]:
        steps = ["completion" if step.get("completion") else i + 1 for i, step in enumerate(self._view["rounds"]) if step.get(field)]
        return [cast(Bundle, self._client.artifact(self.id, f"{artifact}-{step}.npz")) for step in steps]

    def samples(self, round: int | None = None) -> Array:
        """The posterior samples of a round, from 1, or of the last before any completion. They are not stored, but drawn again."""
        with self._resume() as session:
            rounds = cast(Bundle, session.do(lambda: session.client.artifact(self.id, "samples.npz")))
        name = f"round-{len(rounds) if round is None else round}"
        if name not in rounds:
            raise ValueError(f"the run has the rounds 1 to {len(rounds)}, not {round}")
        return rounds[name]

    def plot(self) -> "Figure":
        """The estimate with its uncertainty, and each target's way to its threshold."""
        from .plots import plot_run

        return plot_run(self)

    def report(self, path: str | Path) -> Path:
        """Write the run's report as one HTML file."""
        with self._resume() as session:
            Path(path).write_bytes(cast(bytes, session.do(lambda: session.client.artifact(self.id, "report.html"))))
        return Path(path)


def by_metric(values: Mapping[str, float | None] | None) -> dict[str, float]:
    """A bound that says nothing is NaN, which meets no threshold."""
    return {name: np.nan if value is None else float(value) for name, value in (values or {}).items()}


class Acquisition:
    """A run that asks you to measure. Answer a whole round with `actions` and `tell`, or point by point with `suggest` and `ingest`.

    As a context it cancels a run that has not ended.
    """

    def __init__(self, session: Session, run_id: str, resume: Resume) -> None:
        self.id, self._resume, self._client = run_id, resume, session.client
        self._question: Question | None = None
        self._answered: dict[int, Bundle] = {}
        with ending_if_interrupted(session, run_id):
            self._question = session.do(lambda: session.client.ask(run_id))

    def __enter__(self) -> "Acquisition":  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    @property
    def actions(self) -> list[int]:
        """What this round still needs measured. It is empty once the run has ended."""
        return [action for action in self._question.actions if action not in self._answered] if self._question else []

    def tell(self, measured: Any) -> None:
        """Give the results of `actions`, along a first axis, and wait for the decision."""
        actions, arrays = self.actions, as_bundle(measured)
        if any(values.shape[:1] != (len(actions),) for values in arrays.values()):
            raise ValueError(f"the first axis of the measurements must follow the {len(actions)} actions that were asked for")
        self.ingest({_ID: action, **{name: values[i] for name, values in arrays.items()}} for i, action in enumerate(actions))

    def suggest(self, num_points: int | None = None) -> list[dict[str, int]]:
        """Up to so many points {"_id": N, "action": N} to measure next; by default the rest of the round. None are left at the end."""
        return [{_ID: action, "action": action} for action in self.actions[:num_points]]

    def ingest(self, points: Iterable[Mapping[str, Any]]) -> None:
        """Take suggested points with their results, such as {"_id": N, "y": reading}. The last of a round waits for the decision."""
        answered = dict(self._answered)
        for point in points:
            action = point.get(_ID, point.get("action"))
            results = {name: value for name, value in point.items() if name not in (_ID, "action")}
            if action not in self.actions or action in answered:
                raise ValueError(f"the action {action} is not one that the run waits for, which are {self.actions}")
            if not results:
                raise ValueError(f'the point of action {action} has no result; add one, as under "{MEASURED}"')
            answered[int(action)] = as_bundle(results)
        if self._question and len(answered) == len(self._question.actions):
            self._send(self._question, [answered[action] for action in self._question.actions])
        else:
            self._answered = answered

    def _send(self, question: Question, answers: list[Bundle]) -> None:
        values = {name: np.stack([answer[name] for answer in answers]) for name in answers[0]}
        with self._resume() as session:
            session.do(lambda: session.client.tell(self.id, question, values))  # if it is refused, the question stays open
            self._question, self._answered = None, {}
            with ending_if_interrupted(session, self.id):
                self._question = session.do(lambda: session.client.ask(self.id))

    def should_stop(self) -> tuple[bool, str | None]:
        """Whether the run has ended, and how, as blop asks it."""
        return (False, None) if self._question else (True, repr(self.result()))

    def cancel(self) -> None:
        """End the run at once, with no claim, unless it has ended."""
        if self._question:
            self._question = None
            _cancel(self._client, self.id)

    def result(self) -> Run:
        """The run, once it has ended."""
        if self._question:
            raise RuntimeError(f"the run still waits for the actions {self.actions}")
        self._client.wait(self.id)
        return Run(self._client, self.id, self._resume)


@contextmanager
def ending_if_interrupted(session: Session, run_id: str) -> Iterator[None]:
    """Leave no run open that nobody could go on with."""
    try:
        yield
    except BaseException:
        session.withdraw()
        _cancel(session.client, run_id)
        raise


def _cancel(client: Client, run_id: str) -> None:
    with contextlib.suppress(ServerError, OSError):  # it has ended, or the program has
        client.control(run_id, "cancel", by="Python")
