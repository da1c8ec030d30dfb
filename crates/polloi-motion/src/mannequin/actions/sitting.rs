//! Sitting on a seat 0.45 m high behind the feet, and rising from it. The feet stay planted.

use super::{HANGS, STANDING, Score};

pub(super) const ALL: [Score; 6] = [UPRIGHT, LEANING, ARMS_FOLDED, STAND_UP, SIT_DOWN, WAVE];

/// The hips on the seat, just off it, over the feet, and standing.
const SEAT: [f32; 3] = [0.0, 0.585, -0.45];
const LIFTED: [f32; 3] = [0.0, 0.64, -0.33];
const RISING: [f32; 3] = [0.0, 0.84, -0.13];
const TALL: [f32; 3] = [0.0, 0.98, 0.0];

const ON_THIGH: [f32; 6] = [-0.04, -0.39, 0.23, 0.6, -0.2, -1.0];
const ON_KNEE: [f32; 6] = [-0.03, -0.36, 0.1, 0.7, 0.2, -1.0];
const CLASPED: [f32; 6] = [-0.11, -0.29, 0.24, 0.5, -1.0, -0.4];
const FOLDED: [[f32; 6]; 2] =
    [[-0.21, -0.2, 0.2, 1.0, -0.8, 0.2], [-0.21, -0.26, 0.19, 1.0, -0.8, 0.1]];

const fn pitch(degrees: f32) -> [f32; 3] {
    [degrees, 0.0, 0.0]
}

/// Hands on its thighs, looking from side to side.
#[rustfmt::skip]
const UPRIGHT: Score = Score {
    name: "upright", action: "sit", duration: 7.0, fade: 0.6, rate: 3.0,
    hips: &[(0.0, SEAT)],
    pelvis: &[(0.0, pitch(-8.0))],
    chest: &[(0.0, [7.0, 3.0, 0.0]), (2.0, [9.0, 4.0, 1.0]), (3.6, [6.0, -4.0, 0.0]), (5.4, [9.0, -3.0, -1.0]), (7.0, [7.0, 3.0, 0.0])],
    head: &[(0.0, [6.0, 14.0, 0.0]), (2.0, [8.0, 18.0, 0.0]), (3.2, [5.0, -12.0, 0.0]), (5.6, [8.0, -17.0, 0.0]), (7.0, [6.0, 14.0, 0.0])],
    hands: [&[(0.0, ON_THIGH)]; 2],
    ..STANDING
};

/// Forwards, with its hands between its knees.
#[rustfmt::skip]
const LEANING: Score = Score {
    name: "leaning", duration: 6.0,
    pelvis: &[(0.0, pitch(6.0))],
    chest: &[(0.0, [32.0, -2.0, 0.0]), (3.0, [37.0, 3.0, 1.0]), (6.0, [32.0, -2.0, 0.0])],
    head: &[(0.0, [8.0, -10.0, 0.0]), (1.6, [10.0, -7.0, 0.0]), (3.0, [10.0, 12.0, 2.0]), (4.6, [7.0, 9.0, 0.0]), (6.0, [8.0, -10.0, 0.0])],
    hands: [&[(0.0, CLASPED)]; 2],
    ..UPRIGHT
};

#[rustfmt::skip]
const ARMS_FOLDED: Score = Score {
    name: "arms folded", duration: 8.0,
    pelvis: &[(0.0, pitch(-14.0))],
    chest: &[(0.0, [-2.0, 0.0, 2.0]), (2.0, [0.0, 2.0, 1.0]), (4.0, [-2.0, 2.0, -2.0]), (6.0, [0.0, -1.0, -1.0]), (8.0, [-2.0, 0.0, 2.0])],
    head: &[(0.0, [8.0, -4.0, 3.0]), (2.6, [9.0, 0.0, 2.0]), (3.8, [4.0, 26.0, -2.0]), (5.2, [5.0, 24.0, -2.0]), (6.2, [9.0, -6.0, 0.0]), (8.0, [8.0, -4.0, 3.0])],
    hands: [&[(0.0, FOLDED[0])], &[(0.0, FOLDED[1])]],
    ..UPRIGHT
};

/// Leans over its feet, and pushes off its knees.
#[rustfmt::skip]
const STAND_UP: Score = Score {
    name: "stand up", action: "stand_up", duration: 1.3, rate: 15.0,
    hips: &[(0.0, SEAT), (0.25, SEAT), (0.48, LIFTED), (0.76, RISING), (1.1, TALL)],
    pelvis: &[(0.0, pitch(-6.0)), (0.48, pitch(30.0)), (0.76, pitch(22.0)), (1.1, pitch(0.0))],
    chest: &[(0.0, pitch(12.0)), (0.45, pitch(44.0)), (0.76, pitch(30.0)), (1.15, pitch(0.0))],
    head: &[(0.0, pitch(6.0)), (0.5, pitch(20.0)), (1.1, pitch(0.0))],
    hands: [&[(0.0, ON_THIGH), (0.48, ON_KNEE), (1.05, HANGS)]; 2],
    ..STANDING
};

#[rustfmt::skip]
const SIT_DOWN: Score = Score {
    name: "sit down", action: "sit_down", duration: 1.5, fade: 0.4, rate: 15.0,
    hips: &[(0.0, TALL), (0.1, TALL), (0.45, RISING), (0.75, LIFTED), (1.0, SEAT)],
    pelvis: &[(0.1, pitch(0.0)), (0.45, pitch(22.0)), (0.75, pitch(28.0)), (1.3, pitch(-6.0))],
    chest: &[(0.1, pitch(0.0)), (0.45, pitch(28.0)), (0.8, pitch(40.0)), (1.4, pitch(12.0))],
    head: &[(0.1, pitch(0.0)), (0.75, pitch(20.0)), (1.4, pitch(6.0))],
    hands: [&[(0.15, HANGS), (0.75, ON_KNEE), (1.35, ON_THIGH)]; 2],
    ..STANDING
};

const AHEAD: [f32; 6] = [0.07, 0.0, 0.38, 0.7, -1.0, -0.1];
const ALOFT: [f32; 6] = [0.16, 0.5, 0.08, 1.0, -0.2, 0.3];

/// Springs up with both arms raised, and sits again.
#[rustfmt::skip]
const WAVE: Score = Score {
    name: "rise and sit", action: "wave", duration: 2.4, rate: 15.0,
    hips: &[(0.0, SEAT), (0.16, SEAT), (0.36, LIFTED), (0.6, RISING), (0.9, TALL), (1.2, TALL), (1.5, RISING), (1.76, LIFTED), (2.0, SEAT)],
    pelvis: &[(0.0, pitch(-6.0)), (0.38, pitch(26.0)), (0.9, pitch(0.0)), (1.2, pitch(0.0)), (1.72, pitch(24.0)), (2.25, pitch(-6.0))],
    chest: &[(0.0, pitch(12.0)), (0.36, pitch(36.0)), (0.92, pitch(-9.0)), (1.2, pitch(-6.0)), (1.76, pitch(32.0)), (2.3, pitch(12.0))],
    head: &[(0.0, pitch(6.0)), (0.36, pitch(14.0)), (0.95, pitch(-16.0)), (1.76, pitch(14.0)), (2.3, pitch(6.0))],
    hands: [&[(0.05, ON_THIGH), (0.48, AHEAD), (0.88, ALOFT), (1.25, ALOFT), (1.68, AHEAD), (2.2, ON_THIGH)]; 2],
    ..STANDING
};
