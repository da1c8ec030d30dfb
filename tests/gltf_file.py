"""A glTF reader written from the specification, which shares nothing with Polloi's."""

import json
import struct
from pathlib import Path

import numpy as np

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def matrix(translation, rotation, scale) -> np.ndarray:
    x, y, z, w = np.array(rotation) / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    result = np.eye(4)
    result[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    result[:3, 3] = translation
    return result


class Gltf:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            self.json, self.buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        else:
            self.json = json.loads(data)
            self.buffer = (path.parent / self.json["buffers"][0]["uri"]).read_bytes()
        self.nodes = self.json["nodes"]
        self.names = [node.get("name") for node in self.nodes]
        self.parents = {
            child: at for at, node in enumerate(self.nodes) for child in node.get("children", [])
        }

    def numbers(self, index: int) -> np.ndarray:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.buffer, start, strides)

    def _value(self, sampler: dict, turns: bool, time: float) -> np.ndarray:
        times, values = self.numbers(sampler["input"])[:, 0], self.numbers(sampler["output"])
        after = np.searchsorted(times, time + 1e-5)
        if after in (0, len(times)) or sampler.get("interpolation") == "STEP":
            return values[max(after - 1, 0)]
        assert sampler.get("interpolation", "LINEAR") == "LINEAR"
        part = (time - times[after - 1]) / (times[after] - times[after - 1])
        one, other = values[after - 1 : after + 1].astype(float)
        if turns:
            other *= np.copysign(1, one @ other)
            angle = np.arccos(min(one @ other, 1 - 1e-12))
            return one * np.sin((1 - part) * angle) + other * np.sin(part * angle)
        return one + (other - one) * part

    def world(self, time: float, animation: int = 0) -> np.ndarray:
        """[node, 4, 4]"""
        parts = [{name: node.get(name, rest) for name, rest in REST.items()} for node in self.nodes]
        playing = self.json["animations"][animation]
        for channel in playing["channels"]:
            node, path = channel["target"]["node"], channel["target"]["path"]
            sampler = playing["samplers"][channel["sampler"]]
            parts[node][path] = self._value(sampler, path == "rotation", time)
        found: dict[int | None, np.ndarray] = {None: np.eye(4)}

        def placed(node: int | None) -> np.ndarray:
            if node not in found:
                found[node] = placed(self.parents.get(node)) @ matrix(**parts[node])
            return found[node]

        return np.array([placed(node) for node in range(len(self.nodes))])

    def below(self, name: str) -> dict[str, int]:
        """The nodes under one, by name."""
        found, waiting = {}, [self.names.index(name)]
        while waiting:
            children = self.nodes[waiting.pop()].get("children", [])
            found |= {self.names[child]: child for child in children}
            waiting += children
        return found

    def points(self, node: int, world: np.ndarray) -> np.ndarray:
        """The points of a node's triangles in the world, skinned if it has a skin."""
        parts = []
        for primitive in self.json["meshes"][self.nodes[node]["mesh"]]["primitives"]:
            used = np.unique(self.numbers(primitive["indices"]))
            read = {name: self.numbers(at)[used] for name, at in primitive["attributes"].items()}
            matrices = world[node]
            if "skin" in self.nodes[node]:
                skin = self.json["skins"][self.nodes[node]["skin"]]
                binds = self.numbers(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                joints = (world[skin["joints"]] @ binds.transpose(0, 2, 1))[read["JOINTS_0"]]
                matrices = np.einsum("pj,pjab->pab", read["WEIGHTS_0"], joints)
            points = np.pad(read["POSITION"], ((0, 0), (0, 1)), constant_values=1)
            parts.append((matrices @ points[..., None])[:, :3, 0])
        return np.concatenate(parts)
