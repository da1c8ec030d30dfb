"""A node's keywords, checked before anything in the scene changes."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from maya import cmds

from . import _scene
from ._values import File

# A placement takes its agents' places from one of these.
SOURCES = ("formation", "curve", "mesh", "transforms", "particles", "points", "volume")
# The plug-in finds the layout of a curve or a mesh.
LAYOUTS = {
    "formation": "formation",
    "transforms": "transforms",
    "particles": "particles",
    "points": "table",
    "volume": "volume",
}
# On a placement, an emitter or an override, each of these counts only while its switch is on.
SWITCHES = {"color": "useColor", "radius": "useRadius", "speed": "useSpeed", "avoid": "useAvoid"}


class Draft:
    """Each method takes a keyword's name, its attribute's name and its value, or None."""

    def __init__(self, word: str, name: str | None, solver: str | None = None) -> None:
        _scene.load()
        self.word = word
        self.flags: dict[str, object] = {"type": word, "name": name, "alone": True}
        if word not in ("solver", "cache"):
            self.flags["solver"] = _scene.chosen("solver", solver)
        self.given: dict[str, object] = {}
        self.made_from: list[str] = []
        self.route_curve: str | None = None
        self.links: dict[str, str] = {}
        self.shape_numbers: dict[str, list[float]] = {}
        self.transform_numbers: dict[str, list[float]] = {}
        self.texts: dict[str, str] = {}

    def has(self, keyword: str, value: object) -> bool:
        if value is not None:
            self.given[keyword] = value
        return value is not None

    def numbers(self, keyword: str, attribute: str, value: object, count: int = 1) -> None:
        if self.has(keyword, value):
            self.shape_numbers[attribute] = checked(keyword, value, count, Real)

    def wholes(self, keyword: str, attribute: str, value: object, count: int = 1) -> None:
        if self.has(keyword, value):
            self.shape_numbers[attribute] = checked(keyword, value, count, Integral)

    def span(self, keyword: str, attribute: str, value: object) -> None:
        self.numbers(keyword, attribute, (value, value) if isinstance(value, Real) else value, 2)

    def flag(self, keyword: str, attribute: str, value: object) -> None:
        if self.has(keyword, value):
            if value not in (True, False):
                raise TypeError(f"`{keyword}` must be True or False, and is {value!r}")
            self.shape_numbers[attribute] = [bool(value)]

    def choice(self, keyword: str, attribute: str, value: object, words: Mapping[str, int]) -> None:
        if self.has(keyword, value):
            if not isinstance(value, str) or value not in words:
                raise ValueError(f"`{keyword}` must be one of {', '.join(words)}, and is {value!r}")
            self.shape_numbers[attribute] = [words[value]]

    def text(self, keyword: str, attribute: str, value: object) -> None:
        if self.has(keyword, value):
            if not isinstance(value, str):
                raise TypeError(f"`{keyword}` must be text, and is {value!r}")
            self.texts[attribute] = value

    def path(self, keyword: str, attribute: str, value: object) -> None:
        self.text(keyword, attribute, os.fspath(value) if isinstance(value, os.PathLike) else value)

    def agent(self, keyword: str, attribute: str, value: object) -> None:
        self.text(keyword, attribute, str(value) if isinstance(value, Integral) else value)

    def listed(self, keyword: str, attribute: str, value: object) -> None:
        if isinstance(value, Iterable) and not isinstance(value, str):
            items = list(value)
            if not all(isinstance(item, str | Real) for item in items):
                raise TypeError(f"`{keyword}` must hold text or numbers, and is {items!r}")
            value = ", ".join(map(str, items))
        self.text(keyword, attribute, value)

    def variables(self, keyword: str, attribute: str, value: object) -> None:
        if isinstance(value, Mapping):
            value = ", ".join(assignment(keyword, *pair) for pair in value.items())
        self.text(keyword, attribute, value)

    def costs(self, keyword: str, attribute: str, value: object) -> None:
        if isinstance(value, Mapping):
            value = ", ".join(cost(keyword, *pair) for pair in value.items())
        self.text(keyword, attribute, value)

    def route(self, keyword: str, curve: str | None) -> None:
        if self.has(keyword, curve):
            self.route_curve = _scene.shape_of(keyword, curve, "nurbsCurve")

    def plug(self, keyword: str, value: object) -> None:
        if self.has(keyword, value):
            if not isinstance(value, str):
                raise TypeError(f"`{keyword}` must be text, and is {value!r}")
            self.flags["plug"] = value

    def file(self, keyword: str, value: File | None) -> None:
        if self.has(keyword, value) and value is not None:
            self.flags["file"] = os.fspath(value)

    def link(self, keyword: str, attribute: str, node: str | None, node_type: str) -> None:
        if self.has(keyword, node):
            self.links[attribute] = _scene.shape_of(keyword, node, node_type)

    def geometry(self, keyword: str, node: str | None, node_type: str) -> None:
        if self.has(keyword, node):
            self.made_from.append(_scene.shape_of(keyword, node, node_type))

    def objects(self, keyword: str, nodes: str | Iterable[str] | None) -> None:
        if self.has(keyword, nodes) and nodes is not None:
            names = [nodes] if isinstance(nodes, str) else list(nodes)
            if not names:
                raise ValueError(f"`{keyword}` names no nodes")
            self.made_from += [_scene.single(keyword, name) for name in names]

    def vector(self, keyword: str, attribute: str, value: object) -> None:
        if self.has(keyword, value):
            self.transform_numbers[attribute] = checked(keyword, value, 3, Real)

    def heading(self, keyword: str, value: object) -> None:
        if self.has(keyword, value):
            attribute = "rotate" + _scene.up_axis().upper()
            self.transform_numbers[attribute] = checked(keyword, value, 1, Real)

    def at_most_one(self, *keywords: str) -> str | None:
        found = [keyword for keyword in keywords if keyword in self.given]
        if len(found) > 1:
            raise ValueError(f"a {self.word} takes `{found[0]}` or `{found[1]}`, and not both")
        return found[0] if found else None

    def imply(self) -> None:
        """Sets the switches that a shot file expresses by which settings it has."""
        if self.word in ("placement", "emitter", "override"):
            self.at_most_one("goal", "goal_tag")
            self.at_most_one("master", "master_agent")
            for keyword in SWITCHES:
                if keyword in self.given:
                    self.shape_numbers[SWITCHES[keyword]] = [True]
        if self.word in ("placement", "emitter"):
            implied = LAYOUTS.get(self.at_most_one(*SOURCES) or "")
            self.flags["layout"] = self.given.get("layout", implied)
            if "heading" in self.given:
                self.shape_numbers.setdefault("faceGoal", [False])
            if self.word == "emitter" and "count" in self.given:
                self.shape_numbers["useCount"] = [True]
        elif self.word == "spot" and "rate" in self.given:
            if not self.shape_numbers.setdefault("remove", [True])[0]:
                raise ValueError("only an exit has a `rate`, and `remove` is False")
            self.shape_numbers["useRate"] = [True]
        elif self.word == "ground":
            self.at_most_one("mesh", "height_map")
        elif self.word == "attribute":
            self.at_most_one("value", "plug")
        elif self.word == "shape":
            self.imply_shape()
        elif self.word == "force" and self.given.keys() & {"start", "duration"}:
            self.shape_numbers["useStart"] = [True]

    def imply_shape(self) -> None:
        form = self.at_most_one("box", "sphere", "capsule", "mesh")
        self.flags["form"] = "hull" if form == "mesh" else form
        for keyword in "parent", "at", "rotate":
            self.at_most_one("mesh", keyword)
        if self.given.keys() & {"mass", "bounce", "friction", "release", "velocity"}:
            self.shape_numbers.setdefault("free", [True])
        for keyword in self.given.keys() & {"release", "velocity"}:
            self.shape_numbers["use" + keyword.capitalize()] = [True]

    def create(self) -> str:
        self.imply()
        with _scene.one_step("polloiCreate"):
            transform, shape = _scene.call("polloiCreate", *self.made_from, **self.flags)
            for node, values in (transform, self.transform_numbers), (shape, self.shape_numbers):
                for attribute, numbers in values.items():
                    _scene.set_numbers(f"{node}.{attribute}", *numbers)
            for attribute, text in self.texts.items():
                cmds.setAttr(f"{shape}.{attribute}", text, type="string")
            for attribute, source in self.links.items():
                link(source, f"{shape}.{attribute}")
            if self.route_curve:
                _scene.call("polloiConnect", self.route_curve, shape, route=True)
        return _scene.shortest(transform)


def link(source: str, plug: str) -> None:
    if not cmds.isConnected(f"{source}.message", plug):
        cmds.connectAttr(f"{source}.message", plug, force=True)


def assignment(keyword: str, name: object, start: object) -> str:
    """One variable, as the attribute `variables` spells it."""
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"`{keyword}` has {name!r}, which is not the name of a variable")
    numbers = checked(f"{keyword}[{name!r}]", start, 1 if isinstance(start, Real) else 2, Real)
    return f"{name} = " + " to ".join(repr(number).removesuffix(".0") for number in numbers)


def cost(keyword: str, region: object, value: object) -> str:
    """One region's cost, as the attribute `costs` spells it."""
    if not isinstance(region, str) or "," in region or not region.strip():
        raise ValueError(f"`{keyword}` has {region!r}, which is not a region's name or tag")
    return f"{region} = " + repr(checked(f"{keyword}[{region!r}]", value, 1, Real)[0])


def checked(keyword: str, value: object, count: int, kind: type) -> list[float]:
    several = count > 1 and isinstance(value, Iterable) and not isinstance(value, str)
    numbers: list[Any] = list(value) if several and isinstance(value, Iterable) else [value]
    if len(numbers) != count or not all(isinstance(number, kind) for number in numbers):
        noun = "whole number" if kind is Integral else "number"
        wanted = f"a {noun}" if count == 1 else f"{count} {noun}s"
        raise TypeError(f"`{keyword}` must be {wanted}, and is {value!r}")
    if not all(map(math.isfinite, numbers)):
        raise ValueError(f"`{keyword}` must be finite, and is {value!r}")
    return [int(number) if kind is Integral else float(number) for number in numbers]
