"""The tables of volume.sh.

usage: volume.py SCRATCH VOLUMES
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

SUFFICE = os.environ.get("SUFFICE", "suffice")
SCRATCH, VOLUMES = map(Path, sys.argv[1:])
PROTOCOL = SCRATCH / "volume.yaml"
UNSEEN = 14


def suffice(*arguments: str | Path) -> tuple[Any, str]:
    """What a command prints, and table cells with its processor time and the memory of its largest process."""
    usage = SCRATCH / "usage"
    done = subprocess.run(("time", "-f%U %S %M", "-o", usage, SUFFICE, *arguments, "--json"), check=True, stdout=subprocess.PIPE)
    user, system, kilobytes = map(float, usage.read_text().split())
    return json.loads(done.stdout), f"{user + system:.0f} s | {kilobytes / 1e6:.1f} GB"


def gather(name: str, scans: list[Path]) -> Path:
    folder = SCRATCH / name
    folder.mkdir()
    for scan in scans:
        (folder / scan.name).symlink_to(scan.resolve())
    return folder


def main() -> None:
    scans = sorted(VOLUMES.glob("*.h5"))
    known, unseen = gather("known", scans[:-UNSEEN]), gather("unseen", scans[-UNSEEN:])
    proposed, proposing = suffice("init", "mri", "--data", known, "--target", "psnr>=33", "--target", "ssim>=0.9")
    PROTOCOL.write_text(proposed["protocol"])
    _, calibrating = suffice("calibrate", PROTOCOL, "--data", known)
    result, evaluating = suffice("evaluate", PROTOCOL, "--data", unseen)
    full, (low, high) = result["full_cost"], result["coverage_interval"]

    def cost(lines: float) -> str:
        return f"{lines:.0f} | {full / lines:.1f}"

    print(f"| {result['cases']} unseen subjects | Lines of {full} | Acceleration | Coverage | Cleared |\n|---|---|---|---|---|")
    coverage = f"{result['coverage']:.2f} ({low:.2f} to {high:.2f})"
    print(f"| The proposed protocol | {cost(result['mean_cost'])} | {coverage} | {result['cleared_rate']:.0%} |")
    print(f"| The cheapest fixed round, chosen afterwards | {cost(result['fixed_cost'])} | | |")
    print(f"| Stopping when the truth first meets the targets | {cost(result['oracle_cost'])} | | |")
    print("\n| Work | Processor time | Memory |\n|---|---|---|")
    print(f"| `init` | {proposing} |")
    print(f"| `calibrate` on {len(scans) - UNSEEN} subjects | {calibrating} |")
    print(f"| `evaluate` on {UNSEEN} | {evaluating} |")


if __name__ == "__main__":
    main()
