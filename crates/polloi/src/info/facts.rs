//! The facts of each kind of file.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec3, Vec3};
use polloi_crowd::{BLOCK, Crowd, Selection};
use polloi_job::{Job, Result};
use polloi_motion::capture::{ActionFindings, Capture, Findings, Overrides, Performer, to_clip};
use polloi_motion::database::{Listing, notation};
use polloi_motion::rigging::RigFindings;
use polloi_motion::{Action, ActionClip, Play, Skeleton, mannequin};
use polloi_shot::Shot;
use polloi_shot::settings::Field;
use serde_json::{Value, json};

/// A single-precision number without the noise of its conversion.
pub(super) fn tidy(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(0.0)
}

pub(super) fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e3).round() / 1e3
}

pub(super) fn axis_name(direction: Vec3) -> String {
    let axis = direction.abs().max_position();
    format!("{}{}", if direction[axis] < 0.0 { "-" } else { "" }, ["x", "y", "z"][axis])
}

pub(super) fn extend(mut facts: Value, more: Value) -> Value {
    if let (Value::Object(facts), Value::Object(more)) = (&mut facts, more) {
        facts.extend(more);
    }
    facts
}

pub(super) fn shot(shot: &Shot) -> Value {
    let word = |shown: Option<String>| shown.unwrap_or_default().replace('"', "");
    let ends = shot.placements.iter().skip(1).map(|next| next.first).chain([shot.agents.len()]);
    let placements = shot.placements.iter().zip(ends).map(|(own, end)| {
        json!({"name": own.name, "type": shot.agent_types[own.agent_type].name, "first": own.first, "count": end.saturating_sub(own.first)})
    });
    let [replayed, left_out] = shot.unsimulated();
    let mut facts = json!({
        "kind": "shot",
        "agents": shot.agents.len(),
        "frames": [shot.timing.first, shot.timing.last],
        "fps": shot.timing.fps,
        "step": shot.timing.step,
        "seed": shot.seed,
        "units": word(shot.space.units.show()),
        "up": word(shot.space.up.show()),
        "grounds": shot.ground.len(),
        "spots": shot.spots.iter().map(|spot| &spot.name).collect::<Vec<_>>(),
        "shapes": shot.shapes.iter().map(|shape| &shape.name).collect::<Vec<_>>(),
        "fields": shot.fields.iter().map(|field| &field.name).collect::<Vec<_>>(),
        "bounds": shot.bounds.iter().map(|bound| &bound.name).collect::<Vec<_>>(),
        "roads": shot.roads.iter().map(|road| &road.name).collect::<Vec<_>>(),
        "paths": shot.paths.iter().map(|path| &path.name).collect::<Vec<_>>(),
        "attributes": shot.attributes.iter().map(|own| &own.name).collect::<Vec<_>>(),
        "brains": shot.behaviour.brains.iter().map(|brain| &brain.name).collect::<Vec<_>>(),
        "script": shot.script.as_ref().map(|script| &script.name),
        "teams": shot.behaviour.teams,
        "brain_states": shot.behaviour.states,
        "variables": shot.behaviour.variables,
        "placements": placements.collect::<Vec<_>>(),
    });
    if let Some(replay) = &shot.replay {
        facts["replay"] = json!({"cache": replay.file, "agents": replayed});
    }
    if let Some(partial) = &shot.partial {
        facts["partial"] = json!({"percentage": partial.percentage, "left_out": left_out});
    }
    facts
}

pub(super) fn cache(crowd: &Crowd, frame: Option<i32>) -> Result<Value> {
    let cache = crowd.cache();
    cache.verify()?;
    let own = json!({"kind": "cache", "format": polloi_cache::VERSION, "engine": cache.engine(), "bytes": cache.byte_count()});
    let mut facts = extend(shot(crowd.shot()), own);
    let count = |test: fn(&Crowd, usize) -> bool| {
        (0..crowd.shot().agents.len()).filter(|&agent| test(crowd, agent)).count()
    };
    let (hidden, edited) = (count(Crowd::is_hidden), count(Crowd::is_edited));
    if hidden + edited > 0 {
        facts = extend(facts, json!({"hidden": hidden, "edited": edited}));
    }
    let Some(frame) = frame else { return Ok(facts) };
    let mut states = BTreeMap::<&str, usize>::new();
    for agents in Selection::new(crowd, None, Some(frame..=frame))?.agents.chunks(BLOCK) {
        let conduct = crowd.conduct(agents, frame..=frame, &[])?;
        for (place, actor) in crowd.actors(agents, frame..=frame)?.iter().enumerate() {
            let state = conduct.state(place, frame.into(), actor, &actor.root(frame.into()));
            *states.entry(state).or_default() += 1;
        }
    }
    Ok(extend(facts, json!({"frame": frame, "states": states})))
}

fn joints(skeleton: &Skeleton, positions: impl Iterator<Item = Vec3>) -> Vec<Value> {
    let joint = |(joint, position): (&polloi_motion::Joint, Vec3)| {
        let parent = joint.parent.map(|parent| &skeleton.joints[parent].name);
        json!({"name": joint.name, "parent": parent, "position": position.to_array().map(tidy)})
    };
    skeleton.joints.iter().zip(positions).map(joint).collect()
}

fn rig(found: &RigFindings) -> Value {
    json!({
        "biped": found.is_biped,
        "units": tidy(found.metres_a_unit),
        "up": axis_name(found.up),
        "facing": axis_name(found.facing),
        "height": rounded(found.height),
        "joints": found.joints.iter().cloned().collect::<BTreeMap<_, _>>(),
    })
}

/// What was detected, under the names of the settings that override it.
fn performer(found: &Performer) -> Value {
    let renamed: BTreeMap<_, _> =
        found.joints.iter().filter(|(ours, theirs)| ours != theirs).cloned().collect();
    json!({
        "units": tidy(found.metres_a_unit),
        "up": axis_name(found.up),
        "leading_t_pose": found.leading_t_pose,
        "joints": renamed,
    })
}

fn findings(found: &Findings) -> Value {
    let gait = json!({
        "action": found.action.name(),
        "speed": rounded(found.speed),
        "loop": found.cycle,
        "left_contact": found.contacts[0],
        "right_contact": found.contacts[1],
    });
    extend(gait, performer(&found.performer))
}

fn action((clip, found): (&ActionClip, &ActionFindings)) -> Value {
    let action = json!({
        "name": clip.name,
        "action": clip.action,
        "play": clip.play.name(),
        "frames": (clip.play != Play::Loop).then_some(found.frames),
        "loop": (clip.play == Play::Loop).then_some(found.frames),
        "blow": found.blow,
        "cover": clip.cover.name(),
        "reaction": clip.reaction,
        "travel": rounded(clip.travel.last().map_or(0.0, |root| root.truncate().length())),
    });
    extend(action, performer(&found.performer))
}

fn listing(clip: Listing) -> Value {
    json!({"name": clip.name, "action": clip.action, "notation": notation::print(clip.entry)})
}

pub(super) fn character(path: &Path, job: &mut Job) -> Result<Value> {
    let (character, found) = polloi_io::character::read(path, job)?;
    let clips = std::iter::zip(&character.clips, &found.clips)
        .map(|(clip, found)| extend(json!({"name": clip.name}), findings(found)));
    let performer = character.performer();
    let actions = character.actions.iter().zip(&found.actions).map(|own @ (clip, _)| {
        let distance = clip.reaction.as_ref().and(clip.striking_distance(&performer));
        let distance = distance.map(|metres| rounded(metres * character.stature()));
        extend(action(own), json!({"distance": distance}))
    });
    let gaits = Action::ALL.into_iter().filter(|&action| {
        let mut rest = character.clips[found.clips.len()..].iter();
        rest.any(|clip| clip.action == action && !clip.entry.is_mirrored)
    });
    let mut built_in: Vec<&str> = gaits.map(Action::name).collect();
    let rest = character.actions[found.actions.len()..].iter();
    built_in.extend(rest.filter(|clip| !clip.entry.is_mirrored).map(|clip| &clip.action[..]));
    built_in.dedup();
    let facts = json!({
        "kind": "character",
        "rig": found.rig.as_ref().map(rig),
        "rider_joint": found.saddle.map(|joint| &character.skeleton.joints[joint].name),
        "built_in_actions": built_in,
        "clips": clips.collect::<Vec<_>>(),
        "actions": actions.collect::<Vec<_>>(),
        "library": character.listings().map(listing).collect::<Vec<_>>(),
        "joints": joints(&character.skeleton, character.skeleton.rest_positions().into_iter()),
    });
    Ok(extend(extend(facts, super::wardrobe::facts(&character)), super::body::facts(&character)))
}

/// What a take would make as a clip of the mannequin's gait.
pub(super) fn clip(capture: &Capture) -> Value {
    match to_clip(capture, "", None, &Overrides::default(), &mannequin::character()) {
        Ok((_, found)) => findings(&found),
        Err(fault) => json!({"unusable": fault.message, "help": fault.help}),
    }
}

fn bounds(points: impl Iterator<Item = DVec3> + Clone) -> Value {
    json!([points.clone().reduce(DVec3::min), points.reduce(DVec3::max)])
}

pub(super) fn mesh(path: &Path) -> Result<Value> {
    let mesh = polloi_io::obj::read(path)?;
    Ok(
        json!({"kind": "mesh", "points": mesh.points.len(), "faces": mesh.faces.len(), "bounds": bounds(mesh.points.iter().copied())}),
    )
}

pub(super) fn height_map(path: &Path) -> Result<Value> {
    let picture = polloi_io::height_map::read(path)?;
    let range =
        [f32::min, f32::max].map(|pick| picture.values.iter().copied().reduce(pick).map(rounded));
    Ok(
        json!({"kind": "height_map", "pixels": [picture.width as usize, picture.values.len() / picture.width as usize], "range": range}),
    )
}

pub(super) fn table(path: &Path, job: &mut Job) -> Result<Value> {
    let rows = polloi_io::table::read(path, job)?.rows;
    Ok(json!({
        "kind": "table",
        "rows": rows.len(),
        "rows_with_a_goal": rows.iter().filter(|row| row.goal.is_some()).count(),
        "bounds": bounds(rows.iter().map(|row| row.position)),
    }))
}
