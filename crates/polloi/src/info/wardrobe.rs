//! What a character may wear.

use polloi_motion::{Alternative, Character, Choice, Material, Piece};
use serde_json::{Value, json};

pub(super) fn facts(character: &Character) -> Value {
    let wardrobe = &character.wardrobe;
    let rounded = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
    let piece = |piece: &Piece| {
        let is_used = |index: &usize| piece.levels[0].materials.contains(&(*index as u16));
        let materials = (0..wardrobe.materials.len()).filter(is_used);
        json!({
            "name": piece.name,
            "rigid_on": piece.joint.map(|joint| &character.skeleton.joints[joint].name),
            "triangles": Vec::from_iter(piece.levels.iter().map(|body| body.triangles.len())),
            "materials": Vec::from_iter(materials.map(|index| &wardrobe.materials[index].name)),
        })
    };
    let material = |(index, material): (usize, &Material)| {
        json!({
            "name": material.name,
            "colors": material.palette.len(),
            "tinted": wardrobe.tinted == Some(index),
            "textures": Vec::from_iter(material.textures.iter().map(|own| &wardrobe.textures[own.0].name)),
        })
    };
    let options = |choice: &Choice| {
        let all: f32 = choice.options.iter().map(|option| option.weight).sum();
        let option = |option: &Alternative| {
            json!({
                "choice": choice.name,
                "option": option.name,
                "chance": rounded(option.weight / all),
                "pieces": Vec::from_iter(option.pieces.iter().map(|&piece| &wardrobe.pieces[piece].name)),
            })
        };
        Vec::from_iter(choice.options.iter().map(option))
    };
    json!({
        "size": wardrobe.size.map(rounded),
        "level_errors": Vec::from_iter(wardrobe.errors.iter().copied().map(rounded)),
        "pieces": Vec::from_iter(wardrobe.pieces.iter().map(piece)),
        "materials": Vec::from_iter(wardrobe.materials.iter().enumerate().map(material)),
        "choices": Vec::from_iter(wardrobe.choices.iter().flat_map(options)),
    })
}
