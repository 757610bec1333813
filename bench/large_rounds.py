"""Usage: large_rounds.py SUFFICE...

Runs four rounds of 100 MB from a Python instrument to a Python sampler, and prints each program's peak memory on Linux.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

INSTRUMENT = """import numpy as np, suffice
class Large(suffice.Instrument):
    name, version, models = "large", "1", ("large/v1",)
    def list(self, path): return [suffice.Recording(suffice.Source(path, i), str(i), str(i), str(i)) for i in range(30)]
    def open(self, source): return suffice.Case("large/v1", "4 actions", [suffice.Action(i) for i in range(4)], shape=(1,))
    def truth(self, source): return suffice.Truth(np.array([source.index / 30]))
    def measure(self, r):
        size = 25_000_000 if r.source.run else 1
        return suffice.Measurements(r.actions, {"y": np.full((len(r.actions), size), r.source.index / 30, "f4")})
suffice.serve(Large)
"""
SAMPLER = """import suffice
class Noisy(suffice.Sampler):
    name, version = "noisy", "1"
    def sample(self, r):
        spread = 0.001 if len(r.measured.actions) == 4 else 1
        return r.measured["y"].max() + spread * r.rng.standard_normal((16, 1))
suffice.serve(Noisy)
"""
METRIC = """import suffice
class Miss(suffice.Metric):
    name, version, lower_is_better = "miss", "1", True
    def score(self, r): return abs(r.references - r.estimate)
suffice.serve(Miss)
"""
PROTOCOL = "name: large\ninstrument: large\nsampler: noisy\npolicy: order\nrounds: [1, 2, 3, 4]\ntargets: [miss <= 0.005]\nalpha: 0.2\n"


def peak(process: "subprocess.Popen[bytes]") -> tuple[int, int]:
    """The most resident bytes of a process, and the most of it and its children together, each counted at its own peak so far."""
    own = together = 0
    while process.poll() is None:
        try:
            children = [pid for task in Path(f"/proc/{process.pid}/task").iterdir() for pid in (task / "children").read_text().split()]
            statuses = [Path(f"/proc/{pid}/status").read_text() for pid in [process.pid, *children]]
            peaks = [1024 * int(status.split("VmHWM:")[1].split()[0]) for status in statuses]
            own, together = peaks[0], max(together, sum(peaks))
        except (OSError, IndexError):  # one has just ended
            pass
        time.sleep(0.02)
    return own, together


def measure(program: str, folder: Path) -> None:
    os.environ["SUFFICE_HOME"] = str(folder / "home")
    for name, code in {"instrument": INSTRUMENT, "sampler": SAMPLER, "metric": METRIC}.items():
        (folder / name).mkdir()
        (folder / name / "plugin.py").write_text(code)
        (folder / name / "plugin.yaml").write_text(f"python: plugin.py\ninterpreter: {sys.executable!r}\n")
        subprocess.run([program, "plugin", "add", folder / name], check=True, capture_output=True)
    (folder / "large.yaml").write_text(PROTOCOL)
    arguments = [str(folder / "large.yaml"), "--data", str(folder / "large.yaml")]
    subprocess.run([program, "calibrate", *arguments], check=True, capture_output=True)
    began = time.perf_counter()
    run = subprocess.Popen([program, "run", *arguments], stdout=sys.stderr)
    own, together = peak(run)
    print(f"| {Path(program).name} | {own / 1e9:.2f} GB | {together / 1e9:.2f} GB | {time.perf_counter() - began:.1f} s |")


print("| Four rounds of 100 MB | Peak of suffice | With its plugins' peaks | Time |\n|---|---|---|---|")
for each in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as scratch:
        measure(each, Path(scratch))
