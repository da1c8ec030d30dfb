//! A group's motion as a graph, and the energy of bending it.
//!
//! A vertex is an agent on a plane. The unknowns are how far each vertex moves and, for each plane,
//! the complex number that turns and scales the group there, less one. Each term of the energy is
//! zero where the whole motion is only moved, turned and scaled.

use std::ops::Range;

use glam::{DVec2, Vec3Swizzles};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use crate::Course;
use crate::least_squares::Energy;
use crate::planes::Planes;

/// How many agents of a plane are vertices. The rest follow those nearest to them, so that the cost
/// of a solve does not grow with the group.
const LEADERS: usize = 48;
/// How many vertices each of the rest follows.
const FOLLOWED: usize = 4;

// Weights, against 1 for the mean square of the acceleration that the group gains.
/// Of the velocity that it gains, other than by turning.
const TENSION: f64 = 0.45;
/// Of turning, as a part of the tension. Past its last pin, it brings a group back to its bearing.
const BEARING: f64 = 0.1;
/// Of a change in an edge between neighbours.
const FORMATION: f64 = 300.0;
/// Of that change's acceleration, so that one who is pulled out of place takes seconds over it.
const POISE: f64 = 5.0 * FORMATION;

/// How one agent moves on one plane: by a weighted mean of vertices, and by turning about that.
#[derive(Clone, Copy)]
pub(crate) struct Follower {
    pub leaders: [(u32, f32); FOLLOWED],
    pub arm: DVec2,
}

pub(crate) struct Graph<'a> {
    planes: &'a Planes,
    /// The planes of each agent.
    pub spans: Vec<Range<usize>>,
    /// Where each agent is on each of those.
    places: Vec<Vec<DVec2>>,
    /// The agents who are vertices on each plane, in order.
    leaders: Vec<Vec<usize>>,
    /// The first unknown of each plane, and then the number of them.
    starts: Vec<usize>,
}

struct Corner(Point2<f64>, usize);

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

impl<'a> Graph<'a> {
    pub fn new(planes: &'a Planes, courses: &[Course], step: f64, pinned: &[usize]) -> Self {
        let span = |own: &Course| {
            planes.around([own.first, own.steps().end - 1].map(|end| end as f64 * step))
        };
        let spans = Vec::from_iter(courses.iter().map(span));
        let places = |(own, span): (&Course, &Range<usize>)| {
            let place = |time: &f64| own.between((time / step) as f32).xz().as_dvec2();
            planes.times[span.clone()].iter().map(place).collect()
        };
        let places = courses.iter().zip(&spans).map(places).collect();
        let mut graph = Self { planes, spans, places, leaders: Vec::new(), starts: vec![0] };
        let leads = graph.choose_leaders(pinned);
        for plane in 0..planes.count() {
            let leaders = Vec::from_iter(graph.present(plane).filter(|&agent| leads[agent]));
            graph.starts.push(graph.starts[plane] + leaders.len() + 1);
            graph.leaders.push(leaders);
        }
        graph
    }

    /// The unknowns of a plane. The last is its turn.
    pub fn unknowns(&self, plane: usize) -> Range<usize> {
        self.starts[plane]..self.starts[plane + 1]
    }

    /// The unknown of an agent who leads on a plane.
    pub fn vertex(&self, agent: usize, plane: usize) -> usize {
        self.starts[plane] + self.leaders[plane].partition_point(|&own| own < agent)
    }

    pub fn turn(&self, plane: usize) -> usize {
        self.starts[plane + 1] - 1
    }

    fn place(&self, agent: usize, plane: usize) -> DVec2 {
        self.places[agent][plane - self.spans[agent].start]
    }

    fn present(&self, plane: usize) -> impl Iterator<Item = usize> {
        (0..self.spans.len()).filter(move |&agent| self.spans[agent].contains(&plane))
    }

    /// Those who are pinned, and then on each plane whoever is farthest from any leader.
    fn choose_leaders(&self, pinned: &[usize]) -> Vec<bool> {
        let mut leads = vec![false; self.spans.len()];
        pinned.iter().for_each(|&agent| leads[agent] = true);
        for plane in 0..self.planes.count() {
            let (mut leaders, rest): (Vec<_>, Vec<_>) =
                self.present(plane).partition(|&agent| leads[agent]);
            let mut rest = Vec::from_iter(rest.into_iter().map(|agent| (agent, f64::MAX)));
            let mut measured = 0;
            while leaders.len() < LEADERS && !rest.is_empty() {
                for &leader in &leaders[measured..] {
                    for (agent, gap) in &mut rest {
                        let apart = self.place(*agent, plane) - self.place(leader, plane);
                        *gap = gap.min(apart.length_squared());
                    }
                }
                measured = leaders.len();
                let farthest = (0..rest.len()).max_by(|&a, &b| rest[a].1.total_cmp(&rest[b].1));
                let (agent, _) = rest.swap_remove(farthest.unwrap_or(0));
                leads[agent] = true;
                leaders.push(agent);
            }
        }
        leads
    }

    /// How an agent moves on each of its planes.
    pub fn follower(&self, agent: usize) -> Vec<Follower> {
        let on = |plane: usize| {
            let (own, leaders) = (self.place(agent, plane), &self.leaders[plane]);
            let mut nearest = match leaders.binary_search(&agent) {
                Ok(_) => vec![(0.0, agent)],
                Err(_) => {
                    let gap = |&leader: &usize| (own.distance(self.place(leader, plane)), leader);
                    leaders.iter().map(gap).collect()
                }
            };
            nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A leader's weight falls to nothing as the next takes its place.
            let beyond = nearest.get(FOLLOWED).map_or(0.0, |next| 0.999 / (next.0 + 0.01));
            nearest.truncate(FOLLOWED);
            let weight = |gap: f64| 1.0 / (gap + 0.01) - beyond;
            let total: f64 = nearest.iter().map(|near| weight(near.0)).sum();
            let mut follower = Follower { leaders: [(0, 0.0); FOLLOWED], arm: DVec2::ZERO };
            for (slot, &(gap, leader)) in follower.leaders.iter_mut().zip(&nearest) {
                *slot = (self.vertex(leader, plane) as u32, (weight(gap) / total) as f32);
                follower.arm += (own - self.place(leader, plane)) * (weight(gap) / total);
            }
            follower
        };
        self.spans[agent].clone().map(on).collect()
    }

    /// `bearing` is 1, or much less to let the whole motion turn as one.
    pub fn energy(&self, bearing: f64) -> Energy {
        let mut energy = Energy::new(self.starts[self.planes.count()]);
        let speeds = Vec::from_iter((0..self.planes.count() - 1).map(|plane| self.speed(plane)));
        let fastest = speeds.iter().copied().fold(0.0, f64::max);
        let walked: f64 = speeds.iter().zip(0..).map(|(own, at)| own * self.planes.gap(at)).sum();
        for plane in 0..self.planes.count() {
            // Those who stand give least, so a group takes up a drag while it is on the move.
            let speed = speeds[plane.min(speeds.len() - 1)];
            let stillness = (fastest + 0.1) / (speed + 0.1);
            let tension = TENSION * stillness * (stillness / 2.0).clamp(1.0, 1.0 + walked);
            // A group that is wide, or stands, would otherwise swing about its far side.
            let swing = (self.spread(plane) + 0.1) / (1.0 + 4.0 * speed * speed);
            let weight = bearing * tension * (BEARING * speed * speed + swing);
            energy.add(weight * self.planes.share(plane), &[(self.turn(plane), DVec2::X)]);
            for &agent in &self.leaders[plane] {
                self.keep_course(&mut energy, agent, plane, tension);
            }
            self.keep_formation(&mut energy, plane);
        }
        energy
    }

    /// An agent's velocity from a plane to the next, if it is on both.
    fn velocity(&self, agent: usize, plane: usize) -> Option<DVec2> {
        let travel = || self.place(agent, plane + 1) - self.place(agent, plane);
        self.spans[agent].contains(&(plane + 1)).then(|| travel() / self.planes.gap(plane))
    }

    fn speed(&self, plane: usize) -> f64 {
        let velocities = self.leaders[plane].iter().filter_map(|&own| self.velocity(own, plane));
        velocities.map(DVec2::length).sum::<f64>() / self.leaders[plane].len().max(1) as f64
    }

    /// The mean square of the leaders' distances from their middle.
    fn spread(&self, plane: usize) -> f64 {
        let places = self.leaders[plane].iter().map(|&own| self.place(own, plane));
        let count = places.len().max(1) as f64;
        let middle = places.clone().sum::<DVec2>() / count;
        places.map(|place| place.distance_squared(middle)).sum::<f64>() / count
    }

    fn keep_course(&self, energy: &mut Energy, agent: usize, plane: usize, tension: f64) {
        let part = 1.0 / self.leaders[plane].len() as f64;
        if let Some(velocity) = self.velocity(agent, plane) {
            let gap = self.planes.gap(plane);
            let terms = [
                (self.vertex(agent, plane), DVec2::X / -gap),
                (self.vertex(agent, plane + 1), DVec2::X / gap),
                (self.turn(plane), velocity / -2.0),
                (self.turn(plane + 1), velocity / -2.0),
            ];
            energy.add(part * tension * gap, &terms);
        }
        for (seconds, stencil) in self.planes.curvatures(plane, &self.spans[agent]) {
            let term = |&(on, weight): &(usize, f64)| (self.vertex(agent, on), DVec2::X * weight);
            let mut terms = Vec::from_iter(stencil.iter().map(term));
            let acceleration = stencil.iter().map(|&(on, weight)| self.place(agent, on) * weight);
            if !self.planes.is_held[plane] {
                terms.push((self.turn(plane), -acceleration.sum::<DVec2>()));
            }
            energy.add(part * seconds, &terms);
        }
    }

    fn keep_formation(&self, energy: &mut Energy, plane: usize) {
        let edges = self.neighbours(plane);
        let length = |&[a, b]: &[usize; 2]| self.place(a, plane).distance(self.place(b, plane));
        let usual = edges.iter().map(length).sum::<f64>() / edges.len() as f64 + 1e-3;
        for edge @ &[from, to] in &edges {
            let change = |&(on, weight): &(usize, f64)| {
                [
                    (self.vertex(from, on), DVec2::X * -weight),
                    (self.vertex(to, on), DVec2::X * weight),
                    (self.turn(on), (self.place(from, on) - self.place(to, on)) * weight),
                ]
            };
            let closeness = usual / length(edge).max(usual);
            energy.add(FORMATION * closeness * self.planes.share(plane), &change(&(plane, 1.0)));
            let [own, other] = [from, to].map(|agent| &self.spans[agent]);
            let both = own.start.max(other.start)..own.end.min(other.end);
            for (seconds, stencil) in self.planes.curvatures(plane, &both) {
                let terms = Vec::from_iter(stencil.iter().flat_map(change));
                energy.add(POISE * closeness * seconds, &terms);
            }
        }
    }

    /// The Delaunay edges between a plane's leaders, and one between any two at the same point.
    fn neighbours(&self, plane: usize) -> Vec<[usize; 2]> {
        let (mut mesh, mut edges) = (DelaunayTriangulation::<Corner>::new(), Vec::new());
        for &agent in &self.leaders[plane] {
            let DVec2 { x, y } = self.place(agent, plane);
            let at = spade::mitigate_underflow(Point2::new(x, y));
            match mesh.locate_vertex(at).map(|there| there.data().1) {
                Some(other) => edges.push([other, agent]),
                None => drop(mesh.insert(Corner(at, agent))),
            }
        }
        edges.extend(mesh.undirected_edges().map(|edge| edge.vertices().map(|end| end.data().1)));
        edges
    }
}
