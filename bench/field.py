"""The library table of docs/results-field.md: streams with and without truths, and MAPIE on the same streams."""

import json
import re
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from mapie.conformity_scores import AbsoluteConformityScore
from mapie.regression import TimeSeriesRegressor
from sklearn.dummy import DummyRegressor

ALPHA, METRES, MONTH = 0.1, 5, 308
# MAPIE has no stopping rule, so it always reads these rounds, which cost about what the protocol's runs do.
PEER_ROUNDS = [1, 2, 3, 5, 10]


def row(name: str, cases: pd.DataFrame) -> None:
    """Print one row, from each case's coverage, verdict and cost."""
    month = np.minimum(np.arange(len(cases)) // MONTH + 4, 25)
    early, late = cases[month <= 10], cases[month >= 16]
    worst = cases.covered.groupby(month).mean().min()
    print(f"| {name} | {cases.covered.mean():.3f} | {worst:.2f} | {early.cleared.mean():.0%}, {early.cost.mean():.1f} |", end=" ")
    print(f"{late.cleared.mean():.0%}, {late.cost.mean():.1f} |", flush=True)


def ratios(path: str) -> Any:
    """Give the posterior's 90 % radius at the last round, the true distance over it, and the full cost."""
    scores = np.load(path)
    metric = list(scores["metrics"]).index("distance")
    radius = np.quantile(scores["samples"][:, -1, metric], 1 - ALPHA, axis=-1)
    return radius, scores["truth"][:, -1, metric] / radius, float(scores["full_cost"])


def mapie(audited: Any, gamma: float) -> pd.DataFrame:
    """Bound the distance by a factor on the radius, which adaptive conformal inference updates at each audit."""
    _, known, _ = ratios("known.npz")
    radius, ratio, full_cost = ratios("stream.npz")
    x = np.zeros((1, 1))
    # An interval that is symmetric about 0 spends all of α on its upper end.
    zero = DummyRegressor(strategy="constant", constant=0).fit(x, [0])
    model = TimeSeriesRegressor(zero, method="aci", cv="prefit", conformity_score=AbsoluteConformityScore(sym=True))
    model.fit(np.zeros((len(known), 1)), known)

    def current() -> float:
        return float(model.predict(x, confidence_level=1 - ALPHA, allow_infinite_bounds=True)[1][0, 1, 0])

    factor, bounds = current(), np.empty(len(ratio))
    for i in range(len(ratio)):
        bounds[i] = np.inf if audited[i] else factor * radius[i]
        if audited[i]:
            model.adapt_conformal_inference(x, ratio[i : i + 1], gamma=gamma, confidence_level=1 - ALPHA)
            model.update(x, ratio[i : i + 1])
            factor = current()
    return pd.DataFrame({"covered": ratio * radius <= bounds, "cleared": bounds < METRES, "cost": np.where(audited, full_cost, PEER_ROUNDS[-1])})


def main(suffice: str, library: str) -> None:
    """Print the table. It writes its files to the current folder."""
    known, stream = f"{library}/months-01-03.csv", f"{library}/months-04-25.csv"

    def run(*arguments: str) -> str:
        return subprocess.check_output([suffice, *arguments], text=True)

    protocol = run("init", "rf", "--data", known, "--target", f"distance<={METRES}")
    Path("library.yaml").write_text(protocol)
    run("calibrate", "library.yaml", "--data", known)
    print("| | Coverage | Worst month | Months 4 to 10: cleared, cost | Months 16 to 25: cleared, cost |\n|---|---|---|---|---|")
    streams = {}
    for name, truths in {"No truths": "0", "One truth in ten": "0.1"}.items():
        result = run("evaluate", "library.yaml", "--data", stream, "--stream", "--truths", truths, "--cases", f"cases-{truths}.csv", "--json")
        cases = pd.read_csv(f"cases-{truths}.csv")
        row(name, cases.assign(cleared=cases.outcome == "cleared"))
        streams[name] = cases.audited.to_numpy()
        met = json.loads(result)["stream"]
        print(name, json.dumps({key: met.get(key) for key in ("alarms", "renewals")}), file=sys.stderr)

    fixed = re.sub(r"(?m)^rounds: .*", f"rounds: {PEER_ROUNDS}", protocol)
    # It is spared the rehearsals of new ground and of outages, which would only widen its bounds here.
    fixed = re.sub(r"(?m)^outages: .*", "", re.sub(r"ground: \w+", "ground: surveyed", fixed))
    Path("peer.yaml").write_text(re.sub(r"(?m)^name: .*", "name: peer", fixed))
    run("calibrate", "peer.yaml", "--data", known, "--scores", "known.npz")
    run("evaluate", "peer.yaml", "--data", stream, "--scores", "stream.npz")
    warnings.simplefilter("ignore")
    row("MAPIE, no truths", mapie(streams["No truths"], 0))
    row("MAPIE, one truth in ten, γ = 0.01", mapie(streams["One truth in ten"], 0.01))


if __name__ == "__main__":
    main(*sys.argv[1:])
