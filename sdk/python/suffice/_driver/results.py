"""What calibrations, evaluations and comparisons return."""

import html
import io
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..client import Json
from .cases import Cases

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Result:
    """The fields of the program's JSON are attributes, and `json` has them all."""

    def __init__(self, json: Json) -> None:
        self.json = json

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["json"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def _lines(self) -> list[tuple[str, str]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        lines = self._lines()
        width = max(len(label) for label, _ in lines)
        return "\n".join(f"{label:{width}}  {text}" for label, text in lines)

    def _repr_html_(self) -> str:
        left = 'style="text-align: left"'
        rows = (f"<tr><th {left}>{html.escape(label)}</th><td {left}>{html.escape(text)}</td></tr>" for label, text in self._lines())
        return f"<table>{''.join(rows)}</table>"


class Calibration(Result):
    """What makes a protocol's bounds valid."""

    id: str

    def _lines(self) -> list[tuple[str, str]]:
        sides = [(side.capitalize(), self.json[side]) for side in ("training", "tuning", "calibration")]
        counts = [(side, f"{count['cases']} cases in {count['groups']} groups") for side, count in sides if count["cases"]]
        return [("ID", self.id), *counts, *(("Caveat", caveat) for caveat in self.json.get("caveats", ()))]


class Evaluation(Result):
    """What runs would do on unseen cases. `valid_fixed` is the cheapest fixed protocol that keeps the same promise."""

    alpha: float
    coverage: float
    coverage_interval: list[float]
    cleared_rate: float
    false_stop_rate: float
    error_among_cleared: float
    unusual_rate: float
    mean_cost: float
    full_cost: float
    fixed_cost: float
    oracle_cost: float
    acceleration: float
    valid_fixed: Json

    def __init__(self, json: Json, cases: Cases | None = None) -> None:
        self._table = json.pop("table", None)
        self._labels = None if cases is None else cases.labels or list(range(len(cases.truths)))
        super().__init__(json)

    @cached_property
    def cases(self) -> "DataFrame":
        """A row for each case, in the order of the data: case, group, outcome, cost, covered, bound_NAME and truth_NAME."""
        import pandas

        if self._table is None:
            raise ValueError("the evaluation of a rule alone has no table of cases")
        table = pandas.read_csv(io.StringIO(self._table), dtype=str, keep_default_na=False)
        table["covered"] = table["covered"] == "true"
        for column in table.filter(regex="^(cost$|bound_|truth_)"):
            table[column] = [float(cell or "nan") for cell in table[column]]  # exactly, which older releases of pandas do not
        if self._labels is not None:
            table["case"] = table["case"].str.removeprefix("case ").astype(int)
            table["group"] = [self._labels[case] for case in table["case"]]
            table.index = pandas.Index(table["case"].to_numpy())  # a copy of an earlier case has no row
        return table

    def plot(self) -> "Figure":
        """Where the cases stopped, and each bound against its truth."""
        from .plots import plot_evaluation

        return plot_evaluation(self)

    def _lines(self) -> list[tuple[str, str]]:
        low, high = self.coverage_interval
        oracle = self.json.get("oracle_cost")  # a stream has none
        lines = [
            ("Cases", f"{self.json['cases']} in {self.json['groups']} groups"),
            ("Coverage", f"{self.coverage:.3f} ({low:.3f} to {high:.3f}); promised {1 - self.alpha:g}"),
            ("Cleared", f"{self.cleared_rate:.0%}, of which {self.error_among_cleared:.1%} wrongly"),
            ("Mean cost", f"{self.mean_cost:.4g} of {self.full_cost:.4g}" + (f"; an oracle needs {oracle:.4g}" if oracle else "")),
        ]
        if "full_seconds" in self.json:
            lines.append(("Mean time", f"{self.json['mean_seconds']:.4g} of {self.json['full_seconds']:.4g} s"))
        if fixed := self.json.get("valid_fixed"):
            lines.append(("Valid fixed", f"{fixed['cost']:.4g}. {fixed['verdict']}"))
        if self.unusual_rate:
            lines.append(("Unusual", f"{self.unusual_rate:.1%}, acquired completely"))
        if self.json.get("seen_groups"):
            lines.append(("Seen groups", f"{self.json['seen_groups']} share a subject with the calibration, which flatters these figures"))
        if self.json.get("drift", {}).get("alarm"):
            lines.append(("Drift", "ALARM: these cases are not like the calibration's, so runs would soon claim nothing"))
        return lines


class Comparison(Result):
    """How several protocols did on the same cases."""

    def __init__(self, json: Json, names: list[str]) -> None:
        super().__init__(json)
        for protocol, name in zip(json["protocols"], names, strict=True):
            protocol["name"] = str(name)

    @cached_property
    def table(self) -> "DataFrame":
        """A row for each protocol. Each difference is from the first, paired case by case, with its 95 % interval."""
        import pandas

        rows = {}
        for protocol in self.json["protocols"]:
            row = {key: protocol[key] for key in ("mean_cost", "coverage", "cleared_rate")}
            row["valid_fixed_cost"] = protocol["valid_fixed"]["cost"]
            for figure, difference in protocol.get("differences", {}).items():
                low, high = difference["interval"]
                row |= {f"{figure}_difference": difference["mean"], f"{figure}_low": low, f"{figure}_high": high}
            rows[protocol["name"]] = row
        return pandas.DataFrame.from_dict(rows, orient="index", dtype=float)

    def plot(self) -> "Figure":
        """Each protocol's cost beside its valid fixed rival, and its difference from the first."""
        from .plots import plot_comparison

        return plot_comparison(self.table)

    def _lines(self) -> list[tuple[str, str]]:
        first, lines = self.json["protocols"][0], []
        for protocol in self.json["protocols"]:
            text = (
                f"cost {protocol['mean_cost']:.4g}, valid fixed {protocol['valid_fixed']['cost']:.4g}, coverage {protocol['coverage']:.3f}"
            )
            if "differences" in protocol:
                cost = protocol["differences"]["cost"]
                low, high = ("?" if end is None else f"{end:+.3g}" for end in cost["interval"])
                text += f"; cost {cost['mean']:+.3g} ({low} to {high}) against {first['name']}"
            if (protocol["targets"], protocol["alpha"]) != (first["targets"], first["alpha"]):
                text += ", for another promise"
            lines.append((protocol["name"], text))
        return lines
