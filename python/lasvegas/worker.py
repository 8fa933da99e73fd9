"""Serves a Python function to lasvegas as a worker: `python -m lasvegas.worker MODULE:FUNCTION`.

A request is a line of the function's arguments, in its order or as NAME=VALUE. They are separated
by tabs if the line has any, and else by spaces. The answer is a line of JSON for each report that
the function returns or yields. `lasvegas.run` starts this with NAME@HASH, for a pickled function.
"""

from __future__ import annotations

import contextlib
import inspect
import io
import json
import linecache
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, SupportsFloat

from ._command import WINDOWS
from ._fingerprint import hash_of_file
from ._function import EXCHANGE, Function, Parcel, folded, number_or_word

READY = b"lasvegas: ready\n"
PATHS = ("instance", "scratch")
WORDS: dict[object, object] = {"True": True, "true": True, "False": False, "false": False}
WORDS["None"] = None


class Worker:
    def __init__(self, function: Function) -> None:
        self.function = function
        parameters = inspect.signature(function).parameters.values()
        self.order = [it.name for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD]
        self.unnamed = [it.name for it in parameters if it.kind is it.POSITIONAL_ONLY]
        self.encode = json.JSONEncoder(default=plain).encode

    def serve(self, requests: BinaryIO, answers: BinaryIO) -> None:
        answers.write(READY)
        answers.flush()
        for request in requests:
            arguments = self.arguments(request.decode().rstrip("\r\n"))
            unnamed = [arguments.pop(name) for name in self.unnamed if name in arguments]
            result = self.function(*unnamed, **arguments)
            if isinstance(result, Iterator):
                for report in with_returned(result):
                    answers.write(self.line(report))
                    answers.flush()
                result = None
            sys.stderr.flush()
            answers.write(self.line(result) + READY)
            answers.flush()

    def arguments(self, request: str) -> dict[str, object]:
        words = request.split("\t" if "\t" in request else None)
        arguments = {}
        for place, word in enumerate(filter(None, words)):
            name, equals, text = word.partition("=")
            if not (equals and name.isidentifier()):
                if place >= len(self.order):
                    raise TypeError(
                        f"the request {request!r} has more values than the function has arguments;"
                        " correct `input`, and separate its values by tabs if one has spaces"
                    )
                name, text = self.order[place], word
            arguments[name] = self.value(name, text)
        return arguments

    def value(self, name: str, text: str) -> object:
        if name in PATHS:
            return text
        value = number_or_word(text)
        return WORDS.get(value, value)

    def line(self, report: object) -> bytes:
        if report is None:
            return b""
        if not isinstance(report, Mapping):
            raise TypeError(
                f"the function gave {report!r:.60}, which is no report;"
                " return or yield a dict, like {'steps': 12, 'solution': rows}"
            )
        self.look_at(report)
        return f"{self.encode(dict(report))}\n".encode()

    def look_at(self, report: Mapping[object, object]) -> None:
        """Only a caller in Python can be told of keys that have no column."""


class WorkerOfCaller(Worker):
    """Serves a function that `lasvegas.run` has left in its temporary folder."""

    def __init__(self, stem: Path) -> None:
        parcel: Parcel = pickle.loads(stem.with_suffix(".pickle").read_bytes())
        sys.path[:] = parcel.path
        for source, lines in parcel.lines.items():
            linecache.cache[source] = (0, None, lines, source)
        for path, digest in parcel.files.items():
            if hash_of_file(path) != digest:
                raise ImportError(f"{path} has changed during the run; restore it")
        super().__init__(pickle.loads(parcel.function))
        self.values: dict[str, dict[object, object]] = pickle.loads(parcel.values)
        self.gives_paths = any(
            isinstance(it, Path) for it in self.values.get("instance", {}).values()
        )
        self.known_keys = parcel.known_keys
        self.keys_seen: set[object] = set()
        self.stem = stem

    def value(self, name: str, text: str) -> object:
        if name in PATHS:
            return Path(text) if self.gives_paths and name == "instance" else text
        value = number_or_word(text)
        return self.values[name].get(value, value)

    def look_at(self, report: Mapping[object, object]) -> None:
        if self.known_keys is None or self.keys_seen.issuperset(report):
            return
        with self.stem.with_suffix(".unknown").open("a", encoding="utf-8") as file:
            for key in report.keys() - self.keys_seen:
                if folded(str(key)) not in self.known_keys:
                    print(key, file=file)
        self.keys_seen.update(report)


def with_returned(reports: Iterator[object]) -> Generator[object]:
    """What a generator yields, and then what it returns."""
    yield (yield from reports)  # type: ignore[func-returns-value]


def plain(value: Any) -> object:
    """What JSON can hold, for NumPy's numbers and arrays and for anything else that it cannot."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, SupportsFloat):
        return float(value)
    return list(value) if isinstance(value, Iterable) else str(value)


def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the protocol. All that Python or C prints goes to the log."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, answers


def main(arguments: list[str]) -> int:
    target = arguments[0] if len(arguments) == 1 else ""
    name, is_pickled, _ = target.partition("@")
    stem = Path(os.environ[EXCHANGE], name) if is_pickled and EXCHANGE in os.environ else None
    if stem is None and ":" not in target:
        print("usage: python -m lasvegas.worker MODULE:FUNCTION", file=sys.stderr)
        return 2
    streams = take_streams()
    if WINDOWS:
        # Ctrl-C stands for SIGTERM, and so ends the worker at once, even in a long call into C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if isinstance(sys.stderr, io.TextIOWrapper):
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        (WorkerOfCaller(stem) if stem else Worker(pkgutil.resolve_name(target))).serve(*streams)
    except Exception as error:  # noqa: BLE001
        failure = traceback.TracebackException.from_exception(error)
        failure.stack[:] = [frame for frame in failure.stack if frame.filename != __file__]
        text = "".join(failure.format())
        print(text, end="", file=sys.stderr)
        if stem:
            # Several workers may fail at once, and each must replace the file whole.
            own = stem.with_suffix(f".{os.getpid()}")
            own.write_text(text, encoding="utf-8", errors="replace")
            # Windows refuses while another is at it, and one traceback is enough.
            with contextlib.suppress(PermissionError):
                own.replace(stem.with_suffix(".traceback"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
