"""Simulates raw scans that trouble a sampler as real ones do, from NIfTI slices, in the fastMRI layout.

usage: hard_scans.py IMAGES OUT     (needs NumPy, SciPy, h5py and nibabel)

Each is made on a grid twice as fine and cut off in k-space, so no product of maps and image explains it exactly.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import nibabel
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]


@dataclass
class Kind:
    seed: int
    coils: int
    noise: float  # over the image's maximum
    wrap: float = 0  # radians of a coil's phase in half the field of view
    field: float = 0  # radians from an uneven main field
    fat: float = 0  # radians between the scalp and the brain
    flow: float = 0  # the brightness of three pulsing vessels
    width: float = 1  # the share of the field of view that is kept; the rest folds over


KINDS = {
    "twenty-coils-high-field": Kind(11, 20, 0.0003, wrap=9, field=2, fat=2),
    "tight-field-of-view": Kind(12, 8, 0.001, wrap=5, field=3, width=0.85),
    "fat-flow-and-noise": Kind(13, 15, 0.012, wrap=1, fat=3, flow=0.4),
}


def centred(transform: Any, a: Array) -> Array:
    return np.asarray(np.fft.fftshift(transform(np.fft.ifftshift(a, (-2, -1)), norm="ortho"), (-2, -1)))


def coil_maps(kind: Kind, y: Array, x: Array, random: np.random.Generator) -> Array:
    """Loops around the head, in three rings if there are over eight. Their shading is partly corrected."""
    maps = []
    for coil in range(kind.coils):
        angle = 2 * np.pi * (coil + random.random() / 2) / kind.coils
        height = random.choice([-0.5, 0, 0.5]) if kind.coils > 8 else 0
        offset = x + 1j * y - 1.25 * np.exp(1j * angle)
        square = np.abs(offset) ** 2 + height**2
        phase = kind.wrap * np.sqrt(square) + random.uniform(0, 6.3)
        maps.append(offset / np.sqrt(square + 0.02) / (0.25 + square) ** 1.5 * np.exp(1j * phase) * random.uniform(0.7, 1.3))
    return np.asarray(np.array(maps) / np.linalg.norm(maps, axis=0) ** 0.6)


def image_phase(kind: Kind, image: Array, y: Array, x: Array, random: np.random.Generator) -> Array:
    """A poor shim, the sinuses and ears, fat, and a rough remainder."""
    phase = np.tensordot(random.normal(0, 0.8 + kind.field / 3, 5), np.stack([x, y, x * y, x * x, y * y]), 1)
    phase += kind.field * (2 * np.exp(-((y + 0.65) ** 2 + x * x) / 0.05) + np.exp(-(y * y + (abs(x) - 0.75) ** 2) / 0.02))
    outside = ~ndimage.binary_erosion(ndimage.binary_fill_holes(image > 0.12), iterations=8)
    phase += kind.fat * (ndimage.gaussian_filter(outside.astype(float), 1) > 0.5)
    for blur, radians in ((2, 0.07), (8, 0.15)):
        rough = ndimage.gaussian_filter(random.normal(size=image.shape), blur)
        phase += radians * rough / rough.std()
    return phase


def fold(kspace: Array, width: float) -> Array:
    images = centred(np.fft.ifft2, kspace)
    columns = images.shape[2]
    folded = np.zeros((*images.shape[:2], int(columns * width) // 2 * 2), complex)
    kept = folded.shape[2]
    for j in range(columns):
        folded[:, :, (j - (columns - kept) // 2) % kept] += images[:, :, j]
    return centred(np.fft.fft2, folded)


def simulate(kind: Kind, image: Array) -> Array:
    random = np.random.default_rng(kind.seed)
    image = np.maximum(ndimage.zoom(np.pad(image / image.max(), ((4, 4), (3, 3))), 2), 0)
    rows, columns = image.shape
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    maps = coil_maps(kind, y, x, random)
    kspace = centred(np.fft.fft2, maps * image * np.exp(1j * image_phase(kind, image, y, x, random)))
    if kind.flow:
        vessels = sum(np.exp(-((y - a) ** 2 + (x - b) ** 2) / 0.0008) for a, b in ((0.75, 0), (-0.1, 0.15), (-0.1, -0.15)))
        pulse = np.exp(2j * np.sin(1.3 * np.arange(columns) + random.normal(0, 0.5, columns)))
        kspace += centred(np.fft.fft2, maps * vessels) * kind.flow * pulse
    kspace = fold(kspace[:, rows // 4 :, columns // 4 :][:, : rows // 2, : columns // 2], kind.width)
    kspace /= np.linalg.norm(centred(np.fft.ifft2, kspace), axis=0).max()

    def gaussian(shape: tuple[int, ...]) -> Array:
        return random.normal(size=shape) + 1j * random.normal(size=shape)

    coupling = np.eye(kind.coils) + 0.3 * gaussian((kind.coils, kind.coils)) / np.sqrt(kind.coils)
    return np.asarray(kspace + kind.noise / np.sqrt(2) * np.tensordot(coupling, gaussian(kspace.shape), 1), np.complex64)


def main() -> None:
    images, out = sorted(Path(sys.argv[1]).glob("*.nii.gz")), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    for name, kind in KINDS.items():
        slices = nibabel.Nifti1Image.from_filename(images[kind.seed]).get_fdata().T
        with h5py.File(out / f"{name}.h5", "w") as f:
            f["kspace"] = simulate(kind, slices[kind.seed % len(slices), ::-1])[None]


if __name__ == "__main__":
    main()
