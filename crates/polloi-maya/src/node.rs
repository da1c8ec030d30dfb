//! One of Polloi's nodes in a scene, and names and paths in general.

use glam::DMat4;
use polloi_job::{Error, Place, Result};

use crate::attribute::Kind;
use crate::nodes::NodeType;
use crate::scene::Scene;

/// The shape of one of Polloi's nodes. Attributes go by their long names.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub scene: &'a dyn Scene,
    pub kind: &'static NodeType,
    pub path: String,
}

impl<'a> Node<'a> {
    /// Every node of a type, in order of path.
    pub fn all(scene: &'a dyn Scene, kind: &'static NodeType) -> Result<Vec<Self>> {
        let mut paths = scene.nodes(kind.name)?;
        paths.sort();
        Ok(paths.into_iter().map(|path| Self { scene, kind, path }).collect())
    }

    /// The node of a type that is at a path, or is the shape of the transform there.
    pub fn at(scene: &'a dyn Scene, kind: &'static NodeType, path: &str) -> Result<Option<Self>> {
        Ok(shape(scene, path, kind.name)?.map(|path| Self { scene, kind, path }))
    }

    /// The node that a person means by a name.
    pub fn named(scene: &'a dyn Scene, kind: &'static NodeType, name: &str) -> Result<Self> {
        let path = unique(scene, name)?;
        Self::at(scene, kind, &path)?
            .ok_or_else(|| Place::named(&path).error(format!("this is not a {}", kind.name)))
    }

    pub fn transform(&self) -> &str {
        parent(&self.path)
    }

    pub fn place(&self) -> Place {
        Place::named(&self.path)
    }

    pub fn place_of(&self, attribute: &str) -> Place {
        Place::named(&format!("{}.{attribute}", self.path))
    }

    /// An attribute's numbers on the current frame.
    pub fn numbers(&self, attribute: &str) -> Result<Vec<f64>> {
        self.scene.numbers(&self.path, self.kind.attribute(attribute), &[])
    }

    pub fn number(&self, attribute: &str) -> Result<f64> {
        Ok(self.numbers(attribute)?[0])
    }

    pub fn flag(&self, attribute: &str) -> Result<bool> {
        Ok(self.number(attribute)? != 0.0)
    }

    pub fn text(&self, attribute: &str) -> Result<String> {
        self.scene.text(&self.path, self.kind.attribute(attribute))
    }

    /// The word of an enum's number.
    pub fn word(&self, attribute: &str, number: f64) -> Result<&'static str> {
        let Kind::Choice(words) = self.kind.attribute(attribute).kind else {
            unreachable!("`{attribute}` is an enum");
        };
        let found = words.iter().find(|word| f64::from(word.1) == number);
        found.map(|word| word.0).ok_or_else(|| {
            let error = self.place_of(attribute).error(format!("{number} is none of its choices"));
            error.help("choose one, or use the newer Polloi that saved the scene")
        })
    }

    /// The word that an enum has on the current frame.
    pub fn choice(&self, attribute: &str) -> Result<&'static str> {
        self.word(attribute, self.number(attribute)?)
    }

    /// What is connected into an attribute.
    pub fn sources(&self, attribute: &str) -> Result<Vec<String>> {
        let sources = self.scene.sources(&self.path, self.kind.attribute(attribute))?;
        Ok(sources.into_iter().map(|source| source.node).collect())
    }

    pub fn source(&self, attribute: &str) -> Result<Option<String>> {
        Ok(self.sources(attribute)?.pop())
    }

    /// The nodes that are connected into an attribute, which must be of one type.
    pub fn linked(&self, attribute: &str, kind: &'static NodeType) -> Result<Vec<Self>> {
        let node = |path: String| {
            Self::at(self.scene, kind, &path)?.ok_or_else(|| {
                let message = format!("`{path}` is connected here, and is not a {}", kind.name);
                self.place_of(attribute).error(message).help("break the connection")
            })
        };
        self.sources(attribute)?.into_iter().map(node).collect()
    }
}

/// The node at a path if it is of this type, or else its first child that is.
pub(crate) fn shape(scene: &dyn Scene, path: &str, kind: &str) -> Result<Option<String>> {
    if scene.kind(path)? == kind {
        return Ok(Some(path.into()));
    }
    for child in if path.starts_with('|') { scene.children(path)? } else { Vec::new() } {
        if scene.kind(&child)? == kind {
            return Ok(Some(child));
        }
    }
    Ok(None)
}

/// The one node that a person means by a name.
pub(crate) fn unique(scene: &dyn Scene, name: &str) -> Result<String> {
    match &scene.find(name)?[..] {
        [] => Err(Error::new(format!("there is no node named `{name}`"))),
        [path] => Ok(path.clone()),
        paths => Err(Error::new(format!("more than one node is named `{name}`"))
            .help(format!("give its path, such as `{}`", paths[0]))),
    }
}

/// A DAG node's world matrix on a frame, or on the current one.
pub(crate) fn world_matrix(scene: &dyn Scene, path: &str, frame: Option<f64>) -> Result<DMat4> {
    Ok(scene.world_matrices(path, frame.as_slice())?[0])
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('|').map_or("", |(parent, _)| parent)
}

/// A DAG node, and then each one above it.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(parent(path))).take_while(|path| !path.is_empty())
}

/// A node's own name, with no namespace.
pub(crate) fn bare(path: &str) -> &str {
    path.rsplit(['|', ':']).next().unwrap_or(path)
}

pub(crate) fn leaf(path: &str) -> &str {
    path.rsplit('|').next().unwrap_or(path)
}
