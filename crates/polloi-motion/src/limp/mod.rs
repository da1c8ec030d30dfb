//! What physics moved, as a track records it, and the pose that comes of that.

mod moving;
mod tumble;

pub use self::moving::{Moving, Recent};
pub use self::tumble::{Sway, Tumble};
