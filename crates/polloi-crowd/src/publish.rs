//! A changed model or look in place of the one that was simulated.

use std::sync::Arc;

use polloi_job::{Error, Result};
use polloi_motion::{Character, Library, Piece, Wardrobe};
use polloi_shot::Part;

use crate::Crowd;

/// The part of a character's height by which a joint may have moved.
const LEEWAY: f32 = 0.002;
const FIX: &str = "keep the skeleton as it was, or simulate again with this character";

impl Crowd {
    /// Gives one of the shot's characters another's meshes, materials and variety. It keeps its
    /// skeleton, its clips and its sizes, which decided how it moves. An error has no place yet.
    pub fn republish(&mut self, character: usize, changed: &Character) -> Result<()> {
        let old = self.shot().characters[character].clone();
        let joints = fit(&old, changed)?;
        let mut wardrobe = Wardrobe { size: old.wardrobe.size, ..changed.wardrobe.clone() };
        for piece in &mut wardrobe.pieces {
            piece.joint = piece.joint.map(|own| joints[own]);
            for vertex in piece.levels.iter_mut().flat_map(|body| &mut body.vertices) {
                vertex.joints = vertex.joints.map(|own| joints[usize::from(own)] as u16);
            }
        }
        let shot = self.shot_mut();
        for agent in 0..shot.cast.len() {
            if shot.character_of(agent) == character {
                shot.cast[agent] = recast(&shot.cast[agent], &old.wardrobe, &wardrobe);
            }
        }
        shot.characters[character].wardrobe = wardrobe.clone();
        self.libraries[character] = Arc::new(Library::new(Character { wardrobe, ..old }));
        Ok(())
    }
}

/// For each joint of a changed character, the old one that moves it. A new prop moves with its holder.
fn fit(old: &Character, new: &Character) -> Result<Vec<usize>> {
    let [was, is] = [old, new].map(|own| own.skeleton.rest_positions());
    let misfit = |how: String| {
        Error::new(format!("this skeleton does not fit the cache's: {how}")).help(FIX)
    };
    let (mut joints, mut is_prop) = (Vec::<usize>::new(), Vec::new());
    for (index, joint) in new.skeleton.joints.iter().enumerate() {
        let (name, above) = (&joint.name, new.carrier(index).filter(|&own| own < index));
        let is_its_own = |piece: &Piece| {
            let mut vertices = piece.levels[0].vertices.iter();
            piece.name == *name && vertices.all(|own| usize::from(own.joints[0]) >= index)
        };
        let names_a_piece = new.wardrobe.pieces.iter().any(is_its_own);
        is_prop.push(above.is_some_and(|own| is_prop[own] || names_a_piece));
        let same = old.skeleton.find(name);
        let hangs_alike = |&own: &usize| match is_prop[index] {
            true => old.carrier(own) == above.map(|at| joints[at]),
            false => old.skeleton.joints[own].parent == joint.parent.map(|at| joints[at]),
        };
        joints.push(match (same.filter(hangs_alike), above.filter(|_| is_prop[index])) {
            (Some(own), Some(_)) => own,
            (None, Some(above)) => joints[above],
            (Some(own), None) if was[own].distance(is[index]) <= LEEWAY * old.height() => own,
            (Some(own), None) => {
                let millimetres = 1000.0 * was[own].distance(is[index]);
                return Err(misfit(format!(
                    "`{name}` has moved {millimetres:.0} mm in the bind pose"
                )));
            }
            (None, None) if same.is_some() => {
                return Err(misfit(format!("`{name}` has another parent")));
            }
            (None, None) => return Err(misfit(format!("the cache has no joint `{name}`"))),
        });
    }
    Ok(joints)
}

/// What a cast gave an agent, found by name in a new wardrobe. What is gone is drawn at random.
fn recast(part: &Part, old: &Wardrobe, new: &Wardrobe) -> Part {
    let option = |choice: &polloi_motion::Choice| {
        let at = old.choices.iter().position(|own| own.name == choice.name)?;
        let name = &old.choices[at].options[(*part.options.get(at)?)?].name;
        choice.options.iter().position(|own| own.name == *name)
    };
    let mut recast = Part { gait: part.gait, phase: part.phase, ..Part::default() };
    recast.options = new.choices.iter().map(option).collect();
    for material in &new.materials {
        let at =
            old.materials.iter().position(|own| own.name == material.name).unwrap_or(usize::MAX);
        recast.colors.push(part.colors.get(at).copied().flatten());
        recast.shades.push(part.shades.get(at).copied().flatten());
        let name = part.textures.get(at).copied().flatten().map(|own| &old.textures[own].name);
        let mut offered = material.textures.iter().map(|own| own.0);
        recast.textures.push(offered.find(|&own| Some(&new.textures[own].name) == name));
    }
    recast
}
