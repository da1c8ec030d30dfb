"""What tests can do to the stand-in, and could not do to Maya."""

from . import viewport
from .graph import scene
from .session import Record, session


def record() -> Record:
    """The warnings, errors, notes, MEL and progress since `reset`. Its lists may be cleared."""
    return session.record


def reset() -> None:
    """Empties the record, lets go of Esc, accepts instance data, and looks through `persp`."""
    session.record, session.escape_after, viewport.state.camera = Record(), None, "persp"
    viewport.state.refuses_instance_data = False


def press_escape(after: int = 0) -> None:
    """Presses Esc once computations have asked about it this many times. It stops one of them."""
    session.escape_after = after


def set_interactive(interactive: bool) -> None:
    """Whether Maya has a UI. It starts in batch. A plug-in's UI comes when it is loaded."""
    session.interactive = interactive


def idle() -> None:
    """Leaves Maya with nothing to do for a moment."""
    session.emit("idle")


def drawn(node: str) -> list[viewport.Drawn]:
    """What the last `refresh` drew for a shape, or for the shapes of a transform."""
    shapes = (path.node for path in scene.one(node).shapes())
    return [item for shape in shapes for item in viewport.state.drawn.get(shape, [])]


def uploads() -> int:
    """How many vertex and index buffers have been sent so far."""
    return viewport.state.uploads


def shadow_updates() -> int:
    """How many times the shadows have been marked as out of date."""
    return viewport.state.shadow_updates


def refuse_instance_data() -> None:
    """Makes `setExtraInstanceData` fail until `reset`."""
    viewport.state.refuses_instance_data = True
