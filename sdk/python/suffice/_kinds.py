"""The five kinds of plugin, and what each declares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Literal

from numpy.typing import ArrayLike

from ._data import Array, Bundle, Case, Example, Measurements, Posterior, Recording, Source, Truth
from ._domain import Baseline, DrawRequest, ExportRequest, Proposal, ProposeRequest, Scene, SimulateRequest, Simulation
from ._requests import ChooseRequest, EstimateRequest, FinishRequest, MeasureRequest, SampleRequest, ScoreRequest


@dataclass(frozen=True)
class Setting:
    """A key that a protocol may give next to the plugin's name. It is passed to `__init__`, as None if it has no value.

    An "arrays" setting is written as the path of a .npy or .npz file, and arrives as an array or a dict of them.
    A "file" setting is written as the path of any file, and arrives as its bytes.
    An `operational` one cannot change a result, like an address; all others are part of a calibration's fingerprint.
    """

    name: str
    type: Literal["int", "float", "bool", "string", "ints", "floats", "strings", "arrays", "file"]
    summary: str = ""
    default: Any = None
    required: bool = False
    choices: Sequence[str] = ()
    min: float | None = None
    max: float | None = None
    operational: bool = False


class Plugin(ABC):
    """What the kinds share. Load a model in `__init__`, which may take minutes.

    The same request must always give the same result, so keep nothing that affects one in memory between calls.
    """

    name: ClassVar[str]
    version: ClassVar[str]
    kind: ClassVar[str]
    #: The layouts that the plugin accepts; none means all. An instrument names exactly one.
    models: ClassVar[Sequence[str]] = ()
    settings: ClassVar[Sequence[Setting]] = ()
    #: Whether methods may run in several threads at once. If not, they all run in the main thread.
    thread_safe: ClassVar[bool] = False
    #: The result of `fit`, set before `__init__` runs. It is empty while fitting, and when there is no calibration.
    learned: Mapping[str, Array] = MappingProxyType({})


class _Learner(Plugin):
    #: The share of the groups that `fit` would like to learn from, below 1.
    training: ClassVar[float] = 0
    #: What the plugin learned from outside `fit`, as the groups, names or digests of recordings. Their groups never
    #: calibrate. `()` declares that there is nothing. None declares nothing, and certificates say so.
    trained_on: ClassVar[Sequence[str] | None] = None

    def fit(self, examples: Iterator[Example]) -> Bundle:
        """Optional: learn from training cases. The result is kept with the calibration, and comes back as `learned`."""
        raise NotImplementedError


class Sampler(_Learner):
    """Draws from the posterior given the measurements so far."""

    kind = "sampler"

    @abstractmethod
    def sample(self, request: SampleRequest) -> Posterior | ArrayLike:
        """Return draws of the truth along a first axis, alone or in a Posterior."""


class Estimator(_Learner):
    """Reconstructs the unknown. Its estimate replaces the sampler's, and is bounded with the sampler's samples."""

    kind = "estimator"

    @abstractmethod
    def estimate(self, request: EstimateRequest) -> ArrayLike:
        """Return an array shaped like the truth."""


class Metric(Plugin):
    """Scores an estimate against each of a batch of references."""

    kind = "metric"
    lower_is_better: ClassVar[bool] = False
    #: That of the scores, such as "dB". "estimate" stands for that of the case's components.
    unit: ClassVar[str] = ""

    @abstractmethod
    def score(self, request: ScoreRequest) -> ArrayLike:
        """Return one number for each reference."""


class TaskMetric(Metric):
    """A function of the estimate, such as a region's mean, whose error is the score.

    A certificate gives its value, and the interval that the bound puts around it.
    """

    lower_is_better = True
    task: ClassVar[bool] = True

    @abstractmethod
    def value(self, x: Array, case: Case) -> float:
        """The function, of one array shaped like the truth."""

    def score(self, request: ScoreRequest) -> ArrayLike:
        estimate = float(self.value(request.estimate, request.case))
        return [abs(float(self.value(x, request.case)) - estimate) for x in request.references]


class Policy(_Learner):
    """Chooses the next actions."""

    kind = "policy"

    @abstractmethod
    def choose(self, request: ChooseRequest) -> Iterable[int]:
        """Return the IDs of untaken actions whose costs add up to no more than the budget: see `Case.afford`."""


class Instrument(Plugin):
    """Describes a case and measures its actions."""

    kind = "instrument"
    #: For a live instrument, the one that plays recordings of it for calibration.
    replay: ClassVar[str] = ""
    #: Whether the device measures on while a round is assessed. After `finish` it is then asked for what arrived late.
    streams: ClassVar[bool] = False
    #: A short name by which `suffice init` and `suffice demo` know the instrument too.
    domain: ClassVar[str] = ""

    @abstractmethod
    def open(self, source: Source) -> Case:
        """Describe a case from what is known before any action is taken. A live instrument waits for one here."""

    @abstractmethod
    def measure(self, request: MeasureRequest) -> Measurements:
        """Take the requested actions, and return them in the requested order."""

    def list(self, path: str) -> Iterable[Recording]:
        """For an instrument that replays: name the cases in a file or folder, in a fixed order."""
        raise NotImplementedError

    def truth(self, source: Source) -> Truth:
        """For an instrument that replays: the truth of a case. Only metrics and `fit` ever see it."""
        raise NotImplementedError

    def finish(self, request: FinishRequest) -> None:
        """Optional: act on the end of a run, as by stopping a scanner. It may be told twice."""
        raise NotImplementedError

    def receive(self, names: Sequence[str]) -> str:
        """Optional: wait for a case that arrives unasked for the protocol of these names. Return its `Source.ticket`."""
        raise NotImplementedError

    def sequence(self, case: Case, order: Sequence[int], round_ends: Sequence[int]) -> Sequence[int]:
        """Optional: turn a calibrated order into what the device is given, which `suffice order` prints."""
        raise NotImplementedError

    def propose(self, request: ProposeRequest) -> Proposal:
        """Optional: suggest a protocol for some data, for `suffice init`."""
        raise NotImplementedError

    def export(self, request: ExportRequest) -> Mapping[str, bytes]:
        """Optional: a result in the domain's own formats for `--out`, by relative paths with slashes."""
        raise NotImplementedError

    def draw(self, request: DrawRequest) -> Scene:
        """Optional: say what one round looks like, for maps, reports and the dashboard. An image needs none."""
        raise NotImplementedError

    def baselines(self, case: Case, measured: Measurements) -> Iterable[Baseline]:
        """Optional: how a completely measured case would have come out the field's usual ways, for `suffice trial`."""
        raise NotImplementedError

    def simulate(self, request: SimulateRequest) -> Simulation:
        """Optional: write cases that `list` accepts, for `suffice demo` and `plugin verify`."""
        raise NotImplementedError


_METHODS: dict[type[Plugin], tuple[str, ...]] = {
    Instrument: ("open", "measure", "list", "truth", "finish", "receive", "sequence", "propose", "export", "draw", "simulate", "baselines"),
    Sampler: ("sample", "fit"),
    Estimator: ("estimate", "fit"),
    Metric: ("score",),
    TaskMetric: ("value",),
    Policy: ("choose", "fit"),
}


def methods(plugin: type[Plugin]) -> list[str]:
    """The methods of its kind that a class has written."""
    kinds = [kind for kind in _METHODS if issubclass(plugin, kind)]
    return [name for kind in kinds for name in _METHODS[kind] if getattr(plugin, name) is not getattr(kind, name)]
