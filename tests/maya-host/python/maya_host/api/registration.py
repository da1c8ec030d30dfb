"""What a plug-in registers, and how its commands are given arguments and return results."""

import itertools
from dataclasses import replace

from .. import native, plugins
from ..errors import Failure, invalid, require
from ..native import Reply, exposed
from ..schema import NodeType, types
from ..session import Callback, session
from ..syntax import Flag, Syntax
from .nodes import item

CALLBACK_IDS = itertools.count(1)


@exposed
class MTypeId:
    def new(number):
        return number


@exposed
class MFnPlugin:
    def new(plugin, vendor, version, api):
        if not isinstance(plugin, plugins.Plugin):
            raise invalid("the object is not a plug-in")
        if vendor != "Unknown":
            plugin.vendor, plugin.version = vendor, version
        return plugin

    def registerCommand(self, name, creator, make_syntax):
        if any(name in own.commands for own in (self, *plugins.loaded.values())):
            raise Failure(f"there is a command {name} already")
        self.add_command(name, creator, make_syntax)

    def deregisterCommand(self, name):
        if not self.commands.pop(name, None):
            raise Failure(f"it has no command {name}")

    def registerNode(self, name, id, creator, initializer, base, classification):
        if name in types or any(kind.id == id for kind in types.values()):
            raise Failure(f"the name or the id of {name} is taken")
        kind = NodeType(name, types["locator" if base == "kLocatorNode" else "node"])
        kind.plugin, kind.id, kind.classification = self, id, classification
        kind.creator = lambda node: plugins.UserNode(node, creator)
        self.initializing = kind
        failed, self.initializing = native.enter(self, "initializer", initializer), None
        if failed:
            raise Failure(f"{name} could not be initialized")
        types[name] = self.types[name] = kind

    def deregisterNode(self, id):
        kind = next((own for own in self.types.values() if own.id == id), None)
        if not kind or any(user.node.kind is kind for user in self.nodes):
            raise Failure("it is not registered, or its nodes exist")
        del types[kind.name], self.types[kind.name]

    def registerUI(self, *scripts):
        self.scripts = scripts


def _initializing() -> NodeType:
    if not session.plugin.initializing:
        raise Failure("no node type is being initialized")
    return session.plugin.initializing


@exposed
class MPxLocatorNode:
    def new():
        """It has no node until `postConstructor`."""


@exposed
class MPxNode:
    def setExistWithoutInConnections(self, flag):
        """The stand-in never deletes a plug-in's node for its lack of connections."""
        require(self, "it is called before `postConstructor`")

    setExistWithoutOutConnections = setExistWithoutInConnections

    @staticmethod
    def addAttribute(attribute):
        _initializing().add(attribute)

    @staticmethod
    def attributeAffects(cause, effect):
        kind = _initializing()
        if not cause or not effect or {cause.owner, effect.owner} != {kind}:
            raise invalid("both attributes must have been added")
        # The reference does not say that a message can affect anything.
        if effect.keyable or cause.kind == "message":
            raise Failure("a keyable attribute cannot be affected, nor a message affect")
        cause.affects.append(effect)


@exposed
class MSceneMessage:
    @staticmethod
    def addCallback(event, function, data):
        plugin, id = session.plugin, next(CALLBACK_IDS)
        session.callbacks[id] = Callback(
            event, lambda: native.enter(plugin, "callback", function, data), plugin
        )
        return id


@exposed
class MEventMessage:
    @staticmethod
    def addEventCallback(event, function, data):
        if event not in ("workspaceChanged", "idle"):
            raise Failure("there is no such event")
        return MSceneMessage.addCallback(event, function, data)


@exposed
class MMessage:
    @staticmethod
    def removeCallback(id):
        if not session.callbacks.pop(id, None):
            raise Failure("there is no such callback")


@exposed
class MSyntax:
    def addFlag(self, short, long, *takes):
        self, short, long = self or Syntax(), short.removeprefix("-"), long.removeprefix("-")
        if not 0 < len(short) < 4 or len(long) < 4:
            raise Failure("a short name has up to three letters, and a long one has more")
        if self.flag(short) or self.flag(long) or short in ("q", "e") or long in ("query", "edit"):
            raise Failure("the name is taken")
        flag = Flag(short, long, tuple(kind for kind in takes if kind != "kNoArg"))
        return Reply(self=replace(self, flags=(*self.flags, flag)))

    def setObjectType(self, form, least):
        least = None if form == "kNone" else least
        return Reply(self=replace(self or Syntax(), least_objects=least))


@exposed
class MArgParser:
    def new(syntax, arguments):
        return arguments

    def isFlagSet(self, flag):
        return flag.removeprefix("-") in self.flags

    def getFlagArgument(self, flag, index, result):
        value = item(self.flags.get(flag.removeprefix("-")), index)
        if type(value) is not type(result):
            raise invalid(f"the argument of {flag} is of another type")
        return Reply(result=value)

    def getObjects(self, names):
        return Reply(names=self.objects)


@exposed
class MPxCommand:
    def syntax(self):
        require(self, "a command has no syntax until `doIt`")
        return self.syntax

    @staticmethod
    def clearResult():
        plugins.Call.result = None

    @staticmethod
    def setResult(value):
        plugins.Call.result = value
