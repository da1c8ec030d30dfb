//! A crowd as a USD text layer, with a UsdSkel root for each agent.
//!
//! The text is written directly, a batch of agents at a time, so memory does not grow with the crowd.

mod agent;
mod character;
mod layer;
mod materials;
mod set;

use std::path::Path;

use polloi_crowd::{Bake, Baker, Crowd, Take, Worn};
use polloi_job::{Job, Output, Result};
use polloi_motion::keys::Reach;
use polloi_shot::{Shot, Up};

use layer::{Layer, emit};
use materials::Materials;
use polloi_io::textures::Textures;
use polloi_io::writing::shape_names;

const TASK: &str = "baking USD";

/// What the agents of a layer share.
struct Plan<'a> {
    shot: &'a Shot,
    worn: Worn,
    materials: Materials,
    /// For each character.
    reaches: Vec<Reach>,
}

/// Bakes a crowd to a `.usda` file.
pub fn export(crowd: &Crowd, bake: &Bake, path: &Path, job: &mut Job) -> Result<()> {
    let (shot, baker) = (crowd.shot(), Baker::new(crowd, bake)?);
    let (mut output, mut layer) = (Output::create(path)?, Layer::new(shot));
    header(&mut layer, shot, bake);
    let worn = if bake.bodies { baker.worn(job, TASK)? } else { Worn::default() };
    let reaches = shot.characters.iter().map(Reach::new).collect();
    let plan = Plan { shot, worn, materials: Materials::new(shot), reaches };
    character::write_all(&mut layer, &plan);
    open_top(&mut layer, shot);
    baker.views().iter().for_each(|(name, views)| set::camera(&mut layer, name, views));
    if bake.bodies {
        let textures = Textures::write(shot, &plan.worn, path)?;
        plan.materials.write(&mut layer, shot, &plan.worn, &textures);
        for (index, piece) in baker.ground().enumerate() {
            set::ground(&mut layer, index, &piece.points, &piece.triangles);
        }
    }
    let shapes = crowd.free_shapes(bake.selection.frames.clone())?;
    for (shape, name) in shapes.iter().zip(shape_names(&shapes)) {
        set::shape(&mut layer, &name, shape, bake.bodies);
    }
    output.append(layer.text)?;
    let write_agent = |take: &Take| agent::write(&plan, take);
    baker.each(job, TASK, write_agent, |text| output.append(text))?;
    output.append("}\n")?;
    output.finish()
}

fn header(layer: &mut Layer, shot: &Shot, bake: &Bake) {
    let ((first, last), fps) = (bake.selection.frames.clone().into_inner(), shot.timing.fps);
    emit!(
        layer,
        r#"#usda 1.0
(
	doc = "Written by Polloi {}"
	defaultPrim = "crowd"
	metersPerUnit = {}
	upAxis = "{}"
	startTimeCode = {first}
	endTimeCode = {last}
	timeCodesPerSecond = {fps}
	framesPerSecond = {fps}
)
"#,
        env!("CARGO_PKG_VERSION"),
        shot.space.units.metres(),
        if shot.space.up == Up::Z { "Z" } else { "Y" }
    );
}

/// Starts the prim that puts Polloi's axes and origin in the shot's.
fn open_top(layer: &mut Layer, shot: &Shot) {
    let [x, y, z] = shot.space.point_out(shot.origin).to_array();
    emit!(
        layer,
        r#"def Xform "crowd"
{{
	double3 xformOp:translate = ({x}, {y}, {z})
	double xformOp:rotateX = {}
	uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateX"]"#,
        if shot.space.up == Up::Z { 90 } else { 0 }
    );
}
