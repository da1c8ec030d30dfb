// File references, which no modifier can undo.
#pragma once

#include <maya/MString.h>

namespace polloi {

void addReference(const MString& file, const MString& space);
// Does nothing if no reference has that namespace.
void removeReference(const MString& space);

// Removing a reference empties the undo queue, which must not happen while Maya is undoing. So this
// only marks it, and it is removed when Maya is next idle, or before the scene is saved.
void discardReference(const MString& space);
// Takes that mark off again.
void keepReference(const MString& space);
void removeDiscardedReferences();
// For when their scene or the plug-in goes.
void forgetDiscardedReferences();

}  // namespace polloi
