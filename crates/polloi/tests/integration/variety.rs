//! Choices, palettes and sizes, and the cast that keeps twins apart.

use polloi_crowd::Crowd;
use polloi_motion::{Glance, linear};
use polloi_shot::Shot;

use crate::stage::{Stage, WALKER, area};

const CAMERA: &str = "[camera]\nat = [10, 12, -14]\nlook_at = [10, 0, 5]\n";
const HATS: &str = "[[choice]]\nname = \"hairstyle\"\n\
    option = [{ name = \"cap\", weight = 3 }, { name = \"bald\", pieces = [] }]\n";

fn dressed(stage: &Stage, character: &str, kind: &str) -> Shot {
    stage.write("extra.toml", character);
    let crowd =
        "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 400\nat = [0, 0, 0]\n";
    stage.resolve(&format!("{WALKER}character = \"extra.toml\"\n{kind}\n{crowd}"))
}

fn wearers(shot: &Shot, piece: &str) -> Vec<usize> {
    let pieces = &shot.characters[0].wardrobe.pieces;
    let wears = |agent: &usize| shot.look(*agent).pieces.iter().any(|&at| pieces[at].name == piece);
    (0..shot.agents.len()).filter(wears).collect()
}

#[test]
fn choices_follow_their_weights_and_adding_one_changes_no_other() {
    let stage = Stage::new();
    let before = dressed(&stage, HATS, "");
    assert!((275..325).contains(&wearers(&before, "cap").len()));
    assert!(wearers(&before, "short_hair").is_empty() && before.size(7) == 1.0);
    let shoes = "size = [0.8, 1.1]\nhide = [\"head\"]\n[[choice]]\nname = \"feet\"\noption = [{ pieces = [\"sh*es\"] }, {}]\n\
        [[material]]\nname = \"hair\"\npalette = [[1, 0, 0], [0, 0, 0.5]]\n";
    let after = dressed(&stage, &format!("{shoes}{HATS}"), "size = 2");
    assert!(
        (170..230).contains(&wearers(&after, "shoes").len()) && wearers(&after, "head").is_empty()
    );
    assert_eq!(wearers(&before, "cap"), wearers(&after, "cap"));
    assert_eq!(wearers(&before, "heavy_coat"), wearers(&after, "heavy_coat"));
    for agent in 0..400 {
        let (old, new) = (before.look(agent), after.look(agent));
        assert!([glam::Vec3::X, linear(0.5 * glam::Vec3::Z)].contains(&new.colors[1]));
        assert!(old.colors[2] == new.colors[2] && (1.6..=2.2).contains(&new.size));
    }
}

#[test]
fn a_slip_in_a_choice_or_a_material_says_what_there_is() {
    let stage = Stage::new();
    let choice = |name, option| format!("[[choice]]\nname = \"{name}\"\noption = [{option}]");
    for (character, words) in [
        (choice("hat", "{ pieces = [\"caps\"] }"), ["no mesh is called `caps`", "`cap`"]),
        (choice("top", "{ name = \"coats\" }"), ["no option `coats`", "`coat`"]),
        (choice("hat", "{ weight = 0 }"), ["nothing to choose", "above 0"]),
        (choice("hat", "{}, {}"), ["`nothing` is already given", "`name`"]),
        ("tint = \"shirts\"".into(), ["no material `shirts`", "`shirt`"]),
    ] {
        stage.write("extra.toml", character);
        stage.refuses(&format!("{WALKER}character = \"extra.toml\""), &words);
    }
}

/// The look-alike pairs before and after, as the command prints them.
fn cast(stage: &Stage, arguments: &str) -> [u64; 2] {
    let said = stage.run(&format!("cast crowd.polloi -o {arguments}"));
    let words: Vec<&str> = said.split_whitespace().collect();
    ["before,", "after."]
        .map(|word| words[words.iter().position(|&own| own == word).unwrap() - 1].parse().unwrap())
}

/// How many pairs of walkers within 1.2 m are within a tenth of a stride of each other.
fn in_step(crowd: &Crowd) -> usize {
    let (shot, mut glances) = (crowd.shot(), Vec::new());
    for mut cursor in polloi_crowd::Cursor::all(crowd) {
        cursor.seek(crowd, 24.0, polloi_crowd::Detail::Roots).unwrap();
        let glance =
            |agent| Glance::at(&cursor.lane(agent), shot.timing.step, shot.timing.seconds(24.0));
        glances.extend(cursor.agents().map(glance));
    }
    let pairs = glances
        .iter()
        .enumerate()
        .flat_map(|(at, one)| glances[..at].iter().map(move |other| (one, other)));
    let is_in_step = |(a, b): &(&Glance, &Glance)| {
        a.root.position.distance(b.root.position) < 1.2 && (a.phase - b.phase + 1.1).fract() < 0.2
    };
    pairs.filter(is_in_step).count()
}

#[test]
fn a_cast_through_layers_counts_copies_as_they_will_look() {
    let stage = Stage::new();
    let shot = format!("frames = [1, 12]\n{WALKER}{}{CAMERA}", area("plain", 100, 0, ""));
    stage.simulate(&shot);
    stage.write(
        "layer.toml",
        "duplicate = [{ name = 'same', by = [10, 0, 0], same_looks = true }, \
         { name = 'other', placement = 'plain', share = 0.5, by = [0.4, 0, 0] }]\n\
         looks = [{ agents = ['0-9'], colors = { shirt = '#010203' } }]",
    );
    let arguments = "cast.csv --layer layer.toml";
    assert!(stage.run(&format!("cast crowd.polloi -o {arguments}")).contains(": 100 agents."));
    let [random, promised] = cast(&stage, arguments);
    stage.simulate(&format!("cast = \"cast.csv\"\n{shot}"));
    let rows = String::from_utf8(stage.read("cast.csv")).unwrap();
    assert!(rows.contains('#') && !rows.contains("#010203"));
    assert!(promised < random);
    assert_eq!(cast(&stage, arguments)[0], promised);
}

#[test]
fn a_cast_leaves_a_fifth_of_the_twins_and_keeps_the_proportions() {
    let (stage, goal) = (Stage::new(), "goal_offset = [0, 0, 30]");
    let crowds = area("plain", 100, 0, goal)
        + &area("=red", 100, 10, &format!("{goal}\ncolor = [0.8, 0.1, 0.1]"));
    let shot = format!("frames = [1, 48]\n{WALKER}{crowds}{CAMERA}");
    stage.simulate(&shot);
    let [random, promised] = cast(&stage, "cast.csv --threads 1");
    cast(&stage, "again.csv --threads 3");
    assert!(stage.read("cast.csv") == stage.read("again.csv"));
    assert!(String::from_utf8(stage.read("cast.csv")).unwrap().contains("\n'=red/0,"));
    std::fs::rename(stage.path("crowd.polloi"), stage.path("random.polloi")).unwrap();
    stage.simulate(&format!("cast = \"cast.csv\"\n{shot}"));
    let [kept, _] = cast(&stage, "again.csv");
    assert!(random > 100 && 5 * kept <= random && kept == promised, "{random} {promised} {kept}");

    let [before, after] =
        ["random.polloi", "crowd.polloi"].map(|name| Crowd::open(&stage.path(name)).unwrap());
    let options = |crowd: &Crowd| {
        let mut options =
            Vec::from_iter((0..200).map(|agent| (agent / 100, crowd.shot().look(agent).options)));
        options.sort();
        options
    };
    assert_eq!(options(&before), options(&after));
    assert!(
        (100..200).map(|agent| after.shot().look(agent).colors[2]).all(|own| own.x > 3.0 * own.y)
    );
    assert!(in_step(&after) < in_step(&before), "{} {}", in_step(&after), in_step(&before));
    assert!(stage.remarks("cast crowd.polloi -o shot.toml", 1).contains("would be lost"));
}

#[test]
fn a_stale_cast_is_a_warning_and_a_broken_one_an_error() {
    let stage = Stage::new();
    let rest = format!("{WALKER}{}", area("north", 3, 0, ""));
    let shot = format!("cast = \"cast.csv\"\n{rest}");
    let rows = "Cast\r\nIdentity;phase;choice:top;color:hair;choice:hat\r\nnorth/0;25;coat;#FF0000;\r\n\
        north/1;;cloak;;fez\r\nsouth/4;1;coat;;\r\n";
    stage.write("cast.csv", rows);
    let (random, cast) = (stage.resolve(&rest), stage.resolve(&shot));
    assert_eq!(
        (cast.phase(0), cast.look(0).options[1], cast.look(0).colors[1]),
        (0.25, 2, glam::Vec3::X)
    );
    assert_eq!([cast.look(1), cast.look(2)], [random.look(1), random.look(2)]);
    let said = stage.remarks("lint shot.toml", 0);
    for words in ["no agent `south/4`", "no option `cloak`", "no choice `hat`"] {
        assert!(said.contains(words), "{said}");
    }
    for (rows, words) in [
        ("identity,gait\n\nnorth/0,256", ["cast.csv:3", "0 to 255"]),
        ("identity,color:hair\nnorth/0,red", ["cast.csv:2", "#c03828"]),
        ("identity\nnorth/0\nnorth/0", ["cast.csv:3", "already cast on line 2"]),
        ("x,y,z", ["`identity`", "polloi cast"]),
    ] {
        stage.write("cast.csv", rows);
        stage.refuses(&shot, &words);
    }
}

#[test]
fn the_joints_of_a_large_agent_are_as_large_and_keep_its_feet_planted() {
    let stage = Stage::new();
    let walker = "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 1\n\
        at = [0, 0, 0]\ngoal_offset = [0, 0, 30]\n";
    let [usual, large] = [1.0, 1.4].map(|size| {
        stage.simulate(&format!("frames = [1, 72]\n{WALKER}size = {size}\n{walker}"));
        let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
        let actor = crowd.actors(&[0], 1..=72).unwrap().remove(0);
        let film = Vec::from_iter((1..=72).map(|frame| actor.joints(&actor.pose(frame.into()))));
        let rig = &actor.character().rig;
        let feet = rig.legs.map(|leg| [leg.ankle, leg.ball]).concat();
        let stillest = film.windows(2).map(|pair| {
            feet.iter().map(|&at| pair[0][at].distance(pair[1][at])).fold(f64::MAX, f64::min)
        });
        assert!(stillest.sum::<f64>() / 3.0 < 0.08, "at size {size}");
        film[0][rig.head].y
    });
    assert!((large / usual - 1.4).abs() < 0.05, "{large} and {usual}");
}
