//! `polloi route`, and the library's call.

use polloi::{Job, RouteQuery, Shot, Silent};

use crate::stage::{Stage, WALKER};

const HEADER: &str = "x,y,z,goal_x,goal_y,goal_z,radius\n";

fn stage(settings: &str, set: &str) -> Stage {
    let stage = Stage::new();
    let one = "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 1\nat = [1, 1, 1]";
    stage.write("shot.toml", format!("frames = [1, 100]\n{settings}\n{WALKER}{one}\n{set}"));
    stage
}

fn lengths(stage: &Stage, rows: &str) -> Vec<Option<f64>> {
    stage.write("queries.csv", format!("{HEADER}{rows}"));
    let answer = stage.run("route shot.toml --queries queries.csv");
    let rows = answer.strip_prefix("query,length\n").unwrap().lines().enumerate();
    rows.map(|(index, row)| row.strip_prefix(&format!("{index},")).unwrap().parse().ok()).collect()
}

/// Two rooms, with doors 1 m wide at x = 2 and 2 m wide at x = 17.
const ROOMS: &str = "[[ground]]\npolygon = [[0, 0], [20, 0], [20, 10], [0, 10]]\nholes = [\
    [[0, 4], [1.5, 4], [1.5, 6], [0, 6]], [[2.5, 4], [16, 4], [16, 6], [2.5, 6]], \
    [[18, 4], [20, 4], [20, 6], [18, 6]]]\n";

#[test]
fn each_radius_takes_the_door_that_it_fits() {
    let rows = ["0", "", "0.6", "1.1"].map(|radius| format!("2,0,2,2,9,8,{radius}\n"));
    let found = lengths(&stage("", ROOMS), &rows.concat());
    assert_eq!((&found[..2], found[3]), (&[Some(6.0); 2][..], None));
    assert!((found[2].unwrap() - 32.05).abs() < 0.1, "{found:?}");
}

#[test]
fn a_shape_at_rest_is_in_the_way_and_one_that_moves_is_not() {
    let shape =
        "[[shape]]\nname = \"crate\"\nbox = [2, 2, 1]\nkeys = [{ frame = 1, at = [2, 1, 5] }";
    let length =
        |rest: &str| lengths(&stage("", &format!("{ROOMS}{shape}{rest}]")), "2,0,2,2,0,8,0")[0];
    assert_eq!(length(""), Some(30.2843));
    assert_eq!(length(", { frame = 48, at = [2, 9, 5] }"), Some(6.0));
}

#[test]
fn the_library_lays_points_on_a_hill_in_the_shots_units_and_axes() {
    let stage = stage("units = \"cm\"\nup = \"z\"", "[[ground]]\nmesh = \"roof.obj\"");
    let sections = [(-100, 0), (1100, 500), (2300, 0)];
    let points = sections.map(|(x, z)| format!("v {x} -300 {z}\nv {x} 300 {z}\n")).concat();
    stage.write("roof.obj", points + "f 1 3 4 2\nf 3 5 6 4\n");
    let job = &mut Job::new(Some(1), Silent).unwrap();
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    let query = RouteQuery::new([500.0, 100.0, 0.0], [1700.0, 100.0, 0.0]);
    let route = shot.routes(&[query], job).unwrap().remove(0).unwrap();
    let rounded: Vec<_> = route.points.iter().map(|point| point.map(f64::round)).collect();
    assert_eq!(rounded, [[500.0, 100.0, 250.0], [1100.0, 100.0, 500.0], [1700.0, 100.0, 250.0]]);
    assert!((route.length - 1300.0).abs() < 0.5);
}

#[test]
fn an_endless_ground_has_routes_far_from_everybody() {
    assert_eq!(lengths(&stage("", ""), "3000,0,0,0,0,-4000,1"), [Some(5000.0)]);
}

#[test]
fn bad_queries_name_their_line() {
    let stage = stage("", ROOMS);
    for (row, code, expected) in [
        ("1,0,1,,,,", 1, "has no goal"),
        ("1,0,1,2,0,2,-1", 1, "`radius`"),
        ("1,0,1,2e9,0,2,0", 1, "50 km"),
        ("1,0,1,9,0,5,0", 0, "off the ground"),
    ] {
        stage.write("queries.csv", format!("{HEADER}1,0,1,2,0,2,0\n{row}\n"));
        let remarks = stage.remarks("route shot.toml --queries queries.csv", code);
        assert!(remarks.contains(expected) && remarks.contains("queries.csv:3"), "{remarks}");
    }
    assert_eq!(lengths(&stage, ""), []);
}
