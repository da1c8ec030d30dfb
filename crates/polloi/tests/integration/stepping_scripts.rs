//! Scripts that a simulation calls, and resuming a run that they have changed.

use polloi::{
    Call, Error, Job, NewAgent, Result, Script, Shot, Silent, SimulateOptions, Simulation,
};

use crate::stage::{Stage, WALKER, area};
use crate::stepping::{ROOM, job, timed};

/// Makes every kind of change, by a count of steps that only it keeps.
#[derive(Default)]
struct Meddler {
    steps: u8,
    fails_at: Option<u8>,
    forgets: bool,
}

impl Script for Meddler {
    fn on_start(&mut self, simulation: &Simulation) -> Result<()> {
        assert!(simulation.step().unwrap_err().to_string().contains("middle of a step"));
        simulation.set_headings(Some(&[1]), &[45.0])
    }

    fn on_step(&mut self, own: &Simulation) -> Result<()> {
        self.steps += 1;
        let (count, present) = (f64::from(self.steps), own.present());
        let chosen = &present[usize::from(self.steps) * 7 % present.len()..][..1];
        let one = Some(chosen);
        if self.fails_at == Some(self.steps) {
            return Err(Error::new("on purpose"));
        }
        if self.steps % 40 > 20 {
            own.move_shape("cart", Some([8.0 + 0.1 * count, 1.0, 17.0]), Some([0.0, count, 0.0]))?;
        }
        match self.steps % 9 {
            0 => own.set_positions(one, &[[2.0 + 0.1 * count, 0.0, 12.0]]),
            1 => own.set_goals(one, &[[30.0, 0.0, 0.1 * count]]),
            2 => own.set_speeds(one, &[1.0 + 0.05 * count]),
            3 => own.set_radii(one, &[0.2 + 0.004 * count]),
            4 => own.send(one, self.steps.is_multiple_of(2).then_some("door")),
            5 => own.remove_agents(chosen),
            6 if !own.variables().is_empty() => own.set_variable("energy", one, &[0.0]),
            7 => {
                let mut agents = [1.0, 2.0, 3.0, 4.0].map(|z| NewAgent::at([14.0, 0.0, 3.0 * z]));
                agents[0].spot = Some("door".into());
                own.add_agents(if self.steps.is_multiple_of(2) { "walker" } else { "all" }, &agents)
                    .map(drop)
            }
            _ => Ok(()),
        }
    }

    fn ask(&mut self, _: &Simulation, call: &Call) -> Result<Vec<f32>> {
        Ok(call.agents.iter().map(|agent| ((agent + usize::from(self.steps)) % 2) as f32).collect())
    }

    fn act(&mut self, simulation: &Simulation, call: &Call) -> Result<()> {
        let present = simulation.present();
        let agents =
            Vec::from_iter(call.agents.iter().copied().filter(|own| present.contains(own)));
        simulation.set_variable("hp", Some(&agents), &[self.steps.into()])
    }

    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        Ok((!self.forgets).then(|| vec![self.steps]))
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.steps = state[0];
        Ok(())
    }
}

fn run(stage: &Stage, script: Meddler, resume: bool, job: &mut Job) -> Result<()> {
    let shot = Shot::read(&stage.path("shot.toml"), None, job)?;
    let (mut options, cache) = (SimulateOptions::default(), stage.path("crowd.polloi"));
    options.resume = resume;
    Simulation::new(&shot, Some(&cache), &options, Some(Box::new(script)), job)?.finish(job)
}

/// `top` goes before the sections, and `kind` in the agent type.
fn stage(top: &str, ground: &str, kind: &str) -> Stage {
    let (stage, all) = (Stage::new(), area("all", 20, 1, "goal = \"door\""));
    let cart = "[[shape]]\nname = \"cart\"\nbox = [1, 2, 2]\nat = [8, 1, 17]\n";
    stage.write("rules.py", "raise SystemExit");
    stage.write("shot.toml", timed(120, &format!("{top}\n{ground}{cart}{WALKER}{kind}\n{all}")));
    stage
}

#[test]
fn a_changed_run_resumes_to_the_same_bytes_and_is_explained_without_its_script() {
    let door = "[[spot]]\nname = \"door\"\nat = [38, 0, 5]\n";
    let rules = "team = \"red\"\nauthority = 1\nrules = \"rule r when python:odd() > 0 then python:note()\"";
    for stage in [
        stage("", door, ""),
        stage("preroll = 0.3\nscript = \"rules.py\"", ROOM, rules),
        stage("", door, "ragdoll = true"),
        stage("", door, "movement = \"flock\""),
    ] {
        run(&stage, Meddler::default(), false, &mut job()).unwrap();
        let whole = stage.read("crowd.polloi");
        let failing = Meddler { fails_at: Some(75), ..Meddler::default() };
        let said = run(&stage, failing, false, &mut job()).unwrap_err().to_string();
        assert!(said.contains("on purpose") && said.contains("on frame 7"), "{said}");
        assert!(stage.read("crowd.polloi") == whole, "the earlier cache is as it was");

        std::fs::remove_file(stage.path("crowd.polloi")).unwrap();
        // It would fail if it began again.
        let resuming = Meddler { fails_at: Some(1), ..Meddler::default() };
        run(&stage, resuming, true, &mut Job::new(Some(3), Silent).unwrap()).unwrap();
        assert!(stage.read("crowd.polloi") == whole);
        let last = *stage.tracks()[&119].keys().last().unwrap();
        stage.run(&format!("explain crowd.polloi --agent {last} --frame 119"));
    }
}

#[test]
fn a_run_whose_script_is_missing_or_saved_nothing_is_not_resumed() {
    let stage = stage("", ROOM, "");
    let failing = Meddler { fails_at: Some(55), forgets: true, ..Meddler::default() };
    run(&stage, failing, false, &mut job()).unwrap_err();
    let said = run(&stage, Meddler::default(), true, &mut job()).unwrap_err().to_string();
    assert!(said.contains("does not have the script's state"), "{said}");
    let said = stage.remarks("simulate shot.toml -o crowd.polloi --resume", 1);
    assert!(said.contains("changed by a program"), "{said}");
}
