//! The settings of the things in the set.

use glam::{DVec2, DVec3};

use super::Key;
use super::Unit::{Angle, Length, Speed};
use super::declaration::section;

section! {
    /// A part of the ground that agents prefer or shun. Where regions overlap, the last counts.
    RegionSettings "[[region]]" {
        /// What an agent type's `costs` call it. With none, it is named by its place in the shot,
        /// from `region1`.
        name: Option<String>, "nam";
        /// Words that it shares with other regions, by which `costs` name them all.
        tags: Vec<String>, "tgs";
        /// Its outline.
        polygon: Vec<DVec2>, "pgn".unit(Length);
        /// Where there are several storeys, it is on the ground nearest this height.
        height: f64 = 0.0, "hgt".unit(Length);
        /// A metre here counts as this many of plain ground, unless an agent type's `costs` differ.
        cost: f64 = 1.0, "cos".range(0.1, 1000.0);
    }
}

section! {
    /// A goal or an exit.
    SpotSettings "[[spot]]" {
        /// What placements and rules call it.
        name: String, "nam";
        /// The number that rules find it by, as in `spot[0]`. With none, its place among the
        /// spots, from 0.
        number: Option<i32>, "num".range(0.0, 1e6);
        /// Words that it shares with other spots, by which a `goal` and rules choose among them.
        tags: Vec<String>, "tgs";
        /// Its centre. Needed unless it is keyed.
        at: Option<DVec3>, "pos".unit(Length).keyable();
        /// Within this an agent has reached it.
        radius: f64 = 1.0, "rad".unit(Length).range(0.0, 1e4).keyable();
        /// Whether those who reach it as their goal leave the shot.
        remove: bool = false, "rmv";
        /// The most that an exit lets out in a second, while the rest wait. 0 closes it. With none,
        /// there is no limit.
        rate: Option<f64>, "rat".range(0.0, 1e5).keyable();
        /// Keys such as `{ frame = 1, at = [0, 0, 0] }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

section! {
    /// A `box`, a `sphere`, a `capsule` or a `hull`. It moves as it is keyed and never yields, unless
    /// it is `free`.
    ShapeSettings "[[shape]]" {
        /// With none, it is named by its place in the shot, from `shape1`.
        name: Option<String>, "nam";
        /// The number that rules find it by, as in `shape[0]`. With none, its place among the
        /// shapes, from 0.
        number: Option<i32>, "num".range(0.0, 1e6);
        /// Words that it shares with other shapes, by which rules choose among them.
        tags: Vec<String>, "tgs";
        /// The full size of a box along its own X, Y and Z.
        r#box: Option<[f64; 3]>, "box".unit(Length).range(0.001, 1e4);
        /// The radius of a sphere.
        sphere: Option<f64>, "sph".unit(Length).range(0.001, 1e4);
        /// The radius of a capsule, and its full length along its own up axis.
        capsule: Option<[f64; 2]>, "cap".unit(Length).range(0.001, 1e4);
        /// An OBJ file. The shape is the convex hull of its faces.
        hull: Option<String>, "hul";
        /// Whether agents see it and keep clear.
        avoid: bool = true, "avd";
        /// Whether it falls, bounces and rolls.
        free: bool = false, "fre";
        /// The frame at which a free shape leaves its keys. With none, the first.
        release: Option<f64>, "rel";
        /// A free shape's mass, in kilograms.
        mass: f64 = 20.0, "mas".range(0.01, 1e6);
        /// The share of its speed with which a free shape rebounds.
        bounce: f64 = 0.4, "bnc".range(0.0, 1.0);
        /// How well a free shape grips. With 0 it slides, and never rolls.
        friction: f64 = 0.6, "frc".range(0.0, 5.0);
        /// A free shape's velocity as it is released. With none, what its keys give it.
        velocity: Option<[f64; 3]>, "vel".unit(Speed).range(-200.0, 200.0);
        /// Its centre, or the origin of a hull's mesh. Needed unless it is keyed.
        at: Option<DVec3>, "pos".unit(Length).keyable();
        /// Its turns about the shot's X, then Y, then Z.
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Multiplies its size along its own X, Y and Z.
        scale: [f64; 3] = [1.0; 3], "scl".range(-1e6, 1e6).keyable();
        /// Keys such as `{ frame = 1, at = [0, 1, 0] }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

section! {
    /// A box that rules ask about, and that stops nobody. It holds an agent if it reaches any of
    /// the line from its feet to its head.
    BoundSettings "[[bound]]" {
        /// What rules call it. With none, it is named by its place in the shot, from `bound1`.
        name: Option<String>, "nam";
        /// The number that rules find it by, as in `bound[0]`. With none, its place among the
        /// bounds, from 0.
        number: Option<i32>, "num".range(0.0, 1e6);
        /// Words that it shares with other bounds, by which rules choose among them.
        tags: Vec<String>, "tgs";
        /// Its full size along its own X, Y and Z. Needed unless it is keyed.
        r#box: Option<[f64; 3]>, "box".unit(Length).range(0.001, 1e4).keyable();
        /// Its centre. Needed unless it is keyed.
        at: Option<DVec3>, "pos".unit(Length).keyable();
        /// Its turns about the shot's X, then Y, then Z.
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Multiplies its size along its own X, Y and Z.
        scale: [f64; 3] = [1.0; 3], "scl".range(-1e6, 1e6).keyable();
        /// Keys such as `{ frame = 1, at = [0, 1, 0] }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

section! {
    /// A band that lies on the ground nearest its curve, for rules to follow.
    RoadSettings "[[road]]" {
        /// What rules call it. With none, it is named by its place in the shot, from `road1`.
        name: Option<String>, "nam";
        /// The number that rules find it by, as in `road[0]`. With none, its place among the
        /// roads, from 0.
        number: Option<i32>, "num".range(0.0, 1e6);
        /// Words that it shares with other roads, by which rules choose among them.
        tags: Vec<String>, "tgs";
        /// Points that its middle runs smoothly through, in the way that it flows. It is closed if
        /// it ends where it starts. Needed unless it is keyed, with as many points in each key.
        curve: Vec<DVec3>, "crv".unit(Length).keyable();
        /// From one edge to the other. `scale` does not change it.
        width: f64 = 4.0, "wid".unit(Length).range(0.01, 1000.0).keyable();
        /// The share of its width that is edge region, half on each side.
        flow_edge: f64 = 0.3, "fle".range(0.0, 1.0).keyable();
        /// How far its flow turns inwards at the very edge.
        flow_orientation: f64 = 30.0, "flo".unit(Angle).range(-90.0, 90.0).keyable();
        /// Moves the curve, after it is scaled and turned.
        at: DVec3 = DVec3::ZERO, "pos".unit(Length).keyable();
        /// Turns the curve about the shot's X, then Y, then Z.
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Multiplies the curve's points along X, Y and Z.
        scale: [f64; 3] = [1.0; 3], "scl".range(-1e6, 1e6).keyable();
        /// Keys such as `{ frame = 1, width = 3 }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

section! {
    /// A tube about a curve, for rules to follow.
    PathSettings "[[path]]" {
        /// What rules call it. With none, it is named by its place in the shot, from `path1`.
        name: Option<String>, "nam";
        /// The number that rules find it by, as in `path[0]`. With none, its place among the
        /// paths, from 0.
        number: Option<i32>, "num".range(0.0, 1e6);
        /// Words that it shares with other paths, by which rules choose among them.
        tags: Vec<String>, "tgs";
        /// Points that its middle runs smoothly through, in the way that it flows. It is closed if
        /// it ends where it starts. Needed unless it is keyed, with as many points in each key.
        curve: Vec<DVec3>, "crv".unit(Length).keyable();
        /// Its diameter. `scale` does not change it.
        width: f64 = 2.0, "wid".unit(Length).range(0.01, 1000.0).keyable();
        /// Multiply `width`, spread evenly from its start to its end. With none, it is as wide all
        /// along.
        widths: Vec<f64>, "wds".range(0.0, 1000.0).keyable();
        /// The share of its width that is edge region, half on each side.
        flow_edge: f64 = 0.3, "fle".range(0.0, 1.0).keyable();
        /// How far its flow turns inwards at the very edge.
        flow_orientation: f64 = 30.0, "flo".unit(Angle).range(-90.0, 90.0).keyable();
        /// Moves the curve, after it is scaled and turned.
        at: DVec3 = DVec3::ZERO, "pos".unit(Length).keyable();
        /// Turns the curve about the shot's X, then Y, then Z.
        rotate: [f64; 3] = [0.0; 3], "rot".unit(Angle).keyable();
        /// Multiplies the curve's points along X, Y and Z.
        scale: [f64; 3] = [1.0; 3], "scl".range(-1e6, 1e6).keyable();
        /// Keys such as `{ frame = 1, width = 3 }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

section! {
    /// A number that is keyed over the shot, for rules to read.
    AttributeSettings "[[attribute]]" {
        /// What rules call it.
        name: String, "nam";
        /// The number, which is not converted from any unit.
        value: f64 = 0.0, "val".range(-1e9, 1e9).keyable();
        /// Keys such as `{ frame = 1, value = 0 }`.
        keys: Vec<Key>, "kys";
    }
}
