"""Write the HDF5 files that the tests read: earliest.h5 and latest.h5, in the oldest and newest format.

usage: generate.py FOLDER [--large]

Under "counting", the element with flat index n is n, or n - n*1j.
Under "sparse" it is 7 in rows that were never written.
The small files are kept beside this script. The large ones have deep trees and paged indexes.
"""

import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray


def counting(shape: tuple[int, ...], dtype: str = "<c8") -> NDArray[Any]:
    n = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    return np.asarray(n - 1j * n if "c" in dtype else n, dtype)


def with_layout(group: h5py.Group, name: str, values: NDArray[Any], chunks: tuple[int, ...] | None) -> None:
    """Compact, or chunked and allocated at once, which h5py's ordinary calls cannot ask for."""
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    if chunks:
        plist.set_chunk(chunks)
        plist.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    else:
        plist.set_layout(h5py.h5d.COMPACT)
    kind, space = h5py.h5t.py_create(values.dtype), h5py.h5s.create_simple(values.shape)
    h5py.Dataset(h5py.h5d.create(group.id, name.encode(), kind, space, plist))[...] = values


def write_small(f: h5py.File) -> None:
    g = f.create_group("counting")
    for dtype in ("u1", "<i2", ">i4", "<u8", "<f2", "<f4", ">f4", "<f8", "<c8", ">c8", "<c16"):
        g[dtype] = counting((2, 3), dtype)
    g["scalar"] = counting(())
    g["empty"] = counting((0, 3))
    f["type"] = np.dtype("<c8")
    g.create_dataset("named type", data=counting((2, 3)), dtype=f["type"])
    swapped = np.zeros(4, [("imag", "<f8"), ("real", "<f4")])
    swapped["real"], swapped["imag"] = np.arange(4), -np.arange(4)
    g["real and imag"] = swapped
    values = counting((3, 5, 7))
    with_layout(g, "compact", values[:1], None)
    with_layout(g, "implicit", values, (2, 3, 4))
    options: dict[str, dict[str, Any]] = {
        "whole rows": {"chunks": (2, 5, 7)},
        "single": {"chunks": (3, 5, 7)},
        "single gzip": {"chunks": (3, 5, 7), "compression": "gzip"},
        "gzip shuffle": {"compression": "gzip", "shuffle": True},
        "lzf": {"compression": "lzf"},
        "every filter": {"compression": "lzf", "shuffle": True, "fletcher32": True},
        "checked": {"fletcher32": True},
        "room to grow": {"maxshape": (5, 9, 20)},
        "unlimited": {"maxshape": (None, 5, 7), "compression": "gzip"},
        "unlimited middle": {"maxshape": (3, None, 11)},
        "unlimited twice": {"maxshape": (None, None, 7), "compression": "gzip"},
    }
    for name, option in options.items():
        g.create_dataset(name, data=values, **{"chunks": (2, 3, 4), **option})
    g.create_dataset("odd bytes", data=counting((7,), "u1"), chunks=(3,), fletcher32=True)
    g.create_dataset("shrunk", data=counting((6, 4), "f4"), chunks=(2, 2), maxshape=(None, 4)).resize(3, 0)
    f.create_dataset("sparse/unwritten", (2, 3), "f4", fillvalue=7)
    sparse(f, "some", (6, 4), [1, 4], (None, 4))
    f.create_dataset("unsupported/scale-offset", data=counting((8,), "i4"), scaleoffset=0)
    f["unsupported/external"] = h5py.ExternalLink("other.h5", "/kspace")
    layout = h5py.VirtualLayout((2, 3), "f4")
    layout[:] = h5py.VirtualSource(g["<f4"])
    f.create_virtual_dataset("unsupported/virtual", layout)
    f["links/absolute"], f["links/relative"] = h5py.SoftLink("/counting"), h5py.SoftLink("absolute/<f4")
    f["links/loop"] = h5py.SoftLink("loop")
    f["text"] = "Zoë"
    f["mask"] = np.array([True, False, True])
    head = np.dtype({"names": ["a", "b"], "formats": ["u1", (">u2", 2)], "offsets": [0, 2], "itemsize": 8})
    records = np.zeros(2, [("head", head), ("data", h5py.vlen_dtype("f4"))])
    records[0], records[1] = ((1, (2, 3)), counting((0,), "f4")), ((4, (5, 6)), counting((3,), "f4"))
    f["records"] = records
    f.attrs.update({"variable": "Zoë", "fixed": np.bytes_("abc"), "number": 12345678901, "empty": h5py.Empty("f4")})
    f.attrs.update({f"attribute {i}": i for i in range(10)})
    f.attrs["long"] = np.bytes_("x" * 5000)


def sparse(f: h5py.File, name: str, shape: tuple[int, int], rows: list[int], maxshape: tuple[int | None, int]) -> None:
    d = f.create_dataset(f"sparse/{name}", shape, "f4", chunks=(1, 1), maxshape=maxshape, fillvalue=7)
    d.attrs["rows"] = rows
    for row in rows:
        d[row] = row * shape[1] + np.arange(shape[1])


def write_large(f: h5py.File) -> None:
    g = f.create_group("counting", track_order=True)
    values = counting((60, 100), "f4")
    for name, maxshape in {"fixed": None, "unlimited": (None, 100), "unlimited twice": (None, None)}.items():
        g.create_dataset(name, data=values, chunks=(1, 1), maxshape=maxshape)
        g.create_dataset(f"{name} gzip", data=values, chunks=(1, 4), maxshape=maxshape, compression="gzip")
    for name, compression in {"gzip": "gzip", "lzf": "lzf"}.items():
        g.create_dataset(name, data=counting((5, 4, 63, 47)), compression=compression, shuffle=True, fletcher32=True)
    g.create_dataset("long checksum", data=counting((1, 300_001)), chunks=(1, 300_001), fletcher32=True)
    sparse(f, "paged fixed", (3000, 2), [0, 2999], (3000, 2))
    sparse(f, "paged extensible", (3000, 100), [0, 1400, 2700, 2999], (None, 100))
    for members in (f.create_group("members"), f.create_group("ordered members", track_order=True)):
        for i in range(3000):
            members[f"{i:0200}"] = g["fixed"]
        members.attrs.update({f"attribute {i}": i for i in range(300)})


def main() -> None:
    large = "--large" in sys.argv
    for libver, userblock in (("earliest", 0), ("latest", 512)):
        with h5py.File(Path(sys.argv[1]) / f"{libver}.h5", "w", libver=libver, userblock_size=userblock) as f:
            (write_large if large else write_small)(f)


if __name__ == "__main__":
    main()
