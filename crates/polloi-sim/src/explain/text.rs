//! An explanation as people read it.

use std::fmt::{Display, Formatter, Result};

use super::explanation::{Explanation, Movement, Outcome, Quote, Route, Rule, Sense, Who};

/// The most of those in one sense who are listed.
const LISTED: usize = 8;
/// What a timer that was never started is well above.
const NEVER: f32 = 1e8;

/// A number to at most this many decimals, and never as `-0`.
fn rounded(number: impl Into<f64>, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (number.into() * scale).round() / scale + 0.0
}

fn percent(share: f32) -> String {
    format!("{:>3}%", rounded(100.0 * share, 0))
}

fn side(degrees: f32, unit: &str, neither: &str) -> String {
    match rounded(degrees, 1) {
        0.0 => neither.into(),
        left @ 0.0.. => format!("{left} {unit} to the left"),
        right => format!("{} {unit} to the right", -right),
    }
}

impl Display for Who {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "agent {} ({})", self.number, self.identity)
    }
}

impl Quote {
    fn place(&self) -> String {
        let preset = self.preset.map(|name| format!("preset {name}, ")).unwrap_or_default();
        format!("{preset}line {}", self.line)
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let [from, to] = self.step.map(|frame| rounded(frame, 2));
        writeln!(out, "{} on frame {}, in the step from {from} to {to}", self.agent, self.frame)?;
        write!(out, "  type {}", self.agent_type)?;
        self.team.iter().try_for_each(|team| write!(out, ", team {team}"))?;
        self.brain.iter().try_for_each(|brain| write!(out, ", brain {brain}"))?;
        writeln!(out)?;
        self.note.iter().try_for_each(|note| writeln!(out, "  {note}"))?;
        if !self.changed.is_empty() {
            writeln!(out, "  A program had just set its {}.", self.changed.join(", "))?;
        }
        if let Some(stay) = &self.state {
            write!(out, "\nstate {}, for {} s", stay.name, rounded(stay.seconds, 2))?;
            stay.next.iter().try_for_each(|next| write!(out, "; switches to {next}"))?;
            writeln!(out)?;
        }
        self.write_variables(out)?;
        self.senses.iter().try_for_each(|sense| self.write_sense(sense, out))?;
        self.write_collisions(out)?;
        self.rules.iter().try_for_each(|rule| write!(out, "\n{rule}"))?;
        self.route.iter().try_for_each(|route| self.write_route(route, out))?;
        self.outcome.iter().try_for_each(|outcome| self.write_outcome(outcome, out))
    }
}

impl Explanation {
    fn write_variables(&self, out: &mut Formatter<'_>) -> Result {
        let Some(width) = self.variables.iter().map(|own| own.name.chars().count()).max() else {
            return Ok(());
        };
        writeln!(out, "\nvariables")?;
        for variable in &self.variables {
            let [before, after] = [variable.before, variable.after].map(|value| {
                let is_idle = value > NEVER && variable.name.starts_with("timer ");
                if is_idle { "not started".into() } else { rounded(value, 3).to_string() }
            });
            let change = if before == after { String::new() } else { format!(" -> {after}") };
            writeln!(out, "  {:<width$}  {before}{change}", variable.name)?;
        }
        Ok(())
    }

    fn write_sense(&self, sense: &Sense, out: &mut Formatter<'_>) -> Result {
        let (units, count) = (&self.units, sense.sensed.len());
        let counted = if count == 0 { "nobody".into() } else { count.to_string() };
        writeln!(out, "\nsensed in {}: {counted}", sense.name)?;
        // Whoever a rule chose is listed, however many are nearer.
        let is_them = |who: &Who| {
            self.rules.iter().flat_map(|rule| &rule.them).any(|them| them.number == who.number)
        };
        let mut listed = 0;
        for other in sense.sensed.iter() {
            if listed >= LISTED && !is_them(&other.agent) {
                continue;
            }
            listed += 1;
            write!(out, "  {}", other.agent)?;
            other.team.iter().try_for_each(|team| write!(out, " of team {team}"))?;
            let (distance, speed) = (rounded(other.distance, 2), rounded(other.relative_speed, 2));
            let angle = rounded(other.angle, 1);
            writeln!(out, ": distance {distance} {units}, angle {angle}, relative speed {speed}")?;
        }
        if count > listed { writeln!(out, "  and {} more", count - listed) } else { Ok(()) }
    }

    fn write_collisions(&self, out: &mut Formatter<'_>) -> Result {
        if !self.collisions.is_empty() {
            writeln!(out, "\nstruck, in the step before")?;
        }
        self.collisions.iter().try_for_each(|own| {
            write!(out, "  on the {} by ", own.part)?;
            own.shape.iter().try_for_each(|shape| write!(out, "the shape {shape}"))?;
            own.agent.iter().try_for_each(|agent| write!(out, "{agent}"))?;
            writeln!(out, ", at {} {}/s", rounded(own.speed, 2), self.units)
        })
    }

    fn write_route(&self, route: &Route, out: &mut Formatter<'_>) -> Result {
        let (units, kind) = (&self.units, if route.drawn { "drawn route" } else { "route" });
        writeln!(out, "\n{kind}, with {} {units} to go", rounded(route.length, 1))?;
        let point = |at: &[f64; 3]| format!("{:?}", at.map(|part| rounded(part, 2)));
        if let [_, next, _, ..] = &route.points[..] {
            writeln!(out, "  next    {}", point(next))?;
        }
        let short = if route.reaches { "" } else { ", as near as it can get: there is no way on" };
        route
            .points
            .last()
            .iter()
            .try_for_each(|end| writeln!(out, "  end     {}{short}", point(end)))?;
        match rounded(route.berth, 1) {
            0.0 => Ok(()),
            berth => writeln!(out, "  berth   {berth} {units} aside, to leave room for others"),
        }
    }

    fn write_outcome(&self, outcome: &Outcome, out: &mut Formatter<'_>) -> Result {
        let moving = |movement: &Movement| match rounded(movement.speed, 2) {
            0.0 => "standing still".into(),
            speed => {
                let way = side(movement.angle, "degrees", "straight ahead");
                format!("{speed} {}/s, {way}", self.units)
            }
        };
        let turning = |rate: f32| side(rate, "degrees a second", "none");
        writeln!(out, "\noutcome")?;
        outcome
            .wanted
            .iter()
            .try_for_each(|wanted| writeln!(out, "  wanted  {}", moving(wanted)))?;
        let got = outcome.got.as_ref().map_or("a cut: a rule placed or turned it".into(), moving);
        writeln!(out, "  got     {got}")?;
        if let Some(turn) = outcome.turn {
            let asked = outcome.wanted_turn.filter(|&asked| rounded(asked, 1) != 0.0);
            let asked = asked.map(|asked| format!("; rules asked for {}", turning(asked)));
            writeln!(out, "  turn    {}{}", turning(turn), asked.unwrap_or_default())?;
        }
        for (proxy, strength) in &outcome.proxies {
            writeln!(out, "  proxy   {proxy}, of strength {}", rounded(*strength, 2))?;
        }
        if let Some(own) = &outcome.gave_way {
            writeln!(out, "  gave way to the {} of {}", own.proxy, own.to)?;
        }
        write!(out, "  action  {}", outcome.action)?;
        match rounded(outcome.playback, 3) {
            1.0 => writeln!(out),
            playback => writeln!(out, ", at playback speed {playback}"),
        }
    }
}

impl Display for Rule {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "rule {}", self.name)?;
        if self.priority != 0 {
            write!(out, ", priority {}", self.priority)?;
        }
        let first = self.when.as_ref().or(self.then.first().map(|action| &action.quote));
        first.iter().try_for_each(|quote| write!(out, " ({})", quote.place()))?;
        writeln!(out)?;
        let truth = percent(self.truth);
        self.when.iter().try_for_each(|when| writeln!(out, "  {truth}  when {}", when.text))?;
        self.them.iter().try_for_each(|them| writeln!(out, "             them: {them}"))?;
        for (index, action) in self.then.iter().enumerate() {
            let word = if index == 0 { "then" } else { "" };
            write!(out, "  {}  {word:<4} {}", percent(action.share), action.quote.text)?;
            action.yielded_to.iter().try_for_each(|rule| write!(out, "  <- yields to {rule}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}
