//! Changes to a checkpoint: to its own bytes, and to its state with the unfinished cache made to agree.

use polloi::{Shot, SimulateOptions};
use polloi_cache::state_hash;

use super::bytes::{PREAMBLE, forge_record, records, rewritten, spoil};
use super::values::replace;
use super::{Dice, job, play, rounds};
use crate::cache::interrupt;
use crate::keeping::pageant;
use crate::stage::{Stage, WALKER, area};

const NAMES: [&str; 3] = ["crowd.polloi", "crowd.polloi.partial", "crowd.polloi.checkpoint"];

/// Its steps, its cache's length, a script's state, and the lengths of the parts of its state.
type Opening = (usize, u64, Option<Vec<u8>>, Vec<usize>);

/// A shot that was stopped just after its checkpoint, and the files of [`NAMES`].
fn interrupted(stage: &Stage, shot: &str) -> (Shot, [Vec<u8>; 3]) {
    stage.simulate(shot);
    interrupt(stage, 58, || {});
    let shot = Shot::read(&stage.path("shot.toml"), None, &mut job()).unwrap();
    (shot, NAMES.map(|name| stage.read(name)))
}

fn resume(stage: &Stage, shot: &Shot, partial: &[u8], checkpoint: &[u8]) -> polloi::Result<()> {
    stage.write(NAMES[1], partial);
    stage.write(NAMES[2], checkpoint);
    let mut options = SimulateOptions::default();
    options.resume = true;
    shot.simulate(&stage.path(NAMES[0]), &options, &mut job())
}

/// Both files with one part of the state changed, and which part that is.
fn forge_state(partial: &[u8], checkpoint: &[u8], dice: &mut Dice) -> ([Vec<u8>; 2], usize) {
    let (format, mut hashes, mut chosen) = (bincode::config::standard(), [0; 2], 0);
    let checkpoint = rewritten(checkpoint, |body| {
        let (mut opening, length): (Opening, _) = bincode::decode_from_slice(body, format).unwrap();
        let mut state = &body[length..];
        let parts = opening.3.iter().map(|&length| state.split_off(..length).unwrap().to_vec());
        let mut parts = Vec::from_iter(parts);
        let hash = |parts: &[Vec<u8>]| state_hash(&Vec::from_iter(parts.iter().map(Vec::as_slice)));
        chosen = dice.pick(&Vec::from_iter((0..parts.len()).filter(|&at| !parts[at].is_empty())));
        hashes[0] = hash(&parts);
        spoil(&mut parts[chosen], dice);
        (hashes[1], opening.3[chosen]) = (hash(&parts), parts[chosen].len());
        *body = [bincode::encode_to_vec(opening, format).unwrap(), parts.concat()].concat();
    });
    let [old, new] = hashes.map(u64::to_le_bytes);
    let agreeing = |record| rewritten(record, |body| replace(body, &old, &new));
    let all = records(&partial[PREAMBLE..]);
    let chunks = all[1..].iter().copied().flat_map(agreeing);
    ([[&partial[..PREAMBLE], all[0], &Vec::from_iter(chunks)].concat(), checkpoint], chosen)
}

#[test]
fn a_forged_checkpoint_resumes_to_the_same_bytes_or_is_not_used() {
    let (stage, few) = (Stage::new(), area("a", 3, 0, "goal_offset = [0, 0, 9]"));
    let (shot, [whole, partial, checkpoint]) =
        interrupted(&stage, &format!("frames = [1, 150]\n{WALKER}{few}"));
    play(rounds(20), |round| {
        let forged = forge_record(&checkpoint, &mut Dice::new(round));
        resume(&stage, &shot, &partial, &forged).unwrap();
        assert!(stage.read(NAMES[0]) == whole);
    });
}

#[test]
fn a_forged_state_that_its_cache_agrees_with_is_resumed_from_or_refused() {
    let (stage, mut tally) = (Stage::new(), [0, 0]);
    let set = "[[ground]]\npolygon = [[0, 0], [30, 0], [30, 10], [18, 10], [18, 3], [12, 3], [12, 10], [0, 10]]\n";
    let ways = area("a", 6, 0, "goal_offset = [20, 0, 0]\nin_groups = 0.5");
    let shots = [
        pageant("", 2, 0, "Glad").replace("[1, 170]", "[1, 135]"),
        format!("frames = [1, 150]\n{WALKER}{set}{ways}"),
    ];
    let runs = shots.map(|shot| interrupted(&stage, &shot));
    play(rounds(40), |round| {
        let (shot, [_, partial, checkpoint]) = &runs[round % runs.len()];
        let ([partial, checkpoint], part) = forge_state(partial, checkpoint, &mut Dice::new(round));
        println!("round {round}: part {part} of shot {}", round % runs.len());
        tally[usize::from(resume(&stage, shot, &partial, &checkpoint).is_ok())] += 1;
    });
    println!("{} were refused, and {} used", tally[0], tally[1]);
    // Only a state that reaches the simulation is refused: any other starts it again.
    assert!(rounds(40).count() < 40 || !tally.contains(&0));
}
