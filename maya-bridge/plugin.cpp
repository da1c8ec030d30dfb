// Loading and unloading.

// MFnPlugin.h defines the version symbols that Maya looks up, so only this file may include it.
#ifdef _WIN32
#define POLLOI_ENTRY __declspec(dllexport)
#include <maya/MFnPlugin.h>
#else
#define POLLOI_ENTRY __attribute__((visibility("default")))
#pragma GCC visibility push(default)
#include <maya/MFnPlugin.h>
#pragma GCC visibility pop
#endif

#include <maya/MDrawRegistry.h>
#include <maya/MEventMessage.h>
#include <maya/MSceneMessage.h>
#include <maya/MTypeId.h>

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "command.h"
#include "loaded.h"
#include "node.h"
#include "references.h"
#include "scene.h"
#include "status.h"
#include "viewport.h"

// Scenes store type ids, so a site chooses this once. Ids up to 0x7ffff are for its own use.
#ifndef POLLOI_TYPE_ID_BASE
#define POLLOI_TYPE_ID_BASE 0x70110
#endif

namespace polloi {

Loaded* loaded = nullptr;

namespace {

constexpr const char* kClassification = "drawdb/subscene/polloi";

// How to take back each registration that has been made.
std::vector<std::function<MStatus(MFnPlugin&)>> registrations;

void afterSave(void*) {
    guarded([] {
        readProject();
        loaded->session->saved(MayaScene());
    });
}

void beforeSave(void*) { guarded(removeDiscardedReferences); }

void beforeClose(void*) { forgetDiscardedReferences(); }

void listen(MSceneMessage::Message event, MMessage::MBasicFunction function) {
    MStatus status;
    const MCallbackId id = MSceneMessage::addCallback(event, function, nullptr, &status);
    check(status);
    registrations.push_back([id](MFnPlugin&) { return MMessage::removeCallback(id); });
}

void afterProjectChange(void*) { guarded(readProject); }

void registerNode(MFnPlugin& plugin, std::size_t slot) {
    const NodeRow& row = loaded->tables.nodes[slot];
    const unsigned id = POLLOI_TYPE_ID_BASE + row.id;
    const MString classification(kClassification);
    const NodeFunctions functions = nodeFunctions(slot);
    const MStatus status =
        plugin.registerNode(toMaya(row.name), MTypeId(id), functions.create, functions.initialize,
                            MPxNode::kLocatorNode, &classification);
    require(!status.error(),
            "cannot register it; help: if its type id is taken, build with another base");
    registrations.push_back([id](MFnPlugin& from) { return from.deregisterNode(MTypeId(id)); });
}

void registerCommand(MFnPlugin& plugin, std::size_t slot) {
    const auto name = [slot] { return toMaya(loaded->tables.commands[slot].name); };
    const CommandFunctions functions = commandFunctions(slot);
    check(plugin.registerCommand(name(), functions.create, functions.syntax));
    registrations.push_back([name](MFnPlugin& from) { return from.deregisterCommand(name()); });
}

void load(MObject& object) {
    using MHWRender::MDrawRegistry;
    loaded = new Loaded{tables(), start(), {}};
    readProject();
    Tables& rows = loaded->tables;
    MStatus status;
    MFnPlugin plugin(object, "Polloi", rows.version.c_str(), "Any", &status);
    check(status);

    check(
        MDrawRegistry::registerSubSceneOverrideCreator(kClassification, "polloi", createOverride));
    registrations.push_back([](MFnPlugin&) {
        return MDrawRegistry::deregisterSubSceneOverrideCreator(kClassification, "polloi");
    });
    for (std::size_t slot = 0; slot < rows.commands.size(); ++slot) {
        about(rows.commands[slot].name, [&] { registerCommand(plugin, slot); });
    }
    for (std::size_t slot = 0; slot < rows.nodes.size(); ++slot) {
        about(rows.nodes[slot].name, [&] { registerNode(plugin, slot); });
    }
    listen(MSceneMessage::kBeforeSave, beforeSave);
    listen(MSceneMessage::kAfterSave, afterSave);
    listen(MSceneMessage::kBeforeNew, beforeClose);
    listen(MSceneMessage::kBeforeOpen, beforeClose);
    const MCallbackId moving =
        MEventMessage::addEventCallback("workspaceChanged", afterProjectChange, nullptr, &status);
    // Without the event, a draw learns of a new project at the next command.
    if (!status.error()) {
        registrations.push_back([moving](MFnPlugin&) { return MMessage::removeCallback(moving); });
    }
    // Maya runs these after loading and before unloading, and never in batch.
    check(plugin.registerUI(MString("polloiLoadUI"), MString("polloiUnloadUI")));
}

// A failure keeps the session, since Maya then keeps the plug-in and may still call it.
void unload(MObject& object) {
    MFnPlugin plugin(object);
    for (; !registrations.empty(); registrations.pop_back()) check(registrations.back()(plugin));
    forgetNodeTypes();
    forgetDiscardedReferences();
    if (const std::unique_ptr<Loaded> last{std::exchange(loaded, nullptr)}) {
        guarded([&] { stop(std::move(last->session)); });
    }
}

}  // namespace
}  // namespace polloi

POLLOI_ENTRY MStatus initializePlugin(MObject object) {
    const MStatus status = polloi::guarded([&] { polloi::load(object); });
    if (status.error()) polloi::guarded([&] { polloi::unload(object); });
    return status;
}

POLLOI_ENTRY MStatus uninitializePlugin(MObject object) {
    return polloi::guarded([&] { polloi::unload(object); });
}
