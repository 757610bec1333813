"""Finds the code that a Python can import but no version number stands for. lock.py hashes it, and start.py lets it be read."""

import glob
import json
import os
import site
import sys
from collections.abc import Iterable, Iterator

CODE = (".py", ".so", ".pyd")


def within(path: str, folders: Iterable[str]) -> bool:
    return (path + os.sep).startswith(tuple(os.path.join(folder, "") for folder in folders))


def editable_root(origin: str) -> str | None:
    """The folder of an editable install, given the text of its direct_url.json."""
    parsed = json.loads(origin)
    if not parsed.get("dir_info", {}).get("editable"):
        return None
    from urllib.parse import urlsplit
    from urllib.request import url2pathname  # which is slow to import

    return url2pathname(urlsplit(parsed["url"]).path)


def editable_roots() -> Iterator[str]:
    for entry in sys.path:
        for name in glob.glob(os.path.join(glob.escape(entry), "*.dist-info", "direct_url.json")):
            with open(name, encoding="utf-8") as file:
                if root := editable_root(file.read()):
                    yield root


def is_library(entry: str) -> bool:
    """Whether an entry of sys.path holds the standard library or installed distributions."""
    standard = [os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs")]
    sites = [folder for folder in [*site.getsitepackages(), site.getusersitepackages()] if folder != sys.prefix]
    own = entry in (sys.prefix, sys.base_prefix) or within(entry, standard + sites) and not entry.endswith(".egg")
    return own or bool(glob.glob(os.path.join(glob.escape(entry), "*.dist-info")))


def loose_roots() -> list[str]:
    """The entries of sys.path that come from PYTHONPATH, `conda develop`, `setup.py install` and the like."""
    editable = list(editable_roots())
    return [entry for entry in sys.path if not is_library(entry) and not within(entry, editable)]


def files(root: str) -> Iterator[str]:
    """The code under root, and everything else, such as weights, that lies within its packages."""
    if os.path.isfile(root):
        yield root
    packages = set()
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(f for f in folders if f[0] != "." and f != "__pycache__" and not os.path.exists(f"{folder}/{f}/pyvenv.cfg"))
        if "__init__.py" in names or os.path.dirname(folder) in packages:
            packages.add(folder)
        paths = (os.path.join(folder, name) for name in sorted(names) if name[0] != "." and (folder in packages or name.endswith(CODE)))
        yield from filter(os.path.isfile, paths)
