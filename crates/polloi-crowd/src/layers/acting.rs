//! Other actions, and things to look at.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use polloi_job::{Job, Result, one_of};
use polloi_motion::{Act, ActionId, Library, State, Track, facing};
use polloi_shot::settings::{ActionSettings, LookAtSettings, Span};
use polloi_shot::{Timing, built_in_mannequin};

use super::footage::{Footage, TAKEOVER, metres};
use super::plan::{Body, Change};
use crate::Crowd;

/// The height of the eyes of a performer who stands, and of one who sits, in metres.
const EYES: [f32; 2] = [1.65, 1.2];
/// Seconds for which what is under way on the first frame has gone on before it.
const HEAD_START: f32 = 2.0;
/// Seconds in which one whom an action has turned comes back to face along its path.
const TURNING_BACK: f32 = 0.3;

#[derive(Clone)]
pub(super) struct Swap {
    /// With none, whatever plays.
    from: Option<ActionId>,
    /// With none, the gait.
    to: Option<ActionId>,
    steps: Range<usize>,
    random: u32,
}

#[derive(Clone)]
pub(super) struct Watch {
    /// One point for all steps or one for each, from the shot's origin.
    targets: Arc<[Option<DVec3>]>,
    steps: Range<usize>,
}

/// What one step of a swap plays, how far that takes the root, and whether the old action did.
struct Played {
    act: Act,
    travel: glam::Vec2,
    turn: f32,
    was_carried: bool,
}

/// The steps that lead through some frames.
fn steps(timing: &Timing, frames: Option<Span>) -> Range<usize> {
    let Some(Span(first, last)) = frames else { return 0..usize::MAX };
    let after = |frame: f64| (timing.seconds(frame) / timing.step + 1e-6).ceil().max(0.0) as usize;
    after(first)..if last < timing.last.into() { after(last + 1.0) } else { usize::MAX }
}

impl Crowd {
    pub(super) fn swap_action(&mut self, own: &ActionSettings, job: &mut Job) -> Result<()> {
        if !self.meets_shot(own.frames, 0.0, own.source.of("frames"), job) {
            return Ok(());
        }
        let (steps, mut lacking) = (steps(&self.shot().timing, own.frames), BTreeSet::new());
        self.restore_actions();
        for agent in self.choose(&own.who(), job)? {
            let character = self.shot().character_of(agent);
            let mut find = |key: &'static str, name: &str| {
                let found = self.library(character).action(name);
                lacking.extend(found.is_none().then(|| (key, name.to_owned(), character)));
                found
            };
            let from = own.from.as_deref().map(|name| find("from", name));
            let to = (!own.to.eq_ignore_ascii_case("none")).then(|| find("to", &own.to));
            if ![from, to].contains(&Some(None)) {
                let (from, to, steps) = (from.flatten(), to.flatten(), steps.clone());
                let random = self.draws(agent, own.seed, "action").bits() as u32;
                self.change(agent, Change::Swap(Swap { from, to, steps, random }));
            }
        }
        for (key, name, character) in lacking {
            let actions = self.library(character).character().actions.iter();
            let known =
                BTreeSet::from_iter(actions.map(|clip| clip.action.as_str()).chain(["none"]));
            let message =
                format!("a character has no action `{name}`, so its agents are as they were");
            job.warn(
                &own.source.of(key).error(message).help(one_of(&name, &Vec::from_iter(known))),
            );
        }
        Ok(())
    }

    /// A cache in which nobody acts leaves out the mannequin's actions.
    fn restore_actions(&mut self) {
        for index in 0..self.libraries.len() {
            let own = &self.shot().characters[index];
            if own.actions.is_empty()
                && own.puppet.is_none()
                && own.skeleton == built_in_mannequin().skeleton
            {
                let own = &mut self.shot_mut().characters[index];
                own.actions = built_in_mannequin().actions.clone();
                self.libraries[index] = Arc::new(Library::new(own.clone()));
            }
        }
    }

    pub(super) fn look_at(&mut self, own: &LookAtSettings, job: &mut Job) -> Result<()> {
        if !self.meets_shot(own.frames, 0.0, own.source.of("frames"), job) {
            return Ok(());
        }
        let (shot, mut watched) = (self.shot(), None);
        let targets: Arc<[_]> = match own.agent.as_ref().map(|name| shot.agent_named(&name.0)) {
            None => Arc::new([own.at.map(|at| at - shot.origin)]),
            Some(Err(gone)) => {
                job.warn(&gone.at(own.source.of("agent")));
                return Ok(());
            }
            Some(Ok(agent)) => {
                let (library, size) = (self.library(shot.character_of(agent)), shot.size(agent));
                let eyes = match shot.flocking_of(agent) {
                    Some(_) => 0.0,
                    None => EYES[usize::from(shot.placement_of(agent).seats)] * library.scale(size),
                };
                let track = self.tracks(&[agent], 0..shot.timing.steps())?.remove(0);
                let seen = track.samples.iter().map(|it| (it.state() != State::Absent, it.root));
                watched = Some(agent);
                seen.map(|(is, root)| is.then(|| metres(root) + DVec3::Y * f64::from(eyes)))
                    .collect()
            }
        };
        let watch = Watch { targets, steps: steps(&shot.timing, own.frames) };
        for agent in self.choose(&own.who(), job)? {
            if watched != Some(agent) {
                self.change(agent, Change::Watch(watch.clone()));
            }
        }
        Ok(())
    }
}

impl Footage {
    fn is_limp(&self, step: usize) -> bool {
        self.track.tumbles(step).first().is_some_and(|own| own.prop().is_none())
    }

    /// An action that stops a walker holds up its path too, so it goes on later the way that it went.
    pub fn swap(&mut self, body: &Body, swap: &Swap) {
        let count = self.track.samples.len();
        let (times, played) = self.play(body, swap);
        let Some(first) = played.iter().position(Option::is_some) else { return };
        self.mark_stale(first);
        self.track.acts.resize(count, Act::default());
        self.retime(body, &times);
        let (mut moves, mut turns) = (vec![DVec3::ZERO; count], vec![0.0; count]);
        for (at, own) in played.iter().enumerate() {
            let before = at.saturating_sub(1);
            let [from, to] = [before, at].map(|step| self.track.sample(step));
            let fading = f64::from(TURNING_BACK / (TURNING_BACK + body.step));
            (moves[at], turns[at]) = (moves[before], turns[before] * fading);
            let Some(own) = own else { continue };
            self.track.acts[at].play_as(&own.act);
            if body.is_seated || body.flies {
                continue;
            }
            if body.library.lying(&own.act).is_some() || own.turn != 0.0 || own.was_carried {
                turns[at] = turns[before] + f64::from(own.turn);
            }
            let ahead = facing(from.heading).as_dvec2();
            let ahead = glam::DVec2::from_angle(-turns[before]).rotate(ahead);
            let travel = own.travel.as_dvec2() * f64::from(body.library.scale(body.size));
            let travel = ahead * travel.y - ahead.perp() * travel.x;
            moves[at] += DVec3::new(travel.x, 0.0, travel.y);
            if own.was_carried {
                moves[at] -= metres(to.root - from.root).with_y(0.0);
                turns[at] -= libm::asin(
                    facing(to.heading).perp_dot(facing(from.heading)).clamp(-1.0, 1.0).into(),
                );
            }
        }
        self.displace(body, &moves, &turns);
    }

    /// The old step that each step shows, and what it plays where that is not what it did.
    fn play(&self, body: &Body, swap: &Swap) -> (Vec<f64>, Vec<Option<Played>>) {
        let (library, track, count) = (&body.library, &self.track, self.track.samples.len());
        let (mut times, mut played) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (get_up, takeover) = (library.action("get_up"), (TAKEOVER / body.step) as usize + 2);
        // `replaced` is an action that plays once and was cut short, so that it does not start again.
        let (mut own, mut asked, mut replaced) = (None::<Act>, None, None);
        for at in 0..count {
            let clock: f64 = times.last().copied().unwrap_or(-1.0);
            let step = ((clock + 1.0) as usize).min(count - 1);
            let (before, old) = (track.act(step.saturating_sub(1)), track.act(step));
            let (playing, is_limp) = (library.playing(&old), self.is_limp(step));
            let is_down = library.lying(&old).is_some() || (playing.is_some() && playing == get_up);
            let is_swapped = swap.steps.contains(&at)
                && !is_limp
                && swap.from.map_or(!is_down || swap.to == get_up, |from| playing == Some(from));
            let is_replaced = library.is_busy(&old) && (is_swapped || replaced == playing);
            replaced = playing.filter(|_| is_replaced);
            let wanted = if is_swapped { swap.to } else { playing.filter(|_| !is_replaced) };
            let wanted = wanted.or(library.sitting().filter(|_| body.is_seated));
            let is_taken_over = is_limp && self.is_limp(step.saturating_sub(takeover));
            if is_taken_over || track.sample(step).state() == State::Absent {
                own = None;
            } else if is_swapped {
                own = own.or(Some(before));
            }
            let Some(act) = &mut own else {
                times.push(clock + 1.0);
                played.push(None);
                continue;
            };
            let random = swap.random.wrapping_add(at as u32);
            let interruption = if library.lying(act).is_some() && library.lying(&before).is_none() {
                let clips = &library.character().actions;
                let has_landed = act.playing().is_some_and(|it| it.time >= clips[it.clip].duration);
                get_up.filter(|_| has_landed && at >= swap.steps.end)
            } else {
                wanted.filter(|_| asked != wanted && library.playing(act) != wanted)
            };
            if let Some(action) = interruption.filter(|_| library.is_busy(act)) {
                library.start(act, action, random);
            }
            asked = wanted;
            let mut advance = || library.advance(act, wanted, random, old.playback(), body.step);
            if at == 0 && swap.from.is_some() {
                (0..(HEAD_START / body.step) as usize).for_each(|_| _ = advance());
            }
            let (new, was) = (advance(), body.progress(before, &old));
            let [holds, held] = [new, was].map(|it| it.holds_still.max(f32::from(it.carries)));
            let is_free = at == 0 || is_limp || body.is_seated || body.flies;
            let rate = if is_free { 1.0 } else { 1.0 - f64::from(holds - held).max(0.0) };
            times.push(clock + rate);
            let (travel, turn) = if at == 0 { Default::default() } else { (new.travel, new.turn) };
            played.push(Some(Played { act: *act, travel, turn, was_carried: was.carries }));
            if !is_swapped && !act.has_action() && !old.has_action() && !before.has_action() {
                own = None;
            }
        }
        (times, played)
    }

    pub fn watch(&mut self, body: &Body, watch: &Watch) {
        let count = self.track.samples.len();
        self.track.acts.resize(count, Act::default());
        let eyes = EYES[usize::from(body.is_seated)] * body.library.scale(body.size);
        for at in watch.steps.start..count {
            let (sample, mut act) = (self.track.sample(at), self.track.act(at));
            let is_down = self.is_limp(at) || body.library.lying(&act).is_some();
            let target = watch.targets[at.min(watch.targets.len() - 1)];
            let way = target.filter(|_| watch.steps.contains(&at) && !is_down).map(|target| {
                let (way, ahead) =
                    ((target - metres(sample.root)).as_vec3(), facing(sample.heading));
                Vec3::new(way.xz().perp_dot(ahead), way.y - eyes, way.xz().dot(ahead))
            });
            let mut before = self.track.act(at.saturating_sub(1));
            if at == 0 {
                before.look(way, HEAD_START);
            }
            let differs = act.look_instead(&before, way, body.step);
            self.track.acts[at] = act;
            if !differs && at >= watch.steps.end {
                break;
            }
        }
    }
}
