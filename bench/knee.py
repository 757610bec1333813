"""The tables of docs/results-bounds.md: every stopping rule, and every method for one round."""

import json
import subprocess
import sys
from typing import Any

TARGETS = ("dists<=0.16", "psnr>=30 ssim>=0.7 lpips<=0.25 dists<=0.18")
RULES = {
    "": "Default",
    "--cleared-confidence 0": "",
    "--guarantee thresholds": "",
    "--predictor quantile": "",
    "--rule even": "",
    "--rule all-rounds": "",
    "--rule fixed": "",
    "--rule per-round": "(not valid)",
    "--rule per-round --predictor quantile": "(as published; not valid)",
}


def main(suffice: str, path: str) -> None:
    """Print the tables."""

    def bounds(flags: str) -> Any:
        return json.loads(subprocess.check_output([suffice, "bounds", path, "--json", *flags.split()]))

    print("| Coverage, acceleration (false stops) at α = 0.05, 500 splits |", " | ".join(f"`{t}`" for t in TARGETS), "|\n|---|---|---|")
    for flags, note in RULES.items():
        results = [bounds(f"{flags} --splits 500 --target {t.replace(' ', ' --target ')}") for t in TARGETS]
        cells = [f"{r['coverage']:.3f}, {r['acceleration']:.2f} ({100 * r['false_stop_rate']:.1f} %)" for r in results]
        print("|", f"`{flags}` {note}".removeprefix("`` ").strip(), "|", " | ".join(cells), "|")
    print("| An oracle that knows the truth |", " | ".join(f"{r['full_cost'] / r['oracle_cost']:.2f}" for r in results), "|")

    print("\n| Round 2, two-sided, 1,000 splits | Joint coverage | Coverage by metric | Width: PSNR, SSIM, LPIPS, DISTS |\n|---|---|---|---|")
    for m in bounds("--round 2 --two-sided --compare --splits 1000")["methods"]:
        each, widths = [t["coverage"] for t in m["targets"]], ", ".join(f"{t['mean_width']:.3g}" for t in m["targets"])
        print(f"| `{m['method']}` | {m['coverage']:.3f} | {min(each):.3f} to {max(each):.3f} | {widths} |")
    one = bounds("--round 2 --target psnr>=30 --tuning 0 --calibration 0.7 --splits 10000")
    print(f"| One lower bound, 70 % to calibrate, 10,000 splits | {one['coverage']:.4f} ± {one['coverage_error']:.4f} | | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
