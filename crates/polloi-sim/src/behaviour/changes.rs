//! What changes about behaviour between steps: who there is, and what programs set.

use polloi_brain::{Body, Cast, Goal, Intent, NOBODY};
use polloi_motion::{Act, Library, facing};
use polloi_shot::{Agent, Purpose, Shot};
use polloi_steer::Walker;

use super::{Behaviour, Conduct, NearBodies, Order, Scene, flag};
use crate::simulation::metres;

fn goal(agent: &Agent) -> Goal {
    match agent.goal {
        polloi_shot::Goal::Stay => Goal::None,
        polloi_shot::Goal::Point(at) => Goal::Point(metres(at)),
        polloi_shot::Goal::Spot(spot) => Goal::Spot(spot),
    }
}

impl Behaviour<'_> {
    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Behaviour<'b> {
        Behaviour { shot, perception: self.perception.on(shot), ..self }
    }

    /// Takes in the agents that the shot has gained.
    pub fn grow(&mut self, libraries: &[Library]) {
        let (shot, first, count) = (self.shot, self.conducts.len(), self.shot.agents.len());
        let role = |agent: usize| &shot.behaviour.roles[shot.behaviour.casting[agent] as usize];
        let index = |index: Option<usize>| index.map_or(NOBODY, |index| index as u32);
        let agents = || (first..).zip(&shot.agents[first..]);
        let cast = |(number, agent): (usize, &Agent)| Cast {
            character: shot.character_of(number) as u32,
            brain: index(role(number).brain.filter(|_| !shot.is_replayed(number))),
            agent_type: shot.placement_of(number).agent_type as u32,
            key: shot.random(number, Purpose::Brain).bits(),
            start: metres(agent.position),
            goal: goal(agent),
        };
        let conduct = |(number, agent): (usize, &Agent)| Conduct {
            aim: libm::sincosf(agent.heading).into(),
            pace: agent.speed,
            playback: 1.0,
            rest: agent.position,
            master: NOBODY,
            opponent: NOBODY,
            target: NOBODY,
            assailant: NOBODY,
            flags: flag::STEERED | role(number).team.map_or(0, |_| flag::COMBATANT),
            ..Conduct::default()
        };
        let body = |(number, agent): (usize, &Agent)| Body {
            radius: agent.radius,
            team: index(role(number).team),
            ..Body::default()
        };
        let act = |agent: usize| {
            let seated = || libraries[shot.character_of(agent)].seated(shot.style(agent));
            if shot.placement_of(agent).seats { seated() } else { Act::default() }
        };
        self.minds.extend(agents().map(cast).collect(), shot.seed, |agent| &role(agent).variables);
        self.avoiders.extend((first..count).map(|agent| role(agent).avoid));
        self.conducts.extend(agents().map(conduct));
        self.acts.extend((first..count).map(act));
        self.bodies.extend(agents().map(body));
        self.intents.resize(count, Intent::IDLE);
        self.orders.resize(count, Order::default());
        self.marks.resize(count, 0);
        self.near_bodies.resize(count, NearBodies::default());
    }

    /// Takes an agent's goal and radius from the shot again.
    pub fn recast(&mut self, agent: usize, own: &Agent) {
        self.minds.set_goal(agent, goal(own));
        self.bodies[agent].radius = own.radius;
    }

    /// Makes one who lies an obstacle of the radius that it has now.
    pub fn lay_again(&mut self, scene: Scene, agent: usize) {
        let (conduct, height) = (&self.conducts[agent], metres(scene.samples[agent].root).y);
        if conduct.has(flag::FALLEN) {
            self.fallen.remove(agent);
            self.fallen.add(agent, conduct.lying, height, self.bodies[agent].radius);
        }
    }

    /// Has one with no goal stand where it is.
    pub fn rest(&mut self, scene: Scene, agent: usize) {
        self.conducts[agent].rest = scene.samples[agent].root;
    }

    /// Catches up with an agent whom a program has moved, turned or removed.
    pub fn displace(&mut self, scene: Scene, agent: usize, is_turned: bool, walker: &mut Walker) {
        self.rest(scene, agent);
        let conduct = &mut self.conducts[agent];
        if is_turned {
            let ahead = facing(scene.samples[agent].heading);
            (conduct.aim, conduct.swerve, conduct.catching_up) = (ahead, 0.0, 0.0);
        }
        let was_fallen = conduct.has(flag::FALLEN);
        if was_fallen {
            self.fallen.remove(agent);
            conduct.put(flag::FALLEN, false);
        }
        if was_fallen || walker.radius == 0.0 {
            self.fall_or_rise(scene, agent, walker);
        }
    }
}
