"""A conditional normalizing flow: an invertible map from an image to white noise, steered by what has been measured.

It follows the plan of Wen, Ahmad and Schniter (ICML 2023), a U-Net that feeds affine couplings at several scales, but is far
smaller, and models the magnitude image and not each coil's. Images have sides that divide by MULTIPLE.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

MULTIPLE = 4
TYPICAL_ERROR = 0.03  # of the peak


def _convolutions(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1), nn.SiLU(), nn.Conv2d(outputs, outputs, 3, 1, 1), nn.SiLU())


def _zero_convolution(inputs: int, outputs: int) -> nn.Conv2d:
    """So that the flow starts as the identity."""
    layer = nn.Conv2d(inputs, outputs, 3, 1, 1)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


class Conditioner(nn.Module):
    """A U-Net. It gives the image's mean and log scale, and features at a half and a quarter of the size."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [_convolutions(channels, width), _convolutions(width, 2 * width, 2), _convolutions(2 * width, 4 * width, 2)]
        )
        self.lift = nn.ModuleList([nn.Conv2d(4 * width, 8 * width, 1), nn.Conv2d(2 * width, 4 * width, 1)])
        self.up = nn.ModuleList([_convolutions(2 * width, 2 * width), _convolutions(width, width)])
        self.head = _zero_convolution(width, 2)

    def forward(self, condition: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        best = condition[:, :1]
        # The reconstructions differ by little, and their differences say where the errors are.
        full = self.down[0](torch.cat([3 * best, 10 * (condition[:, 1:-1] - best), 3 * condition[:, -1:]], 1) - 0.5)
        half = self.down[1](full)
        quarter = self.down[2](half)
        half = self.up[0](half + functional.pixel_shuffle(self.lift[0](quarter), 2))
        shift, log_scale = self.head(self.up[1](full + functional.pixel_shuffle(self.lift[1](half), 2))).chunk(2, 1)
        return best + 0.2 * shift, 4 * torch.tanh(log_scale / 2), [half, quarter]


class Coupling(nn.Module):
    """Mixes the channels by a fixed rotation, then scales and shifts half of them by a function of the rest and the features."""

    rotation: Tensor

    def __init__(self, channels: int, features: int, width: int) -> None:
        super().__init__()
        self.register_buffer("rotation", torch.linalg.qr(torch.randn(channels, channels))[0].contiguous())
        self.own, self.steer = nn.Conv2d(channels // 2, width, 3, 1, 1), nn.Conv2d(features, width, 1)
        self.head = _zero_convolution(width, channels)

    def _affine(self, kept: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        shift, log_scale = self.head(functional.silu(self.own(kept) + self.steer(features))).chunk(2, 1)
        return shift, torch.tanh(log_scale)

    def forward(self, x: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        kept, moved = functional.conv2d(x, self.rotation[..., None, None]).chunk(2, 1)
        shift, log_scale = self._affine(kept, features)
        return torch.cat([kept, (moved - shift) * torch.exp(-log_scale)], 1), -log_scale.sum()

    def inverse(self, z: Tensor, features: Tensor) -> Tensor:
        kept, moved = z.chunk(2, 1)
        shift, log_scale = self._affine(kept, features)
        return functional.conv2d(torch.cat([kept, moved * torch.exp(log_scale) + shift], 1), self.rotation.T[..., None, None])


class Flow(nn.Module):
    def __init__(self, channels: int, width: int, depth: int = 3) -> None:
        super().__init__()
        self.conditioner = Conditioner(channels, width)
        self.half_size = nn.ModuleList([Coupling(4, 2 * width, width) for _ in range(depth)])
        self.quarter_size = nn.ModuleList([Coupling(16, 4 * width, 2 * width) for _ in range(depth)])

    def loss(self, image: Tensor, condition: Tensor) -> Tensor:
        """The negative log likelihood of a pixel, up to a constant, plus the log error of the mean.

        The likelihood alone would neglect the mean just where it is uncertain, which is where the error lies.
        """
        mean, log_scale, features = self.conditioner(condition)
        z, log_determinant = (image - mean) * torch.exp(-log_scale) / TYPICAL_ERROR, -log_scale.sum()
        for couplings, steering in zip((self.half_size, self.quarter_size), features, strict=True):
            z = functional.pixel_unshuffle(z, 2)
            for coupling in couplings:
                z, change = coupling(z, steering)
                log_determinant = log_determinant + change
        error = (image - mean).square().mean((1, 2, 3))
        return (z.square().sum() / 2 - log_determinant) / z.numel() + torch.log(error + 1e-6).mean()

    def sample(self, condition: Tensor, count: int) -> Tensor:
        """Draws (count, row, column) for one condition. They come in opposite pairs, so that few give a good mean."""
        mean, log_scale, features = self.conditioner(condition)
        rows, columns = (size // MULTIPLE for size in mean.shape[-2:])
        z = torch.randn((count + 1) // 2, MULTIPLE**2, rows, columns).to(mean.device)
        z = torch.cat([z, -z])[:count]
        for couplings, steering in zip((self.quarter_size, self.half_size), reversed(features), strict=True):
            for coupling in reversed(couplings):
                z = coupling.inverse(z, steering)
            z = functional.pixel_shuffle(z, 2)
        return (mean + z * torch.exp(log_scale) * TYPICAL_ERROR)[:, 0]
