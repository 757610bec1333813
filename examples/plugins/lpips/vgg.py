"""What LPIPS and DISTS share: VGG-16's features of MRI magnitude images."""

from abc import abstractmethod
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import numpy as np
import suffice
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch.nn import functional

# torchvision's ImageNet weights, on which both metrics were defined.
REPOSITORY, FILE = "timm/vgg16.tv_in1k", "model.safetensors"
SHA256 = "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8"

STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))  # the convolutions' numbers in that file
MEAN, SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
SMALLEST = 16  # pixels along a side, which four poolings bring down to one


class Perceptual(suffice.Metric):
    """A distance between features. A volume scores as its worst slice."""

    models = ("mri.cartesian/v1",)
    lower_is_better = True
    settings = (
        # Operational, because the hash is checked wherever the file comes from.
        suffice.Setting("folder", "string", f"an absolute path that holds {FILE} of {REPOSITORY}, instead of the hub", operational=True),
        suffice.Setting("device", "string", "where PyTorch computes, such as cuda", default="cpu"),
    )

    def __init__(self, folder: str | None = None, device: str = "cpu") -> None:
        self.device = device
        path = Path(folder, FILE) if folder else hf_hub_download(REPOSITORY, FILE)
        with safe_open(suffice.pinned(path, SHA256), "pt", device) as file:
            self.layers = {n: [file.get_tensor(f"features.{n}.{part}") for part in ("weight", "bias")] for s in STAGES for n in s}
        self.load_head()

    def published(self, package: str, path: str, sha256: str) -> dict[str, torch.Tensor]:
        """The weights that a metric's authors fitted to human judgements, from their own package."""
        file = suffice.pinned(str(metadata.distribution(package).locate_file(path)), sha256)
        return dict(torch.load(file, self.device, weights_only=True))

    def stages(self, image: torch.Tensor, pool: Callable[[torch.Tensor], torch.Tensor]) -> list[torch.Tensor]:
        """The last activations of each stage, as (channel, pixel), for a grey image in [0, 1]."""
        x = (image - image.new_tensor(MEAN)[:, None, None]) / image.new_tensor(SD)[:, None, None]
        found: list[torch.Tensor] = []
        for stage in STAGES:
            x = pool(x) if found else x
            for n in stage:
                x = functional.conv2d(x, *self.layers[n], padding=1).relu_()
            found.append(x.flatten(1))
        return found

    @abstractmethod
    def load_head(self) -> None: ...

    @abstractmethod
    def features(self, image: torch.Tensor) -> list[torch.Tensor]: ...

    @abstractmethod
    def distance(self, a: list[torch.Tensor], b: list[torch.Tensor]) -> torch.Tensor: ...

    @torch.inference_mode()
    def score(self, request: suffice.ScoreRequest) -> suffice.Array:
        shape = request.estimate.shape[-2:]
        if min(shape) < SMALLEST:
            raise suffice.BadInput(f"{self.name} needs images of at least {SMALLEST} x {SMALLEST} pixels, not {shape}")
        # As for PSNR, white is the truth's peak. Against samples that is unknown, and the estimate's stands in.
        peak = float(np.max(request.extra.get("peak", request.estimate))) or 1.0

        def features(image: suffice.Array) -> list[torch.Tensor]:
            return self.features(torch.as_tensor(image / peak, dtype=torch.float32, device=self.device).clamp(0, 1))

        references = request.references.reshape(len(request.references), -1, *shape)
        scores = np.zeros(references.shape[:2])
        for s, image in enumerate(request.estimate.reshape(-1, *shape)):
            own = features(image)  # once, for all references
            scores[:, s] = [float(self.distance(own, features(reference))) for reference in references[:, s]]
        return np.asarray(scores.max(axis=1))
