// File references, which no modifier can undo.
#pragma once

#include <maya/MString.h>

namespace polloi {

void addReference(const MString& file, const MString& space);
// Does nothing if no reference has that namespace.
void removeReference(const MString& space);

}  // namespace polloi
