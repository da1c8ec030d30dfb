//! Making a crowd larger with another's agents, and fitting in motion that was simulated apart.

use std::path::Path;

use polloi_bend::{Course, Parting, paces};
use polloi_cache::Stretch;
use polloi_job::{Job, Place, Result};
use polloi_motion::{Carry, Track};
use polloi_shot::WORLD_RADIUS;
use polloi_shot::settings::MergeSettings;
use rayon::prelude::*;

use super::Group;
use super::report::numbered;
use super::surroundings::Surroundings;
use crate::layers::Context;
use crate::{BLOCK, Crowd};

/// Metres a second above which one whose motion runs out is seen to stop dead.
const MOVING: f32 = 0.5;

impl Crowd {
    pub(in crate::layers) fn merge(
        &mut self,
        own: &MergeSettings,
        context: &mut Context,
    ) -> Result<()> {
        let other = self.open_other(Some(&own.cache), own.source.of("cache"), context)?;
        let (timing, job, place) = (self.shot().timing, &mut *context.job, &own.source.place);
        let agents = other.choose(&own.who(), job)?;
        let from = other.middle_of_starts(&agents)?;
        let to = from + other.shot().origin - self.shot().origin + own.by;
        if to.abs().max_element() > WORLD_RADIUS {
            let error = own.source.of("by").error("the merged agents are over 50 km from the shot");
            return Err(error.help("bring them nearer with `by`"));
        }
        let stem = Path::new(&own.cache).file_stem().unwrap_or_default().to_string_lossy();
        let (name, delay) =
            (own.name.as_deref().unwrap_or(&stem), own.delay / (timing.fps * timing.step));
        let added = self.adopt(name, &other, &agents, true, (delay, other.shot().timing.steps()));
        let added = added.map_err(|error| error.at(own.source.of("name")))?;
        self.carry(&added, Carry::new(from, to, own.degrees));
        let group = self.group(&added, 0, job)?;
        let mut courses = group.courses.clone();
        self.part_newcomers(&group, &mut courses, &[], place, job)?;
        self.warn_of_stops(&added, place, job)?;
        self.follow_all(&group, &courses, &[], |_, _| 0.0, job);
        Ok(())
    }

    /// The cache that an edit names, or else this crowd as it is so far.
    pub(super) fn open_other(
        &self,
        name: Option<&str>,
        place: &Place,
        context: &Context,
    ) -> Result<Self> {
        let open =
            |name| Self::open(&(context.beside)(context.path, name)).map_err(|own| own.at(place));
        name.map_or_else(|| Ok(self.clone()), open)
    }

    /// Parts a group's new courses from a crowd and a set that it has never met.
    pub(super) fn part_newcomers(
        &self,
        group: &Group,
        courses: &mut [Course],
        holds: &[f64],
        place: &Place,
        job: &mut Job,
    ) -> Result<()> {
        self.check_reach(courses, place)?;
        let surroundings = Surroundings::new(self, &group.agents, courses, job)?;
        let parting = Parting {
            before: &group.courses,
            bystanders: &surroundings.bystanders,
            is_native: false,
            terrain: surroundings.terrain(),
            pins: &[],
            holds,
            step: self.shot().timing.step,
        };
        let unparted = courses.to_vec();
        let mut troubles = parting.part(courses);
        troubles.extend(paces(&unparted, courses, parting.step));
        self.report(&troubles, &group.agents, &surroundings.agents, place, job);
        Ok(())
    }

    /// Warns of those whose motion ends, in mid-stride, before the shot does.
    pub(super) fn warn_of_stops(
        &self,
        agents: &[usize],
        place: &Place,
        job: &mut Job,
    ) -> Result<()> {
        let timing = self.shot().timing;
        let stop = |(&agent, track): (&usize, Stretch)| {
            let course = self.course(agent, &track, 0).filter(|_| !self.is_hidden(agent))?;
            let step = course.first + course.points.windows(2).rposition(|it| it[0] != it[1])?;
            let is_cut = step + 3 < timing.steps() && course.steps().end == timing.steps();
            let speed = course.travel(step, 1).length() / timing.step as f32;
            let has_fallen = !track.tumbles(step + 1).is_empty();
            (is_cut && speed > MOVING && !has_fallen).then_some((agent, step + 1))
        };
        let stops = |agents: &[usize]| {
            let tracks = self.tracks(agents, 0..timing.steps())?;
            Ok(Vec::from_iter(agents.iter().zip(tracks).filter_map(stop)))
        };
        let blocks: Vec<_> = job.run(|| agents.par_chunks(BLOCK).map(stops).collect());
        let stops = blocks.into_iter().collect::<Result<Vec<_>>>()?.concat();
        if let Some(step) = stops.iter().map(|own| own.1).min() {
            let (agents, frame) =
                (numbered(stops.iter().map(|own| own.0).collect()), self.frame_of(step));
            let message =
                format!("there is no more motion for {agents}, who stop dead from frame {frame}");
            job.warn(&place.error(message).help("stitch more on, or hide them"));
        }
        Ok(())
    }
}
