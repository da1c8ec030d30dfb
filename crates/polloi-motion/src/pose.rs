//! The pose of an agent at any time. It is a pure function of the track, and every output uses it.

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::action::Beneath;
use crate::curve::{around, lerp, slerp, smoothstep};
use crate::gait::{facing, to_own, to_world};
use crate::moment::{Moment, changed};
use crate::motion::STILLEST;
use crate::sample::{METRE, RADIAN, whole};
use crate::stairs::{Stairs, lower_tread, ramped};
use crate::walls::Enclosure;
use crate::{
    Footprint, Ladder, Library, Motion, Nearby, Placed, Playing, State, Tilt, Track, Tumbling,
    legs, walls,
};

/// One agent's track, and what it takes to pose it.
pub struct Walk<'a, T: Track + ?Sized> {
    /// The agent's character.
    pub library: &'a Library,
    /// The agent's random number, which chooses its clips and its place in the idle.
    pub style: u32,
    /// How many times its character's size it is, as its gait was started with.
    pub size: f32,
    /// The samples.
    pub track: &'a T,
    /// Seconds between samples.
    pub step: f64,
}

/// Where an agent is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Root {
    /// From the shot's origin.
    pub position: DVec3,
    /// Counts on past a whole turn.
    pub heading: f64,
    /// What it is doing.
    pub state: State,
    /// What plays over its gait.
    pub action: Option<Playing>,
    /// How many times it has been put somewhere. Nothing may interpolate between two that differ.
    pub cuts: i32,
}

/// An agent's joints.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// The space that the rest is in.
    pub root: Root,
    /// The first joint's position.
    pub hips: Vec3,
    /// Each joint's rotation in its parent's space.
    pub rotations: Vec<Quat>,
    /// Empty, or for each joint an addition to its offset. It is zero unless the joint `slides`.
    pub shifts: Vec<Vec3>,
    /// The agent's scale about its root. The hips, the shifts and the skeleton are before it.
    pub size: f32,
    /// Which feet are on the ground.
    pub planted: [bool; 2],
}

/// As much of an agent as shows from far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glance {
    /// Where it is.
    pub root: Root,
    /// Its part of a cycle since the left foot landed.
    pub phase: f32,
    /// Its speed over the ground, were it played at normal speed.
    pub speed: f32,
    /// Whether its action was asked for on the upper body alone.
    pub is_confined: bool,
}

impl Glance {
    /// Looks at a track `time` seconds after its first sample, with `step` seconds between samples.
    /// It reads only their roots, headings, phases, states and acts.
    #[inline]
    pub fn at(track: &(impl Track + ?Sized), step: f64, time: f64) -> Self {
        let moment = Moment::at(track, step, time);
        let phase = moment.foot_phase(0, moment.part);
        let step = moment.step * moment.playback[1].max(STILLEST);
        Self {
            root: moment.root(),
            is_confined: moment.acts[0].layers[0].is_confined(),
            phase: phase - (phase as i32) as f32,
            speed: Motion::between(&moment.now, &moment.next, step, moment.scale).velocity.length(),
        }
    }
}

/// Two neighbouring clips of a ladder, and the weight of the second.
pub(crate) struct Blend<'a> {
    pub ladder: &'a Ladder,
    rung: f32,
    pub clips: [usize; 2],
    pub weight: f32,
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// Where the agent is, `time` seconds after its first sample.
    pub fn root(&self, time: f64) -> Root {
        self.moment(time).root()
    }

    /// The agent's pose, `time` seconds after its first sample. `ground` gives the height to stand
    /// on near a point.
    pub fn pose(&self, time: f64, ground: impl Fn(Vec3) -> f32) -> Pose {
        self.pose_among(time, ground, Nearby::default())
    }

    /// The same, among steps and walls.
    pub fn pose_among(&self, time: f64, ground: impl Fn(Vec3) -> f32, nearby: Nearby) -> Pose {
        let pose = match &self.library.character().puppet {
            Some(puppet) => self.carried(puppet, time, &ground, nearby),
            None => self.perform(time, &ground, nearby),
        };
        let aloft = |pose: Pose| match self.tilt(time) {
            Some(angles) => self.library.aloft(pose, angles),
            None => pose,
        };
        let Some(doll) = Tumbling::doll(self.track, self.step, time) else {
            return aloft(self.attached(pose, time, &ground));
        };
        let mut pose = aloft(pose);
        self.library.go_limp(&mut pose, &doll, &ground);
        self.attached(pose, time, &ground)
    }

    /// Radians of pitch and of bank, if the agent flies or swims.
    pub fn tilt(&self, time: f64) -> Option<Vec2> {
        Tilt::at(self.track, self.step, time)
    }

    /// The performer's pose.
    pub(crate) fn perform(
        &self,
        time: f64,
        ground: impl Fn(Vec3) -> f32,
        Nearby { step: highest_step, walls }: Nearby,
    ) -> Pose {
        let (mut moment, character) = (self.moment(time), self.library.performer());
        let (root, ladder) = (moment.root(), self.library.ladder(self.style));
        let blend = self.blend(&moment);
        let Moment { before, now, next, playback, step, scale, .. } = &mut moment;
        let size = scale.length;
        let motion = [
            Motion::played(ladder, before, now, *step, playback[0], *scale),
            Motion::played(ladder, now, next, *step, playback[1], *scale),
        ];
        if moment.ends {
            moment.next.feet = [0, 1].map(|side| motion[0].landing(ladder, &moment.now, side, 0.0));
        }

        let time = time + moment.acts[0].ahead(&moment.acts[1], moment.part);
        let (mut hips, mut rotations) =
            self.play(&blend, moment.foot_phase(0, moment.part).fract(), time);

        let (sine, cosine) = libm::sincos(root.heading);
        let (ahead, origin) = (Vec2::new(sine as f32, cosine as f32), root.position.as_vec3());
        let captured =
            self.library.changes.play(ladder, &moment, &motion, &mut hips, &mut rotations);
        let tread = moment.now.root.as_vec3() / METRE;
        let ramp = highest_step.map(|step| {
            let samples = [&mut moment.before, &mut moment.now, &mut moment.next];
            let [before, now, next] = samples.map(|sample| {
                let (height, among) = ramped(sample, &ground, step, size);
                sample.root.y = height;
                among
            });
            let risen = moment.change(|from, to| (to.root.y - from.root.y) as f32);
            let height = ((moment.now.root.y as f32 + risen) / METRE - origin.y) / size;
            (height, now + changed([now - before, next - now], moment.part))
        });
        self.lean(&moment, &motion, ahead, 1.0 - captured, &mut hips, &mut rotations);
        let [last, coming] = motion.map(|step| step.velocity.length() + 0.2 * step.turn_rate.abs());
        let stir = smoothstep(lerp(last, coming, moment.part) / 0.6);
        // Nobody steps about on knees as straight as those they stand on.
        hips.y -= 0.006 * stir * (1.0 - blend.rung).max(0.0);

        let near = |own: Vec3| {
            let offset = to_world(ahead, own.xz()).extend(own.y) * size;
            (ground(origin + offset.xzy()) - origin.y) / size
        };
        let stairs = highest_step.map(|step| {
            let from = to_own(ahead, (tread - origin).xz()).extend(tread.y - origin.y).xzy();
            Stairs { ground: near, from: from / size, step: step / size }
        });
        let ground = |own: Vec2| match &stairs {
            Some(stairs) => stairs.height(own),
            None => near(Vec3::new(own.x, 0.0, own.y)),
        };
        let clear = |place: Vec3| {
            let Some(walls) = walls else { return Vec2::ZERO };
            let at = origin.xz() + to_world(ahead, place.xy()) * size;
            let way = to_world(ahead, facing(whole(place.z * RADIAN)));
            to_own(ahead, walls::shift(walls, &self.library.sole, size, at, way)) / size
        };
        let own = |print: Footprint| {
            let offset = print.at.as_dvec2() / f64::from(METRE) - root.position.xz();
            let heading = f64::from(print.heading) / f64::from(RADIAN) - root.heading;
            let place = to_own(ahead, offset.as_vec2() / size).extend(heading as f32);
            place + clear(place).extend(0.0)
        };
        let print = |place: Vec3| {
            let sole = &self.library.sole;
            let Some(stairs) = &stairs else { return sole.print(place.xy(), place.z, &ground) };
            // Lying on one tread may have taken it into a wall again.
            let mut print = stairs.print(sole, place.xy(), place.z);
            let at = &mut print.place.position;
            *at += clear(at.xz().extend(place.z)).extend(0.0).xzy();
            print
        };
        let feet = [0, 1].map(|side| {
            self.foot(side, &moment, &motion, &blend, (own, print), (ground, stairs.as_ref()))
        });

        if let Some((height, among)) = ramp {
            hips.y += lerp(height, lower_tread(feet.each_ref().map(|own| own.2)), 0.85 * among);
        }
        let planted = feet.each_ref().map(|(_, planted, _)| *planted);
        let (mut hips, mut feet) =
            (Placed { position: hips, rotation: rotations[0] }, feet.map(|(foot, ..)| foot));
        let enclosure = walls.and_then(|walls| Enclosure::new(walls, origin.xz(), ahead, size));
        legs::part(&mut feet);
        if let Some(enclosure) = &enclosure {
            enclosure.fit_legs(&self.library.sole, &mut hips, &mut feet, [stir, blend.rung]);
        }
        legs::fit(character, &mut hips, &mut feet, stir);
        let (hips, planted) = if moment.has_action() {
            let beneath = Beneath { is_among_steps: stairs.is_some(), hips, feet, planted, stir };
            self.library.overlay(&moment, &beneath, &mut rotations, &ground)
        } else {
            let feet = [0, 1].map(|side| feet[side].limb(planted[side]));
            legs::reach(character, hips, &feet, &mut rotations);
            (hips.position, planted)
        };
        self.library.turn_head(&moment, &mut rotations);
        let mut pose = Pose { root, hips, rotations, shifts: Vec::new(), size, planted };
        if let Some(enclosure) = &enclosure {
            enclosure.tuck_arms(character, &mut pose);
        }
        pose
    }

    pub(crate) fn moment(&self, time: f64) -> Moment {
        let scale = self.library.ladder(self.style).scale(self.size);
        Moment { scale, ..Moment::at(self.track, self.step, time) }
    }

    fn blend(&self, moment: &Moment) -> Blend<'_> {
        let ladder = self.library.ladder(self.style);
        let rung = moment.rung();
        let (lower, weight) = ladder.split(rung);
        Blend { ladder, rung, clips: [lower, lower + 1].map(|at| ladder.rungs[at].0), weight }
    }

    /// The two clips of the gait, each with its phase, and the weight of the second.
    pub(crate) fn gait_clips(&self, moment: &Moment, time: f64) -> ([(usize, f32); 2], f32) {
        let (blend, stride) = (self.blend(moment), moment.foot_phase(0, moment.part).fract());
        let time = time + moment.acts[0].ahead(&moment.acts[1], moment.part);
        (
            [(blend.clips[0], self.phase(&blend, stride, time)), (blend.clips[1], stride)],
            blend.weight,
        )
    }

    /// That of the slower clip. An idle plays by the clock, and the rest by the stride.
    #[inline]
    fn phase(&self, blend: &Blend, stride: f32, time: f64) -> f32 {
        if blend.rung >= 1.0 {
            return stride;
        }
        let duration = self.library.performer().clips[blend.clips[0]].duration;
        let loops = time * f64::from(blend.ladder.tempo / duration);
        (loops + f64::from(self.style) / f64::from(u32::MAX)).fract() as f32
    }

    /// The clips' own hips and rotations.
    fn play(&self, blend: &Blend, stride: f32, time: f64) -> (Vec3, Vec<Quat>) {
        let (character, [slower, faster]) = (self.library.performer(), blend.clips);
        let phase = self.phase(blend, stride, time);
        let hips = [(slower, phase), (faster, stride)]
            .map(|(clip, at)| around(&character.clips[clip].hips, at));
        let (slower, faster) =
            (self.library.rotations(slower, phase), self.library.rotations(faster, stride));
        let mut rotations = vec![Quat::IDENTITY; character.skeleton.joints.len()];
        for &joint in &self.library.played {
            rotations[joint] = match blend.weight {
                0.0 => slower(joint),
                1.0 => faster(joint),
                weight => slerp(slower(joint), faster(joint), weight),
            };
        }
        (lerp(hips[0], hips[1], blend.weight), rotations)
    }

    /// Banks and looks into a turn, and suits the body to a slope. `turning` is the share of a
    /// turn that no capture shows.
    fn lean(
        &self,
        moment: &Moment,
        [last, coming]: &[Motion; 2],
        ahead: Vec2,
        turning: f32,
        hips: &mut Vec3,
        rotations: &mut [Quat],
    ) {
        let rig = &self.library.performer().rig;
        let turn_rate = turning * lerp(last.turn_rate, coming.turn_rate, moment.part);
        let velocity = lerp(last.velocity, coming.velocity, moment.part);
        let speed = velocity.dot(ahead);
        let rises =
            [moment.now.root.y - moment.before.root.y, moment.next.root.y - moment.now.root.y];
        let rises = [0, 1].map(|at| rises[at] as f32 / moment.playback[at].max(STILLEST));
        let rise = lerp(rises[0], rises[1], moment.part) / (METRE * self.step as f32);
        let rise = rise / (moment.scale.length * moment.scale.clock);
        let slope = (rise * speed / (velocity.length_squared() + 0.15)).clamp(-0.6, 0.6);
        let climb = (0.6 * slope).max(0.15 * slope);
        let bank = (0.04 * speed * turn_rate).clamp(-0.15, 0.15);

        rotations[0] = Quat::from_rotation_z(-bank) * rotations[0];
        // The hips stay nearer the lower foot, so that they need not plunge to reach it.
        *hips += Vec3::new(0.3 * bank * hips.y, -0.09 * slope.abs(), -0.25 * slope);
        let waist = Quat::from_scaled_axis(Vec3::new(climb, 0.06 * turn_rate, 0.0));
        let head = Quat::from_scaled_axis(Vec3::new(-0.7 * climb, 0.14 * turn_rate, 0.5 * bank));
        rotations[rig.waist] = waist * rotations[rig.waist];
        rotations[rig.head] = head * rotations[rig.head];
    }
}
