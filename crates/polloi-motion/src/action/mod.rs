//! Actions: named clips, such as a punch or a fall, that play over the gait.

mod act;
mod clip;
mod playback;

pub use act::{Act, FASTEST_PLAYBACK, Playing};
pub use clip::{ActionClip, ActionKey, Cover, Play};
pub(crate) use playback::Repertoire;
pub use playback::{ActionId, Progress};
