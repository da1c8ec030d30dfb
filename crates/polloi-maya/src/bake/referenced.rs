//! A bake onto a referenced copy of the studio's rig for each agent.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DMat4, DVec3};
use polloi_crowd::{Bake, Baker, Crowd};
use polloi_job::{Error, Job, Result};
use polloi_motion::keys::{Kind, Layout};
use polloi_shot::Up;

use super::builder::{Builder, Driven};
use super::matching::{Matched, Target};
use super::{Agent, Baked, Report, TASK, shot_axes};
use crate::edit::{Edit, Under, Value};
use crate::node::{leaf, parent};
use crate::scene::Scene;

/// A constant that is this near to what the rig has is left alone, since it may be locked.
const SAME: f64 = 2e-5;

/// References `rig` for each agent, and keys its joints. Otherwise as [`super::into_scene`].
pub fn onto_rigs(
    (crowd, rig): (&Crowd, &Path),
    bake: &Bake,
    up: Up,
    (scene, edit): (&dyn Scene, &mut dyn Edit),
    job: &mut Job,
) -> Result<Baked> {
    let (shot, agents) = (crowd.shot(), &bake.selection.agents);
    let (mut baker, mut builder) = (Baker::new(crowd, bake)?, Builder::new(edit));
    let ending = free_ending(scene, agents)?;
    let space = |agent: usize| format!("agent{agent}{ending}");

    // One copy is studied before the others are loaded, which can take minutes.
    let first = space(agents[0]);
    builder.edit.reference(&rig.to_string_lossy(), &first)?;
    let inside = |kind: &str| -> Result<BTreeSet<String>> {
        let prefix = format!("|{first}:");
        Ok(scene.nodes(kind)?.into_iter().filter(|node| node.starts_with(&prefix)).collect())
    };
    let joints = inside("joint")?;
    if joints.is_empty() {
        let help = "give the scene of the rig that the character was made from";
        return Err(Error::new(format!("{} has no joints", rig.display())).help(help));
    }
    let mut tops = inside("transform")?;
    tops.extend(joints.iter().cloned());
    tops.retain(|node| parent(node).is_empty());
    let mut targets: Vec<Vec<Target>> = shot.characters.iter().map(|_| Vec::new()).collect();
    for index in agents.iter().map(|&agent| shot.character_of(agent)).collect::<BTreeSet<_>>() {
        let character = &shot.characters[index];
        let matched = Matched::new(scene, &joints, &character.skeleton, job)?;
        baker.set_layout(index, Layout::on_rig(character, matched.links));
        targets[index] = matched.targets;
    }
    for (done, &agent) in agents.iter().enumerate().skip(1) {
        job.progress("referencing the rig", done, agents.len())?;
        builder.edit.reference(&rig.to_string_lossy(), &space(agent))?;
    }

    let group = shot_axes(&mut builder, "crowd", shot, up)?;
    let (mut report, mut copies) = (Report::default(), Vec::new());
    baker.each(job, TASK, Agent::fit, |agent| {
        report.add(agent.nearest, agent.keys());
        let (from, to) = (format!("|{first}:"), format!("|{}:", space(agent.number)));
        let (own, character) = (|node: &str| node.replace(&from, &to), agent.outfit.character);
        let transform = agent.transform(&mut builder, &group, baker.layout(character))?;
        for (link, target) in targets[character].iter().enumerate() {
            let node = own(&target.node);
            let name = format!("agent{}_{}", agent.number, crate::node::bare(&node));
            if target.is_top {
                carry(&mut builder, (&node, &name), &transform, target.unit)?;
            }
            key(&mut builder, (&node, &name), target, (&agent, baker.layout(character), link))?;
        }
        for top in tops.iter().filter(|_| agent.is_ever_hidden()) {
            builder.edit.connect((&transform, "v"), (&own(top), "v"))?;
        }
        copies.push(own(&targets[character][0].node));
        Ok(())
    })?;
    Ok(Baked { group, nodes: builder.made, copies, report })
}

/// The outermost namespace of a node.
pub(crate) fn namespace(node: &str) -> Option<&str> {
    leaf(node).split_once(':').map(|parts| parts.0)
}

/// What makes a namespace that no joint has of each agent's name.
fn free_ending(scene: &dyn Scene, agents: &[usize]) -> Result<String> {
    let joints = scene.nodes("joint")?;
    let taken: BTreeSet<&str> = joints.iter().filter_map(|joint| namespace(joint)).collect();
    let endings =
        (1..).map(|count| if count == 1 { "_rig".into() } else { format!("_rig{count}") });
    let is_free = |ending: &String| {
        agents.iter().all(|agent| !taken.contains(format!("agent{agent}{ending}").as_str()))
    };
    Ok(endings.take(taken.len() + 1).find(is_free).unwrap_or_default())
}

/// Moves a top joint with the agent's transform. Parenting the rig would move its skins twice.
fn carry(
    builder: &mut Builder,
    (node, name): (&str, &str),
    transform: &str,
    scale: f64,
) -> Result<()> {
    let product = builder.create("multMatrix", &format!("{name}Space"), Under::Nothing)?;
    builder.edit.set(&product, "i[0]", Value::Matrix(&DMat4::from_scale(DVec3::splat(scale))))?;
    builder.edit.connect((transform, "wm[0]"), (&product, "i[1]"))?;
    if !parent(node).is_empty() {
        builder.edit.connect((parent(node), "wim[0]"), (&product, "i[2]"))?;
    }
    builder.edit.connect((&product, "o"), (node, "opm"))
}

fn key(
    builder: &mut Builder,
    (node, name): (&str, &str),
    target: &Target,
    (agent, layout, link): (&Agent, &Layout, usize),
) -> Result<()> {
    let mut curves = [Kind::Translate, Kind::Rotate]
        .map(|_| target.offset.to_array().map(|part| vec![(0.0, part)]));
    for (channel, curve) in agent.curves_of(layout, Some(link)) {
        curves[channel.kind as usize][channel.axis].clone_from(curve);
    }
    for (kind, curves) in [Kind::Translate, Kind::Rotate].into_iter().zip(curves) {
        for (axis, mut keys) in curves.into_iter().enumerate() {
            let driven = Driven::of(kind, axis);
            let mut same = SAME;
            if kind == Kind::Translate {
                keys.iter_mut().for_each(|key| key.1 = target.translation(axis, key.1));
                same *= crate::CENTIMETRES / target.unit;
            }
            let (value, held) = ([keys[0].1], target.held[kind as usize][axis]);
            if keys.len() > 1 {
                builder.animate((node, name), driven, &keys)?;
            } else if held.is_none_or(|held| (held - value[0]).abs() > same) {
                let value = if kind == Kind::Rotate {
                    Value::Angles(&value)
                } else {
                    Value::Lengths(&value)
                };
                builder.edit.disconnect(node, driven.short)?;
                builder.edit.set(node, driven.short, value)?;
            }
        }
    }
    Ok(())
}
