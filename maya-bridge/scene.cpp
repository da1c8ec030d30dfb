#include "scene.h"

#include <maya/MAnimControl.h>
#include <maya/MColorArray.h>
#include <maya/MDGContext.h>
#include <maya/MDGContextGuard.h>
#include <maya/MDistance.h>
#include <maya/MDoubleArray.h>
#include <maya/MFileIO.h>
#include <maya/MFloatArray.h>
#include <maya/MFnAttribute.h>
#include <maya/MFnDagNode.h>
#include <maya/MFnMatrixData.h>
#include <maya/MFnMesh.h>
#include <maya/MFnNurbsCurve.h>
#include <maya/MFnVectorArrayData.h>
#include <maya/MIntArray.h>
#include <maya/MItDependencyNodes.h>
#include <maya/MMatrix.h>
#include <maya/MObjectArray.h>
#include <maya/MPointArray.h>
#include <maya/MSelectionList.h>
#include <maya/MTime.h>
#include <maya/MVectorArray.h>

#include <vector>

#include "graph.h"
#include "loaded.h"
#include "status.h"

namespace polloi {
namespace {

double inFrames(const MTime& time) { return time.as(MTime::uiUnit()); }

// Evaluates on each frame without moving the scene's time.
template <typename Read>
void onFrames(Doubles frames, Read&& read) {
    if (frames.empty()) read();
    for (const double frame : frames) {
        const MDGContext context(MTime(frame, MTime::uiUnit()));
        const MDGContextGuard guard(context);
        read();
    }
}

MObject dataOf(const MPlug& plug) {
    MStatus status;
    const MObject data = plug.asMObject(&status);
    check(status);
    return data;
}

template <typename Test>
Names nodesWhere(MFn::Type type, Test&& test) {
    Names names;
    for (MItDependencyNodes nodes(type); !nodes.isDone(); nodes.next()) {
        const MObject node = nodes.thisNode();
        if (test(MFnDependencyNode(node))) addInstances(node, names);
    }
    return names;
}

template <typename Number>
void add(rust::Vec<Number>& list, std::initializer_list<Number> numbers) {
    for (const Number number : numbers) list.push_back(number);
}

void add(rust::Vec<std::uint32_t>& list, const MIntArray& numbers) {
    for (unsigned at = 0; at < numbers.length(); ++at) {
        list.push_back(static_cast<std::uint32_t>(numbers[at]));
    }
}

}  // namespace

void readProject() {
    MString project;
    MGlobal::executeCommand("workspace -query -rootDirectory", project);
    loaded->project = toRust(project);
}

Setup MayaScene::setup() const {
    Setup setup{};
    setup.file = toRust(MFileIO::currentFile());
    setup.project = loaded->project;
    setup.centimetres = MDistance(1.0, MDistance::uiUnit()).asCentimeters();
    setup.z_up = MGlobal::isZAxisUp();
    setup.fps = inFrames(MTime(1.0, MTime::kSeconds));
    setup.first = inFrames(MAnimControl::minTime());
    setup.last = inFrames(MAnimControl::maxTime());
    setup.frame = inFrames(MAnimControl::currentTime());
    return setup;
}

Names MayaScene::nodes(rust::Str kind, bool locators) const {
    const MString type = toMaya(kind);
    return nodesWhere(locators ? MFn::kPluginLocatorNode : MFn::kInvalid,
                      [&](const MFnDependencyNode& node) { return node.typeName() == type; });
}

Names MayaScene::named(rust::Str leaf) const {
    const MString name = toMaya(leaf);
    return nodesWhere(MFn::kInvalid,
                      [&](const MFnDependencyNode& node) { return node.name() == name; });
}

bool MayaScene::exists(rust::Str node) const { return lookUp(node).has_value(); }

rust::String MayaScene::kind(rust::Str node) const {
    const Found found = findNode(node);
    return toRust(MFnDependencyNode(found.node).typeName());
}

Names MayaScene::children(rust::Str node) const {
    const MDagPath parent = findPath(node);
    Names names;
    for (unsigned at = 0; at < parent.childCount(); ++at) {
        MDagPath child = parent;
        check(child.push(parent.child(at)));
        if (!MFnDagNode(child).isIntermediateObject())
            names.push_back(toRust(child.fullPathName()));
    }
    return names;
}

Names MayaScene::selection() const {
    MSelectionList list;
    check(MGlobal::getActiveSelectionList(list));
    Names names;
    for (unsigned at = 0; at < list.length(); ++at) {
        MDagPath path;
        MObject node;
        if (!list.getDagPath(at, path).error()) {
            names.push_back(toRust(path.fullPathName()));
        } else if (!list.getDependNode(at, node).error()) {
            names.push_back(nameOf(node));
        }
    }
    return names;
}

rust::Vec<Connection> MayaScene::sources(const Plug& wanted) const {
    rust::Vec<Connection> connections;
    const auto follow = [&](const MPlug& plug, unsigned index) {
        const MPlug source = plug.source();
        if (source.isNull()) return;
        const MObject attribute = source.attribute();
        const bool instanced = source.isElement() && MFnAttribute(attribute).isWorldSpace();
        connections.push_back(
            {index, nameOf(source.node(), instanced ? source.logicalIndex() : 0)});
    };
    const MPlug plug = findPlug(wanted, true);
    if (!plug.isArray()) follow(plug, 0);
    for (unsigned at = 0, count = plug.isArray() ? plug.numConnectedElements() : 0; at < count;
         ++at) {
        const MPlug element = plug.connectionByPhysicalIndex(at);
        follow(element, element.logicalIndex());
    }
    return connections;
}

rust::Vec<double> MayaScene::numbers(rust::Slice<const Plug> wanted, bool time,
                                     Doubles frames) const {
    std::vector<MPlug> plugs;
    for (const Plug& plug : wanted) plugs.push_back(findPlug(plug));
    rust::Vec<double> numbers;
    onFrames(frames, [&] {
        for (const MPlug& plug : plugs) {
            MStatus status;
            numbers.push_back(time ? inFrames(plug.asMTime(&status)) : plug.asDouble(&status));
            check(status);
        }
    });
    return numbers;
}

rust::String MayaScene::text(const Plug& plug) const {
    // A string that was never set holds no data, and reads as empty whatever the status.
    return toRust(findPlug(plug).asString());
}

rust::Vec<double> MayaScene::matrices(const Plug& wanted, Doubles frames) const {
    const MPlug plug = findPlug(wanted);
    rust::Vec<double> numbers;
    onFrames(frames, [&] {
        MStatus status;
        MObject data = dataOf(plug);
        const MFnMatrixData function(data, &status);
        check(status);
        const MMatrix matrix = function.matrix();
        for (unsigned at = 0; at < 16; ++at) numbers.push_back(matrix(at / 4, at % 4));
    });
    return numbers;
}

Mesh MayaScene::mesh(const Plug& plug, Doubles frames) const {
    Mesh read{};
    onFrames(frames, [&] {
        MStatus status;
        MObject data = dataOf(findPlug(plug));
        MFnMesh mesh(data, &status);
        require(!status.error(), "the mesh has no geometry");
        MPointArray points;
        MIntArray counts, corners;
        MColorArray colors;
        check(mesh.getPoints(points));
        check(mesh.getVertices(counts, corners));
        if (mesh.numColorSets() > 0) check(mesh.getVertexColors(colors));
        for (unsigned at = 0; at < points.length(); ++at) {
            add(read.points, {points[at].x, points[at].y, points[at].z});
        }
        for (unsigned at = 0; at < colors.length(); ++at) {
            add(read.colors, {colors[at].r, colors[at].g, colors[at].b});
        }
        add(read.counts, counts);
        add(read.corners, corners);
    });
    return read;
}

Curve MayaScene::curve(const Plug& plug, Doubles frames) const {
    Curve read{};
    onFrames(frames, [&] {
        MStatus status;
        MObject data = dataOf(findPlug(plug));
        const MFnNurbsCurve curve(data, &status);
        require(!status.error(), "the curve has no geometry");
        MPointArray points;
        MDoubleArray knots;
        check(curve.getCVs(points));
        check(curve.getKnots(knots));
        read.degree = static_cast<std::uint32_t>(curve.degree());
        for (unsigned at = 0; at < knots.length(); ++at) read.knots.push_back(knots[at]);
        for (unsigned at = 0; at < points.length(); ++at) {
            add(read.points, {points[at].x, points[at].y, points[at].z, points[at].w});
        }
    });
    return read;
}

rust::Vec<double> MayaScene::vectors(const Plug& plug) const {
    rust::Vec<double> numbers;
    MObject data = findPlug(plug).asMObject();
    if (data.isNull()) return numbers;
    MVectorArray vectors;
    check(MFnVectorArrayData(data).copyTo(vectors));
    for (unsigned at = 0; at < vectors.length(); ++at) {
        add(numbers, {vectors[at].x, vectors[at].y, vectors[at].z});
    }
    return numbers;
}

Surface MayaScene::surface(rust::Str shape) const {
    const MDagPath path = findPath(shape);
    MStatus status;
    MObject node = path.node();
    const MFnMesh mesh(node, &status);
    check(status);
    MFloatArray us, vs;
    MIntArray counts, corners, members;
    MObjectArray groups;
    if (mesh.numUVs() > 0) {
        check(mesh.getUVs(us, vs));
        check(mesh.getAssignedUVs(counts, corners));
    }
    check(mesh.getConnectedShaders(path.instanceNumber(), groups, members));
    Surface read{};
    for (unsigned at = 0; at < us.length(); ++at) {
        read.us.push_back(us[at]);
        read.vs.push_back(vs[at]);
    }
    for (unsigned at = 0; at < groups.length(); ++at) read.groups.push_back(nameOf(groups[at]));
    add(read.counts, counts);
    add(read.corners, corners);
    add(read.members, members);
    return read;
}

rust::Vec<Weight> MayaScene::weights(rust::Str cluster) const {
    MStatus status;
    const Found found = findNode(cluster);
    const MFnDependencyNode node(found.node);
    const MPlug list = node.findPlug("weightList", false, &status);
    check(status);
    MObject attribute = node.attribute("weights");
    rust::Vec<Weight> read;
    for (unsigned row = 0, rows = list.numElements(); row < rows; ++row) {
        const MPlug point = list.elementByPhysicalIndex(row), own = point.child(attribute);
        for (unsigned at = 0, count = own.numElements(); at < count; ++at) {
            const MPlug weight = own.elementByPhysicalIndex(at);
            read.push_back({point.logicalIndex(), weight.logicalIndex(), weight.asDouble()});
        }
    }
    return read;
}

}  // namespace polloi
