//! Random numbers keyed by seed, identity and purpose, so that none depends on any other's draws.

/// What a number is drawn for. The numbers are part of every result, and never change.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// Where in an area or a formation it starts.
    Start = 1,
    /// Its speed.
    Speed = 2,
    /// Its clips and tempo.
    Style = 3,
    /// Its place in the stride.
    Phase = 4,
    /// Its size and looks.
    Looks = 5,
    /// The hair's breadth by which it breaks a tie.
    Bias = 6,
    /// Its radius.
    Radius = 7,
    /// Its variables' starts, and its rules' draws.
    Brain = 8,
    /// Which clip it plays for an action.
    Action = 9,
    /// When it comes in.
    Entry = 10,
    /// Which of the spots with a tag it goes to.
    Choice = 11,
    /// How much another route must save it before it leaves a jam.
    Jams = 18,
    /// How much a flow field must save it before it leaves its route.
    Flow = 19,
    /// How it strays as it flies or swims.
    Wander = 24,
    /// Whether it starts a social group, and of how many.
    Company = 28,
    /// How long it lies before it gets up.
    Lying = 36,
    /// Whether a layer's share has it, and its numbers from a layer's ranges.
    Edit = 44,
}

/// One stream of numbers (SplitMix64).
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The key of a placement, from which its agents' streams come.
    pub fn key(seed: u64, placement: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(placement.as_bytes(), seed)
    }

    /// The stream for one purpose of the agent at `index` in the placement with this `key`.
    pub fn new(key: u64, index: usize, purpose: Purpose) -> Self {
        Self(Self(key ^ ((index as u64) << 8 | purpose as u64)).bits())
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// The next number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1_u64 << 53) as f64)
    }
}
