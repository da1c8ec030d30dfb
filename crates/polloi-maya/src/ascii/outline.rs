//! What a file holds, for describing it to people.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use polloi_job::Result;

use super::SavedScene;
use super::graph::{Id, MOST_PATH_STEPS};
use super::schema::is_joint;
use super::transform::Placer;

/// One instance of a joint.
#[derive(Clone, Debug)]
pub struct Joint {
    /// The shortest end of its path that means nothing else.
    pub name: String,
    /// That of the nearest joint above it.
    pub parent: Option<String>,
    /// In the world, in centimetres.
    pub position: Result<DVec3>,
}

impl SavedScene {
    /// The symbol of its linear unit, such as `cm`.
    pub fn linear_unit(&self) -> &'static str {
        self.graph.units.symbol
    }

    /// How many nodes of each type the file creates.
    pub fn counts(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for node in self.graph.nodes.iter().filter(|node| node.is_created) {
            *counts.entry(node.kind.as_str()).or_default() += 1;
        }
        counts
    }

    /// Each reference's file and namespace, and whether it is loaded.
    pub fn references(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        self.graph.references.iter().map(|own| (&*own.file, &*own.namespace, own.loaded))
    }

    /// Whether it has stored samples that still go with it.
    pub fn has_samples(&self) -> bool {
        self.samples.is_some() && !self.graph.stale
    }

    /// The file's own joints on a frame.
    pub fn joints(&self, frame: f64) -> Result<Vec<Joint>> {
        let (graph, frames) = (&self.graph, [frame]);
        let is_joint = |&node: &Id| is_joint(&graph.nodes[node].kind);
        let (mut paths, mut steps) = (Vec::new(), 0);
        for node in (0..graph.nodes.len()).filter(is_joint) {
            let own = graph.instances(node)?;
            steps += own.iter().map(Vec::len).sum::<usize>();
            if steps > MOST_PATH_STEPS {
                let limit = format!("the limit of {MOST_PATH_STEPS} steps");
                let error = graph.place.error(format!("the paths of the joints pass {limit}"));
                return Err(error.help("save fewer joints in one scene"));
            }
            paths.extend(own);
        }
        let names = self.shortest_names(&paths)?;
        let mut placer = Placer::new(graph, &frames);
        let joint = |path: &Vec<Id>| Joint {
            name: names[&path[..]].clone(),
            parent: (path[..path.len() - 1].iter().rposition(is_joint))
                .map(|at| names[&path[..=at]].clone()),
            position: (self.placed(&graph.full_name(path), &frames, &mut placer))
                .map(|world| world[0].w_axis.truncate()),
        };
        Ok(paths.iter().map(joint).collect())
    }

    fn shortest_names<'a>(&self, paths: &'a [Vec<Id>]) -> Result<HashMap<&'a [Id], String>> {
        let graph = &self.graph;
        let mut namesakes: HashMap<&str, Vec<Vec<&str>>> = HashMap::new();
        let upwards = |path: &[Id]| {
            path.iter().rev().map(|&node| &*graph.nodes[node].name).collect::<Vec<_>>()
        };
        let mut names = HashMap::new();
        for path in paths {
            let own = upwards(path);
            if !namesakes.contains_key(own[0]) {
                let mut all: Vec<_> =
                    graph.paths(own[0])?.iter().map(|path| upwards(path)).collect();
                all.sort();
                namesakes.insert(own[0], all);
            }
            // In that order, the paths that end most like it are next to it.
            let all = &namesakes[own[0]];
            let at = all.partition_point(|other| *other < own);
            let beside = all[..at].last().into_iter().chain(all.get(at + 1));
            let shared = beside
                .map(|other| other.iter().zip(&own).take_while(|(a, b)| a == b).count())
                .max();
            let name = match path.len().checked_sub(shared.unwrap_or(0) + 1) {
                Some(start) => graph.full_name(&path[start..])[1..].into(),
                None => graph.full_name(path),
            };
            names.insert(&path[..], name);
        }
        Ok(names)
    }
}
