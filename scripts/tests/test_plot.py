import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from plotting import overview, per_case
from plotting.labels import Looks
from plotting.results import Results
from plotting.tables import InputError, read_table

SCRIPTS = Path(__file__).resolve().parents[1]
MAGIC = "magic-random+n=3"


def plot(*arguments):
    command = [sys.executable, "-W", "error::RuntimeWarning", SCRIPTS / "plot.py", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def case(path, label=None):
    return next(Results([path], lambda found: label in (None, found)).cases())


def curves(axes):
    return {line.get_label(): line.get_xydata() for line in axes.get_lines()}


def test_every_kind_is_drawn_from_the_csvs_alone(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("run.json"))
    for spare in copy.glob("trials/*sideways*"):
        spare.unlink()
    done = plot(copy)
    assert (done.returncode, done.stderr) == (0, "")
    files = [Path(line) for line in done.stdout.splitlines()]
    assert {file.name.partition("_")[0] for file in files} == {
        *("run-lengths", "running-mean", "restarts", "cost-by-n", "cost-by-cutoff", "first-cell")
    }
    assert all(file.read_bytes().startswith(b"\x89PNG") for file in files)


def test_cases_that_differ_in_letter_case_never_share_a_figure(tmp_path):
    rows = [f"{label},{tries}\n" for label in "aA" for tries in range(1, 9)]
    (tmp_path / "tries.csv").write_text("".join(["case,tries\n", *rows]))
    arguments = [tmp_path / "tries.csv", "--only", "run-lengths", "--out", tmp_path]
    first, second = map(Path, plot(*arguments).stdout.splitlines())
    # The link plays a file system that ignores letter case.
    second.unlink()
    second.symlink_to(first)
    assert plot(*arguments).stdout.splitlines() == [str(first), f"{second.with_suffix('')}_.png"]


def test_the_exact_curve_follows_the_measured_one(folder):
    drawn = curves(per_case.run_lengths(case(folder, MAGIC)).axes[0])
    tries, exact = drawn["exact"].T
    assert exact == pytest.approx(1 - (1 - 1 / 45_360) ** tries)
    assert drawn["measured"][1:, 1] == pytest.approx(exact, abs=0.03)


def test_a_running_mean_ends_at_the_summarys_value(folder):
    summary = pd.read_csv(folder / "summary.csv", index_col="case")
    drawn = {}
    for label in ("queens-hill-climb+n=8+max_tries=1", MAGIC):
        drawn = curves(per_case.running_means(case(folder, label)).axes[0])
        assert drawn["measured"][-1] == pytest.approx([5000, summary["mean_tries"][label]])
    assert (drawn["exact"][0, 1], drawn["reported"][0, 1]) == (45_360, 60_000)


def test_a_claims_panel_gives_its_verdict(folder):
    panel = per_case.running_means(case(folder, MAGIC)).axes[0]
    assert panel.get_title("right") == "claim not reproduced"


def test_a_claimed_bound_is_not_drawn_as_a_value(folder, tmp_path):
    label = "queens-hill-climb+n=6"
    tries, steps = per_case.running_means(case(folder, label)).axes
    assert curves(tries)["reported: at most"][0, 1] == 12
    assert curves(steps)["reported: at least"][0, 1] == 12
    files = [shutil.copy(folder / name, tmp_path) for name in ("claims.csv", f"trials/{label}.csv")]
    (alone,) = Results([*map(Path, files)], lambda _: True).cases()
    assert "reported, as a value or a bound" in curves(per_case.running_means(alone).axes[0])


def test_a_program_that_counts_nothing_is_drawn_in_seconds_with_its_outcomes(tmp_path):
    rows = [f"p,solved,,,{0.01 * k:.2f},0.1" for k in range(1, 31)]
    rows += ["p,crashed,,,0.001,0.1"] * 6 + ["p,wrong,3,4,0.001,0.1"] * 4
    (tmp_path / "p.csv").write_text(
        "\n".join(["case,outcome,tries,steps,seconds,cpu_seconds", *rows])
    )
    trials = case(tmp_path / "p.csv")
    figure = per_case.run_lengths(trials)
    assert figure.get_suptitle() == "p (40 trials, 6 crashed, 4 wrong)"
    assert [axes.get_xlabel() for axes in figure.axes] == ["seconds"] * 2
    assert curves(figure.axes[0])["measured"][-1] == pytest.approx([0.3, 0.75])
    (mean,) = per_case.running_means(trials).axes
    assert curves(mean)["measured"][-1] == pytest.approx([40, 4.66 / 30])
    assert per_case.restarts(trials) is None


def test_a_sweep_is_split_so_that_no_colour_comes_twice_and_doubtful_points_are_marked():
    rows = [
        {"case": f"p+n={n}+k={k}", "trials": 3 if (n, k) == (8, 0) else 50, "wrong": int(k == 7)}
        | {
            f"mean_seconds{end}": n + k + shift
            for end, shift in (("", 0), ("_low", -1), ("_high", 1))
        }
        for k in range(8)
        for n in (4, 8)
    ]
    drawn = dict(overview.cost_by_n(pd.DataFrame(rows), overview.Pricing(None, 1), Looks()))
    first, second = (curves(drawn[name].axes[0]) for name in ("p-1", "p-2"))
    assert list(first) == [*(f"k={k}" for k in range(6)), "too few trials for a 95% interval"]
    assert first["too few trials for a 95% interval"].tolist() == [[8, 8]]
    assert second["has wrong or crashed trials"].tolist() == [[4, 11], [8, 15]]
    assert drawn["p-1"].axes[0].get_ylabel() == "seconds per solution"


def test_all_algorithms_share_a_figure_and_each_keeps_its_colour():
    ends = ("mean_seconds", "mean_seconds_low", "mean_seconds_high")
    rows = [
        {"case": f"s{algorithm}+n={n}+k={k}", "trials": 50} | dict.fromkeys(ends, n + 1 - k)
        for algorithm in range(8)
        for k in range(2)
        for n in (4, 8)
    ]
    drawn = dict(overview.cost_by_n(pd.DataFrame(rows), overview.Pricing(None, 1), Looks()))
    lines = drawn["cases+all"].axes[0].get_lines()
    assert [line.get_label() for line in lines] == [f"s{at}+k=1" for at in range(8)]
    assert len({line.get_color() for line in lines}) == 8
    for at, line in enumerate(lines):
        assert drawn[f"s{at}"].axes[0].get_lines()[1].get_color() == line.get_color()


def test_a_case_has_one_colour_whichever_others_are_drawn(folder):
    label = "queens-hill-climb+n=8+sideways=100"
    among_all = next(it for it in Results([folder], lambda _: True).cases() if it.label == label)
    assert case(folder, label).look == among_all.look > 0


def test_one_solved_trial_among_many_makes_no_distribution(tmp_path):
    (tmp_path / "cut.csv").write_text("tries,outcome\n70,solved\n" + "99,max_tries\n" * 39)
    trials = case(tmp_path / "cut.csv")
    assert (per_case.run_lengths(trials), per_case.restarts(trials)) == (None, None)


def test_restart_bars_count_the_trials(folder):
    trials = case(folder, "queens-hill-climb+n=8")
    (axes,) = per_case.restarts(trials).axes
    bars = [bar.get_height() for bar in axes.patches]
    assert bars[0] == np.sum(trials.lengths["tries"] <= round(axes.patches[0].get_width() / 0.9))
    assert curves(axes)["exact"][:5, 1] == pytest.approx(bars[:5], rel=0.15)


def test_costs_are_those_of_the_report(lasvegas, folder):
    reported = lasvegas("report", folder, "--start-cost", 9)["cases"]
    costs = overview.costs(
        Results([folder], lambda _: True).summary, overview.Pricing(None, 9), "n"
    )
    wanted = [case["cost"]["value"] for case in reported if "queens" in case["case"]]
    assert list(costs["cost"][costs["unit"].str.startswith("steps")]) == pytest.approx(wanted)


def test_a_file_saved_by_a_spreadsheet_reads_the_same(folder, tmp_path):
    original = folder / "trials" / f"{MAGIC}.csv"
    header, _, rows = original.read_text().replace(",", ";").partition("\n")
    text = f"My trials\n\n{header.upper()}\n\n{rows};;;\n".replace("\n", "\r\n")
    (tmp_path / "saved.csv").write_bytes(text.encode("utf-16"))
    saved, clean = (case(path).lengths["tries"] for path in (tmp_path / "saved.csv", original))
    assert np.array_equal(saved, clean)


def test_seconds_may_have_a_decimal_comma(tmp_path):
    (tmp_path / "saved.csv").write_text("tries;seconds\n4;0,25\n7;1,5E-03\n")
    assert list(case(tmp_path / "saved.csv").lengths["seconds"]) == [0.25, 0.0015]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column is named tries"),
        ("tries\n4\n\nmany\n", ":4: tries is 'many'"),
        ("tries\n4\n45.360\n", ":3: tries is"),
        ("tries;steps\n4;45.000\n", ":2: steps is"),
        ("tries,steps\n4,\n", ":2: steps is empty"),
        ("tries\n5,080,320\n", ":2: the row has more cells"),
        ("tries,outcome\n4,perhaps\n", ":2: outcome is 'perhaps'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "bad.csv")


def test_a_label_is_neither_a_path_nor_a_formula_and_breaks_no_svg(tmp_path):
    (tmp_path / "odd.csv").write_text("case,tries\n" + "../$\\bad{$\x01\uffff,2\n" * 3, "utf-8")
    done = plot(tmp_path / "odd.csv", "--out", tmp_path / "out", "--format", "svg")
    assert (done.returncode, done.stderr) == (0, "")
    assert {Path(line).parent for line in done.stdout.splitlines()} == {tmp_path / "out"}
    for name in done.stdout.splitlines():
        assert ElementTree.parse(name).getroot().tag.endswith("svg")


def test_the_two_lists_of_dependencies_agree():
    inline = re.search(r"dependencies = \[(.*)\]", (SCRIPTS / "plot.py").read_text())[1]
    assert re.findall(r'"(.*?)"', inline) == (SCRIPTS / "requirements.txt").read_text().split()


@pytest.mark.parametrize(("language", "program"), [("r", "Rscript"), ("gnuplot", "gnuplot")])
def test_the_manuals_recipes_run(folder, language, program):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    manual = (SCRIPTS.parent / "docs/plotting.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(rf"```{language}\n(.*?)```", manual, flags=re.DOTALL)
    home = folder.parents[1]
    (home / "recipe").write_text(recipe)
    subprocess.run([program, "recipe"], cwd=home, capture_output=True, check=True)
    assert (home / re.search(r'"([\w-]+\.(?:pdf|svg))"', recipe)[1]).stat().st_size > 2000
