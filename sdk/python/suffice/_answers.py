"""Answers each method of the protocol by calling the plugin."""

import errno
import inspect
import itertools
import json
import os
import random
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import Call, Cancelled
from ._data import Bundle, Component, Example, Posterior
from ._domain import DrawRequest, ExportRequest, ProposeRequest, SimulateRequest
from ._errors import BadInput, Unsure, Withheld
from ._kinds import Instrument, Metric, Plugin, Setting, methods
from ._requests import ChooseRequest, EstimateRequest, FinishRequest, MeasureRequest, SampleRequest, ScoreRequest
from ._wire import Decoder, Encoder, Fields, Message, as_array, can_map

_FAILURES = {BadInput: "FAILURE_KIND_BAD_INPUT", Withheld: "FAILURE_KIND_WITHHELD", Unsure: "FAILURE_KIND_UNSURE"}


class Answers:
    """The instances of the plugin classes that one process serves."""

    def __init__(self, *plugins: type[Plugin]) -> None:
        self._plugins = plugins
        #: Whether calls may overlap, which every plugin must allow.
        self.concurrent = all(plugin.thread_safe for plugin in plugins)
        self._methods = {plugin: methods(plugin) for plugin in plugins}
        self._instances: dict[int, Any] = {}
        self._numbers = itertools.count(1)

    def answer(self, d: Decoder, call: Call) -> Iterable[bytes]:
        """The response to a request. An exception becomes a failure."""
        method, e = d.request.WhichOneof("method"), Encoder()
        try:
            if method == "describe":
                first, *more = [json.dumps(_declaration(plugin)) for plugin in self._plugins]
                abilities = {"concurrent": self.concurrent, "opens_files": can_map(d.request.describe.trial)}
                return e.response(method, {"info_json": first, "more_info_json": more, **abilities})
            if method == "configure":
                return e.response(method, self._configure(d.request.configure, d))
            instance = self._instances[d.request.instance]
            if method not in self._methods[type(instance)]:
                return e.response("failure", {"kind": "FAILURE_KIND_UNSUPPORTED", "message": f"there is no method {method}"})
            message = getattr(d.request, method)
            if not self.concurrent:
                seed_globals(getattr(message, "seed", 0))
            with _reading_data(isinstance(instance, Instrument)):
                response = e.response(method, _dispatch(instance, method, message, d, e, call))
            # Another call may reuse the plugin's arrays while these are sent, but only if calls overlap.
            return list(response) if self.concurrent else response
        except (Cancelled, KeyboardInterrupt):
            raise
        except BaseException as error:  # noqa: BLE001 - whatever the plugin raises goes to the user, even sys.exit
            return Encoder().response("failure", _failure(error))

    def _configure(self, m: Message, d: Decoder) -> Fields:
        plugin = next((plugin for plugin in self._plugins if m.name in ("", plugin.name)), None)
        if plugin is None:
            raise LookupError(f"this process serves no plugin called {m.name!r}")
        given, arrays = json.loads(m.settings_json), d.bundle(m.arrays)
        instance: Any = plugin.__new__(plugin)
        instance.learned = d.bundle(m.learned)
        seed_globals(0)  # or what starts out random, such as a layer that a checkpoint lacks, would differ from its calibration
        with _reading_data(issubclass(plugin, Instrument)):
            instance.__init__(**{s.name: _setting(s, given.get(s.name), arrays) for s in plugin.settings})
            for s in plugin.settings:
                if s.type == "string" and not s.operational and given.get(s.name):
                    sys.audit("open", given[s.name], "r", os.O_RDONLY)  # native code may have read a file of that name unseen
        number = next(self._numbers)
        self._instances[number] = instance
        return {"instance": number, "methods": self._methods[plugin]}


def _declaration(plugin: type[Plugin]) -> Fields:
    declared = ("name", "version", "kind", "models", "training", "trained_on", "replay", "streams", "domain", "lower_is_better", "task")
    info = {key: getattr(plugin, key) for key in declared if hasattr(plugin, key)}
    for key in ("models", "trained_on"):
        if info.get(key) is not None:
            info[key] = [info[key]] if isinstance(info[key], str) else [str(item) for item in info[key]]
    if issubclass(plugin, Metric):
        info["unit"] = plugin.unit
    info["version"] = str(info.get("version", ""))
    info["summary"] = inspect.cleandoc(plugin.__doc__ or "").partition("\n")[0]
    if not isinstance(plugin.settings, list | tuple):
        raise BadInput("`settings` must be a tuple of suffice.Setting; one alone needs a comma after it")
    info["settings"] = [asdict(s) for s in plugin.settings]
    return info


@contextmanager
def _reading_data(allowed: bool) -> Iterator[None]:
    """Lets an instrument read the user's data for the length of a call: see start.py of the registry."""
    sys.audit("suffice.reading", allowed)
    try:
        yield
    finally:
        sys.audit("suffice.reading", False)


def _dispatch(plugin: Any, method: str, m: Message, d: Decoder, e: Encoder, call: Call) -> Fields | Message:
    match method:
        case "open":
            return e.case(plugin.open(d.source(m)))
        case "measure":
            request = MeasureRequest(d.source(m.source), m.actions[:], m.key, m.repeat, m.completing)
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
        case "value":
            case = d.case(m.case)
            return {"scores": [float(plugin.value(x, case)) for x in d.array(m.arrays)]}
        case "sequence":
            return {"actions": as_array(plugin.sequence(d.case(m.case), list(m.order), list(m.round_ends))).tolist()}
        case "receive":
            return {"ticket": plugin.receive(list(m.names))}
        case "fit":
            return {"learned": e.bundle(plugin.fit(_examples(call, os.getpid())))}
    return _dispatch_domain(plugin, method, m, d, e)


def _dispatch_domain(plugin: Any, method: str, m: Message, d: Decoder, e: Encoder) -> Fields:
    if method == "propose":
        return asdict(plugin.propose(ProposeRequest(Path(m.data), json.loads(m.settings_json), list(m.targets), m.alpha, m.live)))
    if method == "simulate":
        made = plugin.simulate(SimulateRequest(Path(m.dir), m.purpose, m.cases, seed=m.seed))
        return {"path": str(made.path), "targets": made.targets}
    if method == "baselines":
        usual = plugin.baselines(d.case(m.case), d.measurements(m.measured))
        return {"baselines": [{"name": b.name, "actions": as_array(b.actions).tolist(), "estimate": e.array(b.estimate)} for b in usual]}
    result = d.source(m.source), d.case(m.case), d.measurements(m.measured), d.array(m.estimate)
    if method == "export":
        files = plugin.export(ExportRequest(*result, d.array(m.sd), json.loads(m.certificate_json or "{}")))
        return {"files": e.bundle({name: np.frombuffer(content, np.uint8) for name, content in files.items()})}
    scene = plugin.draw(DrawRequest(*result, d.optional(m.sd), d.optional(m.samples), d.optional(m.truth), dict(m.bounds), m.certified))
    axes = [Component(*axis)._asdict() for axis in scene.axes]
    return {"scene_json": json.dumps({**asdict(scene), "axes": axes}, default=float, allow_nan=False)}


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
    if setting.type == "file":
        return arrays[setting.name].tobytes() if setting.name in arrays else None
    if setting.type == "arrays":
        prefix = setting.name + "."
        members = {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
        return arrays.get(setting.name, members or None)
    number = {"int": int, "float": float}.get(setting.type.removesuffix("s"))
    if value is None or number is None:
        return value
    return [number(v) for v in value] if isinstance(value, list) else number(value)


def seed_globals(seed: int) -> None:
    """Make libraries that draw from a global generator repeatable too."""
    random.seed(seed)
    np.random.seed((seed ^ seed >> 32) & 0xFFFFFFFF)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _failure(error: BaseException) -> Fields:
    unmapped = isinstance(error, OSError) and error.errno == errno.ENOMEM
    if isinstance(error, MemoryError) or unmapped:  # another try would only fail again
        needed = str(error).rstrip(".") or "the plugin has used it up"
        error = BadInput(f"there is not enough memory: {needed}; use a smaller case, fewer samples or a larger machine")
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
