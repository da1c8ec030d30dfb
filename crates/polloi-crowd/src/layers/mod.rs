//! Edit layers. Making an edit only chooses its agents and notes it in their plans. Their tracks are
//! changed as they are read, so that a crowd of any size can be edited.

mod acting;
mod adopting;
mod choosing;
mod dressing;
mod edits;
mod file;
mod footage;
mod group;
mod hits;
mod joints;
mod plan;
mod retiming;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use polloi_job::{Job, Result};
use polloi_nav::Surface;
use polloi_shot::Space;
use polloi_shot::settings::{GroundSettings, LayerSettings};

pub use self::file::Layer;
pub use self::footage::Course;
pub(crate) use self::plan::{Plan, Plans};
use crate::Crowd;

/// Reads the pieces of ground that a layer file names, in its space and from a shot's origin.
pub type GroundReader =
    fn(&Path, &[GroundSettings], Space, glam::DVec3, &mut Job) -> Result<Vec<Surface>>;

/// What an edit is made with.
pub(crate) struct Context<'a, 'b> {
    pub job: &'a mut Job<'b>,
    /// The layer's file.
    pub path: &'a Path,
    /// The layer's units and up axis.
    pub space: Space,
    pub read_ground: GroundReader,
    /// Finds a file that another names.
    pub beside: fn(&Path, &str) -> PathBuf,
    /// What the edit that was last made on this same crowd left here, to be quicker the next time.
    pub kept: Option<Arc<dyn Any + Send + Sync>>,
}

/// An edit that a crowd has had.
#[derive(Clone)]
pub(crate) struct Made {
    kind: &'static str,
    /// What it says.
    written: Arc<str>,
    layer: (PathBuf, Space),
    /// The crowd before it, where it is worth starting again from here. The first edit has it.
    below: Option<Crowd>,
    kept: Option<Arc<dyn Any + Send + Sync>>,
}

impl Crowd {
    /// The same cache with these layers, in place of any that it has. Edits that it has had already
    /// are not made again, and so do not warn again, up to near the first that differs.
    pub fn with_layers(
        &self,
        layers: &[Layer],
        read_ground: GroundReader,
        beside: fn(&Path, &str) -> PathBuf,
        job: &mut Job,
    ) -> Result<Self> {
        let (mut wanted, mut settings) = (Vec::new(), Vec::new());
        for layer in layers.iter().filter(|layer| !layer.is_muted()) {
            let (own, space) = LayerSettings::read(&layer.written, self.shot().space)?;
            for (kind, index, written) in layer.edits() {
                if !file::is_muted(written) {
                    let (written, layer) =
                        (file::gist(written).into(), (layer.path.clone(), space));
                    let made = Made { kind, written, layer, below: None, kept: None };
                    wanted.push((made, settings.len(), index));
                }
            }
            settings.push(own);
        }
        let pairs = self.history.iter().zip(&wanted);
        let same = pairs.take_while(|(old, (new, ..))| old.is_like(new)).count();
        let mut starts = self.history.iter().enumerate().take(same + 1).rev();
        let start = starts.find_map(|(at, old)| Some((at, old.below.as_ref()?)));
        let (start, crowd) = start.filter(|_| same < self.history.len()).unwrap_or((same, self));
        let mut crowd = Self { history: Arc::default(), ..crowd.clone() };
        let (mut history, total) = (self.history[..start].to_vec(), wanted.len());
        for (at, (mut made, layer, index)) in wanted.into_iter().enumerate().skip(start) {
            job.progress("editing", at, total)?;
            let follows_work = history.last().is_none_or(|last| last.kept.is_some());
            made.below = (at == same || follows_work).then(|| crowd.clone());
            let kept = self.history.get(at).filter(|_| at <= same).and_then(|old| old.kept.clone());
            let (path, space) = (&made.layer.0, made.layer.1);
            let mut context = Context { job, path, space, read_ground, beside, kept };
            crowd.apply(&settings[layer], made.kind, index, &mut context)?;
            made.kept = context.kept;
            history.push(made);
        }
        if start < total {
            job.progress("editing", total, total)?;
        }
        Ok(Self { history: history.into(), cameras: self.cameras.clone(), ..crowd })
    }

    /// A number that differs if the cache does, or any edit, or any file that an edit reads.
    pub fn digest(&self) -> u64 {
        let mut caches = vec![&self.cache];
        for plan in (0..self.shot().agents.len()).filter_map(|agent| self.plans.of(agent)) {
            plan.add_caches(&mut caches);
        }
        let mut text = format!("{:?}", Vec::from_iter(caches.iter().map(|own| own.digest())));
        for Made { kind, written, layer, .. } in self.history.iter() {
            text += &format!("{kind}{:?}{written}", layer.1);
        }
        if !Arc::ptr_eq(&self.ground, &self.first_ground) {
            text += &format!("{:?}", self.shot().ground);
        }
        polloi_shot::Random::key(0, &text)
    }

    fn apply(
        &mut self,
        layer: &LayerSettings,
        kind: &str,
        index: usize,
        context: &mut Context,
    ) -> Result<()> {
        match kind {
            "merge" => self.merge(&layer.merge[index], context),
            "stitch" => self.stitch(&layer.stitch[index..], context),
            "duplicate" => self.duplicate(&layer.duplicate[index], context.job),
            "retime" => self.retime(&layer.retime[index], context.job),
            "action" => self.swap_action(&layer.action[index], context.job),
            "scale" => self.scale(&layer.scale[index], context.job),
            "turn" => self.turn(&layer.turn[index], context.job),
            "move" => self.displace(&layer.r#move[index], context.job),
            "settle" => self.settle(&layer.settle[index], context),
            "drag" => self.drag(&layer.drag[index], context),
            "look_at" => self.look_at(&layer.look_at[index], context.job),
            "joint" => self.offset_joint(&layer.joint[index], context.job),
            "looks" => self.dress(&layer.looks[index], context.job),
            "hide" => self.hide_chosen(&layer.hide[index], context.job),
            _ => unreachable!("each of `EDIT_KINDS` is made here"),
        }
    }
}

impl Made {
    fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.layer, &self.written) == (other.kind, &other.layer, &other.written)
    }
}
