"""Shapes under new transforms, and what they evaluate to."""

import re

from .. import edits, evaluation
from ..errors import Failure, require
from ..geometry import Curve
from ..graph import Node, Plug, scene
from ..history import command
from ..session import session
from . import naming
from .attributes import set_numbers
from .nodes import shape_name


def _shape(kind: str, name: str) -> tuple[Node, Node]:
    transform = edits.create("transform", name)
    shape = edits.create(kind, shape_name(transform), transform)
    edits.select(transform.paths())
    return transform, shape


def _inside(point) -> tuple:
    return tuple(part * scene.units.scale("doubleLinear") for part in point)


def _primitive(kind: str, name: str, history: bool, axis, settings: dict) -> list[str]:
    transform, shape = _shape("mesh", name)
    maker = edits.create(kind)
    for attribute, number in settings.items():
        set_numbers(maker.plug(attribute), [number])
    axis = axis or ((0, 0, 1) if session.up == "z" else (0, 1, 0))
    for child, part in zip(maker.plug("axis").children(), axis, strict=True):
        edits.store(child, part)
    edits.connect(shape.plug("iog"), edits.next_free(scene.plug(":initialShadingGroup.dsm")))
    if history:
        edits.connect(maker.plug("output"), shape.plug("inMesh"))
        return [naming.name(transform), maker.name]
    edits.store(shape.plug("cachedInMesh"), evaluation.get(maker, "output"))
    edits.delete(maker)
    return [naming.name(transform)]


@command
def polyPlane(
    *,
    name="pPlane#",
    width=1,
    height=1,
    subdivisionsX=10,
    subdivisionsY=10,
    subdivisionsWidth=None,
    subdivisionsHeight=None,
    axis=None,
    constructionHistory=True,
):
    columns, rows = subdivisionsWidth or subdivisionsX, subdivisionsHeight or subdivisionsY
    settings = {"w": width, "h": height, "sw": columns, "sh": rows}
    return _primitive("polyPlane", name, constructionHistory, axis, settings)


@command
def polyCube(*, name="pCube#", width=1, height=1, depth=1, axis=None, constructionHistory=True):
    settings = {"w": width, "h": height, "d": depth, "cuv": 4}
    return _primitive("polyCube", name, constructionHistory, axis, settings)


@command
def polyColorPerVertex(*objects, colorRGB, colorDisplayOption=False):
    """Of whole meshes, or of vertices such as `floor.vtx[2:5]`. It adds to history, if any."""
    for name in naming.flat(objects):
        match = re.fullmatch(r"([^.]+)(?:\.vtx\[(?:\*|(\d+)(?::(\d+))?)\])?", name)
        shape = naming.paths([match[1]])[0].shapes()[0].node
        vertices = range(len(evaluation.shape_geometry(shape).points))
        if match[2]:
            vertices = vertices[int(match[2]) : int(match[3] or match[2]) + 1]
        edits.store(shape.plug("currentColorSet"), "colorSet1")
        edits.store(shape.plug("displayColors"), colorDisplayOption)
        source = shape.inputs.get(shape.plug("inMesh"))
        if not source:
            mesh = evaluation.get(shape, "cachedInMesh")
            edits.store(shape.plug("ci"), mesh.painted(dict.fromkeys(vertices, colorRGB)))
            continue
        painter = source.node
        if not painter.is_a("polyColorPerVertex"):
            painter = edits.create("polyColorPerVertex")
            edits.disconnect(shape.plug("inMesh"))
            edits.connect(source, painter.plug("inputPolymesh"))
            edits.connect(painter.plug("output"), shape.plug("inMesh"))
        for vertex in vertices:
            set_numbers(painter.plug(f"vclr[{vertex}].vrgb"), colorRGB)


@command
def curve(*, point, degree=3, knot=None, periodic=False, name=""):
    spans = len(point) - degree
    if spans < 1 or (knot and len(knot) != spans + 2 * degree - 1):
        raise Failure("curve: The numbers of points and knots do not suit the degree.")
    if periodic and (not knot or list(point[:degree]) != list(point[-degree:])):
        raise Failure("curve: A periodic curve needs knots, and to repeat its first points.")
    knots = knot or [0] * (degree - 1) + list(range(spans + 1)) + [spans] * (degree - 1)
    transform, shape = _shape("nurbsCurve", "curve#")
    edits.rename(transform, name or ":" + transform.name)
    points = [(*_inside(own), 1.0) for own in point]
    edits.store(shape.plug("cached"), Curve(degree, 2 * periodic, list(map(float, knots)), points))
    return naming.name(transform)


@command
def particle(*, position=(), name="particle#"):
    transform, shape = _shape("particle", name)
    edits.store(shape.plug("position0"), list(map(_inside, position)))
    return [naming.name(transform), naming.name(shape)]


@command
def camera(*, name="", focalLength=35, position=(0, 0, 0), rotation=(0, 0, 0)):
    """Maya numbers the name that it is given."""
    transform, shape = _shape("camera", (name or "camera") + "#")
    set_numbers(shape.plug("focalLength"), [focalLength])
    set_numbers(transform.plug("translate"), position)
    set_numbers(transform.plug("rotate"), rotation)
    return [naming.name(transform), naming.name(shape)]


@command
def spaceLocator(*, name="locator#", position=(0, 0, 0)):
    transform, shape = _shape("locator", name)
    set_numbers(shape.plug("localPosition"), position)
    return [naming.name(transform)]


@command
def exactWorldBoundingBox(name):
    """Of one mesh, as its history leaves it."""
    path = naming.paths([name])[0].shapes()[0]
    points = evaluation.shape_geometry(path.node).moved(evaluation.world_matrix(path)).points
    axes = list(zip(*points, strict=True))
    if not axes:
        return [1e20] * 3 + [-1e20] * 3
    return [pick(axis) / scene.units.scale("doubleLinear") for pick in (min, max) for axis in axes]


@command
def polyEvaluate(name, *, face):
    return len(evaluation.shape_geometry(naming.paths([name])[0].shapes()[0].node).faces)


def grouped(group: Plug) -> list[str]:
    """The components that a mesh's history gives to one of its object groups."""
    node, wanted = group.node, evaluation.get(group.node, f"{group.path()}.gid")
    while source := node.inputs.get(node.plug("i" if node.is_a("mesh") else _input(node))):
        node = source.node
        if node.is_a("groupParts") and evaluation.get(node, "groupId") == wanted:
            return evaluation.get(node, "inputComponents") or []
    return evaluation.get(group.node, f"{group.path()}.gcl") or []


def _input(node: Node) -> str:
    require(node.is_a("skinCluster") or node.is_a("groupParts"), f"{node.name} carries no groups")
    return "ip[0].ig" if node.is_a("skinCluster") else "ig"


@command
def sets(name, *, query):
    """Its DAG members. Components are named by their transform, as Maya names them."""
    node, members = naming.paths([name])[0].node, []
    for member in filter(None, map(node.inputs.get, node.plug("dsm").elements())):
        path = member.node.paths()[member.indices[0]]
        if member.attribute.long == "objectGroups":
            members += (f"{path.parent.partial}.{part}" for part in grouped(member))
        else:
            members.append(path.partial)
    return members or None
