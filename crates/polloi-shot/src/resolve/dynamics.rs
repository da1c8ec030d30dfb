//! How agents fall, which shapes are free, and the forces on them.

use polloi_job::Result;

use super::shapes::transform;
use super::{Assets, Keys, distinct, within_reach};
use crate::settings::{AgentTypeSettings, ForceSettings, ShapeSettings, ShotSettings};
use crate::{Dynamics, Force, ForceKind, FreeShape, Shot, Space, Toughness, Units};

/// The settings that only a free shape has.
const OF_THE_FREE: [&str; 5] = ["release", "mass", "bounce", "friction", "velocity"];

/// For a shot that has its shapes.
pub(super) fn resolve(settings: &ShotSettings, shot: &Shot) -> Result<Dynamics> {
    let mut toughness = Vec::from_iter(settings.agent_type.iter().map(toughness_of));
    if toughness.iter().all(|own| *own == Toughness::PLAIN) {
        toughness.clear();
    }
    let free = settings.shape.iter().zip(0..).map(|(own, index)| free(own, index, shot));
    let free = free.filter_map(Result::transpose).collect::<Result<_>>()?;
    let forces = settings.force.iter().zip(1..).map(|(own, number)| force(own, number, shot));
    let forces = forces.collect::<Result<Vec<_>>>()?;
    let named = forces.iter().zip(&settings.force);
    distinct("force", named.map(|(force, own)| (force.name.as_str(), &own.source)))?;
    let colliding = settings.agent_type.iter().zip(0..).filter(|own| own.0.collides);
    Ok(Dynamics { toughness, free, forces, colliding: colliding.map(|own| own.1).collect() })
}

/// Warns of settings that can do nothing in a shot that has all else.
pub(super) fn check_use(
    settings: &ShotSettings,
    shot: &Shot,
    assets: &mut dyn Assets,
) -> Result<()> {
    let Dynamics { toughness, free, .. } = &shot.dynamics;
    if let Some(first) = settings.force.first()
        && free.is_empty()
        && !toughness.iter().any(|own| own.ragdoll || own.ragdoll_when_beaten)
        && !shot.program()?.uses_dynamics
    {
        let warning = first.source.place.error("there is nothing for forces to push");
        assets.warn(warning.help("give an agent type `ragdoll = true`, or a shape `free = true`"));
    }
    for own in settings.agent_type.iter().filter(|own| own.source.has("lie_time") && !own.ragdoll) {
        let warning = own.source.of("lie_time").error("`lie_time` does nothing without `ragdoll`");
        assets.warn(warning.help("add `ragdoll = true`, or have a rule `disable dynamics`"));
    }
    Ok(())
}

fn toughness_of(own: &AgentTypeSettings) -> Toughness {
    Toughness {
        ragdoll: own.ragdoll,
        muscles: own.muscles as f32,
        lie_time: [own.lie_time.0 as f32, own.lie_time.1 as f32],
        ragdoll_when_beaten: own.ragdoll_when_beaten,
    }
}

fn free(own: &ShapeSettings, index: u32, shot: &Shot) -> Result<Option<FreeShape>> {
    if !own.free {
        let Some(setting) = OF_THE_FREE.iter().find(|name| own.source.has(name)) else {
            return Ok(None);
        };
        let error = own.source.of(setting).error(format!("`{setting}` is only for a free shape"));
        return Err(error.help("add `free = true`, or remove it"));
    }
    let (shape, timing) = (&shot.shapes[index as usize], shot.timing);
    let release = own.release.map_or(0.0, |frame| timing.seconds(frame).max(0.0));
    let pose = shape.pose(release);
    let axes = shape.volume_at(pose).axes;
    if (0..3).any(|axis| axes.col(axis).length() < 4.9e-4) {
        let message = format!("`{}` is scaled to nothing as it is released", shape.name);
        return Err(own
            .source
            .of("free")
            .error(message)
            .help("scale it up, or `release` it later"));
    }
    // Keys say how it was moving over the last half frame. At the first frame only later ones can.
    let span = 0.5 / timing.fps;
    let start = if release > 0.0 { release - span } else { 0.0 };
    let (from, to) = (shape.pose(start), shape.pose(start + span));
    let axes = Space { units: Units::Metres, ..shot.space };
    let velocity = own.velocity.map(|own| axes.point_in(own.into()));
    let turn = to.rotation * from.rotation.inverse();
    Ok(Some(FreeShape {
        shape: index,
        release,
        mass: own.mass as f32,
        bounce: own.bounce as f32,
        friction: own.friction as f32,
        velocity: velocity.unwrap_or((to.position - from.position) / span).as_vec3(),
        spin: (if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / span).as_vec3(),
    }))
}

fn force(own: &ForceSettings, number: usize, shot: &Shot) -> Result<Force> {
    if own.source.has("duration") && own.start.is_none() {
        let error = own.source.of("duration").error("`duration` needs a frame to count from");
        return Err(error.help("add a `start`, or remove it"));
    }
    let keys =
        Keys::new(ForceSettings::section(), &own.source, &own.keys, shot.space, shot.timing)?;
    let start = own.start.map(|frame| shot.timing.seconds(frame));
    let force = Force {
        name: own.name.clone().unwrap_or_else(|| format!("force{number}")),
        kind: own.kind,
        strength: keys.values("strength", Some(own.strength))?,
        during: start.map(|start| [start, start + own.duration]),
        radius: keys.values("radius", Some(own.radius))?,
        falloff: keys.values("falloff", Some(own.falloff))?,
        transform: transform(&keys, Some(own.at), own.rotate, [1.0; 3], shot.origin)?,
    };
    if own.kind == ForceKind::Blast || force.radius.0.iter().any(|key| key.1 > 0.0) {
        force.transform.at.0.iter().try_for_each(|key| within_reach(key.1, own.source.of("at")))?;
    }
    Ok(force)
}
