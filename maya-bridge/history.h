// The changes of one command, as one undo step.
#pragma once

#include <maya/MDagModifier.h>
#include <maya/MObject.h>
#include <maya/MSelectionList.h>
#include <maya/MString.h>

#include <memory>
#include <vector>

namespace polloi {

class History {
public:
    // Where to queue a change.
    MDagModifier& modifier();
    // Makes the change whose queuing returned this.
    void apply(const MStatus& queued);
    // Records a shape that a function set made, as no modifier can.
    void adopt(const MObject& shape);
    void select(const MSelectionList& nodes);
    void reference(const MString& file, const MString& space);
    // After this, the command cannot be undone.
    void unreference(const MString& space);

    bool undoable() const { return !stages.empty() && !lasting; }
    void undo();
    void redo();
    // Takes back a command that failed.
    void abandon();

private:
    // A run of changes, or else one adopted shape, which its modifier deletes in order to undo.
    struct Stage {
        std::unique_ptr<MDagModifier> modifier = std::make_unique<MDagModifier>();
        MObject shape;
        // A modifier may not be undone before it has been done.
        bool used = false;
    };

    void undoStages();

    std::vector<Stage> stages;
    // The namespaces of the references that were made.
    std::vector<MString> spaces;
    MSelectionList before, after;
    bool selects = false, lasting = false;
};

}  // namespace polloi
