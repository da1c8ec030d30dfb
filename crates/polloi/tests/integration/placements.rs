//! Placements along curves and on meshes, and the stage that shows starts without a simulation.

use glam::{DVec3, Vec3Swizzles};
use polloi_job::{Error, Result};
use polloi_shot::settings::ShotSettings;
use polloi_shot::{Assets, Faces, Picture, Table};

use crate::stage::{Row, Stage, WALKER, area, closest_pair};

const BEND: &str = "curve = [[0, 0, 0], [1, 0, 0], [12, 0, 0], [12, 0, 8]]";
const SQUARE: &str = "[[0, 0], [40, 0], [40, 40], [0, 40]]";

fn shot(count: usize, rest: &str) -> String {
    format!("frames = [1, 1]\n{WALKER}[[placement]]\ntype = \"walker\"\ncount = {count}\n{rest}\n")
}

fn starts(stage: &Stage, count: usize, rest: &str) -> Vec<Row> {
    let mut frames = stage.frames(&shot(count, rest));
    assert!(closest_pair(&frames) > 0.499);
    let rows: Vec<Row> = frames.remove(&1).unwrap().into_values().collect();
    assert_eq!(rows.len(), count);
    rows
}

/// A square from the origin, with these colours at its least and greatest X.
fn painted(side: f64, low: &str, high: &str) -> String {
    format!(
        "v 0 0 0 {low}\nv {side} 0 0 {high}\nv {side} 0 {side} {high}\nv 0 0 {side} {low}\nf 1 2 3 4\n"
    )
}

#[test]
fn an_open_curve_is_evenly_filled_from_end_to_end_facing_along_it() {
    let stage = Stage::new();
    for (row, along) in starts(&stage, 11, BEND).iter().zip((0..).step_by(2)) {
        let (at, heading) = match f64::from(along) {
            along if along < 12.0 => (DVec3::X * along, 90.0),
            along => (DVec3::new(12.0, 0.0, along - 12.0), 0.0),
        };
        assert!(row.at.distance(at) < 1e-3 && (row.heading - heading).abs() < 0.1, "{row:?}");
    }
    assert_eq!(starts(&stage, 1, BEND)[0].at, DVec3::ZERO);
    for rest in ["heading = 45", "goal_offset = [5, 0, 5]"] {
        let rows = starts(&stage, 5, &format!("{BEND}\n{rest}"));
        assert!(rows.iter().all(|row| (row.heading - 45.0).abs() < 0.1), "{rest}");
    }
}

#[test]
fn a_closed_curve_has_no_doubled_end_and_jitter_stays_within_its_distance() {
    let (stage, ring) = (Stage::new(), "curve = [[0,0,0], [4,0,0], [4,0,4], [0,0,4], [0,0,0]]");
    let exact = starts(&stage, 8, ring);
    assert!(exact[7].at.distance(DVec3::Z * 2.0) < 1e-3);
    let nudged = starts(&stage, 8, &format!("{ring}\njitter = 0.3"));
    let moves: Vec<f64> = exact.iter().zip(&nudged).map(|(a, b)| a.at.distance(b.at)).collect();
    assert!(moves.iter().all(|&far| far <= 0.301) && moves.iter().any(|&far| far > 0.15));
}

#[test]
fn a_curve_and_a_mesh_choose_their_storey_by_their_own_height() {
    let stage = Stage::new();
    stage.write("deck.obj", "v 1 4 1\nv 9 4 1\nv 9 4 9\nf 1 2 3\n");
    let floors =
        format!("[[ground]]\npolygon = {SQUARE}\n[[ground]]\npolygon = {SQUARE}\nheight = 5");
    let rows = starts(&stage, 4, &format!("curve = [[1, 1, 1], [20, 4, 1]]\n{floors}"));
    assert_eq!(rows.iter().map(|row| row.at.y).collect::<Vec<_>>(), [0.0, 0.0, 5.0, 5.0]);
    let rows = starts(&stage, 20, &format!("mesh = \"deck.obj\"\n{floors}"));
    assert!(rows.iter().all(|row| row.at.y == 5.0 && row.at.x >= row.at.z));
}

#[test]
fn a_band_holds_its_agents_loose_or_packed_and_keeps_them_when_the_count_grows() {
    let (stage, band) = (Stage::new(), format!("{BEND}\nwidth = 3"));
    let (few, more) = (starts(&stage, 30, &band), starts(&stage, 60, &band));
    assert_eq!(few, more[..30]);
    for row in more.iter().chain(&starts(&stage, 230, &band)) {
        let first = row.at.distance(DVec3::X * row.at.x.clamp(0.0, 12.0));
        let second = row.at.distance(DVec3::new(12.0, 0.0, row.at.z.clamp(0.0, 8.0)));
        assert!(first.min(second) < 1.501 && row.at.x >= 0.0 && row.at.z <= 8.0, "{row:?}");
        assert!(row.at.x > 10.0 || (row.heading - 90.0).abs() < 0.1, "{row:?}");
        assert!(row.at.z < 2.0 || row.heading.abs() < 0.1, "{row:?}");
    }
}

#[test]
fn a_mesh_is_filled_by_area_times_paint() {
    let stage = Stage::new();
    let part_below = |obj: &str, x: f64| {
        stage.write("lawn.obj", obj);
        let rows = starts(&stage, 1000, "mesh = \"lawn.obj\"");
        rows.iter().filter(|row| row.at.x < x).count() as f64 / 1000.0
    };
    assert!((part_below(&painted(200.0, "", ""), 100.0) - 0.5).abs() < 0.05);
    assert!((part_below(&painted(200.0, "0 0 0", "1 0.5 0"), 100.0) - 0.25).abs() < 0.04);
    assert!((part_below(&painted(200.0, "51 51 51", "153 153 153"), 100.0) - 0.375).abs() < 0.04);
    let beside = |size: u32, color: &str| {
        format!("v -{size} 0 0 {color}\nv -1 0 0 {color}\nv -1 0 200 {color}\nf -3 -2 -1\n")
    };
    assert!((part_below(&(painted(200.0, "", "") + &beside(101, "")), 0.0) - 0.2).abs() < 0.04);
    assert_eq!(part_below(&(painted(16.0, "", "") + &beside(500, "0 0 0")), 0.0), 0.0);
}

#[test]
fn agents_on_a_mesh_keep_clear_of_walls_in_any_units_and_axes() {
    let stage = Stage::new();
    stage.write("lawn.obj", "v 0 0 0\nv 2000 0 0\nv 2000 2000 0\nv 0 2000 0\nf 1 2 3 4\n");
    let rest =
        "mesh = \"lawn.obj\"\n[[ground]]\npolygon = [[0, 0], [500, 0], [500, 500], [0, 500]]";
    let frames = stage.frames(&format!("units = \"cm\"\nup = \"z\"\n{}", shot(40, rest)));
    assert_eq!(frames[&1].len(), 40);
    assert!(frames[&1].values().all(|row| (row.at.xy() - 250.0).abs().max_element() < 225.1));
}

#[test]
fn curves_and_meshes_that_cannot_hold_their_agents_say_why() {
    let stage = Stage::new();
    stage.write("black.obj", painted(10.0, "0 0 0", "0 0 0"));
    stage.write("small.obj", painted(2.0, "", ""));
    stage.write("wall.obj", "v 0 0 0\nv 9 0 0\nv 9 9 0\nf 1 2 3\n");
    for (rest, expected) in [
        ("mesh = \"black.obj\"", "painted black all over"),
        ("mesh = \"small.obj\"", "the mesh of `placement1` has room for 2"),
        ("mesh = \"wall.obj\"", "level enough to stand on"),
        ("mesh = \"small.obj\"\nwidth = 2", "`width` does not go with `mesh`"),
        ("curve = []", "has no length"),
        ("curve = [[1, 0, 1], [1, 5, 1]]", "has no length"),
        ("curve = [[0, 0, 0], [5, 0, 0]]\nwidth = 0.1", "raise `width`"),
        ("curve = [[0, 0, 0], [9e6, 0, 0]]\nwidth = 1", "km from the first placement"),
    ] {
        stage.write("shot.toml", shot(100, rest));
        let said = stage.remarks("lint shot.toml", 1);
        assert!(said.contains(expected) && said.contains("shot.toml:"), "{said}");
    }
}

/// Meshes, and nothing else.
struct Meshes<'a>(&'a Stage);

impl Assets for Meshes<'_> {
    fn mesh(&mut self, name: &str) -> Result<Faces> {
        polloi_io::obj::read(&self.0.path(name))
    }

    fn height_map(&mut self, name: &str) -> Result<Picture> {
        Err(Error::new(name))
    }

    fn table(&mut self, name: &str) -> Result<Table> {
        Err(Error::new(name))
    }

    fn character(&mut self, name: &str) -> Result<polloi_motion::Character> {
        Err(Error::new(name))
    }

    fn brain(&mut self, name: &str) -> Result<(polloi_job::Place, String)> {
        Err(Error::new(name))
    }

    fn script(&mut self, name: &str) -> Result<(std::path::PathBuf, String)> {
        Err(Error::new(name))
    }

    fn cast(&mut self, name: &str) -> Result<polloi_shot::CastTable> {
        Err(Error::new(name))
    }

    fn approved(&mut self, name: &str) -> Result<polloi_shot::Approved> {
        Err(Error::new(name))
    }

    fn warn(&mut self, _: Error) {}
}

#[test]
fn a_kept_stage_gives_the_starts_of_the_whole_shot() {
    let stage = Stage::new();
    stage.write("slope.obj", "v -50 3 -50\nv 90 20 -50\nv 90 20 30\nv -50 3 30\nf 1 2 3 4\n");
    stage.write("lawn.obj", painted(40.0, "0 0 0", "1 1 1"));
    let read = |text: &str| {
        stage.write("shot.toml", text);
        ShotSettings::read(&polloi_io::settings::read(&stage.path("shot.toml")).unwrap()).unwrap()
    };
    let ground = "[[ground]]\nmesh = \"slope.obj\"\n";
    let kept = polloi_shot::Stage::new(&read(ground), &mut Meshes(&stage)).unwrap();
    let crowd = shot(50, "curve = [[-30.3, 0, 7.7], [-10, 0, -20]]\nwidth = 4")
        + "[[placement]]\ntype = \"walker\"\ncount = 900\nmesh = \"lawn.obj\"\n"
        + "[[shape]]\nsphere = 4\nat = [30, 13, 10]\n"
        + &area("packed", 400, 60, "goal_offset = [-5, 0, 0]");
    let elsewhere = crowd.replace(WALKER, &format!("{WALKER}character = \"unread.toml\"\n"));
    let settings = read(&(elsewhere + "[[ground]]\nmesh = \"unread.obj\"\n"));
    let starts = std::thread::scope(|scope| {
        scope.spawn(|| kept.starts(&settings, &mut Meshes(&stage)).unwrap()).join().unwrap()
    });
    let frames = stage.frames(&(crowd + ground));
    assert_eq!(starts.len(), frames[&1].len());
    for ((at, heading, radius), row) in starts.into_iter().zip(frames[&1].values()) {
        let turn = (f64::from(heading).to_degrees() - row.heading + 180.0).rem_euclid(360.0);
        assert!(at.distance(row.at) < 1e-3 && (turn - 180.0).abs() < 0.1 && radius == 0.25);
    }
}
