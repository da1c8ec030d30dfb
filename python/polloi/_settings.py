"""Written from the settings' declarations by `cargo xtask generate`. Do not edit."""

from __future__ import annotations

import dataclasses
import typing

from . import _values


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Ground:
    """One piece of ground: a `polygon`, a `mesh` or a `height_map`. Its edges are walls, except
    where another piece carries on."""

    polygon: _values.Points | None = None
    """The outline of a level floor. It takes a list, each `[x, z]` (`[x, y]` if Z is up), as a
    length."""

    holes: typing.Sequence[_values.Points] | None = None
    """Outlines cut out of the polygon. It takes a list, each a list, each `[x, z]` (`[x, y]` if
    Z is up), as a length."""

    mesh: _values.Text | None = None
    """An OBJ file. Faces steeper than `max_slope` are walls. It takes text in quotes."""

    height_map: _values.Text | None = None
    """A grey PNG of 8 or 16 bits, seen from above with +X to the right. It takes text in quotes."""

    size: _values.Numbers | None = None
    """The height map's width and depth. It takes two numbers, as a length, from 0.01 to 40000."""

    center: _values.Numbers | None = None
    """The middle of the height map. It takes `[x, z]` (`[x, y]` if Z is up), as a length. The
    default is `[0, 0]`."""

    height: float | None = None
    """The height of the polygon, or of the height map's black. It takes a number, as a length.
    The default is `0`."""

    relief: float | None = None
    """How far the height map's white is above its black. It takes a number, as a length, from
    -10000 to 10000."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Region:
    """A part of the ground that agents prefer or shun. Where regions overlap, the last counts."""

    name: _values.Text | None = None
    """What an agent type's `costs` call it. With none, it is named by its place in the shot,
    from `region1`. It takes text in quotes."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other regions, by which `costs` name them all. It takes a list,
    each text in quotes."""

    polygon: _values.Points | None = None
    """Its outline. It takes a list, each `[x, z]` (`[x, y]` if Z is up), as a length."""

    height: float | None = None
    """Where there are several storeys, it is on the ground nearest this height. It takes a
    number, as a length. The default is `0`."""

    cost: float | None = None
    """A metre here counts as this many of plain ground, unless an agent type's `costs` differ.
    It takes a number, from 0.1 to 1000. The default is `1`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class AgentType:
    """A kind of agent."""

    name: _values.Text
    """What placements call it. It takes text in quotes."""

    radius: float | _values.Numbers | None = None
    """The radius that others and walls keep out of. It takes a number or `[least, most]`, as a
    length, from 0.01 to 20. The default is `0.25`."""

    speed: float | _values.Numbers | None = None
    """The speed that it prefers. It takes a number or `[least, most]`, as a length a second,
    from 0 to 50. The default is `1.3`."""

    character: _values.Text | None = None
    """A character file, or `"fish"`. With none, the built-in mannequin, or for a flock the fish.
    It takes text in quotes."""

    size: float | _values.Numbers | None = None
    """Its scale, which multiplies its character's `size`. Its `radius` and `speed` stay as
    given. It takes a number or `[least, most]`, from 0.05 to 20. The default is `1`."""

    movement: typing.Literal["pedestrian", "orca", "social_force", "particles", "flock"] | None = None  # fmt: skip  # noqa: E501
    """How it moves among others. It takes `"pedestrian"` or `"orca"` or `"social_force"` or
    `"particles"` or `"flock"`. The default is `"pedestrian"`."""

    reciprocal: bool | None = None
    """With `orca`, whether it leaves half of each avoidance to the other, or takes it all. It
    takes `true` or `false`. The default is `true`."""

    streams: float | None = None
    """With `pedestrian`, how much it goes with the flow in a dense crowd. 0 is not at all. It
    takes a number, from 0 to 5. The default is `1`."""

    separation: float | None = None
    """In a flock, how strongly it keeps its distance from its neighbours. It takes a number,
    from 0 to 10. The default is `1`."""

    alignment: float | None = None
    """In a flock, how strongly it goes the way that its neighbours go. It takes a number, from 0
    to 10. The default is `1`."""

    cohesion: float | None = None
    """In a flock, how strongly it keeps with its neighbours. It takes a number, from 0 to 10.
    The default is `1`."""

    flock_range: float | None = None
    """In a flock, how far away its neighbours may be. It takes a number, as a length, from 0.01
    to 1000. The default is `4`."""

    turn_rate: float | None = None
    """In a flock, the most degrees that it turns in a second, unless it flees. It takes a
    number, from 5 to 1440. The default is `180`."""

    banking: float | None = None
    """In a flock, how far it leans into a turn. 1 is as an aircraft does, and 0 is not at all.
    It takes a number, from 0 to 10. The default is `1`."""

    collides: bool | None = None
    """In a flock, whether it bumps into others who do, as a rigid body of its own length and
    girth. If not, it is kept clear of them as a ball of its radius. It takes `true` or `false`.
    The default is `false`."""

    inside: _values.Text | None = None
    """In a flock, the name of a bound that it stays in, or of a path that it goes along. It
    takes text in quotes."""

    flees: _values.Text | None = None
    """In a flock, the name of an agent type that it flees. It takes text in quotes."""

    flee_range: float | None = None
    """How near those that it `flees` come before it does. It takes a number, as a length, from
    0.01 to 1000. The default is `3`."""

    chases: _values.Text | None = None
    """In a flock, the name of an agent type of which it chases the nearest. It takes text in
    quotes."""

    aggression: float | None = None
    """How firmly it clears a lane ahead of itself. 1 is usual, and 0 is not at all. It takes a
    number, from 0 to 5. The default is `0`."""

    priority: float | None = None
    """How far others stand back from `priority_at` as it nears. 1 is 1.5 m, and 0 is not at all.
    It takes a number, from 0 to 5. The default is `0`."""

    priority_at: _values.Text | None = None
    """The name or a tag of the spots, such as doors, at which it has `priority`. It takes text
    in quotes."""

    authority: float | None = None
    """How far others keep from it and from its trail. 1 is usual, and 0 is not at all. It takes
    a number, from 0 to 5. The default is `0`."""

    protection: float | None = None
    """How far it keeps strangers from its master, or with none from itself. 1 is usual, and 0 is
    not at all. It takes a number, from 0 to 5. The default is `0`."""

    rank: int | None = None
    """Where two both have aggression, priority, authority or protection, only one of lower rank
    gives way. It takes a whole number, from -1000 to 1000."""

    navigate: bool | None = None
    """Whether it finds a way round walls to its goal. If not, it walks straight there. It takes
    `true` or `false`. The default is `true`."""

    clearance: float | None = None
    """The gap that its route keeps between its `radius` and the walls, where there is room. It
    takes a number, as a length, from 0 to 100. The default is `0.3`."""

    side: typing.Literal["any", "left", "middle", "right"] | None = None
    """The side of a passage that its route keeps to. It takes `"any"` or `"left"` or `"middle"`
    or `"right"`. The default is `"any"`."""

    shortcut: float | None = None
    """How much of its route it may skip, to head for a later point that it can see. It takes a
    number, as a length, from 0.1 to 1000. The default is `3`."""

    costs: typing.Mapping[str, typing.Any] | None = None
    """What regions cost it, by name or else by tag, such as `{ grass = 3, road = 10 }`. It takes
    a table of names, each a number, from 0.1 to 1000."""

    avoid_jams: float | None = None
    """How much it prefers a longer route to a jammed one. With 0, not at all. It takes a number,
    from 0 to 100. The default is `0`."""

    ragdoll: bool | None = None
    """Whether it falls when it is struck, and gets up again, with no rule to say so. It takes
    `true` or `false`. The default is `false`."""

    ragdoll_when_beaten: bool | None = None
    """Whether it falls as a rag-doll when it is beaten, in place of playing its `fall`. It takes
    `true` or `false`. The default is `false`."""

    muscles: float | None = None
    """How firmly it holds its pose as it falls. With 0 it drops like a sack. It takes a number,
    from 0 to 1. The default is `0.5`."""

    lie_time: float | _values.Numbers | None = None
    """With `ragdoll`, how long it lies at rest before it gets up. It takes a number or `[least,
    most]`, in seconds, from 0 to 1000000. The default is `[0.5, 2]`."""

    brain: _values.Text | None = None
    """A `.brain` file, or the name of a preset. With no brain, it walks to its goal. It takes
    text in quotes."""

    rules: _values.Text | None = None
    """The text of a brain, in place of `brain`. It takes text in quotes."""

    team: _values.Text | None = None
    """The side that it is on. Those on other teams are its enemies. It takes text in quotes."""

    avoid: bool | None = None
    """Whether it steers round others without being told to by rules. It takes `true` or `false`.
    The default is `true`."""

    variables: typing.Mapping[str, typing.Any] | None = None
    """What its brain's variables and settings start at, in the shot's units, such as `{ energy =
    [80, 120] }`. It takes a table of names, each a number or `[least, most]`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Placement:
    """A group of agents: in an `area`, in a `formation`, along a `curve`, on a `mesh`, in a
    `volume`, or at the `points` of a table."""

    name: _values.Text | None = None
    """Keeps its agents' random numbers when placements are added or reordered. With none, it is
    named by its place in the shot, from `placement1`. It takes text in quotes."""

    type: _values.Text
    """The name of an agent type. It takes text in quotes."""

    count: int | None = None
    """How many, unless they come from a table. It takes a whole number, from 0 to 10000000."""

    area: _values.Points | None = None
    """An outline to scatter them in, clear of each other and of walls. It takes a list, each
    `[x, z]` (`[x, y]` if Z is up), as a length."""

    height: float | None = None
    """Where there are several storeys, an area is on the ground nearest this height. It takes a
    number, as a length. The default is `0`."""

    formation: typing.Literal["grid", "staggered", "wedge", "ring"] | None = None
    """A pattern to stand them in. It takes `"grid"` or `"staggered"` or `"wedge"` or `"ring"`."""

    at: _values.Numbers | None = None
    """The middle of a formation's front rank, or the centre of a ring. It takes `[x, y, z]`, as
    a length."""

    columns: int | None = None
    """Agents in each rank, or in the innermost ring. With none, a square block or one ring. It
    takes a whole number, from 1 to 10000000."""

    spacing: float | None = None
    """Between neighbours in a formation. It takes a number, as a length, from 0.01 to 1000. The
    default is `1`."""

    jitter: float | None = None
    """How far each may stand from its exact place in a formation, or on a curve with no width.
    It takes a number, as a length, from 0 to 1000. The default is `0`."""

    curve: _values.Points | None = None
    """Points of a line to stand them along. It is closed if it ends where it starts. It takes a
    list, each `[x, y, z]`, as a length."""

    width: float | None = None
    """The width of a band along the curve to scatter them in. With none, they are evenly spaced
    on the curve itself. It takes a number, as a length, from 0 to 1000. The default is `0`."""

    rows: int | None = None
    """How many rows share the `count` on a curve with no width. The first is on the curve and
    the rest are to its right. Several rows, or seats, face its left. It takes a whole number,
    from 1 to 1000. The default is `1`."""

    tread: float | None = None
    """How far each row of a curve is behind the one before. It takes a number, as a length, from
    0.01 to 1000. The default is `0.85`."""

    rise: float | None = None
    """How far each row of a curve is above the one before. It takes a number, as a length, from
    -1000 to 1000. The default is `0`."""

    seats: bool | None = None
    """Whether they sit where they are put, at that height, and never move from there. It takes
    `true` or `false`. The default is `false`."""

    mesh: _values.Text | None = None
    """An OBJ file to scatter them on, more densely where its vertex colours are brighter. It
    takes text in quotes."""

    volume: _values.Text | None = None
    """For a flock, the name of a bound or a path to scatter them in. It takes text in quotes."""

    points: _values.Table | None = None
    """A table with the columns `x,y,z`, and any of `heading,speed,radius,goal_x,goal_y,goal_z`.
    It takes text in quotes."""

    heading: float | None = None
    """The way that they and their formation face: 0 is +Z (-Y if Z is up) and 90 is +X. With
    none, they face their goal, or else along their curve. It takes a number, in degrees."""

    goal: _values.Text | None = None
    """The name of the spot that they go to, or a tag of several. With no goal of any kind, they
    stand. It takes text in quotes."""

    choose: typing.Literal["nearest", "random"] | None = None
    """Which open spot each takes, where `goal` is a tag. It takes `"nearest"` or `"random"`. The
    default is `"nearest"`."""

    goal_offset: _values.Numbers | None = None
    """Gives each a goal of its own, this far from its start, so that a block keeps its shape. It
    takes `[x, y, z]`, as a length."""

    route: _values.Points | None = None
    """Points of a smooth curve that they roughly follow to their goal, or else to its end. It
    takes a list, each `[x, y, z]`, as a length."""

    in_groups: float | None = None
    """The share of them who walk in social groups. It takes a number, from 0 to 1. The default
    is `0`."""

    group_size: float | _values.Numbers | None = None
    """The fewest and the most in a social group. Each size is half as common as the one before.
    It takes a number or `[least, most]`, from 2 to 5. The default is `[2, 5]`."""

    hold_ranks: bool | None = None
    """Whether a formation keeps its shape as it goes, behind its `master` or else its first
    agent. It takes `true` or `false`. The default is `false`."""

    color: _values.Numbers | None = None
    """The colour that their shirts vary about. With none, all colours. It takes `[red, green,
    blue]`, from 0 to 1."""

    radius: float | _values.Numbers | None = None
    """Overrides the agent type's radius. It takes a number or `[least, most]`, as a length, from
    0.01 to 20."""

    speed: float | _values.Numbers | None = None
    """Overrides the agent type's speed. It takes a number or `[least, most]`, as a length a
    second, from 0 to 50."""

    character: _values.Text | None = None
    """Overrides the agent type's character file. It takes text in quotes."""

    brain: _values.Text | None = None
    """Overrides the agent type's brain, with a `.brain` file or the name of a preset. It takes
    text in quotes."""

    rules: _values.Text | None = None
    """Overrides the agent type's brain, with the text of another. It takes text in quotes."""

    team: _values.Text | None = None
    """Overrides the agent type's team. It takes text in quotes."""

    avoid: bool | None = None
    """Overrides whether they steer round others without being told to by rules. It takes `true`
    or `false`."""

    variables: typing.Mapping[str, typing.Any] | None = None
    """Overrides the variables that it names, and keeps the rest. It takes a table of names, each
    a number or `[least, most]`."""

    master: str | int | None = None
    """The agent that their rules call their master: an identity such as `"north/12"`, a
    placement's name for its first agent, or an agent's number. It may be one of them. It takes
    an identity in quotes, or a whole number."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Emitter:
    """Agents who come in one by one, in an `area` or along a `curve`."""

    name: _values.Text | None = None
    """Keeps its agents' random numbers when emitters are added or reordered. With none, it is
    named by its place in the shot, from `emitter1`. It takes text in quotes."""

    type: _values.Text
    """The name of an agent type. It takes text in quotes."""

    rate: float | None = None
    """How many come in a second, from the start of the preroll. It takes a number, from 0 to
    100000. The default is `1`."""

    count: int | None = None
    """It stops after this many. With none, it never does. It takes a whole number, from 0 to
    10000000."""

    area: _values.Points | None = None
    """An outline that they appear in, clear of walls. One whose place is taken waits. It takes a
    list, each `[x, z]` (`[x, y]` if Z is up), as a length."""

    height: float | None = None
    """Where there are several storeys, an area is on the ground nearest this height. It takes a
    number, as a length. The default is `0`."""

    curve: _values.Points | None = None
    """Points of a line that they appear on, such as a doorway. It takes a list, each `[x, y,
    z]`, as a length."""

    width: float | None = None
    """The width of a band along the curve that they appear in. It takes a number, as a length,
    from 0 to 1000. The default is `0`."""

    heading: float | None = None
    """The way that they face: 0 is +Z (-Y if Z is up) and 90 is +X. With none, they face the way
    that they go. It takes a number, in degrees."""

    goal: _values.Text | None = None
    """The name of the spot that they go to, or a tag of several. It takes text in quotes."""

    choose: typing.Literal["nearest", "random"] | None = None
    """Which open spot each takes, where `goal` is a tag. It takes `"nearest"` or `"random"`. The
    default is `"nearest"`."""

    goal_offset: _values.Numbers | None = None
    """Gives each a goal of its own, this far from its start. It takes `[x, y, z]`, as a length."""

    route: _values.Points | None = None
    """Points of a smooth curve that they roughly follow to their goal, or else to its end. It
    takes a list, each `[x, y, z]`, as a length."""

    in_groups: float | None = None
    """The share of them who walk in social groups. It takes a number, from 0 to 1. The default
    is `0`."""

    group_size: float | _values.Numbers | None = None
    """The fewest and the most in a social group. Each size is half as common as the one before.
    It takes a number or `[least, most]`, from 2 to 5. The default is `[2, 5]`."""

    color: _values.Numbers | None = None
    """The colour that their shirts vary about. With none, all colours. It takes `[red, green,
    blue]`, from 0 to 1."""

    radius: float | _values.Numbers | None = None
    """Overrides the agent type's radius. It takes a number or `[least, most]`, as a length, from
    0.01 to 20."""

    speed: float | _values.Numbers | None = None
    """Overrides the agent type's speed. It takes a number or `[least, most]`, as a length a
    second, from 0 to 50."""

    character: _values.Text | None = None
    """Overrides the agent type's character file. It takes text in quotes."""

    brain: _values.Text | None = None
    """Overrides the agent type's brain, with a `.brain` file or the name of a preset. It takes
    text in quotes."""

    rules: _values.Text | None = None
    """Overrides the agent type's brain, with the text of another. It takes text in quotes."""

    team: _values.Text | None = None
    """Overrides the agent type's team. It takes text in quotes."""

    avoid: bool | None = None
    """Overrides whether they steer round others without being told to by rules. It takes `true`
    or `false`."""

    variables: typing.Mapping[str, typing.Any] | None = None
    """Overrides the variables that it names, and keeps the rest. It takes a table of names, each
    a number or `[least, most]`."""

    master: str | int | None = None
    """The agent that their rules call their master: an identity such as `"north/12"`, a
    placement's name for its first agent, or an agent's number. It takes an identity in quotes,
    or a whole number."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, rate = 2 }`. It takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Override:
    """Settings of one agent, in place of those of its placement and its type."""

    agent: str | int
    """An identity such as `"north/12"`, which outlasts changes to other placements, or an
    agent's number. It takes an identity in quotes, or a whole number."""

    radius: float | _values.Numbers | None = None
    """Overrides its radius. It takes a number or `[least, most]`, as a length, from 0.01 to 20."""

    speed: float | _values.Numbers | None = None
    """Overrides its speed. It takes a number or `[least, most]`, as a length a second, from 0 to
    50."""

    character: _values.Text | None = None
    """Overrides its character file. It takes text in quotes."""

    brain: _values.Text | None = None
    """Overrides its brain, with a `.brain` file or the name of a preset. It takes text in
    quotes."""

    rules: _values.Text | None = None
    """Overrides its brain, with the text of another. It takes text in quotes."""

    team: _values.Text | None = None
    """Overrides its team. It takes text in quotes."""

    avoid: bool | None = None
    """Overrides whether it steers round others without being told to by rules. It takes `true`
    or `false`."""

    variables: typing.Mapping[str, typing.Any] | None = None
    """Overrides the variables that it names, and keeps the rest. It takes a table of names, each
    a number or `[least, most]`."""

    master: str | int | None = None
    """Overrides its master, with an identity, a placement's name or an agent's number. It takes
    an identity in quotes, or a whole number."""

    goal: _values.Text | None = None
    """Overrides its goal, with the name or the tag of a spot. It takes text in quotes."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Spot:
    """A goal or an exit."""

    name: _values.Text
    """What placements and rules call it. It takes text in quotes."""

    number: int | None = None
    """The number that rules find it by, as in `spot[0]`. With none, its place among the spots,
    from 0. It takes a whole number, from 0 to 1000000."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other spots, by which a `goal` and rules choose among them. It
    takes a list, each text in quotes."""

    at: _values.Numbers | None = None
    """Its centre. Needed unless it is keyed. It takes `[x, y, z]`, as a length."""

    radius: float | None = None
    """Within this an agent has reached it. It takes a number, as a length, from 0 to 10000. The
    default is `1`."""

    remove: bool | None = None
    """Whether those who reach it as their goal leave the shot. It takes `true` or `false`. The
    default is `false`."""

    rate: float | None = None
    """The most that an exit lets out in a second, while the rest wait. 0 closes it. With none,
    there is no limit. It takes a number, from 0 to 100000."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, at = [0, 0, 0] }`, with any settings that can be keyed. It
    takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Shape:
    """A `box`, a `sphere`, a `capsule` or a `hull`. It moves as it is keyed and never yields,
    unless it is `free`."""

    name: _values.Text | None = None
    """With none, it is named by its place in the shot, from `shape1`. It takes text in quotes."""

    number: int | None = None
    """The number that rules find it by, as in `shape[0]`. With none, its place among the shapes,
    from 0. It takes a whole number, from 0 to 1000000."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other shapes, by which rules choose among them. It takes a list,
    each text in quotes."""

    box: _values.Numbers | None = None
    """The full size of a box along its own X, Y and Z. It takes three numbers, as a length, from
    0.001 to 10000."""

    sphere: float | None = None
    """The radius of a sphere. It takes a number, as a length, from 0.001 to 10000."""

    capsule: _values.Numbers | None = None
    """The radius of a capsule, and its full length along its own up axis. It takes two numbers,
    as a length, from 0.001 to 10000."""

    hull: _values.Text | None = None
    """An OBJ file. The shape is the convex hull of its faces. It takes text in quotes."""

    avoid: bool | None = None
    """Whether agents see it and keep clear. It takes `true` or `false`. The default is `true`."""

    free: bool | None = None
    """Whether it falls, bounces and rolls. It takes `true` or `false`. The default is `false`."""

    release: float | None = None
    """The frame at which a free shape leaves its keys. With none, the first. It takes a number."""

    mass: float | None = None
    """A free shape's mass, in kilograms. It takes a number, from 0.01 to 1000000. The default is
    `20`."""

    bounce: float | None = None
    """The share of its speed with which a free shape rebounds. It takes a number, from 0 to 1.
    The default is `0.4`."""

    friction: float | None = None
    """How well a free shape grips. With 0 it slides, and never rolls. It takes a number, from 0
    to 5. The default is `0.6`."""

    velocity: _values.Numbers | None = None
    """A free shape's velocity as it is released. With none, what its keys give it. It takes
    three numbers, as a length a second, from -200 to 200."""

    at: _values.Numbers | None = None
    """Its centre, or the origin of a hull's mesh. Needed unless it is keyed. It takes `[x, y,
    z]`, as a length."""

    rotate: _values.Numbers | None = None
    """Its turns about the shot's X, then Y, then Z. It takes three numbers, in degrees. The
    default is `[0, 0, 0]`."""

    scale: _values.Numbers | None = None
    """Multiplies its size along its own X, Y and Z. It takes three numbers, from -1000000 to
    1000000. The default is `[1, 1, 1]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, at = [0, 1, 0] }`, with any settings that can be keyed. It
    takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Bound:
    """A box that rules ask about, and that stops nobody. It holds an agent if it reaches any of
    the line from its feet to its head."""

    name: _values.Text | None = None
    """What rules call it. With none, it is named by its place in the shot, from `bound1`. It
    takes text in quotes."""

    number: int | None = None
    """The number that rules find it by, as in `bound[0]`. With none, its place among the bounds,
    from 0. It takes a whole number, from 0 to 1000000."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other bounds, by which rules choose among them. It takes a list,
    each text in quotes."""

    box: _values.Numbers | None = None
    """Its full size along its own X, Y and Z. Needed unless it is keyed. It takes three numbers,
    as a length, from 0.001 to 10000."""

    at: _values.Numbers | None = None
    """Its centre. Needed unless it is keyed. It takes `[x, y, z]`, as a length."""

    rotate: _values.Numbers | None = None
    """Its turns about the shot's X, then Y, then Z. It takes three numbers, in degrees. The
    default is `[0, 0, 0]`."""

    scale: _values.Numbers | None = None
    """Multiplies its size along its own X, Y and Z. It takes three numbers, from -1000000 to
    1000000. The default is `[1, 1, 1]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, at = [0, 1, 0] }`, with any settings that can be keyed. It
    takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Road:
    """A band that lies on the ground nearest its curve, for rules to follow."""

    name: _values.Text | None = None
    """What rules call it. With none, it is named by its place in the shot, from `road1`. It
    takes text in quotes."""

    number: int | None = None
    """The number that rules find it by, as in `road[0]`. With none, its place among the roads,
    from 0. It takes a whole number, from 0 to 1000000."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other roads, by which rules choose among them. It takes a list,
    each text in quotes."""

    curve: _values.Points | None = None
    """Points that its middle runs smoothly through, in the way that it flows. It is closed if it
    ends where it starts. Needed unless it is keyed, with as many points in each key. It takes a
    list, each `[x, y, z]`, as a length."""

    width: float | None = None
    """From one edge to the other. `scale` does not change it. It takes a number, as a length,
    from 0.01 to 1000. The default is `4`."""

    flow_edge: float | None = None
    """The share of its width that is edge region, half on each side. It takes a number, from 0
    to 1. The default is `0.3`."""

    flow_orientation: float | None = None
    """How far its flow turns inwards at the very edge. It takes a number, in degrees, from -90
    to 90. The default is `30`."""

    at: _values.Numbers | None = None
    """Moves the curve, after it is scaled and turned. It takes `[x, y, z]`, as a length. The
    default is `[0, 0, 0]`."""

    rotate: _values.Numbers | None = None
    """Turns the curve about the shot's X, then Y, then Z. It takes three numbers, in degrees.
    The default is `[0, 0, 0]`."""

    scale: _values.Numbers | None = None
    """Multiplies the curve's points along X, Y and Z. It takes three numbers, from -1000000 to
    1000000. The default is `[1, 1, 1]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, width = 3 }`, with any settings that can be keyed. It takes a
    list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Path:
    """A tube about a curve, for rules to follow."""

    name: _values.Text | None = None
    """What rules call it. With none, it is named by its place in the shot, from `path1`. It
    takes text in quotes."""

    number: int | None = None
    """The number that rules find it by, as in `path[0]`. With none, its place among the paths,
    from 0. It takes a whole number, from 0 to 1000000."""

    tags: typing.Sequence[_values.Text] | None = None
    """Words that it shares with other paths, by which rules choose among them. It takes a list,
    each text in quotes."""

    curve: _values.Points | None = None
    """Points that its middle runs smoothly through, in the way that it flows. It is closed if it
    ends where it starts. Needed unless it is keyed, with as many points in each key. It takes a
    list, each `[x, y, z]`, as a length."""

    width: float | None = None
    """Its diameter. `scale` does not change it. It takes a number, as a length, from 0.01 to
    1000. The default is `2`."""

    widths: _values.Numbers | None = None
    """Multiply `width`, spread evenly from its start to its end. With none, it is as wide all
    along. It takes a list, each a number, from 0 to 1000."""

    flow_edge: float | None = None
    """The share of its width that is edge region, half on each side. It takes a number, from 0
    to 1. The default is `0.3`."""

    flow_orientation: float | None = None
    """How far its flow turns inwards at the very edge. It takes a number, in degrees, from -90
    to 90. The default is `30`."""

    at: _values.Numbers | None = None
    """Moves the curve, after it is scaled and turned. It takes `[x, y, z]`, as a length. The
    default is `[0, 0, 0]`."""

    rotate: _values.Numbers | None = None
    """Turns the curve about the shot's X, then Y, then Z. It takes three numbers, in degrees.
    The default is `[0, 0, 0]`."""

    scale: _values.Numbers | None = None
    """Multiplies the curve's points along X, Y and Z. It takes three numbers, from -1000000 to
    1000000. The default is `[1, 1, 1]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, width = 3 }`, with any settings that can be keyed. It takes a
    list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Field:
    """A velocity that fills space, and carries agents whose `movement` is `particles`. Fields
    add."""

    name: _values.Text | None = None
    """With none, it is named by its place in the shot, from `field1`. It takes text in quotes."""

    kind: typing.Literal["wind", "vortex", "attractor", "curve"] | None = None
    """Wind blows the way that it faces, a vortex turns to the left about its upright axis, an
    attractor draws to its centre, and a curve carries along itself. It takes `"wind"` or
    `"vortex"` or `"attractor"` or `"curve"`. The default is `"wind"`."""

    strength: float | None = None
    """The speed at which it carries. A negative one carries the other way. It takes a number, as
    a length a second, from -50 to 50. The default is `1.5`."""

    radius: float | None = None
    """How far it reaches from its centre, its axis or its curve. With 0, everywhere. It takes a
    number, as a length, from 0 to 10000. The default is `0`."""

    falloff: float | None = None
    """The outer share of its radius over which it fades to nothing. It takes a number, from 0 to
    1. The default is `0.5`."""

    pull: float | None = None
    """The share of its strength that draws towards a vortex's axis or towards a curve. It takes
    a number, from -2 to 2. The default is `0.25`."""

    curve: _values.Points | None = None
    """Points that a curve runs smoothly through. It is closed if it ends where it starts. It
    takes a list, each `[x, y, z]`, as a length."""

    at: _values.Numbers | None = None
    """Its centre, or what moves a curve after it is scaled and turned. It takes `[x, y, z]`, as
    a length. The default is `[0, 0, 0]`."""

    rotate: _values.Numbers | None = None
    """Its turns about the shot's X, then Y, then Z. With none it faces +Z (-Y if Z is up). It
    takes three numbers, in degrees. The default is `[0, 0, 0]`."""

    scale: _values.Numbers | None = None
    """Multiplies a curve's points along X, Y and Z. It takes three numbers, from -1000000 to
    1000000. The default is `[1, 1, 1]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, strength = 0 }`, with any settings that can be keyed. It takes
    a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Force:
    """A push on rag-dolls and free shapes, which knocks over agents who have `ragdoll`. Forces
    add."""

    name: _values.Text | None = None
    """With none, it is named by its place in the shot, from `force1`. It takes text in quotes."""

    kind: typing.Literal["blast", "wind"] | None = None
    """A blast pushes away from its centre, and a wind the way that it faces. It takes `"blast"`
    or `"wind"`. The default is `"blast"`."""

    strength: float | None = None
    """How hard it pushes, where 1 is as hard as gravity. A negative one pulls. It takes a
    number, from -1000 to 1000. The default is `5`."""

    start: float | None = None
    """The frame at which it starts, to last for its `duration`. With none, it lasts all through.
    It takes a number."""

    duration: float | None = None
    """How long it lasts from its `start`. It takes a number, in seconds, from 0.001 to 1000000.
    The default is `0.1`."""

    radius: float | None = None
    """How far it reaches from its centre. With 0, everywhere. It takes a number, as a length,
    from 0 to 10000. The default is `0`."""

    falloff: float | None = None
    """The outer share of its radius over which it fades to nothing. It takes a number, from 0 to
    1. The default is `1`."""

    at: _values.Numbers | None = None
    """Its centre. It takes `[x, y, z]`, as a length. The default is `[0, 0, 0]`."""

    rotate: _values.Numbers | None = None
    """Its turns about the shot's X, then Y, then Z. With none a wind blows to +Z (-Y if Z is
    up). It takes three numbers, in degrees. The default is `[0, 0, 0]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, strength = 0 }`, with any settings that can be keyed. It takes
    a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Attribute:
    """A number that is keyed over the shot, for rules to read."""

    name: _values.Text
    """What rules call it. It takes text in quotes."""

    value: float | None = None
    """The number, which is not converted from any unit. It takes a number, from -1000000000 to
    1000000000. The default is `0`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, value = 0 }`. It takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class Camera:
    """The camera, on a film back 36 mm wide. It decides the level of detail of exports."""

    at: _values.Numbers | None = None
    """Where it is. Needed unless it is keyed. It takes `[x, y, z]`, as a length."""

    look_at: _values.Numbers | None = None
    """The point in the middle of the picture. Needed unless it is keyed. It takes `[x, y, z]`,
    as a length."""

    roll: float | None = None
    """Its turn about the line of sight, anticlockwise from behind. It takes a number, in
    degrees. The default is `0`."""

    focal_length: float | None = None
    """In millimetres. It takes a number, from 2 to 5000. The default is `35`."""

    resolution: _values.Numbers | None = None
    """The picture's width and height in pixels. It takes two whole numbers, from 16 to 16384.
    The default is `[1920, 1080]`."""

    keys: typing.Sequence[typing.Mapping[str, typing.Any]] | None = None
    """Keys such as `{ frame = 1, at = [0, 2, -6] }`, with any settings that can be keyed. It
    takes a list, each a table with a `frame`."""

    __repr__ = _values.describe
    __eq__ = _values.equal


@dataclasses.dataclass(kw_only=True, slots=True, repr=False, eq=False)
class _ShotSettings:
    """The settings at the top of a shot file."""

    format: int | None = None
    """The version of the shot file. It takes a whole number, from 1 to 1. The default is `1`."""

    fps: float | None = None
    """Frames a second. It takes a number, from 1 to 1000. The default is `24`."""

    frames: _values.Numbers | None = None
    """The first and last frames. It takes two whole numbers, from -10000000 to 10000000. The
    default is `[1, 240]`."""

    seed: int | None = None
    """Chooses every random number. It takes a whole number, from 0 to 9000000000000000. The
    default is `1`."""

    step: float | None = None
    """Time between steps of the simulation, whatever the frame rate. It takes a number, in
    seconds, from 0.005 to 0.2. The default is `0.1`."""

    preroll: float | None = None
    """Time simulated before the first frame, so that the crowd is under way. With none, the
    first frame shows the placement. It takes a number, in seconds, from 0 to 3600. The default
    is `0`."""

    units: typing.Literal["m", "cm", "mm", "dm", "in", "ft", "yd"] | None = None
    """The unit of every length in the shot, its meshes and its tables, and of its CSV and USD.
    It takes `"m"` or `"cm"` or `"mm"` or `"dm"` or `"in"` or `"ft"` or `"yd"`. The default is
    `"m"`."""

    up: typing.Literal["y", "z"] | None = None
    """The up axis of the shot, its meshes, its tables and its exports. It takes `"y"` or `"z"`.
    The default is `"y"`."""

    cast: _values.Text | None = None
    """A file from `polloi cast`, with the looks and gaits of agents. With none they are random.
    It takes text in quotes."""

    replay: _values.Text | None = None
    """A cache of this shot that is approved. Its agents do exactly what they did there, except
    for those of `resimulate`, and the others avoid them. It takes text in quotes."""

    resimulate: typing.Sequence[_values.Text] | None = None
    """The placements and emitters that are simulated again, while the rest `replay`. It takes a
    list, each text in quotes."""

    percentage: float | None = None
    """How much of each placement and emitter is simulated, for a quick look. It takes a number,
    from 0.01 to 100. The default is `100`."""

    script: _values.Text | None = None
    """A Python file, with the functions that hooks and `python:` sentences name. Only simulating
    runs it. It takes text in quotes."""

    on_start: _values.Text | None = None
    """The function of the `script` that is called before the first step. It takes text in
    quotes."""

    on_step: _values.Text | None = None
    """The function of the `script` that is called after each step. It takes text in quotes."""

    on_end: _values.Text | None = None
    """The function of the `script` that is called after the last step. It takes text in quotes."""

    max_slope: float | None = None
    """The steepest ground that agents walk on. Anything steeper is a wall. It takes a number, in
    degrees, from 1 to 85. The default is `60`."""

    step_height: float | None = None
    """The highest step that agents take in their stride. Anything higher is a wall. It takes a
    number, as a length, from 0.01 to 10. The default is `0.35`."""

    headroom: float | None = None
    """The least height that agents pass under. It takes a number, as a length, from 0.05 to 100.
    The default is `1.7`."""

    ground: list[Ground] = _values.sections(Ground)
    """What agents walk on. With none, an endless floor at height 0."""

    region: list[Region] = _values.sections(Region)
    """Parts of the ground that agents prefer or shun."""

    agent_type: list[AgentType] = _values.sections(AgentType)
    """The kinds of agent."""

    placement: list[Placement] = _values.sections(Placement)
    """Who starts where."""

    emitter: list[Emitter] = _values.sections(Emitter)
    """Who comes in later."""

    override: list[Override] = _values.sections(Override)
    """Settings of single agents."""

    spot: list[Spot] = _values.sections(Spot)
    """Goals and exits."""

    shape: list[Shape] = _values.sections(Shape)
    """Solids that agents keep clear of, or are struck by."""

    bound: list[Bound] = _values.sections(Bound)
    """Boxes that rules ask about."""

    road: list[Road] = _values.sections(Road)
    """Bands on the ground that rules follow."""

    path: list[Path] = _values.sections(Path)
    """Tubes that rules follow."""

    field: list[Field] = _values.sections(Field)
    """Winds, vortices, attractors and curves that carry particles."""

    force: list[Force] = _values.sections(Force)
    """Blasts and winds that push rag-dolls and free shapes."""

    attribute: list[Attribute] = _values.sections(Attribute)
    """Keyed numbers that rules read."""

    camera: Camera | None = _values.section(Camera)
    """With none, a camera that frames the crowd."""

    __repr__ = _values.describe
    __eq__ = _values.equal
