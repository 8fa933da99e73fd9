"""From the arguments of `run` to an experiment file, and from that to a result folder."""

from __future__ import annotations

import functools
import os
import re
import tempfile
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._command import WINDOWS, Error, call, flags, split
from ._display import Display
from ._function import Function, Served, folded, variables_for_workers
from ._results import Results

StrPath = str | os.PathLike[str]
Algorithm = Function | str
Algorithms = Algorithm | StrPath | Sequence[Algorithm] | Mapping[str, Algorithm]
Table = dict[str, Any]

# Where each keyword argument goes. Any other is a setting of the cases.
FLAGS = ("trials", "seed", "threads", "kernel", "device", "shard", "timing", "solutions", "curves")
FLAGS += ("keep_output", "retry_crashed", "force", "quiet")  # type: ignore[assignment]
OF_THE_FILE = ("cost", "minimize", "maximize", "best_known", "claim", "enumeration")
OF_ANY_PROGRAM = ("problem", "check", "max_memory")
OF_A_COMMAND = ("input", "worker", "read", "solved_exit_codes", "gave_up_exit_codes")
# What any report may hold, and the metrics that built-in algorithms have too.
REPORTED = {"tries", "restarts", "steps", "state_changes", "solved", "solution"}
STANDARD_METRICS = {"evaluations", "best_h"}


def run(
    algorithms: Algorithms = (),
    *,
    out: StrPath | None = None,
    parameters: Mapping[str, object] | None = None,
    **keys: Any,
) -> Results:
    """Runs the trials that the folder `out` still lacks, on all cores, and returns its results.

    Args:
        algorithms: An experiment file; or a function, a built-in algorithm's name or a command;
            or a list of those; or a dict of names to them. A function is passed `seed` and the
            settings that its signature names. It returns a dict like
            `{"steps": 12, "solution": rows}`, or yields such dicts as it goes.
        out: The result folder. By default `results/NAME`, after the first algorithm or the file.
        parameters: Settings whose names have another meaning here, such as `cost` or `out`.
        **keys: The keys of an experiment file and the flags of `lasvegas run`, such as `n`,
            `instance`, `max_seconds`, `problem`, `trials`, `seed`, `cost`, `minimize`, `metrics`,
            `threads` and `force`. Any other is a parameter. A list of values is a sweep.

    Raises:
        Error: With the command's message, and the traceback if a function raised an exception.
        KeyboardInterrupt: After the finished trials are saved. The same call goes on from there.
    """
    with Display(bool(keys.get("quiet"))) as display:
        if is_file(algorithms):
            return run_file(Path(algorithms), out, {**keys, **(parameters or {})}, display)  # type: ignore[arg-type]
        experiment = Experiment.of(algorithms, keys, parameters or {})
        out = out or default_out(experiment.names[0], keys)
        experiment.run([experiment.settings], out, display)
        return Results(out)


def is_file(algorithms: object) -> bool:
    is_name = isinstance(algorithms, str) and algorithms.lower().endswith(".toml")
    return isinstance(algorithms, os.PathLike) or (is_name and "{" not in str(algorithms))


def default_out(name: str, keys: Table) -> Path:
    shard = f"-shard-{keys['shard']}".replace("/", "-of-") if keys.get("shard") else ""
    return Path("results", name + shard)


def run_file(file: Path, out: StrPath | None, keys: Table, display: Display) -> Results:
    if others := sorted(keys.keys() - {*FLAGS, "metrics", "minimize", "maximize"}):
        raise Error(f"{others[0]} cannot be given with an experiment file; put it in {file}")
    out = out or default_out(file.stem, keys)
    call(["run", *flags({**keys, "out": os.fspath(out)}), "--", str(file)], display)
    return Results(out)


@dataclass
class Experiment:
    """The parts of an experiment file, with the flags and the functions that go with it."""

    names: list[str]
    settings: Table
    # The file's keys but for its cases.
    document: Table
    options: Table
    # Where programs run, and where relative paths start.
    folder: Path = field(default_factory=Path.cwd)
    functions: list[Served] = field(default_factory=list)
    known_keys: frozenset[str] | None = None
    has_warned: bool = False

    @classmethod
    def of(
        cls,
        algorithms: object,
        keys: Table,
        parameters: Mapping[str, object],
        tuned: Collection[str] = (),
    ) -> Experiment:
        """`tuned` names the settings that only later calls of `run` will give."""
        keys = dict(keys)

        def take(names: Iterable[str]) -> Table:
            taken = {name: keys.pop(name, None) for name in names}
            return {name: value for name, value in taken.items() if value is not None}

        options, document = take(FLAGS), take(OF_THE_FILE)
        shared, of_commands = take(OF_ANY_PROGRAM), take(OF_A_COMMAND)
        entries = named(algorithms, keys.pop("command", None), keys.pop("name", None))
        metrics = keys.pop("metrics", None) or []
        declared = [] if metrics is True else [folded(name) for name in listed(metrics)]
        options["metrics"] = metrics is True or not STANDARD_METRICS.isdisjoint(declared)
        cost = folded(document.get("cost", "steps"))
        declared += [] if cost in ("steps", "seconds", "cpu_seconds") else [cost]
        # To a function None is a value like any other, but no size, file or limit is None.
        settings = {**take(("n", "instance", "max_tries", "max_steps", "max_seconds")), **keys}
        self = cls(list(entries), {**settings, **parameters}, document, options)

        for name, algorithm in entries.items():
            if callable(algorithm):
                self.functions.append(Served(name, algorithm, [*self.settings, *tuned]))
                program = self.functions[-1].program()
            elif is_command(algorithm):
                program = {"command": algorithm, **of_commands}
            else:
                continue
            program = {"name": name, **program, **shared, "metrics": declared}
            document.setdefault("program", []).append(program)
        programs = len(document.get("program", []))
        unused = [*(shared.keys() - {"problem"} if programs == 0 else [])]
        unused += of_commands if programs == len(self.functions) else []
        if unused:
            remedy = f"for a parameter of that name, pass parameters={{{unused[0]!r}: VALUE}}"
            raise Error(f"{unused[0]} is a key of a command, and there is none; {remedy}")

        objective = [folded(document[key]) for key in ("minimize", "maximize") if key in document]
        known = REPORTED.union(declared, objective)
        if options["metrics"] or objective or options.get("curves"):
            known |= STANDARD_METRICS
        # A checker reads the whole report.
        self.known_keys = None if "check" in shared else frozenset(known)
        return self

    def run(self, cases: list[Table], out: StrPath, display: Display, **options: object) -> None:
        """Runs each algorithm with each of these settings. `options` override its own flags."""
        import tomli_w

        sweeps = [{key: listed(value) for key, value in case.items()} for case in cases]
        tables = [
            {"algorithm": self.names, **{key: list(map(str, sweep[key])) for key in sweep}}
            for sweep in sweeps
        ]
        # The file lies elsewhere than its programs, as does the copy that `slurm` submits.
        document = {**self.document, "case": tables, "submitted": {"folder": self.folder}}
        with tempfile.TemporaryDirectory(prefix="lasvegas-") as temporary:
            exchange = Path(temporary)
            file = exchange / "experiment.toml"
            file.write_text(tomli_w.dumps(for_toml(document)), encoding="utf-8")
            for function in self.functions:
                function.hand_over(exchange, sweeps, self.known_keys)
            variables = variables_for_workers(exchange)
            options = {**self.options, **options, "out": os.fspath(out)}
            try:
                call(["run", *flags(options), str(file)], display, variables=variables)
            except Error as error:
                raise Error(self.explained(str(error), file), error.exit_code) from None
            self.warn_of_unknown_keys(exchange)

    def explained(self, message: str, file: Path) -> str:
        """The command's message, less the lines of a file that the caller never saw."""
        message = re.sub(rf"{re.escape(str(file))}(:\d+)?: ", "", message)
        for function in self.functions:
            name, traceback = function.name, file.with_name(f"{function.name}.traceback")
            earlier = re.search(rf"lasvegas\.worker {re.escape(name)}@(\w+)", message)
            if earlier and earlier[1] != function.fingerprint.hash:
                return (
                    f"the folder has rows of {name}, which has changed since, or something that it"
                    " uses has; pass another `out`, or force=True to start the folder afresh"
                )
            if traceback.exists() and "Traceback (most recent" not in message:
                message += f"\n\n{name} raised this:\n{traceback.read_text('utf-8').rstrip()}"
        return message

    def warn_of_unknown_keys(self, exchange: Path) -> None:
        files = exchange.glob("*.unknown")
        keys = sorted({key for file in files for key in file.read_text("utf-8").splitlines()})
        if keys and not self.has_warned:
            self.has_warned = True
            remedy = f"to keep a number, name it, as in metrics={keys!r}"
            warnings.warn(f"no column has {', '.join(keys)}; {remedy}", stacklevel=4)


def named(algorithms: object, command: object, name: str | None) -> dict[str, Any]:
    """Each algorithm by the name that its cases have. `name` is that of the first."""
    if isinstance(algorithms, Mapping):
        pairs = list(algorithms.items())
    else:
        pairs = [(None, algorithm) for algorithm in listed(algorithms)]
    if command is not None:
        pairs.insert(0, (None, split(command) if isinstance(command, str) else command))
    if not pairs:
        raise Error("there is nothing to run; give a function, a name, a command or a file")
    entries: dict[str, Any] = {}
    for given, algorithm in [(name or pairs[0][0], pairs[0][1]), *pairs[1:]]:
        if not callable(algorithm) and not is_command(algorithm):
            given = algorithm
        if not isinstance(given := given or name_of(algorithm), str):
            raise Error(f"{algorithm!r} is no function, name or command; give one of those")
        if not re.fullmatch(r"[\w-]+", given) or given in entries:
            remedy = "name each in a dict, as in {'greedy': lambda seed: ...}"
            raise Error(f"{given!r} cannot name an algorithm, or names two; {remedy}")
        entries[given] = algorithm
    return entries


def is_command(algorithm: object) -> bool:
    """Whether it is a list of arguments, or text that could be no algorithm's name."""
    if isinstance(algorithm, str):
        return re.search(r"[\s/\\{]", algorithm.strip()) is not None
    return isinstance(algorithm, list | tuple) and len(algorithm) > 0


def name_of(algorithm: Any) -> str:
    while isinstance(algorithm, functools.partial):
        algorithm = algorithm.func
    if callable(algorithm):
        return str(getattr(algorithm, "__name__", type(algorithm).__name__))
    # As the command names a program: after its first word that is a file, or else its first.
    words = split(algorithm) if isinstance(algorithm, str) else list(map(str, algorithm))
    is_exe = WINDOWS and Path(f"{words[0]}.exe").is_file()
    word = words[0] if is_exe else next(filter(os.path.isfile, words), words[0])
    return re.sub(r"[^a-z0-9_-]", "-", Path(word).name.lower()).strip("-_")


def listed(value: object) -> list[Any]:
    """The values of a sweep: those of a list, a range or an array, or else the one."""
    is_one = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)  # type: ignore[call-overload]


def for_toml(value: object) -> Any:
    """The reader of experiment files takes any number, truth value or path as text."""
    if isinstance(value, Mapping):
        return {str(key): for_toml(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(for_toml, value))
    return value if isinstance(value, bool) else str(value)
