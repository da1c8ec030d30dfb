//! Says why an agent did what it did, by simulating a cache's shot again.

mod explanation;
mod text;

use std::f64::consts::TAU;

use glam::{Vec2, Vec3Swizzles};
use polloi_brain::tree::{Proxy, Span};
use polloi_brain::{Collider, Collision, Trace, Verdict};
use polloi_cache::{Cache, Change, Setting, Stretch};
use polloi_job::{Error, Job, Result};
use polloi_motion::{State, Track, facing};
use polloi_shot::settings::Field;
use polloi_shot::{BrainText, Goal, Shot};

pub use explanation::Explanation;
use explanation::{
    Action, Movement, Outcome, Quote, Route, Rule, Sense, Sensed, Stay, Struck, Variable, Who,
    Yielding,
};

use crate::navigation::{Itinerary, may_need_routes};
use crate::replay::{Replayed, replay};
use crate::simulation::metres;

/// Explains the step that moves an agent on from a frame. It takes as long as simulating that far.
pub fn explain(cache: &Cache, agent: usize, frame: i32, job: &mut Job) -> Result<Explanation> {
    let (shot, timing) = (cache.shot(), cache.shot().timing);
    shot.agent_named(&agent.to_string())?;
    if !timing.frames().contains(&frame) {
        let help = format!("the cache has frames {}-{}", timing.first, timing.last);
        return Err(Error::new(format!("there is no frame {frame}")).help(help));
    }
    let step = timing.step_at(frame.into());
    let frame_of = |step: usize| f64::from(timing.first) + step as f64 * timing.step * timing.fps;
    let brain = shot.behaviour.role_of(agent).and_then(|role| role.brain);
    let brain = brain.map(|index| &shot.behaviour.brains[index]);
    let mut explanation = Explanation {
        agent: who(shot, agent),
        frame,
        step: [step, step + 1].map(|step| (frame_of(step) * 1e6).round() / 1e6),
        units: shot.space.units.show().unwrap_or_default().replace('"', ""),
        agent_type: shot.agent_types[shot.placement_of(agent).agent_type].name.clone(),
        team: team(shot, agent),
        brain: brain.map(|brain| brain.name.clone()),
        ..Explanation::default()
    };

    let track = cache.read(&[agent], 0..step + 2)?.remove(0);
    if track.sample(step).state() == State::Absent {
        let last = (timing.first..frame)
            .rfind(|&frame| track.sample(timing.step_at(frame.into())).state() != State::Absent);
        explanation.note = Some(match last {
            Some(last) => format!("It has left the shot. Its last frame was {last}."),
            None if shot.is_left_out(agent) => "The shot's `percentage` leaves it out.".into(),
            None if shot.due(agent).is_some() => {
                "It has yet to come in, or left in the preroll.".into()
            }
            None if agent >= cache.outset().agents.len() => "It has yet to be added.".into(),
            None => "It left the shot before the first frame.".into(),
        });
        return Ok(explanation);
    }
    let mut outcome = outcome(shot, agent, &track, step);
    if let Some(replay) = shot.replay.as_ref().filter(|_| shot.is_replayed(agent)) {
        let note = format!("It replays from {}. Explain it in that cache.", replay.file);
        return Ok(Explanation { note: Some(note), outcome: Some(outcome), ..explanation });
    }
    let may_be_routed = shot.agents[agent].goal != Goal::Stay && may_need_routes(shot);
    let is_replayed =
        cache.has_changes() || brain.is_some() || may_be_routed || may_have_proxies(shot)?;
    let is_replayed = is_replayed || shot.toughness_of(agent).ragdoll;
    let replayed = is_replayed.then(|| replay(cache, agent, step, job)).transpose()?;
    let Replayed { traced, wanted, dealings, collisions, itinerary, goal } =
        replayed.unwrap_or_default();
    explanation.collisions = struck(shot, agent, &collisions);
    explanation.route = itinerary.map(|own| route(shot, &own));
    let proxies = Proxy::ALL.map(Proxy::name).into_iter().zip(dealings.strengths);
    outcome.proxies = proxies.filter(|own| own.1 > 0.0).collect();
    outcome.gave_way = dealings
        .yielded
        .map(|(owner, kind)| Yielding { to: who(shot, owner as usize), proxy: kind.name() });
    if let Some(brain) = brain {
        outcome.wanted = Some(movement(shot, wanted, track.sample(step).heading));
        match traced {
            Some((trace, intent)) => {
                outcome.wanted_turn = Some(intent.turn.to_degrees());
                explanation.add(shot, brain, trace);
            }
            None => explanation.note = Some("Its rules did not run in this step.".into()),
        }
    } else {
        explanation.note =
            Some(without_a_brain(shot, agent, goal.unwrap_or(shot.agents[agent].goal)));
    }
    explanation.changed = changed(cache, agent, step);
    Ok(Explanation { outcome: Some(outcome), ..explanation })
}

fn may_have_proxies(shot: &Shot) -> Result<bool> {
    Ok(shot.manners.iter().any(|own| own.proxies != [0.0; 4])
        || shot.program()?.proxies.contains(&true))
}

fn who(shot: &Shot, agent: usize) -> Who {
    Who { number: agent, identity: shot.identity(agent) }
}

fn team(shot: &Shot, agent: usize) -> Option<String> {
    Some(shot.behaviour.teams[shot.behaviour.role_of(agent)?.team?].clone())
}

/// What a program set of an agent just before a step.
fn changed(cache: &Cache, agent: usize, step: usize) -> Vec<String> {
    let logged = cache.changes().map_while(|own| own).take_while(|own| own.0 <= step as i64);
    let mut names = Vec::new();
    for (_, change) in logged.filter(|own| own.0 == step as i64) {
        let Change::Set { setting, agents, .. } = change else { continue };
        let name = match setting {
            Setting::Position => "position",
            Setting::Heading => "heading",
            Setting::Goal | Setting::Spot | Setting::Stand => "goal",
            Setting::Speed => "speed",
            Setting::Radius => "radius",
            Setting::Variable(at) => cache.shot().behaviour.variables.get(at).map_or("", |own| own),
            Setting::Answer(_) | Setting::Removal => continue,
        };
        if agents.contains(&(agent as u32)) && !names.iter().any(|own| own == name) {
            names.push(name.to_string());
        }
    }
    names
}

fn without_a_brain(shot: &Shot, agent: usize, goal: Goal) -> String {
    let errand = match goal {
        Goal::Stay => "it has no goal, so it stands".into(),
        Goal::Point(_) => "it walks to its goal and stays there".into(),
        Goal::Spot(_) if shot.traffic.choosers.iter().any(|own| own[0] as usize == agent) => {
            "it walks to one of the open spots that have the tag of its goal".into()
        }
        Goal::Spot(spot) => {
            let name = shot.spots.get(spot as usize).map_or("", |spot| &spot.name);
            format!("it walks to the spot {name}")
        }
    };
    format!("It has no brain, and so no rules: {errand}.")
}

fn struck(shot: &Shot, agent: usize, collisions: &[Collision]) -> Vec<Struck> {
    let character = &shot.characters[shot.character_of(agent)];
    let physique = std::cell::LazyCell::new(|| character.physique());
    let struck = |own: &Collision| {
        let part = physique.parts.iter().find(|part| part.joint == own.joint as usize)?;
        let (shape, agent) = match own.by {
            Collider::Shape(shape) => (Some(shot.shapes[shape as usize].name.clone()), None),
            Collider::Agent(other) => (None, Some(who(shot, other as usize))),
        };
        let speed = shot.space.point_out(glam::DVec3::X * f64::from(own.speed)).length() as f32;
        let joint = character.skeleton.joints[part.joint].name.clone();
        Some(Struck { part: part.name.clone(), joint, shape, agent, speed })
    };
    collisions.iter().filter_map(struck).collect()
}

fn route(shot: &Shot, own: &Itinerary) -> Route {
    let points = own.points.iter().map(|at| shot.space.point_out(shot.origin + at.as_dvec3()));
    let points = Vec::from_iter(points);
    Route {
        length: points.windows(2).map(|piece| piece[0].distance(piece[1])).sum(),
        points: points.into_iter().map(Into::into).collect(),
        reaches: own.reaches,
        drawn: own.is_drawn,
        berth: shot.space.point_out(glam::DVec3::X * f64::from(own.berth)).length(),
    }
}

/// What the cache shows of the step.
fn outcome(shot: &Shot, agent: usize, track: &Stretch, step: usize) -> Outcome {
    let (before, after, act) = (track.sample(step), track.sample(step + 1), track.act(step + 1));
    let (is_cut, seconds) = (act.cuts() != track.act(step).cuts(), shot.timing.step);
    let velocity = metres(after.root.wrapping_sub(before.root)).xz() / seconds as f32;
    let turns = f64::from(after.heading.wrapping_sub(before.heading)) / 65536.0;
    let clips = &shot.characters[shot.character_of(agent)].actions;
    let playing = act.playing().filter(|_| after.state() != State::Absent);
    let clip = playing.and_then(|playing| clips.get(playing.clip));
    Outcome {
        wanted: None,
        got: (!is_cut).then(|| movement(shot, velocity, before.heading)),
        wanted_turn: None,
        turn: (!is_cut).then(|| (turns * TAU / seconds).to_degrees() as f32),
        action: clip.map_or(after.state().name(), |clip| &clip.action).into(),
        playback: act.playback(),
        proxies: Default::default(),
        gave_way: None,
    }
}

fn movement(shot: &Shot, velocity: Vec2, heading: i32) -> Movement {
    let ahead = facing(heading);
    let own = shot.space.point_out(velocity.extend(0.0).xzy().as_dvec3()).as_vec3();
    let angle = libm::atan2f(velocity.perp_dot(ahead), velocity.dot(ahead)).to_degrees();
    let angle = if velocity == Vec2::ZERO { 0.0 } else { angle };
    Movement { speed: own.length(), angle, velocity: own.into() }
}

fn quote(span: Span, brain: &BrainText) -> Quote {
    let lines = span.text(&brain.text).lines().map(|line| {
        let mut is_quoted = false;
        let starts_a_comment = |letter: char| {
            is_quoted ^= letter == '"';
            letter == '#' && !is_quoted
        };
        line.find(starts_a_comment).map_or(line, |at| &line[..at])
    });
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    Quote { text: words.join(" "), line: span.position(&brain.text).0, preset: span.preset }
}

impl Explanation {
    fn add(&mut self, shot: &Shot, brain: &BrainText, trace: Trace) {
        let (seconds, next) = (trace.time_in_state, trace.next_state);
        self.state = trace.state.map(|name| Stay { name, seconds, next });
        let variable = |(name, [before, after]): (_, [f32; 2])| Variable { name, before, after };
        self.variables = trace.variables.into_iter().map(variable).collect();
        let sensed = |other: polloi_brain::Sensed| Sensed {
            agent: who(shot, other.agent),
            team: team(shot, other.agent),
            distance: other.distance,
            angle: other.angle,
            relative_speed: other.relative_speed,
        };
        for (name, others) in trace.senses {
            self.senses.push(Sense { name, sensed: others.into_iter().map(sensed).collect() });
        }
        let action = |outcome: polloi_brain::Outcome| Action {
            quote: quote(outcome.span, brain),
            share: outcome.share,
            yielded_to: outcome.yielded_to,
        };
        let rule = |verdict: Verdict| Rule {
            name: verdict.name,
            priority: verdict.priority,
            when: Some(quote(verdict.when, brain)).filter(|when| !when.text.is_empty()),
            truth: verdict.truth,
            them: verdict.them.map(|them| who(shot, them)),
            then: verdict.outcomes.into_iter().map(action).collect(),
        };
        self.rules = trace.rules.into_iter().map(rule).collect();
    }
}
