// Library: OpenMaya
#pragma once

#include <maya/MStatus.h>
#include <maya/MString.h>

namespace Autodesk::Maya::StandIn {

class MFileIO {
public:
    static MString currentFile();
    static MStatus reference(const MString& file, bool deferred = false, bool locked = false,
                             const MString& space = MString());
};

}  // namespace Autodesk::Maya::StandIn
