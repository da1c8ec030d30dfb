//! Density maps and flow plots, against counts made from the table of tracks.

use crate::stage::{Stage, WALKER};

/// Two storeys. Six walk east along the lower to an exit, and two walk west along the upper.
fn two_storeys() -> Stage {
    let stage = Stage::new();
    let floor = "[[ground]]\npolygon = [[100, 0], [120, 0], [120, 8], [100, 8]]";
    let block = "[[placement]]\ntype = \"walker\"\nformation = \"grid\"";
    stage.simulate(&format!(
        "fps = 10\nframes = [1, 200]\n{floor}\n{floor}\nheight = 3\n{WALKER}\
         {block}\ncount = 6\nat = [105, 0, 4]\nheading = 90\ngoal = \"east, out\"\n\
         {block}\ncount = 2\nat = [115, 3, 4]\nheading = -90\ngoal_offset = [-10, 0, 0]\n\
         [[spot]]\nname = \"east, out\"\nat = [118, 0, 4]\nradius = 1\nremove = true\n"
    ));
    stage
}

fn rows(stage: &Stage, arguments: &str) -> Vec<Vec<String>> {
    stage.run(&format!("plot {arguments} -o plot.csv"));
    let text = String::from_utf8(stage.read("plot.csv")).unwrap().replace("\"east, out\"", "east");
    text.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn density_adds_up_to_the_people_on_each_storey() {
    let stage = two_storeys();
    let tracks = stage.tracks();
    let cells = rows(&stage, "density crowd.polloi --cell 0.5");
    for (storey, height) in [("0", 0.0), ("1", 3.0)] {
        let people = tracks.values().flat_map(|rows| rows.values());
        let people: Vec<_> = people.filter(|row| (row.at.y - height).abs() < 1.0).collect();
        let own = || cells.iter().filter(|cell| cell[0] == storey);
        let mean: f64 = own().map(|cell| 0.25 * number(&cell[3])).sum();
        assert!((mean - people.len() as f64 / 200.0).abs() < 0.04, "{storey}: {mean}");
        let middle =
            own().map(|cell| 0.25 * number(&cell[3]) * number(&cell[1])).sum::<f64>() / mean;
        let expected = people.iter().map(|row| row.at.x).sum::<f64>() / people.len() as f64;
        assert!((middle - expected).abs() < 0.25, "{storey}: {middle} and {expected}");
    }
}

#[test]
fn flow_counts_each_way_on_a_lines_own_storey_and_out_of_each_exit() {
    let stage = two_storeys();
    let lines = "--line low=110,0,0,110,0,8 --line high=110,3,8,110,3,0 --line by=110,0,7,110,0,8";
    let rows = rows(&stage, &format!("flow crowd.polloi --interval 2 {lines}"));
    let totals = rows.iter().filter(|row| row[3] == "20" && row[6] != "0");
    let totals: Vec<_> = totals.map(|row| format!("{} {} {}", row[0], row[1], row[6])).collect();
    assert_eq!(totals, ["low +x 6", "high -x 2", "east out 6"]);
    let tracks = stage.tracks();
    for row in rows.iter().filter(|row| row[0] == "east" && row[3] != "20") {
        let left = 8 - tracks[&(10 * number(&row[3]) as i32 + 1)].len();
        assert_eq!((number(&row[6]), 2.0 * number(&row[5])), (left as f64, number(&row[4])));
    }
}

#[test]
fn plots_are_drawn_alike_on_any_threads_and_bad_requests_say_why() {
    let stage = two_storeys();
    for kind in ["density", "flow"] {
        let pictures = ["--threads 1", "--threads 3", "--frames 1-1"].map(|option| {
            stage.run(&format!("plot {kind} crowd.polloi -o plot.png --size 640x400 {option}"));
            stage.read("plot.png")
        });
        assert!(pictures[0] == pictures[1] && pictures[0] != pictures[2], "{kind}");
    }
    for (arguments, code, words) in [
        ("density -o a.gif", 1, "`.png` or `.csv`"),
        ("density -o a.png --cell 0", 1, "a cell is 0 m wide"),
        ("density -o a.png --size 100x100", 1, "at least 640x400"),
        ("flow -o a.png --frames 1-999", 1, "no frame 999"),
        ("flow -o a.png --interval nan", 1, "more than 0 seconds"),
        ("flow -o a.png --line post=1,0,1,1,2,1", 1, "`post`"),
        ("flow -o a.png --line 1,2,3,4", 2, "a name and two points"),
    ] {
        let said = stage.remarks(&format!("plot {arguments} crowd.polloi"), code);
        assert!(said.contains(words) && !stage.path("a.png").exists(), "{arguments}: {said}");
    }
}
