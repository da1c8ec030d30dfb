// Library: OpenMaya
#pragma once

#include <maya/MStatus.h>

namespace Autodesk::Maya::StandIn {

class MPlug : public host::Proxy {
public:
    MObject attribute(MStatus* status = nullptr) const;
    MObject node(MStatus* status = nullptr) const;
    bool isNull(MStatus* status = nullptr) const;
    bool isArray(MStatus* status = nullptr) const;
    bool isElement(MStatus* status = nullptr) const;
    bool isCompound(MStatus* status = nullptr) const;
    bool isLocked(MStatus* status = nullptr) const;
    bool isDestination(MStatus* status = nullptr) const;
    unsigned logicalIndex(MStatus* status = nullptr) const;
    unsigned numChildren(MStatus* status = nullptr) const;
    unsigned numElements(MStatus* status = nullptr) const;
    unsigned numConnectedElements(MStatus* status = nullptr) const;
    MPlug child(MObject& attribute, MStatus* status = nullptr) const;
    MPlug child(unsigned index, MStatus* status = nullptr) const;
    MPlug elementByLogicalIndex(unsigned index, MStatus* status = nullptr) const;
    MPlug elementByPhysicalIndex(unsigned index, MStatus* status = nullptr) const;
    MPlug connectionByPhysicalIndex(unsigned index, MStatus* status = nullptr) const;
    MPlug source(MStatus* status = nullptr) const;
    MPlug sourceWithConversion(MStatus* status = nullptr) const;
    MObject asMObject(MStatus* status = nullptr) const;
    double asDouble(MStatus* status = nullptr) const;
    MTime asMTime(MStatus* status = nullptr) const;
    MString asString(MStatus* status = nullptr) const;
    MStatus setDouble(double value);
    bool operator==(const MPlug& other) const;
};

}  // namespace Autodesk::Maya::StandIn
