//! A crowd as joints, skins and curves: one plan, made through [`Edit`] in Maya or in a file.

mod agent;
mod builder;
mod camera;
mod export;
mod matching;
mod materials;
mod referenced;
mod report;
mod shapes;
mod skin;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use glam::DVec3;
use polloi_crowd::{Bake, Baker, Crowd, Finish, Outfit, Worn};
use polloi_io::textures::Textures;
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
pub(crate) use referenced::namespace;
pub use referenced::onto_rigs;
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
    /// A joint of each copy of a rig that it referenced.
    pub copies: Vec<String>,
    /// Its keys.
    pub report: Report,
}

/// Bakes agents into a scene whose up axis is `up`, with no camera or ground. Free shapes come
/// with a bake of everybody. Textures are written beside the crowd's `file`.
///
/// Curves are fitted on the job's threads, and the scene is changed on this one. After an error,
/// the caller undoes what was made.
pub fn into_scene(
    (crowd, file): (&Crowd, &Path),
    bake: &Bake,
    up: Up,
    (scene, edit): (&dyn Scene, &mut dyn Edit),
    job: &mut Job,
) -> Result<Baked> {
    let (baker, mut builder) = (Baker::new(crowd, bake)?, Builder::new(edit));
    let mut plan = Plan::new(&mut builder, crowd.shot(), up)?;
    if bake.bodies {
        plan.materials = Materials::already_in(scene)?;
        let worn = baker.worn(job, TASK)?;
        let mut textures = Textures::write(crowd.shot(), &worn, file)?;
        textures.folder = file.with_file_name(&textures.folder);
        plan.add_bodies(&mut builder, &worn, &textures)?;
    }
    if bake.selection.agents.len() == polloi_crowd::Selection::new(crowd, None, None)?.agents.len()
    {
        plan.add_shapes(&mut builder, crowd, bake)?;
    }
    let mut report = Report::default();
    baker.each(job, TASK, Agent::fit, |agent| {
        report.add(agent.nearest, agent.keys());
        plan.add_agent(&mut builder, &agent, baker.layout(agent.outfit.character))
    })?;
    Ok(Baked { group: plan.group, nodes: builder.made, copies: Vec::new(), report })
}

/// Creates a shot's camera over all its frames, in a scene whose up axis is `up`. Returns its shape.
pub(crate) fn shot_camera(edit: &mut dyn Edit, shot: &Shot, up: Up) -> Result<String> {
    let builder = &mut Builder::new(edit);
    let group = shot_axes(builder, "cameraGroup", shot, up)?;
    let view = |frame: i32| (frame, shot.camera.view(shot.timing.seconds(frame.into())));
    camera::build(
        builder,
        &group,
        "shotCamera",
        &shot.timing.frames().map(view).collect::<Vec<_>>(),
    )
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
    /// Empty until the bodies are added.
    skins: BTreeMap<Outfit, Skin>,
}

impl<'a> Plan<'a> {
    fn new(builder: &mut Builder, shot: &'a Shot, up: Up) -> Result<Self> {
        let group = shot_axes(builder, "crowd", shot, up)?;
        let names = |character: &Character| {
            identifiers(character.skeleton.joints.iter().map(|joint| joint.name.as_str()))
        };
        let joint_names = shot.characters.iter().map(names).collect();
        Ok(Self {
            shot,
            group,
            joint_names,
            materials: Materials::default(),
            skins: BTreeMap::new(),
        })
    }

    /// Creates the materials, and the bodies in their rest pose.
    fn add_bodies(
        &mut self,
        builder: &mut Builder,
        worn: &Worn,
        textures: &Textures,
    ) -> Result<()> {
        self.materials.add(builder.edit, self.shot, &worn.finishes, textures)?;
        self.skins = skin::rest_bodies(builder, &self.group, self.shot, worn)?;
        Ok(())
    }

    fn add_agent(&self, builder: &mut Builder, agent: &Agent, layout: &Layout) -> Result<()> {
        let (character, layout) = (agent.outfit.character, agent.layout.as_ref().unwrap_or(layout));
        let (skeleton, names) =
            (&self.shot.characters[character].skeleton, &self.joint_names[character]);
        let rig = agent.build(builder, &self.group, (skeleton, layout), names)?;
        let Some(skin) = self.skins.get(&agent.outfit) else { return Ok(()) };
        skin.bind(builder, agent.number, &rig, |material| {
            self.materials.group(&Finish::of(self.shot, character, &agent.look, material))
        })
    }
}
