"""Figures of one case's trials."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .results import ENOUGH_TRIALS, Case, Floats

# However many trials there are, a curve has about this many points.
POINTS = 400
# A running mean starts once this many trials have contributed.
FIRST = 10
BINS = 50
ROUND_WIDTHS = [digit * 10.0**power for power in range(20) for digit in (1, 2, 5)]
# For each kind of claim: its words, and the mark that points to the side that it allows.
CLAIMED = {
    "value": ("reported", ""),
    "at_least": ("reported: at least", "^"),
    "at_most": ("reported: at most", "v"),
    "": ("reported, as a value or a bound", ""),
}


def title(case: Case) -> str:
    ends = "".join(f", {count:,} {name}" for name, count in case.unsolved.items())
    return f"{case.label} ({len(case.solved):,} trials{ends})"


def is_mostly_cut(case: Case) -> bool:
    """Whether a limit left too few solved trials to show a distribution."""
    return bool(case.solved.sum() < min(FIRST, len(case.solved)))


def unsolved_after(tries: Floats, chance: float) -> Floats:
    """The exact chance that so many tries all fail."""
    unsolved = np.exp(tries * np.log1p(-chance)) if chance < 1 else tries == 0
    return np.asarray(unsolved, dtype=np.float64)


def run_lengths(case: Case) -> Figure | None:
    """In each measure: the share of all trials solved by each length, and the tail that remains."""
    units = {name: 1e-9 if name == "seconds" else 1.0 for name in case.lengths}
    varied = {name: values for name, values in case.lengths.items() if values.max() > units[name]}
    if not varied or is_mostly_cut(case):
        return None
    colour = style.colour(case.look)
    figure, axes = style.panels(title(case), 2 * len(varied))
    for (name, values), head, tail in zip(varied.items(), axes[::2], axes[1::2], strict=True):
        ends = np.sort(values[case.solved == 1])
        unit = units[name]
        least, most = max(ends[0], unit), values.max()
        # Even spacing serves the middle of a narrow law, and ranks its tail.
        ranks = np.geomspace(1, len(ends), POINTS).astype(int)
        even = (np.geomspace(least, most, POINTS) / unit).round() * unit
        x = np.unique(np.concatenate([even, ends[ranks - 1], ends[-ranks]]).clip(unit))
        solved = np.searchsorted(ends, x, side="right") / len(values)
        head.step([x[0], *x], [0, *solved], where="post", color=colour, label="measured")
        tail.step(x, 1 - solved, where="post", color=colour)
        if name == "tries" and (chance := case.exact.get("try_success_rate")):
            unsolved = unsolved_after(x, chance)
            for panel, y in ((head, 1 - unsolved), (tail, unsolved)):
                steps = "steps-post" if most < POINTS else "default"
                panel.plot(x, y, "--", drawstyle=steps, color=style.NEUTRAL, lw=1, label="exact")
        head.set(ylabel="share of trials solved", ylim=(0, 1.02))
        floor = min(max(1 - solved[-1], 1 / len(values)) / 2, 0.09)
        tail.set(ylabel="share of trials not solved", ylim=(floor, 1.3), yscale="log")
        for panel in (head, tail):
            panel.set(xlabel=name, xscale="log" if most > 10 * least else "linear")
            style.plain_ticks(panel.xaxis, whole=unit == 1)
    style.legend(figure)
    return figure


def ratios(case: Case) -> dict[str, tuple[str, Floats, Floats]]:
    """Each statistic as a ratio of two totals: its axis label, and each trial's two terms."""
    solved = case.solved
    terms = {
        f"mean_{name}": (f"{name} per solution", y, solved) for name, y in case.lengths.items()
    }
    terms["solved_rate"] = ("share of trials solved", solved, np.ones_like(solved))
    if (tries := case.lengths.get("tries")) is None:
        return terms
    terms["mean_restarts"] = ("restarts per solution", tries - solved, solved)
    terms["try_success_rate"] = ("share of tries that succeed", solved, tries)
    if case.last_try_steps is not None and "steps" in case.lengths and not case.cut_short:
        solving = case.last_try_steps * solved
        stuck = case.lengths["steps"] - solving
        terms["steps_when_solved"] = ("steps in a solved try", solving, solved)
        terms["steps_when_stuck"] = ("steps in a stuck try", stuck, tries - solved)
    return terms


def running_ratio(y: Floats, x: Floats) -> tuple[Floats, Floats, Floats]:
    """Numbers of trials, and after each the ratio of the totals and its relative standard error."""
    start = np.flatnonzero(x)[FIRST - 1]
    at = np.unique(np.geomspace(start + 1, len(x), POINTS).round().astype(int)) - 1
    sum_y, sum_x, yy, yx, xx = (np.cumsum(term)[at] for term in (y, x, y * y, y * x, x * x))
    ratio = sum_y / sum_x
    squares = (yy - 2 * ratio * yx + ratio**2 * xx).clip(0)
    return at + 1.0, ratio, np.sqrt(squares * (at + 1) / at) / sum_y.clip(1e-9)


def running_means(case: Case) -> Figure | None:
    """The costs per solution, and every statistic with a claim, as trials accumulate."""
    usual = {
        f"mean_{name}": values.sum() > (case.solved.sum() if name == "tries" else 0)
        for name, values in case.lengths.items()
    }
    shown = {
        name: terms
        for name, terms in ratios(case).items()
        if (usual.get(name) or name in case.reported) and np.count_nonzero(terms[2]) > FIRST
    }
    if not shown:
        return None
    colour = style.colour(case.look)
    figure, axes = style.panels(title(case), len(shown))
    for panel, (name, (label, y, x)) in zip(axes, shown.items(), strict=True):
        trials, ratio, error = running_ratio(y, x)
        # Symmetric on a log scale, as suits a skewed cost.
        low, high = ratio * np.exp(-1.96 * error), ratio * np.exp(1.96 * error)
        high = high.clip(max=1) if name.endswith("_rate") else high
        band = "approximate 95% band"
        low[np.cumsum(x != 0)[trials.astype(int) - 1] < ENOUGH_TRIALS] = np.nan
        if not np.isnan(low).all():
            panel.fill_between(trials, low, high, color=colour, alpha=0.2, lw=0, label=band)
        panel.plot(trials, ratio, color=colour, label="measured")
        if name in case.exact:
            panel.axhline(case.exact[name], ls="--", color=style.NEUTRAL, lw=1, label="exact")
        for value, kind in case.reported.get(name, []):
            words, mark = CLAIMED[kind]
            along = np.geomspace(trials[0], trials[-1], 9)
            panel.plot(along, [value] * 9, f":{mark}", color=style.NEUTRAL, lw=1.8, label=words)
        if verdicts := case.verdicts.get(name):
            words = "claim " + ", ".join(verdicts).replace("-", " ")
            panel.set_title(words, loc="right", parse_math=False)
        panel.set(xlabel="trials so far", ylabel=label, xscale="log")
        style.plain_ticks(panel.xaxis)
        style.plain_ticks(panel.yaxis)
    style.legend(figure)
    return figure


def restarts(case: Case) -> Figure | None:
    """How many restarts the solved trials needed, beside the exact expectation."""
    tries = case.lengths.get("tries", np.ones_like(case.solved))
    counts = tries[case.solved == 1] - 1
    if not counts.any() or is_mostly_cut(case):
        return None
    # The rarest thousandth would leave most of the axis empty.
    reach = max(np.quantile(counts, 0.999, method="higher"), 1) + 1
    width = next(w for w in ROUND_WIDTHS if w * BINS >= reach)
    edges = np.arange(np.ceil(reach / width) + 1) * width
    heights, _ = np.histogram(counts, edges - 0.5)
    colour = style.colour(case.look)
    figure, (panel,) = style.panels(title(case))
    middles = edges[:-1] + (width - 1) / 2
    panel.bar(middles, heights, 0.9 * width, color=colour, alpha=0.8, label="measured")
    if chance := case.exact.get("try_success_rate"):
        expected = -np.diff(unsolved_after(edges, chance)) * len(tries)
        # A limit may end inside the last bin.
        whole = edges[1:] <= tries.max() if not case.solved.all() else slice(None)
        x, y = middles[whole], expected[whole]
        panel.plot(x, y, "o--", color=style.NEUTRAL, lw=1, ms=3, label="exact")
    notes = [f"in bins of {width:,.0f}"] if width > 1 else []
    if beyond := len(counts) - heights.sum():
        notes.append(f"not shown: {beyond:,} longer")
    panel.set_xlabel("restarts" + (f" ({'; '.join(notes)})" if notes else ""))
    finish_bars(panel, "solved trials")
    style.legend(figure)
    return figure


def finish_bars(panel: Axes, counted: str) -> None:
    panel.set_ylabel(counted)
    panel.grid(visible=False, axis="x")
    style.plain_ticks(panel.xaxis, whole=True)
    style.plain_ticks(panel.yaxis, whole=True)
