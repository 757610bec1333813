"""The two tables of link.sh.

usage: link.py SCRATCH METRICS_TEST
"""

import json
import os
import re
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
from skimage.metrics import structural_similarity

SUFFICE = os.environ.get("SUFFICE", "suffice")
SMALL_PROTOCOL = """name: link
instrument: {use: mrd}
sampler: {use: mri-sense, samples: 16}
policy: {use: learned}
rounds: [24, 32, 44]
targets: [psnr >= 33, ssim >= 0.9]
alpha: 0.1
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_ssim(benchmark: str) -> None:
    x, y = 1e-4 * np.random.default_rng(0).random((2, 320, 320), np.float32)
    theirs: Callable[..., float] = structural_similarity
    peer = 1e3 * min(timeit.repeat(lambda: theirs(x, y, data_range=1e-4), number=20, repeat=5)) / 20
    ours = output(benchmark, "-test.run=^$", "-test.bench=Score320/ssim", "-test.benchtime=200ms", "-test.count=5")
    print("| SSIM at 320 × 320 | suffice, ms an image | scikit-image | Ratio |\n|---|---|---|---|")
    for batch, label in ((1, "One image"), (32, "32 samples")):
        best = min(map(float, re.findall(rf"ssim/{batch}\b.*?([\d.]+) ms/image", ours)))
        print(f"| {label} | {best:.2f} | {peer:.2f} | {peer / best:.0f}× |")


def calibrate(scratch: Path, scans: list[Path]) -> str:
    os.environ["SUFFICE_HOME"] = str(scratch / "home")
    data, protocol = scratch / "scans", scratch / "link.yaml"
    data.mkdir()
    for scan in scans:
        (data / scan.name).symlink_to(scan.resolve())
    protocol.write_text(SMALL_PROTOCOL)
    output(SUFFICE, "calibrate", protocol, "--data", data)
    return str(protocol)


def scan_live(protocol: str, scan: Path, milliseconds: int) -> list[float]:
    """Lines to clear, lines taken, seconds of the whole scan, and seconds saved."""
    with subprocess.Popen([SUFFICE, "run", protocol], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        try:
            flags = ["--case=2", f"--tr={milliseconds}ms", "--wait=60s", "--json"]
            report = json.loads(output(SUFFICE, "simulate", protocol, "--data", scan, *flags))
        except subprocess.CalledProcessError:
            run.kill()
            raise
    return [report["certificate"]["cost"], report["lines"], report["full_seconds"], report["seconds_saved"]]


def time_link(protocol: str, scans: list[Path]) -> None:
    print("\n| TR, ms | Scans | Lines to clear | Lines taken | Whole scan, s | Saved after compute, s |")
    print("|---|---|---|---|---|---|")
    for milliseconds, played in ((10, scans), (100, scans), (500, scans[:1])):
        means = np.mean([scan_live(protocol, scan, milliseconds) for scan in played], axis=0)
        print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.2f} |".format(milliseconds, len(played), *means))


def main() -> None:
    time_ssim(sys.argv[2])
    if "SCANS" in os.environ:
        scans = sorted(Path(os.environ["SCANS"]).glob("*.h5"))
        protocol = os.environ.get("PROTOCOL") or calibrate(Path(sys.argv[1]), scans[:-3][:24])
        time_link(protocol, scans[-3:])


if __name__ == "__main__":
    main()
