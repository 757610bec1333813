"""DISTS (Ding, Ma, Wang and Simoncelli, 2020). Images are taken at their own size."""

import suffice
import torch
from torch.nn import functional
from vgg import Perceptual

HEAD = ("DISTS-pytorch", "DISTS_pytorch/weights.pt", "f5e65c96230b7f6ca995691647d482237e4cab8a50c5c4a5784f219ef0748218")
C = 1e-6  # keeps both ratios defined for a channel that is silent


def l2_pool(x: torch.Tensor) -> torch.Tensor:
    """The root of a 3 x 3 Hann-weighted mean of squares, at every second pixel."""
    taps = x.new_tensor([0.25, 0.5, 0.25])
    window = torch.outer(taps, taps).expand(len(x), 1, 3, 3)
    return (functional.conv2d(x.square(), window, stride=2, padding=1, groups=len(x)) + 1e-12).sqrt()


class Dists(Perceptual):
    """Deep image structure and texture similarity."""

    name = "dists"
    version = "1"

    def load_head(self) -> None:
        head = self.published(*HEAD)
        weights = torch.stack([head["alpha"].flatten(), head["beta"].flatten()])
        self.weights = weights / weights.sum()  # (texture or structure, channel)

    def features(self, image: torch.Tensor) -> list[torch.Tensor]:
        return [image.flatten().expand(3, -1), *self.stages(image, l2_pool)]

    def distance(self, a: list[torch.Tensor], b: list[torch.Tensor]) -> torch.Tensor:
        """One minus the weighted sum, over all channels, of SSIM's terms for the mean and for the covariance."""
        terms = []
        for x, y in zip(a, b, strict=True):
            mx, my = x.mean(dim=1), y.mean(dim=1)
            x, y = x - mx[:, None], y - my[:, None]
            texture = (2 * mx * my + C) / (mx * mx + my * my + C)
            structure = (2 * (x * y).mean(dim=1) + C) / ((x * x + y * y).mean(dim=1) + C)
            terms.append(torch.stack([texture, structure]))
        return 1 - (self.weights * torch.cat(terms, dim=1)).sum()


if __name__ == "__main__":
    suffice.serve(Dists)
