#include "edit.h"

#include <maya/MAngle.h>
#include <maya/MDistance.h>
#include <maya/MDoubleArray.h>
#include <maya/MFloatArray.h>
#include <maya/MFnAnimCurve.h>
#include <maya/MFnComponentListData.h>
#include <maya/MFnDagNode.h>
#include <maya/MFnMatrixData.h>
#include <maya/MFnMesh.h>
#include <maya/MFnNurbsCurve.h>
#include <maya/MFnSingleIndexedComponent.h>
#include <maya/MGlobal.h>
#include <maya/MIntArray.h>
#include <maya/MMatrix.h>
#include <maya/MPlugArray.h>
#include <maya/MPointArray.h>
#include <maya/MTime.h>
#include <maya/MTimeArray.h>

#include <utility>
#include <vector>

#include "graph.h"
#include "status.h"

namespace polloi {
namespace {

MDoubleArray toArray(Doubles numbers) {
    return MDoubleArray(numbers.data(), static_cast<unsigned>(numbers.size()));
}

// Maya takes a change to a locked plug into a modifier, and then may skip it in silence.
MPlug unlocked(const MPlug& plug) {
    require(!plug.isLocked(), "it is locked");
    return plug;
}

MStatus queueNumber(MDGModifier& modifier, const MPlug& plug, Number type, double number) {
    switch (type) {
        case Number::Flag: return modifier.newPlugValueBool(plug, number != 0.0);
        case Number::Whole: return modifier.newPlugValueInt(plug, static_cast<int>(number));
        case Number::Float: return modifier.newPlugValueFloat(plug, static_cast<float>(number));
        case Number::Length:
            return modifier.newPlugValueMDistance(plug, MDistance(number, MDistance::kCentimeters));
        case Number::Angle:
            return modifier.newPlugValueMAngle(plug, MAngle(number, MAngle::kRadians));
        default: return modifier.newPlugValueDouble(plug, number);
    }
}

MPlug freeElement(const MPlug& array) {
    require(array.isArray(), "it is not an array");
    const unsigned used = array.numConnectedElements();
    unsigned index = used == 0 ? 0 : array.connectionByPhysicalIndex(used - 1).logicalIndex() + 1;
    while (array.elementByLogicalIndex(index).isDestination()) ++index;
    return array.elementByLogicalIndex(index);
}

}  // namespace

rust::String MayaEdit::rename(const MObject& node, rust::Str name, rust::Str parent) {
    if (!name.empty()) history.apply(history.modifier().renameNode(node, toMaya(name)));
    if (parent.empty()) return nameOf(node);
    MDagPath path = findPath(parent);
    check(path.push(node));
    return toRust(path.fullPathName());
}

rust::String MayaEdit::create(rust::Str kind, rust::Str name, bool dag, rust::Str parent) {
    const MObject above = parent.empty() ? MObject() : findPath(parent).node();
    MDagModifier& modifier = history.modifier();
    MStatus status;
    const MObject node = dag ? modifier.createNode(toMaya(kind), above, &status)
                             : modifier.MDGModifier::createNode(toMaya(kind), &status);
    history.apply(status);
    return rename(node, name, parent);
}

// Maya deletes an empty transform along with the last node that it is connected into.
void MayaEdit::spareTransforms(const MObject& node) {
    MPlugArray plugs;
    MFnDependencyNode(node).getConnections(plugs);
    std::vector<std::pair<MPlug, MPlug>> links;
    for (unsigned at = 0; at < plugs.length(); ++at) {
        const MPlug source = plugs[at].source();
        if (source.isNull()) continue;
        const MObject other = source.node();
        if (other.apiType() == MFn::kTransform && MFnDagNode(other).childCount() == 0) {
            links.emplace_back(source, plugs[at]);
        }
    }
    for (const auto& link : links)
        history.apply(history.modifier().disconnect(link.first, link.second));
    if (!node.hasFn(MFn::kDagNode)) return;
    const MFnDagNode parent(node);
    for (unsigned at = 0; at < parent.childCount(); ++at) spareTransforms(parent.child(at));
}

void MayaEdit::remove(rust::Str name) {
    const auto found = lookUp(name);
    if (!found) return;
    spareTransforms(found->node);
    history.apply(history.modifier().deleteNode(found->node, /* includeParents */ false));
}

void MayaEdit::setNumbers(const Plug& wanted, Number type, Doubles numbers) {
    const MPlug plug = findPlug(wanted);
    const bool parts = numbers.size() != 1;
    require(!parts || (plug.isCompound() && plug.numChildren() == numbers.size()),
            "it has another number of children");
    for (unsigned at = 0; at < numbers.size(); ++at) {
        const MPlug part = unlocked(parts ? plug.child(at) : plug);
        history.apply(queueNumber(history.modifier(), part, type, numbers[at]));
    }
}

void MayaEdit::setText(const Plug& wanted, rust::Str text) {
    const MPlug plug = unlocked(findPlug(wanted));
    history.apply(history.modifier().newPlugValueString(plug, toMaya(text)));
}

void MayaEdit::setMatrix(const Plug& wanted, Doubles numbers) {
    const MPlug plug = unlocked(findPlug(wanted));
    MStatus status;
    MObject data = MFnMatrixData().create(toMatrix(numbers.data()), &status);
    check(status);
    history.apply(history.modifier().newPlugValue(plug, data));
}

void MayaEdit::setComponents(const Plug& wanted, bool faces, std::int32_t start, std::int32_t end) {
    const MPlug plug = unlocked(findPlug(wanted));
    MFnSingleIndexedComponent members;
    MObject component =
        members.create(faces ? MFn::kMeshPolygonComponent : MFn::kMeshVertComponent);
    MIntArray indices;
    for (int face = start; faces && face < end; ++face) indices.append(face);
    check(faces ? members.addElements(indices) : members.setCompleteData(end));
    MFnComponentListData list;
    MObject data = list.create();
    check(list.add(component));
    history.apply(history.modifier().newPlugValue(plug, data));
}

void MayaEdit::connect(const Plug& from, const Plug& to, bool append) {
    const MPlug source = findPlug(from);
    // First, since disconnecting an element may delete it.
    if (!append) disconnect(to);
    const MPlug target = unlocked(append ? freeElement(findPlug(to, true)) : findPlug(to));
    history.apply(history.modifier().connect(source, target));
}

void MayaEdit::disconnect(const Plug& wanted) {
    const MPlug plug = findPlug(wanted);
    const MPlug source = plug.sourceWithConversion();
    if (!source.isNull()) history.apply(history.modifier().disconnect(source, unlocked(plug)));
}

void MayaEdit::keys(rust::Str name, Doubles frames, Doubles values, bool stepped) {
    MStatus status;
    MObject node = findNode(name).node;
    MFnAnimCurve curve(node, &status);
    check(status);
    MTimeArray times;
    const MTime::Unit unit = MTime::uiUnit();
    for (const double frame : frames) times.append(MTime(frame, unit));
    MDoubleArray numbers = toArray(values);
    const auto linear = MFnAnimCurve::kTangentLinear;
    check(curve.addKeys(&times, &numbers, linear, stepped ? MFnAnimCurve::kTangentStep : linear));
}

rust::String MayaEdit::mesh(rust::Str name, rust::Str parent, Floats points, Indices corners,
                            const Uvs& uvs, bool smooth) {
    MPointArray vertices;
    for (std::size_t at = 0; at < points.size(); at += 3) {
        vertices.append(MPoint(points[at], points[at + 1], points[at + 2]));
    }
    MIntArray connects;
    for (const std::uint32_t corner : corners) connects.append(static_cast<int>(corner));
    const MIntArray counts(connects.length() / 3, 3);
    MStatus status;
    MFnMesh mesh;
    const MObject shape =
        mesh.create(static_cast<int>(vertices.length()), static_cast<int>(counts.length()),
                    vertices, counts, connects, findPath(parent).node(), &status);
    check(status);
    history.adopt(shape);
    if (!uvs.us.empty()) {
        const auto count = static_cast<unsigned>(uvs.us.size());
        MIntArray assigned;
        for (const std::uint32_t corner : uvs.corners) assigned.append(static_cast<int>(corner));
        check(mesh.setUVs(MFloatArray(uvs.us.data(), count), MFloatArray(uvs.vs.data(), count)));
        check(mesh.assignUVs(counts, assigned));
    }
    for (int edge = 0, edges = mesh.numEdges(); edge < edges; ++edge) {
        check(mesh.setEdgeSmoothing(edge, smooth));
    }
    check(mesh.cleanupEdgeSmoothing());
    check(mesh.updateSurface());
    return rename(shape, name, parent);
}

rust::String MayaEdit::curve(rust::Str name, rust::Str parent, const Curve& curve, bool periodic) {
    const auto& numbers = curve.points;
    MPointArray points;
    bool rational = false;
    for (std::size_t at = 0; at < numbers.size(); at += 4) {
        points.append(MPoint(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]));
        rational = rational || numbers[at + 3] != 1.0;
    }
    MStatus status;
    MObject above = findPath(parent).node();
    const auto form = periodic ? MFnNurbsCurve::kPeriodic : MFnNurbsCurve::kOpen;
    const MObject shape =
        MFnNurbsCurve().create(points, toArray(slice(curve.knots)), curve.degree, form,
                               /* create2D */ false, rational, above, &status);
    check(status);
    history.adopt(shape);
    return rename(shape, name, parent);
}

void MayaEdit::weights(rust::Str cluster, Indices counts, Indices influences, Doubles weights) {
    MStatus status;
    const Found found = findNode(cluster);
    const MFnDependencyNode node(found.node);
    const MPlug list = node.findPlug("weightList", false, &status);
    check(status);
    MObject attribute = node.attribute("weights");
    std::size_t next = 0;
    for (unsigned vertex = 0; vertex < counts.size(); ++vertex) {
        const MPlug own = list.elementByLogicalIndex(vertex).child(attribute);
        for (const std::size_t end = next + counts[vertex]; next < end; ++next) {
            check(own.elementByLogicalIndex(influences[next]).setDouble(weights[next]));
        }
    }
}

void MayaEdit::select(rust::Slice<const rust::String> nodes) {
    MSelectionList list;
    for (const rust::String& name : nodes) {
        const Found found = findNode(name);
        check(found.node.hasFn(MFn::kDagNode) ? list.add(found.path) : list.add(found.node));
    }
    history.select(list);
}

void MayaEdit::reference(rust::Str file, rust::Str space) {
    history.reference(toMaya(file), toMaya(space));
}

void MayaEdit::unreference(rust::Str space) { history.unreference(toMaya(space)); }

rust::String MayaEdit::python(rust::Str expression) {
    MString reply;
    check(MGlobal::executePythonCommand(toMaya(expression), reply));
    return toRust(reply);
}

}  // namespace polloi
