"""The arithmetic of the model mri.cartesian/v1, which leads from measured lines to images laid out like the truth."""

import numpy as np
from numpy.typing import ArrayLike

from ._data import Array, Case, Measurements
from ._wire import as_array

_AXES = (-2, -1)


def kspace(case: Case, measured: Measurements) -> Array:
    """The whole grid, complex64 (slice, coil, readout, phase), with zeros where nothing was measured.

    A 3-D scan has its partitions in place of the slices. A line with averages is the mean of those measured.
    """
    lines = measured["kspace"]
    if "partitions" in case.setup:
        grid = np.zeros((case.setup["partitions"][0], lines.shape[2], *case.setup["grid"]), np.complex64)
        partitions, phases = np.divmod(measured.actions, grid.shape[-1])
        grid[partitions, :, :, phases] = lines[:, 0]
        return grid
    grid = np.zeros((*lines.shape[1:3], *case.setup["grid"]), np.complex64)
    phases = np.remainder(measured.actions, grid.shape[-1])
    counts = np.bincount(phases)
    for phase, line in zip(phases, lines, strict=True):
        grid[..., phase] += line / np.float32(counts[phase])
    return grid


def image(case: Case, kspace: ArrayLike) -> Array:
    """The image of a grid (..., slice, coil, readout, phase), made as the truth is: float32 (..., *case.shape)."""
    grid = as_array(kspace)
    coils = np.fft.fftshift(np.fft.ifft2(grid, norm="ortho"), _AXES)  # centring k-space would change only the phase
    if "partitions" in case.setup:
        first = (grid.shape[-4] - case.shape[0]) // 2
        coils = np.fft.fftshift(np.fft.ifft(coils, axis=-4, norm="ortho"), -4)[..., first : first + case.shape[0], :, :, :]
    rows, columns = case.shape[-2:]
    top, left = (grid.shape[-2] - rows) // 2, (grid.shape[-1] - columns) // 2
    combined = np.linalg.norm(coils[..., top : top + rows, left : left + columns], axis=-3)
    return np.asarray(combined, np.float32).reshape(*grid.shape[:-4], *case.shape)
