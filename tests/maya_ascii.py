"""Evaluates a baked Maya ASCII scene by the rules in Autodesk's reference. It is not Maya.

Matrices are for row vectors, as Maya's are. Results are in metres, in the scene's own axes.
"""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

ORDERS = ["xyz", "yzx", "zxy", "xzy", "yxz", "zyx"]
LINEAR, STEP = 2, 5
METRES = 0.01


@dataclass
class Node:
    kind: str
    parent: str | None = None
    attributes: dict[str, list[str]] = field(default_factory=dict)


def turn(axis: int, degrees: np.ndarray) -> np.ndarray:
    matrices = np.tile(np.eye(4), (len(degrees), 1, 1))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices[:, first, first] = matrices[:, second, second] = np.cos(np.radians(degrees))
    matrices[:, first, second] = np.sin(np.radians(degrees))
    matrices[:, second, first] = -np.sin(np.radians(degrees))
    return matrices


class Scene:
    """Refuses a name used twice or before its node exists, and a plug with two inputs."""

    def __init__(self, path: Path) -> None:
        self.nodes: dict[str, Node] = {}
        self.inputs: dict[str, str] = {}
        self.members: dict[str, list[str]] = {}
        node = None
        for statement in re.sub(r"(?m)^//.*", "", path.read_text()).split(";")[:-1]:
            quoted = statement.rfind('"') + 1
            command, *words = shlex.split(statement[:quoted]) + statement[quoted:].split()
            flags = dict(zip(words, words[1:], strict=False))
            if command == "createNode":
                assert flags["-n"] not in self.nodes
                assert "-p" not in flags or flags["-p"] in self.nodes
                node = self.nodes[flags["-n"]] = Node(words[0], flags.get("-p"))
            elif command == "select":
                node = self.nodes.setdefault(words[-1], Node("default"))
            elif command == "setAttr":
                at = next(at for at, word in enumerate(words) if word.startswith("."))
                values = words[at + 3 :] if "-type" in flags else words[at + 1 :]
                node.attributes[re.sub(r"\[0:\d+\]", "", words[at][1:])] = values
            elif command == "connectAttr":
                self._connect(*words)
            elif command == "currentUnit":
                assert (flags["-l"], flags["-a"]) == ("centimeter", "degree")
                self.time_unit = flags["-t"]
            else:
                assert command in ("requires", "fileInfo", "relationship")

    def _connect(self, source: str, target: str, *next_available: str) -> None:
        for plug in (source, target):
            assert plug.startswith(":") or plug.split(".")[0] in self.nodes, plug
        if next_available:
            self.members.setdefault(target, []).append(source)
        else:
            assert target not in self.inputs, target
            self.inputs[target] = source

    def numbers(self, node: str, attribute: str, default: list[float] | None = None) -> np.ndarray:
        return np.array(self.nodes[node].attributes.get(attribute, default), float)

    def named(self, kind: str) -> list[str]:
        return [name for name, node in self.nodes.items() if node.kind.startswith(kind)]

    def source(self, plug: str) -> str | None:
        return self.inputs[plug].split(".")[0] if plug in self.inputs else None

    def keys(self, curve: str) -> np.ndarray:
        """Rows of frame and value."""
        return self.numbers(curve, "ktv").reshape(-1, 2)

    def value(self, plug: str, frames: np.ndarray, constant: float) -> np.ndarray:
        curve = self.source(plug)
        if curve is None:
            return np.full(len(frames), constant)
        times, values = self.keys(curve).T
        assert (np.diff(times) > 0).all() and self.numbers(curve, "tan") == LINEAR
        if (self.numbers(curve, "kot", [LINEAR]) == STEP).all():
            return values[np.searchsorted(times, frames, "right") - 1]
        return np.interp(frames, times, values)

    def world(self, name: str, frames: np.ndarray) -> np.ndarray:
        node, matrices = self.nodes[name], np.eye(4)
        translate, rotate = (self.numbers(name, vector, [0, 0, 0]) for vector in "tr")
        for letter in ORDERS[int(self.numbers(name, "ro", [0])[0])]:
            axis = "xyz".index(letter)
            matrices = matrices @ turn(axis, self.value(f"{name}.r{letter}", frames, rotate[axis]))
        for axis, degrees in enumerate(self.numbers(name, "jo", [0, 0, 0])):
            matrices = matrices @ turn(axis, np.array([degrees]))
        matrices = np.diag([*self.numbers(name, "s", [1, 1, 1]), 1]) @ matrices
        for axis, letter in enumerate("xyz"):
            matrices[:, 3, axis] = self.value(f"{name}.t{letter}", frames, translate[axis])
        inherits = node.parent and node.attributes.get("it") != ["no"]
        return matrices @ self.world(node.parent, frames) if inherits else matrices

    def joints(self, agent: int, names: list[str], frames: np.ndarray) -> np.ndarray:
        """[frame, joint, 3]"""
        places = [self.world(f"agent{agent}_{name}", frames)[:, 3, :3] for name in names]
        return np.stack(places, 1) * METRES

    def visible(self, agent: int, frames: np.ndarray) -> np.ndarray:
        shown = self.nodes[f"agent{agent}"].attributes.get("v") != ["no"]
        return self.value(f"agent{agent}.v", frames, shown) > 0

    def camera(self, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its world matrices, and its focal lengths in widths of the picture."""
        (shape,) = self.named("camera")
        matrices = self.world(self.nodes[shape].parent, frames)
        matrices[:, 3, :3] *= METRES
        millimetres = self.value(f"{shape}.fl", frames, self.numbers(shape, "fl")[0])
        return matrices, millimetres / (25.4 * self.numbers(shape, "cap")[0])

    def history(self, shape: str) -> list[str]:
        """The nodes that a mesh's geometry comes through, ending with the mesh that holds it."""
        plugs = {"mesh": "i", "skinCluster": "ip[0].ig", "groupParts": "ig"}
        source = self.source(f"{shape}.{plugs[self.nodes[shape].kind]}")
        return [shape] + (self.history(source) if source else [])

    def _faces(self, shape: str, opening: str) -> np.ndarray:
        text = " ".join(self.nodes[shape].attributes["fc"])
        return np.array(re.findall(rf"{opening} (\S+) (\S+) (\S+)", text), int)

    def uvs(self, shape: str) -> np.ndarray:
        """[triangle, corner, 2]"""
        return self.numbers(shape, "uvst[0].uvsp").reshape(-1, 2)[self._faces(shape, "mu 0 3")]

    def triangles(self, shape: str) -> np.ndarray:
        edges = self.numbers(shape, "ed").reshape(-1, 3)[:, :2].astype(int)
        faces = self._faces(shape, "f 3")
        ends = np.where(faces[..., None] >= 0, edges[faces], edges[~faces][..., ::-1])
        assert (ends[..., 1] == np.roll(ends[..., 0], -1, 1)).all(), "edges must join up"
        return ends[..., 0]

    def points(self, shape: str, frame: float) -> np.ndarray:
        """A mesh's points in the world, skinned if it has a cluster."""
        history, frames = self.history(shape), np.array([frame])
        points = self.numbers(history[-1], "vt").reshape(-1, 3)
        points = np.c_[points, np.ones(len(points))]
        for skin in (node for node in history if self.nodes[node].kind == "skinCluster"):
            matrices = []
            while joint := self.source(f"{skin}.ma[{len(matrices)}]"):
                unbind = self.numbers(skin, f"pm[{len(matrices)}]").reshape(4, 4)
                matrices.append(unbind @ self.world(joint, frames)[0])
            weights, words = (
                np.zeros((len(points), len(matrices))),
                iter(self.numbers(skin, "wl.w")),
            )
            for row in weights:
                for _ in range(int(next(words))):
                    joint = int(next(words))
                    row[joint] = next(words)
            assert next(words, None) is None
            points = np.einsum("pj,pa,jab->pb", weights, points, np.array(matrices))
        return (points @ self.world(self.nodes[shape].parent, frames)[0])[:, :3] * METRES
