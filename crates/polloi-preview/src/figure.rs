//! An agent posed for one picture. It holds joints only: a whole crowd's vertices would not fit.

use std::ops::Range;

use glam::{Affine3, Quat, Vec3};
use polloi_crowd::{Actor, Crowd};
use polloi_motion::{Look, Placed, State, Wardrobe};

use crate::director::Setup;
use crate::lens::Lens;
pub use crate::physique::Build;

/// How far a body may stray from the finest, in pixels.
const TOLERANCE: f32 = 0.7;
/// The same for the body that casts the shadow, which is only an outline, and foreshortened.
const SHADOW_TOLERANCE: f32 = 2.0;
/// The slope past which ground is taken for a step, and a shadow tilts no further.
const STEEPEST: f32 = 0.6;
/// The grey that others fade to, so that a followed agent's outline stands out.
const BACKGROUND: Vec3 = Vec3::new(0.4, 0.41, 0.43);

/// One agent in view, or whose shadow is. Points are from the eye.
pub struct Figure<'a> {
    pub wardrobe: &'a Wardrobe,
    pub look: Look,
    /// The levels of detail of its body, and of the one that casts its shadow.
    pub level: usize,
    pub shadow_level: usize,
    pub build: &'a Build,
    /// Its joints, which are already as far apart as its size makes them.
    pub places: Vec<Placed>,
    /// How far its colours are towards the background's grey.
    fade: f32,
    /// The ground under it.
    pub base: Vec3,
    /// The same, or the underside of one who flies or swims.
    pub foot: Vec3,
    pub flies: bool,
    /// A point's dot product with this is its distance along the sunlight from the local ground.
    fall: Vec3,
    sun: Vec3,
    pub rows: Option<Range<usize>>,
    pub shadow_rows: Option<Range<usize>>,
}

impl<'a> Figure<'a> {
    /// Poses an agent, unless nothing of it would show.
    pub fn new(
        crowd: &Crowd,
        actor: &Actor<'a>,
        build: &'a Build,
        (setup, lens): (&Setup, &Lens),
        sun: Vec3,
    ) -> Option<Self> {
        let root = actor.root(setup.frame);
        if root.state == State::Absent || setup.is_in_the_way(actor.number, root.position) {
            return None;
        }
        let position = lens.relative(root.position);
        // The longest shadow is about three times its owner's height.
        let thrown = actor.limp(setup.frame).map_or(position, |hips| lens.relative(hips));
        lens.rows_round([position, thrown], 3.5 * build.reach * crowd.shot().size(actor.number))?;

        let (pose, character, mut places) = (actor.pose(setup.frame), actor.character(), vec![]);
        character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let turn = Quat::from_rotation_y((root.heading % std::f64::consts::TAU) as f32);
        let stance = Placed { position, rotation: turn };
        let size = pose.size;
        for place in &mut places {
            *place = stance.then(Placed { position: place.position * size, ..*place });
        }

        let ground = actor.ground_under(&root);
        let slope = |axis: Vec3| {
            let height = |side: f32| crowd.foothold(actor.number, ground.as_vec3() + axis * side);
            // The gentler side, so that a kerb nearby does not tilt the shadow.
            let (behind, ahead) = (height(0.0) - height(-0.4), height(0.4) - height(0.0));
            (if behind.abs() < ahead.abs() { behind } else { ahead }) / 0.4
        };
        let normal = Vec3::new(-slope(Vec3::X), 0.0, -slope(Vec3::Z));
        let normal = normal.clamp_length_max(STEEPEST) + Vec3::Y;
        let pixel = lens.pixel_at(lens.project(position).z);
        let flies = actor.tilt(setup.frame).is_some();
        let underside = position - Vec3::Y * (0.5 * build.height * size);
        let mut figure = Self {
            wardrobe: &character.wardrobe,
            level: character.body_within(TOLERANCE * pixel / size),
            shadow_level: character.body_within(SHADOW_TOLERANCE * pixel / size),
            build,
            places,
            look: Look { size, ..crowd.shot().look(actor.number) },
            fade: if setup.is_background(actor.number) { 0.8 } else { 0.0 },
            base: lens.relative(ground),
            foot: if flies { underside } else { lens.relative(ground) },
            flies,
            fall: normal / normal.dot(sun).max(0.3),
            sun,
            rows: None,
            shadow_rows: None,
        };
        // Flesh reaches past the joints, and a marker past the flesh.
        let margin = build.flesh * size + 2.0 * pixel;
        let joints = figure.places.iter().map(|place| place.position);
        figure.rows = lens.rows_round(joints.clone(), margin);
        let shadows = joints.map(|joint| figure.shadow_of(joint));
        figure.shadow_rows = lens.rows_round(shadows, 2.0 * margin);
        (figure.rows.is_some() || figure.shadow_rows.is_some()).then_some(figure)
    }

    /// Its height when it stands.
    pub fn height(&self) -> f32 {
        self.build.height * self.look.size
    }

    /// The way that each joint moves the vertices of its pieces.
    pub fn moves(&self) -> Vec<Affine3> {
        let size = self.look.size;
        let matrix = |(&rest, place): (&Vec3, &Placed)| {
            let origin = place.point(-rest * size);
            Affine3::from_scale_rotation_translation(Vec3::splat(size), place.rotation, origin)
        };
        self.build.rest.iter().zip(&self.places).map(matrix).collect()
    }

    /// The colour of a triangle of one of its pieces, at its level of detail.
    #[inline]
    pub fn color(&self, piece: usize, triangle: usize) -> Vec3 {
        let material =
            usize::from(self.wardrobe.pieces[piece].levels[self.level].materials[triangle]);
        let shade = self.look.textures[material].map_or(Vec3::ONE, |texture| {
            self.build.finishes[piece].shades[self.level][texture][triangle]
        });
        (self.look.colors[material] * shade).lerp(BACKGROUND, self.fade)
    }

    /// The colour of the dot that stands for it from afar: that of its tinted material if it can.
    pub fn marker(&self) -> Vec3 {
        let tinted = self.look.pieces.iter().find_map(|&piece| {
            let materials = &self.wardrobe.pieces[piece].levels[self.level].materials;
            let is_tinted =
                |&own: &u16| self.wardrobe.tinted.is_none_or(|at| at == usize::from(own));
            Some(self.color(piece, materials.iter().position(is_tinted)?))
        });
        tinted.unwrap_or(BACKGROUND)
    }

    /// Whether it is lying on the ground.
    pub fn is_down(&self) -> bool {
        let [head, hips] = [self.build.head, self.build.hips].map(|at| self.places[at].position.y);
        head - hips < 0.15 * self.height() && hips - self.base.y < 0.25 * self.height()
    }

    /// Where a point's shadow falls on the plane of the ground under the figure.
    #[inline]
    pub fn shadow_of(&self, point: Vec3) -> Vec3 {
        point - self.sun * (point - self.base).dot(self.fall)
    }
}
