import math
import random
from pathlib import Path
from typing import Any

import pytest

import lasvegas
from lasvegas._search import Search, Setting
from lasvegas._yardstick import Yardstick

Report = dict[str, Any]


def test_the_search_finds_a_noisy_minimum_and_spends_little_on_poor_settings() -> None:
    rng = random.Random(1)
    search = Search({"x": (0.0, 1.0), "k": (1, 9)}, 0, Yardstick({"cost": "c"}, {}, [None]).score)
    search.settings.append(Setting({"x": 5}, [50.0] * 3))  # It lies outside the space.

    def cost(setting: Setting) -> float:
        return float(1 + 20 * (setting.parameters["x"] - 0.3) ** 2 + setting.parameters["k"] / 9)

    for settings, rows in search.steps():
        for it in settings:
            it.rows += [cost(it) * rng.expovariate(1) for _ in range(rows - len(it.rows))]
        if sum(len(it.rows) for it in search.settings) > 1000:
            break
    winner = search.challenger()
    assert winner is not None
    assert cost(winner) < 1.6
    assert len(winner.rows) >= 27
    assert max(len(it.rows) for it in search.settings[1:] if cost(it) > 5) <= 9
    assert all(float(f"{it.parameters['x']:.4g}") == it.parameters["x"] for it in search.settings)


def test_scores_follow_the_reports_rules() -> None:
    def rows(*cells: tuple[str, float]) -> list[Report]:
        return [{"outcome": end, "steps": it, "tries": math.nan, "v": it} for end, it in cells]

    limited = Yardstick({"cost": "steps"}, {"max_steps": 50}, [None])
    assert limited.score(limited.figures(rows(("solved", 10), ("gave_up", math.nan)))) == 55
    unlimited = Yardstick({"cost": "steps"}, {"max_seconds": 1}, ["a", "b"])
    figures = unlimited.figures(rows(("solved", 10), ("solved", 90), ("max_seconds", 7)))
    assert unlimited.score(figures) == (10 + 90 + 2 * 10) / 3
    quality = Yardstick({"maximize": "v"}, {}, ["a", "b"])
    best = quality.figures(rows(("solved", 10), ("max_seconds", 1000)))
    worse = quality.figures(rows(("solved", 5), ("solved", 900), ("max_seconds", math.nan)))
    assert [quality.score(best), quality.score(worse)] == pytest.approx([0, 1.1 / 3])


def test_a_built_in_algorithm_is_improved_within_the_budget_and_a_larger_one_continues() -> None:
    def tune(budget: int, out: str) -> lasvegas.Tuned:
        keys: Report = {"n": 8, "max_tries": 1000, "cost": "evaluations", "trials": 3000}
        space = {"patience": (1, 12), "tenure": [1, 3]}
        initial = {"patience": 1}
        return lasvegas.tune(
            "queens-tabu", space=space, initial=initial, budget=budget, out=out, **keys
        )

    assert 70 <= len(tune(80, "grown").search.trials) <= 80
    grown, fresh = tune(160, "grown"), tune(160, "fresh")
    assert 150 <= len(fresh.search.trials) <= 160
    rows = [it.search.trials.drop(columns="source") for it in (grown, fresh)]
    assert rows[0].equals(rows[1])
    assert (fresh.improved, fresh.parameters) == (True, grown.winner)
    assert fresh.parameters["patience"] > 1
    assert set(fresh.validation.trials.seed).isdisjoint(fresh.search.trials.seed)


def test_luck_is_no_improvement() -> None:
    def flat(seed: int, max_steps: int, x: float = 0.5) -> Report:
        return {"steps": seed % max_steps}

    best = lasvegas.tune(flat, space={"x": (0.0, 1.0)}, max_steps=100, budget=45, threads=1)
    assert (best.improved, best.parameters) == (False, {"x": 0.5})
    assert best.winner != best.parameters


@pytest.mark.usefixtures("python_on_path")
def test_a_program_is_tuned_by_its_objective_past_failures_and_tested_on_other_instances(
    capsys: pytest.CaptureFixture[str],
) -> None:
    for name, size in [("a1", 1), ("a2", 2), *((f"b{k}", 10 + k) for k in range(10))]:
        Path(name).write_text(f"{size}\n")
    Path("p.py").write_text(
        "import sys; k, size = int(sys.argv[1]), int(open(sys.argv[2]).read())\n"
        "sys.exit(1) if k == 4 else print('gain:', k * size)"
    )
    Path("p.toml").write_text(
        "maximize = 'gain'\ntrials = 2\n[[program]]\ncommand = 'python -S p.py {k} {instance}'\n"
        "[[case]]\nalgorithm = 'p-py'\ninstance = 'a*'\nk = 1\n"
    )
    space = {"k": [1, 2, 3, 4, "refused value"]}
    best = lasvegas.tune("p.toml", space=space, budget=60, test_instance="b*")
    assert (best.improved, best.parameters) == (True, {"k": 3})
    assert set(best.search.trials.instance) == {"a1", "a2"}
    assert set(best.validation.trials.instance) == {f"b{k}" for k in range(10)}
    assert capsys.readouterr().err.count("counts as the worst setting") == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"max_steps": None}, "tuning by cost needs a limit"),
        ({"n": [8, 9]}, "n has several values"),
        ({"tenure": 3}, "tenure is fixed"),
        ({"space": {"tenure": (9, 1)}}, "tenure cannot be tuned over"),
        ({"space": {"tenur": (1, 9)}}, "did you mean `tenure`"),
        ({"initial": {"tenure": -1}}, "tenure"),
        ({"initial": {"patience": 1}}, "`initial` has patience"),
        ({"budget": 5}, "too few"),
    ],
)
def test_a_mistake_is_named(keys: Report, message: str) -> None:
    usual: Report = {"space": {"tenure": (1, 9)}, "n": 8, "max_steps": 99, "budget": 30}
    with pytest.raises(lasvegas.Error, match=message):
        lasvegas.tune("queens-tabu", **(usual | keys))
