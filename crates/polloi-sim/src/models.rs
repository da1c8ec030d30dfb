//! Gives each agent its type's model, and has fields carry those who are particles.

use glam::{Vec2, Vec3Swizzles};
use polloi_motion::Sample;
use polloi_shot::settings::Movement;
use polloi_shot::{Currents, Goal, Manner, Shot};
use polloi_steer::{Models, Movement as Steered, Particles, SocialForce, Walker};
use rayon::prelude::*;

use crate::behaviour::Behaviour;
use crate::simulation::{TASK, metres};

/// One who does not walk is never steered, and counts as a pedestrian.
fn model(manner: &Manner) -> Steered {
    match manner.movement {
        Movement::Pedestrian | Movement::Flock => Steered::Pedestrian,
        Movement::Orca => Steered::Orca { reciprocal: manner.reciprocal },
        Movement::SocialForce => Steered::Plain(Box::new(SocialForce)),
        Movement::Particles => Steered::Plain(Box::new(Particles)),
    }
}

pub(crate) fn models(shot: &Shot) -> Models {
    let mut all: Vec<_> = shot.manners.iter().map(model).collect();
    if all.iter().all(|own| matches!(own, Steered::Pedestrian)) && shot.parties.troops.is_empty() {
        return Models::default();
    }
    all.resize_with(shot.agent_types.len(), || Steered::Pedestrian);
    all.push(Steered::Orca { reciprocal: true });
    Models::new(all, (0..shot.agents.len()).map(|it| number(shot, it, false)).collect())
}

/// An agent's index into those. A pedestrian who `is_in_step` in its ranks does not slow for
/// those in front, and only avoids collisions.
pub(crate) fn number(shot: &Shot, agent: usize, is_in_step: bool) -> u32 {
    let marches = is_in_step && shot.manner_of(agent).movement == Movement::Pedestrian;
    if marches { shot.agent_types.len() as u32 } else { shot.placement_of(agent).agent_type as u32 }
}

/// The fields of a shot that has particles.
pub(crate) fn currents(shot: &Shot) -> Option<Currents<'_>> {
    let has_particles = shot.manners.iter().any(|own| own.movement == Movement::Particles);
    has_particles.then(|| Currents::new(&shot.fields))
}

/// Adds the fields' velocity over the ground to what each particle wants.
pub(crate) fn carry(
    shot: &Shot,
    currents: &Currents,
    (samples, behaviour): (&[Sample], Option<&mut Behaviour>),
    walkers: &mut [Walker],
) {
    let is_carried = |agent: usize| shot.manner_of(agent).movement == Movement::Particles;
    let rules = behaviour.as_deref();
    walkers.par_iter_mut().enumerate().with_min_len(TASK).for_each(|(agent, walker)| {
        if walker.radius == 0.0
            || !is_carried(agent)
            || rules.is_some_and(|own| !own.is_free(agent) && !own.is_heedless(agent))
        {
            return;
        }
        // With nowhere to go it stays wherever it is left, and does not walk back to its place.
        let has_will = shot.agents[agent].goal != Goal::Stay
            || rules.is_some_and(|own| own.is_moved_by_rules(agent));
        let own = if has_will { walker.wanted() } else { Vec2::ZERO };
        let wanted = own + currents.velocity(metres(samples[agent].root)).xz();
        walker.want(wanted, wanted.length() > 0.1);
        walker.top_speed = walker.top_speed.max(wanted.length()).max(walker.velocity.length());
    });
    if let Some(behaviour) = behaviour {
        behaviour.carry_heedless(walkers, is_carried);
    }
}
