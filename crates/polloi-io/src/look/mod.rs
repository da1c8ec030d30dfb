//! A look: a lighter's USD materials, and which of the characters' materials each takes the place of.

mod outline;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use polloi_job::{Error, Place, Result, one_of};
use polloi_shot::Shot;
use polloi_shot::settings::{Data, Value, check_format};

use crate::model::parts::is_remote;
use crate::paths::{beside, find};
use crate::writing::identifiers;
use crate::{file, settings, udim};
use outline::Outline;

/// The version of a `.toml` look.
const FORMAT: f64 = 1.0;

/// A look file, checked against a shot.
#[derive(Clone, Debug, PartialEq)]
pub struct Rebinding {
    /// The USD file that has the materials.
    pub library: PathBuf,
    /// A prim's path in it, by character and material.
    pub prims: BTreeMap<(usize, usize), String>,
}

/// Each texture of a shot's characters that could not be found when they were read.
fn missing_textures(shot: &Shot) -> Vec<Error> {
    let mut errors = Vec::new();
    for wardrobe in shot.characters.iter().map(|own| &own.wardrobe) {
        let is_on = |material: usize| {
            wardrobe
                .pieces
                .iter()
                .any(|piece| piece.levels[0].materials.contains(&(material as u16)))
        };
        for (_, material) in wardrobe.materials.iter().enumerate().filter(|own| is_on(own.0)) {
            let textures = material.textures.iter().map(|own| &wardrobe.textures[own.0]);
            errors.extend(textures.filter(|own| own.bytes.is_empty()).map(|texture| {
                Error::new(format!("the texture `{}` of the material `{}` was not found", texture.name, material.name))
                    .help("put it beside the model, and give the character with `--character` or simulate again")
            }));
        }
    }
    errors
}

/// Fails unless every texture of the shot, and any look with all that it names, can be found.
pub fn check(shot: &Shot, look: Option<&Path>) -> Result<()> {
    let errors =
        missing_textures(shot).into_iter().chain(look.and_then(|own| read(own, shot).err()));
    errors.reduce(Error::and).map_or(Ok(()), Err)
}

/// Reads a USD text file, whose materials are bound by name, or a table into any USD file.
pub fn read(path: &Path, shot: &Shot) -> Result<Rebinding> {
    let is_table = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("toml"));
    let table = is_table.then(|| settings::read(path)).transpose()?;
    let library = table.as_ref().map_or(Ok(path.into()), |table| library_of(path, table))?;
    let mut survey = Survey::default();
    survey.visit(&library, true)?;
    let materials =
        Vec::from_iter(survey.prims.iter().filter(|own| own.1 == "Material").map(|own| &*own.0));
    let (mut prims, mut errors) = (BTreeMap::new(), std::mem::take(&mut survey.missing));
    if let Some(entries) = table.as_ref().and_then(|table| table.get("materials")) {
        bind(entries, shot, None, &survey, &mut prims)?;
    }
    for (key, name) in all_materials(shot) {
        let bare = identifiers([name.rsplit(':').next().unwrap_or(name)]).remove(0);
        let names = [identifiers([name]).remove(0), bare, name.to_owned()];
        let is_named = |path: &&&str| names.iter().any(|own| path.rsplit('/').next() == Some(own));
        match Vec::from_iter(materials.iter().filter(is_named))[..] {
            [only] => drop(prims.entry(key).or_insert_with(|| only.to_string())),
            [one, other, ..] if !prims.contains_key(&key) => {
                let error =
                    Place::file(&library).error(format!("`{name}` could be {one} or {other}"));
                errors.push(error.help("choose in a `.toml` look, under `[materials]`"));
            }
            _ => {}
        }
    }
    if prims.is_empty() && errors.is_empty() {
        let names = BTreeSet::from_iter(all_materials(shot).map(|own| own.1));
        let cause =
            if survey.has_binary { ", since binary USD is not searched by name" } else { "" };
        errors.push(
            Place::file(path)
                .error(format!("this look has none of the characters' materials{cause}"))
                .help(format!(
                    "name its materials after `{}`, or list them in a `.toml` look",
                    Vec::from_iter(names).join("`, `")
                )),
        );
    }
    errors.into_iter().reduce(Error::and).map_or(Ok(Rebinding { library, prims }), Err)
}

/// Each material's character and index, and its name.
fn all_materials(shot: &Shot) -> impl Iterator<Item = ((usize, usize), &str)> {
    shot.characters.iter().enumerate().flat_map(|(character, own)| {
        let materials = own.wardrobe.materials.iter().enumerate();
        materials.map(move |(index, own)| ((character, index), own.name.as_str()))
    })
}

fn entries<'a>(table: &'a Value, name: &str) -> Result<&'a [(String, Value)]> {
    match &table.data {
        Data::Table(entries) => Ok(entries),
        _ => Err(table
            .place
            .error(format!("`{name}` is not a table"))
            .help("write `[materials]`, and then lines such as `Shirt = \"/Looks/Wool\"`")),
    }
}

fn library_of(path: &Path, table: &Value) -> Result<PathBuf> {
    const KEYS: [&str; 3] = ["format", "library", "materials"];
    check_format(table, FORMAT)?;
    if let Some(own) = table.get("format").filter(|own| !matches!(own.data, Data::Number(FORMAT))) {
        return Err(own
            .place
            .error("this is not the number of a format")
            .help("write `format = 1`"));
    }
    if let Some((key, value)) = entries(table, "look")?.iter().find(|own| !KEYS.contains(&&*own.0))
    {
        return Err(value.place.error(format!("a look has no `{key}`")).help(one_of(key, &KEYS)));
    }
    match table.get("library").map(|own| &own.data) {
        Some(Data::Text(name)) => Ok(find(path, name)),
        _ => Err(Place::file(path)
            .error("this look names no USD file")
            .help("start it with `library = \"materials.usd\"`")),
    }
}

/// Reads `[materials]`, or the table under it for one agent type's `character`.
fn bind(
    table: &Value,
    shot: &Shot,
    character: Option<usize>,
    survey: &Survey,
    prims: &mut BTreeMap<(usize, usize), String>,
) -> Result<()> {
    let own =
        Vec::from_iter(all_materials(shot).filter(|own| character.is_none_or(|at| at == own.0.0)));
    for (name, value) in entries(table, "materials")? {
        let unknown = |what: &str, known: Vec<&str>| {
            value.place.error(format!("there is no {what} `{name}`")).help(one_of(name, &known))
        };
        match &value.data {
            Data::Text(prim) => {
                if own.iter().all(|own| own.1 != name) {
                    return Err(unknown("material", own.iter().map(|own| own.1).collect()));
                }
                survey.check(prim).map_err(|error| error.at(&value.place))?;
                // An agent type's own table wins, wherever it is in the file.
                let keys = own.iter().filter(|own| own.1 == name).map(|own| own.0);
                for key in Vec::from_iter(
                    keys.filter(|key| character.is_some() || !prims.contains_key(key)),
                ) {
                    prims.insert(key, prim.clone());
                }
            }
            Data::Table(_) if character.is_none() => {
                let types = shot.agent_types.iter();
                let kind = types.clone().find(|own| own.name == *name);
                let kind = kind
                    .ok_or_else(|| unknown("agent type", types.map(|own| &*own.name).collect()))?;
                bind(value, shot, Some(kind.character), survey, prims)?;
            }
            _ => {
                let error = value.place.error(format!("`{name}` is not given a prim"));
                return Err(error.help("give its path in quotes, such as \"/Looks/Wool\""));
            }
        }
    }
    Ok(())
}

/// A library, and the text layers that it names.
#[derive(Default)]
struct Survey {
    prims: BTreeSet<(String, String)>,
    /// Whether it has layers that are not text, and so prims that are not listed.
    has_binary: bool,
    /// Whether it names any other layer, which may add to its prims.
    is_composed: bool,
    missing: Vec<Error>,
    seen: BTreeSet<PathBuf>,
}

impl Survey {
    /// `is_own` is whether the layer's prims are at the library's paths.
    fn visit(&mut self, path: &Path, is_own: bool) -> Result<()> {
        let (bytes, file) = (file::read_plain(path)?, Place::file(path));
        if bytes.starts_with(b"PXR-USDC") || bytes.starts_with(b"PK") {
            self.has_binary |= is_own;
            return Ok(());
        }
        if !bytes.starts_with(b"#usda") {
            let help = "USD text is UTF-8 with no byte order mark, and starts with `#usda 1.0`";
            return Err(file.error("this is not a USD file").help(help));
        }
        if !self.seen.insert(path.canonicalize().unwrap_or(path.into())) {
            return Ok(());
        }
        let outline = Outline::of(&String::from_utf8_lossy(&bytes), &file)?;
        self.prims.extend(outline.prims.into_iter().filter(|_| is_own));
        for asset in outline.assets {
            let name = asset.path.split('[').next().unwrap_or_default();
            let suffix = name.rsplit('.').next().unwrap_or_default().to_lowercase();
            let is_layer = suffix.starts_with("usd");
            self.is_composed |= (is_layer && !asset.is_sublayer) || suffix == "mtlx";
            // Only the studio's resolver, or its renderer, knows where these are.
            let has_token =
                name.contains(['$', '`']) || (name.contains('<') && udim::token(name).is_none());
            if name.is_empty()
                || has_token
                || is_remote(name)
                || name.find(':') > Some(1)
                || suffix == "mdl"
            {
                self.is_composed |= is_layer;
                continue;
            }
            let own = beside(path, name);
            if !udim::exists(&own) {
                let error = asset.place.error(format!("cannot find `{name}`"));
                self.missing.push(error.help(format!("it was looked for at {}", own.display())));
            } else if is_layer {
                self.visit(&own, is_own && asset.is_sublayer)?;
            }
        }
        Ok(())
    }

    /// Fails if a path is none, or is known not to be a material's.
    fn check(&self, prim: &str) -> Result<()> {
        let is_name = |name: &str| {
            name.starts_with(|first: char| !first.is_numeric())
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        };
        if !prim.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_name)) {
            return Err(Error::new(format!("`{prim}` is not the path of a prim"))
                .help("write one such as \"/Looks/Wool\""));
        }
        let known =
            Vec::from_iter(self.prims.iter().filter(|own| own.1 == "Material").map(|own| &*own.0));
        let may_bring =
            |own: &(String, String)| self.is_composed && Path::new(prim).starts_with(&own.0);
        if self.has_binary || known.contains(&prim) || self.prims.iter().any(may_bring) {
            return Ok(());
        }
        Err(Error::new(format!("the library has no material {prim}")).help(one_of(prim, &known)))
    }
}
