#include "history.h"

#include <utility>

#include "references.h"
#include "status.h"

namespace polloi {

MDagModifier& History::modifier() {
    if (stages.empty()) check(MGlobal::getActiveSelectionList(before));
    if (stages.empty() || !stages.back().shape.isNull()) stages.emplace_back();
    return *stages.back().modifier;
}

void History::apply(const MStatus& queued) {
    check(queued);
    stages.back().used = true;
    check(stages.back().modifier->doIt());
}

void History::adopt(const MObject& shape) {
    if (stages.empty()) check(MGlobal::getActiveSelectionList(before));
    stages.emplace_back();
    stages.back().shape = shape;
}

void History::select(const MSelectionList& nodes) {
    modifier();
    after = nodes;
    selects = true;
    check(MGlobal::setActiveSelectionList(after));
}

void History::reference(const MString& file, const MString& space) {
    spaces.push_back(space);
    addReference(file, space);
}

void History::unreference(const MString& space) {
    // Earlier commands hold nodes that this takes away for good.
    if (!std::exchange(lasting, true)) check(MGlobal::executeCommand("flushUndo"));
    removeReference(space);
}

void History::undo() {
    undoStages();
    for (const MString& space : spaces) discardReference(space);
}

void History::abandon() {
    undoStages();
    for (const MString& space : spaces) removeReference(space);
}

void History::undoStages() {
    if (stages.empty()) return;
    // As much is undone as can be, before any failure is reported.
    MStatus outcome;
    for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
        const bool adopted = !stage->shape.isNull();
        if (adopted && !std::exchange(stage->used, true)) {
            stage->modifier->deleteNode(stage->shape, false);
        }
        if (!stage->used) continue;
        const MStatus status = adopted ? stage->modifier->doIt() : stage->modifier->undoIt();
        if (status.error()) outcome = status;
    }
    MGlobal::setActiveSelectionList(before);
    check(outcome);
}

void History::redo() {
    for (const MString& space : spaces) keepReference(space);
    for (Stage& stage : stages) {
        if (stage.used)
            check(stage.shape.isNull() ? stage.modifier->doIt() : stage.modifier->undoIt());
    }
    if (selects) check(MGlobal::setActiveSelectionList(after));
}

}  // namespace polloi
