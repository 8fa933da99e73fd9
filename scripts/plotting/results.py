"""What the inputs hold: trials, summaries, claims and counts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .tables import InputError, groups, read_table

Floats = NDArray[np.float64]

ENDS = ("", "_low", "_high", "_exact")
SUMMARY = ["case", *(f"mean_{quantity}{end}" for quantity in ("tries", "steps") for end in ENDS)]
CLAIMS = ["case", "statistic", "reported", "verdict"]


@dataclass(frozen=True)
class Case:
    """A case's trials in order, with what its summary and claims say."""

    label: str
    tries: Floats
    steps: Floats
    last_try_steps: Floats | None
    solved: Floats
    # Whether max_steps or max_seconds ended any trial.
    cut_short: bool
    exact: dict[str, float]
    reported: dict[str, list[float]]
    verdicts: dict[str, list[str]]


class Results:
    """Only cases and enumerations whose label is `wanted` are kept."""

    def __init__(self, inputs: list[Path], wanted: Callable[[str], bool]) -> None:
        self.wanted = wanted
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
        elif "statistic" in table:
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
        def column(name: str) -> Floats:
            return np.asarray(rows.get(name, np.zeros(len(rows))), dtype=np.float64)

        outcome = rows.get("outcome", pd.Series("solved", index=rows.index))
        summary = self.summary[self.summary["case"] == label].filter(regex="_exact$")
        exact = {} if summary.empty else summary.iloc[0].dropna().to_dict()
        claims = list(groups(self.claims[self.claims["case"] == label], "statistic"))
        return Case(
            label=label,
            tries=column("tries") if "tries" in rows else column("restarts") + 1,
            steps=column("steps"),
            last_try_steps=column("last_try_steps") if "last_try_steps" in rows else None,
            solved=np.asarray(outcome == "solved", dtype=np.float64),
            cut_short=bool(outcome.isin(["max_steps", "max_seconds"]).any()),
            exact={str(name).removesuffix("_exact"): value for name, value in exact.items()},
            reported={name: sorted(set(group["reported"].dropna())) for name, group in claims},
            verdicts={name: sorted(set(group["verdict"].astype(str))) for name, group in claims},
        )


def require(table: pd.DataFrame, names: list[str], path: Path) -> None:
    for name in names:
        if name not in table:
            raise InputError(f"{path}: no column is named {name}; use the file as it was written")
