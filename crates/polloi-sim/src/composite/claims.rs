//! The ground that each kind of proxy claims. Lengths are in metres, at a strength of 1.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_brain::tree::Proxy as Kind;
use polloi_motion::Sample;
use polloi_steer::{Proxy, Walker};

use super::Stance;
use crate::simulation::metres;

/// Aggression's room on each side of the body, and the seconds of walking that it reaches ahead.
const LANE: (f32, f32) = (0.25, 1.2);
/// Priority's radius, and the distance from its edge at which it starts to grow.
const DOORWAY: (f32, f32) = (1.5, 5.0);
/// Authority's room round the body.
const CORDON: f32 = 0.6;
/// Protection's room round the ward's body.
const BERTH: f32 = 0.7;
/// A protector further than this from its ward, or a mark from the next, joins nothing.
pub(super) const LONGEST: f32 = 12.0;
pub(super) const MARKS: usize = 5;

/// Where an agent was at each of the last marks, the latest first.
pub(super) type Trail = [[f32; 3]; MARKS];

/// A proxy, and whose it is.
pub(super) struct Claim {
    pub owner: u32,
    pub kind: Kind,
    /// That of the ground under it.
    pub height: f32,
    pub proxy: Proxy,
}

/// One agent's proxies. `age` is that of its trail's latest mark, from 0 to 1.
pub(super) fn of(
    owner: usize,
    stance: &Stance,
    (samples, walkers): (&[Sample], &[Walker]),
    trail: Option<&Trail>,
    age: f32,
) -> Vec<Claim> {
    let (own, feet, mut claims) = (&walkers[owner], metres(samples[owner].root), Vec::new());
    for (kind, strength) in Kind::ALL.into_iter().zip(stance.strengths) {
        let mut claim = |height: f32, proxy: Option<Proxy>| {
            claims.extend(proxy.map(|proxy| Claim { owner: owner as u32, kind, height, proxy }));
        };
        match kind {
            _ if strength == 0.0 => {}
            Kind::Aggression => claim(feet.y, aggression(own, strength)),
            Kind::Priority => {
                claim(stance.contested.y, priority(own, stance.contested.xz(), strength))
            }
            Kind::Authority => {
                let marks = trail.into_iter().flatten().map(|&mark| Vec3::from(mark));
                let mut from = feet;
                for (index, to) in marks.enumerate() {
                    let aged = (index as f32 - 1.0 + age).max(0.0) / (MARKS - 1) as f32;
                    let radius = (own.radius + CORDON * strength) * (1.0 - aged * aged);
                    let ends = [from.xz(), to.xz()];
                    let proxy = Proxy { ends, radius, velocity: Vec2::ZERO, is_passed: false };
                    claim(to.y, Some(proxy).filter(|_| index == 0 || from != to));
                    from = to;
                }
            }
            Kind::Protection => {
                let ward = stance.ward as usize;
                let height = metres(samples[ward].root).y;
                claim(height, protection(own, &walkers[ward], strength))
            }
        }
    }
    claims
}

/// A lane ahead of one who walks, which grows as it is held up.
fn aggression(own: &Walker, strength: f32) -> Option<Proxy> {
    let held_up = (1.0 - own.velocity.dot(own.direction) / own.speed.max(0.1)).clamp(0.0, 1.0);
    let size = strength * (1.0 + held_up);
    let length = (own.speed * LANE.1 * size).min(own.goal_distance);
    (own.speed > 0.0).then(|| Proxy {
        ends: [own.position, own.position + own.direction * length],
        radius: own.radius + LANE.0 * size,
        velocity: own.velocity,
        is_passed: true,
    })
}

/// A disc on the contested place, which grows as its owner nears and shrinks as it leaves.
fn priority(own: &Walker, place: Vec2, strength: f32) -> Option<Proxy> {
    let (full, offset) = (DOORWAY.0 * strength, place - own.position);
    let size = if offset.dot(own.direction) > 0.0 {
        2.0 * (1.0 - (offset.length() - full) / DOORWAY.1)
    } else {
        2.0 - offset.length() / (0.5 * full)
    };
    (own.speed > 0.0 && size > 0.0).then(|| Proxy {
        ends: [place; 2],
        radius: full * size.min(1.0),
        velocity: Vec2::ZERO,
        is_passed: false,
    })
}

/// Room round the ward, and all the way to its protector.
fn protection(own: &Walker, ward: &Walker, strength: f32) -> Option<Proxy> {
    let (radius, apart) = (ward.radius + BERTH * strength, own.position - ward.position);
    // The stretch stops short, so that the protector stands just within its end.
    let length = (apart.length() + 2.0 * own.radius - radius).max(0.0);
    (ward.radius > 0.0 && apart.length() < LONGEST).then(|| Proxy {
        ends: [ward.position, ward.position + apart.clamp_length_max(length)],
        radius,
        velocity: ward.velocity,
        is_passed: true,
    })
}
