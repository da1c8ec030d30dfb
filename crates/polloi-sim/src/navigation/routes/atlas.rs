//! All that routes are planned on and followed over, and nobody's own.

use std::sync::{Arc, Mutex};

use glam::{Vec3, Vec3Swizzles};
use polloi_nav::{
    CorridorMap, Costs, Floor, Ground, Lane, Milestone, Net, Place, Query, Regions, Route, Search,
    Waypoint, walkable,
};
use polloi_shot::{Goal, Preferences, Shot, Side};
use rayon::prelude::*;

use crate::errand::Target;
use crate::navigation::map::{Map, floor};
use crate::simulation::metres;

/// A point further than this above or below the floor is not on it, in metres.
const ALOFT: f32 = 1.0;
/// Metres by which a goal that is inside something is moved towards whoever goes there.
const OWN_SIDE: f32 = 0.25;

pub(super) struct Atlas {
    pub map: Map,
    regions: Regions,
    /// For each agent type to which some region is not as plain ground.
    nets: Vec<Option<Net>>,
    /// For each agent type, the radius that its net is for.
    radii: Vec<f32>,
    /// For each placement, what can be walked of its drawn route.
    pub curves: Vec<Vec<Milestone>>,
    /// The version of the map that they were made on.
    curves_made: Option<usize>,
    /// Room for searches, which is as large as the map and so is kept.
    searches: Mutex<Vec<Search>>,
}

/// One agent, as routes are made for it.
#[derive(Clone, Copy)]
pub(super) struct Taste<'a> {
    pub radius: f32,
    pub liked: &'a Preferences,
    pub costs: Option<Costs<'a>>,
    net: Option<&'a Net>,
}

impl Taste<'_> {
    /// How far from the walls it likes its centre to be.
    pub fn keep(&self) -> f32 {
        self.radius + self.liked.clearance
    }

    /// Whether all that it wants of a route is that it be short.
    pub fn is_plain(&self) -> bool {
        self.liked.side == Side::Any && self.costs.is_none()
    }
}

fn minds_regions(liked: &Preferences) -> bool {
    liked.navigate && liked.costs.iter().any(|&cost| cost != 1.0)
}

/// Whether nothing but the ground could turn anybody from a straight line.
fn is_open(shot: &Shot) -> bool {
    !shot.shapes.iter().any(|shape| shape.avoid)
        && shot.navigation.routes.iter().all(Vec::is_empty)
        && !shot.navigation.preferences.iter().any(minds_regions)
}

/// False where a shot's settings alone show that everybody goes straight.
pub(crate) fn may_need_routes(shot: &Shot) -> bool {
    let travels = shot.agents.iter().any(|agent| agent.goal != Goal::Stay)
        || !shot.behaviour.brains.is_empty();
    !(shot.ground.is_empty() && is_open(shot))
        && shot.navigation.preferences.iter().any(|liked| liked.navigate)
        && travels
        && shot.placements.iter().any(|placement| !placement.seats)
}

/// Whether every place of a floor sees every other.
fn is_convex(floor: &Floor) -> bool {
    let walls: Vec<_> =
        floor.walls().take(257).map(|side| floor.ends(side).map(Vec3::xz)).collect();
    let is_outermost = |&[from, to]: &[glam::Vec2; 2]| {
        let along = (to - from).normalize_or_zero();
        walls.iter().all(|other| along.perp_dot(other[0] - from) > -1e-3)
    };
    walls.len() <= 256
        && floor.faces.iter().all(|face| face.layer == floor.faces[0].layer)
        && walls.iter().all(is_outermost)
}

impl Atlas {
    /// None where everybody can go straight to anywhere.
    pub fn new(shot: &Shot, ground: &Arc<Ground>) -> Option<Self> {
        let own = &shot.navigation;
        if !may_need_routes(shot) {
            return None;
        }
        let floor = floor(shot, ground, &[]);
        let has_sides = own.preferences.iter().any(|liked| liked.side != Side::Any);
        if floor.faces.is_empty() || (is_open(shot) && !has_sides && is_convex(&floor)) {
            return None;
        }
        let map = Map::new(shot, ground.clone(), floor);
        let areas = own.regions.iter().map(|region| (&region.outline[..], region.height));
        let regions = Regions::new(ground.clone(), areas);
        let mut radii = vec![0.0_f32; own.preferences.len()];
        for agent in &shot.agents {
            let radius = &mut radii[shot.placements[agent.placement as usize].agent_type];
            *radius = radius.max(agent.radius);
        }
        let nets = own.preferences.par_iter().zip(&radii).map(|(liked, &radius)| {
            let costs = Costs { regions: &regions, each: &liked.costs };
            (minds_regions(liked) && radius > 0.0)
                .then(|| Net::new(&map.corridors, costs, radius, liked.clearance))
        });
        let nets = nets.collect();
        Some(Self {
            map,
            regions,
            nets,
            radii,
            curves: Vec::new(),
            curves_made: None,
            searches: Mutex::default(),
        })
    }

    /// Whether an agent has the net that it needs, if any.
    pub fn fits(&self, shot: &Shot, agent: usize) -> bool {
        !minds_regions(shot.preferences(agent))
            || shot.agents[agent].radius <= self.radii[shot.placement_of(agent).agent_type]
    }

    pub fn corridors(&self) -> &CorridorMap {
        &self.map.corridors
    }

    /// Brings the map and the drawn routes to a step.
    pub fn move_to(&mut self, shot: &Shot, now: i64) {
        self.map.move_to(shot, now);
        if self.curves_made != Some(self.map.version) {
            let placements = (0..shot.placements.len()).into_par_iter();
            self.curves = placements.map(|own| self.curve(shot, own).unwrap_or_default()).collect();
            self.curves_made = Some(self.map.version);
        }
    }

    /// It fits the widest of a placement's agents, and starts where the first can get to.
    fn curve(&self, shot: &Shot, placement: usize) -> Option<Vec<Milestone>> {
        let curve = shot.navigation.routes.get(placement).filter(|own| !own.is_empty())?;
        let first = shot.placements[placement].first;
        let agents = shot.agents.get(first..)?.iter();
        let radii = agents.take_while(|own| own.placement as usize == placement);
        let radius = radii.map(|own| own.radius).reduce(f32::max)?;
        let taste = Taste { radius, ..self.taste(shot, first) };
        let start = self.place(metres(shot.agents[first].position))?;
        let route = |from, to| {
            let query =
                Query { clearance: taste.liked.clearance, ..Query::shortest(from, to, radius) };
            let route = self.search(&query, |_| 1.0);
            route.reaches.then(|| route.points.iter().map(|point| point.place).collect())
        };
        let sizes = [radius, taste.liked.clearance];
        Some(walkable(self.corridors(), (curve, start), sizes, taste.costs, route))
    }

    pub fn taste<'a>(&'a self, shot: &'a Shot, agent: usize) -> Taste<'a> {
        let net = self.nets[shot.placement_of(agent).agent_type].as_ref();
        let liked = shot.preferences(agent);
        let costs = net.map(|_| Costs { regions: &self.regions, each: &liked.costs });
        Taste { radius: shot.agents[agent].radius, liked, costs, net }
    }

    /// Where one stands who is at a point, or the nearest to that.
    pub fn place(&self, point: Vec3) -> Option<Place> {
        let floor = self.corridors().floor();
        let under = floor.locate(point).filter(|&own| (floor.point(own).y - point.y).abs() < ALOFT);
        under.or_else(|| floor.nearest(point))
    }

    /// Where a route from a point to a target ends, and whether one who gets there has reached it.
    pub fn goal(&self, target: &Target, from: Vec3) -> Option<(Place, bool)> {
        let (map, point) = (self.corridors(), metres(target.at));
        let is_free =
            |&place: &Place| !self.map.has_obstacles() || map.nearest_wall(place).is_some();
        if let Some(place) = map.floor().locate(point).filter(is_free) {
            return Some((place, true));
        }
        // Those who make for a statue stop on their own side of it.
        let towards = (from - point).with_y(0.0).clamp_length_max(OWN_SIDE);
        let place =
            map.floor().locate(point + towards).or_else(|| map.floor().nearest(point + towards))?;
        let is_within = place.at.distance(point.xz()) <= target.radius + 0.05;
        Some((place, is_within || self.map.is_unmapped(point.xz())))
    }

    pub fn search(&self, query: &Query, cost: impl Fn(u32) -> f32) -> Route {
        let spare = || self.searches.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let mut search = spare().pop().unwrap_or_default();
        let route = self.corridors().route(&mut search, query, cost);
        spare().push(search);
        route
    }

    /// The corners of the best way between two places, and whether it gets there. `cost` is that of
    /// a metre of an edge of the map.
    pub fn route(
        &self,
        taste: Taste,
        [from, to]: [Place; 2],
        cost: Option<&dyn Fn(u32) -> f32>,
    ) -> (Vec<Waypoint>, bool) {
        let side = match taste.liked.side {
            Side::Any => Lane::Any,
            Side::Left => Lane::Left,
            Side::Middle => Lane::Middle,
            Side::Right => Lane::Right,
        };
        let (map, Taste { radius, liked, .. }) = (self.corridors(), taste);
        let query = Query { from, to, radius, clearance: liked.clearance, side };
        let route = match cost {
            Some(cost) => self.search(&query, cost),
            None => self.search(&query, |_| 1.0),
        };
        // The net knows nothing of jams, and would undo the way round one.
        let (Some(net), Some(costs), None) = (taste.net, taste.costs, cost) else {
            return (route.points, route.reaches);
        };
        let places = Vec::from_iter(route.points.iter().map(|point| point.place));
        let places = net.cheapen((map, self.map.has_obstacles()), costs, &places, taste.keep());
        (places.into_iter().map(|place| map.waypoint(place)).collect(), route.reaches)
    }
}
