//! What happens in a crowd, for dust, blood and sound.

use std::ops::RangeInclusive;

use polloi_crowd::{Event, Selection};
use polloi_job::{Job, Result};

use crate::Crowd;

impl Crowd {
    /// Footfalls, blows, impacts, deaths and falls, in order of time. `None` is every agent, or
    /// every frame. A frame has those up to the next.
    pub fn events(
        &self,
        agents: Option<&[usize]>,
        frames: Option<RangeInclusive<i32>>,
        job: &mut Job,
    ) -> Result<Vec<Event<'_>>> {
        let agents = agents.map(|all| Vec::from_iter(all.iter().map(|&own| own..=own)));
        let (selection, mut all) =
            (Selection::new(&self.0, agents.as_deref(), frames)?, Vec::new());
        self.0.events(&selection, job, |events| {
            all.extend(events);
            Ok(())
        })?;
        Ok(all)
    }
}
