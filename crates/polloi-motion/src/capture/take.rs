//! A capture's landmarks, turned to Y up and scaled to the mannequin's legs.

use glam::{Quat, Vec3};

use super::landmarks::{ANKLE, COUNT, HEAD, HIP, KNEE, Landmarks, TOE};
use super::{Capture, Fault, Overrides, Performer};
use crate::{Character, Placed, mannequin};

/// Metres in a metre, foot, decimetre, CMU unit, inch, centimetre and millimetre.
const UNITS: [f32; 7] = [1.0, 0.3048, 0.1, 0.056_444, 0.0254, 0.01, 0.001];
/// An adult's leg from hip to ankle, in metres.
const USUAL_LEG: f32 = 0.84;

/// The landmarks at one moment.
#[derive(Clone, Copy)]
pub(super) struct Figure(pub [Placed; COUNT]);

pub(super) struct Take {
    pub figures: Vec<Figure>,
    /// The file's frame for the first figure.
    pub first: usize,
    pub frame_time: f32,
    /// The mannequin's size over the actor's.
    pub growth: f32,
    pub metres_a_unit: f32,
    pub up: Vec3,
    pub leading_t_pose: bool,
    /// Whether the figures' rotations are the performer's.
    pub is_kin: bool,
    /// The way that the rig faces, in a capture of its own skeleton.
    pub ahead: Option<Vec3>,
}

impl Figure {
    pub fn at(&self, landmark: usize) -> Vec3 {
        self.0[landmark].position
    }

    pub fn between(&self, [left, right]: [usize; 2]) -> Vec3 {
        self.at(left).midpoint(self.at(right))
    }

    /// From the right of a pair to the left.
    pub fn across(&self, [left, right]: [usize; 2]) -> Vec3 {
        self.at(left) - self.at(right)
    }

    /// The level way that the pelvis faces.
    pub fn ahead(&self) -> Vec3 {
        self.across(HIP).cross(Vec3::Y).normalize_or(Vec3::Z)
    }

    pub fn lerp(&self, other: &Self, part: f32) -> Self {
        Self(std::array::from_fn(|at| Placed {
            position: self.at(at).lerp(other.at(at), part),
            rotation: self.0[at].rotation.lerp(other.0[at].rotation, part),
        }))
    }

    pub fn moved(&self, by: Placed) -> Self {
        Self(self.0.map(|place| by.then(place)))
    }

    /// How far the landmark that differs most is from its place in `other`.
    fn leap(&self, other: &Self) -> f32 {
        (0..COUNT).map(|at| self.at(at).distance(other.at(at))).fold(0.0, f32::max)
    }
}

impl Take {
    pub fn new(
        capture: &Capture,
        landmarks: &Landmarks,
        overrides: &Overrides,
        onto: &Character,
    ) -> Result<Self, Fault> {
        let [first, last] = overrides.frames.unwrap_or([0, capture.frame_count() - 1]);
        let figure = |frame| {
            let places = capture.places(frame);
            let mut figure = Figure(landmarks.joints.map(|joint| places[joint]));
            for (place, &fix) in
                figure.0.iter_mut().zip(overrides.kinship.iter().flat_map(|own| &own.fixes))
            {
                place.rotation *= fix;
            }
            figure
        };
        let mut figures: Vec<Figure> = (first..=last).map(figure).collect();

        let middle = figures[figures.len() / 2];
        let bone = |from: [usize; 2], to: [usize; 2]| {
            (0..2).map(|side| middle.at(from[side]).distance(middle.at(to[side]))).sum::<f32>()
                / 2.0
        };
        let leg = bone(HIP, KNEE) + bone(KNEE, ANKLE);
        let is_near = |figure: &Figure| figure.0.iter().all(|at| at.position.length() < 1e6 * leg);
        if !(leg.is_normal() && figures.iter().all(is_near)) {
            return Err(Fault::new(
                "the capture's legs have no length, or its positions are far out of scale",
                "check the file's offsets, and that `joints` names the hips, knees and ankles",
            ));
        }

        let leading_t_pose = overrides.frames.is_none()
            && figures.len() > 2
            && figures[0].leap(&figures[1]) > 0.2 * leg + 3.0 * figures[1].leap(&figures[2]);
        if leading_t_pose {
            figures.remove(0);
        }
        let up = overrides.up.map_or_else(|| up_axis(&figures), Vec3::normalize);
        let (upright, scale) = (Quat::from_rotation_arc(up, Vec3::Y), onto.leg_length() / leg);
        for place in figures.iter_mut().flat_map(|figure| &mut figure.0) {
            place.position = upright * place.position * scale;
            place.rotation = upright * place.rotation;
        }

        let own = figures[0].across(HIP).length() / 2.0;
        let wider = mannequin::bulk(&onto.skeleton, &onto.rig).x - 0.9 * (own - 0.09).max(0.0);
        if wider > 0.03 {
            widen(&mut figures, wider, (0.7 / capture.frame_time) as usize);
        }

        let metres_a_unit = overrides.metres_a_unit.unwrap_or_else(|| likeliest_unit(leg));
        Ok(Self {
            figures,
            first: first + usize::from(leading_t_pose),
            frame_time: capture.frame_time as f32,
            growth: scale / metres_a_unit,
            metres_a_unit,
            up,
            leading_t_pose,
            is_kin: overrides.kinship.is_some(),
            ahead: overrides.kinship.as_ref().map(|own| upright * own.ahead),
        })
    }

    pub fn performer(&self, landmarks: Landmarks) -> Performer {
        let Self { metres_a_unit, up, leading_t_pose, .. } = *self;
        Performer { metres_a_unit, up, leading_t_pose, joints: landmarks.names }
    }

    /// The figures' indices for two of the file's frames.
    pub fn within(&self, frames: [usize; 2]) -> Result<[usize; 2], Fault> {
        if frames[0] < self.first {
            return Err(Fault::new(
                "`loop` starts on frame 0, which is a T-pose",
                "start it on frame 1, or set `frames` to use frame 0 all the same",
            ));
        }
        Ok(frames.map(|frame| frame - self.first))
    }

    /// A landmark's velocity, over about a thirtieth of a second.
    pub fn velocity(&self, index: usize, landmark: usize) -> Vec3 {
        let reach = ((0.017 / self.frame_time) as usize).clamp(1, self.figures.len());
        let (from, to) = (index.saturating_sub(reach), (index + reach).min(self.figures.len() - 1));
        (self.figures[to].at(landmark) - self.figures[from].at(landmark))
            / ((to - from).max(1) as f32 * self.frame_time)
    }
}

/// The metres in a unit, of which an adult's leg is `leg` long.
pub(crate) fn likeliest_unit(leg: f32) -> f32 {
    let misfit = |unit: &f32| libm::logf(unit * leg / USUAL_LEG).abs();
    UNITS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0)
}

/// Moves each leg out by `wider` metres, for a performer with a broader pelvis. The way is the mean
/// over `reach` figures on each side, so that a twist of the hips does not drag a planted foot.
fn widen(figures: &mut [Figure], wider: f32, reach: usize) {
    let mut sums = vec![Vec3::ZERO];
    figures.iter().for_each(|own| sums.push(sums[sums.len() - 1] + own.across(HIP).with_y(0.0)));
    for (index, figure) in figures.iter_mut().enumerate() {
        let last = index.saturating_add(reach).min(sums.len() - 2);
        let left = (sums[last + 1] - sums[index.saturating_sub(reach)]).normalize_or_zero();
        for (side, landmark) in
            [HIP, KNEE, ANKLE, TOE].into_iter().flat_map(|pair| pair.into_iter().enumerate())
        {
            figure.0[landmark].position += left * wider * mannequin::outwards(side);
        }
    }
}

/// The axis nearest to the line from the feet to the head. One who falls or gets up lies along
/// another for a while, but only along the true axis does its lowest point stay level.
fn up_axis(figures: &[Figure]) -> Vec3 {
    let axis = |figures: &[Figure]| {
        let tall: Vec3 = figures.iter().map(|figure| figure.at(HEAD) - figure.between(ANKLE)).sum();
        let (axis, mut up) = (tall.abs().max_position(), Vec3::ZERO);
        up[axis] = tall[axis].signum();
        up
    };
    let unevenness = |up: &Vec3| {
        let lowest = |figure: &Figure| {
            figure.0.iter().map(|place| place.position.dot(*up)).fold(f32::MAX, f32::min)
        };
        let floors = figures.iter().map(lowest);
        floors.clone().fold(f32::MIN, f32::max) - floors.fold(f32::MAX, f32::min)
    };
    let axes = [figures, &figures[..1], &figures[figures.len() - 1..]].map(axis);
    axes.into_iter().min_by(|a, b| unevenness(a).total_cmp(&unevenness(b))).unwrap_or(Vec3::Y)
}
