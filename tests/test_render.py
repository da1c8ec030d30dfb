"""All of `polloi render` that needs no Blender. test_cycles.py has the rest."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import polloi
import pytest
import shots
from pxr import Usd

SCRIPTS = Path(__file__).parent.parent / "crates/polloi/blender"
#: Takes Blender's arguments, and writes the request in place of each picture until frame 13.
MOCK = """
import json, pathlib, sys
if sys.argv[1] == "--version":
    sys.exit(print("Blender 5.0"))
script = pathlib.Path(sys.argv[sys.argv.index("--python") + 1])
request = json.loads(script.with_name("request.json").read_text())
assert "--background" in sys.argv and pathlib.Path(request["stage"]).is_file()
for picture in request["pictures"]:
    script.with_name(picture["file"]).write_text(json.dumps(request | picture))
    assert picture["frame"] != 13, "out of luck"
    print("polloi rendered", picture["file"], flush=True)
"""


@pytest.fixture
def blender(tmp_path, monkeypatch) -> Path:
    if sys.platform == "win32":
        pytest.skip("the mock is a script")
    (mock := tmp_path / "bin/blender").parent.mkdir()
    mock.write_text(f"#!{sys.executable} -IS{MOCK}")
    mock.chmod(0o755)
    monkeypatch.setenv("PATH", str(mock.parent))
    monkeypatch.delenv("POLLOI_BLENDER", raising=False)
    return mock


def test_with_no_blender_it_says_how_to_get_one(crossing, blender, tmp_path):
    blender.unlink()
    crowd = polloi.Crowd(crossing.cache)
    for named, cause in (None, "none on the PATH"), (sys.executable, "no module `bpy`"):
        with pytest.raises(polloi.Error, match=f"(?s){cause}.*blender.org.*pip install bpy"):
            crowd.render(tmp_path / "frame.png", blender=named)


def test_pictures_are_named_by_frame_and_camera(crossing, blender, tmp_path):
    camera = "[camera]\nat = [0, 9, 1]\nlook_at = [0, 0, 0]\nresolution = [64, 32]\n"
    (tmp_path / "top.toml").write_text(camera)
    both = "--camera", "shot", "--camera", tmp_path / "top.toml"
    for name, *flags in ["a.png"], ["b.exr", "--frames=9-10"], ["c_###.jpg", "--frame=7", *both]:
        shots.polloi("render", crossing.cache, "-o", tmp_path / name, *flags)
    names = ["a.png", "b.0009.exr", "b.0010.exr", "c.shot_007.jpg", "c.top_007.jpg", "top.toml"]
    assert sorted(own.name for own in tmp_path.glob("*.*")) == names
    asked = json.loads((tmp_path / "c.top_007.jpg").read_text())
    assert [asked[own] for own in ("frame", "camera", "size", "floor")] == [
        7,
        "camera_top",
        [64, 32],
        0,
    ]


def test_a_blender_that_fails_is_quoted_and_leaves_only_whole_pictures(crossing, blender, tmp_path):
    (tmp_path / "f.0013.png").write_text("earlier")
    with pytest.raises(polloi.Error, match="out of luck"):
        polloi.Crowd(crossing.cache).render(tmp_path / "f.png", frames=(12, 14))
    assert sorted(own.name for own in tmp_path.glob("*.*")) == ["f.0012.png", "f.0013.png"]
    assert (tmp_path / "f.0013.png").read_text() == "earlier"


def test_the_script_poses_near_and_far_agents_round_their_joints(crossing):
    stage = Usd.Stage.Open(str(crossing.export("usda", "--clip-frames", 48)))
    frame = runpy.run_path(str(SCRIPTS / "stage.py"))["Frame"](stage, 60)
    pieces = list(frame.pieces(stage.GetPseudoRoot()))
    assert len(pieces) == len(crossing.agents)
    skins = [own.body.points @ own.matrix[:3, :3] + own.matrix[3, :3] for own in pieces]
    ends = [crossing.names.index(own) for own in ("LeftHand", "RightHand", "LeftFoot", "RightFoot")]
    for joints in crossing.exact[:, 59, ends]:
        gaps = [np.linalg.norm(skin[:, None] - joints, axis=2).min(axis=0).max() for skin in skins]
        # A pixel is as wide as this, so far from the camera.
        assert min(gaps) < 0.1 + joints[0, 2] / 1280
