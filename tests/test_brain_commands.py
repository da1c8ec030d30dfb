"""What the preset picker, the rule window and Explain call, on the stand-in for Maya."""

import re
from dataclasses import astuple
from pathlib import Path

import polloi.maya as crowd
import pytest
from scenes import create, short_shot
from scenes import polloi as polloi_command

GUARD = """setting reach = 2 m  # How near.
setting wait = 12 frames
remember score = 0

rule count
  when someone in my sphere with distance < reach
  then change score as speed wait
"""


@pytest.fixture
def walker(cmds, tmp_path):
    """The shape of the agent type of `north`: four agents in a rank, a metre apart."""
    short_shot(cmds, tmp_path)
    shape = create(cmds, "agentType", name="walker")[1]
    create(cmds, "placement", name="north", layout="formation", count=4, columns=4)
    return shape


def attributes(cmds, node):
    return [cmds.getAttr(f"{node}.{name}") or "" for name in ("brain", "rules", "variables")]


def test_every_preset_can_be_chosen_and_has_numbers_to_set(walker):
    for name, summary in crowd.presets().items():
        crowd.choose_brain(walker, name.upper())
        assert astuple(crowd.brain(walker))[:3] == ("preset", name, None)
        assert summary in crowd.brain("north").text
        settings = crowd.brain_settings(walker)
        assert settings and all(own.help and own.value == own.default for own in settings.values())


def test_settings_are_in_the_solvers_units_and_are_inherited(cmds, walker):
    crowd.set_rules(walker, GUARD)
    one = crowd.create_override(agents="north/1")
    assert astuple(crowd.brain(one)) == ("rules", "", "walker", GUARD)
    assert crowd.brain_settings(one) == {
        "reach": crowd.Setting((200, 200), (200, 200), "How near."),
        "wait": crowd.Setting((0.5, 0.5), (0.5, 0.5), ""),
    }
    crowd.set_variable("north", "reach", 50)
    crowd.set_variable(one, "REACH", (-1, 2.5))
    assert astuple(crowd.brain_settings(one)["reach"])[:2] == ((-1, 2.5), (50, 50))
    crowd.set_variable(one, "reach", None)
    assert crowd.brain_settings(one)["reach"].value == (50, 50)
    cmds.undo()
    assert crowd.brain_settings(one)["reach"].value == (-1, 2.5)


def test_the_spheres_range_is_offered_where_a_brain_declares_it(walker):
    assert crowd.brain_settings(walker) == {}
    crowd.set_rules(walker, "setting sphere_range = 3 m\n")
    assert crowd.brain_settings(walker)["sphere_range"].default == (300, 300)


def test_another_brain_drops_the_variables_that_would_stop_the_shot(cmds, walker):
    crowd.set_rules(walker, GUARD)
    own = crowd.create_placement(count=1, at=(900, 0, 0), rules=GUARD + "# Its own.")
    for node in walker, "north", own:
        crowd.set_variable(node, "wait", 3)
    crowd.set_variable(walker, "hp", 5)
    before = [attributes(cmds, node) for node in (walker, "north", own)]
    crowd.choose_brain(walker, "wander")
    after = [attributes(cmds, node) for node in (walker, "north", own)]
    assert after == [["wander", "", "hp = 5"], ["", "", ""], before[2]]
    assert crowd.problems() == []
    cmds.undo()
    assert [attributes(cmds, node) for node in (walker, "north", own)] == before


def test_a_placement_can_go_without_its_types_brain(walker):
    crowd.choose_brain(walker, "wander")
    crowd.choose_brain("north", "none")
    assert astuple(crowd.brain("north")) == ("none", "none", None, "") and crowd.problems() == []
    crowd.choose_brain("north", None)
    assert astuple(crowd.brain("north"))[:3] == ("preset", "wander", "walker")


def test_rules_with_errors_are_kept_and_lose_no_variables(cmds, walker):
    crowd.set_rules(walker, GUARD)
    crowd.set_variable(walker, "reach", 50)
    crowd.set_rules(walker, GUARD.replace("setting reach", "seting reach"))
    assert attributes(cmds, walker)[2] == "reach = 50"
    assert "errors" in cmds.polloiBrain(walker, source=True)[3]


def test_a_fault_is_found_by_characters_and_not_bytes(cmds):
    text = "# 群衆, l'été\nrule a\n  when always\n  then rotat to left as speed 10\n"
    (fault,) = crowd.check_rules(text)
    assert (fault.severity, fault.line, fault.column) == ("error", 4, 8)
    assert text[fault.start : fault.end] == "rotat" and "`rotate`" in fault.help
    assert "^^^^^" in cmds.polloiBrain(check=True, text=text)[7]


def test_names_are_looked_up_in_the_shot_as_simulate_does(walker):
    crowd.create_spot(name="gate", number=4, tags="way_out")
    crowd.create_agent_type(name="guard", rules=GUARD, team="red")
    crowd.connect(walker, "north")
    crowd.create_placement(agent_type="guard", count=1, at=(900, 0, 0))
    for when, then, wrong in [
        ("always", "go to spot gate", None),
        ("always", "go to spot gaet", "gaet"),
        ("distance to spot[4] > 1 m", "play action:cheer", None),
        ("distance to spot[0] > 1 m", "stop", "spot[0]"),
        ("always", "play action:chear", "chear"),
        ("someone in my sphere with their score > 1", "stop", None),
        ("someone in my sphere with team blue", "stop", "blue"),
    ]:
        text = f"rule a\n  when {when}\n  then {then}\n"
        assert crowd.check_rules(text) == []
        faults = crowd.check_rules(text, node=walker)
        assert [text[fault.start : fault.end] for fault in faults] == [wrong] * bool(wrong)
        crowd.set_rules(walker, text)
        assert bool(crowd.problems()) == bool(wrong), text


def test_the_scenes_names_are_offered_as_rules_spell_them(cmds, walker):
    for name in "gate", "north gate", "nearest":
        cmds.setAttr(f"{create(cmds, 'spot')[1]}.name", name, type="string")
    rows = cmds.polloiBrain(walker, sentences=True, part="name", text=GUARD)
    offered = list(zip(rows[1::4], rows[2::4], strict=True))
    assert {("Variables", "score"), ("Agent types", 'type "walker"')} <= set(offered)
    spots = [text for group, text in offered if group == "Spots"]
    assert len(spots) == 3
    for spot in spots:
        assert crowd.check_rules(f"rule a\n when always\n then go to {spot}", node=walker) == []


def test_a_brain_built_from_the_dialogs_runs_and_is_explained(cmds, walker):
    text = ""
    for step in [
        {"addState": "rest"},
        {"addState": "roam"},
        {"addRule": "stroll", "state": "roam", "then": "move forward", "priority": 2},
        {"addTransition": "roam", "state": "rest", "when": "time in state > 0.1 s"},
        {"addTransition": "rest", "state": "roam", "chance": 0.001},
    ]:
        text, _ = cmds.polloiBrain(text=text, **step)
    assert crowd.check_rules(text, node=walker) == []
    cmds.select("walker")
    cmds.polloiBrain(apply=True, text=text)
    crowd.simulate()
    assert "stroll" not in crowd.explain(2, 1)
    crowd.pick([2])
    cmds.currentTime(11)
    assert "stroll" in crowd.explain()
    printed = polloi_command("explain", crowd.cache_info().file, "--agent", 2, "--frame", 11).stdout
    assert crowd.explain().strip() == crowd.explain("north/2", 11).strip() == printed.strip()


def test_escape_stops_explain(host, walker):
    crowd.choose_brain(walker, "wander")
    crowd.simulate()
    host.press_escape()
    with pytest.raises(RuntimeError, match="(?i)cancel|stop|interrupt"):
        crowd.explain(0, 12)


def test_a_file_is_saved_loaded_and_chosen_as_text(cmds, walker, tmp_path):
    text = '# `error "x"`; l\'été \\n $a\n' + GUARD
    file = Path(cmds.polloiBrain(save="a; `b`.brain", text=text))
    assert file.parent == tmp_path and file.read_text(encoding="utf-8") == text
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert cmds.polloiBrain(load=file.name) == text
    crowd.choose_brain(walker, file.name)
    assert (
        astuple(crowd.brain(walker)) == ("file", file.name, None, text) and crowd.problems() == []
    )
    file.unlink()
    assert "cannot be read" in cmds.polloiBrain(walker, source=True)[3]
    crowd.choose_brain(walker, None)
    assert crowd.brain(walker).kind == "none"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({}, "nothing to do"),
        ({"check": True, "outline": True}, "`outline` does not go with `check`"),
        ({"choose": "wonder"}, "did you mean `wander`"),
        ({"choose": "gone.brain"}, "cannot read"),
        ({"setting": "raech = 1"}, "did you mean `reach`"),
        ({"setting": "reach = far"}, "cannot start at `far`"),
        ({"setting": "reach = 1, hp = 2"}, "not one setting"),
        ({"reset": "raech"}, "did you mean `reach`"),
        ({"save": "scene.ma"}, "end the name in `.brain`"),
        ({"addRule": "a"}, "needs `then`"),
        ({"addTransition": "a"}, "either `when` or `chance`"),
        ({"addTransition": "a", "chance": 101}, "up to 100"),
        ({"insert": "stop", "part": "acton"}, "did you mean `action`"),
    ],
)
def test_a_bad_call_says_why_and_changes_nothing(cmds, walker, flags, message):
    crowd.set_rules(walker, GUARD)
    with pytest.raises(RuntimeError, match=re.escape(message)):
        cmds.polloiBrain(walker, **flags)
    assert attributes(cmds, walker) == ["", GUARD, ""]


def test_explain_says_whom_it_needs(walker):
    crowd.simulate()
    with pytest.raises(RuntimeError, match="0 agents are picked"):
        crowd.explain()
    with pytest.raises(RuntimeError, match="no frame 99"):
        crowd.explain(0, 99)


def test_the_manuals_script_runs(cmds, capsys):
    page = (Path(__file__).parent.parent / "docs/maya-brains.md").read_text(encoding="utf-8")
    cmds.playbackOptions(minTime=1, maxTime=12)
    exec(page.split("```python")[1].split("```")[0], {})
    assert "veering" in capsys.readouterr().out
