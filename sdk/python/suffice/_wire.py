"""Turns values into protocol messages and back. Arrays travel as bytes in chunks beside the messages."""

import itertools
import math
import mmap
import os
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import Cancelled
from ._data import Action, Array, Bundle, Case, Component, Example, Measurements, Posterior, Source, Truth, Witness

Message = Any
Fields = dict[str, Any]

CHUNK_SIZE = 1 << 20
_ALIGNMENT = 16
#: The numeric types of the protocol, with their names, which NumPy would work out anew each time.
_DTYPES = {np.dtype(code): np.dtype(code).name for code in ("u1", "<i8", "<f4", "<f8", "<c8", "<c16")}


@cache
def message_class(name: str) -> Any:
    """A class built from the protocol's descriptors. Generated code would tie plugins to one release of protobuf."""
    from google.protobuf import message_factory

    return message_factory.GetMessageClass(_descriptors().FindMessageTypeByName(f"suffice.plugin.v1.{name}"))


@cache
def _descriptors() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool

    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(Path(__file__).with_name("protocol.binpb").read_bytes()).file:
        pool.Add(file)
    return pool


def as_array(value: Any) -> Array:
    """A NumPy array of a type that the protocol has, from anything array-like, PyTorch and JAX tensors included."""
    if type(value) is np.ndarray and value.dtype in _DTYPES and value.flags.c_contiguous:
        return value
    if hasattr(value, "detach"):
        value = value.detach().cpu().resolve_conj().resolve_neg()
        if value.is_floating_point() and value.element_size() < 4:  # NumPy has no bfloat16
            value = value.float()
    elif isinstance(value, list | tuple) and value and hasattr(value[0], "detach"):
        value = [as_array(item) for item in value]
    array = np.asarray(value)
    if array.dtype.itemsize < 4 and "float" in array.dtype.name:  # JAX brings its own
        array = array.astype(np.float32)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "U":
        return array
    if kind not in "buifc":
        raise TypeError(f"an array of numbers is needed, not a {type(value).__name__} with dtype {array.dtype}")
    narrow = {"b": "u1", "u": "u1" if size == 1 else "<i8", "i": "<i8", "f": "<f4" if size <= 4 else "<f8"}
    return np.asarray(array, narrow.get(kind, "<c8" if size == 8 else "<c16"), order="C")


@lru_cache(8)
def _encoded_actions(actions: tuple[Action, ...]) -> bytes:
    """A case with nothing but actions. Most cases of an instrument have the same."""
    return bytes(message_class("Case")(actions=[a._asdict() for a in actions]).SerializeToString())


@lru_cache(8)
def _without_arrays(encoded: bytes) -> Case:
    """Every call brings its case, which takes longer to read than all the rest of a small request."""
    m = message_class("Case").FromString(encoded)
    actions = [Action(a.id, a.cost, a.name, a.exclusive, a.unavailable) for a in m.actions]
    case = Case(m.model, m.geometry, actions, unit=m.unit, caveats=list(m.caveats), shape=tuple(m.shape))
    case.components = [Component(c.name, c.unit) for c in m.components]
    case.spacing, case.stratum, case.seconds_per_cost = tuple(m.spacing), m.stratum, m.seconds_per_cost
    case.anywhere, case.series = m.anywhere, m.series
    return case


class Encoder:
    """Makes the fields of one response, and gathers the elements of its arrays."""

    def __init__(self) -> None:
        self._parts: list[memoryview] = []
        self._size = 0

    def array(self, value: Any) -> Fields:
        array = as_array(value)
        if array.dtype.kind == "U":
            return {"dtype": "str", "shape": array.shape, "text": array.ravel().tolist()}
        fields = {"dtype": _DTYPES[array.dtype], "shape": array.shape, "offset": self._size}
        gap = -array.nbytes % _ALIGNMENT
        self._parts.append(array.reshape(-1).view(np.uint8).data)
        if gap:
            self._parts.append(memoryview(bytes(gap)))
        self._size += array.nbytes + gap
        return fields

    def bundle(self, bundle: Mapping[str, Any]) -> Fields:
        return {name: self.array(value) for name, value in bundle.items()}

    def case(self, case: Case) -> Message:
        components = [Component(*c)._asdict() for c in case.components]
        arrays = {"setup": self.bundle(case.setup), "side": self.bundle(case.side)}
        message = message_class("Case")(**vars(case) | arrays | {"actions": (), "components": components})
        message.MergeFromString(_encoded_actions(tuple(case.actions)))
        return message

    def measurements(self, measured: Measurements) -> Fields:
        actions, unavailable = as_array(measured.actions).tolist(), as_array(measured.unavailable).tolist()
        return {"actions": actions, "values": self.bundle(measured.values), "unavailable": unavailable}

    def truth(self, truth: Truth) -> Fields:
        return {"value": self.array(truth.value), "extra": self.bundle(truth.extra)}

    def posterior(self, posterior: Posterior) -> Fields:
        return {
            "samples": self.array(posterior.samples),
            "estimate": None if posterior.estimate is None else self.array(posterior.estimate),
            "features": {name: as_array(value).item() for name, value in posterior.features.items()},
            "state": self.bundle(posterior.state),
            "surprise": None if posterior.surprise is None else self.surprise(posterior.surprise),
            "witness": None if posterior.witness is None else self.witness(posterior.witness),
        }

    def surprise(self, surprise: Mapping[int, float]) -> Fields:
        return {"actions": {int(action): as_array(value).item() for action, value in surprise.items()}}

    def witness(self, witness: Witness) -> Fields:
        tolerance = {name: as_array(value).item() for name, value in witness.tolerance.items()}
        return {"action": int(witness.action), "expected": self.bundle(witness.expected), "tolerance": tolerance}

    def response(self, result: str, fields: Fields) -> Iterator[bytes]:
        """The serialized messages of a response. Each copies its part of the arrays only when it is asked for."""
        first = message_class("CallResponse")(**{result: fields}).SerializeToString()
        if self._size > CHUNK_SIZE:
            return self._messages(first)
        return iter([b"".join([first, _chunk_head(self._size, False), *self._parts])])

    def _messages(self, first: bytes) -> Iterator[bytes]:
        pieces: list[memoryview] = []
        room, left = CHUNK_SIZE, self._size
        for part in self._parts:
            while part:
                pieces.append(part[:room])
                taken = len(pieces[-1])
                part, room, left = part[taken:], room - taken, left - taken
                if room == 0 or left == 0:
                    yield b"".join([first, _chunk_head(CHUNK_SIZE - room, left > 0), *pieces])
                    first, pieces, room = b"", [], CHUNK_SIZE


@lru_cache(64)
def _chunk_head(size: int, more: bool) -> bytes:
    """The encoding of the field `chunk` up to its data. Going through protobuf would copy the data twice more."""
    inner = b"\x10\x01" * more + b"\x0a" + _varint(size)
    return b"\x0a" + _varint(len(inner) + size) + inner


def _varint(n: int) -> bytes:
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + _varint(n >> 7)


def map_host_file(file: Message) -> mmap.mmap:
    """Only the pages that are read take memory, which is shared with the host. Those that are written become copies."""
    with open(file.path, "rb", buffering=0) as opened:
        if os.readlink(f"/proc/self/fd/{opened.fileno()}") != file.target:
            raise OSError(f"{file.path} is no longer the file that the host meant")
        return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_COPY)


def can_map(file: Message) -> bool:
    try:
        map_host_file(file).close()
    except (OSError, ValueError):
        return False
    return True


class Decoder:
    """Reads one request, with the chunks that continue it. Its arrays are writable, and the plugin's own."""

    def __init__(self, first: Message, rest: Iterator[Message]) -> None:
        self.request = first
        self._data = bytearray()
        for message in itertools.chain([first], rest):
            self._data += message.chunk.data
            if not message.chunk.more:
                return
        raise Cancelled  # the stream ended within the request

    def array(self, message: Message) -> Array:
        shape = message.shape[:]
        if message.dtype == "str":
            return np.array(list(message.text), str).reshape(shape)
        data = map_host_file(message.file) if message.HasField("file") else self._data
        array: Array = np.frombuffer(data, message.dtype, math.prod(shape), message.offset)
        return array.reshape(shape)

    def optional(self, message: Message) -> Array | None:
        return self.array(message) if message.dtype else None

    def bundle(self, messages: Mapping[str, Message]) -> Bundle:
        # A map arrives in any order, and a result must not depend on it.
        return {name: self.array(messages[name]) for name in sorted(messages)} if messages else {}

    def source(self, m: Message) -> Source:
        return Source(m.path, m.index, m.run, m.ticket)

    def case(self, m: Message) -> Case:
        case = Case(**vars(_without_arrays(m.SerializeToString())))
        case.actions, case.caveats, case.components = list(case.actions), list(case.caveats), list(case.components)  # the plugin's own
        case.setup, case.side = self.bundle(m.setup), self.bundle(m.side)
        return case

    def measurements(self, m: Message) -> Measurements:
        return Measurements(m.actions[:], self.bundle(m.values), m.unavailable[:])

    def posterior(self, m: Message) -> Posterior | None:
        if not m.HasField("samples"):
            return None
        features = dict(sorted(m.features.items()))
        surprise = dict(sorted(m.surprise.actions.items())) if m.HasField("surprise") else None
        return Posterior(self.array(m.samples), self.optional(m.estimate), features, self.bundle(m.state), surprise)

    def example(self, m: Message) -> Example:
        truth = Truth(self.array(m.truth.value), self.bundle(m.truth.extra))
        return Example(self.case(m.case), m.group, self.measurements(m.measured), truth)
