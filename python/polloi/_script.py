"""Runs a shot's script. Only a simulation makes a `Runner`, so nothing else runs its code."""

import difflib
import hashlib
import inspect
import itertools
import linecache
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.random import mtrand
from numpy.typing import ArrayLike, NDArray

from ._error import Error
from ._script_state import State, Unsaved

#: Not `__main__`, so that a script can also simulate its own shot when it is run by itself.
MODULE = "polloi_script"
#: Held while a script runs: `sys.modules` and the random numbers are shared by all threads.
TURN = threading.RLock()


class Runner:
    """One run of a script, with its own globals, neighbouring modules and random numbers."""

    def __init__(self, name: str, text: str, path: str | os.PathLike[str] | None, seed: int = 0):
        self.name = name
        self.folder = None if path is None else Path(path).parent
        file = name if path is None else os.fspath(path)
        self.module = ModuleType(MODULE)
        self.module.__file__ = file
        self.modules = {MODULE: self.module}
        self.sources: dict[str, str] = {}
        self.arities: dict[str, tuple[Callable[..., object], int]] = {}
        self.dice: tuple[Any, Any] = (
            random.Random(seed).getstate(),
            twister(np.random.RandomState(divmod(seed, 1 << 32)).get_state()),
        )
        # A traceback then quotes the text that ran, even if the file has changed or gone.
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        with TURN:
            #: Its neighbours that the caller has imported, whose state is not this run's.
            self.callers = [own for own in list(sys.modules) if self.neighbour(own)]
        with TURN, self.running(f"{name} failed as it was loaded"):
            exec(compile(text, file, "exec", dont_inherit=True), vars(self.module))
        self.state = State(self.modules)

    def find(self, function: str) -> Callable[..., object]:
        """The function with a name, which may have dots."""
        found: object = self.module
        for word in function.split("."):
            owner, found = found, getattr(found, word, None)
            if found is None:
                known = [own for own in dir(owner) if callable(getattr(owner, own, None))]
                lowered = {own.lower(): own for own in known}
                near = difflib.get_close_matches(word.lower(), lowered, 1)
                fix = f"did you mean `{lowered[near[0]]}`?" if near else f"add `def {word}():`"
                raise Error(f"{self.name} has no function `{function}`\n  help: {fix}")
        if not callable(found):
            raise Error(f"`{function}` in {self.name} is not a function")
        return found

    def hook(self, setting: str, function: str, simulation: object) -> None:
        """Calls the function that `on_start`, `on_step` or `on_end` names."""
        self.call(f"the `{setting}` hook `{function}`", function, simulation)

    def act(self, function: str, simulation: object, agents: ArrayLike) -> None:
        """Calls a `python:` action."""
        self.call(f"`python:{function}()`", function, simulation, np.array(agents, np.int64))

    def ask(self, function: str, simulation: object, agents: ArrayLike) -> NDArray[np.float32]:
        """A number for each agent, from a `python:` value."""
        what, numbers = f"`python:{function}()`", np.array(agents, np.int64)
        count, answer = len(numbers), self.call(what, function, simulation, numbers)
        try:
            values = np.asarray(answer)
        except ValueError:
            values = np.asarray(None)
        if values.dtype.kind not in "biuf":
            given = "None" if answer is None else f"a `{type(answer).__name__}`"
            given += " that does not hold numbers" if values.ndim else ""
        elif values.shape not in ((), (count,)):
            given = f"an array of shape {values.shape}"
        else:
            with np.errstate(over="ignore"):
                return np.full(count, values, np.float32)
        raise Error(
            f"{what} returned {given}\n"
            f"  help: return one number, or one for each agent that it is given, here {count}"
        )

    def save(self) -> bytes:
        """The script's state as data, or else why it has none that can be resumed from."""
        dice = self.dice[0], np.random.RandomState(self.dice[1]).get_state()
        return self.state.save(dice, self.sources)

    def restore(self, saved: bytes) -> None:
        """Goes back to what `save` gave."""
        try:
            dice = self.state.restore(saved, self.sources)
            self.dice = dice[0], twister(dice[1])
        except Unsaved as fault:
            raise Error(f"cannot resume {self.name}: {fault}") from None

    def call(self, what: str, name: str, *arguments: object) -> object:
        """Gives a function as many of the arguments as it takes."""
        function = self.find(name)
        with TURN, self.running(f"{what} failed"):
            if name not in self.arities or self.arities[name][0] is not function:
                self.arities[name] = function, arity(function)
            answer = function(*arguments[: self.arities[name][1]])
        if inspect.isgenerator(answer) or inspect.iscoroutine(answer):
            answer.close()
            raise Error(f"{what} did not run\n  help: make it a plain function, which returns")
        return answer

    @contextmanager
    def running(self, failure: str) -> Iterator[None]:
        """Lends the script the interpreter, and leaves that as it was for the next run."""
        outer = exchange(self.dice)
        names = dict.fromkeys([*self.modules, *self.callers])
        hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(self.modules)
        loaded = len(sys.modules)
        folder = [] if self.folder is None else [os.fspath(self.folder)]
        sys.path[:0] = folder
        try:
            yield
        except (Exception, SystemExit) as fault:
            raise Error(f"{failure}\n{trace(fault)}") from fault
        finally:
            for entry in filter(sys.path.__contains__, folder):
                sys.path.remove(entry)
            self.adopt(list(sys.modules)[loaded:])
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)
            self.dice = exchange(outer)

    def adopt(self, imported: list[str]) -> None:
        """Takes the modules that were found beside the script as a part of it."""
        for name in imported:
            if file := self.neighbour(name):
                self.modules[name] = sys.modules[name]
                self.sources[name] = hashlib.sha256(file.read_bytes()).hexdigest()

    def neighbour(self, name: str) -> Path | None:
        """The file of a loaded module, if that is beside the script."""
        # Asking a lazy module for an attribute would load it.
        file = inspect.getattr_static(sys.modules.get(name), "__file__", None)
        top = name.partition(".")[0]
        if self.folder is None or not isinstance(file, str) or top in ("__main__", "polloi"):
            return None
        home = os.path.join(self.folder, top)
        return Path(file) if file == f"{home}.py" or file.startswith(home + os.sep) else None


def twister(state: Any) -> np.random.MT19937:
    """The bit generator of a `RandomState` with this state."""
    bits = np.random.MT19937()
    np.random.RandomState(bits).set_state(state)
    return bits


def exchange(dice: tuple[Any, Any]) -> tuple[Any, Any]:
    """Sets the state of `random` and the bits of `numpy.random`, and returns those that they had.

    Copying NumPy's state there and back would take a twentieth of a step of 25,000 agents.
    """
    before = random.getstate(), mtrand.get_bit_generator()
    random.setstate(dice[0])
    mtrand.set_bit_generator(dice[1])
    return before


def arity(function: Callable[..., object]) -> int:
    """How many arguments a function is given."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return 0
    if any(own.kind == own.VAR_POSITIONAL for own in parameters):
        return sys.maxsize
    positional = (own for own in parameters if own.kind < own.VAR_POSITIONAL)
    return len(list(itertools.takewhile(is_wanted, positional)))


def is_wanted(parameter: inspect.Parameter) -> bool:
    """Any other default is a setting of the function's, and is kept."""
    return parameter.default is parameter.empty or parameter.name in ("simulation", "agents")


def trace(fault: BaseException) -> str:
    """A traceback from the script's own first frame."""
    frames = fault.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") in (__name__, "contextlib"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(fault), fault, frames)).rstrip()
