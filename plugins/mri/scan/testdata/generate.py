"""Write the tiny scans in scans/, as other tools write them, and in images.npz the images that each must give.

usage: generate.py      (needs numpy, h5py, ismrmrd, nibabel and pydicom)
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import h5py
import ismrmrd
import nibabel
import numpy as np
import pydicom
from numpy.typing import NDArray

Array = NDArray[Any]
Readout = tuple[Array, dict[str, int]]
HERE = Path(__file__).parent
SCANS = HERE / "scans"
RANDOM = np.random.default_rng(0)
IMAGES: dict[str, Any] = {}


def draw(*shape: int) -> Array:
    return np.asarray(RANDOM.normal(size=shape) + 1j * RANDOM.normal(size=shape), np.complex64)


def image(kspace: Array, rows: int, columns: int) -> Array:
    """The cropped root sum of squares of (slice, coil, readout, phase), whose zero frequency is in the middle."""
    axes = (-2, -1)
    rss = np.linalg.norm(np.fft.fftshift(np.fft.ifft2(np.fft.ifftshift(kspace, axes), norm="ortho"), axes), axis=1)
    top, left = (rss.shape[1] - rows) // 2, (rss.shape[2] - columns) // 2
    return np.asarray(rss[:, top : top + rows, left : left + columns], np.float32)


def pad(kspace: Array, readout: tuple[int, int], phase: tuple[int, int]) -> Array:
    return np.pad(kspace, [(0, 0), (0, 0), readout, phase])


def header(encoded: tuple[int, int], recon: tuple[int, int], lines: tuple[int, int, int], pixel: float = 2) -> str:
    def space(size: tuple[int, int], millimetres: float) -> str:
        view = f"<x>{size[0] * millimetres}</x><y>{size[1] * millimetres}</y><z>5</z>"
        return (
            f"<matrixSize><x>{size[0]}</x><y>{size[1]}</y><z>1</z></matrixSize><fieldOfView_mm>{view}</fieldOfView_mm>"
        )

    return f"""<?xml version="1.0" encoding="utf-8"?><ismrmrdHeader xmlns="http://www.ismrm.org/ISMRMRD">
<subjectInformation><patientID>in the header</patientID></subjectInformation>
<encoding><encodedSpace>{space(encoded, 2)}</encodedSpace><reconSpace>{space(recon, pixel)}</reconSpace>
<encodingLimits><kspace_encoding_step_1><minimum>{lines[0]}</minimum><maximum>{lines[1]}</maximum><center>{lines[2]}</center>
</kspace_encoding_step_1></encodingLimits><trajectory>cartesian</trajectory></encoding></ismrmrdHeader>"""


def fastmri(name: str, images: Array, patient: str = "anonymous", **arrays: Any) -> None:
    IMAGES[name] = images
    with h5py.File(SCANS / name, "w") as f:
        f.update(arrays)
        f.attrs["patient_id"] = patient


def write_fastmri() -> None:
    k, xml = draw(2, 2, 10, 7), header((10, 7), (5, 7), (0, 6, 3))
    fastmri(
        "multicoil.h5", image(k, 5, 7), "an attribute", kspace=k, reconstruction_rss=image(k, 5, 7), ismrmrd_header=xml
    )
    with h5py.File(SCANS / "multicoil-packed.hdf5", "w", libver="latest") as f:
        f.create_dataset("kspace", data=k.astype(np.complex128), chunks=(2, 1, 4, 4), compression="gzip", shuffle=True)
        f["ismrmrd_header"] = np.bytes_(xml)
        IMAGES["multicoil-packed.hdf5"] = image(k, 5, 7)
    one = image(k[:, :1], 5, 5)
    fastmri("singlecoil.h5", one, kspace=k[:, 0], reconstruction_esc=one, reconstruction_rss=image(k, 5, 5))
    wide = pad(k, (0, 0), (3, 2))
    fastmri("padded.h5", image(wide, 5, 5), kspace=wide, ismrmrd_header=header((10, 12), (5, 5), (0, 6, 3)))
    fastmri("padded-undeclared.h5", image(wide, 10, 12), kspace=wide)
    mask = np.array([1, 0, 1, 1, 1, 0, 1], bool)
    fastmri("masked.h5", image(k * mask, 5, 7), kspace=np.where(mask, k, np.nan), mask=mask, ismrmrd_header=xml)
    large = image(pad(k, (1, 1), (1, 1)), 12, 9)
    fastmri("zero-filled.h5", large, kspace=k, reconstruction_rss=large)
    for name, values in {
        "numpy.npy": k,
        "fortran.npy": np.asfortranarray(k),
        "torch.npy": np.stack([k.real, k.imag], -1),
    }.items():
        np.save(SCANS / name, values)
        IMAGES[name] = image(k, 10, 7)
    np.savez_compressed(SCANS / "compressed.npz", kspace=k, voxel=[1, 2, 3])
    IMAGES["compressed.npz"] = image(k, 10, 7)
    k.transpose(0, 1, 3, 2).tofile(SCANS / "bart.cfl")
    (SCANS / "bart.hdr").write_text("# Dimensions\n10 7 1 2 1 1 1 1 1 1 1 1 1 2 1 1\n")
    IMAGES["bart.cfl"] = image(k, 10, 7)


def readouts(k: Array, lines: Iterable[int], **fields: int) -> Iterator[Readout]:
    for line in lines:
        for i, coils in enumerate(k):
            yield (
                coils[:, :, line],
                {"kspace_encode_step_1": line, "slice": i, "center_sample": k.shape[2] // 2, **fields},
            )


def mrd(name: str, images: Array, xml: str, *parts: Iterable[Readout]) -> None:
    IMAGES[name] = images
    with ismrmrd.Dataset(SCANS / name, mode="w") as f:
        f.write_xml_header(xml.encode())
        for samples, fields in (readout for part in parts for readout in part):
            acquisition = ismrmrd.Acquisition.from_array(np.ascontiguousarray(samples))
            for key, value in fields.items():
                setattr(acquisition.idx if hasattr(acquisition.idx, key) else acquisition, key, value)
            f.append_acquisition(acquisition)


def write_ismrmrd() -> None:
    k, spread, xml = draw(2, 2, 8, 4), draw(1, 2, 8, 4), header((8, 4), (4, 4), (0, 3, 2))
    noise, navigator, reverse = (
        1 << (flag - 1)
        for flag in (ismrmrd.ACQ_IS_NOISE_MEASUREMENT, ismrmrd.ACQ_IS_NAVIGATION_DATA, ismrmrd.ACQ_IS_REVERSE)
    )
    mrd(
        "slices.mrd",
        image(k, 4, 4),
        xml,
        [(draw(2, 16), {"flags": noise})],
        readouts(k, [2, 0]),
        readouts(spread, [2], flags=navigator),
        readouts(k[:, :, ::-1], [1, 3], flags=reverse),
    )
    first = k[:1]
    mrd(
        "repeated.mrd",
        image(k, 4, 4),
        xml,
        readouts(k[1:], range(4), repetition=1),
        readouts(first + spread, range(4)),
        readouts(first - spread, range(4), average=1),
    )
    mrd("oversampled.mrd", image(first, 4, 4), header((4, 4), (4, 4), (0, 3, 2)), readouts(first, range(4)))
    mrd(
        "zero-filled.mrd",
        image(pad(first, (4, 4), (2, 2)), 8, 8),
        header((8, 4), (8, 8), (0, 3, 2), pixel=1),
        readouts(first, range(4)),
    )
    mrd(
        "partial.mrd",
        image(pad(first, (2, 0), (2, 0)), 5, 6),
        header((10, 6), (5, 6), (0, 3, 1)),
        readouts(first, range(4), center_sample=3),
    )


def write_magnitudes() -> None:
    volumes = RANDOM.integers(100, 1000, (6, 8, 3, 2), np.int16)
    nifti: Any = nibabel.Nifti1Image  # which has no type hints
    nibabel.save(nifti(volumes, np.diag([1, 2, 3, 1])), SCANS / "volumes.nii.gz")
    IMAGES["volumes.nii.gz"] = volumes.T[:, :, ::-1].reshape(6, 8, 6)
    (SCANS / "series").mkdir(exist_ok=True)
    IMAGES["series/0.dcm"] = pixels = RANDOM.integers(100, 1000, (3, 8, 6), np.uint16)
    for name, height in enumerate([1, 2, 0]):
        d = pydicom.Dataset()
        d.set_pixel_data(pixels[height], "MONOCHROME2", 12, generate_instance_uid=False)
        d.SOPClassUID, d.SOPInstanceUID, d.SeriesInstanceUID = pydicom.uid.MRImageStorage, f"2.25.1{name}", "2.25.2"
        d.PatientID, d.PixelSpacing, d.SliceThickness = "in the series", [1, 2], 3
        d.ImageOrientationPatient, d.ImagePositionPatient = [1, 0, 0, 0, 1, 0], [0, 0, 3 * height]
        d.save_as(SCANS / "series" / f"{name}.dcm", enforce_file_format=True)


if __name__ == "__main__":
    write_fastmri()
    write_ismrmrd()
    write_magnitudes()
    np.savez_compressed(HERE / "images.npz", **IMAGES)
