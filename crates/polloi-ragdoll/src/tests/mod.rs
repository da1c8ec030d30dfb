//! A human-like doll, and what the tests measure of it.

mod dolls;
mod free;
mod shapes;
mod state;

use glam::{Quat, Vec3, vec3};

use crate::{Body, Build, Id, Limits, Mover, Muscles, Part, Place, Scenery, Solid, World};

const TICK: f32 = 1.0 / 60.0;
const DOLL: Id = Id::Agent(0);
const SHAPE: Id = Id::Shape(0);
/// Each shin and forearm, and which way it bends about X.
const HINGES: [(usize, f32); 4] = [(4, 1.0), (7, -1.0), (9, 1.0), (12, -1.0)];

/// One who stands at a place and faces +Z, with hanging arms.
fn human(feet: Vec3) -> (Build, Vec<Place>) {
    // The ranges are in degrees about X, Y and Z, from standing.
    let mut rows = vec![
        (None, vec3(0.0, 0.95, 0.0), 0.1, 0.13, 14.0, [[0.0f32; 2]; 3]),
        (Some(0), vec3(0.0, 1.15, 0.0), 0.22, 0.14, 22.0, [[-25., 55.], [-35., 35.], [-25., 25.]]),
        (Some(1), vec3(0.0, 1.53, 0.0), 0.12, 0.09, 5.0, [[-40., 45.], [-60., 60.], [-30., 30.]]),
    ];
    for side in [1.0, -1.0] {
        let (thigh, at) = (rows.len(), |x: f32, y| vec3(x * side, y, 0.0));
        let out = |low: f32, high: f32| if side > 0.0 { [low, high] } else { [-high, -low] };
        let hinge = |range| [range, [0.0; 2], [0.0; 2]];
        let shoulder = [[-130., 45.], [-50., 50.], out(-15., 100.)];
        rows.extend([
            (Some(0), at(0.1, 0.92), -0.42, 0.07, 8., [[-110., 20.], [-35., 35.], out(-20., 45.)]),
            (Some(thigh), at(0.1, 0.5), -0.4, 0.05, 3.5, hinge([0.0, 140.0])),
            (Some(thigh + 1), at(0.1, 0.08), 0.0, 0.0, 1.0, [[-20., 45.], [-9., 9.], [-20., 20.]]),
            (Some(1), at(0.22, 1.42), -0.28, 0.045, 2.0, shoulder),
            (Some(thigh + 3), at(0.22, 1.14), -0.38, 0.04, 1.6, hinge([-145.0, 0.0])),
        ]);
    }
    let parts = rows.iter().map(|&(parent, _, length, radius, mass, ranges)| {
        let solid = match radius > 0.0 {
            true => Solid::capsule([Vec3::ZERO, Vec3::Y * length], radius),
            false => {
                Solid::cuboid(vec3(0.045, 0.04, 0.12)).placed(Place::at(vec3(0., -0.04, 0.06)))
            }
        };
        let middle = ranges.map(|[low, high]| ((low + high) / 2.0).to_radians());
        let ranges =
            ranges.map(|[low, high]| [low - high, high - low].map(|by| by.to_radians() / 2.0));
        let frames = [Quat::from_scaled_axis(middle.into()), Quat::IDENTITY];
        Part { parent, solid, mass, limits: Limits { frames, ranges } }
    });
    (Build::doll(parts.collect()), rows.iter().map(|row| Place::at(feet + row.1)).collect())
}

fn floor() -> Scenery {
    Scenery::new(Some(0.0), [])
}

/// Half-metre tiles, for ten metres each way.
fn tiles(height: impl Fn(f32, f32) -> f32) -> Vec<[Vec3; 3]> {
    let at = |x: i32, z: i32| {
        let [x, z] = [x, z].map(|index| index as f32 / 2.0);
        vec3(x, height(x, z), z)
    };
    let cells = (-20..20).flat_map(|x| (-20..20).map(move |z| (x, z)));
    let halves = |(x, z)| {
        [[at(x, z), at(x, z + 1), at(x + 1, z)], [at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]]
    };
    cells.flat_map(halves).collect()
}

fn add_human(world: &mut World, id: Id, feet: Vec3, tone: f32) -> &mut Body {
    let (build, target) = human(feet);
    let body = world.add(id, build, &target, &[]);
    *body.muscles_mut() = Muscles { target, tone, ..Muscles::default() };
    body
}

fn doll(world: &World) -> &Body {
    world.body(DOLL).unwrap()
}

/// A solid that starts at a point and keeps a velocity, over one tick.
fn passing(solid: &Solid, from: Vec3, velocity: Vec3, tick: usize) -> Mover {
    let places = [tick, tick + 1].map(|tick| Place::at(from + velocity * (tick as f32 * TICK)));
    Mover::new(SHAPE, 0, solid.clone(), places)
}

/// The worst of a run, over all dolls.
#[derive(Debug, Default)]
struct Worst {
    /// How far a joint or the end of a limb was under height 0.
    sunk: f32,
    speed: f32,
    /// How far a knee or an elbow bent backwards, in degrees.
    backwards: f32,
    stretch: f32,
}

impl Worst {
    fn check(&self) {
        let Self { sunk, speed, backwards, stretch } = *self;
        assert!(sunk < 0.03 && speed < 23.0 && backwards < 3.0 && stretch < 1e-4, "{self:?}");
    }
}

/// Takes steps, in which muscles fade.
fn run(world: &mut World, ticks: usize, movers: impl Fn(usize) -> Vec<Mover>) -> Worst {
    let (mut worst, (build, standing)) = (Worst::default(), human(Vec3::ZERO));
    for tick in 0..ticks {
        let before = world.clone();
        world.bodies_mut().for_each(|body| body.muscles_mut().tone *= 0.96);
        assert_eq!(world.step(TICK, &movers(tick)).frozen, []);
        let bodies = world.bodies().iter().zip(before.bodies());
        for (body, before) in bodies.filter(|(body, _)| body.build.is_doll()) {
            let pose = body.pose();
            for (part, link) in body.links.iter().enumerate() {
                for end in [Vec3::ZERO, link.ends[1]] {
                    let (now, then) = (pose[part].point(end), before.pose[part].point(end));
                    worst.sunk = worst.sunk.max(-now.y);
                    worst.speed = worst.speed.max(now.distance(then) / TICK);
                }
                let parent = build.parts[part].parent.unwrap_or(0);
                let length = |pose: &[Place]| pose[part].position.distance(pose[parent].position);
                worst.stretch = worst.stretch.max((length(pose) - length(&standing)).abs());
            }
            for (part, way) in HINGES {
                let along = pose[part - 1].rotation.inverse() * pose[part].rotation * Vec3::NEG_Y;
                let bend = libm::atan2f(-along.z * way, -along.y);
                worst.backwards = worst.backwards.max(-bend.to_degrees());
            }
        }
    }
    worst
}

fn alone(_tick: usize) -> Vec<Mover> {
    Vec::new()
}
