#pragma once

#include <maya/MStatus.h>

namespace Autodesk::Maya::StandIn {

class MFn {
public:
    enum Type {
        kInvalid,
        kDependencyNode,
        kDagNode,
        kTransform,
        kJoint,
        kShape,
        kMesh,
        kNurbsCurve,
        kCamera,
        kAnimCurve,
        kReference,
        kPluginLocatorNode,
        kMeshPolygonComponent,
        kMeshVertComponent
    };
};

}  // namespace Autodesk::Maya::StandIn
