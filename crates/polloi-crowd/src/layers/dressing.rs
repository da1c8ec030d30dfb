//! Other clothes, props and colours.

use std::collections::BTreeSet;

use polloi_job::{Job, Result, one_of};
use polloi_shot::settings::LooksSettings;
use polloi_shot::{Aspect, Part, Retouch};

use crate::Crowd;

impl Crowd {
    pub(super) fn dress(&mut self, own: &LooksSettings, job: &mut Job) -> Result<()> {
        let tables = [
            ("choices", Aspect::Choice, &own.choices),
            ("colors", Aspect::Color, &own.colors),
            ("textures", Aspect::Texture, &own.textures),
        ];
        let cells = tables.into_iter().flat_map(|(key, aspect, table)| {
            table.iter().flat_map(|own| &own.0).map(move |(name, cell)| (key, aspect, name, cell))
        });
        let (agents, mut lacking) = (self.choose(&own.who(), job)?, BTreeSet::new());
        let shot = self.shot_mut();
        shot.cast.resize(shot.agents.len(), Part::default());
        shot.retouches.resize(shot.agents.len(), Retouch::default());
        for agent in agents {
            let wardrobe = &shot.characters[shot.character_of(agent)].wardrobe;
            for (key, aspect, name, cell) in cells.clone() {
                let refuse = |wanted| {
                    own.source
                        .of(key)
                        .error(format!("`{name}` is `{cell}`"))
                        .help(format!("give {wanted}"))
                };
                let is_it = |own: &str| own.eq_ignore_ascii_case(name);
                if let Some(lack) =
                    shot.cast[agent].give((aspect, name), cell, wardrobe).map_err(refuse)?
                {
                    let choice = wardrobe.choices.iter().find(|own| is_it(&own.name));
                    let help = match choice.filter(|_| aspect == Aspect::Choice) {
                        Some(own) => {
                            one_of(cell, &Vec::from_iter(own.options.iter().map(|it| &it.name[..])))
                        }
                        None if aspect.names(wardrobe).into_iter().any(is_it) => {
                            "`polloi info` lists a character's textures".into()
                        }
                        None => one_of(name, &aspect.names(wardrobe)),
                    };
                    lacking.insert((key, lack, help));
                } else if aspect == Aspect::Color {
                    let tinted = wardrobe.tinted.map(|at| &wardrobe.materials[at].name[..]);
                    shot.retouches[agent].is_untinted |= tinted.is_some_and(is_it);
                }
            }
        }
        for (key, lack, help) in lacking {
            job.warn(&own.source.of(key).error(lack + ", so that is left as it was").help(help));
        }
        Ok(())
    }
}
