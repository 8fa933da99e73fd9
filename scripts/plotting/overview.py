"""Figures across cases, and of enumerations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .labels import Looks, only, problem, without
from .per_case import finish_bars
from .results import ENDS, ENOUGH_TRIALS
from .tables import groups

POLICY = ("restart", "cutoff", "growth")
LIMITS = ("max_tries", "max_steps", "max_seconds")

# The most lines of one algorithm on a figure. It decides the names of files.
SHEET = 6
# The figure of all algorithms has every line if there are no more than this.
ALL_LINES = 12

Named = Iterator[tuple[str, Figure]]
Lines = list[tuple[str, pd.DataFrame]]


@dataclass(frozen=True)
class Pricing:
    # steps, evaluations or seconds. None is steps, but seconds for a case that counts none.
    unit: str | None
    start_cost: int


def costs(summary: pd.DataFrame, pricing: Pricing, key: str) -> pd.DataFrame:
    """Each case's cost per solution with its `unit`, and as `x` its setting of `key`.

    In steps, the cost is tries where there are no steps, else steps and a charge for each try.
    """
    table = summary.drop_duplicates("case")

    def numbers(name: str) -> pd.Series:
        cells = table.get(name, pd.Series(np.nan, index=table.index))
        return pd.to_numeric(cells, errors="coerce").astype(float)

    has_steps = numbers("mean_steps_low").notna()
    is_counted = numbers("mean_tries_low").notna() & (pricing.unit in (None, "steps"))
    measure = pricing.unit or "seconds"
    steps = f"steps per solution (a start counts as {pricing.start_cost:,})"
    units = has_steps.map({True: steps, False: "tries per solution"})
    columns = {"case": table["case"], "unit": units.where(is_counted, f"{measure} per solution")}
    for end in ENDS:
        tries = numbers(f"mean_tries{end}")
        counted = (numbers(f"mean_steps{end}") + pricing.start_cost * tries).where(has_steps, tries)
        measured = numbers(f"mean_{measure}{end}") if measure != "steps" else np.nan
        columns[f"cost{end}"] = counted.where(is_counted, measured)
    # Only the tries of an algorithm with an exact law have an exact interval.
    is_exact = ~has_steps & columns["cost_exact"].notna()
    columns["too_few"] = (numbers("trials") < ENOUGH_TRIALS) & ~is_exact
    columns["faulty"] = (numbers("wrong") > 0) | (numbers("crashed") > 0)
    settings = table["case"].astype(str).str.extract(rf"\+{key}=(\d+)", expand=False)
    return pd.DataFrame({**columns, "x": settings.astype(float)}).query("cost > 0")


def draw_series(panel: Axes, series: Lines, looks: Iterable[int]) -> None:
    for (label, unsorted), look in zip(series, looks, strict=True):
        rows, colour = unsorted.sort_values("x"), style.colour(look)
        panel.plot(rows["x"], rows["cost"], label=label, **style.line(look))
        for too_few, part in rows.groupby("too_few"):
            ends = part["cost_low"], part["cost_high"]
            panel.vlines(part["x"], *ends, colour, ":" if too_few else "-", lw=0.9)
    rows = pd.concat([rows for _, rows in series])
    if rows["cost_exact"].notna().any():
        panel.plot(rows["x"], rows["cost_exact"], "x", color=style.NEUTRAL, ms=7, label="exact")
    for flag, ring, words in (
        ("too_few", "o", "too few trials for a 95% interval"),
        ("faulty", "s", "has wrong or crashed trials"),
    ):
        if not (marked := rows[rows[flag]]).empty:
            panel.plot(marked["x"], marked["cost"], ring, mec="0.2", mfc="none", ms=10, label=words)


def finish(figure: Figure, rows: pd.DataFrame, x_label: str) -> None:
    (panel,) = figure.axes
    panel.set(xlabel=x_label, ylabel=rows["unit"].iloc[0])
    panel.set_xscale("log" if rows["x"].max() >= 10 * rows["x"].min() else "linear")
    panel.set_yscale("log" if rows["cost"].max() >= 5 * rows["cost"].min() else "linear")
    style.plain_ticks(panel.xaxis, whole=True)
    style.plain_ticks(panel.yaxis)
    if panel.get_xscale() == "linear" and rows["x"].max() <= 24:
        panel.set_xticks(sorted(set(rows["x"].dropna())))
    style.legend(figure)


def sheets(name: str, rows: pd.DataFrame, size: int = SHEET) -> Iterator[tuple[str, Lines]]:
    """The lines of each figure: in one unit, and no more than `size`."""
    by_unit = [groups(alike, "series") for _, alike in groups(rows, "unit")]
    parts = [lines[at : at + size] for lines in by_unit for at in range(0, len(lines), size)]
    for at, part in enumerate(parts, start=1):
        yield name if len(parts) == 1 else f"{name}-{at}", part


def cheapest_of_each(rows: pd.DataFrame) -> pd.DataFrame:
    """Each algorithm's line that is nearest, on average, to the least cost at each size."""
    factors = rows["cost"] / rows.groupby(["unit", "x"])["cost"].transform("min")
    rows = rows.assign(factor=factors.groupby(rows["series"]).transform("mean"))
    best = rows.sort_values("factor").drop_duplicates("algorithm")["series"]
    return rows[rows["series"].isin(best)]


def across_n(title: str, series: Lines, looks: Looks) -> Figure:
    figure, (panel,) = style.panels(f"{title}: cost against n, with 95% intervals")
    draw_series(panel, series, [looks.of(rows["case"].iloc[0]) for _, rows in series])
    finish(figure, pd.concat([rows for _, rows in series]), "n")
    return figure


def cost_by_n(summary: pd.DataFrame, pricing: Pricing, looks: Looks) -> Named:
    """A line for each case that ran at several sizes: those of each problem, then each algorithm."""
    table = costs(summary, pricing, "n").dropna(subset="x")
    table["series"] = [without(label, ("n", *LIMITS)) for label in table["case"]]
    table = table[table.groupby("series")["x"].transform("nunique") > 1]
    table = table.assign(algorithm=[name.partition("+")[0] for name in table["series"]])
    table = table.assign(problem=[problem(name) for name in table["series"]])
    for puzzle, rows in groups(table, "problem"):
        if rows["algorithm"].nunique() < 2:
            continue
        is_cut = rows["series"].nunique() > ALL_LINES
        title = f"{puzzle}, the cheapest line of each algorithm" if is_cut else puzzle
        shown = cheapest_of_each(rows) if is_cut else rows
        for name, series in sheets(f"{puzzle}+all", shown, 2 * len(style.COLOURS)):
            yield name, across_n(title, series, looks)
    for algorithm, rows in groups(table, "algorithm"):
        for name, series in sheets(algorithm, rows):
            own = [(label.partition("+")[2] or "defaults", g) for label, g in series]
            yield name, across_n(algorithm, own, looks)


def cost_by_cutoff(summary: pd.DataFrame, pricing: Pricing) -> Named:
    """For each case that ran with several cutoffs, a line for each restart policy."""
    table = costs(summary, pricing, "cutoff")
    table["base"] = [without(label, POLICY + LIMITS) for label in table["case"]]
    table["series"] = [only(label, ("restart", "growth")) or "measured" for label in table["case"]]
    for base, rows in groups(table, "base"):
        if rows["x"].nunique() < 2:
            continue
        for name, series in sheets(base, rows.dropna(subset="x")):
            figure, (panel,) = style.panels(f"{base}: cost against cutoff, with 95% intervals")
            draw_series(panel, series, range(len(series)))
            uncut = rows[rows["x"].isna()].head(1)
            for _, alone in uncut.iterrows():
                words = "no cutoff" + (" (too few trials for 95%)" if alone["too_few"] else "")
                panel.axhspan(alone["cost_low"], alone["cost_high"], color="0.5", alpha=0.2, lw=0)
                panel.axhline(alone["cost"], ls="--", color="0.3", lw=1, label=words)
            finish(figure, pd.concat([*(g for _, g in series), uncut]), "cutoff (steps)")
            yield name, figure


def first_cells(counts: list[tuple[str, pd.DataFrame]]) -> Named:
    for name, rows in counts:
        figure, (panel,) = style.panels(f"{name}: {rows['count'].sum():,.0f} solutions")
        panel.bar(rows["first_cell"], rows["count"], color=style.colour(0), alpha=0.8)
        finish_bars(panel, "solutions")
        is_board = name.startswith("queens")
        panel.set_xlabel("row of the first column's queen" if is_board else "first cell")
        if len(rows) <= 30:
            panel.set_xticks(rows["first_cell"])
        yield name, figure
