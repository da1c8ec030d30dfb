"""How a script's functions are called, and what of its state a checkpoint keeps."""

import contextlib
import importlib
import json
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polloi
import pytest
from polloi._script import Runner


def runner(text: str, folder=None, seed=1) -> Runner:
    return Runner("game.py", text, folder and folder / "game.py", seed)


def test_a_function_gets_the_arguments_that_it_takes_and_one_number_serves_all():
    own = runner(
        "def none(): return 4\n"
        "def one(simulation): return simulation\n"
        "def two(simulation, agents, scale=2): return agents * scale\n"
        "def shared(simulation, agents=None): return agents\n"
        "class tools:\n"
        "    def odd(*given): return given[1] % 2 == 1\n"
    )
    answers = [own.ask(name, 7, [1, 4]).tolist() for name in ("none", "one", "two", "tools.odd")]
    assert answers == [[4, 4], [7, 7], [2, 8], [1, 0]]
    assert own.ask("shared", 7, [1, 4]).tolist() == [1, 4]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pass", "returned None"),
        ("return '3'", "returned a `str`"),
        ("return [1, None]", "does not hold numbers"),
        ("return [[1], 2]", "returned a `list`"),
        ("return [1, 2, 3]", r"shape \(3,\)(?s:.*)here 2"),
        ("yield 1", "did not run"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return 1 / 0", r'"game.py", line 2, in luck\n    return 1 / 0(?s:.*)ZeroDivisionError'),
    ],
)
def test_a_bad_answer_is_an_error_that_names_the_function(body, expected):
    with pytest.raises(polloi.Error, match=rf"`python:luck\(\)`(?s:.*){expected}") as caught:
        runner(f"def luck():\n    {body}\n").ask("luck", None, [0, 1])
    assert "_script.py" not in str(caught.value)


def test_a_script_that_does_not_load_or_lacks_a_function_says_so():
    with pytest.raises(polloi.Error, match=r"(?s)as it was loaded.*line 2.*SyntaxError"):
        runner("a = 1\ndef (:")
    with pytest.raises(polloi.Error, match=r"(?s)no function `reset`.*did you mean `Reset`"):
        runner("def Reset(): ...").find("reset")


def test_a_run_has_its_own_random_numbers_and_neighbouring_modules(tmp_path):
    (tmp_path / "tally.py").write_text("count = 0")
    text = (
        "import random, numpy, tally\n"
        "def draw():\n"
        "    tally.count += 1\n"
        "    return [random.random(), numpy.random.rand(), tally.count]\n"
    )
    before = random.getstate(), list(sys.path)
    first, again, other = (
        runner(text, tmp_path, seed).ask("draw", None, range(3)) for seed in (1, 1, 2**40)
    )
    assert (first == again).all() and (first != other).tolist() == [True, True, False]
    assert (random.getstate(), sys.path) == before and "tally" not in sys.modules


def test_a_neighbour_that_the_caller_has_imported_is_loaded_afresh(tmp_path, monkeypatch):
    (tmp_path / "score.py").write_text("goals = 0")
    monkeypatch.syspath_prepend(tmp_path)
    callers = importlib.import_module("score")
    text = "import score\ndef kick():\n    score.goals += 1\n    return score.goals"
    first, resumed = runner(text, tmp_path), runner(text, tmp_path)
    first.ask("kick", None, [0])
    resumed.restore(first.save())
    assert [own.ask("kick", None, [0])[0] for own in (first, resumed)] == [2, 2]
    assert sys.modules.pop("score") is callers and callers.goals == 0


def test_scripts_on_two_threads_keep_their_own_random_numbers():
    text = "import random\ndef draw(pause):\n    pause()\n    return random.random()"
    both = threading.Barrier(2)

    def meet():
        # If the two are inside at once, each has set the numbers before either draws.
        with contextlib.suppress(threading.BrokenBarrierError):
            both.wait(0.05)

    runners = [runner(text), runner(text)]
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda own: own.ask("draw", meet, [0]), runners)
    assert first == second == np.float32(random.Random(1).random())


KEEPS = """
from __future__ import annotations
import collections, dataclasses, random, re, types
from random import uniform
import numpy as np
import tally

@dataclasses.dataclass
class Team:
    goals: list[int]

WORD = re.compile("a")
dice, own, old = np.random.default_rng(3), random.Random(4), np.random.RandomState(5)
team = Team([])
goals = team.goals
table = {(1, "a"): np.zeros((2, 2), np.float32), "f": uniform, "n": [float("inf"), 7**99, b"x", 1j]}
seen, counts, last = {1}, collections.defaultdict(int), collections.deque(maxlen=2)
box = types.SimpleNamespace(total=np.float32(0))
gone = 1

def step():
    global late
    globals().pop("gone", None)
    late = globals().get("late", 0) + 1
    tally.count += 2
    goals.append(late)
    table[1, "a"] += dice.random() + own.random() + old.rand() + uniform(0, 1) + np.random.rand()
    counts[late % 2] += 1
    last.append(late)
    seen.add(late)
    box.total += np.float32(0.1)
    whole = [table[1, "a"].sum(), sum(team.goals), counts[1], sum(last), sum(seen), box.total]
    return [*whole, tally.count, "gone" in globals(), table["n"][1] == 7**99]
"""


def test_a_restored_script_goes_on_as_the_first_would(tmp_path):
    (tmp_path / "tally.py").write_text("count = 0")
    first, second = runner(KEEPS, tmp_path), runner(KEEPS, tmp_path)
    for _ in range(3):
        first.ask("step", None, range(9))
    saved = first.save()
    second.restore(saved)
    for _ in range(3):
        assert np.array_equal(first.ask("step", None, range(9)), second.ask("step", None, range(9)))
    (tmp_path / "tally.py").write_text("count = 10")
    with pytest.raises(polloi.Error, match="`tally` has changed"):
        runner(KEEPS, tmp_path).restore(saved)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("numbers = iter(range(9))\ndef step(): ...", "`numbers` held a `range_iterator`"),
        ("def step(seen=[]): seen.append(1)", "`step` held state in a closure"),
        ("class A: n = 0\ndef step(): A.n += 1", "`A` held state"),
        ("def f(n):\n def g():\n  nonlocal n\n  n += 1\n return g\nstep = f(0)", "`step` held"),
        ("import numpy\na = numpy.ones(4)\nb = a[1:]\ndef step(): ...", "`b` held a view"),
        ("import random\nstep = random.Random(1).random", "`step` held a `builtin"),
        ("a = []\ndef step(): a.append(a)", "`a` held data that holds itself"),
    ],
)
def test_state_that_is_not_plain_data_refuses_to_resume(text, expected):
    first = runner(text)
    first.hook("on_step", "step", None)
    with pytest.raises(polloi.Error, match=f"cannot resume game.py: {expected}"):
        runner(text).restore(first.save())


@pytest.mark.parametrize(
    "value",
    [
        ["fixed", "os:system"],
        ["instance", "polloi_script:Popen", []],
        ["array", "O", [1], "AAAAAAAAAAA="],
        ["defaultdict", "exit", []],
        ["same", 99],
        [],
    ],
)
def test_a_checkpoint_can_name_nothing_but_data(value):
    own = runner("from subprocess import Popen\nscore = 1")
    saved = json.loads(own.save())
    saved["modules"]["polloi_script"]["score"] = value
    for damaged in (json.dumps(saved).encode(), b"\x80\x04K\x01.", b"[]"):
        with pytest.raises(polloi.Error, match="damaged"):
            own.restore(damaged)
    assert own.module.score == 1
