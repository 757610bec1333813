"""A client for `suffice serve`: calibrate, start runs, answer their questions, and read their results."""

import contextlib
import http.client
import io
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ._data import Array, Bundle
from ._wire import as_array

Json = dict[str, Any]
#: Takes how far a study has come: its "stage" in words, and the cases "done" of a "total".
Progress = Callable[[Json], None]
_T = TypeVar("_T")

_WAIT = 30  # seconds for which the server holds a request for the next question


class ServerError(Exception):
    """The server refused a request. `status` is the HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


_FAILURES = (OSError, http.client.HTTPException, ServerError)


@dataclass(frozen=True)
class Question:
    """The actions that a run wants measured in a round."""

    round: int
    actions: list[int]
    names: list[str] = field(default_factory=list)
    key: str = ""  # the same whenever this question is asked: measure once for each key


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to wherever it points."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Client:
    """A connection to one server. The token defaults to $SUFFICE_TOKEN, and for a local server to the one in suffice's home.

    For `patience` seconds ask, tell and wait outlast a server that is away, as during a restart.
    """

    _timeout: float | None = 4 * _WAIT

    def __init__(self, address: str = "http://127.0.0.1:8642", token: str | None = None, *, patience: float = 120) -> None:
        url = urllib.parse.urlsplit(address)
        if url.scheme not in ("http", "https"):
            raise ValueError(f"the address must start with http:// or https://, unlike {address!r}")
        local = url.hostname in ("127.0.0.1", "::1", "localhost")
        self._address, self._patience = address.rstrip("/"), patience
        self._token = (token or os.environ.get("SUFFICE_TOKEN") or (_local_token() if local else "")).strip()
        if not self._token:
            raise ValueError("pass the server's token, or set SUFFICE_TOKEN")
        self._opener = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler({} if local else None))

    def ready(self) -> bool:
        """Whether the server, its store and its engine all answer."""
        try:
            self._opener.open(self._address + "/readyz", timeout=_WAIT).close()
        except _FAILURES:
            return False
        return True

    def calibrate(self, protocol: str, data: str, progress: Progress | None = None) -> Json:
        """Calibrate a protocol that the server offers, on cases within its data roots. If interrupted, call it again to go on."""
        return self._study("calibrations", {"protocol": protocol, "data": data}, progress)

    def evaluate(self, protocol: str, data: str, progress: Progress | None = None, *, stream: bool = False, truths: float = 0) -> Json:
        """Measure a protocol's coverage and cost on unseen cases. `stream` and `truths` are as for `suffice evaluate`."""
        return self._study("evaluations", {"protocol": protocol, "data": data, "stream": stream, "truths": truths}, progress)

    def compare(self, protocols: Sequence[str], data: str, progress: Progress | None = None) -> Json:
        """Evaluate protocols on the same cases, and pair the results of each with those of the first."""
        return self._study("comparisons", {"protocols": list(protocols), "data": data}, progress)

    def start(
        self,
        protocol: str,
        data: str | None = None,
        case: int | None = None,
        run_id: str | None = None,
        by: str = "",
        *,
        down: list[str] | None = None,
        after: str | None = None,
    ) -> Json:
        """Start a run of a protocol that the server offers, and return it without waiting for it to end.

        `down` names sensors that are unavailable, and `after` the run that this one follows in a series.
        """
        given = {"protocol": protocol, "data": data, "case": case, "id": run_id, "by": by or None, "down": down, "after": after}
        return self._json("POST", ["runs"], body={key: value for key, value in given.items() if value is not None})

    def run(self, run_id: str) -> Json:
        """A run as it stands."""
        return self._json("GET", ["runs", run_id])

    def runs(self) -> Iterator[Json]:
        """Every run, newest first."""
        query: Json = {}
        while True:
            page = self._json("GET", ["runs"], query)
            yield from page["runs"]
            if not page.get("next"):
                return
            query = {"cursor": page["next"], "limit": 1000}  # a caller who reads past the first page wants many

    def control(self, run_id: str, command: str, by: str = "") -> Json:
        """Tell a run to pause, resume, approve, refuse, stop or cancel."""
        return self._json("POST", ["runs", run_id, command], body={"by": by})

    def watch(self, run_id: str) -> Iterator[Json]:
        """A run now and whenever it changes. The last has the certificate."""
        with self._open("GET", ["runs", run_id, "events"]) as events:
            for line in events:
                if line.startswith(b"data: "):
                    run = json.loads(line.removeprefix(b"data: "))
                    if "error" in run:
                        raise ServerError(500, run["error"])
                    yield run
                    if "certificate" in run:
                        return
        raise ConnectionError("the events ended before the run did")

    def wait(self, run_id: str) -> Json:
        """Wait for a run to end, and return its certificate."""
        while "certificate" not in (run := self._patiently(lambda: self._last(run_id))):
            time.sleep(0.5)
        certificate: Json = run["certificate"]
        return certificate

    def _last(self, run_id: str) -> Json:
        """The run as it was when its events ended, for whatever reason."""
        events = self.watch(run_id)
        run = next(events)
        with contextlib.suppress(*_FAILURES):
            for later in events:
                run = later
        return run

    def delete(self, run_id: str) -> None:
        """Delete a run that has ended, with its artifacts."""
        self._send("DELETE", ["runs", run_id])

    def certificate(self, run_id: str) -> Json:
        """The certificate of a run that has ended."""
        return self._json("GET", ["runs", run_id, "certificate"])

    def artifact(self, run_id: str, name: str) -> Array | Bundle | bytes:
        """The array in a .npy artifact, such as estimate.npy; the arrays in a .npz one; or else the bytes."""
        data = self._send("GET", ["runs", run_id, "artifacts", name])
        if not name.endswith((".npy", ".npz")):
            return data
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        return loaded if isinstance(loaded, np.ndarray) else dict(loaded)

    def ask(self, run_id: str) -> Question | None:
        """Wait for a run's next question. None means that the run has ended."""
        while True:
            answer = self._patiently(lambda: self._json("GET", ["runs", run_id, "ask"], {"wait": _WAIT}))
            if question := answer.get("question"):
                return Question(question["round"], question["actions"], question.get("names") or [], question.get("key", ""))
            if answer.get("certificate"):
                return None

    def tell(self, run_id: str, question: Question, values: Mapping[str, Any]) -> None:
        """Answer a question with arrays whose first axis follows its actions. Repeating an answer is harmless."""
        file = io.BytesIO()
        np.savez(file, **{name: as_array(value) for name, value in values.items()})  # type: ignore[arg-type]
        self._patiently(lambda: self._send("POST", ["runs", run_id, "tell"], {"round": question.round}, file.getvalue()))

    def truth(self, run_id: str, truth: Any, **extra: Any) -> Json:
        """Give a run that has ended its truth, and any arrays that the metrics need besides. "covered" says if its claim held."""
        file = io.BytesIO()
        np.savez(file, **{name: as_array(value) for name, value in {"truth": truth, **extra}.items()})  # type: ignore[arg-type]
        return self._patiently(lambda: self._json("POST", ["runs", run_id, "truth"], None, file.getvalue()))

    def acquire(self, run_id: str, measure: Callable[[list[int]], Mapping[str, Any]]) -> Json:
        """Answer each of a run's questions with measure(actions), and return its certificate."""
        while question := self.ask(run_id):
            self.tell(run_id, question, measure(question.actions))
        return self.certificate(run_id)

    def _patiently(self, request: Callable[[], _T]) -> _T:
        """Repeat a harmless request while the server is away, so that a measurement that has been taken is not lost."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                return request()
            except _FAILURES as error:
                if isinstance(error, ServerError) and error.status < 500 or time.monotonic() > deadline:
                    raise
            time.sleep(0.5)

    def _study(self, path: str, body: Json, progress: Progress | None) -> Json:
        event = b""
        with self._open("POST", [path], body=body) as events:
            for line in events:
                field, _, value = line.partition(b": ")
                if field == b"event":
                    event = value.strip()
                if field != b"data":
                    continue
                data: Json = json.loads(value)
                if event == b"result":
                    return data
                if event == b"error":
                    raise ServerError(data["status"], data["error"])
                if progress:
                    progress(data)
        raise ConnectionError("the server hung up before the work was done; the same call goes on from the cases that are finished")

    def _json(self, method: str, path: list[str], query: Json | None = None, body: Json | bytes | None = None) -> Json:
        answer: Json = json.loads(self._send(method, path, query, body))
        return answer

    def _send(self, method: str, path: list[str], query: Json | None = None, body: Json | bytes | None = None) -> bytes:
        with self._open(method, path, query, body) as response:
            return response.read()

    def _open(self, method: str, path: list[str], query: Json | None = None, body: Json | bytes | None = None) -> http.client.HTTPResponse:
        url = self._address + "/api/v1/" + "/".join(urllib.parse.quote(part, safe="") for part in path)
        if query:
            url += "?" + urllib.parse.urlencode(query)
        content = "application/json" if isinstance(body, dict) else "application/octet-stream"
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content, "Accept": "text/event-stream, */*"}
        try:
            response: http.client.HTTPResponse = self._opener.open(
                urllib.request.Request(url, data, headers, method=method), timeout=self._timeout
            )
            return response
        except urllib.error.HTTPError as error:
            with error:
                is_json = error.headers.get_content_type() == "application/json"
                raise ServerError(error.code, json.load(error)["error"] if is_json else str(error)) from None


def _local_token() -> str:
    """The token that `suffice serve` keeps in its home, which is found as suffice finds it."""
    data = {"win32": os.environ.get("LOCALAPPDATA"), "darwin": Path.home() / "Library/Application Support"}
    home = os.environ.get("SUFFICE_HOME") or Path(
        data.get(sys.platform, os.environ.get("XDG_DATA_HOME")) or Path.home() / ".local/share", "suffice"
    )
    return Path(home, "token").read_text()
