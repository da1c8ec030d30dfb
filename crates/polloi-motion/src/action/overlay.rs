//! Blends what plays over the pose of the gait.

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::act::{Layer, SECOND};
use super::reel::Reel;
use super::terrain::{self, Bed};
use crate::curve::{lerp, mix, mix_places, smoothstep};
use crate::foot::{Foot, Limb};
use crate::moment::{Moment, changed, moved};
use crate::{ActionClip, Cover, Library, Placed, Playing, Pose, Root, State, legs};

/// Seconds in which a clip that travels takes the feet off the gait's footprints.
const LEAVING: f32 = 0.3;
/// The highest that a foot lifts to step from one clip's stance to another's, in metres.
const STEP_HEIGHT: f32 = 0.06;

/// The gait's pose, in the agent's space.
pub(crate) struct Beneath {
    pub is_among_steps: bool,
    pub hips: Placed,
    pub feet: [Foot; 2],
    pub planted: [bool; 2],
    /// From 0 for one who stands still to 1 for one who steps.
    pub stir: f32,
}

/// What a layer says of the body from the hips down.
#[derive(Clone, Copy)]
struct Stance {
    hips: Placed,
    feet: [Limb; 2],
}

/// A layer at a moment.
#[derive(Clone, Copy)]
struct Showing {
    layer: Layer,
    /// Seconds from the layer's own age to the start of the step.
    since: f32,
    /// What is left of one that the next act has no room for.
    left: f32,
}

impl Moment {
    /// Whether anything plays over the gait.
    #[inline]
    pub fn has_action(&self) -> bool {
        self.acts[0].layers[0].clip | self.acts[1].layers[0].clip != 0
    }

    /// Oldest first.
    fn showing(&self) -> impl Iterator<Item = Showing> {
        let [now, next] = &self.acts;
        let elapsed = next.elapsed(self.step);
        let old = now.layers.iter().rev().filter(|layer| layer.clip != 0 && layer.age > 0);
        let new =
            next.layers.iter().rev().filter(move |layer| layer.clip != 0 && layer.age <= elapsed);
        let crowded_out =
            (old.clone().count() + new.clone().count()).saturating_sub(now.layers.len());
        let old = old.enumerate().map(move |(index, &layer)| {
            let left = if index < crowded_out { 1.0 - smoothstep(self.part) } else { 1.0 };
            Showing { layer, since: 0.0, left }
        });
        let since = -elapsed as f32 / SECOND;
        old.chain(new.map(move |&layer| Showing { layer, since, left: 1.0 }))
    }

    /// Seconds that the agent's own clock goes in the last step, and in this one.
    fn elapsed(&self) -> [f32; 2] {
        self.acts.map(|act| act.elapsed(self.step) as f32 / SECOND)
    }

    /// From where a clip began to the root's space. It rounds the clip's travel as the root's is
    /// rounded, so that the two cancel and a planted foot is still.
    fn origin(&self, clip: &ActionClip, time: f32) -> Placed {
        let [last, coming] = self.elapsed();
        let [before, now, next] = [time - last, time, time + coming].map(|at| clip.travelled(at));
        let steps = [now - before, next - now];
        let at =
            now + moved(steps.map(|step| step.with_z(0.0)), 1.0 / self.scale.length, self.part);
        seen_from(at.with_z(now.z + changed(steps.map(|step| step.z), self.part)))
    }
}

/// From a clip's space to that of a root with this X, Z and heading in it.
fn seen_from(root: Vec3) -> Placed {
    let rotation = Quat::from_rotation_y(-root.z);
    Placed { position: rotation * -Vec3::new(root.x, 0.0, root.y), rotation }
}

/// A foot on its way from one place to another. It lifts to get there.
fn step(from: &Limb, to: &Limb, part: f32) -> Limb {
    let apart = (to.ankle.position - from.ankle.position).xz().length();
    let (mut ankle, arch) = (mix_places(from.ankle, to.ankle, part), 4.0 * part * (1.0 - part));
    ankle.position.y += STEP_HEIGHT * arch * apart / (apart + 0.1);
    let stays = from.planted && to.planted && apart < 0.003;
    Limb {
        ankle,
        hinge: lerp(from.hinge, to.hinge, part),
        toes: lerp(from.toes, to.toes, part),
        planted: stays || (part == 0.0 && from.planted) || (part == 1.0 && to.planted),
    }
}

impl Library {
    /// A clip's own pose, on level ground at the origin. It needs no track, and is what
    /// [`crate::Walk::pose`] gives once the clip has faded in.
    pub fn action_pose(&self, playing: Playing) -> Option<Pose> {
        let performed = self.performed_action(playing)?;
        Some(match &self.character().puppet {
            Some(puppet) => self.carry_action(puppet, playing, performed),
            None => performed,
        })
    }

    /// What plays over the gait, oldest first, and how far each has faded in. `None` is the gait.
    pub(crate) fn layers(&self, moment: &Moment) -> impl Iterator<Item = (Option<Playing>, f32)> {
        let passed = moment.part * moment.elapsed()[1];
        moment.showing().map(move |Showing { layer, since, left }| {
            (layer.playing(since + passed), self.weights(&layer, since + passed)[1] * left)
        })
    }

    /// [`Self::action_pose`] for the performer.
    pub(crate) fn performed_action(&self, playing: Playing) -> Option<Pose> {
        let clip = self.performer().actions.get(playing.clip)?;
        let (reel, part) = (&self.repertoire.reels[playing.clip], clip.part(playing.time));
        let hips = seen_from(clip.travelled(playing.time)).then(reel.hips(part));
        let others = (1..self.performer().skeleton.joints.len()).map(|at| reel.rotation(at, part));
        let (position, state, action) = (DVec3::ZERO, State::Idle, Some(playing));
        Some(Pose {
            root: Root { position, heading: 0.0, state, action, cuts: 0 },
            hips: hips.position,
            rotations: std::iter::once(hips.rotation).chain(others).collect(),
            shifts: Vec::new(),
            size: 1.0,
            planted: [0, 1].map(|side| reel.foot(side, part).planted),
        })
    }

    /// Turns the gait's `rotations` into the whole pose's, and returns the hips' position and which
    /// feet are planted. `ground` gives heights in the agent's space.
    pub(crate) fn overlay(
        &self,
        moment: &Moment,
        beneath: &Beneath,
        rotations: &mut [Quat],
        ground: &dyn Fn(Vec2) -> f32,
    ) -> (Vec3, [bool; 2]) {
        // One who gets up sweeps its limbs over the edges of steps, which would jolt it.
        let rises = |own: Showing| {
            self.clip_of(&own.layer).is_some_and(|clip| clip.is_down(self.performer(), 0))
        };
        let eased = |at: Vec2| terrain::eased(ground, at);
        let is_eased = beneath.is_among_steps && moment.showing().into_iter().any(rises);
        let ground = if is_eased { &eased } else { ground };
        let feet = [0, 1].map(|side| beneath.feet[side].limb(beneath.planted[side]));
        let gait = (Stance { hips: beneath.hips, feet }, rotations.to_vec());
        let (mut stance, mut share) = (gait.0, 0.0);
        let passed = moment.part * moment.elapsed()[1];
        for Showing { layer, since, left } in moment.showing() {
            let [trunk, limbs] = self.weights(&layer, since + passed).map(|weight| weight * left);
            let shown = self.clip_of(&layer).zip(layer.playing(since + passed));
            let shown = shown.map(|(clip, at)| (clip, &self.repertoire.reels[at.clip], at.time));
            let is_upper = shown.is_some_and(|(clip, ..)| layer.cover(clip) == Cover::Upper);
            let own = shown.filter(|_| !is_upper).map_or(gait.0, |(clip, reel, time)| {
                let travels = !clip.travel.is_empty();
                let origin = travels.then(|| moment.origin(clip, time - passed));
                self.stance(clip, reel, time, origin, beneath, ground)
            });
            stance = Stance {
                hips: mix_places(stance.hips, own.hips, trunk),
                feet: [0, 1].map(|side| step(&stance.feet[side], &own.feet[side], limbs)),
            };
            let shown = shown.map(|(clip, reel, time)| (reel, clip.part(time)));
            for &joint in self.played.iter().filter(|&&joint| joint > 0) {
                let own = shown.map_or(gait.1[joint], |(reel, part)| {
                    let bends = is_upper && joint == self.performer().rig.waist;
                    if bends { reel.bend(joint, part) } else { reel.rotation(joint, part) }
                });
                let weight = if self.repertoire.trunk[joint] { trunk } else { limbs };
                rotations[joint] = mix(rotations[joint], own, weight);
            }
            share = lerp(share, f32::from(shown.is_some() && !is_upper), trunk);
        }

        let (character, Stance { mut hips, feet }) = (self.performer(), stance);
        rotations[0] = hips.rotation;
        hips.position.y -= share * legs::shortfall(character, hips, &feet, beneath.stir);
        legs::reach(character, hips, &feet, rotations);
        let clearing = terrain::clearing(character, hips.position, rotations, ground);
        if clearing > 0.0 {
            hips.position.y += clearing;
            legs::reach(character, hips, &feet, rotations);
        }
        (hips.position, feet.map(|foot| foot.planted))
    }

    /// A clip's hips and feet, fitted to the gait's and to the ground. One that travels has an
    /// `origin`.
    fn stance(
        &self,
        clip: &ActionClip,
        reel: &Reel,
        time: f32,
        origin: Option<Placed>,
        beneath: &Beneath,
        ground: &dyn Fn(Vec2) -> f32,
    ) -> Stance {
        let (character, part) = (self.performer(), clip.part(time));
        let leaves = if clip.is_down(character, 0) { 1.0 } else { smoothstep(time / LEAVING) };
        let free = origin.map_or(0.0, |_| leaves);
        let origin = origin.unwrap_or_default();

        // One who steps meanwhile bobs and sways as the gait does.
        let stepping = beneath.stir * (1.0 - free);
        let level = origin.then(reel.hips(part));
        let bed = Bed::under(character, level, ground);
        let mut hips = bed.lay(level);
        hips.position += (beneath.hips.position - character.skeleton.joints[0].offset) * stepping;
        hips.rotation = mix(Quat::IDENTITY, beneath.hips.rotation, 0.6 * stepping) * hips.rotation;

        let foot = |side: usize| {
            let (gait, planted) = (&beneath.feet[side], beneath.planted[side]);
            if clip.cover == Cover::Stance {
                return gait.limb(planted);
            }
            let own = reel.foot(side, part);
            let anchored = anchor(&own, reel.home(side), gait, planted);
            let aloft = smoothstep((own.ankle.position.y - 0.2) / 0.4);
            match free.max(aloft) {
                0.0 => anchored,
                free => step(&anchored, &bed.tread(&self.sole, &own, origin, ground), free),
            }
        };
        Stance { hips, feet: [0, 1].map(foot) }
    }
}

/// Moves the gait's foot as a clip moves its own from `home`.
fn anchor(own: &Limb, home: Placed, gait: &Foot, planted: bool) -> Limb {
    let unturned = home.rotation.inverse();
    let level = gait.ankle.rotation * Quat::from_rotation_x(-gait.pitch) * unturned;
    Limb {
        ankle: Placed {
            position: gait.ankle.position + level * (own.ankle.position - home.position),
            rotation: gait.ankle.rotation * unturned * own.ankle.rotation,
        },
        hinge: lerp(own.hinge, level * own.hinge, 0.6),
        toes: own.toes + gait.toes,
        planted: own.planted && planted,
    }
}
