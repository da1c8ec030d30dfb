"""The Python package's names and signatures. `docs/compatibility.md` has the rules."""

import ast
import os
import types
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SNAPSHOT = ROOT / "crates/polloi/tests/fixtures/python.txt"
PACKAGES = {"polloi": ROOT / "python/polloi", "polloi.maya": ROOT / "python/polloi/maya"}


def statements(file: Path) -> list[ast.stmt]:
    return ast.parse(file.read_text("utf-8")).body


def parameters(name: str, function: ast.FunctionDef) -> Iterator[str]:
    """A line for each, so that a new one changes no other."""
    own = function.args
    placed = [each for each in own.posonlyargs + own.args if each.arg not in ("self", "cls")]
    defaults = [None] * (len(placed) - len(own.defaults)) + own.defaults
    every = [
        *zip(placed, defaults, strict=True),
        *zip(own.kwonlyargs, own.kw_defaults, strict=True),
    ]
    needed = ", ".join(each.arg for each, default in every if default is None)
    marks = "".join(f" @{ast.unparse(mark)}" for mark in function.decorator_list)
    yield f"{name}({needed}) -> {ast.unparse(function.returns or ast.Constant(None))}{marks}"
    for place, (each, default) in enumerate(every):
        position = f"{place}: " if place < len(placed) else ""
        yield f"{name} {position}{each.arg}" + (f"={ast.unparse(default)}" if default else "")
    yield from (f"{name} {stars}" for stars, has in [("*", own.vararg), ("**", own.kwarg)] if has)


def members(name: str, definition: ast.stmt) -> Iterator[str]:
    if isinstance(definition, ast.FunctionDef):
        yield from parameters(name, definition)
        return
    bases = [ast.unparse(base) for base in definition.bases]
    assert "NamedTuple" not in bases, f"{name} can be unpacked, and so could never gain a field"
    yield f"class {name}({', '.join(base for base in bases if base[0] != '_')})"
    for own in definition.body:
        if isinstance(own, ast.AnnAssign):
            yield f"{name}.{own.target.id}"
        elif isinstance(own, ast.FunctionDef) and (own.name[0] != "_" or own.name[-2:] == "__"):
            yield from parameters(f"{name}.{own.name}", own)


def surface(package: str) -> Iterator[str]:
    """It is read from the source, so that it needs neither the native module nor Maya."""
    folder = PACKAGES[package]
    top = statements(folder / "__init__.py")
    (public,) = (own.value for own in top if ast.unparse(own).startswith("__all__ ="))
    imports = (own for own in top if isinstance(own, ast.ImportFrom))
    homes = {name.name: own.module for own in imports for name in own.names}
    found = {
        module: {getattr(own, "name", None): own for own in statements(folder / f"{module}.py")}
        for module in set(homes.values())
    }
    for name in ast.literal_eval(public):
        yield from members(f"{package}.{name}", found[homes[name]][name])
    if package == "polloi":
        yield from members("polloi.Shot", found["_settings"]["_ShotSettings"])


def test_names_and_signatures_are_as_pinned():
    now = list(dict.fromkeys(line for package in PACKAGES for line in surface(package)))
    pinned = SNAPSHOT.read_text("utf-8").splitlines() if SNAPSHOT.exists() else []
    assert not sorted(set(pinned) - set(now)), "gone or changed: see docs/compatibility.md"
    if "POLLOI_GENERATE" in os.environ:
        SNAPSHOT.write_text("\n".join([*now, ""]), "utf-8", newline="\n")
    else:
        assert not sorted(set(now) - set(pinned)), "run `cargo xtask generate` to pin these"


@pytest.mark.skipif("POLLOI_GENERATE" in os.environ, reason="it imports the package")
def test_the_package_shows_its_public_names_and_no_others():
    import polloi
    from polloi import _settings

    shown = {name for name, own in vars(polloi).items() if not isinstance(own, types.ModuleType)}
    assert {name for name in shown if name[0] != "_"} == set(polloi.__all__)
    sections = {name for name, own in vars(_settings).items() if isinstance(own, type)}
    assert sections - set(polloi.__all__) == {"_ShotSettings"}
