//! Textured characters: choices of texture, a side's colour, and what the viewport draws.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use polloi_crowd::Crowd;
use polloi_job::Pool;
use polloi_maya::viewport::{Playback, Show};

use crate::stage::{Stage, WALKER};
use crate::viewport::{SHOW, all_but, vertices};

/// Two upright panels, 1 m tall. `cape` has the left of the picture, and `body` the right.
const PANELS: &str = "mtllib panels.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nvt 0.2 0.5\nvt 0.8 0.5\n\
    usemtl atlas\no cape\nf 1/1 2/1 3/1\no body\nf 1/2 3/2 4/2\n";

/// A stage whose `panels.obj` has a JPEG that is red on the left and green on the right.
fn painted(character: &str) -> Stage {
    let stage = Stage::new();
    stage.write("panels.obj", PANELS);
    stage.write("panels.mtl", "newmtl atlas\nmap_Kd halves.jpg\n");
    stage.write("halves.jpg", include_bytes!("../fixtures/halves.jpg"));
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[10, 20, 240]).unwrap();
    stage.write("blue.png", picture);
    stage.write("own.toml", format!("rig = \"panels.obj\"\n{character}"));
    stage
}

fn shot(count: usize, rest: &str) -> String {
    format!(
        "frames = [1, 2]\n{WALKER}character = \"own.toml\"\n[[placement]]\ntype = \"walker\"\n\
         formation = \"grid\"\ncount = {count}\nat = [0, 0, 0]\n{rest}\n"
    )
}

fn simulate(stage: &Stage, shot: &str) -> Arc<Crowd> {
    stage.simulate(shot);
    Arc::new(Crowd::open(&stage.path("crowd.polloi")).unwrap())
}

/// One agent skinned, in rigid parts, and in a shared pose: which of red, green and blue it shows,
/// and its height in metres.
fn drawn(crowd: &Arc<Crowd>, agent: usize) -> [([bool; 3], f64); 3] {
    [(1, 1), (1, 0), (0, 0)].map(|(posed, skinned)| {
        let hidden = &all_but(agent);
        let show = Show { frame: 1.0, eye: DVec3::Z * 900.0, posed, skinned, hidden, ..SHOW };
        let pool = Pool::new(Some(1)).unwrap();
        let drawing = Playback::new(crowd.clone()).draw(&show, &pool).unwrap();
        let shown = drawing.batches.iter().filter(|batch| !batch.instances.is_empty());
        let colors = shown.flat_map(|batch| batch.colors.iter().chain(&batch.geometry.colors));
        let colors = Vec::from_iter(colors.map(|color| color.truncate()));
        let has = |axis: Vec3| colors.iter().any(|color| color.normalize().dot(axis) > 0.95);
        let top = vertices(&drawing).iter().map(|point| point.y).fold(0.0, f64::max);
        (Vec3::AXES.map(has), top / 100.0)
    })
}

#[test]
fn textures_follow_their_weights_and_the_viewport_shows_each_at_its_size() {
    let stage = painted(
        "size = [0.5, 2]\n[[material]]\nname = \"atlas\"\n[[material.texture]]\nweight = 3\n\
         [[material.texture]]\nfile = \"blue.png\"\n",
    );
    let crowd = simulate(&stage, &shot(400, ""));
    let is_blue = |agent: &usize| crowd.shot().look(*agent).textures[0] == Some(1);
    let (blue, own): (Vec<usize>, Vec<usize>) = (0..400).partition(is_blue);
    assert!((75..125).contains(&blue.len()), "{}", blue.len());
    for (agent, expected) in [(own[0], [true, true, false]), (blue[0], [false, false, true])] {
        for (colors, height) in drawn(&crowd, agent) {
            assert_eq!(colors, expected);
            assert!((height - f64::from(crowd.shot().size(agent))).abs() < 0.01, "{height}");
        }
    }
}

#[test]
fn a_placements_colour_takes_the_place_of_the_texture_on_tinted_pieces() {
    let stage = painted("tint_pieces = [\"ca*\"]");
    let blue = shot(1, "color = [0, 0, 1]");
    for (shot, expected) in [(&blue, [false, true, true]), (&shot(1, ""), [true, true, false])] {
        assert_eq!(drawn(&simulate(&stage, shot), 0).map(|own| own.0), [expected; 3]);
    }
    assert!(!stage.remarks("lint shot.toml", 0).contains("warning"));

    stage.write("own.toml", "rig = \"panels.obj\"\ntint = \"atlas\"\ntint_pieces = [\"cape\"]");
    stage.refuses(&blue, &["`tint` and `tint_pieces` are both given"]);
    stage.write("own.toml", "rig = \"panels.obj\"");
    assert!(
        stage.remarks("lint shot.toml", 0).contains("no part of a `walker` takes this `color`")
    );
}

#[test]
fn a_texture_that_cannot_be_drawn_gets_a_warning() {
    let stage = painted("[[material]]\nname = \"atlas\"\ntexture = [{ file = \"old.tga\" }]");
    stage.write("old.tga", [0, 0, 2]);
    assert!(stage.remarks("lint own.toml", 0).contains("not a PNG or a JPEG"));
}
