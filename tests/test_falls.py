"""Rag-dolls and free shapes, in every export."""

import numpy as np
import pytest
import shots
from gltf_file import Gltf
from pxr import UsdGeom
from scenes import create, points
from test_gltf_and_bvh import EXACT, FPS, info, joints, validate
from test_key_reduction import pixels_apart

SHOT = """frames = [1, 150]
[[agent_type]]
name = "walker"
ragdoll = true
lie_time = 0.2
[[placement]]
type = "walker"
count = 4
formation = "grid"
columns = 4
spacing = 1.5
at = [0, 0, 0]
[[shape]]
name = "bar"
box = [9, 0.3, 0.3]
avoid = false
keys = [
    { frame = 1, at = [0, 0.6, -2], rotate = [0, 20, 0] },
    { frame = 14, at = [0, 1.2, 2], rotate = [0, 20, 0] },
    { frame = 20, at = [0, 9, 2], rotate = [0, 20, 0] },
]
[[shape]]
name = "a ball"
sphere = 0.4
at = [-6, 2, -3]
free = true
velocity = [2, 0, 0.02]
[camera]
at = [3, 3, -16]
look_at = [0, 0, 3]
"""
HALVES = np.arange(1, 150.5, 0.5)


@pytest.fixture(scope="module")
def struck(tmp_path_factory) -> shots.Crowd:
    crowd = shots.Crowd(tmp_path_factory.mktemp("struck"), SHOT)
    assert (crowd.exact[:, :, 0, 1].min(axis=1) < 0.45).all()
    return crowd


def test_every_export_has_the_exact_fall(struck):
    frames = np.arange(1, 151, 7)
    exported = [struck.joints(suffix, frames, *EXACT) for suffix in shots.READERS]
    for places in (*exported, joints(struck, frames, *EXACT)):
        assert np.abs(places - struck.exact[:, frames - 1]).max() < 3e-4
    read = info(struck.export("bvh", "--agents", 1), "--frame", 24)["joints"]
    positions = {joint["name"]: joint["position"] for joint in read}
    assert np.abs([positions[name] for name in struck.names] - struck.exact[1, 24]).max() < 3e-4


def test_the_bound_holds_on_and_between_frames(struck, suffix):
    whole, thinned = (struck.joints(suffix, HALVES, *options) for options in (EXACT, ()))
    assert 0.6 < pixels_apart(struck, suffix, HALVES, whole, thinned).max() <= 1


def test_euler_angles_go_between_frames_as_quaternions_do(struck):
    in_maya, in_usd = (struck.joints(suffix, HALVES, *EXACT) for suffix in ("ma", "usda"))
    apart = np.linalg.norm(in_maya - in_usd, axis=-1)[:, 1::2].max(-1)
    moved = np.linalg.norm(np.diff(struck.exact, axis=1), axis=-1).max(-1)
    assert (apart < 0.001 + 0.15 * moved).all()
    scene = struck.read("ma", *EXACT)
    for curve in scene.named("animCurveTA"):
        frames, degrees = np.diff(scene.keys(curve), axis=0).T
        assert np.abs(degrees / frames).max() < 90, curve


def test_a_free_shape_bounces_and_rolls_alike_in_every_export(struck):
    frames = np.arange(1, 151)
    in_maya = struck.read("ma").world("shape_a_ball", frames)
    in_maya[:, 3, :3] /= 100
    heights, stage = in_maya[:, 3, 1], struck.read("usda")
    assert heights[0] == pytest.approx(2) and heights[-1] == pytest.approx(0.4, abs=0.02)
    assert np.diff(heights).max() > 0.02 and np.ptp(in_maya[:, 1, 1]) > 1.9

    file, prim = Gltf(struck.export("glb")), stage.prim("shape_a_ball")
    for frame in range(1, 151, 13):
        in_usd = np.array(UsdGeom.XformCache(frame).GetLocalToWorldTransform(prim))
        in_gltf = file.world((frame - 1) / FPS)[file.names.index("shape_a_ball")].T
        assert np.abs(np.array([in_usd, in_gltf]) - in_maya[frame - 1]).max() < 2e-4
    radii = np.linalg.norm(stage.points("shape_a_ball/mesh", 40) - in_maya[39, 3, :3], axis=1)
    assert radii == pytest.approx(0.4, abs=1e-3)
    assert stage.complaints() == [] and validate(struck.export("glb")) == []


def test_maya_draws_and_bakes_a_fall_and_a_free_shape_as_a_file_has_them(cmds, host, struck):
    cache = create(cmds, "cache")[1]
    cmds.setAttr(f"{cache}.file", str(struck.cache), type="string")
    cmds.currentTime(40)
    ball = struck.read("ma").world("shape_a_ball", np.array([40]))[0, 3, :3]
    drawn = points(cmds, host, cache, "kTriangles")
    assert np.linalg.norm(drawn - ball, axis=1).min() == pytest.approx(40, abs=0.1)

    cmds.polloiBake(cache, lodPixels=0)
    baked = [f"agent{agent}_LeftHand" for agent in struck.agents] + ["shape_a_ball"]
    places = [cmds.getAttr(f"{node}.worldMatrix[0]", time=40)[12:15] for node in baked]
    hands = 100 * struck.exact[:, 39, struck.names.index("LeftHand")]
    assert np.abs(places - np.vstack([hands, ball])).max() < 0.03
