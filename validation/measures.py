"""What is measured of tracks. A measure that a stuck crowd leaves undefined is NaN."""

import numpy as np
import shapely
from scenes import Array, Box
from simulators import FPS


def crossings(tracks: Array, y: float = 0) -> Array:
    """The second at which each first crosses a line, in order; infinite if it never does."""
    side = np.sign(tracks[..., 1] - y)
    over = side == -side[0]
    return np.sort(np.where(over.any(0), over.argmax(0) / FPS, np.inf))


def steady(tracks: Array) -> tuple[float, float]:
    """When a fifth and four fifths of the crowd have crossed y = 0."""
    times = crossings(tracks)
    return times[len(times) // 5], times[len(times) * 4 // 5]


def flow(tracks: Array) -> float:
    """People a second across y = 0, while it is steady."""
    first, last = steady(tracks)
    return float(0.6 * tracks.shape[1] / (last - first)) if np.isfinite(last) else np.nan


def inside(tracks: Array, box: Box) -> Array:
    return np.array(((tracks > box[:2]) & (tracks < box[2:])).all(2), float)


def density_and_speed(tracks: Array) -> tuple[float, float]:
    """In 2 m of the middle of the corridor, while it is steady."""
    first, last = steady(tracks)
    if not np.isfinite(last):
        return np.nan, np.nan
    tracks = tracks[round(first * FPS) : round(last * FPS)]
    there = inside(tracks[:-1], (-0.9, -2, 0.9, 0)) > 0
    speeds = np.linalg.norm(np.diff(tracks, axis=0), axis=2) * FPS
    return float(there.sum(1).mean() / 3.6), float(speeds[there].mean())


def peak_density(tracks: Array, box: Box) -> float:
    """The greatest mean over five seconds."""
    area = (box[2] - box[0]) * (box[3] - box[1])
    means = np.convolve(inside(tracks, box).sum(1), np.full(5 * FPS, 1 / (5 * FPS)))
    return float(means.max() / area)


def seconds_between(tracks: Array, near: float, far: float) -> float:
    return float(abs(crossings(tracks, far)[0] - crossings(tracks, near)[0]))


def last_out(tracks: Array) -> float:
    is_empty = np.isnan(tracks[..., 0]).all(1)
    return float(is_empty.argmax() / FPS) if is_empty.any() else np.nan


def steps_off(tracks: Array, floor: shapely.Polygon) -> float:
    steps = np.stack([tracks[:-1], tracks[1:]], 2).reshape(-1, 2, 2)
    lines = shapely.linestrings(steps[~np.isnan(steps).any((1, 2))])
    return float((~shapely.covers(floor, lines)).sum())
