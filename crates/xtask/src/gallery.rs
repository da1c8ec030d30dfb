//! The pictures of `docs/gallery.md`. Each is drawn on the frame that the page gives for it.

use std::fs;
use std::path::Path;

use crate::tools::{Result, cargo, program, read, root, run, target};

/// The most bytes of a picture, since each stays in the repository for good.
const LARGEST: u64 = 32_000;

/// Draws the named examples, or with no names all. `POLLOI` names a command that is already built.
pub fn draw(names: &[String]) -> Result<()> {
    let command = match std::env::var_os("POLLOI") {
        Some(own) => own.into(),
        None => {
            run(&mut cargo("build --release --locked"))?;
            target().join("release/polloi").with_extension(std::env::consts::EXE_EXTENSION)
        }
    };
    let page = fs::read_to_string(root().join("docs/gallery.md"))?;
    let pictures: Vec<(&str, &str)> = (page.split("![").skip(1))
        .filter_map(|rest| rest.split_once(']')?.0.split_once(", frame "))
        .collect();
    if let Some(name) = names.iter().find(|name| pictures.iter().all(|own| own.0 != *name)) {
        return Err(format!("docs/gallery.md has no picture of `{name}`").into());
    }
    let scratch = target().join("gallery");
    let (cache, picture) = (scratch.join("crowd.polloi"), scratch.join("frame.png"));
    for (name, frame) in pictures {
        if !names.is_empty() && names.iter().all(|own| own != name) {
            continue;
        }
        eprintln!("{name}, frame {frame}");
        read(program(&command, &format!("simulate examples/{name}/shot.toml -o")).arg(&cache))?;
        let preview = format!("preview --size 560x315 --frame {frame} -o");
        read(program(&command, &preview).args([&picture, &cache]))?;
        compress(&picture, &root().join(format!("docs/images/gallery/{name}.jpg")))?;
    }
    Ok(fs::remove_dir_all(scratch)?)
}

fn compress(picture: &Path, jpeg: &Path) -> Result<()> {
    for coarseness in ["7", "9", "12", "16", "20", "25", "31"] {
        let mut ffmpeg = program("ffmpeg", "-loglevel error -y -i");
        read(ffmpeg.arg(picture).args(["-q:v", coarseness, "-bitexact"]).arg(jpeg))?;
        if jpeg.metadata()?.len() <= LARGEST {
            break;
        }
    }
    Ok(())
}
