//! A shape at one moment, with the footprints that agents have asked of it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{PoisonError, RwLock};

use polloi_nav::{Footprint, Primitive, Volume};

/// Metres to which a floor and a height are rounded, where agents share a footprint.
const GRAIN: f32 = 0.05;

/// A volume. Cutting a capsule or a hull costs as much as many boxes, so each cut of one is kept.
pub(super) struct Stance {
    volume: Volume,
    /// By floor and height. Each depends on those alone, and so not on who asked first.
    cuts: RwLock<BTreeMap<[i32; 2], Option<Footprint>>>,
}

impl Stance {
    pub fn new(volume: Volume) -> Self {
        Self { volume, cuts: RwLock::default() }
    }

    /// [`Volume::footprint`].
    #[inline]
    pub fn footprint(&self, floor: f32, height: f32) -> Option<Footprint> {
        match self.primitive {
            Primitive::Cube | Primitive::Ball => self.volume.footprint(floor, height),
            Primitive::Capsule(_) | Primitive::Faceted(_) => self.shared(floor, height),
        }
    }

    fn shared(&self, floor: f32, height: f32) -> Option<Footprint> {
        let key = [(floor / GRAIN).round() as i32, (height / GRAIN).ceil() as i32];
        let known = self.cuts.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.unwrap_or_else(|| {
            let cut = self.volume.footprint(key[0] as f32 * GRAIN, key[1] as f32 * GRAIN);
            self.cuts.write().unwrap_or_else(PoisonError::into_inner).insert(key, cut);
            cut
        })
    }
}

impl Deref for Stance {
    type Target = Volume;

    fn deref(&self) -> &Volume {
        &self.volume
    }
}
