//! Gives one of its open spots to each whose goal is a tag.

use polloi_motion::{Sample, State};
use polloi_shot::Purpose;
use rayon::prelude::*;

use super::Traffic;
use crate::errand::Target;
use crate::simulation::metres;

/// Metres by which a spot that is out of reach counts as further than any other.
const OUT_OF_REACH: f64 = 1e9;

impl Traffic<'_> {
    /// Each whose goal is a tag, and the spot that it has chosen.
    pub fn chosen(&self) -> impl Iterator<Item = (usize, u32)> {
        let agents = self.shot.traffic.choosers.iter().map(|own| own[0] as usize);
        agents.map(|agent| (agent, self.passages[agent].chosen))
    }

    /// Chooses for the entrants and for those whose exit is closed, or if it `is_start` for all who
    /// are present. `length` gives that of an agent's way to a target. Returns those who changed.
    pub fn choose(
        &mut self,
        (now, is_start): (i64, bool),
        (samples, spots): (&[Sample], &[Target]),
        length: impl Fn(usize, &Target) -> Option<f32> + Sync,
    ) -> Vec<(usize, u32)> {
        let (shot, time) = (self.shot, now as f64 * self.shot.timing.step);
        let open = Vec::from_iter((0..spots.len() as u32).map(|it| shot.traffic.is_open(it, time)));
        let choosers = &shot.traffic.choosers;
        let find =
            |&agent: &usize| choosers.binary_search_by_key(&(agent as u32), |own| own[0]).ok();
        let mut asking: Vec<[u32; 2]> =
            self.entrants.iter().filter_map(find).map(|at| choosers[at]).collect();
        if is_start || open.contains(&false) {
            asking.extend(choosers.iter().filter(|&&[agent, _]| {
                let chosen = self.passages[agent as usize].chosen as usize;
                samples[agent as usize].state() != State::Absent
                    && (is_start || open.get(chosen) != Some(&true))
            }));
            asking.sort_unstable();
            asking.dedup();
        }
        let pick = |&[agent, choice]: &[u32; 2]| {
            let (agent, mut shortest) = (agent as usize, f64::MAX);
            // A party goes where its leader, or the first of it who is present, would.
            let group = shot.parties.group_of(agent);
            let leader = shot.parties.leader_of(agent);
            let is_present = |&own: &usize| samples[own].state() != State::Absent;
            let chooser = leader.into_iter().chain(group.clone()).find(is_present).unwrap_or(agent);
            let distance = |spot: u32| {
                let target = &spots[spot as usize];
                // No way is shorter than the straight line, so most need not be found.
                let straight =
                    f64::from(metres(target.at - samples[chooser].root).with_y(0.0).length());
                if straight > shortest {
                    return f64::MAX;
                }
                let own = length(chooser, target).map_or(OUT_OF_REACH + straight, f64::from);
                shortest = shortest.min(own);
                own
            };
            let (choice, random) = (
                &shot.traffic.choices[choice as usize],
                shot.random(leader.unwrap_or(group.start), Purpose::Choice),
            );
            let spot = choice.pick(random, |spot| open[spot as usize], distance)?;
            (spot != self.passages[agent].chosen).then_some((agent, spot))
        };
        let changed: Vec<(usize, u32)> =
            asking.par_iter().with_min_len(16).filter_map(pick).collect();
        changed.iter().for_each(|&(agent, spot)| self.passages[agent].chosen = spot);
        changed
    }
}
