"""Calling the plug-in, finding nodes, and undo."""

import math
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from maya import cmds

PLUGIN = "polloi"


def load() -> None:
    if cmds.pluginInfo(PLUGIN, query=True, loaded=True):
        return
    try:
        cmds.loadPlugin(PLUGIN, quiet=True)
    except RuntimeError as error:
        raise RuntimeError(
            f"the `{PLUGIN}` plug-in cannot be loaded: {str(error).strip()}\n"
            "Install it for this version of Maya. `import_keys` and `import_stage` work without it."
        ) from error


def call(command: str, *nodes: str, **flags: object) -> Any:
    """Runs one of the plug-in's commands, without the flags that are None."""
    load()
    given = {flag: value for flag, value in flags.items() if value is not None}
    return getattr(cmds, command)(*nodes, **given)


def chosen(keyword: str, node: str | None) -> str | None:
    """The `solver` or `cache` to work on. Among several, a command would go by the selection."""
    if node is not None:
        return node
    load()
    found = cmds.ls(type=PLUGIN + keyword.capitalize()) or []
    if len(found) > 1:
        names = ", ".join(sorted(map(transform_of, found)))
        raise RuntimeError(f"the scene has several {keyword}s ({names}): choose with `{keyword}=`")
    return found[0] if found else None


def shortest(path: str) -> str:
    """As Maya's own commands name a node."""
    return cmds.ls(path)[0]


def transform_of(shape: str) -> str:
    return cmds.listRelatives(shape, parent=True, path=True)[0]


def single(keyword: str, node: object) -> str:
    """The full path of the one node with this name."""
    if not isinstance(node, str):
        raise TypeError(f"`{keyword}` must be the name of a node, and is {node!r}")
    found = (cmds.ls(node, long=True) if node else None) or []
    if not found:
        raise ValueError(f"`{keyword}` is {node!r}, and the scene has no such node")
    if len(found) > 1:
        raise ValueError(f"`{keyword}` is {node!r}, which is several nodes: {', '.join(found)}")
    return found[0]


def shape_of(keyword: str, node: object, node_type: str) -> str:
    """The node itself or its shape, whichever is of this type. Spaces part several types."""
    path = single(keyword, node)
    shapes = cmds.listRelatives(path, shapes=True, noIntermediate=True, fullPath=True) or []
    types = node_type.split()
    found = [own for kind in types for own in cmds.ls(path, *shapes, type=kind, long=True) or []]
    if not found:
        raise ValueError(f"`{keyword}` is {node!r}, which is not a {' or a '.join(types)}")
    return found[0]


def set_numbers(plug: str, *numbers: float) -> None:
    cmds.setAttr(plug, *numbers)  # type: ignore[arg-type]  # The stubs allow only text.


def up_axis() -> str:
    return str(cmds.upAxis(query=True, axis=True))


def angle(degrees: float) -> float:
    """In the scene's unit."""
    return math.radians(degrees) if cmds.currentUnit(query=True, angle=True) == "rad" else degrees


def transforms() -> set[str]:
    return set(cmds.ls(exactType="transform", long=True) or [])


@contextmanager
def one_step(name: str) -> Iterator[None]:
    """Makes the nodes that are created inside it one undo step, which a failure takes back."""
    # A chunk in which nothing happened is not queued, and undoing then would take the user's work.
    chunk, before = f"{name}_{uuid.uuid4().hex[:8]}", transforms()
    cmds.undoInfo(openChunk=True, chunkName=chunk)
    try:
        yield
    except BaseException:
        cmds.undoInfo(closeChunk=True)
        if cmds.undoInfo(query=True, undoName=True) == chunk:
            cmds.undo()
        else:
            # Undo is off, or the caller has a chunk open.
            for node in sorted(transforms() - before):
                if cmds.objExists(node):
                    cmds.delete(node)
        raise
    cmds.undoInfo(closeChunk=True)
