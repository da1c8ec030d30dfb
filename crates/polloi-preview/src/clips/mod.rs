//! A contact sheet of a character's clips, or of a file's takes: a labelled row of poses for each.

mod body;
mod character;
mod model;
mod strip;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use polloi_job::{Error, Job, Result};
use polloi_motion::database::Entry;
use rayon::prelude::*;

use self::strip::Framing;
use crate::picture::{Picture, Pixel};
use crate::sheet::{INK, MOST_PIXELS, PAPER};

/// Poses in a row, the first and last included.
const POSES: u32 = 8;
const TILE: [u32; 2] = [136, 144];
/// Pixels for the key, for a row's label and its time line, and between rows.
const KEY: u32 = 26;
const LABEL: u32 = 20;
const TIME_LINE: u32 = 16;
const GUTTER: u32 = 8;
const FEET: [Pixel; 2] = [[70, 150, 255], [255, 160, 40]];
const BLOW: Pixel = [255, 60, 60];
const FAINT: Pixel = [160, 166, 176];

/// What a sheet of clips shows.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    /// Patterns with commas between. Each is a part of a name, in which `*` is any text, or the
    /// whole of an action, a group or a tag.
    pub clips: Option<String>,
    /// The width and height of one pose, in pixels.
    pub size: Option<[u32; 2]>,
}

#[derive(Default)]
struct Mesh {
    triangles: Vec<[u32; 3]>,
    /// For each triangle, in linear RGB.
    colors: Vec<Vec3>,
}

/// A mesh and its clips. Y is up, and it faces +Z.
struct Subject<'a> {
    mesh: Mesh,
    rest: Vec<Vec3>,
    /// Whether the ground is at height 0, and not wherever each row is lowest.
    is_grounded: bool,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    name: &'a str,
    /// Its action, group and tags.
    words: Vec<&'a str>,
    /// Its length and the like.
    figures: String,
    entry: Option<&'a Entry>,
    blow: Option<f32>,
    /// From a part of the clip.
    pose: Box<dyn Fn(f32) -> Posed + Sync + 'a>,
}

#[derive(Default)]
struct Posed {
    points: Vec<Vec3>,
    /// What they are the points of, if not the subject's mesh.
    mesh: Option<Arc<Mesh>>,
    /// Where each foot is, if it is on the ground.
    contacts: [Option<Vec3>; 2],
}

pub use character::write_character;
pub use model::write_model;

impl Row<'_> {
    fn matches(&self, pattern: &str) -> bool {
        let (name, pattern) = (self.name.to_lowercase(), pattern.trim().to_lowercase());
        let after = |at: usize, part: &str| Some(at + name[at..].find(part)? + part.len());
        self.words.contains(&&pattern[..]) || pattern.split('*').try_fold(0, after).is_some()
    }

    fn draw(&self, subject: &Subject, framing: &Framing) -> Picture {
        let [width, height] = framing.tile;
        let mut row = Picture::new([POSES * width, LABEL + height + TIME_LINE], PAPER);
        let end = row.write(self.name, [2, 2], 2, INK);
        let note = format!("{}  {}", self.words.join(" "), self.figures);
        let fits = end + 14 + 12 * note.len() as u32 <= row.size[0];
        row.write(note.trim(), [end + 14, if fits { 2 } else { 9 }], 1 + u32::from(fits), FAINT);
        let poses = (0..POSES).map(|at| (self.pose)(at as f32 / (POSES - 1) as f32));
        row.paste(&framing.draw(subject, &Vec::from_iter(poses)), [0, LABEL]);

        // Each pose stands over its own time.
        let (Some(entry), span) = (self.entry, (POSES - 1) * width) else { return row };
        let mut mark = |part: f32, top: u32, size: [u32; 2], ink: Pixel| {
            let left = width / 2 + (part * span as f32).round() as u32 - size[0] / 2;
            row.paste(&Picture::new(size, ink), [left, LABEL + height + top]);
        };
        for part in (0..=span).map(|column| column as f32 / span as f32) {
            for (side, color) in FEET.into_iter().enumerate() {
                let ink = if entry.is_planted(side, part) { color } else { [48, 52, 58] };
                mark(part, 7 + 5 * side as u32, [1, 4], ink);
            }
        }
        entry.important.iter().for_each(|own| mark(own.part, 1, [2, 5], INK));
        self.blow.into_iter().for_each(|part| mark(part, 0, [4, TIME_LINE], BLOW));
        row
    }
}

impl Subject<'_> {
    fn write(mut self, options: &SheetOptions, path: &Path, job: &mut Job) -> Result<()> {
        if !path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("png")) {
            let message = format!("cannot draw a contact sheet as {}", path.display());
            return Err(Error::new(message).help("end its name in .png"));
        }
        self.narrow(options.clips.as_deref())?;
        let (tile, count) = (crate::checked(options.size.unwrap_or(TILE))?, self.rows.len() as u32);
        let pitch = [POSES * tile[0] + GUTTER, LABEL + tile[1] + TIME_LINE + GUTTER];
        let most = 2 * MOST_PIXELS / (u64::from(pitch[0]) * u64::from(pitch[1]));
        if u64::from(count) > most {
            let message = format!(
                "{count} clips are too many for one sheet, which holds {most} at this size"
            );
            return Err(
                Error::new(message).help("choose some with `--clips`, or a smaller `--size`")
            );
        }
        // It is no more than about twice as tall as it is wide.
        let is_squat =
            |columns: &u32| count.div_ceil(*columns) * pitch[1] <= 2 * columns * pitch[0];
        let rows = count.div_ceil((1..count).find(is_squat).unwrap_or(count));
        let size = [count.div_ceil(rows) * pitch[0] + GUTTER, KEY + rows * pitch[1]];
        let (mut sheet, framing) = (Picture::new(size, PAPER), Framing::new(&self.rest, tile));
        let key = [
            ("left foot down", FEET[0]),
            ("right foot down", FEET[1]),
            ("important frame", INK),
            ("blow", BLOW),
        ];
        let key = if self.is_grounded { &key[..] } else { &[("as the file has it", FAINT)] };
        key.iter().fold(GUTTER + 2, |left, (text, ink)| sheet.write(text, [left, 5], 2, *ink) + 30);

        let mut done = 0;
        for batch in self.rows.chunks(16) {
            let draw = |row: &Row| row.draw(&self, &framing);
            for row in job.run(|| batch.par_iter().map(draw).collect::<Vec<_>>()) {
                sheet.paste(&row, [GUTTER + done / rows * pitch[0], KEY + done % rows * pitch[1]]);
                done += 1;
            }
            job.progress("drawing", done as usize, count as usize)?;
        }
        sheet.save(path)
    }

    fn narrow(&mut self, patterns: Option<&str>) -> Result<()> {
        let Some(patterns) = patterns else { return Ok(()) };
        let names = Vec::from_iter(self.rows.iter().map(|row| row.name));
        self.rows.retain(|row| patterns.split(',').any(|pattern| row.matches(pattern)));
        if self.rows.is_empty() {
            let error = Error::new(format!("no clip matches `{patterns}`"));
            return Err(error.help(format!("the clips are `{}`", names.join("`, `"))));
        }
        Ok(())
    }
}
