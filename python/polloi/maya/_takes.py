"""A solver's numbered simulations."""

from dataclasses import dataclass
from pathlib import Path

from ._scene import call, chosen
from ._values import rows


@dataclass(frozen=True)
class Take:
    """One simulation. Its `state` is `shown`, `kept` or `missing`."""

    number: int
    state: str
    file: Path
    summary: str
    note: str


def takes(*, solver: str | None = None) -> list[Take]:
    """A solver's takes, oldest first."""
    table = rows(call("polloiTake", solver=chosen("solver", solver)), 5)
    return [Take(int(row[0]), row[1], Path(row[2]), row[3], row[4]) for row in table]


def show_take(number: int, *, solver: str | None = None) -> None:
    """Brings a take back, under the cache's layers. The scene's other nodes stay as they are."""
    call("polloiTake", show=number, solver=chosen("solver", solver))


def note_take(number: int, note: str, *, solver: str | None = None) -> None:
    """Gives a take a note, such as who approved it."""
    call("polloiTake", note=(number, note), solver=chosen("solver", solver))
