//! The tags by which a rule asks for a clip.

use super::parser::{Parse, Parser, is_grammar};
use crate::tree::Name;

impl Parser<'_> {
    /// Reads any tags: `upper right`, `, upper, right` or `with upper and right`.
    pub(super) fn tags(&mut self) -> Parse<Vec<Name>> {
        let mut tags = Vec::new();
        if !self.sees("with my|the? upper body") && self.eat("with") {
            tags.push(self.name("a tag")?);
        }
        loop {
            // These also join actions, so what follows one is a tag only if it stands alone.
            let joint = self.matches(0, if tags.is_empty() { "," } else { ",? and?" }).unwrap_or(0);
            let next = self.peek(joint + 1);
            let is_alone = next.ends_line() || next.word() == "," || is_grammar(next.word());
            if !self.starts_name(joint) || joint > 0 && !is_alone || self.starts_action(joint) {
                return Ok(tags);
            }
            self.at += joint;
            tags.push(self.name("a tag")?);
        }
    }

    /// Whether the token so far `ahead` is a verb, whatever follows it.
    fn starts_action(&mut self, ahead: usize) -> bool {
        let (mark, word) = (self.mark(), self.span_of(self.at + ahead));
        // These read tags of their own, and so would have each of a long line read many times.
        if self.matches(ahead, "play|strike|attack|hit").is_some() {
            return true;
        }
        self.at += ahead;
        let is_verb = self.action().err().is_none_or(|fault| fault.span != word);
        self.rewind(mark);
        is_verb
    }
}
