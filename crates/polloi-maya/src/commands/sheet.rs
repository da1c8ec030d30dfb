//! `polloiContactSheet`.

use polloi_io::paths::find;
use polloi_job::{Error, Result};
use polloi_motion::mannequin;
use polloi_preview::SheetOptions;

use super::character::agent_types;
use super::{Call, Reply};
use crate::shot::scene_file;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let file = call.needed_file()?;
    let name = match (call.text("character"), &agent_types(call, call.sorted_objects()?.0)?[..]) {
        (Some(_), _) if call.has("agentType") => {
            return Err(Error::new("give `character` or `agentType`, and not both"));
        }
        (Some(name), _) => name.into(),
        (None, [only]) => only.text("character")?,
        (None, _) => {
            let help = "select one agent type, or give `agentType` or `character`";
            return Err(Error::new("it is not clear whose clips to draw").help(help));
        }
    };
    let scene = scene_file(&call.scene.setup()?);
    let character = match name.as_str() {
        "" => mannequin::character(),
        name => polloi_io::character::read(&find(&scene, name), call.job)?.0,
    };
    let options = SheetOptions { clips: call.text("clips").map(String::from), size: None };
    polloi_preview::write_character(character, &options, &file, call.job)?;
    Ok(Reply::Text(file.to_string_lossy().into()))
}
