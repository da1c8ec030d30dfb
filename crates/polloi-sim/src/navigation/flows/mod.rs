//! Flow fields for the many who share a goal. `docs/navigation.md` describes them.
//!
//! An agent keeps to its route until its goal's field offers to save it enough of the time that the
//! crowd will cost it, and goes back to a route when the field has nothing more to offer.

mod sharing;

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{IVec3, Vec3};
use polloi_motion::State;
use polloi_nav::{CorridorMap, Field, Lattice, Passer, Prospect};
use polloi_shot::{Goal, Purpose, Shot};
use rayon::prelude::*;
use sharing::Sharing;

use super::routes::Routes;
use super::saved::{take, take_into};
use super::{Lead, Travellers};
use crate::errand::{Target, gathering};
use crate::simulation::{TASK, metres};

/// So many who share a goal get a field, and keep it until they are few.
const MANY: usize = 40;
const FEW: usize = 10;
/// The largest crowds get them.
const MOST_FIELDS: usize = 8;
/// Seconds between looks at the crowd, and between an agent's looks at its field.
const REFRESH: f64 = 1.0;
/// How far a look takes the delays to those of the moment. The rest is memory, against flapping.
const UPTAKE: f32 = 0.4;
/// The gain for which an agent leaves its route: metres, and a share of its delay from the keenest
/// agent to the most stubborn. If all were alike, all would rush to the other door at once.
const TEMPTING: (f32, [f32; 2]) = (3.0, [0.1, 0.6]);
/// With less to gain than this, in metres, it goes back to a route.
const WORTHLESS: f32 = 0.5;
/// A field whose way is so much longer than the route has missed it: a share, and metres.
const ASTRAY: (f32, f32) = (1.15, 3.0);

/// The map that fields are made on, and the routes that they are weighed against.
#[derive(Clone, Copy)]
pub(super) struct Ways<'a> {
    pub map: &'a CorridorMap,
    /// None on open ground, where everybody would go straight.
    pub routes: Option<&'a Routes>,
}

/// What the agents of one field have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Wish {
    at: [i32; 3],
    class: u32,
}

/// What a field is made from, besides the map.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Charter {
    wish: Wish,
    /// How far round the goal its agents gather, or leave.
    near: f32,
    /// How many delays it has.
    nodes: u32,
}

struct Shared {
    charter: Charter,
    /// None until it is needed: at first, after the map has changed, and after restoring.
    field: Option<Field>,
    /// The delays that it will have then.
    restored: Vec<f32>,
}

/// The fields of a shot, and who follows them.
pub(super) struct Flows {
    sharing: Sharing,
    /// For each class, once it is needed.
    lattices: Vec<Option<Arc<Lattice>>>,
    /// Steps between refreshes.
    period: i64,
    fields: Vec<Shared>,
    /// How many fields there are, and the version of the map that they are for.
    counts: [u32; 2],
    /// For each agent, 1 if it has left its route.
    led: Vec<u8>,
}

impl Flows {
    /// None where no goal can have enough agents, so that such a shot pays nothing.
    pub fn new(shot: &Shot) -> Option<Self> {
        let sharing = Sharing::new(shot)?;
        Some(Self {
            lattices: vec![None; sharing.classes.len()],
            sharing,
            period: ((REFRESH / shot.timing.step).round() as i64).max(1),
            fields: Vec::new(),
            counts: [0; 2],
            led: vec![0; shot.agents.len()],
        })
    }

    /// Takes in agents who have joined, up to a `count` in all. They keep to their routes.
    pub fn grow(&mut self, count: usize) {
        self.sharing.class_of.resize(count, None);
        self.led.resize(count, 0);
    }

    /// Keeps an agent to its route from now on.
    #[inline]
    pub fn exclude(&mut self, agent: usize) {
        self.sharing.class_of.get_mut(agent).into_iter().for_each(|own| *own = None);
    }

    /// Forgets all that depends on the map, which has changed.
    fn outdate(&mut self) {
        self.lattices.fill(None);
        for own in &mut self.fields {
            (own.field, own.restored, own.charter.nodes) = (None, Vec::new(), 0);
        }
    }

    /// Gives a lead to each who gains by its field.
    pub fn plan(&mut self, travellers: Travellers, ways: Ways, leads: &mut [Option<Lead>]) {
        let version = ways.routes.map_or(0, Routes::map_version) as u32;
        if std::mem::replace(&mut self.counts[1], version) != version {
            self.outdate();
        }
        let is_due = travellers.now.rem_euclid(self.period) == 0;
        if is_due {
            self.assign(travellers);
        }
        let is_unmade = |own: &Shared| own.field.is_none();
        if is_due || self.fields.iter().any(|own| is_unmade(own) && own.charter.nodes > 0) {
            self.make(travellers.shot, ways);
        }
        if is_due {
            self.refresh(travellers, ways.map);
        }
        let (sharing, fields, period) = (&self.sharing, &self.fields, self.period);
        let turn = travellers.now.rem_euclid(period) as usize;
        let agents = (&mut self.led, leads).into_par_iter().enumerate().with_min_len(TASK);
        agents.for_each(|(agent, (led, lead))| {
            let looks = agent as u32 % period as u32 == turn as u32;
            if !looks && *led == 0 {
                return;
            }
            let follow = || {
                let wish = sharing.wish(travellers, agent)?.0;
                let field = of_wish(fields, wish)?;
                let at = metres(travellers.samples[agent].root);
                if looks {
                    let prospect = field.prospect(ways.map, at)?;
                    let route = ways.routes.and_then(|routes| routes.remaining(agent, at));
                    let route = route.unwrap_or_else(|| at.distance(metres(wish.at.into())));
                    let goes_on = *led != 0 && prospect.gain > WORTHLESS;
                    (goes_on || tempts(prospect, route, travellers.shot, agent)).then_some(())?;
                }
                field.course(ways.map, at)
            };
            *lead = follow().map(|own| Lead {
                direction: own.direction,
                straight: own.straight,
                remaining: own.remaining,
            });
            *led = lead.is_some().into();
        });
    }

    /// Drops the fields that few want, and starts those that many do.
    fn assign(&mut self, travellers: Travellers) {
        let mut wishes: BTreeMap<Wish, (usize, f32, bool)> = BTreeMap::new();
        let agents = 0..travellers.samples.len();
        for (wish, target) in agents.filter_map(|agent| self.sharing.wish(travellers, agent)) {
            wishes.entry(wish).or_insert((0, target.radius, target.is_exit)).0 += 1;
        }
        self.fields.retain(|own| wishes.remove(&own.charter.wish).is_some_and(|own| own.0 > FEW));
        let mut wishes: Vec<_> = wishes.into_iter().filter(|(_, own)| own.0 >= MANY).collect();
        wishes.sort_by_key(|(_, own)| std::cmp::Reverse(own.0));
        wishes.truncate(MOST_FIELDS.saturating_sub(self.fields.len()));
        for (wish, (count, radius, is_exit)) in wishes {
            let body = self.sharing.classes[wish.class as usize].radius;
            let near = if is_exit { radius } else { radius.max(gathering(count as u32, body)) };
            let charter = Charter { wish, near, nodes: 0 };
            self.fields.push(Shared { charter, field: None, restored: Vec::new() });
        }
        self.counts[0] = self.fields.len() as u32;
    }

    /// Makes the fields that are missing.
    fn make(&mut self, shot: &Shot, ways: Ways) {
        let Sharing { classes, window, nodes, .. } = &self.sharing;
        for class in self.fields.iter().map(|own| own.charter.wish.class as usize) {
            let make = || Arc::new(Lattice::new(ways.map, *window, classes[class].radius, *nodes));
            self.lattices[class].get_or_insert_with(make);
        }
        self.fields.par_iter_mut().filter(|own| own.field.is_none()).for_each(|own| {
            let Charter { wish, near, .. } = own.charter;
            let (class, floor) = (wish.class as usize, ways.map.floor());
            let goal = floor.locate(metres(IVec3::from(wish.at)));
            own.field = self.lattices[class].clone().zip(goal).map(|(lattice, goal)| {
                let price = |place| {
                    let price = |own: &Routes| own.price(shot, classes[class].example, place);
                    ways.routes.map_or(1.0, price)
                };
                let mut field = Field::new(ways.map, lattice, (goal, near), price);
                field.restore(&std::mem::take(&mut own.restored));
                field
            });
            own.charter.nodes = own.field.as_ref().map_or(0, |field| field.delays().len() as u32);
        });
    }

    fn refresh(&mut self, travellers: Travellers, map: &CorridorMap) {
        let (Travellers { shot, samples, walkers, .. }, sharing) = (travellers, &self.sharing);
        for (lattice, class) in self.lattices.iter().zip(0..) {
            let is_of_class = |own: &Shared| own.charter.wish.class == class;
            let Some(lattice) = lattice.as_ref().filter(|_| self.fields.iter().any(is_of_class))
            else {
                continue;
            };
            let passer = |agent: usize| {
                let (sample, walker) = (&samples[agent], &walkers[agent]);
                (sample.state() != State::Absent && walker.radius > 0.0).then_some(())?;
                let passer = Passer {
                    node: lattice.node_at(map, metres(sample.root))?,
                    radius: walker.radius,
                    velocity: walker.velocity
                        / shot.agents[agent].speed.min(walker.top_speed).max(0.1),
                    direction: walker.direction,
                    shares_goal: false,
                };
                Some((passer, sharing.wish(travellers, agent).map(|own| own.0.at)))
            };
            let agents = (0..samples.len()).into_par_iter().with_min_len(TASK);
            let passers: Vec<_> = agents.filter_map(passer).collect();
            self.fields.par_iter_mut().filter(|own| is_of_class(own)).for_each(|own| {
                let goal = Some(own.charter.wish.at);
                let passers =
                    passers.iter().map(|&(own, at)| Passer { shares_goal: at == goal, ..own });
                own.field.iter_mut().for_each(|field| field.refresh(passers.clone(), UPTAKE));
            });
        }
    }

    /// Whether an agent has left its route for a field.
    pub fn leads(&self, agent: usize) -> bool {
        self.led[agent] != 0
    }

    /// The corners of the way that an agent's field has for it, if it follows one.
    pub fn way(
        &self,
        travellers: Travellers,
        map: &CorridorMap,
        agent: usize,
    ) -> Option<Vec<Vec3>> {
        let wish = self.sharing.wish(travellers, agent).filter(|_| self.leads(agent))?.0;
        of_wish(&self.fields, wish)?.way(map, metres(travellers.samples[agent].root))
    }

    pub fn state(&self) -> Vec<&[u8]> {
        let fields = self.fields.iter().flat_map(|own| {
            let delays = own.field.as_ref().map_or(&own.restored[..], Field::delays);
            [bytes_of(&own.charter), cast_slice(delays)]
        });
        [&self.led[..], bytes_of(&self.counts)].into_iter().chain(fields).collect()
    }

    pub fn restore(&mut self, state: &mut &[u8]) -> Option<()> {
        self.lattices.fill(None);
        take_into(state, &mut self.led)?;
        take_into(state, &mut self.counts)?;
        let shared = |_| {
            let charter: Charter = take(state, 1)?[0];
            let restored = take(state, charter.nodes as usize)?;
            let is_known = (charter.wish.class as usize) < self.lattices.len();
            is_known.then_some(Shared { charter, field: None, restored })
        };
        self.fields = (0..self.counts[0]).map(shared).collect::<Option<_>>()?;
        Some(())
    }
}

impl Sharing {
    /// None for one who keeps to its route, or whose goal moves.
    #[inline]
    fn wish(&self, travellers: Travellers, agent: usize) -> Option<(Wish, Target)> {
        let (class, journey) = (self.class_of[agent]?, travellers.journey(agent)?);
        let is_fixed = match journey.goal {
            Goal::Stay => false,
            Goal::Point(_) => true,
            Goal::Spot(spot) => self.is_fixed[spot as usize],
        };
        is_fixed.then_some((Wish { at: journey.target.at.to_array(), class }, journey.target))
    }
}

fn of_wish(fields: &[Shared], wish: Wish) -> Option<&Field> {
    fields.iter().find(|own| own.charter.wish == wish)?.field.as_ref()
}

/// Whether an agent leaves a route that has so many metres left.
fn tempts(prospect: Prospect, route: f32, shot: &Shot, agent: usize) -> bool {
    let (least, [keen, stubborn]) = TEMPTING;
    let share = shot.random(agent, Purpose::Flow).between(keen.into(), stubborn.into()) as f32;
    prospect.gain > least + share * prospect.delay && prospect.length < ASTRAY.0 * route + ASTRAY.1
}
