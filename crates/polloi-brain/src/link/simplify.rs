//! Does once what need not be done at every step.

use crate::tree::{Brain, Condition, Person, Place, Value};
use crate::{Names, Node};

/// Converts units, works out arithmetic on plain numbers, and puts cheap tests before searches.
pub(super) fn brain(brain: &mut Brain, names: &Names) {
    brain.walk(&mut |node| match node {
        Node::Value(value) => {
            if let Some(number) = constant(value, names) {
                *value = Value::Number(number);
            }
        }
        Node::Condition(Condition::All(parts)) => {
            let mut keyed: Vec<_> =
                parts.drain(..).map(|mut own| (looks_at_others(&mut own), own)).collect();
            keyed.sort_by_key(|own| own.0);
            parts.extend(keyed.into_iter().map(|own| own.1));
        }
        _ => {}
    });
}

fn constant(value: &Value, names: &Names) -> Option<f32> {
    let number = |value: &Value| if let Value::Number(own) = value { Some(*own) } else { None };
    Some(match value {
        Value::Metres(metres) => (f64::from(*metres) / names.metres) as f32,
        Value::Frames(frames) => (f64::from(*frames) / names.fps) as f32,
        Value::Total(kind) => names.objects[*kind as usize].len() as f32,
        Value::Unary(function, part) => function.apply(number(part)?),
        Value::Binary(function, parts) => function.apply(number(&parts[0])?, number(&parts[1])?),
        _ => return None,
    })
}

fn looks_at_others(condition: &mut Condition) -> bool {
    let mut found = false;
    condition.walk(&mut |node| {
        found |= matches!(
            node,
            Node::Search(_)
                | Node::Place(Place::Person(Person::Them))
                | Node::Value(Value::Variable(Person::Them, _) | Value::Of(Person::Them, _))
                | Node::Condition(
                    Condition::Is(Person::Them, _) | Condition::Inside(Person::Them, _)
                )
        );
    });
    found
}
