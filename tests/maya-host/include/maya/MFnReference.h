// Library: OpenMaya
#pragma once

#include <maya/MFnDependencyNode.h>
#include <maya/MStatus.h>

namespace Autodesk::Maya::StandIn {

class MFnReference : public MFnDependencyNode {
public:
    MFnReference(MObject& node, MStatus* status = nullptr);
    MString associatedNamespace(bool shortName, MStatus* status = nullptr) const;
};

}  // namespace Autodesk::Maya::StandIn
