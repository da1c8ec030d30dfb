"""Shared poses, value clips, sub-frames and culling, as Pixar's USD reads them."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import polloi
import pytest
import shots
from pxr import Usd, UsdGeom
from usd_stage import Stage

EXACT = ("--lod-pixels", 0)
BOUND = 4
LOOSE = ("--lod-pixels", BOUND)
CLIPS = ("--clip-frames", 20)

#: Centimetres, with Z up. Two near walkers, 24 far fish, and far walkers who come and go.
SHOT = """format = 1
frames = [101, 160]
units = "cm"
up = "z"
[[agent_type]]
name = "walker"
size = [0.8, 1.3]
speed = 140
[[agent_type]]
name = "fish"
movement = "flock"
speed = 300
size = 3
rules = "rule spiral then turn left at 90 and climb at 200"
[[placement]]
type = "walker"
count = 2
formation = "grid"
at = [0, 800, 0]
goal_offset = [900, 0, 0]
[[placement]]
type = "fish"
count = 24
formation = "grid"
spacing = 500
at = [0, 12000, 900]
[[emitter]]
type = "walker"
curve = [[-2000, 15000, 0], [2000, 15000, 0]]
rate = 150
count = 150
goal = "exit"
[[spot]]
name = "exit"
at = [0, 15300, 0]
radius = 200
remove = true
[camera]
keys = [
    { frame = 101, at = [0, 0, 200], look_at = [0, 900, 150] },
    { frame = 160, at = [200, 100, 300], look_at = [250, 900, 200] },
]
"""


@pytest.fixture(scope="module")
def army(tmp_path_factory) -> shots.Crowd:
    return shots.Crowd(tmp_path_factory.mktemp("army"), SHOT, tabulate=False)


def exact_joints(army, agent: int, frames: np.ndarray) -> tuple[list[str], np.ndarray]:
    stage = army.read("usda", *EXACT)
    paths = stage.prim(f"agent{agent}/skeleton").GetAttribute("joints").Get()
    names = [path.split("/")[-1] for path in paths]
    return names, stage.joints(agent, names, frames)


def sample(stage: Stage) -> list[int]:
    """Both near agents, two fish, and far walkers of whom one leaves."""
    far, last = sorted(stage.instanced), np.array([160])
    leaver = next(agent for agent in far if not stage.visible(agent, last)[0])
    assert far[0] < 26 < far[-1] and len(far) > 40
    return [0, 1, *far[:2], leaver, *far[30::12]]


def files(folder: Path) -> dict[Path, bytes]:
    return {own.relative_to(folder): own.read_bytes() for own in folder.rglob("*") if own.is_file()}


@pytest.mark.parametrize("options", [LOOSE, (*LOOSE, *CLIPS)])
def test_near_and_far_keep_the_bound_and_their_extents_at_any_time(army, options):
    stage, exact = army.read("usda", *options), army.read("usda", *EXACT)
    frames = np.sort(np.r_[np.arange(101, 160, 0.37), 101:161, 101.249:160, 101.251:160])
    worst = []
    for agent in sample(stage):
        seen = exact.visible(agent, frames)
        assert np.array_equal(stage.visible(agent, frames), seen)
        names, wanted = exact_joints(army, agent, frames[seen])
        found = stage.joints(agent, names, frames[seen])
        worst.append(exact.pixels_apart(frames[seen], wanted, found, shots.WIDTH).max())
        for frame, joints in zip(frames[seen][::25], found[::25], strict=True):
            assert stage.overhang(agent, frame) < 1e-5
            skin = stage.skin(agent, frame)
            assert np.linalg.norm(skin[:, None] - joints, axis=2).min(1).max() < 0.6
    assert min(worst) > 0.3 * BOUND and max(worst) <= BOUND
    assert stage.complaints() == []


def test_far_agents_share_their_poses(army):
    stage = army.read("usda", *LOOSE)
    instancers = {prim for prim, _ in stage.instanced.values()}
    for prim in instancers:
        targets = UsdGeom.PointInstancer(prim).GetPrototypesRel().GetTargets()
        assert [path.name for path in targets] == [f"pose{at}" for at in range(len(targets))]
    assert sum(len(prim.GetChildren()) for prim in instancers) < len(stage.instanced)
    assert not army.read("usda", *LOOSE, "--no-instancing").instanced


def test_clips_and_a_range_have_the_poses_of_one_file(army):
    whole, frames = army.read("usda", *LOOSE), np.arange(118, 150.1, 0.5)
    others = army.read("usda", *LOOSE, *CLIPS), army.read("usda", *LOOSE, "--frames", "118-150")
    for agent in sample(whole):
        seen = frames[whole.visible(agent, frames)]
        names, _ = exact_joints(army, agent, frames[:1])
        for other in others if len(seen) else ():
            assert other.instanced.keys() == whole.instanced.keys()
            apart = other.joints(agent, names, seen) - whole.joints(agent, names, seen)
            assert np.abs(apart).max() < 2e-3


def test_a_moved_stage_opens_only_what_it_needs(army, tmp_path):
    name = 'it\'s "@a" $(b) [c].usda'
    shots.polloi("export", army.cache, "-o", tmp_path / "first" / name, *LOOSE, *CLIPS)
    path = shutil.move(tmp_path / "first", tmp_path / "second") / name
    unloaded = Usd.Stage.Open(str(path), Usd.Stage.LoadNone)
    assert [prim.GetName() for prim in unloaded.GetDefaultPrim().GetAllChildren()] == ["shotCamera"]
    stage = Stage(path)
    assert stage.joints(0, ["Hips"], np.array([130.5]))[0, 0, 2] > 0.6
    opened = {Path(layer.identifier).name for layer in stage.stage.GetUsedLayers()}
    assert {own for own in opened if own.startswith("clip")} == {"clip.0121.usda"}


def test_parts_written_apart_are_the_bytes_of_one_export(army, tmp_path):
    def export(folder: str, *options) -> None:
        output = tmp_path / folder / "a.usda"
        shots.polloi("export", army.cache, "-o", output, *LOOSE, *CLIPS, *options)

    export("once", "--threads", 3)
    export("farm", "--no-bodies")
    earlier = files(tmp_path / "farm")
    export("elsewhere", "--part", "130-160", "--threads", 1)
    for part in "plan", "101-129":
        export("farm", "--part", part)
    with pytest.raises(AssertionError, match="lacks the clips that start on frames 141"):
        export("farm", "--part", "top")
    assert earlier.items() <= files(tmp_path / "farm").items()
    shutil.copytree(tmp_path / "elsewhere", tmp_path / "farm", dirs_exist_ok=True)
    export("farm", "--part", "top")
    assert files(tmp_path / "farm") == files(tmp_path / "once")
    shots.polloi("export", army.cache, "-o", tmp_path / "farm/a.usda", "--agents", 0)
    assert [own.name for own in (tmp_path / "farm").iterdir()] == ["a.usda"]


def test_a_part_in_which_no_clip_starts_says_so_and_writes_nothing(army, tmp_path):
    command = [os.environ["POLLOI"], "export", army.cache, "-o", tmp_path / "a.usda"]
    options = "--clip-frames", "20", "--part", "122-140"
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
    assert "frames 122-140 are in the clip that starts on 121" in done.stderr
    assert done.stdout.startswith("Wrote nothing")
    assert not any(tmp_path.iterdir())


def test_deformed_meshes_take_the_place_of_clips(army, tmp_path):
    export = "export", army.cache, "-o", tmp_path / "a.usda", "--agents", 0, "--frames", "101-102"
    shots.polloi(*export, *CLIPS)
    assert (tmp_path / "a_usd").is_dir()
    shots.polloi(*export, "--deform", "--ease-frames", 0)
    assert [own.name for own in tmp_path.iterdir()] == ["a.usda"]


#: Agents 2 to 25 are fish, and the names are those of far walkers.
LAYER = """format = 1
[[duplicate]]
name = "twins"
agents = ["2-5"]
by = [3000, 0, 0]
[[retime]]
agents = ["6-9", {late}]
delay = 9
[[scale]]
agents = [10, {large}]
by = 1.5
[[move]]
agents = [11]
by = [1000, -11000, -700]
[[joint]]
agents = [{waving}]
name = "LeftArm"
rotate = [0, 0, 70]
[[looks]]
agents = [{dyed}]
colors = {{ shirt = "#00ff00" }}
[[hide]]
agents = [12]
[[hide]]
agents = [13]
frames = [120, 130]
"""


def test_far_agents_are_as_their_layers_have_them(army):
    plain = army.read("usda", *LOOSE).instanced
    late, large, waving, dyed = sorted(agent for agent in plain if agent > 25)[:4]
    edits = LAYER.format(late=late, large=large, waving=waving, dyed=dyed)
    (army.folder / "edits.toml").write_text(edits)
    layered = "--layer", army.folder / "edits.toml"
    paths = army.folder / "layered.usda", army.folder / "layered_exactly.usda"
    count = len(polloi.Crowd(army.cache).agents())
    edited = [2, 6, 10, 11, 13, late, large, waving, dyed, count]
    shots.polloi("export", army.cache, "-o", paths[0], *layered, *LOOSE, *CLIPS)
    only = "--agents", ",".join(map(str, edited))
    shots.polloi("export", army.cache, "-o", paths[1], *layered, *EXACT, *only)
    (stage, exact), frames = map(Stage, paths), np.arange(101, 160.1, 0.75)

    # The one who was moved up to the camera now needs a skeleton.
    assert set(edited) - stage.instanced.keys() == {11} and stage.prim("agent11")
    assert 12 not in stage.instanced and not stage.prim("agent12")
    assert stage.visible(13, np.array([119, 125, 131])).tolist() == [True, False, True]
    for agent in edited:
        seen = exact.visible(agent, frames)
        assert np.array_equal(stage.visible(agent, frames), seen)
        joints = exact.prim(f"agent{agent}/skeleton").GetAttribute("joints").Get()
        names = [path.split("/")[-1] for path in joints]
        wanted, found = (own.joints(agent, names, frames[seen]) for own in (exact, stage))
        assert 0 < exact.pixels_apart(frames[seen], wanted, found, shots.WIDTH).max() <= BOUND
        assert stage.overhang(agent, frames[seen][-1]) < 1e-5
    instancer, place = stage.instanced[dyed]
    red, green, blue = instancer.GetAttribute("primvars:displayColor").Get()[place]
    assert green > 0.5 and red == blue == 0


def test_python_takes_the_commands_options(army, tmp_path):
    flags = "--agents", "0-1", "--sub-frames", 2, "--cull", 50, "--no-instancing", *CLIPS
    shots.polloi("export", army.cache, "-o", tmp_path / "command/a.usda", *flags)
    options = {"agents": [0, 1], "sub_frames": 2, "cull": 50, "instancing": False}
    for part in "plan", (101, 160), "top":
        crowd = polloi.Crowd(army.cache)
        crowd.export(tmp_path / "python/a.usda", clip_frames=20, part=part, **options)
    assert files(tmp_path / "python") == files(tmp_path / "command")


@pytest.mark.parametrize("options", [(), CLIPS])
def test_a_write_that_fails_leaves_the_earlier_stage_whole(army, tmp_path, options):
    resource = pytest.importorskip("resource")

    def fill_up() -> None:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    export = ["export", army.cache, "-o", tmp_path / "a.usda", "--no-bodies"]
    shots.polloi(*export, "--agents", "0-1", *CLIPS)
    earlier = files(tmp_path)
    command = [os.environ["POLLOI"], *map(str, (*export, *EXACT, *options))]
    done = subprocess.run(command, capture_output=True, text=True, check=False, preexec_fn=fill_up)
    assert done.returncode == 1 and "cannot write" in done.stderr
    assert files(tmp_path) == earlier


def test_sub_frames_follow_the_curve_and_go_past_both_ends(army):
    only = ("--agents", 0, *EXACT)
    whole, fine = army.read("usda", *only), army.read("usda", *only, "--sub-frames", 4)
    thinned = army.read("usda", "--agents", 0, "--sub-frames", 4, "--lod-pixels", 0.2, *CLIPS)
    frames = np.arange(101, 160.1, 0.25)
    names, straight = exact_joints(army, 0, frames)
    curved = fine.joints(0, names, frames)
    assert np.abs(curved - straight)[::4].max() < 1e-4 < 2e-3 < np.abs(curved - straight).max()
    assert fine.pixels_apart(frames, curved, thinned.joints(0, names, frames), 1920).max() <= 0.2

    edges = np.array([119.5, 130.5])
    ranged = army.read("usda", *only, "--sub-frames", 4, "--frames", "120-130")
    assert np.abs(ranged.joints(0, names, edges) - fine.joints(0, names, edges)).max() < 1e-4
    for stage in whole, fine, thinned:
        for frames in [100.5, 101, 101.5], [159.5, 160, 160.5]:
            hips = stage.joints(0, ["Hips"], np.array(frames))[:, 0]
            for before, middle, after in hips, stage.camera(np.array(frames))[0][:, 3, :3]:
                steps = middle - before, after - middle
                assert np.linalg.norm(steps[0] - steps[1]) < 0.3 * np.linalg.norm(steps[0])


def test_culling_keeps_those_who_are_ever_within_the_margin_of_the_view(tmp_path):
    places = [(0, 0, 20), (-12.5, 0, 20), (-16, 0, 20), (-30, 0, 20), (0, 0, -9), (15, 0, 20)]
    (tmp_path / "all.csv").write_text("x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in places))
    keys = ", ".join(
        f"{{ frame = {frame}, at = [{x}, 1, 0], look_at = [{x}, 1, 9] }}"
        for frame, x in [(1, 0), (5, 0), (9, 6)]
    )
    shot = f'{shots.WALKER}[[placement]]\ntype = "walker"\npoints = "all.csv"\n'
    crowd = shots.Crowd(tmp_path, f"frames = [1, 9]\n{shot}[camera]\nkeys = [{keys}]\n")
    for margin, kept in (0, [0, 1, 5]), (5, [0, 1, 2, 5]):
        stage = crowd.read("usda", "--cull", margin, "--frames", "1-2")
        assert [agent for agent in crowd.agents if stage.prim(f"agent{agent}")] == kept


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.ma", ("--cull", 1), "options of USD"),
        ("a.usda", ("--cull", -1), "margin of -1"),
        ("a.usda", ("--sub-frames", 0), "from 1 to 16"),
        ("a.usda", ("--part", "plan", "--clip-frames", 0), "has no parts"),
        ("a.usda", ("--part", "1-9"), "the export has 101-160"),
        ("a.usda", ("--part", "tip"), "`plan`, `top`"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(army, tmp_path, name, options, words):
    with pytest.raises(AssertionError, match=words):
        shots.polloi("export", army.cache, "-o", tmp_path / name, *options)
    assert not any(tmp_path.iterdir())
