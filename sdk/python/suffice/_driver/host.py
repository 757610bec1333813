"""Serves plugins from the user's own process, and runs their calls in the user's own thread.

So a function sees the notebook as it is, Ctrl-C interrupts it, and its exceptions keep their tracebacks.
"""

import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from .._answers import Answers
from .._calls import Call
from .._serve import grpc_server
from .._wire import Decoder, Encoder, Message
from .plugins import Bound

_T = TypeVar("_T")
_POLL = 0.2  # seconds; on Windows, Ctrl-C does not end an endless wait


@dataclass
class _Request:
    answers: Answers
    decoder: Decoder
    reply: SimpleQueue[Iterable[bytes]] = field(default_factory=SimpleQueue)


class Host:
    """Each version of each plugin has a token of its own, by which its calls are told apart."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[str, type[Bound], Answers]] = {}
        self._tokens: set[str] = set()
        self._lock = threading.Lock()
        self._offered: dict[str, Answers] = {}  # by token, while the user's thread waits in `during`
        self._inbox: SimpleQueue[_Request | Callable[[], None]] = SimpleQueue()
        self._server = grpc_server(self._stream, {}, _Daemons())
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def close(self) -> None:
        self._server.stop(0)

    def offer(self, plugin: type[Bound]) -> str:
        """Answer for a plugin until `withdraw`, and return its token. The program keeps its instances, so the class is kept."""
        token, kept, answers = self._known.setdefault((plugin.name, plugin.version), (secrets.token_hex(16), plugin, Answers(plugin)))
        for attribute in ("binding", "lower_is_better"):
            if attribute in vars(plugin):
                setattr(kept, attribute, vars(plugin)[attribute])
        with self._lock:
            self._tokens.add(token)
            self._offered[token] = answers
        return token

    def withdraw(self) -> None:
        """Refuse every call from now on. A late one would meet functions that may have been edited since."""
        with self._lock:
            self._offered = {}
            inbox, self._inbox = self._inbox, SimpleQueue()
        while not inbox.empty():
            if isinstance(waiting := inbox.get(), _Request):
                waiting.reply.put(_refusal())
        for _, plugin, _ in self._known.values():
            if "binding" in vars(plugin):
                del plugin.binding  # which frees the user's data

    def during(self, work: Callable[[Callable[[Callable[[], None]], None]], _T]) -> _T:
        """Answer calls until work, which runs in another thread, has ended. It is given a way to run something in this one."""
        inbox = self._inbox
        future = _Daemons().submit(work, inbox.put)
        future.add_done_callback(lambda _: inbox.put(lambda: None))
        while not future.done():
            try:
                item = inbox.get(timeout=_POLL)
            except Empty:
                continue
            if isinstance(item, _Request):
                _answer(item)
            else:
                item()
        result: _T = future.result()
        return result

    def _stream(self, requests: Iterator[Message], context: Any) -> Iterator[bytes]:
        import grpc

        token = dict(context.invocation_metadata()).get("suffice-token", "")
        if token not in self._tokens:  # before anything is read, since every user of the machine can reach the port
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong")
        for first in requests:
            decoder = Decoder(first, requests)
            with self._lock:
                request = _Request(self._offered[token], decoder) if token in self._offered else None
                if request:
                    self._inbox.put(request)
            yield from request.reply.get() if request else _refusal()


def _answer(request: _Request) -> None:
    response = None
    try:
        # Encoded now, since the next call may reuse the function's arrays.
        response = list(request.answers.answer(request.decoder, Call(lambda _: (), False)))
    finally:
        request.reply.put(response or _refusal())


def _refusal() -> Iterable[bytes]:
    return Encoder().response("failure", {"kind": "FAILURE_KIND_BAD_INPUT", "message": "Python no longer waits for this work"})


class _Daemons(ThreadPoolExecutor):
    """A thread for each task. Python joins a pool's threads before it exits, and the program keeps its streams open."""

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()

        def run() -> None:
            try:
                future.set_result(task(*arguments, **named))
            except BaseException as error:  # noqa: BLE001 - it is raised again by whoever reads the result
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future
