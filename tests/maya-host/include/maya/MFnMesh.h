// Library: OpenMaya
#pragma once

#include <maya/MFnDagNode.h>
#include <maya/MObject.h>
#include <maya/MSpace.h>
#include <maya/MStatus.h>

namespace Autodesk::Maya::StandIn {

class MFnMesh : public MFnDagNode {
public:
    MFnMesh() = default;
    MFnMesh(const MObject& mesh, MStatus* status = nullptr);
    MObject create(int pointCount, int faceCount, const MPointArray& points,
                   const MIntArray& counts, const MIntArray& corners,
                   MObject parent = MObject::kNullObj, MStatus* status = nullptr);
    int numEdges(MStatus* status = nullptr) const;
    int numColorSets(MStatus* status = nullptr) const;
    MStatus getPoints(MPointArray& points, MSpace::Space space = MSpace::kObject) const;
    MStatus getVertices(MIntArray& counts, MIntArray& corners) const;
    MStatus getVertexColors(MColorArray& colors, const MString* set = nullptr,
                            const MColor* unpainted = nullptr);
    int numUVs(MStatus* status = nullptr) const;
    MStatus getUVs(MFloatArray& us, MFloatArray& vs, const MString* set = nullptr) const;
    MStatus getAssignedUVs(MIntArray& counts, MIntArray& ids, const MString* set = nullptr) const;
    MStatus setUVs(const MFloatArray& us, const MFloatArray& vs, const MString* set = nullptr);
    MStatus assignUVs(const MIntArray& counts, const MIntArray& ids, const MString* set = nullptr);
    MStatus getConnectedShaders(unsigned instance, MObjectArray& groups, MIntArray& members) const;
    MStatus setEdgeSmoothing(int edge, bool smooth = true);
    MStatus cleanupEdgeSmoothing();
    MStatus updateSurface();
};

}  // namespace Autodesk::Maya::StandIn
