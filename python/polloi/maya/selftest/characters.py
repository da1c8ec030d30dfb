"""A character from a rig in the scene, and a bake onto referenced rigs."""

import math
from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .scenes import FRAMES, Check, all_nodes, expect, expect_equal, street

AGENT = 11


def a_skinned_rig_becomes_a_character_with_a_clip(folder: Path) -> None:
    street()
    crowd.simulate()
    rig = crowd.bake(agents=[AGENT], lod_pixels=0)
    file = crowd.make_character(rig, folder / "copy.toml")
    crowd.add_clip(rig, "stride", frames=FRAMES, action="march", file=file)
    sheet = crowd.contact_sheet(folder / "copy.png", clips="stride")
    expect(sheet.read_bytes().startswith(b"\x89PNG"), "the contact sheet is not a picture")
    crowd.remove_bake()
    crowd.simulate()
    height = crowd.joints(0, FRAMES[0]).get(f"agent{AGENT}_Head", (0, 0, 0))[1]
    expect(120 < height < 200, f"the character's head is {height:.0f} cm above the ground")


def a_bake_goes_onto_referenced_rigs_and_is_removed(folder: Path) -> None:
    street()
    crowd.simulate()
    rig = crowd.export(folder / "rig.ma", agents=[0], bodies=False)
    rig.write_text(rig.read_text(encoding="utf-8").replace("agent0_", ""), encoding="utf-8")
    before = {node for node in all_nodes() if "agent" in node}
    crowd.bake(agents=[AGENT], rig_file=rig, lod_pixels=0)
    cmds.undo()
    expect(not cmds.objExists(f"agent{AGENT}"), "undo left the bake in the scene")
    cmds.redo()
    for name, place in crowd.joints(AGENT, FRAMES[1]).items():
        matrix = cmds.getAttr(f"agent{AGENT}_rig:{name}.worldMatrix[0]", time=FRAMES[1])
        off = math.dist(matrix[12:15], place)
        expect(off < 0.05, f"the rig's {name} is {off:.2f} cm off")
    crowd.remove_bake()
    after = {node for node in all_nodes() if "agent" in node}
    expect_equal(after, before, "the agents' nodes after the bake is removed")


CHECKS: list[Check] = [
    a_skinned_rig_becomes_a_character_with_a_clip,
    a_bake_goes_onto_referenced_rigs_and_is_removed,
]
