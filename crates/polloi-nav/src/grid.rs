//! A uniform grid over the plane that lists the items near each cell.

use glam::Vec2;

#[derive(Default)]
pub(crate) struct Grid {
    corner: Vec2,
    cells_a_metre: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's items begin, and one more for the end.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Grid {
    /// Indexes convex outlines, each grown by `margin`, in about `cells` cells.
    pub fn new<const CORNERS: usize>(
        outlines: &[[Vec2; CORNERS]],
        margin: f32,
        cells: usize,
    ) -> Self {
        let Some((low, high)) = bounds(outlines.as_flattened(), margin) else {
            return Self::default();
        };
        let size = high - low;
        let side = (size.element_product() / cells as f32).sqrt();
        let side = side.max(size.max_element() / cells as f32).max(margin);
        let (columns, rows) = ((size.x / side) as usize + 1, (size.y / side) as usize + 1);
        let mut grid =
            Self { corner: low, cells_a_metre: 1.0 / side, columns, rows, ..Self::default() };

        let mut entries: Vec<(u32, u32)> = Vec::new();
        for (item, outline) in outlines.iter().enumerate() {
            let Some((low, high)) = bounds(outline, margin) else { continue };
            let ((left, top), (right, bottom)) = (grid.cell(low), grid.cell(high));
            for (column, row) in
                (top..=bottom).flat_map(|row| (left..=right).map(move |at| (at, row)))
            {
                let centre = grid.corner + (Vec2::new(column as f32, row as f32) + 0.5) * side;
                if may_touch(outline, centre, 0.71 * side + margin) {
                    entries.push(((row * columns + column) as u32, item as u32));
                }
            }
        }
        entries.sort_unstable();
        grid.starts = vec![0; columns * rows + 1];
        entries.iter().for_each(|&(cell, _)| grid.starts[cell as usize + 1] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.items = entries.into_iter().map(|(_, item)| item).collect();
        grid
    }

    /// The column and row that hold a point, or else the nearest.
    #[inline]
    fn cell(&self, at: Vec2) -> (usize, usize) {
        let cells = (at - self.corner) * self.cells_a_metre;
        ((cells.x as usize).min(self.columns - 1), (cells.y as usize).min(self.rows - 1))
    }

    /// Every item within the margin of a point, and perhaps others.
    #[inline]
    pub fn near(&self, at: Vec2) -> &[u32] {
        if self.items.is_empty() {
            return &[];
        }
        let (column, row) = self.cell(at);
        let cell = row * self.columns + column;
        &self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// Every item within the margin of a rectangle, and perhaps others, some more than once.
    pub fn within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = u32> {
        let cells = (!self.items.is_empty()).then(|| (self.cell(low), self.cell(high)));
        cells.into_iter().flat_map(move |((left, top), (right, bottom))| {
            (top..=bottom).flat_map(move |row| {
                let [start, end] = [left, right + 1].map(|at| self.starts[row * self.columns + at]);
                self.items[start as usize..end as usize].iter().copied()
            })
        })
    }

    /// Each pair of the indexed segments that are within the margin, and perhaps others, in order.
    pub fn pairs(self, segments: &[[Vec2; 2]]) -> impl Iterator<Item = (usize, usize)> {
        segments.iter().enumerate().flat_map(move |(one, &[from, to])| {
            let mut others: Vec<_> = self.along(from, to).filter(|&other| other > one).collect();
            others.sort_unstable();
            others.dedup();
            others.into_iter().map(move |other| (one, other))
        })
    }

    /// Every item within the margin of a straight line, and perhaps others, some more than once.
    #[inline]
    pub fn along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = usize> {
        let rows = if self.items.is_empty() {
            0..0
        } else {
            self.cell(from.min(to)).1..self.cell(from.max(to)).1 + 1
        };
        let [from, to] = [from, to].map(|end| (end - self.corner) * self.cells_a_metre);
        let items = rows.flat_map(move |row| {
            let across = |edge: usize, end: f32| {
                let part = (edge as f32 - from.y) / (to.y - from.y);
                let part = if from.y == to.y { end } else { part.clamp(0.0, 1.0) };
                ((from.x + (to.x - from.x) * part) as usize).min(self.columns - 1)
            };
            let (one, other) = (across(row, 0.0), across(row + 1, 1.0));
            let cells = [one.min(other), one.max(other) + 1];
            let [start, end] = cells.map(|column| self.starts[row * self.columns + column]);
            &self.items[start as usize..end as usize]
        });
        items.map(|&item| item as usize)
    }
}

/// Rectangles of the plane, each given as its least and greatest corner, indexed by place.
#[derive(Default)]
pub struct RectangleIndex {
    rectangles: Vec<[Vec2; 2]>,
    grid: Grid,
}

impl RectangleIndex {
    /// Indexes them.
    pub fn new(rectangles: Vec<[Vec2; 2]>) -> Self {
        let outline =
            |&[low, high]: &[Vec2; 2]| [low, low.with_x(high.x), high, low.with_y(high.y)];
        let outlines: Vec<_> = rectangles.iter().map(outline).collect();
        Self { grid: Grid::new(&outlines, 1e-3, outlines.len().clamp(16, 1024)), rectangles }
    }

    /// Those that a straight line passes over, and perhaps others, some more than once.
    #[inline]
    pub fn along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = usize> {
        self.grid.along(from, to)
    }

    /// Those that hold a point, in order.
    #[inline]
    pub fn holding(&self, at: Vec2) -> impl Iterator<Item = usize> {
        self.grid.near(at).iter().map(|&index| index as usize).filter(move |&index| {
            let [low, high] = self.rectangles[index];
            at.cmpge(low).all() && at.cmple(high).all()
        })
    }
}

fn bounds(points: &[Vec2], margin: f32) -> Option<(Vec2, Vec2)> {
    let low = points.iter().copied().reduce(Vec2::min)?;
    Some((low - margin, points.iter().copied().reduce(Vec2::max)? + margin))
}

/// False only where a line along one of the outline's edges parts it from the circle.
fn may_touch(outline: &[Vec2], centre: Vec2, radius: f32) -> bool {
    outline.iter().zip(outline.iter().cycle().skip(1)).all(|(&from, &to)| {
        let normal = (to - from).perp().normalize_or_zero();
        let sides = outline.iter().map(|&corner| normal.dot(corner - centre));
        sides.clone().any(|side| side <= radius) && sides.clone().any(|side| side >= -radius)
    })
}
