"""Replays, percentages and other cameras, from Python and on the stand-in for Maya."""

import numpy as np
import polloi
import polloi.maya as maya
import pytest
from numpy.testing import assert_array_equal
from polloi.maya.selftest.scenes import save
from scenes import create, hips, short_shot
from test_commands import agents_of, camera_at


@pytest.mark.parametrize("is_saved", [False, True])
def test_keywords_replay_some_and_leave_some_out(tmp_path, is_saved):
    squares = {"kept": [(0, 0), (5, 0), (5, 5)], "again": [(9, 0), (14, 0), (14, 5)]}
    shot = polloi.Shot(frames=(1, 12), agent_type=[polloi.AgentType(name="walker")])
    for name, area in squares.items():
        shot.placement.append(polloi.Placement(name=name, type="walker", count=4, area=area))
    if is_saved:
        shot.save(tmp_path / "shot.toml")
        shot = tmp_path / "shot.toml"
    first = polloi.simulate(shot, tmp_path / "first.polloi")
    wishes = {"seed": 2, "replay": first.file, "resimulate": "again"}
    second = polloi.simulate(shot, tmp_path / "second.polloi", **wishes)
    assert_array_equal(first.poses("kept").positions, second.poses("kept").positions)
    assert not np.array_equal(first.tracks("again").positions, second.tracks("again").positions)
    assert (
        polloi.simulate(shot, tmp_path / "half.polloi", percentage=50)
        .tracks(frames=1)
        .present.sum()
        == 4
    )


def test_a_framed_crowd_has_its_own_numbers_and_pictures(leaving, tmp_path):
    crowd = polloi.Crowd(leaving.cache)
    cut = crowd.framed(["shot", "shot"], frame_offset=1000)
    assert (crowd.frames, cut.frames) == ((1, 130), (1001, 1130))
    assert cut.with_handles((1010, 1020), 4) == (1006, 1024)
    assert_array_equal(cut.poses(frames=1020).positions, crowd.poses(frames=20).positions)
    files = cut.preview(tmp_path / "cut.png", size=(16, 16))
    assert [own.name for own in files if own.is_file()] == ["cut.shot.png", "cut.shot2.png"]


@pytest.fixture
def solver(cmds, tmp_path):
    """That of two ranks of four, who walk along +Z."""
    shape = short_shot(cmds, tmp_path)
    for name, x in ("kept", 0), ("again", 2000):
        rank = {"layout": "formation", "count": 4, "columns": 4, "goalOffset": (0, 0, 2000)}
        cmds.setAttr(f"{create(cmds, 'placement', name=name, **rank)[0]}.translateX", x)
    cmds.polloiSimulate()
    return shape


def test_a_solver_replays_an_earlier_cache_and_keeps_that_in_its_files(cmds, solver, tmp_path):
    before = hips(cmds, 12)
    cmds.setAttr(f"{solver}.replay", cmds.polloiQuery(file=True), type="string")
    cmds.setAttr(f"{solver}.resimulate", "again", type="string")
    cmds.setAttr(f"{solver}.seed", 5)
    cmds.polloiSimulate()
    after = hips(cmds, 12)
    assert_array_equal(after[:4], before[:4])
    assert not np.array_equal(after[4:], before[4:])

    cmds.setAttr(f"{solver}.percentage", 50)
    save(tmp_path / "scene.ma")
    assert polloi.info(tmp_path / "scene.ma")["solvers"][0]["replay"]["agents"] == 2
    shot = maya.export(tmp_path / "shot.toml")
    cmds.file(new=True, force=True)
    imported = maya.import_shot(shot)
    assert [cmds.getAttr(f"{imported}.{own}") for own in ("resimulate", "percentage")] == [
        "again",
        50,
    ]


def test_a_bake_takes_several_cameras_handles_and_an_offset(cmds, solver):
    cameras = [camera_at(cmds, x, 100, 300) for x in (-300, 2300)]
    group = maya.bake(
        camera=cameras, nearest=1, bodies=False, frame_offset=100, frames=(105, 108), handles=2
    )
    assert len(agents_of(cmds, group)) == 2
    curve = f"{agents_of(cmds, group)[0]}_translateZ"
    frames = cmds.keyframe(curve, query=True, timeChange=True)
    assert (frames[0], frames[-1]) == (103, 110)
