//! The flag that puts changed characters in place of a cache's.

use std::path::Path;

use clap::Args;

use crate::{Crowd, Job, Result};

#[derive(Args)]
pub struct Publishing {
    /// Take meshes, materials and variety from this character file, on the cache's skeleton. WHO is
    /// an agent type, a placement or a team. May be repeated
    #[arg(long = "character", value_name = "[WHO=]FILE")]
    pub characters: Vec<String>,
}

impl Publishing {
    /// The crowd with these characters.
    pub fn apply(&self, crowd: Crowd, job: &mut Job) -> Result<Crowd> {
        self.characters.iter().try_fold(crowd, |crowd, text| {
            let (who, file) = polloi_io::publish::assignment(text, Path::new(""));
            crowd.with_character(&file, who, job)
        })
    }
}
