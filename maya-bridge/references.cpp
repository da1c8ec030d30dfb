#include "references.h"

#include <maya/MFileIO.h>
#include <maya/MFnReference.h>
#include <maya/MGlobal.h>
#include <maya/MItDependencyNodes.h>
#include <maya/MObject.h>

#include <cstring>
#include <string>

#include "convert.h"
#include "status.h"

namespace polloi {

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

}  // namespace polloi
