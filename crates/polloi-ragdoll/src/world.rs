//! All the bodies, and their step.

use rayon::prelude::*;

use crate::islands::{self, Island};
use crate::{Body, Build, Fault, Id, Mover, Place, Scenery, Strike, Velocity, mend, scene};

/// What happened in a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Events {
    /// The hardest blow of each on each, where either is a waking body, in the order of the struck.
    /// Those of the ground and of walls are left out.
    pub strikes: Vec<Strike>,
    /// The bodies that were frozen. Each is named once.
    pub frozen: Vec<(Id, Fault)>,
}

/// Bodies on some scenery.
#[derive(Clone, Debug, Default)]
pub struct World {
    scenery: Scenery,
    /// In the order of their ids.
    bodies: Vec<Body>,
}

impl World {
    /// With no bodies.
    pub fn new(scenery: Scenery) -> Self {
        Self { scenery, bodies: Vec::new() }
    }

    /// Changes the scenery, and wakes nobody.
    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scenery = scenery;
    }

    /// Adds a body in place of any with its id, given each part's place in the world. It starts at
    /// rest if no velocities are given, and is lifted out of the ground if it is in it.
    pub fn add(
        &mut self,
        id: Id,
        build: Build,
        pose: &[Place],
        velocities: &[Velocity],
    ) -> &mut Body {
        let body = Body::new(id, build, pose, velocities);
        let found = self.find(id);
        let (Ok(index) | Err(index)) = found;
        match found {
            Ok(_) => self.bodies[index] = body,
            Err(_) => self.bodies.insert(index, body),
        }
        &mut self.bodies[index]
    }

    /// Takes a body out, and wakes those that may lie on it.
    pub fn remove(&mut self, id: Id) -> Option<Body> {
        let body = self.bodies.remove(self.find(id).ok()?);
        let near = body.bounds.grown(0.02);
        self.bodies.iter_mut().filter(|other| other.bounds.meets(near)).for_each(Body::wake);
        Some(body)
    }

    /// One body.
    pub fn body(&self, id: Id) -> Option<&Body> {
        Some(&self.bodies[self.find(id).ok()?])
    }

    /// One body, to change.
    pub fn body_mut(&mut self, id: Id) -> Option<&mut Body> {
        let index = self.find(id).ok()?;
        Some(&mut self.bodies[index])
    }

    /// All, in the order of their ids.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Likewise, to change.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.bodies.iter_mut()
    }

    /// Advances by some seconds, best about a sixtieth, on the current thread pool. It is divided
    /// further wherever something is fast. A shape that moves wakes the sleepers that it touches,
    /// and so does a body. An agent's mover wakes only free bodies.
    pub fn step(&mut self, seconds: f32, movers: &[Mover]) -> Events {
        let mut events = Events::default();
        for body in self.bodies.iter_mut().filter(|body| body.is_new || !body.is_asleep()) {
            events.frozen.extend(mend::admit(body, &self.scenery).map(|fault| (body.id, fault)));
        }
        let islands = islands::find(&mut self.bodies, movers, seconds);
        let solve =
            |island: &Island| scene::solve(island, &self.bodies, movers, &self.scenery, seconds);
        let solved: Vec<_> = islands.par_iter().map(solve).collect();
        for (island, solved) in islands.iter().zip(solved) {
            events.strikes.extend(solved.strikes);
            for (&index, body) in island.waking.iter().zip(solved.bodies) {
                events.frozen.extend(body.fault.map(|fault| (body.id, fault)));
                self.bodies[index] = body;
            }
        }
        events.strikes.sort_by_key(|strike| (strike.struck, strike.by));
        events
    }

    /// All that the next steps depend on, besides the scenery.
    pub fn save(&self) -> Vec<u8> {
        bincode::serde::encode_to_vec(&self.bodies, bincode::config::standard())
            .expect("bodies are plain data")
    }

    /// Goes back to what [`Self::save`] gave, and leaves the bytes that follow it. None if they do
    /// not start with a saved world, and nothing is then changed.
    pub fn restore(&mut self, bytes: &mut &[u8]) -> Option<()> {
        let format = bincode::config::standard().with_limit::<{ 1 << 31 }>();
        let (bodies, read): (Vec<Body>, _) =
            bincode::serde::decode_from_slice(bytes, format).ok()?;
        let is_whole = |body: &Body| {
            let parts = &body.build.parts;
            [body.links.len(), body.pose.len(), body.velocities.len()] == [parts.len().max(1); 3]
                && parts.iter().enumerate().all(|(index, part)| part.parent < Some(index))
                && body.tangled.iter().flatten().all(|&part| part < parts.len())
        };
        (bodies.iter().all(is_whole) && bodies.is_sorted_by_key(|body| body.id)).then(|| {
            self.bodies = bodies;
            *bytes = &bytes[read..];
        })
    }

    fn find(&self, id: Id) -> Result<usize, usize> {
        self.bodies.binary_search_by_key(&id, |body| body.id)
    }
}
