//! What is the same for every agent of a character: its measures, and its textures' colours.

use glam::Vec3;
use polloi_crowd::{Pictures, Shades};
use polloi_motion::{Body, Character, Piece, Vertex};

/// What a character measures at rest.
pub struct Build {
    pub rest: Vec<Vec3>,
    pub height: f32,
    /// The farthest that it reaches from its root.
    pub reach: f32,
    /// The farthest that its flesh stands out from its joints.
    pub flesh: f32,
    pub head: usize,
    pub hips: usize,
    /// For each piece.
    pub finishes: Vec<Finish>,
}

/// How a piece is drawn.
pub struct Finish {
    /// For each level of detail.
    pub shades: Vec<Shades>,
    /// Whether its inside can be seen, as a cape's or a wing's can.
    pub is_open: bool,
}

impl Build {
    pub fn new(character: &Character) -> Self {
        let (rest, wardrobe) = (character.skeleton.rest_positions(), &character.wardrobe);
        let mut ends: Vec<Vec<Vec3>> = rest.iter().map(|&joint| vec![joint]).collect();
        for (joint, &end) in character.skeleton.joints.iter().zip(&rest) {
            joint.parent.into_iter().for_each(|parent| ends[parent].push(end));
        }
        let flesh = |vertex: &Vertex| {
            let ends = ends[usize::from(vertex.joints[0])].iter();
            ends.map(|end| end.distance(vertex.position)).fold(f32::MAX, f32::min)
        };
        let pictures = Pictures::new(wardrobe);
        let finish = |piece: &Piece| Finish {
            shades: piece.levels.iter().map(|body| pictures.shades(body)).collect(),
            is_open: is_open(&piece.levels[0]),
        };
        let height = character.height();
        Self {
            height,
            reach: wardrobe
                .vertices()
                .map(|vertex| vertex.position.length())
                .fold(height, f32::max),
            flesh: wardrobe.vertices().map(flesh).fold(0.17 * height, f32::max),
            head: character.rig.head,
            hips: character.hips(),
            finishes: wardrobe.pieces.iter().map(finish).collect(),
            rest,
        }
    }
}

/// Whether any edge has no face on its other side.
fn is_open(body: &Body) -> bool {
    let welds = body.welds();
    let corners = body.triangles.iter().map(|triangle| triangle.map(|at| welds[at as usize]));
    let mut edges: Vec<[u32; 2]> = corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.sort_unstable();
    edges.iter().any(|&[from, to]| edges.binary_search(&[to, from]).is_err())
}
