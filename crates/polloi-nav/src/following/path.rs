//! An indicative route, with the room that there is beside it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::{CorridorMap, Costs, Place, Waypoint};

/// The furthest from its route that a crowd spreads, in metres.
pub(super) const WIDEST: f32 = 15.0;
/// Metres by which the room beside a route may narrow for each metre along it.
const FUNNEL: f32 = 0.5;

/// One point of an indicative route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Milestone {
    /// X and Z.
    pub at: Vec2,
    face: u32,
    /// Metres to the route's end.
    pub remaining: f32,
    /// The unit `perp` of the way that the route runs here.
    across: Vec2,
    /// How far a walker may stray along that, and against it.
    room: [f32; 2],
    /// How far it is from the walls.
    pub(super) gap: f32,
}

impl Milestone {
    /// Where it is on the floor.
    pub fn place(&self) -> Place {
        Place { face: self.face, at: self.at }
    }

    /// The side that a crowd can spread to, 1 or -1, unless the two are alike.
    pub fn open_side(&self) -> Option<f32> {
        let [along, against] = self.room;
        (along > 3.0 * against).then_some(1.0).or((against > 3.0 * along).then_some(-1.0))
    }

    /// How far a point is to the side of it.
    pub fn aside(&self, at: Vec2) -> f32 {
        self.across.dot(at - self.at)
    }

    /// Whether two points are both in the disc that spans the room on its open side, where one of
    /// a radius can walk any line.
    pub(super) fn spans(&self, points: [Vec2; 2], radius: f32) -> bool {
        self.room.contains(&0.0) && {
            let (side, room) = (self.room[0] - self.room[1], self.room[0].max(self.room[1]));
            let inside = self.gap - 0.7 * radius;
            let centre = self.at + self.across * (0.5 * (room - inside)).copysign(side);
            room > inside && points.iter().all(|at| at.distance(centre) < 0.5 * (room + inside))
        }
    }

    /// Where one passes who would like to be `berth` to the side. The widest berths close up, so
    /// that they keep their order in any room.
    #[inline]
    pub(super) fn passed_at(&self, berth: f32) -> Vec2 {
        let room = self.room[usize::from(berth < 0.0)];
        if berth == 0.0 || room == 0.0 {
            return self.at;
        }
        self.at + self.across * (berth * room / (berth * berth + room * room).sqrt())
    }
}

/// Makes milestones of the corners of a route for one of a radius and a clearance.
pub fn milestones(
    map: &CorridorMap,
    corners: &[Waypoint],
    [radius, clearance]: [f32; 2],
    costs: Option<Costs>,
) -> Vec<Milestone> {
    // The room is that in the passage's own disc. A ray would run on along the wall beside a door.
    let room = |corner: &Waypoint, way: Vec2| {
        let (offset, reach) =
            (corner.middle - corner.place.at, corner.room - radius - 0.5 * clearance);
        let squared = reach * reach.abs() - offset.reject_from_normalized(way).length_squared();
        let room = if squared > 0.0 { (offset.dot(way) + squared.sqrt()).min(WIDEST) } else { 0.0 };
        let level = costs.filter(|_| room > 0.0).map_or(room, |costs| {
            let from = map.floor().point(corner.place);
            let far = Vec3::new(way.x, 0.0, way.y) * (room + radius);
            (room + radius) * costs.until_dearer(from, from + far) - radius
        });
        if level > 0.1 { level } else { 0.0 }
    };
    let mut path: Vec<Milestone> = Vec::with_capacity(corners.len());
    for (index, corner) in corners.iter().enumerate() {
        let Place { face, at } = corner.place;
        let gap = corner.room - corner.middle.distance(at);
        let mut own = Milestone { at, face, gap, ..Milestone::default() };
        if let (Some(before), Some(after)) = (path.last(), corners.get(index + 1)) {
            let [(one, behind), (other, ahead)] =
                [at - before.at, after.place.at - at].map(Vec2::normalize_and_length);
            own.across = (one + other).normalize_or(one).perp();
            // Inside a bend, lanes further in than its centre would run backwards.
            let turn = one.perp_dot(other);
            let inside = 0.5 * behind.min(ahead) / turn.abs().max(1e-6);
            let is_tight = gap < radius + clearance + 0.1;
            own.room = [1.0, -1.0].map(|side| match side * turn > 0.01 {
                true if is_tight => 0.0,
                true => room(corner, own.across * side).min(inside),
                false => room(corner, own.across * side),
            });
        }
        path.push(own);
    }
    measure(&mut path);
    // A crowd closes up before a narrow place, and not at it.
    for index in (1..path.len().saturating_sub(2)).rev() {
        let (after, own) = (path[index + 1], &mut path[index]);
        let slack = FUNNEL * (own.remaining - after.remaining);
        own.room = [0, 1].map(|side| own.room[side].min(after.room[side] + slack));
    }
    path
}

/// Sets how much remains at each milestone.
fn measure(path: &mut [Milestone]) {
    let Some(mut after) = path.last().map(|end| Milestone { remaining: 0.0, ..*end }) else {
        return;
    };
    for own in path.iter_mut().rev() {
        own.remaining = after.remaining + own.at.distance(after.at);
        after = *own;
    }
}

/// Another's route for one whose ends are near its ends, if it sees the rest from them.
pub fn borrowed(
    map: &CorridorMap,
    path: &[Milestone],
    ends: [Place; 2],
    radius: f32,
) -> Option<Vec<Milestone>> {
    let [_, second, ..] = path else { return None };
    let [_, .., last_but_one, _] = path else { return None };
    (map.is_clear(ends[0], second.place(), radius)
        && map.is_clear(last_but_one.place(), ends[1], radius))
    .then(|| {
        let mut own = path.to_vec();
        for (index, Place { face, at }) in [0, path.len() - 1].into_iter().zip(ends) {
            own[index] = Milestone { at, face, ..Milestone::default() };
        }
        measure(&mut own);
        own
    })
}
