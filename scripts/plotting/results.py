"""What the inputs hold: trials, summaries, claims and counts."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .labels import Looks
from .tables import COSTS, InputError, groups, read_table

Floats = NDArray[np.float64]

ENDS = ("", "_low", "_high", "_exact")
SUMMARY = ["case", *(f"mean_{quantity}{end}" for quantity in ("tries", "steps") for end in ENDS)]
CLAIMS = ["case", "statistic", "reported", "verdict"]
# An interval from fewer trials may not keep its 95%.
ENOUGH_TRIALS = 20


@dataclass(frozen=True)
class Case:
    """A case's trials in order, with what its summary and claims say."""

    label: str
    look: int
    # Tries, steps, seconds and evaluations, each only if every trial has it.
    lengths: dict[str, Floats]
    last_try_steps: Floats | None
    solved: Floats
    # How many trials ended in each way other than solved.
    unsolved: dict[str, int]
    exact: dict[str, float]
    # Each figure with its kind: value, at_least, at_most, or empty where only run.json could tell.
    reported: dict[str, list[tuple[float, str]]]
    verdicts: dict[str, list[str]]

    @property
    def cut_short(self) -> bool:
        """Whether any trial ended in the middle of a try."""
        return bool(self.unsolved.keys() - {"max_tries", "gave_up"})


class Results:
    """Only cases and enumerations whose label is `wanted` are kept."""

    def __init__(self, inputs: list[Path], wanted: Callable[[str], bool]) -> None:
        self.wanted = wanted
        self.looks = Looks()
        self.summary = pd.DataFrame(columns=SUMMARY)
        self.claims = pd.DataFrame(columns=CLAIMS)
        self.counts: list[tuple[str, pd.DataFrame]] = []
        self.trials: list[tuple[Path, pd.DataFrame | None]] = []
        for path in inputs:
            if not path.is_dir():
                self.add(path)
                continue
            if not (path / "summary.csv").is_file():
                raise InputError(f"{path} has no summary.csv; name a result folder, or CSV files")
            for pattern in ("summary.csv", "claims.csv", "enumerations/*.csv"):
                for file in sorted(path.glob(pattern)):
                    self.add(file)
            # These are read one at a time, as they are drawn.
            files = sorted(path.glob("trials/*.csv"))
            self.trials += [(file, None) for file in files if wanted(file.stem)]

    def add(self, path: Path) -> None:
        table = read_table(path)
        if "mean_tries" in table:
            self.summary = self.joined(self.summary, table, path)
            # Cases that are not wanted take their looks too, so that the others keep theirs.
            for label in table["case"]:
                self.looks.of(str(label))
        elif "statistic" in table:
            require(table, CLAIMS, path)
            table = table.assign(kind=kinds_of_claims(table, path.with_name("run.json")))
            self.claims = self.joined(self.claims, table, path)
        elif "first_cell" in table:
            require(table, ["count"], path)
            if self.wanted(path.stem):
                self.counts.append((path.stem, table))
        else:
            self.trials.append((path, table))

    def joined(self, held: pd.DataFrame, table: pd.DataFrame, path: Path) -> pd.DataFrame:
        require(table, SUMMARY if "mean_tries" in held else CLAIMS, path)
        table = table.astype({"case": str})
        table = table.loc[np.array([self.wanted(label) for label in table["case"]], dtype=bool)]
        if held.empty or table.empty:
            return table if held.empty else held
        return pd.concat([held, table], ignore_index=True)

    def cases(self) -> Iterator[Case]:
        for path, held in self.trials:
            table = read_table(path) if held is None else held
            if "case" not in table:
                table = table.assign(case=path.stem)
            for label, rows in groups(table, "case"):
                if self.wanted(label):
                    yield self.case(label, rows)

    def case(self, label: str, rows: pd.DataFrame) -> Case:
        def column(name: str) -> Floats | None:
            is_known = name in rows and rows[name].notna().all()
            return np.asarray(rows[name], dtype=np.float64) if is_known else None

        def figures(claims: pd.DataFrame) -> list[tuple[float, str]]:
            known = claims.dropna(subset="reported")
            return sorted(set(zip(known["reported"], known["kind"], strict=True)))

        if "tries" not in rows:
            rows = rows.assign(tries=rows["restarts"] + 1)
        outcome = rows.get("outcome", pd.Series("solved", index=rows.index))
        ends = outcome[outcome != "solved"].astype(str).value_counts().sort_index()
        summary = self.summary[self.summary["case"] == label].filter(regex="_exact$")
        exact = {} if summary.empty else summary.iloc[0].dropna().to_dict()
        claims = list(groups(self.claims[self.claims["case"] == label], "statistic"))
        return Case(
            label=label,
            look=self.looks.of(label),
            lengths={name: values for name in COSTS if (values := column(name)) is not None},
            last_try_steps=column("last_try_steps"),
            solved=np.asarray(outcome == "solved", dtype=np.float64),
            unsolved={str(name): int(count) for name, count in ends.items()},
            exact={str(name).removesuffix("_exact"): value for name, value in exact.items()},
            reported={name: figures(group) for name, group in claims},
            verdicts={name: sorted(set(group["verdict"].astype(str))) for name, group in claims},
        )


def kinds_of_claims(claims: pd.DataFrame, manifest: Path) -> list[str]:
    """claims.csv does not say whether a figure is a value or a bound. The run.json beside it does."""
    kinds: dict[tuple[str, str, float], list[str]] = {}
    try:
        for claim in json.loads(manifest.read_bytes())["experiment"]["claims"]:
            ((kind, figure),) = claim["reported"].items()
            key = claim["case"], claim["statistic"], figure[kind] if kind == "value" else figure
            kinds.setdefault(key, []).append(kind)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        kinds = {}
    keys = zip(claims["case"], claims["statistic"], claims["reported"], strict=True)
    return [(kinds.get(key) or [""]).pop(0) for key in keys]


def require(table: pd.DataFrame, names: list[str], path: Path) -> None:
    for name in names:
        if name not in table:
            raise InputError(f"{path}: no column is named {name}; use the file as it was written")
