"""Saved scenes, shot files and awkward paths. These checks need the `polloi` command too."""

import json
import math
import sys
from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .. import _program
from .._scene import set_numbers
from .scenes import (
    AGENTS,
    CENTIMETRES_Y_UP,
    FRAMES,
    METRES_Z_UP,
    Check,
    Space,
    expect,
    expect_equal,
    key,
    new_scene,
    save,
    street,
)


def same_without_maya(folder: Path) -> bytes:
    live, farm, scene = folder / "live.polloi", folder / "farm.polloi", folder / "scene.ma"
    crowd.simulate(live)
    save(scene)
    _program.run("simulate", scene, "-o", farm)
    expect(live.read_bytes() == farm.read_bytes(), "the saved scene gives another cache")
    return live.read_bytes()


def street_with_a_keyed_shape(space: Space) -> None:
    street(space)
    cart = crowd.create_shape(box=[1.5 * space.metre] * 3, at=space.point(4, 0.75, 0))
    key(cart, "translateX", {FRAMES[0]: 4 * space.metre, FRAMES[1]: space.metre})


def a_saved_scene_gives_the_same_cache_in_centimetres_with_y_up(folder: Path) -> None:
    street_with_a_keyed_shape(CENTIMETRES_Y_UP)
    same_without_maya(folder)


def a_saved_scene_gives_the_same_cache_in_metres_with_z_up(folder: Path) -> None:
    street_with_a_keyed_shape(METRES_Z_UP)
    same_without_maya(folder)


def a_saved_scene_gives_the_same_cache_with_a_constrained_shape(folder: Path) -> None:
    street()
    hero = cmds.createNode("transform", name="hero")
    set_numbers(f"{hero}.translateY", 90)
    key(hero, "translateX", {FRAMES[0]: 400, FRAMES[1]: 0})
    shape = crowd.create_shape(sphere=90)
    crowd.simulate(folder / "still.polloi")
    cmds.pointConstraint(hero, shape)
    moving = same_without_maya(folder)
    expect(moving != (folder / "still.polloi").read_bytes(), "the constraint changed nothing")


# In metres, with Y up.
ENDS = [(-4.0, 0.0, -3.0), (5.0, 0.0, -3.0)]


def expect_read_from_the_file(folder: Path, what: str) -> None:
    """Samples would hide a wrong unit: they hold whatever the file is misread about."""
    same_without_maya(folder)
    facts = json.loads(_program.run("info", folder / "scene.ma", "--json"))
    expect(not facts["stored_samples"], f"the scene needed stored samples: {what} are misread")
    expect_equal(crowd.cache_info().agent_count, AGENTS + len(ENDS), "the agents")
    for agent in range(AGENTS + len(ENDS)):
        if crowd.identity(agent).startswith("row/"):
            x, _, z = crowd.joints(agent, FRAMES[0])["Hips"]
            expect(-4.5 < x < 5.5 and abs(z + 3) < 0.5, f"an agent starts at {x:.2f}, {z:.2f} m")


def a_saved_curve_in_metres_is_read_without_samples(folder: Path) -> None:
    street(Space("m"))
    line = str(cmds.curve(point=ENDS, degree=1))
    crowd.create_placement(name="row", curve=line, layout="curve", count=len(ENDS))
    expect_read_from_the_file(folder, "a curve's points")


def saved_particles_in_metres_are_read_without_samples(folder: Path) -> None:
    street(Space("m"))
    dust = str(cmds.particle(position=ENDS)[0])  # type: ignore[index]
    crowd.create_placement(name="row", particles=dust, layout="particles")
    expect_read_from_the_file(folder, "the particles' positions")


def an_exported_shot_imports_as_the_same_crowd(folder: Path) -> None:
    street()
    crowd.simulate()
    before = [crowd.joints(agent, FRAMES[0])["Hips"] for agent in range(AGENTS)]
    shot = crowd.export(folder / "shot.toml")
    new_scene()
    crowd.import_shot(shot)
    crowd.simulate()
    expect_equal(crowd.identity(AGENTS - 1), f"west/{AGENTS - 1}", "the last agent")
    for agent, place in enumerate(before):
        moved = math.dist(crowd.joints(agent, FRAMES[0])["Hips"], place)
        expect(moved < 0.1, f"agent {agent} starts {moved:.2f} cm from where it did")


def awkward_paths_stay_text(folder: Path) -> None:
    # Windows allows neither of the last two marks in a name.
    name = "l'été 群衆; `error` [1]" + ("" if sys.platform == "win32" else ' "a\\n')
    awkward = folder / name
    awkward.mkdir()
    table = awkward / f"{name}.csv"
    table.write_text("x,y,z\n0,0,-9\n2,0,-9\n", encoding="utf-8")
    street()
    crowd.create_placement(points=table)
    crowd.simulate(awkward / f"{name}.polloi")
    info = crowd.cache_info()
    expect(info.file.samefile(awkward / f"{name}.polloi"), f"the cache is {info.file}")
    expect_equal(info.agent_count, AGENTS + 2, "the agents")
    expect(crowd.export(awkward / f"{name}.usda", nearest=1).exists(), "no layer was written")
    same_without_maya(folder)


CHECKS: list[Check] = [
    a_saved_scene_gives_the_same_cache_in_centimetres_with_y_up,
    a_saved_scene_gives_the_same_cache_in_metres_with_z_up,
    a_saved_scene_gives_the_same_cache_with_a_constrained_shape,
    a_saved_curve_in_metres_is_read_without_samples,
    saved_particles_in_metres_are_read_without_samples,
    an_exported_shot_imports_as_the_same_crowd,
    awkward_paths_stay_text,
]
