//! Keeps the bulk of a rig out of the ground, in an action that is keyed for the mannequin.

use glam::{Quat, Vec3};

use super::{HEAD, HIPS, SPINE, bend_trunk, outwards};
use crate::curve::smooth_max;
use crate::{Character, Placed, Solid};

/// What a skeleton does not say of the body that a clip is made for.
#[derive(Clone, Copy)]
pub(crate) struct Flesh {
    /// The height of the wrist over a palm that lies flat.
    pub palm: f32,
    /// From the wrist to the finger tips.
    pub hand: f32,
    /// Radians by which an arm must hang further out than the mannequin's, to clear the trunk.
    pub spread: f32,
    /// The belly, in the space of the hips, and the head, in its own.
    pub solids: Option<[Solid; 2]>,
}

fn lowest(solid: &Solid, place: Placed) -> f32 {
    place.point(solid.furthest(place.rotation.inverse() * Vec3::NEG_Y)).y
}

impl Flesh {
    pub const MANNEQUIN: Self = Self { palm: 0.036, hand: 0.17, spread: 0.0, solids: None };
    /// Radians by which a flat hand tilts up, since fingers curl down.
    pub const TILT: f32 = 0.06;

    /// The bend, in a hand's own space, that keeps its fingers out of level ground.
    pub fn off_the_ground(&self, wrist: Placed, side: usize) -> Quat {
        let (fingers, clearance) = (Vec3::X * outwards(side), 0.05 + self.thicker());
        let way = wrist.rotation * fingers;
        let rise = smooth_max(way.y, (clearance - wrist.position.y) / self.hand, 0.2).min(1.0);
        let level = way.with_y(0.0).normalize_or(Vec3::Z) * (1.0 - rise * rise).sqrt();
        Quat::from_rotation_arc(fingers, wrist.rotation.inverse() * level.with_y(rise))
    }

    /// How much thicker its hand is than the mannequin's.
    pub(super) fn thicker(&self) -> f32 {
        self.palm - Self::MANNEQUIN.palm
    }

    /// Raises the hips for a stout belly, and the chest and the head for a large head. `trunk` is as
    /// [`bend_trunk`] takes it.
    pub(super) fn lift(
        &self,
        character: &Character,
        trunk: [Quat; 3],
        hips: &mut Vec3,
        rotations: &mut [Quat],
    ) {
        let Some([belly, head]) = &self.solids else { return };
        hips.y -= lowest(belly, Placed { position: *hips, rotation: rotations[HIPS] }).min(0.0);
        // Playing would raise it so far, and the hands with it.
        hips.y = hips.y.max(character.rig.girth);
        let mut places = Vec::new();
        character.skeleton.place(*hips, rotations, &[], &mut places);
        let rising = (places[SPINE[2]].rotation * Vec3::Y).cross(Vec3::Y);
        let [mut short, mut enough] = [0.0, 1.2];
        for _ in 0..12 {
            let angle = 0.5 * (short + enough);
            let [chest, neck] =
                [0.6, 1.0].map(|part| Quat::from_scaled_axis(rising * part * angle));
            bend_trunk(rotations, [trunk[0], chest * trunk[1], neck * trunk[2]]);
            character.skeleton.place(*hips, rotations, &[], &mut places);
            *if lowest(head, places[HEAD]) < 0.0 { &mut short } else { &mut enough } = angle;
        }
    }
}
