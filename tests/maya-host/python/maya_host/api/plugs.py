"""Plugs, time contexts and data blocks."""

from .. import edits, evaluation
from ..errors import Failure, Fault, invalid, require
from ..geometry import Mesh
from ..graph import Plug
from ..native import exposed
from ..schema import NUMERIC, WHOLE
from .data import Data
from .nodes import item, live


def known(plug: Plug | None) -> Plug:
    if plug is None:
        raise Failure("the plug is null")
    live(plug.node)
    return plug


def resolved(plug: Plug | None) -> Plug:
    if -1 in known(plug).indices:
        raise Fault(f"{plug} lies in an array, and has no index there")
    return plug


def holding(plug: Plug | None, kinds) -> Plug:
    """Maya converts some values and garbles others. The stand-in takes only the plug's own type."""
    attribute = resolved(plug).attribute
    if plug.is_array or attribute.children or attribute.kind not in kinds:
        raise invalid(f"{plug} holds {attribute.data_type}, and not {' or '.join(sorted(kinds))}")
    return plug


def _array(plug: Plug | None) -> Plug:
    if not known(plug).is_array:
        raise Failure(f"{plug} is not an array")
    return plug


def _connected(plug: Plug | None) -> list[Plug]:
    node = _array(plug).node
    return [own for own in plug.elements() if own in node.inputs or own in node.outputs]


@exposed
class MPlug:
    def attribute(self):
        return known(self).attribute

    def node(self):
        return known(self).node

    def isNull(self):
        return self is None

    def isArray(self):
        return known(self).is_array

    def isElement(self):
        return known(self).is_element

    def isCompound(self):
        return bool(known(self).attribute.children)

    def isLocked(self):
        return edits.is_locked(known(self))

    def isDestination(self):
        return self in resolved(self).node.inputs

    def logicalIndex(self):
        if not known(self).is_element:
            raise Failure(f"{self} is not an element")
        return self.indices[-1]

    def numChildren(self):
        return len(known(self).attribute.children)

    def numElements(self):
        return len(_array(self).elements())

    def elementByPhysicalIndex(self, index):
        return item(_array(self).elements(), index)

    def numConnectedElements(self):
        return len(_connected(self))

    def connectionByPhysicalIndex(self, index):
        return item(_connected(self), index)

    def child(self, which):
        children = known(self).attribute.children
        which = item(children, which) if isinstance(which, int) else which
        if which not in children:
            raise invalid(f"{self} has no such child")
        return Plug(self.node, which, self.indices + (-1,) * self.is_array)

    def elementByLogicalIndex(self, index):
        return _array(self).element(index)

    def source(self):
        return resolved(self).node.inputs.get(self)

    sourceWithConversion = source

    def asMObject(self):
        kinds = {"matrix", "mesh", "nurbsCurve", "vectorArray", "componentList", "string"}
        if self and self.attribute.kind == "geometry":
            value = evaluation.value(resolved(self))
            return Data("mesh" if isinstance(value, Mesh) else "nurbsCurve", value)
        if (value := evaluation.value(holding(self, kinds))) is None:
            raise Failure(f"{self} holds no data")
        return Data(self.attribute.kind, value)

    def asDouble(self):
        return evaluation.value(holding(self, NUMERIC - {"time"}))

    def asMTime(self):
        return evaluation.value(holding(self, {"time"}))

    def asString(self):
        return evaluation.value(holding(self, {"string"}))

    def setDouble(self, value):
        edits.set_value(holding(self, NUMERIC - WHOLE - {"time"}), value)

    def equals(self, other):
        return self == other


@exposed
class MDGContext:
    def new(ticks):
        return ticks


@exposed
class MDGContextGuard:
    def __init__(self, ticks):
        self.before, evaluation.context = evaluation.context, ticks

    def delete(self):
        evaluation.context = self.before


def _own(user, attribute) -> Plug:
    require(user.computing, "a data block is used outside `compute`")
    if not attribute or user.node.kind.names.get(attribute.long) is not attribute:
        raise invalid("the node has no such attribute")
    return Plug(user.node, attribute)


@exposed
class MDataBlock:
    def inputValue(self, attribute):
        plug = _own(self, attribute)
        require(not plug.is_array, f"{plug} is an array")
        if attribute.kind != "message":
            evaluation.value(plug)
        return plug

    def inputArrayValue(self, attribute):
        plug = _own(self, attribute)
        require(plug.is_array, f"{plug} is not an array")
        return plug

    def outputValue(self, attribute):
        return _own(self, attribute)

    def setClean(self, plug):
        self.cleaned.add(plug)


@exposed
class MDataHandle:
    def setInt(self, value):
        require(self and self.attribute.kind == "long", "setInt is for a long")
        self.node.values[self] = value
