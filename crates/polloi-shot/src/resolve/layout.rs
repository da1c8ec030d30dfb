//! Which kind each placement is, and the table or mesh that it names.

use glam::{DVec2, DVec3, Vec3Swizzles};
use polloi_job::Result;

use super::curve::Curve;
use super::{Assets, Faces, Table};
use crate::settings::{Formation, MOST_AGENTS, PlacementSettings, ShotSettings};

/// Where a placement's agents start.
pub(super) enum Layout {
    Area,
    Formation(Formation),
    /// In the world, in metres with Y up.
    Curve(Curve),
    /// In the world, in metres with Y up.
    Mesh(Faces),
    Table(Table),
    /// A bound or a path.
    Volume,
}

impl Layout {
    /// How many agents its placement has.
    pub fn count(&self, own: &PlacementSettings) -> usize {
        match self {
            Self::Table(table) => table.rows.len(),
            _ => own.count.unwrap_or(0),
        }
    }
}

/// Each placement's. A shot with too many agents is refused here, before any of them is placed.
pub(super) fn read(settings: &ShotSettings, assets: &mut dyn Assets) -> Result<Vec<Layout>> {
    let mut count = 0;
    let counted = |own: &PlacementSettings| {
        let layout = layout(own, settings, assets)?;
        count += layout.count(own);
        if count > MOST_AGENTS {
            let message = format!("the shot's `count` of agents passes {MOST_AGENTS} here");
            return Err(own.source.of("count").error(message).help("split the shot"));
        }
        Ok(layout)
    };
    settings.placement.iter().map(counted).collect()
}

fn layout(own: &PlacementSettings, shot: &ShotSettings, assets: &mut dyn Assets) -> Result<Layout> {
    let kinds: [(_, &[_]); 6] = [
        ("area", &["count", "height"]),
        ("curve", &["count", "width", "jitter", "rows", "tread", "rise"]),
        ("formation", &["count", "at", "columns", "spacing", "jitter", "hold_ranks"]),
        ("mesh", &["count"]),
        ("points", &[]),
        ("volume", &["count"]),
    ];
    let title = format!("`{}`", own.source.title);
    let kind = own.source.choice(&title, &kinds[..if own.emits() { 2 } else { 6 }])?;
    let place = own.source.of(kind);
    let needs: &[_] = match kind {
        _ if own.emits() => &[],
        "points" => &[],
        "formation" => &["count", "at"],
        _ => &["count"],
    };
    if let Some(key) = needs.iter().find(|key| !own.source.has(key)) {
        return Err(place.error(format!("a placement with `{kind}` needs `{key}`")).help("add it"));
    }
    if own.goal.is_some() && own.goal_offset.is_some() {
        let place = own.source.of("goal_offset");
        let error = place.error(format!("a {title} cannot have both `goal` and `goal_offset`"));
        return Err(error.help("remove one"));
    }
    super::parties::check(own)?;
    let scatters = matches!(kind, "area" | "mesh") || own.width > 0.0;
    if own.seats && scatters {
        let error = own.source.of("seats").error("those who are scattered cannot have `seats`");
        return Err(
            error.help("place them with `points`, a `formation`, or a `curve` with no `width`")
        );
    }
    if own.rows > 1 && scatters {
        let error = own.source.of("rows").error("a curve cannot have both `rows` and `width`");
        return Err(error.help("remove one"));
    }
    if let Some(file) = &own.points {
        assets.table(file).map(Layout::Table).map_err(|error| error.at(place))
    } else if let Some(file) = &own.mesh {
        let mut mesh = assets.mesh(file).map_err(|error| error.at(place))?;
        mesh.points.iter_mut().for_each(|point| *point = shot.space().point_in(*point));
        Ok(Layout::Mesh(mesh))
    } else if own.volume.is_some() {
        Ok(Layout::Volume)
    } else if let Some(formation) = own.formation {
        Ok(Layout::Formation(formation))
    } else if kind == "curve" {
        Curve::new(&own.curve).map(Layout::Curve).ok_or_else(|| {
            let error = place.error("this `curve` has no length, seen from above");
            error.help("give it two or more points that are apart along the ground")
        })
    } else if own.area.len() < 3 {
        let error = place.error("this `area` has fewer than three corners");
        Err(error.help("list its corners in order"))
    } else {
        Ok(Layout::Area)
    }
}

/// A point of the first placement that no count changes.
pub(super) fn anchor(settings: &ShotSettings, layouts: &[Layout]) -> DVec2 {
    let own = |(own, layout): (&PlacementSettings, &Layout)| match layout {
        Layout::Area => own.area.first().copied(),
        Layout::Formation(_) => own.at.map(DVec3::xz),
        Layout::Curve(_) => own.curve.first().map(|point| point.xz()),
        Layout::Volume => {
            let bound = settings.bound.iter().find(|bound| bound.name == own.volume);
            let path = settings.path.iter().find(|path| path.name == own.volume);
            let start = path.and_then(|path| Some(path.at + *path.curve.first()?));
            bound.and_then(|bound| bound.at).or(start).map(DVec3::xz)
        }
        Layout::Mesh(mesh) => mesh.points.first().map(|point| point.xz()),
        Layout::Table(table) => {
            table.rows.first().map(|row| settings.space().point_in(row.position).xz())
        }
    };
    settings.placement.iter().zip(layouts).find_map(own).unwrap_or_default()
}
