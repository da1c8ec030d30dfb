//! Looks up every name in one brain.

use std::collections::BTreeSet;

use polloi_job::one_of;

use crate::tree::{
    Action, Brain, Condition, Name, Object, Output, Person, Place, Quality, Scope, Search, Side,
    Value, Which,
};
use crate::{Diagnostic, Gait, Names, Node, Program, Request};

/// As the index of an action's name, these come first and [`Program::actions`] after them.
pub(crate) const GAITS: [(&str, Gait); 3] =
    [("idle", Gait::Idle), ("walk", Gait::Walk), ("run", Gait::Run)];

/// Where a name is among others, whatever its case.
pub(super) fn position(
    name: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<usize> {
    let lowered = |text: &str| text.to_lowercase();
    let name = lowered(name);
    known.into_iter().position(|other| {
        let other = other.as_ref();
        if other.is_ascii() { other.eq_ignore_ascii_case(&name) } else { lowered(other) == name }
    })
}

pub(super) struct Resolver<'a> {
    pub program: &'a mut Program,
    names: &'a Names,
    /// The gaits, and the actions that the brain's characters have.
    playable: Vec<&'a str>,
    /// Which of the shot's brains it is.
    brain: usize,
    senses: Vec<String>,
    draws: u32,
    /// Each of the brain's variables and timers, and its place in a row.
    pub variables: Vec<(String, usize)>,
    /// The next free place in a row.
    pub memory: usize,
    /// The first that was found.
    pub fault: Option<Diagnostic>,
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a mut Program, brain: &Brain, index: usize, names: &'a Names) -> Self {
        let mut memory = program.entered() + 1;
        let place = |variable: &crate::tree::Variable| {
            let columns = program.columns.iter().map(|column| &column.name);
            let column =
                position(&variable.name.text, columns).filter(|_| variable.scope != Scope::Timer);
            memory += usize::from(column.is_none());
            (variable.name.text.clone(), column.unwrap_or(memory - 1))
        };
        let variables = brain.variables.iter().map(place).collect();
        let actions = names.actions.get(index).into_iter().flatten().map(String::as_str);
        Self {
            program,
            names,
            playable: GAITS.iter().map(|gait| gait.0).chain(actions).collect(),
            senses: brain.senses.iter().map(|sense| sense.name.text.clone()).collect(),
            brain: index,
            draws: 0,
            variables,
            memory,
            fault: None,
        }
    }

    pub fn visit(&mut self, node: Node) {
        let outcome = match node {
            Node::Condition(condition) => self.condition(condition),
            Node::Value(value) => self.value(value),
            Node::Object(object) => self.object(object),
            Node::Search(search) => self.search(search),
            Node::Output(output) => self.output(output),
            Node::Place(place) => {
                self.program.needs.front |= *place == Place::EnemyFront;
                Ok(())
            }
        };
        self.fault = self.fault.take().or(outcome.err());
    }

    fn draw(&mut self) -> u32 {
        self.draws += 1;
        self.draws
    }

    fn condition(&mut self, condition: &mut Condition) -> Result<(), Diagnostic> {
        match condition {
            Condition::Is(_, Quality::Team(name)) => find(name, "team", &self.names.teams),
            Condition::Is(_, Quality::Type(name)) => find(name, "agent type", &self.names.types),
            Condition::Is(_, Quality::State(name)) => find(name, "state", &self.program.states),
            Condition::Is(_, Quality::Playing(Some(name))) => {
                let others = self.names.actions.iter().flatten().map(String::as_str);
                let known: Vec<&str> = self.playable.iter().copied().chain(others).collect();
                self.action(name, &[], &known)
            }
            Condition::Sees(_, sense) => find(sense, "sense", &self.senses),
            Condition::Chance { draw, .. } => {
                *draw = self.draw();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn value(&mut self, value: &mut Value) -> Result<(), Diagnostic> {
        match value {
            Value::Variable(Person::Me, name) | Value::Timer(name) => self.own(name),
            Value::Variable(_, name) => {
                let columns: Vec<_> = self.program.columns.iter().map(|own| &own.name).collect();
                find(name, "variable", &columns)
            }
            Value::Left(_) => {
                self.program.needs.census = true;
                Ok(())
            }
            Value::Impact(impact) => {
                self.program.uses_dynamics = true;
                impact.bone.as_mut().map_or(Ok(()), |name| self.bone(name))
            }
            Value::Attribute(name) => find(name, "attribute", &self.names.attributes),
            Value::Random(_, draw) => {
                *draw = self.draw();
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn bone(&mut self, name: &mut Name) -> Result<(), Diagnostic> {
        let all = &self.names.bones;
        find(name, "bone", &Vec::from_iter(all.iter().map(|own| &own.name)))?;
        let named = all.iter().filter(|own| position(&name.text, [&own.name]).is_some());
        self.program.bones.push(named.map(|own| [own.character, own.joint]).collect());
        name.index = self.program.bones.len() - 1;
        Ok(())
    }

    fn own(&self, name: &mut Name) -> Result<(), Diagnostic> {
        find(name, "variable", &self.variables.iter().map(|own| &own.0).collect::<Vec<_>>())?;
        name.index = self.variables[name.index].1;
        Ok(())
    }

    fn action(&mut self, name: &mut Name, tags: &[Name], known: &[&str]) -> Result<(), Diagnostic> {
        find(name, "action", known)?;
        let word = name.text.to_lowercase();
        let had = self.names.tags.get(self.brain).and_then(|tags| tags.get(&word));
        let had = had.filter(|_| name.index >= GAITS.len()).map_or(&[][..], Vec::as_slice);
        if let Some(tag) = tags.iter().find(|tag| position(&tag.text, had).is_none()) {
            let help = match had {
                _ if name.index < GAITS.len() => {
                    "speed chooses the clips of a gait: leave it out".into()
                }
                [] => "they have no tags: give them `tags` in the character file".into(),
                _ => format!("their tags are `{}`", had.join("`, `")),
            };
            let message = format!("no clip of `{word}` has the tag `{}`", tag.text);
            return Err(Diagnostic::error(tag.span, message, help));
        }
        if name.index >= GAITS.len() {
            let tags: BTreeSet<String> = tags.iter().map(|tag| tag.text.to_lowercase()).collect();
            let (actions, request) =
                (&mut self.program.actions, Request { name: word, tags: Vec::from_iter(tags) });
            let at = actions.iter().position(|own| *own == request).unwrap_or(actions.len());
            actions.extend((at == actions.len()).then_some(request));
            name.index = GAITS.len() + at;
        }
        Ok(())
    }

    /// Only the shot knows its characters' props, so this only numbers the name.
    fn prop(&mut self, name: Option<&mut Name>) -> Result<(), Diagnostic> {
        let props = &mut self.program.props;
        props.extend(props.is_empty().then_some(None));
        let Some(name) = name else { return Ok(()) };
        let own = Some(name.text.to_lowercase());
        name.index = props.iter().position(|known| *known == own).unwrap_or(props.len());
        if name.index == u32::BITS as usize {
            let help = "drop several by a word that their names share";
            return Err(Diagnostic::error(name.span, "rules name more than 31 props", help));
        }
        props.extend((name.index == props.len()).then_some(own));
        Ok(())
    }

    fn search(&mut self, search: &mut Search) -> Result<(), Diagnostic> {
        let needs = &mut self.program.needs;
        *if search.side == Side::Anyone { &mut needs.everybody } else { &mut needs.teams } = true;
        find(&mut search.sense, "sense", &self.senses)
    }

    fn object(&mut self, object: &mut Object) -> Result<(), Diagnostic> {
        let labels = &self.names.objects[object.kind as usize];
        let objects = &mut self.program.objects[object.kind as usize];
        let what = ["spot", "shape", "bound", "road", "path"][object.kind as usize];
        match &mut object.which {
            Which::Named(name) => {
                find(name, what, &labels.iter().map(|own| &own.name).collect::<Vec<_>>())
            }
            Which::Numbered(number) => match **number {
                Value::Number(number) if objects.numbered(number).is_none() => {
                    let known: Vec<_> =
                        objects.numbers.iter().take(20).map(|own| own.0.to_string()).collect();
                    let help = match known.len() {
                        0 => format!("add a {what} to the shot"),
                        _ => format!("the shot has {}", known.join(", ")),
                    };
                    Err(Diagnostic::error(
                        object.span,
                        format!("there is no {what} numbered {number}"),
                        help,
                    ))
                }
                _ => Ok(()),
            },
            Which::Nearest(Some(tag)) | Which::Random(Some(tag)) => {
                find(
                    tag,
                    &format!("{what} tag"),
                    &labels.iter().flat_map(|own| &own.tags).collect::<Vec<_>>(),
                )?;
                let tagged =
                    (0..).zip(labels).filter(|(_, own)| position(&tag.text, &own.tags).is_some());
                tag.index = objects.groups.len();
                objects.groups.push(tagged.map(|own| own.0).collect());
                Ok(())
            }
            Which::Nearest(None) | Which::Random(None) => Ok(()),
        }
    }

    fn output(&mut self, output: &mut Output) -> Result<(), Diagnostic> {
        output.memory = self.memory;
        self.memory += output.memory_size();
        let playable = self.playable.clone();
        match &mut output.action {
            Action::Play(name, tags, _) | Action::Strike(_, _, name, tags) => {
                self.action(name, tags, &playable)
            }
            Action::Claim(kind, ..) => {
                self.program.proxies[*kind as usize] = true;
                Ok(())
            }
            Action::Dynamics(enables) => {
                self.program.uses_dynamics |= *enables;
                self.program.falling.extend(enables.then_some(self.brain));
                Ok(())
            }
            Action::Drop(name) => self.prop(name.as_mut()),
            Action::Set(name, _)
            | Action::Change(name, _)
            | Action::Add(name, _)
            | Action::StartTimer(name) => self.own(name),
            Action::Switch(states) => states
                .iter_mut()
                .try_for_each(|(name, _)| find(name, "state", &self.program.states)),
            _ => Ok(()),
        }
    }
}

impl Output {
    /// One number for a random spot that it has chosen, then three for smoothing.
    fn memory_size(&self) -> usize {
        match (&self.action, &self.smooth) {
            (_, Some(_)) => 4,
            (Action::GoTo(Place::Object(Object { which: Which::Random(_), .. }), _), _) => 1,
            (Action::ArriveBy(Place::Object(Object { which: Which::Random(_), .. }), _), _) => 1,
            _ => 0,
        }
    }
}

fn find(name: &mut Name, what: &str, known: &[impl AsRef<str>]) -> Result<(), Diagnostic> {
    name.index = position(&name.text, known).ok_or_else(|| {
        let mut known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        known.sort_unstable();
        known.dedup();
        let help = match known.len() {
            0 => format!("the shot has no {what} at all: add one"),
            _ => one_of(&name.text, &known),
        };
        Diagnostic::error(name.span, format!("there is no {what} named `{}`", name.text), help)
    })?;
    Ok(())
}
