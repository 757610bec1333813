"""Puts the suffice program into the wheel, as a script, so that pip installs it on the PATH.

It is built with Go from the source tree around this folder. To pack one that is built already, set SUFFICE_WHEEL_PROGRAM to
its path, and for another platform SUFFICE_WHEEL_PLATFORM to that platform's tag.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        program = Path(os.environ.get("SUFFICE_WHEEL_PROGRAM") or self._build())
        platform = os.environ.get("SUFFICE_WHEEL_PLATFORM") or next(iter(platform_tags()))
        build_data["shared_scripts"] = {str(program.resolve()): "suffice" + (".exe" if platform.startswith("win") else "")}
        build_data["tag"], build_data["pure_python"] = f"py3-none-{platform}", False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _build(self) -> Path:
        tree = Path(self.root).parent.parent
        if not (tree / "go.mod").exists():
            sys.exit("The suffice program is built from the whole source tree; install from a clone or a git URL, or install a wheel.")
        if not shutil.which("go"):
            sys.exit("Building the suffice program needs Go, from https://go.dev/dl. A wheel needs none.")
        program = Path(self._scratch.name, "suffice")
        # Only the linker's flags differ from those of `go build`, so what that has compiled is used again.
        subprocess.run(["go", "build", "-ldflags=-s -w", "-o", program, "./cmd/suffice"], cwd=tree, check=True)
        return program
