"""Usage: start.py SCRIPT [UNCHECKED]...

Runs a plugin's script, and keeps it from reading files that its digest does not cover: weights that were trained again
there would run under an old calibration. It guards against mistakes, and is no sandbox.
"""

import hashlib
import os
import re
import runpy
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable
from importlib.machinery import ExtensionFileLoader
from types import ModuleType
from typing import Any

import suffice_sources as sources

WEIGHTS = re.compile(r"\.(pt|pth|ckpt|safetensors|np[yz]|pkl|pickle|joblib|msgpack|h5|hdf5|keras|onnx|mat|tar)$|model[^/\\]*\.bin$")
NAMED_BY_HASH = re.compile(r"checkpoints[/\\]\w+-([0-9a-f]{8,})\.pth$")  # as torchvision's are
HUB = re.compile(r"[/\\](torch[/\\]hub|huggingface[/\\](hub|modules))[/\\]")  # whose code changes with a download
CACHE = re.compile(r"[/\\](\.|(\w+[_-])?caches?[/\\])|torchinductor", re.IGNORECASE)  # and the settings of libraries
SYSTEM = ["/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sys", "/usr", "/opt/cuda", "/opt/rocm", "/Library", "/System"]
SYSTEM_VARIABLES = ["CUDA_HOME", "CUDA_PATH", "SSL_CERT_DIR", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "SYSTEMROOT"]
# What safetensors, h5py, torch.jit.load and ONNX Runtime call. They open files in native code, where no audit event is raised.
NATIVE_READERS = {
    "safetensors._safetensors_rust": "safe_open",
    "h5py.h5f": "open",
    "torch._C": "import_ir_module",
    "onnxruntime.capi.onnxruntime_pybind11_state": "InferenceSession",
}


class Guard:
    """An audit hook. A library that only looks for an optional file takes a refusal for its absence."""

    def __init__(self, package: str, unchecked: list[str]) -> None:
        self.folders = [package, os.path.realpath(package), *filter(sources.is_library, sys.path), *map(absolute, unchecked)]
        self.files = {path for root in [*sources.editable_roots(), *sources.loose_roots()] for path in sources.files(root)}
        self.system = [*SYSTEM, sys.prefix, sys.base_prefix, *filter(None, map(os.environ.get, SYSTEM_VARIABLES))]
        self.scratch = [tempfile.gettempdir(), os.path.realpath(tempfile.gettempdir())]
        with tempfile.TemporaryFile() as now:  # by the file system's clock, which may be coarse or another machine's
            self.started = os.fstat(now.fileno()).st_mtime
        self.is_on = True
        self.readers: set[int] = set()  # the threads that are answering for an instrument

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            self.check(absolute(arguments[0]))
        elif event == "import" and arguments[1]:  # an extension module
            self.check(absolute(arguments[1]))
        elif event in ("subprocess.Popen", "os.posix_spawn", "os.exec"):
            command = arguments[1]  # which on Windows is one line
            self.check_command(command[1:] if isinstance(command, (list, tuple)) else [command])
        elif event == "os.system":
            self.check_command(arguments)
        elif event == "suffice.pinned":
            self.files.add(absolute(arguments[0]))
        elif event == "suffice.instrument":
            self.is_on = False
        elif event == "suffice.reading":
            (self.readers.add if arguments[0] else self.readers.discard)(threading.get_ident())

    def check(self, path: str) -> None:
        if threading.get_ident() in self.readers:
            return
        if self.is_on and path not in self.files and not sources.within(path, self.folders) and not self.is_harmless(path):
            raise PermissionError(
                f"{path} lies outside the plugin, so it could change under a calibration. Put it, or a link to it, in the plugin's "
                "folder and use a relative path; or open it through suffice.pinned; or, if it cannot change a result, list it "
                "under `unchecked` in plugin.yaml"
            )

    def check_command(self, arguments: Iterable[Any]) -> None:
        """Another program is taken to read the files that its arguments name. One may be a whole line for a shell."""
        for argument in map(os.fsdecode, arguments):
            for word in [argument, *re.split(r"""[\s'"=<;,()]+""", argument)]:
                if os.path.isfile(word) and not shutil.which(word):
                    self.check(absolute(word))

    def has_hash(self, path: str, start: str) -> bool:
        self.files.add(path)  # so that it can be read here, and is hashed only once
        with open(path, "rb") as file:
            digest = hashlib.sha256()
            while block := file.read(1 << 20):
                digest.update(block)
        if not digest.hexdigest().startswith(start):
            self.files.remove(path)
        return path in self.files

    def is_harmless(self, path: str) -> bool:
        if not os.path.isfile(path) or sources.within(path, self.scratch) and os.path.getmtime(path) >= self.started:
            return True
        if WEIGHTS.search(path):
            named = NAMED_BY_HASH.search(path)
            return named is not None and self.has_hash(path, named[1])
        if HUB.search(path) and path.endswith((*sources.CODE, ".pyc")):
            return False
        if path.endswith(".pyc"):
            folder, name = os.path.split(path)
            if os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py") in self.files:
                return True
        return bool(CACHE.search(path)) or sources.within(path, self.system) and not path.endswith((*sources.CODE, ".pyc"))


def watch_native_readers(guard: Guard) -> None:
    """Have each check its paths first, from the moment that its module is loaded."""
    load = ExtensionFileLoader.exec_module

    def load_and_watch(loader: ExtensionFileLoader, module: ModuleType) -> None:
        load(loader, module)
        name = NATIVE_READERS.get(loader.name, "")
        if not (read := getattr(module, name, None)):
            return

        def checked(_: type, *arguments: Any, **named: Any) -> Any:
            for argument in (*arguments, *named.values()):
                is_path = isinstance(argument, (str, bytes, os.PathLike)) and len(os.fspath(argument)) < 4096  # and no model itself
                if is_path:
                    guard.check(absolute(argument))
            return read(*arguments, **named)

        setattr(module, name, type(name, (), {"__new__": checked}))  # a class, since annotations may name it

    ExtensionFileLoader.exec_module = load_and_watch  # type: ignore[method-assign, assignment]


def absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))


def main() -> None:
    script, *unchecked = sys.argv[1:]
    del sys.path[0]
    guard = Guard(os.path.dirname(os.path.dirname(absolute(__file__))), [os.path.expanduser(path) for path in unchecked])
    sys.addaudithook(guard.hear)
    watch_native_readers(guard)
    sys.argv = [script]
    sys.path.insert(0, os.path.dirname(script))
    os.environ["SUFFICE_PLUGIN_LOCKED"] = "1"
    runpy.run_path(script, run_name="__main__")


main()
