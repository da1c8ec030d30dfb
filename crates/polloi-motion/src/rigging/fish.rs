//! The built-in fish, half a metre long. It swims by a wave that grows from its head to its tail.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::creature;
use crate::curve::along;
use crate::{
    Action, Body, Character, Clip, Joint, Material, OwnTrack, Piece, Placed, Skeleton, Vertex,
    Wardrobe,
};

/// The height of its spine when it lies on the ground.
const SPINE: f32 = 0.1;
/// The Z of its nose, and of the root of its tail.
const ENDS: [f32; 2] = [0.25, -0.16];
/// Half its depth, evenly between those. It is a little under half as wide.
const PROFILE: [f32; 9] = [0.004, 0.04, 0.059, 0.066, 0.063, 0.053, 0.038, 0.022, 0.012];
/// Its spine's joints: name, parent, Z, radians of sway, and the part of a cycle by which that lags.
const JOINTS: [(&str, Option<usize>, f32, f32, f32); 6] = [
    ("Body", None, 0.11, 0.07, 0.0),
    ("Head", Some(0), 0.15, -0.02, 0.0),
    ("Spine1", Some(0), 0.03, 0.12, 0.14),
    ("Spine2", Some(2), -0.04, 0.18, 0.27),
    ("Spine3", Some(3), -0.1, 0.24, 0.4),
    ("Tail", Some(4), -0.16, 0.34, 0.53),
];
/// Where the left fin is on the body.
const FIN: Vec3 = vec3(0.025, -0.018, 0.13);
/// For each level of detail: its rings, their sides, and the metres that it strays.
const LEVELS: [(u32, u32, f32); 3] = [(17, 12, 0.0), (7, 6, 0.006), (4, 4, 0.02)];
const KEYS: usize = 24;

const SCALES: u16 = 0;
const BELLY: u16 = 1;
const FINS: u16 = 2;
const EYES: u16 = 3;

/// The character.
pub fn fish() -> Character {
    let levels = LEVELS.iter().enumerate().map(|(level, own)| body(level, own.0, own.1)).collect();
    let wardrobe = Wardrobe {
        errors: LEVELS.map(|level| level.2).into(),
        pieces: vec![Piece { name: "Fish".into(), joint: None, levels }],
        materials: materials(),
        tinted: Some(SCALES.into()),
        size: [0.85, 1.0],
        ..Wardrobe::default()
    };
    let mut fish = creature::character(skeleton(), wardrobe, false);
    // Both gaits go a body's length in a beat, so that a faster fish always beats faster.
    fish.clips = vec![
        clip("hover", Action::Idle, [1.6, 0.0], 0.35),
        clip("swim", Action::Walk, [0.5, 1.0], 0.9),
        clip("swim_fast", Action::Run, [0.125, 4.0], 1.25),
    ];
    crate::database::describe(&mut fish, &[]);
    fish
}

fn skeleton() -> Skeleton {
    let spine = JOINTS.map(|(name, parent, z, ..)| {
        let from = parent.map_or(Vec3::NEG_Y * SPINE, |at| Vec3::Z * JOINTS[at].2);
        Joint::new(name, parent, Vec3::Z * z - from)
    });
    let fins = [("LeftFin", 1.0), ("RightFin", -1.0)].map(|(name, side)| {
        Joint::new(name, Some(0), FIN * vec3(side, 1.0, 1.0) - Vec3::Z * JOINTS[0].2)
    });
    Skeleton { joints: spine.into_iter().chain(fins).collect() }
}

fn materials() -> Vec<Material> {
    let varied = |name, palette: &[[f32; 3]], shade| Material {
        palette: palette.iter().map(|&color| color.into()).collect(),
        blend: true,
        shade,
        ..Material::plain(name, Vec3::ZERO)
    };
    let scales = [[0.16, 0.36, 0.72], [0.2, 0.56, 0.74], [0.3, 0.66, 0.6], [0.52, 0.62, 0.7]];
    vec![
        varied("scales", &scales, 0.25),
        varied("belly", &[[0.9, 0.93, 0.96], [0.93, 0.9, 0.76]], 0.1),
        varied("fins", &[[0.95, 0.78, 0.22], [0.9, 0.55, 0.2], [0.45, 0.55, 0.62]], 0.2),
        Material::plain("eyes", Vec3::splat(0.05)),
    ]
}

/// `sway` multiplies that of each joint.
fn clip(name: &str, action: Action, [seconds, speed]: [f32; 2], sway: f32) -> Clip {
    let track = |joint: usize, [rest, swing, lag]: [f32; 3]| {
        let key = |key: usize| {
            let angle = rest + swing * libm::sinf(TAU * (key as f32 / KEYS as f32 - lag));
            Placed { position: Vec3::ZERO, rotation: Quat::from_rotation_y(angle) }
        };
        OwnTrack::new(joint, &Vec::from_iter((0..=KEYS).map(key)))
    };
    let spine = JOINTS.iter().map(|own| [0.0, own.3 * sway, own.4]);
    // The fins scull when it is slow, and fold when it is fast.
    let fins = [1.0, -1.0].map(|side| [side * (0.6 * sway - 0.4), 0.4 - 0.28 * sway, 0.25]);
    let tracks = spine.chain(fins).enumerate().map(|(joint, own)| track(joint, own));
    creature::gait(name, action, seconds, speed, tracks.collect())
}

/// A vertex, from the spine's height. Each bone blends into the next about their joint.
fn on_spine(at: Vec3) -> Vertex {
    let middles = [(1, 0.2), (0, 0.07), (2, -0.005), (3, -0.07), (4, -0.13), (5, -0.19)];
    let behind = middles.iter().filter(|own| own.1 > at.z).count().clamp(1, middles.len() - 1);
    let [(front, from), (back, to)]: [(u16, f32); 2] = [middles[behind - 1], middles[behind]];
    let part = ((at.z - from) / (to - from)).clamp(0.0, 1.0);
    let (joints, least) =
        if part < 0.5 { ([front, back], part) } else { ([back, front], 1.0 - part) };
    Vertex {
        position: at + Vec3::Y * SPINE,
        joints: [joints[0], joints[1], 0, 0],
        weights: [1.0 - least, least, 0.0, 0.0],
    }
}

fn body(level: usize, rings: u32, sides: u32) -> Body {
    let mut body = Body::default();
    for ring in 0..rings {
        let part = ring as f32 / (rings - 1) as f32;
        let (half, z) = (along(&PROFILE, part), ENDS[0] + part * (ENDS[1] - ENDS[0]));
        let around = (0..sides).map(|side| libm::sincosf(TAU * side as f32 / sides as f32));
        body.vertices.extend(around.map(|(x, y)| on_spine(vec3(0.46 * half * x, half * y, z))));
    }
    for (ring, side) in (0..rings - 1).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let [a, b] = [side, (side + 1) % sides].map(|side| ring * sides + side);
        body.triangles.extend([[a, b, a + sides], [b, b + sides, a + sides]]);
        let is_low = level < 2 && (sides / 3..2 * sides / 3).contains(&side);
        body.materials.extend([if is_low { BELLY } else { SCALES }; 2]);
    }
    let last = (rings - 1) * sides;
    for side in 1..sides - 1 {
        body.triangles.extend([[0, side + 1, side], [last, last + side, last + side + 1]]);
        body.materials.extend([SCALES; 2]);
    }
    add_fins(&mut body, level);
    body
}

fn add_fins(body: &mut Body, level: usize) {
    let upright = |corners: [[f32; 2]; 3]| corners.map(|[y, z]| on_spine(vec3(0.0, y, z)));
    for up in [1.0, -1.0] {
        blade(body, upright([[0.0, -0.135], [0.085 * up, -0.25], [0.0, -0.205]]), FINS);
    }
    blade(body, upright([[0.055, 0.12], [0.1, 0.04], [0.035, -0.05]]), FINS);
    if level == 2 {
        return;
    }
    blade(body, upright([[-0.045, 0.0], [-0.078, -0.06], [-0.022, -0.09]]), FINS);
    for (joint, side) in [(JOINTS.len() as u16, 1.0), (JOINTS.len() as u16 + 1, -1.0)] {
        let mirror = vec3(side, 1.0, 1.0);
        let corners = [Vec3::ZERO, vec3(0.04, -0.002, -0.065), vec3(0.022, -0.03, -0.05)];
        let corners = corners.map(|corner| Vertex {
            position: (FIN + corner) * mirror + Vec3::Y * SPINE,
            joints: [joint, 0, 0, 0],
            weights: [1.0, 0.0, 0.0, 0.0],
        });
        blade(body, corners, FINS);
        if level == 0 {
            eye(body, side);
        }
    }
}

/// A triangle with two faces, a hair apart so that each keeps its own normal.
fn blade(body: &mut Body, [a, b, c]: [Vertex; 3], material: u16) {
    for face in [[a, b, c], [a, c, b]] {
        let [from, to] = [1, 2].map(|at| face[at].position - a.position);
        let (out, first) = (from.cross(to).normalize() * 5e-4, body.vertices.len() as u32);
        body.vertices.extend(face.map(|own| Vertex { position: own.position + out, ..own }));
        body.triangles.push([first, first + 1, first + 2]);
        body.materials.push(material);
    }
}

/// A low cone, whose rim is in the head.
fn eye(body: &mut Body, side: f32) {
    let (middle, first) = (vec3(0.0175 * side, 0.012, 0.197), body.vertices.len() as u32);
    body.vertices.push(on_spine(middle + Vec3::X * (0.005 * side)));
    for corner in 0..8 {
        let (sine, cosine) = libm::sincosf(TAU * corner as f32 / 8.0 * side);
        body.vertices.push(on_spine(middle + vec3(-0.25 * side * sine, cosine, sine) * 0.009));
        body.triangles.push([first, first + 1 + corner, first + 1 + (corner + 1) % 8]);
        body.materials.push(EYES);
    }
}
