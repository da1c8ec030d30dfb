"""Pitch, bank and swimming, in every export."""

import numpy as np
import pytest
import shots
from test_gltf_and_bvh import EXACT, joints, validate

SHOT = """frames = [1, 48]
[[agent_type]]
name = "fish"
movement = "flock"
speed = 3
size = 3
rules = "rule spiral then turn left at 90 and climb at 2"
[[placement]]
type = "fish"
count = 3
formation = "grid"
spacing = 9
at = [0, 2, 0]
[camera]
at = [0, 4, -12]
look_at = [0, 4, 0]
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory) -> shots.Crowd:
    return shots.Crowd(tmp_path_factory.mktemp("school"), SHOT)


@pytest.mark.parametrize(("options", "metres"), [(EXACT, 3e-4), ((), 0.03)])
def test_every_export_has_the_tilted_poses(school, options, metres):
    last = school.table()[-1]
    assert min(float(last["pitch"]), float(last["bank"])) > 20
    frames = np.array([1, 7, 20, 33, 48])
    exported = [school.joints(suffix, frames, *options) for suffix in shots.READERS]
    for places in (*exported, joints(school, frames, *options)):
        assert np.abs(places - school.exact[:, frames - 1]).max() < metres


def test_the_fish_is_valid_in_usd_and_gltf(school):
    assert school.read("usda", *EXACT).complaints() == []
    assert validate(school.export("glb", *EXACT)) == []
