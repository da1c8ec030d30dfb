"""Frames from Cycles, measured against previews. `cargo xtask render` runs these."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polloi
import pytest
from pxr import Usd, UsdGeom, UsdSkel
from test_farm import ODD, openjd

pytestmark = pytest.mark.skipif(
    "POLLOI_BLENDER" not in os.environ, reason="`cargo xtask render` installs bpy for these"
)

SIZE, FRAME = (480, 270), 9
#: The part of an agent's outline that may be over a pixel from the other picture's. A far arm is
#: thinner than a pixel, so it may count as paint in only one of them.
MOST_STRAY = 0.06
#: The part of an agent that must have the same paint in both. The rest is at its hems.
LEAST_ALIKE = 0.8
#: One outfit, so that the far ones can share poses, and all magenta but for the shirt.
CHARACTER = "".join(
    f'[[choice]]\nname = "{name}"\noption = [{{ name = "{option}" }}]\n'
    for name, option in [
        ("body", "average"),
        ("top", "jumper"),
        ("bottom", "trousers"),
        ("hairstyle", "short_hair"),
    ]
) + "".join(
    f'[[material]]\nname = "{name}"\npalette = [[0.9, 0, 0.9]]\n'
    for name in ("skin", "hair", "trousers", "shoes")
)
LOOK = """#usda 1.0
def Scope "Looks" {
    def Material "shirt" {
        token outputs:surface.connect = </Looks/shirt/blue.outputs:surface>
        def Shader "blue" {
            uniform token info:id = "UsdPreviewSurface"
            color3f inputs:diffuseColor = (0, 0, 0.9)
            token outputs:surface
        }
    }
}
"""
#: Where each stands, to the right of the camera and before it. Red and blue take turns.
PLACES = [(-2, 6.5), (0.5, 6.5), *((x * 2.4 - 11, 30) for x in range(10))]
EYE, TARGET = np.array([0, 3, 0]), np.array([0, 0, 12])


def shot(folder: Path, top: str = "", point=lambda x, y, z: [x, y, z]) -> polloi.Crowd:
    """Two near walkers and ten far ones. Those behind the camera make it worth sharing poses."""
    scale = np.linalg.norm(np.subtract(point(1, 0, 0), point(0, 0, 0)))
    eye, target = point(*EYE.tolist()), point(*TARGET.tolist())
    text = f"""{top}frames = [1, 12]
camera = {{ at = {eye}, look_at = {target}, resolution = {[*SIZE]} }}
agent_type = [{{ name = "walker", character = "walker.toml", speed = {1.3 * scale} }}]
"""
    for at, (right, ahead) in enumerate(PLACES):
        goal = np.subtract(point(-30, 0, 30), point(0, 0, 0)).tolist()
        text += f"""[[placement]]
type = "walker"
count = 1
formation = "grid"
at = {point(-right, 0, ahead)}
goal_offset = {goal}
color = {[0, 0, 0.9] if at % 2 else [0.9, 0, 0]}
"""
    text += f"""[[placement]]
type = "walker"
count = 400
formation = "grid"
columns = 30
spacing = {0.8 * scale}
at = {point(0, 0, -30)}
"""
    (folder / "walker.toml").write_text(CHARACTER)
    (folder / "shot.toml").write_text(text)
    return polloi.simulate(folder / "shot.toml", folder / "crowd.polloi")


def paint(picture: Path) -> np.ndarray:
    """For each pixel, 1 if it is red, 2 if it is blue, 3 if it is magenta, and otherwise 0."""
    assert shutil.which("ffmpeg"), "ffmpeg reads the pictures"
    raw = "-f", "rawvideo", "-pix_fmt", "rgb24", "-"
    done = subprocess.run(["ffmpeg", "-i", picture, *raw], capture_output=True, check=True)
    red, green, blue = np.frombuffer(done.stdout, np.uint8).reshape(*SIZE[::-1], 3).T * 1.0
    return (red > 1.5 * green + 8) + 2 * (blue > 1.5 * green + 8)


def widened(mask: np.ndarray) -> np.ndarray:
    return np.any([np.roll(mask, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], axis=0)


class Reference:
    """The preview of a shot, and the part of it that each agent is in."""

    def __init__(self, folder: Path):
        self.folder, self.crowd = folder, shot(folder)
        self.crowd.preview(folder / "preview.png", frames=FRAME)
        self.paint = paint(folder / "preview.png")
        ahead = (TARGET - EYE) / np.linalg.norm(TARGET - EYE)
        axes = np.array([[-1, 0, 0], np.cross([1, 0, 0], ahead), ahead])
        hips = (self.crowd.poses(range(12), frames=FRAME).positions[:, 0, 0] - EYE) @ axes.T
        metre = SIZE[0] * 35 / 36 / hips[:, 2:]
        middles, reach = hips[:, :2] * metre + np.divide(SIZE, 2), metre * [0.85, 1.1]
        ends = np.maximum([middles - reach, middles + reach], 0).astype(int).transpose(1, 2, 0)
        self.boxes = [(slice(*across), slice(*down)) for across, down in ends]

    def strays(self, picture: Path) -> np.ndarray:
        """For each agent, the part of it that is in one picture and nowhere near in the other."""
        ours, theirs = self.paint > 0, paint(picture) > 0
        stray = ours & ~widened(theirs) | theirs & ~widened(ours)
        strays = np.array([stray[box].sum() / ours[box].sum() for box in self.boxes])
        print(f"\n{picture.name}: stray pixels, in percent: {np.round(100 * strays, 1)}")
        return strays

    def likeness(self, picture: Path) -> np.ndarray:
        """For each agent, the part of what is painted in both pictures that is painted alike."""
        theirs = paint(picture)
        both = (theirs > 0) & (self.paint > 0)
        parts = np.array([(theirs == self.paint)[box][both[box]].mean() for box in self.boxes])
        print(f"{picture.name}: pixels of the same colour, in percent: {np.round(100 * parts, 1)}")
        return parts

    def stage(self, name: str) -> Usd.Stage:
        self.crowd.export(self.folder / name, clip_frames=4)
        return Usd.Stage.Open(str(self.folder / name))

    def render(self, name: str, **keywords) -> Path:
        return self.crowd.render(self.folder / name, frames=FRAME, samples=8, **keywords)[0]


@pytest.fixture(scope="module")
def reference(tmp_path_factory) -> Reference:
    return Reference(tmp_path_factory.mktemp("cycles"))


def test_near_and_far_agents_have_the_previews_poses_and_their_own_colours(reference):
    stage = reference.stage("crowd.usda")
    assert stage.GetPrimAtPath("/crowd/agent0") and stage.GetPrimAtPath("/crowd/agent1")
    instancers = [own for own in stage.Traverse() if own.IsA(UsdGeom.PointInstancer)]
    assert {agent for own in instancers for agent in own.GetAttribute("ids").Get()} > {
        *range(2, 12)
    }
    picture = reference.render("frame.png")
    assert reference.strays(picture).max() < MOST_STRAY
    assert reference.likeness(picture).min() > LEAST_ALIKE


def test_the_measure_notices_every_agent_who_is_left_in_its_rest_pose(reference):
    stage = reference.stage("rest.usda")
    rest = UsdGeom.Mesh.Get(stage, "/crowd/agent0/body")
    for prim in list(stage.Traverse()):
        if prim.IsA(UsdSkel.Skeleton):
            UsdSkel.BindingAPI(prim).GetAnimationSourceRel().SetTargets([])
        elif prim.IsA(UsdGeom.Mesh) and str(prim.GetPath()).startswith("/crowd/far"):
            for name in "points", "faceVertexCounts", "faceVertexIndices":
                prim.GetAttribute(name).Set(rest.GetPrim().GetAttribute(name).Get())
            for subset in prim.GetChildren():
                faces = rest.GetPrim().GetChild(subset.GetName()).GetAttribute("indices").Get()
                subset.GetAttribute("indices").Set(faces)
    stage.Save()
    picture = reference.render("rest.png", usd=reference.folder / "rest.usda")
    assert reference.strays(picture).min() > MOST_STRAY


def test_a_look_repaints_near_and_far_agents(reference):
    (reference.folder / "look.usda").write_text(LOOK)
    picture = reference.render("look.png", look=reference.folder / "look.usda")
    assert reference.strays(picture).max() < MOST_STRAY
    # Only those who were in red are changed.
    assert list(reference.likeness(picture) > LEAST_ALIKE) == [False, True] * 6


def test_a_stage_that_lacks_a_clip_is_refused(reference):
    reference.stage("torn.usda")
    next(reference.folder.glob("torn_usd/*/clip.0009.usda")).unlink()
    with pytest.raises(polloi.Error, match="clip.0009.usda"):
        reference.render("torn.png", usd=reference.folder / "torn.usda")


def test_a_job_renders_a_shot_in_centimetres_with_z_up_far_from_the_origin(reference, tmp_path):
    point = lambda x, y, z: [100 * x + 10**6, -100 * z, 100 * y]  # noqa: E731
    far = shot(tmp_path, 'units = "cm"\nup = "z"\n', point)
    far.preview(tmp_path / "preview.png", frames=FRAME)
    assert reference.strays(tmp_path / "preview.png").max() < MOST_STRAY
    job = tmp_path / f"the job {ODD}"
    template = polloi.farm(tmp_path / "shot.toml", job, frames=(8, 9), chunk=4, samples=8)
    assert json.loads(template.read_text())["steps"][-1]["name"] == "render"
    done = openjd("run", template)
    assert done.returncode == 0, done.stdout
    frames = sorted((job / "output/frames").iterdir())
    assert [own.name for own in frames] == ["crowd.0008.png", "crowd.0009.png"]
    assert reference.strays(frames[1]).max() < MOST_STRAY
    assert reference.likeness(frames[1]).min() > LEAST_ALIKE
