//! Floors of one storey, with walls and obstacles that touch and overlap.

use super::reference::Plan;
use super::*;

/// A floor with 25 holes and, for half the seeds, 12 obstacles.
fn cluttered(seed: u64) -> (CorridorMap, Plan, Dice) {
    let mut dice = Dice(seed);
    let count = if seed % 8 < 4 { 25 } else { 37 };
    let blocks: Vec<_> = (0..count).map(|_| block(&mut dice, seed)).collect();
    let mut map = map_of(&blocks[..25]);
    blocks.iter().enumerate().skip(25).for_each(|(id, block)| insert(&mut map, id, block));
    (map, Plan::new(&blocks), dice)
}

#[test]
fn the_map_is_the_medial_axis_and_knows_the_nearest_wall() {
    for seed in seeds(24) {
        let (map, plan, mut dice) = cluttered(seed);
        for edge in map.edges() {
            for end in 0..2 {
                let (at, room) = (edge.ends[end].at, edge.rooms[end]);
                assert!((plan.room(at.as_dvec2()) as f32 - room).abs() < 2e-3, "{seed} {edge:?}");
                for nearest in edge.nearest[end] {
                    assert!((nearest.distance(at) - room).abs() < 1e-3, "{seed} {edge:?}");
                    assert!(plan.room(nearest.as_dvec2()).abs() < 3e-3, "{seed} {edge:?}");
                }
            }
        }
        for at in (0..300).map(|_| point(&mut dice)).filter(|&at| plan.room(at).abs() > 3e-3) {
            let wall = place(&map, at).and_then(|place| map.nearest_wall(place));
            let found = wall.map_or(0.0, |wall| f64::from(wall.distance));
            assert!((found - plan.room(at).max(0.0)).abs() < 2e-3, "{seed} {at} {wall:?}");
        }
    }
}

#[test]
fn a_route_keeps_its_radius_and_exists_just_when_the_agent_fits() {
    let mut outcomes = [0; 2];
    for seed in seeds(24) {
        let (map, plan, mut dice) = cluttered(seed);
        for _ in 0..20 {
            let query = any_query(&mut dice, Place::default(), Place::default());
            let radius = f64::from(query.radius);
            let ends = [0, 1].map(|_| plan.point_with_room(&mut dice, radius + 2e-3));
            let [from, to] = ends.map(|at| place(&map, at).unwrap());
            let query = Query { from, to, ..query };
            let found = route(&map, &query);
            if found.reaches {
                assert_eq!(found.points.last().unwrap().place, to);
            }
            let doubted = if found.reaches { (radius - 2e-3).max(1e-5) } else { radius + 2e-3 };
            assert_eq!(plan.joins(ends, doubted), found.reaches, "{seed} {query:?}");
            outcomes[usize::from(found.reaches)] += 1;
            for pair in found.points.windows(2) {
                let line = [0, 1].map(|end| pair[end].place.at.as_dvec2());
                assert!(!plan.is_blocked(line), "{seed} {query:?} {line:?}");
                assert!(
                    plan.gap(line) > radius - 2e-3,
                    "{seed} {query:?} {line:?} {}",
                    plan.gap(line)
                );
            }
            let gap = plan.gap(ends) - radius;
            if gap.abs() > 5e-3 || plan.is_blocked(ends) {
                let is_clear = gap > 0.0 && !plan.is_blocked(ends);
                assert_eq!(map.is_clear(from, to, query.radius), is_clear, "{seed} {query:?}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn routes_are_nearly_the_shortest() {
    let mut ratios = Vec::new();
    for seed in seeds(8).map(|seed| 4 * seed) {
        let mut dice = Dice(seed);
        let blocks: Vec<_> =
            (0..dice.between(3.0, 40.0) as u32).map(|_| block(&mut dice, seed)).collect();
        let blocks: Vec<Vec<_>> =
            blocks.iter().map(|block| block.iter().map(|&at| 0.75 * at + 3.75).collect()).collect();
        let (map, plan) = (map_of(&blocks), Plan::new(&blocks));
        let pairs: Vec<_> =
            (0..40).map(|_| [0, 1].map(|_| plan.point_with_room(&mut dice, 0.01))).collect();
        for ([from, to], shortest) in pairs.iter().zip(plan.shortest(&pairs)) {
            let found = route(&map, &between(&map, (*from).into(), (*to).into(), 0.0));
            if found.reaches {
                ratios.push(f64::from(found.length) / shortest);
            }
        }
    }
    ratios.sort_by(f64::total_cmp);
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    let (least, worst) = (ratios[0], ratios[ratios.len() - 1]);
    println!(
        "{} routes: from {least} to {worst} times the shortest, {mean} on average",
        ratios.len()
    );
    assert!(least > 0.9999 && mean < 1.002 && worst < 1.1);
}

#[test]
fn updates_in_any_order_give_the_same_map_and_routes_as_a_rebuild() {
    for seed in seeds(12) {
        let mut dice = Dice(seed);
        let holes: Vec<_> = (0..20).map(|_| block(&mut dice, seed)).collect();
        let (mut map, mut present) = (map_of(&holes), vec![None; 12]);
        for _ in 0..40 {
            let (id, before) = (dice.between(0.0, 12.0) as usize, map.edges().collect::<Vec<_>>());
            present[id] = (dice.between(0.0, 3.0) > 1.0).then(|| block(&mut dice, seed));
            let change = match &present[id] {
                Some(block) => {
                    let outline: Vec<_> = block.iter().map(|at| at.as_vec2()).collect();
                    map.insert(id as u32, &outline, ANY_HEIGHT)
                }
                None => map.remove(id as u32),
            };
            let is_spared = |edge: &crate::Edge| !change.affects(&[edge.id]);
            assert!(
                map.edges().filter(is_spared).eq(before.into_iter().filter(is_spared)),
                "{seed}"
            );
        }
        let mut rebuilt = map_of(&holes);
        for (id, block) in present.iter().enumerate() {
            block.iter().for_each(|block| insert(&mut rebuilt, id, block));
        }
        assert!(map.edges().eq(rebuilt.edges()), "{seed}");
        for _ in 0..60 {
            if let [Some(from), Some(to)] = [0, 1].map(|_| place(&map, point(&mut dice))) {
                let query = any_query(&mut dice, from, to);
                assert_eq!(route(&map, &query), route(&rebuilt, &query), "{seed}");
            }
        }
    }
}
