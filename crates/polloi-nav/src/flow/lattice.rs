//! The nodes that a field is solved on: a grid over every storey, and extra nodes in the narrows.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{CorridorMap, Edge, Floor, Place};

/// The least distance between grid nodes, in metres.
const FINEST: f32 = 0.75;
/// The longest link, in pitches: a little more than a diagonal.
const REACH: f32 = 1.6;
/// Nodes nearer in height than this, in metres, are on one storey.
const SAME_STOREY: f32 = 0.5;

/// A place where a body fits.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub place: Place,
    pub height: f32,
    /// To the nearest wall, in metres.
    pub room: f32,
    /// The floor that it stands for, in square metres.
    pub area: f32,
}

/// A straight walk to a neighbour, on which a body fits.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: u32,
    /// The place of the link back, in the neighbour's ring.
    pub back: u16,
    /// Whether a way may pass between this neighbour and the next of the ring.
    pub closes: bool,
}

/// Nodes and links for bodies of one radius. No link passes through a wall, however thin.
pub struct Lattice {
    pub(super) radius: f32,
    pub(super) pitch: f32,
    pub(super) nodes: Vec<Node>,
    /// The middle of the first square, and how many there are each way.
    origin: Vec2,
    size: IVec2,
    /// Where each square's nodes start, and each node's links.
    squares: Vec<u32>,
    rings: Vec<u32>,
    links: Vec<Link>,
}

impl Lattice {
    /// Covers what of the floor is in a rectangle, with about `most` grid nodes or fewer.
    pub fn new(map: &CorridorMap, [low, high]: [Vec2; 2], radius: f32, most: usize) -> Self {
        let (floor, extent) = (map.floor(), (high - low).max(Vec2::ONE));
        let area = (0..floor.faces.len() as u32).map(|face| area_within(floor, face, [low, high]));
        // Empty squares cost memory too, so a sparse floor counts for a share of its rectangle.
        let area = area.sum::<f32>().max(extent.element_product() / 16.0);
        let pitch = (area / most as f32).sqrt().max(extent.max_element() / most as f32);
        let pitch = pitch.max(FINEST).max(2.0 * radius);
        let mut lattice = Self {
            radius,
            pitch,
            nodes: Vec::new(),
            origin: low,
            size: (extent / pitch).as_ivec2() + 1,
            squares: Vec::new(),
            rings: vec![0],
            links: Vec::new(),
        };
        lattice.place_nodes(map, most);
        lattice.link(map);
        lattice
    }

    /// How many nodes it has.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The nearest node that one who stands at a point can see.
    #[inline]
    pub fn node_at(&self, map: &CorridorMap, point: Vec3) -> Option<u32> {
        let mut own = self.in_square(self.square_of(point.xz()));
        let in_the_open = own.find(|&node| {
            let node = &self.nodes[node as usize];
            let distance = node.place.at.distance(point.xz());
            distance < node.room && (node.height - point.y).abs() < SAME_STOREY + 0.5 * distance
        });
        in_the_open.or_else(|| self.node_seen_from(map.floor(), map.floor().locate(point)?))
    }

    fn node_seen_from(&self, floor: &Floor, from: Place) -> Option<u32> {
        let mut best = (f32::MAX, None);
        for number in self.around(from.at) {
            let node = &self.nodes[number as usize];
            let distance = node.place.at.distance_squared(from.at);
            if distance < best.0 && leads_to(floor, from, node) {
                best = (distance, Some(number));
            }
        }
        best.1
    }

    /// A node's links, in order of their angle.
    #[inline]
    pub(super) fn ring(&self, node: u32) -> &[Link] {
        &self.links[self.rings[node as usize] as usize..self.rings[node as usize + 1] as usize]
    }

    #[inline]
    pub(super) fn at(&self, node: u32) -> Vec2 {
        self.nodes[node as usize].place.at
    }

    /// The length of the longest link.
    pub(super) fn reach(&self) -> f32 {
        REACH * self.pitch
    }

    #[inline]
    fn square_of(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) / self.pitch + 0.5)
            .clamp(Vec2::splat(-9.0), Vec2::splat(1e9))
            .floor()
            .as_ivec2()
    }

    #[inline]
    fn index(&self, square: IVec2) -> Option<usize> {
        (square.min_element() >= 0 && square.cmplt(self.size).all())
            .then(|| (square.y * self.size.x + square.x) as usize)
    }

    #[inline]
    fn in_square(&self, square: IVec2) -> std::ops::Range<u32> {
        self.index(square).map_or(0..0, |index| self.squares[index]..self.squares[index + 1])
    }

    /// The nodes in a point's square and the eight round it.
    fn around(&self, at: Vec2) -> impl Iterator<Item = u32> {
        let corner = self.square_of(at) - 1;
        (0..9).flat_map(move |index| self.in_square(corner + IVec2::new(index % 3, index / 3)))
    }

    fn place_nodes(&mut self, map: &CorridorMap, most: usize) {
        let floor = map.floor();
        let node = |place: Place, area: f32| {
            let (height, room) = (floor.point(place).y, map.wall_distance(place));
            let square = self.index(self.square_of(place.at))?;
            (room >= self.radius).then_some((square, Node { place, height, room, area }))
        };
        let square = self.pitch * self.pitch;
        let grid = (0..floor.faces.len() as u32).flat_map(|face| self.grid_places(floor, face));
        let mut nodes: Vec<_> = grid.filter_map(|place| node(place, square)).collect();
        // The grid may miss a door, but the medial axis passes through every one.
        let narrows = map.edges().flat_map(|edge| self.narrow_places(floor, edge));
        let mut narrows: Vec<_> = narrows.filter_map(|place| node(place, 0.3 * square)).collect();
        narrows.sort_by(|(_, a), (_, b)| {
            let key = |own: &Node| [own.room, own.place.at.x, own.place.at.y, own.height];
            key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
        });
        nodes.extend(narrows);
        nodes.sort_by_key(|(square, _)| *square);

        let mut extras = 0;
        for own in nodes.chunk_by(|a, b| a.0 == b.0) {
            let first = self.nodes.len();
            self.squares.resize(own[0].0 + 1, first as u32);
            for (_, node) in own {
                let is_extra = node.area < square;
                let repeats = |other: &Node| {
                    let apart = if other.area < square { 0.45 * self.pitch } else { 0.02 };
                    other.place.at.distance(node.place.at) < apart
                        && (other.height - node.height).abs() < SAME_STOREY
                };
                if !(self.nodes[first..].iter().any(repeats) || is_extra && extras >= 2 * most) {
                    extras += usize::from(is_extra);
                    self.nodes.push(*node);
                }
            }
        }
        self.squares.resize(self.size.element_product() as usize + 1, self.nodes.len() as u32);
    }

    /// The grid's points in one face.
    fn grid_places(&self, floor: &Floor, face: u32) -> impl Iterator<Item = Place> {
        let [a, b, c] = floor.corners(face).map(|own| (own.xz() - self.origin) / self.pitch);
        let within = |from: f32, to: f32, size: i32| {
            ((from - 1e-3).ceil() as i32).max(0)..=((to + 1e-3).floor() as i32).min(size - 1)
        };
        within(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.size.y).flat_map(move |row| {
            let crossings = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| {
                let share = (row as f32 - from.y) / (to.y - from.y);
                (-1e-4..=1.0001).contains(&share).then_some(from.x + share * (to.x - from.x))
            });
            let (from, to) =
                crossings.fold((f32::MAX, f32::MIN), |(from, to), x| (from.min(x), to.max(x)));
            within(from, to, self.size.x).map(move |column| Place {
                face,
                at: self.origin + IVec2::new(column, row).as_vec2() * self.pitch,
            })
        })
    }

    /// Places along the part of an edge of the map where the grid may have no node.
    fn narrow_places(&self, floor: &Floor, edge: Edge) -> impl Iterator<Item = Place> {
        let narrow = usize::from(edge.rooms[1] < edge.rooms[0]);
        let ([from, to], [least, most]) = (
            [narrow, 1 - narrow].map(|end| edge.ends[end]),
            [narrow, 1 - narrow].map(|end| edge.rooms[end]),
        );
        let wide = self.radius + 0.75 * self.pitch;
        let way = (to.at - from.at) * ((wide - least) / (most - least).max(1e-6)).min(1.0);
        let pieces = (4.0 * way.length() / self.pitch).ceil().clamp(1.0, 1e5) as usize;
        let places = (0..=pieces).map(move |piece| from.at + way * (piece as f32 / pieces as f32));
        let count = if least < wide && most >= self.radius { pieces + 1 } else { 0 };
        let places = places.take(count).filter(|&at| self.index(self.square_of(at)).is_some());
        places.map(move |at| floor.walk(from, at).place)
    }

    fn link(&mut self, map: &CorridorMap) {
        let mut pairs: Vec<(u32, f32, u32)> = Vec::with_capacity(8 * self.nodes.len());
        for (own, number) in self.nodes.iter().zip(0..) {
            for other in self.around(own.place.at).filter(|&other| other > number) {
                let offset = self.at(other) - own.place.at;
                if self.joins(map, own, &self.nodes[other as usize]) {
                    pairs.extend([(number, angle(offset), other), (other, angle(-offset), number)]);
                }
            }
        }
        pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        self.links = pairs.iter().map(|own| Link { to: own.2, back: 0, closes: false }).collect();
        let ends =
            (0..self.nodes.len() as u32).map(|node| pairs.partition_point(|own| own.0 <= node));
        self.rings.extend(ends.map(|end| end as u32));
        for (index, &(from, _, to)) in pairs.iter().enumerate() {
            let ring = self.ring(from);
            let next = ring[(index + 1 - self.rings[from as usize] as usize) % ring.len()].to;
            let [one, other] = [to, next].map(|node| self.at(node) - self.at(from));
            let is_linked = |node: u32| self.ring(to).iter().position(|link| link.to == node);
            let (back, closes) = (
                is_linked(from).unwrap_or_default() as u16,
                one.perp_dot(other) > 1e-3 && is_linked(next).is_some(),
            );
            self.links[index] = Link { to, back, closes };
        }
    }

    fn joins(&self, map: &CorridorMap, one: &Node, other: &Node) -> bool {
        let length = one.place.at.distance(other.place.at);
        let is_open = one.room.min(other.room) > 0.5 * length + self.radius;
        let is_level = (one.height - other.height).abs() < SAME_STOREY + 0.25 * length;
        (0.02..self.reach()).contains(&length)
            && (is_open && is_level
                || leads_to(map.floor(), one.place, other)
                    && (is_open || map.is_clear(one.place, other.place, 0.98 * self.radius)))
    }
}

/// Whether a straight walk from a place ends at a node, and not at a wall or on another storey.
pub(super) fn leads_to(floor: &Floor, from: Place, node: &Node) -> bool {
    let walked = floor.walk(from, node.place.at);
    walked.wall.is_none()
        && (walked.place.face == node.place.face
            || (floor.point(walked.place).y - node.height).abs() < SAME_STOREY)
}

/// No less than the area of a face that is within a rectangle.
fn area_within(floor: &Floor, face: u32, [low, high]: [Vec2; 2]) -> f32 {
    let [a, b, c] = floor.corners(face).map(|corner| corner.xz());
    let overlap = (a.max(b).max(c).min(high) - a.min(b).min(c).max(low)).max(Vec2::ZERO);
    (0.5 * (b - a).perp_dot(c - a)).min(overlap.element_product())
}

/// A number from 0 to 4 that grows with a direction's angle.
fn angle(direction: Vec2) -> f32 {
    let share = direction.x / direction.abs().element_sum();
    if direction.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}
