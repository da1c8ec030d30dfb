//! Pedestrians flow as measured people do. The figures are the Juelich runs' in docs/validation.md.

use std::fmt::Write;

use glam::{DVec2, dvec2};

use crate::stage::{Stage, table};
use crate::trial::{STEERED, within};

/// Each one's places at 10 frames a second, until it leaves.
struct Walk(Vec<Vec<DVec2>>);

impl Walk {
    /// `shot` starts within the agent type's table.
    fn new(stage: &Stage, seconds: u32, shot: &str) -> Self {
        let timing = format!("fps = 10\nframes = [0, {}]", seconds * 10);
        let frames = stage.frames(&format!("{timing}\n[[agent_type]]\nname = 'walker'\n{shot}"));
        let rows = |agent| frames.values().filter_map(move |rows| rows.get(agent));
        let path = |agent| rows(agent).map(|row| dvec2(row.at.x, row.at.z)).collect();
        Self(frames[&0].keys().map(path).collect())
    }

    /// Adults who start in ranks 9 m and more from z = 0, on the other side of it from their exits.
    /// The floor is symmetric about x = 0, and given as each half width with the z at which it ends.
    fn adults(floor: &[[f64; 2]], count: usize, exits: &[[f64; 2]], seconds: u32) -> Self {
        let mut side = vec![[floor[0][0], 24.0]];
        for pair in floor.windows(2) {
            side.extend([pair[0], [pair[1][0], pair[0][1]]]);
        }
        side.push(floor[floor.len() - 1]);
        let other = side.iter().rev().map(|&[x, z]| [-x, z]);
        let outline = Vec::from_iter(side.iter().copied().chain(other));
        let mut shot =
            format!("radius = 0.2\nspeed = [1, 1.68]\n[[ground]]\npolygon = {outline:?}\n");
        let stage = Stage::new();
        for (crowd, [x, z]) in exits.iter().enumerate() {
            let place = |at: usize| {
                let depth = (10.0 + 0.6 * (at / 12) as f64) * -z.signum();
                format!("\n{},0,{depth}", 0.6 * (at % 12) as f64 - 3.3)
            };
            let rows = String::from_iter((0..count).map(place));
            stage.write(&format!("{crowd}.csv"), format!("x,y,z{rows}"));
            shot += &format!(
                "[[placement]]\ntype = 'walker'\npoints = '{crowd}.csv'\ngoal = 'out{crowd}'\n\
                 [[spot]]\nname = 'out{crowd}'\nat = [{x}, 0, {z}]\nradius = 1.5\nremove = true\n"
            );
        }
        Self::new(&stage, seconds, &shot)
    }

    fn corridor(entrance: f64, way_out: f64, count: usize) -> Self {
        let mut floor = vec![[4.0, 8.3], [entrance / 2.0, 8.0], [1.9, 4.0], [0.9, -4.0]];
        floor.extend((way_out < 1.8).then_some([way_out / 2.0, -4.2]));
        floor.push([4.0, -12.0]);
        Self::adults(&floor, count, &[[0.0, -9.0]], 100)
    }

    /// The frames on which they cross z = 0, in order. All must cross it.
    fn crossings(&self) -> Vec<usize> {
        let crossing = |path: &Vec<DVec2>| path.iter().position(|at| at.y * path[0].y < 0.0);
        let mut frames =
            Vec::from_iter(self.0.iter().map(|own| crossing(own).expect("it is stuck")));
        frames.sort_unstable();
        frames
    }

    /// Those on which a fifth and four fifths have crossed.
    fn steady(&self) -> [usize; 2] {
        let frames = self.crossings();
        [1, 4].map(|fifths| frames[frames.len() * fifths / 5])
    }

    fn flow(&self) -> f64 {
        let [first, last] = self.steady();
        6.0 * self.0.len() as f64 / (last - first) as f64
    }

    /// In 2 m of the corridor, while the flow is steady.
    fn density_and_speed(&self) -> (f64, f64) {
        let [first, last] = self.steady();
        let steps = self.0.iter().flat_map(|path| path.windows(2).take(last).skip(first));
        let inside = steps.filter(|step| (-2.0..0.0).contains(&step[0].y));
        let speeds = Vec::from_iter(inside.map(|step| 10.0 * step[0].distance(step[1])));
        let count = speeds.len() as f64;
        (count / (3.6 * (last - first) as f64), speeds.iter().sum::<f64>() / count)
    }

    fn mean_acceleration(&self) -> f64 {
        let steps = self.0.iter().flat_map(|path| path.windows(3));
        let changes = Vec::from_iter(steps.map(|at| (at[0] - 2.0 * at[1] + at[2]).length()));
        100.0 * changes.iter().sum::<f64>() / changes.len() as f64
    }
}

#[test]
fn a_corridor_has_the_measured_flow_and_is_slower_when_denser() {
    for (entrance, way_out, count, flow, densities, speeds) in [
        (0.6, 1.8, 48, 1.36, 0.3..0.8, 1.15..1.5),
        (1.45, 1.8, 120, 2.81, 1.0..2.0, 0.75..1.25),
        (1.8, 0.95, 132, 1.84, 1.9..3.2, 0.28..0.65),
    ] {
        let walk = Walk::corridor(entrance, way_out, count);
        let (density, speed) = walk.density_and_speed();
        within!(walk.flow() / flow, 0.75..1.25, entrance);
        within!(density, densities, entrance);
        within!(speed, speeds, entrance);
        within!(walk.mean_acceleration(), ..0.6, entrance);
    }
}

#[test]
fn nobody_wedges_in_a_door_and_its_flow_grows_with_its_width() {
    for width in [0.5, 0.6, 0.75, 1.2] {
        let floor = [[4.0, 0.2], [width / 2.0, 0.1], [4.0, -8.0]];
        let walk = Walk::adults(&floor, 96, &[[0.0, -5.0]], 120);
        within!(walk.flow() / width, 1.7..2.9, width);
        let wait = walk.crossings().windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
        within!(wait, ..50, (width, "frames for which nobody came through"));
    }
}

#[test]
fn two_crowds_pass_each_other_in_a_corridor() {
    let floor = [[4.0, 9.3], [0.45, 9.0], [12.0, 5.0], [1.8, -5.0], [12.0, -9.0], [0.45, -9.3]];
    let floor = [&floor[..], &[[4.0, -24.0]]].concat();
    within!(Walk::adults(&floor, 60, &[[-9.0, -7.0], [9.0, 7.0]], 70).flow() / 3.87, 0.75..1.3, ());
}

#[test]
fn two_blocks_pass_through_each_other_at_any_angle_and_leave_no_stragglers() {
    for (degrees, seconds) in [(90.0, 38), (135.0, 34), (180.0, 32)] {
        let (stage, mut rows) = (Stage::new(), String::from("x,y,z,goal_x,goal_y,goal_z\n"));
        for turn in [0.0_f64, degrees].map(|own| DVec2::from_angle(own.to_radians())) {
            for place in 0..196 {
                let start = dvec2(f64::from(place % 14) - 6.5, f64::from(place / 14) - 22.0);
                let [from, to] = [start, start + 31.0 * DVec2::Y].map(|at| turn.rotate(at));
                writeln!(rows, "{},0,{},{},0,{}", from.x, from.y, to.x, to.y).unwrap();
            }
        }
        let walk = Walk::new(&stage, seconds, &table(&stage, &rows));
        let has_arrived =
            |path: &&Vec<DVec2>| (path[0].distance(path[path.len() - 1]) - 31.0).abs() < 0.5;
        within!(walk.0.iter().filter(has_arrived).count(), 372.., (degrees, "24 s alone"));
        within!(walk.mean_acceleration(), ..0.35, degrees);
    }
}

#[test]
fn streams_carry_one_along_in_a_dense_crowd_but_not_in_a_thin_one() {
    // How far aside one gets for each metre along, from the middle of a crowd that walks along Z.
    let drift = |streams: f64, spacing: f64| {
        let (stage, mut rows) = (Stage::new(), String::from("x,y,z,goal_x,goal_y,goal_z"));
        for place in 1..169 {
            let [x, z] = [place, place / 13].map(|at| spacing * f64::from((at + 6) % 13 - 6));
            write!(rows, "\n{x},0,{z},{x},0,{}", z + 60.0).unwrap();
        }
        let own = STEERED.block(1, [0.0, 0.0], 30.0, "goal_offset = [30, 0, 52]");
        let shot = format!("streams = 0\n[[agent_type]]\nname = 'own'\nstreams = {streams}\n");
        let shot = shot + &own.replace("walker", "own") + &table(&stage, &rows);
        let end = Walk::new(&stage, 6, &shot).0[0][60];
        end.x / end.y
    };
    let [none, usual, strong] = [0.0, 1.0, 3.0].map(|streams| drift(streams, 0.7));
    within!(usual / none, ..0.95, (none, usual, strong));
    within!(strong / usual, ..0.9, (none, usual, strong));
    within!(drift(3.0, 2.0) / drift(0.0, 2.0), 0.98..1.02, ());
    let orca = "[[agent_type]]\nname = 'a'\nmovement = 'orca'\nstreams = 2";
    Stage::new().refuses(orca, &["`streams` is a setting of pedestrians"]);
}

#[test]
fn the_text_for_pedpy_is_in_metres_with_z_up_whatever_the_shot() {
    for (space, row) in [("", "2,0,3"), ("units = 'cm'\nup = 'z'", "200,-300,0")] {
        let stage = Stage::new();
        let people = table(&stage, &format!("x,y,z\n{row}"));
        stage.simulate(&format!(
            "{space}\nframes = [1, 2]\n[[agent_type]]\nname = 'walker'\n{people}"
        ));
        stage.run("export crowd.polloi -o crowd.txt");
        let text = String::from_utf8(stage.read("crowd.txt")).unwrap();
        assert_eq!(text, "# framerate: 24\n# id frame x/m y/m z/m\n0 1 2 -3 0\n0 2 2 -3 0\n");
    }
}
