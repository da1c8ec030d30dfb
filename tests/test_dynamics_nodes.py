"""Hulls, free shapes and forces, on the stand-in for Maya."""

import polloi.maya as crowd
import pytest
from polloi.maya.selftest.scenes import key, save
from scenes import cache_bytes, farm_bytes, points
from test_brain_nodes import shot  # noqa: F401


def test_a_hull_wraps_its_mesh_and_moves_with_it_as_on_the_farm(cmds, host, shot, tmp_path):  # noqa: F811
    cart = cmds.polyCube(name="cart", width=1, height=1, depth=2)[0]
    cmds.setAttr(f"{cart}.scale", 100, 100, 100)
    key(cart, "translateX", {1: 900, 13: 300})
    cmds.select(cart)
    hull = cmds.polloiCreate(type="shape", form="hull")[0]
    drawn = points(cmds, host, hull, "kLines")
    assert len(drawn) == 24
    assert drawn.max(0) == pytest.approx((950, 50, 100), abs=0.01)
    (own,) = shot()["shape"]
    assert (tmp_path / own["hull"]).read_text().count("v ") == 8
    assert [each["at"][0] for each in own["keys"]] == [9, 3]
    crowd.simulate()
    assert cache_bytes(cmds) == farm_bytes(tmp_path / "shot.toml")
    save(tmp_path / "scene.ma")
    assert cache_bytes(cmds) == farm_bytes(tmp_path / "scene.ma")


def test_a_hull_with_a_flat_mesh_or_none_says_so(cmds, shot):  # noqa: F811
    cmds.select(clear=True)
    with pytest.raises(RuntimeError, match="needs a mesh"):
        cmds.polloiCreate(type="shape", form="hull")
    shape = crowd.create_shape(name="wrap")
    cmds.setAttr(f"{shape}.form", 3)
    assert "is not connected" in crowd.problems()[0]
    cmds.polloiConnect(cmds.polyPlane()[0], shape)
    assert "is flat" in crowd.problems()[0]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_capsule_is_fitted_and_drawn_upright(cmds, host, up):
    cmds.upAxis(axis=up)
    size = (60, 300, 60) if up == "y" else (60, 60, 300)
    cmds.select(cmds.polyCube(width=60, height=300, depth=60)[0])
    capsule = cmds.polloiCreate(type="shape", form="capsule")[0]
    assert 2 * points(cmds, host, capsule, "kLines").max(0) == pytest.approx(size, abs=0.01)


def test_keywords_turn_on_what_they_need(cmds, host, shot):  # noqa: F811
    crowd.create_shape(sphere=50, at=(0, 300, 0), mass=3, velocity=(100, 0, 0))
    blast = crowd.create_force(start=5, radius=400, strength=9)
    crowd.create_force(kind="wind", strength=0.5)
    cmds.setAttr("walker.ragdoll", True)
    read = shot()
    ball, (first, second) = read["shape"][0], read["force"]
    assert (ball["free"], ball["mass"], ball["velocity"]) == (True, 3, [1, 0, 0])
    assert (first["start"], first["radius"], second["kind"]) == (5, 4, "wind")
    assert "release" not in ball and "start" not in second and read["agent_type"][0]["ragdoll"]
    assert points(cmds, host, blast, "kLines").max() == pytest.approx(400)
