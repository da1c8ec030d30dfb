//! The model's one set of constants, in metres and seconds.
//!
//! They were fitted together, to doors, corridors, counterflow, crossings and circles. After any
//! change, run `cargo xtask validate`.

/// It reads the traffic so far to each side: abreast, and once and twice so far ahead.
pub const ASIDE: f32 = 1.95;
pub const LOOK: f32 = 4.0;
/// The turn for each person a square metre more who comes against it on the left than the right.
pub const LANES: f32 = 1.0;
/// The same for those on either side, so that it keeps right.
pub const KEEP_RIGHT: f32 = 0.06;
/// The same for each who crosses to the left.
pub const PASS_BEHIND: f32 = 0.14;
/// The same for each more who goes its way on the left, in full when counterflow times this is 1.
pub const FANNING: f32 = 0.22;
pub const OPPOSED: f32 = 4.7;
/// How much of a flow that crosses does not count as coming against it.
pub const CROSSING: f32 = 0.37;
/// The most that these turn it.
pub const SHARPEST: f32 = 1.05;
/// They do not turn it towards a wall this near, and do in full towards one so much further off.
pub const NO_ROOM: f32 = 0.41;
pub const ROOM_FADE: f32 = 0.8;

/// The radius of the disc in which it counts the crowd, and how far ahead the middle is.
pub const DISC: f32 = 1.04;
pub const DISC_AHEAD: f32 = 0.97;
/// The least cosine between its direction and a fellow's.
pub const FELLOW: f32 = 0.16;
/// What a stranger, who is any other walker, counts for.
pub const STRANGER: f32 = 0.61;
/// One counts in full when its lead times this is 1.
pub const LEAD_COUNTS: f32 = 1.06;
/// The count at which it starts to slow.
pub const ROOMY: f32 = 1.92;
/// The share of its speed that each one more takes, and the share that always remains.
pub const SLOWING: f32 = 0.6;
pub const SLOWEST: f32 = 0.2;
/// The turn away from a stranger in the disc, for each metre that it is to one side, and the turn
/// behind it, for each metre a second at which it crosses.
pub const SIDESTEP: f32 = 0.55;
pub const CUT_BEHIND: f32 = 0.25;
/// The turn away from a fellow, for each metre a second that it is slower.
pub const OVERTAKING: f32 = 0.35;
/// The turn with a stream that runs square across its way.
pub const STREAMS: f32 = 0.3;
/// The count at which it starts to heed the stream, and the share that each one more adds.
pub const STREAMS_FROM: f32 = 1.0;
pub const STREAMS_RISE: f32 = 1.2;

/// The time ahead within which a collision counts.
pub const HORIZON: f32 = 3.0;
/// The time over which it gives up its last velocity.
pub const INERTIA: f32 = 0.4;
/// The share of that which it loses by this much impatience, so that it starts at once into a gap.
pub const ALERT: f32 = 0.55;
pub const ALERT_BY: f32 = 0.25;
/// The gap by which two fellows mean to pass, and two strangers.
pub const BERTH: f32 = 0.43;
pub const STRANGER_BERTH: f32 = 0.17;
/// The gap that they like to keep.
pub const COMFORT: f32 = 0.049;
/// The least time in which they would close to that.
pub const CLOSING: f32 = 0.24;
/// Both gaps, between one who walks and one who stands.
pub const BYSTANDER: f32 = 0.17;
/// What a fellow's lead adds to its half of an avoidance, and the most that it adds.
pub const YIELDING: f32 = 1.8;
pub const MOST_YIELDED: f32 = 0.37;
/// What full impatience adds to [`YIELDING`], for strangers too.
pub const DECIDING: f32 = 400.0;
/// Within this gap of one who goes first it stops pushing: by so much a metre, times what it yields.
pub const TOUCHING: f32 = 0.07;
pub const PRESSING: f32 = 36.0;
/// The gap that a walker likes to keep from a wall.
pub const WALL_COMFORT: f32 = 0.016;
/// How many times faster it may close on a wall beside its way than on one across it.
pub const GRAZING: f32 = 20.0;
/// The weights of the limits, where the wish's is 1.
pub const COLLISION_WEIGHT: f32 = 1.85;
pub const SPACING_WEIGHT: f32 = 7.65;
/// A collision with a stranger weighs more by the square of this.
pub const STRANGER_HEED: f32 = 2.0;
