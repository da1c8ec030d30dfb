"""A studio's rig through Maya's commands, into exports, and back onto the rig."""

import numpy as np
import polloi.maya as crowd
import pytest
import shots
import studio
from pxr import UsdGeom, UsdShade, UsdSkel

EXACT = ("--lod-pixels", 0)
SHOT = """format = 1
frames = [1, 30]
[[agent_type]]
name = "hero"
character = "hero.toml"
[[placement]]
type = "hero"
count = 2
formation = "grid"
at = [3, 0, 2]
goal_offset = [9, 0, 4]
[camera]
at = [3, 2, -12]
look_at = [3, 1, 2]
"""


@pytest.fixture
def bound(cmds, tmp_path) -> dict[str, np.ndarray]:
    """Opens the rig on a frame that is not its bind pose, and gives that pose."""
    matrices = studio.write(tmp_path / "rig.ma")
    cmds.file(str(tmp_path / "rig.ma"), open=True, force=True)
    cmds.currentTime(13)
    return matrices


@pytest.fixture
def heroes(bound, tmp_path) -> shots.Crowd:
    file = crowd.make_character("hero")
    file.write_text(file.read_text() + "size = [1.2, 1.4]\n")
    return shots.Crowd(tmp_path, SHOT)


def test_a_rig_becomes_the_agent_types_character_and_no_file_is_lost(cmds, bound, tmp_path):
    walker = crowd.create_agent_type()
    cmds.select("skin")
    assert cmds.polloiCharacter() == str(tmp_path / "hero.toml")
    assert cmds.getAttr(f"{walker}.character") == "hero.toml"
    cmds.undo()
    assert not cmds.getAttr(f"{walker}.character")
    with pytest.raises(RuntimeError, match="hero.toml is there already"):
        crowd.make_character("Hips")

    file = crowd.make_character("hero", force=True)
    crowd.add_clip("hero", "wave", frames=(1, 25), action="cheer")
    with pytest.raises(RuntimeError, match="hero_wave.glb is there already"):
        crowd.add_clip("hero", "wave", frames=(1, 25))
    crowd.add_clip("hero", "wave", frames=(1, 25), action="greet", tags=["left"], force=True)
    with pytest.raises(RuntimeError, match="one word"):
        crowd.add_clip("hero", "odd", frames=(1, 25), action='a"\nb')
    crowd.make_character("hero", force=True)
    clip = '[[clip]]\nfile = "hero_wave.glb"\naction = "greet"\ntags = ["left"]\n'
    assert file.read_text() == f'format = 1\nrig = "hero.glb"\n\n{clip}'
    assert not (tmp_path / "hero_odd.glb").exists()


def test_errors_name_their_cause(cmds, bound):
    cmds.select(clear=True)
    with pytest.raises(RuntimeError, match="no rig is selected"):
        cmds.polloiCharacter()
    with pytest.raises(RuntimeError, match="has no joints"):
        crowd.make_character(cmds.polyCube()[0])
    with pytest.raises(RuntimeError, match="has no skin"):
        crowd.make_character(cmds.createNode("joint"))
    with pytest.raises(RuntimeError, match="no animation from frame 30 to 40"):
        crowd.add_clip("hero", "still", frames=(30, 40), file=crowd.make_character("hero"))


def test_exports_keep_the_rigs_orients_skin_and_materials(heroes, bound):
    scene, stage = heroes.read("ma", *EXACT), heroes.read("usda", *EXACT)
    assert stage.complaints() == []
    for suffix in shots.READERS:
        assert np.abs(heroes.joints(suffix, heroes.frames, *EXACT) - heroes.exact).max() < 3e-4
    assert 1.2 <= scene.numbers("agent1", "s")[0] <= 1.4
    assert not [curve for curve in scene.named("animCurve") if "Index1" in curve]

    skeleton = UsdSkel.Skeleton(stage.prim("agent1/skeleton"))
    names = [path.split("/")[-1] for path in skeleton.GetJointsAttr().Get()]
    for index, matrix in enumerate(np.array(skeleton.GetBindTransformsAttr().Get())):
        maya = np.linalg.inv(scene.numbers("skin1", f"pm[{index}]").reshape(4, 4))
        for axes in (matrix, maya):
            assert np.allclose(axes[:3, :3], bound[names[index]][:3, :3] / 2, atol=1e-4)

    # Maya's mesh is joined along the seams, and USD's is split there.
    body, source = UsdGeom.Mesh(stage.prim("agent1/body")), scene.history("body1Shape")[-1]
    corners = np.array(body.GetFaceVertexIndicesAttr().Get())
    uvs = np.array(UsdGeom.PrimvarsAPI(body).GetPrimvar("st").Get())
    usd = np.c_[stage.points("agent1/body", 20), uvs][corners]
    points = scene.points("body1Shape", 20)
    maya = np.c_[points[scene.triangles(source).ravel()], scene.uvs(source).reshape(-1, 2)]
    assert len(points) == 8 * (len(studio.JOINTS) + 1) and np.allclose(uvs.max(0), [1, 0.75])
    assert np.linalg.norm(usd[:, None] - maya, axis=2).min(1).max() < 5e-4
    assert np.linalg.norm(points[:, None] - heroes.exact[1, 19], axis=2).min(1).max() < 0.15

    cloth, felt = (
        UsdShade.MaterialBindingAPI(stage.prim(f"agent1/body/{name}")).ComputeBoundMaterial()[0]
        for name in ("cloth", "felt")
    )
    assert [own.GetPrim().GetName() for own in (cloth, felt)] == ["cloth", "felt"]
    picture = cloth.GetPrim().GetChild("color").GetAttribute("inputs:file").Get()
    (file,) = scene.named("file")
    for path in (picture.path, scene.nodes[file].attributes["ftn"][0]):
        assert not path.startswith("/") and (heroes.folder / path).read_bytes() == studio.PICTURE
    (red,) = (name for name in scene.named("lambert") if name.startswith("felt_"))
    assert np.allclose(scene.numbers(red, "c"), [0.5, 0.1, 0.1], atol=1e-3)


def show(cmds, heroes: shots.Crowd) -> None:
    cmds.file(new=True, force=True)
    crowd.create_cache(file=heroes.cache)


def expect_posed(cmds, heroes: shots.Crowd, pattern: str, metres: float) -> None:
    for frame in (1, 12, 30):
        for index, name in enumerate(heroes.names):
            matrix = cmds.getAttr(f"{pattern}{name}.worldMatrix[0]", time=frame)
            miss = np.array(matrix[12:15]) / 100 - heroes.exact[1, frame - 1, index]
            assert np.abs(miss).max() < metres, (name, frame)


def test_a_bake_goes_onto_referenced_rigs_and_comes_off_again(cmds, host, heroes):
    show(cmds, heroes)
    crowd.bake(agents=[1], lod_pixels=0)
    expect_posed(cmds, heroes, "agent1_", 2e-4)
    cmds.currentTime(20)
    box = cmds.exactWorldBoundingBox("body1Shape")
    crowd.remove_bake()
    before = set(cmds.ls())

    for pixels, metres in (1, 0.01), (0, 2e-4):
        crowd.bake(rig_file=heroes.folder / "rig.ma", lod_pixels=pixels)
        expect_posed(cmds, heroes, "agent1_rig:", metres)
    assert np.allclose(cmds.exactWorldBoundingBox("agent1_rig:skinShape"), box, atol=9)
    assert not host.record().warnings[1:]
    crowd.remove_bake()
    assert set(cmds.ls()) == before


def test_a_bake_onto_rigs_is_undone_and_its_references_go_when_maya_is_idle(cmds, host, heroes):
    show(cmds, heroes)
    crowd.bake(agents=[1], bodies=False)
    before = set(cmds.ls())
    crowd.bake(rig_file=heroes.folder / "rig.ma", lod_pixels=0)
    cmds.undo()
    cmds.redo()
    host.idle()
    expect_posed(cmds, heroes, "agent1_rig:", 2e-4)
    cmds.undo()
    host.idle()
    assert set(cmds.ls()) == before
    expect_posed(cmds, heroes, "agent1_", 0.02)

    crowd.bake(rig_file=heroes.folder / "rig.ma")
    cmds.undo()
    cmds.file(rename=str(heroes.folder / "saved.ma"))
    cmds.file(save=True)
    assert "agent1_rig" not in (heroes.folder / "saved.ma").read_text()


def test_blend_shapes_and_dual_quaternions_get_a_warning(cmds, host, bound):
    crowd.create_agent_type()
    shapes = cmds.createNode("blendShape", name="smile")
    cmds.connectAttr("skinOrig.w", f"{shapes}.ip[0].ig")
    cmds.connectAttr(f"{shapes}.og[0]", "cluster.ip[0].ig", force=True)
    cmds.setAttr("cluster.skinningMethod", 1)
    crowd.make_character("hero")
    dual, blend = host.record().warnings
    assert "dual-quaternion skin of `skin`" in dual and "blend shapes of `skin`" in blend


def test_a_contact_sheet_is_the_one_that_the_command_draws(cmds, bound, tmp_path):
    hero = crowd.create_agent_type()
    plain = crowd.contact_sheet(tmp_path / "plain.png", clips="jab").read_bytes()
    file = crowd.make_character("hero")
    shots.polloi("preview", file, "-o", tmp_path / "command.png", "--clips", "jab")
    crowd.create_agent_type()
    for chosen in {"agent_type": hero}, {"character": file}:
        drawn = crowd.contact_sheet("sheet.png", clips=["jab"], **chosen).read_bytes()
        assert drawn == (tmp_path / "command.png").read_bytes() != plain
    with pytest.raises(RuntimeError, match="several agent types"):
        crowd.contact_sheet("sheet.png")
    cmds.select(clear=True)
    with pytest.raises(RuntimeError, match="select one agent type"):
        cmds.polloiContactSheet(file="sheet.png")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("Hips", "Pelvis"), "no joint named `Hips`"),
        (lambda text: text + 'setAttr -l on "LeftLeg.rx";', "LeftLeg.*locked"),
        (lambda text: text + 'connectAttr "hat.r" "Neck.r";', "drives `Neck`"),
    ],
)
def test_a_joint_that_cannot_be_keyed_is_named(cmds, heroes, change, message):
    rig = heroes.folder / "rig.ma"
    rig.write_text(change(rig.read_text()))
    show(cmds, heroes)
    before = set(cmds.ls())
    with pytest.raises(RuntimeError, match=message):
        crowd.bake(rig_file=rig)
    assert set(cmds.ls()) == before
