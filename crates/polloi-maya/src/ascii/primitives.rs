//! Planes, cubes and circles, with Maya's own order of points, on which tweaks depend.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DVec3};
use polloi_job::Result;
use polloi_shot::Faces;

use super::graph::{Graph, Id};
use super::schema::{plain, triple};
use crate::attribute::Kind::{Angle, Flag, Length, Number, Whole};
use crate::scene::Nurbs;

/// More than these in one primitive is a damaged number.
const MOST_FACES: f64 = 4e6;
const MOST_SECTIONS: f64 = 1e4;

/// The turns that take Y to Z, and Y to X.
const Y_TO_Z: DMat3 = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y);
const Y_TO_X: DMat3 = DMat3::from_cols(DVec3::NEG_Z, DVec3::X, DVec3::NEG_Y);

impl Graph {
    pub fn plane(&self, node: Id, frame: f64) -> Result<Faces> {
        let (size, [across, along, _]) = self.dimensions(node, frame, 10.0)?;
        let turn = match self.direction(node, ("axis", "ax", DVec3::Y), frame)? {
            DVec3::X => Y_TO_X,
            DVec3::Y => DMat3::IDENTITY,
            _ => Y_TO_Z,
        };
        let point = |(column, row)| {
            turn * DVec3::new(size.x * share(column, across), 0.0, -size.y * share(row, along))
        };
        Ok(Faces {
            points: grid(across + 1, along + 1).map(point).collect(),
            faces: quads(across, along, |column, row| row * (across + 1) + column).collect(),
            paint: Vec::new(),
        })
    }

    /// A belt of rows runs up the front, back over the top, down the back and under the bottom.
    /// The inner points of the right side and of the left come after it.
    pub fn cube(&self, node: Id, frame: f64) -> Result<Faces> {
        let (size, [wide, high, deep]) = self.dimensions(node, frame, 1.0)?;
        let turn = match self.direction(node, ("axis", "ax", DVec3::Y), frame)? {
            DVec3::Y => DMat3::IDENTITY,
            DVec3::Z => Y_TO_Z,
            _ => return Err(self.only_maya(node, "has its `axis` along X")),
        };
        let rows = 2 * (high + deep);
        // As steps up from the bottom and forward from the back.
        let on_belt = |row: u32| match row {
            _ if row <= high => (row, deep),
            _ if row <= high + deep => (high, high + deep - row),
            _ if row <= 2 * high + deep => (2 * high + deep - row, 0),
            _ => (0, row - 2 * high - deep),
        };
        let inner = |x| grid(deep - 1, high - 1).map(move |(z, y)| (x, (y + 1, z + 1)));
        let belt = grid(wide + 1, rows).map(|(x, row)| (x, on_belt(row)));
        let point = |(x, (y, z))| {
            turn * (size * DVec3::new(share(x, wide), share(y, high), share(z, deep)))
        };
        let points = belt.chain(inner(wide)).chain(inner(0)).map(point).collect();

        let of_belt = |x, row| row % rows * (wide + 1) + x;
        let of_side = |x, z, y| match () {
            () if z == deep => of_belt(x, y),
            () if y == high => of_belt(x, high + deep - z),
            () if z == 0 => of_belt(x, 2 * high + deep - y),
            () if y == 0 => of_belt(x, 2 * high + deep + z),
            () => rows * (wide + 1) + (u32::from(x == 0) * (high - 1) + y - 1) * (deep - 1) + z - 1,
        };
        let right = quads(deep, high, |z, y| of_side(wide, z, y));
        let right = right.map(|quad| vec![quad[1], quad[0], quad[3], quad[2]]);
        let left = quads(deep, high, |z, y| of_side(0, z, y));
        let faces = quads(wide, rows, of_belt).chain(right).chain(left).collect();
        Ok(Faces { points, faces, paint: Vec::new() })
    }

    /// A whole cubic circle, which meets the true one at its knots.
    pub fn circle(&self, node: Id, frame: f64) -> Result<Nurbs> {
        for usual in [
            plain("sweep", "sw", Angle, TAU),
            plain("degree", "d", Whole, 3.0),
            plain("useTolerance", "ut", Flag, 0.0),
            plain("fixCenter", "fc", Flag, 1.0),
        ] {
            if (self.value(node, &usual, frame)? - usual.default[0]).abs() > 1e-9 {
                return Err(self.only_maya(node, &format!("has its `{}` changed", usual.long)));
            }
        }
        if self.numbers(node, &triple("first", "fp", Length, 0.0), &[frame])? != [0.0; 3] {
            return Err(self.only_maya(node, "has its `first` point changed"));
        }
        let sections = self.value(node, &plain("sections", "s", Whole, 8.0), frame)?;
        if !(4.0..=MOST_SECTIONS).contains(&sections) {
            let cause =
                format!("has {sections} sections, and the limits are 4 and {MOST_SECTIONS}");
            return Err(self.only_maya(node, &cause));
        }
        let (right, top) = match self.direction(node, ("normal", "nr", DVec3::Z), frame)? {
            DVec3::X => (DVec3::NEG_Z, DVec3::Y),
            DVec3::Y => (DVec3::X, DVec3::NEG_Z),
            _ => (DVec3::X, DVec3::Y),
        };
        let centre = self.numbers(node, &triple("center", "c", Length, 0.0), &[frame])?;
        let radius = self.value(node, &plain("radius", "r", Length, 1.0), frame)?;
        let (step, sections) = (TAU / sections, sections as i32);
        let reach = 3.0 * radius / (2.0 + libm::cos(step));
        let point = |at: i32| {
            let (sine, cosine) = libm::sincos(FRAC_PI_2 + f64::from(at % sections - 1) * step);
            (DVec3::from_slice(&centre) + (right * cosine + top * sine) * reach).extend(1.0)
        };
        let knots = (-2..=sections + 2).map(f64::from).collect();
        Ok(Nurbs { degree: 3, knots, points: (0..sections + 3).map(point).collect() })
    }

    /// Width, height and depth, and the faces along each.
    fn dimensions(&self, node: Id, frame: f64, faces: f64) -> Result<(DVec3, [u32; 3])> {
        let value = |long, short, kind, default| {
            self.value(node, &plain(long, short, kind, default), frame)
        };
        if value("heightBaseline", "hbl", Number, 0.0)? != 0.0 {
            return Err(self.only_maya(node, "has its `heightBaseline` changed"));
        }
        let size = DVec3::new(
            value("width", "w", Length, 1.0)?,
            value("height", "h", Length, 1.0)?,
            value("depth", "d", Length, 1.0)?,
        );
        let counts = DVec3::new(
            value("subdivisionsWidth", "sw", Whole, faces)?,
            value("subdivisionsHeight", "sh", Whole, faces)?,
            value("subdivisionsDepth", "sd", Whole, 1.0)?,
        );
        if counts.min_element() < 1.0
            || counts.dot(DVec3::new(counts.y, counts.z, counts.x)) > MOST_FACES
        {
            let cause = format!("has {counts} subdivisions, and the limit is {MOST_FACES} faces");
            return Err(self.only_maya(node, &cause));
        }
        Ok((size, counts.to_array().map(|count| count as u32)))
    }

    /// An axis that is X, Y or Z. How Maya rolls a primitive about any other is not documented.
    fn direction(
        &self,
        node: Id,
        (long, short, default): (&str, &str, DVec3),
        frame: f64,
    ) -> Result<DVec3> {
        let attribute = triple(long, short, Length, 0.0).default(&default.to_array());
        let written = DVec3::from_slice(&self.numbers(node, &attribute, &[frame])?);
        (DVec3::AXES.into_iter())
            .find(|axis| axis.abs_diff_eq(written.normalize_or_zero(), 1e-9))
            .ok_or_else(|| {
                self.only_maya(node, &format!("has its `{long}` along neither X, Y nor Z"))
            })
    }
}

/// From -0.5 to 0.5.
fn share(step: u32, steps: u32) -> f64 {
    f64::from(step) / f64::from(steps) - 0.5
}

/// Each column and row, a row at a time.
fn grid(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}

fn quads(
    columns: u32,
    rows: u32,
    point: impl Fn(u32, u32) -> u32,
) -> impl Iterator<Item = Vec<u32>> {
    grid(columns, rows)
        .map(move |(x, y)| vec![point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)])
}
