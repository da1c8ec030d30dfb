"""The plug-in's commands, other than `polloiCreate`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ._nodes import NODE_TYPES, Layout, NodeType
from ._scene import call, chosen, shortest, transform_of
from ._values import Agents, File, Point, agents_text, points


@dataclass(frozen=True)
class CacheInfo:
    """What a cache node shows."""

    file: Path
    agent_count: int
    frames: tuple[int, int]
    picked: list[int]


def connect(
    node: str,
    *others: str,
    layout: Layout | None = None,
    route: bool = False,
    solver: str | None = None,
) -> None:
    """Gives an agent type, spot, curve, mesh, particles or transforms to the placements and
    emitters among the nodes; a mesh to a ground; or a camera to a solver. With `route`, the curve
    is what they follow."""
    call("polloiConnect", node, *others, layout=layout, route=route or None, solver=solver)


def simulate(
    file: File | None = None,
    *,
    note: str | None = None,
    threads: int | None = None,
    solver: str | None = None,
) -> str:
    """Simulates a new take, into `file` or a numbered one. Returns the cache node that shows it."""
    path = None if file is None else os.fspath(file)
    shape = call(
        "polloiSimulate", file=path, note=note, threads=threads, solver=chosen("solver", solver)
    )
    return transform_of(shape)


def bake(
    *,
    agents: Agents | None = None,
    picked: bool = False,
    nearest: int | None = None,
    frames: Sequence[int] | None = None,
    handles: int | None = None,
    frame_offset: int | None = None,
    camera: str | Sequence[str] | None = None,
    lod_pixels: float | None = None,
    bodies: bool = True,
    keep: bool = False,
    rig_file: File | None = None,
    cache: str | None = None,
) -> str:
    """Bakes to joints, skins and curves, in place of the cache's last bake. Returns their group.

    agents: Only these, as numbers or as text such as `1,5-9`.
    picked: Only the picked agents.
    nearest: Of those, only this many who come nearest to the camera.
    frames: The first and last frames.
    handles: This many more on both sides, as far as they were simulated.
    frame_offset: Added to every frame's number. `frames` are then the new numbers.
    camera: One or several. With none, the solver's, or else the cache's own.
    lod_pixels: The most that a joint may be off on screen: 1 by default, and 0 for every key.
    bodies: Whether to add skinned bodies.
    keep: Whether to leave the last bake in the scene, as plain nodes.
    rig_file: A scene to reference for each agent, whose joints take the keys.
    """
    flags = choice(agents, picked, nearest, frames, camera, lod_pixels, bodies)
    flags.update(handles=handles, frameOffset=frame_offset)
    flags["rigFile"] = None if rig_file is None else os.fspath(rig_file)
    return shortest(call("polloiBake", keep=keep or None, cache=chosen("cache", cache), **flags))


def cast(
    file: File, *, camera: str | Sequence[str] | None = None, cache: str | None = None
) -> tuple[int, int]:
    """Writes a cast file that keeps look-alikes apart in each `camera`, or else in the cache's.
    Give it to the solver's `cast`, and simulate again. Returns the look-alike pairs before and
    after."""
    before, after = call(
        "polloiCast",
        file=os.fspath(file),
        camera=cameras_text(camera),
        cache=chosen("cache", cache),
    )
    return int(before), int(after)


def remove_bake(cache: str | None = None) -> None:
    """Takes a cache's last bake away, with any references that it made."""
    call("polloiBake", remove=True, cache=chosen("cache", cache))


def export(
    file: File,
    *,
    agents: Agents | None = None,
    picked: bool = False,
    nearest: int | None = None,
    frames: Sequence[int] | None = None,
    handles: int | None = None,
    frame_offset: int | None = None,
    camera: str | Sequence[str] | None = None,
    lod_pixels: float | None = None,
    bodies: bool = True,
    variables: str | Sequence[str] = (),
    events: bool = False,
    clip_frames: int | None = None,
    sub_frames: int | None = None,
    instancing: bool = True,
    cull: float | None = None,
    look: File | None = None,
    deform: bool = False,
    ease_frames: int | None = None,
    character: File | None = None,
    solver: str | None = None,
    cache: str | None = None,
) -> Path:
    """Writes a solver's shot (`.toml`), or a cache as `.ma`, `.usda`, `.csv`, `.txt`, `.png`,
    `.gif` or `.mp4`. `variables` adds columns to a `.csv`, and `events` makes it a table of
    footfalls, blows and falls. `clip_frames`, `sub_frames`, `instancing` and `cull` are for USD,
    as are `look`, `deform` and `ease_frames`. `character` is a changed one, as `[WHO=]FILE`.
    The other keywords are those of `bake`. Returns the file."""
    flags = choice(agents, picked, nearest, frames, camera, lod_pixels, bodies)
    flags.update(handles=handles, frameOffset=frame_offset)
    flags["variables"] = (variables if isinstance(variables, str) else ",".join(variables)) or None
    flags["events"] = events or None
    flags.update(clipFrames=clip_frames, subFrames=sub_frames, cull=cull)
    flags.update(deform=deform or None, easeFrames=ease_frames)
    flags.update(look=look and os.fspath(look), character=character and os.fspath(character))
    flags["instancing"] = None if instancing else False
    if Path(file).suffix.lower() == ".toml":
        solver = chosen("solver", solver)
    elif solver is None:
        cache = chosen("cache", cache)
    return Path(call("polloiExport", file=os.fspath(file), solver=solver, cache=cache, **flags))


def choice(
    agents: Agents | None,
    picked: bool,
    nearest: int | None,
    frames: Sequence[int] | None,
    camera: str | Sequence[str] | None,
    lod_pixels: float | None,
    bodies: bool,
) -> dict[str, object]:
    return {
        "agents": agents_text(agents),
        "picked": picked or None,
        "nearest": nearest,
        "frames": None if frames is None else tuple(frames),
        "camera": cameras_text(camera),
        "lodPixels": lod_pixels,
        "bodies": None if bodies else False,
    }


def cameras_text(camera: str | Sequence[str] | None) -> str | None:
    return camera if camera is None or isinstance(camera, str) else ",".join(camera)


def import_shot(file: File) -> str:
    """Makes nodes for a shot file. Returns their solver."""
    return transform_of(call("polloiImport", file=os.fspath(file)))


def pick(
    agents: Agents | None = None,
    *,
    camera: str | None = None,
    through: Sequence[float] | None = None,
    across: Sequence[float] | None = None,
    mode: Literal["replace", "add", "remove", "toggle"] = "replace",
    look_with: str | None = None,
    cache: str | None = None,
) -> list[int]:
    """Picks `agents`; or the one that `camera` sees `through` a point in world space on the current
    frame; or all in the rectangle from there `across` to another. Returns all who are picked,
    whom the camera `look_with` is moved to see."""
    picked = call(
        "polloiPick",
        agents=agents_text(agents),
        camera=camera,
        through=None if through is None else tuple(through),
        across=None if across is None else tuple(across),
        mode=mode,
        lookWith=look_with,
        cache=chosen("cache", cache),
    )
    return list(picked or [])


def version() -> str:
    """The plug-in's version."""
    return str(call("polloiQuery", version=True))


def nodes(type: NodeType, *, solver: str | None = None) -> list[str]:
    """A solver's nodes of one type. With no `solver`, all the scene's solvers or caches."""
    if type not in NODE_TYPES:
        raise ValueError(f"`type` must be one of {', '.join(NODE_TYPES)}, and is {type!r}")
    if type not in ("solver", "cache"):
        solver = chosen("solver", solver)
    shapes = call("polloiQuery", nodes=NODE_TYPES[type], solver=solver)
    return [transform_of(shape) for shape in shapes or []]


def problems(*, solver: str | None = None) -> list[str]:
    """The shot's warnings, then any error, without simulating."""
    return list(call("polloiQuery", problems=True, solver=chosen("solver", solver)) or [])


def starts(placement: str) -> list[Point]:
    """Where a placement shows its agents."""
    return points(call("polloiQuery", starts=placement))


def cache_info(cache: str | None = None) -> CacheInfo:
    """A cache's file, number of agents, first and last frames, and picked agents."""
    cache = chosen("cache", cache)
    first, last = call("polloiQuery", frames=True, cache=cache)
    return CacheInfo(
        file=Path(call("polloiQuery", file=True, cache=cache)),
        agent_count=call("polloiQuery", agentCount=True, cache=cache),
        frames=(first, last),
        picked=list(call("polloiQuery", picked=True, cache=cache) or []),
    )


def identity(agent: int, *, cache: str | None = None) -> str:
    """An agent's placement and its index there, as `north/12`, which outlast a new simulation."""
    return str(call("polloiQuery", identity=agent, cache=chosen("cache", cache)))


def joints(agent: int, frame: float, *, cache: str | None = None) -> dict[str, Point]:
    """Where an agent's joints are in world space. Empty if it is not in the shot on that frame."""
    cache = chosen("cache", cache)
    places = points(call("polloiQuery", joints=(agent, frame), cache=cache))
    if not places:
        return {}
    return dict(zip(call("polloiQuery", jointNames=agent, cache=cache), places, strict=True))
