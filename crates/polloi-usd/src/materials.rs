//! The studio's materials as preview surfaces, which agents share.

use polloi_crowd::{Finish, Worn};
use polloi_shot::Shot;

use super::layer::{Layer, emit};
use polloi_io::textures::Textures;
use polloi_io::writing::identifiers;

/// The name of each material of each character.
pub(super) struct Materials(Vec<Vec<String>>);

impl Materials {
    pub fn new(shot: &Shot) -> Self {
        let characters = shot.characters.iter().map(|character| &character.wardrobe.materials);
        Self(characters.map(|own| identifiers(own.iter().map(|own| own.name.as_str()))).collect())
    }

    pub fn name(&self, character: usize, material: usize) -> &str {
        &self.0[character][material]
    }

    /// The path of one with no texture, which takes its colour from the mesh.
    pub fn plain(&self, character: usize, material: usize) -> String {
        format!("/crowd/materials/character{character}/{}", self.name(character, material))
    }

    /// The path of one that has a texture, and so a colour of its own to multiply it by.
    pub fn textured(&self, finish: &Finish) -> Option<String> {
        let (scope, name) = (scope(finish), self.name(finish.character, finish.material));
        finish.texture.map(|_| format!("/crowd/materials/{scope}/{name}"))
    }

    pub fn write(&self, layer: &mut Layer, shot: &Shot, worn: &Worn, textures: &Textures) {
        // A class binds the plain one even if all its agents bind another.
        let both = worn.finishes.iter().flat_map(|&own| [own, Finish { texture: None, ..own }]);
        let mut all: Vec<(String, Finish)> = both.map(|own| (scope(&own), own)).collect();
        all.sort();
        all.dedup_by_key(|(scope, own)| (scope.clone(), own.material));
        emit!(layer, "\tdef Scope \"materials\"\n\t{{");
        for run in all.chunk_by(|a, b| a.0 == b.0) {
            emit!(layer, "\t\tdef Scope \"{}\"\n\t\t{{", run[0].0);
            for (scope, finish) in run {
                let name = self.name(finish.character, finish.material);
                let path = format!("/crowd/materials/{scope}/{name}");
                open_surface(layer, name, &path, finish.texture.is_some());
                match textures.path(finish) {
                    Some(file) => texture(layer, &path, &file, finish.color(shot)),
                    None => reader(layer, "color", "float3", "displayColor"),
                }
                emit!(layer, "\t\t\t}}");
            }
            emit!(layer, "\t\t}}");
        }
        emit!(layer, "\t}}");
    }
}

fn scope(&Finish { character, texture, shade, .. }: &Finish) -> String {
    let variety = texture.map_or(String::new(), |texture| format!("_texture{texture}_{shade}"));
    format!("character{character}{variety}")
}

fn open_surface(layer: &mut Layer, name: &str, path: &str, is_textured: bool) {
    emit!(
        layer,
        r#"			def Material "{name}"
			{{
				token outputs:surface.connect = <{path}/surface.outputs:surface>
				def Shader "surface"
				{{
					uniform token info:id = "UsdPreviewSurface"
					color3f inputs:diffuseColor.connect = <{path}/color.outputs:{}>
					float inputs:roughness = 0.8
					token outputs:surface
				}}"#,
        if is_textured { "rgb" } else { "result" }
    );
}

fn texture(layer: &mut Layer, path: &str, file: &str, color: glam::Vec3) {
    let [red, green, blue] = color.to_array();
    emit!(
        layer,
        r#"				def Shader "color"
				{{
					uniform token info:id = "UsdUVTexture"
					asset inputs:file = @./{file}@
					float4 inputs:scale = ({red}, {green}, {blue}, 1)
					float2 inputs:st.connect = <{path}/uvs.outputs:result>
					token inputs:wrapS = "repeat"
					token inputs:wrapT = "repeat"
					float3 outputs:rgb
				}}"#
    );
    reader(layer, "uvs", "float2", "st");
}

fn reader(layer: &mut Layer, name: &str, kind: &str, primvar: &str) {
    emit!(
        layer,
        r#"				def Shader "{name}"
				{{
					uniform token info:id = "UsdPrimvarReader_{kind}"
					string inputs:varname = "{primvar}"
					{kind} outputs:result
				}}"#
    );
}
