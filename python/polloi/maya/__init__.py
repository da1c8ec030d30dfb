"""Polloi's crowds in a Maya scene.

Nodes go by the names of their transforms, and lengths and angles are in the scene's units. Each
call is one undo step, leaves nothing behind if it fails, and ignores the selection. The plug-in is
loaded when it is first needed; `import_keys` and `import_stage` do without it.
"""

from ._commands import (
    CacheInfo,
    bake,
    cache_info,
    connect,
    export,
    identity,
    import_shot,
    joints,
    nodes,
    pick,
    problems,
    simulate,
    starts,
    version,
)
from ._importing import import_keys, import_stage
from ._nodes import (
    create_agent_type,
    create_attribute,
    create_bound,
    create_cache,
    create_ground,
    create_override,
    create_path,
    create_placement,
    create_road,
    create_shape,
    create_solver,
    create_spot,
)

__all__ = [
    "CacheInfo",
    "bake",
    "cache_info",
    "connect",
    "create_agent_type",
    "create_attribute",
    "create_bound",
    "create_cache",
    "create_ground",
    "create_override",
    "create_path",
    "create_placement",
    "create_road",
    "create_shape",
    "create_solver",
    "create_spot",
    "export",
    "identity",
    "import_keys",
    "import_shot",
    "import_stage",
    "joints",
    "nodes",
    "pick",
    "problems",
    "simulate",
    "starts",
    "version",
]
