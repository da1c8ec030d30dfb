//! What a rule tests.

use super::{Name, Object, Person, Place, Value};

/// What is true, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `always`.
    Always,
    /// `never`.
    Never,
    /// `and`: the least. Its `them` is that of the first part that has one.
    All(Vec<Condition>),
    /// `or`: the greatest, with that part's `them`.
    Any(Vec<Condition>),
    /// `not`: 1 less the truth, with no `them`.
    Not(Box<Condition>),
    /// `<`, `>`, `from … to`, `is on left`, `it points to left`. `=` is a range with no width.
    Within(Box<Range>),
    /// `someone in my sphere with …`: the best of those sensed, who becomes `them`.
    Someone(Box<Search>),
    /// `I have a master`, `I have a goal`: whether there is such a place.
    Exists(Place),
    /// `I am beaten`, `they are in state ATTACK`, `with team red`.
    Is(Person, Quality),
    /// `I'm in bound[2]`, `I'm on road`, `I'm in path[0]`, `I'm at spot[1]`, `they are in bound pit`.
    Inside(Person, Object),
    /// `I'm on flow`: in the edge region of a road or a path.
    OnEdge(Object),
    /// `I see shape ball`, `spot exit is in my sight`: whether a place is in the named sense.
    Sees(Place, Name),
    /// `chance 30% a second`: drawn at every step. With `once`, drawn once for each stay in a state.
    Chance {
        /// From 0 to 1.
        chance: Value,
        /// Whether it is drawn once.
        once: bool,
        /// Set by linking: tells it from the brain's other draws.
        draw: u32,
    },
    /// `every 2 s`: true for one step in each period, which each agent starts at a time of its own.
    Every(Value),
}

/// A test of a number against one limit or two.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// What is tested.
    pub value: Value,
    /// The lower limit.
    pub from: Option<Limit>,
    /// The upper limit.
    pub to: Option<Limit>,
    /// Whether it is an angle or a heading between two limits, so that 90 to 270 is behind.
    pub wraps: bool,
}

/// One end of a [`Range`].
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    /// Where it is.
    pub at: Value,
    /// Whether the limit itself is within the range, if there is no fuzz.
    pub closed: bool,
    /// Truth goes from 0 to 1 between this far outside and this far inside.
    pub fuzz: Option<Value>,
}

/// A look at the others in a sense. Searches do not nest.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// The sense.
    pub sense: Name,
    /// Who is looked at.
    pub side: Side,
    /// Scored for each of them as [`Person::Them`].
    pub with: Condition,
}

/// Who a [`Search`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `someone`: anybody, the fallen included.
    Anyone,
    /// `an enemy`: one of another team, who is not beaten.
    Enemy,
    /// `a friend`: one of the same team, who is not beaten.
    Friend,
}

/// What a person can be.
#[derive(Clone, Debug, PartialEq)]
pub enum Quality {
    /// `in team red`.
    Team(Name),
    /// `of type walker`.
    Type(Name),
    /// `in state ATTACK`. For anybody but `I`, it may be a state of another brain.
    State(Name),
    /// `playing attack`, or with no name `busy`: playing any action.
    Playing(Option<Name>),
    /// `beaten`: its energy is 0 or less.
    Beaten,
    /// `fallen`: falling, or lying on the ground.
    Fallen,
    /// `limp`: physics moves it.
    Limp,
    /// `at rest`: fallen, and no longer moving.
    AtRest,
    /// `hit`: a blow landed on it in the last step.
    Hit,
    /// `engaged`: it has an opponent.
    Engaged,
    /// `an enemy`, `a friend`.
    Side(Side),
}
