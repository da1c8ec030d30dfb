"""The way to and from the C++ half.

A C++ member `Class::name` is the function `name` of the Python class `Class`, in `api`. Its `self`
is the C++ object's peer: what `new` returned, or else an instance, or None.
"""

import ctypes
import inspect
import keyword
import os
import traceback
from functools import cache
from pathlib import Path

from .errors import Failure, Fault, faults
from .session import session

LIBRARIES = ["Foundation", "OpenMaya", "OpenMayaAnim", "OpenMayaRender", "OpenMayaUI"]
CODES = {"kFailure": 1, "kInvalidParameter": 3}

classes: dict[str, type] = {}


def exposed(kind: type) -> type:
    classes[kind.__name__] = kind
    return kind


class Reply:
    """A result, with a new `self` or new values of the arguments that are references."""

    def __init__(self, result=None, /, **changes) -> None:
        self.result, self.changes = result, changes


def made(peer) -> Reply:
    """What a function set's `create` does: it returns the new object, and then works on it."""
    return Reply(peer, self=peer)


@cache
def _member(member: str):
    owner, name = member.split(".")
    kind = classes[owner]
    if name == "new":
        construct = getattr(kind, "new", kind)
        return lambda _, *arguments: Reply(self=construct(*arguments)), ["self"]
    function = getattr(kind, name + "_" * keyword.iskeyword(name))
    names = list(inspect.signature(function).parameters)
    if names[:1] == ["self"]:
        return function, names
    return lambda _, *arguments: function(*arguments), ["self", *names]


def _dispatch(member: str, values: list) -> list:
    try:
        function, names = _member(member)
        result = function(*values)
        if isinstance(result, Reply):
            for name, value in result.changes.items():
                values[names.index(name)] = value
            result = result.result
        return [0, result, *values]
    except Failure as failure:
        return [CODES[failure.code], str(failure)]
    except Fault as fault:
        faults.append(f"{member}: {fault}")
    except Exception:
        faults.append(f"{member}: {traceback.format_exc()}")
    return [CODES["kFailure"], faults[-1]]


@cache
def _foundation() -> ctypes.PyDLL:
    from . import api  # noqa: F401 (It exposes the classes, and needs this module.)

    folder = Path(os.environ["MAYA_LOCATION"], "lib")
    first, *_ = [ctypes.PyDLL(folder / f"lib{name}.so", ctypes.RTLD_GLOBAL) for name in LIBRARIES]
    first.host_enter.restype = first.host_faults.restype = ctypes.py_object
    first.host_start(ctypes.py_object(_dispatch))
    return first


def start() -> None:
    _foundation()


def enter(plugin, what: str, *given):
    """Runs a plug-in's code: see src/enter.cpp."""
    before, session.plugin = session.plugin, plugin
    try:
        return _foundation().host_enter(what.encode(), ctypes.py_object(given))
    finally:
        session.plugin = before
        faults.extend(_foundation().host_faults())
