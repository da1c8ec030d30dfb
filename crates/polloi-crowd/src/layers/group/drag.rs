//! Bending a group's motion to meet pins.

use std::sync::Arc;

use glam::Vec3;
use polloi_bend::{Bend, Bent, Course, Parting, Pin, paces};
use polloi_job::{Job, Result};
use polloi_shot::settings::DragSettings;

use super::Group;
use super::pins::{MET, Placed, meet, seconds};
use super::surroundings::Surroundings;
use crate::Crowd;
use crate::layers::Context;

/// The work of a drag that does not depend on where its pins are.
struct Kept {
    chosen: Vec<usize>,
    group: Arc<Group>,
    /// The pins and the holds that `bend` is for.
    fixed: (Vec<Pin>, Vec<f64>),
    bend: Arc<Bend>,
    surroundings: Arc<Surroundings>,
}

impl Crowd {
    pub(in crate::layers) fn drag(
        &mut self,
        own: &DragSettings,
        context: &mut Context,
    ) -> Result<()> {
        let (timing, job) = (self.shot().timing, &mut *context.job);
        let holds = own.hold.iter().map(|&frame| seconds(&timing, frame, own.source.of("hold")));
        let holds = holds.collect::<Result<Vec<_>>>()?;
        let mut chosen = self.choose(&own.who(), job)?;
        chosen.retain(|&agent| !self.is_hidden(agent));
        if chosen.is_empty() {
            return Ok(());
        }
        let kept = context.kept.take().and_then(|kept| kept.downcast::<Kept>().ok());
        let kept = kept.as_deref().filter(|kept| kept.chosen == chosen);
        let group = match kept {
            Some(kept) => kept.group.clone(),
            None => Arc::new(self.group(&chosen, 0, job)?),
        };
        let placed = self.pins(own, &group, job)?;
        if placed.is_empty() {
            return Ok(());
        }
        let (pins, shifts): (Vec<_>, Vec<_>) =
            placed.iter().map(|own| (own.pin, own.shift)).unzip();
        let fixed = (pins, holds);
        let (pins, holds) = (&fixed.0, &fixed.1);
        let bend = match kept.filter(|kept| kept.fixed == fixed) {
            Some(kept) => kept.bend.clone(),
            None => Arc::new(Bend::new(&group.courses, timing.step, pins, holds)),
        };
        let Bent { mut courses, turns } = bend.apply(&group.courses, &shifts);
        self.check_reach(&courses, &own.source.place)?;
        let surroundings = match kept.filter(|kept| kept.surroundings.cover(&courses)) {
            Some(kept) => kept.surroundings.clone(),
            None => Arc::new(Surroundings::new(self, &group.agents, &courses, job)?),
        };
        let parting = Parting {
            before: &group.courses,
            bystanders: &surroundings.bystanders,
            is_native: true,
            terrain: surroundings.terrain(),
            pins,
            holds,
            step: timing.step,
        };
        let mut troubles = parting.part(&mut courses);
        self.meet_all(&group, &mut courses, &placed, holds, job);
        troubles.extend(paces(&group.courses, &courses, timing.step));
        self.report(&troubles, &group.agents, &surroundings.agents, &own.source.place, job);
        self.follow_all(&group, &courses, holds, |_, step| turns[step], job);
        context.kept = Some(Arc::new(Kept { chosen, group, fixed, bend, surroundings }));
        Ok(())
    }

    /// Makes up what is lost between steps, and warns of a pin that is too near another for that.
    fn meet_all(
        &self,
        group: &Group,
        after: &mut [Course],
        pins: &[Placed],
        holds: &[f64],
        job: &mut Job,
    ) {
        let (step, mut misses) = (self.shot().timing.step, vec![0.0; pins.len()]);
        for (index, (before, after)) in group.courses.iter().zip(after).enumerate() {
            for _ in 0..8 {
                let mut worst = 0.0_f32;
                for &hold in holds {
                    worst = worst.max(meet(before, after, hold, Vec3::ZERO, step));
                }
                for (own, miss) in
                    pins.iter().zip(&mut misses).filter(|own| own.0.pin.agent == index)
                {
                    *miss = meet(before, after, own.pin.seconds, own.shift, step);
                    worst = worst.max(*miss);
                }
                if worst < MET / 4.0 {
                    break;
                }
            }
        }
        for (own, miss) in pins.iter().zip(misses).filter(|own| own.1 > MET) {
            let (agent, frame) = (self.describe(group.agents[own.pin.agent]), own.written.frame);
            let message = format!("{agent} misses its pin on frame {frame} by about {miss:.2} m");
            let help = "keep its pins and the holds at least two steps of the simulation apart";
            job.warn(&own.written.source.place.error(message).help(help));
        }
    }
}
