"""The tables of mri_sequences.sh.

usage: mri_sequences.py SCRATCH SCANS UNSEEN [patients] [averages] [trains]
"""

import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import h5py
import ismrmrd
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SUFFICE = os.environ.get("SUFFICE", "suffice")
SCRATCH, SCANS, UNSEEN = map(Path, sys.argv[1:4])
RANDOM = np.random.default_rng(0)
UNCLEARED = 3  # the exit status of a run whose rounds count all the same
AXES = (-2, -1)

HEADER = """<ismrmrdHeader xmlns="http://www.ismrm.org/ISMRMRD"><encoding>
<encodedSpace>{space}</encodedSpace><reconSpace>{space}</reconSpace><encodingLimits>
<kspace_encoding_step_1><minimum>0</minimum><maximum>{last}</maximum><center>{centre}</center></kspace_encoding_step_1>
<average><minimum>0</minimum><maximum>{last_average}</maximum><center>0</center></average></encodingLimits>
<trajectory>cartesian</trajectory><echoTrainLength>{train}</echoTrainLength></encoding>
<sequenceParameters><TR>500</TR></sequenceParameters></ismrmrdHeader>"""
SPACE = "<matrixSize><x>{}</x><y>{}</y><z>1</z></matrixSize><fieldOfView_mm><x>{}</x><y>{}</y><z>2</z></fieldOfView_mm>"


def suffice(*arguments: str | Path) -> Any:
    done = subprocess.run(
        (SUFFICE, *arguments, "--json"), check=False, stdout=subprocess.PIPE
    )
    if done.returncode != UNCLEARED:
        done.check_returncode()
    return json.loads(done.stdout)


def calibrate(scans: Path, *flags: str) -> Path:
    """The protocol that init proposes for a scanner."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    text = subprocess.check_output(
        (SUFFICE, "init", "mri", "--live", "--alpha", "0.1", "--data", scans, *flags),
        text=True,
    )
    protocol = scans.with_suffix(".yaml")
    protocol.write_text(
        text.replace("use: mrd", f'use: mrd, listen: "127.0.0.1:{port}"')
    )
    suffice("calibrate", protocol, "--data", scans)
    return protocol


def centred(transform: Any, a: Array) -> Array:
    return np.fft.fftshift(transform(np.fft.ifftshift(a, AXES), norm="ortho"), AXES)


def image(kspace: Array) -> Array:
    return np.asarray(np.linalg.norm(centred(np.fft.ifft2, kspace), axis=-3))


def psnr(estimate: Array, truth: Array) -> float:
    return float(10 * np.log10(truth.max() ** 2 / np.mean((estimate - truth) ** 2)))


def read(path: Path, slices: slice) -> Array:
    """K-space (slice, coil, readout, phase), without the oversampling."""
    with h5py.File(path) as f:
        coils = centred(np.fft.ifft2, f["kspace"][slices])
    rows = coils.shape[-2]
    return centred(np.fft.fft2, coils[..., rows // 4 : -rows // 4, :]).astype(
        np.complex64
    )


def one_slice_each(source: Path) -> list[Array]:
    return [
        read(path, slice(i % 5, i % 5 + 1))[0]
        for i, path in enumerate(sorted(source.glob("*.h5")))
    ]


def write_streams(name: str, scans: list[Array], train: int = 1) -> Path:
    """A scan is (average, coil, readout, phase). Each echo of a train takes a band of lines, in ascending order."""
    folder = SCRATCH / name
    folder.mkdir()
    for i, scan in enumerate(scans):
        averages, _, rows, lines = scan.shape
        space = SPACE.format(rows, lines, 2 * rows, 2 * lines)
        header = HEADER.format(
            space=space,
            last=lines - 1,
            centre=lines // 2,
            last_average=averages - 1,
            train=train,
        ).encode()
        with open(folder / f"{i:03}.mrd", "wb") as f:
            f.write(struct.pack("<HI", 3, len(header)) + header)
            for average in range(averages):
                for line in np.arange(lines).reshape(train, -1).T.flat:
                    acquisition = ismrmrd.Acquisition.from_array(
                        scan[average, ..., line].astype(np.complex64),
                        center_sample=rows // 2,
                    )
                    acquisition.idx.kspace_encode_step_1, acquisition.idx.average = (
                        line,
                        average,
                    )
                    f.write(struct.pack("<H", 1008))
                    acquisition.serialize_into(f.write)
            f.write(struct.pack("<H", 4))
    return folder


def patients() -> None:
    def write(name: str, source: Path, coils: int, slices: int) -> Path:
        folder = SCRATCH / name
        folder.mkdir()
        for path in sorted(source.glob("*.h5")):
            kept = np.sort(RANDOM.permutation(8)[:coils])
            np.savez(
                folder / path.stem, kspace=read(path, slice(5 - slices, 5))[:, kept]
            )  # the lowest slices are the hardest
        return folder

    protocol = calibrate(
        write("patients", SCANS, 5, 3), "--target", "psnr>=31", "--target", "ssim>=0.85"
    )
    print(
        "| Calibrated on 5 coils and 3 slices | Coverage | Cleared | Lines |\n|---|---|---|---|"
    )
    for coils, slices in (5, 3), (4, 3), (6, 3), (5, 2), (5, 4):
        e = suffice(
            "evaluate",
            protocol,
            "--data",
            write(f"unseen-{coils}-{slices}", UNSEEN, coils, slices),
        )
        print(
            f"| {coils} coils, {slices} slices | {e['coverage']:.2f} | {e['cleared_rate']:.0%} | {e['mean_cost']:.1f} |",
            flush=True,
        )


def averages() -> None:
    count = 4

    def scan(still: Array, sd: float, times: int) -> Array:
        real, imaginary = RANDOM.normal(0, sd / np.sqrt(2), (2, times, *still.shape))
        return np.asarray(still + real + 1j * imaginary, np.complex64)

    def subjects(source: Path) -> list[tuple[Array, float]]:
        return [
            (still, RANDOM.uniform(0.03, 0.05) * image(still).max())
            for still in one_slice_each(source)
        ]

    protocol = calibrate(
        write_streams("averages", [scan(*s, count) for s in subjects(SCANS)]),
        "--target",
        "psnr>=33",
    )
    unseen = subjects(UNSEEN)
    scans = [scan(*s, count) for s in unseen]
    folder = write_streams("unseen-averages", scans)
    costs, margins = [], []
    for path, complete, (still, sd) in zip(
        sorted(folder.iterdir()), scans, unseen, strict=True
    ):
        certificate = suffice("run", protocol, "--data", path, "--out", SCRATCH / "out")
        costs.append(certificate["spent"])
        if certificate["outcome"] == "cleared":
            estimate = np.load(SCRATCH / "out" / "estimate.npy").reshape(
                still.shape[1:]
            )
            others = image(scan(still, sd / np.sqrt(count), 20))
            references = (
                others[0],
                others.mean(axis=0),
                image(still),
                image(complete.mean(axis=0)),
            )
            margins.append(
                [
                    psnr(estimate, reference) - certificate["bounds"]["psnr"]
                    for reference in references
                ]
            )
    print(
        f"{len(margins)} of {len(unseen)} cleared, and runs took {np.mean(costs):.0f} of {certificate['full_cost']} lines.\n"
    )
    print(
        "| PSNR against | Bound held | Above the bound: median | Least |\n|---|---|---|---|"
    )
    names = (
        "A second scan",
        "The mean image of 20 scans",
        "The image without noise or its floor",
        "The same scan, complete",
    )
    for name, above in zip(names, np.transpose(margins), strict=True):
        print(
            f"| {name} | {np.sum(above >= 0)} | {np.median(above):.1f} dB | {above.min():.1f} dB |",
            flush=True,
        )


def trains() -> None:
    print(
        "| Train | Shift | Scans | Cleared | Falsely | Shots |\n|---|---|---|---|---|---|"
    )
    for train in 3, 15:
        decay = np.repeat(
            np.exp(-np.arange(train) / 12), 90 // train
        )  # echoes 8 ms apart, and a T2 of about 100 ms
        scans = write_streams(
            f"trains-{train}",
            [(still * decay)[None] for still in one_slice_each(SCANS)],
            train,
        )
        protocol = calibrate(scans, "--target", "psnr>=32")
        unseen = [(still * decay)[None] for still in one_slice_each(UNSEEN)[:8]]
        paths = sorted(write_streams(f"unseen-trains-{train}", unseen, train).iterdir())
        for shift in 0, 3:
            cleared, shots = [], []
            for path, still in zip(paths, unseen, strict=True):
                flags = (
                    f"--motion={shift}",
                    f"--motion-angle={RANDOM.uniform(0, 360)}",
                    "--fault-after=15",
                )
                with subprocess.Popen(
                    (SUFFICE, "run", protocol, "--out", SCRATCH / "out", "--json"),
                    stdout=subprocess.PIPE,
                ) as run:
                    try:
                        suffice(
                            "simulate", protocol, "--data", path, "--tr", "1ms", *flags
                        )
                    except subprocess.CalledProcessError:
                        run.kill()
                        raise
                    certificate = json.loads(run.communicate()[0])
                shots.append(certificate["cost"])
                if certificate["outcome"] == "cleared":
                    cleared.append(
                        psnr(
                            np.load(SCRATCH / "out" / "estimate.npy").reshape(
                                still.shape[2:]
                            ),
                            image(still[0]),
                        )
                    )
            wrong = sum(value < 32 for value in cleared)
            print(
                f"| {train} | {shift} mm | {len(paths)} | {len(cleared)} | {wrong} | {np.mean(shots):.1f} of {90 // train} |",
                flush=True,
            )


if __name__ == "__main__":
    parts = {"patients": patients, "averages": averages, "trains": trains}
    for part in sys.argv[4:] or parts:
        parts[part]()
        print()
