//! What met whom in the last step, for a batch.

use super::batch::{LANES, Lanes, Pairs, View};
use crate::tree::{Cause, Impact, Kind, Object, Which};
use crate::{Collider, Collision};

impl View<'_> {
    /// The speed of each pair's hardest collision of some kind, or NaN where it had none.
    pub fn impact(&self, impact: &Impact, pairs: &Pairs) -> Lanes {
        let all = self.moment.collisions;
        if all.is_empty() {
            return [f32::NAN; LANES];
        }
        let numbers = match &impact.cause {
            Cause::Shape(Object { which: Which::Numbered(number), .. }) => {
                self.value(number, pairs)
            }
            _ => [0.0; LANES],
        };
        pairs.map(|lane| {
            let Some((agent, _)) = self.who(impact.person, pairs, lane) else { return f32::NAN };
            let is_on_bone = |own: &&Collision| {
                let part = [self.casts[agent].character, own.joint];
                impact
                    .bone
                    .as_ref()
                    .is_none_or(|name| self.program.bones[name.index].contains(&part))
            };
            let is_from_cause = |own: &&Collision| match (&impact.cause, own.by) {
                (Cause::Anything, _) | (Cause::Anybody, Collider::Agent(_)) => true,
                (Cause::Person(person), Collider::Agent(other)) => {
                    self.who(*person, pairs, lane).is_some_and(|own| own.0 == other as usize)
                }
                (Cause::Shape(object), Collider::Shape(shape)) => {
                    self.is_shape(&object.which, numbers[lane], shape)
                }
                _ => false,
            };
            let later = all[all.partition_point(|own| (own.agent as usize) < agent)..].iter();
            let own = later.take_while(|own| own.agent as usize == agent);
            let speeds = own.filter(is_on_bone).filter(is_from_cause).map(|own| own.speed.max(0.0));
            speeds.fold(f32::NAN, f32::max) / self.metres()
        })
    }

    fn is_shape(&self, which: &Which, number: f32, shape: u32) -> bool {
        match which {
            Which::Named(name) => name.index == shape as usize,
            Which::Numbered(_) => {
                self.program.objects[Kind::Shape as usize].numbered(number) == Some(shape as usize)
            }
            Which::Nearest(tag) | Which::Random(tag) => {
                self.group(Kind::Shape, tag).contains(&shape)
            }
        }
    }
}
