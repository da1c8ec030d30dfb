//! The pieces that ground is made of.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// One piece of ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Surface {
    /// Any triangles, in either winding.
    Mesh(Mesh),
    /// Heights on a regular grid.
    HeightMap(HeightMap),
}

/// Indexed triangles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// The corners.
    pub points: Vec<Vec3>,
    /// Three indices into `points` each.
    pub triangles: Vec<[u32; 3]>,
}

/// Heights in rows along X, from the least Z. Each cell is two triangles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeightMap {
    /// Where the first height is.
    pub corner: Vec2,
    /// The distance between heights.
    pub cell: Vec2,
    /// Heights in a row: at least two, as there are at least two rows.
    pub columns: u32,
    /// Every row in turn.
    pub heights: Vec<f32>,
}

impl Surface {
    /// The surface as triangles.
    pub fn to_mesh(&self) -> Mesh {
        let map = match self {
            Self::Mesh(mesh) => return mesh.clone(),
            Self::HeightMap(map) => map,
        };
        let (columns, rows) = map.size();
        let points =
            (0..rows).flat_map(|row| (0..columns).map(move |column| map.point(column, row)));
        let cells =
            (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |at| row * columns + at));
        let triangles = cells
            .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]);
        Mesh { points: points.collect(), triangles: triangles.collect() }
    }

    /// A mesh's triangles that have an area. A height map has none.
    pub(crate) fn mesh_faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let mesh = if let Self::Mesh(mesh) = self { Some(mesh) } else { None };
        let faces = mesh.into_iter().flat_map(|mesh| {
            mesh.triangles.iter().map(|corners| corners.map(|at| mesh.points[at as usize]))
        });
        faces.filter(|&[a, b, c]| (b - a).cross(c - a).length() > 1e-10)
    }

    /// Whether every index and size is usable.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Mesh(mesh) => {
                mesh.triangles.iter().flatten().all(|&at| (at as usize) < mesh.points.len())
            }
            Self::HeightMap(map) => map.columns >= 2 && map.size().1 >= 2,
        }
    }
}

/// A height map's triangle: its cell's column and row, and whether it is the half furthest along.
pub(crate) type Half = (u32, u32, bool);

impl HeightMap {
    fn size(&self) -> (u32, u32) {
        (self.columns, self.heights.len() as u32 / self.columns)
    }

    fn point(&self, column: u32, row: u32) -> Vec3 {
        let at = self.corner + self.cell * Vec2::new(column as f32, row as f32);
        Vec3::new(at.x, self.heights[(row * self.columns + column) as usize], at.y)
    }

    /// The height at a point, and the triangle that it is in.
    #[inline]
    pub(crate) fn height(&self, at: Vec3) -> Option<(f32, Half)> {
        let cells = (at.xz() - self.corner) / self.cell;
        let is_inside =
            cells.cmpge(Vec2::splat(-1e-4)).all() && cells.cmple(self.last() + 1e-4).all();
        is_inside.then(|| self.height_in(cells))
    }

    /// The last column and row.
    #[inline]
    fn last(&self) -> Vec2 {
        let (columns, rows) = self.size();
        Vec2::new((columns - 1) as f32, (rows - 1) as f32)
    }

    #[inline]
    fn height_in(&self, cells: Vec2) -> (f32, Half) {
        let (columns, rows) = self.size();
        let (column, row) = ((cells.x as u32).min(columns - 2), (cells.y as u32).min(rows - 2));
        let (across, along) = (cells.x - column as f32, cells.y - row as f32);
        let height = |right, down| self.heights[((row + down) * columns + column + right) as usize];
        let near = across + along <= 1.0;
        let (corner, across, along) = if near {
            (height(0, 0), across, along)
        } else {
            (height(1, 1), 1.0 - along, 1.0 - across)
        };
        let height = corner + (height(1, 0) - corner) * across + (height(0, 1) - corner) * along;
        (height, (column, row, !near))
    }

    /// The height at a point, or at the nearest that the map has.
    #[inline]
    pub(crate) fn height_near(&self, at: Vec2) -> f32 {
        self.height_in(((at - self.corner) / self.cell).clamp(Vec2::ZERO, self.last())).0
    }

    /// The triangles of every cell that a rectangle touches.
    pub(crate) fn halves_within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = Half> {
        let (columns, rows) = self.size();
        let (low, high) = ((low - self.corner) / self.cell, (high - self.corner) / self.cell + 1.0);
        (low.y as u32..(high.y as u32).min(rows - 1)).flat_map(move |row| {
            let columns = low.x as u32..(high.x as u32).min(columns - 1);
            columns.flat_map(move |column| [(column, row, false), (column, row, true)])
        })
    }

    pub(crate) fn halves(&self) -> impl Iterator<Item = Half> {
        let (columns, rows) = self.size();
        (0..rows - 1).flat_map(move |row| {
            (0..columns - 1).flat_map(move |column| [(column, row, false), (column, row, true)])
        })
    }

    /// The square corner, the one along X from it, and the one along Z.
    #[inline]
    pub(crate) fn corners(&self, (column, row, far): Half) -> [Vec3; 3] {
        let (own, other) = (u32::from(far), u32::from(!far));
        let point = |right, down| self.point(column + right, row + down);
        [point(own, own), point(other, own), point(own, other)]
    }

    #[inline]
    pub(crate) fn is_steep(&self, half: Half, steepest: f32) -> bool {
        let [corner, across, along] = self.corners(half);
        let slope = Vec2::new(across.y - corner.y, along.y - corner.y) / self.cell;
        slope.length_squared() > steepest * steepest
    }

    /// The edges where the map's ground ends, at its border or at a cliff, each with the direction
    /// that leads off it.
    pub(crate) fn open_edges(&self, has_cliffs: bool, steepest: f32) -> Vec<([Vec3; 2], Vec2)> {
        let (columns, rows) = self.size();
        let is_ground = |half: Half| {
            half.0 < columns - 1
                && half.1 < rows - 1
                && !(has_cliffs && self.is_steep(half, steepest))
        };
        let diagonal = self.cell.recip().normalize_or_zero();
        let mut edges = Vec::new();
        self.halves().filter(|&half| is_ground(half)).for_each(|half @ (column, row, far)| {
            let (shift, sign) = if far { (1, 1.0) } else { (-1, -1.0) };
            let sides = [
                ((column, row.wrapping_add_signed(shift), !far), [0, 1], Vec2::Y),
                ((column.wrapping_add_signed(shift), row, !far), [0, 2], Vec2::X),
                ((column, row, !far), [1, 2], -diagonal),
            ];
            for (neighbour, ends, outwards) in sides {
                if !is_ground(neighbour) {
                    edges.push((ends.map(|end| self.corners(half)[end]), outwards * sign));
                }
            }
        });
        edges
    }
}
