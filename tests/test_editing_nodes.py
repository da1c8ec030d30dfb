"""Takes, layers, pins, heroes and faults, on the stand-in for Maya."""

import re
from pathlib import Path

import numpy as np
import polloi.maya as crowd
import pytest
from scenes import create, points, polloi, short_shot

LAST = 48
EVERYBODY = range(6)


@pytest.fixture
def cache(cmds, tmp_path):
    """The cache node of six who walk along +Z."""
    short_shot(cmds, tmp_path, last=LAST)
    create(cmds, "placement", name="north", layout="formation", count=6, goalOffset=(0, 0, 2000))
    return cmds.polloiSimulate()


def hips(agent, frame=LAST):
    return np.array(crowd.joints(agent, frame)["Hips"])


def table(folder):
    return crowd.export(folder / "maya.csv").read_text()


def farm_table(folder, *layers):
    flags = [word for layer in layers for word in ("--layer", layer)]
    done = polloi("export", crowd.cache_info().file, "-o", folder / "farm.csv", *flags)
    assert done.returncode == 0, done.stderr
    return (folder / "farm.csv").read_text()


def save(cmds):
    cmds.file(save=True, type="mayaAscii", force=True)


def test_the_example_in_the_manual_runs(cmds):
    page = (Path(__file__).parent.parent / "docs/maya-editing.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert [own.summary for own in crowd.layers()] == ["hide", "retime", "drag, 1 pin", "hide"]


def test_takes_outlast_undo_and_a_new_name_and_are_never_overwritten(cmds, cache, tmp_path):
    crowd.simulate()
    cmds.undo()
    assert [take.state for take in crowd.takes()] == ["shown", "kept"]
    crowd.note_take(1, 'say "yes";\n\tplease')
    cmds.file(rename=str(tmp_path / "later.ma"))
    crowd.simulate()
    first, second, third = crowd.takes()
    assert first.note == 'say "yes"; please' and first.summary.startswith("6 agents, frames 1-48")
    assert (third.number, third.state) == (3, "shown") and third.file.name.startswith("later.")
    with pytest.raises(RuntimeError, match="is take 1, and would be lost"):
        crowd.simulate(first.file)
    second.file.unlink()
    for number, message in [(2, second.file.name), (9, "no take 9"), (-1, "no take -1")]:
        with pytest.raises(RuntimeError, match=message):
            crowd.show_take(number)
    assert [take.state for take in crowd.takes()] == ["kept", "missing", "shown"]


def test_layers_are_ordered_muted_and_removed_in_single_undo_steps(cmds, cache):
    x, y, z = hips(0)
    move = crowd.edit("move", agents=["north/0"], by=(500, 0, 0))
    turn = crowd.edit("turn", agents=[0], degrees=180, about=(0, 0, 0))
    steps = [
        (lambda: crowd.move_layer(turn.layer, 0), (500 - x, y, -z)),
        (lambda: crowd.change_edit(move, by=(700, 0, 0)), (700 - x, y, -z)),
        (lambda: crowd.mute_layer(turn.layer), (700 + x, y, z)),
        (lambda: crowd.remove_layer(move.layer), (x, y, z)),
    ]
    places = [(-500 - x, y, -z)]
    for step, place in steps:
        step()
        places.append(place)
        assert hips(0) == pytest.approx(place, abs=0.1)
    assert crowd.layers() == [crowd.Layer(turn.layer, True, "turn")]
    for place in reversed(places[:-1]):
        cmds.undo()
        assert hips(0) == pytest.approx(place, abs=0.1)


def test_each_kind_of_edit_as_the_window_gives_it_reaches_the_farm(cmds, cache, tmp_path):
    (tmp_path / "stage.obj").write_text(
        "v -5000 40 -5000\nv -5000 40 5000\nv 5000 40 5000\nv 5000 40 -5000\nf 1 2 3 4\n"
    )
    typed = {
        "duplicate": {"name": 'a "copy"; $x', "by": "900, 0, 0"},
        "merge": {"cache": str(crowd.cache_info().file), "name": "more", "by": "-1500, 0, 0"},
        "stitch": {"frame": "30", "blend": "12"},
        "retime": {"delay": "4"},
        "action": {"to": "cheer", "frames": "5, 20"},
        "scale": {"by": "1.1"},
        "turn": {"degrees": "10"},
        "move": {"by": "[0, 0, 50]"},
        "drag": {"pins": '{agent = "north/1", frame = 40, at = [60, 0, 250]}', "hold": "1"},
        "settle": {"ground": '{mesh = "stage.obj"}'},
        "look_at": {"agent": "north/4"},
        "joint": {"name": "Head", "rotate": "0, 30, 0"},
        "looks": {"colors": 'shirt = "#c03828"'},
        "hide": {"frames": "3, 9"},
    }
    assert sorted(typed) == sorted(cmds.polloiEdit(kinds=True)[::2])
    plain = table(tmp_path)
    for kind, fields in typed.items():
        cmds.polloiPick(agents="north/1-2")
        names = cmds.polloiEdit(describe=True, kind=kind)[::4]
        settings = "".join(f"{name} = {fields.get(name, '')}\n" for name in names)
        picked = {} if kind == "merge" else {"picked": True}
        layer, _ = cmds.polloiEdit(kind=kind, settings=settings, layer="", **picked)
        # The window shows the edit, and applying that again changes nothing.
        text, own = cmds.getAttr(f"{layer}.edits"), {"kind": kind, "layer": layer, "index": 0}
        cells = cmds.polloiEdit(describe=True, **own)
        lines = (f"{name} = {value}" for name, value in zip(cells[::4], cells[1::4], strict=True))
        cmds.polloiEdit(settings="\n".join(lines), **own)
        assert cmds.getAttr(f"{layer}.edits") == text and f"[[{kind}]]" in text
    cmds.setAttr(f"{crowd.pin('north/4', 30, agents=[4, 5])}.translateX", 150)
    crowd.mute_layer(crowd.edit("hide").layer)
    save(cmds)
    edited = table(tmp_path)
    assert edited != plain and crowd.cache_info().agent_count == 14
    assert farm_table(tmp_path, tmp_path / "scene.ma") == edited
    assert farm_table(tmp_path, *crowd.write_layers("else/where")) == edited


def test_the_viewport_follows_a_pin_and_sends_no_shared_geometry_again(cmds, host, cache):
    cmds.setAttr(f"{cache}.skinned", 0)
    cmds.currentTime(LAST)
    crowd.pick(EVERYBODY)
    pin = crowd.pin()
    assert crowd.layers()[0].summary == "drag, 1 pin"
    start = points(cmds, host, cache, "kTriangles").mean(axis=0)
    uploads, x = host.uploads(), cmds.getAttr(f"{pin}.translateX")
    for by in 30, 60:
        cmds.setAttr(f"{pin}.translateX", x + by)
        middle = points(cmds, host, cache, "kTriangles").mean(axis=0)
        assert middle[0] - start[0] == pytest.approx(by, abs=15)
    # Only the lines of the pin and of the cache node are made again, in two buffers each.
    assert host.uploads() - uploads <= 8
    crowd.pick([0])
    crowd.pin(frame=24)
    assert [layer.summary for layer in crowd.layers()] == ["drag, 2 pins"]
    crowd.remove_edit(*crowd.edits(crowd.layers()[0].node))
    assert not cmds.ls(type="polloiPin")


def test_pins_that_contradict_each_other_are_named(cmds, cache):
    pin = crowd.pin(2, 30, agents=EVERYBODY)
    other = cmds.duplicate(pin)[0]
    cmds.setAttr(f"{other}.translateX", 400)
    (problem,) = crowd.layer_problems()
    assert f"|{pin}|" in problem and f"|{other}|" in problem


def test_a_hidden_agent_cannot_be_clicked_and_a_copy_can(cmds, cache):
    cmds.currentTime(LAST)
    there = hips(0)
    crowd.edit("duplicate", agents=[0], name="copy", by=(3000, 0, 0))
    crowd.edit("hide", agents=[0])
    camera = cmds.camera()[0]
    cmds.setAttr(f"{camera}.rotateX", -90)
    for place, wanted in (there, []), (there + (3000, 0, 0), [6]):
        cmds.setAttr(f"{camera}.translate", place[0], 900, place[2])
        assert crowd.pick(camera=camera, through=place.tolist()) == wanted


def test_a_layer_lists_those_who_are_gone_from_a_new_take(cmds, host, cache):
    crowd.edit("hide", agents="north/1, north/5")
    cmds.setAttr("northShape.count", 4)
    crowd.simulate()
    assert any("north/5" in warning for warning in host.record().warnings)
    assert "north/5" in crowd.layer_problems()[0] and crowd.joints(1, 1) == {}


def test_a_bad_edit_is_refused_and_a_spoilt_layer_leaves_the_crowd_on_show(cmds, host, cache):
    for flags, message in [
        ({"kind": "mvoe"}, "did you mean `move`"),
        ({"kind": "move"}, "needs `by`"),
        ({"kind": "move", "settings": "bye = 1"}, "did you mean `by`"),
        ({"kind": "hide", "picked": True}, "no agent is picked"),
        ({"kind": "hide", "agents": "north/9"}, "north"),
        ({"kind": "hide", "remove": True}, "no edit is named"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            cmds.polloiEdit(**flags)
    assert not cmds.ls(type="polloiLayer")
    layer = crowd.edit("move", by=(100, 0, 0)).layer
    shown = points(cmds, host, cache, "kTriangles")
    cmds.setAttr(f"{layer}.edits", "[[move]]\nby = oops", type="string")
    assert points(cmds, host, cache, "kTriangles") == pytest.approx(shown)
    assert "edits:2" in host.record().warnings[-1]
    with pytest.raises(RuntimeError, match="edits:2"):
        crowd.bake()
    crowd.mute_layer(layer)
    assert crowd.layer_problems() == []


def test_a_layer_file_is_followed_and_never_changed(cmds, cache, tmp_path):
    file, x = tmp_path / "shared.toml", hips(0)[0]
    file.write_text("[[move]]\nby = [100, 0, 0]\n")
    layer = crowd.add_layer(file=file)
    file.write_text(text := "[[move]]\nby = [1200, 0, 0]\n")
    assert hips(0)[0] == pytest.approx(x + 1200, abs=0.1)
    crowd.edit("hide", agents=[1], layer=layer)
    assert [own.kind for own in crowd.edits(layer)] == ["move", "hide"]
    assert file.read_text() == text


def test_going_to_a_fault_leaves_the_shots_camera_alone(cmds, host, cache, tmp_path):
    crowd.edit("duplicate", agents=[0], name="twin", by=(5, 0, 0))
    crowd.connect("persp")
    fault = next(own for own in crowd.check(file="faults.html") if own.kind == "overlap")
    assert fault.agents == [0, 6] and "north/0" in (tmp_path / "faults.html").read_text()
    before = cmds.getAttr("persp.translate")
    crowd.go_to(fault)
    assert cmds.getAttr("persp.translate") == before and "not moved" in host.record().warnings[-1]
