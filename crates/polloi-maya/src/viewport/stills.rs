//! The few poses that stand for all of a character's actions at a distance.
//!
//! Every pose costs render items, so there is a fixed number however many clips there are. Each is
//! the moment that those before it serve worst, so they go where the body moves most.

use polloi_motion::{Character, Cover, Glance, Library, Placed, Play, Playing};

/// The most poses.
const MOST: usize = 40;
/// The moments of each clip that are looked at, from its first key to its last.
const MOMENTS: usize = 33;
/// Metres that a joint may be out by before another pose is worth its items.
const CLOSE_ENOUGH: f32 = 0.06;
/// The speed past which moving legs matter more than what the arms do, in metres a second.
const STRIDING: f32 = 0.9;

/// Which pose stands for each moment of each clip.
pub struct Stills(Vec<[Still; MOMENTS]>);

/// One of the poses.
#[derive(Clone, Copy)]
pub struct Still {
    pub index: u8,
    /// Whether the body is down, and so must follow the slope of the ground.
    pub is_low: bool,
}

/// Every moment of every clip, as its joints in the agent's own space.
pub fn moments(library: &Library) -> Vec<Vec<Placed>> {
    let character = library.character();
    let joints = |(clip, moment): (usize, usize)| {
        let time = character.actions[clip].duration * moment as f32 / (MOMENTS - 1) as f32;
        let (pose, mut joints) = (library.action_pose(Playing { clip, time })?, Vec::new());
        character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut joints);
        Some(joints)
    };
    let all = (0..character.actions.len() * MOMENTS).map(|at| (at / MOMENTS, at % MOMENTS));
    all.filter_map(joints).collect()
}

fn difference(one: &[Placed], other: &[Placed]) -> f32 {
    let gaps = one.iter().zip(other).map(|(a, b)| a.position.distance_squared(b.position));
    gaps.fold(0.0, f32::max).sqrt()
}

impl Stills {
    /// Chooses among the [`moments`], and gives the index of each that it chose.
    pub fn choose(character: &Character, moments: &[Vec<Placed>]) -> (Self, Vec<usize>) {
        // A pose that is held is seen for longest, so those come first, as far as they can.
        let ends = (1..).map(|clip| clip * MOMENTS - 1).zip(&character.actions);
        let mut held = ends.filter(|(_, clip)| clip.play == Play::Hold).take(MOST / 4);
        let (mut chosen, mut nearest) = (Vec::new(), vec![(f32::MAX, 0); moments.len()]);
        while chosen.len() < MOST {
            let worst = (0..moments.len()).max_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0));
            let worst = worst.filter(|&worst| nearest[worst].0 > CLOSE_ENOUGH);
            let Some(next) = held.next().map(|(end, _)| end).or(worst) else { break };
            for (moment, nearest) in moments.iter().zip(&mut nearest) {
                let difference = difference(moment, &moments[next]);
                if difference < nearest.0 {
                    *nearest = (difference, chosen.len());
                }
            }
            chosen.push(next);
        }
        let still = |&(_, index): &(f32, usize)| {
            let head = moments[chosen[index]][character.rig.head].position;
            Still { index: index as u8, is_low: head.y < 0.6 * character.leg_length() }
        };
        let clips = nearest.as_chunks().0.iter().map(|clip| clip.each_ref().map(still));
        (Self(clips.collect()), chosen)
    }

    /// The pose for what an agent plays, unless its gait is more like it.
    #[inline]
    pub fn of(&self, character: &Character, glance: &Glance) -> Option<Still> {
        let playing = glance.root.action?;
        let clip = character.actions.get(playing.clip)?;
        let moment = (clip.part(playing.time) * (MOMENTS - 1) as f32 + 0.5) as usize;
        let shows = (clip.cover == Cover::Whole && !glance.is_confined) || glance.speed < STRIDING;
        shows.then(|| self.0[playing.clip][moment])
    }
}
