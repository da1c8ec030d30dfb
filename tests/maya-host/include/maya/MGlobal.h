// Library: OpenMaya
#pragma once

#include <maya/MStatus.h>

namespace Autodesk::Maya::StandIn {

class MGlobal {
public:
    enum ListAdjustment { kReplaceList };
    static MStatus getActiveSelectionList(MSelectionList& list, bool ordered = false);
    static MStatus setActiveSelectionList(const MSelectionList& list,
                                          ListAdjustment how = kReplaceList);
    static MStatus executeCommand(const MString& command, MString& result, bool echo = false,
                                  bool undoable = false);
    static MStatus executeCommand(const MString& command, bool echo = false, bool undoable = false);
    static MStatus executePythonCommand(const MString& command, MString& result, bool echo = false,
                                        bool undoable = false);
    static bool isZAxisUp(MStatus* status = nullptr);
    static void displayInfo(const MString& text);
    static void displayWarning(const MString& text);
    static void displayError(const MString& text);
};

}  // namespace Autodesk::Maya::StandIn
