//! Makes a [`Program`] of a shot's brains.

mod calls;
mod names;
mod simplify;

use std::cmp::Reverse;

use names::{Resolver, position};

use crate::program::{Linked, Mode, Objects, Space};
use crate::tree::{BUILT_IN, Brain, Scope, Value};
use crate::{Column, Diagnostic, Labels, NOBODY, Names, Program};

pub(crate) use names::GAITS;

impl Program {
    /// Links brains that have no errors. An error comes with the index of its brain.
    pub fn link(mut brains: Vec<Brain>, names: &Names) -> Result<Self, (usize, Diagnostic)> {
        let mut program = Self {
            objects: names.objects.each_ref().map(|labels| objects(labels)),
            teams: names.teams.len(),
            space: Space { metres: names.metres as f32, z_up: names.z_up, origin: names.origin },
            fps: names.fps as f32,
            ..Self::default()
        };
        let count = brains.len();
        for (name, scope) in
            BUILT_IN.into_iter().zip([Scope::Own; 3].into_iter().chain([Scope::Setting]))
        {
            program.columns.push(Column { name: name.into(), scope, starts: vec![None; count] });
        }
        for (index, brain) in brains.iter_mut().enumerate() {
            simplify::brain(brain, names);
            program.declare(brain, index, count).map_err(|fault| (index, fault))?;
        }
        program.width = program.entered() + 1;
        for (index, brain) in brains.into_iter().enumerate() {
            let linked = program.join(brain, index, names).map_err(|fault| (index, fault))?;
            program.brains.push(linked);
        }
        Ok(program)
    }

    /// Adds a brain's variables and states to those that any brain may name.
    fn declare(&mut self, brain: &Brain, index: usize, count: usize) -> Result<(), Diagnostic> {
        for variable in brain.variables.iter().filter(|own| own.scope != Scope::Timer) {
            let (name, scope) = (&variable.name, variable.scope);
            let known = position(&name.text, self.columns.iter().map(|column| &column.name));
            let column = known.unwrap_or_else(|| {
                self.columns.push(Column {
                    name: name.text.clone(),
                    scope,
                    starts: vec![None; count],
                });
                self.columns.len() - 1
            });
            let column = &mut self.columns[column];
            if (column.scope == Scope::Shared) != (scope == Scope::Shared) {
                let message = format!("`{}` is shared in some brains and not in others", name.text);
                return Err(Diagnostic::error(
                    name.span,
                    message,
                    "`share` it in all, or rename one",
                ));
            }
            let start = match variable.start {
                [Value::Number(a), Value::Number(b)] if (a - b).is_finite() => [a.min(b), a.max(b)],
                _ => {
                    let message = format!("`{}` does not start at a number", name.text);
                    return Err(Diagnostic::error(name.span, message, "check its arithmetic"));
                }
            };
            column.starts[index] = Some(start);
        }
        for state in &brain.states {
            if position(&state.name.text, &self.states).is_none() {
                self.states.push(state.name.text.clone());
            }
        }
        self.flying.extend(brain.flying.iter().map(|&span| {
            let message = "this needs flying, which Polloi cannot simulate for those who walk";
            let help = "give their agent type `movement = \"flock\"`, or remove the sentence";
            (index, Diagnostic::error(span, message, help))
        }));
        Ok(())
    }

    fn join(
        &mut self,
        mut brain: Brain,
        index: usize,
        names: &Names,
    ) -> Result<Linked, Diagnostic> {
        let mut resolver = Resolver::new(self, &brain, index, names);
        let sites = resolver.program.find_calls((&mut brain, index), &mut resolver.memory);
        for sense in &mut brain.senses {
            sense.range.walk(&mut |node| resolver.visit(node));
            sense.spread.walk(&mut |node| resolver.visit(node));
        }
        brain.rules.iter_mut().for_each(|rule| rule.walk(&mut |node| resolver.visit(node)));
        let (common, mut rules, mut modes) = (brain.rules.len(), brain.rules, Vec::new());
        for mut state in brain.states {
            let first = resolver.memory;
            state.entry.iter_mut().for_each(|output| output.walk(&mut |node| resolver.visit(node)));
            state.rules.iter_mut().for_each(|rule| rule.walk(&mut |node| resolver.visit(node)));
            let own = rules.len()..rules.len() + state.rules.len();
            rules.extend(state.rules);
            modes.push(Mode {
                state: position(&state.name.text, &resolver.program.states)
                    .map_or(NOBODY, |at| at as u32),
                entry: state.entry,
                rules: (0..common).chain(own).collect(),
                memory: first..resolver.memory,
            });
        }
        let Resolver { variables, memory, fault, .. } = resolver;
        fault.map_or(Ok(()), Err)?;
        self.width = self.width.max(memory);

        let mut mode_of = vec![0; self.states.len()];
        modes.iter().zip(0..).for_each(|(mode, at)| mode_of[mode.state as usize] = at);
        if modes.is_empty() {
            modes.push(Mode { state: NOBODY, rules: (0..common).collect(), ..Mode::default() });
        }
        for mode in &mut modes {
            mode.rules.sort_by_key(|&rule| Reverse(rules[rule].priority));
        }
        Ok(Linked { senses: brain.senses, rules, common, modes, mode_of, variables, sites })
    }
}

fn objects(labels: &[Labels]) -> Objects {
    let mut numbers: Vec<_> = labels.iter().map(|own| own.number).zip(0..).collect();
    numbers.sort_unstable();
    Objects { numbers, groups: vec![(0..labels.len() as u32).collect()] }
}
