//! The mannequin's own motion, composed from a few curves and sinusoids for each pace.
//!
//! The tables are in degrees and metres. The left heel lands at phase 0.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3};

use super::{ARMS, bend_trunk, for_side, outwards, shrug};
use crate::clip::{CYCLE_KEYS, FOOT_KEYS};
use crate::curve::{hermite, lerp, through};
use crate::foot::Sole;
use crate::{Action, Clip, FootTrack, Rig, Skeleton, SwingKey};

/// One speed of walking or running.
struct Pace {
    name: &'static str,
    action: Action,
    speed: f32,
    /// Cycles a second.
    cadence: f32,
    duty: f32,
    /// How far ahead of the hips the foot lands.
    reach: f32,
    /// The foot's pitch as it lands, and as it lifts.
    pitch: [f32; 2],
    /// The ankle's greatest height in the swing.
    kick: f32,
    /// The hips' mean height, and how far they rise above it.
    hips: [f32; 2],
    lean: f32,
    /// The turn of the pelvis, and of the chest against it.
    twist: [f32; 2],
    /// The upper arm's mean angle forwards, and its swing.
    arm: [f32; 2],
    /// The elbow's mean bend, and its swing.
    elbow: [f32; 2],
}

#[rustfmt::skip]
const PACES: [Pace; 6] = [
    Pace { name: "stroll", action: Action::Walk, speed: 0.7, cadence: 0.72, duty: 0.63, reach: 0.24, pitch: [-14.0, 38.0],
           kick: 0.185, hips: [0.972, 0.011], lean: 1.5, twist: [3.5, 2.5], arm: [-1.0, 9.0], elbow: [17.0, 6.0] },
    Pace { name: "walk", action: Action::Walk, speed: 1.3, cadence: 0.92, duty: 0.59, reach: 0.335, pitch: [-21.0, 50.0],
           kick: 0.235, hips: [0.960, 0.021], lean: 3.0, twist: [5.5, 4.0], arm: [-4.5, 15.5], elbow: [25.0, 11.0] },
    Pace { name: "march", action: Action::Walk, speed: 1.9, cadence: 1.10, duty: 0.56, reach: 0.39, pitch: [-25.0, 56.0],
           kick: 0.265, hips: [0.941, 0.029], lean: 5.0, twist: [8.0, 5.0], arm: [-4.0, 24.0], elbow: [36.0, 18.0] },
    Pace { name: "jog", action: Action::Run, speed: 2.7, cadence: 1.32, duty: 0.33, reach: 0.20, pitch: [-7.0, 50.0],
           kick: 0.36, hips: [0.950, 0.038], lean: 7.0, twist: [5.0, 9.0], arm: [-16.0, 22.0], elbow: [88.0, 10.0] },
    Pace { name: "run", action: Action::Run, speed: 4.0, cadence: 1.43, duty: 0.28, reach: 0.22, pitch: [-6.0, 56.0],
           kick: 0.50, hips: [0.942, 0.034], lean: 10.0, twist: [6.0, 12.0], arm: [-15.0, 32.0], elbow: [90.0, 14.0] },
    Pace { name: "sprint", action: Action::Run, speed: 6.0, cadence: 1.65, duty: 0.23, reach: 0.24, pitch: [-3.0, 60.0],
           kick: 0.62, hips: [0.932, 0.026], lean: 13.0, twist: [7.0, 13.0], arm: [-10.0, 46.0], elbow: [88.0, 20.0] },
];

/// How one person differs from another, at every pace.
struct Manner {
    name: &'static str,
    /// Scales the swing of the left and right arms.
    swing: [f32; 2],
    /// Scales the side-to-side motion, and the width of the steps.
    roll: f32,
    /// Added to the lean of the chest and the bend of the elbows.
    stoop: f32,
    toe_out: f32,
    /// Seconds for one loop of the idle.
    restlessness: f32,
}

#[rustfmt::skip]
const MANNERS: [Manner; 3] = [
    Manner { name: "even", swing: [1.0, 0.9], roll: 1.0, stoop: 0.0, toe_out: 6.0, restlessness: 9.0 },
    Manner { name: "bold", swing: [1.15, 1.3], roll: 1.25, stoop: -2.5, toe_out: 10.0, restlessness: 7.5 },
    Manner { name: "weary", swing: [0.8, 0.6], roll: 0.9, stoop: 6.0, toe_out: 4.0, restlessness: 11.0 },
];

/// One key of the body above the legs. Angles are pitch, turn and roll in the agent's space.
struct Posture {
    hips: Vec3,
    pelvis: Vec3,
    chest: Vec3,
    head: Vec3,
    arms: [Arm; 2],
}

/// Degrees from hanging straight down.
struct Arm {
    forwards: f32,
    outwards: f32,
    /// Brings a bent forearm across the body.
    inwards: f32,
    elbow: f32,
    wrist: f32,
}

pub(super) fn all(skeleton: &Skeleton, rig: &Rig) -> Vec<Clip> {
    let (sole, joints) = (Sole::of(skeleton, rig), skeleton.joints.len());
    let mut clips = Vec::new();
    for manner in &MANNERS {
        let stance = |side| {
            (
                Vec2::new(0.105 * outwards(side), -0.03),
                (manner.toe_out + 3.0).to_radians() * outwards(side),
            )
        };
        let (hips, rotations) = keys(joints, |phase| standing(manner, phase));
        clips.push(Clip {
            name: format!("{} idle", manner.name),
            action: Action::Idle,
            duration: manner.restlessness,
            speed: 0.0,
            hips,
            rotations,
            feet: [0, 1].map(stance).map(|(home, toe_out)| FootTrack::shuffle(home, toe_out)),
            own: Vec::new(),
            entry: Default::default(),
        });
        clips.extend(PACES.iter().map(|pace| {
            let (hips, rotations) = keys(joints, |phase| moving(pace, manner, phase));
            Clip {
                name: format!("{} {}", manner.name, pace.name),
                action: pace.action,
                duration: 1.0 / pace.cadence,
                speed: pace.speed,
                hips,
                rotations,
                feet: [0, 1].map(|side| foot(pace, manner, &sole, side)),
                own: Vec::new(),
                entry: Default::default(),
            }
        }));
    }
    let bulk = super::bulk(skeleton, rig);
    for clip in &mut clips {
        clip.hips.iter_mut().for_each(|hips| hips.y += bulk.y);
        (0..2).for_each(|side| clip.feet[side].home.x += bulk.x * outwards(side));
    }
    clips
}

/// A cosine with `count` peaks in a cycle, one of them at the phase `peak`.
fn wave(phase: f32, count: f32, peak: f32) -> f32 {
    libm::cosf(TAU * count * (phase - peak))
}

fn moving(pace: &Pace, manner: &Manner, phase: f32) -> Posture {
    let runs = pace.action == Action::Run;
    // A walk vaults over the standing leg, and a run sinks into it.
    let lowest = if runs { 0.45 * pace.duty } else { 0.09 - 0.028 * pace.speed };
    // The left leg is furthest ahead, and so the left arm furthest back.
    let stretch = if runs { -0.13 } else { 0.0 };
    let (once, twice) = (|peak| wave(phase, 1.0, peak), |peak| wave(phase, 2.0, peak));
    let sway = manner.roll * if runs { 0.009 } else { 0.032 - 0.008 * pace.speed };
    let surge = if runs { 0.008 * twice(lowest - 0.125) } else { 0.011 * twice(lowest + 0.125) };
    // A vault has a broad top and a narrow dip, which keeps the standing knee straight for longer.
    let vault = if runs { 0.0 } else { 0.12 * (wave(phase, 4.0, lowest) - 1.0) };
    let hip_drop = manner.roll * (1.8 + 0.9 * pace.speed.min(2.5));
    let arm = |side: usize| {
        let back =
            |lag: f32| wave(phase, 1.0, stretch + 0.5 * side as f32 + lag) * manner.swing[side];
        Arm {
            forwards: pace.arm[0] - pace.arm[1] * back(0.02),
            outwards: if runs { 16.0 + 3.0 * back(0.0) } else { 9.5 + 1.0 * back(0.1) },
            inwards: if runs { 16.0 - 8.0 * back(0.02) } else { 7.0 },
            // The forearm and hand trail the upper arm, and the elbow bends most in front.
            elbow: pace.elbow[0] + manner.stoop
                - pace.elbow[1] * (back(0.06) - 0.2 * twice(stretch + 0.06)),
            wrist: -4.0 * back(0.14),
        }
    };
    Posture {
        hips: Vec3::new(
            sway * once(0.5 * pace.duty),
            pace.hips[0] - pace.hips[1] * (twice(lowest) + vault),
            surge,
        ),
        pelvis: Vec3::new(
            pace.lean + 0.8 * twice(lowest + 0.3),
            -pace.twist[0] * once(stretch),
            hip_drop * (once(0.15) + 0.25 * wave(phase, 3.0, 0.13)),
        ),
        chest: Vec3::new(
            pace.lean + manner.stoop + 0.2 * pace.lean * twice(lowest + 0.08),
            pace.twist[1] * manner.roll * once(stretch + 0.04),
            -1.3 * manner.roll * once(0.2),
        ),
        head: Vec3::new(
            2.0 + manner.stoop + 0.9 * twice(lowest + 0.2),
            1.0 * once(stretch + 0.1),
            0.5 * once(0.3),
        ),
        arms: [0, 1].map(arm),
    }
}

/// Shifts its weight from foot to foot, breathes, and glances about.
fn standing(manner: &Manner, phase: f32) -> Posture {
    let weight = through(&[(0.0, 1.0), (0.3, 1.0), (0.5, -0.8), (0.8, -0.8), (1.0, 1.0)], phase)
        * manner.roll;
    let glances = [
        (0.0, 0.0),
        (0.1, 0.0),
        (0.19, 22.0),
        (0.31, 22.0),
        (0.41, 2.0),
        (0.58, 2.0),
        (0.66, -16.0),
        (0.8, -16.0),
        (0.9, 0.0),
        (1.0, 0.0),
    ];
    let (glance, breath) = (through(&glances, phase), wave(phase, 3.0, 0.0));
    let arm = |side: usize| Arm {
        forwards: -1.0 + 1.2 * wave(phase, 2.0, 0.2 * side as f32),
        outwards: 9.0 + 0.4 * breath + 2.0 * weight * outwards(side),
        inwards: 14.0,
        elbow: 14.0 + 0.5 * manner.stoop + 1.5 * wave(phase, 2.0, 0.1 + 0.3 * side as f32),
        wrist: 2.0,
    };
    Posture {
        hips: Vec3::new(0.028 * weight, 0.985, 0.005 * wave(phase, 2.0, 0.15)),
        pelvis: Vec3::new(0.0, 1.5 * weight + 0.06 * glance, 1.6 * weight),
        chest: Vec3::new(manner.stoop - 0.7 * breath, 0.2 * glance, -weight),
        head: Vec3::new(1.0 + manner.stoop + 1.5 * wave(phase, 2.0, 0.4), glance, 0.5 * weight),
        arms: [0, 1].map(arm),
    }
}

fn keys(joints: usize, posture: impl Fn(f32) -> Posture) -> (Vec<Vec3>, Vec<Quat>) {
    let postures: Vec<Posture> =
        (0..CYCLE_KEYS).map(|key| posture(key as f32 / CYCLE_KEYS as f32)).collect();
    let rotations = postures.iter().flat_map(|posture| posture.rotations(joints));
    (postures.iter().map(|posture| posture.hips).collect(), rotations.collect())
}

impl Posture {
    fn rotations(&self, joints: usize) -> Vec<Quat> {
        let rotation = |degrees: Vec3| {
            let angles = degrees * (TAU / 360.0);
            Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
        };
        let mut rotations = vec![Quat::IDENTITY; joints];
        bend_trunk(&mut rotations, [self.pelvis, self.chest, self.head].map(rotation));

        for (side, ([collar, upper, fore, hand], arm)) in
            ARMS.into_iter().zip(&self.arms).enumerate()
        {
            let shrug = shrug(arm.forwards.to_radians());
            // An arm hangs by gravity, whatever the chest's lean.
            let hanging =
                rotation(Vec3::new(-arm.forwards - 0.7 * self.chest.x, 0.0, arm.outwards))
                    * rotation(Vec3::new(0.0, -arm.inwards, -90.0));
            rotations[collar] = for_side(side, shrug);
            rotations[upper] = for_side(side, shrug.inverse() * hanging);
            rotations[fore] = for_side(side, rotation(Vec3::Y * -arm.elbow));
            rotations[hand] = for_side(side, rotation(Vec3::new(0.0, -arm.wrist, -6.0)));
        }
        rotations
    }
}

fn foot(pace: &Pace, manner: &Manner, sole: &Sole, side: usize) -> FootTrack {
    let ([landing, lifting], runs) = (pace.pitch, pace.action == Action::Run);
    let [start, end] = [lifting, landing].map(|pitch| sole.roll(pitch.to_radians()).y);
    let (stance, pitch, height, slopes) = if runs {
        (
            [
                (0.0, landing),
                (0.16, 0.0),
                (0.42, 0.0),
                (0.62, 0.16 * lifting),
                (0.82, 0.5 * lifting),
                (1.0, lifting),
            ],
            [
                (0.0, lifting),
                (0.12, lifting + 26.0),
                (0.32, lifting + 0.9 * lifting),
                (0.6, 0.85 * lifting),
                (0.88, landing - 2.0),
                (1.0, landing),
            ],
            [
                (0.0, start),
                (0.14, lerp(start, pace.kick, 0.45)),
                (0.4, pace.kick),
                (0.64, lerp(end, pace.kick, 0.55)),
                (0.86, lerp(end, pace.kick, 0.17)),
                (1.0, end),
            ],
            (0.3, 0.3),
        )
    } else {
        (
            [
                (0.0, landing),
                (0.17, 0.0),
                (0.56, 0.0),
                (0.74, 0.09 * lifting),
                (0.88, 0.4 * lifting),
                (1.0, lifting),
            ],
            [
                (0.0, lifting),
                (0.15, 1.4 * lifting),
                (0.38, 0.95 * lifting),
                (0.62, 0.2 * lifting),
                (0.93, 1.12 * landing),
                (1.0, landing),
            ],
            [
                (0.0, start),
                (0.09, lerp(start, pace.kick, 0.62)),
                (0.25, pace.kick),
                (0.6, 0.128),
                (0.82, 0.106),
                (1.0, end),
            ],
            (0.42, 0.15),
        )
    };
    let parts = (0..FOOT_KEYS).map(|key| key as f32 / (FOOT_KEYS - 1) as f32);
    let swing = parts.clone().map(|part| {
        // A runner's heel folds up behind before the knee drives it through.
        let lag = if runs { 0.025 * (1.0 - wave(part, 1.0, 0.0)) } else { 0.0 };
        let progress = hermite(0.0, slopes.0, 1.0, slopes.1, part) - lag;
        SwingKey {
            progress,
            lift: through(&height, part) - lerp(start, end, progress),
            // The foot bows outwards to pass the standing leg.
            sway: outwards(side) * 0.012 * (1.0 - wave(part, 1.0, 0.0)),
            pitch: through(&pitch, part).to_radians(),
        }
    });
    let width = manner.roll * if runs { 0.045 } else { 0.075 - 0.008 * pace.speed };
    FootTrack {
        duty: pace.duty,
        home: Vec2::new(
            outwards(side) * width,
            pace.reach - 0.5 * pace.duty * pace.speed / pace.cadence,
        ),
        toe_out: outwards(side) * manner.toe_out.to_radians(),
        stance: parts.map(|part| through(&stance, part).to_radians()).collect(),
        swing: swing.collect(),
    }
}
