//! A cache can gain sections, records and channels. This reads its frame as the manual gives it.

use std::collections::BTreeSet;

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use polloi_cache::Cache;

use super::{CACHES, fixture, stage, text};

type Sections = Vec<(String, Vec<u8>)>;
type Contents = (u64, u64, u64, Vec<(String, Vec<u64>)>);

/// Each record's tag and body.
fn records(file: &[u8]) -> Vec<(&[u8], Vec<u8>)> {
    let (mut rest, mut all) = (&file[12..], Vec::new());
    while !rest.is_empty() {
        let end = 12 + u64::from_le_bytes(rest[4..12].try_into().unwrap()) as usize;
        all.push((&rest[..4], rest[12..end].to_vec()));
        rest = &rest[end + 8..];
    }
    all
}

fn file(records: &[(&[u8], Vec<u8>)]) -> Vec<u8> {
    let mut bytes = b"\x89POLLOI\n\x01\0\0\0".to_vec();
    for (tag, body) in records {
        let [length, checksum] = [body.len() as u64, xxhash_rust::xxh3::xxh3_64(body)];
        bytes.extend([tag, &length.to_le_bytes()[..], body, &checksum.to_le_bytes()].concat());
    }
    bytes
}

fn sections(header: &[u8]) -> Sections {
    let (list, start): (Vec<(String, usize)>, _) = decode_from_slice(header, standard()).unwrap();
    let mut rest = &header[start..];
    list.into_iter()
        .map(|(name, length)| (name, rest.split_off(..length).unwrap().into()))
        .collect()
}

fn header(sections: &Sections) -> Vec<u8> {
    let list = Vec::from_iter(sections.iter().map(|(name, bytes)| (name, bytes.len())));
    let mut bytes = encode_to_vec(list, standard()).unwrap();
    bytes.extend(sections.iter().flat_map(|own| &own.1));
    bytes
}

fn is_empty(section: &[u8]) -> bool {
    section.iter().all(|&byte| byte == 0)
}

/// Checks that a cache reads as it did, once its records are changed.
fn assert_opens_alike(change: impl Fn(&mut Vec<(&[u8], Vec<u8>)>)) {
    let stage = stage();
    let plain = stage.read("format-1-brains.polloi");
    let mut records = records(&plain);
    change(&mut records);
    assert_ne!(file(&records).len(), plain.len());
    stage.write("changed.polloi", file(&records));
    let [changed, plain] = ["changed", "format-1-brains"].map(|name| {
        stage.run(&format!("export {name}.polloi -o now.csv --variables score"));
        let cache = Cache::open(&stage.path(&format!("{name}.polloi"))).unwrap();
        (cache.shot().clone(), text(&stage, "now.csv"))
    });
    assert!(changed == plain);
}

#[test]
fn what_a_later_release_adds_is_skipped() {
    assert_opens_alike(|records| {
        let mut all = sections(&records[0].1);
        all.insert(2, ("weather".into(), vec![1, 2, 3]));
        records[0].1 = header(&all);
        for (_, body) in records.iter_mut().filter(|own| own.0 == b"STEP") {
            let (mut contents, start): (Contents, _) = decode_from_slice(body, standard()).unwrap();
            contents.3.insert(0, ("mood".into(), vec![2]));
            *body = [&encode_to_vec(contents, standard()).unwrap()[..], &[7, 7], &body[start..]]
                .concat();
        }
        records.insert(1, (b"NEXT", vec![4, 5]));
    });
}

/// As today's caches lack a later release's.
#[test]
fn a_section_that_is_lacking_is_empty() {
    assert_opens_alike(|records| {
        let mut all = sections(&records[0].1);
        let optional = all.split_off(all.iter().position(|own| own.0 == "shapes").unwrap());
        all.extend(optional.into_iter().filter(|own| !is_empty(&own.1)));
        records[0].1 = header(&all);
    });
}

#[test]
fn every_section_that_is_written_today_is_filled_in_a_fixture() {
    let sections_of = |path| sections(&records(&std::fs::read(path).unwrap())[0].1);
    let stored = CACHES.iter().flat_map(|own| sections_of(fixture(&format!("{}.polloi", own.0))));
    let filled = BTreeSet::from_iter(stored.filter(|own| !is_empty(&own.1)).map(|own| own.0));
    let stage = stage();
    stage.run("simulate format-1-edits.toml -o crowd.polloi");
    let today = sections_of(stage.path("crowd.polloi")).into_iter().map(|own| own.0);
    // It is one flag, which only a shot with no behaviour raises, and then in a `MORE` record.
    assert_eq!(Vec::from_iter(today.filter(|name| !filled.contains(name))), ["has_cuts"]);
}
