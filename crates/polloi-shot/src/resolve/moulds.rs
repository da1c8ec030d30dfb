//! The settings that a shot keeps for agents who are added while it runs.

use crate::settings::{ShotSettings, Span};
use crate::{Mould, Role, Shot};

/// `roles` are those of each placement and then of each agent type. One that is missing has no
/// mould, and in a shot with no behaviour the others are `Some(None)`.
pub(super) fn resolve(
    settings: &ShotSettings,
    shot: &Shot,
    roles: impl Iterator<Item = Option<Option<Role>>>,
) -> Vec<Mould> {
    let span = |Span(least, most): Span| [least as f32, most as f32];
    let of_type = |agent_type: usize| {
        let own = &settings.agent_type[agent_type];
        let (name, speed, radius) = (own.name.clone(), span(own.speed), span(own.radius));
        Mould { name, agent_type, role: None, color: None, speed, radius }
    };
    let placements = settings.placement.iter().zip(&shot.placements).map(|(own, placement)| {
        let usual = of_type(placement.agent_type);
        Mould {
            name: placement.name.clone(),
            color: placement.color,
            speed: own.speed.map_or(usual.speed, span),
            radius: own.radius.map_or(usual.radius, span),
            ..usual
        }
    });
    let all = placements.chain((0..shot.agent_types.len()).map(of_type));
    all.zip(roles).filter_map(|(own, role)| Some(Mould { role: role?, ..own })).collect()
}
