//! Chooses the get-up that fits how a body lies, and lays it over that body.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::database::ClipId;
use crate::{Act, Library, Placed, Pose, Walls};

/// How far in front of the first part its front is marked, in lengths of a leg. It counts for so
/// much that one who lies face down never gets a clip that starts face up.
const FRONT: f32 = 1.0;

/// The poses of a get-up that are kept clear of walls, and the room that its joints need, in lengths
/// of a leg.
const GLIMPSES: u8 = 12;
const ROOM: f32 = 0.17;
/// The furthest that a get-up is moved from the body for that, likewise.
const FURTHEST: f32 = 0.9;

/// How one who lies gets up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GetUp {
    /// An index into [`crate::Character::actions`]. One who has no `get_up` goes into its idle.
    pub clip: Option<usize>,
    /// The X and Z of the root as the clip starts, which lay its first frame over the body.
    pub position: Vec2,
    /// The root's heading then, within half a turn of zero.
    pub heading: f32,
}

impl Library {
    /// The `get_up` clip that best fits an agent who lies with each part's joint at `parts`. Those
    /// and the answer are in any one space whose Y is up. `size` is that of [`crate::Pose::size`].
    pub fn get_up_for(&self, parts: &[Placed], size: f32) -> GetUp {
        let lying = self.marks(parts, size);
        let fit = |clip: Option<usize>| {
            let idle = ClipId::Gait(self.ladder(0).rungs[0].0);
            let pose = self.clip_pose(clip.map_or(idle, ClipId::Action), 0.0)?;
            let places = Pose { size, ..pose }.in_the_world(&self.character().skeleton);
            let parts = Vec::from_iter(self.physique().parts.iter().map(|own| places[own.joint]));
            let (root, misfit) = overlay(&self.marks(&parts, size), &lying);
            Some((GetUp { clip, position: root.xy(), heading: root.z }, misfit))
        };
        let clips = self.character().actions.iter().enumerate();
        let fits = clips.filter(|own| own.1.action == "get_up").filter_map(|own| fit(Some(own.0)));
        let best = fits.min_by(|a, b| a.1.total_cmp(&b.1)).or_else(|| fit(None));
        best.map(|best| best.0).unwrap_or_default()
    }

    /// The same get-up, moved until none of it is in a wall. The body slides there as it fades in.
    pub fn get_up_among(&self, get_up: GetUp, size: f32, walls: &dyn Walls) -> GetUp {
        let (character, turn) = (self.character(), Quat::from_rotation_y(get_up.heading));
        let Some(clip) = get_up.clip else { return get_up };
        let mut points = Vec::new();
        for part in (0..=GLIMPSES).map(|own| f32::from(own) / f32::from(GLIMPSES)) {
            let Some(pose) = self.clip_pose(ClipId::Action(clip), part) else { return get_up };
            let places = Pose { size, ..pose }.in_the_world(&character.skeleton);
            let travel = character.actions[clip].travelled(part * character.actions[clip].duration);
            let position = Vec3::new(travel.x, 0.0, travel.y) * self.scale(size);
            let root = Placed { position, rotation: Quat::from_rotation_y(travel.z) };
            points.extend(self.physique().parts.iter().flat_map(|own| {
                let (place, far) = (root.then(places[own.joint]), own.solid.centre() * 2.0 * size);
                [place.position, place.point(far)].map(|point| (turn * point).xz())
            }));
        }
        let (leg, mut shift) = (character.leg_length() * size, Vec2::ZERO);
        // A corner takes several goes.
        for _ in 0..4 {
            let gaps =
                points.iter().filter_map(|&own| walls.clearance(get_up.position + shift + own));
            let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((away, gap)) = nearest.filter(|own| own.1 < 0.95 * ROOM * leg) else { break };
            shift = (shift + away * (ROOM * leg - gap)).clamp_length_max(FURTHEST * leg);
        }
        GetUp { position: get_up.position + shift, ..get_up }
    }

    /// Replaces all that plays with one clip, at its first frame and with no fade.
    pub fn start_get_up(&self, act: &mut Act, clip: usize) {
        act.replace(clip);
    }

    /// Points that show how a body lies, each with its weight.
    fn marks(&self, places: &[Placed], size: f32) -> Vec<(Vec3, f32)> {
        let parts = &self.physique().parts;
        let placed = std::iter::zip(places, parts);
        let centres =
            placed.map(|(place, part)| (place.point(part.solid.centre() * size), part.mass));
        let front = Vec3::Z * FRONT * self.character().leg_length() * size;
        let trunk = std::iter::zip(places, parts).take(2);
        centres.chain(trunk.map(|(place, part)| (place.point(front), 0.25 * part.mass))).collect()
    }
}

/// The X, Z and turn that best lay one set of marks over another, and how badly they then agree.
fn overlay(from: &[(Vec3, f32)], onto: &[(Vec3, f32)]) -> (Vec3, f32) {
    let weight: f32 = from.iter().map(|mark| mark.1).sum();
    let [old, new] =
        [from, onto].map(|marks| marks.iter().map(|mark| mark.0 * mark.1).sum::<Vec3>() / weight);
    let pairs =
        || std::iter::zip(from, onto).map(|(from, onto)| (from.0 - old, onto.0 - new, from.1));
    let sum = |(from, onto, weight): (Vec3, Vec3, f32)| {
        Vec2::new(from.cross(onto).y, from.xz().dot(onto.xz())) * weight
    };
    let sums: Vec2 = pairs().map(sum).sum();
    let heading = libm::atan2f(sums.x, sums.y);
    let turn = Quat::from_rotation_y(heading);
    let misfit = pairs().map(|(from, onto, weight)| (turn * from).distance_squared(onto) * weight);
    ((new - turn * old).xz().extend(heading), misfit.sum())
}
