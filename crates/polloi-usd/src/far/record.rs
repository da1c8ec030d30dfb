//! An instance's exported frames as bytes, of one length for all.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::troop::Instance;
use super::{HOLDS, STRIDE};
use crate::Export;

/// What a record has a row of.
#[derive(Clone, Copy)]
pub enum Row {
    /// Three `f32` for each key, in metres.
    Positions,
    /// Four `i16` for each key.
    Orientations,
    /// A `u16` for each hold.
    Prototypes,
    /// A byte for each frame.
    Presence,
}

const ROWS: [Row; 4] = [Row::Positions, Row::Orientations, Row::Prototypes, Row::Presence];

/// The frames that records hold.
pub struct Extent {
    /// The shot's first frame, from which samples are numbered.
    origin: i32,
    frames: [i32; 2],
}

impl Row {
    /// Bytes in a sample.
    pub fn width(self) -> usize {
        [12, 8, 2, 1][self as usize]
    }
}

pub fn position(bytes: &[u8]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at])))
}

pub fn orientation(bytes: &[u8]) -> [f64; 4] {
    std::array::from_fn(|at| f64::from(i16::from_le_bytes(bytes.as_chunks().0[at])) / 1e3)
}

pub fn prototype(bytes: &[u8]) -> u16 {
    u16::from_le_bytes([bytes[0], bytes[1]])
}

impl Extent {
    pub fn new(export: &Export) -> Self {
        Self { origin: export.shot.timing.first, frames: export.frames }
    }

    /// The samples of a row that span these frames, which may reach one past the exported ones.
    pub fn samples(&self, row: Row, frames: &RangeInclusive<i32>) -> RangeInclusive<i32> {
        let ends = [*frames.start(), *frames.end()];
        let [from, to] = ends.map(|frame| frame - self.origin);
        let [first, last] = ends.map(|own| own.clamp(self.frames[0], self.frames[1]) - self.origin);
        match row {
            Row::Positions | Row::Orientations => {
                from.div_euclid(STRIDE)..=(to + STRIDE - 1).div_euclid(STRIDE)
            }
            Row::Prototypes => first * HOLDS..=last * HOLDS,
            Row::Presence => first..=last,
        }
    }

    /// A sample's time code. A pose is held from half a hold before the time that it shows.
    pub fn time(&self, row: Row, sample: i32) -> f64 {
        f64::from(self.origin)
            + match row {
                Row::Positions | Row::Orientations => f64::from(sample * STRIDE),
                Row::Prototypes => (f64::from(sample) - 0.5) / f64::from(HOLDS),
                Row::Presence => f64::from(sample),
            }
    }

    /// Where a sample is, in a file of records.
    pub fn offset(&self, record: u32, row: Row, sample: i32) -> u64 {
        let bytes = |rows: &[Row]| -> usize {
            rows.iter().map(|&row| self.all(row).count() * row.width()).sum()
        };
        let within = (sample - self.all(row).start()) as usize * row.width();
        u64::from(record) * bytes(&ROWS) as u64 + (bytes(&ROWS[..row as usize]) + within) as u64
    }

    pub(super) fn encode(&self, own: &Instance, mut prototype: impl FnMut(u16) -> u16) -> Vec<u8> {
        let mut bytes = Vec::new();
        let stations = self.all(Row::Positions).map(|key| own.stations[(key + 1) as usize]);
        let positions = stations.clone().flat_map(|station| station.position.to_array());
        bytes.extend(positions.flat_map(f32::to_le_bytes));
        bytes.extend(stations.flat_map(|station| station.orientation).flat_map(i16::to_le_bytes));
        let holds = self.all(Row::Prototypes).map(|hold| prototype(own.holds[hold as usize]));
        bytes.extend(holds.flat_map(u16::to_le_bytes));
        bytes.extend(self.all(Row::Presence).map(|frame| u8::from(own.presence[frame as usize])));
        bytes
    }

    fn all(&self, row: Row) -> RangeInclusive<i32> {
        self.samples(row, &(self.frames[0] - 1..=self.frames[1] + 1))
    }
}
