//! Cuts back each one's travel, so that it passes through nothing and nobody.

use glam::Vec3;

use super::Body;
use super::barriers::Barrier;
use super::tree::Least;

/// The most planes, and the most others, that hold one back in a step.
const PLANES: usize = 6;
pub(super) const OTHERS: usize = 12;
/// Times that the limits are gone through in turn.
const SWEEPS: usize = 4;
/// The part of their radii that two keep between them besides, to take up what the sweeps leave.
const SKIN: f32 = 0.04;
/// Against one who leaves it this share of keeping clear or more, it takes all.
const MIGHTY: f32 = 0.85;

/// What one could touch in a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Contacts {
    /// The normal of each, and the gap to it.
    planes: [(Vec3, f32); PLANES],
    count: usize,
    /// Agents, by the gap to them.
    pub others: Least<u32, OTHERS>,
    /// Whether it could touch one whom it meets as a rigid body. Those are not among the others.
    pub bumps: bool,
}

impl Contacts {
    /// Keeps the nearest planes, and of two that face alike only the nearer.
    pub fn add(&mut self, Barrier { normal, gap, .. }: Barrier) {
        let planes = &mut self.planes[..self.count];
        let furthest = || (0..PLANES).max_by(|&a, &b| planes[a].1.total_cmp(&planes[b].1));
        match planes
            .iter()
            .position(|own| own.0.dot(normal) > 0.98)
            .or_else(|| if planes.len() == PLANES { furthest() } else { None })
        {
            Some(place) if gap < planes[place].1 => planes[place] = (normal, gap),
            Some(_) => {}
            None => (self.planes[self.count], self.count) = ((normal, gap), self.count + 1),
        }
    }

    /// The travel nearest an agent's own in `travels` that they allow. Two split the room that
    /// their travels leave or lack, and the lighter takes more of it.
    pub fn allowed(&self, own: &Body, bodies: &[Body], travels: &[Vec3]) -> Vec3 {
        let wanted = travels[own.agent as usize];
        // Each is a normal, and the least travel along it.
        let (mut limits, mut count) = ([(Vec3::ZERO, 0.0); OTHERS], 0);
        // The nearest comes last, so that it has the last word.
        for &(_, agent) in self.others.all().iter().rev() {
            let other = &bodies[agent as usize];
            let ((normal, distance), radii) = (own.away_from(other), own.radius + other.radius);
            let gap = (distance - radii * (1.0 + SKIN)).max(-0.25 * radii);
            let room = gap + (wanted - travels[agent as usize]).dot(normal);
            limits[count] = (normal, wanted.dot(normal) - room * own.share_against(other));
            count += 1;
        }
        let mut travel = wanted;
        for _ in 0..SWEEPS {
            let before = travel;
            for &(normal, least) in &limits[..count] {
                travel += normal * (least - travel.dot(normal)).max(0.0);
            }
            travel = self.in_front(
                wanted + (travel - wanted).clamp_length_max(wanted.length() + own.radius),
            );
            if travel == before {
                break;
            }
        }
        travel
    }

    /// Whether its travel would take it into another, or deeper in.
    pub fn collides(&self, own: &Body, bodies: &[Body], travels: &[Vec3]) -> bool {
        self.others.all().iter().any(|&(_, agent)| {
            let other = &bodies[agent as usize];
            let (normal, distance) = own.away_from(other);
            let relative = travels[own.agent as usize] - travels[agent as usize];
            let part = -distance * normal.dot(relative) / relative.length_squared().max(1e-12);
            let closest = (normal * distance + relative * part.clamp(0.0, 1.0)).length();
            closest < (own.radius + other.radius).min(distance - 1e-5)
        })
    }

    /// A travel that takes only its share of each gap, so that two who both take one cannot meet.
    /// It also gets out of the way of those who will not stop for it.
    pub fn cautious(&self, own: &Body, bodies: &[Body], travels: &[Vec3]) -> Vec3 {
        let (mut equals, mut mighty) = (Vec::new(), Vec::new());
        for &(_, agent) in self.others.all().iter().rev() {
            let (other, theirs) = (&bodies[agent as usize], travels[agent as usize]);
            let ((normal, distance), radii) = (own.away_from(other), own.radius + other.radius);
            match own.share_against(other) {
                MIGHTY.. => {
                    mighty.push((normal, theirs.dot(normal) + radii * (1.0 + SKIN) - distance))
                }
                share if 1.0 - share >= MIGHTY => {}
                _ => equals.push((normal, 0.5 * (radii - distance))),
            }
        }
        let sweep = |travel: Vec3, limits: &[(Vec3, f32)]| {
            let obey = |travel: Vec3, &(normal, least): &(Vec3, f32)| {
                travel + normal * (least - travel.dot(normal)).max(0.0)
            };
            self.in_front(limits.iter().fold(travel, obey))
        };
        let travel = (0..SWEEPS).fold(travels[own.agent as usize], |own, _| sweep(own, &equals));
        let part = |&(normal, least): &(Vec3, f32)| {
            let (closing, gap) = (-travel.dot(normal), (-least).max(0.0) + 1e-6);
            if closing > gap { gap / closing } else { 1.0 }
        };
        let travel = travel * equals.iter().map(part).fold(1.0, f32::min);
        (0..4 * SWEEPS).fold(travel, |own, _| sweep(own, &mighty))
    }

    /// The planes never give: where sweeping does not settle, as in a sharp corner, it stops short.
    pub fn in_front(&self, mut travel: Vec3) -> Vec3 {
        let planes = &self.planes[..self.count];
        for _ in 0..SWEEPS {
            let before = travel;
            for &(normal, gap) in planes {
                travel -= normal * (gap + travel.dot(normal)).min(0.0);
            }
            if travel == before {
                return travel;
            }
        }
        let part = |&(normal, gap): &(Vec3, f32)| {
            let (closing, gap) = (-travel.dot(normal), gap.max(0.0) + 1e-3);
            if closing > gap { gap / closing } else { 1.0 }
        };
        travel * planes.iter().map(part).fold(1.0, f32::min)
    }
}
