"""Calibrates on 2005 to 2007, and plays 2008 as it is and with a fifth of its readings removed."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Kernel, Matern, WhiteKernel

THRESHOLD, ALPHA = 4.0, 0.1


def run_suffice(program: str, past: Path, later: dict[str, Path], work: Path) -> None:
    def call(*words: object) -> str:
        return subprocess.check_output([program, *map(str, words)], text=True, env=os.environ | {"SUFFICE_HOME": str(work / "home")})

    protocol = work / "air.yaml"
    protocol.write_text(call("init", "sensors", "--data", past, "--target", f"rmse<={THRESHOLD}"))
    call("calibrate", protocol, "--data", past)
    for name, path in later.items():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        e = json.loads(call("evaluate", protocol, "--data", path, "--json"))
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"| {name} | suffice | {e['mean_cost']:.1f} | {e['coverage']:.3f} | {seconds:.1f} s |")
        print(f"| | The same with a fixed, valid number of stations | {e['valid_fixed']['cost']:.1f} | {e['valid_fixed']['coverage']:.3f} | |")


def play(day: np.ndarray, places: np.ndarray, usual: np.ndarray, kernel: Kernel, rng: np.random.Generator) -> np.ndarray:
    """Gives the posterior's 90 % quantile of the rmse, and the true rmse, after each station."""
    up = np.flatnonzero(~np.isnan(day))
    day, places, usual = day[up], places[up], usual[up]
    read: list[int] = []
    sd, rounds = np.ones(len(up)), []
    while len(read) < len(up):
        read.append(int(np.argmax(sd)))
        process = GaussianProcessRegressor(kernel, optimizer=None).fit(places[read], (np.log1p(day) - usual)[read])
        mean, covariance = process.predict(places, return_cov=True)
        draws = np.expm1(usual + rng.multivariate_normal(mean, covariance, 128, method="cholesky"))
        draws[:, read] = day[read]
        estimate, sd = draws.mean(0), np.diag(covariance).copy()
        sd[read] = -1
        rounds.append((np.quantile(np.sqrt(((draws - estimate) ** 2).mean(1)), 1 - ALPHA), np.sqrt(((day - estimate) ** 2).mean())))
    return np.array(rounds)


def stop(days: list[np.ndarray], factor: float) -> tuple[float, float]:
    """Gives the mean stations and the coverage of stopping once factor times the quantile is under the threshold."""
    stops = [int(np.argmax(factor * day[:, 0] <= THRESHOLD)) for day in days]
    return float(np.mean(stops) + 1), float(np.mean([day[at, 1] <= factor * day[at, 0] + 1e-9 for day, at in zip(days, stops, strict=True)]))


def run_peer(past: pd.DataFrame, later: dict[str, Path], stations: pd.DataFrame) -> None:
    places = stations.loc[past.columns].to_numpy() * [111, 70]  # km
    training, calibration = np.log1p(past.iloc[:365]), past.iloc[365:].to_numpy()
    usual, rng = training.mean().to_numpy(), np.random.default_rng(0)
    start = ConstantKernel(0.1) + ConstantKernel(0.1) * Matern(300, nu=0.5) + WhiteKernel(0.02)
    kernel = GaussianProcessRegressor(start).fit(places, (training - usual).dropna().to_numpy().T).kernel_
    played = [play(day, places, usual, kernel, rng) for day in calibration]
    factor = next(f for f in np.arange(0.5, 3, 0.005) if stop(played, f)[1] >= 1 - ALPHA)
    for name, path in later.items():
        before = time.process_time()
        played = [play(day, places, usual, kernel, rng) for day in pd.read_csv(path, index_col=0).to_numpy()]
        seconds = time.process_time() - before
        print("| {} | scikit-learn, by its own 90 % quantile | {:.1f} | {:.3f} | {:.1f} s |".format(name, *stop(played, 1), seconds))
        print("| | The same, scaled to cover 0.9 of 2006 and 2007 | {:.1f} | {:.3f} | |".format(*stop(played, factor)))


def main() -> None:
    program, data = sys.argv[1], Path(sys.argv[2])
    with tempfile.TemporaryDirectory() as folder:
        past, later = data / "pm10-2005-2007.csv", {"2008": data / "pm10-2008.csv", "2008, a fifth down": Path(folder, "down.csv")}
        year = pd.read_csv(later["2008"], index_col=0)
        year.mask(np.random.default_rng(0).random(year.shape) < 0.2).to_csv(later["2008, a fifth down"])
        print("| Days | Method | Stations of 35 | Coverage | Processor time for the year |\n|---|---|---|---|---|")
        run_suffice(program, past, later, Path(folder))
        run_peer(pd.read_csv(past, index_col=0), later, pd.read_csv(data / "stations.csv", index_col=0))


main()
