"""Primvars, materials, UDIMs, look files, characters that are published again and deformed meshes,
as Pixar's USD reads them."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polloi
import polloi.maya
import pytest
from pxr import Sdf, Usd, UsdGeom, UsdShade
from studio import PICTURE
from usd_stage import Stage

ODD = 'the "red" $(side) \\ é'
#: A panel in each of two tiles.
PANELS = """mtllib panels.mtl
v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nvt 0.2 0.5\nvt 1.8 0.5
usemtl my"skin\no cape\nf 1/1 2/1 3/1\no body\nf 1/2 3/2 4/2
"""
ARMY = f"""frames = [1, 12]
camera = {{ at = [0, 2, -5], look_at = [0, 1, 0], resolution = [320, 180] }}
[[agent_type]]
name = "soldier"
rules = '''
remember rank = 3
remember age = 0
rule ageing when always then add 1 to age
'''
[[placement]]
type = "soldier"
count = 1
formation = "grid"
at = [0, 0, 0]
goal_offset = [20, 0, 0]
[[placement]]
type = "soldier"
team = '{ODD}'
count = 150
formation = "grid"
at = [0, 0, 900]
variables = {{ rank = [1, 9] }}
"""
LOOK = """#usda 1.0
def Scope "Looks"
{
    def Shader "noise"
    {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @./maps/wool.<UDIM>.png@
        float3 outputs:rgb
    }
    def Material "NAME"
    {
        color3f inputs:base.connect = </Looks/noise.outputs:rgb>
    }
}
"""


def command(folder: Path, *words: str, status: int = 0) -> str:
    done = subprocess.run([os.environ["POLLOI"], *words], cwd=folder, capture_output=True)
    assert done.returncode == status, done.stderr.decode()
    return done.stderr.decode()


def exported(folder: Path, flags: str = "", *more: str, name: str = "out.usda") -> Stage:
    command(folder, "export", "crowd.polloi", "-o", name, *flags.split(), *more)
    if layer := Sdf.Layer.Find(str(folder / name)):
        layer.Reload(force=True)
    return Stage(folder / name)


def refusal(folder: Path, *flags: str) -> str:
    said = command(folder, "export", "crowd.polloi", "-o", "no/no.usda", *flags, status=1)
    assert not (folder / "no").exists()
    return said


def simulated(folder: Path, shot: str) -> Path:
    (folder / "shot.toml").write_text(shot, "utf-8")
    command(folder, "simulate", "shot.toml", "-o", "crowd.polloi")
    return folder


def table(folder: Path, *words: str) -> list[dict[str, str]]:
    command(folder, *words, "crowd.polloi", "-o", "table.csv")
    return list(csv.DictReader((folder / "table.csv").read_text("utf-8").splitlines()))


def primvar(stage: Stage, agent: int, name: str, frame: float = 1):
    """An agent's value, whether it is a prim or an instance."""
    if body := stage.prim(f"agent{agent}/body"):
        return UsdGeom.PrimvarsAPI(body).FindPrimvarWithInheritance(name).Get(frame)
    for prim in instancers(stage):
        if agent in (ids := list(prim.GetAttribute("ids").Get())):
            own = UsdGeom.PrimvarsAPI(prim).GetPrimvar(name)
            return own.Get(frame)[ids.index(agent)] if own else None
    raise AssertionError(f"there is no agent {agent}")


def instancers(stage: Stage) -> list[Usd.Prim]:
    return [own for own in stage.stage.Traverse() if own.IsA(UsdGeom.PointInstancer)]


def bound(stage: Stage) -> list[tuple[Usd.Prim, UsdShade.Material]]:
    subsets = [own for own in stage.stage.Traverse() if own.IsA(UsdGeom.Subset)]
    assert subsets
    return [(own, UsdShade.MaterialBindingAPI(own).ComputeBoundMaterial()[0]) for own in subsets]


def first_material(folder: Path) -> str:
    # A prim lives only as long as its stage.
    stage = exported(folder, "--agents 0", name="plain.usda")
    return bound(stage)[0][0].GetName()


@pytest.fixture(scope="module")
def army(tmp_path_factory) -> Path:
    return simulated(tmp_path_factory.mktemp("army"), ARMY)


def test_far_agents_have_the_primvars_that_they_would_have_near(army):
    mixed = exported(army, "--variables AGE")
    assert mixed.prim("agent0") and not mixed.complaints()
    chosen = list(instancers(mixed)[0].GetAttribute("ids").Get())[:6]
    near = exported(army, f"--lod-pixels 0 --agents {','.join(map(str, chosen))}", name="near.usda")
    for agent in chosen:
        own = UsdGeom.PrimvarsAPI(near.prim(f"agent{agent}/body")).GetPrimvarsWithAuthoredValues()
        names = [it.GetPrimvarName() for it in own if it.GetInterpolation() == "constant"]
        names = [name for name in names if not name.startswith("skel:")]
        assert {"agent", "team", "color", "variant", "variable"} <= {
            it.split("_")[0] for it in names
        }
        for name in names:
            far = primvar(mixed, agent, name)
            # The plainest body may do without a small piece, and so without its material.
            assert far == primvar(near, agent, name) or (far is None and name.startswith("color_"))
        assert primvar(mixed, agent, "agent") == agent
    for row in table(army, "export", "--variables", "age,rank", "--agents", f"0,{agent}"):
        for name in "age", "rank":
            value = primvar(mixed, int(row["agent"]), f"variable_{name}", int(row["frame"]))
            assert value == pytest.approx(float(row[name]))
    teams = mixed.prim("materials/character0").GetAttribute("team").Get()
    assert teams[primvar(mixed, agent, "team")] == ODD and primvar(mixed, 0, "team") == -1

    for subset, material in bound(mixed):
        read = UsdShade.Shader(material.GetPrim().GetChild("color")).GetInput("varname").Get()
        holder = subset.GetParent()
        holder = (
            holder
            if holder.GetParent().GetName().startswith("agent")
            else holder.GetParent().GetParent()
        )
        assert read == f"color_{subset.GetName()}" and holder.GetAttribute(f"primvars:{read}").Get()
    unasked = exported(army, name="unasked.usda")
    assert primvar(unasked, agent, "variable_age") is None
    assert primvar(unasked, 0, "variable_age", 12) > 0 and primvar(unasked, agent, "variable_rank")


def test_a_look_binds_by_name_and_moves_with_the_stage(army, tmp_path):
    name = first_material(army)
    folder, looks = tmp_path / "shot", tmp_path / "shot" / "my @ 'looks'"
    (looks / "maps").mkdir(parents=True)
    shutil.copy(army / "crowd.polloi", folder)
    (looks / "a.usda").write_text(LOOK.replace("NAME", name))
    look = f"{looks.name}/a.usda"
    assert "cannot find `./maps/wool.<UDIM>.png`" in refusal(folder, "--look", look)
    (looks / "maps/wool.1001.png").write_bytes(PICTURE)
    exported(folder, "--clip-frames 8", "--look", look, name="usd/out.usda")
    stage = Stage(folder.rename(tmp_path / "moved") / "usd/out.usda")
    rebound = [own for own in bound(stage) if own[0].GetName() == name]
    assert {"agent0", "far0"} <= {str(own.GetPath()).split("/")[2] for own, _ in rebound}
    for subset, material in bound(stage):
        scope = "/crowd/looks/Looks" if subset.GetName() == name else "/crowd/materials/character0"
        assert str(material.GetPath()) == f"{scope}/{subset.GetName()}"
    source = rebound[0][1].GetInput("base").GetConnectedSources()[0][0].source
    assert source.GetPrim().GetName() == "noise" and not stage.stage.GetCompositionErrors()


def test_a_table_binds_into_a_binary_library_and_faults_are_named(army, tmp_path):
    name = first_material(army)
    shutil.copy(army / "crowd.polloi", tmp_path)
    (tmp_path / "a.usda").write_text(
        LOOK.replace("NAME", "Wool").replace("./maps/wool.<UDIM>.png", "")
    )
    Sdf.Layer.FindOrOpen(str(tmp_path / "a.usda")).Export(str(tmp_path / "a.usdc"))
    look = tmp_path / "look.toml"
    look.write_text(f'library = "a.usdc"\n[materials.soldier]\n{name} = "/Looks/Wool"')
    found = {
        str(own.GetPath()) for _, own in bound(exported(tmp_path, "--agents 0 --look look.toml"))
    }
    assert "/crowd/looks/Looks/Wool" in found
    for text, expected in [
        (f'library = "a.usda"\nmaterials.{name} = "/Looks/Wol"', "did you mean `/Looks/Wool`"),
        (f'library = "a.usdc"\nmaterials.{name}x = "/Looks/Wool"', f"did you mean `{name}`"),
        (f"library = 'a.usdc'\nmaterials.{name} = '/a> \"b'", "is not the path of a prim"),
        ('library = "b.usdc"', "cannot read b.usdc"),
        ('library = "a.usda"', "none of the characters' materials"),
    ]:
        look.write_text(text)
        assert expected in refusal(tmp_path, "--look", "look.toml")
    assert "cannot read gone.usda" in refusal(tmp_path, "--look", "gone.usda")


@pytest.mark.parametrize("named", ["skin.<UDIM>.png", "skin.1001.png"])
def test_tiles_are_missed_and_then_published_again(tmp_path, named):
    (tmp_path / "panels.obj").write_text(PANELS)
    (tmp_path / "panels.mtl").write_text(f'newmtl my"skin\nmap_Kd {named}\n')
    (tmp_path / "own.toml").write_text(
        "rig = 'panels.obj'\n[[material]]\nname = 'my\"skin'\nshade = 0.9"
    )
    shot = ARMY.replace("count = 150", "count = 40")
    simulated(tmp_path, shot.replace("rules =", 'character = "own.toml"\nrules ='))
    assert f"`{named}`" in refusal(tmp_path)
    for tile in 1001, 1002:
        (tmp_path / f"skin.{tile}.png").write_bytes(PICTURE + b"%d" % tile)
    stage = exported(tmp_path, "--character soldier=own.toml")
    for subset, material in bound(stage):
        assert material.GetPrim().GetDisplayName() == 'my"skin'
        shader = UsdShade.Shader(material.GetPrim().GetChild("color"))
        tiles = UsdShade.UdimUtils.ResolveUdimTilePaths(
            shader.GetInput("file").Get().path, stage.stage.GetRootLayer()
        )
        assert [Path(file).read_bytes()[-4:].decode() for file, _ in tiles] == ["1001", "1002"]
        assert shader.GetInput("scale").HasConnectedSource() == ("far" in str(subset.GetPath()))
    assert list(primvar(stage, 33, "tint_my_skin"))[:3] == list(primvar(stage, 33, "color_my_skin"))
    uvs = np.array(stage.prim("agent0/body").GetAttribute("primvars:st").Get())
    assert uvs[:, 0].max() == pytest.approx(1.8) and not stage.complaints()


def test_a_new_prop_and_colour_move_as_the_cache_does_and_another_skeleton_is_refused(
    army, tmp_path
):
    shutil.copy(army / "crowd.polloi", tmp_path)
    before = exported(tmp_path, "--agents 0 --lod-pixels 0", name="before.usda")
    name = bound(before)[0][0].GetName()
    (tmp_path / "tip.obj").write_text("v 0 0 0\nv 0.01 0 0\nv 0 0.01 0\nf 1 2 3\n")
    (tmp_path / "a=b.toml").write_text(
        f'[[prop]]\nname = "tip"\nfile = "tip.obj"\njoint = "LeftHand"\n'
        f'[[material]]\nname = "{name}"\npalette = [[0, 1, 0]]'
    )
    after = exported(tmp_path, "--agents 0 --lod-pixels 0 --character a=b.toml")
    assert list(primvar(after, 0, f"color_{name}")) == [0, 1, 0]
    old, new = (own.points("agent0/body", 9) for own in (before, after))
    assert np.abs(new[:-3] - old).max() < 1e-4
    assert np.linalg.norm(new[-3] - before.joints(0, ["LeftHand"], np.array([9]))[0, 0]) < 0.15
    said = refusal(tmp_path, "--character", "tip.obj")
    assert "skeleton does not fit" in said and "tip.obj" in said
    assert "`soldier`" in refusal(tmp_path, "--character", "solder=tip.obj")


def test_python_and_maya_export_what_the_command_does(tmp_path, cmds):
    # Long enough for some footfalls.
    simulated(tmp_path, ARMY.replace("[1, 12]", "[1, 48]").replace("count = 150", "count = 2"))
    changed, crowd = tmp_path / "own.toml", polloi.Crowd(tmp_path / "crowd.polloi")
    changed.write_text('[[choice]]\nname = "luck"\noption = [{ name = "some" }]')
    exported(tmp_path, "--agents 0 --frames 1-1 --deform --ease-frames 1 --character own.toml")
    rows = table(tmp_path, "export", "--events")
    polloi.maya.create_cache(file=tmp_path / "crowd.polloi")
    wishes = {"agents": [0], "frames": (1, 1), "deform": True, "ease_frames": 1}
    crowd.with_character(changed).export(tmp_path / "python.usda", **wishes)
    polloi.maya.export(tmp_path / "maya.usda", character=changed, **wishes)
    polloi.maya.export(tmp_path / "maya.csv", events=True)
    texts = {(tmp_path / f"{name}.usda").read_text("utf-8") for name in ("out", "python", "maya")}
    assert len(texts) == 1 and "variant_luck" in texts.pop()
    assert (tmp_path / "maya.csv").read_bytes() == (tmp_path / "table.csv").read_bytes()
    events = crowd.events()
    assert rows and events.frames.tolist() == [float(row["frame"]) for row in rows]
    assert events.joints.tolist() == [row["joint"] for row in rows]


def test_deformed_meshes_are_the_skin_and_ease_in_from_the_bind_pose(army):
    flags = "--agents 0 --frames 5-8 --sub-frames 4"
    skinned = exported(army, f"{flags} --lod-pixels 0", name="skinned.usda")
    stage = exported(army, f"{flags} --deform --ease-frames 12", name="cloth.usda")
    assert stage.stage.GetStartTimeCode() == -7 and not stage.complaints()
    meshes = [UsdGeom.Mesh(own) for own in stage.prim("agent0").GetChildren()]
    times = np.arange(-7, 8.1, 0.25)

    def every(name: str, at: np.ndarray = times) -> np.ndarray:
        parts = [[own.GetPrim().GetAttribute(name).Get(time) for time in at] for own in meshes]
        return np.concatenate([np.array(own) for own in parts], axis=1)

    points, velocities = every("points"), every("velocities")
    world = np.array(UsdGeom.XformCache().GetLocalToWorldTransform(stage.prim("agent0")))
    for frame in 5, 6.25, 8:
        own = points[list(times).index(frame)] @ world[:3, :3] + world[3, :3]
        gaps = np.linalg.norm(own[::7, None] - skinned.points("agent0/body", frame), axis=2)
        assert gaps.min(axis=1).max() < 5e-4
    rest = every("primvars:rest", times[:1])[0]
    spans = [np.linalg.norm(own - own[0], axis=1) for own in (rest, points[0])]
    assert np.abs(spans[0] - spans[1]).max() < 1e-4 and np.abs(velocities[0]).max() < 0.05
    misses = np.diff(points, axis=0) * 96 - (velocities[1:] + velocities[:-1]) / 2
    assert np.abs(misses[:49]).max() < 0.15 and np.abs(misses).mean() < 0.02
    assert np.linalg.norm(velocities[48].mean(axis=0)) > 0.8
    assert all(own.GetFaceVertexIndicesAttr().GetNumTimeSamples() == 0 for own in meshes)
    assert all(material for _, material in bound(stage))
