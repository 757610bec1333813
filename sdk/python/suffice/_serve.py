"""The gRPC server of a plugin, and its handshake with go-plugin."""

import hmac
import inspect
import os
import secrets
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from ._answers import Answers
from ._calls import Call, Cancelled, MainThread
from ._kinds import Instrument, Plugin
from ._wire import CHUNK_SIZE, Decoder, Message, message_class

_SERVING = b"\x08\x01"  # a HealthCheckResponse
_OPTIONS = [
    ("grpc.max_receive_message_length", 64 * CHUNK_SIZE),
    ("grpc.http2.lookahead_bytes", 16 * CHUNK_SIZE),
    ("grpc.so_reuseport", 0),
    # gRPC drops a new stream that Python has not taken up within 30 s, and native code can hold the GIL for longer.
    ("grpc.server_max_unrequested_time_in_server", 24 * 3600),
]


def serve(plugin: type[Plugin], *more: type[Plugin]) -> None:
    """Serve one plugin class or more to the suffice that started this process, until that one is done with it or dies.

    Started by hand with the argument --debug, as under a debugger, it says how to attach and serves until interrupted.
    """
    plugins = (plugin, *more)
    for each in plugins:
        if not (isinstance(each, type) and issubclass(each, Plugin)):
            raise TypeError("pass serve the class itself, derived from suffice.Sampler or one of the other kinds")
        if inspect.isabstract(each):
            raise TypeError(f"{each.__name__} lacks the method {', '.join(sorted(each.__abstractmethods__))}")
    debug = "--debug" in sys.argv[1:]
    if not debug and "SUFFICE_PLUGIN" not in os.environ:
        sys.exit("This is a plugin of suffice. Check it with `suffice plugin verify DIR`, or start it with --debug.")
    if not debug and "SUFFICE_PLUGIN_LOCKED" not in os.environ:
        sys.exit("Under `command` nothing locks this Python's packages. Say `python: SCRIPT` in plugin.yaml, and perhaps `interpreter`.")
    if all(issubclass(each, Instrument) for each in plugins):
        sys.audit("suffice.instrument")  # which lets it read the user's data: see start.py of the registry
    service = _Service(Answers(*plugins), secrets.token_hex(16) if debug else os.environ["SUFFICE_PLUGIN_TOKEN"])
    server = service.server()
    if debug or sys.platform == "win32":
        network, address = "tcp", f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    else:
        network, address = "unix", os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
        server.add_insecure_port(f"unix:{address}")
    server.start()
    if debug:
        print(f"Give suffice this variable:\nSUFFICE_ATTACH={plugin.name},{address},{service.token}", flush=True)
    else:
        _die_with_host()
        os.write(1, f"1|1|{network}|{address}|grpc\n".encode())
    try:
        service.main.work()
    finally:
        server.stop(0).wait()


def _die_with_host() -> None:
    """Exit when standard input ends. The plugin and its subprocesses get an empty one in its place."""
    lifeline = os.dup(0)
    with open(os.devnull, "rb") as empty:
        os.dup2(empty.fileno(), 0)

    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def grpc_server(stream: Callable[..., Iterator[bytes]], controls: Mapping[str, Callable[..., bytes]], threads: ThreadPoolExecutor) -> Any:
    """A server for the plugin protocol, and for unary methods named SERVICE/METHOD. Each open stream holds a thread."""
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # or each subprocess of the plugin draws a warning
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    import grpc

    methods = {name: grpc.unary_unary_rpc_method_handler(control) for name, control in controls.items()}
    methods["suffice.plugin.v1.PluginService/Call"] = grpc.stream_stream_rpc_method_handler(stream, message_class("CallRequest").FromString)
    handlers = []
    for name, method in methods.items():
        service, _, short = name.partition("/")
        handlers.append(grpc.method_handlers_generic_handler(service, {short: method}))
    return grpc.server(threads, handlers, options=_OPTIONS)


class _Service:
    def __init__(self, answers: Answers, token: str) -> None:
        self.token = token
        self.main = MainThread()
        self._answers = answers
        self._workers = ThreadPoolExecutor(256) if answers.concurrent else None

    def server(self) -> Any:
        controls = {"grpc.health.v1.Health/Check": lambda *_: _SERVING, "plugin.GRPCController/Shutdown": self._shut_down}
        return grpc_server(self._stream, controls, ThreadPoolExecutor(1024))

    def _check_token(self, context: Any) -> None:
        import grpc

        if not hmac.compare_digest(dict(context.invocation_metadata()).get("suffice-token", ""), self.token):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong")

    def _shut_down(self, _: bytes, context: Any) -> bytes:
        self._check_token(context)
        self.main.stop()
        return b""

    def _stream(self, requests: Iterator[Message], context: Any) -> Iterator[bytes]:
        import grpc

        self._check_token(context)
        call: Call | None = None

        def hang_up() -> None:
            if ended := call:
                ended.cancel()
                self.main.interrupt(ended)

        context.add_callback(hang_up)
        try:
            for first in requests:
                # Half a measurement, or a scanner half told to stop, is worse than a late answer.
                interruptible = first.WhichOneof("method") not in ("measure", "finish")
                call = Call(partial(self._answers.answer, Decoder(first, requests)), interruptible)
                if not context.is_active():
                    raise Cancelled
                yield from self._converse(call, requests)
                call = None
        except Cancelled:
            context.abort(grpc.StatusCode.CANCELLED, "the call was cancelled")
        finally:
            hang_up()  # gRPC may report a cancelled stream as ended before it calls back, and a fit would wait for ever

    def _converse(self, call: Call, requests: Iterator[Message]) -> Iterator[bytes]:
        if self._workers:
            self._workers.submit(call.run)
        else:
            self.main.submit(call)
        while response := call.outbox.get():
            messages, last = response
            yield from messages
            if last:
                return
            if (first := next(requests, None)) is None:
                break
            call.inbox.put(Decoder(first, requests))
        raise Cancelled
