//! What rules are told of spots, shapes, bounds, roads, paths and walls.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use polloi_brain::Set;
use polloi_brain::tree::Kind::{Bound, Path, Road, Shape, Spot};
use polloi_nav::Ground;
use polloi_shot::Shot;
use polloi_sim::Perception;

use crate::stage::Stage;

/// Points are measured from the first placement, which is empty and at the world's origin.
fn shot(text: &str) -> Shot {
    let nobody = "[[agent_type]]\nname = 'nobody'\n\
                  [[placement]]\ntype = 'nobody'\nformation = 'grid'\ncount = 0\nat = [0, 0, 0]";
    let shot = Stage::new().resolve(&format!("fps = 10\n{text}\n{nobody}"));
    assert!(shot.is_sound() && shot.origin == glam::DVec3::ZERO);
    shot
}

fn seen(shot: &Shot) -> Perception<'_> {
    Perception::new(shot, Arc::new(Ground::new(&shot.ground, shot.navigation.limits)))
}

fn floor(half: i32, rest: &str) -> String {
    format!(
        "[[ground]]\npolygon = [[-{half}, -{half}], [{half}, -{half}], [{half}, {half}], [-{half}, {half}]]\n{rest}\n"
    )
}

#[test]
fn a_roads_flow_turns_inwards_in_its_edge_regions_and_stops_at_its_end() {
    let metres = "[[road]]\ncurve = [[0, 3, 0], [0, 3, 20]]\nwidth = 8";
    let turned = "units = 'cm'\nup = 'z'\n[[road]]\ncurve = [[0, 0, 0], [1000, 0, 0]]\n\
                  width = 800\nscale = [2, 1, 1]\nrotate = [0, 0, -90]";
    for text in [metres, turned] {
        let shot = shot(&format!("{text}\nflow_edge = 0.5\nflow_orientation = 40"));
        let set = seen(&shot);
        let at = |x, z| set.sight(Road, 0, vec3(x, 0.0, z));
        let inwards = [1.9, 3.0, -3.0, 9.0].map(|x| at(x, 5.0).inwards.to_degrees().round());
        assert_eq!(inwards, [0.0, -20.0, 20.0, -40.0]);
        let left = at(3.0, 5.0);
        assert!(left.inside && left.on_edge && !at(1.9, 5.0).on_edge && !at(4.1, 5.0).inside);
        assert!(left.at.abs_diff_eq(Vec3::Z * 5.0, 1e-4) && left.along.abs_diff_eq(Vec2::Y, 1e-5));
        assert_eq!(
            (left.offset.round(), left.width, at(9.0, 5.0).distance.round()),
            (3.0, 8.0, 5.0)
        );
        let (before, past) = (at(1.0, -2.0), at(7.0, 24.0));
        assert!(at(1.0, 0.0).inside && !before.inside && before.along.y > 0.99);
        assert_eq!((past.inside, past.along, past.distance.round()), (false, Vec2::ZERO, 5.0));
    }
}

#[test]
fn a_road_counts_on_its_own_storey_and_all_across_a_slope() {
    let floors = floor(30, "") + &floor(30, "height = 4");
    let road = "[[road]]\nwidth = 8\ncurve = ";
    // The first runs out along x = 0 downstairs, and back along x = 2 upstairs.
    let both = "[[0, 0, -20], [0, 0, 0], [0, 0, 20], [2, 4, 20], [2, 4, 0], [2, 4, -20]]";
    let storeys = shot(&format!("{floors}{road}{both}\n{road}[[20, 4, 0], [20, 4, 9]]"));
    let set = seen(&storeys);
    let (below, above) =
        (set.sight(Road, 0, vec3(2.0, 0.0, -5.0)), set.sight(Road, 0, vec3(0.0, 4.0, -5.0)));
    assert!(below.inside && below.along.y > 0.99 && above.inside && above.along.y < -0.99);
    assert_eq!([0.0, 4.0].map(|y| set.sight(Road, 1, vec3(20.0, y, 5.0)).inside), [false, true]);

    let stage = Stage::new();
    stage.write("slope.obj", "v 0 0 -9\nv 20 16 -9\nv 20 16 9\nv 0 0 9\nf 1 2 3 4\n");
    let slope =
        stage.resolve(&format!("[[ground]]\nmesh = 'slope.obj'\n{road}[[10, 0, -8], [10, 0, 8]]"));
    assert!(seen(&slope).sight(Road, 0, vec3(13.5, 10.8, 0.0) - slope.origin.as_vec3()).inside);
}

#[test]
fn a_path_holds_a_body_for_its_whole_width_at_any_height_that_it_reaches() {
    let path =
        |y: f32| format!("[[path]]\ncurve = [[0, {y}, 0], [0, {y}, 20]]\nwidths = [1, 3, 1]\n");
    let shot = shot(&[0.0, 1.3, 4.0].map(path).concat());
    let set = seen(&shot);
    let holds = |path, x, z| set.sight(Path, path, vec3(x, 0.0, z)).inside;
    for path in [0, 1] {
        let held =
            [(1.95, 5.0), (2.05, 5.0), (2.95, 10.0), (1.2, 19.5)].map(|(x, z)| holds(path, x, z));
        assert_eq!(held, [true, false, true, false]);
    }
    assert!(!holds(2, 0.0, 1.0) && holds(2, 0.0, 10.0));
    assert_eq!(set.nearest(Path, &[2, 1], Vec3::Z), Some(1));
}

#[test]
fn bounds_shapes_and_spots_are_reached_by_the_body() {
    let shot = shot(
        "[[bound]]\nbox = [8, 0.1, 2]\nat = [0, 1.5, 0]\nrotate = [0, 90, 0]\n\
         [[bound]]\nbox = [9, 1, 9]\nat = [0, 3, 0]\n\
         [[bound]]\nbox = [2, 1, 2]\nat = [9, 0, 0]\nscale = [1, 0, 1]\n\
         [[shape]]\nsphere = 1\nat = [0, 1, 10]\n\
         [[spot]]\nname = 'a'\nat = [5, 9, 0]\n[[spot]]\nname = 'b'\nat = [-9, 0, 0]",
    );
    let set = seen(&shot);
    let holds = |bound, x, z| set.sight(Bound, bound, vec3(x, 0.0, z)).inside;
    assert!(holds(0, 0.5, 3.5) && !holds(0, 3.5, 0.5) && !holds(1, 0.0, 0.0) && holds(2, 9.5, 0.0));
    assert!((set.sight(Bound, 0, vec3(3.0, 0.0, 0.0)).distance - 2.0).abs() < 1e-4);
    let nearest = |x| set.nearest(Bound, &[1, 2, 0], Vec3::X * x);
    assert_eq!([0.0, 7.0].map(nearest), [Some(0), Some(2)]);
    let ball = |z| set.sight(Shape, 0, Vec3::Z * z);
    assert!((ball(5.0).distance - 4.0).abs() < 1e-4 && !ball(8.0).inside && ball(8.5).inside);
    let spot = set.sight(Spot, 0, Vec3::X * 4.5);
    assert_eq!((spot.at, spot.distance, spot.inside), (Vec3::X * 5.0, 0.5, true));
    assert_eq!(
        [&[1, 0][..], &[]].map(|among| set.nearest(Spot, among, Vec3::ZERO)),
        [Some(0), None]
    );
}

#[test]
fn what_is_keyed_moves() {
    let shot = shot(
        "[[road]]\nkeys = [{ frame = 1, curve = [[0, 0, 0], [0, 0, 9]], width = 2 },\n\
                           { frame = 21, curve = [[4, 0, 0], [4, 0, 9]], width = 6 }]\n\
         [[bound]]\nkeys = [{ frame = 1, at = [0, 0, 0], box = [1, 1, 1] },\n\
                            { frame = 21, at = [0, 0, 6], box = [9, 1, 1] }]\n\
         [[attribute]]\nname = 'alarm'\nkeys = [{ frame = 1, value = 0 }, { frame = 21, value = 8 }]",
    );
    let mut set = seen(&shot);
    set.move_to(1.0);
    let (road, bound) = (set.sight(Road, 0, Vec3::Z), set.sight(Bound, 0, vec3(2.4, 0.0, 3.0)));
    assert!(road.at.abs_diff_eq(vec3(2.0, 0.0, 1.0), 1e-4) && road.width == 4.0);
    assert!(road.velocity.abs_diff_eq(Vec3::X * 2.0, 1e-3));
    assert!(bound.inside && bound.velocity.abs_diff_eq(Vec3::Z * 3.0, 1e-3));
    assert_eq!(set.attribute(0), 4.0);
    set.move_to(5.0);
    assert_eq!(set.sight(Road, 0, Vec3::Z).velocity, Vec3::ZERO);
}

#[test]
fn holes_and_tall_shapes_hide_what_is_behind_them() {
    let shot = shot(&floor(
        30,
        "holes = [[[-1, -1], [1, -1], [1, 1], [-1, 1]]]\n\
         [[shape]]\nbox = [1, 1, 1]\nat = [0, 0.5, 4]\n\
         [[shape]]\nbox = [1, 4, 1]\nat = [0, 2, 8]\navoid = false\n\
         [[shape]]\nsphere = 1\nkeys = [{ frame = 1, at = [0, 1, 12] }, { frame = 11, at = [0, 1, 16] }]",
    ));
    let mut set = seen(&shot);
    let hidden = |set: &Perception| {
        [0.0, 4.0, 8.0, 12.0, 16.0].map(|z| set.is_hidden(vec3(-3.0, 0.0, z), vec3(3.0, 0.0, z)))
    };
    assert_eq!(hidden(&set), [true, false, false, true, false]);
    set.move_to(1.0);
    assert_eq!(hidden(&set), [true, false, false, false, true]);
}

#[test]
fn things_are_numbered_by_their_place_unless_they_say() {
    let spot = "[[spot]]\nat = [0, 0, 0]\nname = ";
    let shot = shot(&format!(
        "{spot}'a'\nnumber = 7\ntags = ['shop']\n{spot}'b'\n[[road]]\ncurve = [[0, 0, 0], [1, 0, 0]]"
    ));
    let objects = shot.names().objects;
    let labels: Vec<_> = objects
        .iter()
        .flatten()
        .map(|own| (own.name.as_str(), own.number, own.tags.len()))
        .collect();
    assert_eq!(labels, [("a", 7, 1), ("b", 1, 0), ("road1", 0, 0)]);
}

#[test]
fn a_faulty_thing_is_named_with_its_fix() {
    let (stage, road) = (Stage::new(), "[[road]]\ncurve = [[0, 0, 0], [1, 0, 0]]\n");
    let uneven = "[[path]]\nkeys = [{ frame = 1, curve = [[0, 0, 0], [1, 0, 0]] },\n{ frame = 2, curve = [] }]";
    let cases: &[(&str, &[&str])] = &[
        (&format!("{road}number = 1\n{road}"), &["already has the number 1", "shot.toml:4"]),
        (&format!("{road}name = 'a'\n{road}name = 'A'"), &["already named `a`", "shot.toml:6"]),
        ("[[road]]\nwidth = 2", &["needs `curve`"]),
        ("[[road]]\ncurve = [[0, 0, 0], [0, 5, 0]]", &["no length, seen from above"]),
        ("[[path]]\nkeys = [{ frame = 1, curve = [] }]", &["no length"]),
        (uneven, &["0 long here, and 2", "shot.toml:3"]),
        (&format!("{road}scale = [1e6, 1, 1]"), &["the most is 50"]),
        (&format!("{road}flow_edge = 30"), &["from 0 to 1"]),
        ("[[bound]]\nat = [0, 0, 0]", &["needs `box`"]),
        (
            "[[attribute]]\nname = 'a'\nkeys = [{ frame = 1, valeu = 1 }]",
            &["did you mean `value`?"],
        ),
    ];
    cases.iter().for_each(|(text, expected)| stage.refuses(text, expected));
}

#[test]
fn a_preview_shows_each_thing_where_it_is() {
    let stage = Stage::new();
    let camera = "frames = [1, 2]\n[camera]\nat = [0, 36, 0]\nlook_at = [0, 0, 0]\n\
                  focal_length = 36\nresolution = [144, 144]\n";
    let people = crate::stage::WALKER.to_owned() + &crate::stage::area("far", 1, 90, "");
    let picture = |things: &str| {
        stage.simulate(&format!("{camera}{people}{things}"));
        stage.run("preview crowd.polloi -o a.png --frame 1 --size 144x144");
        let file = std::io::Cursor::new(stage.read("a.png"));
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; 3 * 144 * 144];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    };
    let curve = "curve = [[5, 0, -30], [5, 0, 30]]\nwidth = 4";
    let things = format!(
        "[[road]]\n{curve}\n[[path]]\n{curve}\nat = [-10, 0, 0]\n[[bound]]\nbox = [2, 0.1, 2]\nat = [14, 0, 0]"
    );
    let (bare, drawn) = (picture(""), picture(&things));
    // A metre is four pixels.
    let differs = |x: i32| {
        let at = 3 * (72 * 144 + 72 + 4 * x) as usize;
        bare[at..at + 3] != drawn[at..at + 3]
    };
    assert_eq!([4, 6, -3, -7, 13, 15].map(differs), [true; 6]);
    assert_eq!([0, 8, -9, 14].map(differs), [false; 4]);
}
