"""Building, loading, saving and simulating a shot."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from . import _arguments, _results, _values
from ._arguments import File
from ._crowd import Crowd
from ._job import Job, Progress
from ._native import native
from ._results import Route
from ._settings import _ShotSettings

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from . import _polloi


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Shot(_ShotSettings):
    """A shot as it is written, with the names of the shot file. A setting that is None is left out.

    Each heading such as `[[agent_type]]` is a list of a class such as `AgentType`. Nothing is
    checked until the shot is saved or simulated. Shots are equal if their settings would be written
    alike, wherever their `file` is.
    """

    file: Path | None = dataclasses.field(default=None, compare=False)
    """The file beside which its relative paths are found. With None, the current folder."""

    @classmethod
    def load(cls, file: File) -> Shot:
        """Reads a shot file, and none of the files that it names."""
        return cls(file=Path(file).absolute(), **_values.keywords(cls, native.load(file)))

    def save(self, file: File) -> None:
        """Writes a shot file, without the comments of the one that it was loaded from.

        Its paths still lead to the same files, and arrays of `points` become tables beside it.
        """
        native.save(_values.plain(self, "shot"), self.file, file)


def simulate(
    shot: Shot | File,
    cache: File,
    *,
    seed: int | None = None,
    solver: str | None = None,
    replay: File | None = None,
    resimulate: str | Iterable[str] | None = None,
    percentage: float | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: Progress = False,
) -> Crowd:
    """Simulates a shot, a shot file or a Maya ASCII scene, with its script, and opens the cache.

    An earlier cache stays whole until this one is done, so Ctrl-C loses nothing.

    seed: Overrides the shot's.
    solver: The one to simulate, in a scene that has several.
    replay: An approved cache, whose agents do exactly what they did there.
    resimulate: The placements and emitters that are simulated again, while the rest replay.
    percentage: Simulate only this much of each placement and emitter, for a quick look.
    resume: Carry on from the last checkpoint of an interrupted run.
    threads: With None, every core. The result is the same on any number.
    progress: True prints it. A function is given the task, the parts done and all the parts.
    """
    # A script may change the current folder.
    job, written = Job(threads, progress), Path(cache).absolute()
    keeping = {
        "replay": None if replay is None else str(Path(replay).absolute()),
        "resimulate": None if resimulate is None else _arguments.words(resimulate),
        "percentage": None if percentage is None else float(percentage),
    }
    resolve(shot, seed, solver, job, keeping).simulate(cache, bool(resume), job)
    return Crowd(written, threads=threads)


def routes(
    shot: Shot | File, starts: ArrayLike, goals: ArrayLike, *, radius: ArrayLike | None = None
) -> list[Route | None]:
    """The route from each start to its goal, or None where there is none.

    Each call maps the ground, so ask for many at once.

    radius: What a route keeps from walls. With None, the first agent's.
    """
    trips = _arguments.trips(starts, goals, radius)
    return _results.routes(resolve(shot, None, None, Job()).routes(trips, Job()))


def resolve(
    shot: Shot | File | bytes,
    seed: int | None,
    solver: str | None,
    job: Job,
    keeping: Mapping[str, object] | None = None,
) -> _polloi.Shot:
    """Reads all that a shot names, and places its agents."""
    seed = _arguments.whole_or_none("seed", seed, 0, 9 * 10**15)
    given = {
        name: own for name, own in {"seed": seed, **(keeping or {})}.items() if own is not None
    }
    if not isinstance(shot, Shot | bytes):
        kept = tuple(map(given.get, ("replay", "resimulate", "percentage")))
        return native.Shot.read(shot, solver, seed, kept, job)
    if solver is not None:
        raise _arguments.fault("only a Maya scene has solvers", "leave out `solver`")
    if isinstance(shot, bytes):
        if given:
            help = f"leave out `{next(iter(given))}`"
            raise _arguments.fault("this shot's agents are already placed", help)
        return native.Shot.decode(shot)
    settings = _values.plain(shot, "shot") | given
    return native.Shot.resolve(settings, shot.file, job)
