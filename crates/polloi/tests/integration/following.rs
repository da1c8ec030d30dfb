//! Finding the way round walls, and following it.

use glam::{Vec2, Vec3Swizzles, vec2};
use polloi_motion::{METRE, State, facing};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::stage::{Stage, WALKER};
use crate::trial::within;

/// Two rooms, with a door 1 m wide at x = 2 and another at x = 10 in the wall at z = 5.
const TWO_DOORS: &str = "[[ground]]\npolygon = [[0,0], [12,0], [12,5], [10.5,5], [10.5,5.3], [12,5.3], \
    [12,10], [0,10], [0,5.3], [1.5,5.3], [1.5,5], [0,5]]\nholes = [[[2.5,5], [9.5,5], [9.5,5.3], [2.5,5.3]]]\n";
/// A passage 6 m wide that turns at (20, 6).
const CORNER: &str = "[[ground]]\npolygon = [[0,0], [26,0], [26,30], [20,30], [20,6], [0,6]]\n";
/// It shuts the near door from the first second until the eighth.
const CRATE: &str = "[[shape]]\nname = \"crate\"\nbox = [1.4, 2, 0.6]\nkeys = [{ frame = 1, at = [2, 8, 5.15] }, \
    { frame = 10, at = [2, 1, 5.15] }, { frame = 80, at = [2, 1, 5.15] }, { frame = 90, at = [2, 8, 5.15] }]\n";

fn shot(kind: &str, rest: &[&str]) -> String {
    format!("fps = 10\nframes = [1, 300]\n{WALKER}{kind}\n{}", rest.concat())
}

fn block(count: usize, [x, z]: [f32; 2], rest: &str) -> String {
    format!(
        "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = {count}\n\
         at = [{x}, 0, {z}]\n{rest}\n"
    )
}

fn spot([x, z]: [f32; 2], rest: &str) -> String {
    format!("[[spot]]\nname = \"end\"\nat = [{x}, 0, {z}]\n{rest}\n")
}

/// One walker, and the spot that it goes to.
fn errand(from: [f32; 2], to: [f32; 2], rest: &str) -> String {
    block(1, from, &format!("goal = \"end\"\n{rest}")) + &spot(to, "")
}

fn begin(shot: &Shot) -> Simulation<'_> {
    Simulation::new(shot, InstructionSet::best()).unwrap()
}

/// Where each agent is at each step, until it leaves.
fn paths(text: &str, seconds: usize) -> Vec<Vec<Vec2>> {
    let shot = Stage::new().resolve(text);
    let (mut simulation, mut paths) = (begin(&shot), vec![Vec::new(); shot.agents.len()]);
    for _ in 0..10 * seconds {
        let present = paths.iter_mut().zip(simulation.samples());
        for (path, sample) in present.filter(|own| own.1.state() != State::Absent) {
            path.push(sample.root.xz().as_vec2() / METRE + shot.origin.xz().as_vec2());
        }
        simulation.step().unwrap();
    }
    paths
}

fn path(text: &str, seconds: usize) -> Vec<Vec2> {
    paths(text, seconds).remove(0)
}

fn nearest(path: &[Vec2], to: [f32; 2]) -> f32 {
    path.iter().map(|at| at.distance(to.into())).fold(f32::MAX, f32::min)
}

fn miss(path: &[Vec2], goal: [f32; 2]) -> f32 {
    path.last().unwrap().distance(goal.into())
}

/// The x at which a path first passes a z.
fn crossing(path: &[Vec2], z: f32) -> f32 {
    path.iter().find(|at| at.y > z).unwrap().x
}

#[test]
fn a_walker_rounds_a_corner_at_its_clearance_without_slowing() {
    for clearance in [0.3, 1.5] {
        let way = errand([2.0, 3.0], [23.0, 28.0], "");
        let path = path(&shot(&format!("clearance = {clearance}"), &[CORNER, &way]), 36);
        within!(miss(&path, [23.0, 28.0]), 0.0..0.3, clearance);
        within!(nearest(&path, [20.0, 6.0]) - 0.25 - clearance, -0.2..0.2, clearance);
        let speeds = path[..280].windows(2).map(|step| 10.0 * step[0].distance(step[1]));
        within!(speeds.fold(f32::MAX, f32::min), 1.0.., clearance);
    }
}

#[test]
fn a_walker_keeps_to_its_side_unless_it_does_not_navigate() {
    let way = errand([2.0, 3.0], [23.0, 28.0], "");
    // Facing +Z, its left is +X.
    for (side, range) in [("left", 24.0..25.6), ("middle", 22.6..23.4), ("right", 20.4..22.0)] {
        let path = path(&shot(&format!("side = \"{side}\""), &[CORNER, &way]), 42);
        within!(crossing(&path, 9.0), range, side);
        within!(miss(&path, [23.0, 28.0]), 0.0..0.3, side);
    }
    let blind =
        path(&shot("navigate = false", &[TWO_DOORS, &errand([6.0, 2.0], [6.0, 8.0], "")]), 15);
    within!(miss(&blind, [6.0, 4.75]), 0.0..0.3, "it stops at the wall");
}

#[test]
fn one_with_no_heading_starts_along_its_route() {
    for (kind, heading, expected) in [
        ("", "", vec2(0.93, 0.36)),
        ("rules = \"rule go\\n when always\\n then go to spot end\"", "", vec2(0.93, 0.36)),
        ("", "heading = 0", Vec2::Y),
    ] {
        let way = errand([7.0, 3.5], [7.0, 8.0], heading);
        let shot = Stage::new().resolve(&shot(kind, &[TWO_DOORS, &way]));
        within!(facing(begin(&shot).samples()[0].heading).dot(expected), 0.98.., (kind, heading));
    }
}

#[test]
fn a_crowd_takes_a_corner_across_its_width() {
    let crowd = block(60, [14.0, 3.0], "heading = 90\ncolumns = 5\ngoal = \"end\"");
    let paths =
        paths(&shot("", &[CORNER, &crowd, &spot([23.0, 28.0], "radius = 2\nremove = true")]), 45);
    let mut berths = Vec::from_iter(paths.iter().map(|path| nearest(path, [20.0, 6.0])));
    berths.sort_by(f32::total_cmp);
    within!(berths[54] - berths[6], 1.8.., berths);
    assert!(paths.iter().all(|path| path.len() < 440));
}

#[test]
fn rules_find_their_way_to_spots_and_to_people() {
    let quarry = "[[agent_type]]\nname = \"quarry\"\n[[placement]]\ntype = \"quarry\"\nformation = \"grid\"\n\
        count = 1\nat = [4, 0, 8]\ngoal_offset = [3, 0, 0]\n";
    for (when, then, gap) in [
        ("always", "go to spot end", 0.0..0.9),
        ("someone in my sphere", "go to them", 0.0..0.9),
        ("someone in my sphere", "follow them at 1 m", 0.7..1.4),
    ] {
        let rules = format!(
            "rules = \"remember sphere_range = 20\\nrule go\\n when {when}\\n then {then}\""
        );
        let (hunter, end) = (block(1, [6.0, 2.0], ""), spot([7.0, 8.0], ""));
        let paths = paths(&shot(&rules, &[TWO_DOORS, &hunter, quarry, &end]), 20);
        within!(miss(&paths[0], (*paths[1].last().unwrap()).into()), gap, then);
    }
}

#[test]
fn a_spot_that_moves_is_followed_into_the_next_room() {
    let keys = "[[spot]]\nname = \"end\"\nkeys = [{ frame = 30, at = [6, 0, 3] }, { frame = 60, at = [6, 0, 9] }]\n";
    let path = path(&shot("", &[TWO_DOORS, &block(1, [4.0, 1.0], "goal = \"end\""), keys]), 22);
    within!(miss(&path, [6.0, 9.0]), 0.0..0.3, path);
}

#[test]
fn a_shut_door_is_given_up_and_taken_again_when_it_opens() {
    let text = |speed: f32| {
        shot(&format!("speed = {speed}"), &[TWO_DOORS, CRATE, &errand([2.0, 1.0], [2.0, 9.0], "")])
    };
    let (quick, slow) = (path(&text(1.5), 20), path(&text(0.5), 35));
    within!(crossing(&quick, 5.15), 9.5..10.5, "it is nearly at the far door when this one opens");
    within!(slow[80].x, 4.0.., "it makes for the far door");
    within!(crossing(&slow, 5.15), 1.5..2.5, "it turns back");
    within!(miss(&quick, [2.0, 9.0]).max(miss(&slow, [2.0, 9.0])), 0.0..0.3, "both arrive");
}

#[test]
fn a_dead_end_made_of_shapes_is_left_on_open_ground() {
    let wall = |name: &str, size: &str, at: &str| {
        format!("[[shape]]\nname = \"{name}\"\nbox = {size}\nat = {at}\n")
    };
    let walls = [
        wall("end", "[6, 2, 0.3]", "[0, 1, 0]"),
        wall("left", "[0.3, 2, 12]", "[3, 1, -6]"),
        wall("right", "[0.3, 2, 12]", "[-3, 1, -6]"),
    ];
    let path = path(&shot("", &[&walls.concat(), &errand([0.5, -3.0], [0.0, 3.0], "")]), 26);
    within!(miss(&path, [0.0, 3.0]), 0.0..0.3, path);
}

#[test]
fn a_drawn_route_is_kept_to_and_taken_round_the_wall_that_it_crosses() {
    let bends = [[6.0, 1.0], [11.0, 2.0], [8.0, 4.9], [8.0, 8.5], [2.0, 8.0]];
    let points = bends.map(|[x, z]| format!("[{x}, 0, {z}]")).join(", ");
    let walker = block(1, [1.0, 1.0], &format!("route = [[1, 0, 1], {points}]"));
    let walked =
        |shortcut: f32| path(&shot(&format!("shortcut = {shortcut}"), &[TWO_DOORS, &walker]), 35);
    let (close, loose) = (walked(0.5), walked(12.0));
    for bend in [0, 1, 3] {
        within!(nearest(&close, bends[bend]), 0.0..0.6, bend);
    }
    within!(nearest(&loose, bends[1]), 1.5.., "a long shortcut cuts the bend");
    for path in [close, loose] {
        within!(crossing(&path, 5.15), 9.5..10.5, "it uses the door that is near the curve");
        within!(miss(&path, bends[4]), 0.0..0.3, path);
    }
}

#[test]
fn people_keep_to_a_pavement_and_cross_a_road_squarely() {
    let regions = "[[region]]\nname = \"lawn\"\npolygon = [[-40,-40], [60,-40], [60,40], [-40,40]]\ncost = 3\n\
        [[region]]\nname = \"street\"\npolygon = [[-40,-2], [60,-2], [60,10], [-40,10]]\n\
        [[region]]\nname = \"road\"\npolygon = [[-40,0], [60,0], [60,8], [-40,8]]\n";
    let way = errand([0.0, -1.0], [24.0, 9.0], "");
    let [careful, reckless] =
        ["costs = { road = 8 }", ""].map(|costs| path(&shot(costs, &[regions, &way]), 30));
    let slant = |path: &[Vec2]| crossing(path, 7.0) - crossing(path, 1.0);
    within!(slant(&careful), -0.5..1.8, careful);
    within!(slant(&reckless), 13.0.., reckless);
    assert!(careful.iter().all(|at| (-2.0..10.0).contains(&at.y)));
    within!(miss(&careful, [24.0, 9.0]), 0.0..0.3, careful);
}

#[test]
fn some_leave_a_jam_for_the_far_door_and_do_not_turn_back() {
    // Each has a goal of its own, so that no flow field is shared.
    let crowd = block(36, [2.5, 4.4], "spacing = 0.65\ngoal_offset = [0, 0, 5.2]");
    let narrow = TWO_DOORS.replace("[1.5,", "[1.85,");
    let [stubborn, shrewd] = [0, 10]
        .map(|weight| paths(&shot(&format!("avoid_jams = {weight}"), &[&narrow, &crowd]), 40));
    let far =
        |paths: &[Vec<Vec2>]| paths.iter().filter(|path| nearest(path, [10.0, 5.15]) < 0.6).count();
    assert_eq!(far(&stubborn), 0);
    within!(far(&shrewd), 4..30, "some use each door");
    let set_out = shrewd.iter().filter(|path| path.iter().any(|at| at.x > 7.0 && at.y < 5.0));
    assert_eq!(set_out.count(), far(&shrewd));
}

#[test]
fn files_that_meet_in_a_narrow_passage_take_turns() {
    let rooms = "[[ground]]\npolygon = [[0,0], [8,0], [8,6], [4.35,6], [4.35,9], [8,9], [8,15], [0,15], \
        [0,9], [3.65,9], [3.65,6], [0,6]]\n";
    let up = block(3, [4.0, 4.0], "goal_offset = [0, 0, 9.5]");
    let down = block(3, [4.0, 11.0], "goal_offset = [0, 0, -9.5]");
    for path in paths(&shot("", &[rooms, &up, &down]), 50) {
        within!((path[0].y - path.last().unwrap().y).abs(), 9.0..10.0, path.last());
    }
}

#[test]
fn a_crush_does_not_wedge_itself_in_a_door() {
    let room = "[[ground]]\npolygon = [[0,0], [10,0], [10,10], [5.5,10], [5.5,14], [4.5,14], [4.5,10], [0,10]]\n\
        holes = [[[4,8.4], [6,8.4], [6,8.5], [4,8.5]]]\n";
    let crowd = block(120, [5.0, 7.8], "heading = 0\ncolumns = 15\nspacing = 0.62\ngoal = \"end\"");
    let paths = paths(&shot("", &[room, &crowd, &spot([5.0, 13.0], "remove = true")]), 200);
    within!(paths.iter().map(Vec::len).max().unwrap(), ..2000, "steps until the last has left");
}

#[test]
fn a_crowd_stops_on_its_own_side_of_a_statue() {
    let statue = "[[shape]]\nsphere = 2\nat = [0, 1, 0]\n";
    let sides = [-8.0, 8.0].map(|x| block(1, [x, 0.0], "goal = \"end\"")).concat();
    for path in paths(&shot("", &[statue, &sides, &spot([0.0, 0.0], "radius = 3")]), 10) {
        within!(path.last().unwrap().x * path[0].x.signum(), 1.8..3.0, path.last());
    }
}

#[test]
fn a_goal_out_of_reach_gets_one_warning_and_is_neared() {
    let (stage, island) =
        (Stage::new(), "[[ground]]\npolygon = [[3,12], [9,12], [9,15], [3,15]]\n");
    let crowds = [3.0, 9.0].map(|x| block(2, [x, 2.0], "goal = \"end\"")).concat();
    stage.write("shot.toml", shot("", &[TWO_DOORS, island, &crowds, &spot([6.0, 13.0], "")]));
    let said = stage.remarks("simulate shot.toml -o crowd.polloi", 0);
    assert_eq!(said.matches("warning").count(), 1, "{said}");
    assert!(
        said.contains("the spot `end` cannot be reached by `placement1/0` and 3 more"),
        "{said}"
    );
    for row in stage.tracks()[&300].values() {
        within!(row.at.xz().as_vec2().distance(vec2(6.0, 9.75)), 0.0..1.3, row);
    }
    let told = stage.run("explain crowd.polloi --agent 0 --frame 5");
    assert!(told.contains("route, with ") && told.contains("as near as it can get"), "{told}");
}

#[test]
fn a_start_inside_a_wall_is_moved_out() {
    let stage = Stage::new();
    let corners =
        [0, 3].map(|y| format!("v 8 {y} 8\nv 9 {y} 8\nv 9 {y} 12\nv 8 {y} 12\n")).concat();
    stage.write(
        "wall.obj",
        corners + "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n",
    );
    let square = "[[ground]]\npolygon = [[0,0], [20,0], [20,20], [0,20]]\n";
    for obstacle in
        ["holes = [[[4,4], [16,4], [16,16], [4,16]]]\n", "[[ground]]\nmesh = \"wall.obj\"\n"]
    {
        stage.write(
            "shot.toml",
            shot("", &[square, obstacle, &errand([8.4, 10.0], [18.0, 10.0], "")]),
        );
        let said = stage.remarks("simulate shot.toml -o crowd.polloi", 0);
        assert!(
            said.contains("1 of `placement1` start inside a wall, and were moved out"),
            "{said}"
        );
        within!(stage.tracks()[&300][&0].at.distance([18.0, 0.0, 10.0].into()), 0.0..0.3, obstacle);
    }
}

#[test]
fn an_exit_is_not_taken_through_a_wall() {
    let way =
        block(1, [6.0, 4.5], "goal = \"end\"") + &spot([6.0, 5.8], "radius = 1.5\nremove = true");
    let path = path(&shot("", &[TWO_DOORS, &way]), 15);
    within!(path.len(), 40..120, path);
    within!(path.last().unwrap().y, 5.3.., path);
}

#[test]
fn routes_are_the_same_on_any_threads_and_after_a_restore() {
    let drawn = block(6, [6.0, 3.0], "route = [[6, 0, 3], [2, 0, 4], [2, 0, 7], [8, 0, 9]]");
    let crowd = block(24, [3.0, 4.0], "spacing = 0.7\ngoal = \"end\"") + &spot([2.0, 9.0], "");
    let lawn = "[[region]]\nname = \"lawn\"\npolygon = [[5,3], [8,3], [8,7], [5,7]]\ncost = 2\n";
    let shot =
        Stage::new().resolve(&shot("avoid_jams = 1", &[TWO_DOORS, CRATE, lawn, &drawn, &crowd]));
    let run = |simulation: &mut Simulation, steps: usize| {
        (0..steps).for_each(|_| simulation.step().unwrap());
        simulation.state().concat()
    };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut simulation = begin(&shot);
            [9, 31, 41, 50].map(|steps| run(&mut simulation, steps))
        })
    });
    assert!(one == three);
    // As the crate lands, while it lies there, and just after it has left.
    let mut simulation = begin(&shot);
    for (saved, steps) in one.iter().zip([122, 91, 50]).rev() {
        assert!(simulation.restore(saved));
        assert!(run(&mut simulation, steps) == one[3], "with {steps} steps to go");
    }
    assert!(!simulation.restore(&one[1][..one[1].len() - 4]));
}
