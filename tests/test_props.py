"""Dropped props and choices of texture, in every export."""

import numpy as np
import pytest
import shots
import studio
from gltf_file import Gltf
from pxr import UsdShade
from test_gltf_and_bvh import EXACT, FPS, joints, validate

BLADE = """mtllib sword.mtl
v 0 .04 0\nv 0 -.04 0\nv .01 0 .8\nv -.01 0 .8\nvt 0 0
usemtl steel\nf 1/1 2/1 3/1\nf 2/1 1/1 4/1
"""
CHARACTER = """size = [1.1, 1.3]
[[prop]]
name = "sword"
file = "sword.obj"
joint = "RightHand"
[[material]]
name = "steel"
texture = [{ file = "bright.png" }, { file = "rusty.png" }, { file = "gold.png", weight = 0 }]
"""
SHOT = '''frames = [1, 72]
[[agent_type]]
name = "guard"
character = "guard.toml"
rules = """
rule go then move forward
rule veer then turn left at 30
rule let_go when time > 0.5 then drop sword"""
[[placement]]
type = "guard"
count = 6
formation = "grid"
spacing = 3
at = [0, 0, 0]
[camera]
at = [0, 2, -9]
look_at = [0, 1, 0]
'''


@pytest.fixture(scope="module")
def guards(tmp_path_factory) -> shots.Crowd:
    folder = tmp_path_factory.mktemp("guards")
    (folder / "sword.obj").write_text(BLADE)
    (folder / "sword.mtl").write_text("newmtl steel\nKd 1 1 1\n")
    (folder / "guard.toml").write_text(CHARACTER)
    for name in "bright", "rusty", "gold":
        (folder / f"{name}.png").write_bytes(studio.PICTURE + name.encode())
    return shots.Crowd(folder, SHOT)


@pytest.mark.parametrize(("options", "metres"), [(EXACT, 3e-4), ((), 0.012)])
def test_a_dropped_prop_falls_and_stays_in_every_export(guards, options, metres):
    sword, hand = (guards.names.index(name) for name in ("sword", "RightHand"))
    assert np.linalg.norm(guards.exact[:, -1, sword] - guards.exact[:, -1, hand], axis=1).min() > 1
    frames = np.array([1, 12, 16, 19, 22, 40, 72])
    exported = [guards.joints(suffix, frames, *options) for suffix in shots.READERS]
    for places in (*exported, joints(guards, frames, *options)):
        assert np.abs(places - guards.exact[:, frames - 1])[:, :, sword].max() < metres


def test_its_mesh_lies_flat_in_the_same_place_in_every_export(guards):
    file, lying = Gltf(guards.export("glb", *EXACT)), guards.exact[0, -1]
    pieces = [at for at, name in enumerate(file.names) if name.startswith("agent0_")]
    in_glb = np.concatenate([file.points(piece, file.world(71 / FPS)) for piece in pieces])
    in_maya = guards.read("ma", *EXACT).points("body0Shape", 72)
    in_usd = guards.read("usda", *EXACT).points("agent0/body", 72)
    grip = lying[guards.names.index("sword")]
    blades = [own[np.linalg.norm(own - grip, axis=1) < 1.1] for own in (in_glb, in_maya, in_usd)]
    for blade in blades:
        assert len(blade) == 4 and np.abs(blade[:, 1]).max() < 0.06
        assert np.linalg.norm(blade[:, None] - blades[0], axis=2).min(1).max() < 1e-3


def test_each_export_has_the_textures_that_are_worn(guards):
    stage, scene = guards.read("usda", *EXACT), guards.read("ma", *EXACT)
    in_usd = set()
    for agent in guards.agents:
        bound = UsdShade.MaterialBindingAPI(stage.prim(f"agent{agent}/body/steel"))
        shader = bound.ComputeBoundMaterial()[0].GetPrim().GetChild("color")
        in_usd.add(shader.GetAttribute("inputs:file").Get().path)
    in_maya = {scene.nodes[file].attributes["ftn"][0] for file in scene.named("file")}
    for paths in in_usd, in_maya:
        pictures = {(guards.folder / path).read_bytes() for path in paths}
        assert pictures == {studio.PICTURE + b"bright", studio.PICTURE + b"rusty"}
    glb = guards.export("glb", *EXACT)
    assert len(Gltf(glb).json["images"]) == 2 and stage.complaints() == []
    assert validate(glb) == []
