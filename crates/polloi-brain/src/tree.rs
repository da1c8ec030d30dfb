//! A brain as the parser leaves it. Every spelling of a sentence comes down to one form here.

/// The variables that every brain has, as the first of its [`Brain::variables`] and the first
/// columns of every program.
pub const BUILT_IN: [&str; 4] = ["hp", "mp", "energy", "sphere_range"];

/// Bytes of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The preset whose text it is, or `None` for the brain's own.
    pub preset: Option<&'static str>,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// A word that stands for something. Names are matched without regard to case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// As it was written.
    pub text: String,
    /// Where.
    pub span: Span,
    /// What linking found it to be, among things of its kind.
    pub index: usize,
}

/// One brain, with the presets that it uses merged in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brain {
    /// [`BUILT_IN`], then those that it declares, then its timers.
    pub variables: Vec<Variable>,
    /// `sphere`, then those that it declares.
    pub senses: Vec<Sense>,
    /// Those that hold in every state.
    pub rules: Vec<Rule>,
    /// An agent starts in the first.
    pub states: Vec<State>,
    /// Sentences that only a flock can carry out.
    pub flying: Vec<Span>,
}

/// A named number.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name.
    pub name: Name,
    /// Whose it is.
    pub scope: Scope,
    /// The least and the most that it starts at. They hold only numbers and arithmetic.
    pub start: [Value; 2],
    /// What it is for, from a comment on its line.
    pub help: String,
}

/// Whose a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// `setting`: each agent's own, which rules only read.
    Setting,
    /// `remember`: each agent's own.
    Own,
    /// `share`: one for every agent of every brain that names it.
    Shared,
    /// Made by `start timer`. Its name is `timer NAME`, and its `start` is not used.
    Timer,
}

/// A region around an agent in which it notices others.
#[derive(Clone, Debug, PartialEq)]
pub struct Sense {
    /// Its name.
    pub name: Name,
    /// Its outline.
    pub form: Form,
    /// A radius, or how far ahead a triangle or rectangle ends.
    pub range: Value,
    /// The whole angle of a cone or triangle, or the width of a rectangle.
    pub spread: Value,
    /// Whether walls hide what is behind them.
    pub blocked: bool,
}

/// The outline of a [`Sense`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Form {
    Circle,
    Cone,
    Triangle,
    Rectangle,
}

/// A set of rules that an agent is in or not.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Its name.
    pub name: Name,
    /// Done once on entering it, one after another. `them` is whoever the switching rule sensed.
    pub entry: Vec<Output>,
    /// Its rules and transitions, in the order written.
    pub rules: Vec<Rule>,
    /// All of its text.
    pub span: Span,
}

/// A condition and its actions. A transition is a rule named `switch to STATE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Its name.
    pub name: Name,
    /// A higher one goes first. The default is 0.
    pub priority: i32,
    /// Its condition.
    pub when: Condition,
    /// The condition's text.
    pub when_span: Span,
    /// Its actions.
    pub then: Vec<Output>,
    /// All of its text.
    pub span: Span,
}

/// One action of a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// What it does.
    pub action: Action,
    /// `smooth 0.5 s`: the time over which its strength follows the rule's.
    pub smooth: Option<Value>,
    /// Its text.
    pub span: Span,
    /// Set by linking: the first of its own numbers in an agent's memory.
    pub memory: usize,
}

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
    /// is that of its [`Scope::Timer`] variable.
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
