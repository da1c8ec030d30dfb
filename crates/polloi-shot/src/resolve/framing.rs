//! The camera of a shot that has none.

use glam::DVec3;
use polloi_motion::METRE;
use polloi_nav::Surface;

use crate::{Agent, Camera, FILM_WIDTH, Goal, Keyed, Spot, Timing, View, Way};

const FOCAL_LENGTH: f64 = 35.0;
const RESOLUTION: [u32; 2] = [1920, 1080];

/// A raised view of everybody's start, of as far as each can get towards its goal, and of the
/// roads and paths. Where nobody is placed, it is of the ground, to which agents may be added.
pub(super) fn camera<'a>(
    (agents, ground): (&[Agent], &[Surface]),
    spots: &[Spot],
    ways: impl Iterator<Item = &'a Way>,
    timing: Timing,
) -> Camera {
    let duration = timing.seconds(timing.last.into());
    let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
    for agent in agents {
        let start = agent.position.as_dvec3() / f64::from(METRE);
        let goal = match agent.goal {
            Goal::Stay => start,
            Goal::Point(point) => point.as_dvec3() / f64::from(METRE),
            Goal::Spot(spot) => spots[spot as usize].at.at(duration),
        };
        let walked = f64::from(agent.speed) * (duration + f64::from(timing.preroll) * timing.step);
        let end = start.move_towards(goal, walked);
        (low, high) = (low.min(start).min(end), high.max(start).max(end));
    }
    for point in ground.iter().filter(|_| agents.is_empty()).flat_map(|own| own.to_mesh().points) {
        (low, high) = (low.min(point.into()), high.max(point.into()));
    }
    for (least, most) in ways.flat_map(|way| [way.bounds(0.0), way.bounds(duration)]) {
        (low, high) = (low.min(least), high.max(most));
    }
    let (low, high) = if low.x > high.x { (DVec3::ZERO, DVec3::ZERO) } else { (low, high) };
    let (low, high) = (low - DVec3::new(1.0, 0.0, 1.0), high + DVec3::new(1.0, 2.0, 1.0));

    // Looking across the long side fills the picture best.
    let back = if high.x - low.x >= high.z - low.z {
        DVec3::new(0.25, 0.55, 1.0)
    } else {
        DVec3::new(1.0, 0.55, 0.25)
    };
    let (centre, back) = (low.midpoint(high), back.normalize());
    let to_camera = View::looking(back, DVec3::ZERO, FOCAL_LENGTH, RESOLUTION).rotation.inverse();
    let across = 0.95 * FILM_WIDTH / 2.0 / FOCAL_LENGTH;
    let upwards = across * f64::from(RESOLUTION[1]) / f64::from(RESOLUTION[0]);
    let distance = (0..8).map(|corner| {
        let corner = DVec3::select(
            glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
            high,
            low,
        );
        let seen = to_camera * (corner - centre);
        seen.z + (seen.x.abs() / across).max(seen.y.abs() / upwards)
    });
    Camera {
        at: Keyed::fixed(centre + back * distance.fold(0.0, f64::max)),
        look_at: Keyed::fixed(centre),
        roll: Keyed::fixed(0.0),
        focal_length: Keyed::fixed(FOCAL_LENGTH),
        resolution: RESOLUTION,
    }
}
