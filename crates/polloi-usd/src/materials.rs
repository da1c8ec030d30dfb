//! The studio's materials as preview surfaces which agents share, or as those of a look.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use polloi_crowd::{Finish, Outfit, Worn};
use polloi_io::look::Rebinding;
use polloi_io::textures::Textures;
use polloi_job::Result;
use polloi_motion::Body;
use polloi_shot::Shot;

use crate::Export;
use crate::layer::{Layer, emit, quoted};
use crate::primvars::{Primvars, Rate, Variables};

/// The materials of what a stage's agents wear.
pub(super) struct Materials<'a> {
    shot: &'a Shot,
    pub worn: &'a Worn,
    look: Option<&'a Rebinding>,
    pub primvars: Primvars<'a>,
}

/// A preview surface.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Surface {
    /// It takes the agent's colour. These are its character and its material.
    Plain(usize, usize),
    /// A texture times a colour of its own, which every renderer can show.
    Textured(Finish),
    /// This texture times the agent's colour, for instances whose colours differ.
    Tinted(usize, usize, usize),
}

impl<'a> Materials<'a> {
    pub fn new(export: &'a Export, worn: &'a Worn, variables: Variables) -> Self {
        let primvars = Primvars::new(export, variables);
        Self { shot: export.shot, worn, look: export.look.as_ref(), primvars }
    }

    /// What the mesh of a class has. An instancer's has its agents' `textures`.
    pub fn mesh(
        &self,
        layer: &mut Layer,
        outfit: &Outfit,
        body: &Body,
        textures: &[Option<usize>],
    ) {
        if textures.is_empty() {
            // Each agent gives only its own palette, which these index.
            let whole = |layer: &mut Layer, &material: &u16| layer.whole(material.into());
            layer.array("\t\t\tint[] primvars:displayColor:indices", &body.materials, whole, "");
        }
        let texture = |material: usize| textures.get(material).copied().flatten();
        self.subsets(layer, outfit.character, body, |own| {
            self.shared(outfit.character, own, texture(own))
        });
    }

    /// What a near agent adds to its class's mesh.
    pub fn agent(&self, layer: &mut Layer, number: usize, outfit: &Outfit) {
        let (look, used) = (self.shot.look(number), &self.worn.outfits[outfit]);
        let (declaration, by_face) =
            ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
        layer.array(declaration, look.colors.iter().copied(), Layer::color, by_face);
        self.primvars.of_agent(layer, "\t\t\t", number, used);
        for &material in used {
            let finish = Finish::of(self.shot, outfit.character, &look, material);
            if finish.texture.is_some() {
                let name = self.primvars.material(outfit.character, material);
                let path = self.binding(Surface::Textured(finish));
                emit!(layer, "\t\t\tover \"{name}\"\n\t\t\t{{");
                emit!(layer, "\t\t\t\trel material:binding = <{path}>\n\t\t\t}}");
            }
        }
    }

    /// What a mesh has that is one agent's alone.
    pub fn own_mesh(&self, layer: &mut Layer, number: usize, body: &Body) {
        let (look, character) = (self.shot.look(number), self.shot.character_of(number));
        let (declaration, by_face) =
            ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
        layer.array(declaration, look.colors.iter().copied(), Layer::color, by_face);
        let whole = |layer: &mut Layer, &material: &u16| layer.whole(material.into());
        layer.array("\t\t\tint[] primvars:displayColor:indices", &body.materials, whole, "");
        self.subsets(layer, character, body, |material| {
            Surface::of(Finish::of(self.shot, character, &look, material))
        });
    }

    /// What an instancer has for each of its agents, but for variables that change.
    pub fn instances(
        &self,
        layer: &mut Layer,
        agents: &[usize],
        outfit: &Outfit,
        textures: &[Option<usize>],
    ) {
        let Some(used) = self.worn.outfits.get(outfit) else { return };
        let looks = Vec::from_iter(agents.iter().map(|&agent| self.shot.look(agent)));
        let rate = Rate { indent: "\t\t", is_instanced: true };
        self.primvars.of_looks(layer, rate, agents, &looks, used);
        let tinted = self.shot.characters[outfit.character].wardrobe.tinted;
        let colors =
            |material: usize| looks.iter().map(move |look| look.colors[material].as_dvec3());
        let shown = colors(tinted.filter(|own| used.contains(own)).unwrap_or(used[0]));
        rate.write(layer, "color3f", "displayColor", shown, |layer, own| {
            layer.terse(&own.to_array(), 3)
        });
        for &material in used {
            if let Surface::Tinted(..) = self.shared(outfit.character, material, textures[material])
            {
                let name = format!("tint_{}", self.primvars.material(outfit.character, material));
                let tint = |layer: &mut Layer, own: glam::DVec3| {
                    layer.terse(&own.extend(1.0).to_array(), 4)
                };
                rate.write(layer, "float4", &name, colors(material), tint);
            }
        }
    }

    fn subsets(
        &self,
        layer: &mut Layer,
        character: usize,
        body: &Body,
        surface: impl Fn(usize) -> Surface,
    ) {
        emit!(layer, "\t\t\tuniform token subsetFamily:materialBind:familyType = \"partition\"");
        for material in BTreeSet::from_iter(body.materials.iter().map(|&own| usize::from(own))) {
            emit!(
                layer,
                r#"			def GeomSubset "{}" (prepend apiSchemas = ["MaterialBindingAPI"])
			{{
				uniform token elementType = "face"
				uniform token familyName = "materialBind"
				rel material:binding = <{}>"#,
                self.primvars.material(character, material),
                self.binding(surface(material))
            );
            let faces =
                (0..body.materials.len()).filter(|&at| usize::from(body.materials[at]) == material);
            layer.array("\t\t\t\tint[] indices", faces, Layer::whole, "");
            emit!(layer, "\t\t\t}}");
        }
    }

    /// The surface that suits all who have a material with this texture.
    fn shared(&self, character: usize, material: usize, texture: Option<usize>) -> Surface {
        let is_it = |own: &&Finish| {
            (own.character, own.material, own.texture) == (character, material, texture)
        };
        let mut finishes = self.worn.finishes.iter().filter(is_it);
        match (texture, finishes.next(), finishes.next()) {
            (Some(_), Some(&only), None) => Surface::Textured(only),
            (Some(texture), Some(_), _) => Surface::Tinted(character, material, texture),
            _ => Surface::Plain(character, material),
        }
    }

    /// The path of the look's material, or else of the preview surface.
    fn binding(&self, surface: Surface) -> String {
        match self.look.and_then(|look| look.prims.get(&surface.material())) {
            Some(prim) => format!("/crowd/looks{prim}"),
            None => self.path(surface),
        }
    }

    fn path(&self, surface: Surface) -> String {
        let (character, material) = surface.material();
        format!(
            "/crowd/materials/{}/{}",
            surface.scope(),
            self.primvars.material(character, material)
        )
    }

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
    fn of(finish: Finish) -> Self {
        match finish.texture {
            Some(_) => Self::Textured(finish),
            None => Self::Plain(finish.character, finish.material),
        }
    }

    /// Its character and its material.
    fn material(self) -> (usize, usize) {
        match self {
            Self::Plain(character, material) | Self::Tinted(character, material, _) => {
                (character, material)
            }
            Self::Textured(finish) => (finish.character, finish.material),
        }
    }

    fn scope(self) -> String {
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

/// Refers to a look's top prims whole, so that materials keep the nodes that they share. Any
/// shader balls and lights among them are hidden.
fn library(layer: &mut Layer, look: &Rebinding, file: &Path) {
    let path = relative(&look.library, file);
    let asset = match path.contains('@') {
        true => format!("@@@{}@@@", path.replace("@@@", "\\@@@")),
        false => format!("@{path}@"),
    };
    emit!(layer, "\tdef Scope \"looks\"\n\t{{\n\t\ttoken visibility = \"invisible\"");
    for top in BTreeSet::from_iter(look.prims.values().filter_map(|own| own.split('/').nth(1))) {
        emit!(layer, "\t\tdef \"{top}\" (references = {asset}</{top}>)\n\t\t{{\n\t\t}}");
    }
    emit!(layer, "\t}}");
}

/// How the layer at `from` names a file. USD follows `..` by the text of a path, and so does this.
pub(super) fn relative(file: &Path, from: &Path) -> String {
    let plain = |path: &Path| {
        let mut plain = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or(path.into()).components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    };
    let (file, folder) = (plain(file), plain(from).with_file_name(""));
    let mut above = folder.ancestors().enumerate();
    let found = above.find_map(|(count, own)| Some((count, file.strip_prefix(own).ok()?)));
    let (start, rest) = match found {
        Some((0, rest)) => ("./".into(), rest),
        Some((count, rest)) => ("../".repeat(count), rest),
        // It is on another drive.
        None => (String::new(), &*file),
    };
    start + &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
