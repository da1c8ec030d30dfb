"""The values that calls take, and how the commands spell them."""

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

File: TypeAlias = str | os.PathLike[str]
Agents: TypeAlias = str | Iterable[int]
Variables: TypeAlias = str | Mapping[str, float | Sequence[float]]
Point: TypeAlias = tuple[float, float, float]


def agents_text(agents: Agents | None) -> str | None:
    """Such as `1,5-9`. Runs are joined, since a command line has room for few numbers."""
    if agents is None or isinstance(agents, str):
        return agents
    runs: list[list[int]] = []
    for agent in sorted(set(map(operator.index, agents))):
        if agent < 0:
            raise ValueError(f"there is no agent {agent}: they are numbered from 0")
        if runs and runs[-1][1] == agent - 1:
            runs[-1][1] = agent
        else:
            runs.append([agent, agent])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def points(numbers: Sequence[float] | None) -> list[Point]:
    """Maya answers None for an empty array."""
    numbers = numbers or []
    return list(zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True))


def rows(cells: Sequence[str] | None, width: int) -> list[list[str]]:
    """A table that a command returned row after row."""
    cells = list(cells or [])
    return [cells[start : start + width] for start in range(0, len(cells), width)]
