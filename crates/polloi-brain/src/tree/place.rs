//! Whom and what a sentence is about.

use super::{Name, Span, Value};

/// An agent, as a sentence refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Person {
    /// `I`, `me`, `my`.
    Me,
    /// `they`, `them`, `their`: the one who was sensed.
    Them,
    /// `my master`.
    Master,
    /// `my opponent`.
    Opponent,
}

/// A kind of thing in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Kind {
    Spot,
    Shape,
    Bound,
    Road,
    Path,
}

/// A thing in the set.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// What it is.
    pub kind: Kind,
    /// Which one.
    pub which: Which,
    /// Its text.
    pub span: Span,
}

/// Which thing of a kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Which {
    /// `spot exit`, `spot["north gate"]`.
    Named(Name),
    /// `spot[2]`, `spot(target + 1)`.
    Numbered(Box<Value>),
    /// `the nearest spot`, `the nearest spot tagged shop`, or `road` alone.
    Nearest(Option<Name>),
    /// `a random spot`, `a random spot tagged shop`, only after `go to` and `set position`. In
    /// `go to` the agent keeps it until it has reached it, and then draws another.
    Random(Option<Name>),
}

/// Somewhere to measure to, or to go to.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// Where somebody is.
    Person(Person),
    /// A spot's centre, or the nearest part of anything else.
    Object(Object),
    /// `(x, y, z)`, in the shot's units and axes.
    Point(Box<[Value; 3]>),
    /// `my goal`, from its placement.
    Goal,
    /// `my start`.
    Start,
    /// `the enemy front`: near to the nearest enemies who are not beaten, however far off.
    EnemyFront,
}
