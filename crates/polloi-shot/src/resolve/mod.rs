//! From checked settings to a [`Shot`]: files are read, names looked up, and agents placed.

mod assets;
mod brains;
mod cast;
mod casting;
mod characters;
mod curve;
mod dynamics;
mod flocks;
mod formation;
mod framing;
mod ground;
mod group;
mod keys;
mod layout;
mod manners;
mod masters;
mod moulds;
mod navigation;
mod parties;
mod perceived;
mod percentage;
mod placement;
mod region;
mod replay;
mod scatter;
mod scattered;
mod script;
mod shapes;
mod stage;
mod starts;
mod traffic;
mod variables;

pub use assets::{Assets, CastTable, Faces, Picture, Row, Table};
use glam::DVec3;
use polloi_job::{Place, Result, one_of};

use crate::settings::{CameraSettings, Movement, ShotSettings, Source, SpotSettings};
use crate::{AgentType, Camera, FISH, Shot, Space, Spot, Timing};
use characters::Characters;
pub use characters::built_in_mannequin;
pub use ground::resolve_ground;
use keys::Keys;
use perceived::Perceived;
pub use replay::Approved;
use replay::Kept;
pub use scatter::Occupancy;
pub use stage::Stage;

/// The most steps in a shot: over a day at the usual step.
const MOST_STEPS: usize = 1_000_000;
/// How far anything that agents touch may be from the shot's origin, in metres.
pub const WORLD_RADIUS: f64 = 50_000.0;

/// Makes a shot. Warnings go to `assets`.
pub fn resolve(settings: &ShotSettings, assets: &mut dyn Assets) -> Result<Shot> {
    let timing = resolve_timing(settings)?;
    let kept = &Kept::read(settings, timing, assets)?;
    let (settings, mut traffic) = traffic::resolve(settings, timing, kept)?;
    let settings = &*settings;
    let layouts = layout::read(settings, assets)?;
    let anchor = layout::anchor(settings, &layouts);
    let (anchor, origin) = (
        Some(anchor).filter(|_| !layouts.is_empty()),
        kept.approved.as_ref().map(|own| own.shot.origin),
    );
    let (origin, ground) = ground::resolve(settings, anchor, origin, assets)?;
    let (agent_types, characters) = agent_types(settings, assets)?;

    let spots = spots(settings, timing, origin)?;
    let shapes = shapes::resolve(settings, timing, origin, assets)?;
    let stage = Stage::of(settings, origin, &ground)?;
    let terrain = stage.seen_from(origin);
    let perceived = perceived::resolve(settings, timing, origin)?;
    let flocks = flocks::resolve(settings, &perceived)?;
    let set = placement::Set {
        settings,
        timing,
        origin,
        terrain,
        spots: &spots,
        shapes: &shapes,
        perceived: &perceived,
        kept,
    };
    let mut navigation = navigation::resolve(settings, origin, terrain, assets)?;
    let (placements, agents, parties) =
        set.place(&layouts, (&mut traffic, &mut navigation.headed), assets)?;
    let Perceived { labels, bounds, roads, paths, attributes } = perceived;
    let camera = match &settings.camera {
        Some(own) => resolve_camera(own, settings.space(), timing, origin)?,
        None => framing::camera((&agents, &ground), &spots, roads.iter().chain(&paths), timing),
    };
    let (seed, space) = (settings.seed, settings.space());
    let mut shot = Shot {
        timing,
        seed,
        space,
        origin,
        ground,
        characters: Vec::new(),
        agent_types,
        placements,
        agents,
        spots,
        shapes,
        camera,
        behaviour: Default::default(),
        script: script::resolve(settings, assets)?,
        bounds,
        roads,
        paths,
        attributes,
        labels,
        cast: Vec::new(),
        retouches: Vec::new(),
        moulds: Vec::new(),
        has_cuts: false,
        manners: manners::manners(settings)?,
        fields: manners::fields(settings, timing, origin, assets)?,
        flocks,
        navigation,
        traffic,
        parties,
        dynamics: Default::default(),
        replay: None,
        partial: None,
    };
    shot.dynamics = dynamics::resolve(settings, &shot)?;
    parties::appoint(&settings.placement, &mut shot)?;
    casting::resolve(settings, &mut shot, characters, assets)?;
    dynamics::check_use(settings, &shot, assets)?;
    flocks::check_characters(settings, &shot)?;
    characters::check_tints(settings, &shot, assets);
    if let Some(file) = &settings.cast {
        let table = assets.cast(file).map_err(|error| error.at(settings.source.of("cast")))?;
        shot.cast = cast::resolve(&table, &shot, assets)?;
    }
    kept.restore(&mut shot);
    shot.partial = percentage::resolve(&shot, settings.percentage);
    kept.check(settings, &mut shot, assets)?;
    Ok(shot)
}

/// Checks when a shot happens.
pub fn resolve_timing(settings: &ShotSettings) -> Result<Timing> {
    let ShotSettings { fps, step, frames: [first, last], .. } = *settings;
    let place = settings.source.of("frames");
    if last < first {
        return Err(place
            .error(format!("`frames` ends at {last}, before it starts at {first}"))
            .help("put the first frame first"));
    }
    let timing =
        Timing { fps, first, last, step, preroll: (settings.preroll / step).round() as u32 };
    if timing.steps() > MOST_STEPS {
        let message =
            format!("`frames` needs {} steps, and the most is {MOST_STEPS}", timing.steps());
        return Err(place.error(message).help("shorten the shot, or lengthen `step`"));
    }
    Ok(timing)
}

fn agent_types(
    settings: &ShotSettings,
    assets: &mut dyn Assets,
) -> Result<(Vec<AgentType>, Characters)> {
    distinct(
        "agent type",
        settings.agent_type.iter().map(|kind| (kind.name.as_str(), &kind.source)),
    )?;
    let (mut types, mut characters) = (Vec::new(), Characters::default());
    for kind in &settings.agent_type {
        let usual = if kind.movement == Movement::Flock { FISH } else { "" };
        let file = kind.character.as_deref().unwrap_or(usual);
        let character = characters.read(file, &kind.source, assets)?;
        types.push(AgentType {
            name: kind.name.clone(),
            character,
            size: [kind.size.0 as f32, kind.size.1 as f32],
        });
    }
    Ok((types, characters))
}

fn spots(settings: &ShotSettings, timing: Timing, origin: DVec3) -> Result<Vec<Spot>> {
    distinct("spot", settings.spot.iter().map(|spot| (spot.name.as_str(), &spot.source)))?;
    settings.spot.iter().map(|own| spot(own, settings, timing, origin)).collect()
}

fn spot(own: &SpotSettings, shot: &ShotSettings, timing: Timing, origin: DVec3) -> Result<Spot> {
    let keys = Keys::new(SpotSettings::section(), &own.source, &own.keys, shot.space(), timing)?;
    let mut at = keys.points("at", own.at, origin)?;
    for (_, point) in &mut at.0 {
        *point = over_the_world(*point, own.source.of("at"))?;
    }
    Ok(Spot {
        name: own.name.clone(),
        at,
        radius: keys.values("radius", Some(own.radius))?,
        remove: own.remove,
    })
}

/// Makes a camera whose keys were written in `space`, for a shot with this timing and origin.
pub fn resolve_camera(
    own: &CameraSettings,
    space: Space,
    timing: Timing,
    origin: DVec3,
) -> Result<Camera> {
    let keys = Keys::new(CameraSettings::section(), &own.source, &own.keys, space, timing)?;
    let (at, look_at) =
        (keys.points("at", own.at, origin)?, keys.points("look_at", own.look_at, origin)?);
    if at.0.iter().any(|&(time, point)| point.distance(look_at.at(time)) < 1e-6) {
        return Err(own
            .source
            .of("look_at")
            .error("the camera's `look_at` is where it is `at`")
            .help("move one of them"));
    }
    Ok(Camera {
        at,
        look_at,
        roll: keys.values("roll", Some(own.roll))?,
        focal_length: keys.values("focal_length", Some(own.focal_length))?,
        resolution: own.resolution.map(|pixels| pixels as u32),
    })
}

fn distinct<'a>(what: &str, named: impl Iterator<Item = (&'a str, &'a Source)>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for (name, source) in named {
        if !seen.insert(name) {
            return Err(source
                .of("name")
                .error(format!("there is already a {what} named `{name}`"))
                .help("rename one"));
        }
    }
    Ok(())
}

/// The index of a name among those of a section.
fn look_up(name: &str, known: &[&str], section: &str, place: &Place) -> Result<usize> {
    known.iter().position(|&other| other == name).ok_or_else(|| {
        let help = if known.is_empty() {
            format!("add one with `name = {name:?}`")
        } else {
            one_of(name, known)
        };
        place.error(format!("there is no `{section}` named `{name}`")).help(help)
    })
}

/// Checks a point that is to be dropped to the ground. Its height only chooses a storey, so one
/// that is out of reach is brought within it.
fn over_the_world(point: DVec3, place: &Place) -> Result<DVec3> {
    within_reach(point.with_y(0.0), place)?;
    Ok(point.with_y(point.y.clamp(-WORLD_RADIUS, WORLD_RADIUS)))
}

/// Refuses a point, from the origin, that is too far out to keep its precision.
fn within_reach(point: DVec3, place: &Place) -> Result<()> {
    if point.abs().max_element() <= WORLD_RADIUS {
        return Ok(());
    }
    let message = format!(
        "this is {:.0} km from the first placement, and the most is 50",
        point.length() / 1e3
    );
    Err(place.error(message).help("check the shot's `units`"))
}
