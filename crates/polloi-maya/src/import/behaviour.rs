//! Brains, teams, masters and `[[override]]`s as attributes and nodes.

use polloi_job::Result;
use polloi_shot::settings::{AgentName, OverrideSettings, Source, Span, Variable, Variables};

use super::Maker;
use crate::edit::Under;
use crate::making::Made;
use crate::nodes::{NONE, OVERRIDE};
use crate::shot::is_preset;
use crate::variables;

/// Gives a node the settings that agent types, placements and overrides all have.
macro_rules! thinking {
    ($maker:expr, $made:expr, $own:expr) => {{
        let texts = [&$own.character, &$own.brain, &$own.rules, &$own.team];
        $maker.thinking($made, texts.map(Option::as_deref), &$own.variables, &$own.source)
    }};
}
pub(super) use thinking;

impl Maker<'_> {
    pub(super) fn thinking(
        &mut self,
        made: &Made,
        [character, brain, rules, team]: [Option<&str>; 4],
        Variables(own): &Variables,
        source: &Source,
    ) -> Result<()> {
        let is_empty = |text: &&str| text.trim().is_empty();
        // Empty `rules` take a brain away, as an empty `brain` does.
        let (brain, rules) = (brain.or(rules.filter(is_empty)), rules.filter(|own| !is_empty(own)));
        if team == Some(NONE) {
            let error = source.of("team").error(format!("in Maya, the team `{NONE}` is no team"));
            return Err(error.help("rename it"));
        }
        for (attribute, text) in
            [("character", character), ("brain", brain), ("rules", rules), ("team", team)]
        {
            let text = match (attribute, text) {
                (_, None) => continue,
                (_, Some(text)) if is_empty(&text) => NONE.into(),
                ("brain", Some(name)) if is_preset(name) => name.into(),
                ("character", Some(polloi_shot::FISH)) => polloi_shot::FISH.into(),
                ("brain" | "character", Some(file)) => self.import.path(file),
                (_, Some(text)) => text.into(),
            };
            made.set_text(self.edit, attribute, &text)?;
        }
        let start = |Variable { name, start, .. }: &Variable| (name.clone(), [start.0, start.1]);
        let starts: Vec<_> = own.iter().map(start).collect();
        if !starts.is_empty() {
            made.set_text(self.edit, "variables", &variables::write(&starts))?;
        }
        Ok(())
    }

    /// Sets and switches on those that a placement or an override has.
    pub(super) fn overriding(
        &mut self,
        made: &Made,
        [radius, speed]: [Option<Span>; 2],
        avoid: Option<bool>,
    ) -> Result<()> {
        for (span, attribute, switch) in
            [(radius, "radius", "useRadius"), (speed, "speed", "useSpeed")]
        {
            if let Some(Span(least, most)) = span {
                made.set(self.edit, switch, &[1.0])?;
                self.lengths(made, attribute, &[least, most])?;
            }
        }
        if let Some(avoid) = avoid {
            made.set(self.edit, "useAvoid", &[1.0])?;
            made.set(self.edit, "avoid", &[avoid.into()])?;
        }
        Ok(())
    }

    pub(super) fn agent_override(&mut self, index: usize, own: &OverrideSettings) -> Result<Made> {
        let made = self.member(&OVERRIDE, &format!("override{}", index + 1), Under::World)?;
        let AgentName(agent) = &own.agent;
        let is_placement = self.import.shot.placements.iter().any(|own| own.name == *agent);
        made.set_text(
            self.edit,
            "agents",
            &format!("{agent}{}", if is_placement { "/0" } else { "" }),
        )?;
        thinking!(self, &made, own)?;
        self.overriding(&made, [own.radius, own.speed], own.avoid).map(|()| made)
    }

    /// Connects the placement that a master is named by, or else writes the name.
    pub(super) fn master(
        &mut self,
        made: &Made,
        AgentName(name): &AgentName,
        placements: &[Made],
    ) -> Result<()> {
        let named = self.import.shot.placements.iter().position(|own| own.name == *name);
        match named {
            Some(at) => made.link(self.edit, "master", &placements[at].shape),
            None if name.is_empty() => made.set_text(self.edit, "masterAgent", NONE),
            None => made.set_text(self.edit, "masterAgent", name),
        }
    }
}
