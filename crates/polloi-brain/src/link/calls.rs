//! Finds the `python:` sentences of a brain, and gives each a number in an agent's memory.

use crate::program::Site;
use crate::tree::{Action, Brain, Name, Value};
use crate::{Function, Node, Program};

/// Gathers one brain's sites.
struct Finder<'a> {
    functions: &'a mut Vec<Function>,
    brain: usize,
    /// The next free place in a row.
    memory: &'a mut usize,
    sites: Vec<Site>,
}

impl Program {
    /// `memory` is the next free place in a row. It must be before those that entering a state clears.
    pub(super) fn find_calls(
        &mut self,
        (brain, index): (&mut Brain, usize),
        memory: &mut usize,
    ) -> Vec<Site> {
        let mut finder =
            Finder { functions: &mut self.functions, brain: index, memory, sites: Vec::new() };
        for sense in &mut brain.senses {
            let owner = format!("sense `{}`", sense.name.text);
            sense.range.walk(&mut |node| finder.visit(node, &owner, None));
            sense.spread.walk(&mut |node| finder.visit(node, &owner, None));
        }
        for rule in &mut brain.rules {
            let owner = format!("rule `{}`", rule.name.text);
            rule.walk(&mut |node| finder.visit(node, &owner, None));
        }
        for (mode, state) in brain.states.iter_mut().enumerate() {
            // Who will enter a state is not known before the step, so this is asked in every state.
            let owner = format!("`on entry` of `{}`", state.name.text);
            for output in &mut state.entry {
                output.walk(&mut |node| finder.visit(node, &owner, None));
            }
            for rule in &mut state.rules {
                let owner = format!("rule `{}`", rule.name.text);
                rule.walk(&mut |node| finder.visit(node, &owner, Some(mode)));
            }
        }
        finder.sites
    }
}

impl Finder<'_> {
    fn visit(&mut self, node: Node, owner: &str, mode: Option<usize>) {
        match node {
            Node::Value(Value::Python(name)) => self.add(name, false, owner, mode),
            Node::Output(output) => {
                if let Action::Python(name) = &mut output.action {
                    self.add(name, true, owner, mode);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, name: &mut Name, acts: bool, owner: &str, mode: Option<usize>) {
        let known = self.functions.iter().position(|own| own.name == name.text && own.acts == acts);
        let function = known.unwrap_or_else(|| {
            let (name, span) = (name.text.clone(), name.span);
            self.functions.push(Function { name, acts, brain: self.brain, span });
            self.functions.len() - 1
        });
        // All that read a function share its answer. Each action notes when it was done.
        let shared = self.sites.iter().find(|site| !acts && site.function == function);
        name.index = shared.map_or(*self.memory, |site| site.place);
        *self.memory += usize::from(shared.is_none());
        self.sites.push(Site { function, place: name.index, mode, owner: owner.into() });
    }
}
