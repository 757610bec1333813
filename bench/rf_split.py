"""Split the POWDER survey for rf.sh and rf_splits.sh, and print rows of their tables."""

import json
import random
import statistics
import sys
from pathlib import Path


def split(table: Path, by: str, folder: Path) -> None:
    """Hold out a day, or a fifth of the groups chosen by a seed."""
    header, *rows = table.read_text().splitlines(keepends=True)
    groups = [row.split(",")[1] for row in rows]
    if "-" in by:
        held = [row.startswith(by) for row in rows]
    else:
        names = sorted(set(groups), key=int)
        chosen = set(random.Random(int(by)).sample(names, len(names) // 5))
        held = [group in chosen for group in groups]
    for name, side in (("calibration", False), ("test", True)):
        kept = [row for row, out in zip(rows, held, strict=True) if out == side]
        (folder / f"{name}.csv").write_text(header + "".join(kept))


def print_splits(folder: Path, splits: list[str]) -> None:
    """Turn the JSON of suffice evaluate into Markdown, with the mean over the seeds."""
    keys = ["coverage", "cleared_rate", "mean_cost", "unusual_rate"]
    results = {by: json.loads((folder / f"{by}.json").read_text()) for by in splits}
    seeded = [e for by, e in results.items() if "-" not in by]
    print(
        "| Evaluated on | Cases | Coverage | Cleared | Receivers | Unusual | Drift alarm |"
    )
    print("|---|---|---|---|---|---|---|")
    for by, e in results.items():
        alarm = f"after {e['drift']['at']} cases" if e["drift"]["alarm"] else "none"
        label = by if "-" in by else f"Seed {by}"
        print(f"| {label} | {e['cases']} | {figures([e[k] for k in keys])} | {alarm} |")
        if len(seeded) > 1 and e is seeded[-1]:
            means = [statistics.mean(s[k] for s in seeded) for k in keys]
            print(f"| Mean of the seeds | | {figures(means)} | |")


def figures(values: list[float]) -> str:
    return "{:.3f} | {:.3f} | {:.2f} | {:.3f}".format(*values)


def print_rounds(certificates: list[str]) -> None:
    """Give the median time of the rounds of some runs."""
    runs = [json.loads(Path(name).read_text()) for name in certificates]
    median = statistics.median(r["seconds"] for run in runs for r in run["rounds"])
    print(
        f"| A round of `run`, with storage and Temporal (median) | {1000 * median:.0f} ms | |"
    )


if __name__ == "__main__":
    if sys.argv[1] == "split":
        split(Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))
    elif sys.argv[1] == "rounds":
        print_rounds(sys.argv[2:])
    else:
        print_splits(Path(sys.argv[2]), sys.argv[3:])
