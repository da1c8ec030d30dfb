//! The colour and the colour map of a shading group.

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use polloi_job::{Job, Place, Result};
use polloi_motion::model::{Paint, Texture};

use crate::attribute::{Attribute, Kind, RGB};
use crate::node::bare;
use crate::scene::Scene;
use crate::shot::scene_file;

/// What Lambert's kin, and then the standard surfaces, call their colour.
const COLORS: [(&str, &str); 2] = [("color", "c"), ("baseColor", "bc")];
const GREY: Vec3 = Vec3::splat(0.5);

pub(super) fn read(scene: &dyn Scene, group: Option<&str>, job: &mut Job) -> Result<Paint> {
    let shader = Attribute::new("surfaceShader", "ss", Kind::Link);
    let shaders = group.map(|group| scene.sources(group, &shader)).transpose()?;
    let Some(material) = shaders.and_then(|mut all| all.pop()).map(|source| source.node) else {
        return Ok(Paint { name: "unshaded".into(), color: GREY, texture: None });
    };
    let mut paint = Paint { name: bare(&material).into(), color: GREY, texture: None };
    let value = |node: &str, (long, short)| {
        let numbers =
            scene.numbers(node, &Attribute::new(long, short, Kind::Color).parts(RGB), &[]);
        numbers.map(|numbers| DVec3::from_slice(&numbers).as_vec3())
    };
    let found = COLORS.into_iter().find_map(|names| {
        let sources = scene.sources(&material, &Attribute::new(names.0, names.1, Kind::Link));
        Some((names, sources.ok()?.pop()))
    });
    match found {
        Some((names, None)) => paint.color = value(&material, names)?,
        Some((_, Some(file))) if scene.kind(&file.node)? == "file" => {
            paint.color = value(&file.node, ("colorGain", "cg"))?;
            paint.texture = texture(scene, &file.node, job)?;
        }
        _ => {
            let warning = Place::named(&material).error("this is grey in the character");
            job.warn(&warning.help("give its colour a value, or a file texture"));
        }
    }
    Ok(paint)
}

fn texture(scene: &dyn Scene, node: &str, job: &mut Job) -> Result<Option<Texture>> {
    let written = scene.text(node, &Attribute::new("fileTextureName", "ftn", Kind::File))?;
    let mapped = polloi_io::path_map::mapped(&written);
    let (setup, path) = (scene.setup()?, mapped.as_deref().unwrap_or(Path::new(&written)));
    let beside = scene_file(&setup).with_file_name("");
    let mut folders = setup.project.iter().chain([&beside]);
    let bytes = folders.find_map(|folder: &PathBuf| std::fs::read(folder.join(path)).ok());
    let is_tiled = polloi_io::udim::token(&written).is_some() || written.contains(".1001.");
    let (problem, help) = match bytes {
        _ if is_tiled => ("is a UDIM set", "name it under `[[material.texture]]` in the character"),
        Some(bytes) if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xff\xd8") => {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            return Ok(Some(Texture { name, bytes }));
        }
        Some(_) => ("is not a PNG or a JPEG", "convert it"),
        None => ("cannot be read", "check its path"),
    };
    let message = format!("`{written}` {problem}, so the character is without it");
    job.warn(&Place::named(node).error(message).help(help));
    Ok(None)
}
