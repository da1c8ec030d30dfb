"""Crowd simulation for Maya and the render farm.

Build or load a `Shot`, `simulate` it or step a `Simulation`, and open the cache as a `Crowd`.
Inside Maya, import `polloi.maya`, which needs neither NumPy nor this package's native module.
"""

from ._crowd import Crowd as Crowd
from ._error import Error as Error
from ._error import InputWarning as InputWarning
from ._farm import farm as farm
from ._farm import map_paths as map_paths
from ._files import examples as examples
from ._files import info as info
from ._files import lint as lint
from ._files import new as new
from ._native import VERSION
from ._results import Events as Events
from ._results import Explanation as Explanation
from ._results import Fault as Fault
from ._results import Poses as Poses
from ._results import Report as Report
from ._results import Route as Route
from ._results import Tracks as Tracks
from ._settings import *  # noqa: F403
from ._shot import Shot as Shot
from ._shot import routes as routes
from ._shot import simulate as simulate
from ._simulation import Simulation as Simulation

__version__ = VERSION
