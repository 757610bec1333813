"""What the flow is conditioned on: quick reconstructions of one slice, with coil maps from the centre of its k-space."""

import torch
from torch import Tensor, fft

CHANNELS = 4
NOISE = 0.03  # assumed, as a share of the slice's peak
FLOOR = 0.03  # the prior's standard deviation where the image seems empty


def condition(hybrid: Tensor, mask: Tensor, centre: int) -> tuple[Tensor, Tensor]:
    """Images (CHANNELS, row, column) in units of the slice's peak, and that peak. The first is the best.

    hybrid is (coil, row, line): k-space that has been transformed along the readout. mask is 1 at the measured lines.
    """
    reach = _unbroken_reach(mask, centre)
    smooth = _blur(hybrid * mask, centre, reach + 1)
    peak = _magnitude(smooth).max().clamp_min(1e-30)
    hybrid, smooth = hybrid * mask / peak, smooth / peak
    first = _complete(hybrid, mask, smooth, _magnitude(smooth), real=False)
    smooth = _blur(first, centre, 2 * reach + 2)  # the lines that were filled in make better maps
    second = _complete(hybrid, mask, smooth, _magnitude(_coils(first)), real=True)
    images = [_magnitude(_coils(lines)) for lines in (first, second, hybrid)]
    return torch.stack([*images, torch.full_like(images[0], float(mask.mean()))]), peak


def _coils(hybrid: Tensor) -> Tensor:
    return fft.fftshift(fft.ifft(hybrid, norm="ortho"), -1)


def _magnitude(coils: Tensor) -> Tensor:
    return (coils.real.square() + coils.imag.square()).sum(0).sqrt()


def _unbroken_reach(mask: Tensor, centre: int) -> int:
    """How many lines have been measured on both sides of the centre without a gap, up to a sixth of all."""
    reach = 0
    while reach < min(len(mask) // 6, centre, len(mask) - 1 - centre) and mask[centre - reach - 1] * mask[centre + reach + 1] > 0:
        reach += 1
    return reach


def _blur(hybrid: Tensor, centre: int, reach: int) -> Tensor:
    """Coil images under a cosine window that ends so many lines from the centre, and are as smooth along the rows."""
    rows, lines = hybrid.shape[-2:]
    along_lines = (torch.arange(lines, device=hybrid.device) - centre) / reach
    spectrum = fft.fft(hybrid, dim=-2)
    echo = _magnitude(spectrum)[:, centre].argmax()
    along_rows = ((torch.arange(rows, device=hybrid.device) - echo + rows // 2) % rows - rows // 2) / (reach * rows / lines)
    window = torch.cos(torch.pi / 2 * torch.hypot(along_rows[:, None], along_lines).clamp_max(1))
    return _coils(fft.ifft(spectrum * window, dim=-2))


def _complete(hybrid: Tensor, mask: Tensor, smooth: Tensor, spread: Tensor, real: bool) -> Tensor:
    """Fill in the unmeasured lines from the posterior mean of the image x, given y = M F S x + noise and x ~ N(0, spread²).

    Rows are independent. In each, the normal matrix is (SᴴS) ∘ P, where P = Fᴴ M F is the mask's point spread.
    """
    maps = smooth / _magnitude(smooth).clamp_min(1e-6)
    columns = torch.arange(len(mask), device=mask.device)
    point_spread = fft.ifft(mask)[(columns[:, None] - columns) % len(mask)]
    by_row = maps.permute(1, 0, 2).contiguous()
    normal, data = (by_row.mH @ by_row).mul_(point_spread), (maps.conj() * _coils(hybrid)).sum(0)
    if real:  # the maps hold the image's smooth phase
        normal, data = normal.real.contiguous(), data.real
    normal.diagonal(dim1=1, dim2=2).add_(NOISE**2 / (spread.square() + FLOOR**2))
    image = torch.cholesky_solve(data[..., None], torch.linalg.cholesky(normal))[..., 0]
    return torch.where(mask > 0, hybrid, fft.fft(fft.ifftshift(maps * image, -1), norm="ortho"))
