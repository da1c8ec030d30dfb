//! Follows one agent from frame to frame, for the faults that it has by itself.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use polloi_crowd::Actor;
use polloi_motion::State;

use crate::anatomy::Probe;
use crate::company::Stand;
use crate::figure::{Figure, Subject};
use crate::screen::Screens;
use crate::sweep::Scene;
use crate::waiting::Stay;
use crate::{Fault, Kind};

/// Pops are measured over as many frames as are nearest to one of these a second, so that the limit
/// means the same at any frame rate.
const FILM_RATE: f64 = 24.0;
/// Seconds over which turning is summed, and how many of its radii a spinner stays within.
const SPIN_TIME: f64 = 4.0;
const SPIN_ROOM: f64 = 4.0;
/// One who goes faster than this, and turns by fewer radians a second, walks on between two turns.
const STRAIGHT: [f64; 2] = [0.5, 0.6];
/// How far above its height at rest an animal's foot is still down, as a share of the animal's.
const TOUCHING: f32 = 0.01;

pub struct Watch<'a> {
    pub subject: Subject<'a>,
    /// Its last few frames since it came or was cut, oldest first.
    past: VecDeque<Figure>,
    /// How far its stillest foot went on each frame of the last second.
    slides: VecDeque<Slide>,
    /// Radians that it has turned of its own accord.
    turned: f64,
    /// That, and its place, at each of the last few looks.
    turns: VecDeque<(i32, f64, DVec3)>,
    pub stay: Stay,
}

#[derive(Clone, Copy, Default)]
struct Slide {
    metres: f32,
    pixels: f32,
}

impl<'a> Watch<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let (past, slides, turns) = Default::default();
        Self { subject, past, slides, turned: 0.0, turns, stay: Stay::default() }
    }

    /// Moves on to the next frame, and says how the agent stands if it is in the shot.
    pub fn advance(
        &mut self,
        scene: &Scene,
        actor: &Actor,
        (frame, screens): (i32, &Screens),
        mut found: impl FnMut(Fault),
    ) -> Option<Stand> {
        let gap = ((scene.fps / FILM_RATE).round() as usize).max(1);
        let oldest = if self.past.len() > 2 * gap { self.past.pop_front() } else { None };
        let spare = oldest.map(|oldest| oldest.places);
        let figure = Figure::new(&self.subject, actor, frame, spare.unwrap_or_default());
        let cuts = figure.as_ref().map(|own| own.root.cuts);
        if self.past.back().is_some_and(|last| Some(last.root.cuts) != cuts) {
            *self = Self::new(self.subject);
        }
        let now = figure?;
        let faults =
            [self.slide(scene, &now, frame, screens), self.pop(scene, &now, frame, gap, screens)];
        faults.into_iter().flatten().for_each(&mut found);
        scene.solids.touch(&self.subject, &now, frame, screens, found);
        if let Some(last) = self.past.back().filter(|_| self.turns_by_itself(actor, &now)) {
            let turn = now.root.heading - last.root.heading;
            let speed = f64::from(now.travel_since(last).length()) * scene.fps;
            if speed > STRAIGHT[0] && turn.abs() * scene.fps < STRAIGHT[1] {
                self.turns.clear();
            }
            self.turned += turn;
        }
        self.stay.advance(&now, frame);
        let stand = Stand::new(&self.subject, actor, &now, frame);
        self.past.push_back(now);
        Some(stand)
    }

    fn slide(
        &mut self,
        scene: &Scene,
        now: &Figure,
        frame: i32,
        screens: &Screens,
    ) -> Option<Fault> {
        let last = self.past.back()?;
        let (metres, joint) = self.stillest(scene, last, now)?;
        let at = now.world(now.places[joint].position);
        let (pixels, camera) = screens.pixels(at, 0.1 * self.subject.height, metres);
        let second = (scene.fps.round() as usize).max(1);
        self.slides.drain(..self.slides.len().saturating_sub(second - 1));
        self.slides.push_back(Slide { metres, pixels });

        let sum = |of: fn(&Slide) -> f32| self.slides.iter().map(of).sum::<f32>();
        let measured = sum(|own| own.metres) * (scene.fps / second as f64) as f32;
        let limit = scene.limits.slide as f32;
        // The frame that is reported must be one on which it slides.
        let share = limit / scene.fps as f32;
        (measured > limit && metres > share).then(|| {
            let ago = self.slides.iter().rev().rposition(|own| own.metres > share).unwrap_or(0);
            Fault {
                frames: [frame - 1 - ago as i32, frame],
                measured,
                limit,
                pixels: sum(|own| own.pixels),
                camera,
                joint: Some(joint),
                ..Fault::new(Kind::Slide, self.subject.agent, frame, at)
            }
        })
    }

    /// How far the stillest point of its feet went, which is 0 where none is meant to be down.
    fn stillest(&self, scene: &Scene, last: &Figure, now: &Figure) -> Option<(f32, usize)> {
        let Subject { anatomy, size, height, flies, .. } = self.subject;
        let travel = now.travel_since(last);
        let moved = |(probe, _): &(Probe, f32)| {
            ((travel + now.point(probe, size) - last.point(probe, size)).length(), probe.joint)
        };
        let feet = anatomy.feet.iter().filter(|_| !flies);
        let (metres, joint) = feet.map(moved).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let may_leap = |own: &Figure| own.root.state == State::Run || own.root.action.is_some();
        let touches = |own: &Figure, (probe, rest): &(Probe, f32)| {
            let at = own.world(own.point(probe, size)).as_vec3();
            at.y - scene.crowd.foothold(self.subject.agent, at) < rest * size + TOUCHING * height
        };
        let is_down = || match anatomy.is_biped {
            true => (0..2).any(|side| last.planted[side] && now.planted[side]),
            false => anatomy.feet.iter().any(|foot| touches(last, foot) && touches(now, foot)),
        };
        let is_off_its_feet = last.doing.is_limp
            || now.doing.is_limp
            || (may_leap(last) || may_leap(now)) && !is_down();
        Some((if is_off_its_feet { 0.0 } else { metres }, joint))
    }

    /// On the frame that is `gap` before this one.
    fn pop(
        &self,
        scene: &Scene,
        now: &Figure,
        frame: i32,
        gap: usize,
        screens: &Screens,
    ) -> Option<Fault> {
        let first = self.past.len().checked_sub(2 * gap)?;
        let (before, then) = (&self.past[first], &self.past[first + gap]);
        let bend = |of: &dyn Fn(&Figure) -> Vec3| of(before) + of(now) - 2.0 * of(then);
        let middle = bend(&|own| own.middle);
        let whole = middle + now.travel_since(then) - then.travel_since(before);
        let mut sharpest = (whole.length_squared(), None);
        for &joint in &self.subject.anatomy.body {
            let [a, b, c] = [before, then, now].map(|own| own.places[joint].position);
            let squared = (a + c - 2.0 * b - middle).length_squared();
            if squared > sharpest.0 {
                sharpest = (squared, Some(joint));
            }
        }
        let (metres, joint, rate) = (sharpest.0.sqrt(), sharpest.1, scene.fps / gap as f64);
        let is_sudden = self.subject.anatomy.is_rigid()
            || !self.subject.anatomy.is_biped && then.root.state == State::Run
            || [before, then, now].iter().any(|own| own.doing.has_impact);
        let limit = (scene.limits.pop * if is_sudden { scene.limits.impact } else { 1.0 }) as f32;
        let measured = metres * (rate * rate) as f32;
        (measured > limit).then(|| {
            let at = then.world(joint.map_or(then.middle, |joint| then.places[joint].position));
            let fault = Fault::new(Kind::Pop, self.subject.agent, frame - gap as i32, at);
            let radius = metres + 0.1 * self.subject.height;
            screens.sized(Fault { measured, limit, joint, ..fault }, radius, metres)
        })
    }

    /// False where physics or a clip turns it, and for a rigid thing, which bounces about.
    fn turns_by_itself(&self, actor: &Actor, now: &Figure) -> bool {
        let clip = now.root.action.and_then(|own| actor.character().actions.get(own.clip));
        let is_carried = clip.is_some_and(|clip| !clip.travel.is_empty());
        !(now.doing.is_down || is_carried || self.subject.anatomy.is_rigid())
    }

    /// Looks for spinning on the frame to which it last advanced.
    pub fn spin(&mut self, scene: &Scene, frame: i32, screens: &Screens) -> Option<Fault> {
        let (place, subject) = (self.past.back()?.root.position, &self.subject);
        self.turns.push_back((frame, self.turned, place));
        let room = SPIN_ROOM * f64::from(subject.radius);
        let is_stale = |&(then, _, there): &(i32, f64, DVec3)| {
            f64::from(frame - then) > SPIN_TIME * scene.fps + 0.5 || there.distance(place) > room
        };
        self.turns.drain(..self.turns.iter().rposition(is_stale).map_or(0, |at| at + 1));
        let degrees = |&(then, turned, _): &(i32, f64, DVec3)| {
            ((self.turned - turned).abs().to_degrees(), then)
        };
        let (measured, first) =
            self.turns.iter().map(degrees).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (measured > scene.limits.spin).then(|| {
            let fault = Fault {
                frames: [first, frame],
                measured: measured as f32,
                limit: scene.limits.spin as f32,
                ..Fault::new(Kind::Spin, subject.agent, frame, subject.middle(place))
            };
            screens.sized(fault, 0.5 * subject.height, 2.0 * subject.radius)
        })
    }
}
