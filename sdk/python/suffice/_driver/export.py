"""Turns a problem into a plugin folder, and serves it from there."""

import importlib.metadata
import json
import pickle
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from .._serve import serve
from .fingerprint import Fingerprint
from .plugins import Binding, define, plugin_name
from .problem import Problem

if TYPE_CHECKING:
    from .protocol import Protocol

_PICKLE = "problem.pickle"
_SCRIPT = f'''"""Serves the functions in {_PICKLE}. To change them, export the problem again."""

import sys

from suffice._driver.export import serve_exported

if sys.version_info[:2] != {sys.version_info[:2]}:
    sys.exit("The functions were saved by Python {sys.version_info[0]}.{sys.version_info[1]}; name such an `interpreter` in plugin.yaml.")
'''


def export(problem: Problem, folder: Path, protocol: "Protocol | None") -> Path:
    from .protocol import as_yaml

    if folder.is_dir() and any(folder.iterdir()) and not (folder / _PICKLE).exists():
        raise FileExistsError(f"{folder} holds other files; export to a new folder")
    fingerprints = {role: Fingerprint(function) for role, function in problem.functions().items()}
    pickled = _pickled(
        (problem, protocol.higher_is_better() if protocol else []),
        {module for fingerprint in fingerprints.values() for module in fingerprint.modules},
    )
    folder.mkdir(parents=True, exist_ok=True)
    version = time.strftime("%Y%m%d.%H%M%S", time.gmtime())  # an added version never changes, and the highest is the default
    (folder / _PICKLE).write_bytes(pickled)
    (folder / "plugin.py").write_text(f'{_SCRIPT}serve_exported(version="{version}")\n')
    (folder / "plugin.yaml").write_text(
        "python: plugin.py\n"
        "ignore: [protocol.yaml]\n"
        "# Without this line, requirements.txt goes into an environment of its own, as another machine needs.\n"
        f"interpreter: {json.dumps(sys.executable)}\n"
    )
    libraries = {library for fingerprint in fingerprints.values() for library in fingerprint.libraries}
    (folder / "requirements.txt").write_text(_requirements(libraries | {"numpy", "cloudpickle"}))
    if protocol:
        uses = {role: f"{plugin_name(problem, role)}@{version}" for role in ("measure", *fingerprints)}
        (folder / "protocol.yaml").write_text(as_yaml(protocol.document(protocol.name, uses)), encoding="utf-8")
    return folder


def _pickled(value: object, own_modules: set[str]) -> bytes:
    """The user's own modules go in whole, since the server cannot import them."""
    import cloudpickle

    modules = [sys.modules[name] for name in own_modules - cloudpickle.list_registry_pickle_by_value() if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"a function uses something that cannot be saved ({error}); write it as a plugin, which makes that itself"
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _requirements(libraries: set[str]) -> str:
    providers = importlib.metadata.packages_distributions()
    names = {name for library in libraries - {"suffice"} for name in providers.get(library, ())}
    return "".join(f"{name}=={importlib.metadata.version(name)}\n" for name in sorted(names))


def serve_exported(version: str) -> None:
    problem, higher_is_better = pickle.loads(Path(_PICKLE).read_bytes())
    functions = problem.functions()
    versions = dict.fromkeys(["measure", *functions], version)
    serve(*define(Binding(problem, functions), versions, higher_is_better))
