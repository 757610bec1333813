"""The tables of mri.sh.

usage: mri.py SCRATCH KSPACE

KSPACE is a real single-channel scan. Its complex image is resampled to each size and seen through simulated coils.
"""

import functools
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
SUFFICE = os.environ.get("SUFFICE", "suffice")
SCRATCH = Path(sys.argv[1])
NOISE = 0.005
TV_WEIGHTS = (0.001, 0.004, 0.016)


def timed(*command: str | Path, **env: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | env)
    return time.perf_counter() - start, done.stdout


def centred(a: Array, inverse: bool = False) -> Array:
    transform = np.fft.ifft2 if inverse else np.fft.fft2
    return np.fft.fftshift(transform(np.fft.ifftshift(a, (-2, -1)), norm="ortho"), (-2, -1))


@functools.cache
def noiseless(rows: int, cols: int, coils: int) -> Array:
    source = np.pad(np.load(sys.argv[2]), 256)
    image = centred(source[384 - rows // 2 :][:rows, 384 - cols // 2 :][:, :cols], inverse=True)
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, cols), indexing="ij")
    offset = x + 1j * y - 1.5 * np.exp(2j * np.pi * np.arange(coils) / coils)[:, None, None]
    maps = offset / (np.abs(offset) ** 2 + 0.2) ** 1.5
    return centred(maps / np.linalg.norm(maps, axis=0) * image / np.abs(image).max())


def simulate(rows: int, cols: int, coils: int, seed: int = 0) -> Array:
    kspace = noiseless(rows, cols, coils)
    real, imaginary = np.random.default_rng(seed).normal(0, NOISE / np.sqrt(2), (2, *kspace.shape))
    return np.asarray(kspace + real + 1j * imaginary, np.complex64)


def masks(rows: int, cols: int) -> dict[str, Array]:
    r, k = np.meshgrid(np.arange(rows) - rows // 2, np.arange(cols) - cols // 2, indexing="ij")
    random = np.random.default_rng(1)
    return {
        "every fourth line": (k % 4 == 0) | (np.abs(k) <= 12),
        "random lines": (random.random(cols) < 0.25) | (np.abs(k) <= 12),
        "random points": (random.random(k.shape) < 0.5 / (1 + np.hypot(r, k) / 40)) | (np.maximum(abs(r), abs(k)) <= 12),
    }


def psnr(estimate: Array, truth: Array) -> float:
    return float(20 * np.log10(truth.max() / np.sqrt(np.mean((estimate - truth) ** 2))))


def write_cfl(name: str, a: Array) -> Path:
    coils, rows, cols = a.shape
    (SCRATCH / f"{name}.hdr").write_text(f"# Dimensions\n{cols} {rows} 1 {coils}\n")
    a.astype(np.complex64).tofile(SCRATCH / f"{name}.cfl")
    return SCRATCH / name


def ours(kspace: Array) -> tuple[float, float, Array]:
    """Seconds, gigabytes and the estimate."""
    data, protocol, memory = SCRATCH / "scan.npy", SCRATCH / "scan.yaml", SCRATCH / "memory"
    np.save(data, kspace)
    protocol.write_text(timed(SUFFICE, "init", "mri", "--data", data)[1])
    command = ("time", "-f%M", "-o", memory, SUFFICE, "reconstruct", protocol, "--data", data, "--out", SCRATCH / "out")
    seconds = min(timed(*command, SUFFICE_HOME=str(SCRATCH / "home"))[0] for _ in range(2))
    return seconds, int(memory.read_text()) / 1e6, np.load(SCRATCH / "out" / "estimate.npy")


def bart(kspace: Array, mask: Array, truth: Array) -> tuple[float, float]:
    """Seconds for one image, and the PSNR at the best weight, with measured points and the noise floor put back."""
    k, s, x = write_cfl("k", kspace), SCRATCH / "s", SCRATCH / "x"
    calibration, times, scores = timed("bart", "ecalib", "-m1", k, s)[0], [], []
    maps = np.fromfile(f"{s}.cfl", np.complex64).reshape(kspace.shape)
    for weight in TV_WEIGHTS:
        times.append(timed("bart", "pics", "-S", "-i", "50", "-R", f"T:3:0:{weight}", k, s, x)[0])
        model = centred(maps * np.fromfile(f"{x}.cfl", np.complex64).reshape(truth.shape))
        # BART's centred transform differs from NumPy's by a constant phase at some sizes.
        model *= np.exp(1j * np.angle(np.vdot(model, kspace)))
        for filled, floor in ((model, 1), (np.where(mask, kspace, model), 1 - mask.mean())):
            power = np.sum(np.abs(centred(filled, inverse=True)) ** 2, axis=0)
            scores.append(psnr(np.sqrt(power + len(kspace) * NOISE**2 * floor), truth))
    return calibration + min(times), max(scores)


def time_operator() -> None:
    print("| AᴴA, 8 coils, one core | suffice, ms | BART, ms | Ratio |\n|---|---|---|---|")
    text = timed(SCRATCH / "encoding.test", "-test.run=^$", "-test.bench=Normal", "-test.benchtime=200ms")[1]
    for cols, nanoseconds in re.findall(r"Normal/(\d+)\S*\s+\d+\s+([\d.]+) ns", text):
        kspace = simulate(320, int(cols), 8)
        k = write_cfl("k", kspace * masks(320, int(cols))["random lines"])
        s = write_cfl("s", centred(kspace, inverse=True))
        few, many = (timed("bart", "pics", "-l2", "-r", "1e-6", "-i", n, k, s, SCRATCH / "x", OMP_NUM_THREADS="1")[0] for n in ("5", "35"))
        mine, theirs = float(nanoseconds) / 1e6, 1e3 * (many - few) / 30
        print(f"| 320 × {cols} | {mine:.1f} | {theirs:.1f} | {theirs / mine:.0f}× |")


def time_reconstruct() -> None:
    print("\n| Reconstruction | suffice, s | dB | BART, s | dB | Ratio |\n|---|---|---|---|---|---|")
    for rows, cols, coils, pattern in (
        (320, 320, 8, "every fourth line"),
        (256, 372, 12, "random lines"),
        (230, 211, 4, "random lines"),
        (256, 256, 8, "random points"),
    ):
        full, mask = simulate(rows, cols, coils), masks(rows, cols)[pattern]
        truth = np.linalg.norm(centred(full, inverse=True), axis=0)
        seconds, _, estimate = ours(full * mask)
        peer, peer_psnr = bart(full * mask, mask, truth)
        print(
            f"| {rows} × {cols}, {coils} coils, {pattern} | {seconds:.2f} | {psnr(estimate, truth):.1f} "
            f"| {peer:.2f} | {peer_psnr:.1f} | {peer / seconds:.1f}× |"
        )
    seconds, gigabytes, _ = ours(simulate(640, 368, 15) * masks(640, 368)["random lines"])
    print(f"\n640 × 368 with 15 coils takes {seconds:.1f} s, and {gigabytes:.2f} GB in its largest process.")


if __name__ == "__main__":
    time_operator()
    time_reconstruct()
