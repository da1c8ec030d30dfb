"""Shots for the tests, and the command that simulates and exports them."""

import csv
import math
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from maya_ascii import Scene
from usd_stage import Stage

READERS = {"ma": Scene, "usda": Stage}
WIDTH = 1920
WALKER = '[[agent_type]]\nname = "walker"\n'

#: How far each agent of `crossing` is from the camera's start, in metres.
DISTANCES = [5, 9, 20, 60, 300]


def crossing(header: str = "fps = 24\nframes = [1, 150]", point=lambda *xyz: list(xyz)) -> str:
    """Walkers and a runner who cross before a camera that dollies, pans, rolls and zooms."""
    scale, first = math.hypot(*point(1, 0, 0)), int(header.split("[")[1].split(",")[0])
    text = f"format = 1\n{header}\n"
    for number, distance in enumerate(DISTANCES):
        text += f"""
[[agent_type]]
name = "type{number}"
speed = {scale * (3.2 if number == 2 else 1.3)}
[[placement]]
type = "type{number}"
count = 1
formation = "grid"
at = {point(197, 0, distance)}
goal_offset = {point(6 if number == 1 else 30, 0, 2)}
"""
    start = f"at = {point(200, 1.7, 0)}, look_at = {point(197, 1, 10)}"
    end = f"at = {point(203, 3, -2)}, look_at = {point(205, 1, 10)}"
    return f"""{text}
[camera]
keys = [
    {{ frame = {first}, {start}, roll = 0, focal_length = 24 }},
    {{ frame = {first + 149}, {end}, roll = 10, focal_length = 50 }},
]
"""


def circling() -> str:
    """One who follows a spot round and round."""
    keys = ", ".join(
        f"{{ frame = {1 + 6 * at}, at = [{3 * math.sin(at / 4)}, 0, {3 * math.cos(at / 4)}] }}"
        for at in range(67)
    )
    return f"""format = 1
frames = [1, 400]
{WALKER}speed = 2
[[placement]]
type = "walker"
count = 1
formation = "grid"
at = [-1.5, 0, 1]
goal = "lure"
[[spot]]
name = "lure"
radius = 0.1
keys = [{keys}]
[camera]
at = [0, 2, -14]
look_at = [0, 1, 0]
"""


def leaving() -> str:
    """A queue for an exit on a floor with a hole. The last does not get there."""
    return f"""format = 1
frames = [1, 130]
[[ground]]
polygon = [[-5, -12], [5, -12], [5, 5], [-5, 5]]
holes = [[[3, 0], [4, 0], [4, 1], [3, 1]]]
height = 2
{WALKER}
[[placement]]
type = "walker"
count = 3
formation = "grid"
columns = 1
spacing = 3.5
at = [0, 2, 0]
heading = 0
goal = "exit"
[[spot]]
name = "exit"
at = [0, 2, 3]
remove = true
"""


def entering() -> str:
    """One who stands throughout, and three who come in one by one and leave."""
    return f"""format = 1
frames = [1, 150]
{WALKER}
[[placement]]
type = "walker"
count = 1
formation = "grid"
at = [9, 0, 0]
[[emitter]]
type = "walker"
curve = [[-2, 0, 0], [2, 0, 0]]
rate = 0.55
count = 3
goal = "exit"
[[spot]]
name = "exit"
at = [0, 0, 3]
remove = true
"""


def polloi(*arguments) -> str:
    """Runs the command that POLLOI names, and returns what it says on standard error."""
    command = [os.environ["POLLOI"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stderr


class Crowd:
    """A simulated shot."""

    def __init__(self, folder: Path, shot: str, tabulate: bool = True) -> None:
        self.folder, self.cache = folder, folder / "crowd.polloi"
        (folder / "shot.toml").write_text(shot)
        polloi("simulate", folder / "shot.toml", "-o", self.cache)
        self.read = cache(self._read)
        if not tabulate:
            return

        rows = self.table("--joints")
        self.names = list(dict.fromkeys(row["joint"] for row in rows))
        self.agents = sorted({int(row["agent"]) for row in rows})
        self.frames = np.unique([int(row["frame"]) for row in rows])
        #: [agent, frame, joint, 3] in the shot's units, and NaN for one who is absent.
        self.exact = np.full((len(self.agents), len(self.frames), len(self.names), 3), np.nan)
        for row in rows:
            at = (
                int(row["agent"]),
                int(row["frame"]) - self.frames[0],
                self.names.index(row["joint"]),
            )
            self.exact[at] = [float(row[axis]) for axis in "xyz"]

    def export(self, suffix: str, *options) -> Path:
        path = self.folder / f"export{'_'.join(map(str, options))}.{suffix}"
        polloi("export", self.cache, "-o", path, *options)
        return path

    def table(self, *options) -> list[dict[str, str]]:
        return list(csv.DictReader(self.export("csv", *options).read_text().splitlines()))

    def joints(self, suffix: str, frames: np.ndarray, *options) -> np.ndarray:
        """[agent, frame, joint, 3] in metres, as an export has them."""
        reader = self.read(suffix, *options)
        return np.array([reader.joints(agent, self.names, frames) for agent in self.agents])

    def _read(self, suffix: str, *options) -> Scene | Stage:
        return READERS[suffix](self.export(suffix, *options))
