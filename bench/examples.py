"""Run examples/compare.sh for the named examples, and print a table."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMPARE = Path(__file__).resolve().parent.parent / "examples" / "compare.sh"


def compare(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        more = {"SUFFICE_HOME": f"{folder}/home", "SUFFICE_JSON": "1", "TESTS": "500"}
        text = subprocess.check_output(
            [COMPARE, name, folder], env=os.environ | more, text=True
        )
    for choice in ["designed", "random"]:
        e, end = json.JSONDecoder().raw_decode(text := text.lstrip())
        text = text[end:]
        print(
            f"| `{name}` | {choice} | {e['mean_cost']:.1f} of {e['full_cost']:g} "
            f"| {e['coverage']:.3f} | {e['cleared_rate']:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    print("| Example | Choice | Mean cost | Coverage | Cleared |")
    print("|---|---|---|---|---|", flush=True)
    for example in sys.argv[1:]:
        compare(example)
