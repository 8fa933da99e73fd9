"""The parts of a case's label, and the look that a case keeps in every figure."""

from __future__ import annotations

PUZZLES = ("magic", "queens")


def without(label: str, keys: tuple[str, ...]) -> str:
    """A case's label, less these settings."""
    return "+".join(part for part in label.split("+") if part.partition("=")[0] not in keys)


def only(label: str, keys: tuple[str, ...]) -> str:
    return "+".join(part for part in label.split("+") if part.partition("=")[0] in keys)


def problem(label: str) -> str:
    """The puzzle that starts a built-in algorithm's name. The CSVs name no other problem."""
    start = label.partition("-")[0]
    return start if start in PUZZLES else "cases"


class Looks:
    """Numbers the cases of each problem in the order in which they are first asked for."""

    def __init__(self) -> None:
        self.known: dict[str, dict[str, int]] = {}

    def of(self, label: str) -> int:
        """The same number at every size and on every instance."""
        rivals = self.known.setdefault(problem(label), {})
        return rivals.setdefault(without(label, ("n", "instance")), len(rivals))
