//! Who struck whom, as layers leave it.

use std::collections::BTreeMap;

use polloi_cache::{BLOCK, Cache, Contact, Hit, Striker};
use polloi_job::Result;

use crate::Crowd;

impl Crowd {
    /// Every hit, each after its step, in order of step. A copy has those of its original with
    /// whoever was copied along with it.
    pub(crate) fn hits(&self) -> Result<Vec<(usize, Hit)>> {
        let mut all = self.cache.hits()?;
        let edited =
            Vec::from_iter((0..self.shot().agents.len()).filter(|&own| self.is_edited(own)));
        let mut sources = BTreeMap::<_, BTreeMap<u32, Vec<(usize, Hit)>>>::new();
        for (cache, _) in edited.iter().map(|&agent| self.source(agent)) {
            if let std::collections::btree_map::Entry::Vacant(free) =
                sources.entry(&raw const *cache)
            {
                let own = free.insert(BTreeMap::new());
                cache
                    .hits()?
                    .into_iter()
                    .for_each(|hit| own.entry(hit.1.agent).or_default().push(hit));
            }
        }
        all.retain(|own| !self.is_edited(own.1.agent as usize));
        let copies = BTreeMap::from_iter(
            edited.iter().map(|&own| ((self.edit_of(own), self.source(own).1), own as u32)),
        );
        let hits_of = |agent: usize| {
            let (cache, number) = self.source(agent);
            sources[&&raw const *cache].get(&number)
        };
        let struck = Vec::from_iter(edited.into_iter().filter(|&agent| hits_of(agent).is_some()));
        for agents in struck.chunks(BLOCK) {
            for (&agent, origins) in
                agents.iter().zip(self.origins(agents, &(0..self.shot().timing.steps()))?)
            {
                let edit = self.edit_of(agent);
                let here = |other: u32| {
                    if edit.is_empty() { Some(other) } else { copies.get(&(edit, other)).copied() }
                };
                let is_own = std::ptr::eq(self.source(agent).0, self.cache());
                let shown = |&(old, mut hit): &(usize, Hit)| {
                    match &mut hit.contact {
                        Contact::Blow { target: other, .. }
                        | Contact::Impact { by: Striker::Agent(other), .. } => {
                            *other = here(*other)?
                        }
                        Contact::Impact { .. } => is_own.then_some(())?,
                    }
                    let step = origins.partition_point(|&own| (own as usize) < old);
                    let (from, to) = (*origins.get(step.checked_sub(1)?)?, *origins.get(step)?);
                    let part = ((old - 1 - from as usize) as f32 + hit.part) / (to - from);
                    Some((step, Hit { agent: agent as u32, part, ..hit }))
                };
                all.extend(hits_of(agent).into_iter().flatten().filter_map(shown));
            }
        }
        all.sort_by_key(|own| own.0);
        Ok(all)
    }

    /// The cache that an agent's track is from, and its number there.
    fn source(&self, agent: usize) -> (&Cache, u32) {
        let (cache, number) = self
            .plans
            .of(agent)
            .map_or((self.cache(), agent), |own| (&*own.source.0, own.source.1));
        (cache, number as u32)
    }

    /// What the edits that added an agent put before its placement's name. Empty if none did.
    fn edit_of(&self, agent: usize) -> &str {
        let ((cache, number), name) = (self.source(agent), &self.shot().placement_of(agent).name);
        name.strip_suffix(&cache.shot().placement_of(number as usize).name).unwrap_or(name)
    }
}
