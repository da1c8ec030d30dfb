"""Takes, layers, pins, heroes and faults, as their windows call them."""

import math
from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .._scene import set_numbers
from .scenes import (
    AGENTS,
    FRAMES,
    METRES_Z_UP,
    Check,
    all_nodes,
    expect,
    expect_equal,
    expect_nodes,
    save,
    street,
)

LAST = FRAMES[1]


def an_earlier_take_is_brought_back(folder: Path) -> None:
    street()
    crowd.simulate(note="approved")
    crowd.create_placement(count=2, at=(0, 0, -900))
    crowd.simulate()
    crowd.show_take(1)
    listed = [(take.number, take.state, take.note) for take in crowd.takes()]
    expect_equal(listed, [(1, "shown", "approved"), (2, "kept", "")], "the takes")
    expect_equal(crowd.cache_info().agent_count, AGENTS, "the agents")


def a_dragged_pin_is_followed_undone_and_saved(folder: Path) -> None:
    street(METRES_Z_UP)
    crowd.simulate()
    crowd.pick(range(AGENTS))
    before = crowd.joints(3, LAST)["Hips"]
    pin = crowd.pin(3, LAST)
    x, y, z = cmds.getAttr(f"{pin}.translate")[0]
    set_numbers(f"{pin}.translate", x, y + 1, z)
    dragged = crowd.joints(3, LAST)["Hips"]
    expect(abs(dragged[1] - before[1] - 1) < 0.1, f"it went from {before} to {dragged}")
    cmds.undo()
    expect(math.dist(crowd.joints(3, LAST)["Hips"], before) < 0.03, "undo left it dragged")
    cmds.redo()
    save(folder / "edited.ma")
    cmds.file((folder / "edited.ma").as_posix(), open=True, force=True)
    expect(math.dist(crowd.joints(3, LAST)["Hips"], dragged) < 0.001, "the scene lost its edit")


def a_hero_is_keyed_and_hidden_in_one_step(folder: Path) -> None:
    street()
    crowd.simulate()
    crowd.edit("move", agents=[5], by=(0, 0, 300))
    crowd.pick([5])
    hips, before = crowd.joints(5, LAST)["Hips"], all_nodes()
    crowd.promote()
    expect_equal(crowd.joints(5, LAST), {}, "the agent in the crowd")
    crowd.bake()
    expect_equal(len(cmds.ls(type="skinCluster")), AGENTS, "the skins of the hero and the rest")
    cmds.undo()
    keyed = cmds.getAttr("agent5_Hips.worldMatrix[0]", time=LAST)[12:15]
    expect(math.dist(keyed, hips) < 0.1, f"the hero is at {keyed}, and the agent was at {hips}")
    cmds.undo()
    expect_nodes(before, "after undo")
    expect_equal(crowd.joints(5, LAST)["Hips"], hips, "the agent after undo")


def a_fault_leads_to_its_agents_and_frame(folder: Path) -> None:
    street()
    crowd.simulate()
    crowd.edit("duplicate", agents=[4], name="twin", by=(5, 0, 0))
    fault = next(own for own in crowd.check() if own.agents == [4, AGENTS])
    cmds.currentTime(fault.frame + 7)
    crowd.go_to(fault)
    expect_equal(cmds.currentTime(query=True), fault.frame, "the frame")
    expect_equal(crowd.cache_info().picked, [4, AGENTS], "the picked agents")
    view = cmds.getAttr("persp.worldMatrix[0]")
    reach = cmds.getAttr("perspShape.centerOfInterest")
    seen = [view[12 + axis] - reach * view[8 + axis] for axis in range(3)]
    away = math.dist(seen, crowd.joints(4, fault.frame)["Hips"])
    expect(away < 50, f"the camera looks {away:.0f} cm from the agent")


CHECKS: list[Check] = [
    an_earlier_take_is_brought_back,
    a_dragged_pin_is_followed_undone_and_saved,
    a_hero_is_keyed_and_hidden_in_one_step,
    a_fault_leads_to_its_agents_and_frame,
]
