//! What a rule does.

use super::{Name, Object, Person, Place, Value};

/// A direction from the way that an agent faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Way {
    Forward,
    Backward,
    Left,
    Right,
}

/// What a rule does. A speed that is left out is the agent's pace.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// `move FORWARD as speed 2`.
    Move(Way, Option<Value>),
    /// `stop`.
    Stop,
    /// `rotate to LEFT as speed 120`, with the left positive.
    Turn(Value),
    /// Up if it is true, and else down, at a speed or else at its pace.
    Climb(bool, Option<Value>),
    /// Degrees a second by which it raises its nose.
    Pitch(Value),
    /// `turn towards spot[0] as speed 90`, `turn to heading 0`: by this angle, no faster than the
    /// speed, which is 120 if it is left out.
    TurnBy(Angle, Option<Value>),
    /// `face them`: whichever way it moves.
    Face(Place),
    /// `go to spot exit as speed 2`.
    GoTo(Place, Option<Value>),
    /// `go to spot exit by frame 100`.
    ArriveBy(Place, Value),
    /// `follow my master at 2 m as speed 3`: the gap, then the speed.
    Follow(Place, Option<Value>, Option<Value>),
    /// `follow road[0] backwards as speed 2`: a road or a path, and whether against its flow.
    FollowCourse(Object, bool, Option<Value>),
    /// `keep 1 m from my opponent`: closing in or backing off.
    Keep(Place, Value),
    /// `flee from shape ball as speed 4`.
    Flee(Place, Option<Value>),
    /// `play action:attack, upper`: an action or a group, its tags, and whether `on my upper body`.
    Play(Name, Vec<Name>, bool),
    /// `look at them`: with the head.
    Look(Place),
    /// `change all actions playback speed 0.5`.
    Playback(Value),
    /// `set hp value 11`.
    Set(Name, Value),
    /// `change hp as speed -5`.
    Change(Name, Value),
    /// `python:reset()`: calls a function of the shot's script, once the step is over.
    Python(Name),
    /// `add 1 to score`, `subtract 1 from score`.
    Add(Name, Value),
    /// `start timer NAME`, named as in [`Value::Timer`].
    StartTimer(Name),
    /// `set position to spot[0]`.
    SetPosition(Place),
    /// `set heading to 90`.
    SetHeading(Value),
    /// `drop sword`, or with `None`, `drop my props`.
    Drop(Option<Name>),
    /// `show aggression`, `take priority at spot door`, `protect my master with strength 2`: a proxy,
    /// the place or the person that it is about, and its strength.
    Claim(Proxy, Place, Value),
    /// `enable dynamics`, or else `disable dynamics`.
    Dynamics(bool),
    /// `leave the shot`.
    Leave,
    /// `make them my master`, or with `None`, `forget my master`.
    SetMaster(Option<Person>),
    /// `challenge them`: the two become opponents if neither has one.
    Challenge(Person),
    /// `leave my opponent`.
    Disengage,
    /// `strike my opponent for 20 with lower`: plays the action `attack` with those tags, and takes
    /// that energy if the blow lands.
    Strike(Person, Value, Name, Vec<Name>),
    /// `switch to ATTACK`, `switch to REST 30% or ROAM 70%`: states, each with its weight.
    Switch(Vec<(Name, Value)>),
}

/// A kind of ground that an agent claims beyond its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Proxy {
    Aggression,
    Priority,
    Authority,
    Protection,
}

impl Proxy {
    /// In order.
    pub const ALL: [Self; 4] =
        [Self::Aggression, Self::Priority, Self::Authority, Self::Protection];

    /// The name of its setting.
    pub fn name(self) -> &'static str {
        ["aggression", "priority", "authority", "protection"][self as usize]
    }
}

/// What [`Action::TurnBy`] turns to.
#[derive(Clone, Debug, PartialEq)]
pub enum Angle {
    /// `towards` a place.
    Towards(Place),
    /// `away from` a place.
    Away(Place),
    /// `to heading`.
    Heading(Value),
}
