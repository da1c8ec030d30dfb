"""Function sets over data, geometry and animation curves."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, islice

from .. import edits, evaluation
from ..commands.modelling import grouped
from ..errors import Failure, invalid, require
from ..geometry import Curve, Mesh
from ..keys import Key
from ..native import Reply, exposed, made
from .nodes import live

COMPONENTS = {"kMeshPolygonComponent": "f", "kMeshVertComponent": "vtx"}
FORMS = {"kOpen": 0, "kClosed": 1, "kPeriodic": 2}
TANGENTS = {
    "kTangentGlobal": "auto",
    "kTangentAuto": "auto",
    "kTangentLinear": "linear",
    "kTangentFlat": "flat",
    "kTangentSmooth": "spline",
    "kTangentStep": "step",
}


@dataclass(eq=False)
class Data:
    kind: str
    value: object


def _data(peer, kind: str) -> Data:
    if not isinstance(peer, Data) or peer.kind != kind:
        raise invalid(f"the object is not {kind} data")
    return peer


def _geometry(peer, kind: str, space: str = "kObject"):
    if space != "kObject":
        raise invalid("world space needs a path")
    if isinstance(peer, Data):
        found = _data(peer, kind).value
    else:
        found = evaluation.shape_geometry(live(peer, kind))
    if not found or not found.points:
        raise invalid("it has no geometry")
    return found


def _shape(kind: str, name: str, parent, attribute: str, value):
    """Not undoable, as in Maya."""
    require(parent, "the stand-in makes shapes only under a given transform")
    shape = edits.create(kind, name, live(parent, "transform"))
    edits.store(shape.plug(attribute), value)
    return made(shape)


@exposed
class MFnMatrixData:
    def new(data):
        return _data(data, "matrix")

    def create(self, matrix):
        return made(Data("matrix", tuple(matrix)))

    def matrix(self):
        return _data(self, "matrix").value


@exposed
class MFnVectorArrayData:
    def new(data):
        return _data(data, "vectorArray")

    def copyTo(self, vectors):
        return Reply(vectors=_data(self, "vectorArray").value)


@exposed
class MFnSingleIndexedComponent:
    def create(self, kind):
        return made(Data(COMPONENTS[kind], []))

    def addElements(self, indices):
        for _, run in groupby(enumerate(indices), key=lambda pair: pair[1] - pair[0]):
            first, *rest = (index for _, index in run)
            self.value.append(
                f"{self.kind}[{first}:{rest[-1]}]" if rest else f"{self.kind}[{first}]"
            )

    def setCompleteData(self, count):
        self.value = [f"{self.kind}[*]"]


@exposed
class MFnComponentListData:
    def create(self):
        return made(Data("componentList", []))

    def add(self, component):
        require(component.kind in COMPONENTS.values(), "it is not a component")
        _data(self, "componentList").value += component.value


@exposed
class MFnMesh:
    def new(peer):
        _geometry(peer, "mesh")
        return peer

    def create(self, point_count, face_count, points, counts, corners, parent):
        if (point_count, face_count, sum(counts)) != (len(points), len(counts), len(corners)):
            raise invalid("the counts do not match the arrays")
        if not counts or min(counts) < 3:
            raise invalid("a mesh needs faces of three corners or more")
        require(0 <= min(corners) and max(corners) < len(points), "a corner has no point")
        each = iter(corners)
        mesh = Mesh([tuple(point[:3]) for point in points], [list(islice(each, n)) for n in counts])
        return _shape("mesh", "polySurfaceShape#", parent, "cachedInMesh", mesh)

    def numEdges(self):
        return len(_geometry(self, "mesh").edges)

    def numColorSets(self):
        return int(bool(_geometry(self, "mesh").colors))

    def getPoints(self, points, space):
        return Reply(points=_geometry(self, "mesh", space).points)

    def getVertices(self, counts, corners):
        faces = _geometry(self, "mesh").faces
        return Reply(counts=list(map(len, faces)), corners=[own for face in faces for own in face])

    def getVertexColors(self, colors, color_set, unpainted):
        mesh = _geometry(self, "mesh")
        if not mesh.colors:
            raise Failure("it has no colour set")
        corners = [[] for _ in mesh.points]
        for (_, vertex), color in mesh.colors.items():
            corners[vertex].append(color)
        means = ([sum(part) / len(own) for part in zip(*own, strict=True)] for own in corners)
        return Reply(colors=[mean or unpainted or [-1] * 4 for mean in means])

    def numUVs(self):
        return len(_geometry(self, "mesh").uvs)

    def getUVs(self, us, vs, uv_set):
        uvs = _geometry(self, "mesh").uvs
        return Reply(us=[u for u, _ in uvs], vs=[v for _, v in uvs])

    def getAssignedUVs(self, counts, ids, uv_set):
        mesh = _geometry(self, "mesh")
        faces = [mesh.mapped.get(face, ()) for face in range(len(mesh.faces))]
        return Reply(counts=list(map(len, faces)), ids=[own for face in faces for own in face])

    def setUVs(self, us, vs, uv_set):
        evaluation.get(live(self, "mesh"), "cachedInMesh").uvs[:] = zip(us, vs, strict=True)

    def assignUVs(self, counts, ids, uv_set):
        mesh, each = evaluation.get(live(self, "mesh"), "cachedInMesh"), iter(ids)
        if counts != list(map(len, mesh.faces)) or max(ids) >= len(mesh.uvs):
            raise invalid("the UVs do not match the faces")
        mesh.mapped.update(enumerate(list(islice(each, count)) for count in counts))

    def getConnectedShaders(self, instance, groups, members):
        groups, members = [], [-1] * len(_geometry(self, "mesh").faces)
        for plug, targets in live(self, "mesh").outputs.items():
            for target in targets:
                if target.attribute.long != "dagSetMembers" or not target.node.is_a(
                    "shadingEngine"
                ):
                    continue
                if plug.indices[0] != instance:
                    continue
                whole = plug.attribute.long == "instObjGroups"
                for part in [f"f[0:{len(members) - 1}]"] if whole else grouped(plug):
                    ends = [int(end) for end in re.findall(r"\d+", part)]
                    members[ends[0] : ends[-1] + 1] = [len(groups)] * (ends[-1] + 1 - ends[0])
                groups.append(target.node)
        return Reply(groups=groups, members=members)

    def setEdgeSmoothing(self, edge, smooth):
        mesh = evaluation.get(live(self, "mesh"), "cachedInMesh")
        if not 0 <= edge < len(mesh.edges):
            raise invalid("there is no such edge")
        (mesh.soft.add if smooth else mesh.soft.discard)(edge)

    def cleanupEdgeSmoothing(self):
        plug = live(self, "mesh").plug("cachedInMesh")
        edits.store(plug, replace(evaluation.value(plug)))

    def updateSurface(self):
        evaluation.dirty_node(live(self, "mesh"))


@exposed
class MFnNurbsCurve:
    def new(peer):
        _geometry(peer, "nurbsCurve")
        return peer

    def create(self, points, knots, degree, form, flat, rational, parent):
        if not 0 < degree < len(points) or len(knots) != len(points) + degree - 1:
            raise invalid("the numbers of points and knots do not suit the degree")
        if knots != sorted(knots) or (form == "kPeriodic" and points[:degree] != points[-degree:]):
            raise invalid("knots must not decrease, and a periodic curve repeats its first points")
        points = [(*point[:3], point[3] if rational else 1.0) for point in points]
        curve = Curve(degree, FORMS[form], knots, points)
        return _shape("nurbsCurve", "curveShape#", parent, "cached", curve)

    def degree(self):
        return _geometry(self, "nurbsCurve").degree

    def getKnots(self, knots):
        return Reply(knots=_geometry(self, "nurbsCurve").knots)

    def getCVs(self, points, space):
        return Reply(points=_geometry(self, "nurbsCurve", space).points)


@exposed
class MFnAnimCurve:
    def new(peer):
        return live(peer, "animCurve")

    def addKeys(self, times, values, arriving, leaving, keeps, change):
        if live(self).is_a("animCurveTT") or not times or len(times) != len(values):
            raise invalid("each of some times needs one value")
        require(times == sorted(set(times)), "the times are not in order")
        require(all(value - value == 0 for value in values), "a key is not finite")
        new = [
            Key(*key, TANGENTS[arriving], TANGENTS[leaving])
            for key in zip(times, values, strict=True)
        ]
        lost = times if keeps else range(times[0], times[-1] + 1)
        edits.set_keys(self, sorted([key for key in self.keys if key.ticks not in lost] + new))
