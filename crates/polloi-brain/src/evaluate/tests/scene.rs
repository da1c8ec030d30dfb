//! A small world for rules to run in. Nobody in it moves unless a test moves them.

use std::f32::consts::SQRT_2;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, vec3};

use super::mix;
use crate::tree::Kind;
use crate::{
    Body, Cast, Diagnostic, Goal, Intent, Labels, Minds, Moment, NOBODY, Names, Program, Set,
    Severity, Sighting, Trace, parse,
};

/// The brain of those who are only there to be sensed.
pub const EXTRA: &str = "remember fear = 7\nstate CALM";
/// Where a wall along Z stands.
pub const WALL: f32 = 2.5;

/// Spots, shapes and bounds are discs. Roads and paths are 4 m wide and run along +X.
struct Discs {
    alarm: f32,
}

fn centre(kind: Kind, index: usize) -> Vec3 {
    match kind {
        Kind::Spot => [vec3(6.0, 0.0, 8.0), vec3(-4.0, 0.0, 0.0), vec3(0.0, 0.0, 0.5)][index],
        Kind::Shape => vec3(0.0, 0.0, 5.5),
        Kind::Bound => [Vec3::ZERO, vec3(3.0, 0.0, 0.0)][index],
        Kind::Road => vec3(0.0, 0.0, 1.5),
        Kind::Path => [vec3(0.0, 0.0, -0.5), vec3(0.0, 0.0, 9.0)][index],
    }
}

impl Set for Discs {
    fn sight(&self, kind: Kind, index: usize, from: Vec3) -> Sighting {
        let at = centre(kind, index);
        if let Kind::Road | Kind::Path = kind {
            let offset = at.z - from.z;
            let (inside, outer) = (offset.abs() <= 2.0, offset.abs() > 1.0);
            return Sighting {
                at: at.with_x(from.x),
                distance: (offset.abs() - 2.0).max(0.0),
                inside,
                along: Vec2::X,
                inwards: if outer { -20_f32.to_radians().copysign(offset) } else { 0.0 },
                on_edge: inside && outer,
                offset,
                width: 4.0,
                ..Sighting::default()
            };
        }
        let apart = (at - from).xz().length();
        let distance = if kind == Kind::Spot { apart } else { (apart - 1.0).max(0.0) };
        Sighting { at, distance, radius: 1.0, inside: apart <= 1.0, ..Sighting::default() }
    }

    fn nearest(&self, kind: Kind, among: &[u32], from: Vec3) -> Option<usize> {
        let distance = |&index: &usize| self.sight(kind, index, from).distance;
        among.iter().map(|&index| index as usize).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn is_hidden(&self, from: Vec3, to: Vec3) -> bool {
        (from.x < WALL) != (to.x < WALL)
    }

    fn attribute(&self, _: usize) -> f32 {
        self.alarm
    }
}

/// Those of a shot in metres, at 24 frames a second.
pub fn names() -> Names {
    let words = |words: &[&str]| Vec::from_iter(words.iter().map(|&word| word.to_owned()));
    let thing =
        |name: &str, number, tags: &[&str]| Labels { name: name.into(), number, tags: words(tags) };
    let spots =
        vec![thing("exit", 0, &["shop"]), thing("Café", 7, &["shop"]), thing("here", 1, &[])];
    Names {
        objects: [
            spots,
            vec![thing("ball", 0, &[])],
            vec![thing("pit", 0, &[]), thing("pen", 1, &[])],
            vec![thing("lane", 0, &[])],
            vec![thing("near", 0, &[]), thing("far", 1, &[])],
        ],
        attributes: words(&["alarm"]),
        types: words(&["walker", "rider"]),
        teams: words(&["red", "blue"]),
        actions: vec![words(&["cheer", "attack"]); 3],
        tags: vec![[("attack".into(), words(&["upper", "lower", "right"]))].into(); 3],
        bones: Vec::from(
            [("head", 0, 5), ("shin", 0, 2), ("shin", 0, 3), ("tail", 1, 5)].map(
                |(name, character, joint)| crate::Bone { name: name.into(), character, joint },
            ),
        ),
        metres: 1.0,
        z_up: false,
        origin: DVec3::ZERO,
        fps: 24.0,
    }
}

pub fn link(texts: &[&str], names: &Names) -> Result<Program, (usize, Diagnostic)> {
    let brain = |text: &&str| {
        let parsed = parse(text);
        let error = parsed.diagnostics.iter().find(|own| own.severity == Severity::Error);
        assert_eq!(error, None, "{text}");
        parsed.brain
    };
    Program::link(texts.iter().map(brain).collect(), names)
}

/// One of the red team who stands facing +Z.
pub fn body(x: f32, z: f32) -> Body {
    Body {
        position: vec3(x, 0.0, z),
        ahead: Vec2::Y,
        pace: 1.25,
        radius: 0.25,
        master: NOBODY,
        opponent: NOBODY,
        playing: NOBODY,
        group: NOBODY,
        present: true,
        ..Body::default()
    }
}

/// A walker with no goal.
pub fn cast(brain: u32, key: u64) -> Cast {
    Cast { brain, agent_type: 0, character: 0, key: mix(key), start: Vec3::ZERO, goal: Goal::None }
}

pub struct Scene {
    pub minds: Minds,
    pub bodies: Vec<Body>,
    pub collisions: Vec<crate::Collision>,
    pub intents: Vec<Intent>,
    pub step: f64,
    pub first_frame: f64,
    /// Steps so far.
    taken: u32,
}

impl Scene {
    pub fn of(minds: Minds, bodies: Vec<Body>) -> Self {
        let intents = vec![Intent::IDLE; bodies.len()];
        Self {
            minds,
            bodies,
            collisions: Vec::new(),
            intents,
            step: 0.1,
            first_frame: 1.0,
            taken: 0,
        }
    }

    pub fn new(text: &str) -> Self {
        Self::among(text, &names())
    }

    /// Agent 0 has the brain, and walks along +Z from the origin. The rest have [`EXTRA`]:
    ///
    /// 1. its master, a friend and a rider with 40 `hp`, 3 m off at 90°, behind the wall;
    /// 2. its opponent, an enemy who runs and has been hit, 2 m off at -45°;
    /// 3. a beaten enemy, 4 m behind;
    /// 4. a friend upstairs;
    /// 5. a friend who has left;
    /// 6. an enemy 20 m ahead, with no brain.
    pub fn among(text: &str, names: &Names) -> Self {
        let bodies = vec![
            Body { velocity: Vec3::Z, master: 1, opponent: 2, ..body(0.0, 0.0) },
            Body {
                velocity: vec3(-2.0, 0.0, 1.0),
                ahead: Vec2::NEG_X,
                playing: 0,
                ..body(3.0, 0.0)
            },
            Body {
                velocity: Vec3::Z * 3.0,
                team: 1,
                opponent: 0,
                hit: true,
                ..body(-SQRT_2, SQRT_2)
            },
            Body { team: 1, beaten: true, fallen: true, ..body(0.0, -4.0) },
            Body { position: vec3(0.0, 3.0, 1.0), ..body(0.0, 0.0) },
            Body { present: false, ..body(0.0, 0.5) },
            Body { team: 1, ..body(0.0, 20.0) },
        ];
        let mut casts = Vec::from_iter((0..7).map(|agent| cast(1, agent)));
        casts[0] = Cast { start: Vec3::Z * -6.0, goal: Goal::Spot(1), ..cast(0, 0) };
        (casts[1].agent_type, casts[6].brain) = (1, NOBODY);
        let program = link(&[text, EXTRA], names).unwrap_or_else(|own| panic!("{own:?}\n{text}"));
        let hurt = |agent| if agent == 1 { &[(0, [40.0; 2])][..] } else { &[] };
        Self::of(Minds::new(program, casts, 0, hurt), bodies)
    }

    /// So many with one brain, out of each other's reach.
    pub fn crowd(text: &str, count: usize) -> Self {
        let casts = (0..count as u64).map(|agent| cast(0, agent)).collect();
        let bodies = (0..count).map(|agent| body(10.0 * agent as f32, 0.0)).collect();
        Self::of(Minds::new(link(&[text], &names()).unwrap(), casts, 0, |_| &[]), bodies)
    }

    /// The attribute `alarm` is 3 more than the time.
    fn at_this_moment<T>(
        &mut self,
        task: impl FnOnce(&mut Minds, &Moment, &mut [Intent]) -> T,
    ) -> T {
        let time = f64::from(self.taken) * self.step;
        let moment = Moment {
            bodies: &self.bodies,
            collisions: &self.collisions,
            set: &Discs { alarm: 3.0 + time as f32 },
            clock: self.taken + 1,
            step: self.step,
            time,
            frame: self.first_frame + 24.0 * time,
        };
        task(&mut self.minds, &moment, &mut self.intents)
    }

    pub fn run(&mut self, steps: usize) -> &mut Self {
        for _ in 0..steps {
            self.at_this_moment(Minds::decide);
            self.taken += 1;
        }
        self
    }

    pub fn trace(&mut self, agent: usize) -> Option<(Trace, Intent)> {
        self.at_this_moment(|minds, moment, _| minds.trace(moment, agent))
    }

    /// Everybody's.
    pub fn column(&self, variable: &str) -> Vec<f32> {
        let program = self.minds.program();
        let column = program.columns.iter().position(|own| own.name == variable).unwrap();
        self.minds.rows().chunks(program.width).map(|row| row[column]).collect()
    }

    /// Agent 0's.
    pub fn read(&self, variable: &str) -> f32 {
        self.column(variable)[0]
    }

    pub fn mean(&self, variable: &str) -> f32 {
        self.column(variable).iter().sum::<f32>() / self.bodies.len() as f32
    }

    pub fn state(&self, agent: usize) -> &str {
        &self.minds.program().states[self.minds.states()[agent] as usize]
    }
}
