//! A crowd as joints, skins and curves: one plan, made through [`Edit`] in Maya or in a file.

mod agent;
mod builder;
mod camera;
mod export;
mod materials;
mod report;
mod skin;
#[cfg(test)]
mod tests;

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use polloi_crowd::{Bake, Baker, Crowd};
use polloi_io::writing::identifiers;
use polloi_job::{Job, Result};
use polloi_motion::Character;
use polloi_motion::keys::Layout;
use polloi_shot::{Shot, Space, Units, Up};

use crate::edit::{Edit, Under};
use crate::scene::Scene;
use agent::Agent;
use builder::Builder;
pub use export::export;
use materials::Materials;
pub use report::{Band, Report};
use skin::Skin;

const TASK: &str = "baking Maya keys";

/// What a bake put in a scene.
#[derive(Clone, Debug)]
pub struct Baked {
    /// The group that holds its DAG nodes.
    pub group: String,
    /// Every node that it made, parents first, but for the materials, which bakes share.
    pub nodes: Vec<String>,
    /// Its keys.
    pub report: Report,
}

/// Bakes agents into a scene whose up axis is `up`, with no camera or ground.
///
/// Curves are fitted on the job's threads, and the scene is changed on this one. After an error,
/// the caller undoes what was made.
pub fn into_scene(
    crowd: &Crowd,
    bake: &Bake,
    up: Up,
    (scene, edit): (&dyn Scene, &mut dyn Edit),
    job: &mut Job,
) -> Result<Baked> {
    let (baker, mut builder) = (Baker::new(crowd, bake)?, Builder::new(edit));
    let mut plan = Plan::new(&mut builder, crowd.shot(), up)?;
    if bake.bodies {
        plan.materials = Materials::already_in(scene)?;
        plan.add_bodies(&mut builder, &bake.selection.agents)?;
    }
    let mut report = Report::default();
    baker.each(job, TASK, Agent::fit, |agent| {
        report.add(agent.nearest, agent.keys());
        plan.add_agent(&mut builder, &agent, baker.layout(agent.character))
    })?;
    Ok(Baked { group: plan.group, nodes: builder.made, report })
}

/// Creates a shot's camera over all its frames, in a scene whose up axis is `up`. Returns its shape.
pub(crate) fn shot_camera(edit: &mut dyn Edit, shot: &Shot, up: Up) -> Result<String> {
    let builder = &mut Builder::new(edit);
    let group = shot_axes(builder, "cameraGroup", shot, up)?;
    let view = |frame: i32| (frame, shot.camera.view(shot.timing.seconds(frame.into())));
    camera::build(builder, &group, &shot.timing.frames().map(view).collect::<Vec<_>>())
}

/// Creates a group that puts Polloi's axes and origin in the scene's.
fn shot_axes(builder: &mut Builder, name: &str, shot: &Shot, up: Up) -> Result<String> {
    let group = builder.create("transform", name, Under::World)?;
    let origin = Space { units: Units::Centimetres, up }.point_out(shot.origin);
    builder.place(&group, origin, DVec3::X * if up == Up::Z { FRAC_PI_2 } else { 0.0 })?;
    Ok(group)
}

/// What the agents of a bake share.
struct Plan<'a> {
    shot: &'a Shot,
    group: String,
    /// Each character's joints, as identifiers.
    joint_names: Vec<Vec<String>>,
    materials: Materials,
    /// Each level of each character's body, once they are added.
    skins: Vec<Vec<Option<Skin>>>,
}

impl<'a> Plan<'a> {
    fn new(builder: &mut Builder, shot: &'a Shot, up: Up) -> Result<Self> {
        let group = shot_axes(builder, "crowd", shot, up)?;
        let names = |character: &Character| {
            identifiers(character.skeleton.joints.iter().map(|joint| joint.name.as_str()))
        };
        let joint_names = shot.characters.iter().map(names).collect();
        Ok(Self { shot, group, joint_names, materials: Materials::default(), skins: Vec::new() })
    }

    /// Creates what these agents wear, and the bodies in their rest pose.
    fn add_bodies(&mut self, builder: &mut Builder, agents: &[usize]) -> Result<()> {
        let worn = agents.iter().flat_map(|&agent| self.shot.look(agent).colors);
        self.materials.add(builder.edit, worn)?;
        self.skins = skin::rest_bodies(builder, &self.group, &self.shot.characters)?;
        Ok(())
    }

    fn add_agent(&self, builder: &mut Builder, agent: &Agent, layout: &Layout) -> Result<()> {
        let skeleton = &self.shot.characters[agent.character].skeleton;
        let names = &self.joint_names[agent.character];
        let rig = agent.build(builder, &self.group, (skeleton, layout), names)?;
        let skin = self.skins.get(agent.character).and_then(|levels| levels[agent.body].as_ref());
        let Some(skin) = skin else { return Ok(()) };
        let colors = self.shot.look(agent.number).colors;
        let worn: Vec<_> = colors.into_iter().map(|color| self.materials.group(color)).collect();
        skin.bind(builder, agent.number, &rig, &worn)
    }
}
