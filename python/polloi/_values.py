"""The types of settings, and sections as plain data."""

from __future__ import annotations

import dataclasses
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ._arguments import fault
from ._error import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Text: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = "Sequence[float] | NDArray[Any]"
Points: TypeAlias = "Sequence[Numbers] | NDArray[Any]"
#: A file, an array of points, or an array for each column.
Table: TypeAlias = "Text | Points | Mapping[str, ArrayLike]"

#: No setting is nested so deeply.
DEEPEST = 12


def sections(kind: type) -> Any:
    return dataclasses.field(default_factory=list, metadata={"kind": kind, "several": True})


def section(kind: type) -> Any:
    return dataclasses.field(default=None, metadata={"kind": kind, "several": False})


def given(settings: Any) -> dict[str, Any]:
    """The settings that are not left out."""
    fields = (own for own in dataclasses.fields(settings) if own.compare)
    values = ((own.name, getattr(settings, own.name)) for own in fields)
    return {name: own for name, own in values if own is not None and not is_empty_list(own)}


def is_empty_list(value: object) -> bool:
    return isinstance(value, list) and not value


def describe(settings: Any) -> str:
    pairs = (f"{name}={value!r}" for name, value in given(settings).items())
    return f"{type(settings).__name__}({', '.join(pairs)})"


def equal(settings: Any, other: object) -> Any:
    """Compares as written, so that a tuple, a list and an array of the same numbers are alike."""
    if type(other) is not type(settings):
        return NotImplemented
    if settings is other:
        return True
    try:
        return plain(settings, "") == plain(other, "")
    except Error:
        # What cannot be written is equal only to itself.
        return False


def plain(value: Any, name: str, depth: int = 0) -> Any:
    """A value as dictionaries, lists, flags, text and floats."""
    if isinstance(value, bool | str | float):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if depth > DEEPEST:
        raise fault(
            f"this is nested too deeply\n  --> {name}", "check that it does not hold itself"
        )
    if columns := getattr(getattr(value, "dtype", None), "names", None):
        value = {column: value[column] for column in columns}
    elif hasattr(value, "tolist"):
        return plain(value.tolist(), name, depth + 1)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {key.rstrip("_"): own for key, own in given(value).items()}
    # A pandas table has keys, and is not a Mapping.
    if hasattr(value, "keys") and not isinstance(value, type):
        return {str(key): plain(value[key], f"{name}.{key}", depth + 1) for key in value.keys()}
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(own, f"{name}[{at}]", depth + 1) for at, own in enumerate(value)]
    raise fault(
        f"a setting cannot take {value!r}\n  --> {name}",
        "give it a number, a flag, text, a list, an array or a section",
    )


def keywords(kind: type, table: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that make a section from a table that has been checked."""
    arguments = {}
    for field in dataclasses.fields(kind):
        if (value := table.get(field.name.rstrip("_"))) is None:
            continue
        if inner := field.metadata.get("kind"):
            tables = value if isinstance(value, list) else [value]
            made = [inner(**keywords(inner, own)) for own in tables]
            value = made if field.metadata["several"] else made[0]
        arguments[field.name] = value
    return arguments
