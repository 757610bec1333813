"""The suffice program as a child of this process, which ends with it."""

import atexit
import contextlib
import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from ..client import Client
from .host import Host

# Ctrl-C, and a notebook's interrupt, go to a whole process group. They are for Python to act on.
_APART: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


def find_program() -> str:
    """$SUFFICE_PROGRAM, or the one that came in this package's wheel, which a notebook's PATH may lack, or that on the PATH."""
    installed = []
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        installed = [str(file.locate()) for file in importlib.metadata.files("suffice") or () if file.name in ("suffice", "suffice.exe")]
    name = os.environ.get("SUFFICE_PROGRAM") or next(iter(installed), "suffice")
    if program := shutil.which(name):
        return program
    raise RuntimeError(f"the program {name} is missing; install the wheel, which holds it, or set SUFFICE_PROGRAM to its path")


class _Client(Client):
    _timeout = None  # a request waits for the user's functions, however slow. If the program ends, so does the connection.


class Sidecar:
    """`folder` is for the files that the program is told of, and `notes` for what outlasts this process.

    `lock` is held by the thread that is using the functions.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._owner = _owner()
        program = find_program()
        self.folder = Path(tempfile.mkdtemp(prefix="suffice-"))
        self._log = self.folder / "log.txt"
        with self._log.open("ab") as log:
            self._process: Any = subprocess.Popen([program, "sidecar"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, **_APART)
        line = self._read_greeting()
        if not line:
            self._process.wait()
            reason = self.last_words()
            self.close()
            raise RuntimeError(f"{program} did not start: {reason}")
        told = json.loads(line)
        self.client = _Client(told["url"], told["token"], patience=0)
        self.host = Host(told["url"], told["token"])
        self.notes = Path(told["home"], "python")
        self.notes.mkdir(0o700, exist_ok=True)  # it holds samples of the user's cases, and the home may be open to others
        atexit.register(self.close)

    def _read_greeting(self) -> bytes:
        with self._process.stdout as greeting:
            return bytes(greeting.readline())

    def warm(self) -> None:
        """Have the engine start while Python does other things. A failure will show when it is needed."""
        threading.Thread(target=self.client.ready, daemon=True).start()

    def last_words(self) -> str:
        return self._log.read_text(errors="replace")[-2000:].strip()

    def has_ended(self) -> bool:
        """It may close its connections a moment before it ends."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return self._process.poll() is not None

    def is_current(self) -> bool:
        return self._owner == _owner() and self._process.poll() is None

    def close(self) -> None:
        if self._owner[0] != os.getpid():  # a fork
            return
        atexit.unregister(self.close)
        self._process.stdin.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:  # a fork holds its input open
            self._process.terminate()
        shutil.rmtree(self.folder, ignore_errors=True)


def _owner() -> tuple[int, str | None, str | None]:
    return os.getpid(), os.environ.get("SUFFICE_HOME"), os.environ.get("SUFFICE_STORE")


_starting = threading.Lock()
_running: list[Sidecar] = []


def sidecar() -> Sidecar:
    """The one of this process. Another is started if it has died, or if $SUFFICE_HOME or $SUFFICE_STORE has changed."""
    with _starting:
        if _running and not _running[0].is_current():
            _running.pop().close()
        if not _running:
            _running.append(Sidecar())
        return _running[0]
