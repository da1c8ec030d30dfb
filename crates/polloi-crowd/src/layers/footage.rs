//! One agent's track while it is being changed, and the changes that put it elsewhere.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, IVec3, Vec3, Vec3Swizzles};
use polloi_cache::Stretch;
use polloi_motion::{Act, Carry, METRE, Progress, Sample, State, Sway, Track, Tumble, Tumbling};
use polloi_nav::Ground;

use super::plan::Body;

/// Seconds on each side over which a path's turn is measured.
const TURNING: f32 = 0.4;
/// Seconds in which a rag-doll takes over from a gait that is not the one that it began in.
pub(super) const TAKEOVER: f32 = 0.2;

/// A new path for one agent. Each list has a value for each step of the shot, or is empty.
#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The step, as it was, that each step shows. It never falls. Empty for no change.
    pub times: Vec<f64>,
    /// From the shot's origin. A walker's is put on the nearest ground. Empty for no change.
    pub roots: Vec<DVec3>,
    /// Radians that are added to its heading. If empty, it turns as its path has turned.
    pub turns: Vec<f64>,
}

pub(super) struct Footage {
    pub track: Stretch,
    /// For each sample, the step of its cache that it shows, which need not be whole.
    pub origins: Vec<f32>,
    /// The first step whose gait no longer suits its root.
    pub stale: Option<usize>,
    /// Seconds between its samples.
    pub step: f32,
    /// The ground that it is on so far.
    ground: Arc<Ground>,
}

pub(super) fn metres(place: IVec3) -> DVec3 {
    place.as_dvec3() / f64::from(METRE)
}

/// The ground nearest above or below a point, or else the height of its edge or the point's own.
fn level(ground: &Ground, at: Vec3) -> f32 {
    ground.with_headroom(at).unwrap_or_else(|| ground.foothold(at))
}

/// How far the ground about a point rises in a metre along X and Z, over a body's length.
fn slope(ground: &Ground, at: DVec3) -> DVec3 {
    let height = |way: DVec3| f64::from(ground.foothold((at + 0.8 * way).as_vec3()));
    let rise = |way: DVec3| way * (height(way) - height(-way)) / 1.6;
    (rise(DVec3::X) + rise(DVec3::Z)).clamp_length_max(1.0)
}

/// Gives a tumble another place and sway at each key.
fn moved(tumble: &Tumble, key: impl Fn(f32, &Tumbling) -> (DVec3, glam::Quat, Sway)) -> Tumble {
    tumble.rekeyed(tumble.keys().max(2), |new, part| {
        let Some(old) = tumble.at(part) else { return };
        let (position, turn, sway) = key(part, &old);
        new.push(position.as_vec3(), (0..old.parts()).map(|at| turn * old.rotation(at)), sway);
    })
}

impl Body {
    /// A root put on the ground, for one who walks.
    pub fn standing(&self, root: IVec3) -> IVec3 {
        if self.flies || self.is_seated {
            return root;
        }
        root.with_y((level(&self.ground, metres(root).as_vec3()) * METRE).round() as i32)
    }

    /// What its actions did in the step from one act to the next.
    pub fn progress(&self, mut before: Act, act: &Act) -> Progress {
        let library = &self.library;
        library.advance(&mut before, library.playing(act), 0, act.playback(), self.step)
    }
}

impl Footage {
    pub fn new(track: Stretch, step: f32, ground: Arc<Ground>) -> Self {
        let origins = (track.first_step..).take(track.samples.len()).map(|at| at as f32).collect();
        Self { track, origins, stale: None, step, ground }
    }

    pub fn mark_stale(&mut self, step: usize) {
        // The first step's stride comes from how it goes on to the second.
        let step = if step == 1 { 0 } else { step };
        self.stale = Some(self.stale.map_or(step, |own| own.min(step)));
    }

    /// Whether a cache holds where it is at a step of a whole track.
    pub fn is_placed(&self, step: usize) -> bool {
        let samples = &self.track.samples[step.saturating_sub(1)..=step];
        samples.iter().any(|own| own.state() != State::Absent)
    }

    /// Puts each sample, with its feet and its rag-doll, where `carry` says for its index. What it
    /// drops goes as the step did in which that was dropped.
    pub fn carry(&mut self, body: &Body, carry: impl Fn(usize, &Sample) -> Option<Carry>) {
        let (ladder, track) = (body.library.ladder(body.style), &mut self.track);
        let still = Carry::new(DVec3::ZERO, DVec3::ZERO, 0.0);
        let (mut last, mut drops, mut props) = (None, [None; 2], Vec::<(usize, Carry)>::new());
        for (at, sample) in track.samples.iter_mut().enumerate() {
            let is_lost = sample.state() == State::Absent && sample.root == IVec3::ZERO;
            let own = carry(at, sample).filter(|_| !is_lost);
            let (mut lift, mut steeper, from) = (0.0, DVec3::ZERO, metres(sample.root));
            if let Some(own) = &own {
                *sample = ladder.carried(body.size, sample, own);
                let root = body.standing(sample.root);
                (lift, sample.root) = (metres(root - sample.root).y, root);
                if track.tumbles.iter().skip(at).take(2).any(|own| !own.is_empty()) {
                    steeper = slope(&body.ground, metres(root))
                        - own.rotation * slope(&self.ground, from);
                }
            }
            let (now, is_moved) = ((own.unwrap_or(still), lift, steeper), own.is_some());
            let before = last.replace(now).unwrap_or(now);
            if let Some(act) = track.acts.get_mut(at) {
                act.carry_drops(|index, place| match *drops[index].get_or_insert(own) {
                    Some(own) => (body.standing(own.place(place)), own.turn),
                    None => (place, 0),
                });
            }
            for tumble in track.tumbles.get_mut(at).into_iter().flatten() {
                if let Some(prop) = tumble.prop() {
                    let known = props.iter().find(|own| own.0 == prop).copied();
                    props.extend(known.is_none().then_some((prop, now.0)));
                    let own = known.map_or(now.0, |own| own.1);
                    *tumble = moved(tumble, |_, old| {
                        let (from, to) = (old.position(), own.point(old.position()));
                        let above = from.y - f64::from(level(&self.ground, from.as_vec3()));
                        let height = f64::from(level(&body.ground, to.as_vec3())) + above;
                        let to = if body.is_seated { to } else { to.with_y(height) };
                        (to, own.rotation.as_quat(), old.sway())
                    });
                } else if is_moved || before.0 != still {
                    *tumble = moved(tumble, |part, old| {
                        let [from, to] = [before, now]
                            .map(|(own, lift, _)| own.point(old.position()) + DVec3::Y * lift);
                        // One who lies takes the new slope, and one who still stands does not.
                        let height = (to - metres(sample.root)).y / f64::from(body.size);
                        let lying = (2.0 - 2.5 * height).clamp(0.0, 1.0);
                        let up = DVec3::Y - before.2.lerp(now.2, part.into()) * lying;
                        let turn = DQuat::from_rotation_arc(DVec3::Y, up.normalize())
                            * before.0.rotation.lerp(now.0.rotation, part.into());
                        (from.lerp(to, part.into()), turn.as_quat(), old.sway())
                    });
                }
            }
        }
        self.ground = body.ground.clone();
    }

    pub fn follow(&mut self, body: &Body, course: &Course) {
        if !course.times.is_empty() {
            self.retime(body, &course.times);
        }
        let roots = Vec::from_iter(self.track.samples.iter().map(|own| metres(own.root)));
        let moves = roots.iter().enumerate();
        let moves =
            moves.map(|(at, &old)| course.roots.get(at).map_or(DVec3::ZERO, |&new| new - old));
        let moves = Vec::from_iter(moves);
        match course.turns.is_empty() {
            true => self.displace(body, &moves, &self.turns(body, &moves)),
            false => self.displace(body, &moves, &course.turns),
        }
    }

    /// Moves and turns each step by its own amount.
    pub fn displace(&mut self, body: &Body, moves: &[DVec3], turns: &[f64]) {
        let carry = |(at, sample): (usize, &Sample)| {
            let (from, turn) = (metres(sample.root), turns.get(at).copied().unwrap_or(0.0));
            let own = Carry::new(from, from + moves[at], turn);
            let is_same = own.turn == 0 && moves[at].abs().max_element() < 0.5 / f64::from(METRE);
            (!is_same && self.is_placed(at)).then_some(own)
        };
        let carries = Vec::from_iter(self.track.samples.iter().enumerate().map(carry));
        if let Some(first) = carries.iter().position(Option::is_some) {
            self.carry(body, |at, _| carries[at]);
            self.mark_stale(first);
        }
    }

    /// The angle from the old path to the new about each step. One who hardly moves hardly turns.
    fn turns(&self, body: &Body, moves: &[DVec3]) -> Vec<f64> {
        let (track, reach) = (&self.track, (TURNING / body.step).ceil() as usize);
        let product = |at: usize| {
            let joins = at > 0 && track.sample(at - 1).state() != State::Absent;
            if !joins || track.act(at - 1).cuts() != track.act(at).cuts() {
                return DVec2::ZERO;
            }
            let old = metres(track.sample(at).root - track.sample(at - 1).root).xz();
            let new = old + (moves[at] - moves[at - 1]).xz();
            DVec2::new(old.dot(new), new.perp_dot(old)) / f64::from(body.step * body.step)
        };
        let (products, mut last) = (Vec::from_iter((0..moves.len()).map(product)), 0.0);
        let turn = |at: usize| {
            let near = at.saturating_sub(reach)..moves.len().min(at + reach + 1);
            let weight = |other: usize| (reach + 1 - at.abs_diff(other)) as f64;
            let sum: DVec2 = near.map(|other| products[other] * weight(other)).sum();
            let mean = sum / ((reach + 1) * (reach + 1)) as f64;
            let angle = libm::atan2(mean.y, mean.x + 0.05);
            last = angle + TAU * ((last - angle) / TAU).round();
            last
        };
        (0..moves.len()).map(turn).collect()
    }

    /// Suits the track to a body that has become `factor` times as large. An action that travels
    /// goes that much further.
    pub fn resize(&mut self, body: &Body, factor: f32) {
        let (track, factor) = (&mut self.track, f64::from(factor));
        let mut moves = vec![DVec3::ZERO; track.samples.len()];
        for at in 1..moves.len() {
            let [from, to] = [at - 1, at].map(|step| metres(track.sample(step).root));
            let (before, act) = (track.act(at - 1), track.act(at));
            let is_carried = act.has_action()
                && before.cuts() == act.cuts()
                && body.progress(before, &act).carries
                && !body.is_seated;
            let further = if is_carried { (to - from).with_y(0.0) } else { DVec3::ZERO };
            moves[at] = moves[at - 1] + further * (factor - 1.0);
            let dolls = track.tumbles.get_mut(at).into_iter().flatten();
            for doll in dolls.filter(|own| own.prop().is_none()) {
                *doll = moved(doll, |part, old| {
                    let root = from.lerp(to, part.into());
                    (root + (old.position() - root) * factor, glam::Quat::IDENTITY, old.sway())
                });
            }
        }
        self.displace(body, &moves, &[]);
        self.mark_stale(0);
    }

    pub fn splice(&mut self, mut other: Stretch, step: usize, is_alike: bool) {
        let (track, count) = (&mut self.track, other.samples.len());
        let step = step.min(count).min(track.samples.len());
        if !is_alike {
            other.acts.iter_mut().for_each(|act| act.play_as(&Act::default()));
            other.tumbles.clear();
        }
        let (before, first) =
            (track.act(step.saturating_sub(1)), other.act(step.saturating_sub(1)));
        if !(track.acts.is_empty() && other.acts.is_empty()) {
            track.acts.resize(step, Act::default());
            track.acts.extend((step..count).map(|at| other.act(at)));
            track.acts[step..].iter_mut().for_each(|act| act.follow_on(&before, &first));
        }
        // Headings count on past whole turns, and the two may differ by some.
        let apart = [&*track, &other].map(|own| own.samples.get(step).map_or(0, |it| it.heading));
        let turns = apart[0].wrapping_sub(apart[1]).wrapping_add(1 << 15) & !0xffff;
        other.samples.iter_mut().for_each(|own| own.heading = own.heading.wrapping_add(turns));
        track.samples.splice(step.., other.samples.drain(step..));
        if !track.tilts.is_empty() {
            track.tilts.truncate(step);
            track.tilts.extend((step..count).map(|at| other.tilt(at)));
        }
        track.tumbles.resize(step, Vec::new());
        track.tumbles.extend(other.tumbles.into_iter().skip(step));
        self.origins.truncate(step.max(1));
        self.origins.resize(count, self.origins[self.origins.len() - 1]);
        self.mark_stale(step);
    }

    /// A rag-doll starts in the pose that it was struck in, so from a new gait it must fade in.
    pub fn ease_into_falls(&mut self, from: usize, step: f32) {
        // In steps, as are the times below.
        let mut began = None;
        for (at, all) in self.track.tumbles.iter_mut().enumerate() {
            let Some(doll) = all.first_mut().filter(|own| own.prop().is_none()) else {
                began = None;
                continue;
            };
            let parts = (0..doll.keys()).map(|key| key as f32 / (doll.keys() - 1).max(1) as f32);
            let mut limp =
                parts.filter(|&part| doll.at(part).is_some_and(|own| own.weight() > 0.0));
            began = limp.next().map(|part| began.unwrap_or(at as f32 + part));
            let Some(began) = began.filter(|&own| own >= from as f32) else { continue };
            if (at as f32 - began) * step < TAKEOVER {
                *doll = moved(doll, |part, old| {
                    let part = ((at as f32 + part - began) * step / TAKEOVER).clamp(0.0, 1.0);
                    let weight = old.weight().min(part * part * (3.0 - 2.0 * part));
                    (old.position(), glam::Quat::IDENTITY, Sway { weight, ..old.sway() })
                });
            }
        }
    }
}
