"""An open cache, and what can be made from it."""

from __future__ import annotations

import copy
import importlib.util
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _arguments
from ._arguments import Agents, File, Frames, fault
from ._job import Job, Progress
from ._native import native
from ._results import Events, Explanation, Poses, Report, Tracks, report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

SHOWN = ("map", "routes", "regions")
#: The most frames and sub-frames that are read at once.
MOST_FRAMES = 10**7


class Crowd:
    """An open cache. Nothing here runs a shot's script. In a notebook it shows its picture.

    `layers` are files of edits to make on top of it, lowest first.

    `agents` are numbers, identities such as `north/12`, names as in `agents(name)`, or a mask.
    `frames` are one frame, or the first and the last. With None, either means all. Any number of
    threads may share a crowd.
    """

    file: Path
    """Its cache."""
    agent_count: int
    """How many agents it has. They are numbered from 0."""
    frames: tuple[int, int]
    """Its first and last frames."""
    fps: float
    """Its frames a second."""
    variables: list[str]
    """The names of its brains' variables."""

    def __init__(
        self, cache: File, *, layers: File | Iterable[File] = (), threads: int | None = None
    ):
        job = Job(threads)
        self._threads = job.threads
        self._crowd = native.Crowd.open(cache, _arguments.files(layers), job)
        self.file = Path(cache).absolute()
        self.agent_count, self.frames, self.fps, self.variables = self._crowd.facts()

    def __repr__(self) -> str:
        first, last = self.frames
        return f"<Crowd {self.file.name}: {self.agent_count} agents over frames {first}-{last}>"

    def _repr_png_(self) -> bytes:
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "crowd.png")
            return self.preview(picture)[0].read_bytes()

    def framed(self, cameras: File | Iterable[File] = (), *, frame_offset: int = 0) -> Crowd:
        """The same crowd, of which every output is made for other cameras or frame numbers.

        cameras: Each a `.toml` with a `[camera]`, `scene.ma:camera1`, or `shot` for its own.
        frame_offset: Added to every frame's number, whether it is written or asked for.
        """
        files = [cameras] if isinstance(cameras, str | os.PathLike) else list(cameras)
        other = copy.copy(self)
        other._crowd = self._crowd.framed(files, _arguments.frame(frame_offset), self._job())
        other.frames = other._crowd.facts()[1]
        return other

    def with_handles(self, frames: Frames | None, handles: int) -> tuple[int, int]:
        """These frames with so many more on both sides. It warns of any that were not simulated."""
        count = _arguments.whole("handles", handles, 0, 10**7)
        return self._crowd.with_handles(_arguments.span(frames), count, self._job())

    def with_character(self, file: File, who: str | None = None) -> Crowd:
        """The same crowd with the meshes, materials and variety of a changed character.

        who: An agent type, a placement or a team, where the cache has several characters.
        """
        changed = copy.copy(self)
        changed._crowd = self._crowd.with_character(file, who, self._job())
        return changed

    def agents(self, name: str | None = None) -> NDArray[np.int64]:
        """The numbers of everybody, or of a placement, an agent type or a team."""
        import numpy as np

        numbers = range(self.agent_count) if name is None else self._crowd.placed(name)
        return np.array(numbers, np.int64)

    def agent(self, identity: str) -> int:
        """The number of the agent with an identity such as `north/12`."""
        return self._crowd.agent(identity)

    def identity(self, agent: int) -> str:
        """An agent's identity, which outlasts changes to other placements."""
        return self._crowd.identity(_arguments.whole("agent", agent))

    def tracks(
        self,
        agents: Agents | None = None,
        frames: float | tuple[float, float] | None = None,
        *,
        every: float = 1,
        variables: str | Iterable[str] = (),
        progress: Progress = False,
    ) -> Tracks:
        """Where agents are and what they do, `every` so many frames, which may be a fraction."""
        import numpy as np

        numbers, times = self._numbers(agents), self._times(frames, every)
        asked, shape = _arguments.words(variables), (len(numbers), len(times))
        read = self._crowd.tracks(numbers, times, asked, self._job(progress))
        positions, headings, names, states, values = read
        return Tracks(
            agents=np.array(numbers, np.int64),
            frames=np.array(times),
            present=~np.isnan(headings).reshape(shape),
            positions=positions.reshape(*shape, 3),
            headings=headings.reshape(shape),
            states=np.array(names, object)[states].reshape(shape),
            variables={name: own.reshape(shape) for name, own in zip(asked, values, strict=True)},
        )

    def poses(
        self,
        agents: Agents | None = None,
        frames: float | tuple[float, float] | None = None,
        *,
        every: float = 1,
        progress: Progress = False,
    ) -> Poses:
        """The joints of agents who share a skeleton, likewise. One who is absent reads as NaN."""
        numbers, times = self._numbers(agents), self._times(frames, every)
        joints, positions, rotations = self._crowd.poses(numbers, times, self._job(progress))
        shape = len(numbers), len(times), len(joints)
        return Poses(joints, positions.reshape(*shape, 3), rotations.reshape(*shape, 4))

    def events(
        self,
        agents: Agents | None = None,
        frames: Frames | None = None,
        *,
        progress: Progress = False,
    ) -> Events:
        """Footfalls, blows, impacts, deaths and falls. A frame has those up to the next."""
        import numpy as np

        chosen = None if agents is None else self._numbers(agents)
        words, numbers = self._crowd.events(chosen, _arguments.span(frames), self._job(progress))
        kinds, shapes, joints, clips = np.array(words, object).reshape(-1, 4).T
        rows = numbers.reshape(-1, 9)
        return Events(
            kinds=kinds,
            frames=rows[:, 0],
            times=rows[:, 1],
            agents=rows[:, 2].astype(np.int64),
            others=rows[:, 3].astype(np.int64),
            shapes=shapes,
            joints=joints,
            clips=clips,
            positions=rows[:, 4:7],
            headings=rows[:, 7],
            strengths=rows[:, 8],
        )

    def export(
        self,
        file: File,
        *,
        agents: Agents | None = None,
        frames: Frames | None = None,
        nearest: int | None = None,
        lod_pixels: float = 1,
        bodies: bool = True,
        joints: bool = False,
        variables: str | Iterable[str] = (),
        events: bool = False,
        clip_frames: int | None = None,
        sub_frames: int = 1,
        instancing: bool = True,
        cull: float | None = None,
        part: str | tuple[int, int] | None = None,
        look: File | None = None,
        deform: bool = False,
        ease_frames: int = 24,
        progress: Progress = False,
    ) -> int:
        """Writes `.ma`, `.usda`, `.glb`, `.bvh`, `.csv` or `.txt`, and returns how many agents.

        nearest: Only this many, who come nearest to the camera.
        lod_pixels: The most that a joint may be off on screen. 0 keeps every frame exact.
        bodies: Whether there are meshes as well as joints.
        joints: Whether `.csv` has a row for each joint, and not for each agent.
        variables: Those for which `.csv` has columns, and which USD's instancers always have.
        events: Whether `.csv` has the rows of `events` instead.
        clip_frames: The frames in each of USD's value clips. 0 is one file.
        sub_frames: How many times in a frame USD may key a skeleton.
        instancing: Whether far agents may share poses in USD.
        cull: Leaves out of USD those who never come within this distance of the camera's view.
        part: One task's share of USD: "plan", the clips that start in (first, last), or "top".
        look: A USD file of materials, or a `.toml` table into one, for USD to bind.
        deform: Whether USD has deformed meshes with velocities, and no skeletons.
        ease_frames: The frames in which those ease from the bind pose into the first.
        """
        if not (part is None or isinstance(part, str)):
            part = "-".join(str(_arguments.frame(end)) for end in _arguments.ends(part))
        wishes = {
            "agents": None if agents is None else self._numbers(agents),
            "frames": _arguments.span(frames),
            "nearest": _arguments.whole_or_none("nearest", nearest),
            "lod_pixels": float(lod_pixels),
            "bodies": bool(bodies),
            "joints": bool(joints),
            "variables": _arguments.words(variables),
            "events": bool(events),
            "clip_frames": _arguments.whole_or_none("clip_frames", clip_frames),
            "sub_frames": _arguments.whole("sub_frames", sub_frames, 1),
            "instancing": bool(instancing),
            "cull": None if cull is None else float(cull),
            "part": part,
            "look": look,
            "deform": bool(deform),
            "ease_frames": _arguments.whole("ease_frames", ease_frames),
        }
        return self._crowd.export(file, wishes, self._job(progress))

    def preview(
        self,
        file: File,
        *,
        frames: Frames | None = None,
        top: bool = False,
        follow: int | str | None = None,
        angle: float = 65,
        show: str | Iterable[Literal["map", "routes", "regions"]] = (),
        storey: int | None = None,
        size: tuple[int, int] | None = None,
        progress: Progress = False,
    ) -> list[Path]:
        """Draws a picture (`.png`) or a movie (`.gif`, or `.mp4` where ffmpeg is installed).

        Returns the files: with several cameras, `shot.png` becomes `shot.wide.png` and so on.

        frames: With None, a picture has the middle one. A picture of several is a contact sheet.
        top: Look straight down, and not through the shot's camera.
        follow: Stay close to this agent, from `angle`: 0 is in front, and 90 on its left.
        show: Parts of navigation to draw. For routes, the shot is simulated again.
        storey: Leave out all that is above this storey, counted from 0.
        size: The width and height of a frame in pixels.
        """
        shown = _arguments.words(show)
        if unknown := [own for own in shown if own not in SHOWN]:
            raise fault(f"`show` cannot take {unknown[0]!r}", f"use `{'`, `'.join(SHOWN)}`")
        if top and follow is not None:
            raise fault("`top` does not go with `follow`", "remove one")
        wishes = {
            "frames": _arguments.span(frames),
            "top": bool(top),
            "follow": None if follow is None else _arguments.agent(follow, self.agent),
            "angle": float(angle),
            "show": [own in shown for own in SHOWN],
            "storey": _arguments.whole_or_none("storey", storey),
            "size": _arguments.size(size),
        }
        return [Path(own) for own in self._crowd.preview(file, wishes, self._job(progress))]

    def render(
        self,
        file: File,
        *,
        frames: Frames | None = None,
        size: tuple[int, int] | None = None,
        samples: int = 32,
        lod_pixels: float = 1,
        look: File | None = None,
        usd: File | None = None,
        blender: File | None = None,
        progress: Progress = False,
    ) -> list[Path]:
        """Renders `.png`, `.jpg` or `.exr` pictures with Cycles, and returns their files.

        frames: With None, the middle one. `####` in the file's name is the frame's number.
        usd: An export of this crowd, to render in place of a new one.
        blender: Blender, or a Python that has `bpy`. With None, that of POLLOI_BLENDER, or else
            this Python if it has `bpy`, or else one on the PATH.
        """
        if not (blender or os.environ.get("POLLOI_BLENDER")) and importlib.util.find_spec("bpy"):
            blender = sys.executable
        wishes = {
            "frames": _arguments.span(frames),
            "quality": (_arguments.size(size), _arguments.whole("samples", samples)),
            "lod_pixels": float(lod_pixels),
            "look": look,
            "usd": usd,
            "blender": blender,
        }
        return self._crowd.render(file, wishes, self._job(progress))

    def plot_density(
        self,
        file: File,
        *,
        frames: Frames | None = None,
        cell: float | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Writes the mean number of people on each square metre, as `.png` or `.csv`.

        cell: The side of a cell. With None, a metre.
        """
        span = _arguments.span(frames)
        self._crowd.plot_density(file, span, _arguments.size(size), cell, self._job())

    def plot_flow(
        self,
        file: File,
        *,
        frames: Frames | None = None,
        lines: Mapping[str, tuple[ArrayLike, ArrayLike]] | None = None,
        interval: float | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Writes how many leave by each exit and cross each line over time, as `.png` or `.csv`.

        lines: The two ends of each, by its name.
        interval: The seconds that are counted together.
        """
        wishes = {
            "frames": _arguments.span(frames),
            "lines": [
                (name, _arguments.each(name, own, 2, 3)) for name, own in (lines or {}).items()
            ],
            "interval": interval,
            "size": _arguments.size(size),
        }
        self._crowd.plot_flow(file, wishes, self._job())

    def cast(self, file: File, *, progress: Progress = False) -> tuple[int, int]:
        """Writes a file for the shot's `cast`, which puts look-alikes far apart on screen.

        Returns how many pairs of them were close together before, and how many are after.
        """
        return self._crowd.cast(file, self._job(progress))

    def check(
        self,
        *files: File,
        frames: Frames | None = None,
        limits: File | None = None,
        most: int = 1000,
        pictures: int = 100,
        progress: Progress = False,
        **limit: float,
    ) -> Report:
        """Finds the crowd's faults, and writes them to any `.html` and `.json` files.

        `limits` is a TOML file of them. Any other keyword is one limit, such as `pop=150`. The
        `most` largest faults are listed, and on a page so many of those have `pictures`.
        """
        wishes = {
            "frames": _arguments.span(frames),
            "limits_file": limits,
            "limits": [(name, _arguments.number(name, own)) for name, own in limit.items()],
            "most": _arguments.whole("most", most),
            "files": files,
            "pictures": _arguments.whole("pictures", pictures),
        }
        text, data = self._crowd.check(wishes, self._job(progress))
        return report(text, json.loads(data))

    def explain(self, agent: int | str, frame: int, *, progress: Progress = False) -> Explanation:
        """Why an agent did what it did on a frame. It simulates the shot again as far as that."""
        number = _arguments.agent(agent, self.agent)
        text, data = self._crowd.explain(number, _arguments.frame(frame), self._job(progress))
        return Explanation(text, json.loads(data))

    def _job(self, progress: Progress = False) -> Job:
        return Job(self._threads, progress)

    def _numbers(self, agents: Agents | None) -> list[int]:
        if agents is None:
            return list(range(self.agent_count))
        numbers: list[int] = _arguments.agents(agents, self).tolist()
        return numbers

    def _times(self, frames: float | tuple[float, float] | None, every: float) -> list[float]:
        first, last = _arguments.ends(self.frames if frames is None else frames)
        known = "the cache has frames {}-{}".format(*self.frames)
        for end in first, last:
            if not self.frames[0] <= end <= self.frames[1]:
                raise fault(f"there is no frame {end:g}", known)
        if last < first:
            raise fault("the last frame asked for is before the first", known)
        if not (last - first) / MOST_FRAMES < every < float("inf"):
            raise fault(f"`every` is {every}", "use a step such as 1, or 0.5 for half frames")
        count = int((last - first) / every + 1e-9) + 1
        return [min(first + at * every, last) for at in range(count)]
