//! One island's step, in a rapier scene.

use glam::Vec3;
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use crate::contacts::{self, Contacts, Owner};
use crate::islands::Island;
use crate::{Body, GRAVITY, Mover, Place, Scenery, Solid, Strike, TOP_SPEED, Velocity};
use crate::{joints, mend};

/// How far a solid may move between two searches for contacts, in metres.
const STRIDE: f32 = 0.08;
const MOST_STRIDES: f32 = 48.0;
/// Passes of the solver in a second, and the fewest in a stride.
const PASSES: (f32, usize) = (480.0, 3);
/// Rapier lets nothing turn by more than 45 degrees in a stride.
const TURN: f32 = 0.7;
/// What slows a body that rolls, as a share of its weight. A football on grass has about twice this.
const ROLLING: f32 = 0.03;
/// A slower blow, in metres a second, is only a touch.
const SLIGHTEST: f32 = 0.05;

/// An island after its step.
pub(crate) struct Solved {
    /// Those that were awake.
    pub bodies: Vec<Body>,
    pub strikes: Vec<Strike>,
}

struct Scene<'a> {
    physics: PhysicsWorld,
    /// By each collider's user data.
    owners: Vec<Owner>,
    bodies: Vec<Body>,
    parts: Vec<Vec<RigidBodyHandle>>,
    movers: Vec<(&'a Mover, RigidBodyHandle, ColliderHandle)>,
    /// Whether each body was touched by anything.
    touched: Vec<bool>,
    strikes: Vec<Strike>,
}

/// Steps the waking bodies of an island.
pub(crate) fn solve(
    island: &Island,
    bodies: &[Body],
    movers: &[Mover],
    scenery: &Scenery,
    seconds: f32,
) -> Solved {
    let near = island.movers.iter().map(|&index| &movers[index]);
    let mut scene = Scene::new(scenery);
    for &index in &island.waking {
        let mut body = bodies[index].clone();
        contacts::untangle(&mut body, near.clone());
        scene.add_body(body);
    }
    island.sleeping.iter().for_each(|&index| scene.add_sleeper(&bodies[index]));
    near.for_each(|mover| scene.add_mover(mover));

    let ground = |body: &Body| scenery.under(body.pose[0].point(body.links[0].centre), 2.0);
    let grounds: Vec<_> = match island.movers.is_empty() {
        true => Vec::new(),
        false => scene.bodies.iter().map(ground).collect(),
    };
    let spins = scene.bodies.iter().map(|body| body.velocities[0].angular.length());
    let turn = spins.fold(0.0, f32::max) * seconds;
    let strides = (island.travel / STRIDE).max(turn / TURN).ceil().clamp(1.0, MOST_STRIDES);
    let settings = &mut scene.physics.integration_parameters;
    settings.dt = seconds / strides;
    settings.num_solver_iterations = ((PASSES.0 * settings.dt).round() as usize).max(PASSES.1);
    settings.normalized_prediction_distance = 0.015 + island.travel / strides;
    for stride in 0..strides as usize {
        scene.stride([stride, stride + 1].map(|end| end as f32 / strides), &grounds, seconds);
    }

    scene.read_back(seconds);
    for (body, &index) in scene.bodies.iter_mut().zip(&island.waking) {
        mend::mend(body, &bodies[index].pose, scenery, seconds);
    }
    Solved { bodies: scene.bodies, strikes: scene.strikes }
}

fn collider(solid: &Solid) -> ColliderBuilder {
    ColliderBuilder::new(solid.shape.clone()).position(solid.offset.pose())
}

impl<'a> Scene<'a> {
    fn new(scenery: &Scenery) -> Self {
        let mut physics = PhysicsWorld { gravity: Vec3::NEG_Y * GRAVITY, ..PhysicsWorld::new() };
        let settings = &mut physics.integration_parameters;
        // Strides and predicted contacts do what sweeps would, and for movers too.
        settings.max_ccd_substeps = 0;
        settings.contact_recycling = false;
        settings.warmstart_joints = true;
        let mut scene = Self {
            physics,
            owners: Vec::new(),
            bodies: Vec::new(),
            parts: Vec::new(),
            movers: Vec::new(),
            touched: Vec::new(),
            strikes: Vec::new(),
        };
        let floor = scenery.floor.map(|height| {
            ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).translation(Vec3::Y * height)
        });
        for collider in floor.into_iter().chain(scenery.faces.clone().map(ColliderBuilder::new)) {
            scene.add_collider(collider.friction(f32::MAX), Owner::Scenery, None);
        }
        scene
    }

    /// Of two that touch, the smoother sets the friction and the livelier the bounce.
    fn add_collider(
        &mut self,
        collider: ColliderBuilder,
        owner: Owner,
        body: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let collider = collider
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(self.owners.len() as u128);
        self.owners.push(owner);
        self.physics.insert_collider(collider, body)
    }

    fn add_body(&mut self, body: Body) {
        let (index, build) = (self.bodies.len(), &body.build);
        // Feet that are held to a walk must slide, since the muscles lag behind it.
        let friction = build.friction * (1.0 - 0.9 * body.muscles.balance.clamp(0.0, 1.0));
        let mut handles = Vec::with_capacity(build.parts.len());
        for (part, own) in build.parts.iter().enumerate() {
            let (place, velocity) = (body.pose[part], body.velocities[part]);
            let rigid = RigidBodyBuilder::dynamic()
                .pose(place.pose())
                .linvel(velocity.at(place.rotation * body.links[part].centre))
                .angvel(velocity.angular)
                .gravity_scale(if build.floats { 0.0 } else { 1.0 })
                .enabled_rotations(!build.floats, !build.floats, !build.floats)
                .can_sleep(false);
            let mut mass = own.solid.shape.mass_properties(1.0);
            mass.set_mass(own.mass, true);
            // What is thin would turn every impulse into a spin about its length, and sink.
            let inertia = mass.principal_inertia();
            let least = inertia.max_element() * if build.is_doll() { 1.0 } else { 0.3 };
            mass.inv_principal_inertia = inertia.max(Vec3::splat(least)).recip();
            let mut hooks = ActiveHooks::FILTER_CONTACT_PAIRS;
            hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, body.is_ball());
            let collider = collider(&own.solid)
                .mass_properties(mass)
                .friction(friction)
                .restitution(build.bounce)
                .active_hooks(hooks);
            handles.push(self.physics.insert_body(rigid));
            self.add_collider(collider, Owner::Body { index, part }, Some(handles[part]));
        }
        for (parent, part, joint) in joints::joints(&body) {
            self.physics.insert_impulse_joint(handles[parent], handles[part], joint);
        }
        if let Some(joint) = joints::balance(&body) {
            let origin = self.physics.insert_body(RigidBodyBuilder::fixed());
            self.physics.insert_impulse_joint(origin, handles[0], joint);
        }
        self.bodies.push(body);
        self.parts.push(handles);
        self.touched.push(false);
    }

    fn add_sleeper(&mut self, body: &Body) {
        for (part, (own, place)) in body.build.parts.iter().zip(&body.pose).enumerate() {
            let collider = collider(&own.solid)
                .position(place.pose() * own.solid.offset.pose())
                .friction(body.build.friction);
            self.add_collider(collider, Owner::Sleeper { id: body.id, part }, None);
        }
    }

    fn add_mover(&mut self, mover: &'a Mover) {
        let Some(solid) = mover.solid_at(0.0) else { return };
        let rigid = RigidBodyBuilder::kinematic_position_based().pose(mover.places[0].pose());
        let rigid = self.physics.insert_body(rigid.can_sleep(false));
        let collider =
            collider(&solid).friction(0.4).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        let owner = Owner::Mover { id: mover.id, part: mover.part };
        let collider = self.add_collider(collider, owner, Some(rigid));
        self.movers.push((mover, rigid, collider));
    }

    /// Advances from one share of the step to another.
    fn stride(&mut self, [from, to]: [f32; 2], grounds: &[Option<f32>], seconds: f32) {
        for index in 0..self.movers.len() {
            let (mover, rigid, collider) = self.movers[index];
            self.physics.bodies[rigid].set_next_kinematic_position(mover.place_at(to).pose());
            if let Some(solid) = mover.grows().then(|| mover.solid_at(to)).flatten() {
                self.swell(mover, &solid, from, seconds);
                self.physics.colliders[collider].set_shape(solid.shape);
            }
        }
        let velocity = |(_, collider): (_, &rapier3d::prelude::Collider)| {
            let rigid = collider.parent().map(|rigid| &self.physics.bodies[rigid]);
            rigid.map_or_else(Default::default, |rigid| {
                (
                    rigid.center_of_mass(),
                    Velocity { linear: rigid.linvel(), angular: rigid.angvel() },
                )
            })
        };
        let before: Vec<(Vec3, Velocity)> = self.physics.colliders.iter().map(velocity).collect();
        let rules = Contacts { owners: &self.owners, bodies: &self.bodies, grounds };
        self.physics.step_with_events(&rules, &());
        self.note_strikes(&before, from, seconds);
        for (_, parts) in self.bodies.iter().zip(&self.parts).filter(|(own, _)| own.build.is_doll())
        {
            for &part in parts {
                let rigid = &mut self.physics.bodies[part];
                if rigid.linvel().length() > TOP_SPEED {
                    rigid.set_linvel(rigid.linvel().clamp_length_max(TOP_SPEED), false);
                }
            }
        }
    }

    /// Gives what a growing mover touches the speed of its surface, of which rapier knows nothing.
    fn swell(&mut self, mover: &Mover, solid: &Solid, share: f32, seconds: f32) {
        let place = mover.place_at(share);
        let heeding = self.bodies.iter().zip(&self.parts);
        for (body, parts) in heeding.filter(|(body, _)| !body.inside.contains(&mover.id)) {
            for (part, (own, &handle)) in body.build.parts.iter().zip(parts).enumerate() {
                let rigid = &mut self.physics.bodies[handle];
                let Some(gap) = solid.gap(place, &own.solid, Place::of(rigid.position()), 0.0)
                else {
                    continue;
                };
                let (point, normal) = (gap.point, gap.normal);
                let speed = (mover.velocity_at(point, share, seconds) - rigid.linvel()).dot(normal);
                if speed > 0.0 {
                    rigid.set_linvel(rigid.linvel() + normal * speed, true);
                    let strike =
                        Strike { struck: body.id, part, by: mover.id, speed, point, normal };
                    keep_hardest(&mut self.strikes, strike);
                }
            }
        }
    }

    /// `before` has each collider's centre and its velocity at the start of the stride.
    fn note_strikes(&mut self, before: &[(Vec3, Velocity)], share: f32, seconds: f32) {
        for pair in self.physics.narrow_phase.contact_pairs() {
            let hardest = pair.solver_manifolds().iter().filter_map(|manifold| {
                let is_pressed = manifold.points.iter().any(|point| point.data.impulse > 0.0);
                let contacts = manifold.data.solver_contacts.iter().filter(|_| is_pressed);
                Some((
                    &manifold.data,
                    contacts.min_by(|one, other| one.dist.total_cmp(&other.dist))?,
                ))
            });
            let Some((contacts, contact)) = hardest.into_iter().next() else { continue };
            let point = contacts.solver_contact_world_points(contact, &self.physics.bodies).0;
            let sides = [pair.collider1, pair.collider2].map(|collider| {
                let at = self.physics.colliders[collider].user_data as usize;
                let own = before[at].1.at(point - before[at].0);
                match self.owners[at] {
                    Owner::Scenery => None,
                    Owner::Sleeper { id, part } => Some((id, part, Vec3::ZERO)),
                    Owner::Mover { id, part } => {
                        let mover = self.movers.iter().find(|mover| mover.2 == collider)?.0;
                        Some((id, part, mover.velocity_at(point, share, seconds)))
                    }
                    Owner::Body { index, part } => {
                        self.touched[index] = true;
                        Some((self.bodies[index].id, part, own))
                    }
                }
            });
            let [Some(first), Some(second)] = sides else { continue };
            let speed = (first.2 - second.2).dot(contacts.normal);
            for ((struck, part, _), (by, ..), sign) in [(second, first, 1.0), (first, second, -1.0)]
            {
                let normal = contacts.normal * sign;
                keep_hardest(&mut self.strikes, Strike { struck, part, by, speed, point, normal });
            }
        }
    }

    fn read_back(&mut self, seconds: f32) {
        for (index, body) in self.bodies.iter_mut().enumerate() {
            for (part, &handle) in self.parts[index].iter().enumerate() {
                let rigid = &self.physics.bodies[handle];
                let (place, link) = (Place::of(rigid.position()), &body.links[part]);
                let mut angular = rigid.angvel();
                if self.touched[index] && !body.build.is_doll() {
                    // Friction shares this loss with the body's travel: 7 to 2, for a solid ball.
                    let loss = 3.5 * ROLLING * GRAVITY * seconds / link.radius;
                    angular = angular.clamp_length_max((angular.length() - loss).max(0.0));
                }
                let linear = rigid.linvel() - angular.cross(place.rotation * link.centre);
                body.pose[part] = place;
                body.velocities[part] = Velocity { linear, angular };
                // Rapier stops a body that is no longer a number, and leaves it where it was.
                if !rigid.is_enabled() {
                    body.velocities[part].linear = Vec3::NAN;
                }
            }
        }
    }
}

fn keep_hardest(strikes: &mut Vec<Strike>, new: Strike) {
    if new.struck == new.by || new.speed < SLIGHTEST {
        return;
    }
    match strikes.iter_mut().find(|old| (old.struck, old.by) == (new.struck, new.by)) {
        Some(old) if old.speed < new.speed => *old = new,
        Some(_) => {}
        None => strikes.push(new),
    }
}
