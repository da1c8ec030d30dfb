"""Renders a stage with Cycles, in Blender or in a Python that has `bpy`.

`polloi render` writes these files into a temporary folder, with `request.json`, and runs this one.
It reads the lines that begin with `polloi`.
"""

import importlib.util
import json
import re
import sys
from pathlib import Path
from typing import NoReturn, TypedDict

import bpy
import numpy as np

FOLDER = Path(__file__).parent
OLDEST = (4, 2)
#: From Polloi's axes, in which Y is up, for row vectors.
TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


class Picture(TypedDict):
    frame: int
    #: The name of its prim.
    camera: str
    size: list[int]
    #: A name in this folder.
    file: str


class Request(TypedDict):
    """Lengths and directions are in metres, in the space of the stage's default prim."""

    stage: str
    samples: int
    threads: int
    sun: list[float]
    #: The height of an endless floor, if there is to be one.
    floor: float | None
    floor_color: list[float]
    pictures: list[Picture]


def tell(kind: str, text: object) -> None:
    print(f"\npolloi {kind}", *str(text).split(), flush=True)


def warn(text: str) -> None:
    tell("warning", text)


def fail(reason: object, kind: str = "error") -> NoReturn:
    tell(kind, reason)
    sys.exit(1)


def find_usd() -> None:
    if bpy.app.version < OLDEST:
        fail(f"Blender {bpy.app.version_string} is older than {OLDEST[0]}.{OLDEST[1]}", "unfit")
    if hasattr(bpy.utils, "expose_bundled_modules"):
        bpy.utils.expose_bundled_modules()
    if not bpy.app.build_options.usd or not importlib.util.find_spec("pxr"):
        fail("this Blender was built without USD, as some Linux distributions' are", "unfit")


def report_samples(status: str, *_: object) -> None:
    if found := re.search(r"Sample (\d+)/(\d+)", status):
        tell("percent", 100 * int(found[1]) // max(int(found[2]), 1))


def render(request: Request) -> None:
    from materials import Materials
    from pxr import Usd, UsdGeom, UsdUtils
    from scene import Scene
    from stage import Frame

    complaints = UsdUtils.CoalescingDiagnosticDelegate()
    stage = Usd.Stage.Open(request["stage"])
    if not stage.GetDefaultPrim():
        fail(f"{request['stage']} has no default prim")
    metres = UsdGeom.GetStageMetersPerUnit(stage)
    scene = Scene(request["samples"], request["threads"])
    materials = Materials(stage, warn)
    scene.light((request["sun"] @ TO_Z_UP[:3, :3]).tolist())
    if request["floor"] is not None:
        scene.floor(request["floor"], request["floor_color"], materials)
    bpy.app.handlers.render_stats.append(report_samples)

    shown = None
    for picture in request["pictures"]:
        if not stage.GetStartTimeCode() <= picture["frame"] <= stage.GetEndTimeCode():
            fail(f"{request['stage']} has no frame {picture['frame']}")
        frame = Frame(stage, picture["frame"])
        camera = frame.camera(picture["camera"])
        if camera is None:
            fail(f"{request['stage']} has no camera `{picture['camera']}`")
        # Blender's numbers are single, so a set that is far out is brought home.
        home = np.linalg.inv(frame.matrix(stage.GetDefaultPrim()))
        to_blender = home @ np.diag([metres, metres, metres, 1]) @ TO_Z_UP
        if shown != picture["frame"]:
            pieces = list(frame.pieces(stage.GetPseudoRoot()))
            # USD only warns of a file that it cannot open, and leaves agents out or at rest.
            for fault in stage.GetCompositionErrors():
                fail(fault)
            for own in dict.fromkeys(
                own.commentary for own in complaints.TakeUncoalescedDiagnostics()
            ):
                if "Unable to open" in own:
                    fail(own)
                warn(own)
            scene.show(pieces, to_blender, materials)
            shown = picture["frame"]
        scene.aim(camera, to_blender, metres)
        scene.render(picture["size"], FOLDER / picture["file"])
        tell("rendered", picture["file"])


if __name__ == "__main__":
    sys.path.insert(0, str(FOLDER))
    find_usd()
    render(json.loads((FOLDER / "request.json").read_text("utf-8")))
