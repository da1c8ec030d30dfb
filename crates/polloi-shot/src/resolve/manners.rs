//! The agent types' models and proxies, and the fields that carry particles.

use glam::DVec3;
use polloi_job::{Result, one_of};

use super::perceived::check_curve;
use super::shapes::transform;
use super::{Assets, Keys, distinct, within_reach};
use crate::settings::{AgentTypeSettings, FieldKind, FieldSettings, Movement, ShotSettings};
use crate::{Keyed, Manner, Timing, VectorField};

/// Each agent type's manner, or none if all are plain.
pub(super) fn manners(settings: &ShotSettings) -> Result<Vec<Manner>> {
    let all = settings.agent_type.iter().map(|own| manner(own, settings));
    let all = all.collect::<Result<Vec<_>>>()?;
    Ok(if all.iter().all(|own| *own == Manner::PLAIN) { Vec::new() } else { all })
}

fn manner(own: &AgentTypeSettings, shot: &ShotSettings) -> Result<Manner> {
    if own.source.has("reciprocal") && own.movement != Movement::Orca {
        let error = own.source.of("reciprocal").error("`reciprocal` is a setting of ORCA");
        return Err(error.help("add `movement = \"orca\"`, or remove it"));
    }
    if own.source.has("streams") && own.movement != Movement::Pedestrian {
        let error = own.source.of("streams").error("`streams` is a setting of pedestrians");
        return Err(error.help("remove it, or write `movement = \"pedestrian\"`"));
    }
    let contested = match &own.priority_at {
        Some(word) => spots_called(word, own, shot)?,
        None if own.priority > 0.0 => {
            let error = own.source.of("priority").error("`priority` needs a place to apply at");
            return Err(error.help("give `priority_at` the name or a tag of a spot"));
        }
        None => Vec::new(),
    };
    Ok(Manner {
        movement: own.movement,
        reciprocal: own.reciprocal,
        streams: own.streams as f32,
        proxies: [own.aggression, own.priority, own.authority, own.protection].map(|s| s as f32),
        contested,
        rank: own.rank,
    })
}

fn spots_called(word: &str, own: &AgentTypeSettings, shot: &ShotSettings) -> Result<Vec<u32>> {
    let words = |index: &u32| {
        let spot = &shot.spot[*index as usize];
        std::iter::once(&spot.name).chain(&spot.tags).map(String::as_str)
    };
    let all = 0..shot.spot.len() as u32;
    let found = Vec::from_iter(all.clone().filter(|spot| words(spot).any(|own| own == word)));
    if !found.is_empty() {
        return Ok(found);
    }
    let known = Vec::from_iter(all.flat_map(|spot| words(&spot)));
    let help = if known.is_empty() {
        format!("add one with `name = {word:?}`")
    } else {
        one_of(word, &known)
    };
    let message = format!("there is no `[[spot]]` named or tagged `{word}`");
    Err(own.source.of("priority_at").error(message).help(help))
}

pub(super) fn fields(
    settings: &ShotSettings,
    timing: Timing,
    origin: DVec3,
    assets: &mut dyn Assets,
) -> Result<Vec<VectorField>> {
    let all = settings.field.iter().zip(1..).map(|(own, number)| {
        let (section, space) = (FieldSettings::section(), settings.space());
        field(own, number, &Keys::new(section, &own.source, &own.keys, space, timing)?, origin)
    });
    let all = all.collect::<Result<Vec<_>>>()?;
    let named = all.iter().zip(&settings.field);
    distinct("field", named.map(|(field, own)| (field.name.as_str(), &own.source)))?;
    if let Some(first) = settings.field.first()
        && !settings.agent_type.iter().any(|own| own.movement.is_carried())
    {
        let warning = first.source.place.error("no agent type is carried by fields");
        assets.warn(warning.help("give one `movement = \"particles\"` or `\"flock\"`"));
    }
    Ok(all)
}

fn field(own: &FieldSettings, number: usize, keys: &Keys, origin: DVec3) -> Result<VectorField> {
    let is_curve = own.kind == FieldKind::Curve;
    let pulls = is_curve || own.kind == FieldKind::Vortex;
    for (setting, applies) in [("curve", is_curve), ("scale", is_curve), ("pull", pulls)] {
        let keyed = own.keys.iter().find_map(|key| key.0.get(setting)).map(|value| &value.place);
        let written = own.source.has(setting).then(|| own.source.of(setting)).or(keyed);
        if let Some(place) = written.filter(|_| !applies) {
            let kinds = if setting == "pull" { "\"vortex\"` or `\"curve\"" } else { "\"curve\"" };
            let error = place.error(format!("`{setting}` does not go with this `kind` of field"));
            return Err(error.help(format!("write `kind = {kinds}`, or remove it")));
        }
    }
    let points = Some(own.curve.clone()).filter(|points| !points.is_empty());
    let field = VectorField {
        name: own.name.clone().unwrap_or_else(|| format!("field{number}")),
        kind: own.kind,
        strength: keys.values("strength", Some(own.strength))?,
        radius: keys.values("radius", Some(own.radius))?,
        falloff: keys.values("falloff", Some(own.falloff))?,
        pull: if pulls { keys.values("pull", Some(own.pull))? } else { Keyed::fixed(0.0) },
        curve: if is_curve { keys.lists("curve", points)? } else { Keyed::fixed(Vec::new()) },
        transform: transform(keys, Some(own.at), own.rotate, own.scale, origin)?,
    };
    if is_curve {
        check_curve(&field.name, (&field.curve, &field.transform), DVec3::ONE, &own.source)?;
    } else if own.kind != FieldKind::Wind || field.radius.0.iter().any(|key| key.1 > 0.0) {
        let mut centres = field.transform.at.0.iter();
        centres.try_for_each(|key| within_reach(key.1, own.source.of("at")))?;
    }
    Ok(field)
}
