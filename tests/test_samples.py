"""Runs every fenced block of the README and the manual, a page at a time in one folder.

A block's language says how it is run. A word of NEEDS after the language leaves it out.
"""

import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import polloi
import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(.*?)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
NEEDS = {"maya", "blender", "release"}
#: Output and grammar.
NOT_CODE = {"text", "ebnf"}
RULE = re.compile(r"^ *rule \w+\n +when ", re.MULTILINE)
#: Commands that make a release build, or that need Maya.
TOOLS = re.compile(r"^(\w+=\S+ )*(cargo|pip|cmake|mayapy|python3 install\.py) ", re.MULTILINE)
#: Real models, by the names that the manual gives them.
MODELS = {"knight.glb": "Knight.glb", "capture.fbx": "*.fbx"}

#: What the manual's commands call `shot.toml`, whose cache is `crowd.polloi`.
SHOT = """
ground = [{ polygon = [[0, 0], [10, 0], [10, 20], [0, 20]] }]
agent_type = [{ name = "walker", brain = "wander" }]
placement = [{ name = "north", type = "walker", count = 8, area = [[1, 1], [9, 1], [9, 9]] }]
camera = { at = [5, 3, -6], look_at = [5, 1, 5], resolution = [160, 90] }
"""


def blocks(page: Path) -> list[tuple[str, str]]:
    """The language and the text of each block that can be run here."""
    found = []
    for label, text in FENCE.findall(page.read_text("utf-8")):
        language, *needs = label.split() or [""]
        assert language in {*RUNNERS, *NOT_CODE} or needs, f"no way to run ```{label}\n{text}"
        assert set(needs) <= NEEDS, label
        assert language != "text" or not RULE.search(text), f"label this `brain`:\n{text}"
        is_mayas = language == "python" and (page.name.startswith("maya") or "polloi.maya" in text)
        if not (needs or language in NOT_CODE or is_mayas or TOOLS.search(text)):
            found.append((language, textwrap.dedent(text)))
    return found


def run_commands(text: str, names: dict) -> None:
    for name, pattern in MODELS.items():
        if name in text:
            found = sorted((ROOT.parent / "shared/data").rglob(pattern))
            if not found:
                names["skipped"] = f"there is no {pattern} in ../shared/data"
                return
            shutil.copy(min(found, key=lambda own: own.stat().st_size), name)
    if ".mp4" in text and not shutil.which("ffmpeg"):
        names["skipped"] = "ffmpeg is not installed"
        return
    # Drawing is most of the time that the samples take, so pictures are small unless they say.
    small = re.sub(r"(?m)^(polloi preview(?!.*--size))", r"\1 --size 48x32", text)
    command = 'polloi() { "$POLLOI" "$@"; }\n'
    done = subprocess.run(["sh", "-ec", command + small], capture_output=True)
    assert done.returncode == 0, f"{text}\n{done.stderr.decode()}"


def run_python(text: str, names: dict) -> None:
    """A block that starts with a file's name is that file, for the page's shots."""
    if not re.match(r"# \S+\.py\n", text):
        exec(compile(text, "<sample>", "exec"), names)


def completed(text: str) -> polloi.Shot:
    """A part of a shot, with all that it leaves to the reader."""
    Path("sample.toml").write_text(text, "utf-8")
    shot = polloi.Shot.load("sample.toml")
    for group in [*shot.placement, *shot.emitter]:
        if group.type not in [own.name for own in shot.agent_type]:
            shot.agent_type.append(polloi.AgentType(name=group.type))
        spots = [name for own in shot.spot for name in [own.name, *(own.tags or [])]]
        if group.goal and group.goal not in spots:
            shot.spot.append(polloi.Spot(name=group.goal, at=(20, 0, 20)))
    for name in {name for own in shot.agent_type for name in own.costs or {}}:
        if name not in [own.name for own in shot.region]:
            shot.region.append(polloi.Region(name=name, polygon=[(0, 0), (1, 0), (1, 1)]))
    for own in shot.placement:
        if own.count is None and own.points is None:
            own.count, own.area = 2, [(0, 0), (5, 0), (5, 5)]
    if not shot.placement and not shot.emitter:
        shot.agent_type = shot.agent_type or [polloi.AgentType(name="walker")]
        shot.placement = [polloi.Placement(type=shot.agent_type[0].name, points=[(1, 0, 1)])]
    shot.frames, shot.preroll = (1, 3), None
    return shot


def run_settings(text: str, names: dict) -> None:
    """Simulates a shot or checks a character, as far as a file or joint of the reader's."""
    Path("sample.toml").write_text(text, "utf-8")
    try:
        if re.search(r"^(rig |\[+(clip|prop|chain|choice|material|rider|body)\b)", text, re.M):
            polloi.lint("sample.toml")
        else:
            polloi.simulate(completed(text), "sample.polloi")
    except polloi.Error as error:
        lacking = re.search(
            r"(?:cannot read |there is no file |has no joint `)([^\s`]+)", str(error)
        )
        if not lacking or Path(lacking[1].rstrip(":")).name not in text:
            raise


def linted_as(file: str):
    def lint(text: str, names: dict) -> None:
        Path(file).write_text(text, "utf-8")
        polloi.lint(file)

    return lint


RUNNERS = {
    "sh": run_commands,
    "python": run_python,
    "toml": run_settings,
    "brain": linted_as("sample.brain"),
    "csv": linted_as("sample.csv"),
}


@pytest.fixture(scope="module")
def desk(tmp_path_factory) -> Path:
    """The files that the manual's commands take for granted."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "trips.csv").write_text("x,y,z,goal_x,goal_y,goal_z\n1,0,1,9,0,19\n")
    (folder / "fighter.toml").write_text("size = 1\n")
    scene = polloi.new("avoidance", folder / "example").with_name("scene.ma")
    shutil.copytree(scene.parent, folder, dirs_exist_ok=True, ignore=lambda *_: ["shot.toml"])
    shutil.copy(scene, folder / "shot.ma")
    return folder


@pytest.mark.filterwarnings("ignore::polloi.InputWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_sample_runs(page, desk, tmp_path, monkeypatch):
    samples, names = blocks(page), {}
    monkeypatch.chdir(shutil.copytree(desk, tmp_path / "desk"))
    if commands := "".join(text for language, text in samples if language == "sh"):
        # Movies are slow to draw, so the shot has only the frames that the page asks for.
        asked = " ".join(re.findall(r"--(?:frames?|part) ([\d-]+)", commands)) or "1-12"
        frames = [int(own) for own in re.findall(r"\d+", asked)]
        Path("shot.toml").write_text(f"frames = {[min(frames), max(frames) + 1]}{SHOT}")
        polloi.simulate("shot.toml", "crowd.polloi")
    for _, text in samples:
        if named := re.match(r"# (\S+\.py)\n", text):
            Path(named[1]).write_text(text, "utf-8")
    for language, text in samples:
        RUNNERS[language](text, names)
    if "skipped" in names:
        pytest.skip(names["skipped"])


def test_a_block_with_no_language_or_a_fault_is_not_passed_by(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = tmp_path / "page.md"
    page.write_text("```\npolloi run\n```\n")
    with pytest.raises(AssertionError, match="no way to run"):
        blocks(page)
    for text in '[[agent_type]]\nname = "a"\nraduis = 1\n', '[[clip]]\nfile = "a.bvh"\nacton = 1\n':
        with pytest.raises(polloi.Error, match="is not a setting"):
            run_settings(text, {})
    with pytest.raises(AssertionError):
        run_commands("polloi lint absent.toml\npolloi new\n", {})
