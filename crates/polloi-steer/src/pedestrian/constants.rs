//! The model's one set of constants, in metres and seconds.
//!
//! They were fitted together, to doors, corridors, counterflow, crossings and circles. After any
//! change, run `cargo xtask validate`.

/// The turn for each person a square metre more who comes against it on the left than the right.
pub const LANES: f32 = 0.9;
/// The same for those on either side, so that it keeps right.
pub const KEEP_RIGHT: f32 = 0.035;
/// The same for each who crosses to the left.
pub const PASS_BEHIND: f32 = 0.5;
/// How much of a flow that crosses does not count as coming against it.
pub const CROSSING: f32 = 0.43;
/// The most that these turn it.
pub const SHARPEST: f32 = 1.61;
/// They do not turn it towards a wall this near, and do in full towards one so much further off.
pub const NO_ROOM: f32 = 0.41;
pub const ROOM_FADE: f32 = 0.8;

/// The radius of the disc in which it counts the crowd, and how far ahead the middle is.
pub const DISC: f32 = 1.04;
pub const DISC_AHEAD: f32 = 0.97;
/// The least cosine between its direction and a fellow's.
pub const FELLOW: f32 = 0.11;
/// What a walker who is no fellow counts for.
pub const STRANGER: f32 = 0.67;
/// One counts in full when its lead times this is 1.
pub const LEAD_COUNTS: f32 = 1.06;
/// The count at which it starts to slow.
pub const ROOMY: f32 = 1.85;
/// The share of its speed that each one more takes, and the share that always remains.
pub const SLOWING: f32 = 0.58;
pub const SLOWEST: f32 = 0.23;
/// The turn away from a fellow in the disc, for each metre that it is to one side.
pub const GAPS: f32 = 0.34;
/// The turn away from a fellow, for each metre a second that it is slower.
pub const OVERTAKING: f32 = 0.53;
/// The turn with a stream that runs square across its way.
pub const STREAMS: f32 = 0.37;
/// The count at which it starts to heed the stream, and the share that each one more adds.
pub const STREAMS_FROM: f32 = 1.0;
pub const STREAMS_RISE: f32 = 1.2;

/// The time ahead within which a collision counts.
pub const HORIZON: f32 = 3.71;
/// The time over which it gives up its last velocity.
pub const INERTIA: f32 = 0.4;
/// The gap by which two walkers mean to pass.
pub const BERTH: f32 = 0.28;
/// The gap that they like to keep.
pub const COMFORT: f32 = 0.049;
/// The least time in which they would close to that.
pub const CLOSING: f32 = 0.3;
/// Both gaps, between one who walks and one who stands.
pub const BYSTANDER: f32 = 0.17;
/// What the other's lead adds to its half of an avoidance, and the most that it adds.
pub const YIELDING: f32 = 2.3;
pub const MOST_YIELDED: f32 = 0.37;
/// What full impatience adds to [`YIELDING`].
pub const DECIDING: f32 = 100.0;
/// Within this gap of one who goes first it stops pushing: by so much a metre, times what it yields.
pub const TOUCHING: f32 = 0.07;
pub const PRESSING: f32 = 28.0;
/// The gap that a walker likes to keep from a wall.
pub const WALL_COMFORT: f32 = 0.039;
/// How many times faster it may close on a wall beside its way than on one across it.
pub const GRAZING: f32 = 20.0;
/// The weights of the limits, where the wish's is 1.
pub const COLLISION_WEIGHT: f32 = 2.3;
pub const SPACING_WEIGHT: f32 = 7.65;
