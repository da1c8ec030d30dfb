//! What only Maya can evaluate, kept in comments at the end of a scene.

mod answer;
mod comments;
mod record;
mod seal;

use std::collections::BTreeMap;
use std::path::Path;

use polloi_job::{Error, Result};

use self::answer::Answer;
pub(super) use self::answer::Storable;
pub(super) use self::comments::OPENING;
pub use self::record::store_samples;
use super::graph::Graph;

/// A method of `Scene`, the node or name that it is given, and the attribute's short name if any.
pub(super) type Question<'a> = [&'a str; 3];

/// Frames this near are the same, though computed from a rate that was rounded another way.
const SAME_FRAME: f64 = 1e-6;

/// The answers to one question.
#[derive(Default)]
struct Answers {
    /// On the current frame, or whatever the frame.
    now: Option<Answer>,
    /// In order of frame.
    frames: Vec<(f64, Answer)>,
}

/// All that a file stores.
#[derive(Default)]
pub(super) struct Samples {
    /// Of the file's statements.
    hash: u64,
    /// Each loaded reference, with the hash of its file if that was found.
    references: Vec<(String, Option<u64>)>,
    answers: BTreeMap<[String; 3], Answers>,
}

impl Answers {
    fn at(&self, frame: Option<f64>) -> Option<&Answer> {
        let Some(frame) = frame else { return self.now.as_ref() };
        let next = self.frames.partition_point(|own| own.0 < frame - SAME_FRAME);
        self.frames.get(next).filter(|own| own.0 <= frame + SAME_FRAME).map(|own| &own.1)
    }
}

impl Samples {
    /// Reads a graph's samples, and marks it if they are stale. Adds what is doubtful to `warnings`.
    pub fn read(graph: &mut Graph, path: &Path, warnings: &mut Vec<Error>) -> Option<Self> {
        let start = graph.samples?;
        let samples = comments::parse(&graph.text[start..]);
        let fault = match &samples {
            Ok(samples) => seal::check(samples, graph, path, warnings).err(),
            Err(fault) => Some(fault.clone()),
        };
        if let Some(fault) = fault {
            graph.stale = true;
            let message =
                format!("the samples stored in the scene are stale, and are not used: {fault}");
            warnings.push(graph.line(start).error(message).help(super::graph::SAVE_OR_EXPORT));
        }
        samples.ok()
    }

    /// Whether anything was asked about a node.
    pub fn mention(&self, node: &str) -> bool {
        self.answers.keys().any(|question| question[1] == node)
    }

    /// The answer on each of `frames`, or on the current one, if the question is one that the file
    /// could not answer when it was saved.
    pub fn recall<T: Storable>(
        &self,
        graph: &Graph,
        question: Question,
        frames: &[f64],
    ) -> Option<Result<Vec<T>>> {
        let answers = self.answers.get(&question.map(String::from))?;
        let recall = |frame: Option<f64>| {
            answers.at(frame).filter(|_| !graph.stale).and_then(T::restore).ok_or_else(|| {
                let subject = match question {
                    ["nodes", kind, _] => format!("the list of {kind} nodes"),
                    [_, node, ""] => format!("`{node}`"),
                    [_, node, attribute] => format!("`{node}.{attribute}`"),
                };
                let frame =
                    frame.map_or("the current frame".into(), |frame| format!("frame {frame}"));
                let when = if graph.stale { String::new() } else { format!(" on {frame}") };
                graph.needs_maya(format!("{subject} is not in the file{when}"))
            })
        };
        Some(each_frame(frames).map(recall).collect())
    }
}

/// These frames, or the current one if there are none.
fn each_frame(frames: &[f64]) -> impl Iterator<Item = Option<f64>> {
    frames.iter().copied().map(Some).chain(frames.is_empty().then_some(None))
}
