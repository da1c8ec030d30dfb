//! Reading and changing a simulation between its steps.

use polloi_job::Result;
use polloi_sim::{JointPose, NewAgent, Quantity};

use crate::route::{routes_in, trips};
use crate::{Route, RouteQuery, Simulation};

/// Each of these takes the numbers of some agents, who must be in the shot, or `None` for every
/// number from 0. With `None`, one who is not in the shot reads as NaN, and a write passes it by.
///
/// A write takes one value for each agent, or one for all. It is checked whole, so an error changes
/// nothing. Writing what was read changes nothing either.
impl Simulation {
    /// Where each stands, or the middle of one who flies.
    pub fn positions(&self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.read(|own| own.positions(agents))
    }

    /// Puts each on the nearest ground straight above or below a point, or one who flies at it.
    /// That is a cut: nothing is interpolated across it.
    pub fn set_positions(&self, agents: Option<&[usize]>, points: &[[f64; 3]]) -> Result<()> {
        self.write(|own| own.set_positions(agents, points))
    }

    /// How fast each moved over the ground in the last step, in units a second.
    pub fn velocities(&self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.read(|own| own.velocities(agents))
    }

    /// The way that each faces, in degrees from -180 to 180. With Y up, 0 is +Z and 90 is +X.
    pub fn headings(&self, agents: Option<&[usize]>) -> Result<Vec<f64>> {
        self.read(|own| own.numbers(Quantity::Heading, agents))
    }

    /// Turns each at once, which is a cut.
    pub fn set_headings(&self, agents: Option<&[usize]>, degrees: &[f64]) -> Result<()> {
        self.write(|own| own.set_numbers(Quantity::Heading, agents, degrees))
    }

    /// Where each one's goal is now. It is NaN for one who has none.
    pub fn goals(&self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.read(|own| own.goals(agents))
    }

    /// Sends each to a point. NaN is allowed only for one who has no goal.
    pub fn set_goals(&self, agents: Option<&[usize]>, points: &[[f64; 3]]) -> Result<()> {
        self.write(|own| own.set_goals(agents, points))
    }

    /// Sends them all to the spot of this name. With `None` they have no goal, and stand.
    pub fn send(&self, agents: Option<&[usize]>, spot: Option<&str>) -> Result<()> {
        self.write(|own| own.send(agents, spot))
    }

    /// The speed that each prefers, in units a second.
    pub fn speeds(&self, agents: Option<&[usize]>) -> Result<Vec<f64>> {
        self.read(|own| own.numbers(Quantity::Speed, agents))
    }

    /// Sets those.
    pub fn set_speeds(&self, agents: Option<&[usize]>, speeds: &[f64]) -> Result<()> {
        self.write(|own| own.set_numbers(Quantity::Speed, agents, speeds))
    }

    /// The radius that others keep out of.
    pub fn radii(&self, agents: Option<&[usize]>) -> Result<Vec<f64>> {
        self.read(|own| own.numbers(Quantity::Radius, agents))
    }

    /// Sets those. Bodies stay the size that they were.
    pub fn set_radii(&self, agents: Option<&[usize]>, radii: &[f64]) -> Result<()> {
        self.write(|own| own.set_numbers(Quantity::Radius, agents, radii))
    }

    /// One of [`Self::variables`], named in any case.
    pub fn variable(&self, name: &str, agents: Option<&[usize]>) -> Result<Vec<f64>> {
        self.read(|own| own.numbers(Quantity::Variable(own.variable_named(name)?), agents))
    }

    /// Sets a variable. A shared one takes the first value that differs, for everybody.
    pub fn set_variable(&self, name: &str, agents: Option<&[usize]>, values: &[f64]) -> Result<()> {
        self.write(|own| {
            own.set_numbers(Quantity::Variable(own.variable_named(name)?), agents, values)
        })
    }

    /// The state of each one's brain, if it has one.
    pub fn states(&self, agents: Option<&[usize]>) -> Result<Vec<Option<String>>> {
        self.read(|own| own.states(agents))
    }

    /// Brings agents into the shot, and gives their numbers, which nobody has had before.
    ///
    /// `like` names a placement or an agent type, whose settings they take.
    pub fn add_agents(&self, like: &str, agents: &[NewAgent]) -> Result<std::ops::Range<usize>> {
        self.write_on_the_pool(|own| own.add(like, agents))
    }

    /// Takes agents out of the shot for good.
    pub fn remove_agents(&self, agents: &[usize]) -> Result<()> {
        self.write(|own| own.remove(agents))
    }

    /// Moves a shape over the coming step: its centre to `at`, and its turns to `rotate`, in
    /// degrees. What is given no longer follows its keys, and stays until it is moved again.
    pub fn move_shape(
        &self,
        name: &str,
        at: Option<[f64; 3]>,
        rotate: Option<[f64; 3]>,
    ) -> Result<()> {
        self.write(|own| own.move_shape(name, at, rotate))
    }

    /// Each query's route among the shapes that are now at rest, or `None` where there is none.
    pub fn routes(&self, queries: &[RouteQuery]) -> Result<Vec<Option<Route>>> {
        self.read(|own| {
            let space = own.shot().space;
            routes_in(space, trips(queries), |trips| self.0.pool.run(|| own.ways(trips)))
        })
    }

    /// The names of an agent's joints.
    pub fn joint_names(&self, agent: usize) -> Result<Vec<String>> {
        self.read(|own| own.joint_names(agent))
    }

    /// Each one's joints now, in that order. With `None`, one who is not in the shot has none.
    pub fn poses(&self, agents: Option<&[usize]>) -> Result<Vec<Vec<JointPose>>> {
        self.read(|own| self.0.pool.run(|| own.poses(agents)))
    }
}
