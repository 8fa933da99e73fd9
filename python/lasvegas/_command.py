"""Finds the `lasvegas` command, calls it, and turns its failures into exceptions."""

from __future__ import annotations

import functools
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import IO

from ._display import Display

# With LASVEGAS_WATCHED set, src/cli/progress.rs starts each line of progress with this.
PROGRESS = "progress\t"
INTERRUPTED = 128 + signal.SIGINT
WINDOWS = os.name == "nt"
# On Windows, under an editor that has no console, each call would open a window.
NO_WINDOW = 0
if sys.platform == "win32":
    NO_WINDOW = subprocess.CREATE_NO_WINDOW


class Error(Exception):
    """A failure, with a message that names the cause and the remedy.

    `exit_code` is the command's: 1 if a run finished but has wrong or crashed trials, whose rows
    `load` can read; 2 for bad input; 3 if the system failed.
    """

    def __init__(self, message: str, exit_code: int = 2) -> None:
        super().__init__(message)
        self.exit_code = exit_code


Error.__module__ = "lasvegas"  # The name that a traceback shows.


def executable() -> str:
    """The command that the variable LASVEGAS names, or else the one that this wheel installed."""
    return os.environ.get("LASVEGAS") or installed()


@functools.cache
def installed() -> str:
    from importlib import metadata  # Slow to import, and no worker needs it.

    for distribution in metadata.distributions(name="lasvegas-harness"):
        for file in distribution.files or []:
            if file.name in ("lasvegas", "lasvegas.exe"):
                return os.path.normpath(file.locate())
    raise Error("the command is missing; install lasvegas-harness, or set LASVEGAS to its path", 3)


def flags(options: Mapping[str, object]) -> list[str]:
    """`start_cost=2` is `--start-cost=2`, and True is a flag alone. False and None are none."""
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def split(command: str) -> list[str]:
    """The arguments of a command, as lasvegas reads them: on Windows a backslash is no escape."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if WINDOWS else "\\"
    return list(words)


def call(
    arguments: Iterable[str],
    display: Display,
    stdout: IO[bytes] | int = subprocess.DEVNULL,
    variables: Mapping[str, str] | None = None,
) -> None:
    """Runs the command to its end. It is stopped, and waited for, before any exception leaves."""
    with subprocess.Popen(
        [executable(), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, **(variables or {}), "LASVEGAS_WATCHED": "1"},
        encoding="utf-8",
        errors="replace",
        creationflags=NO_WINDOW,
    ) as process:
        assert process.stderr is not None
        try:
            message = relay(process.stderr, display)
        except BaseException:
            # An interrupt may have reached only Python. The command saves its rows, and ends.
            if WINDOWS:
                # Any signal would kill it. It takes a closed pipe for Ctrl-C.
                process.stderr.close()
            else:
                process.send_signal(signal.SIGINT)
                relay(process.stderr, display)
            process.wait()
            raise
    if process.returncode in (INTERRUPTED, -signal.SIGINT):
        raise KeyboardInterrupt
    if process.returncode != 0:
        raise Error(message or f"lasvegas ended with {process.returncode}", process.returncode)


def relay(lines: Iterable[str], display: Display) -> str:
    """Shows the command's progress and notes, and returns its error, which is its last message."""
    error = ""
    for line in lines:
        if error or line.startswith("error: "):
            error += line
        elif line.startswith(PROGRESS):
            _, fraction, status = line.rstrip().split("\t", 2)
            display.progress_of_command(float(fraction), status)
        else:
            display.note(line.rstrip())
    return error.removeprefix("error: ").rstrip()
