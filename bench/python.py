"""The table of python.sh. Each calibration has a new home and a new program, whose start is counted."""

import itertools
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import suffice as sf
from suffice._driver.sidecar import sidecar

NOTEBOOK = Path(__file__).parent.parent / "examples" / "notebook" / "ct.ipynb"


def bare_loop(problem: sf.Problem, truths: Any, rounds: list[int]) -> None:
    assert problem.measure and problem.sample
    order, rng = np.random.default_rng(0).permutation(problem.actions), np.random.default_rng(1)
    for truth in truths:
        measured = []
        for start, end in itertools.pairwise([0, *rounds]):
            measured.append(problem.measure(truth, order[start:end], rng))
            problem.sample(order[:end], np.concatenate(measured), rng)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def row(label: str, problem: sf.Problem, cases: Any, target: str, rounds: list[int]) -> None:
    truths, unseen = cases[: len(cases) // 2], cases[len(cases) // 2 :]
    began = time.process_time()
    bare_loop(problem, truths, rounds)
    bare = time.process_time() - began
    with tempfile.TemporaryDirectory() as home:
        os.environ["SUFFICE_HOME"] = home
        began = time.perf_counter()
        protocol = sf.Protocol(problem, target, alpha=0.1, rounds=rounds)
        protocol.calibrate(truths, progress=False)
        calibrating = time.perf_counter() - began
        evaluating = seconds(lambda: protocol.evaluate(unseen, progress=False))
        running = seconds(lambda: protocol.run(unseen[0]))
        sidecar().close()
    figures = f"{bare:.1f} s | {calibrating:.1f} s | {1.5 * bare + 2:.1f} s | {evaluating:.1f} s | {running:.2f} s"
    print(f"| {label} | {len(truths)} × {len(rounds)} | {figures} |")


def main() -> None:
    ct: dict[str, Any] = {"__name__": "__main__"}
    exec("".join(json.loads(NOTEBOOK.read_bytes())["cells"][1]["source"]), ct)  # noqa: S102 - the notebook's physics
    images = [ct["phantom"](np.random.default_rng(seed)) for seed in range(240)]

    def measure(x: Any, actions: Any, rng: np.random.Generator) -> Any:
        return x + rng.standard_normal((len(actions), *x.shape))

    def sample(actions: Any, y: Any, rng: np.random.Generator) -> Any:
        return y.mean(0) + rng.standard_normal((16, *y.shape[1:])) / np.sqrt(len(y))

    print("| Problem | Cases × rounds | Bare loop | `calibrate` | 1.5 times the loop plus 2 s | `evaluate` on as many | `run` |")
    print("|---|---|---|---|---|---|---|")
    tomography = sf.Problem(actions=60, measure=ct["measure"], sample=ct["sample"])
    row("The CT notebook", tomography, images, "psnr >= 26", [10, 13, 16, 20, 24, 30])
    trivial, rng = sf.Problem(actions=60, measure=measure, sample=sample), np.random.default_rng(0)
    row("The mean of noisy 32 × 32 images", trivial, images[:200], "rmse <= 0.3", [12, 16, 20, 30])
    for cases in (100, 400, 2000):
        row("The mean of 8 noisy numbers", trivial, rng.standard_normal((2 * cases, 8)), "rmse <= 0.4", [12, 16, 20, 30])
    row("The mean of 8 noisy numbers", trivial, rng.standard_normal((200, 8)), "rmse <= 0.4", list(range(2, 61, 2)))


if __name__ == "__main__":
    main()
