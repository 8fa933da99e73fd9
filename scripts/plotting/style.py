"""The look that all figures share."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

# The colours of `lasvegas report`: six of Okabe and Ito's, which the colour-blind can tell apart,
# a brown and a grey. Markers differ too, for print in grey.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C5A3C", "#909090"]
MARKERS = ["o", "s", "^", "D", "v", "*", "P", "X"]
DASHES = ["-", "--", "-.", ":"]
# For all that is not a case.
NEUTRAL = "black"

# Inches: the width of a page's text.
WIDTH = 6.5


def colour(look: int) -> str:
    return COLOURS[look % len(COLOURS)]


def line(look: int) -> dict[str, Any]:
    """When the colours come round again, they have other markers and dashes."""
    turn = look // len(COLOURS)
    marker, dashes = MARKERS[(look + turn) % len(MARKERS)], DASHES[turn % len(DASHES)]
    return {"color": colour(look), "marker": marker, "linestyle": dashes}


def wrapped(text: str, width: int) -> str:
    """Somebody's text in lines, with the characters that an SVG cannot hold spelled out."""
    legible = re.sub("[\x00-\x1f\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], text)
    return textwrap.fill(legible, width)


def apply() -> None:
    mpl.rc("font", size=9)
    mpl.rc("figure", titlesize=10)
    mpl.rc("axes", grid=True, axisbelow=True, titlesize=9)
    mpl.rc("axes.spines", top=False, right=False)
    mpl.rc("grid", color="0.9", linewidth=0.6)
    mpl.rc("legend", frameon=False, fontsize=8)
    mpl.rc("lines", linewidth=1.4, markersize=4.5)
    mpl.rc("savefig", dpi=200)
    mpl.rc("svg", hashsalt="lasvegas")
    mpl.rc("pdf", fonttype=42)


def panels(title: str, count: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure with so many panels, two abreast."""
    columns = min(count, 2)
    rows = -(-count // columns)
    height = 3.8 if count == 1 else 0.5 + 2.5 * rows
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle(wrapped(title, 80), parse_math=False)
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def legend(figure: Figure) -> None:
    """One legend below all the panels, where it hides no data. The figure grows to hold it."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if len(entries) > 1:
        handles, labels = list(entries.values()), [wrapped(text, 90) for text in entries]
        columns = min(max(100 // (max(map(len, labels)) + 8), 1), 4)
        lines = sum(label.count("\n") + 1 for label in labels)
        figure.set_figheight(figure.get_figheight() + 0.17 * ((lines - 1) // columns))
        box = figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        for text in box.get_texts():
            text.set_parse_math(False)


def short(value: float, largest: float) -> str:
    """A tick's label, in the unit that suits the largest: 2,500 or 0.5M."""
    for unit, size in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if value and largest >= size:
            return f"{value / size:.6g}{unit}"
    return f"{value:,.6g}"


def plain_ticks(axis: Axis, *, whole: bool = False) -> None:
    """Ticks as plain numbers, but as powers of ten on a log axis with many of them."""
    low, high = axis.get_view_interval()
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))
    else:
        if high / low > 3000:
            return
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 150 else (1,)))
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_formatter(FuncFormatter(lambda value, _: short(value, high)))


def save(figure: Figure, path: Path) -> None:
    """With no date inside, the same data give the same file."""
    dates = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
    figure.savefig(path, metadata=dates.get(path.suffix))
