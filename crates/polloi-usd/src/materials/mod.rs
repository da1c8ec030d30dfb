//! The studio's materials, bound to meshes as preview surfaces or as those of a look.

mod look;
mod surfaces;

use std::collections::BTreeSet;

use polloi_crowd::{Finish, Outfit, Worn};
use polloi_io::look::Rebinding;
use polloi_motion::{Body, Look};
use polloi_shot::Shot;

use crate::Export;
use crate::layer::{Layer, emit};
use crate::primvars::{Primvars, Rate, Variables};
pub use look::relative;
use surfaces::Surface;

/// The materials of what a stage's agents wear.
pub(super) struct Materials<'a> {
    shot: &'a Shot,
    pub worn: &'a Worn,
    look: Option<&'a Rebinding>,
    pub primvars: Primvars<'a>,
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
            palette_indices(layer, body);
        }
        let texture = |material: usize| textures.get(material).copied().flatten();
        self.subsets(layer, outfit.character, body, |own| {
            self.shared(outfit.character, own, texture(own))
        });
    }

    /// What a near agent adds to its class's mesh.
    pub fn agent(&self, layer: &mut Layer, number: usize, outfit: &Outfit) {
        let (look, used) = (self.shot.look(number), &self.worn.outfits[outfit]);
        palette(layer, &look);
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
        palette(layer, &look);
        palette_indices(layer, body);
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
}

/// An agent's colour for each material.
fn palette(layer: &mut Layer, look: &Look) {
    let (declaration, by_face) =
        ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
    layer.array(declaration, look.colors.iter().copied(), Layer::color, by_face);
}

/// Each face's place in a palette.
fn palette_indices(layer: &mut Layer, body: &Body) {
    let whole = |layer: &mut Layer, &material: &u16| layer.whole(material.into());
    layer.array("\t\t\tint[] primvars:displayColor:indices", &body.materials, whole, "");
}
