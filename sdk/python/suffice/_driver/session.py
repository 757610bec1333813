"""One piece of work for the program, such as a calibration, with the functions that it may call meanwhile."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from .._errors import BadInput
from ..client import Client, Json, Progress, ServerError
from .cache import SampleCache
from .cases import Cases
from .fingerprint import hash_of
from .plugins import Binding, define, versions_of
from .problem import Problem
from .sidecar import Sidecar, sidecar
from .versions import Watched, keeping_generators

_T = TypeVar("_T")


class NotCalibrated(ValueError):
    """The protocol has no calibration, or something that its calibration rests on has changed."""


class Session:
    """Work for a site's server, or else for the sidecar. Use it as a context."""

    def __init__(self, server: Client | None, keep_samples: bool = False) -> None:
        self._sidecar = None if server else sidecar()
        self.client = server or self.sidecar.client
        self._cache = SampleCache(self.sidecar.notes) if keep_samples and not server else None
        self._cases: dict[str, Cases] = {}
        self._watched: dict[tuple[str, int], Watched] = {}
        self._higher_is_better: set[str] = set()  # by any protocol, since those of a comparison may share a metric
        self._playing: set[int] = set()
        self._exits = ExitStack()
        self._ended = False

    @property
    def sidecar(self) -> Sidecar:
        if self._sidecar is None:
            raise ValueError("a server runs only its own plugins on its own files; export the problem, and name data within its data roots")
        return self._sidecar

    def __enter__(self) -> "Session":  # noqa: PYI034 - Python 3.10 has no Self
        if self._sidecar:
            with self._sidecar.lock:
                if self._sidecar.host.answering:
                    raise RuntimeError("a problem's function cannot itself calibrate, evaluate or run a protocol")
            self._exits.enter_context(self._sidecar.lock)
            self._exits.enter_context(keeping_generators())
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._exits:
            self.withdraw()
            if self._cache:
                self._cache.close()
            # A list, so that every function is checked.
            changed = error is not None or any([watched.check_own_changes() for watched in self._watched.values()])  # noqa: C419
            if changed:
                for watched in self._watched.values():
                    watched.accept_own_changes()

    def withdraw(self) -> None:
        """Refuse the program's calls from now on."""
        self._ended = True
        if self._sidecar:
            self._sidecar.host.withdraw()

    def place(self, cases: Cases) -> str:
        """A path that stands for cases in memory. The program only looks whether it exists."""
        path = self.sidecar.folder / f"cases-{hash_of(cases.digests, cases.groups)[:16]}"
        path.touch()
        self._cases[str(path)] = cases
        return str(path)

    def watch(self, problem: Problem, earlier: Mapping[str, Watched] | None = None) -> dict[str, Watched]:
        """The problem's functions as they are now, by role. Within one run they are probed only once, so give the earlier ones."""
        for role, function in problem.functions().items():
            if (role, id(function)) not in self._watched:
                answer = earlier[role].answer if earlier else None
                self._watched[role, id(function)] = Watched(role, function, self.sidecar.notes, answer)
        return {role: self._watched[role, id(function)] for role, function in problem.functions().items()}

    def offer(self, problem: Problem, higher_is_better: list[str]) -> dict[str, str]:
        """Let the program use a problem's functions, and return the version of each plugin by role."""
        watched, host = self.watch(problem), self.sidecar.host
        versions = versions_of(problem, {role: function.version for role, function in watched.items()})
        self._higher_is_better.update(higher_is_better)
        plugins = define(Binding(problem, watched, self._cases, self._cache, self._playing), versions, self._higher_is_better)
        numbers = [host.offer(plugin) for plugin in plugins]
        self.do(lambda: [self.client._json("POST", ["sidecar", "plugins"], body={"number": number}) for number in numbers])
        return versions

    def do(self, request: Callable[[], _T]) -> _T:
        """Make a request during which the program may call the functions."""
        return self._during(lambda _: request())

    def study(self, label: str, request: Callable[[Progress], Json], bar: bool | None) -> Json:
        """The same for a request that reports its progress."""
        with _bar(label, bar) as show:

            def work(in_users_thread: Callable[[Callable[[], None]], None]) -> Json:
                def report(progress: Json) -> None:
                    if self._ended:
                        raise BadInput("interrupted")  # which hangs up, and so ends the study
                    # The program counts whole batches, and functions in Python get few.
                    done = max(progress["done"], min(len(self._playing), progress["total"]) - 1)
                    in_users_thread(lambda: show({**progress, "done": done}))

                return request(report)

            return self._during(work)

    def _during(self, work: Callable[[Callable[[Callable[[], None]], None]], _T]) -> _T:
        failure: BaseException | None = None
        try:
            result = self._sidecar.host.during(work) if self._sidecar else work(lambda task: task())
        except ServerError as refusal:
            failure = translate(refusal)
        except OSError as error:
            if not self._sidecar or not self._sidecar.has_ended():
                raise
            failure = RuntimeError(f"the suffice program has ended ({error}); try again. {self._sidecar.last_words()}")
        # The user's own exception says more than what the program made of it.
        failure = next((watched.error for watched in self._watched.values() if watched.error), failure)
        if failure:
            raise failure
        return result


def translate(refusal: ServerError) -> Exception:
    """The exception that Python users expect, without the names of temporary files."""
    message = re.sub(r"\S*suffice-\w+[/\\]cases-\w+", "the data", str(refusal))
    message = re.sub(r"\S*suffice-\w+[/\\]protocol-\w+\.yaml(:\d+)?", "the protocol", message)
    if "has no calibration" in message or "differs from its calibration" in message:
        return NotCalibrated(re.sub(r'run "suffice calibrate [^"]*"', "call calibrate", message))
    return ValueError(message) if refusal.status == 400 else ServerError(refusal.status, message)


@contextmanager
def _bar(label: str, wanted: bool | None) -> Iterator[Callable[[Json], None]]:
    """By default it shows in a terminal or a notebook, and not in a log."""
    if wanted is None:
        wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not wanted:
        yield lambda _: None
        return
    from tqdm import tqdm

    bar: Any
    with tqdm(desc=label, unit=" cases", leave=False) as bar:

        def show(progress: Json) -> None:
            if progress["done"] < bar.n:  # the next protocol of a comparison
                bar.reset()
            bar.total = progress["total"] or None
            bar.set_description(f"{label}: {progress['stage']}", refresh=False)
            bar.update(progress["done"] - bar.n)
            bar.refresh()

        yield show
