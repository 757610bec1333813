"""Print how long suffice and h5py take to open a scan and read its middle slice, as a Markdown table.

usage: formats.py FOLDER BENCHMARK      (formats.sh gives it a scratch folder and the Go benchmark)
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import timeit
from pathlib import Path
from typing import Any

import h5py
import ismrmrd
import numpy as np
from numpy.typing import NDArray

SHAPE = (3, 15, 640, 368)  # three slices of a fastMRI knee
LAYOUTS: dict[str, dict[str, Any]] = {
    "contiguous": {},
    "chunked": {"chunks": True},
    "gzip": {"compression": "gzip", "chunks": (1, 1, *SHAPE[2:])},
    "gzip-shuffle": {"compression": "gzip", "shuffle": True},
    "lzf-shuffle-fletcher32": {"compression": "lzf", "shuffle": True, "fletcher32": True},
}
HEADER = """<ismrmrdHeader><encoding><encodedSpace><matrixSize><x>640</x><y>368</y><z>1</z></matrixSize></encodedSpace>
</encoding></ismrmrdHeader>"""
REPEATS = 3


def write(folder: Path) -> None:
    kspace = np.random.default_rng(0).standard_normal((*SHAPE, 2), np.float32).view(np.complex64)[..., 0]
    for name, layout in LAYOUTS.items():
        with h5py.File(folder / f"knee-{name}.h5", "w", libver="latest") as f:
            f.create_dataset("kspace", data=kspace, **layout)
    with ismrmrd.Dataset(folder / "knee-ismrmrd.h5", mode="w") as dataset:
        dataset.write_xml_header(HEADER.encode())
        for line, index in np.ndindex(SHAPE[3], SHAPE[0]):
            acquisition = ismrmrd.Acquisition.from_array(kspace[index, :, :, line].copy())
            acquisition.idx.slice, acquisition.idx.kspace_encode_step_1 = index, line
            dataset.append_acquisition(acquisition)
    if "SCANS" in os.environ:
        shutil.copy(min(Path(os.environ["SCANS"]).rglob("*.h5")), folder / "brain.h5")


def read(path: Path) -> NDArray[np.complex64]:
    with h5py.File(path) as f:
        if "kspace" in f:
            return np.asarray(f["kspace"][len(f["kspace"]) // 2])
        counters = f["dataset/data"].fields("head")[:]["idx"]
        rows = np.flatnonzero(counters["slice"] == SHAPE[0] // 2)
        kspace = np.zeros(SHAPE[1:], np.complex64)
        for line, samples in zip(counters["kspace_encode_step_1"][rows], f["dataset/data"][rows]["data"], strict=True):
            kspace[:, :, line] = samples.view(np.complex64).reshape(SHAPE[1:3])
        return kspace


def time_h5py(path: Path) -> float:
    timer = timeit.Timer(lambda: read(path))
    loops, _ = timer.autorange()
    return 1e3 * statistics.median(timer.repeat(REPEATS, loops)) / loops


def time_suffice(benchmark: str, path: Path, cores: int) -> float:
    flags = ["-test.run=^$", "-test.bench=Slice", "-test.benchtime=0.3s", f"-test.count={REPEATS}"]
    variables = {**os.environ, "BENCH_SCANS": str(path), "GOMAXPROCS": str(cores)}
    out = subprocess.run([benchmark, *flags], env=variables, check=True, capture_output=True, text=True).stdout
    return statistics.median(map(float, re.findall(r"([\d.]+) ns/op", out))) / 1e6


def main() -> None:
    folder, benchmark, cores = Path(sys.argv[1]), sys.argv[2], os.cpu_count() or 1
    write(folder)
    print(f"| Open and read a slice | MB | h5py, ms | suffice on 1 core, ms | on {cores}, ms | Times as fast |")
    print("|---|--:|--:|--:|--:|--:|")
    for path in sorted(folder.glob("*.h5")):
        peer, single, ours = time_h5py(path), time_suffice(benchmark, path, 1), time_suffice(benchmark, path, cores)
        megabytes = read(path).nbytes / 1e6
        print(f"| {path.stem} | {megabytes:.1f} | {peer:.2f} | {single:.2f} | {ours:.2f} | {peer / ours:.1f} |")


if __name__ == "__main__":
    main()
