//! The actions that move and turn an agent.

use glam::Vec2;

use super::actions::Push;
use super::batch::{LANES, Lanes, Pairs, View, angle, wrapped};
use super::channels::Key;
use super::places::Mark;
use super::seeking::timely_speed;
use super::task::{Firing, Sums, Task};
use crate::Body;
use crate::tree::{Action, Angle, Output, Value, Way};

/// No rule moves anybody faster, in metres a second, or turns it faster, in degrees a second.
pub(super) const FASTEST: f32 = 100.0;
const FASTEST_TURN: f32 = 3600.0;
/// Degrees a second of `turn towards`, unless it says, and for each degree still to go.
const TURN_SPEED: f32 = 120.0;
const TURN_GAIN: f32 = 4.0;

impl View<'_> {
    /// In metres a second. With none, each agent's pace.
    pub fn speed(&self, speed: &Option<Value>, pairs: &Pairs) -> Lanes {
        match speed {
            Some(speed) => self.length(speed, pairs).map(|speed| speed.clamp(-FASTEST, FASTEST)),
            None => pairs.map(|lane| self.body(pairs, lane).pace),
        }
    }

    /// Degrees to the left.
    fn angle_to(&self, target: &Angle, pairs: &Pairs) -> Lanes {
        let mut angles = [f32::NAN; LANES];
        match target {
            Angle::Towards(place) | Angle::Away(place) => {
                let sign = if matches!(target, Angle::Away(_)) { -1.0 } else { 1.0 };
                self.each_mark(place, pairs, |lane, own, mark| {
                    angles[lane] = angle(own.ahead, mark.direction(own) * sign)
                });
            }
            Angle::Heading(heading) => {
                let heading = self.value(heading, pairs);
                angles = pairs.map(|lane| {
                    wrapped(heading[lane] - angle(Vec2::Y, self.body(pairs, lane).ahead))
                });
            }
        }
        angles
    }
}

impl Task<'_, '_> {
    pub fn steer(&mut self, output: &Output, firing: &Firing, sums: &mut Sums) {
        let (view, active, mut push) = (self.view, firing.active, Push::NONE);
        let rate =
            |degrees: f32| Vec2::new(degrees.clamp(-FASTEST_TURN, FASTEST_TURN).to_radians(), 0.0);
        match &output.action {
            Action::Stop => {
                push = Push::of(firing, |_| Vec2::ZERO);
                self.press(output, firing, &mut push, Key::Move);
                sums.halt.iter_mut().zip(push.truth).for_each(|(halt, own)| *halt = halt.max(own));
            }
            Action::Move(way, speed) => {
                let speed = view.speed(speed, active);
                let way = match way {
                    Way::Forward => Vec2::Y,
                    Way::Backward => Vec2::NEG_Y,
                    Way::Left => Vec2::X,
                    Way::Right => Vec2::NEG_X,
                };
                self.stride(output, firing, Push::of(firing, |lane| way * speed[lane]), sums);
            }
            Action::Turn(speed) => {
                let speed = view.value(speed, active);
                self.turn(output, firing, Push::of(firing, |lane| rate(speed[lane])), sums);
            }
            Action::Climb(up, speed) => {
                let (speed, sign) = (view.speed(speed, active), if *up { 1.0 } else { -1.0 });
                push = Push::of(firing, |lane| Vec2::X * (speed[lane] * sign));
                let left = self.press(output, firing, &mut push, Key::Climb);
                push.add_to(&mut sums.upwards[..1], &left);
            }
            Action::Pitch(speed) => {
                let speed = view.value(speed, active);
                push = Push::of(firing, |lane| rate(speed[lane]));
                let left = self.press(output, firing, &mut push, Key::Pitch);
                push.add_to(&mut sums.upwards[1..], &left);
            }
            Action::TurnBy(target, speed) => {
                let most =
                    speed.as_ref().map_or([TURN_SPEED; LANES], |speed| view.value(speed, active));
                let angles = view.angle_to(target, active);
                let push = Push::of(firing, |lane| {
                    let (wanted, most) = (TURN_GAIN * angles[lane], most[lane].abs());
                    rate(if most.is_nan() { most } else { wanted.clamp(-most, most) })
                });
                self.turn(output, firing, push, sums);
            }
            Action::Face(place) => {
                view.each_mark(place, active, |lane, own, mark| {
                    push.set(firing, lane, mark.direction(own))
                });
                let left = self.press(output, firing, &mut push, Key::Face);
                self.scratch.channels.claim(Key::Turn, &push.truth);
                push.add_to(&mut sums.face, &left);
            }
            Action::GoTo(place, speed) => {
                let speed = view.speed(speed, active);
                self.go(output, firing, place, |lane, _, _| speed[lane], sums);
            }
            Action::ArriveBy(place, frame) => {
                let frame = view.value(frame, active);
                let speed = |lane: usize, own: &Body, mark: &Mark| {
                    let time = (frame[lane] - view.moment.frame as f32) / view.program.fps;
                    timely_speed(own, mark, time)
                };
                self.go(output, firing, place, speed, sums);
            }
            Action::Follow(place, gap, speed) => {
                self.follow(output, firing, place, [gap, speed], sums);
            }
            Action::Keep(place, gap) => self.keep(output, firing, place, gap, sums),
            Action::Flee(place, speed) => self.flee(output, firing, place, speed, sums),
            Action::FollowCourse(object, backwards, speed) => {
                self.follow_course(output, firing, (object, *backwards), speed, sums);
            }
            _ => unreachable!("`act` does the rest"),
        }
    }

    /// Ends a priority. Its `stop` takes away its other moves, and leaves the sums from `above` it.
    pub fn halt(&mut self, batch: &Pairs, above: &[[Lanes; 2]; 3], sums: &mut Sums) {
        let halt = std::mem::replace(&mut sums.halt, [0.0; LANES]);
        let going = std::mem::replace(&mut sums.going, [false; LANES]);
        for lane in batch.lanes().filter(|&lane| halt[lane] > 0.0) {
            let left = 1.0 - halt[lane];
            for (sum, above) in sums
                .own
                .iter_mut()
                .chain(&mut sums.seek)
                .chain(&mut sums.upwards)
                .zip(above.as_flattened())
            {
                sum[lane] = above[lane] + (sum[lane] - above[lane]) * left;
            }
            let held = &mut self.intent(batch.own[lane]).destination;
            if going[lane] {
                *held = held.filter(|_| left > 0.0);
                held.iter_mut().for_each(|held| held.strength *= left);
            }
        }
    }

    fn stride(&mut self, output: &Output, firing: &Firing, mut push: Push, sums: &mut Sums) {
        let left = self.press(output, firing, &mut push, Key::Move);
        push.add_to(&mut sums.own, &left);
    }

    fn turn(&mut self, output: &Output, firing: &Firing, mut push: Push, sums: &mut Sums) {
        let left = self.press(output, firing, &mut push, Key::Turn);
        self.scratch.channels.claim(Key::Face, &push.truth);
        push.add_to(std::slice::from_mut(&mut sums.turn), &left);
    }
}
