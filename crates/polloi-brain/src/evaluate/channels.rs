//! What actions compete for. A priority with truth p leaves 1 − p of a channel to those below it.

use super::batch::{LANES, Lanes};

/// Something that only so much can be done to in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Move,
    Turn,
    Face,
    Playback,
    Gait,
    Play,
    Switch,
    Position,
    Heading,
    Master,
    Pairing,
    Leave,
    Look,
    Drop,
    Climb,
    Pitch,
    Dynamics,
    Proxy(crate::tree::Proxy),
    /// A variable or a timer, by its place in a row.
    Memory(usize),
}

impl Key {
    fn index(self) -> usize {
        match self {
            Self::Move => 0,
            Self::Turn => 1,
            Self::Face => 2,
            Self::Playback => 3,
            Self::Gait => 4,
            Self::Play => 5,
            Self::Switch => 6,
            Self::Position => 7,
            Self::Heading => 8,
            Self::Master => 9,
            Self::Pairing => 10,
            Self::Leave => 11,
            Self::Look => 12,
            Self::Drop => 13,
            Self::Climb => 14,
            Self::Pitch => 15,
            Self::Dynamics => 16,
            Self::Proxy(kind) => 17 + kind as usize,
            Self::Memory(column) => 21 + column,
        }
    }
}

/// One channel of a batch.
#[derive(Clone)]
pub(super) struct Channel {
    pub key: Key,
    /// What higher priorities have left.
    pub left: Lanes,
    /// The greatest truth of the priority in hand.
    pub claim: Lanes,
    /// The strength of the action that won, where only one can.
    pub best: Lanes,
    /// What a variable is set to, or NaN.
    pub value: Lanes,
    /// How much a variable changes.
    pub change: Lanes,
}

/// The channels that a batch's actions have used.
#[derive(Default)]
pub(super) struct Channels {
    pub used: Vec<Channel>,
    /// By [`Key::index`], a guess at its place in `used`, which is checked.
    places: Vec<usize>,
}

impl Channels {
    fn place(&self, key: Key) -> Option<usize> {
        let place = *self.places.get(key.index())?;
        self.used.get(place).is_some_and(|channel| channel.key == key).then_some(place)
    }

    pub fn get(&mut self, key: Key) -> &mut Channel {
        let place = self.place(key).unwrap_or_else(|| {
            let (zeros, value) = ([0.0; LANES], [f32::NAN; LANES]);
            self.places.resize(self.places.len().max(key.index() + 1), 0);
            self.places[key.index()] = self.used.len();
            self.used.push(Channel {
                key,
                left: [1.0; LANES],
                claim: zeros,
                best: zeros,
                value,
                change: zeros,
            });
            self.used.len() - 1
        });
        &mut self.used[place]
    }

    /// What is left of a channel to the priority in hand.
    pub fn left(&self, key: Key) -> Lanes {
        self.place(key).map_or([1.0; LANES], |place| self.used[place].left)
    }

    /// Claims a channel with these truths, and gives what was left of it.
    pub fn claim(&mut self, key: Key, truth: &Lanes) -> Lanes {
        let channel = self.get(key);
        channel
            .claim
            .iter_mut()
            .zip(truth)
            .for_each(|(claim, &own)| *claim = if own > *claim { own } else { *claim });
        channel.left
    }

    /// Goes on to the next priority down.
    pub fn descend(&mut self) {
        for channel in &mut self.used {
            channel
                .left
                .iter_mut()
                .zip(&channel.claim)
                .for_each(|(left, claim)| *left *= 1.0 - claim);
            channel.claim = [0.0; LANES];
        }
    }
}
