"""What crowds and simulations give back. Lengths are in the shot's units and axes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Tracks:
    """What a `.csv` export holds, by agent and then frame. One who is absent reads as NaN."""

    agents: NDArray[np.int64]
    """The number of each row's agent."""
    frames: NDArray[np.float64]
    """The frame of each column."""
    present: NDArray[np.bool_]
    """Whether the agent is in the shot."""
    positions: NDArray[np.float64]
    """The ground under it, or where it flies, with a last axis of three."""
    headings: NDArray[np.float64]
    """In degrees, from -180 to 180."""
    states: NDArray[np.object_]
    """Its brain's state, or else its action or its gait, as text. Empty where it is absent."""
    variables: dict[str, NDArray[np.float32]]
    """Those that were asked for."""


@dataclass(frozen=True, eq=False)
class Poses:
    """Joints in the world: by agent, then frame if they are a crowd's, and then joint."""

    joints: list[str]
    """Their names, parents first."""
    positions: NDArray[np.float64]
    """With a last axis of three."""
    rotations: NDArray[np.floating[Any]]
    """Quaternions as x, y, z and w."""


@dataclass(frozen=True, eq=False)
class Events:
    """The columns of a table of events, in order of time."""

    kinds: NDArray[np.object_]
    """`footfall`, `blow`, `impact`, `death` or `fall`."""
    frames: NDArray[np.float64]
    """When each happened. It is seldom a whole frame."""
    times: NDArray[np.float64]
    """The same, in seconds from the first frame."""
    agents: NDArray[np.int64]
    """Who stepped, struck, was run into, was beaten or fell."""
    others: NDArray[np.int64]
    """Whom a blow landed on, or who dealt an impact or the last blow. Otherwise -1."""
    shapes: NDArray[np.object_]
    """The shape that dealt an impact. Otherwise empty."""
    joints: NDArray[np.object_]
    """The agent's joint that it is about."""
    clips: NDArray[np.object_]
    """The clip that the agent played, or else its gait."""
    positions: NDArray[np.float64]
    """With a last axis of three."""
    headings: NDArray[np.float64]
    """The degrees that the agent faces."""
    strengths: NDArray[np.float64]
    """The energy that a blow took, or the speed of a foot, an impact or a fall."""


@dataclass(frozen=True, eq=False)
class Route:
    """The shortest path within the chosen corridor that keeps a radius from the walls."""

    points: NDArray[np.float64]
    """Its corners on the ground, from the start to the goal."""
    length: float
    """The sum of the lines between them."""


@dataclass(frozen=True)
class Explanation:
    """What an agent sensed in one step, how true each of its rules was, and what won."""

    text: str
    """As `polloi explain` prints it."""
    data: dict[str, Any] = field(repr=False)
    """As its `--json` does."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with one agent, or one pair, over a run of frames."""

    kind: str
    """`slide`, `pop`, `overlap`, `wall`, `ground`, `stuck`, `spin` or `twins`."""
    agent: int
    identity: str
    other: int | None
    """The other of a pair."""
    other_identity: str | None
    frames: tuple[int, int]
    """Its first and last."""
    frame: int
    """Its worst, which the fields below are of."""
    measured: float
    limit: float
    unit: str
    """Of those two. Lengths in it are metres."""
    pixels: float
    """Its size on screen, which is 0 if no camera sees it."""
    camera: str | None
    joint: str | None
    position: tuple[float, float, float]
    state: str
    message: str
    """All that in a sentence."""


@dataclass(frozen=True)
class Report:
    """What a check found."""

    passes: bool
    """Whether no fault is larger on screen than the limit."""
    faults: list[Fault] = field(repr=False)
    """The largest on screen, largest first."""
    text: str = field(repr=False)
    """As `polloi check` prints it."""
    data: dict[str, Any] = field(repr=False)
    """As its `--json` does."""

    def __str__(self) -> str:
        return self.text


def report(text: str, data: dict[str, Any]) -> Report:
    faults = [
        Fault(**{**own, "frames": tuple(own["frames"]), "position": tuple(own["position"])})
        for own in data["faults"]
    ]
    return Report(data["passes"], faults, text, data)


def routes(found: list[tuple[NDArray[np.float64], float] | None]) -> list[Route | None]:
    return [None if own is None else Route(own[0].reshape(-1, 3), own[1]) for own in found]
