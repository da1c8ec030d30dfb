"""Crowd simulation for Maya and the render farm.

Build or load a `Shot`, `simulate` it or step a `Simulation`, and open the cache as a `Crowd`.
Inside Maya, import `polloi.maya`, which needs neither NumPy nor this package's native module.
"""

from ._crowd import Crowd
from ._error import Error, InputWarning
from ._farm import farm, map_paths
from ._files import examples, info, lint, new
from ._native import VERSION as _VERSION
from ._results import Events, Explanation, Fault, Poses, Report, Route, Tracks
from ._settings import (
    AgentType,
    Attribute,
    Bound,
    Camera,
    Emitter,
    Field,
    Force,
    Ground,
    Override,
    Path,
    Placement,
    Region,
    Road,
    Shape,
    Spot,
)
from ._shot import Shot, routes, simulate
from ._simulation import Simulation

__version__ = _VERSION

__all__ = [
    "AgentType",
    "Attribute",
    "Bound",
    "Camera",
    "Crowd",
    "Emitter",
    "Error",
    "Events",
    "Explanation",
    "Fault",
    "Field",
    "Force",
    "Ground",
    "InputWarning",
    "Override",
    "Path",
    "Placement",
    "Poses",
    "Region",
    "Report",
    "Road",
    "Route",
    "Shape",
    "Shot",
    "Simulation",
    "Spot",
    "Tracks",
    "examples",
    "farm",
    "info",
    "lint",
    "map_paths",
    "new",
    "routes",
    "simulate",
]
