"""Checks what callers give, and shapes it for the native module."""

from __future__ import annotations

import json
import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from ._error import Error

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._crowd import Crowd
    from ._simulation import Simulation

File: TypeAlias = str | os.PathLike[str]
#: A number, an identity such as `north/12`, the name of a placement, an agent type or a team,
#: several of those, or a mask with a flag for each.
Agents: TypeAlias = "int | np.integer[Any] | str | Iterable[int | str] | NDArray[Any]"
#: One frame, or the first and the last.
Frames: TypeAlias = int | tuple[int, int]
Trip: TypeAlias = tuple[list[float], list[float], float | None]


def fault(message: str, help: str) -> Error:
    return Error(f"{message}\n  help: {help}")


def whole(name: str, value: object, least: int = 0, most: int = 2**31 - 1) -> int:
    if isinstance(value, numbers.Real) and least <= float(value) <= most and value % 1 == 0:
        return int(float(value))
    raise fault(f"`{name}` cannot take {value!r}", f"give it a whole number from {least} to {most}")


def number(name: str, value: object) -> float:
    if isinstance(value, numbers.Real):
        return float(value)
    raise fault(f"`{name}` cannot take {value!r}", "give it a number")


def whole_or_none(name: str, value: object, least: int = 0, most: int = 2**31 - 1) -> int | None:
    return None if value is None else whole(name, value, least, most)


def array(name: str, values: object) -> NDArray[np.float64]:
    import numpy as np

    try:
        given = np.asarray(values)
    except ValueError:
        raise fault(f"`{name}` has rows of different lengths", "make them equal") from None
    if given.dtype.kind not in "biuf":
        raise fault(f"`{name}` does not hold numbers", "give it a number or an array of them")
    return given.astype(np.float64, copy=False)


def rows(name: str, values: object, count: int | None, *shape: int) -> NDArray[np.float64]:
    """An array with one row of a shape, or `count` of them."""
    import numpy as np

    given = array(name, values)
    if given.shape == shape:
        given = given[np.newaxis]
    elif given.shape == (0,) and not count:
        given = given.reshape(0, *shape)
    if (
        given.shape[1:] != shape
        or not given.ndim
        or count not in (None, len(given))
        and len(given) != 1
    ):
        each = str((count or 0, *shape)).replace("(0", "(n" if count is None else "(0")
        raise fault(
            f"`{name}` has the shape {given.shape}",
            f"give it {each} for one each, or {shape or 'one number'} for all",
        )
    return np.ascontiguousarray(given)


def each(name: str, values: object, count: int, *shape: int) -> list[Any]:
    """A row for each of `count`, or else None for each."""
    given = [None] if values is None else rows(name, values, count, *shape).tolist()
    return given if len(given) == count else given * count


def point(name: str, value: object) -> list[float]:
    given = array(name, value)
    if given.shape not in ((3,), (1, 3)):
        raise fault(f"`{name}` has the shape {given.shape}", "give it three numbers")
    return [float(own) for own in given.flat]


def agent(one: object, named: Callable[[str], int]) -> int:
    return named(one) if isinstance(one, str) else whole("agent", one)


def agents(given: Agents, owner: Crowd | Simulation) -> NDArray[np.uintp]:
    """Their numbers."""
    import numpy as np

    def meant(own: object) -> Iterable[object]:
        if not isinstance(own, str):
            return [own]
        return [owner.agent(own)] if re.fullmatch(r"(.*/)?\d+", own.strip()) else owner.agents(own)

    # `np.where` and `np.nonzero` give their array in a tuple.
    is_wrapped = isinstance(given, tuple) and len(given) == 1 and np.ndim(given[0]) == 1
    listed: Any = given
    listed, count = listed[0] if is_wrapped else listed, owner.agent_count
    if not isinstance(listed, np.ndarray) or listed.dtype.kind in "OU" and listed.ndim:
        listed = [listed] if isinstance(listed, str) or not isinstance(listed, Iterable) else listed
        listed = [number for own in listed for number in meant(own)]
    array("agents", listed)
    chosen = np.atleast_1d(listed)
    if chosen.dtype.kind == "b":
        if chosen.shape != (count,):
            raise fault(f"the mask of agents has the shape {chosen.shape}", f"give it ({count},)")
        chosen = np.flatnonzero(chosen)
    if chosen.ndim > 1 or chosen.size and chosen.dtype.kind == "f":
        raise fault("`agents` is not a list of whole numbers", "give numbers, identities or a mask")
    if chosen.size and chosen.min() < 0:
        raise fault(f"there is no agent {chosen.min()}", "agents are numbered from 0")
    return np.ascontiguousarray(chosen, np.uintp)


def ends(frames: object) -> tuple[float, float]:
    given = array("frames", frames)
    # A range leaves out its end, so a short one would pass for two other frames.
    if given.shape not in ((), (2,)) or isinstance(frames, range):
        raise fault(f"`frames` cannot take {frames!r}", "give one frame, or (first, last)")
    return float(given.flat[0]), float(given.flat[-1])


def frame(given: object) -> int:
    return whole("frame", given, -(2**31))


def span(frames: Frames | None) -> tuple[int, int] | None:
    if frames is None:
        return None
    first, last = ends(frames)
    return frame(first), frame(last)


def size(given: tuple[int, int] | None) -> tuple[int, int] | None:
    if given is None:
        return None
    if array("size", given).shape != (2,):
        raise fault(f"`size` cannot take {given!r}", "give it (width, height)")
    return whole("size", given[0]), whole("size", given[1])


def words(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def files(given: File | Iterable[File]) -> list[File]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def toml(value: object) -> str:
    """A setting's value as a shot file has it."""
    if isinstance(value, str | bool | os.PathLike):
        return json.dumps(value, ensure_ascii=False, default=os.fspath)
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{toml(key)}={toml(own)}" for key, own in value.items()) + "}"
    if isinstance(value, Iterable):
        return f"[{','.join(map(toml, value))}]"
    raise fault(f"a setting cannot take {value!r}", "give it a number, text, or a list of them")


def wedge_texts(wedges: Mapping[str, Iterable[object]] | None) -> list[str]:
    """As `polloi farm --wedge` takes them."""
    for key, own in (wedges or {}).items():
        if isinstance(own, str) or not isinstance(own, Iterable):
            raise fault(f"the wedge `{key}` cannot take {own!r}", "give it a list of values")
    return [f"{key}={','.join(map(toml, own))}" for key, own in (wedges or {}).items()]


def trips(starts: ArrayLike, goals: ArrayLike, radius: ArrayLike | None) -> list[Trip]:
    count = len(rows("starts", starts, None, 3))
    count = len(rows("goals", goals, None, 3)) if count == 1 else count
    columns = each("starts", starts, count, 3), each("goals", goals, count, 3)
    return list(zip(*columns, each("radius", radius, count), strict=True))
