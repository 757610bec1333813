"""What plugins take and return. A model, such as "linear/v1", names the layout of the arrays."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Bundle = dict[str, Array]

COST_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Source:
    """Which case is meant: one within a file, or the live case of a run."""

    path: str = ""
    index: int = 0
    run: str = ""
    ticket: str = ""

    def journal(self) -> Path | None:
        """Where an instrument may keep a file or folder of what it has measured for this run, so that it outlives a crash.

        Suffice removes it once the run's measurements are stored. Outside a run there is none.
        """
        spool = os.environ.get("SUFFICE_SPOOL")
        if not spool or not self.run:
            return None
        os.makedirs(spool, 0o700, exist_ok=True)
        return Path(spool, Path(self.run).name + ".journal")


@dataclass(frozen=True)
class Recording:
    """A case that can be replayed.

    `group` is equal for the cases of one subject or place, and `digest` for cases with equal content. Neither may
    change when a file is renamed, nor be an identifier in the clear. `time` is greater for later cases, in any unit.
    """

    source: Source
    name: str
    group: str
    digest: str
    time: float = 0.0


class Action(NamedTuple):
    """One thing that an instrument can measure. `exclusive` names a sensor that only one run may use at a time."""

    id: int
    cost: float = 1.0
    name: str = ""
    exclusive: str = ""
    unavailable: bool = False


class Component(NamedTuple):
    """Names an element of an estimate, or an axis of a map."""

    name: str
    unit: str = ""


@dataclass
class Case:
    """What is known before anything is measured.

    `geometry` says in a short line what a calibration must have seen to serve the case. `unit` is that of cost, in the
    plural. `caveats` are repeated on certificates. `shape` is that of the truth, and so of every sample and estimate.

    `side` is what metrics need to know of this subject, such as a region of interest; other plugins never see it.
    `components` has an entry for each element of the truth, or one for them all. `spacing` is the millimetres between
    elements along each axis. `stratum` names the scanner, site or sensor set.

    `anywhere` says that the truth is a place, and may lie where no training case did. `series` says that the cases of a
    group follow each other, and that each starts from the state which the first round of the one before it left,
    with "previous." before each name.
    """

    model: str
    geometry: str
    actions: Sequence[Action]
    setup: Bundle = field(default_factory=dict)
    unit: str = ""
    caveats: Sequence[str] = ()
    shape: Sequence[int] = ()
    side: Bundle = field(default_factory=dict)
    components: Sequence[Component] = ()
    spacing: Sequence[float] = ()
    stratum: str = ""
    seconds_per_cost: float = 0.0
    anywhere: bool = False
    series: bool = False

    def afford(self, preferred: Iterable[int], taken: Iterable[int], budget: float) -> list[int]:
        """Go through the preferred actions in order, and keep each untaken one that the budget still allows."""
        done = set(taken)
        costs = {a.id: a.cost for a in self.actions if a.id not in done and not a.unavailable}
        chosen = []
        for action in map(int, preferred):
            if action in costs and costs[action] <= budget + COST_TOLERANCE:
                budget -= costs.pop(action)
                chosen.append(action)
        return chosen


@dataclass
class Measurements:
    """The results of some actions. The first axis of every array follows `actions`, and all elements are finite.

    `unavailable` lists requested actions that could not be taken. They are not among `actions`, and cost nothing.
    """

    actions: list[int] = field(default_factory=list)
    values: Bundle = field(default_factory=dict)
    unavailable: list[int] = field(default_factory=list)

    def __getitem__(self, name: str) -> Array:
        return self.values[name]


@dataclass
class Truth:
    """What an estimate is judged against, and what metrics need besides."""

    value: Array
    extra: Bundle = field(default_factory=dict)


@dataclass
class Example:
    """A training case, completely measured."""

    case: Case
    group: str
    measured: Measurements
    truth: Truth


@dataclass
class Witness:
    """An untaken action whose result the posterior predicts firmly. It is measured before a claim, and can only withhold it.

    `expected` has what some arrays of its measurement should hold, and `tolerance` the root mean square difference that
    each may show.
    """

    action: int
    expected: Mapping[str, ArrayLike]
    tolerance: Mapping[str, float]


@dataclass
class Posterior:
    """A sampler's answer.

    `samples` has one draw of the truth along each index of its first axis. `estimate` is shaped like one, and defaults
    to their mean. `features` help to predict the error, under the same names in every round. `state` comes back in the
    next round's request. `surprise` says, by the ID of each action of the latest round, how far its measurement lay from
    what the previous posterior predicted, as a signed normal deviate; give it in every round or in none.
    """

    samples: Array
    estimate: ArrayLike | None = None
    features: dict[str, float] = field(default_factory=dict)
    state: Bundle = field(default_factory=dict)
    surprise: Mapping[int, float] | None = None
    witness: Witness | None = None
