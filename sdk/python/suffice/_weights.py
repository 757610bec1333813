"""Brings files from outside a plugin's folder under its digest."""

import hashlib
import sys
from pathlib import Path

from ._errors import BadInput


def pinned(path: str | Path, sha256: str) -> Path:
    """Return path if the file has that SHA-256, and raise BadInput if not.

    Use it on weights from a model hub or another folder. With the hash in the code or in a setting, changed weights
    cannot run under an old calibration.
    """
    sys.audit("suffice.pinned", path)  # which lets the plugin read it: see start.py of the registry
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    if digest.hexdigest() != sha256.lower():
        raise BadInput(f"{path} has SHA-256 {digest.hexdigest()}, not {sha256}; restore the file, or pin the new hash and calibrate again")
    return Path(path)
