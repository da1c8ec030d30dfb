//! The numbers in a sentence.

use super::{Kind, Name, Object, Person, Place, Search, Side};

/// A number. One that does not exist, such as the distance to no master, makes tests false and
/// actions idle.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `2`, `50%`, `90 degrees`, `1.5 s`.
    Number(f32),
    /// `2 m`, `30 cm`, `5 km/h`: in metres, or metres a second. Linking makes it a number.
    Metres(f32),
    /// `12 frames`. Linking makes it a number of seconds.
    Frames(f32),
    /// `score`, `my hp`, `their energy`. For anybody but `I`, it may be another brain's.
    Variable(Person, Name),
    /// `timer NAME`: seconds since it was started, or a billion if it never was. The name's text
    /// is that of its [`super::Scope::Timer`] variable.
    Timer(Name),
    /// `attribute alarm`: a keyed number of the shot.
    Attribute(Name),
    /// `my speed`, `their heading`.
    Of(Person, Measure),
    /// `distance`, `angle to spot[0]`, `relative speedX`.
    To(Place, Bearing),
    /// `direction of road[0]`, `my offset from road`, `width of path[1]`.
    Along(Object, Course),
    /// `my impact speed`: that of the hardest collision of the last step, if there was one.
    Impact(Box<Impact>),
    /// `the frame`.
    Frame,
    /// `the time`: seconds since the first frame.
    Time,
    /// `number of people in my sphere with …`: the sum of their truths.
    Count(Box<Search>),
    /// `number of spots`.
    Total(Kind),
    /// `enemies left`, `friends left`, `people left`: those in the shot who are not beaten.
    Left(Side),
    /// `random(a, b)`, drawn at every step. The number is set by linking, as a chance's is.
    Random(Box<[Value; 2]>, u32),
    /// `python:luck()`: what a function of the shot's script returned for the agent.
    Python(Name),
    /// `-x`, `abs(x)`.
    Unary(Unary, Box<Value>),
    /// `a + b`, `min(a, b)`.
    Binary(Binary, Box<[Value; 2]>),
}

/// The collisions that a sentence asks about.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    /// Whose body was met.
    pub person: Person,
    /// Which part of it. With none, any.
    pub bone: Option<Name>,
    /// What met it.
    pub cause: Cause,
}

/// What an [`Impact`] is from.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// `anything`.
    Anything,
    /// `shape bar`. [`Which::Nearest`] is any shape, or any with its tag.
    Shape(Object),
    /// `someone`.
    Anybody,
    /// `my opponent`.
    Person(Person),
}

/// An axis of the shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A number about one person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// `speed`: how fast it is going.
    Speed,
    /// `pace`: the speed that it prefers.
    Pace,
    /// `heading`, from -180 to 180.
    Heading,
    /// `radius`.
    Radius,
    /// `number`: in the shot, from 0.
    Number,
    /// `time in state`.
    TimeInState,
    /// `position in X`.
    Position(Axis),
    /// `velocity of translation in X`.
    Velocity(Axis),
}

/// A number about a place, as seen by the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    /// `distance`, over the ground.
    Distance,
    /// `angle`, from -180 to 180, with the left positive.
    Angle,
    /// `relative heading`: the way that a person faces, from the agent's own.
    Heading,
    /// `relative speed`: the length of its velocity less the agent's.
    Speed,
    /// `relative speedX`: one part of that.
    Velocity(Axis),
    /// `closing speed`: how fast the distance shrinks.
    Closing,
    /// How far it is above the agent.
    Height,
    /// Degrees above the level.
    Elevation,
}

/// A number about a road or a path, where the agent is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// The angle of its flow, with the left positive.
    Direction,
    /// How far the agent is to the left of its middle.
    Offset,
    /// Its width.
    Width,
    /// Degrees by which it rises.
    Slope,
}

/// A function of one number. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Unary {
    Negate,
    Abs,
    Sign,
    Floor,
    Round,
    Sqrt,
    Sin,
    Cos,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
}
