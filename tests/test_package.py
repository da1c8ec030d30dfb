"""The `polloi` package: shots, stepping, crowds and the command."""

import ast
import copy
import csv
import inspect
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import polloi
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).resolve().parent.parent
STARTS = np.array([[1, 0, 1], [3.25, 0, 1], [1 / 3, 0, 6], [5, 0, 7.5]]) + [1, 0, 0]


def hall(**settings) -> polloi.Shot:
    """Four who cross to a door, by which the last soon leaves."""
    return polloi.Shot(
        **{"frames": (1, 48), **settings},
        ground=[polloi.Ground(polygon=np.array([[0, 0], [12, 0], [12, 12], [0, 12]]))],
        agent_type=[polloi.AgentType(name="walker", rules="remember mood = 2")],
        placement=[polloi.Placement(name="west", type="walker", points=STARTS, goal="door")],
        spot=[polloi.Spot(name="door", at=(6, 0, 9), radius=0.5, remove=True)],
        shape=[polloi.Shape(name="cart", box=(1, 1, 1), at=(10, 0.5, 2))],
    )


def native(*words) -> subprocess.CompletedProcess:
    return subprocess.run([os.environ["POLLOI"], *map(str, words)], capture_output=True, text=True)


def python(*words, **options) -> subprocess.CompletedProcess:
    words = [sys.executable, *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, **options)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_building_saving_and_stepping_give_the_commands_bytes():
    hall(seed=5).save("hall.toml")
    assert native("simulate", "hall.toml", "-o", "native.polloi").returncode == 0
    assert python("-m", "polloi", "simulate", "hall.toml", "-o", "wheel.polloi").returncode == 0
    polloi.simulate(hall(), "built.polloi", seed=5)
    with polloi.Simulation(polloi.Shot.load("hall.toml"), "stepped.polloi", threads=3) as own:
        while own.step():
            own.set_positions(own.positions())
            own.set_headings(own.headings())
            own.set_goals(own.goals())
            own.set_variable("mood", own.variable("mood"))
    for name in "wheel", "built", "stepped":
        assert Path(f"{name}.polloi").read_bytes() == Path("native.polloi").read_bytes(), name


def test_a_shot_that_is_saved_elsewhere_finds_its_files():
    shot = polloi.Shot.load(polloi.new("plaza", "first"))
    shot.frames, shot.preroll = (1, 3), None
    columns = {"x": [2, 4], "y": [0, 0], "z": [-5, -5], "heading": np.array([90, -45])}
    shot.ground, shot.agent_type[0].brain = [], Path("own.brain")
    Path("first/own.brain").write_text("remember mood = 7")
    shot.placement.append(polloi.Placement(type=shot.agent_type[0].name, points=columns))
    copy.deepcopy(shot).save("second/shot.toml")
    crowd = polloi.simulate("second/shot.toml", "saved.polloi")
    polloi.simulate(shot, "built.polloi")
    assert Path("saved.polloi").read_bytes() == Path("built.polloi").read_bytes()
    last = crowd.tracks([crowd.agent_count - 2, crowd.agent_count - 1], 1, variables="mood")
    assert_allclose(last.headings[:, 0], [90, -45], atol=0.01)
    assert_array_equal(last.variables["mood"], 7)


def test_saving_again_keeps_the_tables_that_the_shot_still_uses():
    hall().save("hall.toml")
    shot = polloi.Shot.load("hall.toml")
    shot.placement.insert(0, polloi.Placement(type="walker", points=[(9, 0, 9)]))
    shot.save("hall.toml")
    assert_allclose(polloi.Simulation("hall.toml").positions(), [(9, 0, 9), *STARTS], atol=1e-4)


def test_a_cache_goes_where_it_was_named_though_a_script_changes_the_folder(tmp_path):
    Path("away").mkdir()
    Path("game.py").write_text("import os\ndef leave(): os.chdir('away')")
    crowd = polloi.simulate(hall(script="game.py", on_start="leave"), "a.polloi")
    assert crowd.file == tmp_path / "a.polloi" and os.listdir() == []


def test_a_name_means_all_of_its_agents_and_an_empty_list_means_nobody():
    with polloi.Simulation(hall(frames=(1, 6)), "a.polloi") as own:
        own.remove_agents(np.where(own.positions()[:, 2] > 7))
        own.add_agents("walker", [11, 0, 11], speed=1)
        own.set_speeds(2, "west")
        assert own.speeds("walker").tolist() == [2, 2, 2, 1]
        own.set_goals([], [])
        assert own.add_agents("walker", [], goal=[]).size == 0 and own.routes([], []) == []
        with pytest.raises(polloi.Error, match="did you mean `west`"):
            own.remove_agents("wets")
    crowd = polloi.Crowd("a.polloi")
    assert crowd.tracks(["walker@4/0", "west"]).agents.tolist() == [4, 0, 1, 2, 3]
    assert crowd.agents("walker").tolist() == crowd.agents().tolist() == [0, 1, 2, 3, 4]


def test_errors_have_the_commands_words_and_say_where():
    Path("bad.toml").write_text('fps = 24\n[[placement]]\ntype = "ghost"\ncount = 1\n')
    shot = polloi.Shot.load("bad.toml")
    shot.fps = 30
    with pytest.raises(polloi.Error) as raised:
        polloi.simulate(shot, "bad.polloi")
    assert f"error: {raised.value}\n" == native("lint", Path("bad.toml").absolute()).stderr
    shot = hall()
    shot.agent_type[0].radius = -1
    with pytest.raises(polloi.Error, match=r"out of range\n  --> shot.agent_type\[0\].radius"):
        shot.save("worse.toml")
    with pytest.raises(AttributeError):
        shot.fsp = 30
    loop = []
    loop.append(loop)
    for points in np.zeros((3, 2)), {"x": [1], "y": [], "z": [1]}, [[np.nan] * 3], loop, object():
        shot = hall()
        shot.placement[0].points = points
        with pytest.raises(polloi.Error, match=r"shot.placement\[0\].points"):
            polloi.simulate(shot, "bad.polloi")
    with pytest.warns(polloi.InputWarning, match="no agents") as heard:
        polloi.simulate(polloi.Shot(frames=(1, 2)), "empty.polloi")
    assert heard[0].filename == __file__
    assert sorted(os.listdir()) == ["bad.toml", "empty.polloi"]


def test_changes_between_steps_reach_the_cache():
    with polloi.Simulation(hall(fps=10, frames=(0, 20)), "a.polloi") as own:
        assert_allclose(own.positions(), STARTS, atol=1e-4)
        own.step()
        own.set_positions([[2, 0, 11]], "west/1")
        own.set_headings(90, 1)
        own.set_goals(None, [1])
        own.set_variable("MOOD", [5, 6], np.array([True, False, True, False]))
        added = own.add_agents("walker", [[11, 0, 11], [11, 0, 9]], goal=(11, 0, 4), speed=[1, 2])
        assert added.tolist() == [4, 5] and own.speeds(added).tolist() == [1, 2]
        own.remove_agents(0)
        assert np.isnan(own.positions()[0]).all() and own.agents().tolist() == [1, 2, 3, 4, 5]
        straight, none = own.routes([[8, 0, 2], [8, 0, 2]], [[8, 0, 5], [8, 0, 5]], radius=[0, 9])
        assert straight.length == pytest.approx(3) and none is None
        own.move_shape("cart", at=(9, 0.5, 2))
        own.step()
        live = own.poses([2, 5])
    crowd = polloi.Crowd("a.polloi")
    tracks = crowd.tracks(frames=2, variables="mood")
    assert tracks.present[:, 0].tolist() == [False, *[True] * 5]
    assert_allclose(tracks.positions[1, 0], [2, 0, 11], atol=0.15)
    assert tracks.variables["mood"][1:4, 0].tolist() == [2, 6, 2]
    cached = crowd.poses([2, 5], 2)
    assert live.joints == cached.joints
    assert_allclose(live.positions, cached.positions[:, 0], atol=0.01)
    assert_allclose(abs((live.rotations * cached.rotations[:, 0]).sum(axis=-1)), 1, atol=0.01)
    assert "west/2" in str(crowd.explain("west/2", 10))


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda own: own.set_positions(np.zeros((4, 2))), "has the shape (4, 2)"),
        (lambda own: own.set_positions(np.zeros((3, 4))), "give it (4, 3)"),
        (lambda own: own.set_headings([1, 2]), "has the shape (2,)"),
        (lambda own: own.set_headings("north"), "does not hold numbers"),
        (lambda own: own.set_goals([[1, 2, 3], [1]], [0, 1]), "different lengths"),
        (lambda own: own.set_positions([np.inf, 0, 0], 0), "agent 0"),
        (lambda own: own.positions(3), "agent 3"),
        (lambda own: own.remove_agents([3]), "agent 3"),
        (lambda own: own.positions(9), "no agent 9"),
        (lambda own: own.positions([-1]), "no agent -1"),
        (lambda own: own.positions([0.5]), "whole numbers"),
        (lambda own: own.positions([True]), "mask"),
        (lambda own: own.variable("mod"), "did you mean `mood`"),
        (lambda own: own.move_shape("card", at=(1, 1, 1)), "did you mean `cart`"),
        (lambda own: own.add_agents("walker", [1, 2]), "give it (n, 3)"),
        (lambda own: (own.close(), own.step()), "cannot go on"),
    ],
)
def test_misuse_is_an_error_that_changes_nothing(call, words):
    own = polloi.Simulation(hall())
    own.remove_agents(3)
    before = own.positions()
    with pytest.raises(polloi.Error, match=re.escape(words)):
        call(own)
    assert_array_equal(own.positions(), before)


@pytest.mark.parametrize("space", [{}, {"units": "dm", "up": "z"}])
def test_arrays_and_exports_agree_with_the_command(space):
    shot = hall(**space)
    if space:
        shot.ground, shot.shape, shot.spot[0].radius = [], [], 5
        shot.placement[0].points, shot.spot[0].at = 10 * STARTS[:, [0, 2, 1]], (60, 90, 0)
    crowd = polloi.simulate(shot, "a.polloi")
    crowd.export("own.csv", variables=["mood"])
    native("export", "a.polloi", "-o", "native.csv", "--variables", "mood")
    assert Path("own.csv").read_text() == Path("native.csv").read_text()
    tracks, rows = crowd.tracks(), list(csv.DictReader(Path("own.csv").read_text().splitlines()))
    assert len(rows) == tracks.present.sum() < tracks.present.size
    for row in rows:
        at = int(row["agent"]), int(row["frame"]) - 1
        assert_allclose(tracks.positions[at], [float(row[axis]) for axis in "xyz"], atol=1e-4)
        assert tracks.headings[at] == pytest.approx(float(row["heading"]), abs=0.01)
        assert tracks.states[at] == row["state"]

    crowd.export("joints.csv", agents="west/1", frames=7, joints=True)
    written = np.loadtxt("joints.csv", delimiter=",", skiprows=1, usecols=(3, 4, 5))
    poses = crowd.poses([2, 1], (6, 30), every=0.5)
    assert poses.positions.shape == (2, 49, 23, 3)
    assert_allclose(poses.positions[1, 2], written, atol=1e-4)
    # A bone is fixed in its joint's axes, and a thigh points down there.
    hip, knee = map(poses.joints.index, ["LeftUpLeg", "LeftLeg"])
    bone = poses.positions[:, :, knee] - poses.positions[:, :, hip]
    axis, real = -poses.rotations[:, :, hip, :3], poses.rotations[:, :, hip, 3:]
    local = bone + 2 * np.cross(axis, np.cross(axis, bone) + real * bone)
    assert_allclose(local / np.linalg.norm(local, axis=-1)[..., None] - [0, -1, 0], 0, atol=0.1)


def test_a_crowd_draws_itself_and_refuses_what_it_lacks():
    camera = polloi.Camera(at=(5, 3, -6), look_at=(5, 1, 5), resolution=(64, 36))
    crowd = polloi.simulate(hall(camera=camera), "a.polloi")
    assert crowd._repr_png_().startswith(b"\x89PNG")
    crowd.plot_flow("flow.csv", lines={"mid": ((0, 0, 2), (12, 0, 2))})
    crowd.plot_density("density.csv", cell=2)
    crowd.cast("cast.csv")
    assert "mid" in Path("flow.csv").read_text() and "west/3" in Path("cast.csv").read_text()
    assert polloi.info("a.polloi")["kind"] == "cache" and crowd.identity(2) == "west/2"
    assert crowd.tracks([]).positions.shape == (0, 48, 3)
    for wrong in {"agents": 4}, {"frames": 49}, {"frames": range(1, 3)}, {"variables": "x"}:
        for call in crowd.tracks, lambda **own: crowd.export("a.csv", **own):
            with pytest.raises(polloi.Error):
                call(**wrong)


def test_ctrl_c_stops_a_run_from_another_thread_and_the_earlier_cache_is_whole(request):
    """The other thread runs only while the interpreter lock is free, and the run is endless."""
    # A shell's background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    polloi.simulate(hall(), "a.polloi")
    earlier = Path("a.polloi").read_bytes()
    own = polloi.Simulation(hall(frames=(1, 2_000_000)), "a.polloi")

    def interrupt():
        while own.frame < 2:
            pass
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), own:
        threading.Thread(target=interrupt).start()
        own.finish()
    assert not own.is_done and Path("a.polloi").read_bytes() == earlier


def test_progress_is_heard_and_its_exception_comes_through():
    heard = []
    polloi.simulate(hall(), "a.polloi", progress=lambda *own: heard.append(own))
    assert heard[0][:2] == ("simulating", 0) and heard[-1][1] == heard[-1][2] > 0
    with pytest.raises(ZeroDivisionError):
        polloi.simulate(hall(), "b.polloi", progress=lambda task, done, total: 1 / (done - 3))
    assert not Path("b.polloi").exists()


def test_the_packages_command_exits_as_the_native_one_does():
    for words in ["lint", "absent.toml"], ["simulat"], ["--version"]:
        own, other = python("-m", "polloi", *words), native(*words)
        assert (own.returncode, own.stdout) == (other.returncode, other.stdout)
        assert own.stderr == other.stderr
    assert other.stdout == f"polloi {polloi.__version__}\n"


def test_it_imports_with_neither_numpy_nor_the_native_module_and_refuses_another_version():
    code = "import polloi.maya; polloi.Shot(); print('in'); polloi.examples()"
    paths = [str(ROOT / "python"), "."]
    Path("maya").mkdir()
    Path("maya/__init__.py").write_text("cmds = mel = None")
    alone = python("-S", "-c", code, env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)})
    assert alone.stdout == "in\n" and "install the `polloi` wheel" in alone.stderr
    Path("wheel/polloi").mkdir(parents=True)
    Path("wheel/polloi/_polloi.py").write_text("VERSION = '9.0'")
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join([*paths, "wheel"])}
    assert "wheel is version 9.0" in python("-S", "-c", code, env=variables).stderr


def test_the_stub_declares_what_the_native_module_has():
    polloi.examples()
    module = sys.modules["polloi._polloi"]

    def declared(body):
        return {
            node.name: declared(node.body)
            if isinstance(node, ast.ClassDef)
            else [own.arg for own in node.args.args]
            for node in body
            if isinstance(node, ast.ClassDef | ast.FunctionDef)
        }

    def found(owner):
        return {
            name: found(own) if inspect.isclass(own) else list(inspect.signature(own).parameters)
            for name, own in inspect.getmembers(owner, callable)
            if not name.startswith("_")
        }

    stub = ast.parse((ROOT / "python/polloi/_polloi.pyi").read_text())
    assert found(module) == declared(stub.body)


def test_a_crowd_takes_layers_and_warns_of_those_who_are_gone():
    polloi.simulate(hall(), "hall.polloi")
    Path("move.toml").write_text('move = [{ agents = [0, "west/9"], by = [1, 0, 0] }]')
    Path("hide.toml").write_text("hide = [{ agents = [1] }]")
    with pytest.warns(polloi.InputWarning, match="west/9"):
        edited = polloi.Crowd("hall.polloi", layers=["move.toml", Path("hide.toml")])
    old, new = (crowd.tracks(frames=5) for crowd in (polloi.Crowd("hall.polloi"), edited))
    assert_allclose(new.positions[0, 0] - old.positions[0, 0], (1, 0, 0), atol=1e-4)
    assert new.present[:, 0].tolist() == [True, False, True, True]


def test_shots_are_equal_if_they_would_be_written_alike():
    assert hall() == hall() == hall(frames=[1.0, 48]) == copy.deepcopy(hall())
    assert hall() != hall(seed=2) and hall() != "hall" and polloi.Road() != polloi.Path()
    moved = hall()
    moved.placement[0].points = STARTS + 1
    assert moved != hall() and moved.ground == hall().ground
    moved.placement[0].points = "people.csv"
    moved.save("moved.toml")
    assert polloi.Shot.load("moved.toml") == moved
    broken = hall(seed=object())
    assert broken == broken and broken != hall()
