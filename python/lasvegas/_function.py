"""A Python function as a program: what the caller hands to its workers, and hears back."""

from __future__ import annotations

import functools
import inspect
import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from ._command import WINDOWS, Error
from ._fingerprint import Fingerprint

Function = Callable[..., object]

# The placeholders that each trial sets, and those that limit it.
OF_A_TRIAL = ("seed", "trial", "scratch")
LIMITS = ("max_tries", "max_steps", "max_seconds")
# The variable that names the caller's temporary folder. For each function it holds NAME.pickle,
# and workers add NAME.traceback and NAME.unknown, the keys that have no column.
EXCHANGE = "LASVEGAS_EXCHANGE"


@dataclass(frozen=True)
class Parcel:
    """All that a worker needs. The pickles inside can be loaded only once `path` is set."""

    path: list[str]
    function: bytes
    # For each argument, the caller's own values, by `number_or_word` of their text.
    values: bytes
    # The keys of a report that have a use, or None if any may have.
    known_keys: frozenset[str] | None
    files: dict[str, str]
    # For tracebacks, since a notebook's cells are in no file.
    lines: dict[str, list[str]]


class Served:
    """A function as it was when this was made, with the settings that it is to be passed."""

    def __init__(self, name: str, function: Function, settings: Collection[str]) -> None:
        self.name = name
        self.pickle = pickled(function, name)
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError as error:
            raise Error(f"{name} cannot be inspected: {error}; call it from a function") from None
        named = [it for it in parameters if it.kind not in (it.VAR_KEYWORD, it.VAR_POSITIONAL)]
        self.defaults = {it.name: it.default for it in named if it.default is not it.empty}
        self.arguments = [it.name for it in named if it.name in (*OF_A_TRIAL, *settings)]
        if any(it.kind is it.VAR_KEYWORD for it in parameters):
            self.arguments += [it for it in ("seed", *settings) if it not in self.arguments]
        for it in named:
            if it.name not in self.arguments and it.name not in self.defaults:
                remedy = f"pass {it.name}=VALUE, or parameters={{{it.name!r}: VALUE}}"
                raise Error(f"{name} needs a value for {it.name}; {remedy}")
        self.fingerprint = Fingerprint(function)

    def program(self) -> dict[str, object]:
        """Its `[[program]]`. A folder refuses another command, and so another fingerprint."""
        arguments = ["-m", "lasvegas.worker", f"{self.name}@{self.fingerprint.hash}"]
        # The interpreter's path stays out of the command, so that an environment may move.
        python = ["sh", "-c", 'exec "$LASVEGAS_PYTHON" "$@"', "python"]
        return {
            "command": [*(["python"] if WINDOWS else python), *arguments],
            "worker": True,
            "input": "".join(f"{name}={{{name}}}\t" for name in self.arguments) or "\t",
        }

    def hand_over(
        self,
        exchange: Path,
        cases: Iterable[Mapping[str, list[Any]]],
        known_keys: frozenset[str] | None,
    ) -> None:
        values: dict[str, dict[object, object]] = {name: {} for name in self.arguments}
        for case in cases:
            for name in values.keys() & case.keys():
                for value in case[name]:
                    other = values[name].setdefault(number_or_word(str(value)), value)
                    if other is not value and other != value:
                        cause = f"{name}={other!r} and {name}={value!r} would have one label"
                        raise Error(f"{cause}; give only one of them")
        parcel = Parcel(
            path=sys.path,
            function=self.pickle,
            values=pickled(values, self.name),
            known_keys=known_keys,
            files=self.fingerprint.files,
            lines={source: linecache.getlines(source) for source in self.fingerprint.sources},
        )
        (exchange / f"{self.name}.pickle").write_bytes(pickle.dumps(parcel))


def variables_for_workers(exchange: Path) -> dict[str, str]:
    variables = {EXCHANGE: str(exchange), "LASVEGAS_PYTHON": sys.executable}
    # Without it, each worker would go through a set of strings in an order of its own.
    variables["PYTHONHASHSEED"] = os.environ.get("PYTHONHASHSEED", "0")
    if WINDOWS:
        # There is no shell to read LASVEGAS_PYTHON, so `python` must be this interpreter.
        variables["PATH"] = f"{Path(sys.executable).parent};{os.environ.get('PATH', '')}"
    return variables


def number_or_word(text: str) -> int | float | str:
    """The same for a value's text here and in a request, where `1e-05` is `0.00001`."""
    if text[-1:].isdigit():
        try:
            return int(text) if text.lstrip("-").isdigit() else float(text)
        except ValueError:
            pass
    return text


def pickled(value: object, name: str) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> object:
            # A function under `functools.cache` pickles as its name, which no worker could find.
            if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
                return cached, (value.__wrapped__, value.cache_parameters())
            # cloudpickle would drop the name of the code's file, which a traceback needs.
            if isinstance(value, CodeType):
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    file = io.BytesIO()
    try:
        Pickler(file).dump(value)
    except (pickle.PicklingError, TypeError) as error:
        remedy = "make that object inside the function, or move both to a module"
        raise Error(f"{name} cannot be sent to its workers: {error}; {remedy}") from error
    return file.getvalue()


def cached(function: Function, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def folded(key: str) -> str:
    """A report's key as the command reads it."""
    return key.strip().lower().replace(" ", "_").replace("-", "_")
