//! The examples whose sets have two storeys.

use crate::stage::{Frames, Stage};

/// An example's table, which must come with no warning.
fn tracks(example: &str) -> Frames {
    let stage = Stage::new();
    stage.run(&format!("new {example} ."));
    let said = stage.remarks("simulate shot.toml -o crowd.polloi", 0);
    assert!(!said.contains("warning"), "{said}");
    stage.tracks()
}

#[test]
fn the_station_stays_full_on_both_storeys() {
    let frames = tracks("station");
    for (frame, rows) in &frames {
        let upstairs = rows.values().filter(|row| row.at.y > 3.5).count();
        assert!((110..200).contains(&rows.len()) && upstairs >= 5, "{frame}: {}", rows.len());
    }
    let (first, last) = (&frames[&1], &frames[&360]);
    assert!(first.keys().filter(|agent| !last.contains_key(agent)).count() > 30);
}

#[test]
fn everybody_gets_out_and_by_the_east_only_while_it_is_open() {
    let frames = tracks("evacuation");
    assert!(frames[&1].len() == 110 && !frames.contains_key(&1440));
    let leaves_by_the_east = |(frame, next): (&i32, &i32)| {
        let mut rows = frames[frame].iter();
        rows.any(|(agent, row)| row.at.x > 0.0 && !frames[next].contains_key(agent))
            .then_some(*frame)
    };
    let east =
        Vec::from_iter(frames.keys().zip(frames.keys().skip(1)).filter_map(leaves_by_the_east));
    assert!(east.len() >= 5 && east.iter().all(|&frame| frame < 292), "{east:?}");
}
