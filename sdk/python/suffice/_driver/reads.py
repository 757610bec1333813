"""The files that a function reads while it runs. They are as much a part of it as its globals."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from .fingerprint import PROCESS, hash_file, hash_of
from .libraries import is_library_file

_SYSTEM = ("/etc/", "/proc/", "/sys/", "/usr/lib", "/usr/share/")  # not /usr/src/app or /dev/shm, where users keep data
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND  # not O_RDWR, with which numpy.memmap reads by default
_listening = threading.local()
_first_seen: dict[str, str | None] = {}  # the content of each file when this process first met it


class Reads:
    """What is on record for one fingerprint: the files read so far, and a generation that changes when any of them does."""

    def __init__(self, notes: Path, fingerprint: str) -> None:
        self._record = notes / f"{fingerprint}.json"
        self._written: set[str] = set()
        stored: dict[str, Any] = json.loads(self._record.read_bytes()) if self._record.exists() else {"generation": "", "files": {}}
        self._generation: str = stored["generation"]
        self._files = {path: hash_file(path) for path in stored["files"]}
        self.changed = sorted(path for path, content in self._files.items() if content != stored["files"][path])
        if self.changed:
            self.void()

    def generation(self) -> str:
        """A function may still hold what it read from a file that has changed since, unlike its like in a new process."""
        stale = [content for path, content in self._files.items() if _first_seen.setdefault(os.path.abspath(path), content) != content]
        return hash_of(self._generation, PROCESS) if stale else self._generation

    def void(self) -> None:
        self._generation = hash_of(self._generation, self._files)
        self._save()

    @contextmanager
    def noting(self) -> Iterator[None]:
        _install_hook()
        _listening.reads = self
        try:
            yield
        finally:
            _listening.reads = None

    def opened(self, path: str, flags: int) -> None:
        if flags & _WRITING:  # the function's own log or cache
            self._written.add(path)
            if self._files.pop(path, None):
                self._save()
        elif path not in self._files and path not in self._written and _is_data(path):
            self._files[path] = hash_file(path)
            _first_seen.setdefault(os.path.abspath(path), self._files[path])
            self._save()

    def _save(self) -> None:
        draft = self._record.with_suffix(f".{PROCESS}")
        draft.write_text(json.dumps({"generation": self._generation, "files": self._files}))
        draft.replace(self._record)


def _is_data(path: str) -> bool:
    return os.path.isfile(path) and not path.endswith((".py", ".pyc")) and not path.startswith(_SYSTEM) and not is_library_file(path)


@cache
def _install_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int):
        return
    if reads := getattr(_listening, "reads", None):
        _listening.reads = None  # it opens files itself
        try:
            reads.opened(os.fsdecode(arguments[0]), arguments[2])
        finally:
            _listening.reads = reads
