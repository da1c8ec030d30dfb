//! The file's frame: a signature, then tagged records, each with a length and a checksum.

use std::io::{Read, Write};
use std::path::Path;

use polloi_motion::ActionClip;
use polloi_shot::Shot;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

/// The version of the format that this build writes.
pub const VERSION: u32 = 1;
pub(crate) const SIGNATURE: &[u8; 8] = b"\x89POLLOI\n";
/// The bytes of the signature and the version.
pub(crate) const PREAMBLE: u64 = 12;
pub(crate) const HEADER: &[u8; 4] = b"SHOT";
pub(crate) const CHUNK: &[u8; 4] = b"STEP";
pub(crate) const LOG: &[u8; 4] = b"EDIT";
pub(crate) const AMENDMENTS: &[u8; 4] = b"MORE";
pub(crate) const END: &[u8; 4] = b"DONE";
/// The section with each character's actions, which only a shot with behaviour can play.
const ACTIONS: &str = "actions";
const BODIES: &str = "bodies";
/// The version of the engine, which a cache keeps and a checkpoint must match.
pub(crate) const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// Whether a file begins as a cache does, whatever its name.
pub fn is_cache(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *SIGNATURE
}

/// What a chunk keeps of a simulation's whole state.
pub fn state_hash(state: &[&[u8]]) -> u64 {
    state.iter().fold(0, |hash, part| xxh3_64_with_seed(part, hash))
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("plain data encodes")
}

/// A value, and the bytes after it.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    // Room for a text is taken before it is read, so a small input must not claim a vast one. The
    // limit counts a number as eight bytes, however few it has.
    const SMALL: usize = 1 << 26;
    let standard = bincode::config::standard();
    let decoded = match bytes.len() <= SMALL / 8 {
        true => bincode::serde::decode_from_slice(bytes, standard.with_limit::<SMALL>()),
        false => bincode::serde::decode_from_slice(bytes, standard.with_limit::<{ 1 << 31 }>()),
    };
    decoded.ok().map(|(value, length)| (value, &bytes[length..]))
}

/// A record within a file.
pub(crate) struct Record<'a> {
    pub tag: &'a [u8; 4],
    pub body: &'a [u8],
    checksum: u64,
}

impl<'a> Record<'a> {
    /// Takes the next record off `bytes`, unless they end before it does.
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let (tag, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (body, rest) =
            rest.split_at_checked(usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        let (checksum, rest) = rest.split_first_chunk()?;
        *bytes = rest;
        Some(Self { tag, body, checksum: u64::from_le_bytes(*checksum) })
    }

    pub fn is_whole(&self) -> bool {
        xxh3_64(self.body) == self.checksum
    }

    /// Writes a record whose body is `parts`, one after another.
    pub fn write(out: &mut impl Write, tag: &[u8; 4], parts: &[&[u8]]) -> std::io::Result<()> {
        let mut checksum = Xxh3Default::new();
        out.write_all(tag)?;
        out.write_all(&parts.iter().map(|part| part.len() as u64).sum::<u64>().to_le_bytes())?;
        for part in parts {
            checksum.update(part);
            out.write_all(part)?;
        }
        out.write_all(&checksum.digest().to_le_bytes())
    }
}

/// What opens a chunk. The channels' streams follow, block by block within each channel.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    pub first_step: usize,
    pub steps: usize,
    /// Of the simulation's whole state after the last step, or 0 for a chunk that was ended early.
    pub state_hash: u64,
    /// Each channel's name, and the length of its stream for each block.
    pub channels: Vec<(String, Vec<usize>)>,
}

/// Whether a character's actions are needed where no rule asks for them. A layer may, and can make
/// only the mannequin's again.
fn has_own_actions(own: &polloi_motion::Character) -> bool {
    let mannequin = polloi_shot::built_in_mannequin;
    let is_built_in = || own.skeleton == mannequin().skeleton && own.actions == mannequin().actions;
    own.acts_unasked() || !(own.actions.is_empty() || is_built_in())
}

/// Declares the header's named sections once, for both directions. Those after the semicolon are
/// empty where a file lacks them.
macro_rules! sections {
    ($($field:ident),*; $($optional:ident),*) => {
        /// The start of a cache: the signature, the version and the header.
        pub(crate) fn opening(shot: &Shot) -> Vec<u8> {
            let mut sections = vec![("engine", encode(&ENGINE)), $((stringify!($field), encode(&shot.$field)),)* $((stringify!($optional), encode(&shot.$optional))),*];
            if !shot.behaviour.is_empty() || shot.replay.is_some() || shot.characters.iter().any(has_own_actions) {
                sections.push((ACTIONS, encode(&Vec::from_iter(shot.characters.iter().map(|own| &own.actions)))));
            }
            if shot.characters.iter().any(|own| own.physique.is_some()) {
                sections.push((BODIES, encode(&Vec::from_iter(shot.characters.iter().map(|own| &own.physique)))));
            }
            let list = encode(&sections.iter().map(|(name, bytes)| (*name, bytes.len())).collect::<Vec<_>>());
            let parts: Vec<&[u8]> = std::iter::once(&list).chain(sections.iter().map(|part| &part.1)).map(Vec::as_slice).collect();
            let mut bytes = [&SIGNATURE[..], &VERSION.to_le_bytes()].concat();
            Record::write(&mut bytes, HEADER, &parts).expect("memory takes any write");
            bytes
        }

        /// The engine's version and the shot, from the header's body.
        pub(crate) fn read_header(body: &[u8]) -> Option<(String, Shot)> {
            let (list, mut rest): (Vec<(String, usize)>, _) = decode(body)?;
            let sections = list.iter().map(|(name, length)| Some((name.as_str(), rest.split_off(..*length)?)));
            let sections: std::collections::BTreeMap<_, _> = sections.collect::<Option<_>>()?;
            let mut shot = Shot {
                retouches: Vec::new(),
                $($field: decode(sections.get(stringify!($field))?)?.0,)*
                $($optional: match sections.get(stringify!($optional)) {
                    Some(bytes) => decode(bytes)?.0,
                    None => Default::default(),
                }),*
            };
            if let Some(bytes) = sections.get(ACTIONS) {
                let actions: Vec<Vec<ActionClip>> = decode(bytes)?.0;
                shot.characters.iter_mut().zip(actions).for_each(|(own, actions)| own.actions = actions);
            }
            if let Some(bytes) = sections.get(BODIES) {
                let bodies: Vec<Option<polloi_motion::Physique>> = decode(bytes)?.0;
                shot.characters.iter_mut().zip(bodies).for_each(|(own, body)| own.physique = body);
            }
            Some((decode(sections.get("engine")?)?.0, shot))
        }
    };
}

sections!(
    timing,
    seed,
    space,
    origin,
    ground,
    characters,
    agent_types,
    placements,
    agents,
    spots,
    camera;
    shapes,
    behaviour,
    script,
    bounds,
    roads,
    paths,
    attributes,
    labels,
    manners,
    fields,
    cast,
    moulds,
    has_cuts,
    navigation,
    flocks,
    traffic,
    parties,
    dynamics,
    replay,
    partial
);
