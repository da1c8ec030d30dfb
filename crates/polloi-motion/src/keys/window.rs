//! Reducing every channel of one agent over one window.
//!
//! The channels are refitted one at a time. With the others as they stand, the values that keep
//! every point within its allowance form a corridor that is known exactly. Any fit inside it is
//! therefore within the bound, and nothing has to be checked or repaired afterwards.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use super::chain::{Axes, Vectors, place, sines_and_cosines};
use super::corridor::{Corridor, Keys, MOMENTS, Values, greater, lesser};
use super::layout::{Node, ROOT_CHANNELS};
use super::{Kind, Layout, Performance, RotateOrder};
use crate::Pose;

/// The part of an allowance that one channel may use on its own, in each pass. Without the first,
/// the hips would spend it all and leave the limbs a key on every frame.
const SHARES: [f32; 2] = [0.45, 2.0];
/// The part of its allowance that a planted foot keeps, so that it does not swim.
pub(super) const PLANTED: f32 = 0.5;
/// The radius of a limb, in metres. A twist moves no joint, but it moves the skin this far out.
const FLESH: f32 = 0.1;
/// The part of an allowance that holding channels at their usual values may use on a window's end.
const SETTLING: f32 = 0.6;
/// A channel that varies by no more than this is still.
pub(super) const STILL: f32 = 2e-6;

/// One window's keys.
pub(super) struct Window {
    /// What the root's channels are measured from, to keep single precision accurate.
    pub base: [f64; ROOT_CHANNELS],
    /// The agent's. Every length here is before it, as if the world were that much smaller.
    pub size: f32,
    /// The value that each channel has wherever it is keyed.
    pub keyed: Vec<Values>,
    pub keys: Vec<Keys>,
}

/// The exact motion, and the motion as it stands.
struct Fit<'a> {
    layout: &'a Layout,
    exact_points: Vec<Vectors<MOMENTS>>,
    points: Vec<Vectors<MOMENTS>>,
    /// Each node's, in metres.
    allowances: Vec<Values>,
}

impl Window {
    pub fn new(
        layout: &Layout,
        performance: &impl Performance,
        frames: RangeInclusive<i32>,
        exact: bool,
    ) -> Self {
        let poses: Vec<Pose> = frames.clone().map(|frame| performance.pose(frame)).collect();
        let (root, last) = (poses[0].root, poses.len() - 1);
        let turns = TAU * (root.heading / TAU).round();
        let keyed = every_frame(layout, &poses, root.position, turns);
        let keys = keyed.iter().map(|values| {
            let still = values.iter().all(|value| (value - values[0]).abs() <= STILL);
            if still { Keys::ends(last) } else { Keys::all(last) }
        });
        let base = root.position.extend(turns).to_array();
        let mut window = Self { base, size: poses[0].size, keys: keys.collect(), keyed };
        if !exact {
            window.reduce(layout, performance, *frames.start(), &poses);
        }
        window
    }

    fn reduce(
        &mut self,
        layout: &Layout,
        performance: &impl Performance,
        first: i32,
        poses: &[Pose],
    ) {
        let (exact, last) = (self.keyed.clone(), poses.len() - 1);
        for end in [0, last] {
            let mut settled = settle(layout, performance, first + end as i32, &poses[end]);
            for at in layout.rotations() {
                let near = from_fn(|axis| exact[at + axis][2 * end]);
                let angles = RotateOrder::closest(from_fn(|axis| settled[at + axis]), near);
                settled[at..at + 3].copy_from_slice(&angles);
            }
            for at in ROOT_CHANNELS..settled.len() {
                if (settled[at] - exact[at][2 * end]).abs() > STILL {
                    (self.keyed[at][2 * end], self.keys[at]) = (settled[at], Keys::all(last));
                }
            }
        }
        let mut values: Vec<Values> =
            self.keys.iter().zip(&self.keyed).map(|(keys, keyed)| keys.join(keyed)).collect();
        let exact_points = place(layout, &exact);
        let allowances = allowances(layout, performance, first, poses, &exact_points);
        let mut fit = Fit { layout, points: place(layout, &values), exact_points, allowances };

        let important = super::important(performance, &(first..=first + last as i32));
        let mut frames: Vec<Axes<MOMENTS>> = Vec::with_capacity(layout.nodes.len());
        for share in SHARES {
            frames.clear();
            for (node, channels) in
                layout.nodes.iter().map(|node| node.channels.clone()).enumerate()
            {
                let parent = frames.get(layout.nodes[node].parent);
                let mut axes = parent.copied().unwrap_or_else(Axes::world);
                for at in channels {
                    let channel = layout.channels()[at];
                    if let Some(turn) = &channel.before {
                        axes.orient(turn);
                    }
                    let (kind, axis) = (channel.kind, &axes.0[channel.axis]);
                    if self.keys[at].count() > 2 {
                        let corridor =
                            fit.corridor(node, kind, axis, &values[at], &exact[at], share);
                        let keys = corridor.fit(&self.keyed[at], self.keys[at], important);
                        if keys.count() < self.keys[at].count() {
                            let joined = keys.join(&self.keyed[at]);
                            fit.shift(
                                node,
                                kind,
                                axis,
                                &from_fn(|now| joined[now] - values[at][now]),
                            );
                            (self.keys[at], values[at]) = (keys, joined);
                        }
                    }
                    if kind == Kind::Rotate {
                        axes.turn(channel.axis, &values[at]);
                    }
                }
                frames.push(axes);
            }
        }
    }
}

impl<'a> Fit<'a> {
    /// The values that a channel of `node` may take while the others stay as they are.
    ///
    /// A point's squared error, less its squared allowance, has the sign of a quadratic in the
    /// distance slid, or in the tangent of half the angle turned. Its roots are the walls.
    fn corridor(
        &self,
        node: usize,
        kind: Kind,
        axis: &Vectors<MOMENTS>,
        values: &Values,
        exact: &Values,
        share: f32,
    ) -> Corridor {
        // Reciprocals, so that no wall is zero: at most a metre, or a quarter turn.
        let (mut up, mut down) = ([1.0; MOMENTS], [1.0; MOMENTS]);
        let (pivot, mut leverage) = (&self.points[node], [1e-12; MOMENTS]);
        for moved in self.moved(node, kind) {
            let (points, targets) = (&self.points[moved], &self.exact_points[moved]);
            let allowances = &self.allowances[moved];
            let mut narrow = |now: usize, error: f32, square: f32, linear: f32, lever: f32| {
                let allowed = allowances[now] * allowances[now];
                let slack = greater(allowed - error, 1e-5 * allowed);
                let square = if kind == Kind::Rotate { square - slack } else { square };
                let root = greater(linear * linear + square * slack, 0.0).sqrt();
                let inverse = 1.0 / slack;
                up[now] = greater(up[now], (root + linear) * inverse);
                down[now] = greater(down[now], (root - linear) * inverse);
                leverage[now] = greater(leverage[now], lever / allowed);
            };
            if kind == Kind::Translate {
                for now in 0..MOMENTS {
                    let error = points.at(now) - targets.at(now);
                    narrow(now, error.length_squared(), 1.0, error.dot(axis.at(now)), 1.0);
                }
            } else {
                for now in 0..MOMENTS {
                    let error = points.at(now) - targets.at(now);
                    let along = axis.at(now).cross(points.at(now) - pivot.at(now));
                    let lever = along.length_squared();
                    let square = 4.0 * (lever + error.dot(axis.at(now).cross(along)));
                    narrow(now, error.length_squared(), square, 2.0 * error.dot(along), lever);
                }
            }
        }
        let mut corridor = Corridor { low: *values, high: *values };
        for now in 0..MOMENTS {
            let mut own = share / leverage[now].sqrt();
            let mut room = [1.0 / up[now], 1.0 / down[now]];
            if kind == Kind::Rotate {
                own = lesser(own, self.allowances[node][now] * (1.0 / FLESH));
                // Never more than twice the arctangent.
                room = room.map(|tangent| 6.0 * tangent / (3.0 + tangent * tangent));
            }
            let value = values[now];
            corridor.high[now] = greater(value, lesser(value + room[0], exact[now] + own));
            corridor.low[now] = lesser(value, greater(value - room[1], exact[now] - own));
        }
        corridor
    }

    /// Moves the points as a change to a channel of `node` does.
    fn shift(&mut self, node: usize, kind: Kind, axis: &Vectors<MOMENTS>, change: &Values) {
        if kind == Kind::Translate {
            return self.moved(node, kind).for_each(|moved| self.points[moved].slide(axis, change));
        }
        let (pivot, (sines, cosines)) = (self.points[node], sines_and_cosines(change));
        for &moved in &self.layout.nodes[node].below {
            let points = &mut self.points[moved];
            for now in 0..MOMENTS {
                let along = axis.at(now).cross(points.at(now) - pivot.at(now));
                let inwards = axis.at(now).cross(along) * (1.0 - cosines[now]);
                points.set(now, points.at(now) + (along * sines[now] + inwards));
            }
        }
    }

    fn moved(&self, node: usize, kind: Kind) -> impl Iterator<Item = usize> + use<'a> {
        let itself = (kind == Kind::Translate).then_some(node);
        self.layout.nodes[node].below.iter().copied().chain(itself)
    }
}

/// Each channel of a bake with a key on every frame, and each rotation closest to the one before.
fn every_frame(layout: &Layout, poses: &[Pose], position: DVec3, heading: f64) -> Vec<Values> {
    let mut channels = vec![[0.0; MOMENTS]; layout.channels().len()];
    let mut previous = layout.values(&poses[0], position, heading);
    for (frame, pose) in poses.iter().enumerate() {
        let mut values = layout.values(pose, position, heading);
        for at in layout.rotations() {
            let [angles, near] = [&values, &previous].map(|all| from_fn(|axis| all[at + axis]));
            values[at..at + 3].copy_from_slice(&RotateOrder::closest(angles, near));
        }
        for ((channel, value), before) in channels.iter_mut().zip(&values).zip(previous) {
            channel[(2 * frame).saturating_sub(1)] = 0.5 * (before + value);
            channel[2 * frame] = *value;
        }
        previous = values;
    }
    for (channel, value) in channels.iter_mut().zip(previous) {
        channel[2 * poses.len() - 1..].fill(value);
    }
    channels
}

fn allowances(
    layout: &Layout,
    performance: &impl Performance,
    first: i32,
    poses: &[Pose],
    points: &[Vectors<MOMENTS>],
) -> Vec<Values> {
    let moments: [usize; MOMENTS] = from_fn(|now| now.min(2 * poses.len() - 2));
    let mut each = moments.map(|now| performance.sights(f64::from(first) + now as f64 / 2.0));
    let mut cameras = Vec::new();
    while let Some(sights) = each.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
        let bases: [Vec3; MOMENTS] = from_fn(|now| sights[now].to(poses[0].root.position));
        cameras.push((from_fn::<_, MOMENTS, _>(|now| sights[now]), bases));
    }
    let of_node = |(node, points): (&Node, &Vectors<MOMENTS>)| {
        let size = poses[0].size;
        let mut metres: Values = [f32::MAX; MOMENTS];
        for (sights, bases) in &cameras {
            let own = |now: usize| sights[now].allowance(bases[now] + points.at(now) * size) / size;
            metres = from_fn(|now| metres[now].min(own(now)));
        }
        if let Some(side) = node.foot {
            for (metres, now) in metres.iter_mut().zip(moments) {
                if poses[now / 2].planted[side] || poses[now.div_ceil(2)].planted[side] {
                    *metres *= PLANTED;
                }
            }
        }
        metres
    };
    layout.nodes.iter().zip(points).map(of_node).collect()
}

/// The values to key on a window's end. They depend on that frame alone, so that the windows on
/// both sides agree. As many as possible are the usual ones, and a channel that is usual at every
/// end and needs no key between them needs no curve.
fn settle(layout: &Layout, performance: &impl Performance, frame: i32, pose: &Pose) -> Vec<f32> {
    let turns = TAU * (pose.root.heading / TAU).round();
    let mut values = layout.values(pose, pose.root.position, turns);
    let exact = place::<1>(layout, values.as_chunks().0);
    let sights = [-0.5, 0.0, 0.5].map(|part| performance.sights(f64::from(frame) + part));
    let sights = Vec::from_iter(sights.into_iter().flatten());
    let allowances: Vec<f32> = std::iter::zip(&layout.nodes, &exact)
        .map(|(node, point)| {
            let metres = sights.iter().map(|sight| {
                sight.allowance(sight.to(pose.root.position) + point.at(0) * pose.size) / pose.size
            });
            let planted = node.foot.is_some_and(|side| pose.planted[side]);
            metres.fold(f32::MAX, f32::min) * SETTLING * if planted { PLANTED } else { 1.0 }
        })
        .collect();

    let lever = |(node, pivot): (&Node, &Vectors<1>)| {
        let distances = node.below.iter().map(|&below| exact[below].at(0).distance(pivot.at(0)));
        distances.fold(node.reach.max(FLESH), f32::max)
    };
    let levers: Vec<f32> = layout.nodes.iter().zip(&exact).map(lever).collect();
    let effects = layout.channels().iter().enumerate().filter_map(|(at, channel)| {
        let node = channel.link? + 1;
        let lever = if channel.kind == Kind::Rotate { levers[node] } else { 1.0 };
        let effect = (values[at] - channel.usual).abs() * lever;
        (effect > 0.0 && effect <= allowances[node]).then_some((effect, at))
    });
    let mut effects: Vec<(f32, usize)> = effects.collect();
    effects.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut certain = allowances.iter().copied().fold(f32::MAX, f32::min);
    for (effect, at) in effects {
        let before = std::mem::replace(&mut values[at], layout.channels()[at].usual);
        // While the effects add up to less than any allowance, there is no need to look.
        certain -= effect;
        if certain < 0.0 {
            let points = place::<1>(layout, values.as_chunks().0);
            let errors = points.iter().zip(&exact).map(|(point, exact)| point.at(0) - exact.at(0));
            if errors.zip(&allowances).any(|(error, allowance)| error.length() > *allowance) {
                values[at] = before;
            }
        }
    }
    values
}
