"""Sparse-view CT as a domain: an instrument, a sampler and a task metric. docs/add-a-domain.md walks through it."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import physics
import suffice

MODEL = "ct.parallel/v1"
VERSION = "1"  # of all three, which share one digest


class Scanner(suffice.Instrument):
    """Replays CT scans: for each subject a .npz file with its image, its sinogram and a region of interest."""

    name, version, models = "ct", VERSION, (MODEL,)
    settings = (suffice.Setting("pixel", "float", "millimetres between pixels", default=2.0, min=0.001),)

    def __init__(self, pixel: float) -> None:
        self.pixel = pixel

    def list(self, path: str) -> Iterator[suffice.Recording]:
        for file in sorted(Path(path).glob("*.npz")) if Path(path).is_dir() else [Path(path)]:
            digest = hashlib.sha256(read(str(file))["sinogram"].tobytes()).hexdigest()
            yield suffice.Recording(suffice.Source(str(file)), file.name, group=digest, digest=digest)

    def open(self, source: suffice.Source) -> suffice.Case:
        scan = read(source.path)
        size = len(scan["image"])
        return suffice.Case(
            MODEL,
            geometry=f"{size}x{size}, {physics.VIEWS} views",
            actions=[suffice.Action(view) for view in range(physics.VIEWS)],
            unit="views",
            shape=(size, size),
            spacing=(self.pixel, self.pixel),
            components=[suffice.Component("attenuation", "× water")],
            side={"region": scan["region"]} if "region" in scan else {},
        )

    def measure(self, request: suffice.MeasureRequest) -> suffice.Measurements:
        return suffice.Measurements(request.actions, {"sinogram": read(request.source.path)["sinogram"][request.actions]})

    def truth(self, source: suffice.Source) -> suffice.Truth:
        return suffice.Truth(read(source.path)["image"])

    # The remaining methods are optional.

    def propose(self, request: suffice.ProposeRequest) -> suffice.Proposal:
        pipeline = """instrument: {use: ct}
sampler: {use: ct-gaussian}
policy: {use: spread}  # each view halves the widest gap
rounds: [8, 12, 16, 22, 30, 44]  # views taken by the end of each round
metrics: {psnr: psnr, ssim: ssim, patch_error: patch_error, dense_area: dense_area}  # any of these can be a target
"""
        return suffice.Proposal(f"For {sum(1 for _ in self.list(str(request.data)))} CT scans.", pipeline, ["psnr >= 26"])

    def export(self, request: suffice.ExportRequest) -> dict[str, bytes]:
        return {"hounsfield.raw": np.rint(1000 * (request.estimate - 1)).astype("<i2").tobytes()}

    def simulate(self, request: suffice.SimulateRequest) -> suffice.Simulation:
        folder = request.dir / request.purpose
        folder.mkdir(exist_ok=True)
        for n in range({"calibrate": 100, "evaluate": 40}.get(request.purpose, request.cases)):
            image, region = physics.phantom(32, request.rng)
            np.savez(folder / f"subject-{n:03}.npz", image=image, sinogram=physics.scan(image, request.rng), region=region)
        return suffice.Simulation(folder)


def read(path: str) -> suffice.Bundle:
    try:
        with np.load(path) as file:
            scan = dict(file)
        size = len(scan["image"])
        if size > 64 or scan["image"].shape != (size, size) or scan["sinogram"].shape != physics.projector(size).shape[:2]:
            raise ValueError(f"it needs a square image of at most 64 pixels a side, and its sinogram of {physics.VIEWS} views")
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise suffice.BadInput(f"{path} is not a CT scan: {error}") from error
    return scan


class Gaussian(suffice.Sampler):
    """Exact draws under a Gaussian prior, whose mean and spread at each pixel it learns."""

    name, version, models = "ct-gaussian", VERSION, (MODEL,)
    training = 0.25
    trained_on = ()  # it brings no weights from elsewhere

    def __init__(self) -> None:
        self.solve = lru_cache(maxsize=16)(self._solve)  # every case takes the same views

    def fit(self, examples: Iterator[suffice.Example]) -> suffice.Bundle:
        images = np.array([example.truth.value.ravel() for example in examples])
        return {"mean": images.mean(axis=0), "sd": images.std(axis=0) + 0.1}

    def _solve(self, size: int, views: tuple[int, ...]) -> tuple[suffice.Array, ...]:
        """The prior's mean and a root of its covariance C, the projector A, and the gain CAᵀ(ACAᵀ + σ²I)⁻¹."""
        mean, sd = (self.learned.get(name, np.full(size * size, 0.5)) for name in ("mean", "sd"))
        y, x = np.mgrid[:size, :size].reshape(2, -1, 1)
        prior = np.outer(sd, sd) * np.exp(-np.hypot(x - x.T, y - y.T) / (size / 8))
        a = physics.projector(size)[list(views)].reshape(-1, size * size)
        seen = a @ prior
        return mean, np.linalg.cholesky(prior), a, np.linalg.solve(seen @ a.T + physics.NOISE_SD**2 * np.eye(len(a)), seen).T

    def sample(self, request: suffice.SampleRequest) -> suffice.Posterior:
        shape, y = request.case.shape, request.measured["sinogram"].ravel()
        mean, root, a, gain = self.solve(shape[0], tuple(request.measured.actions))
        # Draw from the prior, and correct each draw by the misfit of its own noisy scan.
        draws = mean + request.rng.standard_normal((16, len(mean))) @ root.T
        draws += (y - request.rng.normal(draws @ a.T, physics.NOISE_SD)) @ gain.T
        estimate = (mean + gain @ (y - a @ mean)).reshape(shape)
        # The spread of a Gaussian is the same for every subject, so say what makes this one hard.
        edges = float(np.hypot(*np.gradient(estimate)).mean())
        return suffice.Posterior(draws.reshape(-1, *shape), estimate, features={"edges": edges})


class DenseArea(suffice.TaskMetric):
    """The area that is over 1.3 times as dense as water."""

    name, version, models = "dense_area", VERSION, (MODEL,)
    unit = "mm²"

    def value(self, x: suffice.Array, case: suffice.Case) -> float:
        return float(np.sum(x > 1.3) * np.prod(case.spacing))


if __name__ == "__main__":
    suffice.serve(Scanner, Gaussian, DenseArea)
