"""What the nodes draw, on the stand-in for Maya."""

from pathlib import Path

import numpy as np
import pytest
from scenes import create, hips, points, polloi, short_shot, starts


def markers(cmds, host, placement):
    cmds.refresh()
    return np.array(max((item.instances for item in host.drawn(placement)), key=len))[:, 12:15]


@pytest.fixture
def walker(cmds, tmp_path):
    """The cache node of one agent, who walks along +Z."""
    short_shot(cmds, tmp_path, last=24)
    create(cmds, "placement", layout="formation", count=1, goalOffset=(0, 0, 2000))
    return cmds.polloiSimulate()


@pytest.mark.parametrize(
    "kind",
    "solver agentType ground spot shape cache bound road path attribute override".split()
    + ["emitter", "region"],
)
def test_a_locator_moves_with_its_transform(cmds, host, kind):
    node = create(cmds, kind)[0]
    before = points(cmds, host, node, "kLines")
    cmds.setAttr(f"{node}.translateX", 700)
    assert len(before) > 3
    assert points(cmds, host, node, "kLines") == pytest.approx(before + (700, 0, 0))
    assert not host.record().warnings


def test_a_placement_shows_its_agents_as_it_and_its_ground_are_dragged(cmds, host):
    transform, shape = create(cmds, "placement", count=30)
    create(cmds, "ground")
    before = markers(cmds, host, shape)
    assert before == pytest.approx(starts(cmds, shape)) and len(before) == 30
    cmds.setAttr(f"{transform}.translateX", 900)
    cmds.setAttr("groundPlane1.translateY", 40)
    assert markers(cmds, host, shape) == pytest.approx(before + (900, 40, 0), abs=0.05)
    cmds.setAttr(f"{shape}.count", 12)
    assert len(markers(cmds, host, shape)) == 12


def test_once_simulated_a_placement_shows_its_agents_only_while_selected(cmds, host, tmp_path):
    short_shot(cmds, tmp_path)
    placement = create(cmds, "placement", count=5)[0]
    cmds.polloiSimulate()
    assert len(markers(cmds, host, placement)) == 5
    cmds.select(clear=True)
    assert len(markers(cmds, host, placement)) == 1


def test_an_area_that_is_too_small_warns_once_and_keeps_its_outline(cmds, host):
    transform, shape = create(cmds, "placement", count=500, size=(300, 300))
    for x in (0, 10, 20):
        cmds.setAttr(f"{transform}.translateX", x)
        assert points(cmds, host, shape, "kLines")[:, 0].max() == x + 150
    [warning] = host.record().warnings
    assert "has room for" in warning and shape in warning


def test_a_height_map_is_drawn_where_agents_stand_on_it(cmds, host, tmp_path):
    assert polloi("new", "hills", tmp_path).returncode == 0
    ground = cmds.polloiCreate(type="ground", file=str(tmp_path / "hills.png"))[0]
    cmds.setAttr(f"{ground}.translate", 300, 50, -700)
    surface = points(cmds, host, ground, "kTriangles")
    for start in starts(cmds, create(cmds, "placement", count=5)[0]):
        nearest = np.argmin(np.linalg.norm((surface - start)[:, [0, 2]], axis=1))
        assert surface[nearest, 1] == pytest.approx(start[1], abs=15)


def test_scrubbing_shows_the_agent_where_the_cache_has_it(cmds, host, walker):
    seen = {}
    for frame in (24, 1, 12, 24):
        cmds.currentTime(frame)
        body = points(cmds, host, walker, "kTriangles")
        assert np.median(body[:, 2]) == pytest.approx(hips(cmds, frame)[0, 2], abs=20)
        assert np.array_equal(seen.setdefault(frame, body), body)
    assert 160 < seen[1][:, 1].max() < 190


def test_a_baked_agent_is_left_out_until_its_bake_is_deleted(cmds, host, walker):
    group = cmds.polloiBake(bodies=False)
    assert len(points(cmds, host, walker, "kTriangles")) == 0
    cmds.delete(group)
    assert len(points(cmds, host, walker, "kTriangles")) > 0


def test_a_missing_cache_warns_once_and_shows_when_it_is_back(cmds, host, walker):
    file = Path(cmds.polloiQuery(file=True))
    away = file.rename(file.with_suffix(".away"))
    for frame in (1, 2, 3):
        cmds.currentTime(frame)
        assert len(points(cmds, host, walker, "kTriangles")) == 0
    [warning] = host.record().warnings
    assert walker in warning and file.name in warning
    away.rename(file)
    assert len(points(cmds, host, walker, "kTriangles")) > 0


@pytest.mark.parametrize("how", ["renamed over", "overwritten", "cut short"])
def test_a_cache_that_is_replaced_while_it_plays_shows_or_warns(
    cmds, host, walker, tmp_path, how: str
) -> None:
    def middle(frame: int) -> float:
        cmds.currentTime(frame)
        return points(cmds, host, walker, "kTriangles")[:, 0].mean()

    file = Path(cmds.polloiQuery(file=True))
    assert abs(middle(2)) < 100
    (tmp_path / "far.toml").write_text(
        "frames = [1, 30]\n[[agent_type]]\nname = 'a'\n"
        "[[placement]]\ntype = 'a'\ncount = 1\nformation = 'grid'\nat = [9, 0, 0]"
    )
    other = tmp_path / "far.polloi"
    assert polloi("simulate", tmp_path / "far.toml", "-o", other).returncode == 0
    if how == "cut short":
        file.write_bytes(file.read_bytes()[:999])
        cmds.currentTime(20)
        assert len(points(cmds, host, walker, "kTriangles")) == 0
        [warning] = host.record().warnings
        assert "cut short" in warning and file.name in warning
    if how == "renamed over":
        other.replace(file)
    else:
        file.write_bytes(other.read_bytes())
    assert abs(middle(21) - 900) < 100


def test_a_cache_at_another_rate_plays_with_one_warning(cmds, host, walker):
    cmds.currentUnit(time="ntscf")
    for frame in (1, 2):
        cmds.currentTime(frame)
        assert len(points(cmds, host, walker, "kTriangles")) > 0
    [warning] = host.record().warnings
    assert "24 frames a second" in warning


def test_shadows_are_renewed_when_agents_move_or_go_and_not_otherwise(cmds, host, walker):
    def renews(change, *arguments):
        before = host.shadow_updates()
        change(*arguments)
        cmds.refresh()
        return host.shadow_updates() > before

    # Skinned agents are shaded beforehand, and cast none.
    assert renews(cmds.setAttr, f"{walker}.skinned", 0)
    assert not renews(cmds.refresh)
    assert not renews(create, cmds, "spot")
    assert renews(cmds.currentTime, 12)
    assert renews(cmds.setAttr, f"{walker}.visibility", False)
    assert not renews(cmds.currentTime, 13)
    assert renews(cmds.setAttr, f"{walker}.visibility", True)
    assert renews(lambda: cmds.polloiBake(bodies=False))
    assert renews(cmds.undo)
    assert renews(cmds.delete, walker)


def test_agents_have_one_colour_if_maya_refuses_one_for_each(cmds, host, walker):
    def lit():
        return [item for item in host.drawn(walker) if item.shader == "k3dBlinnShader"]

    cmds.setAttr(f"{walker}.skinned", 0)
    cmds.currentTime(12)
    body = points(cmds, host, walker, "kTriangles")
    colors = [item.instance_colors[0] for item in lit()]
    host.refuse_instance_data()
    cmds.currentTime(11)
    cmds.refresh()
    cmds.currentTime(12)
    assert np.array_equal(points(cmds, host, walker, "kTriangles"), body)
    assert [item.parameters["diffuseColor"] for item in lit()] == colors != []
    assert not any(item.instance_colors for item in lit()) and not host.record().errors


def test_an_untitled_scene_draws_the_files_of_the_project_that_is_open(cmds, host, tmp_path):
    placement = create(cmds, "placement", layout="table")[1]
    cmds.setAttr(f"{placement}.points", "places.csv", type="string")
    for count in (2, 3):
        project = tmp_path / f"project{count}"
        project.mkdir()
        rows = "".join(f"{2 * at},0,0\n" for at in range(count))
        (project / "places.csv").write_text("x,y,z\n" + rows)
        cmds.workspace(str(project), openWorkspace=True)
        drawn = markers(cmds, host, placement)
        assert len(drawn) == count and drawn == pytest.approx(starts(cmds, placement))


def test_a_cache_shows_its_map_and_routes_only_when_asked(cmds, host, tmp_path):
    short_shot(cmds, tmp_path, last=24)
    create(cmds, "placement", layout="formation", count=1, goalOffset=(0, 0, 2000))
    create(cmds, "ground")
    cache = cmds.polloiSimulate()
    plain = len(points(cmds, host, cache, "kLines"))
    cmds.setAttr(f"{cache}.showRoutes", True)
    cmds.currentTime(20)
    route = points(cmds, host, cache, "kLines")[plain:]
    assert route[0, 2] == pytest.approx(100, abs=20) and route[-1, 2] == pytest.approx(2000, abs=1)
    cmds.setAttr(f"{cache}.showRoutes", False)
    cmds.setAttr(f"{cache}.showMap", True)
    assert np.abs(points(cmds, host, cache, "kLines")).max() == pytest.approx(5000, abs=5)
    cmds.setAttr(f"{cache}.showMap", False)
    assert len(points(cmds, host, cache, "kLines")) == plain
    assert not host.record().warnings
