"""Brains, masters, overrides, and what rules perceive."""

import math
from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .._scene import call, set_numbers
from .files import same_without_maya
from .scenes import (
    AGENTS,
    FRAMES,
    METRES_Z_UP,
    Check,
    all_nodes,
    expect,
    expect_equal,
    expect_nodes,
    key,
    refused,
    save,
    street,
)

# Long enough for Maya to save it as a sum of strings.
RULES = (
    '# "Quotes", a \\ and a \\n, l\'été, 群衆; `error` // and no end\n' * 80
    + "remember turn = 40\nrule round\n\twhen always\n\tthen rotate to left as speed turn\n"
)


def the_shelf_makes_what_rules_perceive(folder: Path) -> None:
    street()
    for word in "bound", "road", "path", "field", "force", "attribute":
        before = all_nodes()
        cmds.select(clear=True)
        call("polloiCreate", type=word)
        cmds.undo()
        expect_nodes(before, f"after undoing a {word}")
        cmds.redo()
        expect_equal(len(crowd.nodes(word)), 1, f"the {word}s")
    headlines = [problem.splitlines()[0] for problem in crowd.problems()]
    unused = ["no agent type is carried by fields", "there is nothing for forces to push"]
    expect_equal(headlines, [f"warning: {words}" for words in unused], "the problems")
    same_without_maya(folder)


def rules_keep_their_text_in_a_saved_scene(folder: Path) -> None:
    street()
    crowd.create_placement(name="dancers", count=2, at=(0, 0, -900), rules=RULES)
    same_without_maya(folder)
    save(folder / "again.ma")
    cmds.file((folder / "again.ma").as_posix(), open=True, force=True)
    expect(cmds.getAttr("dancersShape.rules") == RULES, "the rules came back changed")


def keyed_roads_bounds_and_attributes_are_saved_in_metres_with_z_up(folder: Path) -> None:
    space = METRES_Z_UP
    follow = 'rule keep\n  when always\n  then follow road "lane"\n'
    cmds.setAttr(f"{street(space).placement}.rules", follow, type="string")
    line = str(cmds.curve(point=[space.point(-5, 0, 0), space.point(9, 0, 3)], degree=1))
    road = crowd.create_road(name="lane", curve=line, tags=["main"])
    crowd.simulate()
    before = crowd.joints(0, FRAMES[1])["Hips"]
    key(road, "width", {FRAMES[0]: 4, FRAMES[1]: 9})
    key(line, "rotateZ", {FRAMES[0]: 0, FRAMES[1]: 40})
    key(crowd.create_bound(box=(2, 3, 4)), "boxX", {FRAMES[0]: 2, FRAMES[1]: 5})
    crowd.create_path(curve=line, widths=[1, 2])
    key(line, "scaleX", {FRAMES[0]: 1, FRAMES[1]: 1.5})
    crowd.create_attribute(plug=f"{line}.scaleX")
    same_without_maya(folder)
    moved = math.dist(crowd.joints(0, FRAMES[1])["Hips"], before)
    expect(moved > 0.1, f"turning the road moved an agent {moved:.2f} m")


def an_override_is_made_of_the_picked_agents(folder: Path) -> None:
    street()
    crowd.simulate()
    with refused("no agents are picked"):
        call("polloiCreate", type="override")
    crowd.pick([1, 2, AGENTS - 1])
    shape = call("polloiCreate", type="override")[1]
    expect_equal(cmds.getAttr(f"{shape}.agents"), f"west/1-2, west/{AGENTS - 1}", "its agents")
    set_numbers(f"{shape}.useSpeed", True)
    set_numbers(f"{shape}.speed", 0, 0)
    same_without_maya(folder)
    walked = [
        math.dist(*(crowd.joints(agent, frame)["Hips"] for frame in FRAMES)) for agent in (0, 1)
    ]
    expect(walked[0] > 80 > walked[1], f"one and the overridden one went {walked} cm")


def a_cycle_of_masters_is_refused_by_name(folder: Path) -> None:
    west = street().placement
    east = crowd.create_placement(name="east", count=2, at=(0, 0, -900))
    cmds.select(west, east)
    (shape,) = call("polloiConnect")
    expect_equal(cmds.listConnections(f"{shape}.master"), [west], "the master")
    with refused("cycle", "west", "east"):
        crowd.connect(east, west)
    cmds.connectAttr(f"{shape}.message", f"{west}Shape.master")
    with refused("west/0", "east/0"):
        crowd.simulate()


CHECKS: list[Check] = [
    the_shelf_makes_what_rules_perceive,
    rules_keep_their_text_in_a_saved_scene,
    keyed_roads_bounds_and_attributes_are_saved_in_metres_with_z_up,
    an_override_is_made_of_the_picked_agents,
    a_cycle_of_masters_is_refused_by_name,
]
