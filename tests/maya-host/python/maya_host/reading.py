"""Opening and importing what the stand-in and Polloi write. Anything else is an error."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from . import edits, plugins, units
from .commands.attributes import set_numbers, set_typed
from .errors import Failure
from .geometry import Curve, Mesh
from .graph import Node, scene
from .keys import TANGENTS, Key

TOKEN = re.compile(r'//[^\n]*|"((?:[^"\\]|\\.)*)"|([;()+]|[^\s;()"]+)')
WORDS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
TANGENT_NAMES = {code: name for name, code in TANGENTS.items()}
#: The flags that take a value, by command.
VALUED = {
    "createNode": "-n -p",
    "setAttr": "-s -ch -k -l -cb -type",
    "requires": "-nodeType -dataType",
    "currentUnit": "-l -a -t",
    "rename": "-uid",
    "playbackOptions": "-min -max -ast -aet",
}
UV_SET = {"uvst[0].uvsp": 2, "uvst[0].uvsn": 1, "cuvs": 1}
#: Attributes that are gathered, to become a mesh or keys, and the numbers in each element.
GATHERED = {
    "mesh": {"vt": 3, "ed": 3, "clst[0].clsp": 4, "clst[0].clsn": 1, "fc": 0} | UV_SET,
    "animCurve": {"ktv": 2, "kit": 1, "kot": 1, "tan": 1, "wgt": 1},
}


def _word(word: str):
    if re.match(r"[-+]?[\d.]", word):
        return int(word) if word.lstrip("+-").isdigit() else float(word)
    return WORDS.get(word, word)


def statements(text: str):
    """Each one's command, flags and arguments."""
    command, flags, arguments, flag, adding = None, {}, [], None, False
    for match in TOKEN.finditer(text):
        string, word = match.groups()
        if string is not None:
            escapes = {"n": "\n", "t": "\t", "r": "\r"}
            string = re.sub(r"\\(.)", lambda own, table=escapes: table.get(own[1], own[1]), string)
        if word == ";":
            if command:
                yield command, flags, arguments
            command, flags, arguments = None, {}, []
        elif word in ("(", ")", "+") or (word is None and string is None):
            adding = word == "+"
        elif not command:
            command = word
        elif word and re.match("-[a-z]", word):
            flags[word] = True
            flag = word if word in VALUED.get(command, "").split() else None
        elif flag:
            flags[flag], flag = _word(word) if word else string, None
        elif adding:
            arguments[-1], adding = arguments[-1] + string, False
        else:
            arguments.append(_word(word) if word else string)


class Reader:
    def __init__(self, opening: bool, namespace: str | None = None) -> None:
        self.opening, self.prefix = opening, f"{namespace.lstrip(':')}:" if namespace else ""
        self.node: Node | None = None
        #: What the file calls each node, and what it is called here.
        self.made: dict[str, list[Node]] = {}
        self.gathered: dict[Node, dict[str, dict]] = {}

    def read(self, path: Path) -> None:
        shown, scene.units = scene.units, units.Units()
        try:
            for command, flags, arguments in statements(path.read_text(encoding="utf-8")):
                if not hasattr(self, f"_{command}"):
                    raise Failure(f"{path}: the stand-in does not read `{command}`")
                getattr(self, f"_{command}")(flags, *arguments)
            for node, parts in self.gathered.items():
                (self._finish_mesh if node.is_a("mesh") else self._finish_keys)(node, parts)
            for node in self.made.get("sceneConfigurationScriptNode", []):
                self._configure(node)
        finally:
            scene.units = scene.units if self.opening else shown

    def _configure(self, script: Node) -> None:
        ((_, flags, _),) = statements(script.values[script.plug("before")] + ";")
        if self.opening:
            frames = [flags[flag] for flag in VALUED["playbackOptions"].split()]
            scene.playback = dict(zip(scene.playback, map(scene.units.ticks, frames), strict=True))
        edits.delete(script)

    def _path(self, name: str):
        parts = name.split("|")
        if name.startswith(":") or parts[-1] not in self.made:
            return scene.one(name)
        found = [
            path
            for node in self.made[parts[-1]]
            for path in node.paths()
            if (len(path) == len(parts) - 1 if not parts[0] else len(path) >= len(parts))
            and all(
                own in self.made.get(part, ())
                for own, part in zip(path[::-1], parts[::-1], strict=False)
            )
        ]
        if len({path.node for path in found}) != 1:
            raise Failure(f"No one object matches name: {name}")
        return found[0]

    def _plug(self, text: str):
        name, _, attribute = text.partition(".")
        path = self._path(name)
        return path.node.plug(attribute, path.instance)

    def _requires(self, flags, name, version):
        if name != "maya" and not plugins.named(name):
            plugins.load(name)

    def _currentUnit(self, flags):
        scene.units.linear = units.short_name(units.LINEAR, flags["-l"])
        scene.units.angle = units.short_name(units.ANGULAR, flags["-a"])
        scene.units.time = flags["-t"]

    def _fileInfo(self, flags, key, value):
        if self.opening:
            scene.info[key] = value

    def _createNode(self, flags, kind):
        name = flags["-n"]
        if "-s" in flags and scene.find(name):
            self.node = scene.one(name).node
        else:
            spaces = (self.prefix + name).split(":")[:-1]
            scene.namespaces |= {":".join(spaces[: at + 1]) for at in range(len(spaces))}
            parent = self._path(flags["-p"]).node if "-p" in flags else None
            self.node = edits.create(kind, f":{self.prefix}{name}", parent)
        self.made.setdefault(name, []).append(self.node)

    def _rename(self, flags):
        """Nodes have no unique ids here."""

    def _select(self, flags, name):
        self.node = self._path(name).node

    def _parent(self, flags, child, parent):
        edits.link(self._path(child).node, self._path(parent).node)

    def _connectAttr(self, flags, source, target):
        target = self._plug(target)
        if "-na" in flags and target.attribute.index_matters:
            raise Failure(f"'{target}' is not an array whose indices do not matter.")
        edits.connect(self._plug(source), edits.next_free(target) if "-na" in flags else target)

    def _relationship(self, flags, kind, linker, *plugs):
        linker = self._path(linker).node
        lit, light = edits.next_free(linker.plug(kind)).children()[::-1]
        for source, target in zip(plugs, (lit, light), strict=True):
            edits.connect(self._plug(source), target)

    def _setAttr(self, flags, name, *values):
        owner, _, name = name.partition(".")
        node, kind = self._path(owner).node if owner else self.node, flags.get("-type")
        if node.default and not self.opening:
            return
        stem, first, last, rest = re.fullmatch(r"(.*?)(?:\[(\d+):(\d+)\](.*))?", name).groups()
        base, index = re.fullmatch(r"(.*?)(?:\[(\d+)\])?", stem).groups()
        for family, widths in GATHERED.items():
            if node.is_a(family) and base in widths:
                rows = self.gathered.setdefault(node, {}).setdefault(base, {})
                width = widths[base] or len(values) or 1
                for at in range(0, len(values), width):
                    rows[int(first or index or 0) + at // width] = values[at : at + width]
                return
        if first:
            self._set_range(node, stem, range(int(first), int(last) + 1), rest, values)
            return
        plug = node.plug(name)
        if kind == "nurbsCurve" == plug.attribute.kind:
            edits.set_value(plug, self._curve(iter(values)))
        elif values:
            set_typed(plug, kind, list(values))
        if flags.get("-l"):
            node.locked |= {plug}

    def _set_range(self, node, stem, indices, rest, values) -> None:
        words, width = iter(values), len(values) // len(indices)
        for index in indices:
            plug = node.plug(f"{stem}[{index}]{rest}")
            if not plug.is_array:
                set_numbers(plug, list(islice(words, width)))
                continue
            # A sparse array is a count, and then each index with its value.
            for _ in range(next(words)):
                set_numbers(plug.element(next(words)), [next(words)])
        if next(words, None) is not None:
            raise Failure(f"setAttr: Too much data for {node.name}.{stem}")

    def _curve(self, words) -> Curve:
        degree, spans, form, rational, size = islice(words, 5)
        knots, points = [float(next(words)) for _ in range(next(words))], []
        for _ in range(next(words)):
            place = [next(words) * scene.units.scale("doubleLinear") for _ in range(size)]
            points.append((*[*place, 0.0][:3], next(words) if rational else 1.0))
        if (len(points), len(knots)) != (spans + degree, spans + 2 * degree - 1):
            raise Failure("setAttr: The numbers of points and knots do not suit the degree.")
        return Curve(degree, form, knots, points)

    def _finish_mesh(self, node: Node, parts: dict) -> None:
        scale, edges, faces, colors = scene.units.scale("floatLinear"), parts["ed"], [], {}
        uvs, mapped = list(parts.get("uvst[0].uvsp", {}).values()), {}
        words = iter(word for run in parts["fc"].values() for word in run)
        for word in words:
            if word != "f":
                next(words)
            own = list(islice(words, next(words)))
            if word == "f":
                ends = [edges[at][:2] if at >= 0 else edges[~at][1::-1] for at in own]
                if [end for _, end in ends] != [start for start, _ in ends[1:] + ends[:1]]:
                    raise Failure(f"The edges of a face of {node.name} do not join up.")
                faces.append([start for start, _ in ends])
            elif word == "mu":
                mapped[len(faces) - 1] = own
            elif word == "mc":
                painted = (
                    (vertex, at) for vertex, at in zip(faces[-1], own, strict=True) if at >= 0
                )
                colors |= {(len(faces) - 1, own): parts["clst[0].clsp"][at] for own, at in painted}
        points = [tuple(part * scale for part in point) for point in parts["vt"].values()]
        mesh = Mesh(points, faces, colors, uvs=uvs, mapped=mapped)
        numbers = mesh.edges
        soft = set(numbers[min(a, b), max(a, b)] for a, b, smooth in edges.values() if smooth)
        edits.store(node.plug("cachedInMesh"), replace(mesh, soft=soft))

    def _finish_keys(self, node: Node, parts: dict) -> None:
        scale, usual = scene.units.scale(node.plug("output").attribute.kind), parts["tan"][0]

        def key(at, frame, value):
            sides = (
                TANGENT_NAMES[parts.get(side, {}).get(at, usual)[0]] for side in ("kit", "kot")
            )
            return Key(scene.units.ticks(frame), value * scale, *sides)

        edits.set_keys(node, [key(at, *row) for at, row in parts.get("ktv", {}).items()])
