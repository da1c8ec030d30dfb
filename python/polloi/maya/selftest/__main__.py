"""Runs the checks, and prints a line for each."""

import argparse
import os
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maya import cmds, standalone

import polloi.maya as crowd

from . import baking, bodies, brains, characters, editing, files, rules, traffic, workflow
from .scenes import Check, new_scene

CHECKS: list[Check] = [
    check
    for part in (workflow, baking, bodies, files, brains, rules, characters, traffic, editing)
    for check in part.CHECKS
]


@contextmanager
def preferences_kept() -> Iterator[None]:
    up = str(cmds.upAxis(query=True, axis=True))
    linear = str(cmds.currentUnit(query=True, linear=True))
    angle = str(cmds.currentUnit(query=True, angle=True))
    time = str(cmds.currentUnit(query=True, time=True))
    undo = bool(cmds.undoInfo(query=True, state=True))
    project = cmds.workspace(query=True, rootDirectory=True)
    try:
        cmds.undoInfo(state=True)
        yield
    finally:
        new_scene(linear, up, time)
        cmds.currentUnit(angle=angle)
        cmds.undoInfo(state=undo)
        cmds.workspace(str(project), openWorkspace=True)


def passes(check: Check, folder: Path) -> bool:
    name = check.__name__.replace("_", " ")
    try:
        folder.mkdir()
        # A simulation with no file named writes into the project.
        cmds.workspace(folder.as_posix(), openWorkspace=True)
        new_scene()
        measured = check(folder)
    except Exception:
        print(f"FAIL {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"ok   {name}" + (f" ({measured})" if measured else ""), flush=True)
    return True


def run(checks: list[Check]) -> bool:
    try:
        print(f"Polloi {crowd.version()} in {cmds.about(installedVersion=True)}", flush=True)
    except RuntimeError as error:
        print(f"FAIL the plug-in loads\n{error}", flush=True)
        return False
    with (
        tempfile.TemporaryDirectory(prefix="polloi-", ignore_cleanup_errors=True) as folder,
        preferences_kept(),
    ):
        results = [passes(check, Path(folder, str(index))) for index, check in enumerate(checks)]
    print(f"{sum(results)} of {len(results)} checks passed", flush=True)
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="mayapy -m polloi.maya.selftest",
        description="Checks the Polloi plug-in in this Maya, and exits with 0 if all is well.",
    )
    parser.add_argument("words", nargs="*", help="run only the checks with these in their names")
    words = parser.parse_args().words
    checks = [check for check in CHECKS if all(word in check.__name__ for word in words)]
    if not checks:
        parser.error("no check has those words in its name")
    # A console's encoding may lack the letters of a path in a message.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("MAYA_SKIP_USERSETUP_PY", "1")
    standalone.initialize(name="python")
    try:
        return 0 if run(checks) else 1
    finally:
        standalone.uninitialize()


if __name__ == "__main__":
    sys.exit(main())
