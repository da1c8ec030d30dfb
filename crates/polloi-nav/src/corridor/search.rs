//! Choosing the corridor: A* over the medial axis, by the length of a string pulled through it.
//!
//! The axis itself wanders in open places, so its length says little. Each label carries the end
//! of a funnel instead, as the nodes of Polyanya do (Cui, Harabor and Grastien, 2017).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::cells::{Girth, Spot};
use super::graph::{Graph, NONE};
use super::portals::Portal;

/// What is left to go counts this much more, beyond so many metres. That spares a long search most
/// of its work, and can add no more than this part to the route.
const HASTE: f32 = 0.12;
const EXACT: f32 = 40.0;

/// What a search reads of a half.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Step {
    /// The nearest obstacle points where it is narrowest, with the `perp` side's first.
    feet: [Vec2; 2],
    normals: [Vec2; 2],
    /// The room there, or 0 between two walls, where a string does not bend.
    neck: f32,
    /// The room at its end.
    room: f32,
    length: f32,
    id: u32,
    onward: [u32; 2],
    /// The room at the end of each.
    rooms_onward: [f32; 2],
}

impl Step {
    /// Whether its narrowest disc holds a point.
    #[inline]
    fn holds(&self, at: Vec2) -> bool {
        (self.feet[0] + self.normals[0] * self.neck).distance_squared(at) < self.neck * self.neck
    }
}

#[derive(Default)]
pub(super) struct Steps(Vec<Step>);

impl Steps {
    pub fn refresh(&mut self, graph: &Graph, half: u32) {
        self.0.resize(2 * graph.edges.len(), Step::default());
        let (own, discs, side) = (graph.edge(half / 2), graph.discs(half / 2), half as usize % 2);
        let neck = discs[usize::from(discs[1].room < discs[0].room)];
        let spokes = [side, 1 - side].map(|side| own.sites[side].spoke(neck.centre));
        let bends = own.sites.iter().any(|site| site.is_corner());
        let room_after = |half: u32| graph.node(graph.tail(half ^ 1)).disc.room as f32;
        let onward = graph.onward(half);
        self.0[half as usize] = Step {
            feet: spokes.map(|spoke| spoke.foot.as_vec2()),
            normals: spokes.map(|spoke| spoke.normal.as_vec2()),
            neck: if bends { neck.room as f32 } else { 0.0 },
            room: room_after(half),
            length: discs[0].centre.distance(discs[1].centre) as f32 + 1e-6,
            id: own.id,
            onward,
            rooms_onward: onward.map(|half| if half == NONE { 0.0 } else { room_after(half) }),
        };
    }
}

/// The last bend of a string, and the points that it may bend round next.
#[derive(Clone, Copy)]
struct Funnel {
    apex: Vec2,
    /// The length up to the apex.
    gone: f32,
    /// The point that bounds the view on each side, and the one that does from there.
    sides: [[Vec2; 2]; 2],
    /// The last opening that it passed.
    gate: [Vec2; 2],
}

impl Funnel {
    #[inline]
    fn pass(&mut self, gate: [Vec2; 2]) {
        self.gate = gate;
        self.narrow::<0>(gate[0]);
        self.narrow::<1>(gate[1]);
    }

    fn has_set_out(&self) -> bool {
        self.gate[0] != self.apex || self.gone > 0.0
    }

    /// A gate is a chord of its disc, so an end in that disc may be on its other side, and then the
    /// string does not pass it. Any other first gate that faces away is entered by its nearer end.
    #[inline]
    fn pass_near_an_end(
        &mut self,
        step: &Step,
        gate: [Vec2; 2],
        is_first: bool,
        goal: Option<Vec2>,
    ) {
        let ahead = (step.feet[1] - step.feet[0]).perp();
        if goal.is_some_and(|goal| ahead.dot(goal - gate[0]) <= 0.0) {
            return;
        }
        if self.has_set_out() || ahead.dot(gate[0] - self.apex) > 0.0 {
            self.pass(gate);
        } else if !is_first && !step.holds(self.apex) {
            let [one, other] = gate.map(|end| self.apex.distance(end));
            let (apex, sides) = (gate[usize::from(other < one)], gate.map(|end| [end; 2]));
            *self = Self { apex, gone: one.min(other), sides, gate };
        }
    }

    #[inline]
    fn narrow<const SIDE: usize>(&mut self, point: Vec2) {
        let outside = |from: Vec2, past: Vec2| {
            let turn = (past - from).perp_dot(point - from);
            if SIDE == 0 { turn } else { -turn }
        };
        let [first, second] = self.sides[SIDE];
        if outside(self.apex, first) > 0.0 {
            if outside(first, second) <= 0.0 {
                self.sides[SIDE][1] = point;
            }
            return;
        }
        self.sides[SIDE] = [point; 2];
        while outside(self.apex, self.sides[1 - SIDE][0]) < 0.0 {
            let [bend, next] = self.sides[1 - SIDE];
            self.gone += self.apex.distance(bend);
            (self.apex, self.sides[1 - SIDE]) = (bend, [next, self.gate[1 - SIDE]]);
        }
    }

    /// The string's length once it is drawn on to a point beyond the gate.
    #[inline]
    fn length_to(mut self, point: Vec2) -> f32 {
        self.pass([point; 2]);
        self.gone + self.apex.distance(point)
    }
}

/// A way from the start to a fork, or to the goal.
#[derive(Clone, Copy)]
struct Label {
    funnel: Funnel,
    /// What costs have added to its length, and the length that they have been counted to.
    surcharge: f32,
    charged: f32,
    /// The first and last halves since the fork before.
    halves: [u32; 2],
    before: u32,
}

/// Working memory for routes. One serves any number of them, one at a time, on any map.
#[derive(Default)]
pub struct Search {
    labels: Vec<Label>,
    /// An estimate's bits above a label's number, so that ties go by the order of discovery.
    waiting: BinaryHeap<Reverse<u64>>,
    /// The least estimate by way of each half, or a negative one once the way is settled.
    least: Vec<f32>,
    /// The halves of the corridor that was found.
    pub(super) halves: Vec<u32>,
    pub(super) portals: Vec<Portal>,
}

/// What stays the same through one search.
pub(super) struct Errand<'a, Cost> {
    pub steps: &'a Steps,
    pub ends: [Spot; 2],
    pub girth: Girth,
    pub cost: Cost,
}

impl<Cost> Errand<'_, Cost> {
    /// The halves after a step, less a branch that is too narrow to be any use.
    #[inline]
    fn ways(&self, step: &Step) -> [u32; 2] {
        let is_open = |at: usize| {
            step.rooms_onward[at] >= self.girth.needed || step.onward[at] / 2 == self.ends[1].edge
        };
        match step.onward {
            [_, NONE] => step.onward,
            [only, _] if !is_open(1) => [only, NONE],
            [_, only] if !is_open(0) => [only, NONE],
            both => both,
        }
    }
}

impl Search {
    /// Finds the halves from one spot to another, which must be joined.
    pub(super) fn choose(&mut self, errand: &Errand<impl Fn(u32) -> f32>) {
        let [start, goal] = errand.ends;
        self.halves.clear();
        if start.edge == goal.edge {
            return self.halves.push(2 * start.edge + u32::from(goal.along < start.along));
        }
        self.least.resize(self.least.len().max(errand.steps.0.len()), f32::MAX);
        let at = start.at.as_vec2();
        let funnel = Funnel { apex: at, gone: 0.0, sides: [[at; 2]; 2], gate: [at; 2] };
        let origin =
            Label { funnel, surcharge: 0.0, charged: 0.0, halves: [NONE; 2], before: NONE };
        for half in [2 * start.edge, 2 * start.edge + 1] {
            self.follow(errand, Label { halves: [half; 2], ..origin });
        }
        while let Some(Reverse(key)) = self.waiting.pop() {
            let (number, label) = (key as u32, self.labels[key as u32 as usize]);
            let last = label.halves[1] as usize;
            if last / 2 == goal.edge as usize {
                self.trace(errand, number);
                break;
            }
            if std::mem::replace(&mut self.least[last], -1.0) >= 0.0 {
                for half in errand.steps.0[last].onward {
                    self.follow(errand, Label { halves: [half; 2], before: number, ..label });
                }
            }
        }
        self.labels.drain(..).for_each(|label| self.least[label.halves[1] as usize] = f32::MAX);
        self.waiting.clear();
    }

    /// Carries a label on from its first half to the next fork, unless the way ends first.
    #[inline]
    fn follow(&mut self, errand: &Errand<impl Fn(u32) -> f32>, mut label: Label) {
        let (goal, radius) = (errand.ends[1].at.as_vec2(), errand.girth.radius as f32);
        let (funnel, [first, half]) = (&mut label.funnel, &mut label.halves);
        let (mut length, mut extra, mut has_set_out) = (0.0, 0.0, funnel.has_set_out());
        let mut last_neck = 0.0;
        let has_arrived = loop {
            let step = &errand.steps.0[*half as usize];
            let has_arrived = *half / 2 == errand.ends[1].edge;
            if !has_arrived && step.room < errand.girth.needed {
                return;
            }
            length += step.length;
            extra += step.length * ((errand.cost)(step.id).clamp(0.01, 1e6) - 1.0);
            // Two edges that meet at their narrowest have one gate there.
            let is_new = step.neck != last_neck || step.neck == step.room;
            last_neck =
                if step.onward[1] == NONE && step.neck == step.room { step.neck } else { 0.0 };
            if step.neck > 0.0 && is_new {
                let gate =
                    [0, 1].map(|at| step.feet[at] + step.normals[at] * radius.min(step.neck));
                if has_set_out && !has_arrived && !step.holds(goal) {
                    funnel.pass(gate);
                } else {
                    let is_first = *half / 2 == errand.ends[0].edge;
                    let near_goal = (has_arrived || step.holds(goal)).then_some(goal);
                    funnel.pass_near_an_end(step, gate, is_first, near_goal);
                    has_set_out = funnel.has_set_out();
                }
            }
            match errand.ways(step) {
                [only, NONE] if !has_arrived => *half = only,
                _ => break has_arrived,
            }
            if half == first || *half == NONE {
                return;
            }
        };
        let least = &mut self.least[*half as usize];
        if *least < 0.0 {
            return;
        }
        let [from, to] = funnel.gate;
        let (across, width) = (to - from, from.distance_squared(to).max(1e-12));
        // A goal short of the gate is as far, by way of the gate, as its mirror image.
        let short = if has_arrived { 0.0 } else { across.perp_dot(from - goal).max(0.0) };
        let whole = funnel.length_to(goal + across.perp() * (2.0 * short / width));
        let foot = from + across * (across.dot(funnel.apex - from) / width).clamp(0.0, 1.0);
        let gone = if has_arrived { whole } else { funnel.gone + funnel.apex.distance(foot) };
        label.surcharge += (gone - label.charged).max(0.0) * extra / length;
        label.charged = label.charged.max(gone);
        let haste = HASTE * (whole - gone - EXACT).max(0.0);
        let estimate = (whole + label.surcharge + haste).max(0.0);
        if estimate < *least {
            *least = estimate;
            let key = u64::from(estimate.to_bits()) << 32 | self.labels.len() as u64;
            self.waiting.push(Reverse(key));
            self.labels.push(label);
        }
    }

    fn trace<Cost>(&mut self, errand: &Errand<Cost>, mut number: u32) {
        while let Some(&Label { halves: [first, last], before, .. }) =
            self.labels.get(number as usize)
        {
            let onward = |&half: &u32| {
                (half != last).then(|| errand.ways(&errand.steps.0[half as usize])[0])
            };
            let done = self.halves.len();
            self.halves.extend(std::iter::successors(Some(first), onward));
            self.halves[done..].reverse();
            number = before;
        }
        self.halves.reverse();
    }
}
