"""Bringing a cache into a scene through the `polloi` command, without the plug-in."""

import itertools
import json
import math
import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from maya import cmds

from . import _program, _scene
from ._values import Agents, File, agents_text

NAMED_RATES = {"game": 15, "film": 24, "pal": 25, "ntsc": 30, "show": 48, "palf": 50, "ntscf": 60}
CENTIMETRES = {"m": 100, "cm": 1, "mm": 0.1, "dm": 10, "in": 2.54, "ft": 30.48, "yd": 91.44}
USD_PLUGIN = "mayaUsdPlugin"


def import_keys(
    file: File,
    *,
    namespace: str = "crowd",
    agents: Agents | None = None,
    nearest: int | None = None,
    frames: Sequence[int] | None = None,
    lod_pixels: float | None = None,
    bodies: bool = True,
) -> str:
    """Imports a cache file as joints, skins and curves, with its camera and ground. Returns their
    group. Maya cannot undo an import.

    A `namespace` that is taken gets a number. The other keywords are those of `bake`.
    """
    if not re.fullmatch(r"[A-Za-z_]\w*", namespace, re.ASCII):
        raise ValueError(f"`namespace` must be one word of ASCII letters, and is {namespace!r}")
    facts = describe(file)
    numbered = (f"{namespace}{number or ''}" for number in itertools.count())
    free = next(name for name in numbered if not is_taken(name))
    with tempfile.TemporaryDirectory(prefix="polloi-") as folder:
        scene = Path(folder, "crowd.ma")
        write(file, scene, agents, nearest, frames, lod_pixels, bodies)
        try:
            cmds.file(
                scene.as_posix(),
                i=True,
                type="mayaAscii",
                namespace=f":{free}",
                importTimeRange="keep",
                executeScriptNodes=False,
            )
            group = _scene.single("group", f":{free}:crowd")
            stand_upright(group, facts["up"])
        except BaseException:
            if cmds.namespace(exists=f":{free}"):
                cmds.namespace(removeNamespace=f":{free}", deleteNamespaceContent=True)
            raise
    return _scene.shortest(group)


def import_stage(
    file: File,
    usd: File | None = None,
    *,
    name: str = "crowd",
    agents: Agents | None = None,
    nearest: int | None = None,
    frames: Sequence[int] | None = None,
    lod_pixels: float | None = None,
    bodies: bool = True,
) -> str:
    """Writes a cache file as the file `usd`, and shows that as a stage. Returns its transform.

    The scene goes on reading that. With none named, it is a new `.usda` beside the cache. The
    other keywords are those of `bake`.
    """
    if usd is None:
        cache = Path(file)
        endings = (f"-{number}" if number > 1 else "" for number in itertools.count(1))
        beside = (cache.with_name(f"{cache.stem}{ending}.usda") for ending in endings)
        usd = next(path for path in beside if not path.exists())
    usd = Path(os.path.abspath(usd))
    if usd.suffix != ".usda":
        raise ValueError(f"`usd` must end in .usda, and is {str(usd)!r}")
    facts = describe(file)
    try:
        cmds.loadPlugin(USD_PLUGIN, quiet=True)
    except RuntimeError as error:
        raise RuntimeError(
            f"a stage needs `{USD_PLUGIN}`, which cannot be loaded: install USD for Maya, or use "
            "`import_keys`"
        ) from error
    is_new = not usd.exists()
    write(file, usd, agents, nearest, frames, lod_pixels, bodies)
    try:
        with _scene.one_step("polloiImportStage"):
            return show_stage(usd, name, facts)
    except BaseException:
        if is_new:
            usd.unlink(missing_ok=True)
        raise


def show_stage(layer: Path, name: str, facts: dict[str, Any]) -> str:
    transform = cmds.createNode("transform", name=name, skipSelect=True)
    shape_name = transform.rpartition("|")[2] + "Shape"
    shape = cmds.createNode("mayaUsdProxyShape", name=shape_name, parent=transform, skipSelect=True)
    cmds.setAttr(f"{shape}.filePath", layer.as_posix(), type="string")
    cmds.connectAttr(":time1.outTime", f"{shape}.time")
    # Maya takes a stage's numbers as centimetres, whatever the layer and the scene say.
    _scene.set_numbers(f"{transform}.scale", *[CENTIMETRES[facts["units"]]] * 3)
    stand_upright(transform, facts["up"])
    return transform


def is_taken(name: str) -> bool:
    """Maya refuses a namespace with the name of a node."""
    return bool(cmds.namespace(exists=f":{name}") or cmds.objExists(f":{name}"))


def describe(file: File) -> dict[str, Any]:
    """The facts of a cache that suits the scene."""
    facts: dict[str, Any] = json.loads(_program.run("info", os.path.abspath(file), "--json"))
    if facts["kind"] != "cache":
        raise ValueError(f"{os.fspath(file)} is not a cache: `polloi simulate` makes one of a shot")
    unit = str(cmds.currentUnit(query=True, time=True))
    numbered = re.fullmatch(r"([\d.]+)(?:fps|df)", unit)
    rate = float(numbered[1]) if numbered else NAMED_RATES.get(unit)
    # At another rate Maya would move keys off their frames, and play a stage at the wrong speed.
    if rate is None or not math.isclose(rate, facts["fps"], rel_tol=1e-4):
        own = f"in `{unit}`" if rate is None else f"at {rate:g} fps"
        raise ValueError(
            f"{os.fspath(file)} runs at {facts['fps']:g} fps, and the scene {own}: change the "
            "scene's rate, or the shot's `fps` and simulate again"
        )
    return facts


def write(
    file: File,
    output: Path,
    agents: Agents | None,
    nearest: int | None,
    frames: Sequence[int] | None,
    lod_pixels: float | None,
    bodies: bool,
) -> None:
    options = {"agents": agents_text(agents), "nearest": nearest, "lod-pixels": lod_pixels}
    if options["agents"] == "":
        raise ValueError("`agents` is empty: name some, or leave it out for all")
    if frames is not None:
        first, last = frames
        options["frames"] = f"{first}-{last}"
    flags = [f"--{option}={value}" for option, value in options.items() if value is not None]
    flags += [] if bodies else ["--no-bodies"]
    # One file, which can be taken away again if Maya cannot show it.
    flags += ["--clip-frames=0"] if output.suffix == ".usda" else []
    _program.run("export", os.path.abspath(file), "-o", output, *flags)


def stand_upright(transform: str, up: str) -> None:
    """Turns a transform about the origin to the scene's up axis. It must be rotated on X alone."""
    if up == _scene.up_axis():
        return
    sign = 1 if up == "y" else -1
    x, y, z = cmds.getAttr(f"{transform}.translate")[0]
    _scene.set_numbers(f"{transform}.translate", x, -sign * z, sign * y)
    turned = cmds.getAttr(f"{transform}.rotateX") + _scene.angle(sign * 90)
    _scene.set_numbers(f"{transform}.rotateX", turned)
