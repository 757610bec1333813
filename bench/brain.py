"""The tables of brain.sh.

usage: brain.py SCRATCH SCANS UNSEEN
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import h5py
import numpy as np

SUFFICE = os.environ.get("SUFFICE", "suffice")
SCRATCH, SCANS, UNSEEN = map(Path, sys.argv[1:])
PROTOCOL = SCRATCH / "brain.yaml"
NOISE_FACTOR = 5
UNCLEARED = 3  # the exit status of a run whose rounds count all the same


def suffice(*arguments: str | Path) -> tuple[Any, float]:
    """What a command prints, and the seconds that it takes."""
    start = time.perf_counter()
    done = subprocess.run((SUFFICE, *arguments, "--json"), check=False, stdout=subprocess.PIPE)
    if done.returncode != UNCLEARED:
        done.check_returncode()
    return json.loads(done.stdout), time.perf_counter() - start


def add_noise(source: Path, target: Path, random: np.random.Generator) -> None:
    """The rows that oversampling adds hold noise alone, and so give its level."""
    with h5py.File(source) as old, h5py.File(target, "w") as new:
        axes, rows = (-2, -1), old["reconstruction_rss"].shape[1]
        coils = np.fft.fftshift(np.fft.ifft2(np.fft.ifftshift(old["kspace"], axes), norm="ortho"), axes)
        top = (coils.shape[2] - rows) // 2
        real, imaginary = random.normal(0, coils[:, :, :top].std() * np.sqrt((NOISE_FACTOR**2 - 1) / 2), (2, *coils.shape))
        coils = coils + real + 1j * imaginary
        new["kspace"] = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils, axes), norm="ortho"), axes).astype(np.complex64)
        new["reconstruction_rss"] = np.linalg.norm(coils[:, :, top : top + rows], axis=1).astype(np.float32)
        new["ismrmrd_header"] = old["ismrmrd_header"][()]


def print_costs(result: Any, noisy: Any) -> None:
    low, high = result["coverage_interval"]
    print(f"| {result['cases']} slices of {result['groups']} unseen subjects | Lines of {result['full_cost']} | Coverage | Cleared | Unusual |")
    print("|---|---|---|---|---|")
    print(
        f"| The proposed protocol | {result['mean_cost']:.1f} | {result['coverage']:.3f} ({low:.3f} to {high:.3f}) "
        f"| {result['cleared_rate']:.0%} | {result['unusual_rate']:.0%} |"
    )
    print(f"| The cheapest fixed round, chosen afterwards | {result['fixed_cost']} | | | |")
    print(f"| Stopping when the truth first meets the targets | {result['oracle_cost']:.1f} | | | |")
    print(
        f"| The protocol, with {NOISE_FACTOR} times the noise | {noisy['mean_cost']:.1f} | {noisy['coverage']:.3f} "
        f"| {noisy['cleared_rate']:.0%} | {noisy['unusual_rate']:.0%} |"
    )


def main() -> None:
    proposed, proposing = suffice("init", "mri", "--data", SCANS, "--target", "psnr>=33", "--target", "ssim>=0.9")
    PROTOCOL.write_text(proposed["protocol"])
    _, calibrating = suffice("calibrate", PROTOCOL, "--data", SCANS)
    result, evaluating = suffice("evaluate", PROTOCOL, "--data", UNSEEN)
    scans, noisy, random = sorted(UNSEEN.glob("*.h5")), SCRATCH / "noisy", np.random.default_rng(0)
    warm = [r["seconds"] for scan in scans[:10] for r in suffice("run", PROTOCOL, "--data", scan)[0]["rounds"][1:]]
    noisy.mkdir()
    for scan in scans:
        add_noise(scan, noisy / scan.name, random)
    print_costs(result, suffice("evaluate", PROTOCOL, "--data", noisy)[0])
    print("\n| Work | Time |\n|---|---|")
    print(f"| `init` | {proposing:.1f} s |")
    print(f"| `calibrate` on {len(list(SCANS.glob('*.h5')))} subjects | {calibrating:.0f} s |")
    print(f"| `evaluate` on {len(scans)} subjects | {evaluating:.0f} s |")
    print(f"| A warm round, from measurement to decision (median of {len(warm)}) | {1e3 * statistics.median(warm):.0f} ms |")


if __name__ == "__main__":
    main()
