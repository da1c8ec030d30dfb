//! Carries out one action for a batch.
//!
//! A continuous action has the strength of its rule's truth, and those of one priority add. Any
//! other happens or does not: it needs a strength of a half, and the strongest on a channel wins.

use glam::Vec2;

use super::batch::{LANES, Lanes};
use super::channels::Key;
use super::task::{Firing, Sums, Task};
use crate::link::GAITS;
use crate::tree::{Action, Name, Output, Person, Place, Value};
use crate::{Blow, Intent, Look, NOBODY};

/// The draw that chooses among states, above those that linking numbers.
const CHOICE: u32 = 1 << 31;
/// No number that an action adds is larger, so that sums stay finite.
const LARGEST: f32 = 1e30;

/// A continuous action's strength for each lane of a batch, and its value times that.
pub(super) struct Push {
    pub truth: Lanes,
    pub value: [Lanes; 2],
}

impl Push {
    pub const NONE: Self = Self { truth: [0.0; LANES], value: [[0.0; LANES]; 2] };

    /// Gives one of the active lanes its value, unless that does not exist.
    #[inline(always)]
    pub fn set(&mut self, firing: &Firing, lane: usize, value: Vec2) {
        if !value.is_nan() {
            let at = firing.active.source(lane);
            let value = value.clamp(Vec2::splat(-LARGEST), Vec2::splat(LARGEST)) * firing.truth[at];
            (self.truth[at], self.value[0][at], self.value[1][at]) =
                (firing.truth[at], value.x, value.y);
        }
    }

    pub fn of(firing: &Firing, mut value: impl FnMut(usize) -> Vec2) -> Self {
        let mut push = Self::NONE;
        firing.active.lanes().for_each(|lane| push.set(firing, lane, value(lane)));
        push
    }

    /// Adds as much of it as is `left` to some sums.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut [Lanes], left: &Lanes) {
        for (sum, value) in sums.iter_mut().zip(&self.value) {
            (0..LANES).for_each(|lane| sum[lane] += value[lane] * left[lane]);
        }
    }
}

impl Task<'_, '_> {
    pub fn act(&mut self, output: &Output, firing: &Firing, sums: &mut Sums) {
        let (view, active) = (self.view, firing.active);
        let number = |value: &Value| view.value(value, active);
        let person = |person: Person, lane: usize| {
            let agent = view.who(person, active, lane).map(|(agent, _)| agent as u32);
            agent.filter(|&agent| agent != active.own[lane])
        };
        match &output.action {
            Action::Playback(factor) => {
                let factor = number(factor);
                let mut push =
                    Push::of(firing, |lane| Vec2::new(factor[lane].clamp(0.0, 100.0) - 1.0, 0.0));
                self.press(output, firing, &mut push, Key::Playback);
                let [slowest, fastest] = &mut sums.extremes;
                for lane in firing.batch.lanes() {
                    let factor = 1.0 + push.value[0][lane];
                    (slowest[lane], fastest[lane]) =
                        (slowest[lane].min(factor), fastest[lane].max(factor));
                }
            }
            Action::Change(name, rate) => {
                let (rate, key) = (number(rate), Key::Memory(name.index));
                let mut push = Push::of(firing, |lane| {
                    Vec2::new(finite(rate[lane] * view.moment.step as f32).unwrap_or(f32::NAN), 0.0)
                });
                let left = self.press(output, firing, &mut push, key);
                push.add_to(
                    std::slice::from_mut(&mut self.scratch.channels.get(key).change),
                    &left,
                );
            }
            Action::Add(name, amount) => {
                let (amount, key) = (number(amount), Key::Memory(name.index));
                let channel = self.scratch.channels.get(key);
                for lane in active.lanes().filter(|&lane| amount[lane].abs() < LARGEST) {
                    let at = active.source(lane);
                    let happens = firing.truth[at] * channel.left[at] >= 0.5;
                    channel.change[at] += if happens { amount[lane] } else { 0.0 };
                    if let Some(notes) = &mut self.notes {
                        notes.share(key, f32::from(u8::from(happens)), false);
                    }
                }
            }
            Action::Python(name) => {
                for lane in active.lanes().filter(|&lane| firing.truth[active.source(lane)] >= 0.5)
                {
                    view.cell(active.own[lane], name.index).set(view.moment.clock as f32);
                    self.notes.iter_mut().for_each(|notes| notes.done());
                }
            }
            Action::Set(name, value) => self.assign(name, &number(value), firing),
            Action::StartTimer(name) => {
                self.assign(name, &[view.moment.clock as f32; LANES], firing)
            }
            Action::Play(name, _, upper) => match GAITS.get(name.index) {
                Some(&(_, gait)) => self.choose(
                    Key::Gait,
                    firing,
                    |_| Some(gait),
                    |own, _, gait| own.gait = Some(gait),
                ),
                None => {
                    let action = (name.index - GAITS.len()) as u32;
                    self.choose(
                        Key::Play,
                        firing,
                        |_| Some(action),
                        |own, _, action| {
                            (own.play, own.strike, own.upper) = (Some(action), None, *upper)
                        },
                    );
                }
            },
            Action::Strike(target, damage, attack, _) => {
                let (damage, action) = (number(damage), (attack.index - GAITS.len()) as u32);
                let blow = |lane| {
                    Some(Blow {
                        target: person(*target, lane)?,
                        damage: finite(damage[lane])?,
                        action,
                    })
                };
                self.choose(Key::Play, firing, blow, |own, _, blow| {
                    (own.play, own.strike, own.upper) = (None, Some(blow), false)
                });
            }
            Action::Look(place) => {
                let (mut looks, is_agent) = ([None; LANES], matches!(place, Place::Person(_)));
                view.each_mark(place, active, |lane, _, mark| {
                    looks[lane] = Some(Look { at: mark.at, is_agent })
                });
                self.choose(
                    Key::Look,
                    firing,
                    |lane| looks[lane],
                    |own, _, look| own.look = Some(look),
                );
            }
            Action::SetPosition(place) => {
                let mut points = [None; LANES];
                view.each_mark(place, active, |lane, _, mark| points[lane] = Some(mark.at));
                self.choose(
                    Key::Position,
                    firing,
                    |lane| points[lane],
                    |own, _, at| own.position = Some(at),
                );
            }
            Action::SetHeading(degrees) => {
                let degrees = number(degrees);
                let heading = |lane: usize| finite((degrees[lane] % 360.0).to_radians());
                self.choose(Key::Heading, firing, heading, |own, _, heading| {
                    own.heading = Some(heading)
                });
            }
            Action::Drop(name) => {
                let bit = 1 << name.as_ref().map_or(0, |name| name.index);
                self.choose(Key::Drop, firing, |_| Some(()), |own, _, ()| own.drops |= bit);
                // Drops do not compete, so the next finds the channel as this one did.
                let channel = self.scratch.channels.get(Key::Drop);
                (channel.best, channel.claim) = ([0.0; LANES], [0.0; LANES]);
            }
            Action::Claim(kind, place, strength) => {
                let (strength, mut points) = (number(strength), [None; LANES]);
                view.each_mark(place, active, |lane, _, mark| points[lane] = Some(mark.at));
                let claim = |lane: usize| {
                    let whom = match place {
                        Place::Person(own) => view.who(*own, active, lane)?.0 as u32,
                        _ => NOBODY,
                    };
                    Some((finite(strength[lane])?, points[lane]?, whom))
                };
                self.choose(Key::Proxy(*kind), firing, claim, |own, _, (strength, at, whom)| {
                    own.proxies.give(*kind, strength, at, whom)
                });
            }
            Action::Dynamics(enables) => self.choose(
                Key::Dynamics,
                firing,
                |_| Some(*enables),
                |own, _, enables| own.dynamics = Some(enables),
            ),
            Action::Leave => {
                self.choose(Key::Leave, firing, |_| Some(()), |own, _, ()| own.leave = true)
            }
            Action::SetMaster(master) => {
                let master = |lane| master.map_or(Some(NOBODY), |master| person(master, lane));
                self.choose(Key::Master, firing, master, |own, _, master| {
                    own.master = Some(master)
                });
            }
            Action::Challenge(rival) => self.choose(
                Key::Pairing,
                firing,
                |lane| person(*rival, lane),
                |own, _, rival| {
                    (own.challenge, own.disengage) = (Some(rival), false);
                },
            ),
            Action::Disengage => self.choose(
                Key::Pairing,
                firing,
                |_| Some(()),
                |own, _, ()| {
                    (own.challenge, own.disengage) = (None, true);
                },
            ),
            Action::Switch(states) => self.switch(states, firing, sums),
            _ => self.steer(output, firing, sums),
        }
    }

    /// Smooths a continuous action if it asks for that, and claims its channel. Gives what was left.
    pub fn press(&mut self, output: &Output, firing: &Firing, push: &mut Push, key: Key) -> Lanes {
        if let Some(time) = &output.smooth {
            let (time, step) = (self.view.value(time, firing.batch), self.view.moment.step as f32);
            let [x, y] = &mut push.value;
            for (numbers, column) in [&mut push.truth, x, y].into_iter().zip(output.memory + 1..) {
                for lane in firing.batch.lanes() {
                    let cell = self.view.cell(firing.batch.own[lane], column);
                    // The midpoint rule, which is within a hundredth of an exponential.
                    let part = (step / (time[lane].max(0.0) + 0.5 * step)).min(1.0);
                    let next = cell.get() + (numbers[lane] - cell.get()) * part;
                    numbers[lane] =
                        if (next - numbers[lane]).abs() < 1e-4 { numbers[lane] } else { next };
                    cell.set(numbers[lane]);
                }
            }
        }
        let left = self.scratch.channels.claim(key, &push.truth);
        if let Some(notes) = &mut self.notes {
            notes.share(key, push.truth[0] * left[0], false);
        }
        left
    }

    /// Offers an action of which only one can happen. `take` gets each winner's lane in the batch.
    #[inline(always)]
    fn choose<T>(
        &mut self,
        key: Key,
        firing: &Firing,
        offer: impl Fn(usize) -> Option<T>,
        mut take: impl FnMut(&mut Intent, usize, T),
    ) {
        let channel = self.scratch.channels.get(key);
        for lane in firing.active.lanes() {
            let Some(offer) = offer(lane) else { continue };
            let at = firing.active.source(lane);
            let strength = firing.truth[at] * channel.left[at];
            let wins = strength >= 0.5 && strength > channel.best[at];
            if wins {
                (channel.best[at], channel.claim[at]) = (strength, 1.0);
                take(
                    &mut self.intents[firing.active.own[lane] as usize - self.view.first],
                    at,
                    offer,
                );
            }
            if let Some(notes) = &mut self.notes {
                notes.share(key, f32::from(u8::from(wins)), true);
            }
        }
    }

    fn assign(&mut self, name: &Name, values: &Lanes, firing: &Firing) {
        let key = Key::Memory(name.index);
        let mut assigned = self.scratch.channels.get(key).value;
        self.choose(key, firing, |lane| finite(values[lane]), |_, at, value| assigned[at] = value);
        self.scratch.channels.get(key).value = assigned;
    }

    fn switch(&mut self, states: &[(Name, Value)], firing: &Firing, sums: &mut Sums) {
        let (view, active) = (self.view, firing.active);
        let (mut chosen, mut total) = ([None; LANES], [0.0; LANES]);
        // Each takes the place of those before it by its share of the weights so far.
        for ((name, weight), draw) in states.iter().zip(CHOICE..) {
            let weight = view.value(weight, active);
            for lane in active.lanes().filter(|&lane| weight[lane] > 0.0) {
                total[lane] += weight[lane];
                if view.random(active.own[lane], draw, view.moment.clock) * total[lane]
                    <= weight[lane]
                {
                    chosen[lane] = Some(name.index as u32);
                }
            }
        }
        let offer = |lane: usize| {
            let (state, now) =
                (chosen[lane]?, view.states[active.own[lane] as usize - view.first].get());
            // A rule for every state would otherwise enter its state anew at each step.
            Some([if firing.common && state == now { NOBODY } else { state }, active.them[lane]])
        };
        self.choose(Key::Switch, firing, offer, |_, at, switch| sums.switch[at] = switch);
    }
}

fn finite(number: f32) -> Option<f32> {
    number.is_finite().then_some(number)
}
