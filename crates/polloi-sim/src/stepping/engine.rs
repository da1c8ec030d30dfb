//! A simulation together with its shot, so that both can change between steps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::IVec3;
use polloi_cache::{Change, Setting};
use polloi_job::Result;
use polloi_shot::{Agent, Amendment, Goal, Shot, is_in_the_world};
use polloi_steer::InstructionSet;

use crate::Simulation;

/// What a simulation borrows while its own shot is free to change.
static NO_SHOT: LazyLock<Shot> = LazyLock::new(Shot::default);
/// Seconds for which agents expect a shape that is moved at every step to keep going.
const FORESIGHT: f64 = 8.0;

pub(crate) struct Engine<'a> {
    /// With all its amendments, and what has been set of its agents.
    shot: Cow<'a, Shot>,
    /// None only while it is at work.
    idle: Option<Simulation<'static>>,
    now: i64,
    /// For each shape and each of `at` and `rotate`, the step at which it was last moved, and
    /// whether it was also moved at the one before.
    moved: BTreeMap<(usize, bool), (i64, bool)>,
}

impl<'a> Engine<'a> {
    /// A shot's simulation at the start of its preroll, for [`Self::of`].
    pub fn start(shot: &Shot, instructions: InstructionSet) -> Result<Simulation<'static>> {
        Ok(Simulation::new(shot, instructions)?.on(&NO_SHOT))
    }

    pub fn of(shot: Cow<'a, Shot>, started: Simulation<'static>) -> Self {
        let now = -i64::from(shot.timing.preroll);
        Self { shot, idle: Some(started), now, moved: BTreeMap::new() }
    }

    pub fn shot(&self) -> &Shot {
        &self.shot
    }

    /// Steps since the first frame.
    pub fn now(&self) -> i64 {
        self.now
    }

    pub fn with<T>(&mut self, work: impl FnOnce(&mut Simulation) -> T) -> T {
        let mut simulation = self.idle.take().expect("no work has panicked").on(&self.shot);
        let outcome = work(&mut simulation);
        self.idle = Some(simulation.on(&NO_SHOT));
        outcome
    }

    /// Has `step` take one step, once the simulation has caught up with the changes.
    pub fn advance(&mut self, step: impl FnOnce(&mut Simulation) -> Result<()>) -> Result<()> {
        let going = self.moved.iter().filter(|(_, own)| **own == (self.now, true));
        let going: Vec<_> = going.map(|(key, _)| *key).collect();
        let seconds = self.shot.timing.step;
        for &key in &going {
            let keys = self.keys(key);
            if let [.., (_, from), (time, to)] = keys[..] {
                keys.push((time + FORESIGHT, to + (to - from) * (FORESIGHT / seconds)));
            }
        }
        let outcome = self.with(|simulation| {
            simulation.refit();
            step(simulation)
        });
        for key in going {
            self.keys(key).pop();
        }
        self.now += 1;
        outcome
    }

    fn keys(&mut self, (shape, is_turn): (usize, bool)) -> &mut Vec<(f64, glam::DVec3)> {
        let shape = &mut self.shot.to_mut().shapes[shape];
        if is_turn { &mut shape.rotate.0 } else { &mut shape.at.0 }
    }

    /// False, with nothing changed, if the change does not fit the shot.
    #[must_use]
    pub fn apply(&mut self, change: &Change) -> bool {
        match change {
            Change::Amend(amendment) => self.amend(amendment),
            Change::Set { setting, agents, numbers } => {
                let fits = self.fits(*setting, agents, numbers);
                if fits {
                    self.set(*setting, agents, numbers);
                }
                fits
            }
        }
    }

    /// Sets what is known to fit.
    pub fn set(&mut self, setting: Setting, agents: &[u32], numbers: &[i32]) {
        self.set_in_shot(setting, agents, numbers);
        self.with(|simulation| simulation.set(setting, agents, numbers));
    }

    fn amend(&mut self, amendment: &Amendment) -> bool {
        let was_fixed = match *amendment {
            Amendment::Move { shape, .. } => {
                self.shot.shapes.get(shape).is_some_and(|own| own.avoid && own.is_fixed())
            }
            _ => false,
        };
        if !self.shot.to_mut().amend(self.now, amendment) {
            return false;
        }
        match *amendment {
            Amendment::Join { .. } => self.with(|simulation| simulation.grow()),
            Amendment::Cuts => self.with(|simulation| simulation.count_cuts()),
            Amendment::Move { shape, at, rotate } => {
                for (is_turn, _) in
                    [(false, at), (true, rotate)].iter().filter(|own| own.1.is_some())
                {
                    let (last, goes_on) =
                        self.moved.entry((shape, *is_turn)).or_insert((i64::MIN, false));
                    if *last != self.now {
                        (*last, *goes_on) = (self.now, *last == self.now - 1);
                    }
                }
                if was_fixed {
                    self.with(|simulation| simulation.unfix());
                }
            }
        }
        true
    }

    fn fits(&self, setting: Setting, agents: &[u32], numbers: &[i32]) -> bool {
        let shot = &*self.shot;
        let are_within = |range: std::ops::Range<f32>| {
            numbers.iter().all(|&bits| range.contains(&f32::from_bits(bits as u32)))
        };
        numbers.len() == agents.len() * setting.width()
            && agents.iter().all(|&agent| (agent as usize) < shot.agents.len())
            && match setting {
                Setting::Position | Setting::Goal | Setting::Stand => {
                    numbers.chunks_exact(3).map(IVec3::from_slice).all(is_in_the_world)
                }
                Setting::Spot => numbers.iter().all(|&spot| (spot as usize) < shot.spots.len()),
                Setting::Speed => are_within(0.0..100.0),
                Setting::Radius => are_within(1e-3..100.0),
                Setting::Variable(column) => column < shot.behaviour.variables.len(),
                Setting::Heading | Setting::Answer(_) | Setting::Removal => true,
            }
    }

    fn set_in_shot(&mut self, setting: Setting, agents: &[u32], numbers: &[i32]) {
        fn each(shot: &mut Shot, agents: &[u32], mut set: impl FnMut(&mut Agent, usize)) {
            agents
                .iter()
                .enumerate()
                .for_each(|(at, &own)| set(&mut shot.agents[own as usize], at));
        }
        let point = |at: usize| IVec3::from_slice(&numbers[3 * at..]);
        let number = |at: usize| f32::from_bits(numbers[at] as u32);
        let shot = self.shot.to_mut();
        match setting {
            Setting::Position => return each(shot, agents, |own, at| own.position = point(at)),
            Setting::Speed => return each(shot, agents, |own, at| own.speed = number(at)),
            Setting::Radius => return each(shot, agents, |own, at| own.radius = number(at)),
            Setting::Goal => each(shot, agents, |own, at| own.goal = Goal::Point(point(at))),
            Setting::Spot => {
                each(shot, agents, |own, at| own.goal = Goal::Spot(numbers[at] as u32))
            }
            Setting::Stand => {
                each(shot, agents, |own, at| (own.goal, own.position) = (Goal::Stay, point(at)));
            }
            _ => return,
        }
        // One who is given a goal no longer chooses among the spots with a tag.
        if !shot.traffic.choosers.is_empty() {
            let mut given = agents.to_vec();
            given.sort_unstable();
            shot.traffic.choosers.retain(|own| given.binary_search(&own[0]).is_err());
        }
    }
}
