//! What a character file says of the ways that its agents differ.

use std::path::Path;

use polloi_crowd::Pictures;
use polloi_job::{Job, Place, Result, one_of};
use polloi_motion::model::Texture;
use polloi_motion::rigging::add_garments;
use polloi_motion::{Alternative, Character, Choice, Wardrobe, srgb};
use polloi_shot::settings::{
    CharacterSettings, ChoiceSettings, MaterialSettings, OptionSettings, Source,
};

use super::blame;
use crate::model;
use crate::paths::find;

pub(super) fn apply(
    path: &Path,
    own: &CharacterSettings,
    character: &mut Character,
    job: &mut Job,
) -> Result<()> {
    for name in &own.wardrobe {
        let (file, place) = (find(path, name), own.source.of("wardrobe"));
        let model = model::read(&file, job).map_err(|error| error.at(place))?;
        for warning in
            add_garments(character, &model).map_err(|fault| blame(fault, &file, place))?
        {
            job.warn(&place.error(format!("in {}, {warning}", file.display())));
        }
    }
    let wardrobe = &mut character.wardrobe;
    wardrobe.size = [own.size.0 as f32, own.size.1 as f32];
    hide(wardrobe, &pieces(wardrobe, &own.hide, own.source.of("hide"))?);
    if !own.tint_pieces.is_empty() {
        let place = own.source.of("tint_pieces");
        if own.tint.is_some() {
            let error = place.error("`tint` and `tint_pieces` are both given");
            return Err(error.help("keep one: a character has one tinted material"));
        }
        let tinted = pieces(wardrobe, &own.tint_pieces, place)?;
        let color = Pictures::new(wardrobe).mean_color(&wardrobe.body(&tinted, 0));
        wardrobe.tint_pieces(&tinted, srgb(color));
    }
    distinct("choice", own.choice.iter().map(|own| (own.name.as_str(), &own.source)))?;
    distinct("material", own.material.iter().map(|own| (own.name.as_str(), &own.source)))?;
    own.choice.iter().try_for_each(|own| choose(wardrobe, own))?;
    own.material.iter().try_for_each(|own| vary(path, wardrobe, own, job))?;
    if let Some(name) = &own.tint {
        wardrobe.tinted = Some(material(wardrobe, name, own.source.of("tint"))?);
    }
    Ok(())
}

fn distinct<'a>(what: &str, named: impl Iterator<Item = (&'a str, &'a Source)>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for (name, source) in named {
        if name.trim().is_empty() {
            return Err(source
                .of("name")
                .error(format!("this {what}'s `name` is empty"))
                .help("give it one"));
        }
        if !seen.insert(name.trim()) {
            let error = source.of("name").error(format!("the {what} `{name}` is already given"));
            return Err(error.help("remove one, or give it another `name`"));
        }
    }
    Ok(())
}

fn look_up(what: &str, name: &str, known: &[&str], place: &Place) -> Result<usize> {
    let absent = || place.error(format!("there is no {what} `{name}`")).help(one_of(name, known));
    known.iter().position(|&own| own == name).ok_or_else(absent)
}

fn material(wardrobe: &Wardrobe, name: &str, place: &Place) -> Result<usize> {
    look_up(
        "material",
        name,
        &Vec::from_iter(wardrobe.materials.iter().map(|own| &own.name[..])),
        place,
    )
}

/// The pieces that some patterns match, in order. Each must match one.
fn pieces(wardrobe: &Wardrobe, patterns: &[String], place: &Place) -> Result<Vec<usize>> {
    let names: Vec<&str> = wardrobe.pieces.iter().map(|own| own.name.as_str()).collect();
    let fits = |pattern: &str, name: &str| {
        matches(pattern, name)
            || name.rsplit_once(':').is_some_and(|(_, bare)| matches(pattern, bare))
    };
    if let Some(pattern) = patterns.iter().find(|own| !names.iter().any(|name| fits(own, name))) {
        return Err(place
            .error(format!("no mesh is called `{pattern}`"))
            .help(one_of(pattern, &names)));
    }
    Ok((0..names.len())
        .filter(|&piece| patterns.iter().any(|own| fits(own, names[piece])))
        .collect())
}

/// Whether a name fits a pattern in which `*` stands for anything.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(inside) = name.strip_prefix(first).and_then(|own| own.strip_suffix(last)) else {
        return false;
    };
    middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1)).is_some()
}

fn hide(wardrobe: &mut Wardrobe, hidden: &[usize]) {
    for &piece in hidden.iter().rev() {
        wardrobe.pieces.remove(piece);
        for option in wardrobe.choices.iter_mut().flat_map(|choice| &mut choice.options) {
            option.pieces.retain(|&own| own != piece);
            option.pieces.iter_mut().for_each(|own| *own -= usize::from(*own > piece));
        }
    }
}

fn choose(wardrobe: &mut Wardrobe, own: &ChoiceSettings) -> Result<()> {
    let name = |option: &OptionSettings| match &option.name {
        Some(name) => name.clone(),
        None if option.pieces.is_empty() => "nothing".into(),
        None => option.pieces.join("+"),
    };
    let names: Vec<String> = own.option.iter().map(name).collect();
    distinct("option", names.iter().zip(&own.option).map(|(name, own)| (&name[..], &own.source)))?;
    if own.option.iter().all(|option| option.weight as f32 == 0.0) {
        let error =
            own.source.place.error(format!("the choice `{}` has nothing to choose", own.name));
        return Err(error.help("add a `[[choice.option]]` with a `weight` above 0"));
    }
    let built_in = wardrobe.choices.iter().position(|choice| choice.name == own.name);
    let mut options = built_in.map_or(Vec::new(), |index| wardrobe.choices[index].options.clone());
    // An option that is left out still offers its pieces, or everybody would wear them.
    options.iter_mut().for_each(|option| option.weight = 0.0);
    for (option, name) in own.option.iter().zip(names) {
        let pieces = pieces(wardrobe, &option.pieces, option.source.of("pieces"))?;
        let known: Vec<&str> = options.iter().map(|own| own.name.as_str()).collect();
        match look_up("option", &name, &known, option.source.of("name")) {
            Ok(index) => {
                options[index].weight = option.weight as f32;
                options[index].pieces.extend(pieces);
            }
            Err(error)
                if built_in.is_some() && option.name.is_some() && !option.source.has("pieces") =>
            {
                return Err(error);
            }
            Err(_) => options.push(Alternative { name, weight: option.weight as f32, pieces }),
        }
    }
    match built_in {
        Some(index) => wardrobe.choices[index].options = options,
        None => wardrobe.choices.push(Choice { name: own.name.clone(), options }),
    }
    Ok(())
}

fn vary(path: &Path, wardrobe: &mut Wardrobe, own: &MaterialSettings, job: &mut Job) -> Result<()> {
    let index = material(wardrobe, &own.name, own.source.of("name"))?;
    let mut textures: Vec<(usize, f32)> = Vec::new();
    for option in &own.texture {
        let place = option.source.of("file");
        let texture = match &option.file {
            Some(name) => wardrobe
                .add_texture(&picture(&find(path, name), job).map_err(|error| error.at(place))?),
            None => {
                wardrobe.materials[index].textures.first().map(|own| own.0).ok_or_else(|| {
                    place
                        .error(format!("`{}` has no texture of its own", own.name))
                        .help("name a `file`")
                })?
            }
        };
        textures.push((texture, option.weight as f32));
    }
    let material = &mut wardrobe.materials[index];
    if textures.iter().any(|texture| texture.1 > 0.0) {
        material.textures = textures;
    } else if !textures.is_empty() {
        let error = own
            .source
            .of("texture")
            .error(format!("every texture of `{}` has a `weight` of 0", own.name));
        return Err(error.help("give one a weight above 0"));
    }
    if !own.palette.is_empty() {
        material.palette = own.palette.iter().map(|color| color.0).collect();
        (material.blend, material.shade) = (false, 0.0);
    }
    material.blend = own.blend.unwrap_or(material.blend);
    material.shade = own.shade.map_or(material.shade, |shade| shade as f32);
    Ok(())
}

fn picture(file: &Path, job: &mut Job) -> Result<Texture> {
    if crate::udim::token(&file.file_name().unwrap_or_default().to_string_lossy()).is_some() {
        let none = Place::file(file).error("there is no tile of this texture");
        return crate::udim::read(file)
            .ok_or(none.help("`<UDIM>` stands for 1001, 1002 and so on"));
    }
    let bytes = crate::file::read_plain(file)?;
    if bytes.is_empty() {
        return Err(Place::file(file).error("the file is empty").help("save or copy it again"));
    }
    if model::parts::media_type(&bytes).is_none() {
        let unread = "this is not a PNG or a JPEG, so previews show grey and a `.glb` goes without";
        job.warn(&Place::file(file).error(unread).help("Maya and USD still get it as it is"));
    }
    Ok(Texture { name: file.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_anything_and_parts_do_not_overlap() {
        let fitting = [("*", ""), ("a*", "a"), ("*_coat", "heavy_coat"), ("a*b*c*d", "a-c-b-c-d")];
        assert!(fitting.iter().all(|(pattern, name)| matches(pattern, name)));
        let unfitting = [("a", "ab"), ("ab*ba", "aba"), ("*b*a*", "ab"), ("A*", "a")];
        assert!(!unfitting.iter().any(|(pattern, name)| matches(pattern, name)));
    }
}
