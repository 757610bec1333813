"""Make the surveys of rf.sh and rf_splits.sh, and print rows of their tables."""

import json
import math
import random
import statistics
import sys
from pathlib import Path


def held_out(rows: list[list[str]], by: str) -> list[bool]:
    """Hold out a day, a quarter of the ground such as NE or W, or a fifth of the groups chosen by a seed."""
    if "-" in by:
        return [row[0].startswith(by) for row in rows]
    if by.isdigit():
        names = sorted({row[1] for row in rows}, key=int)
        chosen = set(random.Random(int(by)).sample(names, len(names) // 5))
        return [row[1] in chosen for row in rows]
    held = [True] * len(rows)
    for letter in by:  # two letters halve the ground twice, and one takes the outer quarter
        sign = 1 if letter in "NE" else -1
        values = [sign * float(row[2 if letter in "NS" else 3]) for row in rows]
        limit = statistics.quantiles(values, n=4)[1 if len(by) == 2 else 2]
        held = [out and value > limit for out, value in zip(held, values, strict=True)]
    return held


def split(table: Path, by: str, folder: Path) -> None:
    header, *rows = table.read_text().splitlines(keepends=True)
    held = held_out([row.split(",") for row in rows], by)
    for name, side in (("calibration", False), ("test", True)):
        kept = [row for row, out in zip(rows, held, strict=True) if out == side]
        (folder / f"{name}.csv").write_text(header + "".join(kept))


def print_row(label: str, evaluation: dict[str, float]) -> None:
    """Turn the JSON of suffice evaluate into Markdown."""
    print("| {} | {cases} | {coverage:.3f} | {cleared_rate:.2f} | {mean_cost:.1f} | {unusual_rate:.2f} |".format(label, **evaluation))


def print_city(receivers: int, rows: int = 600) -> None:
    """Write a survey of a square kilometre, whose receivers hear down to -100 dB."""
    rng = random.Random(1)
    places = [complex(rng.uniform(0, 1000), rng.uniform(0, 1000)) for _ in range(receivers + rows)]
    print("group,x,y," + ",".join(f"rx{j:04}" for j in range(receivers)))
    for group, at in enumerate(places[receivers:]):
        levels = [-10 - 35 * math.log10(abs(at - place) + 10) + rng.gauss(0, 5) for place in places[:receivers]]
        print(f"{group},{at.real:.1f},{at.imag:.1f}," + ",".join(f"{level:.1f}" if level > -100 else "" for level in levels))


if __name__ == "__main__":
    if sys.argv[1] == "split":
        split(Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))
    elif sys.argv[1] == "city":
        print_city(int(sys.argv[2]))
    else:
        print_row(sys.argv[2], json.load(sys.stdin))
