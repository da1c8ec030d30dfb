//! Gives each agent its role: its type's settings, then its placement's, then its own.

use std::collections::BTreeMap;

use polloi_brain::Program;
use polloi_job::{Error, Result};

use super::brains::{Brains, Written};
use super::characters::Characters;
use super::variables::{Level, Start};
use super::{Assets, masters, moulds, perceived, variables};
use crate::settings::{ShotSettings, Source, Variables};
use crate::{Behaviour, Placement, Role, Shot};

/// What one section says of a role. `None` keeps what the section before it said.
struct Layer<'a> {
    name: String,
    source: &'a Source,
    brain: (&'a Option<String>, &'a Option<String>),
    team: &'a Option<String>,
    character: &'a Option<String>,
    avoid: Option<bool>,
    variables: &'a Variables,
}

macro_rules! layer {
    ($own:expr, $name:expr) => {
        Layer {
            name: $name.clone(),
            source: &$own.source,
            brain: (&$own.brain, &$own.rules),
            team: &$own.team,
            character: &$own.character,
            avoid: $own.avoid.into(),
            variables: &$own.variables,
        }
    };
}

/// A role before the brains are linked.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    /// An index into [`Brains::all`].
    pub brain: Option<usize>,
    team: Option<&'a str>,
    character: usize,
    avoid: bool,
    /// Later ones override earlier ones.
    pub starts: Vec<Start<'a>>,
}

/// What is read as layers are put on drafts.
struct Reader<'a> {
    brains: Brains,
    characters: Characters,
    assets: &'a mut dyn Assets,
}

/// One for each type and for each placement, then one for each agent that is overridden, with its
/// number.
type Drafts<'a> = ([Vec<Draft<'a>>; 2], BTreeMap<usize, Draft<'a>>);

impl Reader<'_> {
    fn apply<'a>(
        &mut self,
        mut draft: Draft<'a>,
        own: Layer<'a>,
        level: Level,
    ) -> Result<Draft<'a>> {
        let brain = self.brains.read(own.brain, (&own.name, own.source), self.assets)?;
        draft.brain = brain.unwrap_or(draft.brain);
        if let Some(team) = own.team {
            draft.team = Some(team.trim()).filter(|team| !team.is_empty());
        }
        if let Some(file) = own.character {
            draft.character = self.characters.read(file, own.source, self.assets)?;
        }
        draft.avoid = own.avoid.unwrap_or(draft.avoid);
        let brain = draft.brain;
        draft.starts.extend(own.variables.0.iter().map(|own| Start { own, level, brain }));
        Ok(draft)
    }

    fn drafts<'a>(&mut self, settings: &'a ShotSettings, shot: &Shot) -> Result<Drafts<'a>> {
        let mut types = Vec::new();
        for (own, kind) in settings.agent_type.iter().zip(&shot.agent_types) {
            let character = kind.character;
            let plain = Draft { brain: None, team: None, character, avoid: true, starts: vec![] };
            types.push(self.apply(plain, layer!(own, own.name), Level::Type)?);
        }
        let mut placements = Vec::new();
        for (own, placement) in settings.placement.iter().zip(&shot.placements) {
            let draft = types[placement.agent_type].clone();
            placements.push(self.apply(draft, layer!(own, placement.name), Level::Agents)?);
        }
        let mut agents = BTreeMap::new();
        for own in &settings.r#override {
            let agent = shot.agent_named(&own.agent.0)?;
            let placement = &placements[shot.agents[agent].placement as usize];
            let draft = agents.remove(&agent).unwrap_or_else(|| placement.clone());
            agents.insert(agent, self.apply(draft, layer!(own, own.agent.0), Level::Agents)?);
        }
        Ok(([types, placements], agents))
    }
}

/// Fills in the characters and the behaviour of a shot that has all else.
pub(super) fn resolve(
    settings: &ShotSettings,
    shot: &mut Shot,
    characters: Characters,
    assets: &mut dyn Assets,
) -> Result<()> {
    let mut reader = Reader { brains: Brains::default(), characters, assets };
    let ([types, mut drafts], overridden) = reader.drafts(settings, shot)?;
    let Reader { brains, characters, assets } = reader;
    let masters = masters::resolve(settings, shot)?;

    shot.characters = characters.finish();

    let is_plain = |draft: &Draft, placement: &Placement| {
        let character = shot.agent_types[placement.agent_type].character;
        (draft.brain, draft.team, draft.character, draft.avoid) == (None, None, character, true)
            && draft.starts.is_empty()
            && !placement.seats
            && shot.dynamics.toughness.get(placement.agent_type).is_none_or(|own| !own.ragdoll)
    };
    let is_plain_type = |(agent_type, draft): (usize, &Draft)| {
        is_plain(draft, &Placement { agent_type, ..Placement::default() })
    };
    // Elsewhere a type that nobody is placed with must not slow the shot, or stop it.
    let expects_more = shot.placements.is_empty() || settings.script.is_some();
    if masters.is_empty()
        && (!expects_more || types.iter().enumerate().all(is_plain_type))
        && drafts.iter().zip(&shot.placements).all(|(draft, own)| is_plain(draft, own))
        && overridden.iter().all(|(&agent, draft)| is_plain(draft, shot.placement_of(agent)))
    {
        let plain = types.iter().enumerate().map(|own| is_plain_type(own).then_some(None));
        shot.moulds =
            moulds::resolve(settings, shot, drafts.iter().map(|_| Some(None)).chain(plain));
        return Ok(());
    }

    let mut casting: Vec<u32> = shot.agents.iter().map(|agent| agent.placement).collect();
    for (agent, draft) in overridden {
        casting[agent] = drafts.len() as u32;
        drafts.push(draft);
    }
    drafts.extend(types.iter().filter(|_| expects_more).cloned());
    let (mut used, mut teams) = (Vec::new(), Vec::<String>::new());
    let roles = drafts.iter().map(|draft| Role {
        brain: draft.brain.map(|brain| index_in(&mut used, brain, |own| *own == brain)),
        team: draft.team.map(|team| {
            index_in(&mut teams, team.into(), |own| own.to_lowercase() == team.to_lowercase())
        }),
        character: draft.character,
        avoid: draft.avoid,
        variables: Vec::new(),
    });
    let roles = roles.collect();
    let texts = used.iter().map(|&brain| brains.all[brain].own.clone()).collect();
    shot.behaviour =
        Behaviour { brains: texts, teams, roles, casting, masters, ..Behaviour::default() };

    if !used.is_empty() {
        perceived::check_case(settings, shot)?;
    }
    let program =
        link(shot, &used.iter().map(|&own| &brains.all[own]).collect::<Vec<_>>(), assets)?;
    variables::resolve(&drafts, &brains, &program, &mut shot.behaviour.roles)?;
    let Behaviour { roles, teams, .. } = &shot.behaviour;
    let of_type = |draft: &Draft| {
        let brain = draft.brain.map(|brain| used.iter().position(|&own| own == brain));
        let team = draft.team.map(str::to_lowercase);
        let team = team.map(|team| teams.iter().position(|own| own.to_lowercase() == team));
        let [brain, team] = [brain, team].map(|own| own.map_or(Some(None), |own| own.map(Some)));
        let Draft { character, avoid, .. } = *draft;
        let mut role = [Role { brain: brain?, team: team?, character, avoid, variables: vec![] }];
        variables::resolve(std::slice::from_ref(draft), &brains, &program, &mut role).ok()?;
        Some(role.into_iter().next())
    };
    let placed = roles[..shot.placements.len()].iter().map(|own| Some(Some(own.clone())));
    shot.moulds = moulds::resolve(settings, shot, placed.chain(types.iter().map(of_type)));
    shot.behaviour.variables = program.columns.into_iter().map(|column| column.name).collect();
    shot.behaviour.states = program.states;
    merge_equal_roles(&mut shot.behaviour);
    // A cache rounds its meshes, and a body that was fitted to those would not replay alike.
    let types = &shot.dynamics.toughness;
    let falls =
        program.uses_dynamics || types.iter().any(|own| own.ragdoll || own.ragdoll_when_beaten);
    for character in shot.characters.iter_mut().filter(|_| falls) {
        character.physique = Some(character.physique());
    }
    Ok(())
}

/// The index of the item that `matches`, which is added if there is none.
fn index_in<T>(list: &mut Vec<T>, item: T, matches: impl Fn(&T) -> bool) -> usize {
    list.iter().position(matches).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn link(shot: &Shot, brains: &[&Written], assets: &mut dyn Assets) -> Result<Program> {
    let trees = brains.iter().map(|own| own.parsed.brain.clone()).collect();
    let program = shot.link(trees).map_err(|(brain, fault)| brains[brain].report(&fault))?;
    for (brain, fault) in &shot.calls_without_a_script(&program) {
        assets.warn(brains[*brain].report(fault));
    }
    for name in program.props.iter().flatten() {
        if shot.characters.iter().all(|own| own.attachments.props_named(name) == 0) {
            let warning = Error::new(format!("rules drop `{name}`, which no character carries"));
            assets.warn(warning.help("add a `[[prop]]` of that name to the character file"));
        }
    }
    Ok(program)
}

fn merge_equal_roles(behaviour: &mut Behaviour) {
    let (mut known, mut distinct) = (BTreeMap::new(), Vec::new());
    let renumber = |role: Role| {
        let starts = role.variables.iter().map(|(column, span)| (*column, span.map(f32::to_bits)));
        let key = (role.brain, role.team, role.character, role.avoid, starts.collect::<Vec<_>>());
        *known.entry(key).or_insert_with(|| {
            distinct.push(role);
            distinct.len() as u32 - 1
        })
    };
    let numbers: Vec<u32> = behaviour.roles.drain(..).map(renumber).collect();
    behaviour.roles = distinct;
    behaviour.casting.iter_mut().for_each(|role| *role = numbers[*role as usize]);
}
