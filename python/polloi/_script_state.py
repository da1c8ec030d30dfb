"""A script's global variables as JSON, for a checkpoint.

Reading one builds only the kinds of data that are listed here, and plain instances of classes that
the script has itself defined. It imports nothing and calls nothing that the checkpoint names.
"""

import __future__

import base64
import json
import logging
import random
import re
from collections import Counter, OrderedDict, defaultdict, deque
from enum import Enum
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

SEQUENCES = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}
MAPPINGS = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
FACTORIES = {kind.__name__: kind for kind in (bool, int, float, list, set, dict)}
BITS = {
    kind.__name__: kind
    for kind in (np.random.PCG64, np.random.MT19937, np.random.Philox, np.random.SFC64)
}
#: What a script makes again as it is loaded, and cannot change.
FIXED = (ModuleType, type, FunctionType, np.ufunc, np.dtype, re.Pattern, PurePath, Enum, range)
FIXED_TOO = (logging.Logger, __future__._Feature, type(np.sum))
AGAIN = "run again without `--resume`"


class Unsaved(Exception):
    """Why a run cannot resume."""


class State:
    """The globals of a script's modules. It is made as soon as they are loaded."""

    def __init__(self, modules: dict[str, ModuleType]):
        self.modules = modules
        self.loaded = {
            f"{name}:{key}": value
            for name, module in modules.items()
            for key, value in variables(module).items()
        }
        self.fixed = {key: own for key, own in self.loaded.items() if is_fixed(own, modules)}
        self.hidden = {key: self.hidden_in(own) for key, own in self.fixed.items()}

    def save(self, dice: object, sources: dict[str, str]) -> bytes:
        writer, saved, key = Writer(self), dict[str, Any](), ""
        try:
            for name, module in self.modules.items():
                saved[name] = {}
                for key, value in variables(module).items():
                    saved[name][key] = writer.write(value)
            for label, value in self.fixed.items():
                key = label.partition(":")[2]
                if self.hidden_in(value) != self.hidden[label]:
                    raise Unsaved("state in a closure, a default argument or an attribute")
            whole = {"sources": sources, "modules": saved, "dice": writer.write(dice)}
            return json.dumps(whole).encode()
        except (Unsaved, RecursionError) as fault:
            what = fault if isinstance(fault, Unsaved) else "data that is nested too deeply"
            return json.dumps({"unsaved": f"`{key}` held {what}"}).encode()

    def restore(self, saved: bytes, sources: dict[str, str]) -> Any:
        """Sets the globals, and returns the `dice` that were saved."""
        try:
            whole, reader = json.loads(saved), Reader(self)
            if "unsaved" in whole:
                raise Unsaved(
                    f"{whole['unsaved']}, which a checkpoint cannot keep\n  help: {AGAIN}, and "
                    "keep state in global numbers, text, lists, dictionaries and arrays"
                )
            for name, digest in whole["sources"].items():
                if sources.get(name) != digest:
                    how = "has changed" if name in sources else "is not imported at its top"
                    raise Unsaved(f"its module `{name}` {how}\n  help: {AGAIN}")
            restored = [
                (self.modules[name], {key: reader.read(value) for key, value in values.items()})
                for name, values in whole["modules"].items()
            ]
            dice = reader.read(whole["dice"])
            random.Random().setstate(dice[0])
            np.random.RandomState().set_state(dice[1])
        except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            raise Unsaved(f"the checkpoint is damaged\n  help: {AGAIN}") from None
        for module, values in restored:
            for key in variables(module):
                delattr(module, key)
            vars(module).update(values)
        return dice

    def hidden_in(self, value: object) -> object:
        """What a function or a class of the script holds, where no global shows it."""
        if getattr(value, "__module__", None) not in self.modules:
            return None
        if isinstance(value, type):
            held = [own for key, own in vars(value).items() if not key.startswith("__")]
        elif isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            held = [*cells, value.__defaults__, value.__kwdefaults__, vars(value)]
        else:
            return None
        return [self.fingerprint(own) for own in held]

    def fingerprint(self, value: object) -> object:
        try:
            return json.dumps(Writer(self).write(value))
        except (Unsaved, RecursionError):
            return id(value)


def variables(module: ModuleType) -> dict[str, object]:
    return {key: own for key, own in vars(module).items() if not re.fullmatch("__.*__", key)}


def is_fixed(value: object, modules: dict[str, ModuleType]) -> bool:
    owner = getattr(value, "__self__", None) if callable(value) else None
    if owner is not None or isinstance(value, BuiltinFunctionType | MethodType):
        # As `from random import uniform` gives: the state of these two is saved with the rest.
        shared = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])
        return isinstance(owner, ModuleType | type | None) or any(owner is own for own in shared)
    return isinstance(value, FIXED + FIXED_TOO) or type(value).__module__ == "typing"


def is_plain_class(kind: object, modules: dict[str, ModuleType]) -> bool:
    """Whether it is the script's own, with all that an instance holds in its `__dict__`."""
    return isinstance(kind, type) and all(
        own is object or (own.__module__ in modules and "__slots__" not in vars(own))
        for own in kind.__mro__
    )


class Writer:
    """Gives each value as a list that starts with its kind. What is shared stays shared."""

    def __init__(self, state: State):
        self.modules = state.modules
        self.fixed = {id(value): key for key, value in state.fixed.items()}
        # Each value is held, so that no other takes its id.
        self.seen: dict[int, tuple[int, object]] = {}
        self.open: set[int] = set()
        self.arrays: dict[int, list[Any]] = {}

    def write(self, value: Any) -> Any:
        if value is None or type(value) in (bool, float, str):
            return value
        if type(value) is int:
            return value if abs(value) < 1 << 64 else ["int", hex(value)]
        if id(value) in self.fixed:
            return ["fixed", self.fixed[id(value)]]
        if id(value) in self.seen:
            return ["same", self.seen[id(value)][0]]
        if id(value) in self.open:
            raise Unsaved("data that holds itself")
        self.open.add(id(value))
        written = self.whole(value)
        self.seen[id(value)] = (len(self.seen), value)
        return written

    def each(self, values: Any) -> list[Any]:
        return [self.write(value) for value in values]

    def pairs(self, mapping: Any) -> list[Any]:
        return [self.each(pair) for pair in mapping.items()]

    def whole(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in SEQUENCES.values():
            return [kind.__name__, self.each(value)]
        if kind in MAPPINGS.values():
            return [kind.__name__, self.pairs(value)]
        if kind is defaultdict and value.default_factory in FACTORIES.values():
            return ["defaultdict", value.default_factory.__name__, self.pairs(value)]
        if kind is deque:
            return ["deque", value.maxlen, self.each(value)]
        if kind is bytes:
            return ["bytes", base64.b64encode(value).decode()]
        if kind is complex:
            return ["complex", value.real, value.imag]
        if (kind is np.ndarray or isinstance(value, np.generic)) and value.dtype.kind in "biufcSU":
            return self.array(value)
        if kind is random.Random:
            return ["Random", self.write(value.getstate())]
        if kind is np.random.RandomState:
            return ["RandomState", self.write(value.get_state())]
        if kind is np.random.Generator and type(value.bit_generator) in BITS.values():
            bits = value.bit_generator
            return ["Generator", type(bits).__name__, self.write(bits.state)]
        if kind is SimpleNamespace:
            return ["namespace", self.pairs(vars(value))]
        if id(kind) in self.fixed and is_plain_class(kind, self.modules):
            return ["instance", self.fixed[id(kind)], self.pairs(vars(value))]
        raise Unsaved(f"a `{kind.__name__}`")

    def array(self, value: Any) -> list[Any]:
        kin = self.arrays.setdefault(id(value if value.base is None else value.base), [])
        if any(np.shares_memory(value, other) for other in kin):
            raise Unsaved("a view of an array that another variable holds")
        kin.append(value)
        data = base64.b64encode(value.tobytes()).decode()
        return [
            "array" if type(value) is np.ndarray else "scalar",
            value.dtype.str,
            value.shape,
            data,
        ]


class Reader:
    """Builds what a `Writer` was given."""

    def __init__(self, state: State):
        self.state = state
        self.seen: list[object] = []

    def read(self, written: Any) -> Any:
        match written:
            case ["int", digits]:
                return int(digits, 16)
            case ["fixed", key]:
                return self.state.fixed[key]
            case ["same", index]:
                return self.seen[index]
            case list():
                value = self.whole(written)
                self.seen.append(value)
                return value
        return written

    def pairs(self, written: list[Any]) -> dict[Any, Any]:
        return dict((self.read(key), self.read(value)) for key, value in written)

    def whole(self, written: list[Any]) -> Any:
        value: Any
        match written:
            case [kind, items] if kind in SEQUENCES:
                return SEQUENCES[kind]([self.read(item) for item in items])
            case [kind, pairs] if kind in MAPPINGS:
                return MAPPINGS[kind](self.pairs(pairs))
            case ["defaultdict", factory, pairs]:
                return defaultdict(FACTORIES[factory], self.pairs(pairs))
            case ["deque", most, items]:
                return deque([self.read(item) for item in items], most)
            case ["bytes", data]:
                return base64.b64decode(data)
            case ["complex", real, imaginary]:
                return complex(real, imaginary)
            case ["array" | "scalar" as kind, code, shape, data] if (
                np.dtype(code).kind in "biufcSU"
            ):
                value = np.frombuffer(base64.b64decode(data), code).reshape(shape).copy()
                return value if kind == "array" else value[()]
            case ["Random", state]:
                value = random.Random()
                value.setstate(self.read(state))
            case ["RandomState", state]:
                value = np.random.RandomState()
                value.set_state(self.read(state))
            case ["Generator", bits, state]:
                value = np.random.Generator(BITS[bits]())
                value.bit_generator.state = self.read(state)
            case ["namespace", pairs]:
                return SimpleNamespace(**self.pairs(pairs))
            case ["instance", key, pairs] if is_plain_class(
                self.state.fixed[key], self.state.modules
            ):
                own: Any = self.state.fixed[key]
                value = object.__new__(own)
                vars(value).update(self.pairs(pairs))
            case _:
                raise ValueError(written[:1])
        return value
