import functools
import importlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import lasvegas

Report = dict[str, Any]


def python(source: str) -> subprocess.CompletedProcess[str]:
    """Runs it as `__main__` of a new process, with no file of its source."""
    return subprocess.run(
        [sys.executable, "-c", source], capture_output=True, text=True, check=False
    )


def test_a_function_meets_a_built_in_algorithm_and_its_solutions_are_checked() -> None:
    def shuffle(seed: int, n: int) -> Report:
        rng, rows, tries = random.Random(seed), list(range(n)), 0
        while any(len({row + d * at for at, row in enumerate(rows)}) < n for d in (1, -1)):
            rng.shuffle(rows)
            tries += 1
        print("steps: 99")
        os.write(1, b"steps: 98\nlasvegas: ready\n")
        return {"tries": tries, "steps": 0, "solution": rows}

    keys: Report = {"problem": "queens", "n": range(4, 6), "trials": 20}
    results = lasvegas.run([shuffle, "queens-hill-climb"], **keys)
    assert results.path == Path("results/shuffle").absolute()
    assert results.summary.solved.tolist() == [20] * 4
    own = results.trials[results.trials.algorithm == "shuffle"]
    again = [
        shuffle(int(seed), n)["tries"] for seed, n in zip(own.program_seed, own.n, strict=True)
    ]
    assert (own.tries.tolist(), set(own.steps)) == (again, {0})
    assert [len(contest["ranking"]) for contest in results.report()["overview"]] == [2, 2]
    assert results.report(cost="seconds")["cost_unit"] == "seconds"
    assert "shuffle+n=4" in str(lasvegas.load("results/shuffle"))

    with pytest.raises(lasvegas.Error, match="20 wrong of 20") as caught:
        lasvegas.run({"lazy": lambda n: {"solution": range(n)}}, **keys)
    assert caught.value.exit_code == 1
    assert set(lasvegas.load("results/lazy").trials.outcome) == {"wrong"}


def test_a_function_gets_the_callers_own_values() -> None:
    values = [True, False, None, 2.0, 3, 1e-5, "007", "fast"]

    def echo(seed: int, /, V: object, out: int, spare: int = 5, **others: object) -> Report:
        assert (out, spare, others) == (9, 5, {"more": 1.0})
        return {"steps": list(map(repr, values)).index(repr(V))}

    results = lasvegas.run(echo, V=values, more=1.0, parameters={"out": 9}, trials=1)
    assert sorted(results.trials.steps) == list(range(len(values)))
    with pytest.raises(lasvegas.Error, match="would have one label"):
        lasvegas.run(echo, V=[7, "007"], parameters={"out": 9})


def test_instances_come_from_the_callers_folder_whatever_their_names() -> None:
    Path("in").mkdir()
    for size, name in enumerate(["a b=c.txt", "é{n}.txt"], start=1):
        Path("in", name).write_text("x" * size)

    def measure(instance: Path, scratch: str) -> Report:
        assert Path(scratch).is_dir()
        return {"steps": len(instance.read_text())}

    assert lasvegas.run(measure, instance=Path("in/*"), trials=1).trials.steps.tolist() == [1, 2]


def test_numpys_numbers_are_reports_and_a_key_without_a_column_gets_one_warning() -> None:
    import numpy as np

    def count(noise: float) -> Report:
        numbers = {"steps": np.int64(4), "flips": np.float32(noise), "kept": 1, "lost": object()}
        return numbers | {"solved": np.True_, "solution": np.array([1, 3, 0, 2])}

    keys: Report = {"problem": "queens", "n": 4, "noise": np.array([0.5, 2]), "trials": 3}
    with pytest.warns(UserWarning, match="no column has lost;") as warnings:
        results = lasvegas.run(count, cost="flips", metrics=["kept"], solutions=True, **keys)
    assert [warning.filename for warning in warnings] == [__file__]
    assert results.summary.mean_flips.tolist() == [0.5, 2]
    assert set(results.trials.solution) == {"1 3 0 2"}


def test_what_a_generator_yields_before_its_limit_is_its_curve() -> None:
    def descend(seed: int, pause: float) -> Iterator[Report]:
        yield from ({"steps": step, "length": 9 - step} for step in range(3))
        time.sleep(pause)
        return {"length": 1}  # type: ignore[return-value]

    results = lasvegas.run(descend, pause=[0, 60], minimize="length", max_seconds=1, trials=1)
    assert results.trials.outcome.tolist() == ["solved", "max_seconds"]
    assert results.curves.value.tolist() == [9, 8, 7, 1, 9, 8, 7]


@pytest.mark.parametrize(("trials", "exit_code"), [(5, 2), (7, 1)])
def test_an_exception_comes_with_its_traceback(trials: int, exit_code: int) -> None:
    def divide(trial: int) -> Report:
        return {"steps": 1 // (trial < trials - 5)}

    with pytest.raises(lasvegas.Error) as caught:
        lasvegas.run(divide, trials=trials)
    message = str(caught.value)
    assert message.count("ZeroDivisionError") == 1
    assert "1 // (trial < trials - 5)" in message
    assert "worker.py" not in message
    assert caught.value.exit_code == exit_code


@pytest.mark.parametrize(
    ("algorithms", "keys", "message"),
    [
        ("queens-aneal", {"n": 8}, "^unknown algorithm `queens-aneal`; did you mean"),
        ("queens-anneal", {"n": 8, "check": "x"}, "check is a key of a command"),
        (lambda seed: None, {}, "name each in a dict"),
        ({"f": lambda noise: None}, {}, "f needs a value for noise"),
        ({"f": lambda noise=0: None}, {"nose": 1}, "^unknown key `nose`"),
        ({"f": lambda: 12}, {"trials": 1}, "12, which is no report"),
        ({"f": functools.partial(next, (it for it in "ab"))}, {}, "f cannot be"),
        ("absent.toml", {}, "no such file"),
        ("absent.toml", {"n": 8}, "n cannot be given with an experiment file"),
        (12, {}, "12 is no function, name or command"),
        ([], {}, "nothing to run"),
    ],
)
def test_a_mistake_is_named(algorithms: Any, keys: Report, message: str) -> None:
    with pytest.raises(lasvegas.Error, match=message):
        lasvegas.run(algorithms, **keys)


@pytest.mark.usefixtures("python_on_path")
def test_a_file_and_its_keys_give_the_same_rows() -> None:
    Path("echo.py").write_text("import sys; print('took', sum(map(int, sys.argv[1:])) % 9)")
    Path("mine.toml").write_text(
        "seed = 4\n[[program]]\ncommand = 'python echo.py {seed} {k}'\n"
        "read = { steps = 'took (.*)' }\n[[case]]\nalgorithm = 'echo-py'\nk = [1, 2]\n"
    )
    keys: Report = {"read": {"steps": "took (.*)"}, "k": [1, 2], "seed": 4, "trials": 5}
    tables = [
        lasvegas.run("mine.toml", trials=5).trials,
        lasvegas.run(f"python .{os.sep}echo.py {{seed}} {{k}}", out="a", **keys).trials,
        lasvegas.run(command=["python", "echo.py", "{seed}", "{k}"], out="b", **keys).trials,
    ]
    first, *others = (table[["case", "trial", "steps"]] for table in tables)
    assert len(first) == 10
    assert all(first.equals(other) for other in others)


SCRIPT = """
import dataclasses, enum, functools, lasvegas, numpy
SIZES, TABLE, UNUSED = {"a", "b", "c"}, numpy.arange(3), 1
class Mode(enum.Enum): FAST = 1
@dataclasses.dataclass
class Board:
    size: int = 2
    @property
    def area(self): return self.size * self.size
@functools.cache
def depth(k): return 0 if k == 0 else 1 + depth(k - 1)
BOARD = Board(3)
def walk(seed, extra=0):
    return {"steps": sum(depth(2) for _ in SIZES) + BOARD.area + TABLE.sum() + Mode.FAST.value}
print(lasvegas.run(walk, trials=2, threads=1).trials.steps.tolist())
"""


def test_a_folder_takes_the_same_function_from_another_process_and_refuses_a_changed_one() -> None:
    assert python(SCRIPT).stdout == "[19, 19]\n"
    same = SCRIPT.replace("3), 1", "3), 2\n# A comment.\n").replace("trials=2", "trials=3")
    assert python(same).stdout == "[19, 19, 19]\n"
    assert "rows of walk, which has changed" in python(SCRIPT.replace("1 + d", "2 + d")).stderr
    assert {path.suffix for path in Path("results").rglob("*.*")} == {".csv", ".json"}


def test_a_change_of_anything_that_a_function_uses_changes_its_fingerprint() -> None:
    from lasvegas._fingerprint import Fingerprint

    def fingerprint(source: str) -> str:
        names: Report = {"__name__": "__main__"}
        exec(source.partition("print")[0], names)  # noqa: S102
        return Fingerprint(names["walk"]).hash

    changes = [('"c"', '"d"'), ("arange(3)", "arange(4)"), ("FAST = 1", "FAST = 2")]
    changes += [("size * self", "size + self"), ("Board(3)", "Board(4)"), ("extra=0", "extra=1")]
    hashes = {fingerprint(SCRIPT.replace(*change)) for change in changes}
    assert len(hashes | {fingerprint(SCRIPT), fingerprint(SCRIPT)}) == len(changes) + 1


def test_an_imported_function_is_found_on_the_callers_path_and_known_by_its_file(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    module = Path("lib/walks.py").absolute()
    module.parent.mkdir()
    module.write_text("K = 3\ndef walk(seed): return {'steps': K}\n")
    monkeypatch.syspath_prepend(module.parent)
    walk = importlib.import_module("walks").walk
    assert lasvegas.run(walk, trials=1).trials.steps.tolist() == [3]
    module.write_text(module.read_text().replace("3", "4"))
    with pytest.raises(lasvegas.Error, match="has changed"):
        lasvegas.run(walk, trials=1)


def test_the_worker_serves_a_modules_function_without_pandas() -> None:
    Path("mine.py").write_text(
        "import sys\n"
        "def f(seed, k, flag=0): return {'got': [seed, k, flag], 'has': 'pandas' in sys.modules}"
    )
    command = [sys.executable, "-m", "lasvegas.worker", "mine:f"]
    requests = "7 0.5\n8 flag=true k=a\n9\tb c\n"
    done = subprocess.run(command, input=requests, capture_output=True, text=True, check=True)
    lines = done.stdout.splitlines()
    assert (lines[::2], done.stderr) == (["lasvegas: ready"] * 4, "")
    wanted = [[7, 0.5, 0], [8, "a", True], [9, "b c", 0]]
    assert list(map(json.loads, lines[1::2])) == [{"got": it, "has": False} for it in wanted]


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_run_ends_with_its_caller_and_the_same_call_goes_on(is_killed: bool) -> None:
    source = """if True:
        import _thread, lasvegas, os, signal, threading, time
        def interrupt():
            while not os.path.exists("interrupt"):
                time.sleep(0.01)
            os.remove("interrupt")
            _thread.interrupt_main() if os.name == "nt" else os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt, daemon=True).start()
        def slow(trial):
            while trial == 5 and not os.path.exists("go"):
                open("waits", "w").close()
                time.sleep(0.01)
            return {"steps": trial}
        print(lasvegas.run(slow, trials=8, threads=1).trials.steps.tolist())
    """

    def wait_until(condition: Any) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    variables = os.environ | {"TMPDIR": str(Path.cwd())}
    command = [sys.executable, "-c", source]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as caller:
        wait_until(Path("waits").exists)
        if is_killed:
            caller.kill()
        else:
            Path("interrupt").touch()
        assert caller.communicate()[1].endswith("KeyboardInterrupt\n") != is_killed
    wait_until(lambda: not Path("results/slow/.lasvegas.lock").exists())
    assert lasvegas.load("results/slow").summary.trials.tolist() == [5]
    Path("go").touch()
    assert python(source).stdout == f"{list(range(8))}\n"


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_bar_that_is_erased() -> None:
    source = "import lasvegas, time; lasvegas.run({'nap': lambda: time.sleep(0.2)}, trials=4)"
    ours, theirs = os.openpty()
    subprocess.run([sys.executable, "-c", source], stderr=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    assert "░ nap: " in shown
    assert "\r\x1b[K" in shown.rpartition("░")[2]
