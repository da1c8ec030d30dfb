"""Reduced keys stay within their bound, in Maya ASCII and in USD."""

from pathlib import Path

import numpy as np
import pytest
import shots

EXACT = ("--lod-pixels", 0)


def pixels_apart(crowd, suffix, frames, one, other) -> np.ndarray:
    """[agent, frame, joint] through the exported camera, and 0 for a joint off screen."""
    matrices, focal_lengths = crowd.read(suffix, *EXACT).camera(frames)
    images = []
    for points in (one, other):
        seen = np.einsum("afjw,fcw->afjc", points - matrices[:, None, 3, :3], matrices[:, :3, :3])
        images.append(seen[..., :2] / -seen[..., 2:] * focal_lengths[:, None, None] * shots.WIDTH)
    on_screen = (np.abs(images[0]) <= (960, 540)).all(-1)
    assert on_screen.mean() > 0.6
    return np.linalg.norm(images[0] - images[1], axis=-1) * on_screen


def test_no_reduction_gives_the_exact_pose(crossing, suffix):
    assert np.abs(crossing.joints(suffix, crossing.frames, *EXACT) - crossing.exact).max() < 2e-4


@pytest.mark.parametrize("bound", [1, 6])
def test_the_bound_holds_on_and_between_frames(crossing, suffix, bound):
    frames = np.arange(1, 150.5, 0.5)
    whole = crossing.joints(suffix, frames, *EXACT)
    thinned = crossing.joints(suffix, frames, "--lod-pixels", bound)
    assert 0.6 * bound < pixels_apart(crossing, suffix, frames, whole, thinned).max() <= bound


def test_planted_feet_keep_half_the_bound(crossing, suffix):
    thinned = crossing.joints(suffix, crossing.frames, "--lod-pixels", 6)
    errors = pixels_apart(crossing, suffix, crossing.frames, crossing.exact, thinned)
    toes = [crossing.names.index(side + "ToeBase") for side in ("Left", "Right")]
    steps = np.linalg.norm(np.diff(crossing.exact[:, :, toes], axis=1), axis=-1)
    planted = (steps[:, :-1] < 3e-4) & (steps[:, 1:] < 3e-4)
    assert planted.mean() > 0.1
    assert errors[:, 1:-1, toes][planted].max() <= 3.05


def test_far_agents_have_fewer_keys(crossing):
    scene, stage = crossing.read("ma"), crossing.read("usda")
    curves = scene.named("animCurve")
    keys = [
        sum(len(scene.keys(curve)) for curve in curves if curve.startswith(f"agent{agent}_"))
        for agent in (0, 1, 3, 4)  # the walkers
    ]
    assert keys == sorted(keys, reverse=True) and keys[0] > 8 * keys[-1]
    near, far = (
        stage.prim(f"agent{agent}/animation").GetAttribute("rotations") for agent in (0, 4)
    )
    assert near.GetNumTimeSamples() > 3 * far.GetNumTimeSamples()


def test_an_agent_off_screen_is_judged_by_its_distance(tmp_path, suffix):
    shot = shots.circling().replace("look_at = [0, 1, 0]", "look_at = [0, 1, -30]")
    crowd = shots.Crowd(tmp_path, shot)
    misses = np.linalg.norm(crowd.joints(suffix, crowd.frames) - crowd.exact, axis=-1)
    distances = np.linalg.norm(crowd.exact - (0, 2, -14), axis=-1)
    assert (misses / distances).max() * shots.WIDTH * 35 / 36 <= 1


def test_no_angle_flips_for_one_who_walks_in_circles(tmp_path):
    crowd = shots.Crowd(tmp_path, shots.circling())
    for scene in (crowd.read("ma"), crowd.read("ma", *EXACT)):
        assert np.ptp(scene.keys("agent0_rotateY")[:, 1]) > 720
        for curve in scene.named("animCurveTA"):
            frames, degrees = np.diff(scene.keys(curve), axis=0).T
            assert np.abs(degrees / frames).max() < 60, curve


@pytest.mark.parametrize(("first", "last"), [(1, 37), (37, 121), (100, 140), (121, 150), (77, 77)])
def test_ranges_exported_apart_agree(crossing, suffix, first, last):
    frames = np.arange(first, last + 0.5, 0.5)
    part = crossing.joints(suffix, frames, "--frames", f"{first}-{last}")
    assert np.abs(part - crossing.joints(suffix, frames)).max() < 2e-4


def test_the_number_of_threads_changes_no_byte(crossing, suffix):
    one, three = (crossing.export(suffix, "--threads", count).read_bytes() for count in (1, 3))
    assert one == three


def test_the_bound_holds_through_each_of_two_cameras(crossing, suffix, monkeypatch):
    monkeypatch.chdir(crossing.folder)
    eye, both = (200, 1, 292), ("--camera", "shot", "--camera", "far.toml")
    Path("far.toml").write_text(f"[camera]\nat = {list(eye)}\nlook_at = [200, 1, 300]")

    def through_the_far_one(joints):
        one, other = (own[-1] - eye for own in (crossing.exact, joints))
        images = [own[..., :2] / own[..., 2:] * shots.WIDTH * 35 / 36 for own in (one, other)]
        return np.linalg.norm(images[0] - images[1], axis=-1).max()

    thinned = crossing.joints(suffix, crossing.frames, *both)
    assert pixels_apart(crossing, suffix, crossing.frames, crossing.exact, thinned).max() <= 1
    assert through_the_far_one(thinned) <= 1
    assert through_the_far_one(crossing.joints(suffix, crossing.frames, "--lod-pixels", 1)) > 5
