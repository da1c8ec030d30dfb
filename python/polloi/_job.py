"""The threads of a long call, and who hears how it goes."""

import logging
import sys
import warnings
from collections.abc import Callable
from typing import TypeAlias

from ._arguments import whole
from ._error import InputWarning

#: True to print it, or a function of the task's name, the parts that are done, and all the parts.
Progress: TypeAlias = bool | Callable[[str, int, int], object]


class Job:
    def __init__(self, threads: int | None = None, progress: Progress = False):
        self.threads = None if threads is None else whole("threads", threads, 1, 1024)
        self.progress = Counter() if progress is True else progress or None

    def warn(self, warning: str) -> None:
        # The warning is shown at the first caller outside this package.
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(warning, InputWarning, stacklevel=level)

    def note(self, note: str) -> None:
        logging.getLogger("polloi").info("%s", note)


class Counter:
    """Shows a percentage on one line of standard error, in a terminal or a notebook."""

    def __init__(self) -> None:
        self.shown = ""

    def __call__(self, task: str, done: int, total: int) -> None:
        line = f"\r{task}: {100 * done // total}%" if done < total else f"\r{task}: 100%\n"
        if line != self.shown:
            print(line, end="", file=sys.stderr, flush=True)
        self.shown = line
