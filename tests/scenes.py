"""Small steps that the tests of the plug-in's commands share."""

import os
import subprocess
from pathlib import Path

import numpy as np


def create(cmds, kind, *objects, **attributes):
    """A node with these attributes, as its transform and its shape."""
    flags = {flag: attributes.pop(flag) for flag in ("name", "layout") if flag in attributes}
    transform, shape = cmds.polloiCreate(*objects, type=kind, alone=True, **flags)
    for attribute, value in attributes.items():
        cmds.setAttr(f"{shape}.{attribute}", *np.atleast_1d(value).tolist())
    return transform, shape


def short_shot(cmds, folder, last=12):
    """Names the scene, so that its caches go in the folder, and gives it a solver."""
    cmds.file(rename=str(folder / "scene.ma"))
    cmds.playbackOptions(minTime=1, maxTime=last)
    return create(cmds, "solver")[1]


def starts(cmds, placement):
    return np.reshape(cmds.polloiQuery(starts=placement) or [], (-1, 3))


def hips(cmds, frame):
    agents = range(cmds.polloiQuery(agentCount=True))
    return np.array([cmds.polloiQuery(joints=(agent, frame))[:3] for agent in agents])


def points(cmds, host, node, primitive):
    """Every vertex that a node draws as lines or as triangles, in world space."""
    cmds.refresh()
    found = [np.empty((0, 3))]
    for item in host.drawn(node):
        if item.primitive == primitive:
            matrices = np.reshape(item.instances, (-1, 4, 4))
            placed = np.array(item.positions) @ matrices[:, :3, :3] + matrices[:, None, 3, :3]
            found.append(placed.reshape(-1, 3))
    return np.concatenate(found)


def cache_bytes(cmds):
    return Path(cmds.polloiQuery(file=True)).read_bytes()


def polloi(*arguments):
    command = [os.environ["POLLOI"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def farm_bytes(shot):
    """The cache that the command makes of a scene or a shot file."""
    cache = shot.with_name("farm.polloi")
    result = polloi("simulate", shot, "-o", cache)
    assert result.returncode == 0, result.stderr
    return cache.read_bytes()
