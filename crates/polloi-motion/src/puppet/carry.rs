//! Carries the performer's pose over to a rig, and mixes in the rig's own tracks.

use glam::{Quat, Vec3};

use super::{Build, OwnTrack, Puppet, Turn};
use crate::curve::slerp;
use crate::moment::Moment;
use crate::{
    ActionKey, Character, Library, Nearby, Placed, Playing, Pose, Root, Skeleton, State, Track,
    Walk, mannequin,
};

/// Poses of each clip that [`Character::sampled`] keeps.
const SAMPLES: usize = 12;

/// Moves each joint that has a track `weight` of the way to it.
fn play(own: &mut [Placed], tracks: &[OwnTrack], part: f32, weight: f32) {
    for track in tracks.iter().filter(|_| weight > 0.0) {
        own[track.joint] = mix(own[track.joint], track.at(part), weight);
    }
}

#[inline]
fn mix(from: Placed, to: Placed, weight: f32) -> Placed {
    if weight == 1.0 {
        return to;
    }
    let position = from.position.lerp(to.position, weight);
    Placed { position, rotation: from.rotation.lerp(to.rotation, weight) }
}

fn mix_all(from: &mut [Placed], to: &[Placed], weight: f32) {
    from.iter_mut().zip(to).for_each(|(from, &to)| *from = mix(*from, to, weight));
}

impl Puppet {
    /// Each joint's shift and rotation where no clip has a track for it.
    fn relaxed(&self, joints: usize) -> Vec<Placed> {
        let mut own = vec![Placed::default(); joints];
        for link in &self.links {
            if let Turn::Own(rotation) = link.turn {
                own[link.joint].rotation = rotation;
            }
        }
        own
    }
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// [`Self::pose`] on a rig.
    pub(crate) fn carried(
        &self,
        puppet: &Puppet,
        time: f64,
        ground: &dyn Fn(Vec3) -> f32,
        nearby: Nearby,
    ) -> Pose {
        let moment = self.moment(time);
        let (performed, body, standing) = match puppet.build {
            Build::Biped { .. } => (self.perform(time, ground, nearby), Placed::default(), 0.0),
            Build::Creature { base, .. } => self.creature(puppet, base, &moment, time, ground),
        };
        let mut gait = self.gait_tracks(puppet, &moment, time);
        self.plant(&moment, time, (body, standing), ground, &mut gait);
        let own = self.acted(&moment, gait);
        puppet.carry(&self.library.character().skeleton, performed, &own, body)
    }

    /// Each joint's shift and rotation, as the own tracks of the gait have them.
    fn gait_tracks(&self, puppet: &Puppet, moment: &Moment, time: f64) -> Vec<Placed> {
        let character = self.library.character();
        let (clips, mut weight) = self.gait_clips(moment, time);
        if matches!(puppet.build, Build::Creature { base: glam::Vec2::ZERO, .. }) {
            // A ball stays as it stopped.
            weight = 1.0;
        }
        let [mut gait, faster] = [0, 1].map(|at| {
            let mut own = puppet.relaxed(character.skeleton.joints.len());
            let shows = weight != [1.0, 0.0][at];
            play(&mut own, &character.clips[clips[at].0].own, clips[at].1, f32::from(shows));
            own
        });
        if weight > 0.0 {
            mix_all(&mut gait, &faster, weight);
        }
        gait
    }

    /// The same with those of any actions over them.
    fn acted(&self, moment: &Moment, gait: Vec<Placed>) -> Vec<Placed> {
        let character = self.library.character();
        if !moment.has_action() {
            return gait;
        }
        let mut mixed = gait.clone();
        for (playing, weight) in self.library.layers(moment) {
            let mut own = gait.clone();
            if let Some(playing) = playing
                && let Some(clip) = character.actions.get(playing.clip)
            {
                play(&mut own, &clip.own, clip.part(playing.time), 1.0);
            }
            mix_all(&mut mixed, &own, weight);
        }
        mixed
    }
}

impl Library {
    /// [`Self::action_pose`] on a rig, from that of the performer.
    pub(crate) fn carry_action(&self, puppet: &Puppet, playing: Playing, performed: Pose) -> Pose {
        let (character, clip) = (self.character(), &self.character().actions[playing.clip]);
        let mut own = puppet.relaxed(character.skeleton.joints.len());
        play(&mut own, &character.clips[self.ladder(0).rungs[0].0].own, 0.0, 1.0);
        play(&mut own, &clip.own, clip.part(playing.time), 1.0);
        let performed = match puppet.build {
            Build::Biped { .. } => performed,
            Build::Creature { .. } => {
                self.riding(puppet, performed.root, 0.0, [(Some(playing), 1.0)].into_iter())
            }
        };
        puppet.carry(&character.skeleton, performed, &own, Placed::default())
    }

    /// The same for an idle, a walk or a run.
    pub(crate) fn carry_gait(
        &self,
        puppet: &Puppet,
        clip: usize,
        part: f32,
        performed: Pose,
    ) -> Pose {
        let mut own = puppet.relaxed(self.character().skeleton.joints.len());
        play(&mut own, &self.character().clips[clip].own, part, 1.0);
        let performed = match puppet.build {
            Build::Biped { .. } => performed,
            Build::Creature { .. } => self.riding(puppet, performed.root, 0.0, std::iter::empty()),
        };
        puppet.carry(&self.character().skeleton, performed, &own, Placed::default())
    }
}

impl Character {
    /// A stand-in whose clips hold a few poses of the rig's own joints, for studying how those turn.
    pub(crate) fn sampled(&self) -> Option<Self> {
        let (puppet, skeleton) = (self.puppet.as_ref()?, &self.skeleton);
        let root = Root {
            position: glam::DVec3::ZERO,
            heading: 0.0,
            state: State::Idle,
            action: None,
            cuts: 0,
        };
        let pose = |hips: Vec3, rotations: Vec<Quat>, tracks: &[OwnTrack], part: f32| {
            let mut own = puppet.relaxed(skeleton.joints.len());
            play(&mut own, tracks, part, 1.0);
            puppet.carry(
                skeleton,
                Pose { hips, rotations, ..Pose::empty(root) },
                &own,
                Placed::default(),
            )
        };
        let parts = || (0..SAMPLES).map(|index| index as f32 / SAMPLES as f32);
        let mut sampled = Self { puppet: None, ..self.clone() };
        for clip in &mut sampled.clips {
            let keys: Vec<&[Quat]> = clip.rotations.chunks(mannequin::JOINTS).collect();
            let at = |part: f32| (part * keys.len() as f32) as usize;
            let poses: Vec<Pose> = parts()
                .map(|part| pose(clip.hips[at(part)], keys[at(part)].into(), &clip.own, part))
                .collect();
            clip.hips = poses.iter().map(|pose| pose.hips).collect();
            clip.rotations = poses.into_iter().flat_map(|pose| pose.rotations).collect();
        }
        for clip in &mut sampled.actions {
            let key = |part: f32| {
                let key = &clip.keys[(part * clip.keys.len() as f32) as usize];
                let pose = pose(key.hips, key.rotations().collect(), &clip.own, part);
                ActionKey::new(pose.hips, &pose.rotations, key.planted)
            };
            (clip.keys, clip.travel) = (parts().map(key).collect(), Vec::new());
        }
        Some(sampled)
    }
}

impl Puppet {
    /// The rig's pose. `own` has the shift and rotation of each joint that does not follow the
    /// performer, and `body` is where the whole skeleton is in the agent's space.
    fn carry(&self, skeleton: &Skeleton, performed: Pose, own: &[Placed], body: Placed) -> Pose {
        let joints = &skeleton.joints;
        let Pose { hips, rotations: mut leading, .. } = performed;
        for (index, joint) in self.performer.joints.iter().enumerate().take(leading.len()) {
            leading[index] = joint.parent.map_or(Quat::IDENTITY, |at| leading[at]) * leading[index];
        }
        let mut places = vec![Placed::default(); joints.len()];
        for link in &self.links {
            let (leader, own) = (link.leader.map_or(body, |at| places[at]), own[link.joint]);
            let mut position = leader.point(link.offset + own.position);
            let rotation = match link.turn {
                Turn::Own(_) => leader.rotation * own.rotation,
                Turn::Never => {
                    position = leader.position + link.offset;
                    Quat::IDENTITY
                }
                Turn::Follows { joints, weight, fix } => {
                    let [from, to] =
                        joints.map(|at| leading.get(usize::from(at)).copied().unwrap_or_default());
                    (if weight == 0.0 { from } else { slerp(from, to, weight) }) * fix
                }
            };
            match self.build {
                Build::Biped { hips: joint, offset } if joint == link.joint => {
                    position = hips * self.stature + leading[0] * offset;
                }
                Build::Creature { saddle: Some((joint, _)), .. } if joint == link.joint => {
                    let sway = super::creature::sway(rotation);
                    leading.iter_mut().for_each(|own| *own = sway * *own);
                }
                _ => {}
            }
            places[link.joint] = Placed { position, rotation };
        }

        let slides = joints.iter().any(|joint| joint.slides);
        let (mut rotations, mut shifts) = (Vec::with_capacity(joints.len()), Vec::new());
        for (joint, &place) in joints.iter().zip(&places) {
            let local = joint.parent.map_or(place, |parent| places[parent].inverse().then(place));
            rotations.push(local.rotation.normalize());
            if slides {
                shifts.push(if joint.slides { local.position - joint.offset } else { Vec3::ZERO });
            }
        }
        let size = performed.size / self.stature;
        Pose { hips: places[0].position, rotations, shifts, size, ..performed }
    }
}

impl Pose {
    /// That of a performer who takes no part.
    pub(super) fn empty(root: Root) -> Self {
        let (rotations, shifts) = (Vec::new(), Vec::new());
        Self { root, hips: Vec3::ZERO, rotations, shifts, size: 1.0, planted: [false; 2] }
    }
}
