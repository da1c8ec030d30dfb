"""What several tests share. The environment variable POLLOI is the command's path."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import shots

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
#: Where `cargo xtask host` puts the stand-in for Maya, and the plug-in.
HOST = TARGET / "maya-host"
#: A folder whose `polloi` has only the native module, which the package finds as it does a wheel's.
NATIVE = TARGET / "debug/python"


def lay_out_native_module() -> None:
    library, module = {
        "win32": ("_polloi.dll", "_polloi.pyd"),
        "darwin": ("lib_polloi.dylib", "_polloi.so"),
    }.get(sys.platform, ("lib_polloi.so", "_polloi.so"))
    built, wanted = TARGET / "debug" / library, NATIVE / "polloi" / module
    if built.exists() and not (wanted.exists() and wanted.stat().st_mtime == built.stat().st_mtime):
        wanted.parent.mkdir(parents=True, exist_ok=True)
        wanted.unlink(missing_ok=True)
        shutil.copy2(built, wanted)


lay_out_native_module()
os.environ["MAYA_LOCATION"] = str(HOST)
os.environ["MAYA_PLUG_IN_PATH"] = str(HOST / "plug-ins")
sys.path[:0] = [str(ROOT / "tests/maya-host/python"), str(ROOT / "python"), str(NATIVE)]
os.environ["PYTHONPATH"] = os.pathsep.join(sys.path[:3])
if "POLLOI" in os.environ:
    os.environ["POLLOI"] = os.path.abspath(os.environ["POLLOI"])


@pytest.fixture
def host():
    """The stand-in's own controls, in batch mode and with an empty record."""
    if sys.platform != "linux":
        pytest.skip("the stand-in for Maya is for Linux")
    assert (HOST / "plug-ins/polloi.so").is_file(), "run `cargo xtask host` first"
    from maya import standalone
    from maya_host import controls

    standalone.initialize()
    controls.reset()
    controls.set_interactive(False)
    return controls


@pytest.fixture
def cmds(host, tmp_path):
    """`maya.cmds` in a new scene of centimetres, Y up and 24 fps, with the plug-in loaded. The
    project is `tmp_path`."""
    from maya import cmds

    cmds.file(new=True, force=True)
    cmds.upAxis(axis="y")
    cmds.undoInfo(state=True)
    cmds.workspace(str(tmp_path), openWorkspace=True)
    cmds.loadPlugin("polloi")
    cmds.flushUndo()
    yield cmds
    # Unloading is when the stand-in finds what was leaked.
    cmds.file(new=True, force=True)
    if cmds.pluginInfo("polloi", query=True, loaded=True):
        cmds.unloadPlugin("polloi")


@pytest.fixture(params=shots.READERS)
def suffix(request) -> str:
    return request.param


@pytest.fixture(scope="session")
def crossing(tmp_path_factory) -> shots.Crowd:
    return shots.Crowd(tmp_path_factory.mktemp("crossing"), shots.crossing())


@pytest.fixture(scope="session")
def leaving(tmp_path_factory) -> shots.Crowd:
    return shots.Crowd(tmp_path_factory.mktemp("leaving"), shots.leaving())


@pytest.fixture(scope="session")
def entering(tmp_path_factory) -> shots.Crowd:
    return shots.Crowd(tmp_path_factory.mktemp("entering"), shots.entering())
