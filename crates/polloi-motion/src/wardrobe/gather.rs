//! The meshes of a file, as pieces on a skeleton.

use glam::{Affine3, Vec3};

use super::{Body, Material, Piece, Vertex, Wardrobe, simplify, srgb};
use crate::Skeleton;
use crate::model::{Mesh, Model, Paint, Texture};

/// The sRGB colour of triangles that have no material.
const UNPAINTED: Vec3 = Vec3::splat(0.7);
/// How far each level of detail may stray, in parts of the meshes' longest side.
const ERRORS: [f32; 4] = [0.0, 0.003, 0.011, 0.033];

/// How a file's nodes lie on a skeleton.
struct Fitting<'a> {
    model: &'a Model,
    skeleton: &'a Skeleton,
    rest: Vec<Vec3>,
    joint_of_node: &'a [Option<usize>],
    to_character: &'a [Affine3],
}

impl Wardrobe {
    /// Every mesh of a model as a piece, with no choices, and any warnings.
    ///
    /// Both slices have an entry for each node. A node with no joint follows its nearest ancestor
    /// that has one. `to_character` is from the node's own space to the skeleton's, at rest.
    pub fn of(
        model: &Model,
        skeleton: &Skeleton,
        joint_of_node: &[Option<usize>],
        to_character: &[Affine3],
    ) -> (Self, Vec<String>) {
        let mut wardrobe = Self::default();
        let warnings = wardrobe.add(model, skeleton, joint_of_node, to_character);
        (wardrobe, warnings)
    }

    /// Adds a model's meshes as [`Self::of`] does. A material that is already here is shared.
    pub fn add(
        &mut self,
        model: &Model,
        skeleton: &Skeleton,
        joint_of_node: &[Option<usize>],
        to_character: &[Affine3],
    ) -> Vec<String> {
        let rest = skeleton.rest_positions();
        let fitting = Fitting { model, skeleton, rest, joint_of_node, to_character };
        let (mut warnings, mut materials) = (Vec::new(), vec![None; model.paints.len() + 1]);
        let mut bodies = Vec::new();
        for mesh in model.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
            let (mut body, joint) = fitting.body(mesh, &mut warnings);
            for triangle in 0..mesh.triangles.len() {
                let paint = mesh.paints.get(triangle).map_or(usize::MAX, |&paint| paint as usize);
                let material = materials[paint.min(model.paints.len())]
                    .get_or_insert_with(|| self.material(model.paints.get(paint), &mut warnings));
                body.materials.push(*material);
            }
            bodies.push((mesh, joint, body));
        }
        if self.pieces.is_empty() && !bodies.is_empty() {
            let points = || bodies.iter().flat_map(|own| &own.2.vertices).map(|own| own.position);
            let extent = points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min);
            self.errors = ERRORS.map(|part| part * extent.max_element().max(0.0)).into();
        }
        for (mesh, joint, body) in bodies {
            self.add_piece(&mesh.name, joint, body, skeleton);
        }
        warnings
    }

    /// Adds a piece from its finest mesh, and gives its index. A name that is taken is changed.
    pub fn add_piece(
        &mut self,
        name: &str,
        joint: Option<usize>,
        body: Body,
        skeleton: &Skeleton,
    ) -> usize {
        let name = unused(name, "mesh", self.pieces.iter().map(|own| &own.name));
        let levels = simplify::levels(body, skeleton, &self.errors);
        self.pieces.push(Piece { name, joint, levels });
        self.pieces.len() - 1
    }

    /// The index of a picture, which is added unless it is here. A name that is taken is changed.
    pub fn add_texture(&mut self, texture: &Texture) -> usize {
        let is_same = |own: &Texture| {
            own.bytes == texture.bytes && (own.name == texture.name || !own.bytes.is_empty())
        };
        self.textures.iter().position(is_same).unwrap_or_else(|| {
            let name = unused(&texture.name, "texture", self.textures.iter().map(|own| &own.name));
            self.textures.push(Texture { name, bytes: texture.bytes.clone() });
            self.textures.len() - 1
        })
    }

    /// Gives some pieces a plain material of their own, of an sRGB colour, as the tinted one.
    pub fn tint_pieces(&mut self, pieces: &[usize], color: Vec3) {
        let name = unused("tint", "material", self.materials.iter().map(|own| &own.name));
        let index = self.materials.len().min(u16::MAX.into());
        self.materials.push(Material::plain(&name, color));
        self.tinted = Some(index);
        for &piece in pieces {
            self.pieces[piece].levels.iter_mut().for_each(|own| own.materials.fill(index as u16));
        }
    }

    fn material(&mut self, paint: Option<&Paint>, warnings: &mut Vec<String>) -> u16 {
        let mut material = match paint {
            Some(paint) => Material::plain(&paint.name, srgb(paint.color).min(Vec3::ONE)),
            None => Material::plain("default", UNPAINTED),
        };
        if let Some(texture) = paint.and_then(|paint| paint.texture.as_ref()) {
            material.textures.push((self.add_texture(texture), 1.0));
        }
        let found = self.materials.iter().position(|own| *own == material);
        let index = found.unwrap_or_else(|| {
            let names = self.materials.iter().map(|own| &own.name);
            let name = unused(&material.name, "material", names);
            if name != material.name && !material.name.is_empty() {
                warnings.push(format!(
                    "two different materials are called `{}`, so the second is now `{name}`",
                    material.name
                ));
            }
            self.materials.push(Material { name, ..material });
            self.materials.len() - 1
        });
        index.min(u16::MAX.into()) as u16
    }
}

/// A name that is not among `taken`, with a number before any suffix if it needs one.
pub(crate) fn unused<'a>(
    name: &str,
    blank: &str,
    taken: impl Iterator<Item = &'a String> + Clone,
) -> String {
    let name = if name.is_empty() { blank } else { name };
    let dot = name.rfind('.').filter(|_| blank == "texture").unwrap_or(name.len());
    let (stem, suffix) = name.split_at(dot);
    let numbered = (2..).map(|number| format!("{stem}_{number}{suffix}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !taken.clone().any(|own| own == name)).unwrap_or_default()
}

impl Fitting<'_> {
    /// A mesh without its materials, and the joint that it is rigid on.
    fn body(&self, mesh: &Mesh, warnings: &mut Vec<String>) -> (Body, Option<usize>) {
        let carried = self.to_character[mesh.node];
        let bind =
            |&(node, bind): &(usize, Affine3)| (self.joint(node), self.to_character[node] * bind);
        let binds: Vec<(Option<usize>, Affine3)> = mesh.binds.iter().map(bind).collect();
        let rigid = mesh.influences.is_empty().then(|| self.joint(mesh.node).unwrap_or(0));
        // A skinned mesh lies where it was bound, wherever its node is now.
        let strongest = mesh.influences.iter().flatten().find(|own| own.1 > 0.0);
        let loose = strongest.map_or(carried, |own| binds[usize::from(own.0)].1);
        let (mut unweighted, mut mirrored) = (0, Vec::with_capacity(mesh.points.len()));
        let vertex = |(index, &point): (usize, &Vec3)| {
            let influences = mesh.influences.get(index).into_iter().flatten();
            let (mut position, mut volume, mut held) = (Vec3::ZERO, 0.0, Vec::new());
            for &(bind, weight) in influences.filter(|own| own.1 > 0.0) {
                let (joint, matrix) = binds[usize::from(bind)];
                position += matrix.transform_point3(point) * weight;
                volume += matrix.matrix3.determinant() * weight;
                let joint = joint.unwrap_or_else(|| self.nearest(matrix.transform_point3(point)));
                match held.iter_mut().find(|own: &&mut (usize, f32)| own.0 == joint) {
                    Some(own) => own.1 += weight,
                    None => held.push((joint, weight)),
                }
            }
            if held.is_empty() {
                (position, volume) = (loose.transform_point3(point), loose.matrix3.determinant());
                unweighted += usize::from(rigid.is_none());
                held.push((rigid.unwrap_or_else(|| self.nearest(position)), 1.0));
            }
            mirrored.push(volume < 0.0);
            held.sort_by(|a, b| b.1.total_cmp(&a.1));
            held.resize(4, (0, 0.0));
            Vertex {
                position,
                joints: std::array::from_fn(|at| held[at].0 as u16),
                weights: std::array::from_fn(|at| held[at].1),
            }
        };
        let vertices = mesh.points.iter().enumerate().map(vertex).collect();
        if unweighted > 0 {
            warnings.push(format!(
                "{unweighted} of the {} vertices of `{}` have no weights, so each follows the \
                 nearest joint",
                mesh.points.len(),
                mesh.name
            ));
        }
        let outwards =
            |&[a, b, c]: &[u32; 3]| if mirrored[a as usize] { [a, c, b] } else { [a, b, c] };
        let triangles = mesh.triangles.iter().map(outwards).collect();
        (Body { vertices, uvs: mesh.uvs.clone(), triangles, materials: Vec::new() }, rigid)
    }

    fn joint(&self, node: usize) -> Option<usize> {
        let mut line = std::iter::successors(Some(node), |&node| self.model.nodes[node].parent);
        line.find_map(|node| self.joint_of_node[node])
    }

    /// The joint whose bone is nearest a point. A bone runs from its joint to each child.
    fn nearest(&self, point: Vec3) -> usize {
        let joints = self.skeleton.joints.iter().zip(&self.rest).enumerate();
        let gaps = joints.flat_map(|(index, (joint, &end))| {
            let bone = joint.parent.map(|parent| {
                let (start, along) = (self.rest[parent], end - self.rest[parent]);
                let part = (point - start).dot(along) / along.length_squared().max(1e-12);
                // Stopping short leaves what lies past the end to the child.
                (point.distance(start + along * part.clamp(0.0, 0.99)), parent)
            });
            bone.into_iter().chain([(point.distance(end), index)])
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |gap| gap.1)
    }
}
