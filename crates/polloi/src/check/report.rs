//! What a check found, for people and for programs.

use std::fmt;
use std::ops::RangeInclusive;

use polloi_check::{Check, Findings};
use polloi_job::Result;
use serde_json::{Map, Value, json};

use super::{FaultKind, Tally};
use crate::Crowd;

/// How many faults the summary spells out.
const SPELLED_OUT: usize = 10;

/// One thing that is wrong with one agent, or one pair, over a run of frames.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The agent's number.
    pub agent: usize,
    /// Its placement and its index there, such as `north/12`.
    pub identity: String,
    /// The number and the identity of the other of a pair.
    pub other: Option<(usize, String)>,
    /// All of its frames.
    pub frames: RangeInclusive<i32>,
    /// Its worst frame, which the fields below are of.
    pub frame: i32,
    /// In [`FaultKind::unit`].
    pub measured: f32,
    /// Likewise, with any allowance.
    pub limit: f32,
    /// Its size on screen, which is 0 if no camera sees it.
    pub pixels: f32,
    /// The name of the camera in which it is largest, if any sees it.
    pub camera: Option<String>,
    /// The joint at which it was measured.
    pub joint: Option<String>,
    /// Where it is, in the shot's units and axes.
    pub position: [f64; 3],
    /// What the agent is doing, as [`Crowd::state`] gives it.
    pub state: String,
    /// All that in a sentence.
    pub message: String,
}

/// A crowd's faults. It prints as a summary for people, and [`Report::to_json`] is for programs.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) check: Check,
    pub(super) findings: Findings,
    agents: usize,
    faults: Vec<Fault>,
}

impl Report {
    pub(super) fn new(crowd: &Crowd, check: Check, findings: Findings) -> Result<Self> {
        let shot = crowd.0.shot();
        let fault = |own: &polloi_check::Fault| {
            let identity = shot.identity(own.agent);
            Ok(Fault {
                kind: own.kind,
                agent: own.agent,
                other: own.other.map(|other| (other, shot.identity(other))),
                frames: own.frames[0]..=own.frames[1],
                frame: own.frame,
                measured: own.measured,
                limit: own.limit,
                pixels: own.pixels,
                camera: (own.pixels > 0.0).then(|| check.cameras[own.camera].name.clone()),
                joint: own.joint_name(shot).map(String::from),
                position: shot.space.point_out(own.at + shot.origin).into(),
                state: crowd.state(own.agent, own.frame)?.unwrap_or_default().into(),
                message: format!("{identity} {}", own.describe(shot)),
                identity,
            })
        };
        let faults = findings.faults.iter().map(fault).collect::<Result<_>>()?;
        Ok(Self { check, findings, agents: crowd.agent_count(), faults })
    }

    /// Whether no fault is larger on screen than the limit, which is a pixel unless it was set.
    pub fn passes(&self) -> bool {
        self.total().failing == 0
    }

    /// The largest faults on screen, largest first.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// How many there are of a kind, with any that [`Self::faults`] leaves out.
    pub fn tally(&self, kind: FaultKind) -> Tally {
        self.findings.tallies[kind as usize]
    }

    /// The same of all kinds together.
    pub fn total(&self) -> Tally {
        self.findings.total()
    }

    /// The report as a JSON object.
    pub fn to_json(&self) -> String {
        let tally = |own: Tally| json!({ "found": own.found, "failing": own.failing });
        let kinds =
            FaultKind::ALL.iter().map(|&kind| (kind.name().to_owned(), tally(self.tally(kind))));
        let limits = self.check.limits.all().map(|(name, value)| (name.to_owned(), json!(value)));
        let report = json!({
            "passes": self.passes(),
            "agents": self.agents,
            "frames": [self.check.frames.start(), self.check.frames.end()],
            "limits": Map::from_iter(limits),
            "found": self.total().found,
            "failing": self.total().failing,
            "kinds": Map::from_iter(kinds),
            "faults": Vec::from_iter(self.faults.iter().map(Fault::to_json)),
        });
        format!("{report:#}")
    }
}

impl Fault {
    fn to_json(&self) -> Value {
        // The shortest digits of a single float, and not those of its double.
        let short = |number: f32| number.to_string().parse::<f64>().ok();
        json!({
            "kind": self.kind.name(),
            "agent": self.agent,
            "identity": self.identity,
            "other": self.other.as_ref().map(|other| other.0),
            "other_identity": self.other.as_ref().map(|other| &other.1),
            "frames": [self.frames.start(), self.frames.end()],
            "frame": self.frame,
            "measured": short(self.measured),
            "limit": short(self.limit),
            "unit": self.kind.unit(),
            "pixels": short(self.pixels),
            "camera": self.camera,
            "joint": self.joint,
            "position": self.position.map(|own| (own * 1e4).round() / 1e4),
            "state": self.state,
            "message": self.message,
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.findings.verdict(&self.check))?;
        if self.total().found > 0 {
            writeln!(out, "\n  kind       found  failing")?;
        }
        for kind in FaultKind::ALL.iter().copied().filter(|&kind| self.tally(kind).found > 0) {
            let Tally { found, failing, .. } = self.tally(kind);
            writeln!(out, "  {:<7} {found:>8} {failing:>8}", kind.name())?;
        }
        if !self.faults.is_empty() {
            writeln!(out, "\n  pixels   agent  worst  frames")?;
        }
        for fault in self.faults.iter().take(SPELLED_OUT) {
            let Fault { pixels, agent, frame, message, .. } = fault;
            let frames = format!("{}-{}", fault.frames.start(), fault.frames.end());
            writeln!(out, "{pixels:>8.1} {agent:>7} {frame:>6}  {frames:<10} {message}")?;
        }
        Ok(())
    }
}
