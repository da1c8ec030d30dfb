//! A character file's contents, as the file has them: in its own units and axes, with nothing
//! detected yet. Every reader gives one of these.

use glam::{Affine3, Quat, Vec2, Vec3};

/// Nodes, meshes and animation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Every transform, each after its parent.
    pub nodes: Vec<Node>,
    /// Any number, skinned or not.
    pub meshes: Vec<Mesh>,
    /// What the meshes' triangles are made of.
    pub paints: Vec<Paint>,
    /// In the order of the file.
    pub takes: Vec<Take>,
    /// Metres in one unit, if the file says.
    pub metres: Option<f64>,
    /// The up axis, if the file says.
    pub up: Option<Vec3>,
}

/// A joint, or any other transform.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// With any namespace.
    pub name: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// In its parent's space, with no take playing. Pre-rotations and pivots are folded in.
    pub rest: Transform,
    /// Whether the file calls it a joint, or a skin uses it.
    pub is_joint: bool,
}

/// Scaled, then turned, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// Triangles. A point is split where its UVs are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Its node's name.
    pub name: String,
    /// The node that carries any point that no joint moves.
    pub node: usize,
    /// In the mesh's own space.
    pub points: Vec<Vec3>,
    /// One for each point, with V upwards. Empty if it has none.
    pub uvs: Vec<Vec2>,
    /// Anticlockwise from outside, in the mesh's own space.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, an index into [`Model::paints`].
    pub paints: Vec<u32>,
    /// Each node that moves it, and the matrix from the mesh's space to that node's when it was bound.
    pub binds: Vec<(usize, Affine3)>,
    /// For each point, its four strongest as indices into `binds`, with weights that sum to 1, or
    /// to 0 for a point that the file leaves unweighted. Empty if the mesh is not skinned.
    pub influences: Vec<[(u16, f32); 4]>,
}

/// A material of the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paint {
    /// Its name.
    pub name: String,
    /// Linear RGB, which multiplies any texture.
    pub color: Vec3,
    /// Its colour map.
    pub texture: Option<Texture>,
}

/// A picture file, or [a set of them](crate::udim).
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Texture {
    /// Its name, with its suffix and no folder.
    pub name: String,
    /// Its contents. Empty if it could not be found.
    pub bytes: Vec<u8>,
}

/// One animation, sampled evenly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    /// Its name.
    pub name: String,
    /// Seconds between frames.
    pub frame_time: f64,
    /// Every node in its parent's space, one frame after another.
    pub locals: Vec<Transform>,
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// As a matrix.
    pub fn matrix(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Mesh {
    /// Its points in the world, given every node's place there.
    pub fn posed(&self, world: &[Affine3]) -> Vec<Vec3> {
        let binds: Vec<Affine3> =
            self.binds.iter().map(|(node, bind)| world[*node] * *bind).collect();
        let posed = |(index, &point): (usize, &Vec3)| {
            let influences =
                self.influences.get(index).into_iter().flatten().filter(|own| own.1 > 0.0);
            let pulls =
                influences.map(|own| binds[usize::from(own.0)].transform_point3(point) * own.1);
            pulls.reduce(|a, b| a + b).unwrap_or_else(|| world[self.node].transform_point3(point))
        };
        self.points.iter().enumerate().map(posed).collect()
    }
}

impl Model {
    /// How many frames a take has.
    pub fn frame_count(&self, take: &Take) -> usize {
        take.locals.len().checked_div(self.nodes.len()).unwrap_or(0)
    }

    /// Every node in the world, with no take playing.
    pub fn at_rest(&self) -> Vec<Affine3> {
        self.resolve(self.nodes.iter().map(|node| &node.rest))
    }

    /// Every node in the world, on a frame below [`Self::frame_count`].
    pub fn at(&self, take: &Take, frame: usize) -> Vec<Affine3> {
        self.resolve(take.locals[frame * self.nodes.len()..].iter())
    }

    fn resolve<'a>(&self, locals: impl Iterator<Item = &'a Transform>) -> Vec<Affine3> {
        let mut world: Vec<Affine3> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(locals) {
            let parent = node.parent.map_or(Affine3::IDENTITY, |parent| world[parent]);
            world.push(parent * local.matrix());
        }
        world
    }
}
