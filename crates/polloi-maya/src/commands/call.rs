//! One call of a command: its flags, and the nodes that they and the selection mean.

use std::path::PathBuf;

use polloi_job::{Error, Job, Result};

use super::{Arguments, Given};
use crate::edit::Edit;
use crate::node::{Node, unique};
use crate::nodes::{self, CACHE};
use crate::scene::Scene;
use crate::shot::scene_file;
use crate::solver;
use crate::views::Views;

/// All that a command works with.
pub(crate) struct Call<'a, 'b> {
    pub arguments: &'a Arguments,
    pub scene: &'a dyn Scene,
    pub edit: &'a mut dyn Edit,
    pub job: &'a mut Job<'b>,
    pub views: &'a Views,
}

impl<'a> Call<'a, '_> {
    fn given(&self, flag: &str) -> Option<&'a [Given]> {
        self.arguments.flags.iter().find(|own| own.0 == flag).map(|own| &own.1[..])
    }

    pub fn has(&self, flag: &str) -> bool {
        self.given(flag).is_some()
    }

    pub fn text(&self, flag: &str) -> Option<&'a str> {
        if let [.., Given::Text(text)] = self.given(flag)? { Some(text) } else { None }
    }

    pub fn numbers<const COUNT: usize>(&self, flag: &str) -> Option<[f64; COUNT]> {
        let number = |given: &Given| if let Given::Number(own) = given { Some(*own) } else { None };
        self.given(flag)?.iter().filter_map(number).collect::<Vec<_>>().try_into().ok()
    }

    /// A flag's whole number, which must be at least `least`.
    pub fn count(&self, flag: &str, least: usize) -> Result<Option<usize>> {
        match self.numbers(flag) {
            Some([number]) if number < least as f64 => {
                Err(Error::new(format!("`{flag}` is {number}"))
                    .help(format!("use {least} or more")))
            }
            given => Ok(given.map(|[number]| number as usize)),
        }
    }

    /// The file of the flag `file`. A relative one is beside the scene.
    pub fn file(&self) -> Result<Option<PathBuf>> {
        let scene = scene_file(&self.scene.setup()?);
        let file = self.text("file").filter(|file| !file.is_empty());
        Ok(file.map(|file| scene.parent().unwrap_or(&scene).join(file)))
    }

    pub fn needed_file(&self) -> Result<PathBuf> {
        self.file()?.ok_or_else(|| Error::new("no file is named").help("give the flag `file`"))
    }

    /// The nodes that were given, or else the selection.
    pub fn objects(&self) -> Result<Vec<String>> {
        if self.arguments.objects.is_empty() && !self.has("alone") {
            return self.scene.selection();
        }
        self.arguments.objects.iter().map(|name| unique(self.scene, name)).collect()
    }

    /// Those of [`Self::objects`] that are Polloi's, and then the others.
    pub fn sorted_objects(&self) -> Result<(Vec<Node<'a>>, Vec<String>)> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for path in self.objects()? {
            let mut kinds = nodes::all().into_iter();
            let found = kinds.find_map(|kind| Node::at(self.scene, kind, &path).transpose());
            match found.transpose()? {
                Some(node) => own.push(node),
                None => others.push(path),
            }
        }
        Ok((own, others))
    }

    /// The solver that is named, or that the objects belong to.
    fn chosen_solver(&self) -> Result<Option<Node<'a>>> {
        if let Some(name) = self.text("solver") {
            return Node::named(self.scene, &nodes::SOLVER, name).map(Some);
        }
        let own = self.sorted_objects()?.0;
        let solvers = own.iter().filter(|node| node.kind.id == nodes::SOLVER.id);
        solvers.chain(&own).find_map(|node| solver::of(node).transpose()).transpose()
    }

    pub fn solver(&self) -> Result<Node<'a>> {
        self.chosen_solver()?.map_or_else(|| solver::only(self.scene), Ok)
    }

    /// The cache that is named or selected, or the solver's, or the only one.
    pub fn cache(&self) -> Result<Node<'a>> {
        if let Some(name) = self.text("cache") {
            return Node::named(self.scene, &CACHE, name);
        }
        for node in self.sorted_objects()?.0.into_iter().filter(|_| !self.has("solver")) {
            if node.kind.id == CACHE.id {
                return Ok(node);
            }
            if let Some(cache) = crate::layers::cache_of(&node)? {
                return Ok(cache);
            }
        }
        let mut caches = match self.chosen_solver()? {
            Some(solver) => solver.linked("cache", &CACHE)?,
            None => Node::all(self.scene, &CACHE)?,
        };
        match caches.len() {
            0 => Err(Error::new("there is no cache yet").help("simulate first")),
            1 => Ok(caches.remove(0)),
            count => Err(Error::new(format!("the scene has {count} caches"))
                .help("select one, or name it with `cache`")),
        }
    }
}
