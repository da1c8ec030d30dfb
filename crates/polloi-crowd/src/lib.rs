//! An open cache with its edit layers, and the pose of any of its agents at any time.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod bake;
mod cameras;
mod cast;
mod conduct;
mod crowd;
mod cursor;
mod events;
mod layers;
mod publish;
mod selection;
mod shades;
mod shapes;
mod worn;

pub use bake::{Bake, Baker, GROUND_COLOR, Take};
pub use cameras::NamedCamera;
pub use cast::{Appearances, Cast, cast};
pub use conduct::{Conduct, Readings};
pub use crowd::{Actor, Crowd};
pub use cursor::{Cursor, Lane};
pub use events::{Event, EventKind};
pub use layers::{Course, GroundReader, Layer};
pub use polloi_cache::{BLOCK, Detail};
pub use selection::{Selection, range};
pub use shades::{Pictures, Shades};
pub use shapes::{Rolling, SHAPE_COLOR, own_faces};
pub use worn::{Finish, Outfit, Shade, Worn};
