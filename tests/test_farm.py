"""Jobs from `polloi farm`, run by openjd-cli. test_cycles.py runs one that renders."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polloi
import pytest
import shots
from pxr import Usd
from scenes import create, short_shot

resource = pytest.importorskip("resource", reason="tasks are killed by a limit that Unix has")

#: Text that a shell, JSON or a format string would make something of.
ODD = """it's {{Param.Name}} "$(x)"; &"""
SHOT = """frames = [1, 720]
ground = [{{ mesh = {ground} }}]
agent_type = [{{ name = "walker", brain = "wander" }}]
placement = [{{ name = {name}, type = "walker", count = 60, area = [[1, 1], [19, 1], [19, 19]] }}]
camera = {{ at = [10, 2, -1], look_at = [10, 1, 10], resolution = [160, 90] }}
"""


def studio(folder: Path) -> Path:
    """Writes a shot that names its ground by an absolute path, and a layer."""
    folder.mkdir(parents=True)
    (folder / "set.obj").write_text("v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n")
    (folder / "fix.toml").write_text("[[hide]]\nagents = [0]\n")
    ground = json.dumps(str(folder / "set.obj"))
    (folder / "shot.toml").write_text(SHOT.format(ground=ground, name=json.dumps(ODD)))
    return folder / "shot.toml"


def limited(command: list, most: int | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command. Any process but Python is killed as a file of its reaches `most` bytes."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if most:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(list(map(str, command)), preexec_fn=limit, text=True, **streams)


def openjd(*words, most: int | None = None) -> subprocess.CompletedProcess[str]:
    worker = ["-p", f"Polloi={os.environ['POLLOI']}"] if words[0] == "run" else []
    return limited([Path(sys.executable).with_name("openjd"), *words, *worker], most)


def task(job: Path, *words, most: int | None = None) -> subprocess.CompletedProcess[str]:
    return limited([os.environ["POLLOI"], "task", "--job", job, "-o", job / "output", *words], most)


def contents(folder: Path) -> dict[str, bytes]:
    files = (own for own in folder.rglob("*") if own.is_file())
    return {own.relative_to(folder).as_posix(): own.read_bytes() for own in files}


def test_a_job_runs_on_another_system_after_a_task_is_killed_and_equals_one_export(tmp_path):
    here, there, whole = tmp_path / "my show" / ODD, tmp_path / "far away", tmp_path / "whole"
    shot, job = studio(here), tmp_path / f"the job {ODD}"
    flags, count = ["--frames", "3-12", "--layer", here / "fix.toml"], f"placement.{ODD}.count=50"
    wedges = ["--set", count, "--wedge", "seed=4,5"]
    shots.polloi("farm", shot, "-o", job, *wedges, *flags, "--chunk", 6, "--no-render")
    cache = whole / "crowd.polloi"
    shots.polloi("simulate", shot, "-o", cache, "--seed", 5, "--set", count)
    shots.polloi("export", cache, "-o", whole / "crowd.usda", *flags, "--clip-frames", 6)
    assert polloi.Crowd(cache).agent_count == 50

    here.rename(there)
    rule = {"source_path_format": "POSIX", "source_path": str(here), "destination_path": str(there)}
    rules = json.dumps({"version": "pathmapping-1.0", "path_mapping_rules": [rule]})
    run = "run", job / "template.json", "--path-mapping-rules", rules
    checked = openjd("check", job / "template.json")
    assert checked.returncode == 0, checked.stdout
    killed = openjd(*run, most=cache.stat().st_size * 7 // 8)
    assert killed.returncode != 0 and not list(job.rglob("crowd.polloi")), killed.stdout
    done = openjd(*run)
    assert done.returncode == 0, done.stdout
    assert "resumed at frame" in done.stdout
    assert any(f"openjd_progress: {own}\n" in done.stdout for own in range(40, 60))
    first, second = (contents(job / "output" / own) for own in ("1_seed-4", "2_seed-5"))
    assert second == contents(whole)
    assert first["crowd.polloi"] != second["crowd.polloi"]


def test_a_killed_export_leaves_no_part_of_a_file_and_is_done_again(tmp_path):
    job, shot = tmp_path / "job", studio(tmp_path / "show")
    (look := tmp_path / "wool.usda").write_text('#usda 1.0\ndef Material "shirt" {}\n')
    polloi.farm(shot, job, settings={"frames": (-3, 8)}, chunk=5, look=look, render=False)
    steps = json.loads((job / "template.json").read_text())["steps"]
    assert steps[2]["parameterSpace"]["taskParameterDefinitions"][0]["range"] == "-3-7:5"
    for step in steps:
        assert task(job, step["name"]).returncode == 0
    whole = contents(job / "output")
    assert any(b"wool.usda" in own for own in whole.values())
    shutil.rmtree(job / "output/crowd_usd")
    (job / "output/crowd.usda").unlink()

    assert task(job, "plan").returncode == 0
    assert task(job, "export", "--frame=2", most=500).returncode < 0
    left = {name: own for name, own in contents(job / "output").items() if name.endswith("usda")}
    assert left.items() < whole.items()
    early = task(job, "assemble")
    assert early.returncode == 1 and "openjd_fail: " in early.stdout
    for frame in 7, 2, -3, 2:
        assert task(job, "export", f"--frame={frame}").stdout.endswith("openjd_progress: 100\n")
    assert task(job, "assemble").returncode == 0
    assert contents(job / "output") == whole


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"look": "absent.usda"}, "absent.usda"),
        ({"layers": "absent.toml"}, "absent.toml"),
        ({"cameras": "absent.toml"}, "absent.toml"),
        ({"wedges": {"agent_type.character": ["worn.toml"]}}, "texture `lost.png`"),
        ({"wedges": {"agent_type.radius": [0.2, -1]}}, "the wedge 2_radius-1"),
        ({"settings": {"agent_type.raduis": 1}}, "did you mean `radius`"),
        ({"settings": {"seed": 1}, "wedges": {"seed": [2]}}, "given twice"),
        ({"frames": (700, 800)}, "the shot has frames 1-720"),
        ({"chunk": 0}, "frames in a chunk"),
        ({"sub_frames": 99}, "sub-frames"),
    ],
)
@pytest.mark.filterwarnings("ignore::polloi.InputWarning")
def test_what_a_task_would_lack_is_named_and_no_job_is_written(tmp_path, keywords, message):
    shot = studio(tmp_path / "show")
    (shot.parent / "worn.toml").write_text('rig = "flag.gltf"\n')
    (shot.parent / "flag.gltf").write_text(json.dumps(FLAG))
    with pytest.raises(polloi.Error, match=message):
        polloi.farm(shot, tmp_path / "job", **keywords)
    assert not (tmp_path / "job").exists()


#: One triangle, whose texture is not there.
FLAG = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "flag", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}],
    "images": [{"uri": "lost.png"}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": own}
        for own in ("VEC3", "VEC2")
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [
        {"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}
    ],
}


def test_a_job_from_maya_makes_the_same_cache_and_has_its_layers(cmds, tmp_path):
    import polloi.maya

    short_shot(cmds, tmp_path)
    create(cmds, "placement", layout="formation", count=4, columns=4, goalOffset=(0, 0, 2000))
    polloi.maya.simulate(tmp_path / "maya.polloi")
    polloi.maya.add_layer()
    polloi.maya.edit("hide", agents=[1])
    wedges = {"placement.count": [3, 4]}
    job = polloi.maya.farm(tmp_path / "the job", wedges=wedges, render=False).parent
    cmds.file(new=True, force=True)
    job = job.rename(tmp_path / "moved")
    for wedge in "1_count-3", "2_count-4":
        assert task(job, "simulate", "--wedge", wedge).returncode == 0
    assert polloi.Crowd(job / "output/1_count-3/crowd.polloi").agent_count == 3
    assert contents(job)["output/2_count-4/crowd.polloi"] == contents(tmp_path)["maya.polloi"]
    for step in "export", "assemble":
        assert task(job, step, "--wedge", "2_count-4").returncode == 0
    stage = Usd.Stage.Open(str(job / "output/2_count-4/crowd.usda"))
    assert [own for own in range(4) if stage.GetPrimAtPath(f"/crowd/agent{own}")] == [0, 2, 3]
