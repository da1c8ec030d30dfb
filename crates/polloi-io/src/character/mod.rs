//! The character file, and the rig and captures that it names.

mod attachments;
mod body;
mod clips;
mod entries;
mod playing;
mod variety;

use std::path::Path;

use glam::DVec3;
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::capture::{ActionFindings, Fault, Findings};
use polloi_motion::rigging::{self, RigFindings, RigOverrides, Rigged};
use polloi_motion::{Character, mannequin};
use polloi_shot::Space;
use polloi_shot::settings::{CharacterSettings, Data, RiderSettings, Value};

use self::clips::Gathering;
use crate::{model, paths, settings};

/// What was found in a character's files. Each list matches the start of the character's own.
#[derive(Default)]
pub struct Found {
    /// For its rig, unless it is the mannequin.
    pub rig: Option<RigFindings>,
    /// For its idles, walks and runs.
    pub clips: Vec<Findings>,
    /// For its actions.
    pub actions: Vec<ActionFindings>,
    /// The joint that carries its rider.
    pub saddle: Option<usize>,
}

/// Whether a TOML file's settings are a character's, and not a shot's.
pub fn is_character(table: &Value) -> bool {
    let section = CharacterSettings::section();
    let mut own = section.settings.iter().map(|setting| setting.name);
    let shot = polloi_shot::settings::ShotSettings::section();
    own.any(|name| {
        settings::has(table, name) && shot.settings.iter().all(|other| other.name != name)
    })
}

/// Reads a character, with what was found in its rig and each of its captures. A rig's own file
/// stands for a character file that names it, and all its takes.
pub fn read(path: &Path, job: &mut Job) -> Result<(Character, Found)> {
    let own = settings_of(path)?;
    let (mut character, mut found) = alone(path, &own, job)?;
    if let Some(rider) = &own.rider {
        found.saddle = Some(seat(path, rider, &mut character, job)?);
        polloi_motion::database::describe(&mut character, &[]);
    }
    character.physique = own.body.as_ref().map(|own| body::fit(own, &character)).transpose()?;
    playing::check_reactions(&own, &character)?;
    // Numbers that are each finite can overflow together, and no cache with the result would open.
    if !character.is_sound() {
        let error = Place::file(path).error("this character has numbers too large or small to use");
        return Err(error.help("check the scales and offsets of its rig, props and clips"));
    }
    Ok((character, found))
}

fn is_model(path: &Path) -> bool {
    let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    model::SUFFIXES.contains(&suffix.as_str())
}

fn settings_of(path: &Path) -> Result<CharacterSettings> {
    let table = if is_model(path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let rig = Value { data: Data::Text(name), place: Place::file(path) };
        Value { data: Data::Table(vec![("rig".into(), rig)]), place: Place::file(path) }
    } else {
        settings::read(path)?
    };
    CharacterSettings::from_table(&table, Space::default())
}

fn blame(fault: Fault, file: &Path, place: &Place) -> Error {
    place.error(format!("in {}, {}", file.display(), fault.message)).help(fault.help)
}

/// The character without any rider.
fn alone(path: &Path, own: &CharacterSettings, job: &mut Job) -> Result<(Character, Found)> {
    let (mut character, found) = uniform(path, own, job)?;
    let map = found.rig.as_ref().map_or(&[][..], |rig| &rig.joints);
    attachments::attach(path, own, (&mut character, map), job)?;
    variety::apply(path, own, &mut character, job)?;
    Ok((character, found))
}

/// The character as its rig has it, with its clips.
fn uniform(path: &Path, own: &CharacterSettings, job: &mut Job) -> Result<(Character, Found)> {
    let Some(rig) = &own.rig else {
        let keys = ["units", "up", "facing", "height", "biped", "joints", "rolls"];
        if let Some(key) = keys.into_iter().find(|key| own.source.has(key)) {
            let error =
                own.source.of(key).error(format!("`{key}` is about a rig, and there is none"));
            return Err(error.help("name one with `rig`, or move this under its `[[clip]]`"));
        }
        return Gathering::new(Rigged::mannequin(), None).all(path, own, false, job);
    };
    let (file, place) = (paths::find(path, rig), own.source.of("rig"));
    let placed = |error: Error| if is_model(path) { error } else { error.at(place) };
    let model = model::read(&file, job).map_err(placed)?;
    let overrides = RigOverrides {
        is_biped: own.biped,
        metres_a_unit: own.units.map(|units| units.0 as f32),
        up: own.up.map(|axis| axis.way()),
        facing: own.facing.map(|axis| axis.way()),
        height: own.height.map(|height| height as f32),
        joints: own.joints.clone().unwrap_or_default().0,
        rolls: own.rolls,
    };
    let (rigged, warnings) =
        Rigged::new(&model, &overrides).map_err(|fault| blame(fault, &file, place))?;
    for warning in warnings {
        job.warn(&place.error(format!("in {}, {warning}", file.display())));
    }
    let has_clips = own.clips.is_some() || !own.clip.is_empty();
    let plays_its_takes = is_model(path) || (rigged.character.is_creature() && !has_clips);
    Gathering::new(rigged, Some((file, model))).all(path, own, plays_its_takes && !own.rolls, job)
}

/// Gives the joint that carries the rider.
fn seat(path: &Path, own: &RiderSettings, mount: &mut Character, job: &mut Job) -> Result<usize> {
    let rider = match &own.character {
        None => mannequin::character(),
        Some(name) => {
            let (file, place) = (paths::find(path, name), own.source.of("character"));
            let settings = settings_of(&file).map_err(|error| error.at(place))?;
            if settings.rider.is_some() {
                return Err(place.error("this rider has a rider of its own").help("name a biped"));
            }
            if settings.body.is_some() {
                let unused = settings.source.of("body").error("a rider's own `[body]` is not used");
                job.warn(&unused.help("its parts are `rider_head` and so on in the mount's"));
            }
            alone(&file, &settings, job).map_err(|error| error.at(place))?.0
        }
    };
    let offset = DVec3::from(own.offset.unwrap_or_default()).as_vec3();
    rigging::seat(mount, rider, own.joint.as_deref(), offset)
        .map_err(|fault| own.source.of("joint").error(fault.message).help(fault.help))
}
