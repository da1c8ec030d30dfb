//! Props that are let go of, which fall as free bodies.

use glam::{IVec3, Vec3};
use polloi_motion::{Character, State, Tumble};
use polloi_ragdoll::{Build, Id, Solid, Velocity};
use rayon::prelude::*;

use super::builds::place;
use super::{Cast, Dynamics, free};
use crate::simulation::TASK;

/// Those of a sword or a shield: kilograms, bounce and friction.
const MASS: f32 = 2.0;
const BOUNCE: f32 = 0.2;
const FRICTION: f32 = 0.6;

/// One of a character's props, at size 1.
pub(super) struct Droppable {
    /// Its piece of the wardrobe.
    piece: usize,
    joint: usize,
    build: Build,
}

impl Droppable {
    /// For each of its props. None for one that has no mesh.
    pub fn all(character: &Character) -> Vec<Option<Self>> {
        let (pieces, rest) = (&character.wardrobe.pieces, character.skeleton.rest_positions());
        let of = |joint: usize| {
            let piece = pieces.iter().position(|piece| piece.joint == Some(joint))?;
            let points =
                pieces[piece].levels[0].vertices.iter().map(|at| at.position - rest[joint]);
            // Its furthest points in 124 directions are hull enough.
            let ways = (0..125).map(|way| IVec3::new(way % 5, way / 5 % 5, way / 25) - 2);
            let furthest =
                |way: Vec3| points.clone().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
            let corners = ways.filter(|&way| way != IVec3::ZERO).map(|way| furthest(way.as_vec3()));
            let solid = Solid::hull(&Vec::from_iter(corners.flatten()))?;
            Some(Self { piece, joint, build: Build::free(solid, MASS, BOUNCE, FRICTION) })
        };
        character.attachments.props.iter().map(|prop| of(prop.joint)).collect()
    }
}

fn id(tumble: &Tumble) -> Option<Id> {
    Some(Id::Prop { agent: tumble.owner() as u32, prop: tumble.prop()? as u32 })
}

impl Dynamics {
    /// Gives a body to each prop that is let go of as this step starts, and takes it from those
    /// whose owners have left.
    pub(super) fn drop_props(&mut self, cast: Cast) {
        let (scene, acts) = (cast.scene, cast.acts);
        if self.frames.iter().all(|frame| frame.props.is_empty()) {
            return;
        }
        let world = &mut self.world;
        self.memory.tumbles.retain(|tumble| {
            let (Some((prop, id)), agent) = (tumble.prop().zip(id(tumble)), tumble.owner()) else {
                return true;
            };
            let stays = scene.samples[agent].state() != State::Absent
                && acts[agent].dropped_props() >> prop & 1 == 1;
            if !stays {
                world.remove(id);
            }
            stays
        });
        let acts = acts.par_iter().zip(&self.history.start).enumerate().with_min_len(4 * TASK);
        let drops = acts
            .map(|(agent, (act, start))| (agent, act.dropped_props() & !start.act.dropped_props()));
        let drops = drops.filter(|&(agent, props)| {
            props != 0 && self.is_present(cast, agent) && !scene.shot.is_replayed(agent)
        });
        for (agent, props) in drops.collect::<Vec<_>>() {
            self.let_fall(cast, agent, props);
        }
    }

    fn let_fall(&mut self, cast: Cast, agent: usize, props: u16) {
        let (scene, own) = (cast.scene, Tumble::owned_by(&self.memory.tumbles, agent));
        let [held, next] = [0, 1].map(|sub_step| self.joints(cast, agent, sub_step, own));
        let (traits, worn) = (scene.traits[agent], scene.shot.look(agent).pieces);
        for (prop, own) in self.frames[traits.character as usize].props.iter().enumerate() {
            let is_dropped = |own: &&Droppable| props >> prop & 1 == 1 && worn.contains(&own.piece);
            let Some(own) = own.as_ref().filter(is_dropped) else { continue };
            let [from, to] = [&held, &next].map(|joints| place(joints[own.joint]));
            let id = Id::Prop { agent: agent as u32, prop: prop as u32 };
            let velocity = Velocity::between(from, to, scene.seconds());
            self.world.add(id, own.build.scaled(traits.size), &[from], &[velocity]);

            let mut tumble = Tumble::of_prop(agent, prop);
            free::push(&mut tumble, from);
            let index = self.memory.tumbles.partition_point(|other| other.order() < tumble.order());
            self.memory.tumbles.insert(index, tumble);
        }
    }

    /// Adds each prop to its record, as a sub-step ends.
    pub(super) fn record_props(&mut self, sub_step: usize) {
        for tumble in &mut self.memory.tumbles {
            if let Some(body) = id(tumble).and_then(|id| self.world.body(id)) {
                free::record(tumble, body, sub_step);
            }
        }
    }
}
