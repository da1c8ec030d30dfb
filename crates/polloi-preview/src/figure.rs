//! An agent posed for one picture. It holds joints only: a whole crowd's vertices would not fit.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
use polloi_crowd::{Actor, Crowd};
use polloi_motion::{Body, Character, Placed, State};

use crate::director::Setup;
use crate::lens::Lens;

/// How far a body may stray from the finest, in pixels.
const TOLERANCE: f32 = 0.7;
/// The same for the body that casts the shadow, which is only an outline, and foreshortened.
const SHADOW_TOLERANCE: f32 = 2.0;
/// The slope past which ground is taken for a step, and a shadow tilts no further.
const STEEPEST: f32 = 0.6;
/// The grey that others fade to, so that a followed agent's outline stands out.
const BACKGROUND: Vec3 = Vec3::new(0.4, 0.41, 0.43);

/// What a character measures at rest.
pub struct Build {
    pub rest: Vec<Vec3>,
    pub height: f32,
    head: usize,
}

/// One agent in view, or whose shadow is. Points are from the eye.
pub struct Figure<'a> {
    pub body: Arc<Body>,
    pub shadow_body: Arc<Body>,
    pub build: &'a Build,
    pub places: Vec<Placed>,
    pub palette: Vec<Vec3>,
    /// The colour of the dot that stands for it from afar.
    pub marker: Vec3,
    /// The ground under it.
    pub base: Vec3,
    /// A point's dot product with this is its distance along the sunlight from the local ground.
    fall: Vec3,
    sun: Vec3,
    pub rows: Option<Range<usize>>,
    pub shadow_rows: Option<Range<usize>>,
}

impl Build {
    pub fn new(character: &Character) -> Self {
        let rest = character.skeleton.rest_positions();
        Self { rest, height: character.height(), head: character.rig.head }
    }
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
        lens.rows_round([position], 3.5 * build.height)?;

        let (pose, character, mut places) = (actor.pose(setup.frame), actor.character(), vec![]);
        character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let turn = Quat::from_rotation_y((root.heading % std::f64::consts::TAU) as f32);
        let stance = Placed { position, rotation: turn };
        places.iter_mut().for_each(|place| *place = stance.then(*place));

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
        let look = crowd.shot().look(actor.number);
        let body = |tolerance: f32| {
            crowd.body(
                crowd.shot().character_of(actor.number),
                &look.pieces,
                character.body_within(tolerance * pixel),
            )
        };
        let mut palette = look.colors.clone();
        if setup.is_background(actor.number) {
            palette.iter_mut().for_each(|color| *color = color.lerp(BACKGROUND, 0.8));
        }
        let mut figure = Self {
            body: body(TOLERANCE),
            shadow_body: body(SHADOW_TOLERANCE),
            build,
            places,
            marker: palette
                .get(character.wardrobe.tinted.unwrap_or(0))
                .copied()
                .unwrap_or(BACKGROUND),
            palette,
            base: lens.relative(ground),
            fall: normal / normal.dot(sun).max(0.3),
            sun,
            rows: None,
            shadow_rows: None,
        };
        // Flesh reaches past the joints, and a marker past the flesh.
        let margin = 0.17 * build.height + 2.0 * pixel;
        let joints = figure.places.iter().map(|place| place.position);
        figure.rows = lens.rows_round(joints.clone(), margin);
        let shadows = joints.map(|joint| figure.shadow_of(joint));
        figure.shadow_rows = lens.rows_round(shadows, 2.0 * margin);
        (figure.rows.is_some() || figure.shadow_rows.is_some()).then_some(figure)
    }

    /// Whether it is lying on the ground.
    pub fn is_down(&self) -> bool {
        self.places[self.build.head].position.y - self.places[0].position.y
            < 0.15 * self.build.height
            && self.places[0].position.y - self.base.y < 0.25 * self.build.height
    }

    /// Where a point's shadow falls on the plane of the ground under the figure.
    #[inline]
    pub fn shadow_of(&self, point: Vec3) -> Vec3 {
        point - self.sun * (point - self.base).dot(self.fall)
    }
}
