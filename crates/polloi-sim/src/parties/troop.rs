//! A formation that holds its ranks along its leader's trail.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::{Vec2, Vec3Swizzles};
use polloi_motion::facing;
use polloi_shot::{Goal, Shot, Troop};
use polloi_steer::Walker;
use rayon::prelude::*;

use super::room::{Room, fit};
use super::trail::{Mark, TAPER, Trail, turned};
use super::{Everybody, HASTE, Wish, is_under_way, left_of};
use crate::errand::{Target, pace_when_facing};
use crate::simulation::metres;

/// Metres along the trail that one who is out of its place looks.
const LOOK: f32 = 1.5;
/// The share of the way to its place that a member makes up in a second.
const PULL: f32 = 1.0;
/// One is in step within this of its place, in metres.
const IN_STEP: f32 = 0.8;
/// The leader slows as its followers lag by more than the first of these on average, in metres,
/// and is at its [`SLOWEST`] by the second.
const LAG: [f32; 2] = [0.15, 1.5];
/// It never stops for them, or it would bar a gate. This is a share of its pace.
const SLOWEST: f32 = 0.3;
/// The share of its pace at which the leader goes through the tightest wheel.
const WHEELING: f32 = 0.7;
/// Where ranks are squeezed, one hangs back by this for each metre that it is pressed inwards.
const YIELD: f32 = 0.6;
/// The share of the distance between two ranks that one who is late keeps from the next.
const CLOSED_UP: f32 = 0.9;
/// Metres that a body keeps from a wall.
const BERTH: f32 = 0.2;
/// One who is out of its place looks so many ranks each way for somebody to change with.
const RANKS: usize = 2;

pub(super) struct March {
    leader: usize,
    /// As (left, along) from the leader, from the front rank back.
    places: Vec<Vec2>,
    /// For each place, the next one forward in its file.
    in_front: Vec<Option<usize>>,
    /// The most that any place is to the left, and the least.
    edges: [f32; 2],
    /// About how many are in a rank.
    files: usize,
    /// Of the largest.
    radius: f32,

    /// Who has each place.
    holders: Vec<Holder>,
    trail: Trail,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Holder {
    agent: u32,
    /// Where it is, as (left, along) on the trail.
    at: Vec2,
}

impl March {
    pub fn new(shot: &Shot, troop: &Troop) -> Self {
        let (leader, ahead) = (troop.leader as usize, Vec2::from(libm::sincosf(troop.heading)));
        let start = metres(shot.agents[leader].position).xz();
        let holder = |agent: u32| {
            let offset = metres(shot.agents[agent as usize].position).xz() - start;
            Holder { agent, at: Vec2::new(offset.dot(left_of(ahead)), offset.dot(ahead)) }
        };
        let followers = troop.members.clone().filter(|&agent| agent != troop.leader);
        let holders = Vec::from_iter(followers.map(holder));
        let places = Vec::from_iter(holders.iter().map(|own| own.at));
        let (low, high) = places
            .iter()
            .fold((Vec2::ZERO, Vec2::ZERO), |(low, high), &at| (low.min(at), high.max(at)));
        let radius = troop.members.clone().map(|it| shot.agents[it as usize].radius);
        let (radius, size) = (radius.fold(0.0, f32::max), high - low);
        let files = (places.len() as f32 * (size.x + 1.0) / (size.y + 1.0)).sqrt() as usize + 1;
        let in_front = (0..places.len()).map(|index| {
            let before = (index.saturating_sub(RANKS * files)..index).rev();
            let offset = |other: usize| places[other] - places[index];
            let mut in_file = before.filter(|&it| offset(it).y > 2.0 * radius);
            in_file.find(|&other| offset(other).x.abs() < 2.0 * radius)
        });
        let in_front = in_front.collect();
        let end = Mark { at: start, ahead, room: [2.0 * size.x + radius + BERTH; 2] };
        // There is enough for all to be strung out in one file.
        let trail = Trail::new(end, 20.0 - low.y + places.len() as f32);
        Self { leader, places, in_front, edges: [high.x, low.x], files, radius, holders, trail }
    }

    fn width(&self) -> f32 {
        self.edges[0] - self.edges[1]
    }

    /// The radius of its tightest wheel, in which the inner file marks time.
    fn wheel(&self) -> f32 {
        1.2 * self.edges[0].max(-self.edges[1]).max(0.5)
    }

    /// Metres that it looks for walls.
    pub fn reach(&self) -> f32 {
        (self.width() + 1.0) / TAPER
    }

    fn fit(&self, room: [f32; 2]) -> [f32; 2] {
        fit(self.edges, room, self.radius + BERTH)
    }

    /// The point at which a file crosses a rank that is some way along the trail.
    fn point(&self, left: f32, along: f32) -> Vec2 {
        let mark = self.trail.at(along);
        let [scale, shift] = self.fit(mark.room);
        mark.aside(left * scale + shift)
    }

    /// As (left, along), the holder of a `place` who was so far `along`. At the hub of a wheel its
    /// file goes nowhere, so that it keeps up by standing.
    fn locate(&self, point: Vec2, along: f32, place: Vec2) -> Vec2 {
        let found = self.trail.locate(point, along);
        let is_hub = |along: f32| {
            let stride = self.point(place.x, along + 0.5) - self.point(place.x, along);
            stride.dot(self.trail.at(along).ahead) < 0.15
        };
        let has_slipped = found.y < place.y - 0.1 && is_hub(found.y);
        if has_slipped { found.with_y(place.y.min(found.y.max(along) + 0.3)) } else { found }
    }

    /// A place as the room where its holder is makes it, and the share of its width that is left.
    fn squeezed(&self, index: usize) -> (Vec2, f32) {
        let (place, mark) = (self.places[index], self.trail.at(self.holders[index].at.y));
        let [scale, shift] = self.fit(mark.room);
        let pressed = (place.x - self.edges[0].midpoint(self.edges[1])).abs() * (1.0 - scale);
        (Vec2::new(place.x * scale + shift, place.y - YIELD * pressed), scale)
    }

    /// For the leader and those who follow it.
    pub fn wishes(
        &mut self,
        (everybody, walkers): (Everybody, &[Walker]),
        room: &Room,
    ) -> Vec<(usize, Wish)> {
        let (own, feet) = (&walkers[self.leader], everybody.feet(self.leader));
        let leads =
            own.radius > 0.0 && !everybody.behaviour.is_some_and(|it| it.is_down(self.leader));
        let most = 2.0 * self.width() + self.radius + BERTH;
        let (way, straight) = match is_under_way(own) {
            true => (own.direction, everybody.straight(self.leader, own)),
            false => (self.trail.at(0.0).ahead, 0.0),
        };
        let sides = room.beside((self.leader, feet), way, straight, [most, TAPER]);
        let grown = if leads { self.trail.extend(feet.xz(), sides, self.wheel()) } else { 0.0 };
        let mut holders = std::mem::take(&mut self.holders);
        (&mut holders, &self.places).into_par_iter().with_min_len(256).for_each(|(it, &place)| {
            it.at = self.locate(everybody.feet(it.agent as usize).xz(), it.at.y - grown, place);
        });
        self.holders = holders;
        let is_willing = |agent: usize| everybody.is_willing(agent, &walkers[agent]);
        self.change_places(is_willing);

        let (mut count, mut lag, mut pace) = (0.0, 0.0, f32::MAX);
        for (index, holder) in self.holders.iter().enumerate() {
            if is_willing(holder.agent as usize) {
                // No one straggler holds up the rest.
                let own = (self.squeezed(index).0.y - holder.at.y).min(2.0 * LAG[1]);
                (count, lag) = (count + 1.0, lag + own);
                pace = pace.min(everybody.pace(holder.agent as usize));
            }
        }
        if count == 0.0 {
            return Vec::new();
        }
        let lead = (leads && is_under_way(own)).then(|| {
            let share = ((LAG[1] - lag / count) / (LAG[1] - LAG[0])).clamp(SLOWEST, 1.0);
            self.lead((everybody, own), (room, sides), [pace, share])
        });
        let ahead = self.trail.at(0.0).ahead;
        let wanted = lead.map_or(0.0, |it| it.velocity.length());
        let speed = if leads { wanted.midpoint(own.velocity.dot(ahead).max(0.0)) } else { 0.0 };
        let follow = |index: usize| {
            let (agent, at) = (self.holders[index].agent as usize, self.holders[index].at);
            let goal = everybody.agents[agent].goal;
            let is_due = || {
                let exit = Target::of(&everybody.agents[agent], everybody.spots);
                exit.is_exit && walkers[agent].goal_distance < exit.radius + LOOK + self.wheel()
            };
            let wish = match goal {
                _ if !is_willing(agent) || is_due() => None,
                _ if leads || goal == Goal::Stay => {
                    self.follow(index, [speed, 0.0], (everybody, walkers), room)
                }
                // With nobody in front, they march to the end of the trail and then break ranks.
                _ if at.y < -LOOK => {
                    self.follow(index, [pace, lag / count], (everybody, walkers), room)
                }
                _ => None,
            };
            Some((agent, wish?))
        };
        let followers =
            (0..self.holders.len()).into_par_iter().with_min_len(128).filter_map(follow);
        let mut wishes: Vec<_> = followers.collect();
        wishes.extend(lead.map(|wish| (self.leader, wish)));
        wishes
    }

    /// The leader keeps its ranks off the walls, and turns no faster than they can wheel. It
    /// takes a `share` of their `pace`, or of its own if that is less.
    fn lead(
        &self,
        (everybody, own): (Everybody, &Walker),
        (room, sides): (&Room, [f32; 2]),
        [pace, share]: [f32; 2],
    ) -> Wish {
        let ([scale, shift], feet) = (self.fit(sides), everybody.feet(self.leader));
        let (ahead, radius) = (self.trail.at(0.0).ahead, (self.wheel() * scale).max(0.5));
        let wanted = own.direction + left_of(own.direction) * (0.5 * shift).clamp(-0.8, 0.8);
        // Steering lags, so it is asked for the direction of a metre on.
        let most = 1.0 / radius;
        let (way, sharpness) = (turned(ahead, wanted, most), ahead.angle_to(wanted).abs() / most);
        let share = share * (1.0 - (1.0 - WHEELING) * sharpness.min(1.0));
        let has_room = own.goal_distance > 2.0 * radius + 1.0
            && room.is_clear(feet, feet.xz() + way * (radius + 1.0));
        let is_steered = has_room && everybody.is_willing(self.leader, own);
        let way = if is_steered { way } else { own.direction };
        // Its own speed allows for a turn on the spot, which a wheel replaces.
        let faces = facing(everybody.samples[self.leader].heading);
        let [before, now] = [own.direction, way].map(|it| pace_when_facing(1.0, faces, it));
        let speed = (own.speed * now / before).min(everybody.pace(self.leader).max(own.speed));
        Wish {
            velocity: way * (speed.min(pace) * share),
            walks: true,
            is_in_step: false,
            aim: is_steered.then_some(way * (radius + 1.0)),
        }
    }

    /// `speed` is that of the ranks along the trail, which are `lag` behind their places. None for
    /// one who has lost sight of the trail, and has a goal of its own to find the way to.
    fn follow(
        &self,
        index: usize,
        [speed, lag]: [f32; 2],
        (everybody, walkers): (Everybody, &[Walker]),
        room: &Room,
    ) -> Option<Wish> {
        let (Holder { agent, at }, left) = (self.holders[index], self.places[index].x);
        let (agent, (place, scale)) = (agent as usize, self.squeezed(index));
        let (feet, behind) = (everybody.feet(agent), place.y - lag - at.y);
        let along = at.y + behind.clamp(-LOOK, LOOK);
        let (target, top) = (self.point(left, along), HASTE * everybody.pace(agent));
        // Its file is read half a second on, by when steering has followed.
        let soon = at.y + 0.5 * speed;
        let stride = self.point(left, soon + 0.5) - self.point(left, soon - 0.5);
        let (ahead, miss) = (self.trail.at(at.y).ahead, target - feet.xz());
        let mut velocity = stride.clamp_length_max(2.0) * speed + miss * PULL;
        if speed > 0.1 && behind > -2.0 * LOOK {
            // One who is early lets its rank come up.
            velocity -= ahead * velocity.dot(ahead).min(0.0);
        }
        // One who is late queues in its file, and does not crowd the gate.
        if let Some(next) = self.in_front[index].filter(|_| behind > IN_STEP) {
            let (other, gap) = (self.holders[next].agent as usize, self.holders[next].at - at);
            if gap.y > 0.0 && everybody.is_willing(other, &walkers[other]) {
                let spare = gap.y - CLOSED_UP * (self.places[next].y - self.places[index].y);
                let most = (walkers[other].velocity.length() + PULL * spare).max(0.0);
                velocity = velocity.clamp_length_max(most);
            }
        }
        let is_clear = room.is_clear(feet, feet.xz() + velocity.clamp_length_max(1.0));
        if !is_clear {
            let middles = [LOOK, 0.5, 0.0, -LOOK].map(|on| self.trail.at(at.y + on).at);
            match middles.into_iter().find(|&middle| room.is_clear(feet, middle)) {
                Some(to) => velocity = (to - feet.xz()).normalize_or_zero() * velocity.length(),
                None if everybody.agents[agent].goal != Goal::Stay => return None,
                None => {}
            }
        }
        let walks = velocity.dot(ahead) > 0.5 * velocity.length() || miss.length() > IN_STEP;
        let wish = Wish::towards(velocity.clamp_length_max(top), walks, &everybody.samples[agent]);
        Some(Wish { is_in_step: is_clear && scale > 0.9 && miss.length() < IN_STEP, ..wish })
    }

    /// Two change places where that saves them crossing, as after a gate.
    fn change_places(&mut self, is_willing: impl Fn(usize) -> bool) {
        for index in 0..self.holders.len() {
            let (own, place) = (self.holders[index], self.places[index]);
            if !is_willing(own.agent as usize) || own.at.distance(place) < 2.0 * self.radius {
                continue;
            }
            let span = RANKS * self.files;
            let others = index.saturating_sub(span)..self.holders.len().min(index + span + 1);
            // Half of what the change takes off the sum of their squared distances.
            let gain =
                |other: usize| (own.at - self.holders[other].at).dot(self.places[other] - place);
            let best = others
                .filter(|&other| gain(other) > self.radius * self.radius)
                .filter(|&other| is_willing(self.holders[other].agent as usize))
                .max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
            self.holders.swap(index, best.unwrap_or(index));
        }
    }

    pub fn state(&self) -> [&[u8]; 3] {
        let [marks, past] = self.trail.state();
        [cast_slice(&self.holders), marks, past]
    }

    pub fn state_mut(&mut self) -> [&mut [u8]; 3] {
        let [marks, past] = self.trail.state_mut();
        [cast_slice_mut(&mut self.holders), marks, past]
    }
}
