//! The statements that set and connect attributes.

use super::{Outcome, Reader};
use crate::ascii::graph::{Input, Set, index};
use crate::ascii::syntax::{Arguments, Operands, Words};

impl<'a> Reader<'a> {
    pub fn set(&mut self, words: Words<'a>) -> Outcome {
        let mut operands = Operands(words);
        let target = operands.next().ok_or("`setAttr` names no attribute")?.0.trim_matches('"');
        let (name, plug) =
            target.split_once('.').ok_or_else(|| format!("`{target}` is not an attribute"))?;
        let node = match name {
            "" => self.current.ok_or("`setAttr` comes before any node")?,
            name => self.node(name)?,
        };
        let set = Set { plug: self.range(plug), values: self.range(operands.0.0) };
        if operands.next().is_some() {
            self.has_values = true;
            self.graph.nodes[node].sets.push(set);
        }
        Ok(())
    }

    pub fn connect(&mut self, words: Words, is_made: bool) -> Outcome {
        let arguments = Arguments::new(words, |flag| matches!(flag, "l" | "lock" | "rd"));
        let plugs: Vec<_> = arguments.operands.iter().map(|plug| plug.split_once('.')).collect();
        let [Some((from, from_plug)), Some((to, plug))] = plugs[..] else {
            return Err("a connection needs two attributes".into());
        };
        let mut end = |name: &str| match name {
            "" => self.current.ok_or_else(|| "a connection names no node".to_owned()),
            name => self.node(name),
        };
        let (from, to) = (end(from)?, end(to)?);
        let inputs = &mut self.graph.nodes[to].inputs;
        let appends = arguments.has(["na", "nextAvailable"]) && !plug.ends_with(']');
        if !is_made {
            inputs.retain(|input| {
                let is_there = input.plug == plug || (appends && input.plug.starts_with(plug));
                !(is_there && input.from == from)
            });
            return Ok(());
        }
        let mut plug = plug.to_owned();
        if appends {
            let free = self.free.entry((to, plug.clone())).or_default();
            plug = format!("{plug}[{free}]");
            *free = free.saturating_add(1);
        } else if let Some((array, element)) = plug.split_once('[').zip(index(&plug)) {
            let free = self.free.entry((to, array.0.into())).or_default();
            *free = element.saturating_add(1).max(*free);
        }
        inputs.push(Input { plug, from, from_plug: from_plug.into() });
        Ok(())
    }
}
