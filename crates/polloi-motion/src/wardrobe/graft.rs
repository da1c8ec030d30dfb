//! Joins one character's wardrobe to another's.

use glam::Vec3;

use super::gather::unused;
use super::{Choice, Piece, Wardrobe};

impl Wardrobe {
    /// Adds a rider's wardrobe, moved by `shift`. Its joints are numbered on from `first_joint`.
    pub(crate) fn graft(&mut self, mut rider: Self, first_joint: usize, shift: Vec3) {
        let (first_piece, first_material) = (self.pieces.len(), self.materials.len());
        let textures: Vec<usize> = rider.textures.iter().map(|own| self.add_texture(own)).collect();
        for mut material in rider.materials {
            material.name =
                unused(&material.name, "material", self.materials.iter().map(|own| &own.name));
            material.textures.iter_mut().for_each(|own| own.0 = textures[own.0]);
            self.materials.push(material);
        }
        self.tinted = rider.tinted.map(|own| own + first_material).or(self.tinted);

        // Each level is as rough as the rougher of the two, and the one with fewer repeats its last.
        let levels = self.errors.len().max(rider.errors.len());
        for errors in [&mut self.errors, &mut rider.errors] {
            errors.resize(levels, errors[errors.len() - 1]);
        }
        self.errors.iter_mut().zip(rider.errors).for_each(|(own, other)| *own = own.max(other));
        for mut piece in rider.pieces {
            for body in &mut piece.levels {
                body.materials.iter_mut().for_each(|own| *own += first_material as u16);
                for vertex in &mut body.vertices {
                    vertex.position += shift;
                    vertex.joints = vertex.joints.map(|own| own + first_joint as u16);
                }
            }
            let name = unused(&piece.name, "mesh", self.pieces.iter().map(|own| &own.name));
            self.pieces.push(Piece {
                name,
                joint: piece.joint.map(|own| own + first_joint),
                ..piece
            });
        }
        for piece in &mut self.pieces {
            piece.levels.resize(levels, piece.levels[piece.levels.len() - 1].clone());
        }
        for mut choice in rider.choices {
            choice
                .options
                .iter_mut()
                .flat_map(|own| &mut own.pieces)
                .for_each(|own| *own += first_piece);
            let name = unused(&choice.name, "choice", self.choices.iter().map(|own| &own.name));
            self.choices.push(Choice { name, ..choice });
        }
    }
}
