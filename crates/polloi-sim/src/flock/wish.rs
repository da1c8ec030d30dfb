//! The velocity that one who flies or swims wants. The three urges of a flock are those of Reynolds
//! ("Flocks, herds, and schools", 1987), among a fixed number of nearest neighbours.

use glam::{Vec2, Vec3, vec3};
use polloi_brain::{Gait, Intent, turned};
use polloi_nav::Station;
use polloi_shot::Flocking;

use super::barriers::Barrier;
use super::contact::{Contacts, OTHERS};
use super::tree::Least;
use super::{Aim, Body, Flight, Sky};

/// How many of another type it keeps clear of.
const STRANGERS: usize = 4;
/// Times its pace at which it flees, and at which it closes on its prey.
const DART: f32 = 2.4;
const LUNGE: f32 = 1.4;
/// Radians by which one with nowhere to go strays.
const STRAYING: f32 = 0.16;
/// Seconds in which one that has a goal would reach it, when it starts to brake.
const BRAKING: f32 = 1.0;
/// Metres a second at which the beaten sink.
const SINKING: f32 = 0.6;

/// One agent in one step.
pub(super) struct Flyer<'a> {
    pub sky: &'a Sky<'a>,
    pub body: &'a Body,
    pub flight: &'a Flight,
    pub manner: &'a Flocking,
    pub intent: &'a Intent,
    /// Its agent type.
    pub kind: usize,
    /// The unit way that it faces, over the ground and in space.
    pub ahead: Vec2,
    pub nose: Vec3,
    pub pace: f32,
    pub goal: Option<Aim>,
    /// Where it is along the path that it is inside, and half the width there.
    pub station: Option<(Station, f32)>,
    /// From -1 to 1, slowly.
    pub whim: Vec2,
    /// Whether it steers round others and shapes.
    pub avoids: bool,
    pub is_down: bool,
}

/// What it means to do.
pub(super) struct Wish {
    /// Only the direction of this counts, unless it is next to nothing.
    pub way: Vec3,
    pub speed: f32,
    /// From 0 to 1.
    pub fear: f32,
}

/// What its neighbours ask of it.
#[derive(Default)]
struct Company {
    /// In paces.
    apart: Vec3,
    together: Vec3,
    /// Their mean velocity, less its own.
    matching: Vec3,
}

impl Flyer<'_> {
    /// It notes in `contacts` the others whom it could touch.
    pub fn wish(&self, contacts: &mut Contacts) -> Wish {
        let company = self.company(contacts);
        if self.is_down {
            return Wish { way: Vec3::NEG_Y, speed: 0.0, fear: 0.0 };
        }
        let (will, pace) = (self.will(), self.pace);
        let (urge, apart) = (will.length(), company.apart * pace);
        // One who is stopping, or has arrived, is not drawn on by the rest.
        let social = company.matching * self.manner.alignment
            + company.together * (self.manner.cohesion * pace);
        let way = will + social * (urge / pace.max(1e-3)).min(1.0) + apart;
        let speed = way.length().clamp(0.6 * urge, 1.5 * urge + 0.3 * apart.length().min(pace));
        let (escape, fear) = self.escape();
        let mut wish = Wish {
            way: way.lerp(escape * (DART * pace) + apart, fear),
            speed: speed + (DART * pace - speed).max(0.0) * fear,
            fear,
        };
        self.keep_clear(&mut wish);
        wish
    }

    /// What is added to its own swimming.
    pub fn drift(&self) -> Vec3 {
        self.sky.currents.velocity(self.body.at) - Vec3::Y * (SINKING * f32::from(self.is_down))
    }

    /// The velocity that its rules, its prey, its path and its goal ask for.
    fn will(&self) -> Vec3 {
        let (intent, ahead) = (self.intent, self.ahead);
        // It levels out, unless its rules pitch it.
        let kept = if intent.climb == 0.0 { 0.6 } else { 0.0 };
        let rise = self.nose.y * if intent.pitch == 0.0 { kept } else { 1.0 };
        let forward = |ahead: Vec2, rise: f32| {
            let level = ahead * (1.0 - rise * rise).max(0.0).sqrt();
            vec3(level.x, rise, level.y)
        };
        let whim = self.whim * STRAYING;
        let cruise = forward(turned(ahead, whim.x), rise + 0.25 * whim.y) * self.pace;
        let ruled = forward(ahead, rise) * intent.own.y
            + vec3(ahead.y, 0.0, -ahead.x) * intent.own.x
            + vec3(intent.seek.x, intent.climb, intent.seek.y);
        let sought = intent.destination.map_or(Vec3::ZERO, |own| {
            let spot = own.spot.map(|spot| self.sky.spots[spot as usize]);
            let aim = spot.unwrap_or(Aim { at: own.at, radius: 0.0, exit: None });
            self.towards(aim, own.speed, cruise) * own.strength
        });
        let spare = if intent.gait == Some(Gait::Idle) { 0.0 } else { intent.spare };
        let goal = || self.goal.map(|goal| self.towards(goal, self.pace, cruise));
        let errand = self.chase().or_else(|| self.flow()).or_else(goal).unwrap_or(cruise);
        (ruled + sought) * intent.playback + errand * spare
    }

    /// It mills about in a wide spot, and brakes for anything else but an exit.
    fn towards(&self, aim: Aim, speed: f32, cruise: Vec3) -> Vec3 {
        let (way, distance) = (aim.at - self.body.at).normalize_and_length();
        if aim.exit.is_some() {
            // Slowing tightens its turn, so that it does not orbit the exit.
            let missing = (1.0 - way.dot(self.nose)).min(1.0);
            return way * speed.min(distance / (BRAKING * missing).max(1e-3));
        }
        if aim.radius > 4.0 * self.body.radius {
            let pull = (2.0 * distance / aim.radius - 1.0).clamp(0.0, 1.0);
            return cruise.normalize_or_zero().lerp(way, pull).normalize_or(way) * speed;
        }
        way * speed.min((distance - 0.5 * self.body.radius).max(0.0) / BRAKING)
    }

    fn flow(&self) -> Option<Vec3> {
        let (station, half) = self.station?;
        let inwards = (station.at - self.body.at) / half.max(self.body.radius);
        Some((station.tangent + inwards * 0.2).normalize_or(self.nose) * self.pace)
    }

    fn chase(&self) -> Option<Vec3> {
        let nearest = self.sky.nearest::<1>(self.manner.chases? as usize, self.body, 1e5);
        let prey = &self.sky.bodies[nearest.all().first()?.1 as usize];
        let distance = self.body.away_from(prey).1;
        let lead = prey.velocity * (0.5 * distance / self.pace.max(0.1)).min(1.0);
        let haste = if distance < self.manner.range { LUNGE } else { 1.0 };
        Some((prey.at + lead - self.body.at).normalize_or(self.nose) * (self.pace * haste))
    }

    /// The unit way out of its hunters' paths, and how afraid it is.
    fn escape(&self) -> (Vec3, f32) {
        let (Some(kind), range) = (self.manner.flees, self.manner.flee_range) else {
            return (Vec3::ZERO, 0.0);
        };
        let (mut way, mut fear) = (Vec3::ZERO, 0.0_f32);
        let reach = range + self.sky.kinds[kind as usize].radius;
        for &(_, agent) in self.sky.nearest::<3>(kind as usize, self.body, reach).all() {
            let hunter = &self.sky.bodies[agent as usize];
            let (away, distance) = self.body.away_from(hunter);
            let own = (2.0 * (1.0 - (distance - hunter.radius) / range)).clamp(0.0, 1.0);
            let course = hunter.velocity.normalize_or_zero();
            let aside = away.reject_from_normalized(course).normalize_or_zero();
            way += (away + aside * away.dot(course).max(0.0)) * own;
            fear = fear.max(own);
        }
        (way.normalize_or(self.nose), fear)
    }

    fn company(&self, contacts: &mut Contacts) -> Company {
        let (own, sky, mut company) = (self.body, self.sky, Company::default());
        for (kind, all) in sky.kinds.iter().enumerate() {
            let (radii, speeds) = (own.radius + all.radius, own.velocity.length() + all.speed);
            let reach = 1.6 * radii + speeds * (1.5 * sky.step).max(0.5);
            if kind == self.kind {
                let mates = sky.nearest::<OTHERS>(kind, own, reach.max(self.manner.range));
                company.apart += self.apart(&mates, contacts) * self.manner.separation;
                self.flock_with(&mates, &mut company);
            } else {
                let apart = self.apart(&sky.nearest::<STRANGERS>(kind, own, reach), contacts);
                if self.manner.chases != Some(kind as u32) {
                    company.apart += apart;
                }
            }
        }
        Company { apart: company.apart * f32::from(self.avoids), ..company }
    }

    /// Away from those who are near, or soon will be.
    fn apart<const MOST: usize>(&self, near: &Least<u32, MOST>, contacts: &mut Contacts) -> Vec3 {
        let (own, mut sum) = (self.body, Vec3::ZERO);
        for &(_, agent) in near.all() {
            let other = &self.sky.bodies[agent as usize];
            let ((away, distance), relative) =
                (own.away_from(other), own.velocity - other.velocity);
            let radii = own.radius + other.radius;
            let closing = (relative.length() + self.pace) * self.sky.step;
            if own.reach > 0.0 && other.reach > 0.0 {
                contacts.bumps |= distance < own.reach + other.reach + closing;
            } else if distance - radii < radii + closing {
                contacts.others.offer(distance - radii, agent);
            }
            let until = -distance * away.dot(relative) / relative.length_squared().max(1e-6);
            let (away, miss) =
                (away * distance + relative * until.clamp(0.0, 0.5)).normalize_and_length();
            let room = own.radius + 0.05 * self.pace;
            let lack = (1.0 - (miss - radii) / (1.5 * room)).clamp(0.0, 1.5);
            sum += away * (lack * lack * own.share_against(other) * 1.6);
        }
        sum.clamp_length_max(2.5)
    }

    fn flock_with(&self, mates: &Least<u32, OTHERS>, company: &mut Company) {
        let (own, range) = (self.body, self.manner.range);
        let mates = mates.all().iter().take_while(|mate| mate.0 <= range * range);
        let (mut offset, mut relative, mut count) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for mate in mates.map(|mate| &self.sky.bodies[mate.1 as usize]) {
            offset += mate.at - own.at;
            relative += mate.velocity - own.velocity;
            count += 1.0;
        }
        if count > 0.0 {
            let spacing = 4.0 * own.radius + 0.2 * self.pace;
            company.together = (offset / (count * spacing)).clamp_length_max(1.0) * 0.7;
            company.matching = relative / count;
        }
    }

    /// Turns a wish along and away from whatever it would otherwise meet.
    fn keep_clear(&self, wish: &mut Wish) {
        let (ball, speed) = ((self.body.at, self.body.radius), self.flight.speed);
        let velocity = self.nose * speed + self.drift();
        let (mut seconds, mut margin) =
            (0.35 + 1.5 / self.manner.turn_rate, ball.1 + 0.15 * self.pace);
        // A goal may itself be close to something.
        if let Some(goal) =
            self.intent.destination.map(|own| own.at).or(self.goal.map(|own| own.at))
        {
            let distance = goal.distance(ball.0);
            (seconds, margin) =
                (seconds.min(0.5 * distance / speed.max(0.1)), margin.min(0.2 * distance));
        }
        let mut heed = |Barrier { normal, gap, advance }: Barrier| {
            let closing = (advance - velocity.dot(normal)).max(0.0);
            let lack = margin + closing * seconds - gap;
            if lack <= 0.0 {
                return;
            }
            let urgency = (lack / (margin + 0.5 * speed * seconds).max(1e-3)).min(1.5);
            // It would sooner go round than over.
            let aside = vec3(self.ahead.y, 0.0, -self.ahead.x) * 0.02;
            let along =
                (self.nose.with_y(0.3 * self.nose.y) + aside).reject_from_normalized(normal);
            let strength = wish.way.length().max(self.pace);
            wish.way -= normal * (wish.way.dot(normal).min(0.0) * (2.0 * urgency).min(1.0));
            wish.way += (normal * urgency + along.normalize_or_zero() * (0.6 * urgency.min(1.0)))
                * strength;
            wish.speed = wish.speed.max(advance.min(DART * self.pace) * urgency.min(1.0));
        };
        let barriers = &self.sky.barriers;
        barriers.enclosing((self.manner.inside, self.station), ball, &mut heed);
        if self.avoids {
            barriers.ahead(ball, (velocity, seconds, margin), &mut heed);
        }
    }
}
