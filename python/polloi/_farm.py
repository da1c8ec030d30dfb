"""A shot as a job for a farm."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import _arguments
from ._arguments import File, Frames
from ._job import Job, Progress
from ._native import native


def farm(
    shot: File,
    folder: File,
    *,
    solver: str | None = None,
    settings: Mapping[str, object] | None = None,
    wedges: Mapping[str, Iterable[object]] | None = None,
    frames: Frames | None = None,
    handles: int = 0,
    chunk: int = 48,
    layers: File | Sequence[File] = (),
    cameras: File | Sequence[File] = (),
    frame_offset: int = 0,
    look: File | None = None,
    lod_pixels: float = 1,
    sub_frames: int = 1,
    cull: float | None = None,
    render: bool = True,
    size: tuple[int, int] | None = None,
    samples: int = 32,
    progress: Progress = False,
) -> Path:
    """Writes an Open Job Description job for a shot file or a saved scene, and returns its
    template. It fails if anything that the job needs is missing, even a texture.

    settings: In place of the shot's, such as `{"placement.red.count": 200}`.
    wedges: Several values for each, such as `{"seed": range(4)}`. Every combination is made.
    chunk: The frames that one task exports or renders.
    render: Whether the job goes on from the USD to pictures.

    The other keywords are those of `Crowd`, `Crowd.export` and `Crowd.render`.
    """
    wishes = {
        "solver": solver,
        "set": [f"{key}={_arguments.toml(own)}" for key, own in (settings or {}).items()],
        "wedges": _arguments.wedge_texts(wedges),
        "frames": _arguments.span(frames),
        "handles": _arguments.whole("handles", handles),
        "chunk": _arguments.whole("chunk", chunk),
        "layers": _arguments.files(layers),
        "cameras": _arguments.files(cameras),
        "frame_offset": _arguments.whole("frame_offset", frame_offset, -(2**31)),
        "look": look,
        "lod_pixels": float(lod_pixels),
        "sub_frames": _arguments.whole("sub_frames", sub_frames),
        "cull": None if cull is None else float(cull),
        "render": (_arguments.size(size), _arguments.whole("samples", samples)) if render else None,
    }
    return native.farm(shot, folder, wishes, Job(progress=progress))


def map_paths(rules: File) -> None:
    """From now on, finds the absolute paths within shots, characters and layers by the rules of
    an Open Job Description `pathmapping-1.0` file."""
    native.map_paths(rules)
