#include "references.h"

#include <maya/MEventMessage.h>
#include <maya/MFileIO.h>
#include <maya/MFnReference.h>
#include <maya/MGlobal.h>
#include <maya/MItDependencyNodes.h>
#include <maya/MObject.h>

#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "convert.h"
#include "status.h"

namespace polloi {

namespace {

std::set<std::string> discarded;
// Maya spins while anything listens for this event, so it is here only while it is needed.
std::optional<MCallbackId> idle;

void whenIdle(void*) { guarded(removeDiscardedReferences); }

}  // namespace

void addReference(const MString& file, const MString& space) {
    check(MFileIO::reference(file, /* deferred */ false, /* locked */ false, space));
}

void removeReference(const MString& space) {
    for (MItDependencyNodes nodes(MFn::kReference); !nodes.isDone(); nodes.next()) {
        MObject node = nodes.thisNode();
        const MFnReference reference(node);
        const MString own = reference.associatedNamespace(/* shortName */ false);
        const char* name = own.asUTF8();
        if (std::strcmp(name + (*name == ':'), space.asUTF8()) != 0) continue;
        // By its node, whose name is no code, since every copy has the same file.
        std::string command = "file -removeReference -referenceNode ";
        command += reference.name().asUTF8();
        return check(MGlobal::executeCommand(toMaya(command.c_str())));
    }
}

void discardReference(const MString& space) {
    discarded.insert(space.asUTF8());
    if (idle) return;
    MStatus status;
    const MCallbackId id = MEventMessage::addEventCallback("idle", whenIdle, nullptr, &status);
    if (!status.error()) idle = id;
}

void keepReference(const MString& space) { discarded.erase(space.asUTF8()); }

void removeDiscardedReferences() {
    const std::set<std::string> spaces = discarded;
    forgetDiscardedReferences();
    // The undone bake still holds their nodes.
    if (!spaces.empty()) check(MGlobal::executeCommand("flushUndo"));
    for (const std::string& space : spaces) removeReference(toMaya(space.c_str()));
}

void forgetDiscardedReferences() {
    discarded.clear();
    if (idle) MMessage::removeCallback(*std::exchange(idle, std::nullopt));
}

}  // namespace polloi
