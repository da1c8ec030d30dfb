"""Brains and their settings. A `node` is an agent type, a placement or an override."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ._scene import call, chosen, transform_of
from ._values import File, rows


@dataclass(frozen=True)
class Brain:
    """A node's brain, and where it is."""

    #: `none`, `preset`, `file` or `rules`.
    kind: str
    #: The preset or the file.
    name: str
    inherited_from: str | None
    text: str


@dataclass(frozen=True)
class Setting:
    """One of a brain's settings. Its numbers are ranges, in the solver's `units`."""

    value: tuple[float, float]
    default: tuple[float, float]
    help: str


@dataclass(frozen=True)
class RuleFault:
    """A fault in the words `text[start:end]`. Lines and columns count from 1."""

    severity: str
    line: int
    column: int
    start: int
    end: int
    message: str
    help: str


def table(width: int, *nodes: str, **flags: object) -> list[list[str]]:
    return rows(call("polloiBrain", *nodes, **flags), width)


def span(text: str) -> tuple[float, float]:
    least, _, most = (text or "nan").partition(" to ")
    return float(least), float(most or least)


def presets() -> dict[str, str]:
    """What each preset does, by name."""
    return {name: summary for name, summary in table(2, presets=True)}


def brain(node: str) -> Brain:
    """The brain that a node's agents have."""
    ((kind, name, giver, _),) = table(4, node, source=True)
    text = str(call("polloiBrain", node, read=True) or "")
    return Brain(kind, name, transform_of(giver) if giver else None, text)


def choose_brain(node: str, brain: File | None) -> None:
    """Gives a node a preset, a `.brain` file or `"none"`, in place of any rules. With None it
    inherits. It and those that inherit from it lose the `variables` that the new brain lacks."""
    call("polloiBrain", node, choose="" if brain is None else os.fspath(brain))


def set_rules(node: str, text: str) -> None:
    """Keeps a brain's text in the scene, as the node's own. Errors in it are only warned of."""
    call("polloiBrain", node, apply=True, text=text)


def brain_settings(node: str) -> dict[str, Setting]:
    """The settings of a node's brain, by name."""
    return {
        name: Setting(span(value), span(default), help)
        for name, value, default, help in table(4, node, settings=True)
    }


def set_variable(node: str, name: str, value: float | Sequence[float] | None) -> None:
    """Gives a setting or a variable one number or (min, max), in the solver's `units`. With None,
    it goes back to the value that it inherits."""
    if value is None:
        call("polloiBrain", node, reset=name)
        return
    numbers = value if isinstance(value, Sequence) else [value]
    written = " to ".join(repr(float(number)) for number in numbers)
    call("polloiBrain", node, setting=f"{name} = {written}")


def check_rules(text: str | None = None, *, node: str | None = None) -> list[RuleFault]:
    """The faults of a text, or else of a node's brain. With a node, names are looked up in its
    shot."""
    if text is None and node is None:
        raise TypeError("give `text`, `node` or both")
    faults = table(8, *([] if node is None else [node]), check=True, text=text)
    return [
        RuleFault(severity, int(line), int(column), int(start), int(end), message, fix)
        for severity, line, column, start, end, message, fix, _ in faults
    ]


def explain(
    agent: int | str | None = None, frame: int | None = None, *, cache: str | None = None
) -> str:
    """Why an agent, given by number or identity, did what it did on a frame. They are by default
    the picked agent and the frame that the cache shows. It simulates again as far as that."""
    name = None if agent is None else str(agent)
    return str(call("polloiExplain", agent=name, frame=frame, cache=chosen("cache", cache)))
