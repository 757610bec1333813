"""Time `suffice bounds` and `suffice thresholds` beside NumPy and crepes, on the knee scores."""

import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
from crepes import ConformalRegressor  # type: ignore[import-untyped]

ALPHA = 0.05
ROUND = 2


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The mean wall time of one call."""
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


class Peers:
    """One random split by each peer. Like suffice, they take the samples' quantiles once, before any split."""

    def __init__(self, path: str) -> None:
        data = np.load(path)
        self.truth = data["truth"][:, ROUND - 1].astype(float)
        self.low, self.high = np.quantile(data["samples"][:, ROUND - 1], [ALPHA / 2, 1 - ALPHA / 2], axis=-1)
        self.scores = np.maximum(self.low - self.truth, self.truth - self.high)
        self.random = np.random.default_rng(1)

    def split(self, *shares: float) -> list[np.ndarray]:
        """The cases on each side, given where the sides end."""
        n = len(self.truth)
        return np.split(self.random.permutation(n), [int(share * n) for share in shares])

    def minimax(self) -> tuple[float, np.ndarray, np.ndarray]:
        """Joint coverage, coverage by metric and widths of the published minimax method."""
        tuning, calibration, test = self.split(0.3, 0.7)
        knots, levels = np.sort(self.scores[tuning].T), np.linspace(0, 1, len(tuning))
        worst = np.max([np.interp(s, k, levels) for s, k in zip(self.scores[calibration].T, knots, strict=True)], 0)
        zeta = np.sort(worst)[int(np.ceil((1 - ALPHA) * (len(worst) + 1))) - 1]
        offsets = np.array([np.interp(zeta, levels, k) for k in knots])
        low, high, truth = self.low[test] - offsets, self.high[test] + offsets, self.truth[test]
        covered = (low <= truth) & (truth <= high)
        return float(covered.all(1).mean()), covered.mean(0), (high - low).mean(0)

    def crepes(self) -> tuple[float, float]:
        """Coverage and width of a two-sided interval on PSNR."""
        calibration, test = self.split(0.7)
        middle, truth = (self.low[:, 0] + self.high[:, 0]) / 2, self.truth[:, 0]
        regressor = ConformalRegressor().fit((truth - middle)[calibration])
        low, high = regressor.predict_int(middle[test], confidence=1 - ALPHA).T
        return float(((low <= truth[test]) & (truth[test] <= high)).mean()), float((high - low).mean())


def main(suffice: str, path: str) -> None:
    """Print the table."""

    def ours(command: str, flags: str) -> float:
        return seconds(lambda: subprocess.run([suffice, command, path, *flags.split()], check=True, capture_output=True))

    peers, splits = Peers(path), 10_000
    one_round = f"--round {ROUND} --two-sided --splits {splits}"
    four = "--target psnr>=30 --target ssim>=0.7 --target lpips<=0.25 --target dists<=0.18"
    print("| Knee scores, 2,188 cases | suffice | Peer |\n|---|---|---|")
    for job, flags, name, peer in (
        ("One minimax split, four metrics", "", "NumPy", peers.minimax),
        ("One split, one metric", "--target psnr --tuning 0 --calibration 0.7", "crepes", peers.crepes),
    ):
        mine = ours("bounds", f"{one_round} {flags}") / splits
        print(f"| {job} | {1e3 * mine:.3f} ms | {1e3 * seconds(peer, 2000):.3f} ms ({name}) |")
    print(f"| `bounds`, one target, 500 splits | {ours('bounds', '--target dists<=0.16 --splits 500'):.1f} s | none |")
    print(f"| `bounds`, four targets, 500 splits | {ours('bounds', f'{four} --splits 500'):.1f} s | none |")
    print(f"| `thresholds`, four targets | {ours('thresholds', four):.1f} s | none |")


if __name__ == "__main__":
    main(*sys.argv[1:])
