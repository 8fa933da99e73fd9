"""Runs the examples of docs/python.md, as a reader would save them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lasvegas

MANUAL = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text("utf-8")


def examples(language: str) -> list[str]:
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, flags=re.DOTALL)


def test_the_examples_run_as_one_script() -> None:
    Path("script.py").write_text("\n".join(examples("python")), "utf-8")
    done = subprocess.run(
        [sys.executable, "script.py"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert "no column has" not in done.stderr
    assert lasvegas.load("results/walk").summary.trials.tolist() == [100] * 3


@pytest.mark.usefixtures("python_on_path")
def test_the_experiment_file_serves_the_first_example() -> None:
    Path("walks.py").write_text(examples("python")[0].partition("results =")[0], "utf-8")
    Path("mine.toml").write_text(examples("toml")[0], "utf-8")
    subprocess.run([sys.executable, "-m", "lasvegas", "run", "mine.toml"], check=True)
    assert lasvegas.load("results/mine").summary.solved.tolist() == [20]
