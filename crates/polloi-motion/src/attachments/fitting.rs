//! Gives a character props and chains.

use glam::{Affine3, Quat, Vec3};

use super::{MOST_PROPS, Prop};
use crate::capture::Fault;
use crate::model::Model;
use crate::puppet::{Link, Turn};
use crate::wardrobe::unused;
use crate::{Character, Joint, Piece};

impl Character {
    /// Adds a model as one piece, which `holder` carries. `placed` is from the model's space to
    /// the skeleton's, with the holder at rest as its origin. Gives any warnings.
    pub fn add_prop(
        &mut self,
        name: &str,
        model: &Model,
        (holder, placed): (usize, Affine3),
        drops: bool,
    ) -> Result<Vec<String>, Fault> {
        if self.wardrobe.pieces.iter().any(|piece| piece.name == name) {
            let message = format!("there is already a piece named `{name}`");
            return Err(Fault::new(message, "give the prop another `name`"));
        }
        if self.skeleton.joints.len() + model.nodes.len() >= u16::MAX.into() {
            return Err(Fault::new("the prop has too many joints", "use a lighter one"));
        }
        let placed = Affine3::from_translation(self.skeleton.rest_positions()[holder]) * placed;
        let own = self.add_joint(name, holder, placed.translation, drops);
        let world: Vec<Affine3> = model.at_rest().into_iter().map(|node| placed * node).collect();
        let mut joints: Vec<Option<usize>> = Vec::new();
        for (node, world) in model.nodes.iter().zip(&world) {
            let above = node.parent.and_then(|parent| joints[parent]).unwrap_or(own);
            let added =
                node.is_joint.then(|| self.add_joint(&node.name, above, world.translation, false));
            joints.push(added.or(Some(above)));
        }

        let first = self.wardrobe.pieces.len();
        let warnings = self.wardrobe.add(model, &self.skeleton, &joints, &world);
        let merge = |mut whole: Piece, part: Piece| {
            whole.levels.iter_mut().zip(&part.levels).for_each(|(own, part)| own.append(part));
            Piece { joint: whole.joint.filter(|_| whole.joint == part.joint), ..whole }
        };
        let piece = self.wardrobe.pieces.drain(first..).reduce(merge);
        let piece =
            piece.ok_or_else(|| Fault::new("the prop has no mesh", "name a file with one"))?;
        self.wardrobe.pieces.push(Piece { name: name.into(), ..piece });
        if drops {
            self.list_prop(first, own)?;
        }
        Ok(warnings)
    }

    /// Lets one of its rigid pieces be dropped.
    pub fn loosen(&mut self, piece: usize) -> Result<(), Fault> {
        let Piece { name, joint, .. } = &self.wardrobe.pieces[piece];
        let (name, Some(holder)) = (name.clone(), *joint) else {
            let message = format!("`{name}` is skinned, so it cannot be dropped");
            return Err(Fault::new(message, "parent it to a joint in place of skinning it"));
        };
        let own = self.add_joint(&name, holder, self.skeleton.rest_positions()[holder], true);
        let Piece { joint, levels, .. } = &mut self.wardrobe.pieces[piece];
        *joint = Some(own);
        levels
            .iter_mut()
            .flat_map(|body| &mut body.vertices)
            .for_each(|at| at.joints[0] = own as u16);
        self.list_prop(piece, own)
    }

    fn list_prop(&mut self, piece: usize, joint: usize) -> Result<(), Fault> {
        if self.attachments.props.len() == MOST_PROPS {
            let message = format!("a character can drop at most {MOST_PROPS} props");
            return Err(Fault::new(message, "give some `drops = false`"));
        }
        let (piece, rest) = (&self.wardrobe.pieces[piece], self.skeleton.rest_positions()[joint]);
        let points: Vec<_> = piece.levels[0].vertices.iter().map(|at| at.position - rest).collect();
        self.attachments.props.push(Prop::new(&piece.name, joint, &points));
        Ok(())
    }

    /// A joint that follows `leader`, at a point of the skeleton's space. One that is `loose` has
    /// no parent, so that it can stay behind.
    fn add_joint(&mut self, name: &str, leader: usize, at: Vec3, loose: bool) -> usize {
        let (joint, offset) =
            (self.skeleton.joints.len(), at - self.skeleton.rest_positions()[leader]);
        let mut puppet = self.puppet.take().unwrap_or_else(|| crate::rigging::unrigged(self));
        let turn = Turn::Own(Quat::IDENTITY);
        puppet.links.push(Link { joint, leader: Some(leader), offset, turn });
        self.puppet = Some(puppet);
        let name = unused(name, "joint", self.skeleton.joints.iter().map(|joint| &joint.name));
        self.skeleton.joints.push(if loose {
            Joint { slides: true, ..Joint::new(name, None, at) }
        } else {
            Joint::new(name, Some(leader), offset)
        });
        joint
    }
}
