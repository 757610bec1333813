"""Prints the table of posterior.sh, given the folder of its test programs and the suffice command."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

FOLDER, SUFFICE = Path(sys.argv[1]), sys.argv[2]


def run(*command: str | Path) -> tuple[str, float, float]:
    """A program's output, its seconds, and its peak memory in MB."""
    began, usage = time.perf_counter(), FOLDER / "usage"
    done = subprocess.run(
        ["time", "-f", "%M", "-o", usage, *command],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout, time.perf_counter() - began, int(usage.read_text()) / 1024


def benchmark(
    package: str, name: str, unit: str, length: str = "1s"
) -> tuple[float, float]:
    """A figure of a Go benchmark, and its peak memory."""
    output, _, memory = run(
        FOLDER / f"{package}.test",
        "-test.run=^$",
        f"-test.bench={name}",
        f"-test.benchtime={length}",
    )
    return float(re.findall(rf"([\d.]+) {unit}", output)[0]), memory


def sample(flags: str, **problem: Any) -> tuple[dict[str, Any], float, float]:
    """The report of suffice sample, and the seconds and memory of the whole command."""
    np.savez(FOLDER / "problem.npz", **problem)
    output, seconds, memory = run(
        SUFFICE,
        "sample",
        FOLDER / "problem.npz",
        "--out",
        FOLDER / "draws.npz",
        "--json",
        *flags.split(),
    )
    return json.loads(output), seconds, memory


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"| {work} | {ours:,.0f} | {peer}: {theirs:,.0f} | {ours / theirs:.1f}× |",
        flush=True,
    )


def blur(n: int) -> tuple[Any, Any]:
    """The matrix of a Gaussian blur of sd 3, and a square wave as its data."""
    t = np.arange(n)
    return np.exp(-(((t[:, None] - t) / 3) ** 2) / 2) / (3 * np.sqrt(2 * np.pi)), 1.0 - 2 * (t // 20 % 2)


def nuts_rate(flags: str = "", **problem: Any) -> float:
    report = sample(f"--method nuts {flags}", **problem)[0]
    return float(report["diagnostics"]["ess_bulk"] / report["seconds"])


def nuts(peers: Any) -> None:
    def row(work: str, ours: float, theirs: float) -> None:
        compare(f"NUTS, ESS/s: {work}", ours, "nutpie", theirs)

    for name in ["eight_schools_noncentered", "sblrc-blr", "arK"]:
        row(name, benchmark("mcmc", f"NUTS/{name}", "ESS/s")[0], peers.nuts_rate(peers.reference(name)))

    a, y = blur(120)
    theirs = peers.nuts_rate(peers.linear(a, y, 0.05, np.ones(120)))
    row("blur of 120, as any log density", benchmark("mcmc", "NUTS/blur", "ESS/s", "3x")[0], theirs)
    row("blur of 120, `suffice sample`", nuts_rate(A=a, y=y, noise_sd=0.05), theirs)
    theirs = peers.nuts_rate(peers.linear(a, y, 0.05, np.ones(120), "laplace"))
    row("the same with the Laplace prior", nuts_rate("--prior laplace", A=a, y=y, noise_sd=0.05), theirs)

    rng = np.random.default_rng()  # a new problem in every run
    prior_sd = 10 ** rng.uniform(-2, 2, 40)
    a = rng.normal(size=(60, 40)).cumsum(axis=1) / prior_sd
    y = a @ (prior_sd * rng.normal(size=40)) + rng.normal(size=60)
    theirs = peers.nuts_rate(peers.linear(a, y, 1.0, prior_sd))
    row("40 random, badly scaled, correlated unknowns", nuts_rate(A=a, y=y, noise_sd=1.0, prior_sd=prior_sd), theirs)

    a, y = blur(1000)
    print(f"| NUTS, ESS/s: blur of 1,000 | {nuts_rate(A=a, y=y, noise_sd=0.05):,.0f} | | |")


def steps(peers: Any) -> None:
    a, y, noise_sd = peers.deconvolution()
    for name, flags in [
        ("pCN", "--method pcn"),
        ("MYULA", "--method myula --prior laplace --scale 0.5"),
    ]:
        theirs = peers.step_rate(name.lower(), a, y, noise_sd, 0.5)
        for form, flag in [("as published", "--textbook"), ("preconditioned", "")]:
            report = sample(
                f"{flags} {flag} --draws 1000 --thin 50", A=a, y=y, noise_sd=noise_sd
            )[0]
            compare(
                f"{name} {form}, steps/s: deconvolution of 128",
                report["diagnostics"]["steps"] / report["seconds"],
                "CUQIpy",
                theirs,
            )


def sparse_learning(field: str) -> None:
    rng = np.random.default_rng()

    def normal(*shape: int) -> Any:
        if field == "real":
            return rng.normal(size=shape)
        return (rng.normal(size=shape) + 1j * rng.normal(size=shape)) / np.sqrt(2)

    a = normal(1000, 10_000) / np.sqrt(1000)
    x = np.zeros(10_000, a.dtype)
    x[rng.choice(10_000, 50, replace=False)] = normal(50)
    _, seconds, memory = sample(
        "--method sbl --draws 25", A=a, y=a @ x + 0.02 * normal(1000), noise_sd=0.02
    )
    estimate = np.load(FOLDER / "draws.npz")["estimate"]
    error = np.linalg.norm(estimate - x) / np.linalg.norm(x)
    print(
        f"| Sparse Bayesian learning, 1,000 × 10,000 {field} (relative error {error:.2f}) | {seconds:.1f} s, {memory:.0f} MB | | |"
    )


def budgets() -> None:
    for name, work in [("matched", "Matched filter"), ("lasso", "Warm-started LASSO")]:
        milliseconds = benchmark("estimate", f"Frame/{name}", "ns/op")[0] / 1e6
        print(f"| {work}, 256 × 1,024 complex | {milliseconds:.2f} ms a frame | | |")
    for field in ["real", "complex"]:
        sparse_learning(field)
    for n in [250_000, 1_000_000]:
        nanoseconds, memory = benchmark(
            "posterior", f"VarianceMap/^{n}$", "ns/op", "1x"
        )
        print(
            f"| Variance map, {n:,} unknowns, matrix-free, 20 probes | {nanoseconds / 1e9:.1f} s, {memory:.0f} MB | | |"
        )


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import posterior_peers  # only now, so that their threads share that core

    print("| Work, on one core | suffice | Peer | Ratio |\n|---|---|---|---|")
    nuts(posterior_peers)
    steps(posterior_peers)
    budgets()


if __name__ == "__main__":
    main()
