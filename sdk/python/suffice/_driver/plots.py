"""Figures of results. Each is made by pyplot, so that a notebook shows it and `pyplot.show` finds it."""

import re
import sys
import textwrap
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from .._data import Array
from .results import Evaluation
from .runs import Run

_PANEL = 2.9  # inches
_GREY = "0.45"


def _figure(panels: int, width: float = _PANEL) -> tuple[Figure, list[Axes]]:
    figure, axes = pyplot.subplots(1, panels, figsize=(width * panels, _PANEL + 0.3), squeeze=False, layout="constrained")
    if "ipykernel" in sys.modules and "inline" in pyplot.get_backend():
        _show_once(figure)
    return figure, list(axes[0])


def _show_once(figure: Figure) -> None:
    """A notebook shows both a cell's value and its open figures. Showing this one as the value closes it."""
    figure._repr_html_ = lambda: pyplot.close(figure)  # type: ignore[method-assign]


def _parse(target: str) -> tuple[str, float]:
    metric, threshold = re.split(" [<>]= ", target)
    return metric, float(threshold)


def plot_run(run: Run) -> Figure:
    arrays = {"Truth": run.truth, "Estimate": run.estimate, "Standard deviation": run.sd}
    shown = {title: np.abs(a) if np.iscomplexobj(a) else a for title, a in arrays.items() if a is not None and run.estimate is not None}
    is_image = run.estimate is not None and run.estimate.ndim >= 2
    panels = len(shown) if is_image else min(len(shown), 1)
    figure, axes = _figure(panels + len(run.targets))
    if is_image:
        _images(figure, axes[:panels], shown)
    elif shown:
        _profile(axes[0], shown)
    for ax, target in zip(axes[panels:], run.targets, strict=True):
        _approach(ax, run, target)
    figure.suptitle(textwrap.fill(repr(run), 38 * len(axes)), fontsize="medium", parse_math=False)
    return figure


def _middle_slice(values: Array) -> Array:
    return values if values.ndim == 2 else _middle_slice(values[len(values) // 2])


def _images(figure: Figure, axes: list[Axes], shown: dict[str, Array]) -> None:
    reference = shown.get("Truth", shown["Estimate"])
    for ax, (title, values) in zip(axes, shown.items(), strict=True):
        if title == "Standard deviation":
            figure.colorbar(ax.imshow(_middle_slice(values), cmap="magma", vmin=0), ax=ax, shrink=0.7)
        else:
            ax.imshow(_middle_slice(values), cmap="gray", vmin=reference.min(), vmax=reference.max())
        ax.set(title=title, xticks=[], yticks=[])


def _profile(ax: Axes, shown: dict[str, Array]) -> None:
    estimate, sd = shown["Estimate"].ravel(), shown["Standard deviation"].ravel()
    elements = np.arange(len(estimate))
    is_short = len(estimate) <= 16
    if is_short:
        ax.errorbar(elements, estimate, sd, fmt="o", label="Estimate ± sd")
    else:
        ax.plot(elements, estimate, label="Estimate ± sd")
        ax.fill_between(elements, estimate - sd, estimate + sd, alpha=0.3)
    if "Truth" in shown:
        ax.plot(elements, shown["Truth"].ravel(), "kx" if is_short else "k--", linewidth=1, label="Truth")
    ax.set(xlabel="Element")
    ax.legend(fontsize="small")


def _approach(ax: Axes, run: Run, target: str) -> None:
    metric, threshold = _parse(target)
    rounds = run.rounds
    if f"provisional_{metric}" in rounds:
        ax.plot(rounds["cost"], rounds[f"provisional_{metric}"], "o-", markerfacecolor="white", label="Provisional")
        ax.axhline(threshold, color=_GREY, linestyle="--", label="Threshold")
    elif f"margin_{metric}" in rounds:
        ax.plot(rounds["cost"], rounds[f"margin_{metric}"], "o-", markerfacecolor="white", label="Margin")
        ax.axhline(0, color=_GREY, linestyle="--")
    if metric in run.bounds:
        ax.plot(run.cost, run.bounds[metric], "o", color="C2", label="Certified")
    ax.set(title=target, xlabel=f"Cost in {run.certificate.get('unit', 'actions')}")
    if ax.lines:
        ax.legend(fontsize="small")


def plot_evaluation(evaluation: Evaluation) -> Figure:
    cases = evaluation.cases
    targets = [
        entry["target"] for entry in evaluation.json.get("targets") or () if cases[f"bound_{_parse(entry['target'])[0]}"].notna().any()
    ]
    figure, (costs, *axes) = _figure(1 + len(targets), 3.6)
    costs.ecdf(cases["cost"], label=f"Stopping: {evaluation.mean_cost:.3g} on average")
    if fixed := evaluation.json.get("valid_fixed"):
        costs.axvline(fixed["cost"], color=_GREY, linestyle="--", label=f"Valid fixed: {fixed['cost']:.3g}")
    costs.set(xlabel="Cost", ylabel="Share of cases that have ended")
    costs.legend(fontsize="small")
    for ax, target in zip(axes, targets, strict=True):
        metric, threshold = _parse(target)
        for covered, colour, label in ((True, "C0", "Covered"), (False, "C3", "Wrong")):
            some = cases[cases["covered"] == covered]
            ax.scatter(some[f"bound_{metric}"], some[f"truth_{metric}"], s=12, color=colour, label=label)
        ax.axline((threshold, threshold), slope=1, color=_GREY, linewidth=1)
        ax.set(title=target, xlabel="Bound", ylabel="Truth")
        ax.legend(fontsize="small")
    return figure


def plot_comparison(table: DataFrame) -> Figure:
    figure, (costs, differences) = _figure(2, 4)
    rows: Any = np.arange(len(table))
    costs.barh(rows, table["mean_cost"], 0.5, label="Stopping")
    costs.plot(table["valid_fixed_cost"], rows, "kD", label="Valid fixed")
    costs.set(xlabel="Mean cost")
    costs.set_yticks(rows, table.index, parse_math=False)
    costs.legend(fontsize="small")
    differences.hlines(rows, table["cost_low"], table["cost_high"])
    differences.plot(table["cost_difference"], rows, "o")
    differences.axvline(0, color=_GREY, linestyle="--")
    differences.set(xlabel="Cost minus the first's, with its 95 % interval", yticks=[])
    for ax in (costs, differences):
        ax.set_ylim(len(table) - 0.5, -0.5)
    return figure
