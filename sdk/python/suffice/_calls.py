"""Runs calls in the main thread, where a signal can interrupt them and where libraries with per-thread state expect to be."""

import _thread
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from itertools import takewhile
from queue import SimpleQueue
from types import FrameType
from typing import Any

_REMINDER = 0.05  # seconds between signals to a call that has not noticed its cancellation


class Cancelled(BaseException):
    """Raised inside a method whose call was cancelled. Like KeyboardInterrupt, `except Exception` lets it pass."""


class Call:
    """One request, on its way between the thread of its stream and the thread that answers it."""

    def __init__(self, work: Callable[["Call"], Iterable[bytes]], interruptible: bool) -> None:
        self.work = work
        self.interruptible = interruptible
        self.cancelled = False
        #: Responses as (messages, whether that was the last); None if no more will come.
        self.outbox: SimpleQueue[tuple[Iterable[bytes], bool] | None] = SimpleQueue()
        #: The host's answers within a fit; None once the call is cancelled.
        self.inbox: SimpleQueue[Any] = SimpleQueue()

    def run(self) -> None:
        try:
            _current.call = self
            try:
                if not self.cancelled:
                    self.outbox.put((self.work(self), True))
            finally:
                self.interruptible = False
        except Cancelled:
            pass
        finally:
            _current.call = None
            self.outbox.put(None)

    def cancel(self) -> None:
        self.cancelled = True
        self.outbox.put(None)
        self.inbox.put(None)


_current = threading.local()


def cancelled() -> bool:
    """Whether the call that this thread is answering has been cancelled.

    Only `thread_safe` plugins, `measure` and `finish` need to ask: anywhere else, Cancelled is raised.
    """
    call = getattr(_current, "call", None)
    return call is not None and bool(call.cancelled)


class MainThread:
    """The queue of calls that the main thread works through."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[Call | None] = SimpleQueue()
        self._running: Call | None = None
        self._place: tuple[FrameType, int] | None = None  # where the last signal found the main thread
        # Not SIGUSR1, which job schedulers and training frameworks take for themselves.
        self._signal = signal.SIGTERM if sys.platform == "win32" else signal.SIGURG
        signal.signal(self._signal, self._on_signal)

    def submit(self, call: Call) -> None:
        self._queue.put(call)

    def stop(self) -> None:
        self._queue.put(None)

    def work(self) -> None:
        while call := self._queue.get():
            self._running = call
            call.run()
            self._running = self._place = call = None  # which frees its arrays

    def interrupt(self, call: Call) -> None:
        """Raise Cancelled in a cancelled call. No other call gets a signal, which could break into a driver's read."""
        if self._running is not call or not call.interruptible:
            return
        if sys.platform == "win32":
            _thread.interrupt_main(self._signal)
        else:  # a real signal also wakes it from sleep and from waiting on a subprocess
            signal.pthread_kill(threading.main_thread().ident or 0, self._signal)
        # It may land at a bad place, or just before a blocking call, where it is not handled until that returns.
        reminder = threading.Timer(_REMINDER, self.interrupt, [call])
        reminder.daemon = True
        reminder.start()

    def _on_signal(self, _: int, frame: FrameType | None) -> None:
        if frame and cancelled() and _current.call.interruptible and self._may_raise_in(frame):
            _current.call.interruptible = False  # so that its clean-up is not interrupted in turn
            raise Cancelled

    def _may_raise_in(self, frame: FrameType) -> bool:
        """Not within an import, nor in the standard library unless it is waiting there: that could leave a lock held for ever."""
        before, self._place = self._place, (frame, frame.f_lasti)
        if frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names and self._place != before:
            return False
        within_call = takewhile(lambda step: step[0].f_code is not Call.run.__code__, traceback.walk_stack(frame))
        return not any(caller.f_code.co_filename.startswith("<frozen importlib") for caller, _ in within_call)
