"""GLB and BVH exports hold the crowd's own poses, and real glTF files are read rightly."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shots
from gltf_file import Gltf

ROOT = Path(__file__).resolve().parent.parent
CHARACTERS = ROOT.parent / "shared/data/characters"
#: Where `cargo xtask test` installs the Khronos validator.
VALIDATOR = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "node/node_modules/gltf-validator"
EXACT = ("--lod-pixels", 0)
FPS = 24


def info(*arguments) -> dict:
    command = [os.environ["POLLOI"], "info", "--json", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def joints(crowd, frames, *options) -> np.ndarray:
    """[agent, frame, joint, 3] in a GLB of the whole shot."""
    file = Gltf(crowd.export("glb", *options))
    agents = [file.below(f"agent{agent}") for agent in crowd.agents]
    nodes = [[agent[name] for name in crowd.names] for agent in agents]
    return np.stack([file.world((frame - 1) / FPS)[nodes, :3, 3] for frame in frames], axis=1)


def validate(path: Path) -> list[str]:
    """The Khronos validator's errors and warnings."""
    if not (VALIDATOR.exists() and shutil.which("node")):
        pytest.skip("the glTF validator needs Node.js and npm")
    script = """const [validator, path] = process.argv.slice(1);
        require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(path)))
            .then(report => console.log(JSON.stringify(report.issues.messages)))"""
    done = subprocess.run(["node", "-e", script, VALIDATOR, path], capture_output=True, check=True)
    return [str(issue) for issue in json.loads(done.stdout) if issue["severity"] <= 1]


@pytest.mark.parametrize("options", [(), ("--no-bodies",), ("--frames", "130-130")])
def test_the_khronos_validator_finds_nothing(crossing, leaving, options):
    assert validate(crossing.export("glb", *options)) == []
    assert validate(leaving.export("glb", *options)) == []


def test_a_glb_with_no_reduction_has_the_exact_poses(crossing):
    frames = np.arange(1, 151, 21)
    assert np.abs(joints(crossing, frames, *EXACT) - crossing.exact[:, frames - 1]).max() < 2e-4


def test_a_reduced_glb_keeps_the_bound(crossing):
    frames, stage = np.arange(1, 150, 6.5), crossing.read("usda", *EXACT)
    exact, thinned = (
        crossing.joints("usda", frames, *EXACT),
        joints(crossing, frames, "--lod-pixels", 6),
    )
    assert 3 < stage.pixels_apart(frames, exact, thinned, 1920).max() <= 6


def test_the_skin_and_the_camera_are_where_usd_has_them(crossing):
    file, stage = Gltf(crossing.export("glb", *EXACT)), crossing.read("usda", *EXACT)
    world = file.world(40 / FPS)
    pieces = [at for at, name in enumerate(file.names) if name.startswith("agent2_")]
    points = np.concatenate([file.points(piece, world) for piece in pieces])[::20]
    apart = np.linalg.norm(points[:, None] - stage.points("agent2/body", 41), axis=-1)
    assert apart.min(axis=1).max() < 3e-4

    matrices, focal_lengths = stage.camera(np.array([1, 41]))
    assert np.abs(world[file.names.index("shotCamera")].T - matrices[1]).max() < 1e-4
    lens = file.json["cameras"][0]["perspective"]
    assert 2 * np.tan(lens["yfov"] / 2) * lens["aspectRatio"] * focal_lengths[0] == pytest.approx(1)


def test_agents_share_their_points_and_not_their_colours(crossing):
    meshes = Gltf(crossing.export("glb", *EXACT)).json["meshes"]
    points = {(mesh["name"], mesh["primitives"][0]["attributes"]["POSITION"]) for mesh in meshes}
    assert len(points) == len({mesh["name"] for mesh in meshes}) < len(meshes)


def test_one_who_leaves_is_scaled_to_nothing_from_that_frame(leaving):
    file, agent = Gltf(leaving.export("glb")), 0
    gone = leaving.frames[np.isnan(leaving.exact[agent, :, 0, 0])][0]
    node = file.names.index(f"agent{agent}")
    sizes = [np.linalg.det(file.world((at - 1) / FPS)[node]) for at in (1, gone - 0.5, gone, 130)]
    assert min(sizes[:2]) > 0.5 and sizes[2:] == [0, 0]


def test_one_who_comes_in_is_scaled_to_nothing_until_that_frame(entering):
    file, agent = Gltf(entering.export("glb")), 2
    come = entering.frames[~np.isnan(entering.exact[agent, :, 0, 0])][0]
    node = file.names.index(f"agent{agent}")
    sizes = [np.linalg.det(file.world((at - 1) / FPS)[node]) for at in (1, come - 0.5, come)]
    assert sizes[:2] == [0, 0] and sizes[2] > 0.5


def test_a_bvh_is_in_the_shots_units_and_axes_and_a_glb_is_not(tmp_path):
    header = 'frames = [1, 150]\nunits = "cm"\nup = "z"'
    shot = shots.crossing(header, lambda x, y, z: [100 * x, -100 * z, 100 * y])
    crowd = shots.Crowd(tmp_path, shot.replace("[1, 150]", "[1, 30]"))
    bvh = crowd.export("bvh", "--agents", 2, "--frames", "5-30")
    for frame in (5, 17, 30):
        read = info(bvh, "--frame", frame - 5)
        positions = {joint["name"]: joint["position"] for joint in read["joints"]}
        miss = [positions[name] for name in crowd.names] - crowd.exact[2, frame - 1]
        assert np.abs(miss).max() < 0.01 and (read["frame_count"], read["fps"]) == (26, FPS)
    upright = crowd.exact[:, [16]][..., [0, 2, 1]] * (0.01, 0.01, -0.01)
    assert np.abs(joints(crowd, [17], *EXACT) - upright).max() < 2e-4


def test_a_studios_rig_keeps_its_joints_and_its_texture(tmp_path):
    if not CHARACTERS.exists():
        pytest.skip("../shared/data is absent")
    (tmp_path / "knight.toml").write_text(f"rig = '{CHARACTERS / 'kaykit/Knight.glb'}'")
    shot = shots.circling().replace("[1, 400]", "[1, 12]")
    crowd = shots.Crowd(tmp_path, shot.replace("speed = 2", 'character = "knight.toml"'))
    assert np.abs(joints(crowd, [9], *EXACT) - crowd.exact[:, [8]]).max() < 2e-4
    assert info(crowd.export("glb"))["materials"][0]["texture"] == "knight_texture.png"
    read = np.array([own["position"] for own in info(crowd.export("bvh"), "--frame", 8)["joints"]])
    assert np.linalg.norm(crowd.exact[0, 8, :, None] - read, axis=-1).min(axis=1).max() < 1e-4
    assert validate(crowd.export("glb")) == []


def test_a_bvh_of_several_agents_says_how_to_choose_one(leaving):
    with pytest.raises(AssertionError, match="--agents 7"):
        leaving.export("bvh")


@pytest.mark.parametrize("name", ["kaykit/Knight.glb", "fish/BlueTang.glb"])
def test_info_poses_a_real_file_as_the_specification_does(name):
    if not CHARACTERS.exists():
        pytest.skip("../shared/data is absent")
    file = Gltf(CHARACTERS / name)
    read = info(CHARACTERS / name, "--take", file.json["animations"][1]["name"], "--frame", 9)
    world = file.world(9 / read["takes"][1]["fps"], animation=1)
    for joint in read["joints"]:
        assert (
            np.abs(world[file.names.index(joint["name"]), :3, 3] - joint["position"]).max() < 1e-4
        )
    for mesh in read["meshes"]:
        points = file.points(file.names.index(mesh["name"]), world)
        assert np.abs(np.array([points.min(0), points.max(0)]) - mesh["bounds"]).max() < 1e-3
