"""Write a plugin for suffice: subclass one of the five kinds, and pass the class to `serve`.

`suffice.mri` turns measured lines into images, `suffice.client` drives and reads runs over HTTP, and `suffice.testing`
makes cases for a plugin's own tests.
"""

from . import mri
from ._calls import Cancelled, cancelled
from ._data import Action, Array, Bundle, Case, Example, Measurements, Posterior, Recording, Source, Truth
from ._errors import BadInput, Unsure, Withheld
from ._kinds import Estimator, Instrument, Metric, Plugin, Policy, Sampler, Setting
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
    "EstimateRequest",
    "Estimator",
    "Example",
    "FinishRequest",
    "Instrument",
    "MeasureRequest",
    "Measurements",
    "Metric",
    "Plugin",
    "Policy",
    "Posterior",
    "Recording",
    "SampleRequest",
    "Sampler",
    "ScoreRequest",
    "Setting",
    "Source",
    "Truth",
    "Unsure",
    "Withheld",
    "cancelled",
    "mri",
    "pinned",
    "serve",
]
