"""A shot that is simulated one step at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arguments, _results
from ._arguments import Agents, File
from ._job import Job, Progress
from ._native import native
from ._results import Poses, Route
from ._shot import Shot, resolve

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from . import _polloi


class Simulation:
    """A shot that is simulated one step at a time, and can be read and changed between the steps.

    Lengths are in the shot's units and axes, and angles in degrees. Changes are logged in the
    cache. With none, it has the bytes that the command gives. A `with` block finishes the cache, or
    after an exception leaves an earlier one as it was. A script's functions are given one of these.

    `agents` are numbers, identities such as `north/12`, or a mask, and all must be in the shot. A
    name such as `north` means those in `agents(name)`. With None, row `n` is agent `n`: one who is
    absent reads as NaN, and a write skips it. A read gives a copy, with a row for each agent. A
    write takes a row for each, or one value for all.
    """

    def __init__(
        self,
        shot: Shot | File | bytes,
        cache: File | None = None,
        *,
        seed: int | None = None,
        solver: str | None = None,
        resume: bool = False,
        threads: int | None = None,
    ):
        """Starts a shot and its script, and simulates its preroll. The keywords are `simulate`'s.

        With no `cache` nothing is written, and it can go on past the shot's last frame. Bytes are
        a shot as the plug-in hands it over.
        """
        job = Job(threads)
        self._own = native.Simulation.start(
            resolve(shot, seed, solver, job), cache, bool(resume), job
        )
        self._is_open = True

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        try:
            if raised is None and self._is_open:
                self.finish()
        finally:
            self.close()

    def __repr__(self) -> str:
        return f"<Simulation: {len(self.agents())} agents on frame {self.frame:g}>"

    def step(self) -> bool:
        """Takes one step, and returns whether the shot has more."""
        return self._own.step()

    def finish(self, *, progress: Progress = False) -> None:
        """Simulates what is left, and puts the cache in its place. It can still be read."""
        self._own.finish(Job(1, progress))
        self._is_open = False

    def close(self) -> None:
        """Ends it. Unless it was finished, what it wrote is left for a run that resumes."""
        self._own.abandon()
        self._is_open = False

    @property
    def frame(self) -> float:
        """The frame of this step, which may be between two."""
        return self._own.clock()[0]

    @property
    def time(self) -> float:
        """Seconds since the first frame, which are negative in the preroll."""
        return self._own.clock()[1]

    @property
    def is_done(self) -> bool:
        """Whether it has passed the shot's last frame."""
        return self._own.clock()[2]

    @property
    def agent_count(self) -> int:
        """How many numbers have been given, to those who are present or not."""
        return self._own.agent_count()

    @property
    def variables(self) -> list[str]:
        """The names of the brains' variables."""
        return self._own.variables()

    def agents(self, name: str | None = None) -> NDArray[np.int64]:
        """The numbers of all who are in the shot, or of a placement, an agent type or a team."""
        return self._own.present(name).astype("int64")

    def agent(self, identity: str) -> int:
        """The number of the agent with an identity such as `north/12`."""
        return self._own.agent(identity)

    def identity(self, agent: int) -> str:
        """An agent's identity."""
        return self._own.identity(_arguments.whole("agent", agent))

    def positions(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """Where each stands, or the middle of one who flies."""
        return self._read("positions", agents).reshape(-1, 3)

    def set_positions(self, positions: ArrayLike, agents: Agents | None = None) -> None:
        """Puts each on the ground above or below a point. Nothing is interpolated across this."""
        self._write("positions", agents, positions, 3)

    def velocities(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """How fast each moved in the last step, in units a second."""
        return self._read("velocities", agents).reshape(-1, 3)

    def headings(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """The way that each faces, from -180 to 180. With Y up, 0 is +Z and 90 is +X."""
        return self._read("headings", agents)

    def set_headings(self, headings: ArrayLike, agents: Agents | None = None) -> None:
        """Turns each at once. Nothing is interpolated across this."""
        self._write("headings", agents, headings)

    def goals(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """Where each one's goal is now. It is NaN for one who has none."""
        return self._read("goals", agents).reshape(-1, 3)

    def set_goals(self, goals: ArrayLike | str | None, agents: Agents | None = None) -> None:
        """Sends each to a point, or all to the spot with a name. With None they have no goal."""
        if goals is None or isinstance(goals, str):
            self._own.send(self._chosen(agents), goals)
        else:
            self._write("goals", agents, goals, 3)

    def speeds(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """The speed that each prefers."""
        return self._read("speeds", agents)

    def set_speeds(self, speeds: ArrayLike, agents: Agents | None = None) -> None:
        """Sets the speed that each prefers."""
        self._write("speeds", agents, speeds)

    def radii(self, agents: Agents | None = None) -> NDArray[np.float64]:
        """The radius that others keep out of."""
        return self._read("radii", agents)

    def set_radii(self, radii: ArrayLike, agents: Agents | None = None) -> None:
        """Sets those. Bodies stay the size that they were."""
        self._write("radii", agents, radii)

    def variable(self, name: str, agents: Agents | None = None) -> NDArray[np.float64]:
        """One of `variables`, named in any case."""
        return self._read(f"variable {name}", agents)

    def set_variable(self, name: str, values: ArrayLike, agents: Agents | None = None) -> None:
        """Sets a variable. A shared one takes the first value that differs, for everybody."""
        self._write(f"variable {name}", agents, values)

    def states(self, agents: Agents | None = None) -> NDArray[np.object_]:
        """The state of each one's brain, as text. It is empty for one who has none."""
        import numpy as np

        return np.array([own or "" for own in self._own.states(self._chosen(agents))], object)

    def poses(self, agents: Agents | None = None) -> Poses:
        """The joints of agents who share a skeleton. With None, of those in `agents()`."""
        numbers = self._own.present(None) if agents is None else self._numbers(agents)
        joints, positions, rotations = self._own.poses(numbers)
        shape = len(numbers), len(joints)
        return Poses(joints, positions.reshape(*shape, 3), rotations.reshape(*shape, 4))

    def add_agents(
        self,
        like: str,
        positions: ArrayLike,
        *,
        heading: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        goal: ArrayLike | str | None = None,
    ) -> NDArray[np.int64]:
        """Brings an agent in at each position, and returns their numbers, which are new.

        like: The placement or the agent type whose settings they take.
        goal: Points, or the name of a spot. With None, they have no goal.
        """
        import numpy as np

        points = _arguments.rows("positions", positions, None, 3).tolist()
        count, spot = len(points), goal if isinstance(goal, str) else None
        agents = zip(
            points,
            _arguments.each("heading", heading, count),
            _arguments.each("speed", speed, count),
            _arguments.each("radius", radius, count),
            _arguments.each("goal", goal if spot is None else None, count, 3),
            strict=True,
        )
        return self._own.add(like, list(agents), spot) + np.arange(count, dtype=np.int64)

    def remove_agents(self, agents: Agents) -> None:
        """Takes agents out of the shot for good."""
        self._own.remove(self._numbers(agents))

    def move_shape(
        self, name: str, *, at: ArrayLike | None = None, rotate: ArrayLike | None = None
    ) -> None:
        """Moves a shape over the coming step. What is given no longer follows its keys."""
        place = None if at is None else _arguments.point("at", at)
        turns = None if rotate is None else _arguments.point("rotate", rotate)
        self._own.move_shape(name, place, turns)

    def routes(
        self, starts: ArrayLike, goals: ArrayLike, *, radius: ArrayLike | None = None
    ) -> list[Route | None]:
        """The route from each start to its goal, among the shapes that are now at rest."""
        return _results.routes(self._own.routes(_arguments.trips(starts, goals, radius)))

    def _numbers(self, agents: Agents) -> NDArray[np.uintp]:
        return _arguments.agents(agents, self)

    def _chosen(self, agents: Agents | None) -> NDArray[np.uintp] | None:
        return None if agents is None else self._numbers(agents)

    def _read(self, what: str, agents: Agents | None) -> NDArray[np.float64]:
        return self._own.read(what, self._chosen(agents))

    def _write(self, what: str, agents: Agents | None, values: ArrayLike, *shape: int) -> None:
        chosen = self._chosen(agents)
        count = self.agent_count if chosen is None else len(chosen)
        rows = _arguments.rows(what.removeprefix("variable "), values, count, *shape)
        self._own.write(what, chosen, rows.reshape(-1))


def lend(own: _polloi.Simulation) -> Simulation:
    """The simulation that a script's function is given."""
    simulation = Simulation.__new__(Simulation)
    simulation._own, simulation._is_open = own, False
    return simulation
