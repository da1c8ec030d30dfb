"""The scripts in `examples/maya`, on the stand-in host."""

import csv
import math
import runpy
from collections import defaultdict
from pathlib import Path

import polloi.maya as crowd

EXAMPLES = Path(__file__).parents[1] / "examples/maya"


def run(example: str) -> dict:
    return runpy.run_path(str(EXAMPLES / example))


def paths(folder: Path) -> list[list[tuple[float, float]]]:
    """Each agent's X and Z on each frame."""
    found = defaultdict(list)
    for row in csv.DictReader(crowd.export(folder / "tracks.csv").read_text().splitlines()):
        found[row["agent"]].append((float(row["x"]), float(row["z"])))
    return list(found.values())


def test_a_crowd_visits_spots_that_are_scattered_at_random(cmds, host, tmp_path):
    run("random_spots.py")["scatter"](spots=3, agents=3, reach=300, frames=96)
    spots = {cmds.getAttr(f"{spot}.translate")[0][::2] for spot in crowd.nodes("spot")}
    walked = paths(tmp_path)
    assert (len(spots), len(walked), host.record().warnings) == (3, 3, [])
    for path in walked:
        assert sum(map(math.dist, path, path[1:])) > 150
        assert min(math.dist(at, spot) for at in path[24:] for spot in spots) < 150


def test_a_crowd_keeps_clear_of_a_ball_that_is_keyed_at_random(cmds, host, tmp_path):
    run("random_ball.py")["bounce"](agents=12, reach=300, frames=81)
    walked = paths(tmp_path)
    bounces = {own: cmds.getAttr("ball.translate", time=own)[0] for own in (41, 81)}
    assert len(set(bounces.values())) == 2 and host.record().warnings == []
    for frame, ball in bounces.items():
        assert ball[1] == 100 and cmds.getAttr("ball.translateY", time=frame - 20) >= 200
        nearest = sorted(math.dist(ball[::2], path[frame - 1]) for path in walked)
        assert 90 < nearest[1] < 600
