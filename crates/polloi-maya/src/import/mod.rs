//! A shot file as nodes.

mod behaviour;
mod dynamics;
mod keys;
mod moving;
mod navigation;
mod placement;

use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, Vec3};
use polloi_io::paths::find;
use polloi_io::shot::Files;
use polloi_job::{Job, Place, Result};
use polloi_shot::settings::{AgentTypeSettings, GroundSettings, ShotSettings};
use polloi_shot::{Shot, Space, Timing, Units, Up};

use crate::CENTIMETRES;
use crate::edit::{Edit, Triangles, Under, Value};
use crate::making::{Made, shape_name};
use crate::node::leaf;
use crate::nodes::{AGENT_TYPE, GROUND, NodeType, PLACEMENT, SOLVER};
use crate::script::Script;
use behaviour::thinking;

/// A shot file that has been read and checked.
pub(crate) struct Import {
    file: PathBuf,
    settings: ShotSettings,
    shot: Shot,
    /// Whether the scene is saved beside the shot file, and so can name files as that does.
    is_beside: bool,
}

/// A shot file as a Maya ASCII scene, to be saved in the same folder.
pub fn scene_of(shot: &Path, job: &mut Job) -> Result<String> {
    let import = Import { is_beside: true, ..Import::read(shot, job)? };
    let Timing { fps, first, last, .. } = import.timing();
    let (mut script, warning) = Script::scene(fps, [first, last], true);
    warning.inspect(|warning| job.warn(warning));
    import.create(&mut script, None, job)?;
    Ok(script.finish())
}

impl Import {
    pub fn read(file: &Path, job: &mut Job) -> Result<Self> {
        let settings = ShotSettings::read(&polloi_io::settings::read(file)?)?;
        let shot = polloi_shot::resolve(&settings, &mut Files::beside(file, job))?;
        Ok(Self { file: file.into(), settings, shot, is_beside: false })
    }

    pub fn timing(&self) -> Timing {
        self.shot.timing
    }

    /// Makes the nodes, in a scene whose up axis is `up` or else the shot's. Returns the solver.
    pub fn create(&self, edit: &mut dyn Edit, up: Option<Up>, job: &mut Job) -> Result<Made> {
        let (settings, up) = (&self.settings, up.unwrap_or(self.settings.up));
        if settings.seed > i32::MAX as u64 {
            let error = settings.source.of("seed").error("this `seed` is too large for Maya");
            return Err(error.help(format!("use one up to {}", i32::MAX)));
        }
        let solver = Made::new(edit, &SOLVER, None, Under::World)?;
        solver.set(edit, "frames", &settings.frames.map(f64::from))?;
        solver.set(edit, "seed", &[settings.seed as f64])?;
        solver.set(edit, "step", &[settings.step])?;
        solver.set(edit, "preroll", &[settings.preroll])?;
        solver.choose_as(edit, "units", &settings.units)?;
        solver.choose_as(edit, "up", &up)?;
        if let Some(cast) = &settings.cast {
            solver.set_text(edit, "cast", &self.path(cast))?;
        }
        if let Some(replay) = &settings.replay {
            solver.set_text(edit, "replay", &self.path(replay))?;
            solver.set_text(edit, "resimulate", &settings.resimulate.join(", "))?;
        }
        if settings.percentage < 100.0 {
            solver.set(edit, "percentage", &[settings.percentage])?;
        }
        let script = settings.script.as_ref().filter(|_| self.shot.has_python());
        for (attribute, text) in [
            ("script", &script.map(|file| self.path(file))),
            ("onStart", &settings.on_start),
            ("onStep", &settings.on_step),
            ("onEnd", &settings.on_end),
        ] {
            text.iter().try_for_each(|text| solver.set_text(edit, attribute, text))?;
        }

        let space = Space { units: Units::Centimetres, up };
        let mut maker = Maker { import: self, edit, solver, space };
        maker.limits()?;
        for (index, ground) in settings.ground.iter().enumerate() {
            maker.ground(index, ground)?;
        }
        settings.region.iter().enumerate().try_for_each(|(at, own)| maker.region(at, own))?;
        maker.cast(job)?;
        settings.shape.iter().enumerate().try_for_each(|(at, own)| maker.shape(at, own))?;
        settings.bound.iter().enumerate().try_for_each(|(at, own)| maker.bound(at, own))?;
        settings.road.iter().enumerate().try_for_each(|(at, own)| maker.road(at, own))?;
        settings.path.iter().enumerate().try_for_each(|(at, own)| maker.path(at, own, job))?;
        settings.field.iter().enumerate().try_for_each(|(at, own)| maker.field(at, own))?;
        settings.force.iter().enumerate().try_for_each(|(at, own)| maker.force(at, own))?;
        settings.attribute.iter().try_for_each(|own| maker.attribute(own))?;
        if settings.camera.is_some() {
            let camera = crate::bake::shot_camera(maker.edit, &self.shot, up)?;
            maker.solver.link(maker.edit, "camera", &camera)?;
        }
        Ok(maker.solver)
    }

    /// What the scene is to call a file that the shot names.
    fn path(&self, name: &str) -> String {
        let path = find(&self.file, name);
        let path = std::path::absolute(&path).unwrap_or(path);
        if self.is_beside { name.into() } else { path.to_string_lossy().into() }
    }
}

struct Maker<'a> {
    import: &'a Import,
    edit: &'a mut dyn Edit,
    solver: Made,
    /// The scene's.
    space: Space,
}

impl Maker<'_> {
    fn limits(&mut self) -> Result<()> {
        let ShotSettings { max_slope, step_height, headroom, .. } = self.import.settings;
        self.solver.set(self.edit, "maxSlope", &[max_slope])?;
        self.solver.set(self.edit, "stepHeight", &[step_height * CENTIMETRES])?;
        self.solver.set(self.edit, "headroom", &[headroom * CENTIMETRES])
    }

    /// The agent types, spots, placements, emitters and overrides, which are connected to each other.
    fn cast(&mut self, job: &mut Job) -> Result<()> {
        let Import { settings, shot, .. } = self.import;
        let types = settings.agent_type.iter().map(|own| self.agent_type(own));
        let types = types.collect::<Result<Vec<_>>>()?;
        let spots = settings.spot.iter().enumerate().map(|(index, own)| self.spot(index, own));
        let (spots, mut nodes) = (spots.collect::<Result<Vec<_>>>()?, Vec::new());
        for (index, placement) in shot.placements.iter().enumerate() {
            let name = &placement.name;
            let made = match index.checked_sub(settings.placement.len()) {
                None => self.placement(&PLACEMENT, &settings.placement[index], name, job)?,
                Some(index) => self.emitter(&settings.emitter[index], name, job)?,
            };
            made.link(self.edit, "agentType", &types[placement.agent_type])?;
            nodes.push(made);
        }
        for (index, own) in settings.r#override.iter().enumerate() {
            nodes.push(self.agent_override(index, own)?);
        }
        let links = settings.placement.iter().map(|own| (&own.goal, &own.master));
        let links = links.chain(settings.emitter.iter().map(|own| (&own.goal, &own.master)));
        let links = links.chain(settings.r#override.iter().map(|own| (&own.goal, &own.master)));
        for (made, (goal, master)) in nodes.iter().zip(links) {
            if let Some(at) =
                settings.spot.iter().position(|spot| Some(&spot.name) == goal.as_ref())
            {
                made.link(self.edit, "goal", &spots[at])?;
            } else if let Some(tag) = goal.as_ref().filter(|tag| !tag.is_empty()) {
                made.set_text(self.edit, "goalTag", tag)?;
            }
            if let Some(master) = master {
                self.master(made, master, &nodes)?;
            }
        }
        Ok(())
    }

    fn member(&mut self, kind: &'static NodeType, name: &str, under: Under) -> Result<Made> {
        let made = Made::new(self.edit, kind, Some(&name.replace(':', "_")), under)?;
        // Rules and identities go by the name, which Maya may not have allowed.
        if kind.has("name") && leaf(&made.transform) != name {
            made.set_text(self.edit, "name", name)?;
        }
        self.solver.link(self.edit, kind.word, &made.shape).map(|()| made)
    }

    /// Moves a transform to a point in metres with Y up.
    fn put(&mut self, transform: &str, at: DVec3) -> Result<()> {
        self.edit.set(transform, "t", Value::Lengths(&self.space.point_out(at).to_array()))
    }

    fn lengths(&mut self, made: &Made, attribute: &str, metres: &[f64]) -> Result<()> {
        let centimetres: Vec<f64> = metres.iter().map(|length| length * CENTIMETRES).collect();
        made.set(self.edit, attribute, &centimetres)
    }

    /// A mesh under a new transform at `origin`, from points in metres from there.
    fn mesh(
        &mut self,
        name: &str,
        origin: DVec3,
        points: &[Vec3],
        triangles: &[[u32; 3]],
    ) -> Result<String> {
        let transform = self.edit.create("transform", name, Under::World)?;
        self.put(&transform, origin)?;
        let points: Vec<Vec3> =
            points.iter().map(|point| self.space.point_out(point.as_dvec3()).as_vec3()).collect();
        let mesh = Triangles { points: &points, triangles, smooth: false, uvs: None };
        let shape = self.edit.mesh(&shape_name(&transform), &transform, mesh)?;
        self.edit.append((&shape, "iog[0]"), ("initialShadingGroup", "dsm")).map(|()| shape)
    }

    fn ground(&mut self, index: usize, own: &GroundSettings) -> Result<()> {
        let made = self.member(&GROUND, &format!("ground{}", index + 1), Under::World)?;
        if let (Some(file), Some(size), Some(relief)) = (&own.height_map, own.size, own.relief) {
            self.put(&made.transform, level(own.center, own.height))?;
            made.set_text(self.edit, "heightMap", &self.import.path(file))?;
            self.lengths(&made, "size", &size)?;
            return self.lengths(&made, "relief", &[relief]);
        }
        let (shot, name) = (&self.import.shot, format!("groundMesh{}", index + 1));
        let mesh = shot.ground[index].to_mesh();
        let mesh = self.mesh(&name, shot.origin, &mesh.points, &mesh.triangles)?;
        made.link(self.edit, "mesh", &mesh)
    }

    fn agent_type(&mut self, own: &AgentTypeSettings) -> Result<String> {
        let made = self.member(&AGENT_TYPE, &own.name, Under::World)?;
        self.lengths(&made, "radius", &[own.radius.0, own.radius.1])?;
        self.lengths(&made, "speed", &[own.speed.0, own.speed.1])?;
        made.set(self.edit, "size", &[own.size.0, own.size.1])?;
        made.choose_as(self.edit, "movement", &own.movement)?;
        self.preferences(&made, own)?;
        self.falling(&made, own)?;
        for (attribute, value) in [
            ("reciprocal", own.reciprocal.into()),
            ("streams", own.streams),
            ("separation", own.separation),
            ("alignment", own.alignment),
            ("cohesion", own.cohesion),
            ("banking", own.banking),
            ("collides", own.collides.into()),
            ("aggression", own.aggression),
            ("priority", own.priority),
            ("authority", own.authority),
            ("protection", own.protection),
            ("rank", own.rank.into()),
        ] {
            if own.source.has(attribute) {
                made.set(self.edit, attribute, &[value])?;
            }
        }
        if own.movement == polloi_shot::settings::Movement::Flock {
            self.lengths(&made, "flockRange", &[own.flock_range])?;
            self.lengths(&made, "fleeRange", &[own.flee_range])?;
            made.set(self.edit, "turnRate", &[own.turn_rate])?;
        }
        for (attribute, name) in
            [("inside", &own.inside), ("flees", &own.flees), ("chases", &own.chases)]
        {
            name.iter().try_for_each(|name| made.set_text(self.edit, attribute, name))?;
        }
        if let Some(spots) = &own.priority_at {
            made.set_text(self.edit, "priorityAt", spots)?;
        }
        if !own.avoid {
            made.set(self.edit, "avoid", &[0.0])?;
        }
        thinking!(self, &made, own)?;
        Ok(made.shape)
    }

    /// Refuses what is written in the shot's axes, if those are not the scene's.
    fn same_axes(&self, what: &str, place: &Place) -> Result<()> {
        if self.space.up == self.import.settings.up {
            return Ok(());
        }
        let error = place.error(format!("{what} is written for another up axis than Maya's"));
        Err(error.help("change Maya's up axis to the shot's"))
    }
}

fn level(point: DVec2, height: f64) -> DVec3 {
    DVec3::new(point.x, height, point.y)
}
