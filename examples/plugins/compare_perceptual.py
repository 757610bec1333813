"""Compares the LPIPS and DISTS plugins with their authors' packages, on the same weights.

usage: PYTHONPATH=sdk/python python examples/plugins/compare_perceptual.py SCAN.npy
       (a magnitude image; needs both plugins' requirements, and torchvision)
"""

import runpy
import sys
from pathlib import Path
from unittest import mock

import lpips
import numpy as np
import suffice
import torch
import torchvision
from DISTS_pytorch import DISTS

HERE = Path(__file__).parent


def main() -> None:
    sys.path.append(str(HERE / "lpips"))  # for vgg.py
    ours = {name: runpy.run_path(str(HERE / name / "plugin.py")) for name in ("lpips", "dists")}
    metrics = {"lpips": ours["lpips"]["Lpips"](), "dists": ours["dists"]["Dists"]()}
    backbone = torchvision.models.vgg16()
    for n, (weight, bias) in metrics["lpips"].layers.items():
        backbone.features[n].load_state_dict({"weight": weight, "bias": bias})
    with mock.patch("torchvision.models.vgg16", return_value=backbone):  # in place of torchvision's own download
        their_lpips, their_dists = lpips.LPIPS(net="vgg", verbose=False), DISTS(load_weights=False)
    their_dists.load_state_dict(metrics["dists"].published(*ours["dists"]["HEAD"]), strict=False)

    image = np.load(sys.argv[1])
    image = (image / image.max()).astype(np.float32)
    noise = np.random.default_rng(0).standard_normal(image.shape)
    references = np.array([np.clip(image + sd * noise, 0, 1) for sd in (0, 0.01, 0.03, 0.1)] + [np.roll(image, 2, 0)], np.float32)
    x, y = (torch.from_numpy(a)[:, None].repeat(1, 3, 1, 1) for a in (np.array([image] * len(references)), references))
    with torch.no_grad():
        theirs = {"lpips": their_lpips(x, y, normalize=True).flatten().numpy(), "dists": their_dists(x, y).numpy()}
    for name, metric in metrics.items():
        scores = metric.score(suffice.ScoreRequest(suffice.Case("mri.cartesian/v1", "", []), image, references))
        print(f"{name}: scores {scores.round(4)}, at most {np.abs(scores - theirs[name]).max():.1e} from the authors'")
        np.testing.assert_allclose(scores, theirs[name], atol=1e-5)


if __name__ == "__main__":
    main()
