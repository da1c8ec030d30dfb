//! What those who fly or swim find round them in a step, and what each makes of it.

use glam::{Vec2, Vec3};
use polloi_brain::Intent;
use polloi_motion::{Sample, State, facing};
use polloi_shot::Goal;
use rayon::prelude::*;

use super::contact::Contacts;
use super::tree::{Boxed, Least, Tree};
use super::wish::Flyer;
use super::{Aim, Body, Flight, Kind, Nature, Plan, Scene, Sky, turning};
use crate::dynamics::Loose;
use crate::simulation::metres;

impl Boxed for Body {
    #[inline]
    fn corners(&self) -> [Vec3; 2] {
        [self.at, self.at + Vec3::Y * self.height]
    }
}

impl Body {
    #[inline(always)]
    fn offset_from(&self, other: &Self) -> Vec3 {
        let offset = self.at - other.at;
        offset.with_y(offset.y - offset.y.max(0.0).min(other.height))
    }

    /// The unit way from another's middle or axis to it, and the distance.
    #[inline]
    pub(super) fn away_from(&self, other: &Self) -> (Vec3, f32) {
        let offset = self.offset_from(other);
        let distance = offset.length();
        if distance > 1e-5 {
            return (offset / distance, distance);
        }
        let way = facing((self.agent ^ other.agent).wrapping_mul(40_503) as i32);
        (Vec3::new(way.x, 0.0, way.y) * if self.agent < other.agent { 1.0 } else { -1.0 }, 0.0)
    }

    /// Its share of keeping clear of another, by their bulk. A walker takes none.
    #[inline]
    pub(super) fn share_against(&self, other: &Self) -> f32 {
        let [own, theirs] = [self.radius, other.radius].map(|radius| radius * radius * radius);
        if other.height > 0.0 { 1.0 } else { theirs / (own + theirs) }
    }
}

impl Sky<'_> {
    /// The nearest others of an agent type within reach, by their squared distance.
    #[inline]
    pub(super) fn nearest<const MOST: usize>(
        &self,
        kind: usize,
        own: &Body,
        reach: f32,
    ) -> Least<u32, MOST> {
        let mut found = Least::default();
        self.kinds[kind].tree.search(own.at, reach, |other, reach| {
            let squared = own.offset_from(other).length_squared();
            if squared < *reach && other.agent != own.agent {
                *reach = found.offer(squared, other.agent).unwrap_or(*reach);
            }
        });
        found
    }

    /// Puts the set as it is at a time, and sorts the bodies of those who are present.
    pub(super) fn survey(&mut self, time: f64, loose: &[Loose], samples: &[Sample]) {
        let shot = self.shot;
        self.barriers.move_to(time + shot.timing.step, loose);
        self.currents.move_to(time);
        let aim = |(spot, number): (&polloi_shot::Spot, u32)| Aim {
            at: spot.at.at(time).as_vec3(),
            radius: spot.radius.at(time) as f32,
            exit: (spot.remove && shot.traffic.is_open(number, time)).then_some(number),
        };
        self.spots = shot.spots.iter().zip(0..).map(aim).collect();
        let mut kinds = vec![Vec::new(); shot.agent_types.len()];
        for (agent, _) in samples.iter().enumerate().filter(|own| own.1.state() != State::Absent) {
            kinds[shot.placement_of(agent).agent_type].push(self.bodies[agent]);
        }
        let kind = |all: Vec<Body>| Kind {
            radius: all.iter().map(|own| own.radius).fold(0.0, f32::max),
            speed: all.iter().map(|own| own.velocity.length_squared()).fold(0.0, f32::max).sqrt(),
            tree: Tree::new(all),
        };
        self.kinds = kinds.into_par_iter().map(kind).collect();
    }

    /// Turns one agent, and gives its plan and the travel that it would like.
    pub(super) fn plan(
        &self,
        scene: Scene,
        (agent, nature): (usize, Nature),
        ahead: Vec2,
        flight: &mut Flight,
    ) -> Option<(Plan, Vec3)> {
        let (body, own, rules) = (&self.bodies[agent], &scene.agents[agent], scene.behaviour);
        let (manner, before) = (self.shot.flocking_of(agent)?, *flight);
        let intent = rules.map_or(&Intent::IDLE, |rules| rules.intent(agent));
        let goal = match own.goal {
            Goal::Stay => None,
            Goal::Point(at) => Some(Aim { at: metres(at), radius: 0.0, exit: None }),
            Goal::Spot(spot) => Some(self.spots[spot as usize]),
        };
        // Sines of unrelated periods, from the headings' quick approximation.
        let wave =
            |seconds: f64| facing(((scene.time + nature.whim) * 65536.0 / seconds) as i64 as i32).x;
        let flyer = Flyer {
            sky: self,
            body,
            flight: &before,
            manner,
            intent,
            kind: self.shot.placement_of(agent).agent_type,
            ahead,
            nose: turning::nose(ahead, before.pitch),
            pace: own.speed * intent.playback,
            goal,
            station: self.barriers.station(manner.inside, body.at),
            whim: Vec2::new(0.6 * wave(7.3) + 0.4 * wave(2.9), wave(5.1)),
            avoids: self.shot.behaviour.role_of(agent).is_none_or(|role| role.avoid),
            is_down: rules.is_some_and(|rules| rules.is_down(agent)),
        };
        let mut contacts = Contacts::default();
        let wish = flyer.wish(&mut contacts);
        let travel = (flight.follow(&flyer, &wish) + flyer.drift()) * self.step;
        let (ball, reach) = ((body.at, body.radius), 2.0 * travel.length() + body.radius);
        self.barriers.enclosing((manner.inside, flyer.station), ball, |side| {
            // One who is well outside swims back, and is not snatched in.
            if side.gap < reach && side.gap > -0.5 * body.radius - side.advance.max(0.0) * self.step
            {
                contacts.add(side);
            }
        });
        self.barriers.within(ball, reach, |barrier| contacts.add(barrier));
        let sought = intent.destination.and_then(|own| own.spot).map(|at| self.spots[at as usize]);
        let exit = [sought, goal].into_iter().flatten().find(|aim| aim.exit.is_some());
        Some((
            Plan { flies: true, is_cautious: false, contacts, exit: exit.map(|aim| (aim, false)) },
            contacts.in_front(travel),
        ))
    }
}
