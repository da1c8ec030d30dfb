"""What the shelf and the windows call, and what goes wrong in a working day."""

import math
from collections.abc import Callable
from pathlib import Path

from maya import cmds

import polloi.maya as crowd

from .._scene import PLUGIN, call, set_numbers
from .scenes import (
    AGENTS,
    FRAMES,
    Check,
    all_nodes,
    expect,
    expect_equal,
    expect_nodes,
    new_scene,
    refused,
    street,
)


def the_shelf_makes_a_crowd_from_an_empty_scene(folder: Path) -> None:
    made = {}
    for word in "agentType", "placement", "ground", "spot", "shape":
        made[word] = call("polloiCreate", type=word)
        cmds.select(clear=True)
    goal = (2500, 0, 0)
    set_numbers(f"{made['spot'][0]}.translate", *goal)
    set_numbers(f"{made['shape'][0]}.translateZ", 900)
    set_numbers(f"{made['placement'][1]}.count", AGENTS)
    set_numbers(f"{call('polloiQuery', nodes='solver')[0]}.frames", *FRAMES)
    expect_equal(call("polloiQuery", problems=True) or [], [], "the problems")
    call("polloiSimulate")
    expect_equal(call("polloiQuery", agentCount=True), AGENTS, "the agents")

    first, last = (math.dist(crowd.joints(0, frame)["Hips"], goal) for frame in FRAMES)
    expect(last < first - 50, f"an agent went from {first:.0f} to {last:.0f} cm from its goal")

    options = {"agents": "0-11", "nearest": 3, "frames": FRAMES, "lodPixels": 1.0, "bodies": True}
    call("polloiBake", **options)
    expect_equal(len(cmds.ls(type="skinCluster")), 3, "the skins")
    for name in "crowd.ma", "crowd.usda":
        call("polloiExport", file=(folder / name).as_posix(), camera="persp", **options)
    for name in "shot.toml", "crowd.csv", "crowd.png":
        call("polloiExport", file=(folder / name).as_posix())
    for name in "crowd.ma", "crowd.usda", "shot.toml", "crowd.csv", "crowd.png":
        expect((folder / name).stat().st_size > 100, f"{name} is empty")
    options = {"wedges": "seed=1,2", "look": "", "chunk": 48, "render": True, "samples": 32}
    template = Path(call("polloiFarm", folder=(folder / "job").as_posix(), **options))
    expect("2_seed-2" in template.read_text("utf-8"), "the job lacks a wedge")


def connect_gives_the_selected_spot_to_the_selected_placement(folder: Path) -> None:
    scene = street()
    other = crowd.create_spot(name="gate", at=(-1200, 0, 0))
    cmds.select(other, scene.placement)
    (shape,) = call("polloiConnect")
    expect_equal(cmds.listConnections(f"{shape}.goal"), [other], "the goal")
    cmds.undo()
    expect_equal(cmds.listConnections(f"{shape}.goal"), [scene.spot], "the goal after undo")


def the_pick_tool_picks_by_click_and_by_rectangle(folder: Path) -> None:
    camera = street().camera
    crowd.simulate()
    cmds.currentTime(FRAMES[0])
    hips = [crowd.joints(agent, FRAMES[0])["Hips"] for agent in range(AGENTS)]
    front = max(range(AGENTS), key=lambda agent: hips[agent][2])
    expect_equal(crowd.pick(camera=camera, through=hips[front]), [front], "a click")
    corners = (-900, -300, 0), (900, 600, 0)
    others = crowd.pick(camera=camera, through=corners[0], across=corners[1], mode="toggle")
    expect_equal(others, [agent for agent in range(AGENTS) if agent != front], "a rectangle")
    cmds.undo()
    expect_equal(crowd.cache_info().picked, [front], "the pick after undo")
    crowd.bake(picked=True)
    expect_equal(len(cmds.ls(type="skinCluster")), 1, "the skins of the picked")


def each_call_is_one_undo_step(folder: Path) -> None:
    street()
    steps: dict[str, Callable[[], str]] = {
        "create": lambda: crowd.create_placement(count=2, at=(0, 0, -900), goal="door"),
        "simulate": crowd.simulate,
        "bake": lambda: crowd.bake(nearest=2),
    }
    states = [all_nodes()]
    for name, step in steps.items():
        step()
        states.append(all_nodes())
        expect(states[-1] > states[-2], f"{name} made no nodes")
    for name, state in reversed(list(zip(steps, states[:-1], strict=True))):
        cmds.undo()
        expect_nodes(state, f"after undoing {name}")
    for name, state in zip(steps, states[1:], strict=True):
        cmds.redo()
        expect_nodes(state, f"after redoing {name}")
    expect_equal(crowd.cache_info().agent_count, AGENTS + 2, "the agents after redo")


def undoing_a_simulation_shows_the_earlier_cache(folder: Path) -> None:
    street()
    crowd.simulate()
    earlier = crowd.cache_info()
    crowd.create_placement(count=2, at=(0, 0, -900))
    crowd.simulate()
    expect_equal(crowd.cache_info().agent_count, AGENTS + 2, "the agents")
    cmds.undo()
    expect_equal(crowd.cache_info(), earlier, "the cache after undo")


def a_call_that_fails_leaves_nothing_behind(folder: Path) -> None:
    before = all_nodes()
    with refused():
        crowd.create_placement(count=-5)
    crowd.create_spot()
    with refused():
        crowd.create_placement(count=-5)
    cmds.undo()
    expect_nodes(before, "after undoing the call before the one that failed")


def a_deleted_ground_mesh_is_named(folder: Path) -> None:
    scene = street()
    (ground,) = crowd.nodes("ground")
    cmds.delete(scene.floor)
    expect(any(ground in problem for problem in crowd.problems()), f"no problem names {ground}")


def a_missing_or_damaged_cache_is_an_error(folder: Path) -> None:
    street()
    crowd.simulate(folder / "whole.polloi")
    (folder / "cut.polloi").write_bytes((folder / "whole.polloi").read_bytes()[:200])
    (shape,) = cmds.ls(type="polloiCache")
    for name in "cut.polloi", "gone.polloi":
        cmds.setAttr(f"{shape}.file", (folder / name).as_posix(), type="string")
        with refused(name):
            crowd.bake()


def the_plugin_unloads_and_loads_again(folder: Path) -> None:
    for name in "before", "after":
        street()
        crowd.simulate(folder / f"{name}.polloi")
        crowd.bake(nearest=1)
        new_scene()
        cmds.flushUndo()
        cmds.unloadPlugin(PLUGIN)
        expect(not cmds.pluginInfo(PLUGIN, query=True, loaded=True), "it is still loaded")
    same = (folder / "before.polloi").read_bytes() == (folder / "after.polloi").read_bytes()
    expect(same, "the cache differs after loading again")


CHECKS: list[Check] = [
    the_shelf_makes_a_crowd_from_an_empty_scene,
    connect_gives_the_selected_spot_to_the_selected_placement,
    the_pick_tool_picks_by_click_and_by_rectangle,
    each_call_is_one_undo_step,
    undoing_a_simulation_shows_the_earlier_cache,
    a_call_that_fails_leaves_nothing_behind,
    a_deleted_ground_mesh_is_named,
    a_missing_or_damaged_cache_is_an_error,
    the_plugin_unloads_and_loads_again,
]
