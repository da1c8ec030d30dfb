"""A new scene."""

import math

from . import edits
from .graph import scene
from .history import history

NODES = {
    "time1": "time",
    "renderPartition": "partition",
    "defaultShaderList1": "defaultShaderList",
    "defaultTextureList1": "defaultTextureList",
    "lambert1": "lambert",
    "initialShadingGroup": "shadingEngine",
    "defaultLightSet": "objectSet",
    "defaultResolution": "resolution",
    "lightLinker1": "lightLinker",
}
#: Where each camera is, and how it is turned in degrees.
CAMERAS = {
    "persp": ((28, 21, 28), (-27.938, 45, 0)),
    "top": ((0, 1000.1, 0), (-90, 0, 0)),
    "front": ((0, 0, 1000.1), (0, 0, 0)),
    "side": ((1000.1, 0, 0), (0, 90, 0)),
}


def new_scene() -> None:
    for node in scene.nodes:
        node.alive = False
    scene.__init__()
    history.flush()
    with edits.recording(None):
        for name, kind in NODES.items():
            edits.create(kind, name)
        for name, (place, turn) in CAMERAS.items():
            transform = edits.create("transform", name)
            shape = edits.create("camera", name + "Shape", transform)
            for axis, along, about in zip("xyz", place, turn, strict=True):
                edits.store(transform.plug("t" + axis), along)
                edits.store(transform.plug("r" + axis), math.radians(about))
            edits.store(transform.plug("v"), False)
            edits.store(shape.plug("orthographic"), name != "persp")
            edits.store(shape.plug("renderable"), name == "persp")
        edits.connect(scene.plug("lambert1.oc"), scene.plug("initialShadingGroup.ss"))
        edits.connect(scene.plug("initialShadingGroup.pa"), scene.plug("renderPartition.st[0]"))
        edits.connect(scene.plug("lambert1.msg"), scene.plug("defaultShaderList1.s[0]"))
        edits.store(scene.clock, scene.units.ticks(1))
    for node in scene.nodes:
        node.default = True
    frames = {"minTime": 1, "maxTime": 120, "animationStartTime": 1, "animationEndTime": 200}
    scene.playback = {flag: scene.units.ticks(frame) for flag, frame in frames.items()}
    scene.modified = False
