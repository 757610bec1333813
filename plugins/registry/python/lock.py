"""Prints, as JSON, the version of this Python and of everything that it can import."""

import base64
import csv
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata

import suffice_sources as sources


def file_hash(path: str) -> str:
    """As RECORD writes it."""
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return "sha256=" + base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")


def summary(lines: Iterable[str]) -> str:
    text = "\n".join(sorted(lines))
    return text and hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def source(root: str) -> Iterator[str]:
    return (f"{os.path.relpath(path, root)} {file_hash(path)}" for path in sources.files(root))


def installed(distribution: metadata.Distribution) -> dict[str, str]:
    """The hash of each file as it was installed. Scripts (under "..") and the installer's notes hold this machine's paths."""
    rows = csv.reader((distribution.read_text("RECORD") or "").splitlines())
    return {row[0]: row[1] for row in rows if row and not re.search(r"^\.\./|\.dist-info/(?!RECORD$)|\.pyc$", row[0])}


def edits(distribution: metadata.Distribution) -> Iterator[str]:
    """The modules that someone has changed in place. Only those written after the record need to be read."""
    root, record = distribution.locate_file(""), installed(distribution)

    def modified(name: str) -> float:
        try:
            return os.stat(f"{root}/{name}").st_mtime
        except FileNotFoundError:
            return 0

    recorded = max((modified(name) for name in record if name.endswith("/RECORD")), default=0)
    for name, was in record.items():
        if name.endswith(".py") and modified(name) > recorded and (now := file_hash(f"{root}/{name}")) != was:
            yield f"{name} {now}"


def version(distribution: metadata.Distribution, number: str) -> str:
    """The number, and a hash of whatever can change while that stays the same."""
    changes = list(edits(distribution))
    if origin := distribution.read_text("direct_url.json"):  # built from a folder or a repository
        root = sources.editable_root(origin)
        changes += source(root) if root else map(" ".join, installed(distribution).items())
    return f"{number} (source {summary(changes)})" if changes else number


def main() -> None:
    if sys.version_info < (3, 10):  # noqa: UP036 - any Python may be asked
        sys.exit(f"It is Python {sys.version.split()[0]}.")
    del sys.path[0]
    packages: dict[str, str] = {}
    for distribution in metadata.distributions():
        declared = distribution.metadata
        name = re.sub(r"[-_.]+", "-", declared["Name"] if declared and "Name" in declared else "").lower()
        # The installers shape no result, and a package carries its own copy of the SDK.
        if name not in ("", "pip", "setuptools", "wheel", "suffice", *packages):
            packages[name] = version(distribution, declared["Version"])
    loose = summary(line for root in sources.loose_roots() for line in source(root))
    print(json.dumps({"python": f"{sys.version_info.major}.{sys.version_info.minor}", "packages": packages, "loose": loose}))


main()
