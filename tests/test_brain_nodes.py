"""The nodes of brains, overrides and perception, on the stand-in for Maya."""

import json

import numpy as np
import polloi.maya as crowd
import pytest
from polloi.maya.selftest.scenes import key, save
from scenes import cache_bytes, farm_bytes, points
from scenes import polloi as command

try:
    import tomllib
except ImportError:  # Before Python 3.11, pytest brings this.
    import tomli as tomllib

RULES = "remember score = 0\nrule count\n  when always\n  then change score as speed 1\n"


@pytest.fixture
def shot(cmds, tmp_path):
    """Gives the scene four agents, and returns what reads its settings as a shot file."""
    crowd.create_solver(frames=(1, 13), units="m")
    crowd.create_agent_type(name="walker")
    crowd.create_placement(name="north", count=4, formation="grid")
    return lambda: tomllib.loads(crowd.export(tmp_path / "shot.toml").read_text())


def numbers(tables):
    return {table["name"]: table.get("number", at) for at, table in enumerate(tables)}


def line(cmds, *ends):
    return cmds.curve(point=ends or [(0, 0, 0), (0, 0, 1000)], degree=1)


@pytest.mark.parametrize("kind", ["spot", "shape", "bound", "road", "path"])
def test_numbers_outlast_other_nodes(cmds, shot, kind):
    for name in "abc":
        getattr(crowd, f"create_{kind}")(name=name)
    cmds.delete("a")
    assert numbers(shot()[kind]) == {"b": 1, "c": 2}
    getattr(crowd, f"create_{kind}")(name="d")
    assert numbers(shot()[kind]) == {"b": 1, "c": 2, "d": 0}


def test_nodes_with_no_number_have_their_places_and_then_keep_them(cmds, shot):
    for name in "abc":
        crowd.create_shape(name=name, at=(900, 0, 0))
    for name in "abc":
        cmds.setAttr(f"{name}.number", -1)
    cmds.setAttr("a.enable", False)
    assert numbers(shot()["shape"]) == {"b": 1, "c": 2}
    crowd.create_shape(name="d")
    cmds.delete("a")
    assert numbers(shot()["shape"]) == {"b": 1, "c": 2, "d": 3}


def test_a_duplicate_takes_a_free_number_and_warns_where_rules_could_tell(cmds, shot):
    cmds.duplicate(crowd.create_spot(name="door"), name="copy")
    assert numbers(shot()["spot"]) == {"door": 0, "copy": 1} and not crowd.problems()
    cmds.setAttr("walker.rules", RULES, type="string")
    (problem,) = crowd.problems()
    assert "`|door` has the number 0 too, so this counts as 1" in problem and "|copy|" in problem


def test_only_what_is_set_overrides_the_type(cmds, shot):
    crowd.create_placement(name="south", count=1, at=(900, 0, 0), speed=200, avoid=False, team="b")
    north, south = shot()["placement"]
    assert not {"speed", "radius", "avoid", "team", "brain", "variables"} & north.keys()
    assert (south["speed"], south["avoid"], south["team"]) == ([2, 2], False, "b")
    assert "radius" not in south


def test_rules_win_and_a_preset_is_not_a_file(cmds, shot, tmp_path):
    (tmp_path / "brains").mkdir()
    (tmp_path / "brains/count.brain").write_text(RULES)
    starts = {"score": (0, 2.5)}
    crowd.create_override(agents=[0], brain="wander")
    crowd.create_override(agents=[1], brain=tmp_path / "brains/count.brain", variables=starts)
    crowd.create_override(agents="2", brain="missing.brain", rules=RULES, variables={"score": 3})
    assert shot()["override"] == [
        {"agent": "0", "brain": "wander"},
        {"agent": "1", "brain": "brains/count.brain", "variables": {"score": [0, 2.5]}},
        {"agent": "2", "rules": RULES, "variables": {"score": 3}},
    ]
    crowd.simulate()
    assert farm_bytes(tmp_path / "shot.toml") == cache_bytes(cmds)


def test_masters_are_first_agents_and_may_lead_their_own(cmds, shot):
    guards = crowd.create_override(agents=["north/2-3"], goal=crowd.create_spot(name="door"))
    south = crowd.create_placement(name="south", count=1, at=(900, 0, 0), master=guards)
    crowd.connect(guards, guards)
    assert shot()["placement"][1]["master"] == "north/2"
    assert [own.get("master") for own in shot()["override"]] == [None, "north/2"]
    crowd.create_placement(count=1, at=(-900, 0, 0), master=south)
    assert shot()["placement"][2]["master"] == "south/0"


def test_a_disabled_placement_takes_its_overrides_with_it(cmds, shot):
    crowd.create_override(agents="north/1", speed=50)
    crowd.create_placement(name="south", count=1, master="north")
    cmds.setAttr("north.enable", False)
    assert "override" not in shot() and "master" not in shot()["placement"][0]
    (problem,) = crowd.problems()
    assert "southShape.master" in problem and "not in the shot" in problem


def test_an_attribute_follows_a_plug_of_a_transform_or_its_shape(cmds, shot):
    camera, lens = cmds.camera(name="eye")
    key(lens, "focalLength", {1: 20, 13: 50})
    assert crowd.create_attribute(plug=f"{camera}.focalLength") == f"{camera}_focalLength"
    crowd.create_attribute(name="alarm", value=-2.5)
    driven, still = shot()["attribute"]
    assert driven["keys"] == [{"frame": 1, "value": 20}, {"frame": 13, "value": 50}]
    assert still == {"name": "alarm", "value": -2.5}
    with pytest.raises(RuntimeError, match="brightness"):
        crowd.create_attribute(plug=f"{camera}.brightness")
    assert len(crowd.nodes("attribute")) == 2


def test_a_road_bends_with_its_curve_in_maya_and_on_the_farm(cmds, shot, tmp_path):
    crowd.create_road(name="lane", curve=line(cmds), width=300)
    (curve,) = cmds.listConnections("lane.curve", shapes=True)
    key(curve, "controlPoints[1].xValue", {1: 0, 13: 600})
    (road,) = shot()["road"]
    assert [own["curve"][1] for own in road["keys"]] == [[0, 0, 10], [6, 0, 10]]
    crowd.simulate()
    save(tmp_path / "scene.ma")
    assert not json.loads(command("info", tmp_path / "scene.ma", "--json").stdout)["stored_samples"]
    for file in "scene.ma", "shot.toml":
        assert farm_bytes(tmp_path / file) == cache_bytes(cmds)
    cmds.file(new=True, force=True)
    crowd.import_shot(tmp_path / "shot.toml")
    assert shot()["road"] == [road]


def test_a_constrained_curve_is_stored_as_samples(cmds, shot, tmp_path):
    curve, hero = line(cmds), cmds.spaceLocator()[0]
    key(hero, "translateX", {1: 0, 13: 600})
    cmds.pointConstraint(hero, curve)
    crowd.create_path(curve=curve)
    assert shot()["path"][0]["keys"][-1] == {"frame": 13, "at": [6, 0, 0]}
    crowd.simulate()
    save(tmp_path / "scene.ma")
    assert farm_bytes(tmp_path / "scene.ma") == cache_bytes(cmds)


def test_a_sheared_curve_is_where_maya_shows_it(cmds, shot):
    curve = line(cmds)
    cmds.setAttr(f"{curve}.rotateY", 45)
    cmds.setAttr(f"{cmds.group(curve)}.scaleX", 2)
    crowd.create_road(curve=curve)
    start, end = np.array(shot()["road"][0]["curve"])
    assert end - start == pytest.approx([20 * 0.5**0.5, 0, 10 * 0.5**0.5], abs=1e-3)


def test_a_road_that_loses_its_curve_says_so_until_it_is_given_another(cmds, shot):
    curve = line(cmds)
    road = crowd.create_road(name="lane", curve=curve)
    cmds.delete(curve)
    assert "laneShape.curve" in crowd.problems()[-1]
    crowd.connect(line(cmds), road)
    assert not crowd.problems()


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_road_draws_its_edges_and_edge_regions_on_this_frame(cmds, host, up):
    cmds.upAxis(axis=up)
    curve = line(cmds, (500, 0, 0), (2500, 0, 0))
    road = crowd.create_road(curve=curve, flow_edge=0.25)
    key(road, "width", {1: 400, 13: 800})
    across, height = (2, 1) if up == "y" else (1, 2)
    for frame, half in (1, 200), (13, 400):
        cmds.currentTime(frame)
        drawn = points(cmds, host, road, "kLines")
        start = drawn[np.isclose(drawn[:, 0], 500)]
        assert sorted(start[:, across]) == pytest.approx(np.array([-1, -0.75, 0.75, 1]) * half)
        # No arrow turns outwards.
        assert np.abs(drawn[:, across]).max() == pytest.approx(half)
        assert np.abs(drawn[drawn[:, 0] > 400, height]).max() < 1e-3


def test_a_path_draws_rings_of_its_widths(cmds, host):
    curve = line(cmds, (500, 0, 0), (2500, 0, 0))
    path = crowd.create_path(curve=curve, width=200, widths=[1, 3], flow_edge=0)
    drawn = points(cmds, host, path, "kLines")
    for x, radius in (500, 100), (2500, 300):
        ring = drawn[np.isclose(drawn[:, 0], x)]
        assert len(ring) > 30 and np.hypot(ring[:, 1], ring[:, 2]) == pytest.approx(radius)


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_field_draws_its_radius_and_arrows_of_its_strength(cmds, host, up):
    cmds.upAxis(axis=up)
    field = crowd.create_field(kind="vortex", radius=600, at=(1000, 0, 0))
    drawn = points(cmds, host, field, "kLines")
    assert drawn[:, 0].max() == pytest.approx(1600, abs=5)
    assert drawn[:, 1 if up == "y" else 2].max() == pytest.approx(600)
    cmds.setAttr(f"{field}.kind", 0)
    cmds.setAttr(f"{field}.strength", 5000)
    ahead = points(cmds, host, field, "kLines") @ ((0, 0, 1) if up == "y" else (0, -1, 0))
    assert ahead.max() == pytest.approx(5000 + 0.35 * 600, abs=1)


def test_a_field_takes_a_curve_and_carries_particles_as_on_the_farm(cmds, shot, tmp_path):
    cmds.setAttr("walker.movement", 3)
    crowd.simulate()
    before = crowd.joints(0, 13)["Hips"]
    crowd.create_field(name="river", curve=line(cmds, (0, 0, 0), (1000, 0, 0)), strength=300)
    (field,) = shot()["field"]
    assert (field["name"], field["kind"], field["strength"]) == ("river", "curve", 3)
    crowd.simulate()
    assert crowd.joints(0, 13)["Hips"][0] > before[0] + 30
    assert cache_bytes(cmds) == farm_bytes(tmp_path / "shot.toml")


def test_a_flock_fills_a_bound_and_swims_as_on_the_farm(cmds, shot, tmp_path):
    crowd.create_bound(name="tank", box=(600, 300, 600), at=(0, 500, 0))
    fish = crowd.create_agent_type(name="fish", movement="flock", inside="tank", cohesion=2)
    crowd.create_placement(name="school", agent_type=fish, volume="tank", count=12)
    kind = next(own for own in shot()["agent_type"] if own["name"] == "fish")
    school = shot()["placement"][-1]
    assert (kind["inside"], kind["cohesion"], school["volume"]) == ("tank", 2, "tank")
    crowd.simulate()
    last = sum(own["count"] for own in shot()["placement"]) - 1
    assert 350 < crowd.joints(last, 13)["Body"][1] < 650
    assert cache_bytes(cmds) == farm_bytes(tmp_path / "shot.toml")


def test_a_bound_fits_an_object_and_draws_its_box(cmds, host):
    bound = crowd.create_bound(parent=cmds.polyCube(width=10, height=20, depth=30)[0])
    assert np.ptp(points(cmds, host, bound, "kLines"), axis=0) == pytest.approx([10, 20, 30])


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"variables": {"a, b": 1}}, ValueError, "not the name of a variable"),
        ({"variables": {"hp": (1, 2, 3)}}, TypeError, "must be 2 numbers"),
        ({"agents": [None]}, TypeError, "text or numbers"),
        ({"master": "walker"}, ValueError, "not a polloiPlacement or a polloiEmitter"),
        ({"master": "north", "master_agent": 3}, ValueError, "not both"),
    ],
)
def test_bad_keywords_are_named(shot, keywords, error, message):
    with pytest.raises(error, match=message):
        crowd.create_override(**keywords)
    assert crowd.nodes("override") == []
