"""Measure until it is enough.

Give a `Problem` two functions, and a `Protocol` its targets; then calibrate, evaluate and run. `Rule` is the stopping rule
alone, for a loop of your own. To write a plugin, subclass one of the five kinds, and pass the class to `serve`.

`suffice.client` talks to a server, `suffice.bluesky` has a plan for a beamline, `suffice.mri` turns measured lines into
images, and `suffice.testing` makes cases for a plugin's own tests.
"""

from . import client, mri
from ._calls import Cancelled, cancelled
from ._data import Action, Array, Bundle, Case, Component, Example, Measurements, Posterior, Recording, Source, Truth, Witness
from ._domain import (
    Baseline,
    Circle,
    DrawRequest,
    ExportRequest,
    Layer,
    Point,
    Proposal,
    ProposeRequest,
    Scene,
    Sector,
    SimulateRequest,
    Simulation,
)
from ._driver.problem import Problem
from ._driver.protocol import FileProtocol, Protocol, compare
from ._driver.results import Calibration, Comparison, Evaluation
from ._driver.rule import Rule, Verdict
from ._driver.runs import Acquisition, Run
from ._driver.session import NotCalibrated
from ._errors import BadInput, Unsure, Withheld
from ._kinds import Estimator, Instrument, Metric, Plugin, Policy, Sampler, Setting, TaskMetric
from ._requests import ChooseRequest, EstimateRequest, FinishRequest, MeasureRequest, SampleRequest, ScoreRequest
from ._serve import serve
from ._weights import pinned

__all__ = [
    "Acquisition",
    "Action",
    "Array",
    "BadInput",
    "Baseline",
    "Bundle",
    "Calibration",
    "Cancelled",
    "Case",
    "ChooseRequest",
    "Circle",
    "Comparison",
    "Component",
    "DrawRequest",
    "EstimateRequest",
    "Estimator",
    "Evaluation",
    "Example",
    "ExportRequest",
    "FileProtocol",
    "FinishRequest",
    "Instrument",
    "Layer",
    "MeasureRequest",
    "Measurements",
    "Metric",
    "NotCalibrated",
    "Plugin",
    "Point",
    "Policy",
    "Posterior",
    "Problem",
    "Proposal",
    "ProposeRequest",
    "Protocol",
    "Recording",
    "Rule",
    "Run",
    "SampleRequest",
    "Sampler",
    "Scene",
    "ScoreRequest",
    "Sector",
    "Setting",
    "SimulateRequest",
    "Simulation",
    "Source",
    "TaskMetric",
    "Truth",
    "Unsure",
    "Verdict",
    "Withheld",
    "Witness",
    "cancelled",
    "client",
    "compare",
    "mri",
    "pinned",
    "serve",
]
