"""Actions and cuts come through Maya ASCII and USD."""

import numpy as np
import polloi.maya as crowd
import pytest
import shots
from pxr import UsdGeom

FALL, CHEER, ATTACK, JUMP = range(4)
ACTIONS = [
    "when the frame > 12\n  then play action:fall",
    "when always\n  then play action:cheer",
    "when always\n  then play action:attack",
    "when the frame > 30 and my position in X < 20\n  then set position to (25, 0, 9)",
]


@pytest.fixture(scope="module")
def acting(tmp_path_factory) -> shots.Crowd:
    placements = "".join(
        f'[[placement]]\ntype = "walker"\ncount = 1\nformation = "grid"\nat = [{3 * at}, 0, 0]\n'
        f"rules = '''\nrule act\n  {action}\n'''\n"
        for at, action in enumerate(ACTIONS)
    )
    camera = "[camera]\nat = [5, 2, -30]\nlook_at = [5, 1, 0]\n"
    shot = f"format = 1\nframes = [1, 96]\n{shots.WALKER}{placements}{camera}"
    return shots.Crowd(tmp_path_factory.mktemp("acting"), shot)


def test_actions_are_baked_exactly(acting, suffix):
    joints = acting.joints(suffix, acting.frames, "--lod-pixels", 0)
    assert np.abs(joints - acting.exact).max() < 2e-4
    head, hand = (acting.names.index(name) for name in ("Head", "RightHand"))
    assert joints[FALL, -1, :, 1].max() < 0.6
    assert (joints[CHEER, :, hand, 1] > joints[CHEER, :, head, 1]).any()


def test_reduced_actions_keep_the_bound_and_a_cut_takes_one_frame(acting, suffix):
    frames = np.arange(1, 96.5, 0.5)
    whole = acting.joints(suffix, frames, "--lod-pixels", 0)
    thinned = acting.joints(suffix, frames, "--lod-pixels", 2)
    distances = np.linalg.norm(whole - (5, 2, -30), axis=-1)
    misses = np.linalg.norm(thinned - whole, axis=-1)
    assert (misses / distances).max() * shots.WIDTH * 35 / 36 <= 2
    travel = np.linalg.norm(np.diff(thinned[JUMP, ::2, 0], axis=0), axis=-1)
    assert (travel > 0.1).sum() == 1 and travel.max() > 15


def test_no_joint_flips_between_frames(acting, suffix):
    joints = acting.joints(suffix, np.arange(1, 96.5, 0.5), "--lod-pixels", 0)
    halfway = (joints[:, :-2:2] + joints[:, 2::2]) / 2
    assert np.linalg.norm(joints[:, 1::2] - halfway, axis=-1).max() < 0.08


def test_maya_exports_variables_as_the_command_does(acting, cmds, tmp_path):
    cache = crowd.create_cache(file=acting.cache)
    table = crowd.export(tmp_path / "a.csv", cache=cache, variables=["HP", "energy"])
    assert table.read_bytes() == acting.export("csv", "--variables", "HP,energy").read_bytes()
    with pytest.raises(RuntimeError, match="`variables` does not go with `.ma`"):
        cmds.polloiExport(file="a.ma", cache=cache, variables="hp")


def test_a_usd_extent_holds_the_fallen(acting):
    stage = acting.read("usda", "--lod-pixels", 0)
    for agent in (FALL, CHEER, ATTACK):
        prim = stage.prim(f"agent{agent}")
        low, high = np.array(prim.GetAttribute("extent").Get())
        for frame in (1, 30, 96):
            to_own = np.linalg.inv(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(frame))
            joints = acting.exact[agent, frame - 1] @ to_own[:3, :3] + to_own[3, :3]
            assert (joints > low + 0.1).all() and (joints < high - 0.1).all()
