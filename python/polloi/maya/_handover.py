"""What `polloiSimulate` calls for a shot with a script: the wheel simulates it, here in Maya.

Each function replies with the number of steps so far, `done`, or `error: ` and what went wrong.
"""

import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path

from maya import cmds

import polloi
from polloi import _native

#: Seconds between the plug-in's looks at its progress bar.
SLICE = 0.1

simulation: polloi.Simulation | None = None
steps = 0
is_busy = False


def begin(version: str, shot: str, cache: str, threads: int | None) -> str:
    """Starts on the shot whose bytes are in a file, from the plug-in of this version."""

    def start() -> str:
        global simulation, steps
        check_wheel(version)
        simulation, steps = polloi.Simulation(Path(shot).read_bytes(), cache, threads=threads), 0
        return "0"

    if is_busy:
        return "error: a script cannot simulate another shot with a script while its own runs"
    return reply(start)


def advance() -> str:
    """Takes some steps, or finishes the cache."""

    def go_on() -> str:
        global steps
        assert simulation is not None
        until = time.monotonic() + SLICE
        while simulation.step():
            steps += 1
            if time.monotonic() > until:
                return str(steps)
        simulation.finish()
        return abandon()

    return reply(go_on)


def abandon() -> str:
    """Lets go of the simulation, and of its unfinished cache."""
    global simulation
    if simulation is not None:
        simulation.close()
    simulation = None
    return "done"


def check_wheel(version: str) -> None:
    install = f"run `mayapy -m pip install` on the `polloi` wheel {version}, and start Maya again"
    try:
        if polloi.__version__ != version:
            raise polloi.Error(f"the `polloi` package is version {polloi.__version__}")
        _native.check()
    except polloi.Error as fault:
        cause = str(fault).partition("\n  help: ")[0]
        need = f"a shot with a `script` needs the wheel of the plug-in's version, {version}"
        raise polloi.Error(f"{need}, but {cause}\n  help: {install}") from None


def reply(work: Callable[[], str]) -> str:
    global is_busy
    is_busy = True
    try:
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always", polloi.InputWarning)
            return work()
    except BaseException as fault:
        abandon()
        said = str(fault) if isinstance(fault, polloi.Error) else traceback.format_exc()
        return f"error: {said}"
    finally:
        is_busy = False
        for warning in heard:
            cmds.warning(str(warning.message))
