"""The table of clinical.sh.

usage: clinical.py SCRATCH KSPACE [PART...]
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from mri import SCRATCH, SUFFICE, bart, centred, masks, simulate

RELEASED = os.environ["BASELINE"]
COILS = 16
UNCLEARED = 3  # the exit status of a run whose rounds count all the same
PROTOCOL = """instrument: {{use: {instrument}, case: volume}}
sampler: {{use: mri-sense}}
policy: {{use: equispaced, centre: 24}}
rounds: {rounds}
targets: [psnr >= {psnr}]
alpha: 0.5
otherwise: report
"""


@dataclass
class Usage:
    seconds: float
    processor: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor:.1f}), {self.megabytes:,.0f} MB"


def resident(pid: int) -> int:
    """The bytes that a process and its descendants hold."""
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        children = [int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]
    except OSError:  # it has just ended
        return 0
    return own + sum(map(resident, children))


def command(program: str, *arguments: str | Path) -> list[str | Path]:
    return [program, *arguments, "--home", SCRATCH / ("released" if program == RELEASED else "home")]


def measure(program: str, *arguments: str | Path) -> Usage:
    start, peak, output = time.perf_counter(), 0, SCRATCH / "output"
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with output.open("w") as file, subprocess.Popen(command(program, *arguments), stdout=file) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.03)
    if process.returncode not in (0, UNCLEARED):
        raise subprocess.CalledProcessError(process.returncode, process.args)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Usage(time.perf_counter() - start, processor, peak / 1e6, output.read_text())


def row(work: str, ours: object, released: object = "") -> None:
    ratio = f"{ours.seconds / released.seconds:.2f}" if isinstance(ours, Usage) and isinstance(released, Usage) else ""
    print(f"| {work} | {ours} | {released} | {ratio} |", flush=True)


def write_volume(path: Path, slices: int, side: int, subject: int = 0, mask: Any = True) -> Path:
    np.save(path, np.stack([simulate(side, side, COILS, 1000 * subject + i) * mask for i in range(slices)]))
    return path


def write_protocol(side: int, psnr: float = 33, instrument: str = "mri-replay") -> Path:
    path = SCRATCH / f"{instrument}.yaml"
    path.write_text(PROTOCOL.format(instrument=instrument, rounds=[side // 4, 3 * side // 8], psnr=psnr))
    return path


def time_reconstruct(slices: int, side: int, pattern: str) -> None:
    mask = masks(side, side).get(pattern, True)
    arguments = ("reconstruct", write_protocol(side), "--data", write_volume(SCRATCH / "scan.npy", slices, side, mask=mask), "--out", SCRATCH / "out")
    best = [min((measure(program, *arguments) for _ in range(3)), key=lambda usage: usage.seconds) for program in (SUFFICE, RELEASED)]
    row(f"`reconstruct`, {slices} slices of {side} × {side}, {pattern}", *best)


def reconstruct() -> None:
    time_reconstruct(20, 256, "every fourth line")
    full, mask = simulate(256, 256, COILS), masks(256, 256)["every fourth line"]
    seconds, _ = bart(full * mask, mask, np.linalg.norm(centred(full, inverse=True), axis=0))
    row("BART's `ecalib` and `pics` on one of those slices, times 20", f"{20 * seconds:.0f} s")
    time_reconstruct(20, 256, "every line")


def calibrate_volumes(slices: int, side: int, instrument: str) -> tuple[Path, float]:
    """Gives an unseen scan, and the bound of its last round."""
    scans, protocol = SCRATCH / "volumes", write_protocol(side, 99, instrument)
    scans.mkdir()
    for subject in range(1, 5):
        write_volume(scans / f"subject{subject}.npy", slices, side, subject)
    row(f"`calibrate`, 4 volumes of {slices} slices of {side} × {side}, two rounds", measure(SUFFICE, "calibrate", protocol, "--data", scans))
    shutil.rmtree(scans)
    scan = write_volume(SCRATCH / "scan.npy", slices, side)
    run = measure(SUFFICE, "run", protocol, "--data", scan, "--json")
    row("`run` on one more, through both rounds", run)
    return scan, json.loads(run.output)["bounds"]["psnr"]


def live() -> None:
    """The target lies between the bounds of the two rounds. The scanner goes on until it hears of the second."""
    repetition_time = 0.1
    scan, bound = calibrate_volumes(20, 256, "mrd")
    protocol = write_protocol(256, bound - 2, "mrd")
    with subprocess.Popen(command(SUFFICE, "run", protocol), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        try:
            report = json.loads(measure(SUFFICE, "simulate", protocol, "--data", scan, f"--tr={repetition_time}s", "--wait=60s", "--json").output)
        except subprocess.CalledProcessError:
            run.kill()
            raise
    late = (report["lines"] - report["certificate"]["cost"]) * repetition_time
    row("A warm live round of it, from the last line to the scanner's stop", f"{late:.1f} s" if report["stopped"] else "no stop")


def large() -> None:
    time_reconstruct(40, 320, "every fourth line")
    calibrate_volumes(40, 320, "mri-replay")


def calibrate() -> None:
    scans, protocol = Path(os.environ["SCANS"]), SCRATCH / "brain.yaml"
    usages = []
    for program in (SUFFICE, RELEASED):
        protocol.write_text(measure(program, "init", "mri", "--data", scans, "--target", "psnr>=33", "--target", "ssim>=0.9").output)
        usages.append(measure(program, "calibrate", protocol, "--data", scans))
    row(f"`calibrate`, the brain slices of {len(list(scans.glob('*.h5')))} subjects, under each program's own proposal", *usages)


if __name__ == "__main__":
    print("| Work | Time (of the processors), and memory | The first release | Ratio of times |\n|---|---|---|---|")
    for part in (reconstruct, live, large, calibrate):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part()
