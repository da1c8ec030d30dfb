//! The example `soccer`, in rules alone. `tests/test_scripts.py` plays the same game from a script.

use glam::{DVec2, dvec2};

use crate::stage::Stage;

const AGENTS: usize = 15;
/// Frames from a goal to the kick-off, at most.
const PAUSE: usize = 80;

struct Moment {
    /// The ball's, and then the players'.
    places: Vec<DVec2>,
    /// Red's, then blue's.
    score: DVec2,
}

fn play(stage: &Stage, seed: u64) -> Vec<Moment> {
    stage.run(&format!("simulate shot.toml -o game.polloi --seed {seed}"));
    stage.run("export game.polloi -o game.csv --variables red_goals,blue_goals");
    let table = String::from_utf8(stage.read("game.csv")).unwrap();
    let cells = |row: &str| row.split(',').map(|cell| cell.parse().unwrap_or(0.0)).collect();
    let mut rows: Vec<Vec<f64>> = table.lines().skip(1).map(cells).collect();
    rows.sort_by_key(|row| (row[1] as i32, row[0] as i32));
    let moment = |rows: &[Vec<f64>]| Moment {
        places: rows.iter().map(|row| dvec2(row[2], row[4])).collect(),
        score: dvec2(rows[0][7], rows[0][8]),
    };
    rows.chunks(AGENTS).map(moment).collect()
}

#[test]
fn each_goal_is_counted_for_the_right_team_and_followed_by_a_kick_off() {
    let stage = Stage::new();
    stage.run("new soccer .");
    // A game may be goalless, so it plays on until both teams have scored.
    let mut total = DVec2::ZERO;
    for seed in 1..=6 {
        let game = play(&stage, seed);
        let is_in_goal = |at: DVec2| at.x.abs() > 25.3 && at.y.abs() < 3.5;
        for (frame, pair) in game.windows(2).enumerate().take(game.len() - PAUSE) {
            let (ball, scored) = (pair[1].places[0], pair[1].score - pair[0].score);
            assert!(ball.x.abs() < 30.0 && ball.y.abs() < 18.0, "{ball} on frame {frame}");
            if is_in_goal(ball) && pair[0].places[0].x.abs() < 25.0 {
                assert_ne!(game[frame + 3].score, pair[0].score, "frame {frame}");
            }
            if scored != DVec2::ZERO {
                assert!(ball.x.abs() > 24.9 && ball.y.abs() < 5.0, "{ball} on frame {frame}");
                assert_eq!(scored, if ball.x > 0.0 { DVec2::X } else { DVec2::Y });
                let is_lined_up = |own: &&Moment| {
                    own.places.iter().zip(&game[0].places).all(|(a, b)| a.distance(*b) < 0.01)
                };
                let kick_off = game[frame..][..PAUSE].iter().find(is_lined_up);
                assert_eq!(kick_off.map(|own| own.score), Some(pair[1].score), "frame {frame}");
                total += scored;
            }
        }
        if total.min_element() >= 1.0 {
            return;
        }
    }
    panic!("the score is {total} after six games");
}
