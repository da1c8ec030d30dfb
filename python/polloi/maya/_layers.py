"""Edit layers, pins and heroes."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import TypeAlias

from ._scene import call, chosen, shortest, transform_of
from ._values import File, rows

Named: TypeAlias = str | Iterable[int | str]


@dataclass(frozen=True)
class Layer:
    """One of a cache's layers."""

    node: str
    muted: bool
    summary: str


@dataclass(frozen=True)
class Edit:
    """One edit of a layer. `index` counts from 0 among that layer's edits of its `kind`."""

    layer: str
    kind: str
    index: int


def layers(cache: str | None = None) -> list[Layer]:
    """A cache's layers, lowest first."""
    table = rows(call("polloiLayer", list=True, cache=chosen("cache", cache)), 3)
    return [Layer(transform_of(shape), state == "muted", text) for shape, state, text in table]


def add_layer(
    name: str | None = None, *, file: File | None = None, cache: str | None = None
) -> str:
    """Makes a layer on top of a cache's others: empty, or of a layer `file`."""
    path = None if file is None else os.fspath(file)
    shape = call("polloiLayer", create=True, name=name, file=path, cache=chosen("cache", cache))
    return transform_of(shape)


def mute_layer(layer: str, muted: bool = True) -> None:
    """Leaves a layer out, or puts it back."""
    call("polloiLayer", mute=muted, layer=layer)


def move_layer(layer: str, position: int, *, cache: str | None = None) -> None:
    """Moves a layer in its stack, where 0 is the lowest, or puts it on another `cache` too."""
    call("polloiLayer", position=position, layer=layer, cache=cache)


def remove_layer(layer: str) -> None:
    """Deletes a layer, with its pins."""
    call("polloiLayer", remove=True, layer=layer)


def layer_problems(cache: str | None = None) -> list[str]:
    """The warnings of a cache's layers, such as agents who are gone, and then any error."""
    return list(call("polloiLayer", problems=True, cache=chosen("cache", cache)) or [])


def write_layers(folder: File, *, cache: str | None = None) -> list[Path]:
    """Writes the layers that are not muted as layer files, with their pins. Returns them in the
    order in which `--layer` takes them."""
    files = call("polloiLayer", write=os.fspath(folder), cache=chosen("cache", cache))
    return [Path(file) for file in files or []]


def edit(
    kind: str,
    *,
    agents: Named | None = None,
    picked: bool = False,
    layer: str | None = None,
    cache: str | None = None,
    **settings: object,
) -> Edit:
    """Adds an edit to `layer`, or else to a new one on top.

    kind: As in a layer file, such as `hide`, `move` or `retime`.
    agents: Numbers or identities. With none, the `picked` agents if that is set, or else everybody.
    settings: Those of the kind, in the layer's units. Write `from_` for `from`.
    """
    if kind == "merge" and agents is not None:
        settings["agents"], agents = agents, None
    shape, index = call(
        "polloiEdit",
        kind=kind,
        agents=named(agents),
        picked=picked or None,
        settings=lines(settings),
        layer=layer,
        cache=chosen("cache", cache) if layer is None else cache,
    )
    return Edit(transform_of(shape), kind, int(index))


def edits(layer: str) -> list[Edit]:
    """A layer's edits, in the order in which they are made."""
    table = rows(call("polloiLayer", edits=True, layer=layer), 4)
    return [Edit(layer, row[0], int(row[1])) for row in table]


def change_edit(edit: Edit, /, **settings: object) -> None:
    """Changes some of an edit's settings, such as `mute`. `None` leaves one out."""
    call("polloiEdit", layer=edit.layer, kind=edit.kind, index=edit.index, settings=lines(settings))


def remove_edit(edit: Edit) -> None:
    """Takes an edit out of its layer. Later ones of its kind then have an index one lower."""
    call("polloiEdit", layer=edit.layer, kind=edit.kind, index=edit.index, remove=True)


def pin(
    agent: int | str | None = None,
    frame: int | None = None,
    *,
    at: Sequence[float] | None = None,
    agents: Named | None = None,
    layer: str | None = None,
    cache: str | None = None,
) -> str:
    """Makes a locator that drags a group by one of its agents. Returns its transform.

    agent: With none, the one in the middle of the group.
    frame: With none, the one that is shown.
    at: In world space. With none, where the agent is.
    agents: The group. With none, the picked agents, or else `agent` alone.
    layer: With none, the highest that drags this group or this one agent, or else a new one.
    """
    made = call(
        "polloiPin",
        agent=None if agent is None else str(agent),
        frame=frame,
        point=None if at is None else tuple(at),
        agents=named(agents),
        layer=layer,
        cache=chosen("cache", cache) if layer is None else cache,
    )
    return shortest(made[0])


def promote(
    agents: int | Named | None = None,
    *,
    rig_file: File | None = None,
    lod_pixels: float | None = None,
    cache: str | None = None,
) -> tuple[str, str]:
    """Makes keyed hero rigs of `agents`, or else of the picked, and hides them in the crowd.
    Returns their group, and the layer that hides them. `rig_file` is referenced for each.
    Every frame has a key, unless `lod_pixels` is given."""
    group, layer = call(
        "polloiHero",
        agents=named([agents] if isinstance(agents, int) else agents),
        rigFile=None if rig_file is None else os.fspath(rig_file),
        lodPixels=lod_pixels,
        cache=chosen("cache", cache),
    )
    return shortest(group), transform_of(layer)


def named(agents: Named | None) -> str | None:
    return agents if agents is None or isinstance(agents, str) else ", ".join(map(str, agents))


def lines(settings: Mapping[str, object]) -> str:
    pairs = ((key.rstrip("_"), value) for key, value in settings.items())
    return "\n".join(f"{key} = {'' if own is None else toml(key, own)}" for key, own in pairs)


def toml(key: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Real):
        return str(int(value)) if isinstance(value, Integral) else repr(float(value))
    if isinstance(value, Mapping):
        pairs = (f"{toml(key, str(name))} = {toml(key, own)}" for name, own in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(toml(key, item) for item in value) + "]"
    raise TypeError(f"`{key}` must hold numbers, text, lists or mappings, and has {value!r}")
