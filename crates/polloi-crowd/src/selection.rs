//! Which agents and frames an output holds.

use std::ops::RangeInclusive;
use std::str::FromStr;

use polloi_job::{Error, Job, Result};
use polloi_motion::State;
use polloi_shot::Camera;
use rayon::prelude::*;

use crate::{BLOCK, Crowd, NamedCamera};

/// Agents and frames that exist in a crowd.
#[derive(Clone, Debug)]
pub struct Selection {
    /// In order, each once.
    pub agents: Vec<usize>,
    /// Never empty.
    pub frames: RangeInclusive<i32>,
}

/// Reads `7`, `1-24`, or with negative numbers `-10--2`.
pub fn range<T: FromStr + PartialOrd>(
    text: &str,
) -> std::result::Result<RangeInclusive<T>, String> {
    let text = text.trim();
    let dash = text.char_indices().skip(1).find(|&(_, letter)| letter == '-');
    let (first, last) = dash.map_or((text, text), |(at, _)| (&text[..at], &text[at + 1..]));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("put the lower number first".into()),
        _ => Err("write a whole number, or a range such as 1-24".into()),
    }
}

impl Crowd {
    /// Warns that a quick look is about to be taken for the whole crowd.
    pub fn warn_if_partial(&self, job: &mut Job) {
        if let Some(partial) = &self.shot().partial {
            let message = format!("this cache has only {}% of its shot", partial.percentage);
            let warning = self.cache().place().error(message);
            job.warn(&warning.help("for everybody, simulate again with no `percentage`"));
        }
    }
}

impl Selection {
    /// Checks a choice against the crowd. `None` chooses all. The hidden are left out.
    pub fn new(
        crowd: &Crowd,
        agents: Option<&[RangeInclusive<usize>]>,
        frames: Option<RangeInclusive<i32>>,
    ) -> Result<Self> {
        let (count, all) = (crowd.shot().agents.len(), crowd.shot().timing.frames());
        let frames = frames.unwrap_or(all.clone());
        let help = format!("the cache has frames {}-{}", all.start(), all.end());
        if let Some(frame) =
            [frames.start(), frames.end()].into_iter().find(|frame| !all.contains(frame))
        {
            return Err(Error::new(format!("there is no frame {frame}")).help(help));
        }
        if frames.is_empty() {
            return Err(Error::new("the last frame asked for is before the first").help(help));
        }
        let is_seen = |&agent: &usize| !crowd.is_hidden(agent);
        let Some(ranges) = agents else {
            return Ok(Self { agents: (0..count).filter(is_seen).collect(), frames });
        };
        if let Some(range) = ranges.iter().find(|range| *range.end() >= count) {
            let help = format!("the cache has {count} agents, numbered from 0");
            return Err(Error::new(format!("there is no agent {}", range.end())).help(help));
        }
        let mut agents: Vec<usize> = ranges.iter().cloned().flatten().filter(is_seen).collect();
        agents.sort_unstable();
        agents.dedup();
        Ok(Self { agents, frames })
    }

    /// Keeps, for each of the cameras, the `count` agents who come nearest to it.
    pub fn keep_nearest(
        &mut self,
        crowd: &Crowd,
        count: usize,
        cameras: &[NamedCamera],
    ) -> Result<()> {
        let each = cameras.iter().map(|own| self.nearest(crowd, count, &own.camera));
        self.agents = each.collect::<Result<Vec<_>>>()?.concat();
        self.agents.sort_unstable();
        self.agents.dedup();
        Ok(())
    }

    /// It looks four times a second.
    fn nearest(&self, crowd: &Crowd, count: usize, camera: &Camera) -> Result<Vec<usize>> {
        let shot = crowd.shot();
        let looks = self.frames.clone().step_by((shot.timing.fps / 4.0).ceil() as usize);
        let looks: Vec<i32> = looks.chain([*self.frames.end()]).collect();
        let distances = |agents: &[usize]| {
            let mut nearest: Vec<(f64, usize)> =
                agents.iter().map(|&agent| (f64::MAX, agent)).collect();
            for looks in looks.chunks(64) {
                let actors = crowd.actors(agents, looks[0]..=looks[looks.len() - 1])?;
                for frame in looks.iter().map(|&frame| f64::from(frame)) {
                    let eye = camera.at.at(shot.timing.seconds(frame));
                    let roots = actors.iter().map(|actor| actor.root(frame)).zip(&mut nearest);
                    for (root, nearest) in roots.filter(|(root, _)| root.state != State::Absent) {
                        nearest.0 = nearest.0.min(root.position.distance(eye));
                    }
                }
            }
            Ok(nearest)
        };
        let mut nearest =
            self.agents.par_chunks(BLOCK).map(distances).collect::<Result<Vec<_>>>()?.concat();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(nearest.into_iter().take(count).map(|(_, agent)| agent).collect())
    }
}
