//! The corridor map, routes and regions in a preview, judged by the pixels that they change.

use glam::DVec2;

use crate::preview::{Picture, draw};
use crate::stage::{Stage, WALKER};

/// One agent goes round a pillar on the lower of two storeys, past a lawn. A crate lands on frame 20.
fn staged() -> Stage {
    let stage = Stage::new();
    let floor = "[[ground]]\npolygon = [[-10, -10], [10, -10], [10, 10], [-10, 10]]";
    stage.simulate(&format!(
        "frames = [1, 48]\n{WALKER}\
         [camera]\nat = [0, 40, 0.01]\nlook_at = [0, 0, 0]\nfocal_length = 60\nresolution = [240, 240]\n\
         {floor}\nholes = [[[-1, -3], [1, -3], [1, 5], [-1, 5]]]\n{floor}\nheight = 4\n\
         [[region]]\nname = \"lawn\"\npolygon = [[4, 4], [8, 4], [8, 8], [4, 8]]\n\
         [[shape]]\nname = \"crate\"\nbox = [2, 2, 2]\n\
         keys = [{{ frame = 19, at = [-6, 99, 6] }}, {{ frame = 20, at = [-6, 1, 6] }}]\n\
         [[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 1\nat = [-8, 0, 0]\n\
         goal_offset = [16, 0, 0]\n"
    ));
    stage
}

/// Where on the lower floor, in metres, the pixels are that showing a part changes.
fn marks(stage: &Stage, options: &str, part: &str) -> Vec<DVec2> {
    let [plain, marked]: [Picture; 2] =
        [options, &format!("{options} --show {part}")].map(|options| draw(stage, options));
    let places = (0..240 * 240).map(|at| (at % 240, at / 240));
    let changed = places.filter(|&(column, row)| plain.at(column, row) != marked.at(column, row));
    changed.map(|(column, row)| (DVec2::new(column.into(), row.into()) - 119.5) / 10.0).collect()
}

#[test]
fn a_route_and_a_region_are_drawn_where_they_are_once_the_storey_above_is_cut_away() {
    let stage = staged();
    assert_eq!(marks(&stage, "--frame 1", "routes,regions"), []);
    let lawn = marks(&stage, "--frame 1 --storey 0", "regions");
    assert!(lawn.len() > 200 && lawn.iter().all(|at| (at - 6.0).abs().max_element() < 2.2));
    let route = marks(&stage, "--frame 48 --storey 0", "routes");
    let passes = |x: f64, z: f64| route.iter().any(|at| at.distance(DVec2::new(x, z)) < 0.5);
    assert!(passes(0.0, -3.5) && passes(8.0, 0.0) && !passes(-7.5, -0.2));
    let said = stage.remarks("preview crowd.polloi -o picture.png --storey 2", 1);
    assert!(said.contains("no storey 2") && said.contains("the highest is 1"), "{said}");
}

#[test]
fn the_map_runs_between_the_walls_and_changes_when_a_shape_comes_to_rest() {
    let stage = staged();
    let [before, after] =
        [1, 48].map(|at| marks(&stage, &format!("--frame {at} --storey 0"), "map"));
    let passes =
        |marks: &[DVec2], x, z| marks.iter().any(|at| at.distance(DVec2::new(x, z)) < 0.15);
    assert!(passes(&before, 5.5, 1.0) && passes(&after, 5.5, 1.0));
    assert!(!passes(&before, -8.5, 6.0) && passes(&after, -8.5, 6.0));
}
