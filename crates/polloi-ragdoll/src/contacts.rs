//! Which contacts a scene heeds. A mover cannot be pushed back, so the solver would drive a body
//! through the ground or tear it apart before it let a mover be stopped.

use glam::Vec3;
use rapier3d::geometry::{ColliderHandle, ColliderSet, SolverFlags};
use rapier3d::parry::query::PointQuery;
use rapier3d::pipeline::{ContactModificationContext, PairFilterContext, PhysicsHooks};

use crate::{Body, Id, Mover};

/// A doll that starts this deep in a mover, in metres, passes through it until it is clear.
const BURIED: f32 = 0.08;
/// Likewise for two of its own parts.
const TANGLED: f32 = 0.012;
/// A mover that is this deep in a part has overtaken it, or has crushed it against something.
const OVERTAKEN: f32 = 0.12;
/// What a mover presses down on this near the ground is pinned.
const PINNED: f32 = 0.4;

/// Whose a collider is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Scenery,
    Mover {
        id: Id,
        part: usize,
    },
    Sleeper {
        id: Id,
        part: usize,
    },
    /// An index into the scene's bodies.
    Body {
        index: usize,
        part: usize,
    },
}

/// The rules of one scene.
pub(crate) struct Contacts<'a> {
    /// By each collider's user data.
    pub owners: &'a [Owner],
    pub bodies: &'a [Body],
    /// The height of the ground under each body.
    pub grounds: &'a [Option<f32>],
}

impl Contacts<'_> {
    pub fn owner(&self, colliders: &ColliderSet, collider: ColliderHandle) -> Owner {
        self.owners[colliders[collider].user_data as usize]
    }
}

impl PhysicsHooks for Contacts<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let owners = [pair.collider1, pair.collider2].map(|one| self.owner(pair.colliders, one));
        let collides = match owners {
            [Owner::Body { index, part }, Owner::Body { index: other, part: others }] => {
                let (body, parts) = (&self.bodies[index], [part.min(others), part.max(others)]);
                let is_joined = || body.build.parts[parts[1]].parent == Some(parts[0]);
                if index != other {
                    !are_kin(body.id, self.bodies[other].id)
                } else {
                    !is_joined() && !body.tangled.contains(&parts)
                }
            }
            [Owner::Body { index, .. }, Owner::Mover { id, .. }]
            | [Owner::Mover { id, .. }, Owner::Body { index, .. }] => {
                !are_kin(self.bodies[index].id, id) && !self.bodies[index].ignores(id)
            }
            [Owner::Body { .. }, _] | [_, Owner::Body { .. }] => true,
            _ => false,
        };
        collides.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let owners = [pair.collider1, pair.collider2].map(|one| self.owner(pair.colliders, one));
        let (index, towards_body) = match owners {
            [Owner::Mover { .. }, Owner::Body { index, .. }] => (index, 1.0),
            [Owner::Body { index, .. }, Owner::Mover { .. }] => (index, -1.0),
            [Owner::Scenery, _] => return smooth_seams(pair, false),
            [_, Owner::Scenery] => return smooth_seams(pair, true),
            _ => return,
        };
        let Some(contact) = pair.rigid_mut() else { return };
        let (points, normal) = (&mut *contact.solver_contacts, *contact.normal);
        let is_low = |ground: f32| points.iter().any(|point| point.anchor1.y < ground + PINNED);
        let pressing = -normal.y * towards_body;
        let is_pinned = pressing > 0.05 && self.grounds[index].is_some_and(is_low);
        let is_overtaken =
            self.bodies[index].build.is_doll() && points.iter().any(|at| at.dist < -OVERTAKEN);
        if is_overtaken || is_pinned && pressing > 0.85 {
            points.clear();
        } else if is_pinned {
            // It is shoved along the ground instead.
            *contact.normal = Vec3::new(normal.x, 0.0, normal.z).normalize();
            *contact.friction = 0.0;
        }
    }
}

/// A prop starts in the hand that held it, and so never meets its owner.
fn are_kin(one: Id, other: Id) -> bool {
    match (one, other) {
        (Id::Agent(own), Id::Prop { agent, .. }) | (Id::Prop { agent, .. }, Id::Agent(own)) => {
            own == agent
        }
        _ => one == other,
    }
}

/// A ball would hop from an edge that does not stand out of the surface nearest to it, so its contact
/// with one is moved to that surface.
fn smooth_seams(pair: &mut ContactModificationContext, is_ball_first: bool) {
    let [first, second] = [pair.collider1, pair.collider2].map(|one| &pair.colliders[one]);
    let (ball, faces) = if is_ball_first { (first, second) } else { (second, first) };
    let (centre, Some(faces)) = (ball.translation(), faces.shape().as_trimesh()) else { return };
    let nearest = faces.project_local_point(centre, false).point;
    let (Some(up), Some(contact)) = ((centre - nearest).try_normalize(), pair.rigid_mut()) else {
        return;
    };
    let points = &mut *contact.solver_contacts;
    let is_flush = points.iter().all(|point| {
        let on_faces = if is_ball_first { point.anchor2 } else { point.anchor1 };
        (on_faces - nearest).dot(up) < 1e-3
    });
    if let (true, Some(point), Some(ball)) = (is_flush, points.first_mut(), ball.shape().as_ball())
    {
        let on_ball = centre - up * ball.radius;
        (point.anchor1, point.anchor2, *contact.normal) =
            if is_ball_first { (on_ball, nearest, -up) } else { (nearest, on_ball, up) };
        point.dist = (on_ball - nearest).dot(up);
        points.truncate(1);
    }
}

/// Notes what a new body starts inside of, and forgets what an older one is clear of.
pub(crate) fn untangle<'a>(body: &mut Body, movers: impl Iterator<Item = &'a Mover> + Clone) {
    let (parts, pose, is_new) = (&body.build.parts, &body.pose, body.is_new);
    let is_tangled = |&[first, second]: &[usize; 2], depth: f32| {
        let gap = parts[first].solid.gap(pose[first], &parts[second].solid, pose[second], 0.0);
        gap.is_some_and(|gap| gap.distance < -depth)
    };
    let is_inside = |mover: &Mover, depth: f32| {
        let Some(solid) = mover.solid_at(0.0) else { return false };
        parts.iter().zip(pose).any(|(part, &place)| {
            let gap = solid.gap(mover.places[0], &part.solid, place, 0.0);
            gap.is_some_and(|gap| gap.distance < -depth)
        })
    };
    if is_new {
        let pairs = (0..parts.len()).flat_map(|last| (0..last).map(move |first| [first, last]));
        let apart = pairs.filter(|&[first, last]| parts[last].parent != Some(first));
        body.tangled = apart.filter(|pair| is_tangled(pair, TANGLED)).collect();
        body.inside = movers.filter(|one| is_inside(one, BURIED)).map(|one| one.id).collect();
        body.inside.dedup();
    } else {
        body.tangled.retain(|pair| is_tangled(pair, 0.0));
        body.inside.retain(|&id| movers.clone().any(|one| one.id == id && is_inside(one, 0.0)));
    }
    body.is_new = false;
}
