#pragma once

#include <maya/MObject.h>
#include <maya/MStatus.h>
#include <maya/host/Array.h>

namespace Autodesk::Maya::StandIn {

class MObjectArray : public host::Array<MObject> {};

}  // namespace Autodesk::Maya::StandIn
