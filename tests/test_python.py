"""`polloi.maya` with the plug-in, on the stand-in host."""

import inspect
import math
import re
from dataclasses import astuple
from pathlib import Path

import polloi.maya as crowd
import pytest
from polloi.maya.selftest.scenes import all_nodes, street

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.usefixtures("cmds")


def value(cmds, transform: str, attribute: str):
    (shape,) = cmds.listRelatives(transform, shapes=True, fullPath=True)
    found = cmds.getAttr(f"{shape}.{attribute}", asString=attribute in ("layout", "form"))
    return found[0] if isinstance(found, list) else found


def sources(cmds, transform: str, attribute: str) -> list[str]:
    (shape,) = cmds.listRelatives(transform, shapes=True, fullPath=True)
    return cmds.listConnections(f"{shape}.{attribute}", destination=False) or []


def test_the_example_in_the_manual_bakes_a_walking_crowd(cmds):
    page = (ROOT / "docs/maya-python.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    exec(example, {})
    assert crowd.problems() == []
    assert astuple(crowd.cache_info())[1:] == (200, (1, 72), [])
    assert len(cmds.ls(type="skinCluster")) == 10
    assert crowd.joints(0, 72)["Hips"][2] > crowd.joints(0, 1)["Hips"][2] + 200


def test_the_manual_names_every_function():
    page = "".join(
        (ROOT / f"docs/maya-{own}.md").read_text("utf-8") for own in ("python", "editing")
    )
    functions = [name for name in crowd.__all__ if inspect.isfunction(getattr(crowd, name))]
    assert [name for name in functions if not re.search(rf"`{name}[`(]", page)] == []


def test_every_command_flag_and_node_type_is_covered(cmds):
    package = "".join(file.read_text("utf-8") for file in ROOT.glob("python/polloi/maya/*.py"))
    table = (ROOT / "crates/polloi-maya/src/commands/table.rs").read_text("utf-8")
    flags = re.findall(r'flag\(\s*"(\w+)"', table)
    assert len(flags) > 30
    assert [flag for flag in flags if not re.search(rf'"{flag}"|\b{flag}=', package)] == []
    crowd.version()
    for command in cmds.pluginInfo("polloi", query=True, command=True):
        assert f'"{command}"' in package
    creators = [name for name in crowd.__all__ if name.startswith("create_")]
    creators += ["add_layer", "pin"]
    assert len(creators) == len(cmds.pluginInfo("polloi", query=True, dependNode=True))


@pytest.mark.parametrize(("unit", "metre"), [("cm", 100), ("m", 1), ("ft", 1 / 0.3048)])
def test_values_are_in_the_scenes_units(cmds, tmp_path, unit, metre):
    cmds.currentUnit(linear=unit)
    crowd.create_solver(frames=(1, 25))
    crowd.create_agent_type(speed=2 * metre, radius=(0.2 * metre, 0.3 * metre))
    block = crowd.create_placement(
        formation="grid",
        count=2,
        spacing=3 * metre,
        at=(10 * metre, 0, 0),
        goal_offset=(0, 0, 50 * metre),
    )
    assert sorted(x / metre for x, _, _ in crowd.starts(block)) == pytest.approx([8.5, 11.5])
    crowd.simulate(tmp_path / "crowd.polloi")
    walked = crowd.joints(0, 25)["Hips"][2] - crowd.joints(0, 1)["Hips"][2]
    assert walked / metre == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(("up", "unit", "turn"), [("y", "deg", 90), ("z", "rad", math.pi / 2)])
def test_a_heading_is_about_the_up_axis_and_wins_over_the_goal(cmds, up, unit, turn):
    cmds.upAxis(axis=up)
    cmds.currentUnit(angle=unit)
    crowd.create_solver(frames=(1, 2))
    crowd.create_placement(count=1, heading=turn, goal=crowd.create_spot(at=(-2000, 0, 0)))
    crowd.simulate()
    pose = crowd.joints(0, 1)
    assert pose["LeftToeBase"][0] > pose["LeftFoot"][0] + 3


def test_keywords_choose_the_layout(cmds, tmp_path):
    line = cmds.curve(point=[(0, 0, 0), (900, 0, 0)], degree=1)
    loop = cmds.curve(point=[(0, 0, 0), (900, 0, 0), (0, 0, 900), (0, 0, 0)], degree=1)
    mesh = cmds.polyPlane(width=900, height=900)[0]
    dots = cmds.particle(position=[(0, 0, 0), (200, 0, 0), (400, 0, 0)])[0]
    table = tmp_path / "people.csv"
    table.write_text("x,y,z\n0,0,0\n")
    for keywords, layout, count in [
        ({}, "rectangle", 5),
        ({"formation": "ring"}, "formation", 5),
        ({"curve": line}, "curve", 5),
        ({"curve": loop}, "area", 5),
        ({"curve": loop, "layout": "curve"}, "curve", 5),
        ({"mesh": mesh}, "mesh", 5),
        ({"mesh": mesh, "layout": "shells"}, "shells", 1),
        ({"transforms": [mesh]}, "transforms", 1),
        ({"particles": dots}, "particles", 3),
        ({"points": table}, "table", 1),
    ]:
        placement = crowd.create_placement(count=5, **keywords)
        assert (value(cmds, placement, "layout"), len(crowd.starts(placement))) == (layout, count)
        cmds.delete(placement)


def test_keywords_set_the_switches_that_they_imply(cmds):
    assert value(cmds, crowd.create_shape(sphere=50), "form") == "sphere"
    assert value(cmds, crowd.create_placement(color=(0, 0, 1)), "useColor")
    hero = cmds.polyCube(width=10, height=20, depth=30)[0]
    fitted = crowd.create_shape(parent=hero, avoid=False)
    assert cmds.listRelatives(fitted, parent=True) == [hero]
    assert value(cmds, fitted, "box") == (10, 20, 30) and not value(cmds, fitted, "avoid")


def test_the_selection_does_not_leak_in(cmds):
    first, mesh = crowd.create_placement(), cmds.polyPlane()[0]
    cmds.select(first, mesh)
    spot = crowd.create_spot()
    assert sources(cmds, first, "goal") == []
    cmds.select(spot, mesh)
    second = crowd.create_placement()
    assert sources(cmds, second, "goal") == sources(cmds, second, "mesh") == []
    cmds.select(mesh)
    assert sources(cmds, crowd.create_ground(), "mesh") != [mesh]
    cmds.select(mesh)
    assert cmds.listRelatives(crowd.create_shape(), parent=True) is None


def test_one_of_several_solvers_or_caches_must_be_named(cmds):
    solvers = [crowd.create_solver(name=name, frames=(1, 2)) for name in ("day", "night")]
    caches = []
    for count, solver in enumerate(solvers, 1):
        placement = crowd.create_placement(count=count, solver=solver)
        assert crowd.nodes("placement", solver=solver) == [placement]
        caches.append(crowd.simulate(solver=solver))
    assert crowd.nodes("solver") == solvers and crowd.nodes("cache") == caches
    assert [crowd.cache_info(cache).agent_count for cache in caches] == [1, 2]
    cmds.select(solvers[0], caches[0])
    for call in crowd.simulate, crowd.create_spot, crowd.problems:
        with pytest.raises(RuntimeError, match=r"several solvers \(day, night\).*`solver=`"):
            call()
    with pytest.raises(RuntimeError, match="several caches"):
        crowd.bake()


def test_equal_short_names_and_namespaces(cmds):
    for group in "left", "right":
        cmds.createNode("transform", name=group)
        cmds.parent(crowd.create_spot(name="door"), group)
    with pytest.raises(ValueError, match="several nodes"):
        crowd.create_placement(goal="door")
    cmds.namespace(addNamespace="set")
    cmds.namespace(setNamespace="set")
    placement = crowd.create_placement(name="fans", goal="right|door", count=3)
    assert placement == "set:fans" and sources(cmds, placement, "goal") == ["right|door"]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"count": 2.5}, TypeError, "`count` must be a whole number"),
        ({"size": 100}, TypeError, "`size` must be 2 numbers"),
        ({"at": "123"}, TypeError, "`at` must be 3 numbers"),
        ({"spacing": math.nan}, ValueError, "`spacing` must be finite"),
        ({"enable": "no"}, TypeError, "True or False"),
        ({"formation": "square"}, ValueError, "one of grid, staggered"),
        ({"goal": "nowhere"}, ValueError, "no such node"),
        ({"goal": ""}, ValueError, "no such node"),
        ({"goal": 7}, TypeError, "name of a node"),
        ({"goal": "persp"}, ValueError, "not a polloiSpot"),
        ({"transforms": []}, ValueError, "names no nodes"),
        ({"formation": "grid", "transforms": ["persp"]}, ValueError, "not both"),
        ({"count": -1}, RuntimeError, "count"),
        ({"solver": "persp"}, RuntimeError, "persp"),
    ],
)
def test_a_bad_keyword_is_named_and_changes_nothing(cmds, keywords, error, message):
    before = all_nodes()
    cmds.createNode("transform", name="mine")
    with pytest.raises(error, match=message):
        crowd.create_placement(**keywords)
    assert all_nodes() == before | {"|mine"}
    cmds.undo()
    assert all_nodes() == before


def test_a_failure_leaves_nothing_with_undo_off_or_inside_a_chunk(cmds):
    hero, before = cmds.polyCube()[0], all_nodes()
    for start, end in [
        ({"openChunk": True}, {"closeChunk": True}),
        ({"state": False}, {"state": True}),
    ]:
        cmds.undoInfo(**start)
        try:
            cmds.setAttr(f"{hero}.translateX", 5)
            with pytest.raises(RuntimeError):
                crowd.create_shape(parent=hero, sphere=-1)
        finally:
            cmds.undoInfo(**end)
        assert all_nodes() == before and cmds.getAttr(f"{hero}.translateX") == 5


def test_connecting_picking_exporting_and_playing_a_cache(cmds, tmp_path):
    scene = street()
    gate = crowd.create_spot()
    crowd.connect(gate, scene.placement)
    assert sources(cmds, scene.placement, "goal") == [gate]
    crowd.simulate(tmp_path / "crowd.polloi", threads=1)
    assert crowd.pick([7, 1, 2, 3, 3]) == [1, 2, 3, 7]
    assert crowd.pick("2-3", mode="remove") == [1, 7]
    rows = crowd.export(tmp_path / "a.csv", picked=True, frames=[3, 3]).read_text().splitlines()
    assert [row.split(",")[:2] for row in rows[1:]] == [["1", "3"], ["7", "3"]]
    assert crowd.pick([]) == []
    with pytest.raises(ValueError, match="no agent -1"):
        crowd.pick([-1])
    again = crowd.create_cache(file=tmp_path / "crowd.polloi", picked="4", skinned=3)
    assert astuple(crowd.cache_info(again)) == (tmp_path / "crowd.polloi", 12, (1, 48), [4])
    assert crowd.identity(4, cache=again) == "west/4"


def test_a_plugin_that_does_not_load_is_explained(monkeypatch):
    monkeypatch.setattr("polloi.maya._scene.PLUGIN", "absent")
    with pytest.raises(RuntimeError, match="cannot be loaded(?s:.*)`import_keys`"):
        crowd.version()
