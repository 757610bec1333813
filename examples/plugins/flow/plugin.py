"""A sampler for MRI that trains a conditional normalizing flow while suffice calibrates, on a GPU if there is one."""

import os
from collections.abc import Iterator

import numpy as np
import sense
import suffice
import torch
from flow import MULTIPLE, Flow
from torch import Tensor
from torch.nn import functional

os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # the same request must give the same result
torch.use_deterministic_algorithms(True)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH, PATCH = 8, 48


class Sampler(suffice.Sampler):
    """A conditional normalizing flow, trained on the training subjects."""

    name = "flow"
    version = "1"
    models = ("mri.cartesian/v1",)
    training = 0.35
    trained_on = ()  # it learns only in fit
    settings = (
        suffice.Setting("samples", "int", "draws in each round", default=8, min=2),
        suffice.Setting("steps", "int", "steps of training", default=7000, min=1),
        suffice.Setting("width", "int", "channels of the network's first layer", default=16, min=4),
        suffice.Setting("masks", "int", "undersamplings of each training slice", default=6, min=1),
        suffice.Setting("centre", "int", "central lines in those; give the policy as many", default=12, min=4),
    )

    def __init__(self, samples: int, steps: int, width: int, masks: int, centre: int) -> None:
        self.samples, self.steps, self.masks, self.centre = samples, steps, masks, centre
        self.flow = Flow(sense.CHANNELS, width).to(DEVICE, memory_format=torch.channels_last)
        if self.learned:
            self.flow.load_state_dict({name: torch.tensor(weights) for name, weights in self.learned.items()})

    def fit(self, examples: Iterator[suffice.Example]) -> suffice.Bundle:
        pairs = [pair for example in examples for pair in self.pairs(example)]
        side = min(PATCH, *(min(pair.shape[1:]) // MULTIPLE * MULTIPLE for pair in pairs))
        optimiser = torch.optim.AdamW(self.flow.parameters())
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=self.steps + 1, pct_start=0.1)
        for step in range(self.steps):
            batch = torch.stack([patch(pairs[np.random.randint(len(pairs))], side) for _ in range(BATCH)]).to(DEVICE)
            loss = self.flow.loss(batch[:, :1], batch[:, 1:].contiguous(memory_format=torch.channels_last))
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.flow.parameters(), 1)
            optimiser.step()
            schedule.step()
            if step % 500 == 0:
                print(f"step {step} of {self.steps}: loss {loss.item():.3f}")
        return {name: weights.cpu().numpy() for name, weights in self.flow.state_dict().items()}

    def pairs(self, example: suffice.Example) -> Iterator[Tensor]:
        """For each slice under some random masks: the truth, and below it the condition."""
        truths = torch.tensor(example.truth.value).reshape(-1, 1, *example.case.shape[-2:])
        lines, centre = int(example.case.setup["grid"][1]), int(example.case.setup["centre"][1])
        for _ in range(self.masks):
            mask = random_mask(lines, centre, self.centre)
            for truth, (condition, peak) in zip(truths, conditions(example.case, example.measured, mask), strict=True):
                yield torch.cat([truth / peak.cpu(), condition.cpu()])

    @torch.inference_mode()
    def sample(self, request: suffice.SampleRequest) -> Tensor:
        if not self.learned:
            raise suffice.BadInput("the flow has not been trained; calibrate its protocol first")
        mask = torch.zeros(int(request.case.setup["grid"][1]))
        mask[request.measured.actions] = 1
        rows, columns = request.case.shape[-2:]
        slices = []
        for condition, peak in conditions(request.case, request.measured, mask):
            padded = functional.pad(condition[None], (0, -columns % MULTIPLE, 0, -rows % MULTIPLE), "replicate")
            slices.append(peak * self.flow.sample(padded, self.samples)[:, :rows, :columns].clamp_min(0))
        return torch.stack(slices, 1).reshape(self.samples, *request.case.shape)


def conditions(case: suffice.Case, measured: suffice.Measurements, mask: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """The condition of each slice, cropped as the truth is, and its unit."""
    kspace = torch.from_numpy(suffice.mri.kspace(case, measured)).to(DEVICE)
    rows, columns = case.shape[-2:]
    top, left = (kspace.shape[-2] - rows) // 2, (kspace.shape[-1] - columns) // 2
    hybrid = torch.fft.fftshift(torch.fft.ifft(kspace, dim=-2, norm="ortho"), -2)[..., top : top + rows, :]
    for one in hybrid:
        condition, peak = sense.condition(one, mask.to(DEVICE), int(case.setup["centre"][1]))
        yield condition[..., left : left + columns], peak


def random_mask(lines: int, centre: int, central: int) -> Tensor:
    """Like the policy `equispaced` after a quarter to two thirds of the lines: the central ones, and then the widest gaps."""
    index = np.arange(lines)
    taken = (index >= centre - central // 2) & (index < centre - central // 2 + central)
    for _ in range(int(lines * np.random.uniform(0.25, 0.67)) - central):
        distance = np.abs(index[:, None] - index[taken]).min(1)
        taken[np.argmax(distance + 0.9 * np.random.random(lines) * ~taken)] = True
    return torch.tensor(taken, dtype=torch.float32)


def patch(pair: Tensor, side: int) -> Tensor:
    """A random square, mirrored at random."""
    top, left = (np.random.randint(size - side + 1) for size in pair.shape[1:])
    return pair[:, top : top + side, left : left + side].flip([axis for axis in (1, 2) if np.random.random() < 0.5])


if __name__ == "__main__":
    suffice.serve(Sampler)
