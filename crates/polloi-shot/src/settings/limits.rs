//! The limits of `polloi check`.

use super::declaration::section;

section! {
    /// What `polloi check` lets pass. They are in metres, whatever the shot's units are.
    LimitSettings "Limits of a check" {
        /// The version of the file of limits.
        format: usize = 1, "fmt".range(1.0, 1.0);
        /// A fault that is larger on screen than this many pixels fails the check.
        pixels: f64 = 1.0, "pix".range(0.0, 1e6);
        /// Metres a second that the stillest foot may average over a second.
        slide: f64 = 0.08, "sld".range(0.0, 1e6);
        /// Metres a second squared by which a joint, or the whole body, may accelerate.
        pop: f64 = 120.0, "pop".range(0.0, 1e6);
        /// How many times greater `pop` is in a blow, a fall or a rag-doll.
        impact: f64 = 3.0, "imp".range(1.0, 1e6);
        /// The share of their radii together that two agents must keep between them.
        overlap: f64 = 0.9, "ovl".range(0.0, 2.0);
        /// Metres that a body may be in a wall or the ground.
        depth: f64 = 0.02, "dep".range(0.001, 1e6);
        /// Seconds that one who has somewhere to go may get nowhere, with nothing to wait for.
        stuck: f64 = 4.0, "stk".range(0.0, 1e6);
        /// Degrees that an agent may turn one way in four seconds, without going anywhere.
        spin: f64 = 360.0, "spn".range(0.0, 1e6);
        /// Seconds that twins may be side by side and in step.
        twins: f64 = 1.0, "twn".range(0.0, 1e6);
        /// Metres within which two are side by side.
        twin_distance: f64 = 1.5, "twd".range(0.0, 20.0);
        /// Two who wear the same pieces are twins if their colours differ by no more than this.
        twin_colors: f64 = 0.02, "twc".range(0.0, 10.0);
        /// The share of a stride, or of a clip, within which two are in step.
        twin_phase: f64 = 0.1, "twp".range(0.0, 0.5);
    }
}

impl LimitSettings {
    /// Each limit's name and value.
    pub fn all(&self) -> [(&'static str, f64); 12] {
        [
            ("pixels", self.pixels),
            ("slide", self.slide),
            ("pop", self.pop),
            ("impact", self.impact),
            ("overlap", self.overlap),
            ("depth", self.depth),
            ("stuck", self.stuck),
            ("spin", self.spin),
            ("twins", self.twins),
            ("twin_distance", self.twin_distance),
            ("twin_colors", self.twin_colors),
            ("twin_phase", self.twin_phase),
        ]
    }
}

impl Default for LimitSettings {
    fn default() -> Self {
        let place = polloi_job::Place::named("the default limits");
        let nothing = super::Value { data: super::Data::Table(Vec::new()), place };
        Self::from_table(&nothing, crate::Space::default()).expect("every limit has a default")
    }
}
