"""What a plug holds. Maya's own nodes are computed at each asking, and a plug-in's when dirty."""

import math
from array import array
from contextlib import contextmanager
from dataclasses import replace

from . import geometry, keys, matrices
from .errors import Failure, require
from .graph import Node, Path, Plug, scene
from .matrices import product, rotation, scaling, translation
from .schema import NUMERIC, SINGLE, WHOLE, Attribute

#: The current context's time in ticks, or None in the normal context.
context: int | None = None


@contextmanager
def at_time(ticks: int | None):
    global context
    before, context = context, ticks
    try:
        yield
    finally:
        context = before


def now() -> int:
    return scene.named["time1"][0].values.get(scene.clock, 0) if context is None else context


def held(attribute: Attribute, number):
    """A number as an attribute of this kind holds it."""
    if attribute.kind == "bool":
        return bool(number)
    if attribute.kind in WHOLE or attribute.kind == "time":
        return round(number)
    return array("f", [number])[0] if attribute.kind in SINGLE else float(number)


def source(plug: Plug) -> Plug | None:
    """What drives it, through a connection to itself or to its parent."""
    found, parent = plug.node.inputs.get(plug), plug.attribute.parent
    if found or not parent or parent.kind == "compound":
        return found
    above = plug.node.inputs.get(plug.above())
    return above and above.children()[parent.children.index(plug.attribute)]


def value(plug: Plug):
    node, attribute = plug.node, plug.attribute
    if plug.is_array or attribute.kind in ("message", "any"):
        raise Failure(f"{plug} has no value of its own")
    if attribute.children:
        return tuple(map(value, plug.children()))
    if driver := source(plug):
        found = scene.unkeyed[plug] if context is None and plug in scene.unkeyed else value(driver)
    elif node.user and any(attribute in own.affects for own in attribute.owner.attributes):
        found = node.user.computed(plug)
    elif not attribute.writable and not attribute.owner.plugin:
        found = _computed(plug)
    elif node.kind.name == "time":
        found = now()
    else:
        found = node.values.get(plug, attribute.default)
    return held(attribute, found) if attribute.kind in NUMERIC else found


def get(node: Node, name: str):
    attribute = node.kind.names.get(name)
    return value(Plug(node, attribute) if attribute else node.plug(name))


def local_matrix(node: Node):
    if not node.is_a("transform"):
        return matrices.IDENTITY
    scale, move = scaling(get(node, "s")), translation(get(node, "t"))
    turn = product(rotation(get(node, "ra")), rotation(get(node, "r"), get(node, "ro")))
    if node.is_a("joint"):
        undone = [1 / part for part in get(node, "is")] if get(node, "ssc") else (1.0, 1.0, 1.0)
        return product(scale, turn, rotation(get(node, "jo")), scaling(undone), move)

    def about(matrix, pivot: str):
        at = get(node, pivot)
        shift = translation(get(node, pivot + "t"))
        return product(translation(at, -1), matrix, translation(at), shift)

    return product(about(scale, "sp"), about(turn, "rp"), move)


def parent_matrix(path: Path):
    if not path.node.is_a("transform"):
        return world_matrix(path.parent)
    above = world_matrix(path.parent) if get(path.node, "it") else matrices.IDENTITY
    return product(get(path.node, "opm"), above)


def world_matrix(path: Path):
    return product(local_matrix(path.node), parent_matrix(path)) if path else matrices.IDENTITY


def shape_geometry(node: Node):
    """In the shape's own space."""
    if node.is_a("nurbsCurve"):
        return get(node, "create") or _bent(node, get(node, "cached"))
    mesh = get(node, "inMesh") or get(node, "cachedInMesh") or geometry.Mesh()
    points = list(mesh.points)
    for tweak in node.plug("pnts").elements():
        if (at := tweak.indices[0]) < len(points):
            points[at] = matrices.apply(points[at], translation(value(tweak)))
    return replace(mesh, points=[tuple(array("f", point)) for point in points])


def _bent(node: Node, curve: geometry.Curve | None):
    """With no history, what drives a control point gives its place, and not an offset."""
    if curve is None:
        return None
    points = [list(point) for point in curve.points]
    for element in node.plug("controlPoints").elements():
        for axis, part in enumerate(element.children()):
            if source(part):
                points[element.indices[0]][axis] = value(part)
    return replace(curve, points=[tuple(point) for point in points])


def _computed(plug: Plug):
    node, name = plug.node, plug.attribute.lineage[0].long
    if plug.attribute.instanced:
        if plug.indices[0] >= len(node.paths()):
            raise Failure(f"{plug} is of no instance")
        path = node.paths()[plug.indices[0]]
        if name == "parentMatrix":
            return parent_matrix(path)
        if name == "parentInverseMatrix":
            return matrices.inverse(parent_matrix(path))
        matrix = world_matrix(path)
        if name == "worldInverseMatrix":
            return matrices.inverse(matrix)
        return matrix if name == "worldMatrix" else shape_geometry(node).moved(matrix)
    if name == "matrix":
        return local_matrix(node)
    if node.is_a("shape"):
        return shape_geometry(node)
    if node.is_a("animCurve"):
        return keys.evaluate(node.keys, get(node, "i") if node.inputs else now())
    found = _OUTPUTS[node.kind.name](node)
    parent = plug.attribute.parent
    return found[parent.children.index(plug.attribute)] if parent else found


def _upright(node: Node, mesh: geometry.Mesh) -> geometry.Mesh:
    x, y, z = get(node, "axis")
    require(x == 0 and min(y, z) == 0 < max(y, z), "the stand-in's primitives stand on Y or Z")
    return replace(mesh, points=[(x, -z, y) for x, y, z in mesh.points]) if z else mesh


def _painted(node: Node) -> geometry.Mesh:
    colors = {own.indices[0]: value(own)[0] for own in node.plug("vertexColor").elements()}
    return get(node, "inputPolymesh").painted(colors)


def _skinned(node: Node) -> geometry.Mesh:
    mesh, bound, points = get(node, "ip[0].ig"), get(node, "geomMatrix"), []
    unbound = matrices.inverse(bound)
    joints = {
        at: product(bound, get(node, f"pm[{at}]"), get(node, f"ma[{at}]"), unbound)
        for at in node.elements.get(node.plug("matrix"), ())
    }
    for vertex, point in enumerate(mesh.points):
        weights = {own.indices[1]: value(own) for own in node.plug(f"wl[{vertex}].w").elements()}
        require(weights.keys() <= joints.keys(), f"{node.name} weights an influence that it lacks")
        pulls = [
            [weight * part for part in matrices.apply(point, joints[at])]
            for at, weight in weights.items()
        ]
        points.append(tuple(math.fsum(pull[axis] for pull in pulls) for axis in range(3)))
    return replace(mesh, points=points)


def _constrained(node: Node):
    targets = [value(target) for target in node.plug("target").elements()]
    total = sum(weight for *_, weight in targets) or 1.0
    mean = [
        sum(matrices.apply(at, matrix)[axis] * weight for at, matrix, weight in targets) / total
        for axis in range(3)
    ]
    return matrices.apply(mean, product(get(node, "cpim"), translation(get(node, "offset"))))


_OUTPUTS = {
    # It has no targets.
    "blendShape": lambda node: get(node, "ip[0].ig"),
    "polyPlane": lambda node: _upright(
        node, geometry.plane(*(get(node, name) for name in ("w", "h", "sw", "sh")))
    ),
    "polyCube": lambda node: _upright(node, geometry.cube(*(get(node, name) for name in "whd"))),
    "polyColorPerVertex": _painted,
    "skinCluster": _skinned,
    "groupParts": lambda node: get(node, "inputGeometry"),
    "groupId": lambda node: list(scene.nodes).index(node),
    "lambert": lambda node: get(node, "color"),
    "file": lambda node: get(node, "colorGain"),
    "multMatrix": lambda node: product(*map(value, node.plug("matrixIn").elements())),
    "pointConstraint": _constrained,
}


def dirty(*plugs: Plug) -> None:
    """Tells every plug-in node that depends on these plugs."""
    pending, seen = list(plugs), set()
    while pending:
        plug = pending.pop()
        node, top = plug.node, plug.attribute.lineage[0]
        if (node, top) in seen:
            continue
        seen.add((node, top))
        node.clean.discard(top)
        for own, targets in node.outputs.items():
            if own.attribute.lineage[0] is top and top.kind != "message":
                pending += (target for target in targets if target.attribute.kind != "message")
        if top.owner.plugin:
            pending += (Plug(node, other) for own in top.family() for other in own.affects)
        elif top.writable and top.kind != "message" and top.long != "visibility":
            pending += (Plug(node, output) for output in node.kind.outputs())
        elif top.long == "worldMatrix":
            pending += (Plug(own, out) for own in node.children for out in own.kind.outputs())


def dirty_node(*nodes: Node) -> None:
    dirty(*(Plug(node, output) for node in nodes for output in node.kind.outputs()))
