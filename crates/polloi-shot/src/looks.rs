//! How each agent looks, drawn by its identity.

use glam::Vec3;
use polloi_motion::{Look, Material, Wardrobe, linear};

use crate::{Purpose, Random, Shot};

/// How much of its own colour the tinted material keeps under a placement's.
const OWN_COLOR: f32 = 0.16;

impl Shot {
    /// What an agent may wear.
    pub fn wardrobe_of(&self, agent: usize) -> &Wardrobe {
        &self.characters[self.character_of(agent)].wardrobe
    }

    /// An agent's pieces, colours, textures and size.
    pub fn look(&self, agent: usize) -> Look {
        let wardrobe = self.wardrobe_of(agent);
        let options: Vec<usize> = (wardrobe.choices.iter())
            .map(|choice| {
                let weights = choice.options.iter().map(|option| option.weight);
                weighted(weights, &mut self.draw(agent, 1, &choice.name))
            })
            .collect();
        let color = |(index, material): (usize, &Material)| {
            let tint = self.placement_of(agent).color.filter(|_| wardrobe.tinted == Some(index));
            linear(color(material, tint, &mut self.draw(agent, 2, &material.name)))
        };
        let texture = |material: &Material| {
            let weights = material.textures.iter().map(|texture| texture.1);
            let chosen = weighted(weights, &mut self.draw(agent, 3, &material.name));
            material.textures.get(chosen).map(|texture| texture.0)
        };
        Look {
            pieces: wardrobe.worn(&options),
            options,
            colors: wardrobe.materials.iter().enumerate().map(color).collect(),
            textures: wardrobe.materials.iter().map(texture).collect(),
            size: self.size(agent),
        }
    }

    /// An agent's scale. This is much quicker than its whole look.
    pub fn size(&self, agent: usize) -> f32 {
        let [least, most] = self.wardrobe_of(agent).size;
        if least == most {
            return least;
        }
        self.random(agent, Purpose::Looks).between(least.into(), most.into()) as f32
    }

    /// An agent's numbers for one named thing of one kind, which no other name's presence changes.
    fn draw(&self, agent: usize, kind: u64, name: &str) -> Random {
        let placement = self.placement_of(agent);
        let key = Random::key(placement.key.wrapping_add(kind), name);
        Random::new(key, agent - placement.first, Purpose::Looks)
    }
}

/// An index, with chances in proportion to the weights.
fn weighted(weights: impl Iterator<Item = f32> + Clone, random: &mut Random) -> usize {
    let mut left = random.between(0.0, weights.clone().map(f64::from).sum());
    let mut weights = weights.map(f64::from);
    let is_reached = |weight| {
        left -= weight;
        left < 0.0
    };
    weights.position(is_reached).unwrap_or(0)
}

/// In sRGB.
fn color(material: &Material, tint: Option<Vec3>, random: &mut Random) -> Vec3 {
    let (palette, part) = (&material.palette, random.between(0.0, 1.0));
    let last = palette.len() - 1;
    let own = if material.blend {
        let place = part * last as f64;
        palette[place as usize].lerp(palette[last.min(place as usize + 1)], place.fract() as f32)
    } else {
        palette[last.min((part * palette.len() as f64) as usize)]
    };
    let darkening = random.between(0.0, material.shade.into()) as f32;
    tint.map_or(own, |tint| tint.lerp(own, OWN_COLOR)) * (1.0 - darkening)
}
