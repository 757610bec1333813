"""A hash of a function with everything that it can reach: its code, its closure, the globals it reads, and theirs in turn.

It is equal across processes for equal code and data. What cannot be looked into is known by its identity in this process,
so that a calibration which rests on it ends with the process.
"""

import dis
import hashlib
import importlib
import io
import logging
import os
import random
import re
import secrets
import sys
import threading
import types
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from .libraries import is_library, is_library_file, release

#: A global or a variable of a closure: the module or function that it belongs to, its name, and how often it was met before.
Variable = tuple[str, str, int]

PROCESS = secrets.token_hex(16)
_NUMBERS = frozenset({bool, int, float, complex})
_PLAIN = _NUMBERS | {type(None), str, bytes, range, type(...)}
_ARRAY_FILES = (".ckpt", ".h5", ".hdf5", ".joblib", ".keras", ".mat", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".pth", ".safetensors")
_WITHOUT_EFFECT = (logging.Logger, type(threading.Lock()), type(threading.RLock()), types.GetSetDescriptorType, types.MemberDescriptorType)
_BOOKKEEPING = frozenset(
    {"__builtins__", "__cached__", "__file__", "__firstlineno__", "__loader__", "__path__", "__slotnames__", "__spec__", "__warningregistry__", "_abc_impl"}
)  # fmt: skip
_opaque: dict[int, Any] = {}  # kept alive, so that no other object gets the same id


def hash_of(*parts: Any) -> str:
    """A hash of values whose repr says all about them."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()


def hash_array(array: np.ndarray[Any, Any]) -> str:
    content = hashlib.sha256(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return hash_of(array.dtype.descr, array.shape, content.hexdigest())


class Fingerprint:
    """The hash of one function. `settle` sees the hash of each variable on the way, and returns the one to use."""

    def __init__(self, function: Any, settle: Callable[[Variable, str], str] = lambda _, digest: digest) -> None:
        self.variables: dict[Variable, str] = {}
        self.libraries: set[str] = set()
        self.modules: set[str] = set()  # the user's own
        self.files: set[str] = set()  # of arrays or weights, which some text or path names
        self._settle = settle
        self._visits: Counter[tuple[str, str]] = Counter()
        self._seen: dict[int, tuple[Any, str]] = {}
        own = self._variable(("", getattr(function, "__name__", type(function).__name__)), function)
        self.digest = hash_of(sys.version_info[:2], own)
        self._seen.clear()

    def _variable(self, place: tuple[str, str], value: Any) -> str:
        digest = self._hash(value)
        variable = (*place, self._visits[place])
        self._visits[place] += 1
        self.variables[variable] = self._settle(variable, digest)
        return self.variables[variable]

    def _hash(self, value: Any) -> str:
        if isinstance(value, str | PurePath) and str(value).endswith(_ARRAY_FILES):
            self.files.add(str(value))
        if type(value) in _PLAIN:
            return hash_of(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"cycle {len(self._seen)}"
            self._seen[id(value)] = value, hash_of(type(value).__name__, self._content(value))
        return self._seen[id(value)][1]

    def _all(self, values: Any) -> list[Any]:
        return [value if type(value) in _NUMBERS else (self._hash(value),) for value in values]

    def _content(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return self._all(value)
        if kind in (dict, types.MappingProxyType):
            return self._all(list(value)), self._all(list(value.values()))
        if isinstance(value, set | frozenset):
            return sorted(map(self._hash, value)), self._hash(getattr(value, "__dict__", None))
        if kind in (np.ndarray, np.memmap):
            return self._hash(value.tolist()) if value.dtype.hasobject else hash_array(value)
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.CodeType):
            shape = (value.co_argcount, value.co_kwonlyargcount, value.co_varnames, value.co_freevars, value.co_names)
            return shape, value.co_code, getattr(value, "co_exceptiontable", b""), self._all(value.co_consts)
        if isinstance(value, types.ModuleType):
            return self._module(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, types.MethodType):
            return self._all([value.__func__, value.__self__])
        if isinstance(value, property):
            return self._all([value.fget, value.fset])
        if isinstance(value, weakref.ref):
            return self._hash(value())
        return self._object(value)

    def _library(self, module: str, name: str = "") -> tuple[str, str, str]:
        top = module.partition(".")[0]
        self.libraries.add(top)
        return release(top), module, name

    def _module(self, module: types.ModuleType) -> Any:
        if is_library(module.__name__):
            return self._library(module.__name__)
        self.modules.add(module.__name__)
        members = sorted(item for item in vars(module).items() if item[0] not in _BOOKKEEPING)
        file = getattr(module, "__file__", None) or ""
        compiled = hash_file(file) if file.endswith((".so", ".pyd")) else None
        return compiled, [(name, self._variable((module.__name__, name), member)) for name, member in members]

    def _class(self, cls: type) -> Any:
        if is_library(cls.__module__):
            return self._library(cls.__module__, cls.__qualname__)
        self.modules.add(cls.__module__)
        members = {name: member for name, member in vars(cls).items() if name not in _BOOKKEEPING}
        return self._all([cls.__bases__, members])

    def _function(self, function: types.FunctionType) -> Any:
        code, module = function.__code__, function.__globals__.get("__name__") or ""
        if is_library_file(code.co_filename) and is_library(module):
            own: Any = self._library(module, code.co_name)
            if is_library(function.__module__) and getattr(sys.modules.get(function.__module__), function.__name__, None) is function:
                return own  # any other, as from a decorator, may hold the user's function
        else:
            self.modules.add(module)
            own = self._hash(code), list(self._surroundings(code, function.__globals__))
        closure = []
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            try:
                value = cell.cell_contents
            except ValueError:  # not assigned yet
                continue
            closure.append((name, self._variable((function.__qualname__, name), value)))
        return own, closure, self._all([function.__defaults__, function.__kwdefaults__, vars(function)])

    def _surroundings(self, code: types.CodeType, namespace: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
        """The globals, modules and environment variables that some code reads."""
        steps = list(_instructions(code))
        used = {step.argval for step in steps if step.opname.startswith("LOAD_") and step.opcode in dis.hasname}
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        texts = [step.argval for step in steps if step.opname == "LOAD_CONST" and isinstance(step.argval, str)]
        words = {word for text in texts for word in re.findall(r"\w+", text)}
        if names & {"globals", "eval", "exec"}:
            names |= words
        for name in sorted(names & namespace.keys()):
            yield name, self._variable((namespace.get("__name__", ""), name), namespace[name])
        if used & {"environ", "getenv"}:
            words |= {namespace[name] for name in names if isinstance(namespace.get(name), str)}
            yield from ((word, os.environ[word]) for word in sorted(words) if word in os.environ)
        for at, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, members = steps[at - 2].argval, steps[at - 1].argval
                yield step.argval, self._hash(_imported(step.argval, namespace, members, level))

    def _object(self, value: Any) -> Any:
        is_seeded = value is np.random.mtrand._rand or value is vars(random)["_inst"]  # from the request, before each call
        is_output = isinstance(value, io.IOBase) and (value.closed or not value.readable())
        if is_seeded or is_output or value is os.environ or isinstance(value, _WITHOUT_EFFECT):
            return None
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):  # its pickle holds an address
            dense = value.detach().cpu().to_dense().resolve_conj().resolve_neg().contiguous().reshape(-1)
            return (
                self._library("torch"),
                str(value.dtype),
                value.device.type,
                tuple(value.shape),
                hash_array(dense.view(torch.uint8).numpy()),
            )
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):  # it tidies itself when it is used
            tidy = value.tocsr(copy=True)
            tidy.sum_duplicates()
            return self._library("scipy"), self._all([tidy.shape, tidy.data, tidy.indices, tidy.indptr])
        return self._pickled(value)

    def _pickled(self, value: Any) -> Any:
        """What pickle would save of an object."""
        kind = type(value)
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:  # noqa: BLE001 - each class refuses in its own way
            recipe = None
        if isinstance(recipe, tuple):
            attributes = None if is_library(kind.__module__) else getattr(value, "__dict__", None)  # __getstate__ may leave some out
            return self._all([kind, attributes, *(list(part) if isinstance(part, Iterator) else part for part in recipe)])
        if is_library(kind.__module__) and callable(wrapped := getattr(value, "__wrapped__", None)):  # a cache, or a compiler
            return self._all([kind, wrapped])
        if isinstance(recipe, str):  # the name of a global
            module = getattr(value, "__module__", None) or kind.__module__
            return self._library(module, recipe) if is_library(module) else (recipe, self._hash(sys.modules.get(module)))
        _opaque[id(value)] = value
        return PROCESS, id(value), self._all([kind, getattr(value, "__dict__", None)])


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _imported(name: str, namespace: dict[str, Any], members: Any, level: int) -> types.ModuleType | None:
    try:
        return importlib.__import__(name, namespace, None, members or (), level)
    except ImportError:
        return None


def hash_file(path: str) -> str | None:
    """None if it cannot be read."""
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError:
        return None
    return digest.hexdigest()
