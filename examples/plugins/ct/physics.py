"""Parallel-beam CT of small square images, and phantoms to scan."""

from functools import cache

import numpy as np
import suffice

VIEWS = 60  # over half a turn
NOISE_SD = 0.15  # of a line integral, in pixels of water


@cache
def projector(size: int) -> suffice.Array:
    """The matrix (view, bin, pixel). Each pixel is shared between the two bins that it falls between."""
    y, x = np.mgrid[:size, :size].reshape(2, -1) - (size - 1) / 2
    angles = np.pi * np.arange(VIEWS)[:, None, None] / VIEWS
    bins = int(np.ceil(size * np.sqrt(2)))
    offsets = np.arange(bins)[:, None] - (bins - 1) / 2
    weights: suffice.Array = np.maximum(0, 1 - np.abs(x * np.cos(angles) + y * np.sin(angles) - offsets))
    return weights


def phantom(size: int, rng: np.random.Generator) -> tuple[suffice.Array, suffice.Array]:
    """A body of water with up to six inserts, and the mask of the last one."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    image = (np.hypot(x / rng.uniform(0.75, 0.95), y / rng.uniform(0.6, 0.9)) < 1).astype(float)
    for _ in range(rng.integers(1, 7)):
        (across, down), radius = rng.uniform(-0.35, 0.35, 2), rng.uniform(0.1, 0.22)
        insert = np.hypot(x - across, y - down) < radius
        image[insert] = rng.uniform(0.2, 1.8)
    return image, insert


def scan(image: suffice.Array, rng: np.random.Generator) -> suffice.Array:
    """The noisy sinogram (view, bin)."""
    sinogram: suffice.Array = rng.normal(projector(len(image)) @ image.ravel(), NOISE_SD)
    return sinogram
