//! An open cache, and the pose of any of its agents at any time.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod bake;
mod cameras;
mod cast;
mod conduct;
mod crowd;
mod events;
mod selection;
mod shades;
mod shapes;
mod worn;

pub use bake::{Bake, Baker, GROUND_COLOR, Take};
pub use cameras::NamedCamera;
pub use cast::{Appearances, Cast, cast};
pub use conduct::Conduct;
pub use crowd::{Actor, Crowd};
pub use events::{Event, EventKind};
pub use polloi_cache::{BLOCK, Cursor, Detail};
pub use selection::{Selection, range};
pub use shades::{Pictures, Shades};
pub use shapes::{Rolling, SHAPE_COLOR, own_faces};
pub use worn::{Finish, Outfit, Shade, Worn};
