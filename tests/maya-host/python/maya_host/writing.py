"""Saving as Maya ASCII, in the way that Maya does: short names, shown units, no defaults."""

import os
import uuid
from array import array
from collections import Counter

from . import evaluation
from .geometry import Curve, Mesh
from .graph import Node, Path, Plug, scene
from .keys import TANGENTS
from .schema import NUMERIC, SINGLE, WHOLE
from .units import ANGULAR, LINEAR

ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}
#: Maya breaks a long string into a sum of strings.
LONGEST_STRING = 2000


def quoted(text: str) -> str:
    pieces = [text[at : at + LONGEST_STRING] for at in range(0, len(text) or 1, LONGEST_STRING)]
    pieces = [f'"{piece.translate(str.maketrans(ESCAPES))}"' for piece in pieces]
    return pieces[0] if len(pieces) == 1 else "(\n\t\t" + "\n\t\t+ ".join(pieces) + ")"


def number(kind: str, value) -> str:
    if kind == "bool":
        return "yes" if value else "no"
    if kind in WHOLE:
        return str(value)
    value /= scene.units.scale(kind)
    return f"{array('f', [value])[0]:.8g}" if kind in SINGLE else f"{value:.17g}"


def numbers(kind: str, values) -> str:
    return " ".join(number(kind, value) for value in values)


def _rows(name: str, rows: list[str], kind: str = "") -> list[str]:
    """Maya writes long arrays in runs."""
    span = f"[0:{len(rows) - 1}]" if len(rows) > 1 else "[0]"
    if len(rows) <= 166:
        return [f'setAttr -s {len(rows)} ".{name}{span}"{kind}  {" ".join(rows)};'] * bool(rows)
    lines = [f'setAttr -s {len(rows)} ".{name}";']
    for at in range(0, len(rows), 166):
        run = rows[at : at + 166]
        lines.append(f'setAttr ".{name}[{at}:{at + len(run) - 1}]"{kind} {" ".join(run)};')
    return lines


def _mesh(mesh: Mesh) -> list[str]:
    edges, lines = mesh.edges, []
    colors = {corner: at for at, corner in enumerate(mesh.colors)}
    if colors:
        lines.append('setAttr ".clst[0].clsn" -type "string" "colorSet1";')
        lines += _rows("clst[0].clsp", [numbers("float", color) for color in mesh.colors.values()])
    lines += _rows("uvst[0].uvsp", [numbers("float", uv) for uv in mesh.uvs], ' -type "float2"')
    lines += _rows("vt", [numbers("floatLinear", point) for point in mesh.points])
    lines += _rows("ed", [f"{a} {b} {int(at in mesh.soft)}" for (a, b), at in edges.items()])
    faces = ""
    for at, face in enumerate(mesh.faces):
        pairs = zip(face, [*face[1:], face[0]], strict=True)
        around = (edges[a, b] if a < b else ~edges[b, a] for a, b in pairs)
        faces += f"\n\t\tf {len(face)} {numbers('long', around)}"
        if at in mesh.mapped:
            faces += f"\n\t\tmu 0 {len(face)} {numbers('long', mesh.mapped[at])}"
        painted = [colors.get((at, vertex), -1) for vertex in face]
        if max(painted) >= 0:
            faces += f"\n\t\tmc 0 {len(face)} {numbers('long', painted)}"
    count, corners = len(mesh.faces), sum(map(len, mesh.faces))
    span = f"0:{count - 1}" if count > 1 else "0"
    return [*lines, f'setAttr -s {count} -ch {corners} ".fc[{span}]" -type "polyFaces" {faces};']


def _curve(curve: Curve) -> str:
    rational = any(point[3] != 1 for point in curve.points)
    spans = len(curve.points) - curve.degree
    rows = [
        f"{curve.degree} {spans} {curve.form} {number('bool', rational)} 3",
        f"{len(curve.knots)} {numbers('double', curve.knots)}",
        str(len(curve.points)),
    ]
    for *place, weight in curve.points:
        rows.append(numbers("doubleLinear", place) + f" {number('double', weight)}" * rational)
    return "".join(f"\n\t\t{row}" for row in [*rows, ""])


def _keys(node: Node) -> list[str]:
    sides = {"kit": [key.arriving for key in node.keys], "kot": [key.leaving for key in node.keys]}
    usual = Counter(sides["kit"] or ["auto"]).most_common(1)[0][0]
    kind = node.plug("output").attribute.kind
    rows = [f"{number('time', key.ticks)} {number(kind, key.value)}" for key in node.keys]
    lines = [f'setAttr ".tan" {TANGENTS[usual]};', 'setAttr ".wgt" no;', *_rows("ktv", rows)]
    for name, tangents in sides.items():
        if others := [at for at, tangent in enumerate(tangents) if tangent != usual]:
            first, last = others[0], others[-1]
            span = f"{first}:{last}" if last > first else first
            codes = numbers("long", (TANGENTS[own] for own in tangents[first : last + 1]))
            lines.append(f'setAttr -s {len(tangents)} ".{name}[{span}]"  {codes};')
    return lines


def _values(plug: Plug) -> list[str]:
    node, attribute, name = plug.node, plug.attribute, f'".{plug.path(short=True)}"'
    if not attribute.storable or plug in node.inputs:
        return []
    if plug.is_array:
        elements = plug.elements()
        size = [f"setAttr -s {len(elements)} {name};"] * (len(elements) > 1)
        return size + [line for element in elements for line in _values(element)]
    if children := plug.children():
        lines = [line for child in children for line in _values(child)]
        if not lines or attribute.kind == "compound" or any(own in node.inputs for own in children):
            return lines
        parts = numbers(attribute.kind, evaluation.value(plug))
        return [f'setAttr {name} -type "{attribute.data_type}" {parts} ;']
    value = node.values.get(plug, attribute.default)
    if value is None or (value == attribute.default and not plug.is_element):
        return []
    if attribute.kind in NUMERIC:
        if evaluation.held(attribute, attribute.default) == value and not plug.is_element:
            return []
        return [f"setAttr {name} {number(attribute.kind, value)};"]
    if attribute.kind == "mesh":
        return [] if node.plug("inMesh") in node.inputs else _mesh(value)
    data = {
        "string": quoted,
        "matrix": lambda matrix: numbers("double", matrix),
        "nurbsCurve": _curve,
        "componentList": lambda parts: " ".join([str(len(parts)), *map(quoted, parts)]),
        "vectorArray": lambda rows: numbers("double", [len(rows), *sum(rows, ())]) + " ",
    }
    return [f'setAttr {name} -type "{attribute.kind}" {data[attribute.kind](value)};']


def _node(node: Node, under: Path) -> list[str]:
    lines = [line for own in node.kind.attributes for line in _values(Plug(node, own))]
    lines += _keys(node) if node.is_a("animCurve") else []
    lines += (f'setAttr -l on ".{plug.path(short=True)}";' for plug in node.locked)
    if node.default and not node.parents and node.name != "lightLinker1":
        heading = f"select -ne :{node.name};"
    else:
        parent = f' -p "{under.partial}"' if under else ""
        heading = f'createNode {node.kind.name}{" -s" * node.default} -n "{node.name}"{parent};'
        hidden = ['setAttr -k off ".v";'] * node.is_a("shape")
        lines = [f'rename -uid "{str(uuid.uuid4()).upper()}";', *hidden, *lines]
    return [heading, *(f"\t{line}" for line in lines)]


def _plug(plug: Plug) -> str:
    paths, name = plug.node.paths(), plug.path(short=True)
    path = paths[0]
    if plug.attribute.lineage[0].instanced:
        path = paths[min(plug.indices[0], len(paths) - 1)]
        name = name.replace(f"[{plug.indices[0]}]", "", 1)
    root = ":" * (plug.node.default and not plug.node.parents)
    return f"{root}{path.partial}.{name}"


def _connections(node: Node) -> list[str]:
    lines = []
    for target, source in sorted(node.inputs.items(), key=lambda pair: pair[0].indices):
        if node.default and source.node.default:
            continue
        if target.is_element and not target.attribute.index_matters:
            lines.append(f'connectAttr "{_plug(source)}" "{_plug(target.above())}" -na;')
        else:
            lines.append(f'connectAttr "{_plug(source)}" "{_plug(target)}";')
    return lines


def text() -> str:
    name, shown = os.path.basename(scene.file), scene.units
    lines = ["//Maya ASCII 2026 scene", f"//Name: {name}", "//Codeset: UTF-8"]
    lines.append('requires maya "2026";')
    used = {node.kind: None for node in scene.nodes if node.kind.plugin}
    for plugin in dict.fromkeys(kind.plugin for kind in used):
        kinds = "".join(f'-nodeType "{kind.name}" ' for kind in used if kind.plugin is plugin)
        lines.append(f'requires {kinds}"{plugin.name}" "{plugin.version}";')
    linear, angle = LINEAR[shown.linear][0], ANGULAR[shown.angle][0]
    lines.append(f"currentUnit -l {linear} -a {angle} -t {shown.time};")
    info = {"application": "maya"} | scene.info
    lines += (f"fileInfo {quoted(key)} {quoted(value)};" for key, value in info.items())

    written, instances = {}, []
    for path in Path().descendants():
        if path.node not in written:
            written[path.node] = path
            lines += _node(path.node, path.parent)
        elif path.parent and written[path[-2]] == path.parent:
            flags = "-s -nc -r -add" if path.node.is_a("shape") else "-nc -r -add"
            instances.append(
                f'parent {flags} "{written[path.node].full}" "{path.parent.partial}" ;'
            )
    lines += instances
    others = [node for node in scene.nodes if not node.parents]
    lines += (line for node in others if not node.default for line in _node(node, Path()))
    frames = (number("time", ticks) for ticks in scene.playback.values())
    script = "playbackOptions -min {} -max {} -ast {} -aet {} ".format(*frames)
    lines.append('createNode script -n "sceneConfigurationScriptNode";')
    lines += [f'\tsetAttr ".b" -type "string" {quoted(script)};', '\tsetAttr ".st" 6;']
    lines += (line for node in others if node.default for line in _node(node, Path()))
    lines += (line for node in scene.nodes for line in _connections(node))
    return "\n".join([*lines, f"// End of {name}", ""])
