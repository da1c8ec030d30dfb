//! The channel of who struck whom, which no track shows. Hits are few, so it is one plain list.

use polloi_job::Result;
use polloi_shot::Shot;
use serde::{Deserialize, Serialize};

use crate::Cache;
use crate::format::decode;

/// A chunk in which nobody is struck leaves the channel out.
pub(crate) const NAME: &str = "hits";

/// Something that an agent did or suffered in the step that led to a sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// Its number.
    pub agent: u32,
    /// How far through the step it was. A blow counts in the step whose end is nearest, so this is
    /// from 0 to 1.5.
    pub part: f32,
    /// What that was.
    pub contact: Contact,
}

/// What met what.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Contact {
    /// The agent's attack landed.
    Blow {
        /// On whom.
        target: u32,
        /// The energy that it took.
        damage: f32,
        /// Metres from the agent's root to the target's near side, to its left and ahead.
        reach: [f32; 2],
    },
    /// Physics ran something into the agent.
    Impact {
        /// What.
        by: Striker,
        /// The joint of the part that was struck.
        joint: u32,
        /// Metres a second at which the two closed.
        speed: f32,
    },
}

/// An index into a shot's agents or its shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Striker {
    Agent(u32),
    Shape(u32),
}

impl Hit {
    fn is_sound(&self, shot: &Shot) -> bool {
        let exists = |agent: u32| (agent as usize) < shot.agents.len();
        let joints =
            || shot.characters[shot.character_of(self.agent as usize)].skeleton.joints.len();
        exists(self.agent)
            && (0.0..=1.5).contains(&self.part)
            && match self.contact {
                Contact::Blow { target, reach, .. } => {
                    exists(target) && reach.iter().all(|own| own.is_finite())
                }
                Contact::Impact { by, joint, .. } => {
                    let is_known = match by {
                        Striker::Agent(agent) => exists(agent),
                        Striker::Shape(shape) => (shape as usize) < shot.shapes.len(),
                    };
                    is_known && (joint as usize) < joints()
                }
            }
    }
}

impl Cache {
    /// Every hit, each after its step, in order of step.
    pub fn hits(&self) -> Result<Vec<(usize, Hit)>> {
        let mut all = Vec::new();
        for chunk in self.chunks_over(&(0..usize::MAX)) {
            let stream = self.stream(chunk, &self.layout(chunk)?.hits)?;
            if stream.is_empty() {
                continue;
            }
            let is_sound = |(step, hit): &(usize, Hit)| {
                chunk.steps.contains(step) && hit.is_sound(self.shot())
            };
            let hits: Option<Vec<(usize, Hit)>> = decode(&stream).map(|own| own.0);
            let hits = hits.filter(|hits| hits.iter().all(is_sound));
            all.extend(hits.ok_or_else(|| self.damaged_chunk(chunk))?);
        }
        Ok(all)
    }
}
