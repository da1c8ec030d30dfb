//! Matches a shot's agents with those of the cache that it replays.

use std::collections::BTreeSet;
use std::path::PathBuf;

use polloi_job::{Error, Place, Result, one_of};
use polloi_motion::Character;

use super::Assets;
use crate::settings::ShotSettings;
use crate::{Agent, Part, Placement, Random, Replay, Shot, Timing};

/// A cache that a shot names as its `replay`.
pub struct Approved {
    /// Where it is.
    pub path: PathBuf,
    /// Of all its bytes.
    pub hash: u64,
    /// The shot that it holds.
    pub shot: Shot,
    /// A character as a cache would give it back, which is rounded.
    pub stored: fn(&Character) -> Option<Character>,
}

/// What a shot keeps of such a cache. The default keeps nothing.
#[derive(Default)]
pub(super) struct Kept {
    pub approved: Option<Approved>,
    resimulated: Vec<String>,
}

impl Kept {
    pub fn read(settings: &ShotSettings, timing: Timing, assets: &mut dyn Assets) -> Result<Self> {
        let Some(file) = &settings.replay else {
            if !settings.resimulate.is_empty() {
                let warning = settings.source.of("resimulate").error("everybody is simulated");
                assets.warn(warning.help("name the cache that the others come from as `replay`"));
            }
            return Ok(Self::default());
        };
        let place = settings.source.of("replay");
        let approved = assets.approved(file).map_err(|error| error.at(place))?;
        check_timing(timing, approved.shot.timing).map_err(|error| error.at(place))?;
        Ok(Self { approved: Some(approved), resimulated: settings.resimulate.clone() })
    }

    /// The cache's placement with a name and its agents, unless that is simulated again.
    pub fn placement(&self, name: &str) -> Option<(&Placement, &[Agent])> {
        let shot = &self.approved.as_ref()?.shot;
        let is_kept = !self.resimulated.iter().any(|own| own == name);
        let index = shot.placements.iter().position(|own| is_kept && own.name == name)?;
        let agents = shot.agents.get(shot.placements[index].first..)?;
        let count = agents.iter().take_while(|own| own.placement as usize == index).count();
        Some((&shot.placements[index], &agents[..count]))
    }

    /// The key of a placement's random numbers. One that replays keeps its own, whatever the seed.
    pub fn key(&self, seed: u64, name: &str) -> u64 {
        self.placement(name).map_or_else(|| Random::key(seed, name), |own| own.0.key)
    }

    /// Gives those who replay the starts and the looks that they had.
    pub fn restore(&self, shot: &mut Shot) {
        let Some(Approved { shot: theirs, path, hash, .. }) = &self.approved else { return };
        let mut sources = vec![None; shot.agents.len()];
        for index in 0..shot.placements.len() {
            let Some((placement, agents)) = self.placement(&shot.placements[index].name) else {
                continue;
            };
            shot.placements[index].color = placement.color;
            let first = shot.placements[index].first;
            let own = shot.agents[first..].iter_mut();
            let own = own.take_while(|own| own.placement as usize == index);
            for (nth, (own, agent)) in own.zip(agents).enumerate() {
                *own = Agent { placement: own.placement, goal: own.goal, ..*agent };
                sources[first + nth] = Some((placement.first + nth) as u32);
            }
        }
        if !(shot.cast.is_empty() && theirs.cast.is_empty()) {
            shot.cast.resize(shot.agents.len(), Part::default());
            for (part, source) in shot.cast.iter_mut().zip(&sources) {
                let given = |source: u32| theirs.cast.get(source as usize).cloned();
                source.iter().for_each(|&source| *part = given(source).unwrap_or_default());
            }
        }
        let file = path.to_string_lossy().into_owned();
        shot.replay = Some(Replay { file, path: path.clone(), hash: *hash, sources });
    }

    /// Checks that they will be posed as they were, and makes room for all that they did.
    pub fn check(
        &self,
        settings: &ShotSettings,
        shot: &mut Shot,
        assets: &mut dyn Assets,
    ) -> Result<()> {
        let (Some(approved), Some(mut replay)) = (&self.approved, shot.replay.take()) else {
            return Ok(());
        };
        let (theirs, place) = (&approved.shot, settings.source.of("replay"));
        let names = Vec::from_iter(shot.placements.iter().map(|own| own.name.as_str()));
        if let Some(name) = self.resimulated.iter().find(|own| !names.contains(&own.as_str())) {
            let message = format!("there is no placement or emitter named `{name}`");
            return Err(settings.source.of("resimulate").error(message).help(one_of(name, &names)));
        }
        let (mut characters, mut missing) = (BTreeSet::new(), 0);
        for (agent, source) in replay.sources.iter_mut().enumerate() {
            source.take_if(|_| shot.is_left_out(agent));
            missing += source.take_if(|own| theirs.is_left_out(*own as usize)).iter().count();
            let Some(source) = source.map(|own| own as usize) else { continue };
            let pair = [shot.character_of(agent), theirs.character_of(source)];
            let is_new = characters.insert(pair);
            let change = match () {
                _ if is_new && !approved.has(&shot.characters[pair[0]], pair[1]) => "character",
                _ if shot.size(agent) != theirs.size(source) => "`size`",
                _ if shot.placement_of(agent).seats != theirs.placement_of(source).seats => {
                    "`seats`"
                }
                _ if shot.flocking_of(agent).is_some() != theirs.flocking_of(source).is_some() => {
                    "`movement`"
                }
                _ => continue,
            };
            let name = &shot.placement_of(agent).name;
            let error = format!("`{name}` cannot be replayed, because its {change} has changed");
            let help = format!("put that back as it was, or add `{name}` to `resimulate`");
            return Err(place.error(error).help(help));
        }
        for &[own, source] in &characters {
            let physique = &mut shot.characters[own].physique;
            *physique = physique.take().or_else(|| theirs.characters[source].physique.clone());
        }
        if missing > 0 {
            let message =
                format!("this cache is partial, so {missing} agents that it lacks are simulated");
            assets.warn(place.error(message).help("replay a cache of everybody"));
        }
        if characters.is_empty() {
            let help = "agents match by the name of their placement, and their index in it";
            assets.warn(place.error("nobody replays from this cache").help(help));
            return Ok(());
        }
        losses(shot, theirs, place).for_each(|warning| assets.warn(warning));
        if shot.behaviour.is_empty() {
            shot.has_cuts = theirs.has_acts();
        } else {
            let states = &mut shot.behaviour.states;
            let is_new = |name: &&String| !states.iter().any(|own| own.eq_ignore_ascii_case(name));
            states.extend(Vec::from_iter(theirs.behaviour.states.iter().filter(is_new).cloned()));
        }
        shot.replay = Some(replay);
        Ok(())
    }
}

impl Approved {
    /// Whether a character is the same as one of the cache's, in all that the cache has of it.
    fn has(&self, character: &Character, index: usize) -> bool {
        let theirs = &self.shot.characters[index];
        (self.stored)(character).is_some_and(|mut own| {
            if theirs.actions.is_empty() {
                own.actions.clear();
            }
            if own.physique.is_none() || theirs.physique.is_none() {
                own.physique.clone_from(&theirs.physique);
            }
            own == *theirs
        })
    }
}

fn check_timing(own: Timing, theirs: Timing) -> Result<()> {
    for (name, own, theirs) in [("step", own.step, theirs.step), ("fps", own.fps, theirs.fps)] {
        if (own - theirs).abs() > 1e-6 * theirs {
            let error =
                Error::new(format!("`{name}` is {own}, and in the cache to replay it is {theirs}"));
            return Err(error.help(format!("set `{name}` to {theirs}, or simulate everybody")));
        }
    }
    if own.first != theirs.first || own.last > theirs.last || own.steps() > theirs.steps() {
        let Timing { first, last, .. } = theirs;
        let message = format!(
            "the shot has frames {}-{}, and the cache to replay has {first}-{last}",
            own.first, own.last
        );
        return Err(Error::new(message).help(format!("start on {first}, and end by {last}")));
    }
    Ok(())
}

/// What the new shot changes for those who replay.
fn losses(shot: &Shot, theirs: &Shot, place: &Place) -> impl Iterator<Item = Error> {
    let is_moved =
        shot.ground != theirs.ground || shot.navigation.limits != theirs.navigation.limits;
    let ground = is_moved.then(|| {
        let warning = place.error("the ground has changed since this cache");
        warning.help("those who replay keep their paths, and their feet meet the new ground")
    });
    let is_gone =
        |name: &&String| !shot.behaviour.variables.iter().any(|own| own.eq_ignore_ascii_case(name));
    let gone = Vec::from_iter(theirs.behaviour.variables.iter().filter(is_gone).cloned());
    let variables = (!gone.is_empty()).then(|| {
        let warning = place.error(format!("the shot no longer has `{}`", gone.join("`, `")));
        warning.help("those who replay keep only the variables that some brain still has")
    });
    ground.into_iter().chain(variables)
}
