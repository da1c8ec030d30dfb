//! What `polloi preview` draws, judged by its pixels.

use std::io::Cursor;

use glam::{DVec2, dvec2};

use crate::stage::{Stage, WALKER};

const RED: &str = "color = [1, 0, 0]";
const BLUE: &str = "color = [0, 0, 1]";
/// Looks along +Z from 6 m, so +X is to the left and a metre at the origin is 320 / 6 pixels.
const CAMERA: &str = "[camera]\nat = [0, 1, -6]\nlook_at = [0, 1, 0]\n\
                      focal_length = 36\nresolution = [320, 240]\n";

pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Where the pixels of one kind are.
    fn find(&self, kind: fn([u8; 3]) -> bool) -> Vec<DVec2> {
        let place = |at: u32| dvec2((at % self.size[0]).into(), (at / self.size[0]).into()) + 0.5;
        (0..).zip(&self.pixels).filter(|(_, pixel)| kind(**pixel)).map(|at| place(at.0)).collect()
    }

    pub fn at(&self, column: u32, row: u32) -> [u8; 3] {
        self.pixels[(row * self.size[0] + column) as usize]
    }
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 90 && green.max(blue) < red / 2
}

fn is_blue([red, green, blue]: [u8; 3]) -> bool {
    blue > 90 && red.max(green) < blue / 2
}

/// Paving that only the sky lights.
fn is_shadow([red, green, blue]: [u8; 3]) -> bool {
    (95..125).contains(&red) && red < green && green < blue && blue < 140
}

fn is_backdrop([red, _, blue]: [u8; 3]) -> bool {
    red < 80 && (red + 10..110).contains(&blue)
}

fn middle(places: &[DVec2]) -> DVec2 {
    places.iter().sum::<DVec2>() / places.len() as f64
}

/// A placement of one agent, with more of its settings.
fn agent([x, z]: [f64; 2], settings: &str) -> String {
    let place = format!("formation = \"grid\"\ncount = 1\nat = [{x}, 0, {z}]");
    format!("[[placement]]\ntype = \"walker\"\n{place}\n{settings}\n")
}

/// Simulates 48 frames. Everybody is in a jumper and bareheaded, so that the tinted part is known.
fn staged(sections: &[&str]) -> Stage {
    staged_on(Stage::new(), sections)
}

fn staged_on(stage: Stage, sections: &[&str]) -> Stage {
    let only = |(choice, option)| {
        format!("[[choice]]\nname = \"{choice}\"\noption = [{{ name = \"{option}\" }}]\n")
    };
    let choices = [("body", "average"), ("top", "jumper"), ("hairstyle", "short_hair")];
    stage.write("plain.toml", choices.map(only).concat());
    let walker = format!("{WALKER}character = \"plain.toml\"\n");
    stage.simulate(&format!("format = 1\nframes = [1, 48]\n{walker}{CAMERA}{}", sections.concat()));
    stage
}

/// One in red, who crosses the picture from right to left.
fn crossing() -> Stage {
    staged(&[&agent([-1.5, 0.0], &format!("{RED}\ngoal_offset = [20, 0, 0]"))])
}

pub fn draw(stage: &Stage, options: &str) -> Picture {
    stage.run(&format!("preview crowd.polloi -o picture.png {options}"));
    let mut reader = png::Decoder::new(Cursor::new(stage.read("picture.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    Picture { size: [frame.width, frame.height], pixels: bytes.as_chunks().0.to_vec() }
}

#[test]
fn a_body_appears_where_the_camera_projects_it() {
    let picture = draw(&staged(&[&agent([1.0, 0.0], RED), &agent([-2.0, 6.0], BLUE)]), "");
    assert_eq!(picture.size, [320, 240]);
    // The middle of a shirt is about 1.25 m up.
    let projected = |x: f64, depth: f64| dvec2(160.0, 120.0) - dvec2(x, 0.25) * 320.0 / depth;
    let (near, far) = (picture.find(is_red), picture.find(is_blue));
    assert!(middle(&near).distance(projected(1.0, 6.0)) < 4.0, "{}", middle(&near));
    assert!(middle(&far).distance(projected(-2.0, 12.0)) < 3.0, "{}", middle(&far));
    assert!((3..6).contains(&(near.len() / far.len())), "twice as far is a quarter the area");
}

#[test]
fn the_nearer_body_hides_the_farther_whichever_is_drawn_first() {
    let (near, far) = (agent([0.0, -2.0], RED), agent([0.0, -1.0], BLUE));
    for order in [[&near[..], &far], [&far, &near]] {
        assert!(is_red(draw(&staged(&order), "").at(160, 100)));
    }
}

#[test]
fn a_body_casts_a_shadow_from_its_feet_away_from_the_sun() {
    let picture = draw(&staged(&[&agent([0.0, 0.0], RED)]), "--top --size 400x400");
    let (shadow, body) = (picture.find(is_shadow), middle(&picture.find(is_red)));
    // The view is 5 m wide, at 80 pixels a metre.
    assert!((2000..8000).contains(&shadow.len()), "{}", shadow.len());
    let reach = (middle(&shadow) - body) / 80.0;
    assert!((0.6..1.4).contains(&reach.x) && (-0.8..-0.2).contains(&reach.y), "{reach}");
}

#[test]
fn an_agent_who_has_left_is_not_drawn_and_cannot_be_followed() {
    let exit = "[[spot]]\nname = \"exit\"\nat = [1.5, 0, 0]\nremove = true\n";
    let stage = staged(&[exit, &agent([0.0, 0.0], &format!("{RED}\ngoal = \"exit\""))]);
    assert!(draw(&stage, "--frame 1").find(is_red).len() > 100);
    let after = draw(&stage, "--frame 48");
    assert_eq!((after.find(is_red).len(), after.find(is_shadow).len()), (0, 0));
    let said = stage.remarks("preview crowd.polloi -o gone.png --follow 0 --frame 48", 1);
    assert!(said.contains("agent 0 is not in the shot on frame 48"), "{said}");
}

#[test]
fn from_above_agents_far_apart_are_all_in_view_and_visible() {
    let stage = staged(&[&agent([-400.0, -100.0], RED), &agent([400.0, 100.0], BLUE)]);
    let picture = draw(&stage, "--top");
    let (red, blue) = (middle(&picture.find(is_red)), middle(&picture.find(is_blue)));
    assert!(red.x < 20.0 && red.y < 100.0 && blue.x > 300.0 && blue.y > 140.0, "{red} {blue}");
}

#[test]
fn a_hole_and_the_world_beyond_an_edge_are_dark() {
    let ground = "[[ground]]\npolygon = [[-5, -5], [5, -5], [5, 5], [-5, 5]]\n\
                  holes = [[[-1, -1], [1, -1], [1, 1], [-1, 1]]]\n";
    let stage = staged(&[ground, &agent([-4.0, -4.0], RED), &agent([4.0, 4.0], BLUE)]);
    let picture = draw(&stage, "--top --size 200x200");
    assert_eq!([100, 140, 195].map(|at| is_backdrop(picture.at(at, 100))), [true, false, true]);
}

#[test]
fn a_followed_agent_stays_large_and_central_from_every_side() {
    let stage = crossing();
    for (frame, angle) in [(1, 0), (24, 90), (48, 200)] {
        let shirt = draw(&stage, &format!("--follow 0 --frame {frame} --angle {angle}"));
        let shirt = shirt.find(is_red);
        assert!(shirt.len() > 700, "{} at {angle}", shirt.len());
        assert!(middle(&shirt).distance(dvec2(160.0, 78.0)) < 10.0, "{}", middle(&shirt));
    }
}

#[test]
fn neither_a_neighbour_nor_a_wall_hides_a_followed_agent() {
    let shirt = |stage: &Stage| draw(stage, "--follow 0 --angle 90").find(is_red).len();
    let subject = agent([0.0, 0.0], RED);
    let alone = shirt(&staged(&[&subject]));
    let beside = shirt(&staged(&[&subject, &agent([2.0, 0.0], BLUE)]));

    let stage = Stage::new();
    let floor = "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n";
    stage.write("set.obj", format!("{floor}v 2 0 -9\nv 2 0 9\nv 2 3 9\nv 2 3 -9\nf 5 6 7 8\n"));
    let set = "[[ground]]\nmesh = \"set.obj\"\n";
    for seen in [beside, shirt(&staged_on(stage, &[set, &subject]))] {
        assert!(alone > 500 && seen.abs_diff(alone) < alone / 20, "{seen} of {alone}");
    }
}

#[test]
fn a_contact_sheet_holds_each_frame_in_order() {
    let stage = crossing();
    let sheet = draw(&stage, "--frames 11-22 --size 160x120");
    assert_eq!(sheet.size, [4 * 162 - 2, 3 * 122 - 2]);
    let seventh = draw(&stage, "--frame 17 --size 160x120");
    let differing: Vec<(u32, u32)> = (0..160 * 120)
        .map(|at| (at % 160, at / 160))
        .filter(|&(column, row)| sheet.at(2 * 162 + column, 122 + row) != seventh.at(column, row))
        .collect();
    assert!(!differing.is_empty(), "the tile has no number");
    assert!(differing.iter().all(|&(column, row)| column < 16 && row < 12));
}

#[test]
fn a_gif_has_every_frame_on_one_palette_and_lasts_as_long_as_the_shot() {
    let stage = crossing();
    stage.run("preview crowd.polloi -o walk.GIF --size 160x120");
    let mut decoder = gif::Decoder::new(Cursor::new(stage.read("walk.GIF"))).unwrap();
    let colors = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let (mut pictures, mut hundredths) = (Vec::new(), 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none());
        hundredths += frame.delay;
        let pixels = frame.buffer.iter().map(|&index| colors[usize::from(index)]).collect();
        pictures.push(Picture { size: [160, 120], pixels });
    }
    assert_eq!((pictures.len(), hundredths), (48, 200));
    assert_eq!(pictures[0].pixels[..160 * 20], pictures[47].pixels[..160 * 20], "the sky flickers");
    let [first, last] = [0, 47].map(|index| middle(&pictures[index].find(is_red)).x);
    let metres = (first - last) * 6.0 / 160.0;
    assert!((metres - 1.3 * 47.0 / 24.0).abs() < 0.2, "{metres}");
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let stage = Stage::new();
    stage.run("new plaza plaza");
    stage.run("simulate plaza/shot.toml -o crowd.polloi");
    for name in ["sheet.png", "movie.gif"] {
        let [one, five] = [1, 5].map(|threads| {
            let options = format!("--frames 50-52 --size 321x203 --threads {threads}");
            stage.run(&format!("preview crowd.polloi -o {name} {options}"));
            stage.read(name)
        });
        assert!(one == five, "{name} differs");
    }
}

#[test]
fn a_bad_request_says_how_to_mend_it_and_writes_nothing() {
    let stage = crossing();
    for (options, fix) in [
        ("a.jpg", "end its name in .png, .gif or .mp4"),
        ("a.png --frame 49", "the cache has frames 1-48"),
        ("a.gif --frames 40-60", "the cache has frames 1-48"),
        ("a.png --follow 1", "numbered from 0"),
        ("a.png --size 9000x100", "from 16 to 8192"),
        ("a.png --frames 1-48 --size 4000x4000", "a sheet holds 4 at this size"),
    ] {
        let said = stage.remarks(&format!("preview crowd.polloi -o out/{options}"), 1);
        assert!(said.contains(fix), "{said}");
    }
    assert!(!stage.path("out").exists());
}

#[test]
fn an_mp4_without_ffmpeg_says_how_to_get_it() {
    let stage = crossing();
    let mut command = stage.command("preview crowd.polloi -o out/a.mp4");
    let output = command.env("PATH", stage.path("nowhere")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install ffmpeg"));
    assert_eq!(std::fs::read_dir(stage.path("out")).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn ffmpeg_gets_every_frame_and_its_failure_keeps_the_earlier_movie() {
    let stage = crossing();
    let with_ffmpeg = |script: &str| {
        // Another process writes it: one that this process held open could not be run ("text busy").
        stage.write("script", format!("#!/bin/sh\n{script}\n"));
        let mut install = std::process::Command::new("install");
        assert!(
            install.args(["script", "ffmpeg"].map(|at| stage.path(at))).status().unwrap().success()
        );
        let path = format!("{}:{}", stage.path("").display(), std::env::var("PATH").unwrap());
        let mut command = stage.command("preview crowd.polloi -o a.mp4 --frames 1-3");
        command.env("PATH", path).output().unwrap()
    };
    assert!(with_ffmpeg("for last; do :; done; cat > \"${last#file:}\"").status.success());
    let piped = stage.read("a.mp4");
    assert_eq!(piped.len(), 3 * 320 * 240 * 3);
    assert!(piped.ends_with(draw(&stage, "--frame 3").pixels.as_flattened()));

    let failed = with_ffmpeg("echo no such codec >&2; exit 3");
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("no such codec"));
    assert!(stage.read("a.mp4") == piped);
}
