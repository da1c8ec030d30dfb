"""Shots with a script: from Python, from the package's command, and in Maya."""

import os
import re
import runpy
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import polloi
import polloi.maya as maya_crowd
import pytest
from polloi import _native

ROOT = Path(__file__).parents[1]
SHOT = """
frames = [1, {last}]
script = "game.py"
{hooks}

[[agent_type]]
name = "walker"
rules = '''
remember paid = 0
rule lucky when maya python:luck() return value > 3 then add 1 to paid, python:pay()
'''

[[placement]]
name = "north"
type = "walker"
count = 6
area = [[0, 0], [10, 0], [10, 10], [0, 10]]
"""
#: It fails on a frame for as long as there is a file called `stop`.
GAME = """
import pathlib, random
import numpy as np

HERE = pathlib.Path(__file__).parent
(HERE / "ran").touch()
total = 0

def start(simulation):
    global dice
    dice = np.random.default_rng(5)

def luck(simulation, agents):
    return agents + random.random()

def pay(simulation, agents):
    global total
    total += len(agents)
    if simulation.frame > 150 and (HERE / "stop").exists():
        raise ValueError("no change")

def step(simulation):
    simulation.set_goals(dice.uniform(0, 10, (6, 3)) * (1, 0, 1))
    simulation.set_variable("mp", total)
"""
HOOKS = 'on_start = "start"\non_step = "step"'


def stage(folder: Path, script=GAME, hooks=HOOKS, last=200) -> Path:
    (folder / "game.py").write_text(script)
    (folder / "shot.toml").write_text(SHOT.format(hooks=hooks, last=last))
    return folder / "shot.toml"


def command(folder: Path, *arguments: str, native=False) -> subprocess.CompletedProcess:
    program = [os.environ["POLLOI"]] if native else [sys.executable, "-m", "polloi"]
    return subprocess.run([*program, *arguments], cwd=folder, capture_output=True, text=True)


def test_functions_are_called_in_order_on_this_thread_with_all_their_agents(tmp_path, capsys):
    script = (
        "import threading\n"
        "def say(name, game, agents=None):\n"
        "    print(name, round(game.time, 1), agents, threading.get_ident())\n"
        "    return agents\n"
        "def luck(game, agents): return say('luck', game, agents)\n"
        "def pay(game, agents): say('pay', game, agents)\n"
    )
    script += "".join(f"def {own}(game): say('{own}', game)\n" for own in ("start", "step", "end"))
    shot = stage(tmp_path, script, f'{HOOKS}\non_end = "end"\npreroll = 0.1', last=2)
    polloi.simulate(shot, tmp_path / "crowd.polloi", threads=2)
    assert capsys.readouterr().out.replace(f" {threading.get_ident()}", "").splitlines() == [
        "start -0.1 None",
        "luck -0.1 [0 1 2 3 4 5]",
        "pay 0.0 [4 5]",
        "step 0.0 None",
        "luck 0.0 [0 1 2 3 4 5]",
        "pay 0.1 [4 5]",
        "step 0.1 None",
        "end 0.1 None",
    ]


def test_a_misspelt_hook_is_found_before_anything_is_simulated(tmp_path):
    shot = stage(tmp_path, hooks='on_end = "stepp"')
    with pytest.raises(polloi.Error, match=r"(?s)no function `stepp`.*did you mean `step`"):
        polloi.simulate(shot, tmp_path / "crowd.polloi")
    assert list(tmp_path.glob("crowd.*")) == []


def test_an_exception_keeps_the_earlier_cache_and_the_run_resumes_to_the_same_bytes(tmp_path):
    shot, cache = stage(tmp_path), tmp_path / "crowd.polloi"
    tracks = polloi.simulate(shot, cache, threads=2).tracks(frames=200, variables=["mp", "paid"])
    assert tracks.variables["mp"][0, 0] == tracks.variables["paid"].sum() > 200
    whole = cache.read_bytes()
    (tmp_path / "stop").touch()
    failed = command(tmp_path, "simulate", "shot.toml", "-o", "crowd.polloi")
    expected = ["line 20, in pay", "ValueError: no change", "rule `lucky`", "frame 152"]
    assert failed.returncode == 1 and all(own in failed.stderr for own in expected), failed.stderr
    assert cache.read_bytes() == whole

    (tmp_path / "stop").unlink()
    stage(tmp_path, GAME + "# changed")
    with pytest.raises(polloi.Error, match="cannot resume: game.py has changed"):
        polloi.simulate(shot, cache, resume=True)
    stage(tmp_path)
    cache.unlink()
    resumed = command(tmp_path, "simulate", "shot.toml", "-o", "crowd.polloi", "--resume")
    assert "resumed at frame" in resumed.stderr and cache.read_bytes() == whole


def test_a_run_whose_state_cannot_be_kept_refuses_to_resume(tmp_path):
    shot, cache = stage(tmp_path, GAME + "numbers = iter(range(3))"), tmp_path / "crowd.polloi"
    (tmp_path / "stop").touch()
    with pytest.raises(polloi.Error, match="no change"):
        polloi.simulate(shot, cache)
    for _ in range(2):
        with pytest.raises(polloi.Error, match="cannot resume game.py: `numbers` held"):
            polloi.simulate(shot, cache, resume=True)


def test_only_simulating_runs_a_script_and_explain_shows_what_it_returned(tmp_path):
    shot = stage(tmp_path, last=24)
    crowd = polloi.simulate(shot, tmp_path / "crowd.polloi")
    (tmp_path / "ran").unlink()
    for file in (shot, crowd.file):
        polloi.info(file)
        polloi.lint(file)
    polloi.Shot.load(shot).save(tmp_path / "again.toml")
    crowd.export(tmp_path / "crowd.csv")
    crowd.preview(tmp_path / "crowd.png", size=(32, 32))
    asked = ["explain", "crowd.polloi", "--agent", "4", "--frame", "20"]
    said = [command(tmp_path, *asked, native=native).stdout for native in (True, False)]
    assert said[0] == said[1] and re.search(r"python:luck\(\)\W+4\.\d", said[0]), said[0]
    assert "python:pay()" in said[0] and not (tmp_path / "ran").exists()


def test_the_example_in_the_manual_takes_tolls(tmp_path, capsys):
    page = (ROOT / "docs/scripts.md").read_text(encoding="utf-8")
    for file, language in [("shot.toml", "toml"), ("tolls.py", "python")]:
        (tmp_path / file).write_text(re.search(rf"(?s)```{language}\n(.*?)```", page)[1])
    crowd = polloi.simulate(tmp_path / "shot.toml", tmp_path / "crowd.polloi")
    assert 30 < int(capsys.readouterr().out.split()[0]) < 70
    assert crowd.tracks(frames=240).positions[..., 2].min() > 10


def test_each_goal_of_scripted_soccer_is_counted_and_followed_by_a_kick_off(tmp_path, capsys):
    polloi.new("soccer", tmp_path)
    shot, total = runpy.run_path(str(tmp_path / "soccer.py"))["scripted"](), np.zeros(2)
    # A game may be goalless, so it plays on until both teams have scored.
    for seed in range(1, 7):
        crowd = polloi.simulate(shot, tmp_path / "game.polloi", seed=seed, threads=1)
        tracks = crowd.tracks(variables=["red_goals", "blue_goals"])
        score = np.stack([own[0] for own in tracks.variables.values()], 1)
        ball = tracks.positions[0]
        assert (np.abs(ball) < (30, 1, 18)).all()
        assert capsys.readouterr().out == "Red {:.0f}, blue {:.0f}\n".format(*score[-1])
        for frame in np.flatnonzero(np.diff(score, axis=0).any(1)):
            x, _, z = ball[frame]
            assert abs(x) > 24 and abs(z) < 5
            assert (score[frame + 1] - score[frame]).tolist() == [x > 0, x < 0]
            assert np.allclose(tracks.positions[:, frame + 1], tracks.positions[:, 0], atol=0.01)
        total += score[-1]
        if total.min() > 0:
            return
    pytest.fail(f"the score is {total} after six games")


def test_maya_runs_a_script_only_to_simulate_and_gets_the_bytes_of_the_command(
    cmds, host, tmp_path
):
    folder = tmp_path / 'it\'s "ü" \\n'
    folder.mkdir()
    maya_crowd.import_shot(stage(folder, last=24))
    cmds.file(rename=str(folder / "scene.ma"))
    cmds.file(save=True, type="mayaAscii")
    cmds.file(str(folder / "scene.ma"), open=True, force=True)
    assert maya_crowd.problems() == []
    polloi.lint(folder / "scene.ma")
    assert 'on_step = "step"' in maya_crowd.export("again.toml").read_text()
    assert not (folder / "ran").exists()

    maya_crowd.simulate("maya.polloi", threads=1)
    assert (folder / "ran").exists() and maya_crowd.cache_info().agent_count == 6
    assert "python:luck()" in maya_crowd.explain(4, 10)
    polloi.simulate(folder / "scene.ma", folder / "farm.polloi")
    assert (folder / "maya.polloi").read_bytes() == (folder / "farm.polloi").read_bytes()


@pytest.mark.parametrize("fault", ["raises", "escape", "missing", "package", "wheel"])
def test_maya_says_why_a_script_stopped_and_leaves_nothing(
    cmds, host, tmp_path, monkeypatch, fault
):
    stage(tmp_path, "def step(game):\n    assert game.frame < 9, 'too late'")
    maya_crowd.create_solver(frames=(1, 24), script=tmp_path / "game.py", on_step="step")
    maya_crowd.create_placement(count=2)
    _native.check()
    _native.check.cache_clear()
    expected = r"version 0\.0\.7(?s:.*)mayapy -m pip install"
    if fault == "raises":
        expected = r"(?s)`on_step` hook.*line 2.*too late.*frame 10"
    elif fault == "escape":
        host.press_escape(after=0)
        expected = "stopped|interrupted|cancel"
    elif fault == "missing":
        monkeypatch.setitem(sys.modules, "polloi._polloi", None)
        expected = r"missing(?s:.*)mayapy -m pip install"
    elif fault == "package":
        monkeypatch.setattr(polloi, "__version__", "0.0.7")
    else:
        monkeypatch.setattr(sys.modules["polloi._polloi"], "VERSION", "0.0.7")
    with pytest.raises(RuntimeError, match=expected):
        maya_crowd.simulate(tmp_path / "crowd.polloi")
    assert list(tmp_path.glob("crowd.*")) == [] and maya_crowd.nodes("cache") == []
