"""Figures across cases, and of enumerations."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .per_case import finish_bars
from .results import ENDS
from .tables import groups

POLICY = ("restart", "cutoff", "growth")
LIMITS = ("max_tries", "max_steps", "max_seconds")

Named = Iterator[tuple[str, Figure]]


def without(label: str, keys: tuple[str, ...]) -> str:
    """A case's label, less these settings."""
    return "+".join(part for part in label.split("+") if part.partition("=")[0] not in keys)


def only(label: str, keys: tuple[str, ...]) -> str:
    return "+".join(part for part in label.split("+") if part.partition("=")[0] in keys)


def costs(summary: pd.DataFrame, start_cost: int, key: str) -> pd.DataFrame:
    """Each case's cost per solution, and as `x` its setting of `key`.

    The cost is tries where there are no steps, else steps and `start_cost` more for each try.
    """
    table = summary.dropna(subset="mean_tries").drop_duplicates("case")
    has_steps = table["mean_steps"].notna()
    columns = {"case": table["case"], "has_steps": has_steps}
    for end in ENDS:
        tries, steps = table[f"mean_tries{end}"], table[f"mean_steps{end}"]
        columns[f"cost{end}"] = (steps + start_cost * tries).where(has_steps, tries).astype(float)
    settings = table["case"].astype(str).str.extract(rf"\+{key}=(\d+)", expand=False)
    return pd.DataFrame({**columns, "x": settings.astype(float)}).query("cost > 0")


def draw_series(panel: Axes, series: list[tuple[str, pd.DataFrame]]) -> None:
    for at, (label, unsorted) in enumerate(series):
        rows = unsorted.sort_values("x")
        bars = np.abs([rows["cost"] - rows["cost_low"], rows["cost_high"] - rows["cost"]])
        panel.errorbar(
            rows["x"],
            rows["cost"],
            bars,
            color=style.COLOURS[at % len(style.COLOURS)],
            marker=style.MARKERS[at % len(style.MARKERS)],
            capsize=2,
            elinewidth=0.8,
            label=label,
        )
        if rows["cost_exact"].notna().any():
            x, y = rows["x"], rows["cost_exact"]
            panel.plot(x, y, "x", color=style.EXACT, ms=7, zorder=3, label="exact")


def finish(figure: Figure, rows: pd.DataFrame, x_label: str, start_cost: int) -> None:
    (panel,) = figure.axes
    steps = f"steps per solution (a start counts as {start_cost:,})"
    panel.set(xlabel=x_label, ylabel=steps if rows["has_steps"].any() else "tries per solution")
    panel.set_xscale("log" if rows["x"].max() >= 10 * rows["x"].min() else "linear")
    panel.set_yscale("log" if rows["cost"].max() >= 5 * rows["cost"].min() else "linear")
    style.plain_ticks(panel.xaxis, whole=True)
    style.plain_ticks(panel.yaxis)
    if panel.get_xscale() == "linear" and rows["x"].max() <= 24:
        panel.set_xticks(sorted(set(rows["x"].dropna())))
    longest = max(len(label) for label in panel.get_legend_handles_labels()[1])
    style.legend(figure, columns=min(max(90 // (longest + 8), 1), 4))


def cost_by_n(summary: pd.DataFrame, start_cost: int) -> Named:
    """For each algorithm that ran at several sizes, a line for each choice of parameters."""
    table = costs(summary, start_cost, "n").dropna(subset="x")
    table["series"] = [without(label, ("n", *LIMITS)) for label in table["case"]]
    table = table[table.groupby("series")["x"].transform("nunique") > 1]
    table = table.assign(algorithm=[name.partition("+")[0] for name in table["series"]])
    for algorithm, rows in groups(table, "algorithm"):
        figure, (panel,) = style.panels(f"{algorithm}: cost against n, with 95% intervals")
        series = groups(rows, "series")
        draw_series(panel, [(name.partition("+")[2] or "defaults", g) for name, g in series])
        finish(figure, rows, "n", start_cost)
        yield algorithm, figure


def cost_by_cutoff(summary: pd.DataFrame, start_cost: int) -> Named:
    """For each case that ran with several cutoffs, a line for each restart policy."""
    table = costs(summary, start_cost, "cutoff")
    table["base"] = [without(label, POLICY + LIMITS) for label in table["case"]]
    table["series"] = [only(label, ("restart", "growth")) for label in table["case"]]
    for base, rows in groups(table, "base"):
        if rows["x"].nunique() < 2:
            continue
        figure, (panel,) = style.panels(f"{base}: cost against cutoff, with 95% intervals")
        draw_series(panel, groups(rows.dropna(subset="x"), "series"))
        for _, alone in rows[rows["x"].isna()].head(1).iterrows():
            panel.axhspan(alone["cost_low"], alone["cost_high"], color="0.5", alpha=0.2, lw=0)
            panel.axhline(alone["cost"], ls="--", color="0.3", lw=1, label="no cutoff")
        finish(figure, rows, "cutoff (steps)", start_cost)
        yield base, figure


def first_cells(counts: list[tuple[str, pd.DataFrame]]) -> Named:
    for name, rows in counts:
        figure, (panel,) = style.panels(f"{name}: {rows['count'].sum():,.0f} solutions")
        panel.bar(rows["first_cell"], rows["count"], color=style.MEASURED, alpha=0.8)
        finish_bars(panel, "solutions")
        is_board = name.startswith("queens")
        panel.set_xlabel("row of the first column's queen" if is_board else "first cell")
        if len(rows) <= 30:
            panel.set_xticks(rows["first_cell"])
        yield name, figure
