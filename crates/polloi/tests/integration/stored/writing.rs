//! Writes the caches of the fixtures, each with its table. `cargo xtask fixtures` runs it.

use polloi::{Job, NewAgent, ReadOptions, Result, Shot, Silent, SimulateOptions, Simulation};

use super::{CACHES, fixture, stage};
use crate::stage::Stage;

pub const SCRIPT: &str = "def each_step(simulation):\n    pass\n";

/// Stands for [`SCRIPT`].
struct Idle;

impl polloi::Script for Idle {}

/// Simulates `format-1-edits.toml` with every kind of change.
fn edit(stage: &Stage) -> Result<()> {
    stage.write("idle.py", SCRIPT);
    let (job, mut options) = (&mut Job::new(Some(1), Silent)?, ReadOptions::default());
    options.set = vec!["script='idle.py'".into(), "on_step='each_step'".into()];
    let shot = Shot::read_with(&stage.path("format-1-edits.toml"), &options, job)?;
    let (cache, options) = (stage.path("format-1-edits.polloi"), SimulateOptions::default());
    let own = Simulation::new(&shot, Some(&cache), &options, Some(Box::new(Idle)), job)?;
    let wait = |steps| (0..steps).try_for_each(|_| own.step().map(drop));
    wait(3)?;
    own.set_speeds(Some(&[0, 1]), &[0.5, 2.0])?;
    own.set_radii(Some(&[0]), &[0.35])?;
    own.set_variable("seen", Some(&[2]), &[7.0])?;
    wait(3)?;
    own.add_agents("guests", &[NewAgent::at([14.0, 0.0, 12.0])])?;
    own.set_goals(Some(&[6]), &[[14.0, 0.0, 2.0]])?;
    own.move_shape("cart", Some([15.0, 0.5, 16.0]), Some([0.0, 30.0, 0.0]))?;
    wait(3)?;
    own.set_positions(Some(&[0]), &[[5.0, 0.0, 8.0]])?;
    own.set_headings(Some(&[0]), &[180.0])?;
    own.send(Some(&[0]), Some("door"))?;
    own.send(Some(&[4]), None)?;
    wait(3)?;
    own.remove_agents(&[1])?;
    own.finish(job)
}

#[test]
#[ignore = "it writes into the repository"]
fn write_the_caches() {
    let Ok(which) = std::env::var("POLLOI_FIXTURES") else { return };
    let is_wanted = |name: &str| which == "all" || !fixture(&format!("{name}.polloi")).exists();
    let wanted = Vec::from_iter(CACHES.into_iter().filter(|own| is_wanted(own.0)));
    assert!(!wanted.is_empty(), "every cache is there, and one that was released never changes");
    if which == "all" {
        // No file then has the earlier layout.
        let lines = crate::pinned::source::stored().into_iter().map(|line| line + "\n");
        std::fs::write(fixture("cache-layout.txt"), String::from_iter(lines)).unwrap();
    }
    let stage = stage();
    for (name, flags) in wanted {
        let simulate = |rest: &str| drop(stage.run(&format!("simulate {name}.toml -o {rest}")));
        match name {
            "format-1-edits" => edit(&stage).unwrap_or_else(|error| panic!("{error}")),
            "format-1-replay" => {
                simulate("approved.polloi");
                let keeping = "--replay approved.polloi --resimulate south --percentage 50";
                simulate(&format!("{name}.polloi {keeping}"));
            }
            _ => simulate(&format!("{name}.polloi")),
        }
        stage.run(&format!("export {name}.polloi -o {name}.csv {flags}"));
        for file in ["polloi", "csv"].map(|suffix| format!("{name}.{suffix}")) {
            std::fs::copy(stage.path(&file), fixture(&file)).unwrap();
        }
    }
}
