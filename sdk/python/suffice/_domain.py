"""What an instrument takes and returns when it speaks for its domain: in `propose`, `export`, `draw` and so on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ._data import Array, Case, Component, Measurements, Source
from ._requests import _Seeded


@dataclass
class ProposeRequest:
    """What the user has told `suffice init`. Without `targets` or `alpha`, the usual ones are wanted."""

    data: Path
    settings: dict[str, Any] = field(default_factory=dict)
    targets: list[str] = field(default_factory=list)
    alpha: float = 0.0
    live: bool = False


@dataclass
class Proposal:
    """A protocol in parts.

    `seen` describes the data in a line or two. `pipeline` is YAML with the keys instrument, sampler, policy and rounds.
    `targets` and `alpha` are used unless the user gives their own.
    """

    seen: str
    pipeline: str
    targets: Sequence[str]
    alpha: float = 0.1


@dataclass
class ExportRequest:
    """The result of a run, or of a reconstruction, whose `certificate` is empty. The source's file may have gone."""

    source: Source
    case: Case
    measured: Measurements
    estimate: Array
    sd: Array
    certificate: dict[str, Any] = field(default_factory=dict)


@dataclass
class DrawRequest:
    """One round of a case. `bounds` has the finite bounds by metric, which are provisional unless `certified`."""

    source: Source
    case: Case
    measured: Measurements
    estimate: Array
    sd: Array | None = None
    samples: Array | None = None
    truth: Array | None = None
    bounds: dict[str, float] = field(default_factory=dict)
    certified: bool = False


@dataclass
class Point:
    """A place, perhaps with a name and a value, such as a sensor's reading."""

    x: float
    y: float
    name: str = ""
    value: float | None = None


@dataclass
class Circle:
    x: float
    y: float
    radius: float


@dataclass
class Sector:
    """Part of a ring. It runs anticlockwise from `start` to `end`, in degrees from the first axis."""

    x: float
    y: float
    inner: float
    outer: float
    start: float
    end: float


@dataclass
class Layer:
    """Shapes that share a meaning, from which their look follows. `unit` is that of the points' values."""

    label: str
    role: Literal["sample", "estimate", "truth", "region", "measured", "unmeasured", "unavailable", "landmark"]
    points: Sequence[Point] = ()
    circles: Sequence[Circle] = ()
    sectors: Sequence[Sector] = ()
    polygons: Sequence[Sequence[Point]] = ()
    unit: str = ""


@dataclass
class Scene:
    """A round in words, and perhaps as a map whose `axes` point right and up at equal scales."""

    sentence: str = ""
    axes: Sequence[Component] = ()
    layers: Sequence[Layer] = ()


@dataclass
class SimulateRequest(_Seeded):
    """Asks for recorded cases within the folder `dir`.

    To "calibrate", write enough groups for a calibration; to "evaluate", a few dozen more under another name; to
    "verify", as many small `cases` as are asked for.
    """

    dir: Path
    purpose: Literal["calibrate", "evaluate", "verify"]
    cases: int = 0


@dataclass
class Simulation:
    """Where simulated cases are, and perhaps the targets that suit them."""

    path: str | Path
    targets: Sequence[str] = ()


@dataclass
class Baseline:
    """A usual way to measure less, and the estimate from its actions alone."""

    name: str
    actions: Sequence[int]
    estimate: Array
