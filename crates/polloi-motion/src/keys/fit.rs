//! Refitting a window's channels one at a time.
//!
//! With the others as they stand, the values that keep every point within its allowance form a
//! corridor that is known exactly. Any fit inside it is therefore within the bound, and nothing has
//! to be checked or repaired afterwards.
//!
//! Every loop over moments must inline into [`widely`].

use glam::Vec3;

use super::chain::{Axes, Vectors, place, sines_and_cosines, widely};
use super::corridor::{Corridor, MOMENTS, Values};
use super::window::Window;
use super::{FLESH, Kind, Layout};
use crate::curve::{greater, lesser};

/// The part of an allowance that one channel may use on its own, in each pass. Without the first,
/// the hips would spend it all and leave the limbs a key on every frame.
const SHARES: [f32; 2] = [0.45, 2.0];

/// The exact motion, and how far from it a fit may be.
pub(super) struct Bound {
    /// For each channel.
    pub exact: Vec<Values>,
    /// For each node.
    pub points: Vec<Vectors<MOMENTS>>,
    pub allowances: Vec<Values>,
}

/// The motion as it stands.
struct Fit<'a> {
    layout: &'a Layout,
    bound: &'a Bound,
    values: Vec<Values>,
    points: Vec<Vectors<MOMENTS>>,
}

/// One channel, and the axis that it has at each moment.
struct Lever<'a> {
    node: usize,
    channel: usize,
    kind: Kind,
    axis: &'a Vectors<MOMENTS>,
}

/// What the points so far leave of a channel's range. The walls are reciprocals, so that none is
/// zero.
struct Room {
    up: Values,
    down: Values,
    /// The most that a change moves a point, in its allowances, squared.
    leverage: Values,
}

/// Where each node is, given each channel's values.
pub(super) fn points(layout: &Layout, values: &[Values]) -> Vec<Vectors<MOMENTS>> {
    widely(
        #[inline(always)]
        || place(layout, values),
    )
}

/// Takes keys from a window for as long as it keeps the bound.
pub(super) fn refit(layout: &Layout, window: &mut Window, bound: &Bound, important: u128) {
    let joined = window.keys.iter().zip(&window.keyed).map(|(keys, keyed)| keys.join(keyed));
    let values = Vec::from_iter(joined);
    let mut fit = Fit { layout, bound, points: points(layout, &values), values };
    let mut frames = Vec::with_capacity(layout.nodes.len());
    for share in SHARES {
        frames.clear();
        widely(
            #[inline(always)]
            || fit.pass(window, &mut frames, share, important),
        );
    }
}

impl<'a> Fit<'a> {
    /// Refits each channel, from the root outwards.
    #[inline(always)]
    fn pass(
        &mut self,
        window: &mut Window,
        frames: &mut Vec<Axes<MOMENTS>>,
        share: f32,
        important: u128,
    ) {
        let nodes = self.layout.nodes.iter().take_while(|node| !node.channels.is_empty());
        for (index, node) in nodes.enumerate() {
            let axes = Axes::inherit(frames, node.parent);
            for at in node.channels.clone() {
                let channel = &self.layout.channels()[at];
                if let Some(turn) = &channel.before {
                    axes.orient(turn);
                }
                let (present, keyed) = (&mut window.keys[at], &window.keyed[at]);
                if present.count() > 2 {
                    let axis = &axes.0[channel.axis];
                    let lever = Lever { node: index, channel: at, kind: channel.kind, axis };
                    let keys = self.corridor(&lever, share).fit(keyed, *present, important);
                    if keys.count() < present.count() {
                        *present = keys;
                        self.shift(&lever, &keys.join(keyed));
                    }
                }
                if channel.kind == Kind::Rotate {
                    axes.turn(channel.axis, &self.values[at]);
                }
            }
        }
    }

    /// The values that a channel may take while the others stay as they are.
    #[inline(always)]
    fn corridor(&self, lever: &Lever, share: f32) -> Corridor {
        // At most a metre, or a quarter turn.
        let mut room =
            Room { up: [1.0; MOMENTS], down: [1.0; MOMENTS], leverage: [1e-12; MOMENTS] };
        let (axis, pivot) = (lever.axis, &self.points[lever.node]);
        for moved in self.moved(lever) {
            let (points, targets) = (&self.points[moved], &self.bound.points[moved]);
            let allowances = self.bound.allowances[moved].iter().enumerate();
            if lever.kind == Kind::Translate {
                for (now, &allowance) in allowances {
                    let error = points.at(now) - targets.at(now);
                    let terms = |_| (1.0, error.dot(axis.at(now)));
                    room.narrow(now, (error, allowance), 1.0, terms);
                }
            } else {
                for (now, &allowance) in allowances {
                    let error = points.at(now) - targets.at(now);
                    let along = axis.at(now).cross(points.at(now) - pivot.at(now));
                    let arm = along.length_squared();
                    let square = 4.0 * (arm + error.dot(axis.at(now).cross(along)));
                    let terms = |slack| (square - slack, 2.0 * error.dot(along));
                    room.narrow(now, (error, allowance), arm, terms);
                }
            }
        }
        let (values, exact) = (&self.values[lever.channel], &self.bound.exact[lever.channel]);
        let allowances = &self.bound.allowances[lever.node];
        let mut corridor = Corridor { low: [0.0; MOMENTS], high: [0.0; MOMENTS] };
        for now in 0..MOMENTS {
            let mut own = share / room.leverage[now].sqrt();
            let (mut up, mut down) = (1.0 / room.up[now], 1.0 / room.down[now]);
            if lever.kind == Kind::Rotate {
                own = lesser(own, allowances[now] * (1.0 / FLESH));
                // Never more than twice the arctangent.
                (up, down) = (6.0 * up / (3.0 + up * up), 6.0 * down / (3.0 + down * down));
            }
            let value = values[now];
            corridor.high[now] = greater(value, lesser(value + up, exact[now] + own));
            corridor.low[now] = lesser(value, greater(value - down, exact[now] - own));
        }
        corridor
    }

    /// Gives a channel new values, and moves the points as that does.
    #[inline(always)]
    fn shift(&mut self, lever: &Lever, values: &Values) {
        let (axis, mut change) = (lever.axis, [0.0; MOMENTS]);
        for ((change, own), new) in
            change.iter_mut().zip(&mut self.values[lever.channel]).zip(values)
        {
            (*change, *own) = (new - *own, *new);
        }
        if lever.kind == Kind::Translate {
            for moved in self.moved(lever) {
                self.points[moved].slide(axis, &change);
            }
            return;
        }
        let (pivot, (sines, cosines)) = (self.points[lever.node], sines_and_cosines(&change));
        for moved in self.moved(lever) {
            let points = &mut self.points[moved];
            for now in 0..MOMENTS {
                let along = axis.at(now).cross(points.at(now) - pivot.at(now));
                let inwards = axis.at(now).cross(along) * (1.0 - cosines[now]);
                points.set(now, points.at(now) + (along * sines[now] + inwards));
            }
        }
    }

    fn moved(&self, lever: &Lever) -> impl Iterator<Item = usize> + use<'a> {
        let itself = (lever.kind == Kind::Translate).then_some(lever.node);
        self.layout.nodes[lever.node].below.iter().copied().chain(itself)
    }
}

impl Room {
    /// Keeps one point within its allowance. `arm` is how fast the channel moves it, squared.
    ///
    /// Its squared error, less its squared allowance, has the sign of a quadratic in the distance
    /// slid, or in the tangent of half the angle turned, whose roots are the walls. Given the
    /// slack that is left, `terms` gives the square term and half of the linear one.
    #[inline(always)]
    fn narrow(
        &mut self,
        now: usize,
        (error, allowance): (Vec3, f32),
        arm: f32,
        terms: impl Fn(f32) -> (f32, f32),
    ) {
        let allowed = allowance * allowance;
        let slack = greater(allowed - error.length_squared(), 1e-5 * allowed);
        let (square, linear) = terms(slack);
        let root = greater(linear * linear + square * slack, 0.0).sqrt();
        let inverse = 1.0 / slack;
        self.up[now] = self.up[now].max((root + linear) * inverse);
        self.down[now] = self.down[now].max((root - linear) * inverse);
        self.leverage[now] = self.leverage[now].max(arm / allowed);
    }
}
