//! A crowd as a GLB with one animation.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine3, DQuat, DVec2, Quat, Vec3};
use polloi_crowd::{Bake, Baker, Crowd, GROUND_COLOR, Outfit, Rolling, SHAPE_COLOR, Take};
use polloi_job::{Error, Job, Result};
use polloi_motion::keys::position;
use polloi_motion::model::{Mesh, Transform};
use polloi_motion::{Body, Look, Pose, Skeleton};
use polloi_shot::{Shot, View};
use serde_json::json;

use super::document::{self, Document, adopt, node};
use super::meshes::{self, Geometry, Shared};
use crate::model::parts::media_type;
use crate::writing::shape_names;

/// The nearest and farthest that the camera sees, in metres.
const CLIPPING: [f64; 2] = [0.1, 10_000.0];
/// The most radians of heading between two keys. A quaternion cannot tell of half a turn or more.
const WIDEST_TURN: f64 = 2.0;

/// One agent's keys, before they have a place in the file.
struct Baked {
    number: usize,
    outfit: Outfit,
    look: Look,
    poses: Vec<(i32, Pose)>,
    presence: Vec<(i32, bool)>,
}

struct Writer<'a> {
    shot: &'a Shot,
    /// The frame at time 0.
    first: i32,
    document: Document,
    shared: Shared,
    /// By character, piece and level of detail.
    geometries: HashMap<[usize; 3], Geometry>,
    /// By character and texture.
    textures: HashMap<[usize; 2], Option<usize>>,
    /// By character.
    inverse_binds: HashMap<usize, usize>,
    /// The nodes under `crowd`.
    children: Vec<usize>,
    /// The skinned meshes, which glTF wants at the top, since their joints alone place them.
    skinned: Vec<usize>,
}

/// Bakes a crowd to a `.glb` file.
pub fn export(crowd: &Crowd, bake: &Bake, path: &Path, job: &mut Job) -> Result<()> {
    let (shot, baker) = (crowd.shot(), Baker::new(crowd, bake)?);
    let mut writer = Writer {
        shot,
        first: *bake.selection.frames.start(),
        document: Document::default(),
        shared: Shared::default(),
        geometries: HashMap::new(),
        textures: HashMap::new(),
        inverse_binds: HashMap::new(),
        children: Vec::new(),
        skinned: Vec::new(),
    };
    baker.views().iter().for_each(|(name, views)| writer.camera(name, views, job));
    if bake.bodies {
        warn_of_pictures(shot, job);
        for (index, piece) in baker.ground().enumerate().filter(|own| !own.1.triangles.is_empty()) {
            writer.ground(index, piece.points, piece.triangles);
        }
    }
    let shapes = crowd.free_shapes(bake.selection.frames.clone())?;
    for (name, shape) in shape_names(&shapes).into_iter().zip(shapes) {
        writer.shape(name, shape, bake.bodies);
    }
    let baked = |take: &Take| Baked {
        number: take.actor.number,
        outfit: take.outfit(),
        look: take.look.clone(),
        poses: take.poses(),
        presence: take.presence(),
    };
    baker.each(job, "baking glTF", baked, |agent| {
        let joints = writer.skeleton(&agent);
        if bake.bodies {
            writer.dress(&agent, &joints);
        }
        writer.document.check_size(path)
    })?;

    let Writer { mut document, children, skinned, first, .. } = writer;
    document.close_animation("crowd");
    let top = document
        .push("nodes", &json!({"name": "crowd", "translation": shot.origin, "children": children}));
    let extras = json!({"first_frame": first, "fps": shot.timing.fps});
    document.save(&json!({"nodes": ([&[top], &skinned[..]].concat()), "extras": extras}), path)
}

fn warn_of_pictures(shot: &Shot, job: &mut Job) {
    let textures = shot.characters.iter().flat_map(|own| &own.wardrobe.textures);
    for texture in textures.filter(|own| !own.bytes.is_empty() && media_type(&own.bytes).is_none())
    {
        let message = format!("glTF cannot hold the texture `{}`, so it is left out", texture.name);
        job.warn(
            &Error::new(message)
                .help("save it as one PNG or JPEG, and give the character with `--character`"),
        );
    }
}

/// A joint in its parent's space, when both have the rig's own axes.
fn on_axes(skeleton: &Skeleton, index: usize, position: Vec3, rotation: Quat) -> Transform {
    let placed = skeleton.oriented(index, position, rotation);
    Transform { translation: placed.position, rotation: placed.rotation, scale: Vec3::ONE }
}

fn mesh(name: &str, body: &Body) -> Mesh {
    let influences =
        body.vertices.iter().map(|own| [0, 1, 2, 3].map(|at| (own.joints[at], own.weights[at])));
    Mesh {
        name: name.into(),
        points: body.vertices.iter().map(|vertex| vertex.position).collect(),
        uvs: body.uvs.clone(),
        triangles: body.triangles.clone(),
        paints: body.materials.iter().map(|&material| material.into()).collect(),
        influences: influences.collect(),
        ..Mesh::default()
    }
}

impl Writer<'_> {
    fn times<T>(&mut self, keys: &[(i32, T)]) -> usize {
        let (first, fps) = (f64::from(self.first), self.shot.timing.fps);
        self.document.times(keys.iter().map(|key| (f64::from(key.0) - first) / fps))
    }

    fn camera(&mut self, name: &str, views: &[(i32, View)], job: &mut Job) {
        let view = &views[0].1;
        if views.iter().any(|other| other.1.focal_length != view.focal_length) {
            let message = format!(
                "glTF cannot key a zoom, so `{name}` keeps the lens of frame {}",
                self.first
            );
            job.warn(&Error::new(message).help("`.ma` and `.usda` have the zoom"));
        }
        let [width, height] = view.resolution.map(f64::from);
        let lens = json!({
            "aspectRatio": width / height,
            "yfov": 2.0 * DVec2::new(view.focal_pixels(), height / 2.0).to_angle(),
            "znear": CLIPPING[0],
            "zfar": CLIPPING[1],
        });
        let place = |(_, view): &(i32, View)| Transform {
            translation: view.position.as_vec3(),
            rotation: view.rotation.as_quat(),
            scale: Vec3::ONE,
        };
        let places: Vec<_> = views.iter().map(place).collect();
        let mut camera = node(name, &places[0]);
        let lens = json!({"name": name, "type": "perspective", "perspective": lens});
        camera["camera"] = self.document.push("cameras", &lens).into();
        let camera = self.document.push("nodes", &camera);
        self.children.push(camera);
        if places.iter().any(|own| *own != places[0]) {
            let times = self.times(views);
            self.document.animate(camera, &places[0], times, &places);
        }
    }

    fn ground(&mut self, index: usize, points: Vec<Vec3>, triangles: Vec<[u32; 3]>) {
        let name = format!("ground{index}");
        let index = self.plain(&name, points, triangles, ("ground", GROUND_COLOR));
        self.children.push(self.document.push("nodes", &json!({"name": name, "mesh": index})));
    }

    /// Adds a mesh that is all of one material.
    fn plain(
        &mut self,
        name: &str,
        points: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        (material, color): (&str, Vec3),
    ) -> usize {
        let (name, paints) = (name.into(), vec![0; triangles.len()]);
        let mesh = Mesh { name, points, triangles, paints, ..Mesh::default() };
        let geometry = Geometry::write(&mut self.document, &mesh, &[]);
        self.shared.mesh(&mut self.document, &geometry, |_| (material, color, None))
    }

    fn shape(&mut self, name: String, Rolling { mesh, keys, .. }: Rolling, with_mesh: bool) {
        let places = Vec::from_iter(keys.iter().map(|(_, pose)| Transform {
            translation: pose.position.as_vec3(),
            rotation: pose.rotation.as_quat(),
            scale: pose.scale.as_vec3(),
        }));
        let mut own = node(&name, &places[0]);
        if with_mesh && !mesh.triangles.is_empty() {
            own["mesh"] =
                self.plain(&name, mesh.points, mesh.triangles, ("shape", SHAPE_COLOR)).into();
        }
        let own = self.document.push("nodes", &own);
        self.children.push(own);
        if places.iter().any(|place| *place != places[0]) {
            let times = self.times(&keys);
            self.document.animate(own, &places[0], times, &places);
        }
    }

    /// Adds the agent's node and its joints, and returns the joints' nodes.
    fn skeleton(&mut self, agent: &Baked) -> Vec<usize> {
        let (skeleton, poses) =
            (&self.shot.characters[agent.outfit.character].skeleton, &agent.poses);
        let (top, times, start) = (self.document.count("nodes"), self.times(poses), &poses[0].1);
        let turn = |heading: f64| DQuat::from_rotation_y(heading).as_quat();
        let rest = Transform {
            translation: start.root.position.as_vec3(),
            rotation: turn(start.root.heading),
            scale: Vec3::splat(start.size),
        };
        let mut nodes = vec![node(&format!("agent{}", agent.number), &rest)];
        let positions: Vec<_> =
            poses.iter().map(|key| key.1.root.position.as_vec3().to_array()).collect();
        self.document.key(top, "translation", times, &positions, "LINEAR");
        let headings = headings(poses);
        let turn_times = if headings.len() == poses.len() { times } else { self.times(&headings) };
        let turns: Vec<_> = headings.iter().map(|key| turn(key.1).to_array()).collect();
        self.document.key(top, "rotation", turn_times, &turns, "LINEAR");
        if agent.presence.iter().any(|change| !change.1) {
            let scale = |change: &(i32, bool)| [if change.1 { start.size } else { 0.0 }; 3];
            let (times, scales) = (self.times(&agent.presence), agent.presence.iter().map(scale));
            self.document.key(top, "scale", times, &scales.collect::<Vec<_>>(), "STEP");
        }

        for (index, joint) in skeleton.joints.iter().enumerate() {
            let rest = on_axes(skeleton, index, joint.offset, Quat::IDENTITY);
            let local = |(_, pose): &(i32, Pose)| {
                on_axes(skeleton, index, position(pose, index, joint.offset), pose.rotations[index])
            };
            self.document.animate(
                top + 1 + index,
                &rest,
                times,
                &poses.iter().map(local).collect::<Vec<_>>(),
            );
            adopt(&mut nodes[joint.parent.map_or(0, |parent| parent + 1)], top + 1 + index);
            nodes.push(document::joint(&joint.name, &rest));
        }
        self.children.push(top);
        nodes.iter().map(|node| self.document.push("nodes", node)).collect::<Vec<_>>().split_off(1)
    }

    /// Adds a node for each piece that the agent wears, all on one skin.
    fn dress(&mut self, agent: &Baked, joints: &[usize]) {
        let (document, character) =
            (&mut self.document, &self.shot.characters[agent.outfit.character]);
        let (skeleton, wardrobe) = (&character.skeleton, &character.wardrobe);
        let (look, mut skin) = (&agent.look, None);
        for &index in &look.pieces {
            let piece = &wardrobe.pieces[index];
            let body = &piece.levels[agent.outfit.level];
            if body.triangles.is_empty() {
                continue;
            }
            let geometry =
                self.geometries.entry([agent.outfit.character, index, agent.outfit.level]);
            let geometry = geometry.or_insert_with(|| {
                Geometry::write(document, &mesh(&piece.name, body), &body.normals())
            });
            let mut textures = vec![None; look.textures.len()];
            for material in geometry.textured() {
                textures[material] = look.textures[material].and_then(|at| {
                    let known = self.textures.entry([agent.outfit.character, at]);
                    *known.or_insert_with(|| meshes::texture(document, &wardrobe.textures[at]))
                });
            }
            let paint =
                |at: usize| (&wardrobe.materials[at].name[..], look.colors[at], textures[at]);
            let mesh = self.shared.mesh(document, geometry, paint);
            let skin = *skin.get_or_insert_with(|| {
                let binds = self.inverse_binds.entry(agent.outfit.character).or_insert_with(|| {
                    let rests = std::iter::zip(&skeleton.joints, skeleton.rest_positions());
                    let rests =
                        rests.map(|(joint, at)| Affine3::from_rotation_translation(joint.axes, at));
                    meshes::inverse_binds(document, rests.map(|rest| rest.inverse()))
                });
                let name = format!("agent{}", agent.number);
                document.push(
                    "skins",
                    &json!({"name": name, "joints": joints, "inverseBindMatrices": binds}),
                )
            });
            let name = format!("agent{}_{}", agent.number, piece.name);
            self.skinned
                .push(document.push("nodes", &json!({"name": name, "mesh": mesh, "skin": skin})));
        }
    }
}

/// The heading at each pose, and on every frame between two that are far apart.
fn headings(poses: &[(i32, Pose)]) -> Vec<(i32, f64)> {
    let mut keys = vec![(poses[0].0, poses[0].1.root.heading)];
    for (end, pose) in &poses[1..] {
        let (start, from) = keys[keys.len() - 1];
        let turn = pose.root.heading - from;
        if turn.abs() > WIDEST_TURN {
            let part = |frame: i32| f64::from(frame - start) / f64::from(end - start);
            keys.extend((start + 1..*end).map(|frame| (frame, from + turn * part(frame))));
        }
        keys.push((*end, pose.root.heading));
    }
    keys
}
