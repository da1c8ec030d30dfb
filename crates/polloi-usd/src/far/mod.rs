//! Far agents, who share posed meshes through point instancers.
//!
//! Who they are and which poses they share is decided once, over the whole shot. Their motion goes
//! to the plan's file agent by agent, and is read back frame by frame.

mod holds;
pub mod instancer;
pub mod record;
mod stand_in;
mod troop;

use std::collections::BTreeMap;

use polloi_crowd::{Outfit, Take};
use polloi_job::{Job, Output, Result};
use rayon::prelude::*;

use crate::Export;
use crate::plan::Roster;
use crate::survey::Member;
use record::Extent;
pub use troop::Troop;

/// How many poses an instance holds in each frame.
const HOLDS: i32 = 2;
/// Frames from one key of an instance's place to the next.
const STRIDE: i32 = 2;
/// One for whom the bound is less than this part of its height would share too few poses.
const NEAREST: f32 = 0.025;
/// The fewest agents who are worth an instancer.
const FEWEST: usize = 8;

/// An instancer and its agents.
pub struct Shared {
    pub troop: Troop,
    pub roster: Roster,
    /// For each prototype, an index into [`Troop::poses`]. They are those that are exported.
    pub shown: Vec<u16>,
    /// For each pose, its prototype.
    prototypes: Vec<Option<u16>>,
}

/// Chooses who is instanced, and writes a record of each to `records`.
pub fn share(
    export: &Export,
    members: &[Member],
    records: &mut Output,
    job: &mut Job,
) -> Result<Vec<Shared>> {
    let (mut all, troop_of) = muster(export, members);
    let mut candidates =
        Vec::from_iter(members.iter().filter(|own| troop_of.contains_key(&own.number)));
    // The farthest go first, since they need the fewest poses. An exponent and two more bits make
    // four bands to an octave, in each of which agents keep the order that the cache has them in.
    candidates.sort_by_key(|member| std::cmp::Reverse(member.allowance.to_bits() >> 21));
    let agents = Vec::from_iter(candidates.iter().map(|member| member.number));
    let (extent, mut count) = (Extent::new(export), 0);
    // Agents are tried on the poses so far all at once, and then add theirs in order, so that the
    // number of threads cannot matter.
    export.batches(&agents, export.shot.timing.frames(), "sharing poses", job, |takes, job| {
        let troop = |take: &Take| troop_of[&take.actor.number];
        let try_on = |take: &Take| all[troop(take)].troop.try_on(export, take);
        let tried: Vec<_> = job.run(|| takes.par_iter().map(try_on).collect());
        let mut queues = Vec::from_iter(all.iter().map(|_| Vec::new()));
        takes.iter().zip(tried).for_each(|own| queues[troop(own.0)].push(own));
        let admit = |(shared, queue): (&mut Shared, Vec<(&Take, _)>)| {
            let known = shared.troop.poses.len();
            let admitted = queue.into_iter().filter_map(|(take, instance)| {
                Some((take.actor.number, shared.troop.admit(export, take, instance, known)?))
            });
            admitted.collect::<Vec<_>>()
        };
        let admitted: Vec<_> = job.run(|| all.par_iter_mut().zip(queues).map(admit).collect());
        for (shared, admitted) in all.iter_mut().zip(admitted) {
            for (number, instance) in admitted {
                records.append(extent.encode(&instance, |pose| shared.prototype(pose)))?;
                shared.roster.hides |= instance.presence.contains(&false);
                shared.roster.agents.push(number);
                shared.roster.records.push(count);
                count += 1;
            }
        }
        Ok(())
    })?;
    all.retain(|shared| !shared.roster.agents.is_empty());
    for Shared { roster, .. } in &mut all {
        let mut pairs = Vec::from_iter(roster.agents.drain(..).zip(roster.records.drain(..)));
        pairs.sort_unstable();
        (roster.agents, roster.records) = pairs.into_iter().unzip();
    }
    Ok(all)
}

/// An empty instancer for each outfit that enough far agents wear, and the one that each may join.
fn muster(export: &Export, members: &[Member]) -> (Vec<Shared>, BTreeMap<usize, usize>) {
    let (shot, mut stand_ins) = (export.shot, BTreeMap::new());
    let heights = Vec::from_iter(shot.characters.iter().map(|own| own.height()));
    let is_far = |member: &&Member| {
        let allowances = NEAREST * heights[member.outfit.character]..f32::INFINITY;
        export.options.instancing && !export.is_exact() && allowances.contains(&member.allowance)
    };
    let mut groups: BTreeMap<_, Vec<&Member>> = BTreeMap::new();
    for member in members.iter().filter(is_far) {
        let Outfit { character, level, .. } = member.outfit;
        let stand_ins = stand_ins
            .entry((character, level))
            .or_insert_with(|| stand_in::stand_ins(&shot.characters[character].wardrobe, level));
        let mut pieces = Vec::from_iter(member.outfit.pieces.iter().map(|&own| stand_ins[own]));
        pieces.sort_unstable();
        pieces.dedup();
        let key = (Outfit { character, pieces, level }, shot.look(member.number).textures);
        groups.entry(key).or_default().push(member);
    }
    let (mut all, mut troop_of) = (Vec::new(), BTreeMap::new());
    for ((outfit, textures), members) in groups.into_iter().filter(|own| own.1.len() >= FEWEST) {
        troop_of.extend(members.iter().map(|member| (member.number, all.len())));
        let troop = Troop::new(export, outfit, textures, &members);
        let roster = Roster { decimals: troop.decimals[0], ..Roster::default() };
        all.push(Shared { troop, roster, shown: Vec::new(), prototypes: Vec::new() });
    }
    (all, troop_of)
}

impl Shared {
    fn prototype(&mut self, pose: u16) -> u16 {
        self.prototypes.resize(self.troop.poses.len(), None);
        *self.prototypes[usize::from(pose)].get_or_insert_with(|| {
            self.shown.push(pose);
            self.shown.len() as u16 - 1
        })
    }
}
