//! What a character carries: props that it can drop, and chains of joints that follow through.
//! Both are applied to a finished pose.

mod chain;
mod falling;
mod fitting;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::chain::Chain;
pub(crate) use self::falling::Dropped;
pub use self::falling::{MOST_PROPS, Prop};
use crate::{Pose, Skeleton, Track, Walk};

/// A character's props and chains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachments {
    /// Those that can be dropped. There are at most [`MOST_PROPS`].
    pub props: Vec<Prop>,
    /// The joints that follow through.
    pub chains: Vec<Chain>,
}

impl Attachments {
    /// A bit for each prop that has this name, or has it as one word of its own, in any case.
    pub fn props_named(&self, name: &str) -> u16 {
        let name = name.to_lowercase();
        let matches = |prop: &Prop| {
            let own = prop.name.to_lowercase();
            own == name || own.split(|own: char| !own.is_alphanumeric()).any(|word| word == name)
        };
        self.props.iter().rev().fold(0, |bits, prop| bits << 1 | u16::from(matches(prop)))
    }

    /// Adds a rider's, whose joints are numbered on from `first_joint`.
    pub(crate) fn graft(&mut self, mut rider: Self, first_joint: usize) {
        let chained = rider.chains.iter_mut().flat_map(|chain| &mut chain.joints);
        let joints = rider.props.iter_mut().map(|prop| &mut prop.joint).chain(chained);
        joints.for_each(|joint| *joint += first_joint);
        self.props.extend(rider.props);
        self.props.truncate(MOST_PROPS);
        self.chains.extend(rider.chains);
    }

    pub(crate) fn is_sound(&self, skeleton: &Skeleton) -> bool {
        self.props.len() <= MOST_PROPS
            && self.props.iter().all(|prop| prop.is_sound(skeleton))
            && self.chains.iter().all(|chain| chain.is_sound(skeleton))
    }
}

impl<T: Track + ?Sized> Walk<'_, T> {
    /// Lets dropped props fall, and chains trail.
    #[inline]
    pub(crate) fn attached(&self, mut pose: Pose, time: f64, ground: &dyn Fn(Vec3) -> f32) -> Pose {
        let character = self.library.character();
        let Attachments { props, chains } = &character.attachments;
        if props.is_empty() && chains.is_empty() {
            return pose;
        }
        let moment = self.moment(time);
        let loose = falling::let_fall(character, &moment, &mut pose, ground);
        for tumble in self.track.tumbles(moment.index + 1) {
            let prop = tumble.prop().and_then(|prop| props.get(prop));
            let Some((prop, body)) = prop.zip(tumble.at(moment.part)) else { continue };
            prop.follow(&character.skeleton, &body, &mut pose);
        }
        let clock = time + f64::from(self.style % 4096) * 0.013;
        for chain in chains {
            let carries =
                |own: &&(usize, f32)| character.skeleton.is_within(chain.joints[0], own.0);
            let held = 1.0 - loose.iter().find(carries).map_or(0.0, |own| own.1);
            chain.trail(&character.skeleton, &moment, clock, held, &mut pose);
        }
        pose
    }
}
