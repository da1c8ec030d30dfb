//! Ways of moving a mesh that a crowd does without.

use polloi_job::{Error, Place};

/// The most meshes that a warning names.
const NAMED: usize = 4;

/// Something other than a linear skin.
#[derive(Clone, Copy, Debug)]
pub enum Deformer {
    /// Or morph targets.
    BlendShapes,
    /// Wholly, or blended with linear skinning.
    DualQuaternions,
}

impl Deformer {
    /// Says what becomes of the meshes that have it, if there are any.
    pub fn warning(self, meshes: &[&str], place: &Place) -> Option<Error> {
        let names = match meshes.len() {
            0 => return None,
            1..=NAMED => format!("`{}`", meshes.join("`, `")),
            count => format!("`{}` and {} more", meshes[..NAMED].join("`, `"), count - NAMED),
        };
        Some(match self {
            Self::BlendShapes => place
                .error(format!("the blend shapes of {names} are not played"))
                .help("to use one, make it a mesh of its own, and offer it in a `[[choice]]`"),
            Self::DualQuaternions => place
                .error(format!("the dual-quaternion skin of {names} is skinned linearly"))
                .help("a joint that twists far will look thinner; twist joints prevent that"),
        })
    }
}
