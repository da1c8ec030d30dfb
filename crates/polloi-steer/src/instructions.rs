//! Choosing vector instructions at run time, since a plug-in cannot be built for one processor.

use fearless_simd::Level;

/// A set of vector instructions that this machine has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    pub(crate) level: Level,
}

impl InstructionSet {
    /// Every set that this machine has, from plain arithmetic to the widest.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let candidates = [
            ("scalar", Some(Level::fallback())),
            #[cfg(target_arch = "x86_64")]
            ("sse2", best.as_sse2().map(Level::Sse2)),
            #[cfg(target_arch = "x86_64")]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
        ];
        candidates
            .into_iter()
            .filter_map(|(name, level)| Some(Self { name, level: level? }))
            .collect()
    }

    /// The widest set that this machine has.
    pub fn best() -> Self {
        Self::available().pop().expect("plain arithmetic is always available")
    }

    /// For other crates' kernels.
    pub fn level(self) -> Level {
        self.level
    }

    /// The name that the command takes, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.name
    }
}
