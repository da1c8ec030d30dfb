"""A shot as a job for a farm."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .._arguments import wedge_texts
from ._scene import call, chosen
from ._values import File


def farm(
    folder: File,
    *,
    wedges: Mapping[str, Iterable[object]] | None = None,
    frames: Sequence[int] | None = None,
    chunk: int | None = None,
    look: File | None = None,
    lod_pixels: float | None = None,
    render: bool = True,
    samples: int | None = None,
    solver: str | None = None,
) -> Path:
    """Saves a solver's shot and its cache's layers in a folder, with an Open Job Description job
    that needs no Maya. The keywords are those of `polloi.farm`. Returns the template."""
    flags = {
        "folder": os.fspath(folder),
        "wedges": "\n".join(wedge_texts(wedges)) or None,
        "frames": None if frames is None else tuple(frames),
        "chunk": chunk,
        "look": None if look is None else os.fspath(look),
        "lodPixels": lod_pixels,
        "render": render,
        "samples": samples,
    }
    return Path(call("polloiFarm", solver=chosen("solver", solver), **flags))
