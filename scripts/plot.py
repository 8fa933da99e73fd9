#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["matplotlib>=3.7", "numpy>=1.24", "pandas>=2.0"]
# ///
"""Draws figures from the CSVs that lasvegas writes."""

from __future__ import annotations

import argparse
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

try:
    from matplotlib.figure import Figure

    from plotting import overview, per_case, style
    from plotting.overview import Pricing
    from plotting.results import Case, Results
    from plotting.tables import InputError
except ModuleNotFoundError as missing:
    remedy = "use `uv run`, or `pip install -r scripts/requirements.txt`"
    print(f"error: {missing.name} is not installed; {remedy}", file=sys.stderr)
    sys.exit(2)

EXAMPLES = """examples:
  uv run scripts/plot.py results/reproduce
  uv run scripts/plot.py results/reproduce --only running-mean --case 'magic-*' --format svg
  uv run scripts/plot.py my-trials.csv --out figures"""

PER_CASE: dict[str, Callable[[Case], Figure | None]] = {
    "run-lengths": per_case.run_lengths,
    "running-mean": per_case.running_means,
    "restarts": per_case.restarts,
}
KINDS = [*PER_CASE, "cost-by-n", "cost-by-cutoff", "first-cell"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="DIR|FILE.csv", help="result folders, or CSVs")
    add("--out", type=Path, metavar="DIR", help="default: figures/ in a lone folder, else here")
    add("--format", choices=["png", "svg", "pdf"], default="png", help="default: png")
    add("--only", action="append", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    add("--case", default="*", metavar="PATTERN", help="only labels like this; * is any text")
    add("--cost", choices=["steps", "evaluations", "seconds"], help="default: steps, else seconds")
    add("--start-cost", type=int, default=1, metavar="STEPS", help="charged a try (default: 1)")
    arguments = parser.parse_args()
    if not 0 <= arguments.start_cost < 10**15:
        parser.error("--start-cost is out of range; give a number of steps from 0 up")
    if arguments.out is None:
        first = arguments.inputs[0]
        is_lone_folder = len(arguments.inputs) == 1 and first.is_dir()
        arguments.out = (first if is_lone_folder else Path()) / "figures"
    return arguments


def figures(results: Results, kinds: list[str], pricing: Pricing) -> Iterator[tuple[str, Figure]]:
    """Each figure that the results have data for, with the stem of its file name."""
    if wanted := [kind for kind in PER_CASE if kind in kinds]:
        for case in results.cases():
            for kind in wanted:
                if (figure := PER_CASE[kind](case)) is not None:
                    yield f"{kind}_{case.label}", figure
    overviews = {
        "cost-by-n": overview.cost_by_n(results.summary, pricing, results.looks),
        "cost-by-cutoff": overview.cost_by_cutoff(results.summary, pricing),
        "first-cell": overview.first_cells(results.counts),
    }
    for kind, drawn in overviews.items():
        if kind in kinds:
            yield from ((f"{kind}_{name}", figure) for name, figure in drawn)


def file_name(stem: str) -> str:
    """The stem made safe for any system. A checksum keeps apart those that had to change."""
    safe = re.sub(r"[^A-Za-z0-9+=.-]", "_", stem)[:200]
    return safe if safe == stem else f"{safe}_{zlib.crc32(ascii(stem).encode()):08x}"


def spelled_like(path: Path, others: set[Path]) -> list[Path]:
    """Those that differ from the path only in letter case."""
    return [other for other in others if other.name.lower() == path.name.lower()]


def draw(arguments: argparse.Namespace) -> None:
    results = Results(arguments.inputs, lambda label: fnmatchcase(label, arguments.case))
    style.apply()
    written: set[Path] = set()
    pricing = Pricing(arguments.cost, arguments.start_cost)
    for stem, figure in figures(results, arguments.only or KINDS, pricing):
        path = arguments.out / f"{file_name(stem)}.{arguments.format}"
        if path in written:
            raise InputError(f"two inputs would both make {path}; plot them one at a time")
        # A file system that ignores letter case has one file for the cases `a` and `A`.
        while path.exists() and any(map(path.samefile, spelled_like(path, written))):
            path = path.with_stem(f"{path.stem}_")
        arguments.out.mkdir(parents=True, exist_ok=True)
        style.save(figure, path)
        written.add(path)
        print(path, flush=True)
    if not written:
        raise InputError("these files have no data for such a figure; check --only and --case")


def main() -> int:
    try:
        draw(parse_arguments())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        sys.stdout = sys.stderr  # Python flushes stdout once more as it exits.
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}; check the path", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
