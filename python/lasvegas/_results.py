"""A result folder as DataFrames, as a report and as a page."""

from __future__ import annotations

import html
import io
import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._command import Error, call, flags
from ._display import Display

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """A result folder, at `path`. Each table is read at its first use.

    `print` gives the text of `lasvegas report`, and a notebook shows its page.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        if not (self.path / "run.json").is_file():
            raise Error(f"{path} is not a result folder: it has no run.json; check the path")

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial, with its case's settings: the table of `lasvegas export trials`."""
        return read_table(self._output("export", "trials"))

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row for each improvement of each trial: the table of `lasvegas export curves`."""
        return read_table(self._output("export", "curves"))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each case, with estimates and their intervals: summary.csv."""
        return read_table((self.path / "summary.csv").read_bytes())

    def report(self, **options: object) -> dict[str, Any]:
        """The JSON of `lasvegas report`. Options are its flags, as in `report(cost="seconds")`."""
        report: dict[str, Any] = json.loads(self._report("json", options))
        return report

    def page(self, **options: object) -> str:
        """The report as a page of HTML with figures, which needs no other file."""
        return self._report("html", options)

    def __str__(self) -> str:
        return self._report("text", {}).rstrip()

    def __repr__(self) -> str:
        return f"lasvegas.load({self._name()!r})"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        style = "width: 100%; height: 40rem; border: 0; resize: vertical"
        # Without a base of its own, a link within the page would load the notebook into the frame.
        page = self.page().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'

    def _name(self) -> str:
        """The path as tables and reports show it: from the current folder, if it lies there."""
        here = Path.cwd()
        return str(self.path.relative_to(here) if self.path.is_relative_to(here) else self.path)

    def _report(self, form: str, options: dict[str, object]) -> str:
        return self._output("report", *flags({**options, "format": form})).decode()

    def _output(self, *arguments: str) -> bytes:
        with tempfile.TemporaryFile() as output, Display(quiet=True) as display:
            call([*arguments, "--", self._name()], display, output)
            output.seek(0)
            return output.read()


def load(path: str | os.PathLike[str]) -> Results:
    """The results in a folder that any release of lasvegas wrote, finished or not."""
    return Results(path)


def read_table(csv: bytes) -> pd.DataFrame:
    import pandas as pd

    # Only an empty cell is missing: `None` and `NA` can be a parameter's values.
    return pd.read_csv(
        io.BytesIO(csv),
        keep_default_na=False,
        na_values=[""],
        dtype={"case": str, "instance": str, "solution": str},
        low_memory=False,
    )
