"""Protocols: those of a problem in Python, and those in a file or on a server."""

import json
import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..client import Client, Json, ServerError
from .cases import Cases, as_bundle, from_bundle
from .fingerprint import hash_of
from .plugins import check_cases, check_unlearned, plugin_name
from .problem import Problem, metric_of, metric_role
from .results import Calibration, Comparison, Evaluation
from .runs import Acquisition, Resume, Run, ending_if_interrupted
from .session import NotCalibrated, Session, translate
from .sidecar import sidecar
from .versions import Watched

Data = Cases | str


class BaseProtocol(ABC):
    """What every protocol can do. `progress` shows a bar; by default it does in a terminal or a notebook."""

    name: str
    server: Client | None = None

    @abstractmethod
    def _data(self, data: Any, groups: Iterable[Any] | None, measurements: Any) -> Data: ...

    @abstractmethod
    def _locate(self, session: Session, *, asking: bool = False) -> str:
        """Make the calibrated protocol ready, and return the name that the program knows it by."""

    def _locate_to_calibrate(self, session: Session, data: Data) -> str:
        return self._locate(session)

    def _note_calibration(self, session: Session, data: Data) -> None:
        """Hear that the protocol has been calibrated on this data."""

    def _check_unseen(self, data: Data) -> None:
        """Look at cases before they are evaluated."""

    def calibrate(
        self, known: Any, groups: Iterable[Any] | None = None, *, measurements: Any = None, progress: bool | None = None
    ) -> Calibration:
        """Make the bounds valid, from cases whose truth is known. After Ctrl-C it goes on from the finished cases.

        known         The truths along a first axis, or the path of recorded cases.
        groups        A label for each case, equal for those of one subject or place. Without it all count as independent.
        measurements  Recorded ones, with the axes (case, action, ...), in place of the problem's `measure`.
        """
        data = self._data(known, groups, measurements)
        with Session(self.server, keep_samples=True) as session:
            name, path = self._locate_to_calibrate(session, data), _path(session, data)
            result = session.study("calibrate", lambda show: session.client.calibrate(name, path, show), progress)
            self._note_calibration(session, data)
        return Calibration(result)

    def evaluate(
        self,
        unseen: Any,
        groups: Iterable[Any] | None = None,
        *,
        measurements: Any = None,
        stream: bool = False,
        truths: float = 0,
        progress: bool | None = None,
    ) -> Evaluation:
        """Measure coverage and cost on cases that the calibration has not seen. They are given as to `calibrate`.

        With `stream` they are met in order, with alarms, corrections and renewals, and the share `truths` of them is audited.
        """
        data = self._data(unseen, groups, measurements)
        self._check_unseen(data)
        with Session(self.server, keep_samples=True) as session:
            name, path = self._locate(session), _path(session, data)
            result = session.study(
                "evaluate", lambda show: session.client.evaluate(name, path, show, stream=stream, truths=truths), progress
            )
        return Evaluation(result, data if isinstance(data, Cases) else None)

    def _run(self, data: Data, case: int) -> Run:
        with Session(self.server) as session:
            name, path = self._locate(session), _path(session, data)
            run_id = session.do(lambda: session.client.start(name, path, case))["id"]
            with ending_if_interrupted(session, run_id):
                certificate = session.do(lambda: session.client.wait(run_id))
            if certificate.get("bad_input"):
                raise translate(ServerError(400, certificate["reason"]))
            resume = self._resumer(session)
        return Run(session.client, run_id, resume, data if isinstance(data, Cases) else None)

    def start(self) -> Acquisition:
        """Begin a run in which you do the measuring, by `suggest` and `ingest`."""
        with Session(self.server) as session:
            name = self._locate(session, asking=True)
            run_id = session.do(lambda: session.client.start(name))["id"]
            return Acquisition(session, run_id, self._resumer(session))

    def acquire(self, measure: Callable[[np.ndarray[Any, Any]], Any]) -> Run:
        """Acquire a case whose truth is unknown. measure(actions) takes the measurements, as from your hardware."""
        with self.start() as acquisition:
            while actions := acquisition.actions:
                acquisition.tell(measure(np.array(actions)))
            return acquisition.result()

    def _resumer(self, session: Session) -> Resume:
        """A way to go on later with a run that was started in this session."""
        return lambda: Session(self.server)


def _path(session: Session, data: Data) -> str:
    return session.place(data) if isinstance(data, Cases) else data


class FileProtocol(BaseProtocol):
    """A protocol file on this machine, or with `server` the name of one that it serves. Data is given by its path there."""

    def __init__(self, protocol: str | Path, server: Client | None = None) -> None:
        self.name, self.server = str(protocol), server
        self._location = self.name if server else os.path.abspath(protocol)

    def __repr__(self) -> str:
        return f"FileProtocol({self.name!r})"

    def run(self, data: str | Path, case: int = 0) -> Run:
        """Replay one recorded case until it is enough."""
        return self._run(self._data(data, None, None), case)

    def _data(self, data: Any, groups: Iterable[Any] | None, measurements: Any) -> Data:
        if not isinstance(data, str | Path) or groups is not None or measurements is not None:
            raise TypeError("this protocol's instrument reads its own files, so give it only their path")
        return str(data) if self.server else os.path.abspath(data)

    def _locate(self, session: Session, *, asking: bool = False) -> str:
        return self._location


class Protocol(BaseProtocol):
    """When the measurements of a problem are enough.

    targets   Such as "psnr >= 24", of the problem's metrics or the built-in ones.
    alpha     The share of runs that may be wrong.
    rounds    The total cost by the end of each round. By default a dozen, from a tenth of the full cost to all of it.
    name      Calibrations and their alarm belong to it, as in a protocol file. Without one each calibration stands alone.

    Other keywords are those of a protocol file, such as guarantee, otherwise, confidence and split.
    """

    def __init__(
        self,
        problem: Problem,
        targets: str | Iterable[str],
        alpha: float = 0.05,
        rounds: Iterable[float] | None = None,
        *,
        name: str | None = None,
        **settings: Any,
    ) -> None:
        if not isinstance(problem, Problem):
            raise TypeError("the first argument must be a suffice.Problem; for a protocol file use suffice.FileProtocol")
        self.problem, self.alpha, self.settings = problem, alpha, settings
        self.targets = [targets] if isinstance(targets, str) else list(targets)
        self.rounds = _default_rounds(problem) if rounds is None else [float(cost) for cost in rounds]
        self.name, self._is_named = name or problem.name, name is not None
        self._calibrated_as = ""  # the name in the store of its own calibration
        self._calibrated_with: Mapping[str, Watched] = {}
        self._subjects: set[str] = set()
        sidecar().warm()

    def __repr__(self) -> str:
        return f"Protocol({self.name!r}, {self.targets}, alpha={self.alpha}, rounds=[{', '.join(f'{cost:g}' for cost in self.rounds)}])"

    def run(self, truth: Any = None, *, measurements: Any = None) -> Run:
        """Acquire one case until it is enough: a truth for `measure` to simulate, or recorded measurements of every action."""
        if truth is not None:
            recorded = None if measurements is None else {name: values[None] for name, values in as_bundle(measurements).items()}
            return self._run(self._data([truth], None, recorded), 0)
        if measurements is None:
            raise TypeError("give a truth or recorded measurements; to measure with your own hardware, call acquire")
        recorded = as_bundle(measurements)
        if any(values.shape[:1] != (self.problem.actions,) for values in recorded.values()):
            raise ValueError(f"the first axis of the measurements must follow all {self.problem.actions} actions")
        return self.acquire(lambda actions: from_bundle({name: values[actions] for name, values in recorded.items()}))

    def export(self, folder: str | Path) -> Path:
        """Write a folder for `suffice plugin add`, with this protocol in it as protocol.yaml."""
        from .export import export

        return export(self.problem, Path(folder), self)

    def higher_is_better(self) -> list[str]:
        """The metrics that the targets ask to be high."""
        return [metric_of(target) for target in self.targets if {">", "≥"} & set(target)]

    def document(self, name: str, uses: Mapping[str, str], more_metrics: Iterable[str] = ()) -> Json:
        """The protocol file, given the plugin to use for each role."""
        choose = self.problem.choose
        policy = uses["choose"] if callable(choose) else choose if isinstance(choose, str) else {"use": "order", "actions": choose}
        metrics = {name: name for name in more_metrics} | {name: uses[metric_role(name)] for name in self.problem.metrics}
        document = {"name": name, "instrument": uses["measure"], "sampler": uses["sample"], "policy": policy}
        if metrics or "metrics" in self.settings:
            document["metrics"] = metrics | self.settings.get("metrics", {})
        settings = {key: value for key, value in self.settings.items() if key not in ("metrics", "timeout") and value is not None}
        return document | {"rounds": self.rounds, "targets": self.targets, "alpha": float(self.alpha)} | settings

    def _data(self, data: Any, groups: Iterable[Any] | None, measurements: Any) -> Data:
        if isinstance(data, str | Path):
            if groups is not None or measurements is not None:
                raise TypeError("a file holds its own groups and measurements, as the arrays group and y")
            cases = Cases.load(data)
        else:
            cases = Cases(data, groups, measurements)
        check_cases(self.problem, cases)
        return cases

    def _locate_to_calibrate(self, session: Session, data: Data) -> str:
        assert isinstance(data, Cases)
        uses = self._offer(session)
        return _write(session, self.document(self._name_for(uses, data), uses, _usual_metrics(data)))

    def _note_calibration(self, session: Session, data: Data) -> None:
        assert isinstance(data, Cases)
        uses = self._offer(session)
        self._calibrated_as, self._calibrated_with = self._name_for(uses, data), session.watch(self.problem)
        self._subjects = {label for label in data.labels or () if isinstance(label, str)}  # numbers may well start again at 0
        self._latest(session, uses).write_text(self._calibrated_as, encoding="utf-8")

    def _locate(self, session: Session, *, asking: bool = False) -> str:
        _check_unchanged(self._calibrated_with, session.watch(self.problem), "since the calibration; call calibrate again")
        uses = self._offer(session)
        name = self.name if self._is_named else self._calibrated_as
        if not name:
            latest = self._latest(session, uses)
            if not latest.exists():
                raise NotCalibrated("the protocol has no calibration with these rounds and these functions as they are now; call calibrate")
            name = latest.read_text(encoding="utf-8")
        document = self.document(name, uses)
        if asking:
            document["instrument"] = {"use": "ask", "replay": uses["measure"], "timeout": self.settings.get("timeout", "24h")}
        return _write(session, document)

    def _check_unseen(self, data: Data) -> None:
        assert isinstance(data, Cases)
        check_unlearned(self.problem, data)  # the protocols of a comparison may share an instrument, which knows only one of them
        if seen := sorted(self._subjects.intersection(data.labels or ())):
            warnings.warn(
                f"the calibration has seen {len(seen)} of these groups, such as {seen[0]!r}, which flatters the figures", stacklevel=3
            )

    def _offer(self, session: Session) -> dict[str, str]:
        versions = session.offer(self.problem, self.higher_is_better())
        return {role: f"{plugin_name(self.problem, role)}@{version}" for role, version in versions.items()}

    def _pipeline(self, uses: Mapping[str, str]) -> str:
        """A hash of all that shapes the scores."""
        document = self.document("", uses)
        return hash_of(*(document.get(key) for key in ("instrument", "sampler", "estimator", "policy", "metrics", "rounds", "split")))

    def _name_for(self, uses: Mapping[str, str], known: Cases) -> str:
        """Without a name from the user, one under which this calibration displaces no other object's."""
        metrics = sorted(metric_of(target) for target in self.targets)
        digest = hash_of(self._pipeline(uses), known.digests, known.groups, metrics, float(self.alpha), self.settings.get("confidence"))
        return self.name if self._is_named else f"{self.name}-{digest[:12]}"

    def _latest(self, session: Session, uses: Mapping[str, str]) -> Path:
        """The file that names the last calibration of this pipeline, for a protocol that was not calibrated itself."""
        return session.sidecar.notes / f"{self._pipeline(uses)}.txt"

    def _resumer(self, session: Session) -> Resume:
        problem, higher_is_better, then = self.problem, self.higher_is_better(), session.watch(self.problem)

        @contextmanager
        def resume() -> Iterator[Session]:
            with Session(None) as later:
                _check_unchanged(then, later.watch(problem, then), "since this run began")
                later.offer(problem, higher_is_better)
                yield later

        return resume


def _write(session: Session, document: Json) -> str:
    path = session.sidecar.folder / f"protocol-{hash_of(document)[:16]}.yaml"
    path.write_text(as_yaml(document), encoding="utf-8")
    return str(path)


def _check_unchanged(then: Mapping[str, Watched], now: Mapping[str, Watched], when: str) -> None:
    for role, function in now.items():
        if role in then and function.version != then[role].version:
            changes = then[role].changes(function.fingerprint) or function.reads.changed or ["something outside its code"]
            raise NotCalibrated(f"{role} has changed, in {', '.join(changes)}, {when}")


def _default_rounds(problem: Problem) -> list[float]:
    costs = problem.costs or [1.0] * problem.actions
    step = min(costs)
    rounds = np.geomspace(max(sum(costs) / 10, max(costs)), sum(costs), 12)
    return sorted({float(min(np.ceil(cost / step - 1e-9) * step, sum(costs))) for cost in rounds})


def _usual_metrics(cases: Cases) -> list[str]:
    """The built-in metrics that are scored whatever the targets, so that a target on one needs no new calibration."""
    if all(truth.dtype.kind != "c" and truth.ndim in (2, 3) and min(truth.shape[-2:]) >= 8 and truth.max() > 0 for truth in cases.truths):
        return ["psnr", "ssim", "nmse", "rmse"]
    return []


def as_yaml(document: Json) -> str:
    """A line for each key. JSON is YAML."""
    return "".join(f"{key}: {json.dumps(value, ensure_ascii=False, default=lambda v: v.tolist())}\n" for key, value in document.items())


def compare(
    protocols: Mapping[str, BaseProtocol] | Sequence[BaseProtocol],
    unseen: Any,
    groups: Iterable[Any] | None = None,
    *,
    measurements: Any = None,
    progress: bool | None = None,
) -> Comparison:
    """Evaluate calibrated protocols on the same cases, and pair each one's results with those of the first."""
    if not isinstance(protocols, Mapping):
        names = [protocol.name for protocol in protocols]
        protocols = {name if names.count(name) == 1 else f"{name} {i + 1}": protocols[i] for i, name in enumerate(names)}
    contenders = list(protocols.values())
    if len(contenders) < 2:
        raise ValueError("a comparison needs at least two protocols")
    first = contenders[0]
    if any(type(protocol) is not type(first) or protocol.server is not first.server for protocol in contenders):
        raise TypeError("the protocols must all be problems in Python, or all files, or all on one server")
    data = first._data(unseen, groups, measurements)
    for protocol in contenders:
        protocol._check_unseen(data)
    with Session(first.server, keep_samples=True) as session:
        names, path = [protocol._locate(session) for protocol in contenders], _path(session, data)
        result = session.study("compare", lambda show: session.client.compare(names, path, show), progress)
    return Comparison(result, list(protocols))
