"""The plug-in's commands, on the stand-in for Maya."""

from pathlib import Path

import numpy as np
import polloi.maya
import pytest
from scenes import cache_bytes, create, hips, short_shot, starts


@pytest.fixture
def crowd(cmds, tmp_path):
    """The cache node of four agents in a rank, a metre apart, who walk along +Z."""
    short_shot(cmds, tmp_path)
    create(cmds, "placement", layout="formation", count=4, columns=4, goalOffset=(0, 0, 2000))
    return cmds.polloiSimulate()


def camera_at(cmds, *position):
    camera = cmds.camera()[0]
    cmds.setAttr(f"{camera}.translate", *position)
    return camera


def nodes(cmds):
    return sorted(cmds.ls(long=True))


def agents_of(cmds, group):
    return [child for child in cmds.listRelatives(group) if child.startswith("agent")]


def test_clicks_along_the_shelf_make_a_crowd_that_walks_to_its_spot(cmds, tmp_path):
    cmds.file(rename=str(tmp_path / "scene.ma"))
    cmds.playbackOptions(minTime=1, maxTime=48)
    for kind in ("agentType", "placement", "ground", "spot"):
        before = nodes(cmds)
        cmds.polloiCreate(type=kind)
        after = nodes(cmds)
        cmds.undo()
        assert nodes(cmds) == before
        cmds.redo()
        assert nodes(cmds) == after
    assert not cmds.polloiQuery(problems=True)
    cmds.polloiSimulate()
    assert len(cmds.ls(type="polloiAgentType")) == 1
    assert (hips(cmds, 48) - hips(cmds, 1))[:, 2].mean() > 150


def test_undoing_a_simulation_brings_back_the_one_before(cmds, crowd):
    earlier = cache_bytes(cmds)
    cmds.setAttr(f"{cmds.polloiQuery(nodes='solver')[0]}.seed", 2)
    assert cmds.polloiSimulate() == crowd and cache_bytes(cmds) != earlier
    cmds.undo()
    assert cache_bytes(cmds) == earlier


def test_a_simulation_does_not_replace_another_kind_of_file(cmds, crowd, tmp_path):
    (tmp_path / "notes.txt").write_text("keep")
    with pytest.raises(RuntimeError, match="would be lost"):
        cmds.polloiSimulate(file="notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "keep"


def test_a_second_solver_leaves_the_first_its_nodes(cmds, crowd):
    first = cmds.polloiQuery(nodes="solver")[0]
    cmds.duplicate(cmds.listRelatives(cmds.polloiQuery(nodes="placement"), parent=True))
    second = create(cmds, "solver")[1]
    cmds.select(clear=True)
    with pytest.raises(RuntimeError, match="2 solvers"):
        cmds.polloiSimulate()
    cmds.setAttr(f"{cmds.polloiCreate(type='placement', solver=second)[1]}.count", 3)
    assert cmds.polloiQuery(agentCount=True, cache=cmds.polloiSimulate()) == 3
    assert cmds.polloiQuery(agentCount=True, cache=cmds.polloiSimulate(solver=first)) == 8


def test_a_second_bake_replaces_the_first_unless_it_is_kept(cmds, crowd):
    cmds.polloiBake(agents="0-1")
    once = nodes(cmds)
    group = cmds.polloiBake(agents="0-1")
    assert nodes(cmds) == once
    kept = cmds.polloiBake(agents="2", keep=True)
    assert cmds.polloiBake(agents="3") == kept != group
    assert [agents_of(cmds, own) for own in (group, kept)] == [["agent0", "agent1"], ["agent3"]]


def test_a_bake_does_not_delete_what_was_put_under_the_last(cmds, crowd):
    cmds.polloiBake(agents="0", bodies=False)
    cmds.parent(cmds.spaceLocator(name="sword")[0], "agent0_RightHand")
    before = nodes(cmds)
    with pytest.raises(RuntimeError, match="sword"):
        cmds.polloiBake()
    assert nodes(cmds) == before


def test_the_camera_decides_who_is_nearest_and_how_many_keys_they_get(cmds, crowd):
    def bake(camera, **flags):
        group = cmds.polloiBake(camera=camera, bodies=False, **flags)
        curves = cmds.ls(type="animCurveTA")
        return group, sum(cmds.keyframe(own, query=True, keyframeCount=True) for own in curves)

    near, far = camera_at(cmds, -300, 100, 300), camera_at(cmds, 0, 100, 20000)
    leftmost = np.argmin(hips(cmds, 1)[:, 0])
    assert agents_of(cmds, bake(near, nearest=1)[0]) == [f"agent{leftmost}"]
    assert bake(near)[1] > 2 * bake(far)[1]


def test_agents_are_picked_by_a_click_and_by_a_rectangle(cmds, crowd):
    cmds.currentTime(1)
    camera, at = camera_at(cmds, 0, 100, 900), hips(cmds, 1)
    assert cmds.polloiPick(camera=camera, through=at[2].tolist()) == [2]
    right = np.flatnonzero(at[:, 0] > 0).tolist()
    assert cmds.polloiPick(camera=camera, through=(0, -50, 0), across=(400, 250, 0)) == right
    cmds.undo()
    assert cmds.polloiPick(agents="1-2", mode="toggle") == [1] == cmds.polloiQuery(picked=True)
    assert agents_of(cmds, cmds.polloiBake(picked=True, bodies=False)) == ["agent1"]


@pytest.mark.parametrize("suffix", ["ma", "usda", "glb", "bvh", "csv", "txt", "png"])
def test_a_cache_is_exported_by_suffix(cmds, crowd, suffix):
    opening = {"ma": b"//Maya ASCII", "usda": b"#usda", "csv": b"agent,frame", "png": b"\x89PNG"}
    opening |= {"glb": b"glTF", "bvh": b"HIERARCHY", "txt": b"# framerate"}
    chosen = {"agents": "1"} if suffix == "bvh" else {}
    file = Path(cmds.polloiExport(file=f"out.{suffix}", frames=(2, 2), **chosen))
    assert file.read_bytes().startswith(opening[suffix])


def test_usd_takes_its_own_flags(cmds, crowd):
    flags = {"frames": (2, 3), "subFrames": 2, "lodPixels": 0, "instancing": False, "cull": 1e5}
    file = Path(cmds.polloiExport(file="out.usda", clipFrames=48, **flags))
    (clip,) = file.parent.glob("out_usd/*/clip.0002.usda")
    assert ",2.5:" in clip.read_text()
    with pytest.raises(RuntimeError, match="`cull` does not go with"):
        cmds.polloiExport(file="out.csv", cull=1)


def test_an_export_does_not_replace_the_open_scene(cmds, crowd):
    cmds.file(save=True, type="mayaAscii")
    with pytest.raises(RuntimeError, match="open scene"):
        cmds.polloiExport(file="scene.ma")


@pytest.mark.parametrize(
    ("command", "flags", "word"),
    [
        ("polloiCreate", {"type": "placment"}, "did you mean `placement`"),
        ("polloiCreate", {"type": "placement", "layout": "mesg"}, "did you mean `mesh`"),
        ("polloiCreate", {"type": "cache", "file": "missing.polloi"}, "missing.polloi"),
        ("polloiSimulate", {"solver": "nothing"}, "no node named `nothing`"),
        ("polloiSimulate", {"threads": 0}, "threads"),
        ("polloiBake", {"agents": "9"}, "no agent 9"),
        ("polloiBake", {"agents": "1; delete"}, "not an agent"),
        ("polloiBake", {"picked": True}, "no agent is picked"),
        ("polloiBake", {"lodPixels": -1}, "pixels"),
        ("polloiBake", {"frames": (1, 99)}, "no frame 99"),
        ("polloiBake", {"camera": "polloiSolver1"}, "not a camera"),
        ("polloiExport", {"file": "out.fbx"}, "cannot export"),
        ("polloiImport", {"file": "missing.toml"}, "missing.toml"),
        ("polloiPick", {"agents": "0", "mode": "ad"}, "did you mean `add`"),
        ("polloiQuery", {"joints": (-1, 1)}, "no agent -1"),
        ("polloiQuery", {}, "one question"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cmds, crowd, command, flags, word):
    cmds.polloiBake(agents="0", bodies=False)
    before = nodes(cmds)
    with pytest.raises(RuntimeError, match=word):
        getattr(cmds, command)(**flags)
    assert nodes(cmds) == before


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:999])]
)
def test_a_missing_or_damaged_cache_names_its_node(cmds, crowd, damage):
    damage(Path(cmds.polloiQuery(file=True)))
    with pytest.raises(RuntimeError, match="polloiCacheShape1"):
        cmds.polloiBake()


def test_a_deleted_ground_mesh_names_its_node(cmds, crowd):
    earlier = cache_bytes(cmds)
    create(cmds, "ground", name="lawn")
    cmds.delete("groundPlane1")
    with pytest.raises(RuntimeError, match="(?s)deleted.*lawnShape"):
        cmds.polloiSimulate()
    assert cache_bytes(cmds) == earlier


def test_an_empty_placement_is_a_warning_that_names_it(cmds, crowd):
    assert len(starts(cmds, create(cmds, "placement", count=0, name="nobody")[1])) == 0
    [problem] = cmds.polloiQuery(problems=True)
    assert problem.startswith("warning") and "nobodyShape" in problem


def test_a_stopped_simulation_leaves_no_file(cmds, host, crowd, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    host.press_escape(3)
    with pytest.raises(RuntimeError, match="stopped"):
        cmds.polloiSimulate()
    assert sorted(tmp_path.rglob("*")) == before


def test_connect_moves_a_placement_to_another_solver(cmds, crowd):
    [first], [placement] = (cmds.polloiQuery(nodes=kind) for kind in ("solver", "placement"))
    second = create(cmds, "solver")[1]
    cmds.polloiConnect(placement, second)
    own = [cmds.polloiQuery(nodes="placement", solver=solver) or [] for solver in (first, second)]
    assert own == [[], [placement]]


def test_simulating_again_says_that_a_bake_is_out_of_date(cmds, host, crowd):
    group = cmds.polloiBake(agents="0", bodies=False)
    cmds.polloiSimulate()
    [warning] = host.record().warnings
    assert group in warning


def test_a_cast_is_written_and_the_solver_reads_it(cmds, crowd, tmp_path):
    before, after = cmds.polloiCast(file=str(tmp_path / "cast.csv"))
    rows = (tmp_path / "cast.csv").read_text().splitlines()
    assert after <= before and sum("/" in row.split(",")[0] for row in rows) == 4
    (solver,) = cmds.ls(type="polloiSolver")
    cmds.setAttr(f"{solver}.cast", "cast.csv", type="string")
    cmds.polloiSimulate()
    (tmp_path / "cast.csv").unlink()
    with pytest.raises(RuntimeError, match="cast.csv"):
        cmds.polloiSimulate()


def test_density_and_the_flow_across_a_curve_are_plotted(cmds, crowd, tmp_path):
    gate = cmds.curve(name="gate", point=[(0, 0, 50), (500, 0, 50)], degree=1)
    rows = polloi.maya.plot_flow(tmp_path / "flow.csv", gate, interval=99).read_text().split()
    assert [row.split(",")[:2] + row.split(",")[-1:] for row in rows[1:]] == [
        ["gate", "+z", "2"],
        ["gate", "-z", "0"],
    ]
    rows = polloi.maya.plot_density(tmp_path / "density.csv").read_text().split()
    assert sum(float(row.split(",")[-1]) for row in rows[1:]) == pytest.approx(4, abs=0.01)
    with pytest.raises(RuntimeError, match="not a curve"):
        cmds.polloiPlot(cmds.camera()[0], kind="flow", file=str(tmp_path / "flow.png"))


def test_a_route_goes_round_a_shape_in_the_scenes_units(cmds, crowd):
    assert polloi.maya.route((0, 0, 900), (400, 50, 1200)).length == pytest.approx(500)
    box = cmds.polyCube(width=200, height=200, depth=600)[0]
    cmds.setAttr(f"{box}.translate", 0, 100, 2000)
    polloi.maya.create_shape(parent=box)
    found = polloi.maya.route((-500, 0, 2001), (500, 0, 2001), radius=0)
    expected = [(-500, 0, 2001), (-100, 0, 2300), (100, 0, 2300), (500, 0, 2001)]
    assert np.array(found.points) == pytest.approx(np.array(expected), abs=1)
    assert found.length == pytest.approx(1199, abs=1)
    assert polloi.maya.route((-500, 0, 2000), (0, 0, 2000)) is None
    with pytest.raises(RuntimeError, match="two ends"):
        cmds.polloiRoute(start=(0, 0, 0))
