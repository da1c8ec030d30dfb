//! The settings of finding a way: limits, regions, routes, and what each agent type prefers.

use glam::{DVec3, Vec3, Vec3Swizzles};
use polloi_job::{Result, one_of};
use polloi_nav::{Limits, smooth, triangulate};

use super::stage::Terrain;
use super::{Assets, distinct, over_the_world};
use crate::settings::{AgentTypeSettings, PlacementSettings, RegionSettings, ShotSettings};
use crate::{Navigation, Preferences, Region};

/// The most points in a route.
const MOST_POINTS: usize = 100_000;

pub(super) fn limits(settings: &ShotSettings) -> Result<Limits> {
    if settings.step_height >= settings.headroom {
        let key = if settings.source.has("headroom") { "headroom" } else { "step_height" };
        let error = settings.source.of(key).error("`step_height` is no less than `headroom`");
        return Err(error.help("make `headroom` the greater, and check the shot's `units`"));
    }
    Ok(Limits {
        // Rounded up, so that a ramp which is modelled at just this angle is walkable.
        slope: ((libm::tan(settings.max_slope) * 1e6).ceil() / 1e6) as f32,
        step: settings.step_height as f32,
        headroom: settings.headroom as f32,
    })
}

pub(super) fn resolve(
    settings: &ShotSettings,
    origin: DVec3,
    terrain: Terrain,
    assets: &mut dyn Assets,
) -> Result<Navigation> {
    let mut regions = Vec::new();
    for own in &settings.region {
        regions.push(region(own, regions.len(), origin)?);
    }
    let sources = settings.region.iter().map(|own| &own.source);
    distinct("region", regions.iter().map(|own| own.name.as_str()).zip(sources))?;
    let preferences = settings.agent_type.iter().map(|own| preferences(own, settings, &regions));
    let preferences = preferences.collect::<Result<_>>()?;
    let routes = settings.placement.iter().map(|own| route(own, origin, terrain, assets));
    let routes = routes.collect::<Result<_>>()?;
    Ok(Navigation { limits: limits(settings)?, regions, preferences, routes, headed: Vec::new() })
}

fn region(own: &RegionSettings, before: usize, origin: DVec3) -> Result<Region> {
    let (place, height) = (own.source.of("polygon"), own.height - origin.y);
    if triangulate(&own.polygon, &[]).1.is_empty() {
        let error = place.error("this region's `polygon` has no area");
        return Err(error.help("give three or more corners that are not in a line"));
    }
    let corners = own.polygon.iter().map(|corner| {
        let at = DVec3::new(corner.x - origin.x, height, corner.y - origin.z);
        Ok(over_the_world(at, place)?.as_vec3())
    });
    let corners: Vec<Vec3> = corners.collect::<Result<_>>()?;
    Ok(Region {
        name: own.name.clone().unwrap_or_else(|| format!("region{}", before + 1)),
        outline: corners.iter().map(|corner| corner.xz()).collect(),
        height: corners[0].y,
        cost: own.cost as f32,
    })
}

fn preferences(
    own: &AgentTypeSettings,
    settings: &ShotSettings,
    regions: &[Region],
) -> Result<Preferences> {
    let names = regions.iter().map(|region| &region.name);
    let tags = settings.region.iter().flat_map(|region| &region.tags);
    let known: Vec<&str> = names.chain(tags).map(String::as_str).collect();
    if let Some(cost) = own.costs.0.iter().find(|cost| !known.contains(&cost.region.as_str())) {
        let word = &cost.region;
        let help = match known[..] {
            [] => format!("add one with `name = {word:?}`"),
            _ => one_of(word, &known),
        };
        return Err(cost
            .place
            .error(format!("no `[[region]]` has the name or tag `{word}`"))
            .help(help));
    }
    let given = |word: &String| own.costs.0.iter().find(|cost| cost.region == *word);
    let cost = |(region, written): (&Region, &RegionSettings)| {
        let given = std::iter::once(&region.name).chain(&written.tags).find_map(given);
        given.map_or(region.cost, |given| given.cost as f32)
    };
    Ok(Preferences {
        navigate: own.navigate,
        clearance: own.clearance as f32,
        side: own.side,
        shortcut: own.shortcut as f32,
        avoid_jams: own.avoid_jams as f32,
        costs: regions.iter().zip(&settings.region).map(cost).collect(),
    })
}

fn route(
    own: &PlacementSettings,
    origin: DVec3,
    terrain: Terrain,
    assets: &mut dyn Assets,
) -> Result<Vec<Vec3>> {
    let place = own.source.of("route");
    if own.route.is_empty() {
        return Ok(Vec::new());
    }
    if own.route.len() > MOST_POINTS {
        let error = place.error(format!("this `route` has more than {MOST_POINTS} points"));
        return Err(error.help("use fewer, as it runs smoothly between them"));
    }
    let points = own.route.iter().map(|&point| over_the_world(point - origin, place));
    let points: Vec<DVec3> = points.collect::<Result<_>>()?;
    if points.iter().all(|point| point.xz().distance(points[0].xz()) < 0.01) {
        let error = place.error("this `route` has no length, seen from above");
        return Err(error.help("give it two or more points that are apart along the ground"));
    }
    let points = smooth(&points);
    if points.iter().all(|&at| terrain.nearest(at).is_none()) {
        let warning = place.error("this `route` has no ground under it");
        assets.warn(warning.help("move it, or widen the ground"));
    }
    Ok(points.into_iter().map(|at| at.with_y(terrain.nearest(at).unwrap_or(at.y))).collect())
}
