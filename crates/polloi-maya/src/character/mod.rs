//! A skinned rig in a scene, or a range of its animation, as a [`Model`].

mod meshes;
mod paints;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, Vec3};
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::model::{Model, Node, Take, Transform};
use polloi_shot::Up;

use crate::CENTIMETRES;
use crate::attribute::{Attribute, Kind};
use crate::node::{ancestors, bare, parent, world_matrix};
use crate::scene::Scene;
use meshes::Skin;

/// The most frames in a clip, which bounds the memory.
const LONGEST: i64 = 100_000;

/// The joints and meshes that a selection means.
pub(crate) struct Rig<'a> {
    scene: &'a dyn Scene,
    /// Each after its parent. Any other transform that a skin follows is among them.
    joints: Vec<String>,
    /// Mesh shapes, each skinned or else under a joint.
    meshes: Vec<(String, Option<Skin>)>,
}

impl<'a> Rig<'a> {
    /// The skeletons that are at or under some nodes, or that move a mesh there, with all their
    /// meshes that are shown or chosen.
    pub fn of(scene: &'a dyn Scene, chosen: &[String]) -> Result<Self> {
        let Some(first) = chosen.first() else {
            let help = "select a joint, a skinned mesh or the group that holds them";
            return Err(Error::new("no rig is selected").help(help));
        };
        let is_chosen = |node: &str| ancestors(node).any(|own| chosen.iter().any(|at| at == own));
        let all: BTreeSet<String> = scene.nodes("joint")?.into_iter().collect();
        let mut meshes = Vec::new();
        for shape in scene.nodes("mesh")?.into_iter().collect::<BTreeSet<_>>() {
            if !flag(scene, &shape, "intermediateObject", "io")? {
                let skin = Skin::of(scene, &shape)?;
                meshes.push((shape, skin));
            }
        }
        let pulling = meshes.iter().filter(|mesh| is_chosen(&mesh.0));
        let pulling = pulling.flat_map(|mesh| &mesh.1).flat_map(Skin::influences);
        let seeds = all.iter().map(String::as_str).filter(|joint| is_chosen(joint)).chain(pulling);
        let top = |seed| ancestors(seed).filter(|own| all.contains(*own)).last().unwrap_or(seed);
        let tops: BTreeSet<String> = seeds.map(|seed| top(seed).to_owned()).collect();
        if tops.is_empty() {
            let error =
                Place::named(first).error("this has no joints, and no skin is bound to any");
            return Err(error.help("select the rig, or bind its skin with Skin > Bind Skin"));
        }
        let is_inside = |node: &str| ancestors(node).any(|own| tops.contains(own));
        let mut joints: BTreeSet<String> = all.iter().filter(|at| is_inside(at)).cloned().collect();
        let mut own = Vec::new();
        for (shape, skin) in meshes {
            let follows = |skin: &Skin| skin.influences().any(is_inside);
            let is_named = chosen.iter().any(|node| node == &shape || node == parent(&shape));
            if skin.as_ref().map_or(is_inside(&shape), follows)
                && (is_named || is_shown(scene, &shape)?)
            {
                joints.extend(skin.iter().flat_map(Skin::influences).map(str::to_owned));
                own.push((shape, skin));
            }
        }
        joints.extend(tops.iter().cloned());
        Ok(Self { scene, joints: joints.into_iter().collect(), meshes: own })
    }

    /// The name of its topmost group or joint.
    pub fn name(&self) -> &str {
        ancestors(&self.joints[0]).last().map_or("character", bare)
    }

    /// Its joints in the bind pose, and its meshes.
    pub fn model(&self, job: &mut Job) -> Result<Model> {
        if self.meshes.is_empty() {
            let error = Place::named(&self.joints[0]).error("this has no skin that is shown");
            return Err(error.help("bind a mesh with Skin > Bind Skin, or show one that is hidden"));
        }
        let (mut model, mut groups) = (self.skeleton()?, Vec::new());
        for (done, (shape, skin)) in self.meshes.iter().enumerate() {
            job.progress("reading the rig", done, self.meshes.len())?;
            meshes::warn_of_deformers(self.scene, shape, job)?;
            let holder = self.holder(shape).filter(|_| skin.is_none());
            let mut rest = DMat4::IDENTITY;
            if let Some(holder) = holder {
                let above = world_matrix(self.scene, &self.joints[holder], None)?;
                rest = above.inverse() * world_matrix(self.scene, shape, None)?;
            }
            let mut mesh =
                meshes::read(self.scene, shape, skin.as_ref(), &self.joints, &mut groups)?;
            (mesh.name, mesh.node) = (bare(parent(shape)).into(), model.nodes.len());
            let (name, rest) = (mesh.name.clone(), transform(shape, rest)?);
            model.nodes.push(Node { name, parent: holder, rest, is_joint: false });
            model.meshes.push(mesh);
        }
        let paint = |group: &Option<String>| paints::read(self.scene, group.as_deref(), job);
        model.paints = groups.iter().map(paint).collect::<Result<_>>()?;
        Ok(model)
    }

    /// Its joints, with one take of these frames.
    pub fn clip(&self, name: &str, [first, last]: [i64; 2], job: &mut Job) -> Result<Model> {
        if !(1..LONGEST).contains(&(last - first)) {
            let error = Error::new(format!("frames {first} to {last} make no clip"));
            return Err(error.help(format!("give from 2 to {LONGEST} frames, the earlier first")));
        }
        let (mut model, mut locals) = (self.skeleton()?, Vec::new());
        for frame in first..=last {
            job.progress("reading the clip", (frame - first) as usize, (last - first) as usize)?;
            // A frame at a time, so that Maya evaluates the rig once for all its joints.
            let world = |joint: &String| world_matrix(self.scene, joint, Some(frame as f64));
            locals
                .extend(self.locals(&self.joints.iter().map(world).collect::<Result<Vec<_>>>()?)?);
        }
        if locals.chunks(self.joints.len()).all(|pose| pose == &locals[..pose.len()]) {
            let message = format!("this has no animation from frame {first} to {last}");
            let help = "give the frames on which it moves";
            return Err(Place::named(&self.joints[0]).error(message).help(help));
        }
        let frame_time = 1.0 / self.scene.setup()?.fps;
        model.takes.push(Take { name: name.into(), frame_time, locals });
        Ok(model)
    }

    /// The joints as they were bound. One that moves no skin follows its parent as it now does.
    fn skeleton(&self) -> Result<Model> {
        let skins = self.meshes.iter().rev().flat_map(|mesh| &mesh.1);
        let mut bound = BTreeMap::new();
        for skin in skins {
            bound.extend(skin.influences().zip(skin.unbinds(self.scene)?));
        }
        let (mut now, mut rests): (Vec<DMat4>, Vec<DMat4>) = (Vec::new(), Vec::new());
        for joint in &self.joints {
            let world = world_matrix(self.scene, joint, None)?;
            let carried =
                self.holder(joint).map_or(world, |at| rests[at] * now[at].inverse() * world);
            rests.push(bound.get(joint.as_str()).map_or(carried, DMat4::inverse));
            now.push(world);
        }
        let nodes = self.joints.iter().zip(self.locals(&rests)?).map(|(joint, rest)| Node {
            name: bare(joint).into(),
            parent: self.holder(joint),
            rest,
            is_joint: true,
        });
        let up = self.scene.setup()?.up.map(|up| if up == Up::Z { Vec3::Z } else { Vec3::Y });
        Ok(Model {
            nodes: nodes.collect(),
            metres: Some(1.0 / CENTIMETRES),
            up,
            ..Model::default()
        })
    }

    fn locals(&self, world: &[DMat4]) -> Result<Vec<Transform>> {
        let local = |(joint, &own): (&String, &DMat4)| {
            transform(joint, self.holder(joint).map_or(own, |at| world[at].inverse() * own))
        };
        self.joints.iter().zip(world).map(local).collect()
    }

    /// The nearest joint above a node.
    fn holder(&self, node: &str) -> Option<usize> {
        let index = |path| self.joints.binary_search_by(|joint| joint.as_str().cmp(path)).ok();
        ancestors(node).skip(1).find_map(index)
    }
}

fn transform(node: &str, matrix: DMat4) -> Result<Transform> {
    if !matrix.is_finite() || matrix.determinant() == 0.0 {
        let error = Place::named(node).error("this is scaled to nothing, or its parent is");
        return Err(error.help("give it a scale other than 0"));
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let (translation, rotation) = (translation.as_vec3(), rotation.normalize().as_quat());
    Ok(Transform { translation, rotation, scale: scale.as_vec3() })
}

fn flag(scene: &dyn Scene, node: &str, long: &str, short: &str) -> Result<bool> {
    Ok(scene.numbers(node, &Attribute::new(long, short, Kind::Flag), &[])?[0] != 0.0)
}

fn is_shown(scene: &dyn Scene, node: &str) -> Result<bool> {
    ancestors(node).try_fold(true, |all, own| Ok(all && flag(scene, own, "visibility", "v")?))
}
