//! Agents as text, such as `north/12, south/0-4, 7`.

use std::collections::BTreeSet;

use polloi_job::{Error, Result};
use polloi_shot::Shot;

use crate::node::Node;
use crate::numbering;

/// The most agents of one override. Each becomes a table of the shot's settings.
const MOST: usize = 100_000;

/// Each of an override's agents, as an identity or a number.
pub(crate) fn of(node: &Node) -> Result<Vec<String>> {
    read(&node.text("agents")?).map_err(|error| error.at(&node.place_of("agents")))
}

/// The agents of a shot whom some identities and numbers mean.
pub(crate) fn in_shot(text: &str, shot: &Shot) -> Result<BTreeSet<usize>> {
    let Ok(ranges) = numbering::read(text) else {
        return read(text)?.iter().map(|name| shot.agent_named(name)).collect();
    };
    if let Some(last) = ranges.iter().map(|own| *own.end()).find(|&own| own >= shot.agents.len()) {
        let help = format!("the cache has {} agents, numbered from 0", shot.agents.len());
        return Err(Error::new(format!("there is no agent {last}")).help(help));
    }
    Ok(ranges.into_iter().flatten().collect())
}

fn read(text: &str) -> Result<Vec<String>> {
    let (mut agents, mut start, mut end) = (Vec::new(), 0, 0);
    // A placement's name may hold commas, so an item runs on until it ends in numbers.
    for piece in text.split_inclusive(',') {
        end += piece.len();
        let item = text[start..end].trim_end_matches(',').trim();
        let (name, numbers) = item.split_at(item.rfind('/').map_or(0, |at| at + 1));
        match polloi_crowd::range::<usize>(numbers) {
            Ok(range) if range.end() - range.start() >= MOST - agents.len() => {
                return Err(Error::new(format!("more than {MOST} agents are named"))
                    .help("use their placement as a whole"));
            }
            Ok(range) => agents.extend(range.map(|index| format!("{name}{index}"))),
            Err(_) if item.is_empty() => {}
            Err(_) => continue,
        }
        start = end;
    }
    match text[start..].trim() {
        "" => Ok(agents),
        rest => Err(Error::new(format!("`{rest}` does not name agents"))
            .help("write identities or numbers, such as `north/12, south/0-4, 7`")),
    }
}

/// The identities of some of a shot's agents, which are in order.
pub(crate) fn write(shot: &Shot, agents: &[usize]) -> String {
    let is_run =
        |&one: &usize, &next: &usize| one + 1 == next && shot.placement_of(next).first != next;
    let runs = agents.chunk_by(is_run).map(|run| {
        let placement = shot.placement_of(run[0]);
        let indices: Vec<usize> = run.iter().map(|agent| agent - placement.first).collect();
        format!("{}/{}", placement.name, numbering::write(&indices))
    });
    runs.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_spelt_out_and_names_may_hold_any_mark() {
        let agents = read(" north/12,, a/b, c/0-1 , 7-8,").unwrap();
        assert_eq!(agents, ["north/12", "a/b, c/0", "a/b, c/1", "7", "8"]);
        assert!(read(" ").unwrap().is_empty());
    }

    #[test]
    fn what_is_not_an_agent_is_quoted() {
        assert!(read("north/1, south").unwrap_err().to_string().contains("`south` does not name"));
        assert!(read("north/5-2").is_err());
        assert!(read("north/0-99999999999").unwrap_err().to_string().contains("more than"));
    }
}
