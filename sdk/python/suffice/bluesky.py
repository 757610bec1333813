"""A Bluesky plan that measures until it is enough. It needs the package bluesky."""

import time
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from bluesky import plan_stubs, preprocessors

from ._driver.protocol import BaseProtocol
from ._driver.runs import Run

Plan = Generator[Any, Any, Any]


def measure_until_enough(
    protocol: BaseProtocol,
    detectors: Sequence[Any],
    positions: Mapping[Any, Sequence[Any]],
    reading: str | Callable[[Mapping[str, Any]], Any],
    md: Mapping[str, Any] | None = None,
) -> Generator[Any, Any, Run]:
    """Move to each action that a calibrated protocol asks for, and read the detectors there, until its run has ended.

    positions  For each motor, where it stands for every action: {theta: angles}.
    reading    The field of an event that is the measurement, or a function of the event's values by field.
    md         More metadata for the start document.

    It is one Bluesky run, whose start document has the ID of the suffice run, and whose stream "certificate" has the outcome.
    If it is aborted or fails, the suffice run is cancelled. The sampler runs in the RunEngine's thread, between two points.
    """
    motors = list(positions)
    devices = [*detectors, *motors]
    acquisition = protocol.start()
    metadata = {
        "plan_name": "measure_until_enough",
        "detectors": [detector.name for detector in detectors],
        "motors": [motor.name for motor in motors],
        "suffice": {"run": acquisition.id, "protocol": protocol.name},
        **(md or {}),
    }

    def measure(action: int) -> Plan:
        yield from plan_stubs.checkpoint()
        yield from plan_stubs.mv(*(item for motor in motors for item in (motor, positions[motor][action])))
        event = yield from plan_stubs.trigger_and_read(devices)
        values = {field: entry["value"] for field, entry in event.items()}
        if callable(reading):
            return reading(values)
        if reading not in values:
            raise KeyError(f"the detectors have no field {reading!r}, but {sorted(values)}")
        return values[reading]

    def rounds() -> Plan:
        while actions := acquisition.actions:
            for action in actions:
                measured = yield from measure(action)
                acquisition.ingest([{"_id": action, **(measured if isinstance(measured, Mapping) else {"y": measured})}])
        yield from plan_stubs.trigger_and_read([_Certificate(acquisition.result())], name="certificate")

    with acquisition:
        yield from preprocessors.stage_wrapper(preprocessors.run_wrapper(rounds(), md=metadata), devices)
    return acquisition.result()


class _Certificate:
    """What a run claims, as a device that Bluesky can read."""

    name = "certificate"
    parent = None

    def __init__(self, run: Run) -> None:
        bounds = {f"bound_{metric}": bound for metric, bound in run.bounds.items()}
        self._values = {"outcome": run.outcome, "summary": repr(run), "cost": float(run.cost), **bounds}
        self._time = time.time()

    def read(self) -> dict[str, Any]:
        return {field: {"value": value, "timestamp": self._time} for field, value in self._values.items()}

    def describe(self) -> dict[str, Any]:
        kinds = {field: "string" if isinstance(value, str) else "number" for field, value in self._values.items()}
        return {field: {"source": "suffice", "dtype": kind, "shape": []} for field, kind in kinds.items()}
