"""Routes over the ground."""

from collections.abc import Sequence
from dataclasses import dataclass

from ._scene import call, chosen
from ._values import Point, points


@dataclass(frozen=True)
class Route:
    """A path on the ground, in world space and the scene's units."""

    points: list[Point]
    length: float


def route(
    start: Sequence[float],
    goal: Sequence[float],
    *,
    radius: float | None = None,
    solver: str | None = None,
) -> Route | None:
    """The shortest path within the chosen corridor that keeps `radius` from the walls, and from the
    shapes at rest on the first frame, or None where there is none. All is in the scene's units, and
    `radius` is the first agent's by default."""
    ends = {"start": tuple(start), "goal": tuple(goal)}
    numbers = call("polloiRoute", radius=radius, solver=chosen("solver", solver), **ends)
    return Route(points(numbers[1:]), numbers[0]) if numbers else None
