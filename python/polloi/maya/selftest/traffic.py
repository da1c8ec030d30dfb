"""Emitters, exits, regions and routes."""

from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .._scene import call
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
    street,
)


def the_shelf_makes_emitters_regions_and_routes(folder: Path) -> None:
    placement = street().placement
    for word in "emitter", "region":
        before = all_nodes()
        cmds.select(clear=True)
        call("polloiCreate", type=word)
        cmds.undo()
        expect_nodes(before, f"after undoing the {word}")
        cmds.redo()
        expect_equal(len(crowd.nodes(word)), 1, f"the {word}s")
    line = str(cmds.curve(point=[(-200, 0, 0), (300, 0, 900), (1200, 0, 200)], degree=1))
    with refused("one curve"):
        crowd.connect(placement, route=True)
    cmds.select(line, placement, replace=True)
    call("polloiConnect", route=True)
    expect_equal(cmds.listConnections(f"{placement}Shape.route"), [line], "the route")
    expect_equal(cmds.getAttr(f"{placement}Shape.layout"), 0, "the layout")
    expect_equal(crowd.problems(), [], "the problems")
    same_without_maya(folder)


def a_whole_set_becomes_the_ground_in_one_step(folder: Path) -> None:
    group = cmds.createNode("transform", name="theSet")
    for _ in range(3):
        cmds.parent(str(cmds.polyCube()[0]), group)  # type: ignore[index]
    before = all_nodes()
    cmds.select(group, replace=True)
    call("polloiCreate", type="ground")
    expect_equal(len(crowd.nodes("ground")), 3, "the grounds")
    cmds.undo()
    expect_nodes(before, "after undoing the ground")


def keyed_rates_are_saved_in_metres_with_z_up(folder: Path) -> None:
    space = METRES_Z_UP
    street(space)
    crowd.create_region(name="lawn", at=space.point(4, 0, 0), size=(3, 3), tags=["grass"])
    hurried = crowd.create_agent_type(name="hurried", side="left", costs={"grass": 3})
    gate = crowd.create_spot(name="gate", at=space.point(-12, 0, 9), tags=["out"], rate=2)
    key(gate, "rate", {FRAMES[0]: 2, FRAMES[1]: 5})
    line = str(cmds.curve(point=[space.point(5, 0, 9), space.point(-5, 0, 12)], degree=1))
    door = crowd.create_emitter(
        name="stream", agent_type=hurried, at=space.point(5, 0, 9), goal_tag="out", route=line
    )
    key(door, "rate", {FRAMES[0]: 0, FRAMES[1]: 6})
    same_without_maya(folder)
    emitted = crowd.cache_info().agent_count - AGENTS
    expect(5 <= emitted <= 7, f"a rate that rises to 6 over 2 seconds gave {emitted} agents")
    expect_equal(crowd.identity(AGENTS), "stream/0", "the first who is emitted")
    expect_equal(crowd.joints(AGENTS, FRAMES[0]), {}, "its joints before it comes in")

    crowd.bake(agents=[AGENTS], bodies=False)
    shown = [cmds.getAttr(f"agent{AGENTS}.visibility", time=frame) for frame in FRAMES]
    expect_equal([bool(own) for own in shown], [False, True], "its visibility in a bake")


CHECKS: list[Check] = [
    the_shelf_makes_emitters_regions_and_routes,
    a_whole_set_becomes_the_ground_in_one_step,
    keyed_rates_are_saved_in_metres_with_z_up,
]
