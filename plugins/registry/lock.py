"""Prints, as JSON, the version of this Python and of each distribution that it can import."""

import hashlib
import json
import os
import re
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


def source_hash(root: str) -> str:
    """An editable install keeps its version number while its code changes, so the code stands in for it,
    with everything else, such as weights, that lies within its packages."""
    digest = hashlib.sha256()
    packages = set()
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(f for f in folders if f[0] != "." and f != "__pycache__" and not Path(folder, f, "pyvenv.cfg").exists())
        if "__init__.py" in files or os.path.dirname(folder) in packages:
            packages.add(folder)
        for path in sorted(Path(folder, f) for f in files if f[0] != "." and (folder in packages or f.endswith((".py", ".so", ".pyd")))):
            digest.update(os.fsencode(path.relative_to(root)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def is_local(top: str) -> bool:
    return top == ".." or top.endswith(".dist-info")


def installed_hash(distribution: metadata.Distribution) -> str:
    """One built from a folder or a repository can be installed again under the same number. Its record of files differs."""
    # Scripts (under "..") and the installer's own notes hold the paths of this machine.
    files = (f"{f} {f.hash.value}" for f in distribution.files or () if f.hash and f.suffix != ".pyc" and not is_local(f.parts[0]))
    return hashlib.sha256("\n".join(sorted(files)).encode()).hexdigest()


def version(distribution: metadata.Distribution) -> str:
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        return f"{distribution.version} (source {source_hash(url2pathname(urlsplit(origin['url']).path))[:16]})"
    if origin:
        return f"{distribution.version} (source {installed_hash(distribution)[:16]})"
    return distribution.version


def main() -> None:
    packages: dict[str, str] = {}
    for distribution in metadata.distributions():
        name = re.sub(r"[-_.]+", "-", distribution.metadata["Name"] or "").lower()
        # The installers shape no result, and a package carries its own copy of the SDK.
        if name not in ("", "pip", "setuptools", "wheel", "suffice", *packages):
            packages[name] = version(distribution)
    print(json.dumps({"python": f"{sys.version_info.major}.{sys.version_info.minor}", "packages": packages}))


main()
