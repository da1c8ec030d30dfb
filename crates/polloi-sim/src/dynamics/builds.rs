//! Characters and shapes, as physics takes them.

use glam::{Vec3, Vec3Swizzles};
use polloi_motion::database::ClipId;
use polloi_motion::{Action, Library, Placed};
use polloi_ragdoll::{Build, Limits, Part, Place, Solid};
use polloi_shot::Form;

use super::flailing::Flailing;
use super::props::Droppable;

/// Shares of its height: how far from its root an agent's limbs go as it walks, and in any action.
const STRIDE: f32 = 0.4;
const SPRAWL: f32 = 0.75;

/// A character's rag-doll, at size 1.
pub(super) struct Frame {
    pub build: Build,
    pub flailing: Flailing,
    /// Each part's joint in its parent's space, once the joints between the two have gone slack.
    pub anchors: Vec<Vec3>,
    pub height: f32,
    /// How far from its root any of it may be, seen from above: in its gait, and in an action.
    pub reach: [f32; 2],
    pub props: Vec<Option<Droppable>>,
}

impl Frame {
    pub fn new(library: &Library) -> Self {
        let (own, character) = (&library.physique().parts, library.character());
        let part = |part: &polloi_motion::Part| Part {
            parent: part.parent,
            solid: match part.solid {
                polloi_motion::Solid::Capsule { ends, radius } => Solid::capsule(ends, radius),
                polloi_motion::Solid::Box { centre, rotation, half } => {
                    Solid::cuboid(half).placed(Place { position: centre, rotation })
                }
            },
            mass: part.mass,
            limits: Limits { frames: part.limits.frames, ranges: part.limits.ranges },
        };
        let build = Build::doll(own.iter().map(part).collect());
        let (rest, height) = (character.skeleton.rest_positions(), character.height());
        let extent = |(built, part): (&Part, &polloi_motion::Part)| {
            let bounds = built.solid.bounds(Place::at(rest[part.joint]));
            bounds.low.abs().max(bounds.high.abs()).xz().length()
        };
        let widest = build.parts.iter().zip(own).map(extent).fold(0.0, f32::max);
        let reach = [STRIDE, SPRAWL].map(|share| widest.max(share * height));
        Self {
            build,
            flailing: Flailing::new(library),
            anchors: anchors(library),
            height,
            reach,
            props: Droppable::all(character),
        }
    }
}

/// Posing shows slack joints as the idle has them.
fn anchors(library: &Library) -> Vec<Vec3> {
    let (character, parts) = (library.character(), &library.physique().parts);
    let idle = character.clips.iter().position(|clip| clip.action == Action::Idle);
    let Some(pose) = idle.and_then(|clip| library.clip_pose(ClipId::Gait(clip), 0.0)) else {
        return Vec::new();
    };
    let joints = pose.in_the_world(&character.skeleton);
    let anchor = |part: &polloi_motion::Part| {
        let parent = joints[parts[part.parent.unwrap_or(0)].joint];
        parent.inverse().point(joints[part.joint].position)
    };
    parts.iter().map(anchor).collect()
}

/// Before it is scaled. None for a mesh that has no hull.
pub(super) fn solid_of(form: &Form) -> Option<Solid> {
    match form {
        Form::Box(size) => Some(Solid::cuboid(size.as_vec3() / 2.0)),
        Form::Sphere(radius) => Some(Solid::sphere(*radius as f32)),
        Form::Capsule { radius, half_length } => {
            let end = Vec3::Y * *half_length as f32;
            Some(Solid::capsule([-end, end], *radius as f32))
        }
        Form::Hull(hull) => Solid::hull(hull.points()),
    }
}

pub(super) fn place(Placed { position, rotation }: Placed) -> Place {
    Place { position, rotation }
}

pub(super) fn placed(&Place { position, rotation }: &Place) -> Placed {
    Placed { position, rotation }
}
