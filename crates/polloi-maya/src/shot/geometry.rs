//! Meshes and curves in world space.

use glam::{DVec3, DVec4};
use polloi_job::{Place, Result};
use polloi_nav::shell_of;
use polloi_shot::Faces;

use super::entries::{Ruler, rounded};
use crate::node::world_matrix;
use crate::scene::{Nurbs, Scene};

/// Straight pieces in each span of a curve that bends.
const PIECES: usize = 16;

/// A mesh in the shot's units.
pub(super) fn mesh(scene: &dyn Scene, path: &str, ruler: Ruler) -> Result<Faces> {
    let (mut mesh, matrix) =
        (scene.mesh(path, ruler.frame)?, world_matrix(scene, path, ruler.frame)?);
    if mesh.faces.is_empty() {
        return Err(Place::named(path).error("this mesh has no faces").help("connect another"));
    }
    mesh.points.iter_mut().for_each(|point| *point = ruler.point(matrix.transform_point3(*point)));
    mesh.paint.iter_mut().for_each(|own| *own = rounded(own.clamp(0.0, 1.0).into(), 3) as f32);
    if !mesh.points.iter().all(|point| point.is_finite()) {
        return Err(Place::named(path).error("a point of this mesh is not a number"));
    }
    if matrix.determinant() < 0.0 {
        mesh.faces.iter_mut().for_each(|face| face.reverse());
    }
    Ok(mesh)
}

/// The least and greatest corners of each connected piece of a mesh, in order of first vertex.
pub(super) fn shells(mesh: &Faces) -> Vec<[DVec3; 2]> {
    let mut leaders: Vec<usize> = (0..mesh.points.len()).collect();
    for ends in mesh.faces.iter().flat_map(|face| face.windows(2)) {
        let [one, other] = [ends[0], ends[1]].map(|end| shell_of(&mut leaders, end as usize));
        leaders[one.max(other)] = one.min(other);
    }
    let mut bounds: Vec<Option<[DVec3; 2]>> = vec![None; leaders.len()];
    for corner in mesh.faces.iter().flatten().map(|&corner| corner as usize) {
        let point = mesh.points[corner];
        let [low, high] = bounds[shell_of(&mut leaders, corner)].get_or_insert([point; 2]);
        (*low, *high) = (low.min(point), high.max(point));
    }
    bounds.into_iter().flatten().collect()
}

/// Points along a curve, in centimetres. A closed one ends where it starts.
pub(crate) fn polyline(scene: &dyn Scene, path: &str, frame: Option<f64>) -> Result<Vec<DVec3>> {
    let (points, matrix) = (own_polyline(scene, path, frame)?, world_matrix(scene, path, frame)?);
    Ok(points.into_iter().map(|point| matrix.transform_point3(point)).collect())
}

/// [`polyline`], in the curve's own space.
pub(super) fn own_polyline(
    scene: &dyn Scene,
    path: &str,
    frame: Option<f64>,
) -> Result<Vec<DVec3>> {
    flatten(&scene.curve(path, frame)?).ok_or_else(|| {
        Place::named(path).error("this curve has too few points or knots").help("draw it again")
    })
}

fn flatten(Nurbs { degree, knots, points }: &Nurbs) -> Option<Vec<DVec3>> {
    let degree = *degree;
    if degree == 0 || points.len() <= degree || knots.len() != points.len() + degree - 1 {
        return None;
    }
    // De Boor's algorithm. Maya leaves out the first and last knots of the textbook form.
    let at = |span: usize, time: f64| {
        let weighted = |point: &DVec4| (point.truncate() * point.w).extend(point.w);
        let mut own: Vec<DVec4> = points[span..=span + degree].iter().map(weighted).collect();
        for level in 0..degree {
            for index in 0..degree - level {
                let (from, to) = (knots[span + index + level], knots[span + index + degree]);
                own[index] = own[index].lerp(own[index + 1], (time - from) / (to - from));
            }
        }
        own[0].truncate() / own[0].w
    };
    let pieces = if degree == 1 { 1 } else { PIECES };
    let mut line = Vec::new();
    for span in 0..points.len() - degree {
        let (from, to) = (knots[span + degree - 1], knots[span + degree]);
        let own = (usize::from(!line.is_empty())..=pieces).filter(|_| to > from);
        line.extend(own.map(|piece| at(span, from + (to - from) * piece as f64 / pieces as f64)));
    }
    (line.len() > 1).then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rational_quarter_circle_keeps_its_radius() {
        let middle = DVec4::new(1.0, 0.0, 1.0, 0.5f64.sqrt());
        let points = vec![DVec4::new(1.0, 0.0, 0.0, 1.0), middle, DVec4::new(0.0, 0.0, 1.0, 1.0)];
        let line = flatten(&Nurbs { degree: 2, knots: vec![0.0, 0.0, 1.0, 1.0], points }).unwrap();
        assert_eq!((line.len(), line[0], line[PIECES]), (PIECES + 1, DVec3::X, DVec3::Z));
        assert!(line.iter().all(|point| (point.length() - 1.0).abs() < 1e-12));
    }

    #[test]
    fn a_periodic_cubic_closes() {
        let square = [DVec3::X, DVec3::Z, -DVec3::X, -DVec3::Z].map(|point| point.extend(1.0));
        let points = square.iter().cycle().take(7).copied().collect();
        let line = flatten(&Nurbs { degree: 3, knots: (-2..7).map(f64::from).collect(), points });
        let line = line.unwrap();
        assert!(line[0].abs_diff_eq(DVec3::Z * 2.0 / 3.0, 1e-12));
        assert!(line[0].abs_diff_eq(line[4 * PIECES], 1e-12));
    }
}
