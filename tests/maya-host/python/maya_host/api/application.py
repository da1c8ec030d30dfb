"""Units, time, messages, selection and progress."""

import math

from .. import edits, evaluation, references, units, viewport
from ..errors import Failure, require
from ..graph import scene
from ..history import history
from ..native import Reply, exposed
from ..session import session
from .nodes import live, valid

RATES = dict(
    zip(
        units.RATES,
        "kGames kFilm kPALFrame kNTSCFrame kShowScan kPALField kNTSCField".split(),
        strict=True,
    )
)
LENGTHS = dict(
    zip(
        units.LINEAR,
        "kMillimeters kCentimeters kMeters kKilometers kInches kFeet kYards kMiles".split(),
        strict=True,
    )
)


def _ticks(unit: str) -> float:
    if unit == "kSeconds":
        return units.TICKS_A_SECOND
    named = {word: name for name, word in RATES.items()}
    return units.ticks_a_frame(named.get(unit) or unit[1:].replace("_", ".").lower())


@exposed
class MTime:
    def new(value, unit):
        return round(value * _ticks(unit))

    def as_(self, unit):
        return (self or 0) / _ticks(unit)

    @staticmethod
    def uiUnit():
        return RATES.get(scene.units.time) or "k" + scene.units.time.replace(".", "_").upper()


@exposed
class MDistance:
    def new(value, unit):
        return value * next(units.LINEAR[own][1] for own, word in LENGTHS.items() if word == unit)

    def asCentimeters(self):
        return self

    @staticmethod
    def uiUnit():
        return LENGTHS[scene.units.linear]


@exposed
class MAngle:
    def new(value, unit):
        return math.radians(value) if unit == "kDegrees" else value


@exposed
class MAnimControl:
    @staticmethod
    def minTime():
        return scene.playback["minTime"]

    @staticmethod
    def maxTime():
        return scene.playback["maxTime"]

    @staticmethod
    def currentTime():
        with evaluation.at_time(None):
            return evaluation.now()


@exposed
class MFileIO:
    @staticmethod
    def currentFile():
        return scene.file or f"{session.project}/untitled"

    @staticmethod
    def reference(file, deferred, locked, namespace):
        require(not deferred and not locked, "the stand-in's references are loaded and unlocked")
        references.add(file, namespace)


@exposed
class MFnReference:
    def new(peer):
        return live(peer, "reference")

    def associatedNamespace(self, short):
        return self.namespace


@exposed
class MGlobal:
    @staticmethod
    def getActiveSelectionList(selection, ordered):
        return Reply(selection=tuple(scene.selection))

    @staticmethod
    def setActiveSelectionList(selection, how):
        edits.select([valid(path) for path in selection or ()])

    @staticmethod
    def executeCommand(command, result, echo, undoable=None):
        drawing = any(own.updating for own in viewport.state.overrides.values())
        require(not drawing, "MEL is run inside a draw")
        if command == "flushUndo":
            return history.flush()
        if command.startswith("file -removeReference -referenceNode "):
            return references.remove(live(scene.one(command.split()[-1]), "reference"))
        require(
            command == "workspace -query -rootDirectory", f"the stand-in cannot run `{command}`"
        )
        return Reply(result=f"{session.project}/")

    @staticmethod
    def executePythonCommand(command, result, echo, undoable):
        try:
            return Reply(result=str(eval(command, {})))
        except Exception as error:
            raise Failure(f"{type(error).__name__}: {error}") from error

    @staticmethod
    def isZAxisUp():
        return session.up == "z"

    @staticmethod
    def displayInfo(text):
        session.record.notes.append(text)

    @staticmethod
    def displayWarning(text):
        session.record.warnings.append(text)

    @staticmethod
    def displayError(text):
        session.record.errors.append(text)


@exposed
class MComputation:
    def __init__(self):
        self.begun = self.interruptible = self.stopped = False
        self.range = None

    def beginComputation(self, shows_bar, interruptible, wait_cursor):
        require(not self.begun, "it is begun twice")
        self.begun, self.interruptible = True, interruptible
        session.computations += 1

    def endComputation(self):
        require(self.begun, "it was not begun")
        self.begun = False
        session.computations -= 1

    def isInterruptRequested(self):
        require(self.begun, "it was not begun")
        if self.interruptible and not self.stopped and session.escape_after is not None:
            self.stopped = session.escape_after == 0
            session.escape_after = None if self.stopped else session.escape_after - 1
        return self.stopped

    def setProgressRange(self, least, most):
        if not 0 <= least < most:
            raise Failure("the range is empty")
        self.range = (least, most)

    def setProgress(self, amount):
        require(self.begun and self.range, "it was not begun, or has no range")
        least, most = self.range
        require(least <= amount <= most, f"{amount} is out of its range")
        session.record.progress.append((amount - least) / (most - least))
