//! A character's clips, as agents play them.

use std::path::Path;

use polloi_crowd::Pictures;
use polloi_job::{Job, Result};
use polloi_motion::{Character, Library};

use super::{Mesh, Posed, Row, SheetOptions, Subject};

/// How far the body may stray from the finest, as a part of its height.
const TOLERANCE: f32 = 0.002;

/// Draws every clip of a character, and its rag-doll, to a `.png`.
pub fn write_character(
    character: Character,
    options: &SheetOptions,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let library = &Library::new(character);
    let (character, wardrobe) = (library.character(), &library.character().wardrobe);
    let level = character.body_within(TOLERANCE * character.height());
    let (body, rest) =
        (&wardrobe.body(&wardrobe.usual(), level), &character.skeleton.rest_positions());
    let rows = character.listings().map(|clip| {
        let pose = move |part: f32| {
            let (mut posed, mut places) = (Posed::default(), Vec::new());
            let Some(pose) = library.clip_pose(clip.id, part) else { return posed };
            character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
            body.skin(rest, &places, &mut posed.points);
            for (side, leg) in character.rig.legs.iter().enumerate() {
                let foot = places[leg.ankle].position.midpoint(places[leg.ball].position);
                let is_down = clip.entry.is_planted(side, part) && !character.is_creature();
                posed.contacts[side] = is_down.then_some(foot);
            }
            posed
        };
        let mut words = vec![clip.entry.group.as_str(), clip.action];
        words.extend(clip.entry.tags.iter().map(String::as_str));
        words.dedup();
        let mut figures = format!("{:.2} s", clip.duration);
        if clip.entry.speed > 0.0 {
            figures += &format!("  {:.2} m/s", clip.entry.speed);
        }
        Row {
            name: clip.name,
            words,
            figures,
            entry: Some(clip.entry),
            blow: clip.blow,
            pose: Box::new(pose),
        }
    });
    let subject = Subject {
        mesh: Mesh {
            triangles: body.triangles.clone(),
            colors: Pictures::new(wardrobe).colors(body),
        },
        rest: body.vertices.iter().map(|vertex| vertex.position).collect(),
        is_grounded: true,
        rows: rows.chain([super::body::row(library, body, rest)]).collect(),
    };
    subject.write(options, path, job)
}
