//! Why an agent did what it did.

use std::fmt;

/// One step of one agent: what it sensed, each rule's truth, and what won. It prints for people,
/// and [`Explanation::to_json`] is for programs.
#[derive(Clone, Debug)]
pub struct Explanation(pub(crate) polloi_sim::Explanation);

impl Explanation {
    /// The explanation as a JSON object.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("plain data encodes")
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
