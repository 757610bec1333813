"""Fixtures for the tests that drive the program. They use $SUFFICE_PROGRAM, or else that of a wheel which they build."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent


def missing(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"this test needs {what}")


def need(module):
    try:
        return __import__(module)
    except ImportError:
        missing(f"the package {module}")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    need("hatchling")
    if not shutil.which("go"):
        missing("Go")
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation", "-w", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed(wheel, tmp_path_factory):
    """The scripts' folder of a new environment with the wheel in it. It borrows the other packages from this one."""
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([Path(paths["scripts"], "python"), "-m", "pip", "install", "-q", "--no-deps", "--no-index", wheel], check=True)
    return Path(paths["scripts"])


@pytest.fixture(scope="session")
def program(request, tmp_path_factory):
    """The program's path. The tests share one home, and so one engine."""
    path = os.environ.get("SUFFICE_PROGRAM") or str(request.getfixturevalue("installed") / "suffice")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"SUFFICE_PROGRAM": path, "SUFFICE_HOME": tmp_path_factory.mktemp("home"), "MPLBACKEND": "agg"}.items():
            patch.setenv(name, str(value))
        for name in ("SUFFICE_STORE", "SUFFICE_TEMPORAL", "SUFFICE_JSON"):
            patch.delenv(name, raising=False)
        yield path
