//! The actions that head an agent for something, or away from it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::actions::Push;
use super::batch::{LANES, Lanes, Pairs, View};
use super::channels::Key;
use super::moving::FASTEST;
use super::places::Mark;
use super::task::{Firing, Sums, Task};
use crate::tree::{Object, Output, Person, Place, Value, Which};
use crate::{Body, Destination, turned};

/// The most that one who is late hurries, in metres a second.
const SPRINT: f32 = 10.0;
/// Metres behind, unless `follow` says.
const GAP: f32 = 1.5;
/// The first draw of a random spot, above those that linking numbers.
const ERRAND: u32 = 1 << 29;

impl View<'_> {
    /// Like [`Self::each_mark`], but a random spot is kept until it has been reached.
    #[inline(always)]
    fn each_errand(
        &self,
        place: &Place,
        memory: usize,
        pairs: &Pairs,
        mut each: impl FnMut(usize, &Body, Mark),
    ) {
        let Place::Object(Object { kind, which: Which::Random(tag), .. }) = place else {
            return self.each_mark(place, pairs, each);
        };
        let among = self.group(*kind, tag);
        for lane in pairs.lanes().filter(|_| !among.is_empty()) {
            let (own, kept) = (self.body(pairs, lane), self.cell(pairs.own[lane], memory));
            let sight = |nth: usize| own.sight(self.moment.set, *kind, among[nth] as usize);
            let last = (kept.get() as usize).checked_sub(1);
            let held = last
                .map(|nth| (nth, sight(nth)))
                .filter(|(_, seen)| !seen.inside && seen.distance > 0.3);
            let (nth, seen) = held.unwrap_or_else(|| {
                let part = self.random(pairs.own[lane], ERRAND, self.moment.clock);
                let others = among.len() - usize::from(last.is_some());
                let nth =
                    (last.map_or(0, |nth| nth + 1) + (part * others as f32) as usize) % among.len();
                (nth, sight(nth))
            });
            kept.set((nth + 1) as f32);
            each(lane, own, Mark::of(*kind, among[nth] as usize, &seen));
        }
    }
}

impl Task<'_, '_> {
    pub fn follow(
        &mut self,
        output: &Output,
        firing: &Firing,
        place: &Place,
        [gap, speed]: [&Option<Value>; 2],
        sums: &mut Sums,
    ) {
        let (view, active) = (self.view, firing.active);
        let (mut push, mut rises) = (Push::NONE, [0.0; LANES]);
        let gap = gap.as_ref().map_or([GAP; LANES], |gap| view.length(gap, active));
        let (most, mut places) = (view.speed(speed, active), [Vec3::ZERO; LANES]);
        view.each_mark(place, active, |lane, own, mark| {
            places[lane] = mark.at;
            let (behind, theirs) = (mark.distance - gap[lane], mark.velocity.xz());
            let most =
                if speed.is_some() { most[lane] } else { most[lane].max(1.3 * theirs.length()) };
            let (closing, along) = (mark.closing(own).max(0.0), (1.0 + behind).clamp(0.0, 1.0));
            let towards =
                mark.slope(own) * (1.2 * (behind - 0.4 * closing)).clamp(0.0, 2.0 * FASTEST);
            let rise = if own.flies { towards.y + mark.velocity.y * along } else { 0.0 };
            let wanted = (mark.direction(own) * towards.x + theirs * along).extend(rise);
            if !most.is_nan() {
                let wanted = wanted.clamp_length_max(most.max(0.0));
                rises[lane] = wanted.z;
                push.set(firing, lane, wanted.truncate());
            }
        });
        let shares = self.seek(output, firing, (push, &rises), sums);
        for lane in active.lanes().filter(|&lane| shares[active.source(lane)] >= 0.5) {
            self.intent(active.own[lane]).followed = Some(places[lane]);
        }
    }

    pub fn keep(
        &mut self,
        output: &Output,
        firing: &Firing,
        place: &Place,
        gap: &Value,
        sums: &mut Sums,
    ) {
        let (view, active) = (self.view, firing.active);
        let (mut push, mut rises) = (Push::NONE, [0.0; LANES]);
        let gap = view.length(gap, active);
        view.each_mark(place, active, |lane, own, mark| {
            let (way, pace) = (mark.direction(own), own.pace);
            // Braking by the closing speed keeps two who both do this from bouncing.
            let miss = mark.distance - gap[lane] - 0.45 * mark.closing(own);
            let beyond = miss - miss.clamp(-0.04, 0.04);
            let towards = mark.slope(own) * (1.8 * beyond).clamp(-0.6 * pace, pace);
            rises[lane] = towards.y;
            push.set(firing, lane, way * towards.x);
        });
        self.seek(output, firing, (push, &rises), sums);
    }

    pub fn flee(
        &mut self,
        output: &Output,
        firing: &Firing,
        place: &Place,
        speed: &Option<Value>,
        sums: &mut Sums,
    ) {
        let (view, active) = (self.view, firing.active);
        let (mut push, mut rises) = (Push::NONE, [0.0; LANES]);
        let speed = view.speed(speed, active);
        view.each_mark(place, active, |lane, own, mark| {
            let away = mark.slope(own) * -speed[lane];
            rises[lane] = away.y;
            push.set(firing, lane, mark.direction(own) * away.x)
        });
        self.seek(output, firing, (push, &rises), sums);
    }

    pub fn follow_course(
        &mut self,
        output: &Output,
        firing: &Firing,
        (object, backwards): (&Object, bool),
        speed: &Option<Value>,
        sums: &mut Sums,
    ) {
        let (view, active) = (self.view, firing.active);
        let (mut push, mut rises) = (Push::NONE, [0.0; LANES]);
        let (speed, sign) = (view.speed(speed, active), if backwards { -1.0 } else { 1.0 });
        view.each_sighting(object, Person::Me, active, &mut |lane, _, seen| {
            let flow = turned(seen.along, seen.inwards * sign) * sign;
            let own = view.body(active, lane);
            let (back, lift) = (seen.at - own.position, f32::from(own.flies));
            let back = back.xz().extend(back.y * lift).normalize_or_zero();
            let rise = seen.rise * sign * lift;
            let flow = (flow * (1.0 - rise * rise).max(0.0).sqrt()).extend(rise);
            let way = flow + back * if seen.inside { 0.0 } else { (0.5 + seen.distance).min(4.0) };
            // One who has come to the end is left to other rules.
            if seen.along != Vec2::ZERO || backwards {
                let wanted = way.clamp_length_max(1.0) * speed[lane];
                rises[lane] = wanted.z;
                push.set(firing, lane, wanted.truncate());
            }
        });
        self.seek(output, firing, (push, &rises), sums);
    }

    /// Heading for something is both moving and turning, so it claims both channels. Gives
    /// the share of each lane's moving that it takes. `rises` is the upward part, for those who fly.
    fn seek(
        &mut self,
        output: &Output,
        firing: &Firing,
        (mut push, rises): (Push, &Lanes),
        sums: &mut Sums,
    ) -> Lanes {
        let left = self.press(output, firing, &mut push, Key::Move);
        let unturned = self.scratch.channels.claim(Key::Turn, &push.truth);
        if let Some(notes) = &mut self.notes {
            notes.also(Key::Turn);
        }
        push.add_to(&mut sums.seek, &left);
        for lane in firing.batch.lanes().filter(|&lane| push.truth[lane] > 0.0) {
            sums.pull[lane] = sums.pull[lane].max(unturned[lane]);
        }
        for lane in firing.active.lanes().filter(|&lane| rises[lane].abs() > 0.0) {
            let at = firing.active.source(lane);
            sums.upwards[0][at] += rises[lane] * push.truth[at] * left[at];
        }
        std::array::from_fn(|lane| push.truth[lane] * left[lane])
    }

    /// The strongest becomes the destination, at which the agent arrives and stays as at a goal.
    /// Any others, and any that are smoothed, only draw it their way.
    pub fn go(
        &mut self,
        output: &Output,
        firing: &Firing,
        place: &Place,
        speed: impl Fn(usize, &Body, &Mark) -> f32,
        sums: &mut Sums,
    ) {
        let (view, left, mut push) = (self.view, self.scratch.channels.left(Key::Move), Push::NONE);
        let mut rises = [0.0; LANES];
        view.each_errand(place, output.memory, firing.active, |lane, own, mark| {
            let (at, speed) = (firing.active.source(lane), speed(lane, own, &mark));
            if speed.is_nan() {
                return;
            }
            let (speed, strength) = (speed.max(0.0), firing.truth[at] * left[at]);
            let (Mark { at: point, radius, spot, .. }, shared) =
                (mark, !matches!(place, Place::Start | Place::EnemyFront));
            let offered = Destination { at: point, radius, spot, shared, speed, strength };
            let held = &mut self.intent(firing.active.own[lane]).destination;
            if output.smooth.is_some() || strength <= held.map_or(0.0, |held| held.strength) {
                rises[lane] = offered.draw(own).z;
                return push.set(firing, lane, offered.draw(own).truncate());
            }
            if let Some(lesser) = held.replace(offered) {
                let draw = lesser.draw(own) * lesser.strength;
                (sums.seek[0][at], sums.seek[1][at]) =
                    (sums.seek[0][at] + draw.x, sums.seek[1][at] + draw.y);
                sums.upwards[0][at] += draw.z;
            }
            sums.going[at] = true;
            push.set(firing, lane, Vec2::ZERO);
        });
        self.seek(output, firing, (push, &rises), sums);
    }
}

impl Destination {
    /// The velocity towards it at full strength, slowing as it nears: X, Z and then upwards.
    fn draw(&self, own: &Body) -> Vec3 {
        let offset = self.at - own.position;
        offset.xz().extend(if own.flies { offset.y } else { 0.0 }).clamp_length_max(self.speed)
    }
}

/// The speed that brings an agent within a place's radius in so many seconds.
pub(super) fn timely_speed(own: &Body, mark: &Mark, seconds: f32) -> f32 {
    let (distance, speed) =
        (own.length(mark.at - own.position) - mark.radius.max(0.25), own.length(own.velocity));
    // Braking for the centre starts about a second out, and costs time if that is outside the radius.
    let seconds = seconds - (0.3 + 0.05 * speed) * (1.0 - mark.radius / speed.max(0.1)).max(0.0);
    match seconds {
        _ if distance <= 0.0 => speed.max(0.5).min(own.pace.max(0.5)),
        ..=0.3 => speed.max((distance / 0.3).min(own.pace)),
        _ => (distance / seconds).clamp(0.0, SPRINT),
    }
}
