"""The mechanics of the real shim, on the stand-in for Maya."""

import ast
import math
import os
import re
import time
from pathlib import Path

import pytest
from conftest import ROOT

TABLE = (ROOT / "crates/polloi/tests/fixtures/maya.txt").read_text()
ROW = re.compile(r"(?m)^(\w+)\.(\w+) (\w+) ([A-Z]\w+)(\(.*\))? (\[.*\]) (\[.*\]) many=(\w+)$")
KINDS = {
    "Flag": "bool",
    "Whole": "long",
    "Revision": "long",
    "Number": "double",
    "Length": "doubleLinear",
    "Angle": "doubleAngle",
    "Time": "time",
    "Color": "float",
    "Choice": "enum",
    "Text": "string",
    "File": "string",
    "Link": "message",
    "Mesh": "mesh",
    "Curve": "nurbsCurve",
    "Matrix": "matrix",
}


@pytest.fixture
def placement(cmds) -> str:
    """The shape of a small crowd, in a scene that can be simulated."""
    cmds.playbackOptions(minTime=1, maxTime=48)
    _, shape = cmds.polloiCreate(type="placement")
    cmds.setAttr(f"{shape}.count", 20)
    cmds.polloiCreate(type="spot")
    return shape


def state(cmds) -> dict:
    """Every node, and what is connected into it."""
    inputs = {"destination": False, "plugs": True, "connections": True}
    return {node: sorted(cmds.listConnections(node, **inputs) or []) for node in cmds.ls(long=True)}


def test_the_types_and_commands_are_those_of_the_tables(cmds):
    ids = dict(re.findall(r"(?m)^(\w+) id=(\d+)", TABLE))
    assert cmds.pluginInfo("polloi", query=True, dependNode=True) == list(ids)
    registered = cmds.pluginInfo("polloi", query=True, dependNodeId=True)
    assert registered == [str(0x70110 + int(id)) for id in ids.values()]
    names = list(dict.fromkeys(re.findall(r"(?m)^(\w+) -", TABLE)))
    assert cmds.pluginInfo("polloi", query=True, command=True) == names != []


def test_each_flag_of_the_table_refuses_an_argument_of_another_type(cmds):
    flags = re.findall(r"(?m)^(\w+) -(\w+) -(\w+) ", TABLE)
    assert flags
    for command, *names in flags:
        for name in names:
            with pytest.raises(TypeError, match=f"Invalid arguments for flag '{name}'"):
                getattr(cmds, command)(**{name: None})


def test_the_attributes_are_those_of_the_table(cmds):
    inherited = cmds.listAttr(cmds.createNode("locator"))
    listed: dict[str, list[str]] = {}
    for kind, long, short, holds, words, parts, default, many in ROW.findall(TABLE):
        node = (cmds.ls(type=kind) or [cmds.createNode(kind)])[0]
        parts, default = ast.literal_eval(parts), ast.literal_eval(default)
        listed.setdefault(node, []).extend([long, *(part[0] for part in parts)])

        def ask(flag: str, name: str = long, node: str = node):
            return cmds.attributeQuery(name, node=node, **{flag: True})

        assert (ask("shortName"), ask("multi")) == (short, many == "true")
        assert (ask("usedAsFilename"), ask("usedAsColor")) == (holds == "File", holds == "Color")
        assert ask("storable") == (holds not in ("Mesh", "Curve", "Matrix", "Revision"))
        for part, brief in parts or [(long, short)]:
            assert ask("shortName", part) == brief
            assert cmds.getAttr(f"{node}.{part}", type=True) == KINDS[holds]
        if default:
            shown = math.degrees(1) if holds == "Angle" else 1
            assert ask("listDefault") == pytest.approx([own * shown for own in default])
        if words:
            # A word's number is given only where it is not one more than the last.
            fields, following = [], 0
            for word, number in ast.literal_eval(words):
                fields.append(word if number == following else f"{word}={number}")
                following = number + 1
            assert ask("listEnum") == [":".join(fields)]
    assert len(listed) == len(cmds.pluginInfo("polloi", query=True, dependNode=True))
    for node, names in listed.items():
        assert cmds.listAttr(node) == inherited + names


def test_a_revision_is_new_after_a_change_and_only_then(cmds, placement):
    floor, plane = cmds.polyPlane()
    cmds.connectAttr(f"{floor}.worldMesh", f"{placement}.mesh")
    for change in (
        lambda: cmds.setAttr(f"{placement}.sizeDepth", 900),
        lambda: cmds.setAttr(f"{plane}.width", 900),
        lambda: cmds.setAttr(f"{floor}.translateY", 1),
    ):
        before = cmds.getAttr(f"{placement}.revision")
        assert cmds.getAttr(f"{placement}.revision") == before
        change()
        assert cmds.getAttr(f"{placement}.revision") != before


def threads() -> set[str]:
    return {task.name for task in Path("/proc/self/task").iterdir()}


def open_files() -> set[str]:
    return {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}


def test_unloading_leaves_no_thread_or_open_cache_and_it_loads_again(cmds, tmp_path):
    caches = [tmp_path / "first.polloi", tmp_path / "second.polloi"]
    cmds.unloadPlugin("polloi")
    before = threads()
    for cache in caches:
        cmds.loadPlugin("polloi")
        cmds.polloiCreate(type="placement")
        cmds.polloiSimulate(file=str(cache))
        cmds.refresh()
        assert threads() > before and str(cache) in open_files()
        with pytest.raises(RuntimeError, match="still in use"):
            cmds.unloadPlugin("polloi")
        cmds.file(new=True, force=True)
        cmds.unloadPlugin("polloi")
        # The kernel lists a thread for a moment after it has been joined.
        for _ in range(500):
            time.sleep(0.01 * bool(threads() - before))
        assert threads() <= before and str(cache) not in open_files()
    assert caches[0].read_bytes() == caches[1].read_bytes()


@pytest.mark.parametrize("place", ["command", "worker"])
def test_a_panic_is_an_error_and_the_scene_survives(cmds, placement, monkeypatch, place):
    cmds.polloiSimulate()
    cmds.polloiBake(agents="0")
    before = state(cmds)
    monkeypatch.setenv("POLLOI_PANIC", place)
    with pytest.raises(RuntimeError, match=f"polloiBake: Polloi panicked: provoked in a {place}"):
        cmds.polloiBake(agents="1-2")
    monkeypatch.delenv("POLLOI_PANIC")
    assert state(cmds) == before
    cmds.undo()
    assert cmds.ls(type="joint") == []
    assert cmds.polloiQuery(agentCount=True) == 20


def test_a_panic_in_a_redraw_is_reported_once_and_drawing_recovers(
    cmds, host, placement, monkeypatch
):
    cmds.refresh()
    before = host.drawn(placement)
    monkeypatch.setenv("POLLOI_PANIC", "draw")
    cmds.refresh()
    cmds.refresh()
    assert host.drawn(placement) == []
    assert sum(placement in error and "panicked" in error for error in host.record().errors) == 1
    monkeypatch.delenv("POLLOI_PANIC")
    cmds.refresh()
    assert host.drawn(placement) == before != []


@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("command", ["polloiSimulate", "polloiBake"])
def test_escape_stops_a_command_and_changes_nothing(
    cmds, host, placement, tmp_path, command, after
):
    def files() -> dict:
        return {path: path.read_bytes() for path in tmp_path.rglob("*.polloi")}

    cmds.polloiSimulate()
    cmds.polloiBake(agents="0")
    before = state(cmds), files()
    assert len(before[1]) == 1
    host.press_escape(after)
    with pytest.raises(RuntimeError, match="(?i)cancel|stop|interrupt"):
        getattr(cmds, command)()
    assert (state(cmds), files()) == before


def test_a_long_command_shows_its_progress(cmds, host, placement):
    cmds.polloiSimulate()
    assert len(set(host.record().progress)) > 5 and max(host.record().progress) > 0.9


@pytest.mark.parametrize(
    ("interactive", "scripts"), [(False, []), (True, ["polloiLoadUI", "polloiUnloadUI"])]
)
def test_the_ui_is_loaded_only_where_maya_has_one(cmds, host, interactive, scripts):
    cmds.unloadPlugin("polloi")
    host.set_interactive(interactive)
    cmds.loadPlugin("polloi")
    cmds.unloadPlugin("polloi")
    assert host.record().mel == scripts
    assert all((ROOT / f"mel/{script}.mel").is_file() for script in scripts)


def test_a_drawing_is_uploaded_once(cmds, host, placement):
    cache = cmds.polloiSimulate()

    def uploads_after(change) -> int:
        before = host.uploads()
        change()
        cmds.refresh()
        return host.uploads() - before

    assert uploads_after(lambda: cmds.select(clear=True)) > 0 and host.drawn(cache)
    assert uploads_after(lambda: None) == 0
    (spot,) = cmds.ls(type="polloiSpot")
    dormant = host.drawn(spot)
    assert uploads_after(lambda: cmds.select(spot)) == 0
    assert [own.parameters for own in host.drawn(spot)] != [own.parameters for own in dormant]
    assert uploads_after(lambda: cmds.currentTime(9)) > 0
    assert host.record().errors == host.record().warnings == []


def test_a_hidden_node_draws_nothing_and_a_deleted_one_comes_back(cmds, host, placement):
    cmds.select(clear=True)
    cmds.refresh()
    before = host.drawn(placement)
    (transform,) = cmds.listRelatives(placement, parent=True)
    cmds.setAttr(f"{transform}.visibility", False)
    cmds.refresh()
    assert host.drawn(placement) == []
    cmds.delete(transform)
    cmds.refresh()
    cmds.undo()
    cmds.undo()
    cmds.refresh()
    assert host.drawn(placement) == before != []
