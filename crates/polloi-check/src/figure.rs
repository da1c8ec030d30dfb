//! One agent on one frame.

use glam::{DVec3, Quat, Vec3};
use polloi_crowd::Actor;
use polloi_motion::{Placed, Root, State};
use polloi_shot::Shot;

use crate::anatomy::{Anatomy, Probe};

/// What never changes about an agent.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub agent: usize,
    pub anatomy: &'a Anatomy,
    pub size: f32,
    pub height: f32,
    pub radius: f32,
    pub sits: bool,
    /// Whether it flies or swims, so that its root is its middle.
    pub flies: bool,
}

/// An agent, posed.
pub struct Figure {
    pub root: Root,
    /// Each joint from the root, in the world's axes and at the agent's size.
    pub places: Vec<Placed>,
    /// The mean of the joints that show, likewise.
    pub middle: Vec3,
    pub planted: [bool; 2],
    pub doing: Doing,
}

/// What an agent means to do, as far as a check allows for it.
#[derive(Clone, Copy, Default)]
pub struct Doing {
    /// Physics has any share of its pose.
    pub is_limp: bool,
    /// It falls, lies or gets up.
    pub is_down: bool,
    /// It deals a blow or takes one.
    pub is_in_a_blow: bool,
    /// It is a moment at which it strikes, is struck or falls.
    pub has_impact: bool,
}

impl<'a> Subject<'a> {
    pub fn new(shot: &Shot, anatomies: &'a [Anatomy], agent: usize) -> Self {
        let (anatomy, size) = (&anatomies[shot.character_of(agent)], shot.size(agent));
        Self {
            agent,
            anatomy,
            size,
            height: anatomy.height * size,
            radius: shot.agents[agent].radius,
            sits: shot.placement_of(agent).seats,
            flies: shot.flocking_of(agent).is_some(),
        }
    }

    /// The middle of one who is upright.
    pub fn middle(&self, root: DVec3) -> DVec3 {
        root + DVec3::Y * if self.flies { 0.0 } else { f64::from(0.5 * self.height) }
    }
}

impl Figure {
    /// None for one who is not in the shot. `places` is memory to use again.
    pub fn new(
        subject: &Subject,
        actor: &Actor,
        frame: i32,
        mut places: Vec<Placed>,
    ) -> Option<Self> {
        let frame = f64::from(frame);
        if actor.root(frame).state == State::Absent {
            return None;
        }
        let (pose, body) = (actor.pose(frame), &subject.anatomy.body);
        let turn = Quat::from_rotation_y((pose.root.heading % std::f64::consts::TAU) as f32);
        let mut rotations = pose.rotations;
        let skeleton = &actor.character().skeleton;
        let has_one_root = skeleton.joints[1..].iter().all(|joint| joint.parent.is_some());
        if has_one_root {
            rotations[0] = turn * rotations[0];
            skeleton.place(turn * pose.hips, &rotations, &pose.shifts, &mut places);
        } else {
            skeleton.place(pose.hips, &rotations, &pose.shifts, &mut places);
            let facing = Placed { position: Vec3::ZERO, rotation: turn };
            places.iter_mut().for_each(|place| *place = facing.then(*place));
        }
        places.iter_mut().for_each(|place| place.position *= pose.size);
        let middle = body.iter().map(|&at| places[at].position).sum::<Vec3>() / body.len() as f32;

        let is_limp = actor.has_doll(frame);
        let mut doing =
            Doing { is_limp, is_down: is_limp, has_impact: is_limp, is_in_a_blow: false };
        if let Some(playing) = pose.root.action
            && let Some(intent) = subject.anatomy.intents.get(playing.clip)
        {
            doing.is_down |= intent.is_down;
            doing.is_in_a_blow = intent.is_blow;
            doing.has_impact |=
                intent.impact.as_ref().is_some_and(|own| own.contains(&playing.time));
        }
        Some(Self { root: pose.root, places, middle, planted: pose.planted, doing })
    }

    /// Where a probe is, from the root.
    pub fn point(&self, probe: &Probe, size: f32) -> Vec3 {
        match probe.offset {
            Vec3::ZERO => self.places[probe.joint].position,
            offset => self.places[probe.joint].point(offset * size),
        }
    }

    /// A point that is given from the root, from the shot's origin.
    pub fn world(&self, own: Vec3) -> DVec3 {
        self.root.position + own.as_dvec3()
    }

    /// How far its root is from another's.
    pub fn travel_since(&self, earlier: &Self) -> Vec3 {
        (self.root.position - earlier.root.position).as_vec3()
    }
}
