//! Reads a shot's script as text, and checks the names of its hooks.

use polloi_job::Result;

use super::Assets;
use crate::Script;
use crate::settings::ShotSettings;

pub(super) fn resolve(settings: &ShotSettings, assets: &mut dyn Assets) -> Result<Option<Script>> {
    let given = |own: &Option<String>| own.clone().filter(|own| !own.trim().is_empty());
    let file = given(&settings.script);
    let hook = |key: &str, own: &Option<String>| {
        let (Some(name), place) = (given(own), settings.source.of(key)) else { return Ok(None) };
        if file.is_none() {
            let error = place.error(format!("`{key}` is `{name}`, and the shot has no `script`"));
            return Err(error.help("give `script` the Python file that has this function"));
        }
        if !name.split('.').all(is_identifier) {
            let error = place.error(format!("`{key}` is `{name}`, which is not a function's name"));
            return Err(error.help("give the name alone, with no brackets"));
        }
        Ok(Some(name))
    };
    let on_start = hook("on_start", &settings.on_start)?;
    let on_step = hook("on_step", &settings.on_step)?;
    let on_end = hook("on_end", &settings.on_end)?;
    let Some(file) = file else { return Ok(None) };
    let (path, text) =
        assets.script(&file).map_err(|error| error.at(settings.source.of("script")))?;
    let name = file.rsplit(['/', '\\']).next().unwrap_or(&file).into();
    Ok(Some(Script { name, text, path: Some(path), on_start, on_step, on_end }))
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_numeric())
        && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
