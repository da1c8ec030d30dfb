//! Brains, teams, masters and `[[override]]`s as attributes and nodes.

use polloi_job::Result;
use polloi_shot::settings::{AgentName, OverrideSettings, Span, Variable, Variables};

use super::Maker;
use crate::edit::Under;
use crate::making::Made;
use crate::nodes::OVERRIDE;
use crate::variables;

/// Gives a node the settings that agent types, placements and overrides all have.
macro_rules! thinking {
    ($maker:expr, $made:expr, $own:expr) => {{
        let texts = [&$own.character, &$own.brain, &$own.rules, &$own.team];
        $maker.thinking($made, texts.map(Option::as_deref), &$own.variables)
    }};
}
pub(super) use thinking;

impl Maker<'_> {
    pub(super) fn thinking(
        &mut self,
        made: &Made,
        [character, brain, rules, team]: [Option<&str>; 4],
        Variables(own): &Variables,
    ) -> Result<()> {
        let file = |name: &str| self.import.path(name);
        let brain =
            brain.map(|name| if crate::shot::is_preset(name) { name.into() } else { file(name) });
        let start = |Variable { name, start, .. }: &Variable| (name.clone(), [start.0, start.1]);
        let starts = variables::write(&own.iter().map(start).collect::<Vec<_>>());
        let character = character.map(file);
        let texts = [character.as_deref(), brain.as_deref(), rules, team, Some(&starts)];
        for (attribute, text) in
            ["character", "brain", "rules", "team", "variables"].into_iter().zip(texts)
        {
            if let Some(text) = text.filter(|text| !text.is_empty()) {
                made.set_text(self.edit, attribute, text)?;
            }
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
            None => made.set_text(self.edit, "masterAgent", name),
        }
    }
}
