//! The merged meshes of what agents wear, each made once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use polloi_motion::Body;

use crate::Crowd;

/// By character, pieces and level.
pub(crate) type Bodies = Mutex<BTreeMap<(usize, Vec<usize>, usize), Arc<Body>>>;

impl Crowd {
    /// Pieces of one of the shot's characters as one mesh, at a level of detail.
    pub fn body(&self, character: usize, pieces: &[usize], level: usize) -> Arc<Body> {
        let mut bodies = self.bodies.lock().unwrap_or_else(PoisonError::into_inner);
        let merge = || Arc::new(self.shot().characters[character].wardrobe.body(pieces, level));
        bodies.entry((character, pieces.to_vec(), level)).or_insert_with(merge).clone()
    }
}
