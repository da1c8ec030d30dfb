//! How much room a place has, and moving it to where it has more.

use glam::Vec3Swizzles;

use super::path::WIDEST;
use crate::{CorridorMap, Place, Waypoint};

impl CorridorMap {
    /// How far a place is from the nearest wall or obstacle. Inside an obstacle that is 0.
    pub(crate) fn wall_distance(&self, place: Place) -> f32 {
        self.nearest_wall(place).map_or(0.0, |wall| wall.distance)
    }

    /// A place as a corner of a route, with the widest disc that holds it and touches its nearest
    /// wall. The disc shrinks until no other wall is inside it (Ma, Bae and Choi, 2012).
    pub fn waypoint(&self, place: Place) -> Waypoint {
        let Some(wall) = self.nearest_wall(place).filter(|wall| wall.distance > 1e-3) else {
            return Waypoint { place, middle: place.at, room: 0.0 };
        };
        let (away, mut room) = ((place.at - wall.at) / wall.distance, wall.distance + WIDEST);
        for _ in 0..8 {
            let walked = self.floor().walk(place, wall.at + away * room);
            let other = self.nearest_wall(walked.place).map_or(walked.place.at, |own| own.at);
            let offset = other - wall.at;
            let fits = 0.5 * offset.length_squared() / offset.dot(away).max(1e-6);
            if offset.length_squared() < 1e-4 || fits > room - 0.02 {
                break;
            }
            room = fits.max(wall.distance);
        }
        Waypoint { place, middle: wall.at + away * room, room }
    }

    /// A place moved to be `keep` from the walls, or as far from them as it can get close by.
    pub(crate) fn stand_off(&self, mut place: Place, keep: f32) -> Place {
        let Some(mut wall) = self.nearest_wall(place) else { return place };
        let mut stride = 1.0;
        for _ in 0..8 {
            if wall.distance >= keep {
                break;
            }
            let inwards = || {
                let [a, b, c] = self.floor().corners(place.face);
                (((a + b + c) / 3.0).xz() - place.at).normalize_or_zero()
            };
            let away =
                if wall.distance > 1e-3 { (place.at - wall.at) / wall.distance } else { inwards() };
            let to = place.at + away * (stride * (keep + 5e-3 - wall.distance));
            let moved = self.floor().walk(place, to).place;
            // In a corner, leaving one wall gets it no further from the other.
            match self.nearest_wall(moved).filter(|next| next.distance > wall.distance - 1e-4) {
                Some(next) => (place, wall) = (moved, next),
                None => stride *= 0.5,
            }
        }
        place
    }
}
