"""Characters and clips from the rigs in a scene."""

import os
from collections.abc import Sequence
from pathlib import Path

from maya import cmds

from ._scene import call, load
from ._values import File


def make_character(
    rig: str, file: File | None = None, *, agent_type: str | None = None, force: bool = False
) -> Path:
    """Writes a skinned rig as a character, and gives it to an agent type. Returns its file.

    rig: A joint, a skinned mesh, or the group that holds them.
    file: A `.toml`. With none it is beside the scene, and named after the rig.
    agent_type: With none, the scene's only one.
    force: Whether to replace files that exist.
    """
    path = None if file is None else os.fspath(file)
    return Path(call("polloiCharacter", rig, file=path, agentType=agent_type, force=force or None))


def add_clip(
    rig: str,
    name: str,
    *,
    frames: Sequence[int] | None = None,
    action: str | None = None,
    tags: str | Sequence[str] = (),
    file: File | None = None,
    agent_type: str | None = None,
    force: bool = False,
) -> Path:
    """Adds a rig's animation to a character file, which it returns.

    frames: The first and last. With none, the playback range.
    action: What it is for, such as `walk` or `cheer`.
    tags: Words that rules ask for it by.
    file: With none, the `character` of `agent_type`, or of the scene's only one.
    force: Whether to replace a clip that has this name.
    """
    written = call(
        "polloiCharacter",
        rig,
        clip=name,
        frames=None if frames is None else tuple(frames),
        action=action,
        tags=tags if isinstance(tags, str) else ",".join(tags),
        file=None if file is None else os.fspath(file),
        agentType=agent_type,
        force=force or None,
    )
    return Path(written)


def contact_sheet(
    file: File,
    agent_type: str | None = None,
    *,
    character: File | None = None,
    clips: str | Sequence[str] = (),
) -> Path:
    """Draws a row of poses for each clip of a character, to a `.png`, which it returns.

    agent_type: Whose character to draw. With none, the scene's only one.
    character: A character file or a rig, in place of an agent type.
    clips: Only those with one of these in their name, or as their action, group or tag.
    """
    if character is None and agent_type is None:
        load()
        found = cmds.ls(type="polloiAgentType") or []
        if len(found) > 1:
            raise RuntimeError("the scene has several agent types: choose with `agent_type=`")
    written = call(
        "polloiContactSheet",
        file=os.fspath(file),
        agentType=agent_type,
        character=None if character is None else os.fspath(character),
        clips=(clips if isinstance(clips, str) else ",".join(clips)) or None,
    )
    return Path(written)
