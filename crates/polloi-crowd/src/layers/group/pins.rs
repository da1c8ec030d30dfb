//! A drag's pins and holds: finding them, naming those that contradict each other, and meeting them
//! between steps.

use glam::{DVec3, Vec3, Vec3Swizzles};
use polloi_bend::{Course, Pin};
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::{METRE, Sample, State};
use polloi_shot::settings::{DragSettings, PinSettings};
use polloi_shot::{Timing, WORLD_RADIUS};

use super::Group;
use crate::Crowd;
use crate::layers::footage::metres;

/// Metres within which a pin is met.
pub(super) const MET: f32 = 0.02;
/// Metres a second that no edit can add to anybody's speed and look right.
const FASTEST: f64 = 12.0;
/// Seconds over which a small miss is made up.
const MENDING: f64 = 0.5;

/// A pin that holds somebody.
pub(super) struct Placed<'a> {
    pub written: &'a PinSettings,
    /// Its place among the drag's pins, from 1.
    number: usize,
    pub pin: Pin,
    /// From the shot's origin.
    at: Vec3,
    /// From where its agent was. It is level for one who keeps to the ground.
    pub shift: Vec3,
}

/// The time of a frame that an edit names, which must be in the shot.
pub(super) fn seconds(timing: &Timing, frame: i32, place: &Place) -> Result<f64> {
    if !timing.frames().contains(&frame) {
        let help = format!("give one from {} to {}", timing.first, timing.last);
        return Err(place.error(format!("frame {frame} is not in the shot")).help(help));
    }
    Ok(timing.seconds(frame.into()))
}

/// A time as a step and a part of one.
fn split(seconds: f64, step: f64) -> (usize, f32) {
    let whole = (seconds / step + 1e-6) as usize;
    (whole, (seconds / step - whole as f64).max(0.0) as f32)
}

impl Crowd {
    /// The pins of those who are still there. Any that cannot all hold are an error.
    pub(super) fn pins<'a>(
        &self,
        drag: &'a DragSettings,
        group: &Group,
        job: &mut Job,
    ) -> Result<Vec<Placed<'a>>> {
        let (shot, mut pins) = (self.shot(), Vec::new());
        for (written, number) in drag.pins.iter().zip(1..) {
            let (name, source) = (&written.agent.0, &written.source);
            let seconds = seconds(&shot.timing, written.frame, source.of("frame"))?;
            let at = written.at - shot.origin;
            if at.abs().max_element() > WORLD_RADIUS {
                let error =
                    source.of("at").error(format!("pin {number} is over 50 km from the shot"));
                return Err(error.help("check the layer's units"));
            }
            let mut leave_out = |why: &str| {
                let warning =
                    source.of("agent").error(format!("pin {number} is left out: `{name}` {why}"));
                job.warn(&warning.help("pin another agent, or another frame"));
            };
            let Some(agent) = shot.agent_named(name).ok().filter(|&own| !self.is_hidden(own))
            else {
                leave_out("is not in the crowd");
                continue;
            };
            let Ok(index) = group.agents.binary_search(&agent) else {
                let message =
                    format!("pin {number} is on `{name}`, who is not in the dragged group");
                return Err(source.of("agent").error(message).help("add it to `agents`"));
            };
            let ((step, part), track) = (split(seconds, shot.timing.step), &group.tracks[index]);
            if track.samples[step].state() == State::Absent {
                leave_out(&format!("is not in the shot on frame {}", written.frame));
                continue;
            }
            let shift = at - metres(Sample::between(track, step, part).root);
            let flies = shot.flocking_of(agent).is_some();
            let shift = if flies { shift } else { shift.with_y(0.0) }.as_vec3();
            let pin = Pin { agent: index, seconds };
            pins.push(Placed { written, number, pin, at: at.as_vec3(), shift });
        }
        self.check_pins(drag, group, &pins, job)?;
        Ok(pins)
    }

    fn check_pins(
        &self,
        drag: &DragSettings,
        group: &Group,
        pins: &[Placed],
        job: &mut Job,
    ) -> Result<()> {
        let (mut errors, mut sprints) = (Vec::<Error>::new(), Vec::new());
        let name = |own: &Placed| {
            let agent = self.describe(group.agents[own.pin.agent]);
            format!("pin {} ({agent} on frame {})", own.number, own.written.frame)
        };
        for (index, own) in pins.iter().enumerate() {
            let mut compare = |other: String, there: &Place, frames: i32, apart: f32| {
                let message = format!("{} contradicts {other}", name(own));
                let speed = f64::from(apart) * self.shot().timing.fps / f64::from(frames.abs());
                let place = &own.written.source.place;
                if frames == 0 && apart > MET {
                    let error = place.error(format!("{message}: they are {apart:.2} m apart"));
                    errors.push(error.at(there).help("remove one, or give it another frame"));
                } else if frames != 0 && speed > FASTEST {
                    let warning = place.error(format!("{message}: both would take {speed:.0} m/s"));
                    sprints.push(warning.at(there).help("put them closer, or more frames apart"));
                }
            };
            for &hold in &drag.hold {
                compare(
                    format!("the hold on frame {hold}"),
                    drag.source.of("hold"),
                    hold - own.written.frame,
                    own.shift.length(),
                );
            }
            for other in pins[..index].iter().filter(|other| other.pin.agent == own.pin.agent) {
                let frames = other.written.frame - own.written.frame;
                compare(
                    name(other),
                    &other.written.source.place,
                    frames,
                    own.shift.distance(other.shift),
                );
            }
            let together = pins[..index].iter().filter(|it| it.written.frame == own.written.frame);
            for other in together.filter(|other| other.pin.agent != own.pin.agent) {
                let [ours, theirs] = [own, other].map(|it| &group.courses[it.pin.agent]);
                let apart = own.at - other.at;
                let was = (apart - own.shift + other.shift).xz().length();
                let least = (0.9 * (ours.radius + theirs.radius)).min(was - MET);
                if apart.xz().length() < least && apart.y.abs() < ours.height {
                    let message = format!(
                        "{} contradicts {}: the two would be in one place",
                        name(own),
                        name(other)
                    );
                    let error = own.written.source.place.error(message);
                    errors.push(error.at(&other.written.source.place).help("move them apart"));
                }
            }
        }
        sprints.iter().take(super::report::LISTED).for_each(|warning| job.warn(warning));
        errors.into_iter().take(super::report::LISTED).reduce(Error::and).map_or(Ok(()), Err)
    }
}

/// Has a new course be `shift` from the old at a time, as a pose sees it between steps. Gives the
/// metres by which it missed.
pub(super) fn meet(
    before: &Course,
    after: &mut Course,
    seconds: f64,
    shift: Vec3,
    step: f64,
) -> f32 {
    let (now, part) = split(seconds, step);
    if !before.steps().contains(&now) {
        return 0.0;
    }
    let moved = |at: usize| (after.point(at) - before.point(at)).as_dvec3();
    let last = if now > before.first { moved(now - 1) } else { 2.0 * moved(now) - moved(now + 1) };
    let sample = |by: DVec3| {
        let root = (by * f64::from(METRE)).round().as_ivec3();
        Sample { root, state: State::Walk as i32, ..Sample::default() }
    };
    let samples = [last, moved(now), moved(now + 1)].map(sample);
    let miss = shift - metres(Sample::between(&samples[..], 1, part).root).as_vec3();
    let miss = if after.is_grounded { miss.with_y(0.0) } else { miss };
    if miss.length() > MET / 5.0 {
        for (at, point) in before.steps().zip(&mut after.points) {
            let near =
                (1.0 - (at as f64 * step - seconds).abs() / MENDING.max(3.0 * step)).max(0.0);
            *point += miss * (near * near * (3.0 - 2.0 * near)) as f32;
        }
    }
    miss.length()
}
