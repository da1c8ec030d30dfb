//! The settings of what rules perceive, in metres with Y up.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use polloi_job::Result;

use super::shapes::{check_size, size_in, transform};
use super::{Keys, within_reach};
use crate::settings::{
    AttributeSettings, BoundSettings, PathSettings, RoadSettings, ShotSettings, Source,
};
use crate::{Attribute, Bound, Keyed, Label, Labels, Shot, Timing, Way};

/// The most points in the curve of a road or a path.
const MOST_POINTS: usize = 100_000;
/// The most of those times its keys, as the whole curve is checked on each.
const MOST_KEYED_POINTS: usize = 100_000_000;

/// The label of each of a kind's sections.
macro_rules! labels {
    ($settings:ident.$kind:ident) => {
        labels(
            stringify!($kind),
            $settings.$kind.iter().map(|own| (own.number, &own.tags[..], &own.source)),
        )?
    };
}

/// Checks the names of the things that a kind's sections have become.
macro_rules! distinct {
    ($things:expr, $settings:ident.$kind:ident) => {
        distinct(
            stringify!($kind),
            $things.iter().zip(&$settings.$kind).map(|(thing, own)| (&thing.name, &own.source)),
        )?
    };
}

/// What the sections of roads and paths have in common.
macro_rules! way {
    ($own:ident, $keys:ident, $name:expr, $label:expr, $widths:expr, $origin:ident) => {
        Way {
            name: $name,
            label: $label,
            curve: $keys.lists("curve", Some($own.curve.clone()).filter(|own| !own.is_empty()))?,
            width: $keys.values("width", Some($own.width))?,
            widths: $widths,
            flow_edge: $keys.values("flow_edge", Some($own.flow_edge))?,
            flow_orientation: $keys.values("flow_orientation", Some($own.flow_orientation))?,
            transform: transform(&$keys, Some($own.at), $own.rotate, $own.scale, $origin)?,
        }
    };
}

/// The fields of a [`Shot`] that only rules read.
#[derive(Default)]
pub(super) struct Perceived {
    pub labels: Labels,
    pub bounds: Vec<Bound>,
    pub roads: Vec<Way>,
    pub paths: Vec<Way>,
    pub attributes: Vec<Attribute>,
}

pub(super) fn resolve(settings: &ShotSettings, timing: Timing, origin: DVec3) -> Result<Perceived> {
    let (space, mut all) = (settings.space(), Perceived::default());
    all.labels = Labels { spots: labels!(settings.spot), shapes: labels!(settings.shape) };
    let name = |own: &Option<String>, kind: &str, before: usize| {
        own.clone().unwrap_or_else(|| format!("{kind}{}", before + 1))
    };
    for (own, label) in settings.bound.iter().zip(labels!(settings.bound)) {
        let keys = Keys::new(BoundSettings::section(), &own.source, &own.keys, space, timing)?;
        let bound = Bound {
            name: name(&own.name, "bound", all.bounds.len()),
            label,
            size: keys.values("box", own.r#box)?.map(|size| size_in(size.into(), space)),
            transform: transform(&keys, own.at, own.rotate, own.scale, origin)?,
        };
        let largest = bound.size.0.iter().fold(DVec3::ZERO, |most, key| most.max(key.1));
        check_size(&bound.name, largest, &bound.transform, &own.source)?;
        all.bounds.push(bound);
    }
    for (own, label) in settings.road.iter().zip(labels!(settings.road)) {
        let keys = Keys::new(RoadSettings::section(), &own.source, &own.keys, space, timing)?;
        let name = name(&own.name, "road", all.roads.len());
        let road = way!(own, keys, name, label, Keyed::fixed(vec![1.0]), origin);
        all.roads.push(checked(road, DVec3::new(1.0, 0.0, 1.0), &own.source)?);
    }
    for (own, label) in settings.path.iter().zip(labels!(settings.path)) {
        let keys = Keys::new(PathSettings::section(), &own.source, &own.keys, space, timing)?;
        let widths = keys.lists("widths", Some(own.widths.clone()))?;
        let widths = widths.map(|own| if own.is_empty() { vec![1.0] } else { own });
        let path = way!(own, keys, name(&own.name, "path", all.paths.len()), label, widths, origin);
        all.paths.push(checked(path, DVec3::ONE, &own.source)?);
    }
    for own in &settings.attribute {
        let keys = Keys::new(AttributeSettings::section(), &own.source, &own.keys, space, timing)?;
        let value = keys.values("value", Some(own.value))?;
        all.attributes.push(Attribute { name: own.name.clone(), value });
    }
    distinct!(all.bounds, settings.bound);
    distinct!(all.roads, settings.road);
    distinct!(all.paths, settings.path);
    distinct!(all.attributes, settings.attribute);
    Ok(all)
}

/// Refuses names that only their case tells apart, which a shot with no brains may have.
pub(super) fn check_case(settings: &ShotSettings, shot: &Shot) -> Result<()> {
    distinct!(shot.spots, settings.spot);
    distinct!(shot.shapes, settings.shape);
    distinct!(shot.agent_types, settings.agent_type);
    Ok(())
}

fn distinct<'a>(kind: &str, named: impl Iterator<Item = (&'a String, &'a Source)>) -> Result<()> {
    let mut seen = BTreeMap::new();
    for (name, source) in named {
        if let Some(other) = seen.insert(name.to_lowercase(), name) {
            let message = format!("another `[[{kind}]]` is already named `{other}`");
            let help =
                if other == name { "rename one" } else { "rename one, as rules ignore case" };
            return Err(source.of("name").error(message).help(help));
        }
    }
    Ok(())
}

fn labels<'a>(
    kind: &str,
    written: impl Iterator<Item = (Option<i32>, &'a [String], &'a Source)>,
) -> Result<Vec<Label>> {
    let mut seen = BTreeSet::new();
    let label = |((own, tags, source), index): ((Option<i32>, &[String], &Source), i32)| {
        let number = own.unwrap_or(index);
        if seen.insert(number) {
            return Ok(Label { number, tags: tags.to_vec() });
        }
        Err(source
            .of("number")
            .error(format!("another `[[{kind}]]` already has the number {number}"))
            .help(format!(
                "give each its own `number`; one with none has its place among the {kind}s, from 0"
            )))
    };
    written.zip(0..).map(label).collect()
}

fn checked(way: Way, axes: DVec3, source: &Source) -> Result<Way> {
    check_curve(&way.name, (&way.curve, &way.transform), axes, source).map(|()| way)
}

/// Checks a curve, which must have some length along the `axes` that are 1.
pub(super) fn check_curve(
    name: &str,
    (curve, transform): (&Keyed<Vec<DVec3>>, &crate::Transform),
    axes: DVec3,
    source: &Source,
) -> Result<()> {
    let place = source.of(if source.has("curve") { "curve" } else { "keys" });
    if curve.0[0].1.len() > MOST_POINTS {
        let message = format!("this `curve` has more than {MOST_POINTS} points");
        return Err(place.error(message).help("use fewer, as it runs smoothly between them"));
    }
    let crate::Transform { at, rotate, scale, .. } = transform;
    let moves = [at, rotate, scale].into_iter().flat_map(|keyed| &keyed.0).map(|key| key.0);
    let mut times = Vec::from_iter(curve.0.iter().map(|key| key.0).chain(moves));
    times.sort_by(f64::total_cmp);
    times.dedup();
    if times.len() * curve.0[0].1.len() > MOST_KEYED_POINTS {
        let limit = format!("the limit of {MOST_KEYED_POINTS}");
        let error = place.error(format!("the points of `{name}` times its keys pass {limit}"));
        return Err(error.help("use fewer of either"));
    }
    let mut has_length = false;
    for time in times {
        let points = transform.points(curve, time);
        points.iter().try_for_each(|&point| within_reach(point, place))?;
        has_length |= points.iter().any(|&point| ((point - points[0]) * axes).length() > 1e-3);
    }
    if has_length {
        return Ok(());
    }
    let seen = if axes.y == 0.0 { ", seen from above" } else { "" };
    let error = place.error(format!("the `curve` of `{name}` has no length{seen}"));
    Err(error.help("give it two or more points that are apart, and a `scale` that is not 0"))
}
