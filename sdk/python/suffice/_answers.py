"""Answers each method of the protocol by calling the plugin."""

import inspect
import itertools
import json
import os
import random
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import Call, Cancelled
from ._data import Bundle, Example, Posterior
from ._errors import BadInput, Unsure, Withheld
from ._kinds import Plugin, Setting, methods
from ._requests import ChooseRequest, EstimateRequest, FinishRequest, MeasureRequest, SampleRequest, ScoreRequest
from ._wire import Decoder, Encoder, Fields, Message, as_array

_FAILURES = {BadInput: "FAILURE_KIND_BAD_INPUT", Withheld: "FAILURE_KIND_WITHHELD", Unsure: "FAILURE_KIND_UNSURE"}


class Answers:
    """The instances of one plugin class."""

    def __init__(self, plugin: type[Plugin]) -> None:
        self._plugin = plugin
        self._methods = methods(plugin)
        self._instances: dict[int, Any] = {}
        self._numbers = itertools.count(1)

    def answer(self, d: Decoder, call: Call) -> Iterable[bytes]:
        """The response to a request. An exception becomes a failure."""
        method, e = d.request.WhichOneof("method"), Encoder()
        try:
            if method == "describe":
                return e.response(method, self._describe())
            if method == "configure":
                return e.response(method, self._configure(d.request.configure, d))
            if method not in self._methods:
                return e.response("failure", {"kind": "FAILURE_KIND_UNSUPPORTED", "message": f"there is no method {method}"})
            message = getattr(d.request, method)
            if not self._plugin.thread_safe:
                _seed_globals(getattr(message, "seed", 0))
            response = e.response(method, _dispatch(self._instances[d.request.instance], method, message, d, e, call))
            # Another call may reuse the plugin's arrays while these are sent, but only if calls overlap.
            return list(response) if self._plugin.thread_safe else response
        except (Cancelled, KeyboardInterrupt):
            raise
        except BaseException as error:  # noqa: BLE001 - whatever the plugin raises goes to the user, even sys.exit
            return Encoder().response("failure", _failure(error))

    def _describe(self) -> Fields:
        declared = ("name", "version", "kind", "models", "training", "replay", "streams", "lower_is_better")
        info = {key: getattr(self._plugin, key) for key in declared if hasattr(self._plugin, key)}
        if isinstance(info.get("models"), str):
            info["models"] = [info["models"]]
        info["version"] = str(info.get("version", ""))
        info["summary"] = inspect.cleandoc(self._plugin.__doc__ or "").partition("\n")[0]
        if not isinstance(self._plugin.settings, list | tuple):
            raise BadInput("`settings` must be a tuple of suffice.Setting; one alone needs a comma after it")
        info["settings"] = [asdict(s) for s in self._plugin.settings]
        return {"info_json": json.dumps(info), "concurrent": self._plugin.thread_safe}

    def _configure(self, m: Message, d: Decoder) -> Fields:
        given, arrays = json.loads(m.settings_json), d.bundle(m.arrays)
        instance: Any = self._plugin.__new__(self._plugin)
        instance.learned = d.bundle(m.learned)
        _seed_globals(0)  # or what starts out random, such as a layer that a checkpoint lacks, would differ from its calibration
        instance.__init__(**{s.name: _setting(s, given.get(s.name), arrays) for s in self._plugin.settings})
        for s in self._plugin.settings:
            if s.type == "string" and not s.operational and given.get(s.name):
                sys.audit("open", given[s.name], "r", os.O_RDONLY)  # native code may have read a file of that name unseen
        number = next(self._numbers)
        self._instances[number] = instance
        return {"instance": number, "methods": self._methods}


def _dispatch(plugin: Any, method: str, m: Message, d: Decoder, e: Encoder, call: Call) -> Fields:
    match method:
        case "open":
            return e.case(plugin.open(d.source(m)))
        case "measure":
            request = MeasureRequest(d.source(m.source), list(m.actions), m.key, m.repeat, m.completing)
            return e.measurements(plugin.measure(request))
        case "list":
            return {"recordings": [asdict(r) for r in plugin.list(m.path)]}
        case "truth":
            return e.truth(plugin.truth(d.source(m)))
        case "finish":
            certificate = json.loads(m.certificate_json or "{}")
            plugin.finish(FinishRequest(d.source(m.source), m.cleared, certificate, d.optional(m.estimate), d.optional(m.sd)))
            return {}
        case "sample":
            drawn = plugin.sample(SampleRequest(d.case(m.case), d.measurements(m.measured), d.bundle(m.state), seed=m.seed))
            return e.posterior(drawn if isinstance(drawn, Posterior) else Posterior(drawn))
        case "estimate":
            return e.array(plugin.estimate(EstimateRequest(d.case(m.case), d.measurements(m.measured), seed=m.seed)))
        case "score":
            scores = plugin.score(ScoreRequest(d.case(m.case), d.array(m.estimate), d.array(m.references), d.bundle(m.extra)))
            return {"scores": as_array(scores).ravel().tolist()}
        case "choose":
            case, measured = d.case(m.case), d.measurements(m.measured)
            chosen = plugin.choose(ChooseRequest(case, measured, d.posterior(m.posterior), m.budget, seed=m.seed))
            return {"actions": as_array(list(chosen)).tolist()}
    return {"learned": e.bundle(plugin.fit(_examples(call, os.getpid())))}


def _examples(call: Call, process: int) -> Iterator[Example]:
    while True:
        if os.getpid() != process:  # a fork has none of the threads that would answer
            raise RuntimeError("a worker process cannot read the examples; gather them in a list first")
        call.outbox.put((Encoder().response("next_example", {}), False))
        if (d := call.inbox.get()) is None:
            raise Cancelled
        if not d.request.next_example.HasField("example"):
            return
        yield d.example(d.request.next_example.example)


def _setting(setting: Setting, value: Any, arrays: Bundle) -> Any:
    if setting.type == "arrays":
        prefix = setting.name + "."
        members = {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
        return arrays.get(setting.name, members or None)
    number = {"int": int, "float": float}.get(setting.type.removesuffix("s"))
    if value is None or number is None:
        return value
    return [number(v) for v in value] if isinstance(value, list) else number(value)


def _seed_globals(seed: int) -> None:
    """Make libraries that draw from a global generator repeatable too."""
    random.seed(seed)
    np.random.seed((seed ^ seed >> 32) & 0xFFFFFFFF)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _failure(error: BaseException) -> Fields:
    kind = next((kind for known, kind in _FAILURES.items() if isinstance(error, known)), None)
    message = str(error) or type(error).__name__
    if kind is None:
        frames = error.__traceback__
        while frames and frames.tb_next and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
            frames = frames.tb_next  # start at the plugin's own code
        message = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        message = message.replace(f'File "{os.getcwd()}{os.sep}', 'File "')  # its author knows the folder by another name
        if isinstance(error, FileNotFoundError):
            message += "\nA plugin runs in a copy of its folder, without hidden and ignored files."
    return {"kind": kind, "message": message.encode(errors="replace").decode()}
