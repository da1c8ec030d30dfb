//! Pieces that look alike from afar, so that more agents can share a posed mesh.

use polloi_motion::{Body, Vertex, Wardrobe};

/// For each piece, the first that can stand in for it at a level of detail, which may be itself.
///
/// Every corner of either has a corner of the other, with the same material and joint, within the
/// error that the level already has.
pub fn stand_ins(wardrobe: &Wardrobe, level: usize) -> Vec<usize> {
    let error = wardrobe.errors[level];
    let bodies = Vec::from_iter(wardrobe.pieces.iter().map(|piece| &piece.levels[level]));
    let all = Vec::from_iter(bodies.iter().map(|body| corners(body)));
    let covers = |one: usize, other: usize| {
        all[other].iter().all(|(material, vertex)| {
            // Two pieces may show quite different parts of one texture.
            wardrobe.materials[usize::from(*material)].textures.is_empty()
                && all[one].iter().any(|(own_material, own)| {
                    (own_material, own.joints[0]) == (material, vertex.joints[0])
                        && own.position.distance_squared(vertex.position) <= error * error
                })
        })
    };
    let mut found: Vec<usize> = Vec::new();
    for piece in 0..bodies.len() {
        let mut firsts = (0..piece).filter(|&other| error > 0.0 && found[other] == other);
        let first = firsts.find(|&other| covers(other, piece) && covers(piece, other));
        found.push(first.unwrap_or(piece));
    }
    found
}

/// Each vertex, once for each material that it touches.
fn corners(body: &Body) -> Vec<(u16, Vertex)> {
    let faces = std::iter::zip(&body.triangles, &body.materials);
    let mut all = Vec::from_iter(faces.flat_map(|(face, &own)| face.map(|vertex| (own, vertex))));
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(|(material, vertex)| (material, body.vertices[vertex as usize])).collect()
}
