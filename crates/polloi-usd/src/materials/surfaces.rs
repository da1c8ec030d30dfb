//! The preview surfaces that agents share.

use std::collections::BTreeSet;
use std::path::Path;

use polloi_crowd::Finish;
use polloi_io::textures::Textures;
use polloi_job::Result;

use super::Materials;
use super::look::library;
use crate::layer::{Layer, emit, quoted};

/// A preview surface.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Surface {
    /// It takes the agent's colour. These are its character and its material.
    Plain(usize, usize),
    /// A texture times a colour of its own, which every renderer can show.
    Textured(Finish),
    /// This texture times the agent's colour, for instances whose colours differ.
    Tinted(usize, usize, usize),
}

impl Materials<'_> {
    /// Writes the materials in the layer that will be at `file`, and their textures beside it.
    pub fn write(&self, layer: &mut Layer, file: &Path) -> Result<()> {
        let (textures, mut all) = (Textures::write(self.shot, self.worn, file)?, BTreeSet::new());
        for &own in &self.worn.finishes {
            // A class binds the plain one even if all its agents bind another.
            let shared = self.shared(own.character, own.material, own.texture);
            let surfaces = [Surface::Plain(own.character, own.material), Surface::of(own), shared];
            all.extend(surfaces.map(|surface| (surface.scope(), surface)));
        }
        emit!(layer, "\tdef Scope \"materials\"\n\t{{");
        for run in Vec::from_iter(all).chunk_by(|a, b| a.0 == b.0) {
            emit!(layer, "\t\tdef Scope \"{}\"\n\t\t{{", run[0].0);
            if let Surface::Plain(character, _) = run[0].1 {
                self.primvars.legend(layer, character);
            }
            run.iter().for_each(|&(_, surface)| self.surface(layer, surface, &textures));
            emit!(layer, "\t\t}}");
        }
        emit!(layer, "\t}}");
        self.look.iter().for_each(|look| library(layer, look, file));
        Ok(())
    }

    fn surface(&self, layer: &mut Layer, surface: Surface, textures: &Textures) {
        let ((character, material), path) = (surface.material(), self.path(surface));
        let (name, own) =
            (self.primvars.material(character, material), &self.shot.characters[character]);
        emit!(
            layer,
            r#"			def Material "{name}" (displayName = {})
			{{
				token outputs:surface.connect = <{path}/surface.outputs:surface>
				def Shader "surface"
				{{
					uniform token info:id = "UsdPreviewSurface"
					color3f inputs:diffuseColor.connect = <{path}/color.outputs:{}>
					float inputs:roughness = 0.8
					token outputs:surface
				}}"#,
            quoted(&own.wardrobe.materials[material].name),
            if matches!(surface, Surface::Plain(..)) { "result" } else { "rgb" }
        );
        let (texture, scale) = match surface {
            Surface::Plain(..) => {
                reader(layer, "color", "float3", &format!("color_{name}"));
                return emit!(layer, "\t\t\t}}");
            }
            Surface::Textured(finish) => {
                let [red, green, blue] = finish.color(self.shot).to_array();
                (finish.texture, format!(" = ({red}, {green}, {blue}, 1)"))
            }
            Surface::Tinted(.., texture) => {
                reader(layer, "tint", "float4", &format!("tint_{name}"));
                (Some(texture), format!(".connect = <{path}/tint.outputs:result>"))
            }
        };
        let file = texture.and_then(|own| textures.file(character, own)).unwrap_or_default();
        emit!(
            layer,
            r#"				def Shader "color"
				{{
					uniform token info:id = "UsdUVTexture"
					asset inputs:file = @./{file}@
					float4 inputs:scale{scale}
					float2 inputs:st.connect = <{path}/uvs.outputs:result>
					token inputs:wrapS = "repeat"
					token inputs:wrapT = "repeat"
					float3 outputs:rgb
				}}"#
        );
        reader(layer, "uvs", "float2", "st");
        emit!(layer, "\t\t\t}}");
    }
}

impl Surface {
    pub fn of(finish: Finish) -> Self {
        match finish.texture {
            Some(_) => Self::Textured(finish),
            None => Self::Plain(finish.character, finish.material),
        }
    }

    /// Its character and its material.
    pub fn material(self) -> (usize, usize) {
        match self {
            Self::Plain(character, material) | Self::Tinted(character, material, _) => {
                (character, material)
            }
            Self::Textured(finish) => (finish.character, finish.material),
        }
    }

    pub fn scope(self) -> String {
        match self {
            Self::Plain(character, _) => format!("character{character}"),
            Self::Tinted(character, _, texture) => format!("character{character}_texture{texture}"),
            Self::Textured(Finish { character, texture, shade, .. }) => {
                format!("character{character}_texture{}_{shade}", texture.unwrap_or_default())
            }
        }
    }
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
