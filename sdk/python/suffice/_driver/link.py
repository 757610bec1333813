"""The connection over which the program calls the plugins of this process. plugins/registry/link.go describes it."""

import contextlib
import socket
import struct
import time
import urllib.parse
from collections.abc import Iterable, Iterator

from .._wire import Decoder, Message, message_class

_HEAD = struct.Struct("<II")  # the length of a message, and the number of its plugin
_BLOCK = 1 << 16  # bytes that are worth a system call
_DELAY = 0.002  # seconds for which responses are gathered while more requests are waiting


class Link:
    """After an exception it may be in the middle of a message, and can only be closed."""

    def __init__(self, url: str, token: str) -> None:
        server = urllib.parse.urlsplit(url)
        self._socket = socket.create_connection((server.hostname, server.port or 0), timeout=None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received, self._unsent, self._sent_at = bytearray(), bytearray(), 0.0
        self._socket.sendall(
            f"POST /api/v1/sidecar/link HTTP/1.1\r\nHost: {server.netloc}\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        greeting = b""
        while not greeting.endswith(b"\r\n\r\n"):
            greeting += self._read(1)
        if not greeting.startswith(b"HTTP/1.1 101"):
            self.close()
            raise ConnectionError(f"the program refused a link: {greeting.splitlines()[0].decode()}")

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # a fork may hold it open
        self._socket.close()

    def has_request(self) -> bool:
        """Whether one has begun to be read, which a selector cannot see."""
        return bool(self._received)

    def request(self) -> tuple[int, Decoder]:
        """The next request, after the number of its plugin."""
        number, first = self._message()
        return number, Decoder(first, self._continuation())

    def respond(self, messages: Iterable[bytes]) -> None:
        for message in messages:
            self._unsent += len(message).to_bytes(4, "little")
            self._unsent += message
            if len(self._unsent) >= _BLOCK:
                self._flush()
        if not self._received or time.monotonic() - self._sent_at > _DELAY:
            self._flush()

    def _flush(self) -> None:
        if self._unsent:
            self._socket.sendall(self._unsent)
            self._unsent, self._sent_at = bytearray(), time.monotonic()

    def _continuation(self) -> Iterator[Message]:
        while True:
            yield self._message()[1]

    def _message(self) -> tuple[int, Message]:
        length, number = _HEAD.unpack(self._read(_HEAD.size))
        return number, message_class("CallRequest").FromString(self._read(length))

    def _read(self, size: int) -> bytes:
        while (missing := size - len(self._received)) > 0:
            more = self._socket.recv(max(missing, _BLOCK))
            if not more:
                raise ConnectionError("the program closed its link")
            self._received += more
        data = bytes(self._received[:size])
        del self._received[:size]
        return data
