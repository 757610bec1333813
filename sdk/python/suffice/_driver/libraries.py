"""Tells installed libraries, which are known by their release, from the user's own code, which is known by its content."""

import os
import sys
import sysconfig
from functools import cache

_STANDARD = os.path.realpath(sysconfig.get_path("stdlib")) + os.sep
_SDK = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep


@cache
def is_library_file(path: str) -> bool:
    real = os.path.realpath(path)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(real.split(os.sep))
    return is_installed or path.startswith("<frozen") or real.startswith((_STANDARD, _SDK))


def is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    if top in ("__main__", "__mp_main__") or top not in sys.modules:
        return False
    file = getattr(sys.modules[top], "__file__", None) or next(iter(getattr(sys.modules[top], "__path__", ())), None)
    return is_library_file(file) if file else top in sys.stdlib_module_names


@cache
def release(top: str) -> str:
    """What changes when a library is installed again, even under the same version number."""
    module = sys.modules[top]
    file = getattr(module, "__file__", None)
    if top in sys.stdlib_module_names or not file or not os.path.exists(file):
        return top
    return f"{top} {vars(module).get('__version__')} {os.stat(file).st_mtime_ns}"
