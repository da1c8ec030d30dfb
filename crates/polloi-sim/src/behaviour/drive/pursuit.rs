//! Which of the places that an agent heads for is the one that it finds its way to.

use polloi_brain::{Destination, Intent};
use polloi_shot::Goal;

use crate::behaviour::Behaviour;
use crate::errand::Target;
use crate::navigation::Journey;
use crate::simulation::metres;

/// The strongest of what draws an agent. Anything weaker draws it in a straight line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pursuit {
    Goal,
    Destination,
    Followed,
}

impl Pursuit {
    #[inline]
    pub fn of(intent: &Intent, has_goal: bool) -> Self {
        let spare = if has_goal { intent.spare } else { 0.0 };
        match intent.destination {
            Some(own) if own.strength >= spare => Self::Destination,
            _ if intent.followed.is_some() => Self::Followed,
            _ => Self::Goal,
        }
    }
}

#[inline]
pub(super) fn target_of(destination: &Destination, spots: &[Target]) -> Target {
    let point = || Target::given(destination.at, destination.radius);
    destination.spot.map_or_else(point, |spot| spots[spot as usize])
}

impl Behaviour<'_> {
    /// Where its rules send an agent whose goal makes the journey `own`.
    #[inline]
    pub fn journey(&self, agent: usize, own: Option<Journey>, spots: &[Target]) -> Option<Journey> {
        let (intent, body) = (&self.intents[agent], &self.bodies[agent]);
        if body.fallen || body.beaten || self.shot.placement_of(agent).seats {
            return None;
        }
        let is_sought = |own: Journey| {
            intent.destination.is_some_and(|sought| match own.goal {
                Goal::Spot(spot) => sought.spot == Some(spot),
                _ => sought.at == metres(own.target.at),
            })
        };
        match Pursuit::of(intent, own.is_some()) {
            Pursuit::Goal => own,
            Pursuit::Destination if own.is_some_and(is_sought) => own,
            Pursuit::Destination => intent.destination.map(|own| Journey {
                target: target_of(&own, spots),
                goal: own.spot.map_or(Goal::Stay, Goal::Spot),
                is_own: false,
            }),
            Pursuit::Followed => intent.followed.map(|at| Journey {
                target: Target::given(at, 0.0),
                goal: Goal::Stay,
                is_own: false,
            }),
        }
    }
}
