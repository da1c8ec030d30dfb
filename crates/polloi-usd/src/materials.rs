//! The studio's materials as preview surfaces, which agents share.

use polloi_crowd::{Finish, Outfit, Worn};
use polloi_motion::Body;
use polloi_shot::Shot;

use super::layer::{Layer, emit};
use polloi_io::textures::Textures;
use polloi_io::writing::identifiers;

/// The materials of what a stage's agents wear.
pub(super) struct Materials<'a> {
    shot: &'a Shot,
    pub worn: &'a Worn,
    /// The name of each material of each character.
    names: Vec<Vec<String>>,
}

impl<'a> Materials<'a> {
    pub fn new(shot: &'a Shot, worn: &'a Worn) -> Self {
        let characters = shot.characters.iter().map(|character| &character.wardrobe.materials);
        let names = characters.map(|own| identifiers(own.iter().map(|own| own.name.as_str())));
        Self { shot, worn, names: names.collect() }
    }

    fn name(&self, character: usize, material: usize) -> &str {
        &self.names[character][material]
    }

    /// What the mesh of a class has. An instancer's has its agents' `textures`.
    pub fn mesh(
        &self,
        layer: &mut Layer,
        outfit: &Outfit,
        body: &Body,
        textures: &[Option<usize>],
    ) {
        let number = |layer: &mut Layer, value: f64| layer.number(value, 0);
        emit!(layer, "\t\t\tuniform token subsetFamily:materialBind:familyType = \"partition\"");
        // Each agent gives only its own palette, which these index.
        let materials = body.materials.iter().map(|&material| f64::from(material));
        if textures.is_empty() {
            layer.array("\t\t\tint[] primvars:displayColor:indices", materials, number, "");
        }
        for &material in &self.worn.outfits[outfit] {
            emit!(
                layer,
                r#"			def GeomSubset "{}" (prepend apiSchemas = ["MaterialBindingAPI"])
			{{
				uniform token elementType = "face"
				uniform token familyName = "materialBind"
				rel material:binding = <{}>"#,
                self.name(outfit.character, material),
                self.plain(outfit.character, material)
            );
            let faces =
                body.materials.iter().zip(0..).filter(|face| usize::from(*face.0) == material);
            layer.array("\t\t\t\tint[] indices", faces.map(|face| f64::from(face.1)), number, "");
            emit!(layer, "\t\t\t}}");
        }
    }

    /// What a near agent adds to its class's mesh.
    pub fn agent(&self, layer: &mut Layer, number: usize, outfit: &Outfit) {
        let look = self.shot.look(number);
        let (declaration, by_face) =
            ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
        layer.array(declaration, look.colors.iter().copied(), Layer::color, by_face);
        for &material in &self.worn.outfits[outfit] {
            let finish = Finish::of(self.shot, outfit.character, &look, material);
            let Some(path) = self.textured(&finish) else { continue };
            emit!(layer, "\t\t\tover \"{}\"\n\t\t\t{{", self.name(outfit.character, material));
            emit!(layer, "\t\t\t\trel material:binding = <{path}>\n\t\t\t}}");
        }
    }

    /// What an instancer has for each of its agents, who are of one character.
    pub fn instances(&self, layer: &mut Layer, agents: &[usize]) {
        let wardrobe = &self.shot.characters[self.shot.character_of(agents[0])].wardrobe;
        let material = wardrobe.tinted.unwrap_or(0);
        let colors =
            agents.iter().map(|&agent| self.shot.look(agent).colors.get(material).copied());
        let (declaration, each) =
            ("\t\tcolor3f[] primvars:displayColor", " (interpolation = \"vertex\")");
        layer.array(declaration, colors.flatten(), Layer::color, each);
    }

    /// The path of one with no texture, which takes its colour from the mesh.
    fn plain(&self, character: usize, material: usize) -> String {
        format!("/crowd/materials/character{character}/{}", self.name(character, material))
    }

    /// The path of one that has a texture, and so a colour of its own to multiply it by.
    fn textured(&self, finish: &Finish) -> Option<String> {
        let (scope, name) = (scope(finish), self.name(finish.character, finish.material));
        finish.texture.map(|_| format!("/crowd/materials/{scope}/{name}"))
    }

    pub fn write(&self, layer: &mut Layer, textures: &Textures) {
        let Self { shot, worn, .. } = self;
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
