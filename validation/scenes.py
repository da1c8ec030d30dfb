"""The scenes that both simulators walk. Lengths are in metres, on a plan with axes x and y."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

Array = NDArray[np.float64]
Box = tuple[float, float, float, float]

RADIUS = 0.2
EXIT_RADIUS = 1.0
RISE, GOING, STEPS = 0.17, 0.29, 30


@dataclass(frozen=True)
class Scene:
    """People who each walk to an exit, and leave there."""

    name: str
    boxes: list[Box]
    starts: Array
    exits: Array
    seconds: int
    speed: float | None = None
    # OBJ text that takes the place of the boxes, and the heights of the starts and the exits.
    mesh: str = ""
    heights: tuple[float, float] = (0, 0)

    def floor(self) -> shapely.Polygon:
        return shapely.union_all([shapely.box(*box) for box in self.boxes])

    def speeds(self) -> Array:
        """Weidmann's adults, unless the scene has one speed."""
        if self.speed is not None:
            return np.full(len(self.starts), self.speed)
        return np.random.default_rng(2).normal(1.34, 0.2, len(self.starts)).clip(0.8, 1.9)


def block(count: int, columns: int, corner: tuple[float, float], spacing: float = 0.6) -> Array:
    rows, places = np.divmod(np.arange(count), columns)
    nudges = np.random.default_rng(3).uniform(-0.06, 0.06, (count, 2))
    return np.array(np.stack([places, rows], 1) * spacing + nudges + corner)


def shared(starts: Array, x: float, y: float) -> Array:
    return np.tile(np.array([x, y], float), (len(starts), 1))


def gap(width: float, near: float, far: float) -> Box:
    return (-width / 2, near, width / 2, far)


def corridor(entrance: float, way_out: float, count: int) -> Scene:
    """The Juelich corridor, 1.8 m by 8 m. Its entrance and its way out set the density."""
    boxes = [gap(8, 8.3, 22), gap(entrance, 8, 8.3), gap(3.8, 4, 8), gap(1.8, -4, 4)]
    boxes += [gap(way_out, -4.2, -4), gap(8, -12, -4.2)]
    starts = block(count, 12, (-3.3, 9))
    return Scene(f"corridor-{entrance}-{way_out}", boxes, starts, shared(starts, 0, -9), 200)


def two_way() -> Scene:
    """A corridor 3.6 m wide, fed from each end through 0.9 m. All leave it to one hand."""
    end = [gap(24, 5, 9), gap(0.9, 9, 9.3), gap(8, 9.3, 24)]
    boxes = [gap(3.6, -5, 5), *end, *((a, -d, c, -b) for a, b, c, d in end)]
    half = block(107, 12, (-3.3, 10))
    exits = np.vstack([shared(half, -9, -7), shared(half, 9, 7)])
    return Scene("two-way", boxes, np.vstack([half, -half]), exits, 200)


def door(width: float) -> Scene:
    starts = block(120, 12, (-3.3, 1.3))
    boxes = [gap(8, 0.3, 9), gap(width, 0, 0.3), gap(8, -8, 0)]
    return Scene(f"door-{width}", boxes, starts, shared(starts, 0, -6), 200)


def hallway() -> Scene:
    return Scene(
        "hallway", [gap(2, -4, 45)], np.array([[0, -3.0]]), np.array([[0, 44.0]]), 45, 1.33
    )


def stairs(up: bool) -> Scene:
    """A flight that is 10 m along its slope, from y = 0, with a landing at each end."""
    edges = [-4, *(step * GOING for step in range(STEPS)), 14]
    lines = []
    for step, (near, far) in enumerate(zip(edges, edges[1:], strict=False)):
        corners = [(-1, near), (1, near), (1, far), (-1, far)]
        lines += [f"v {x} {step * RISE:.3f} {-y:.3f}" for x, y in corners]
        lines.append("f " + " ".join(str(4 * step + corner) for corner in (1, 2, 3, 4)))
    foot, head, top = np.array([[0, -3.0]]), np.array([[0, 13.0]]), STEPS * RISE
    mesh = "\n".join(lines) + "\n"
    if up:
        return Scene("upstairs", [], foot, head, 40, 1.33, mesh, (0, top))
    return Scene("downstairs", [], head, foot, 40, 1.33, mesh, (top, 0))


def corner() -> Scene:
    starts = block(20, 10, (0.4, 0.7))
    return Scene("corner", [(0, 0, 12, 2), (10, 0, 12, 14)], starts, shared(starts, 11, 13), 60)


def hall(sides: list[int]) -> Scene:
    """A thousand in a room 30 m by 20 m, with two doors of 1 m in each of these long sides."""
    boxes: list[Box] = [(-15, -10, 15, 10)]
    exits = np.array([(x, 13.0 * side) for x in (-7.5, 7.5) for side in sides])
    for x, y in exits:
        boxes += [(x - 0.5, min(y, 0), x + 0.5, max(y, 0)), (x - 2, y - 2.7, x + 2, y + 2.7)]
    starts = block(1000, 40, (-13.65, -8.4), 0.7)
    nearest = np.linalg.norm(starts[:, None] - exits, axis=2).argmin(1)
    return Scene(f"hall-{len(exits)}", boxes, starts, exits[nearest], 200 + 200 * (2 - len(sides)))


def two_rooms() -> Scene:
    """Two rooms 10 m square, joined by a passage 1 m wide. The second has a door as wide."""
    boxes = [gap(10, 15, 25), gap(1, 10, 15), gap(10, 0, 10), gap(1, -0.3, 0), gap(4, -5, -0.3)]
    starts = block(150, 15, (-4.2, 19))
    return Scene("two-rooms", boxes, starts, shared(starts, 0, -3.5), 240)
