//! What an edited group must keep clear of: everybody else, the walls and the shapes.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_bend::{Bystanders, Course, Terrain};
use polloi_job::{Job, Result};
use polloi_nav::{Ground, Solids, Volume, WallIndex};
use rayon::prelude::*;

use super::STATURE;
use crate::{BLOCK, Crowd};

/// Metres round a group's courses that it may be pushed into.
const LEEWAY: f32 = 10.0;
/// Metres that are read beyond that, so that a pin can be moved without reading again.
const SPARE: f32 = 15.0;

/// All that is in a rectangle round a group.
pub(super) struct Surroundings {
    area: [Vec2; 2],
    /// The number of each bystander.
    pub agents: Vec<usize>,
    pub bystanders: Bystanders,
    set: Option<Set>,
}

struct Set {
    ground: Arc<Ground>,
    solids: Solids,
    walls: WallIndex,
    /// More than any radius of the group.
    reach: f32,
    /// Each shape that agents avoid, with what is within reach of it: on each step, or once.
    shapes: Vec<Vec<([Vec2; 2], Volume)>>,
}

/// The least and greatest X and Z of what is within `margin` of some courses.
fn area(courses: &[Course], margin: f32) -> [Vec2; 2] {
    let points = courses.iter().flat_map(|own| &own.points).map(|point| point.xz());
    let [low, high] =
        points.fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
    [low - margin, high + margin]
}

fn holds([low, high]: [Vec2; 2], point: Vec2) -> bool {
    point.cmpge(low).all() && point.cmple(high).all()
}

impl Surroundings {
    /// Those of a `group`, given in order, that is to take these courses.
    pub fn new(crowd: &Crowd, group: &[usize], courses: &[Course], job: &Job) -> Result<Self> {
        let (shot, area) = (crowd.shot(), area(courses, LEEWAY + SPARE));
        let is_other =
            |agent: &usize| group.binary_search(agent).is_err() && !crowd.is_hidden(*agent);
        let others = Vec::from_iter((0..shot.agents.len()).filter(is_other));
        let read = |agents: &[usize]| {
            let tracks = agents.iter().zip(crowd.tracks(agents, 0..shot.timing.steps())?);
            let all =
                tracks.filter_map(|(&agent, own)| Some((agent, crowd.course(agent, &own, 0)?)));
            Ok(Vec::from_iter(all.filter(|own| own.1.points.iter().any(|at| holds(area, at.xz())))))
        };
        let blocks: Vec<_> = job.run(|| others.par_chunks(BLOCK).map(read).collect());
        let (agents, near) =
            blocks.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        let reach = courses.iter().map(|own| own.radius).fold(0.0, f32::max) + 0.2;
        Ok(Self {
            area,
            agents,
            bystanders: Bystanders::new(near),
            set: Set::new(crowd, area, reach),
        })
    }

    /// Whether they are all that the same group could meet on these courses.
    pub fn cover(&self, courses: &[Course]) -> bool {
        area(courses, LEEWAY).into_iter().all(|corner| holds(self.area, corner))
    }

    pub fn terrain(&self) -> Option<&dyn Terrain> {
        self.set.as_ref().map(|set| set as _)
    }
}

impl Set {
    /// There is none on an endless floor with no shape in the area.
    fn new(crowd: &Crowd, [low, high]: [Vec2; 2], reach: f32) -> Option<Self> {
        let (shot, mut shapes) = (crowd.shot(), Vec::new());
        for (index, shape) in shot.shapes.iter().enumerate().filter(|own| own.1.avoid) {
            let steps = 0..if shape.is_fixed() { 1 } else { shot.timing.steps() };
            let volumes = steps.map(|step| shape.volume(step as f64 * shot.timing.step));
            let volumes = Vec::from_iter(volumes.map(|own| (own.bounds(reach), own)));
            let is_near =
                volumes.iter().any(|([from, to], _)| from.cmple(high).all() && to.cmpge(low).all());
            if is_near && shot.dynamics.free.iter().all(|own| own.shape as usize != index) {
                shapes.push(volumes);
            }
        }
        let ground = crowd.ground.clone();
        (!ground.is_endless() || !shapes.is_empty()).then(|| Self {
            walls: ground.walls(reach),
            solids: Solids::new(&shot.ground),
            ground,
            reach,
            shapes,
        })
    }
}

impl Terrain for Set {
    fn footing(&self, from: Vec3, to: Vec2) -> Option<f32> {
        let height = self.ground.step_to(Vec3::new(to.x, from.y, to.y), from.xz().distance(to))?;
        (!self.solids.enclose(&self.ground, Vec3::new(to.x, height, to.y))).then_some(height)
    }

    fn room(&self, at: Vec3, step: usize) -> f32 {
        let mut room = self.reach;
        if !self.walls.is_open(at.xz()) {
            room = self.walls.near::<1>(at).next().map_or(room, |(_, distance)| distance);
        }
        let shapes = self.shapes.iter().map(|own| &own[step.min(own.len() - 1)]);
        let shapes = shapes.filter(|own| holds(own.0, at.xz()));
        let footprints = shapes.filter_map(|own| own.1.footprint(at.y, STATURE));
        footprints.map(|own| own.clearance(at.xz()).1).fold(room, f32::min)
    }
}
