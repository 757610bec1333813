"""Serves plugins from the user's own process, and runs their calls in the user's own thread.

So a function sees the notebook as it is, Ctrl-C interrupts it, and its exceptions keep their tracebacks.
"""

import contextlib
import selectors
import socket
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from .._answers import Answers
from .._calls import Call
from .._wire import Encoder
from .link import Link
from .plugins import Bound

_T = TypeVar("_T")
_POLL = 0.2  # seconds; on Windows, Ctrl-C does not end an endless wait
_REFUSAL = {"kind": "FAILURE_KIND_BAD_INPUT", "message": "Python no longer waits for this work"}


class Host:
    """Each version of each plugin has a number of its own, by which its calls are told apart."""

    def __init__(self, url: str, token: str) -> None:
        self._url, self._token = url, token
        self._known: dict[tuple[str, str], tuple[int, type[Bound], Answers]] = {}
        self._offered: dict[int, Answers] = {}
        self._link: Link | None = None
        #: Whether one of the user's functions is being called.
        self.answering = False
        self._call = Call(lambda _: (), False)  # only a fit would use it

    def offer(self, plugin: type[Bound]) -> int:
        """Answer for a plugin until `withdraw`, and return its number. The program keeps its instances, so the class is kept."""
        number, kept, answers = self._known.setdefault((plugin.name, plugin.version), (len(self._known), plugin, Answers(plugin)))
        for attribute in ("binding", "lower_is_better"):
            if attribute in vars(plugin):
                setattr(kept, attribute, vars(plugin)[attribute])
        self._offered[number] = answers
        return number

    def withdraw(self) -> None:
        """Have every call refused from now on. A late one would meet functions that may have been edited since."""
        self._offered, self.answering = {}, False
        if self._link:
            self._link.close()
            self._link = None
        for _, plugin, _ in self._known.values():
            if "binding" in vars(plugin):
                del plugin.binding  # which frees the user's data

    def during(self, work: Callable[[Callable[[Callable[[], None]], None]], _T]) -> _T:
        """Answer calls until work, which runs in another thread, has ended. It is given a way to run something in this one."""
        link = self._link = self._link or Link(self._url, self._token)
        tasks: deque[Callable[[], None]] = deque()
        bell, ringer = socket.socketpair()

        def post(task: Callable[[], None]) -> None:
            tasks.append(task)
            with contextlib.suppress(OSError):  # nobody waits any more
                ringer.send(b"\0")

        future = _in_daemon(lambda: work(post))
        future.add_done_callback(lambda _: post(lambda: None))
        with bell, ringer, selectors.DefaultSelector() as selector:
            selector.register(link, selectors.EVENT_READ)
            selector.register(bell, selectors.EVENT_READ)
            while not future.done() or link.has_request():
                ready = [link] if link.has_request() else [key.fileobj for key, _ in selector.select(_POLL)]
                if bell in ready:
                    bell.recv(4096)
                while tasks:
                    tasks.popleft()()
                if link in ready:
                    self._answer(link)
        result: _T = future.result()
        return result

    def _answer(self, link: Link) -> None:
        number, request = link.request()
        answers = self._offered.get(number)
        try:
            self.answering = True
            link.respond(answers.answer(request, self._call) if answers else Encoder().response("failure", _REFUSAL))
        finally:
            self.answering = False


def _in_daemon(task: Callable[[], Any]) -> Future[Any]:
    """Python joins a pool's threads before it exits, and an interrupted request may never end."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(task())
        except BaseException as error:  # noqa: BLE001 - it is raised again by whoever reads the result
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
