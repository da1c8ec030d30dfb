//! Actions: named clips, such as a punch or a fall, that play over the gait.

mod act;
mod choice;
mod clip;
mod gaze;
mod likeness;
mod overlay;
mod pair;
mod playback;
mod posture;
mod reel;
mod retiming;
mod terrain;
mod upper;

pub use act::{Act, FASTEST_PLAYBACK, Playing};
pub(crate) use clip::follow_hips;
pub use clip::{ActionClip, ActionKey, Cover, Play};
pub(crate) use overlay::Beneath;
pub use pair::WindUp;
pub(crate) use playback::Repertoire;
pub use playback::{ActionId, Progress};
pub(crate) use terrain::{SKULL, clearing};
