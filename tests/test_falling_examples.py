"""The scenes of falling from the thesis."""

import csv
from pathlib import Path

import pytest
from shots import polloi

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.mark.parametrize("name", ["rotating-bar", "avoid-ball", "station-ball"])
def test_some_are_struck_and_get_up_and_some_run(name, tmp_path):
    polloi("simulate", EXAMPLES / name / "shot.toml", "-o", tmp_path / "crowd.polloi")
    polloi("export", tmp_path / "crowd.polloi", "-o", tmp_path / "crowd.csv")
    states = {}
    for row in csv.DictReader((tmp_path / "crowd.csv").read_text().splitlines()):
        states.setdefault(row["agent"], []).append(row["state"])
    risen = [own for own in states.values() if "get_up" in own and own[-1] != "ragdoll"]
    assert len(risen) >= 3 and all("ragdoll" in own[: own.index("get_up")] for own in risen)
    assert sum("run" in own for own in states.values()) >= 10
