//! A rag-doll or a free body, as it is between two steps.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::joints::Link;
use crate::{Bounds, Build, HEAVY, Id, Mover, Place, TOP_SPEED};

/// A free body or a doll sleeps once no part has moved this far, in metres, in [`DROWSE`] seconds.
const STILL: [f32; 2] = [0.015, 0.035];
const DROWSE: f32 = 0.35;
/// A doll that is still but does not lie may be about to topple, and waits this many times as long.
const POISED: f32 = 4.0;
/// A lying doll slower than this loses its speed at this rate, since flesh does not roll as capsules do.
const SLUMP: (f32, f32) = (0.5, 15.0);
/// A smaller kick, in metres a second, is less than friction takes from a lying doll in a step.
const NUDGE: f32 = 0.08;

/// How a part moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity {
    /// Of its origin.
    pub linear: Vec3,
    /// About the world's axes, in radians a second.
    pub angular: Vec3,
}

impl Velocity {
    /// What takes it from one place to another in some seconds.
    pub fn between(from: Place, to: Place, seconds: f32) -> Self {
        let turn = to.rotation * from.rotation.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let (linear, angular) = (to.position - from.position, turn.to_scaled_axis());
        Self { linear: linear / seconds, angular: angular / seconds }
    }

    /// That of the point at an offset from its origin, on the world's axes.
    pub fn at(self, offset: Vec3) -> Vec3 {
        self.linear + self.angular.cross(offset)
    }
}

/// What a doll tries to do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Muscles {
    /// Each part's place in the world, in the pose that it tries to hold.
    pub target: Vec<Place>,
    /// How firmly joints hold the target's angles: 0 is limp, and 1 is braced.
    pub tone: f32,
    /// How firmly the first part is held at the target's own place, from 0 to 1. At 1 the doll keeps
    /// its feet and comes back from a light blow, and a hard one still throws it.
    pub balance: f32,
    /// How fast the target's first part moves.
    pub velocity: Vec3,
}

/// Why a body was frozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    /// Its place or its velocity stopped being a number.
    NotANumber,
    /// It fell off the set, or went further or faster than anything should.
    FlewOff,
}

/// A rag-doll or a free body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub(crate) id: Id,
    pub(crate) build: Build,
    pub(crate) links: Vec<Link>,
    pub(crate) pose: Vec<Place>,
    pub(crate) velocities: Vec<Velocity>,
    pub(crate) muscles: Muscles,
    pub(crate) bounds: Bounds,
    /// Pairs of its own parts, and others, that it started inside of. It passes through them until
    /// it is clear of them.
    pub(crate) tangled: Vec<[usize; 2]>,
    pub(crate) inside: Vec<Id>,
    /// Whether it has yet to take a step.
    pub(crate) is_new: bool,
    pub(crate) fault: Option<Fault>,
    /// The pose that it has stayed near, and for how many seconds.
    resting: (Vec<Place>, f32),
}

impl Body {
    pub(crate) fn new(id: Id, mut build: Build, pose: &[Place], velocities: &[Velocity]) -> Self {
        let count = build.parts.len();
        assert!(count > 0 && pose.len() == count, "a body has parts, and a place for each");
        // The solver cannot hold a part that is very much lighter than the rest.
        let lightest = (build.mass() / 200.0).max(1e-4);
        build.parts.iter_mut().for_each(|part| part.mass = part.mass.max(lightest));
        let is_sound = pose.iter().all(|place| place.is_finite());
        let sound = |&place: &Place| match place.is_finite() {
            true => Place { rotation: place.rotation.normalize(), ..place },
            false => Place::default(),
        };
        let pose: Vec<Place> = pose.iter().map(sound).collect();
        let mut velocities = velocities.to_vec();
        velocities.resize(count, Velocity::default());
        let mut body = Self {
            id,
            links: Link::all(&build, &pose),
            build,
            resting: (pose.clone(), 0.0),
            pose,
            velocities,
            muscles: Muscles::default(),
            bounds: Bounds::default(),
            tangled: Vec::new(),
            inside: Vec::new(),
            is_new: true,
            fault: (!is_sound).then_some(Fault::NotANumber),
        };
        body.measure();
        body
    }

    /// Whose it is.
    pub fn id(&self) -> Id {
        self.id
    }

    /// What it is made of.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Each part's place in the world. The joints are exactly together.
    pub fn pose(&self) -> &[Place] {
        &self.pose
    }

    /// For each part.
    pub fn velocities(&self) -> &[Velocity] {
        &self.velocities
    }

    /// What holds it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it has come to rest, or is frozen. Its pose then stays the same to the bit.
    pub fn is_asleep(&self) -> bool {
        self.resting.1 >= DROWSE || self.fault.is_some()
    }

    /// Why it is frozen for good, in its last sound pose, if it is.
    pub fn fault(&self) -> Option<Fault> {
        self.fault
    }

    /// That of its fastest point, in metres a second.
    pub fn speed(&self) -> f32 {
        let speeds = self.velocities.iter().zip(&self.pose).zip(&self.links);
        let speeds = speeds.map(|((velocity, place), link)| {
            velocity.at(place.rotation * link.centre).length()
                + velocity.angular.length() * link.radius
        });
        speeds.fold(0.0, f32::max)
    }

    /// Its parts, as they would go on for some seconds if they met nothing.
    pub fn movers(&self, seconds: f32) -> impl Iterator<Item = Mover> {
        self.build.parts.iter().enumerate().map(move |(index, part)| {
            let (from, velocity) = (self.pose[index], self.velocities[index]);
            let turn = glam::Quat::from_scaled_axis(velocity.angular * seconds);
            let position = from.position + velocity.linear * seconds;
            let to = Place { position, rotation: (turn * from.rotation).normalize() };
            Mover::new(self.id, index, part.solid.clone(), [from, to])
        })
    }

    /// What it tries to do from now on. It starts limp. This does not wake it.
    pub fn muscles_mut(&mut self) -> &mut Muscles {
        &mut self.muscles
    }

    /// Moves a part's joint some share of the way to another point of its parent's space.
    pub fn ease_joint(&mut self, part: usize, anchor: Vec3, share: f32) {
        self.links[part].anchor = self.links[part].anchor.lerp(anchor, share);
    }

    /// Adds to each part's velocity what a function gives for its centre and that point's velocity.
    /// A sleeping doll sleeps through what friction would hold.
    pub fn kick(&mut self, change: impl Fn(Vec3, Vec3) -> Vec3) {
        let least = if self.is_asleep() && self.build.is_doll() { NUDGE } else { 0.0 };
        let changes: Vec<Vec3> = (0..self.pose.len())
            .map(|part| {
                let offset = self.pose[part].rotation * self.links[part].centre;
                change(self.pose[part].position + offset, self.velocities[part].at(offset))
            })
            .collect();
        if self.fault.is_some() || changes.iter().all(|change| change.length() <= least) {
            return;
        }
        self.wake();
        self.velocities.iter_mut().zip(changes).for_each(|(own, change)| own.linear += change);
    }

    /// Gives one part an impulse, in newton seconds.
    pub fn push(&mut self, part: usize, impulse: Vec3) {
        if self.fault.is_none() {
            self.wake();
            self.velocities[part].linear += impulse / self.build.parts[part].mass;
        }
    }

    /// Has it take steps again, unless it is frozen.
    pub fn wake(&mut self) {
        if self.resting.1 >= DROWSE {
            self.resting.1 = 0.0;
        }
    }

    /// Whether it goes through a mover. One who stands never yields, and would stop a boulder dead.
    pub(crate) fn ignores(&self, mover: Id) -> bool {
        let is_heavy = !self.build.is_doll() && self.build.mass() > HEAVY;
        is_heavy && matches!(mover, Id::Agent(_)) || self.inside.contains(&mover)
    }

    pub(crate) fn is_ball(&self) -> bool {
        !self.build.is_doll() && self.build.parts[0].solid.shape.as_ball().is_some()
    }

    pub(crate) fn freeze(&mut self, fault: Fault) {
        self.fault = Some(fault);
        self.velocities.fill(Velocity::default());
    }

    /// All that it may reach in some seconds.
    pub(crate) fn reach(&self, seconds: f32) -> Bounds {
        let top = if self.build.is_doll() { TOP_SPEED } else { f32::MAX };
        self.bounds.grown(self.speed().min(top) * seconds + 0.03)
    }

    pub(crate) fn measure(&mut self) {
        let parts = self.build.parts.iter().zip(&self.pose);
        let bounds = parts.map(|(part, &place)| part.solid.bounds(place));
        self.bounds = bounds.reduce(Bounds::with).unwrap_or_default();
    }

    /// Notes that some seconds have passed, and falls asleep if it has been still for long enough.
    pub(crate) fn drowse(&mut self, seconds: f32) {
        let (is_doll, first) = (self.build.is_doll(), &self.links[0]);
        let lies = self.pose[0].point(first.centre).y - self.bounds.low.y < 2.5 * first.radius;
        if is_doll && lies && self.velocities[0].linear.y > -0.1 && self.speed() < SLUMP.0 {
            let kept = 1.0 / (1.0 + SLUMP.1 * seconds);
            for Velocity { linear, angular } in &mut self.velocities {
                (*linear, *angular) = (*linear * kept, *angular * kept);
            }
        }
        let mut parts = self.pose.iter().zip(&self.resting.0).zip(&self.links);
        let has_moved = parts.any(|((now, &then), link)| {
            let moved = Velocity::between(then, *now, 1.0);
            moved.at(then.rotation * link.centre).length() + moved.angular.length() * link.radius
                > STILL[usize::from(is_doll)]
        });
        if has_moved || self.build.floats || self.muscles.balance > 0.0 {
            self.resting.0.clone_from(&self.pose);
            self.resting.1 = 0.0;
            return;
        }
        self.resting.1 += if is_doll && !lies { seconds / POISED } else { seconds };
        if self.is_asleep() {
            self.velocities.fill(Velocity::default());
        }
    }
}
