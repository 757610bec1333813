"""A run must not change when the lines it did not acquire, the reference image and the attributes are replaced."""

import json
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

PROTOCOL = """
instrument: {use: mri-replay}
sampler: {use: mri-sense, samples: 8}
policy: {use: variance}
rounds: [12, 20, 28]
targets: [psnr >= 26, ssim >= 0.5]
alpha: 0.2
"""
ROWS, COLUMNS = 32, 40


def suffice(*args):
    return json.loads(subprocess.run(["suffice", "--json", *args], stdout=subprocess.PIPE, check=True).stdout)


def centred(transform, a):
    return np.fft.fftshift(transform(np.fft.ifftshift(a, (-2, -1)), norm="ortho"), (-2, -1))


def write_scan(path, rng):
    y, x = np.mgrid[-2 : 2 : 2j * ROWS, -1 : 1 : 1j * COLUMNS]
    discs = sum(rng.random() * (np.hypot(x - a, y - b) < 0.4) for a, b in rng.uniform(-0.4, 0.4, (4, 2)))
    coils = np.array([discs / (x + 1j * y - 3 * 1j**c) for c in range(4)])[None]
    kspace = centred(np.fft.fft2, coils) + 0.004 * rng.normal(size=(*coils.shape, 2)) @ [1, 1j]
    rss = np.linalg.norm(centred(np.fft.ifft2, kspace), axis=1)[:, ROWS // 2 : -ROWS // 2]
    path.parent.mkdir(exist_ok=True)
    with h5py.File(path, "w") as f:
        f["kspace"], f["reconstruction_rss"] = kspace.astype(np.complex64), rss.astype(np.float32)
        f.attrs.update(max=rss.max(), patient_id=path.stem)


def run(path):
    certificate = suffice("run", "p.yaml", "--data", path, "--out", "out")
    actions = [r["actions"] for r in certificate["rounds"]]
    return actions, certificate["bounds"], np.load("out/estimate.npy").tolist(), np.load("out/sd.npy").tolist()


rng = np.random.default_rng(0)
for subject in range(12):
    write_scan(Path(f"scans/{subject}.h5"), rng)
write_scan(Path("unseen/scan.h5"), rng)
Path("p.yaml").write_text(PROTOCOL)
suffice("calibrate", "p.yaml", "--data", "scans")
original = actions, bounds, estimate, _ = run("unseen/scan.h5")
unacquired = np.setdiff1d(range(COLUMNS), np.concatenate(actions))
assert len(unacquired) > 0

for filling in (1 + 1j, 0, np.nan):
    with h5py.File(shutil.copy("unseen/scan.h5", f"changed-{filling}.h5"), "r+") as f:
        kspace = f["kspace"][()]
        kspace[..., unacquired] = filling
        f["kspace"][()], f["reconstruction_rss"][()] = kspace, 7
        f.attrs.update(max=1e6, patient_id="someone else")
    assert run(f"changed-{filling}.h5") == original, f"lines of {filling} changed the run"

# The rollout of the same case gives the run's bounds, and scikit-image's accuracy.
with h5py.File("unseen/scan.h5") as f:
    truth, peak = f["reconstruction_rss"][0].astype(float), f.attrs["max"]
accuracy = [m(truth, np.array(estimate), data_range=peak) for m in (peak_signal_noise_ratio, structural_similarity)]
targets = suffice("evaluate", "p.yaml", "--data", "unseen")["targets"]
for target, bound, true in zip(targets, (bounds["psnr"], bounds["ssim"]), accuracy, strict=True):
    assert target["mean_bound"] == bound, (target, bound)
    assert abs(bound + target["mean_width"] - true) < 1e-4, (target, true)

stored = {name for path in Path("home/store/runs").rglob("*.npz") for name, a in np.load(path).items() if a.size}
assert {"kspace", "estimate", "sd", "accuracy"} <= stored, stored
