"""Describing and checking files, and writing the examples."""

import json
from pathlib import Path
from typing import Any

from . import _arguments
from ._arguments import File
from ._job import Job
from ._native import native


def info(file: File, *, take: str | None = None, frame: int | None = None) -> dict[str, Any]:
    """Describes any file that Polloi reads, as `polloi info --json` does. It runs no script."""
    frame = None if frame is None else _arguments.frame(frame)
    facts: dict[str, Any] = json.loads(native.info(file, take, frame, Job()))
    return facts


def lint(file: File) -> None:
    """Checks a shot, scene, brain or character, and all that it names. It runs no script."""
    native.lint(file, Job())


def examples() -> dict[str, str]:
    """The name of each built-in example, and what it shows."""
    return dict(native.examples())


def new(example: str, folder: File) -> Path:
    """Writes an example's files, and returns the path of its shot. It overwrites nothing."""
    return native.new(example, folder)
