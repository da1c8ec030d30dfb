//! One frame from start to finish: pose, sort into bands, draw.

use std::ops::Range;

use glam::Vec3;
use polloi_crowd::{Actor, BLOCK, Crowd};
use polloi_job::Result;
use rayon::prelude::*;

use crate::band::Band;
use crate::director::{Director, Setup};
use crate::figure::{Build, Figure};
use crate::guides::Guides;
use crate::lens::{Lens, SAMPLES};
use crate::light::Light;
use crate::overlay::Overlay;
use crate::picture::Picture;
use crate::shapes;
use crate::terrain::{Face, Terrain};

/// The rows of samples in a band. Fewer share the work better, and skin each body more often.
const BAND: usize = 24 * SAMPLES;

/// What every frame of a preview shares.
pub struct Scene<'a> {
    crowd: &'a Crowd,
    director: Director<'a>,
    light: Light,
    terrain: Terrain,
    builds: Vec<Build>,
    overlay: Overlay,
    /// What is wholly above this height is left out.
    ceiling: f32,
}

impl<'a> Scene<'a> {
    pub fn new(crowd: &'a Crowd, director: Director<'a>, overlay: Overlay, ceiling: f32) -> Self {
        let builds = crowd.shot().characters.iter().map(Build::new).collect();
        let terrain = Terrain::new(&crowd.shot().ground);
        Self { crowd, light: director.light(), director, terrain, builds, overlay, ceiling }
    }

    /// Takes its views, and its light, from another director.
    pub fn hand_to(&mut self, director: Director<'a>) {
        (self.light, self.director) = (director.light(), director);
    }

    /// The width and height of its pictures, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.director.size
    }

    /// Draws a frame on the current pool of threads.
    pub fn draw(&self, frame: i32) -> Result<Picture> {
        let setup = self.director.setup(frame);
        let lens = Lens::new(&setup.view);
        let figures = self.figures(frame, &setup, &lens)?;
        let (shapes, shape_shadows) = shapes::at(self.crowd, frame, self.light.sun)?;
        let is_under = |points: &[Vec3]| points.iter().any(|point| point.y < self.ceiling);
        let rows = |corners: [Vec3; 3]| {
            lens.rows(&corners.map(|at| lens.project(lens.relative(at.into()))))
                .filter(|_| is_under(&corners))
        };
        let [faces, shapes] = [&self.terrain.faces, &shapes].map(|faces| {
            into_bands(&lens, faces, |face: &Face| {
                rows(face.corners).filter(|_| !setup.is_blocked_by(face))
            })
        });
        let shape_shadows = into_bands(&lens, &shape_shadows, |shadow| rows(shadow.corners));
        let mut guides = Guides::at(self.crowd, frame);
        // Of lines that lie together, the first shows.
        guides.wires.extend(self.overlay.routes(self.crowd, frame.into())?);
        guides.wires.extend(self.overlay.fixed(self.crowd.shot().timing.step_at(frame.into())));
        guides.wires.retain(|wire| is_under(&wire.ends));
        let patches = into_bands(&lens, &guides.patches, |patch| rows(patch.corners));
        let wires = into_bands(&lens, &guides.wires, |wire| {
            let ends = wire.ends.map(|end| lens.relative(end.into()));
            lens.rows_round(ends, 0.05 + lens.pixel_at(ends[0].length().max(ends[1].length())))
        });
        let shadows = into_bands(&lens, &figures, |figure| figure.shadow_rows.clone());
        let bodies = into_bands(&lens, &figures, |figure| figure.rows.clone());

        let mut picture = Picture::new(self.size(), [0; 3]);
        let strips = picture.pixels.par_chunks_mut(BAND * lens.width / (SAMPLES * SAMPLES));
        strips.enumerate().with_max_len(1).for_each(|(index, pixels)| {
            let rows = index * BAND..((index + 1) * BAND).min(lens.height);
            let mut band = Band::new(&lens, &self.light, rows, self.terrain.plane);
            faces[index].iter().chain(&shapes[index]).for_each(|face| band.ground(face));
            patches[index].iter().for_each(|patch| band.paint(patch));
            shape_shadows[index].iter().for_each(|shadow| band.shape_shadow(shadow));
            wires[index].iter().for_each(|wire| band.wire(wire));
            let mut nearest = bodies[index].clone();
            nearest.sort_by_key(|figure| figure.foot.length_squared().to_bits());
            nearest.iter().for_each(|figure| band.body(figure));
            shadows[index].iter().for_each(|figure| band.shadow(figure));
            if setup.markers {
                bodies[index].iter().for_each(|figure| band.marker(figure));
            }
            band.resolve(pixels);
        });
        Ok(picture)
    }

    fn figures(&self, frame: i32, setup: &Setup, lens: &Lens) -> Result<Vec<Figure<'_>>> {
        let shot = self.crowd.shot();
        let pose = |agents: &[usize]| {
            let actors = self.crowd.actors(agents, frame..=frame)?;
            let is_under =
                |actor: &&Actor| actor.root(frame.into()).position.y < self.ceiling.into();
            let figures = actors.iter().filter(is_under).filter_map(|actor| {
                let build = &self.builds[shot.character_of(actor.number)];
                Figure::new(self.crowd, actor, build, (setup, lens), self.light.sun)
            });
            Ok(figures.collect::<Vec<_>>())
        };
        let agents: Vec<usize> = (0..shot.agents.len()).collect();
        let blocks = agents.par_chunks(BLOCK).map(pose).collect::<Result<Vec<_>>>()?;
        Ok(blocks.into_iter().flatten().collect())
    }
}

/// For each band, the things that touch it, in their first order.
fn into_bands<'a, T>(
    lens: &Lens,
    things: &'a [T],
    rows: impl Fn(&T) -> Option<Range<usize>>,
) -> Vec<Vec<&'a T>> {
    let mut bands = vec![Vec::new(); lens.height.div_ceil(BAND)];
    for thing in things {
        let rows = rows(thing).unwrap_or_default();
        (rows.start / BAND..rows.end.div_ceil(BAND)).for_each(|band| bands[band].push(thing));
    }
    bands
}
