"""Written from the node table by `cargo xtask generate`. Do not edit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from ._draft import Draft
from ._values import File, Variables

NodeType: TypeAlias = Literal[
    "solver",
    "agent_type",
    "placement",
    "ground",
    "spot",
    "shape",
    "cache",
    "bound",
    "road",
    "path",
    "attribute",
    "override",
    "emitter",
    "region",
    "field",
    "force",
]
NODE_TYPES = {
    "solver": "solver",
    "agent_type": "agentType",
    "placement": "placement",
    "ground": "ground",
    "spot": "spot",
    "shape": "shape",
    "cache": "cache",
    "bound": "bound",
    "road": "road",
    "path": "path",
    "attribute": "attribute",
    "override": "override",
    "emitter": "emitter",
    "region": "region",
    "field": "field",
    "force": "force",
}
Units: TypeAlias = Literal[
    "m",
    "cm",
    "mm",
    "dm",
    "in",
    "ft",
    "yd",
]
UNITS_NUMBERS = {
    "m": 0,
    "cm": 1,
    "mm": 2,
    "dm": 3,
    "in": 4,
    "ft": 5,
    "yd": 6,
}
Up: TypeAlias = Literal[
    "y",
    "z",
]
UP_NUMBERS = {
    "y": 0,
    "z": 1,
}
Movement: TypeAlias = Literal[
    "pedestrian",
    "orca",
    "social_force",
    "particles",
    "flock",
]
MOVEMENT_NUMBERS = {
    "pedestrian": 0,
    "orca": 1,
    "social_force": 2,
    "particles": 3,
    "flock": 4,
}
Side: TypeAlias = Literal[
    "any",
    "left",
    "middle",
    "right",
]
SIDE_NUMBERS = {
    "any": 0,
    "left": 1,
    "middle": 2,
    "right": 3,
}
Layout: TypeAlias = Literal[
    "rectangle",
    "formation",
    "curve",
    "mesh",
    "transforms",
    "shells",
    "particles",
    "table",
    "area",
    "volume",
]
LAYOUT_NUMBERS = {
    "rectangle": 0,
    "formation": 1,
    "curve": 2,
    "mesh": 3,
    "transforms": 4,
    "shells": 5,
    "particles": 6,
    "table": 7,
    "area": 8,
    "volume": 9,
}
Formation: TypeAlias = Literal[
    "grid",
    "staggered",
    "wedge",
    "ring",
]
FORMATION_NUMBERS = {
    "grid": 0,
    "staggered": 1,
    "wedge": 2,
    "ring": 3,
}
Choose: TypeAlias = Literal[
    "nearest",
    "random",
]
CHOOSE_NUMBERS = {
    "nearest": 0,
    "random": 1,
}
Kind: TypeAlias = Literal[
    "wind",
    "vortex",
    "attractor",
    "curve",
]
KIND_NUMBERS = {
    "wind": 0,
    "vortex": 1,
    "attractor": 2,
    "curve": 3,
}
ForceKind: TypeAlias = Literal[
    "blast",
    "wind",
]
FORCE_KIND_NUMBERS = {
    "blast": 0,
    "wind": 1,
}


def create_solver(
    *,
    name: str | None = None,
    frames: Sequence[int] | None = None,
    seed: int | None = None,
    step: float | None = None,
    preroll: float | None = None,
    units: Units | None = None,
    up: Up | None = None,
    max_slope: float | None = None,
    step_height: float | None = None,
    headroom: float | None = None,
    cast: File | None = None,
    replay: File | None = None,
    resimulate: str | None = None,
    percentage: float | None = None,
    script: File | None = None,
    on_start: str | None = None,
    on_step: str | None = None,
    on_end: str | None = None,
    camera: str | None = None,
) -> str:
    """A shot: its frames, its camera and its nodes. Returns its transform.

    name: Its transform's name.
    frames: The first and last frames. As (start, end).
    seed: Chooses every random number.
    step: Seconds between steps of the simulation.
    preroll: Seconds simulated before the first frame.
    units: The unit of bare lengths in its rules and variables, of its tables, and of its shot file,
        CSV and USD.
    up: The up axis that the scene was made with.
    max_slope: The steepest ground that agents walk on. Anything steeper is a wall.
    step_height: The highest step that agents take in their stride. Anything higher is a wall.
    headroom: The least height that agents pass under.
    cast: A file from `polloi cast`, with the looks and gaits of agents. With none they are random.
    replay: A cache of this shot that is approved. Its agents do exactly what they did there, except
        for those of `resimulate`, and the others avoid them.
    resimulate: The placements and emitters that are simulated again, with commas between them,
        while the rest replay.
    percentage: How much of each placement and emitter is simulated, for a quick look.
    script: A Python file, with the functions that hooks and `python:` sentences name. Only
        simulating runs it.
    on_start: The function of the `script` that is called before the first step.
    on_step: The function of the `script` that is called after each step.
    on_end: The function of the `script` that is called after the last step.
    camera: With none, a camera that frames the crowd.
    """
    node = Draft("solver", name)
    node.wholes("frames", "frames", frames, 2)
    node.wholes("seed", "seed", seed)
    node.numbers("step", "step", step)
    node.numbers("preroll", "preroll", preroll)
    node.choice("units", "units", units, UNITS_NUMBERS)
    node.choice("up", "up", up, UP_NUMBERS)
    node.numbers("max_slope", "maxSlope", max_slope)
    node.numbers("step_height", "stepHeight", step_height)
    node.numbers("headroom", "headroom", headroom)
    node.file("cast", cast)
    node.path("replay", "replay", replay)
    node.text("resimulate", "resimulate", resimulate)
    node.numbers("percentage", "percentage", percentage)
    node.path("script", "script", script)
    node.text("on_start", "onStart", on_start)
    node.text("on_step", "onStep", on_step)
    node.text("on_end", "onEnd", on_end)
    node.link("camera", "camera", camera, "camera")
    return node.create()


def create_agent_type(
    *,
    name: str | None = None,
    radius: float | Sequence[float] | None = None,
    speed: float | Sequence[float] | None = None,
    character: File | None = None,
    size: float | Sequence[float] | None = None,
    movement: Movement | None = None,
    reciprocal: bool | None = None,
    streams: float | None = None,
    separation: float | None = None,
    alignment: float | None = None,
    cohesion: float | None = None,
    flock_range: float | None = None,
    turn_rate: float | None = None,
    banking: float | None = None,
    collides: bool | None = None,
    inside: str | None = None,
    flees: str | None = None,
    flee_range: float | None = None,
    chases: str | None = None,
    aggression: float | None = None,
    priority: float | None = None,
    priority_at: str | None = None,
    authority: float | None = None,
    protection: float | None = None,
    rank: int | None = None,
    avoid: bool | None = None,
    navigate: bool | None = None,
    clearance: float | None = None,
    side: Side | None = None,
    shortcut: float | None = None,
    costs: str | Mapping[str, float] | None = None,
    avoid_jams: float | None = None,
    ragdoll: bool | None = None,
    ragdoll_when_beaten: bool | None = None,
    muscles: float | None = None,
    lie_time: float | Sequence[float] | None = None,
    brain: File | None = None,
    rules: str | None = None,
    variables: Variables | None = None,
    team: str | None = None,
    solver: str | None = None,
) -> str:
    """A kind of agent. Returns its transform.

    name: Its transform's name.
    radius: The radius that others and walls keep out of. One number, or (min, max).
    speed: The length that it prefers to cover in a second. One number, or (min, max).
    character: A character file, or `"fish"`. With none, the built-in mannequin, or for a flock the
        fish.
    size: Its scale, which multiplies its character's `size`. Its `radius` and `speed` stay as
        given. One number, or (min, max).
    movement: How it moves among others.
    reciprocal: With `orca`, whether it leaves half of each avoidance to the other, or takes it all.
    streams: With `pedestrian`, how much it goes with the flow in a dense crowd. 0 is not at all.
    separation: In a flock, how strongly it keeps its distance from its neighbours.
    alignment: In a flock, how strongly it goes the way that its neighbours go.
    cohesion: In a flock, how strongly it keeps with its neighbours.
    flock_range: In a flock, how far away its neighbours may be.
    turn_rate: In a flock, the most degrees that it turns in a second, unless it flees.
    banking: In a flock, how far it leans into a turn. 1 is as an aircraft does, and 0 is not at
        all.
    collides: In a flock, whether it bumps into others who do, as a rigid body of its own length and
        girth. If not, it is kept clear of them as a ball of its radius.
    inside: In a flock, the name of a bound that it stays in, or of a path that it goes along.
    flees: In a flock, the name of an agent type that it flees.
    flee_range: How near those that it `flees` come before it does.
    chases: In a flock, the name of an agent type of which it chases the nearest.
    aggression: How firmly it clears a lane ahead of itself. 1 is usual, and 0 is not at all.
    priority: How far others stand back from `priority_at` as it nears. 1 is 1.5 m, and 0 is not at
        all.
    priority_at: The name or a tag of the spots, such as doors, at which it has `priority`.
    authority: How far others keep from it and from its trail. 1 is usual, and 0 is not at all.
    protection: How far it keeps strangers from its master, or with none from itself. 1 is usual,
        and 0 is not at all.
    rank: Where two both have aggression, priority, authority or protection, only one of lower rank
        gives way.
    avoid: Whether it steers round others without being told to by rules.
    navigate: Whether it finds a way round walls to its goal. If not, it walks straight there.
    clearance: The gap that its route keeps between its `radius` and the walls, where there is room.
    side: The side of a passage that its route keeps to.
    shortcut: How much of its route it may skip, to head for a later point that it can see.
    costs: What regions cost it, by name or else by tag, such as `grass = 3, road = 10`.
    avoid_jams: How much it prefers a longer route to a jammed one. With 0, not at all.
    ragdoll: Whether it falls when it is struck, and gets up again, with no rule to say so.
    ragdoll_when_beaten: Whether it falls as a rag-doll when it is beaten, in place of playing its
        `fall`.
    muscles: How firmly it holds its pose as it falls. With 0 it drops like a sack.
    lie_time: Seconds that it lies at rest before it gets up. One number, or (min, max).
    brain: A `.brain` file, or the name of a preset. With no brain, it walks to its goal.
    rules: The text of a brain, kept in the scene. It wins over `brain`.
    variables: What variables and settings start at, in the solver's `units`, such as `damage = 20,
        hp = 0 to 100`.
    team: The side that it is on. Those on other teams are its enemies.
    solver: Where there are several.
    """
    node = Draft("agentType", name, solver)
    node.span("radius", "radius", radius)
    node.span("speed", "speed", speed)
    node.file("character", character)
    node.span("size", "size", size)
    node.choice("movement", "movement", movement, MOVEMENT_NUMBERS)
    node.flag("reciprocal", "reciprocal", reciprocal)
    node.numbers("streams", "streams", streams)
    node.numbers("separation", "separation", separation)
    node.numbers("alignment", "alignment", alignment)
    node.numbers("cohesion", "cohesion", cohesion)
    node.numbers("flock_range", "flockRange", flock_range)
    node.numbers("turn_rate", "turnRate", turn_rate)
    node.numbers("banking", "banking", banking)
    node.flag("collides", "collides", collides)
    node.text("inside", "inside", inside)
    node.text("flees", "flees", flees)
    node.numbers("flee_range", "fleeRange", flee_range)
    node.text("chases", "chases", chases)
    node.numbers("aggression", "aggression", aggression)
    node.numbers("priority", "priority", priority)
    node.text("priority_at", "priorityAt", priority_at)
    node.numbers("authority", "authority", authority)
    node.numbers("protection", "protection", protection)
    node.wholes("rank", "rank", rank)
    node.flag("avoid", "avoid", avoid)
    node.flag("navigate", "navigate", navigate)
    node.numbers("clearance", "clearance", clearance)
    node.choice("side", "side", side, SIDE_NUMBERS)
    node.numbers("shortcut", "shortcut", shortcut)
    node.costs("costs", "costs", costs)
    node.numbers("avoid_jams", "avoidJams", avoid_jams)
    node.flag("ragdoll", "ragdoll", ragdoll)
    node.flag("ragdoll_when_beaten", "ragdollWhenBeaten", ragdoll_when_beaten)
    node.numbers("muscles", "muscles", muscles)
    node.span("lie_time", "lieTime", lie_time)
    node.path("brain", "brain", brain)
    node.text("rules", "rules", rules)
    node.variables("variables", "variables", variables)
    node.text("team", "team", team)
    return node.create()


def create_placement(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    heading: float | None = None,
    enable: bool | None = None,
    agent_type: str | None = None,
    layout: Layout | None = None,
    count: int | None = None,
    size: Sequence[float] | None = None,
    formation: Formation | None = None,
    columns: int | None = None,
    spacing: float | None = None,
    jitter: float | None = None,
    hold_ranks: bool | None = None,
    rows: int | None = None,
    tread: float | None = None,
    rise: float | None = None,
    seats: bool | None = None,
    curve: str | None = None,
    width: float | None = None,
    mesh: str | None = None,
    transforms: Iterable[str] | None = None,
    particles: str | None = None,
    points: File | None = None,
    volume: str | None = None,
    goal: str | None = None,
    goal_tag: str | None = None,
    choose: Choose | None = None,
    goal_offset: Sequence[float] | None = None,
    route: str | None = None,
    in_groups: float | None = None,
    group_size: float | Sequence[float] | None = None,
    face_goal: bool | None = None,
    color: Sequence[float] | None = None,
    brain: File | None = None,
    rules: str | None = None,
    variables: Variables | None = None,
    team: str | None = None,
    master: str | None = None,
    master_agent: str | int | None = None,
    character: File | None = None,
    radius: float | Sequence[float] | None = None,
    speed: float | Sequence[float] | None = None,
    avoid: bool | None = None,
    solver: str | None = None,
) -> str:
    """A group of agents who start together. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    heading: Its turn about the up axis, which its agents then face whatever their goal.
    enable: Whether it is in the shot.
    agent_type: With none, the solver's only agent type.
    layout: Where its agents start.
    count: How many, in a rectangle, area, formation or volume, or on a curve or mesh.
    size: The sides of a rectangle. As (width, depth).
    formation: A pattern to stand them in.
    columns: Agents in each rank, or in the innermost ring. With 0, a square block or one ring.
    spacing: Between neighbours in a formation.
    jitter: How far each may stand from its exact place in a formation, or on a curve with no width.
    hold_ranks: Whether a formation keeps its shape as it goes, behind its `master` or else its
        first agent.
    rows: How many rows share the `count` on a curve with no width. The first is on the curve and
        the rest are to its right. Several rows, or seats, face its left.
    tread: How far each row of a curve is behind the one before.
    rise: How far each row of a curve is above the one before.
    seats: Whether they sit where they are put, at that height, and never move from there.
    curve: The line to stand them along, or the outline of an area.
    width: The width of a band along the curve to scatter them in. With none, they are evenly spaced
        on the curve itself.
    mesh: To scatter them on, more densely where its vertex colours are brighter, or to stand one on
        each shell of.
    transforms: One agent stands at each.
    particles: One agent stands at each of the initial state.
    points: A table with the columns `x,y,z`, and any of
        `heading,speed,radius,goal_x,goal_y,goal_z`.
    volume: For a flock, the name of a bound or a path to scatter them in.
    goal: The spot that they go to.
    goal_tag: In place of `goal`, a tag of the spots that they choose among.
    choose: Which open spot each takes, of those with `goalTag`.
    goal_offset: Gives each a goal of its own, this far from its start, so that a block keeps its
        shape. As (x, y, z).
    route: A curve that they roughly follow to their goal, or else to its end.
    in_groups: The share of them who walk in social groups.
    group_size: The fewest and the most in a social group. Each size is half as common as the one
        before. One number, or (min, max).
    face_goal: Whether those with a goal start facing it. Others face as their transform or curve
        does.
    color: The colour that their shirts vary about. As (r, g, b).
    brain: Overrides the agent type's brain, with a `.brain` file or the name of a preset. `none`
        takes it away.
    rules: The text of a brain, kept in the scene. It wins over `brain`.
    variables: What variables and settings start at, in the solver's `units`, such as `damage = 20,
        hp = 0 to 100`.
    team: Overrides the agent type's team. `none` takes it away.
    master: The placement, emitter or override whose first agent is their master. It may be this
        one.
    master_agent: With no `master`, their master as an identity such as `north/12`, or a number.
        `none` takes it away.
    character: Overrides the agent type's character file. `none` takes it away.
    radius: The radius that others and walls keep out of. One number, or (min, max).
    speed: The length that it prefers to cover in a second. One number, or (min, max).
    avoid: Whether it steers round others without being told to by rules.
    solver: Where there are several.
    """
    node = Draft("placement", name, solver)
    node.vector("at", "translate", at)
    node.heading("heading", heading)
    node.flag("enable", "enable", enable)
    node.link("agent_type", "agentType", agent_type, "polloiAgentType")
    node.choice("layout", "layout", layout, LAYOUT_NUMBERS)
    node.wholes("count", "count", count)
    node.numbers("size", "size", size, 2)
    node.choice("formation", "formation", formation, FORMATION_NUMBERS)
    node.wholes("columns", "columns", columns)
    node.numbers("spacing", "spacing", spacing)
    node.numbers("jitter", "jitter", jitter)
    node.flag("hold_ranks", "holdRanks", hold_ranks)
    node.wholes("rows", "rows", rows)
    node.numbers("tread", "tread", tread)
    node.numbers("rise", "rise", rise)
    node.flag("seats", "seats", seats)
    node.geometry("curve", curve, "nurbsCurve")
    node.numbers("width", "width", width)
    node.geometry("mesh", mesh, "mesh")
    node.objects("transforms", transforms)
    node.link("particles", "particles", particles, "particle")
    node.file("points", points)
    node.text("volume", "volume", volume)
    node.link("goal", "goal", goal, "polloiSpot")
    node.text("goal_tag", "goalTag", goal_tag)
    node.choice("choose", "choose", choose, CHOOSE_NUMBERS)
    node.numbers("goal_offset", "goalOffset", goal_offset, 3)
    node.route("route", route)
    node.numbers("in_groups", "inGroups", in_groups)
    node.span("group_size", "groupSize", group_size)
    node.flag("face_goal", "faceGoal", face_goal)
    node.numbers("color", "color", color, 3)
    node.path("brain", "brain", brain)
    node.text("rules", "rules", rules)
    node.variables("variables", "variables", variables)
    node.text("team", "team", team)
    node.link("master", "master", master, "polloiPlacement polloiEmitter polloiOverride")
    node.agent("master_agent", "masterAgent", master_agent)
    node.path("character", "character", character)
    node.span("radius", "radius", radius)
    node.span("speed", "speed", speed)
    node.flag("avoid", "avoid", avoid)
    return node.create()


def create_ground(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    enable: bool | None = None,
    mesh: str | None = None,
    height_map: File | None = None,
    size: Sequence[float] | None = None,
    relief: float | None = None,
    solver: str | None = None,
) -> str:
    """One piece of what agents walk on. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    enable: Whether it is in the shot.
    mesh: Any mesh. Its edges, and faces steeper than the solver's `maxSlope`, are walls.
    height_map: In place of a mesh, a grey PNG seen from above. The transform is at its middle and
        its black.
    size: The height map's width and depth. As (width, depth).
    relief: How far the height map's white is above its black.
    solver: Where there are several.
    """
    node = Draft("ground", name, solver)
    node.vector("at", "translate", at)
    node.flag("enable", "enable", enable)
    node.geometry("mesh", mesh, "mesh")
    node.file("height_map", height_map)
    node.numbers("size", "size", size, 2)
    node.numbers("relief", "relief", relief)
    return node.create()


def create_spot(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    radius: float | None = None,
    remove: bool | None = None,
    rate: float | None = None,
    number: int | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A goal or an exit, at its transform. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    radius: Within this an agent has reached it.
    remove: Whether those who reach it as their goal leave the shot.
    rate: The most that an exit lets out in a second, while the rest wait. 0 closes it.
    number: What rules find it by, besides its name. With -1, its place among its kind.
    tags: Words by which rules choose among its kind, with commas between them.
    solver: Where there are several.
    """
    node = Draft("spot", name, solver)
    node.vector("at", "translate", at)
    node.numbers("radius", "radius", radius)
    node.flag("remove", "remove", remove)
    node.numbers("rate", "rate", rate)
    node.wholes("number", "number", number)
    node.listed("tags", "tags", tags)
    return node.create()


def create_shape(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    rotate: Sequence[float] | None = None,
    parent: str | None = None,
    enable: bool | None = None,
    box: Sequence[float] | None = None,
    sphere: float | None = None,
    capsule: Sequence[float] | None = None,
    mesh: str | None = None,
    avoid: bool | None = None,
    free: bool | None = None,
    mass: float | None = None,
    bounce: float | None = None,
    friction: float | None = None,
    release: float | None = None,
    velocity: Sequence[float] | None = None,
    number: int | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A solid that moves with its transform and never yields, unless it is `free`. Returns its
    transform.

    name: Its transform's name.
    at: Where its transform is.
    rotate: Its transform's rotation.
    parent: An object to put it under and fit it to. `at` is then in that object's space.
    enable: Whether it is in the shot.
    box: The full size of a box along its own X, Y and Z. As (x, y, z).
    sphere: The radius of a sphere.
    capsule: The radius of a capsule, and its full length along its own up axis. As (radius,
        length).
    mesh: The mesh that a hull wraps, as it is on the first frame. The hull moves with it.
    avoid: Whether agents see it and keep clear.
    free: Whether it falls, bounces and rolls.
    mass: A free shape's mass, in kilograms.
    bounce: The share of its speed with which a free shape rebounds.
    friction: How well a free shape grips. With 0 it slides, and never rolls.
    release: The frame at which it leaves its keys.
    velocity: The length that it covers in a second, in world space. As (x, y, z).
    number: What rules find it by, besides its name. With -1, its place among its kind.
    tags: Words by which rules choose among its kind, with commas between them.
    solver: Where there are several.
    """
    node = Draft("shape", name, solver)
    node.vector("at", "translate", at)
    node.vector("rotate", "rotate", rotate)
    node.objects("parent", parent)
    node.flag("enable", "enable", enable)
    node.numbers("box", "box", box, 3)
    node.numbers("sphere", "sphere", sphere)
    node.numbers("capsule", "capsule", capsule, 2)
    node.geometry("mesh", mesh, "mesh")
    node.flag("avoid", "avoid", avoid)
    node.flag("free", "free", free)
    node.numbers("mass", "mass", mass)
    node.numbers("bounce", "bounce", bounce)
    node.numbers("friction", "friction", friction)
    node.numbers("release", "release", release)
    node.numbers("velocity", "velocity", velocity, 3)
    node.wholes("number", "number", number)
    node.listed("tags", "tags", tags)
    return node.create()


def create_cache(
    *,
    name: str | None = None,
    file: File | None = None,
    posed: int | None = None,
    skinned: int | None = None,
    picked: str | None = None,
    hide_baked: bool | None = None,
    show_map: bool | None = None,
    show_routes: bool | None = None,
    show_regions: bool | None = None,
) -> str:
    """Shows a cache in the viewport, where it was simulated, whatever its transform. Returns its
    transform.

    name: Its transform's name.
    file: The cache.
    posed: How many of the nearest agents are posed exactly.
    skinned: How many of the nearest of those are skinned.
    picked: The picked agents, such as `1,5-9`.
    hide_baked: Whether the agents of the last bake are left out.
    show_map: Whether the corridor map is drawn.
    show_routes: Whether the routes of the picked agents, or else of up to 200, are drawn. The shot
        is simulated again to find them.
    show_regions: Whether its shot's regions are drawn.
    """
    node = Draft("cache", name)
    node.file("file", file)
    node.wholes("posed", "posed", posed)
    node.wholes("skinned", "skinned", skinned)
    node.text("picked", "picked", picked)
    node.flag("hide_baked", "hideBaked", hide_baked)
    node.flag("show_map", "showMap", show_map)
    node.flag("show_routes", "showRoutes", show_routes)
    node.flag("show_regions", "showRegions", show_regions)
    return node.create()


def create_bound(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    rotate: Sequence[float] | None = None,
    parent: str | None = None,
    enable: bool | None = None,
    box: Sequence[float] | None = None,
    number: int | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A box at its transform, which rules ask about and which stops nobody. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    rotate: Its transform's rotation.
    parent: An object to put it under and fit it to. `at` is then in that object's space.
    enable: Whether it is in the shot.
    box: Its full size along its own X, Y and Z. As (x, y, z).
    number: What rules find it by, besides its name. With -1, its place among its kind.
    tags: Words by which rules choose among its kind, with commas between them.
    solver: Where there are several.
    """
    node = Draft("bound", name, solver)
    node.vector("at", "translate", at)
    node.vector("rotate", "rotate", rotate)
    node.objects("parent", parent)
    node.flag("enable", "enable", enable)
    node.numbers("box", "box", box, 3)
    node.wholes("number", "number", number)
    node.listed("tags", "tags", tags)
    return node.create()


def create_road(
    *,
    name: str | None = None,
    enable: bool | None = None,
    curve: str | None = None,
    width: float | None = None,
    flow_edge: float | None = None,
    flow_orientation: float | None = None,
    number: int | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A band on the ground along a curve, for rules to follow. Returns its transform.

    name: Its transform's name.
    enable: Whether it is in the shot.
    curve: Its middle. It flows from the curve's start to its end, and moves with it.
    width: From one edge to the other, however the curve is scaled.
    flow_edge: The share of its width that is edge region, half on each side.
    flow_orientation: How far its flow turns inwards at the very edge.
    number: What rules find it by, besides its name. With -1, its place among its kind.
    tags: Words by which rules choose among its kind, with commas between them.
    solver: Where there are several.
    """
    node = Draft("road", name, solver)
    node.flag("enable", "enable", enable)
    node.geometry("curve", curve, "nurbsCurve")
    node.numbers("width", "width", width)
    node.numbers("flow_edge", "flowEdge", flow_edge)
    node.numbers("flow_orientation", "flowOrientation", flow_orientation)
    node.wholes("number", "number", number)
    node.listed("tags", "tags", tags)
    return node.create()


def create_path(
    *,
    name: str | None = None,
    enable: bool | None = None,
    curve: str | None = None,
    width: float | None = None,
    flow_edge: float | None = None,
    flow_orientation: float | None = None,
    widths: str | Iterable[float] | None = None,
    number: int | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A tube about a curve, for rules to follow. Returns its transform.

    name: Its transform's name.
    enable: Whether it is in the shot.
    curve: Its middle. It flows from the curve's start to its end, and moves with it.
    width: From one edge to the other, however the curve is scaled.
    flow_edge: The share of its width that is edge region, half on each side.
    flow_orientation: How far its flow turns inwards at the very edge.
    widths: Multiply `width`, spread evenly from its start to its end, such as `1, 0.5, 2`.
    number: What rules find it by, besides its name. With -1, its place among its kind.
    tags: Words by which rules choose among its kind, with commas between them.
    solver: Where there are several.
    """
    node = Draft("path", name, solver)
    node.flag("enable", "enable", enable)
    node.geometry("curve", curve, "nurbsCurve")
    node.numbers("width", "width", width)
    node.numbers("flow_edge", "flowEdge", flow_edge)
    node.numbers("flow_orientation", "flowOrientation", flow_orientation)
    node.listed("widths", "widths", widths)
    node.wholes("number", "number", number)
    node.listed("tags", "tags", tags)
    return node.create()


def create_attribute(
    *,
    name: str | None = None,
    plug: str | None = None,
    value: float | None = None,
    solver: str | None = None,
) -> str:
    """A number that changes over the shot, for rules to read. Returns its transform.

    name: Its transform's name.
    plug: An attribute of the scene to drive `value`, such as `lamp.intensity`.
    value: The number, which is not converted from any unit. Any attribute can drive it.
    solver: Where there are several.
    """
    node = Draft("attribute", name, solver)
    node.plug("plug", plug)
    node.numbers("value", "value", value)
    return node.create()


def create_override(
    *,
    name: str | None = None,
    enable: bool | None = None,
    agents: str | Iterable[str | int] | None = None,
    goal: str | None = None,
    goal_tag: str | None = None,
    brain: File | None = None,
    rules: str | None = None,
    variables: Variables | None = None,
    team: str | None = None,
    master: str | None = None,
    master_agent: str | int | None = None,
    character: File | None = None,
    radius: float | Sequence[float] | None = None,
    speed: float | Sequence[float] | None = None,
    avoid: bool | None = None,
    solver: str | None = None,
) -> str:
    """Settings of a few agents, in place of those of their placement and type. Returns its
    transform.

    name: Its transform's name.
    enable: Whether it is in the shot.
    agents: Whose settings they are: identities or numbers, such as `north/12, south/0-4, 7`.
    goal: The spot that they go to, in place of their own.
    goal_tag: In place of `goal`, a tag of the spots that they choose among.
    brain: Overrides its brain, with a `.brain` file or the name of a preset. `none` takes it away.
    rules: The text of a brain, kept in the scene. It wins over `brain`.
    variables: What variables and settings start at, in the solver's `units`, such as `damage = 20,
        hp = 0 to 100`.
    team: Overrides its team. `none` takes it away.
    master: The placement, emitter or override whose first agent is their master. It may be this
        one.
    master_agent: With no `master`, their master as an identity such as `north/12`, or a number.
        `none` takes it away.
    character: Overrides its character file. `none` takes it away.
    radius: The radius that others and walls keep out of. One number, or (min, max).
    speed: The length that it prefers to cover in a second. One number, or (min, max).
    avoid: Whether it steers round others without being told to by rules.
    solver: Where there are several.
    """
    node = Draft("override", name, solver)
    node.flag("enable", "enable", enable)
    node.listed("agents", "agents", agents)
    node.link("goal", "goal", goal, "polloiSpot")
    node.text("goal_tag", "goalTag", goal_tag)
    node.path("brain", "brain", brain)
    node.text("rules", "rules", rules)
    node.variables("variables", "variables", variables)
    node.text("team", "team", team)
    node.link("master", "master", master, "polloiPlacement polloiEmitter polloiOverride")
    node.agent("master_agent", "masterAgent", master_agent)
    node.file("character", character)
    node.span("radius", "radius", radius)
    node.span("speed", "speed", speed)
    node.flag("avoid", "avoid", avoid)
    return node.create()


def create_emitter(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    heading: float | None = None,
    enable: bool | None = None,
    agent_type: str | None = None,
    rate: float | None = None,
    count: int | None = None,
    layout: Layout | None = None,
    size: Sequence[float] | None = None,
    curve: str | None = None,
    width: float | None = None,
    goal: str | None = None,
    goal_tag: str | None = None,
    choose: Choose | None = None,
    goal_offset: Sequence[float] | None = None,
    route: str | None = None,
    in_groups: float | None = None,
    group_size: float | Sequence[float] | None = None,
    face_goal: bool | None = None,
    color: Sequence[float] | None = None,
    brain: File | None = None,
    rules: str | None = None,
    variables: Variables | None = None,
    team: str | None = None,
    master: str | None = None,
    master_agent: str | int | None = None,
    character: File | None = None,
    radius: float | Sequence[float] | None = None,
    speed: float | Sequence[float] | None = None,
    avoid: bool | None = None,
    solver: str | None = None,
) -> str:
    """Agents who come in one by one. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    heading: Its turn about the up axis, which its agents then face whatever their goal.
    enable: Whether it is in the shot.
    agent_type: With none, the solver's only agent type.
    rate: How many come in a second, from the start of the preroll.
    count: How many come in all.
    layout: Where its agents appear.
    size: The sides of a rectangle. As (width, depth).
    curve: The line that they appear on, or the outline of an area.
    width: The width of a band along the curve that they appear in.
    goal: The spot that they go to.
    goal_tag: In place of `goal`, a tag of the spots that they choose among.
    choose: Which open spot each takes, of those with `goalTag`.
    goal_offset: Gives each a goal of its own, this far from its start, so that a block keeps its
        shape. As (x, y, z).
    route: A curve that they roughly follow to their goal, or else to its end.
    in_groups: The share of them who walk in social groups.
    group_size: The fewest and the most in a social group. Each size is half as common as the one
        before. One number, or (min, max).
    face_goal: Whether those with a goal start facing it. Others face as their transform or curve
        does.
    color: The colour that their shirts vary about. As (r, g, b).
    brain: Overrides the agent type's brain, with a `.brain` file or the name of a preset. `none`
        takes it away.
    rules: The text of a brain, kept in the scene. It wins over `brain`.
    variables: What variables and settings start at, in the solver's `units`, such as `damage = 20,
        hp = 0 to 100`.
    team: Overrides the agent type's team. `none` takes it away.
    master: The placement, emitter or override whose first agent is their master. It may be this
        one.
    master_agent: With no `master`, their master as an identity such as `north/12`, or a number.
        `none` takes it away.
    character: Overrides the agent type's character file. `none` takes it away.
    radius: The radius that others and walls keep out of. One number, or (min, max).
    speed: The length that it prefers to cover in a second. One number, or (min, max).
    avoid: Whether it steers round others without being told to by rules.
    solver: Where there are several.
    """
    node = Draft("emitter", name, solver)
    node.vector("at", "translate", at)
    node.heading("heading", heading)
    node.flag("enable", "enable", enable)
    node.link("agent_type", "agentType", agent_type, "polloiAgentType")
    node.numbers("rate", "rate", rate)
    node.wholes("count", "count", count)
    node.choice("layout", "layout", layout, LAYOUT_NUMBERS)
    node.numbers("size", "size", size, 2)
    node.geometry("curve", curve, "nurbsCurve")
    node.numbers("width", "width", width)
    node.link("goal", "goal", goal, "polloiSpot")
    node.text("goal_tag", "goalTag", goal_tag)
    node.choice("choose", "choose", choose, CHOOSE_NUMBERS)
    node.numbers("goal_offset", "goalOffset", goal_offset, 3)
    node.route("route", route)
    node.numbers("in_groups", "inGroups", in_groups)
    node.span("group_size", "groupSize", group_size)
    node.flag("face_goal", "faceGoal", face_goal)
    node.numbers("color", "color", color, 3)
    node.path("brain", "brain", brain)
    node.text("rules", "rules", rules)
    node.variables("variables", "variables", variables)
    node.text("team", "team", team)
    node.link("master", "master", master, "polloiPlacement polloiEmitter polloiOverride")
    node.agent("master_agent", "masterAgent", master_agent)
    node.file("character", character)
    node.span("radius", "radius", radius)
    node.span("speed", "speed", speed)
    node.flag("avoid", "avoid", avoid)
    return node.create()


def create_region(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    enable: bool | None = None,
    cost: float | None = None,
    size: Sequence[float] | None = None,
    curve: str | None = None,
    tags: str | Iterable[str] | None = None,
    solver: str | None = None,
) -> str:
    """A part of the ground that agents prefer or shun, on the storey nearest to it. Returns its
    transform.

    name: Its transform's name.
    at: Where its transform is.
    enable: Whether it is in the shot.
    cost: A metre here counts as this many of plain ground, unless an agent type's `costs` differ.
    size: The sides of its rectangle, where it has no curve. As (width, depth).
    curve: Its outline, in place of a rectangle.
    tags: Words by which `costs` name several, with commas between them.
    solver: Where there are several.
    """
    node = Draft("region", name, solver)
    node.vector("at", "translate", at)
    node.flag("enable", "enable", enable)
    node.numbers("cost", "cost", cost)
    node.numbers("size", "size", size, 2)
    node.geometry("curve", curve, "nurbsCurve")
    node.listed("tags", "tags", tags)
    return node.create()


def create_field(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    rotate: Sequence[float] | None = None,
    enable: bool | None = None,
    kind: Kind | None = None,
    strength: float | None = None,
    radius: float | None = None,
    falloff: float | None = None,
    pull: float | None = None,
    curve: str | None = None,
    solver: str | None = None,
) -> str:
    """A wind, a vortex or an attractor at its transform, or a flow along a curve, which carries
    particles. Returns its transform.

    name: Its transform's name.
    at: Where its transform is.
    rotate: Its transform's rotation.
    enable: Whether it is in the shot.
    kind: Wind blows the way that it faces, a vortex turns to the left about its upright axis, an
        attractor draws to its centre, and a curve carries along itself.
    strength: The length that it carries in a second. A negative one carries the other way.
    radius: How far it reaches from its centre, its axis or its curve. With 0, everywhere.
    falloff: The outer share of its radius over which it fades to nothing.
    pull: The share of its strength that draws towards a vortex's axis or towards a curve.
    curve: What a field of kind `curve` carries along, from its start to its end.
    solver: Where there are several.
    """
    node = Draft("field", name, solver)
    node.vector("at", "translate", at)
    node.vector("rotate", "rotate", rotate)
    node.flag("enable", "enable", enable)
    node.choice("kind", "kind", kind, KIND_NUMBERS)
    node.numbers("strength", "strength", strength)
    node.numbers("radius", "radius", radius)
    node.numbers("falloff", "falloff", falloff)
    node.numbers("pull", "pull", pull)
    node.geometry("curve", curve, "nurbsCurve")
    return node.create()


def create_force(
    *,
    name: str | None = None,
    at: Sequence[float] | None = None,
    rotate: Sequence[float] | None = None,
    enable: bool | None = None,
    kind: ForceKind | None = None,
    strength: float | None = None,
    start: float | None = None,
    duration: float | None = None,
    radius: float | None = None,
    falloff: float | None = None,
    solver: str | None = None,
) -> str:
    """A blast or a wind at its transform, which pushes rag-dolls and free shapes. Returns its
    transform.

    name: Its transform's name.
    at: Where its transform is.
    rotate: Its transform's rotation.
    enable: Whether it is in the shot.
    kind: A blast pushes away from its centre, and a wind the way that it faces.
    strength: How hard it pushes, where 1 is as hard as gravity. A negative one pulls.
    start: The frame at which it starts.
    duration: Seconds that it lasts from its `start`.
    radius: How far it reaches from its centre. With 0, everywhere.
    falloff: The outer share of its radius over which it fades to nothing.
    solver: Where there are several.
    """
    node = Draft("force", name, solver)
    node.vector("at", "translate", at)
    node.vector("rotate", "rotate", rotate)
    node.flag("enable", "enable", enable)
    node.choice("kind", "kind", kind, FORCE_KIND_NUMBERS)
    node.numbers("strength", "strength", strength)
    node.numbers("start", "start", start)
    node.numbers("duration", "duration", duration)
    node.numbers("radius", "radius", radius)
    node.numbers("falloff", "falloff", falloff)
    return node.create()
