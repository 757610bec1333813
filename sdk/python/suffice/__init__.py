"""Write a plugin for suffice: subclass one of the five kinds, and pass the class to `serve`.

`suffice.mri` turns measured lines into images, `suffice.client` drives and reads runs over HTTP, and `suffice.testing`
makes cases for a plugin's own tests.
"""

from . import mri
from ._calls import Cancelled, cancelled
from ._data import Action, Array, Bundle, Case, Component, Example, Measurements, Posterior, Recording, Source, Truth, Witness
from ._domain import Circle, DrawRequest, ExportRequest, Layer, Point, Proposal, ProposeRequest, Scene, Sector, SimulateRequest, Simulation
from ._errors import BadInput, Unsure, Withheld
from ._kinds import Estimator, Instrument, Metric, Plugin, Policy, Sampler, Setting, TaskMetric
from ._requests import ChooseRequest, EstimateRequest, FinishRequest, MeasureRequest, SampleRequest, ScoreRequest
from ._serve import serve
from ._weights import pinned

__all__ = [
    "Action",
    "Array",
    "BadInput",
    "Bundle",
    "Cancelled",
    "Case",
    "ChooseRequest",
    "Circle",
    "Component",
    "DrawRequest",
    "EstimateRequest",
    "Estimator",
    "Example",
    "ExportRequest",
    "FinishRequest",
    "Instrument",
    "Layer",
    "MeasureRequest",
    "Measurements",
    "Metric",
    "Plugin",
    "Point",
    "Policy",
    "Posterior",
    "Proposal",
    "ProposeRequest",
    "Recording",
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
    "Withheld",
    "Witness",
    "cancelled",
    "mri",
    "pinned",
    "serve",
]
