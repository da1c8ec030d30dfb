"""Bringing a cache into a scene without the plug-in, on the stand-in host."""

import csv
import os
import subprocess
from pathlib import Path

import numpy as np
import polloi.maya as crowd
import pytest
from polloi.maya.selftest.scenes import all_nodes
from pxr import Usd, UsdGeom

SHOT = """format = 1
frames = [-2, 9]
units = "{units}"
up = "{up}"
[[agent_type]]
name = "walker"
[[placement]]
type = "walker"
count = 3
formation = "grid"
at = {at}
goal_offset = [900, 0, 0]
"""
pytestmark = pytest.mark.usefixtures("cmds", "without_the_plugin")


@pytest.fixture
def without_the_plugin(monkeypatch):
    monkeypatch.setattr("polloi.maya._scene.PLUGIN", "absent")


@pytest.fixture
def usd_for_maya(cmds, monkeypatch):
    """The stand-in knows the proxy shape's attributes, and has no plug-in to load for it."""
    monkeypatch.setattr(cmds, "loadPlugin", lambda name, quiet: [name])


def polloi(*arguments) -> None:
    subprocess.run([os.environ["POLLOI"], *arguments], check=True, capture_output=True)


def simulated(folder: Path, units: str = "m", up: str = "y", name: str = "crowd") -> Path:
    at = [300, 0, 200] if up == "y" else [300, -200, 0]
    (folder / "shot.toml").write_text(SHOT.format(units=units, up=up, at=at))
    polloi("simulate", folder / "shot.toml", "-o", folder / f"{name}.polloi")
    return folder / f"{name}.polloi"


def expected(cache: Path, joint: str | None, centimetres: float, up: str, scene_up: str):
    """Where agent 1, or its joint, is on frame 5: in centimetres and the scene's axes."""
    table = cache.with_suffix(".csv")
    polloi("export", cache, "-o", table, "--agents=1", "--frames=5", *["--joints"] * bool(joint))
    (row,) = (
        row for row in csv.DictReader(table.read_text().splitlines()) if row.get("joint") == joint
    )
    x, y, z = (centimetres * float(row[axis]) for axis in "xyz")
    return pytest.approx(
        {"yz": (x, -z, y), "zy": (x, z, -y)}.get(up + scene_up, (x, y, z)), abs=0.1
    )


SPACES = pytest.mark.parametrize(
    ("units", "centimetres", "up", "scene_unit", "scene_angle", "scene_up"),
    [
        ("m", 100, "y", "cm", "deg", "y"),
        ("m", 100, "y", "m", "rad", "z"),
        ("ft", 30.48, "z", "cm", "deg", "y"),
        ("cm", 1, "z", "m", "deg", "z"),
    ],
)


@SPACES
def test_keys_arrive_in_the_scenes_space(
    cmds, tmp_path, units, centimetres, up, scene_unit, scene_angle, scene_up
):
    cache = simulated(tmp_path, units, up)
    cmds.upAxis(axis=scene_up)
    cmds.currentUnit(linear=scene_unit, angle=scene_angle)
    assert crowd.import_keys(cache, agents=[1], frames=(-1, 6), lod_pixels=0) == "crowd:crowd"
    matrix = cmds.getAttr("crowd:agent1_Head.worldMatrix[0]", time=5)
    assert tuple(matrix[12:15]) == expected(cache, "Head", centimetres, up, scene_up)
    assert not cmds.objExists("crowd:agent0") and len(cmds.ls(type="skinCluster")) == 1
    assert cmds.currentUnit(query=True, linear=True) == scene_unit


@SPACES
@pytest.mark.usefixtures("usd_for_maya")
def test_a_stage_arrives_in_the_scenes_space_and_follows_time(
    cmds, tmp_path, units, centimetres, up, scene_unit, scene_angle, scene_up
):
    cache = simulated(tmp_path, units, up)
    cmds.upAxis(axis=scene_up)
    cmds.currentUnit(linear=scene_unit, angle=scene_angle)
    before = all_nodes()
    transform = crowd.import_stage(cache, lod_pixels=0)
    (shape,) = cmds.listRelatives(transform, shapes=True, type="mayaUsdProxyShape")
    assert cmds.isConnected("time1.outTime", f"{shape}.time")
    stage = Usd.Stage.Open(cmds.getAttr(f"{shape}.filePath"))
    agent = UsdGeom.Xformable(stage.GetPrimAtPath("/crowd/agent1"))
    above = np.reshape(cmds.getAttr(f"{transform}.worldMatrix[0]"), (4, 4))
    place = (np.array(agent.ComputeLocalToWorldTransform(5)) @ above)[3, :3]
    assert tuple(place) == expected(cache, None, centimetres, up, scene_up)
    cmds.undo()
    assert all_nodes() == before


@pytest.mark.usefixtures("usd_for_maya")
def test_a_second_import_leaves_the_first_alone_whatever_the_path(cmds, tmp_path, monkeypatch):
    name = '-o l\'été "群衆" $(x); a\\n'
    simulated(tmp_path, name=name)
    monkeypatch.chdir(tmp_path)
    groups = [crowd.import_keys(f"{name}.polloi", nearest=1, bodies=False) for _ in range(2)]
    assert groups == ["crowd:crowd", "crowd1:crowd"] and not cmds.ls(type="mesh")
    stages = [crowd.import_stage(f"{name}.polloi", name="stage") for _ in range(2)]
    assert len(set(stages)) == 2
    assert {file.stem for file in tmp_path.glob("*.usda")} == {name, f"{name}-2"}


def test_what_goes_wrong_is_explained_and_leaves_nothing(cmds, tmp_path, monkeypatch):
    cache, before = simulated(tmp_path), all_nodes()

    def fails(error, message, call=crowd.import_keys, file=cache, **keywords):
        with pytest.raises(error, match=message):
            call(file, **keywords)
        assert all_nodes() == before and not cmds.namespace(exists="crowd")
        assert not list(tmp_path.glob("*.usda"))

    fails(RuntimeError, "`polloi info` failed: .*gone.polloi", file=tmp_path / "gone.polloi")
    fails(ValueError, "not a cache", file=tmp_path / "shot.toml")
    fails(RuntimeError, "`polloi export` failed: .*99", agents=[99])
    fails(ValueError, "`agents` is empty", agents=[])
    fails(ValueError, "`namespace` must be", namespace="my crowd")
    fails(ValueError, "must end in .usda", crowd.import_stage, usd=cache)
    fails(RuntimeError, "needs `mayaUsdPlugin`", crowd.import_stage)
    cmds.currentUnit(time="ntsc")
    fails(ValueError, "runs at 24 fps, and the scene at 30 fps")
    cmds.currentUnit(time="23.976fps")
    fails(ValueError, "the scene at 23.976 fps")
    cmds.currentUnit(time="film")
    with monkeypatch.context() as patch:
        patch.setattr("polloi.maya._importing.stand_upright", lambda *_: 1 / 0)
        fails(ZeroDivisionError, "zero")
        patch.setattr(cmds, "loadPlugin", lambda name, quiet: [name])
        fails(ZeroDivisionError, "zero", crowd.import_stage)
    monkeypatch.setenv("POLLOI", str(tmp_path / "absent"))
    fails(RuntimeError, "POLLOI is .* not a program")
    monkeypatch.delenv("POLLOI")
    monkeypatch.setenv("PATH", str(tmp_path))
    fails(RuntimeError, "not on Maya's PATH")
