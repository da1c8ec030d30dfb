//! A shot's brains, linked to the things that they name.

use std::collections::{BTreeMap, BTreeSet};

use polloi_brain::tree::{Brain, Value};
use polloi_brain::{Bone, Diagnostic, Names, Node, Program, parse};
use polloi_job::{Error, Place, Result};
use polloi_motion::Library;

use crate::{BrainText, Label, Shot, Up};

impl BrainText {
    fn report(&self, fault: &Diagnostic) -> Error {
        fault.report(&self.text, &Place::named(&self.name))
    }
}

impl Shot {
    /// Parses and links its brains. This fails only for a shot from another version's cache.
    pub fn program(&self) -> Result<Program> {
        let texts = &self.behaviour.brains;
        let brains = texts.iter().map(|own| {
            let parsed = parse(&own.text);
            parsed.errors(&own.text, &Place::named(&own.name)).map_or(Ok(parsed.brain), Err)
        });
        let program = self
            .link(brains.collect::<Result<_>>()?)
            .map_err(|(brain, fault)| texts[brain].report(&fault))?;
        let columns = program.columns.iter().map(|column| &column.name);
        let agrees = columns.eq(&self.behaviour.variables)
            && self.behaviour.states.starts_with(&program.states);
        if agrees || self.behaviour.is_empty() {
            return Ok(program);
        }
        Err(Error::new("the shot's brains do not have the variables and states that it lists")
            .help("simulate it again"))
    }

    /// Links its parsed brains. Bodies are fitted only if a rule names a bone.
    pub(crate) fn link(
        &self,
        mut brains: Vec<Brain>,
    ) -> std::result::Result<Program, (usize, Diagnostic)> {
        let mut names_a_bone = false;
        for brain in &mut brains {
            brain.walk(&mut |node| {
                names_a_bone |=
                    matches!(node, Node::Value(Value::Impact(own)) if own.bone.is_some());
            });
        }
        let bones = if names_a_bone { self.bones() } else { Vec::new() };
        Program::link(brains, &Names { bones, ..self.names() })
    }

    /// Each part of each character's body, under its name, that name with no side, and the names of
    /// the joints that it carries.
    fn bones(&self) -> Vec<Bone> {
        let mut bones = Vec::new();
        for (own, character) in self.characters.iter().zip(0..) {
            let library = Library::new(own.clone());
            let (physique, joints) = (library.physique(), &library.character().skeleton.joints);
            let mut carriers = Vec::from_iter(0..joints.len());
            physique.followers.iter().for_each(|own| carriers[own.joint] = carriers[own.leader]);
            let of_parts = physique.parts.iter().flat_map(|part| {
                let either = part.name.trim_start_matches("left_").trim_start_matches("right_");
                [(part.name.as_str(), part.joint), (either, part.joint)]
            });
            let of_joints = joints.iter().zip(carriers).flat_map(|(joint, carrier)| {
                let bare = joint.name.rsplit(':').next().unwrap_or_default();
                [(joint.name.as_str(), carrier), (bare, carrier)]
            });
            let bone = |(name, joint): (&str, usize)| Bone {
                name: name.into(),
                character,
                joint: joint as u32,
            };
            bones.extend(of_parts.chain(of_joints).map(bone));
        }
        bones
    }

    /// Refuses its [`Self::program`] if that has sentences that cannot be simulated.
    pub fn check_supported(&self, program: &Program) -> Result<()> {
        let flies = |brain: usize| {
            (0..self.agents.len()).any(|agent| {
                self.flocking_of(agent).is_some()
                    && self.behaviour.role_of(agent).is_some_and(|role| role.brain == Some(brain))
            })
        };
        let grounded = program.flying.iter().filter(|(brain, _)| !flies(*brain));
        let unscripted = self.calls_without_a_script(program);
        let faults = grounded.chain(&unscripted);
        let errors = faults.map(|(brain, fault)| self.behaviour.brains[*brain].report(fault));
        errors.reduce(Error::and).map_or(Ok(()), Err)
    }

    /// What it has for its brains to name.
    pub fn names(&self) -> Names {
        let labels = |name: &String, label: Option<&Label>, index: usize| polloi_brain::Labels {
            name: name.clone(),
            number: label.map_or(index as i32, |label| label.number),
            tags: label.map(|label| label.tags.clone()).unwrap_or_default(),
        };
        let spots = self.spots.iter().enumerate();
        let shapes = self.shapes.iter().enumerate();
        let ways = |ways: &[crate::Way]| {
            ways.iter().map(|own| labels(&own.name, Some(&own.label), 0)).collect()
        };
        let tags = Vec::from_iter((0..self.behaviour.brains.len()).map(|own| self.actions_of(own)));
        Names {
            objects: [
                spots.map(|(at, own)| labels(&own.name, self.labels.spots.get(at), at)).collect(),
                shapes.map(|(at, own)| labels(&own.name, self.labels.shapes.get(at), at)).collect(),
                self.bounds.iter().map(|own| labels(&own.name, Some(&own.label), 0)).collect(),
                ways(&self.roads),
                ways(&self.paths),
            ],
            attributes: self.attributes.iter().map(|own| own.name.clone()).collect(),
            types: self.agent_types.iter().map(|own| own.name.clone()).collect(),
            teams: self.behaviour.teams.clone(),
            actions: tags.iter().map(|own| own.keys().cloned().collect()).collect(),
            tags,
            bones: Vec::new(),
            metres: self.space.units.metres(),
            z_up: self.space.up == Up::Z,
            origin: self.origin,
            fps: self.timing.fps,
        }
    }

    /// The actions and groups that every character that a brain drives has, each with its tags.
    fn actions_of(&self, brain: usize) -> BTreeMap<String, Vec<String>> {
        let roles = self.behaviour.roles.iter().filter(|role| role.brain == Some(brain));
        let characters: BTreeSet<usize> = roles.map(|role| role.character).collect();
        let vocabularies = characters.into_iter().map(|own| self.characters[own].vocabulary());
        let shared = vocabularies.reduce(|mut shared, mut own| {
            shared.retain(|name, tags| own.remove(name).map(|more| tags.extend(more)).is_some());
            shared
        });
        shared.into_iter().flatten().map(|(name, tags)| (name, Vec::from_iter(tags))).collect()
    }
}
