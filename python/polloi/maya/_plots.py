"""Measures of a cache, as a picture or a table."""

import os
from collections.abc import Sequence
from pathlib import Path

from ._scene import call, chosen
from ._values import File


def plot_density(
    file: File,
    *,
    frames: Sequence[int] | None = None,
    cell: float | None = None,
    cache: str | None = None,
) -> Path:
    """Writes the mean number of people on each square metre, as `.png` or `.csv`. `cell` is the
    side of a cell in the solver's `units`, and a metre by default. Returns the file."""
    return plot(file, (), frames, cache, kind="density", cell=cell)


def plot_flow(
    file: File,
    *lines: str,
    frames: Sequence[int] | None = None,
    interval: float | None = None,
    cache: str | None = None,
) -> Path:
    """Writes how many people leave by each exit, and cross between the ends of each curve in
    `lines`, in each `interval` of seconds, as `.png` or `.csv`. Returns the file."""
    return plot(file, lines, frames, cache, kind="flow", interval=interval)


def plot(
    file: File,
    lines: Sequence[str],
    frames: Sequence[int] | None,
    cache: str | None,
    **flags: object,
) -> Path:
    flags |= {"file": os.fspath(file), "frames": None if frames is None else tuple(frames)}
    return Path(call("polloiPlot", *lines, alone=True, cache=chosen("cache", cache), **flags))
