//! Numbers, for a batch.

use glam::Vec2;

use super::batch::{LANES, Lanes, Pairs, View, angle, wrapped};
use crate::tree::{Bearing, Binary, Course, Measure, Object, Person, Place, Unary, Value};

/// What a timer reads before it is first started.
const NEVER: f32 = 1e9;

impl View<'_> {
    pub fn value(&self, value: &Value, pairs: &Pairs) -> Lanes {
        match value {
            Value::Number(number) => [*number; LANES],
            Value::Metres(_) | Value::Frames(_) | Value::Total(_) => {
                unreachable!("linking makes numbers of these")
            }
            Value::Variable(Person::Me, name) | Value::Python(name) => {
                pairs.map(|lane| self.cell(pairs.own[lane], name.index).get())
            }
            Value::Variable(person, name) => pairs.map(|lane| {
                let agent = self.who(*person, pairs, lane);
                agent.map_or(f32::NAN, |(agent, _)| self.recall(*person, agent, name.index))
            }),
            Value::Timer(name) => {
                pairs.map(|lane| self.timer(self.cell(pairs.own[lane], name.index).get()))
            }
            Value::Attribute(name) => [self.moment.set.attribute(name.index); LANES],
            Value::Of(person, measure) => self.measure(*person, *measure, pairs),
            Value::To(place, bearing) => self.bearing(place, *bearing, pairs),
            Value::Along(object, course) => self.course(object, *course, pairs),
            Value::Impact(impact) => self.impact(impact, pairs),
            Value::Frame => [self.moment.frame as f32; LANES],
            Value::Time => [self.moment.time as f32; LANES],
            Value::Count(search) => self.count(search, pairs),
            Value::Left(side) => {
                let mut last = None;
                pairs.map(|lane| {
                    let team = self.body(pairs, lane).team;
                    last = last.filter(|&(known, _)| known == team);
                    last.get_or_insert_with(|| (team, self.nearby.left(*side, team) as f32)).1
                })
            }
            Value::Random(ends, draw) => {
                let (from, to) = (self.value(&ends[0], pairs), self.value(&ends[1], pairs));
                let part = |lane: usize| self.random(pairs.own[lane], *draw, self.moment.clock);
                pairs.map(|lane| from[lane] + (to[lane] - from[lane]) * part(lane))
            }
            Value::Unary(function, part) => {
                let part = self.value(part, pairs);
                pairs.map(|lane| function.apply(part[lane]))
            }
            Value::Binary(function, parts) => {
                let (a, b) = (self.value(&parts[0], pairs), self.value(&parts[1], pairs));
                pairs.map(|lane| function.apply(a[lane], b[lane]))
            }
        }
    }

    /// A length in metres, or a speed in metres a second.
    pub fn length(&self, value: &Value, pairs: &Pairs) -> Lanes {
        self.value(value, pairs).map(|number| number * self.metres())
    }

    pub fn timer(&self, started: f32) -> f32 {
        if started == 0.0 { NEVER } else { self.since(started) }
    }

    pub fn time_in_state(&self, entered: f32) -> f32 {
        if entered == 0.0 { 0.0 } else { self.since(entered) }
    }

    fn measure(&self, person: Person, measure: Measure, pairs: &Pairs) -> Lanes {
        let space = &self.program.space;
        pairs.map(|lane| {
            let Some((agent, body)) = self.who(person, pairs, lane) else { return f32::NAN };
            match measure {
                Measure::Speed => body.length(body.velocity) / space.metres,
                Measure::Pace => body.pace / space.metres,
                Measure::Heading => angle(Vec2::Y, body.ahead),
                Measure::Radius => body.radius / space.metres,
                Measure::Number => agent as f32,
                Measure::TimeInState => {
                    self.time_in_state(self.recall(person, agent, self.program.entered()))
                }
                Measure::Position(axis) => {
                    space.part(body.position.as_dvec3() + space.origin, axis)
                }
                Measure::Velocity(axis) => space.part(body.velocity.as_dvec3(), axis),
            }
        })
    }

    pub fn bearing(&self, place: &Place, bearing: Bearing, pairs: &Pairs) -> Lanes {
        let (mut numbers, space) = ([f32::NAN; LANES], &self.program.space);
        match bearing {
            Bearing::Distance => self.each_mark(place, pairs, |lane, _, mark| {
                numbers[lane] = mark.distance / space.metres
            }),
            Bearing::Angle => self.each_mark(place, pairs, |lane, own, mark| {
                numbers[lane] = angle(own.ahead, mark.offset(own));
            }),
            _ => self.each_mark(place, pairs, |lane, own, mark| {
                let relative = mark.velocity - own.velocity;
                numbers[lane] = match bearing {
                    Bearing::Heading if mark.ahead == Vec2::ZERO => f32::NAN,
                    Bearing::Heading => angle(own.ahead, mark.ahead),
                    Bearing::Velocity(axis) => space.part(relative.as_dvec3(), axis),
                    Bearing::Closing => mark.closing(own) / space.metres,
                    Bearing::Height => (mark.at.y - own.position.y) / space.metres,
                    Bearing::Elevation => {
                        libm::atan2f(mark.at.y - own.position.y, mark.offset(own).length())
                            .to_degrees()
                    }
                    _ => own.length(relative) / space.metres,
                };
            }),
        }
        numbers
    }

    fn course(&self, object: &Object, course: Course, pairs: &Pairs) -> Lanes {
        let mut numbers = [f32::NAN; LANES];
        self.each_sighting(object, Person::Me, pairs, &mut |lane, _, sighting| {
            numbers[lane] = match course {
                Course::Direction if sighting.along == Vec2::ZERO => f32::NAN,
                Course::Direction => wrapped(
                    angle(self.body(pairs, lane).ahead, sighting.along)
                        + sighting.inwards.to_degrees(),
                ),
                Course::Slope => libm::asinf(sighting.rise.clamp(-1.0, 1.0)).to_degrees(),
                Course::Offset => sighting.offset / self.metres(),
                Course::Width => sighting.width / self.metres(),
            };
        });
        numbers
    }
}

impl Unary {
    #[inline(always)]
    pub(crate) fn apply(self, number: f32) -> f32 {
        match self {
            Self::Negate => -number,
            Self::Abs => number.abs(),
            Self::Sign if number == 0.0 => 0.0,
            Self::Sign => number.signum(),
            Self::Floor => libm::floorf(number),
            Self::Round => libm::roundf(number),
            Self::Sqrt => number.sqrt(),
            Self::Sin => libm::sinf(number.to_radians()),
            Self::Cos => libm::cosf(number.to_radians()),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Modulo => a - b * libm::floorf(a / b),
            Self::Power => libm::powf(a, b),
            // `min` and `max` would hide a number that does not exist.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f32::NAN,
            Self::Min => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            Self::Max => {
                if a > b {
                    a
                } else {
                    b
                }
            }
        }
    }
}
