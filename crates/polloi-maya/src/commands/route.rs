//! `polloiRoute`.

use glam::DVec3;
use polloi_job::{Error, Result};
use polloi_shot::{Space, Units};
use polloi_sim::Trip;

use super::{Call, Reply};
use crate::CENTIMETRES;
use crate::shot::Reading;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let [Some(start), Some(goal)] = ["start", "goal"].map(|flag| call.numbers::<3>(flag)) else {
        return Err(Error::new("a route needs two ends").help("give the flags `start` and `goal`"));
    };
    let solver = call.solver()?;
    let shot = Reading::new(&solver)?.resolve(None, call.job)?;
    let axes = Space { units: Units::Metres, up: shot.space.up };
    let metres = call.scene.setup()?.centimetres / CENTIMETRES;
    let trip = Trip {
        ends: [start, goal].map(|end| axes.point_in(DVec3::from(end) * metres)),
        radius: call.numbers("radius").map(|[radius]| radius * metres),
        source: solver.place(),
    };
    let ways = polloi_sim::ways(&shot, &[trip], call.job)?.into_iter().flatten();
    let numbers = ways.flat_map(|way| {
        let points = way.points.into_iter().flat_map(|point| axes.point_out(point).to_array());
        std::iter::once(way.length).chain(points)
    });
    Ok(Reply::Numbers(numbers.map(|number| number / metres).collect()))
}
