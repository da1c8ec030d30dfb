"""Bodies, exits, the camera, the ground, units and rates, in Maya ASCII and in USD."""

import re

import numpy as np
import pytest
import shots
from pxr import Usd, UsdGeom

EXACT = ("--lod-pixels", 0)


@pytest.fixture(scope="module")
def z_up(tmp_path_factory) -> shots.Crowd:
    header = 'fps = 23.976\nframes = [1001, 1150]\nunits = "cm"\nup = "z"'
    shot = shots.crossing(header, lambda x, y, z: [100 * x, -100 * z, 100 * y])
    return shots.Crowd(tmp_path_factory.mktemp("z_up"), shot)


def test_usd_validators_find_nothing(crossing, leaving, z_up):
    for crowd in (crossing, leaving, z_up):
        assert crowd.read("usda").complaints() == []
    assert crossing.read("usda", "--no-bodies").complaints() == []


def test_skinned_points_agree_and_follow_the_joints(z_up):
    scene, stage = z_up.read("ma", *EXACT), z_up.read("usda", *EXACT)
    for agent, frame in [(0, 1001), (2, 1060), (4, 1150)]:
        points = scene.points(f"body{agent}Shape", frame)
        assert np.abs(points - stage.points(f"agent{agent}/body", frame)).max() < 3e-4
        joints = z_up.exact[agent, frame - 1001] / 100
        assert np.linalg.norm(points[:, None] - joints, axis=2).min(1).max() < 0.3


def test_usd_extents_hold_the_skin(crossing):
    stage = crossing.read("usda")
    for frame in range(1, 150, 7):
        boxes = UsdGeom.BBoxCache(frame, ["default"])
        box = boxes.ComputeWorldBound(stage.prim("agent2")).ComputeAlignedRange()
        points = stage.points("agent2/body", frame)
        assert (points >= box.GetMin()).all() and (points <= box.GetMax()).all()
        assert max(box.GetSize()) < 4


def test_far_agents_have_plainer_bodies_in_every_range(crossing):
    scene, stage = crossing.read("ma", "--frames", "1-37"), crossing.read("usda")
    counts = [len(scene.points(f"body{agent}Shape", 1)) for agent in crossing.agents]
    assert counts == [len(stage.points(f"agent{agent}/body", 1)) for agent in crossing.agents]
    assert counts[0] > 3 * counts[-1]
    exact = crossing.read("ma", *EXACT)
    assert len(exact.points("body0Shape", 1)) == counts[0]
    assert len(exact.points("body4Shape", 1)) > 3 * counts[4]


def test_each_face_has_the_same_colour_in_both(crossing):
    scene, body = crossing.read("ma"), UsdGeom.Mesh(crossing.read("usda").prim("agent3/body"))
    corners = np.array(body.GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)
    colors = np.array(body.GetDisplayColorPrimvar().ComputeFlattened())
    unpainted = dict(zip(map(tuple, corners), colors, strict=True))
    history = scene.history("body3Shape")
    triangles = scene.triangles(history[-1])
    for parts in history[3:-1]:
        first, last = map(int, re.findall(r"\d+", scene.nodes[parts].attributes["ic"][1]))
        group = scene.source(f"{parts}.gi") + ".msg"
        (plug,) = (plug for plug, members in scene.members.items() if group in members)
        color = scene.numbers(scene.source(plug.replace(".gn", ".ss")), "c")
        for triangle in triangles[first : last + 1]:
            assert np.abs(np.sqrt(unpainted.pop(tuple(triangle))) - np.sqrt(color)).max() < 0.04
    assert not unpainted


def test_the_ground_is_in_place_and_faces_up(leaving):
    scene = leaving.read("ma")
    points = scene.points("ground0Shape", 1)
    assert np.allclose(points, leaving.read("usda").points("ground0", 1), atol=1e-4)
    assert np.allclose([points.min(0), points.max(0)], [[-5, 2, -12], [5, 2, 5]], atol=1e-4)
    a, b, c = np.moveaxis(points[scene.triangles("ground0Shape")], 1, 0)
    assert np.cross(b - a, c - a)[:, 1].sum() / 2 == pytest.approx(10 * 17 - 1, abs=0.01)


def test_no_bodies_leaves_out_every_mesh_and_keeps_the_joints(leaving, suffix):
    assert leaving.read("ma", "--no-bodies").named("mesh") == []
    prims = leaving.read("usda", "--no-bodies").stage.Traverse(Usd.PrimAllPrimsPredicate)
    assert not any(prim.IsA(UsdGeom.Mesh) for prim in prims)
    bare = leaving.joints(suffix, leaving.frames, "--no-bodies")
    assert np.array_equal(bare, leaving.joints(suffix, leaving.frames))


@pytest.mark.parametrize("first", [1, 70])
def test_those_who_leave_vanish_on_the_frame_that_they_go(leaving, suffix, first):
    present = ~np.isnan(leaving.exact[:, first - 1 :, 0, 0])
    assert present[:, -1].tolist() == [False, False, True] and present[0, 0] == (first == 1)
    reader, frames = leaving.read(suffix, "--frames", f"{first}-130"), leaving.frames[first - 1 :]
    for agent in leaving.agents:
        assert np.array_equal(reader.visible(agent, frames), present[agent])
        assert np.array_equal(reader.visible(agent, frames + 0.9), present[agent])


def test_those_who_leave_move_until_they_go_and_have_no_keys_after(leaving, suffix):
    joints = leaving.joints(suffix, leaving.frames, *EXACT)
    assert np.nanmax(np.abs(joints - leaving.exact)) < 2e-4
    gone = joints[0, np.isnan(leaving.exact[0, :, 0, 0])]
    assert len(gone) > 50 and (gone == gone[0]).all()


@pytest.mark.parametrize("options", [(), EXACT])
def test_those_who_come_in_are_hidden_and_still_until_then(entering, suffix, options):
    present, reader = ~np.isnan(entering.exact[:, :, 0, 0]), entering.read(suffix, *options)
    joints = entering.joints(suffix, entering.frames, *options)
    assert present[:, 0].tolist() == [True, False, False, False]
    assert np.nanmax(np.abs(joints - entering.exact)) < (2e-4 if options else 0.03)
    for agent in 1, 2, 3:
        assert np.array_equal(reader.visible(agent, entering.frames), present[agent])
        first = present[agent].argmax()
        assert (joints[agent, :first] == joints[agent, 0]).all()
        # No more than a swinging foot goes in a frame.
        assert np.linalg.norm(joints[agent, first] - joints[agent, first - 1], axis=1).max() < 0.22


def test_the_camera_is_the_shots(z_up, suffix):
    matrices, focal_lengths = z_up.read(suffix).camera(np.array([1001, 1150]))
    at, look_at = np.array([[[200, 0, 1.7], [203, 2, 3]], [[197, -10, 1], [205, -10, 1]]])
    back = (at - look_at) / np.linalg.norm(at - look_at, axis=1, keepdims=True)
    assert np.allclose(matrices[:, 3, :3], at, atol=1e-4)
    assert np.allclose(matrices[:, 2, :3], back, atol=1e-6)
    assert np.allclose(
        np.degrees(np.arctan2(matrices[:, 0, 2], matrices[:, 1, 2])), [0, 10], atol=1e-4
    )
    assert np.allclose(focal_lengths, [24 / 36, 50 / 36])


def test_a_z_up_centimetre_shot_keeps_its_pose(z_up, suffix):
    assert np.abs(z_up.joints(suffix, z_up.frames, *EXACT) - z_up.exact / 100).max() < 2e-4
    assert 140 < z_up.exact[0, 0, z_up.names.index("Head"), 2] < 180


def test_a_z_up_centimetre_shot_keeps_its_rate_and_frames(z_up):
    scene, stage = z_up.read("ma"), z_up.read("usda").stage
    assert scene.time_unit == "23.976fps"
    assert "-min 1001 -max 1150" in scene.nodes[scene.named("script")[0]].attributes["b"][0]
    assert scene.keys("agent0_translateX")[[0, -1], 0].tolist() == [1001, 1150]
    assert (
        stage.GetTimeCodesPerSecond() == stage.GetFramesPerSecond() == pytest.approx(23.976, 1e-5)
    )
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (1001, 1150)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 0.01)


def test_a_rate_that_maya_lacks_warns_and_keeps_the_frame_numbers(tmp_path):
    crowd = shots.Crowd(tmp_path, shots.crossing("fps = 26\nframes = [-5, 20]"))
    assert "26 fps" in shots.polloi("export", crowd.cache, "-o", tmp_path / "odd.ma")
    assert crowd.read("ma", *EXACT).time_unit == "pal"
    assert np.abs(crowd.joints("ma", crowd.frames, *EXACT) - crowd.exact).max() < 2e-4
