//! What a shader can know of an agent: its number, colours, variants and variables.

use std::ops::RangeInclusive;

use polloi_crowd::BLOCK;
use polloi_io::writing::{identifiers, push_text};
use polloi_job::{Job, Output, Result};
use polloi_motion::Look;
use rayon::prelude::*;

use crate::Export;
use crate::layer::{Layer, emit, quoted};

/// Frames of a variable that are read at once.
const FRAMES: i32 = 96;

/// Whether each of the shot's variables changes, for anybody, in the exported frames.
pub struct Variables(Vec<bool>);

pub struct Primvars<'a> {
    export: &'a Export<'a>,
    changes: Vec<bool>,
    /// As identifiers. Materials and choices are by character.
    variables: Vec<String>,
    materials: Vec<Vec<String>>,
    choices: Vec<Vec<String>>,
}

/// Whether a primvar is one agent's constant, or an instancer's array.
#[derive(Clone, Copy)]
pub struct Rate<'a> {
    pub indent: &'a str,
    pub is_instanced: bool,
}

impl Rate<'_> {
    pub fn write<T>(
        self,
        layer: &mut Layer,
        kind: &str,
        name: &str,
        mut values: impl Iterator<Item = T>,
        write: impl Fn(&mut Layer, T),
    ) {
        let indent = self.indent;
        if self.is_instanced {
            let declaration = format!("{indent}{kind}[] primvars:{name}");
            layer.array(&declaration, values, write, " (interpolation = \"vertex\")");
        } else if let Some(value) = values.next() {
            layer.text.extend([indent, kind, " primvars:", name, " = "]);
            write(layer, value);
            layer.text.push('\n');
        }
    }
}

fn windows(export: &Export) -> impl Iterator<Item = RangeInclusive<i32>> {
    let [first, last] = export.frames;
    (first..=last).step_by(FRAMES as usize).map(move |from| from..=last.min(from + FRAMES))
}

/// The same number has the same bits.
fn bits(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

fn float(layer: &mut Layer, bits: u32) {
    match f32::from_bits(bits) {
        value if value.is_nan() => layer.text.push_str("nan"),
        value => push_text(&mut layer.text, format_args!("{value}")),
    }
}

impl Variables {
    /// This reads them all, so that a damaged cache shows here and nowhere later.
    pub fn of(export: &Export, job: &Job) -> Result<Self> {
        let all = Vec::from_iter(0..export.shot.behaviour.variables.len());
        let block = |agents: &[usize]| {
            let mut changes = vec![false; all.len()];
            for frames in windows(export).filter(|_| export.bake.bodies && !all.is_empty()) {
                let readings = export.crowd.readings(agents, frames.clone(), &all)?;
                let step = |frame: &i32| export.shot.timing.step_at((*frame).into());
                let mut frames = Vec::from_iter(frames);
                frames.dedup_by_key(|frame| step(frame));
                for (place, pair) in
                    (0..agents.len()).flat_map(|at| frames.windows(2).map(move |own| (at, own)))
                {
                    let [from, to] =
                        [0, 1].map(|at| readings.variables(place, pair[at].into()).map(bits));
                    changes
                        .iter_mut()
                        .zip(from.zip(to))
                        .for_each(|(own, (from, to))| *own |= from != to);
                }
            }
            Ok(changes)
        };
        let agents = export.bake.selection.agents.par_chunks(BLOCK);
        let blocks = job.run(|| agents.map(block).collect::<Result<Vec<_>>>())?;
        Ok(Self(all.iter().map(|&at| blocks.iter().any(|own| own[at])).collect()))
    }

    /// Says which instancers go without.
    pub fn note(&self, export: &Export, job: &mut Job) {
        let names = export.shot.behaviour.variables.iter().enumerate();
        let left_out = names.filter(|own| self.0[own.0] && !export.variables.contains(&own.0));
        let names = Vec::from_iter(left_out.map(|own| own.1.as_str())).join(", ");
        if !names.is_empty() {
            job.note(&format!(
                "far agents get the variables that change only from `--variables`: {names}"
            ));
        }
    }
}

impl<'a> Primvars<'a> {
    pub fn new(export: &'a Export, Variables(changes): Variables) -> Self {
        let wardrobes = || export.shot.characters.iter().map(|own| &own.wardrobe);
        Self {
            export,
            changes,
            variables: identifiers(export.shot.behaviour.variables.iter().map(String::as_str)),
            materials: wardrobes()
                .map(|all| identifiers(all.materials.iter().map(|own| &*own.name)))
                .collect(),
            choices: wardrobes()
                .map(|all| identifiers(all.choices.iter().map(|own| &*own.name)))
                .collect(),
        }
    }

    pub fn material(&self, character: usize, material: usize) -> &str {
        &self.materials[character][material]
    }

    /// The names that a character's whole numbers stand for.
    pub fn legend(&self, layer: &mut Layer, character: usize) {
        let (shot, wardrobe) = (self.export.shot, &self.export.shot.characters[character].wardrobe);
        let mut names = |key: String, all: Vec<&String>| {
            let text = |layer: &mut Layer, name: &String| layer.text += &quoted(name);
            layer.array(&format!("\t\t\tcustom string[] {key}"), all, text, "");
        };
        names("team".into(), shot.behaviour.teams.iter().collect());
        for (choice, name) in wardrobe.choices.iter().zip(&self.choices[character]) {
            names(format!("variant_{name}"), choice.options.iter().map(|own| &own.name).collect());
        }
        for (material, name) in wardrobe.materials.iter().zip(&self.materials[character]) {
            if material.textures.len() > 1 {
                let textures = material.textures.iter().map(|own| &wardrobe.textures[own.0].name);
                names(format!("texture_{name}"), textures.collect());
            }
        }
    }

    /// All of one agent's, with the colours of the materials that it has `used`.
    pub fn of_agent(&self, layer: &mut Layer, indent: &str, agent: usize, used: &[usize]) {
        let rate = Rate { indent, is_instanced: false };
        self.of_looks(layer, rate, &[agent], &[self.export.shot.look(agent)], used);
        for variable in (0..self.changes.len()).filter(|&own| self.changes[own]) {
            let mut keys = Vec::new();
            let read = self.series(&[agent], variable, |frame, values| {
                keys.push((frame, values[0]));
                Ok(())
            });
            if read.is_ok() {
                let declaration =
                    format!("{indent}float primvars:variable_{}", self.variables[variable]);
                layer.samples(&declaration, &keys, |layer, &own| float(layer, own));
            }
        }
    }

    /// Those that never change, of agents who have one character.
    pub fn of_looks(
        &self,
        layer: &mut Layer,
        rate: Rate,
        agents: &[usize],
        looks: &[Look],
        used: &[usize],
    ) {
        let (shot, first) = (self.export.shot, self.export.frames[0]);
        let character = shot.character_of(agents[0]);
        rate.write(layer, "int", "agent", agents.iter().copied(), Layer::whole);
        if !shot.behaviour.teams.is_empty() {
            let teams =
                agents.iter().map(|&agent| shot.behaviour.role_of(agent).and_then(|own| own.team));
            let teams = teams.map(|team| team.map_or(-1.0, |own| own as f64));
            rate.write(layer, "int", "team", teams, |layer, own| layer.number(own, 0));
        }
        for (choice, name) in self.choices[character].iter().enumerate() {
            let options = looks.iter().map(|look| look.options[choice]);
            rate.write(layer, "int", &format!("variant_{name}"), options, Layer::whole);
        }
        for &material in used {
            let (name, colors) =
                (self.material(character, material), looks.iter().map(|own| own.colors[material]));
            let color =
                |layer: &mut Layer, own: glam::Vec3| layer.terse(&own.as_dvec3().to_array(), 4);
            rate.write(layer, "color3f", &format!("color_{name}"), colors, color);
            if let all @ [_, _, ..] =
                &shot.characters[character].wardrobe.materials[material].textures[..]
            {
                let place =
                    |look: &Look| all.iter().position(|own| Some(own.0) == look.textures[material]);
                let places = looks.iter().map(|look| place(look).unwrap_or(0));
                rate.write(layer, "int", &format!("texture_{name}"), places, Layer::whole);
            }
        }
        for variable in (0..self.changes.len()).filter(|&own| !self.changes[own]) {
            let Ok(readings) = self.export.crowd.readings(agents, first..=first, &[variable])
            else {
                continue;
            };
            let values = (0..agents.len())
                .flat_map(|place| readings.variables(place, first.into()))
                .map(bits);
            rate.write(
                layer,
                "float",
                &format!("variable_{}", self.variables[variable]),
                values,
                float,
            );
        }
    }

    /// An instancer's samples of the variables that change and were asked for.
    pub fn animate(&self, output: &mut Output, agents: &[usize]) -> Result<()> {
        for &variable in self.export.variables.iter().filter(|&&own| self.changes[own]) {
            let (mut layer, name) = (Layer::new(self.export.shot), &self.variables[variable]);
            emit!(layer, "\t\tfloat[] primvars:variable_{name} (interpolation = \"vertex\")");
            emit!(layer, "\t\tfloat[] primvars:variable_{name}.timeSamples = {{");
            self.series(agents, variable, |frame, values| {
                push_text(&mut layer.text, format_args!("\t\t\t{frame}:"));
                layer.list(values.iter().copied(), float);
                output.append(std::mem::take(&mut layer.text) + ",\n")
            })?;
            output.append("\t\t}\n")?;
        }
        Ok(())
    }

    /// Gives a variable on the first frame, and on both sides of each change, since USD interpolates.
    fn series(
        &self,
        agents: &[usize],
        variable: usize,
        mut key: impl FnMut(i32, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let (mut before, mut keyed) = (Vec::new(), None);
        for frames in windows(self.export) {
            let readings = self.export.crowd.readings(agents, frames.clone(), &[variable])?;
            for frame in frames {
                let values =
                    (0..agents.len()).flat_map(|place| readings.variables(place, frame.into()));
                let values = Vec::from_iter(values.map(bits));
                if values != before {
                    if keyed.replace(frame).is_some_and(|own| own < frame - 1) {
                        key(frame - 1, &before)?;
                    }
                    key(frame, &values)?;
                    before = values;
                }
            }
        }
        Ok(())
    }
}
