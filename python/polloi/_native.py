"""Finds the native module, which is loaded only when it is first needed."""

import functools
import importlib
import pkgutil
import sys
from typing import TYPE_CHECKING

from ._error import Error

VERSION = "0.1.0"


@functools.cache
def check() -> None:
    # Maya's module has a copy of this package with no native part, ahead of the wheel's.
    package = sys.modules["polloi"]
    package.__path__ = pkgutil.extend_path(package.__path__, "polloi")
    install = f"install the `polloi` wheel of version {VERSION} with this Python's pip"
    try:
        found = importlib.import_module("polloi._polloi")
    except ImportError as fault:
        raise Error(f"the native part of `polloi` is missing: {fault}\n  help: {install}") from None
    if found.VERSION != VERSION:
        raise Error(
            f"the `polloi` wheel is version {found.VERSION}, and this is {VERSION}\n"
            f"  --> {found.__file__}\n  help: {install}"
        )


if TYPE_CHECKING:
    from . import _polloi

    native = _polloi
else:

    class Loader:
        def __getattr__(self, name: str) -> object:
            if name.startswith("_"):
                raise AttributeError(name)
            check()
            return getattr(sys.modules["polloi._polloi"], name)

    native = Loader()
