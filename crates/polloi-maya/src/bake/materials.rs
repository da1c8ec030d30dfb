//! Lambert materials, shared by every agent and every bake that wears nearly the same.

use std::collections::BTreeMap;

use glam::Vec3;
use polloi_crowd::{Finish, Shade};
use polloi_io::textures::Textures;
use polloi_io::writing::identifiers;
use polloi_job::Result;
use polloi_shot::Shot;
use xxhash_rust::xxh3::xxh3_64;

use crate::attribute::{Attribute, Kind};
use crate::edit::{Edit, Under, Value};
use crate::scene::Scene;

/// The shading groups of a scene.
#[derive(Default)]
pub(super) struct Materials {
    /// By the name that the material was asked to have.
    named: BTreeMap<String, String>,
    finishes: BTreeMap<Finish, String>,
}

impl Materials {
    /// Those of earlier bakes. Deleting a material in Maya leaves its group, which is of no use.
    pub fn already_in(scene: &dyn Scene) -> Result<Self> {
        let (mut named, mut groups) = (BTreeMap::new(), scene.nodes("shadingEngine")?);
        groups.sort();
        let shader = Attribute::new("surfaceShader", "ss", Kind::Link);
        for group in groups {
            // Maya may have added a number.
            let name = group.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix("SG");
            let Some(name) = name else { continue };
            if !scene.sources(&group, &shader)?.is_empty() {
                named.entry(name.to_owned()).or_insert(group);
            }
        }
        Ok(Self { named, finishes: BTreeMap::new() })
    }

    /// Creates a material for each finish that has none.
    pub fn add<'a>(
        &mut self,
        edit: &mut dyn Edit,
        shot: &Shot,
        finishes: impl IntoIterator<Item = &'a Finish>,
        textures: &Textures,
    ) -> Result<()> {
        let mut hashes = BTreeMap::new();
        for finish in finishes {
            let materials = shot.characters[finish.character].wardrobe.materials.iter();
            let names = identifiers(materials.map(|material| material.name.as_str()));
            let mut name = format!("{}_c{}", names[finish.material], finish.shade);
            if let Some(texture) = finish.texture(shot) {
                let hash = hashes.entry((finish.character, finish.texture));
                name +=
                    &format!("_t{:08x}", hash.or_insert_with(|| xxh3_64(&texture.bytes) as u32));
            }
            let group =
                self.find_or_make(edit, &name, finish.color(shot), textures.path(finish))?;
            self.finishes.insert(*finish, group);
        }
        Ok(())
    }

    /// The shading group of a finish that was added.
    pub fn group(&self, finish: &Finish) -> &str {
        &self.finishes[finish]
    }

    /// The shading group of a linear colour that is no character's.
    pub fn plain(&mut self, edit: &mut dyn Edit, name: &str, color: Vec3) -> Result<String> {
        self.find_or_make(edit, &format!("{name}_c{}", Shade::of(color)), color, None)
    }

    fn find_or_make(
        &mut self,
        edit: &mut dyn Edit,
        name: &str,
        color: Vec3,
        picture: Option<String>,
    ) -> Result<String> {
        if let Some(group) = self.named.get(name) {
            return Ok(group.clone());
        }
        let material = edit.create("lambert", name, Under::Nothing)?;
        edit.set(&material, "c", Value::Floats(&color.to_array()))?;
        let group = edit.create("shadingEngine", &format!("{name}SG"), Under::Nothing)?;
        edit.set(&group, "ihi", Value::Wholes(&[0]))?;
        edit.set(&group, "ro", Value::Flag(true))?;
        let info = edit.create("materialInfo", &format!("{name}Info"), Under::Nothing)?;
        edit.connect((&material, "oc"), (&group, "ss"))?;
        edit.connect((&group, "msg"), (&info, "sg"))?;
        edit.connect((&material, "msg"), (&info, "m"))?;
        edit.append((&group, "pa"), ("renderPartition", "st"))?;
        edit.append((&material, "msg"), ("defaultShaderList1", "s"))?;
        if let Some(picture) = picture {
            let file = edit.create("file", &format!("{name}File"), Under::Nothing)?;
            edit.set(&file, "ftn", Value::Text(&picture))?;
            if picture.contains(polloi_motion::udim::UDIM) {
                // The UV tiling mode "UDIM (Mari)".
                edit.set(&file, "uvt", Value::Wholes(&[3]))?;
            }
            edit.set(&file, "cg", Value::Floats(&color.to_array()))?;
            edit.connect((&file, "oc"), (&material, "c"))?;
            edit.append((&file, "msg"), (&info, "t"))?;
            edit.append((&file, "msg"), ("defaultTextureList1", "tx"))?;
        }
        self.named.insert(name.into(), group.clone());
        Ok(group)
    }
}
