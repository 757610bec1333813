"""The wheel, as someone without Go or the source tree uses it."""

import json
import os
import subprocess

from conftest import PROJECT, need

NOTEBOOK = PROJECT.parent.parent / "examples" / "notebook" / "ct.ipynb"
EXECUTE = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells.append(nbformat.v4.new_code_cell("print(sf.__file__)"))
print(nbformat.writes(nbclient.execute(notebook, timeout=None)))
"""


def test_the_wheel_puts_the_program_on_the_path(wheel, installed):
    assert wheel.stat().st_size < 80e6
    assert subprocess.check_output(["suffice", "version"], env={"PATH": str(installed)}, text=True).startswith("suffice ")


def test_the_ct_notebook(installed, tmp_path):
    need("nbclient"), need("ipykernel")
    # A kernel's PATH need not have its own environment.
    env = {"PATH": os.devnull, "HOME": str(tmp_path), "SUFFICE_HOME": str(tmp_path / "home"), "OPENBLAS_NUM_THREADS": "1"}
    cells = json.loads(subprocess.check_output([installed / "python", "-c", EXECUTE, NOTEBOOK], env=env, cwd=tmp_path))["cells"]
    _, *own, location = [cell for cell in cells if cell["cell_type"] == "code"]
    assert sum(bool(line.strip()) for cell in own for line in cell["source"]) <= 15
    assert location["outputs"][0]["text"][0].startswith(str(installed.parent))

    shown = [[output["data"] for output in cell["outputs"] if "data" in output] for cell in own]
    (evaluation,), (comparison,), (run,), (plot,) = shown
    assert "Stopping saves" in "".join(evaluation["text/html"])
    assert "against spread" in "".join(comparison["text/plain"])
    assert "".join(run["text/plain"]).startswith("Cleared after") and "image/png" in plot
    assert any("playing cases" in "".join(output.get("text", "")) for output in own[0]["outputs"]), "there was no progress bar"
