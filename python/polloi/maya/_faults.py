"""Checking a cache, and going to what is wrong."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from maya import cmds

from ._commands import pick
from ._scene import call, chosen
from ._values import File, Point, rows


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with an agent or a pair. `frame` is its worst, and `pixels` and
    `position` are of that frame."""

    kind: str
    agents: list[int]
    frames: tuple[int, int]
    frame: int
    pixels: float
    position: Point
    message: str


def check(
    *,
    frames: Sequence[int] | None = None,
    camera: str | None = None,
    limits: File | None = None,
    most: int | None = None,
    file: File | None = None,
    cache: str | None = None,
) -> list[Fault]:
    """Finds the faults of a cache with its layers, largest on screen first.

    frames: The first and last frames.
    camera: With none, the solver's, or else the cache's own.
    limits: A TOML file of limits.
    most: How many of the largest to return.
    file: An `.html` page to write, with pictures.
    """
    cells = call(
        "polloiCheck",
        frames=None if frames is None else tuple(frames),
        camera=camera,
        limits=None if limits is None else os.fspath(limits),
        most=most,
        file=None if file is None else os.fspath(file),
        cache=chosen("cache", cache),
    )
    return [
        Fault(
            kind,
            [int(agent) for agent in agents.replace("-", ",").split(",")],
            (int(first), int(last)),
            int(frame),
            float(pixels),
            (float(x), float(y), float(z)),
            text,
        )
        for kind, agents, first, last, frame, pixels, x, y, z, text in rows(cells, 10)
    ]


def go_to(fault: Fault, *, camera: str | None = "persp", cache: str | None = None) -> None:
    """Goes to a fault's worst frame, picks its agents, and moves `camera` to see them."""
    shape = call("polloiQuery", cacheShape=True, cache=chosen("cache", cache))
    # The cache's time may be offset from the scene's.
    offset = cmds.currentTime(query=True) - cmds.getAttr(f"{shape}.time")
    cmds.currentTime(fault.frame + offset)
    pick(fault.agents, look_with=camera, cache=shape)
