//! Emitters as placements with a timetable, the rates of exits, and goals that are tags.

use std::borrow::Cow;

use polloi_job::{Place, Result, one_of};

use super::keys::Keys;
use crate::settings::{
    EmitterSettings, MOST_AGENTS, PlacementSettings, ShotSettings, SpotSettings,
};
use crate::{Choice, Choose, Emitter, Exit, Keyed, Purpose, Random, Timing, Traffic};

/// The settings with a placement for each emitter, after the others, and the traffic but for who
/// chooses what.
pub(super) fn resolve<'a>(
    written: &'a ShotSettings,
    timing: Timing,
    kept: &super::Kept,
) -> Result<(Cow<'a, ShotSettings>, Traffic)> {
    let (mut settings, mut traffic) = (Cow::Borrowed(written), Traffic::default());
    let mut room = MOST_AGENTS;
    for (index, own) in written.emitter.iter().enumerate() {
        let name = own.name.clone().unwrap_or_else(|| format!("emitter{}", index + 1));
        let section = EmitterSettings::section();
        let keys = Keys::new(section, &own.source, &own.keys, written.space(), timing)?;
        let rate = keys.values("rate", Some(own.rate))?;
        let due = timetable(&rate, kept.key(written.seed, &name), timing);
        let due: Vec<i32> = due.take(own.count.unwrap_or(usize::MAX).min(room + 1)).collect();
        room = room.checked_sub(due.len()).ok_or_else(|| {
            let message = format!("with `{name}`, the shot has more than {MOST_AGENTS} agents");
            own.source.of("rate").error(message).help("lower its `rate`, or give it a `count`")
        })?;
        let placements = &mut settings.to_mut().placement;
        placements.push(PlacementSettings {
            name: Some(name),
            count: Some(due.len()),
            ..own.placement()
        });
        let placement = placements.len() - 1;
        traffic.emitters.push(Emitter { placement, due });
    }
    for (spot, own) in written.spot.iter().enumerate() {
        if own.rate.is_none() && own.keys.iter().all(|key| key.0.get("rate").is_none()) {
            continue;
        }
        if !own.remove {
            let place = own.source.of(if own.rate.is_some() { "rate" } else { "keys" });
            let error = place.error(format!("`{}` has a `rate`, and is not an exit", own.name));
            return Err(error.help("add `remove = true`, or take the `rate` away"));
        }
        let section = SpotSettings::section();
        let keys = Keys::new(section, &own.source, &own.keys, written.space(), timing)?;
        traffic.exits.push(Exit { spot, rate: keys.values("rate", own.rate)? });
    }
    Ok((settings, traffic))
}

/// The step at which each agent is due. The nth comes at a random moment while the rate's running
/// total goes from n to n + 1, so that they keep no beat and yet the count is right.
fn timetable(rate: &Keyed<f64>, key: u64, timing: Timing) -> impl Iterator<Item = i32> {
    let mut steps = -(timing.preroll as i32)..timing.steps() as i32 - 1;
    let (mut step, mut total) = (steps.start, 0.0);
    (0..).map_while(move |index| {
        let turn = index as f64 + Random::new(key, index, Purpose::Entry).between(0.0, 1.0);
        while total <= turn {
            step = steps.next()?;
            total += rate.at((f64::from(step) + 0.5) * timing.step) * timing.step;
        }
        Some(step + 1)
    })
}

/// What a `goal` names.
#[derive(Clone)]
pub(super) enum Destination {
    Spot(usize),
    Tagged(Choice),
}

/// The spot with this name, or else those with this tag.
pub(super) fn destination(
    goal: &str,
    choose: Choose,
    spots: &[SpotSettings],
    place: &Place,
) -> Result<Destination> {
    if let Some(spot) = spots.iter().position(|spot| spot.name == goal) {
        return Ok(Destination::Spot(spot));
    }
    let tagged = (0..).zip(spots).filter(|(_, spot)| spot.tags.iter().any(|tag| tag == goal));
    let tagged: Vec<u32> = tagged.map(|(index, _)| index).collect();
    if !tagged.is_empty() {
        return Ok(Destination::Tagged(Choice { spots: tagged, choose }));
    }
    let mut known: Vec<&str> = spots.iter().map(|spot| spot.name.as_str()).collect();
    for tag in spots.iter().flat_map(|spot| &spot.tags) {
        if !known.contains(&tag.as_str()) {
            known.push(tag);
        }
    }
    let (help, tagged) = match known.len() {
        0 => (format!("add one with `name = {goal:?}`"), ""),
        all => (one_of(goal, &known), if all > spots.len() { " or tagged" } else { "" }),
    };
    Err(place.error(format!("there is no `[[spot]]` named{tagged} `{goal}`")).help(help))
}
