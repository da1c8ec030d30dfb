//! A generated town, for tests and benchmarks.

use glam::DVec2;

/// The side of the square that each building stands in, in metres.
const PLOT: f64 = 20.0;

/// Buildings on a square grid of streets, each of its own size and a little askew.
pub struct Town {
    /// The edge of the ground.
    pub outline: Vec<DVec2>,
    /// The holes in it.
    pub buildings: Vec<Vec<DVec2>>,
    /// Where streets cross. Each is more than a metre from any wall.
    pub crossings: Vec<DVec2>,
}

impl Town {
    /// Lays one out.
    pub fn new(buildings: usize, seed: u64) -> Self {
        let side = (buildings as f64).sqrt().ceil().max(1.0) as usize;
        let plot = |index: usize, side: usize| {
            DVec2::new((index % side) as f64, (index / side) as f64) * PLOT
        };
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(DVec2::from);
        let mut dice = Dice(seed);
        let building = |index| {
            let half = DVec2::new(dice.between(5.0, 8.0), dice.between(5.0, 8.0));
            let turn = DVec2::from_angle(dice.between(-0.1, 0.1));
            let centre = plot(index, side) + 0.5 * PLOT;
            square.map(|corner| centre + turn.rotate(corner * half)).to_vec()
        };
        let middle = 0.5 * PLOT * side as f64;
        Self {
            outline: square.map(|corner| corner * (middle + 4.0) + middle).to_vec(),
            buildings: (0..buildings).map(building).collect(),
            crossings: (0..(side + 1) * (side + 1)).map(|index| plot(index, side + 1)).collect(),
        }
    }
}

/// Numbers drawn from a seed, by SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    /// The next, evenly between two bounds.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        low + (high - low) * ((bits ^ bits >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }
}
