"""Objects, paths and lists. An MObject's peer is a node, an attribute, data or a plug-in."""

from .. import evaluation
from ..errors import Failure, Fault, invalid, require
from ..graph import Node, Path, Plug, scene
from ..native import Reply, exposed
from ..schema import Attribute

#: From the most particular.
FUNCTION_SETS = {
    "kJoint": "joint",
    "kTransform": "transform",
    "kMesh": "mesh",
    "kNurbsCurve": "nurbsCurve",
    "kCamera": "camera",
    "kAnimCurve": "animCurve",
    "kReference": "reference",
    "kShape": "shape",
    "kDagNode": "dagNode",
    "kDependencyNode": "node",
}


def live(peer, kind: str = "node") -> Node:
    """The node, which must be of this type and in the scene."""
    node = peer.node if isinstance(peer, Path) else peer
    if not isinstance(node, Node) or not node.is_a(kind):
        raise invalid(f"the object is not a {kind}")
    if not node.alive:
        raise Fault(f"{node.name or node.kind.name} is used while it is not in the scene")
    return node


def valid(path: Path | None) -> Path:
    if not path:
        raise invalid("the path is not valid")
    if not path.exists():
        raise Fault(f"{path.full} is used after it was deleted or moved")
    return path


def item(items, index: int):
    if index >= len(items or ()):
        raise invalid("the index is out of range")
    return items[index]


@exposed
class MObject:
    def hasFn(self, kind):
        if not isinstance(self, Node):
            return False
        if kind == "kPluginLocatorNode":
            return bool(self.kind.plugin) and self.is_a("locator")
        return self.is_a(FUNCTION_SETS.get(kind))

    def apiType(self):
        if isinstance(self, Node) and self.is_a("pointConstraint"):
            return "kDagNode"
        kinds = ["kPluginLocatorNode", *FUNCTION_SETS]
        return next((kind for kind in kinds if MObject.hasFn(self, kind)), "kInvalid")

    def isNull(self):
        return self is None

    def equals(self, other):
        return self is other

    def differs(self, other):
        return self is not other


@exposed
class MDagPath:
    def node(self):
        return valid(self).node

    def push(self, child):
        if child not in valid(self).node.children:
            raise invalid("it is not a child")
        return Reply(self=Path((*self, child)))

    def childCount(self):
        return len(valid(self).node.children)

    def child(self, index):
        return item(valid(self).node.children, index)

    def fullPathName(self):
        return valid(self).full

    def instanceNumber(self):
        return valid(self).instance

    def isVisible(self):
        return all(
            evaluation.get(own, "v") and not evaluation.get(own, "io") for own in valid(self)
        )

    @staticmethod
    def getAllPathsTo(node, paths):
        return Reply(paths=live(node, "dagNode").paths())


@exposed
class MSelectionList:
    def length(self):
        return len(self or ())

    def getDependNode(self, index, node):
        return Reply(node=item(self, index).node)

    def getDagPath(self, index, path, component):
        live(item(self, index), "dagNode")
        return Reply(path=self[index])

    def add(self, what, *_):
        if isinstance(what, str):
            found = scene.find(what) if "*" in what else [scene.one(what)]
        else:
            found = [valid(what)] if isinstance(what, Path) else live(what).paths()[:1]
        return Reply(self=tuple(dict.fromkeys([*(self or ()), *found])))


@exposed
class MItDependencyNodes:
    def __init__(self, kind):
        nodes = reversed(scene.nodes)
        self.left = [node for node in nodes if kind == "kInvalid" or MObject.hasFn(node, kind)]

    def thisNode(self):
        require(self.left, "the iterator is done")
        return self.left[-1]

    def next(self):
        self.left.pop()

    def isDone(self):
        return not self.left


@exposed
class MFnDependencyNode:
    new = live

    def typeName(self):
        return live(self).kind.name

    def name(self):
        return live(self).name

    def getConnections(self, plugs):
        if not live(self).inputs and not self.outputs:
            raise Failure("it has no connections")
        return Reply(plugs=list(dict.fromkeys([*self.inputs, *self.outputs])))

    def attribute(self, name):
        if not (found := live(self).kind.names.get(name)):
            raise invalid(f"{self.name} has no attribute '{name}'")
        return found

    def findPlug(self, attribute, networked):
        if isinstance(attribute, str):
            attribute = MFnDependencyNode.attribute(self, attribute)
        names = live(self).kind.names
        if not isinstance(attribute, Attribute) or names.get(attribute.long) is not attribute:
            raise invalid(f"{self.name} has no such attribute")
        # The arrays above it have no index yet.
        return Plug(self, attribute, (-1,) * (attribute.depth - attribute.array))


@exposed
class MFnDagNode:
    def new(peer):
        return live(peer, "dagNode")

    def childCount(self):
        return len(live(self).children)

    def child(self, index):
        return item(live(self).children, index)

    def isIntermediateObject(self):
        return evaluation.get(live(self), "io")
