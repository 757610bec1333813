"""LPIPS (Zhang, Isola, Efros, Shechtman and Wang, 2018), version 0.1 on VGG-16."""

import suffice
import torch
from torch.nn import functional
from vgg import Perceptual

HEAD = ("lpips", "lpips/weights/v0.1/vgg.pth", "a78928a0af1e5f0fcb1f3b9e8f8c3a2a5a3de244d830ad5c1feddc79b8432868")


class Lpips(Perceptual):
    """Learned perceptual image patch similarity."""

    name = "lpips"
    version = "1"

    def load_head(self) -> None:
        head = self.published(*HEAD)
        self.weights = [head[f"lin{stage}.model.1.weight"].flatten() for stage in range(5)]

    def features(self, image: torch.Tensor) -> list[torch.Tensor]:
        return [x / (x.norm(dim=0) + 1e-10) for x in self.stages(image, lambda x: functional.max_pool2d(x, 2))]

    def distance(self, a: list[torch.Tensor], b: list[torch.Tensor]) -> torch.Tensor:
        """The sum over stages and channels of w times the mean over pixels of (a - b)²."""
        return torch.stack([w @ (x - y).square().mean(dim=1) for w, x, y in zip(self.weights, a, b, strict=True)]).sum()


if __name__ == "__main__":
    suffice.serve(Lpips)
