//! Runs one agent's rules as a step would, and keeps what came of each.

use std::cell::Cell;

use super::Minds;
use super::batch::{Pairs, View};
use super::channels::Key;
use super::task::{Scratch, Task};
use crate::program::Needs;
use crate::tree::{Action, Bearing, Condition, Output, Person, Place, Rule, Search};
use crate::{Intent, Moment, NOBODY, Node, Outcome, Sensed, Trace, Verdict};

/// What is written down as one agent's rules run.
#[derive(Default)]
pub(super) struct Notes {
    rules: Vec<Verdict>,
    /// Each action that took some of a channel: the channel, the rule, the action, and whether only
    /// one can have it.
    takers: Vec<(Key, usize, usize, bool)>,
    /// The rule and the action of each `stop` of the priority in hand.
    stops: Vec<(usize, usize)>,
}

impl Notes {
    pub fn rule(&mut self, rule: &Rule, truth: f32, them: u32) {
        self.rules.push(Verdict {
            name: rule.name.text.clone(),
            priority: rule.priority,
            when: rule.when_span,
            truth,
            them: (them != NOBODY && truth > 0.0).then_some(them as usize),
            outcomes: Vec::new(),
        });
    }

    pub fn entry(&mut self, them: u32) {
        let them = (them != NOBODY).then_some(them as usize);
        self.rules.push(Verdict {
            name: "on entry".into(),
            truth: 1.0,
            them,
            ..Verdict::default()
        });
        self.settle();
    }

    /// Says that no later action competes with those so far.
    pub fn settle(&mut self) {
        self.takers.clear();
        self.stops.clear();
    }

    /// Ends a priority, whose `stop` has this strength and so takes from its other moves.
    pub fn halt(&mut self, strength: f32) {
        let (stops, rules) = (std::mem::take(&mut self.stops), &mut self.rules);
        let share = |&(rule, action): &(usize, usize)| rules[rule].outcomes[action].share;
        let strongest = stops.iter().rev().max_by(|a, b| share(a).total_cmp(&share(b)));
        let Some(&(stop, _)) = strongest.filter(|_| strength > 0.0) else { return };
        let (name, priority) = (rules[stop].name.clone(), rules[stop].priority);
        for &(key, rule, action, _) in &self.takers {
            if key == Key::Move
                && rules[rule].priority == priority
                && !stops.contains(&(rule, action))
            {
                let outcome = &mut rules[rule].outcomes[action];
                outcome.share *= 1.0 - strength;
                outcome.yielded_to.get_or_insert_with(|| name.clone());
            }
        }
    }

    pub fn output(&mut self, output: &Output) {
        let rule = self.rules.len() - 1;
        let outcomes = &mut self.rules[rule].outcomes;
        self.stops.extend((output.action == Action::Stop).then_some((rule, outcomes.len())));
        outcomes.push(Outcome { span: output.span, ..Outcome::default() });
    }

    /// Says how much of the last action took effect.
    pub fn share(&mut self, key: Key, share: f32, exclusive: bool) {
        let rule = self.rules.len() - 1;
        let (priority, truth, action) = (
            self.rules[rule].priority,
            self.rules[rule].truth,
            self.rules[rule].outcomes.len() - 1,
        );
        // Turning and facing exclude each other.
        let rivals = |other: Key| {
            other == key || matches!((key, other), (Key::Turn, Key::Face) | (Key::Face, Key::Turn))
        };
        let mut winner = None;
        for &(_, other, own, only) in self.takers.iter().filter(|taker| rivals(taker.0)) {
            let (name, contest) = (self.rules[rule].name.clone(), exclusive && only);
            let other = &mut self.rules[other];
            if contest && share > 0.0 && other.priority == priority {
                (other.outcomes[own].share, other.outcomes[own].yielded_to) = (0.0, Some(name));
            } else if other.outcomes[own].share > 0.0 && (other.priority > priority || contest) {
                winner = winner.or(Some(other.name.clone()));
            }
        }
        let outcome = &mut self.rules[rule].outcomes[action];
        (outcome.share, outcome.yielded_to) = (share, winner.filter(|_| share < truth));
        if share > 0.0 {
            self.takers.push((key, rule, action, exclusive));
        }
    }

    /// Says that the last action, which competes with none, was done.
    pub fn done(&mut self) {
        if let Some(outcome) = self.rules.last_mut().and_then(|rule| rule.outcomes.last_mut()) {
            outcome.share = 1.0;
        }
    }

    /// Says that the last action took a second channel too.
    pub fn also(&mut self, key: Key) {
        let rule = self.rules.len() - 1;
        self.takers.push((key, rule, self.rules[rule].outcomes.len() - 1, false));
    }
}

impl Minds {
    /// What an agent's rules would do in the coming step, unless it has none or has left.
    pub fn trace(&mut self, moment: &Moment, agent: usize) -> Option<(Trace, Intent)> {
        let program = &self.program;
        let brain = program
            .brains
            .get(self.casts.get(agent)?.brain as usize)
            .filter(|_| moment.bodies[agent].present)?;
        self.nearby.rebuild(Needs { everybody: true, ..program.needs }, moment.bodies);
        let (before, state) =
            (&self.now.rows[agent * program.width..][..program.width], self.now.states[agent]);
        let (row, next) =
            (Vec::from_iter(before.iter().copied().map(Cell::new)), [Cell::new(state)]);
        let view = View {
            brain,
            ..View::new(program, &self.casts, moment, &self.nearby, &self.now, agent, (&row, &next))
        };
        let senses = view.sensed(state, agent);

        let (mut notes, mut intents, mut scratch) =
            (Notes::default(), [Intent::IDLE], Scratch::default());
        Task { view, intents: &mut intents, scratch: &mut scratch, notes: Some(&mut notes) }.run();
        let variable = |(name, column): &(String, usize)| {
            let values = [before[*column], row[*column].get()];
            let values = match scratch.shared.get(*column) {
                Some(write) => {
                    [values[0], write.set.map_or(values[1], |set| set.1) + write.change as f32]
                }
                None => values.map(|started| view.timer(started)),
            };
            (name.clone(), values)
        };
        let (name, entered) =
            (|state: u32| program.states.get(state as usize).cloned(), program.entered());
        let switched = next[0].get() != state || row[entered].get() > moment.clock as f32;
        let answers = program.answers(brain, state, before).into_iter();
        let answers = answers.map(|(sentence, number)| (sentence, [number; 2]));
        let trace = Trace {
            state: name(state),
            time_in_state: view.time_in_state(before[entered]),
            next_state: name(next[0].get()).filter(|_| switched),
            variables: brain.variables.iter().map(variable).chain(answers).collect(),
            senses,
            rules: notes.rules,
        };
        Some((trace, intents[0]))
    }
}

impl View<'_> {
    /// Those in each sense that a state's rules search, on the side that they search.
    fn sensed(&self, state: u32, agent: usize) -> Vec<(String, Vec<Sensed>)> {
        let mut searches: Vec<Search> = Vec::new();
        for &rule in &self.brain.modes[self.brain.mode(state)].rules {
            self.brain.rules[rule].clone().walk(&mut |node| {
                if let Node::Search(own) = node
                    && !searches
                        .iter()
                        .any(|other| (other.sense.index, other.side) == (own.sense.index, own.side))
                {
                    searches.push(Search { with: Condition::Always, ..own.clone() });
                }
            });
        }
        let pair = |them: u32| {
            let mut pair = Pairs::EMPTY;
            pair.push_if(true, agent as u32, them, 0);
            pair
        };
        let look = |search: Search| {
            let mut found = Vec::new();
            self.each_sensed(&search, &pair(NOBODY), |_, them, _| {
                let [distance, angle, relative_speed] =
                    [Bearing::Distance, Bearing::Angle, Bearing::Speed].map(|bearing| {
                        self.bearing(&Place::Person(Person::Them), bearing, &pair(them))[0]
                    });
                found.push(Sensed { agent: them as usize, distance, angle, relative_speed });
            });
            found.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.agent.cmp(&b.agent)));
            let who = ["", "enemies in ", "friends in "][search.side as usize];
            (format!("{who}{}", self.brain.senses[search.sense.index].name.text), found)
        };
        searches.into_iter().map(look).collect()
    }
}
