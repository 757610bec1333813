"""BART as an estimator for mri.cartesian/v1. It needs the program `bart` on PATH."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import suffice


class Pics(suffice.Estimator):
    """BART's ESPIRiT coil maps and total-variation SENSE."""

    name = "bart-pics"
    version = "1"
    models = ("mri.cartesian/v1",)
    settings = (
        suffice.Setting("weight", "float", "of total variation", default=0.0015, min=0),
        suffice.Setting("iterations", "int", "of the solver", default=60, min=1),
        # The digest cannot cover a program outside the folder, but a setting is part of the fingerprint too.
        suffice.Setting("release", "string", "what `bart version` must print", default="v0.8.00"),
    )

    def __init__(self, weight: float, iterations: int, release: str) -> None:
        self.pics = ["pics", "-S", "-i", str(iterations), "-R", f"T:3:0:{weight}"]
        try:
            found = bart(Path(), "version").strip()
        except FileNotFoundError:
            raise suffice.BadInput("the program bart is not on PATH; install BART") from None
        if found != release:
            raise suffice.BadInput(f"BART is {found}, not {release}; install that, or set `release: {found}` and calibrate again")

    def estimate(self, request: suffice.EstimateRequest) -> suffice.Array:
        setup, kspace = request.case.setup, suffice.mri.kspace(request.case, request.measured)
        kspace = np.roll(kspace, setup["grid"] // 2 - setup["centre"], (-2, -1))  # only the images' phase changes
        rows, columns = setup["shape"][-2:]
        top, left = (setup["grid"] - (rows, columns)) // 2
        # Dropping the oversampled part of the readout first halves the work.
        kspace = transform(transform(kspace, -2, inverse=True)[..., top : top + rows, :], -2)
        return np.array([self.reconstruct(k)[:, left : left + columns] for k in kspace], np.float32).reshape(setup["shape"])

    def reconstruct(self, kspace: suffice.Array) -> suffice.Array:
        """The root sum of squares of one slice, with BART's coil images filling in the lines that are missing."""
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            (work / "kspace.hdr").write_text("# Dimensions\n{2} {1} 1 {0}\n".format(*kspace.shape))
            kspace.astype(np.complex64).tofile(work / "kspace.cfl")
            bart(work, "ecalib", "-m1", "-k", "4:6:1", "-t", "0.001", "kspace", "maps")
            bart(work, *self.pics, "kspace", "maps", "image")
            maps = np.fromfile(work / "maps.cfl", np.complex64).reshape(kspace.shape)
            image = np.fromfile(work / "image.cfl", np.complex64).reshape(kspace.shape[1:])
        predicted = transform(maps * image, -2, -1)
        predicted *= np.exp(1j * np.angle(np.vdot(predicted, kspace)))  # BART's transform has a constant phase of its own
        filled = np.where(kspace.any(axis=(0, 1)), kspace, predicted)
        return np.asarray(np.linalg.norm(transform(filled, -2, -1, inverse=True), axis=0))


def transform(a: suffice.Array, *axes: int, inverse: bool = False) -> suffice.Array:
    """The centred, unitary Fourier transform."""
    return np.fft.fftshift((np.fft.ifftn if inverse else np.fft.fftn)(np.fft.ifftshift(a, axes), axes=axes, norm="ortho"), axes)


def bart(folder: Path, *arguments: str) -> str:
    # With one thread BART adds in a fixed order, so that a result repeats exactly.
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    result = subprocess.run(["bart", *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"bart {arguments[0]} failed (ESPIRiT needs about 8 adjacent lines at the centre):\n{result.stderr}")
    return result.stdout


if __name__ == "__main__":
    suffice.serve(Pics)
