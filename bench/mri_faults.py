"""The table of mri_faults.sh.

usage: mri_faults.py SCRATCH SCANS UNSEEN
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np

SUFFICE = os.environ.get("SUFFICE", "suffice")
SCRATCH, SCANS, UNSEEN = map(Path, sys.argv[1:])
PROTOCOL = SCRATCH / "live.yaml"
TARGET = 33
LAST_FAULT = 21  # about where scans stop; a later fault would do nothing


def single_slices(source: Path, target: Path) -> list[Path]:
    target.mkdir()
    for i, path in enumerate(sorted(source.glob("*.h5"))):
        with h5py.File(path) as old, h5py.File(target / path.name, "w") as new:
            index = i % len(old["kspace"])
            new["ismrmrd_header"] = old["ismrmrd_header"][()]
            for name in ("kspace", "reconstruction_rss"):
                new[name] = old[name][index : index + 1]
    return sorted(target.iterdir())


def calibrate(scans: Path) -> None:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    text = subprocess.check_output((SUFFICE, "init", "mri", "--live", "--data", scans, "--target", f"psnr>={TARGET}"), text=True)
    PROTOCOL.write_text(text.replace("use: mrd", f'use: mrd, listen: "127.0.0.1:{port}"'))
    subprocess.run((SUFFICE, "calibrate", PROTOCOL, "--data", scans), check=True, stdout=subprocess.DEVNULL)


def play(scan: Path, flags: list[str]) -> tuple[dict[str, Any], float]:
    """The certificate, and the PSNR of the run's estimate against the still scan."""
    with subprocess.Popen((SUFFICE, "run", PROTOCOL, "--out", SCRATCH / "out", "--json"), stdout=subprocess.PIPE) as run:
        try:
            subprocess.run((SUFFICE, "simulate", PROTOCOL, "--data", scan, "--tr", "1ms", *flags), check=True, stdout=subprocess.DEVNULL)
        except subprocess.CalledProcessError:
            run.kill()
            raise
        certificate = json.loads(run.communicate()[0])
    with h5py.File(scan) as f:
        truth = f["reconstruction_rss"][0].astype(float)
    error = np.load(SCRATCH / "out" / "estimate.npy").reshape(truth.shape) - truth
    return certificate, float(10 * np.log10(truth.max() ** 2 / max(np.mean(error**2), 1e-300)))


def main() -> None:
    single_slices(SCANS, SCRATCH / "scans")
    calibrate(SCRATCH / "scans")
    unseen, random = single_slices(UNSEEN, SCRATCH / "unseen"), np.random.default_rng(0)

    def when() -> str:
        return f"--fault-after={random.integers(1, LAST_FAULT)}"

    kinds: dict[str, list[tuple[Path, list[str]]]] = {
        "None": [(scan, []) for scan in unseen],
        "A shift of 2 to 4 mm": [(scan, [f"--motion={random.uniform(2, 4)}", f"--motion-angle={random.uniform(0, 360)}", when()]) for scan in unseen],
        "A spike": [(scan, ["--spike", when()]) for scan in unseen[::3]],
        "A dead coil": [(scan, [f"--dead-coil={random.integers(8)}", when()]) for scan in unseen[::3]],
    }
    print("| Fault | Scans | Cleared | Falsely |\n|---|---|---|---|")
    for name, scans in kinds.items():
        results = [play(scan, flags) for scan, flags in scans]
        cleared = [psnr for certificate, psnr in results if certificate["outcome"] == "cleared"]
        print(f"| {name} | {len(results)} | {len(cleared)} | {sum(psnr < TARGET for psnr in cleared)} |", flush=True)


if __name__ == "__main__":
    main()
