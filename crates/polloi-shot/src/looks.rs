//! How each agent looks and walks: drawn by its identity, unless the cast says.

use glam::Vec3;
use polloi_motion::{Choice, Look, Material, SIZES, Wardrobe, linear};

use crate::{Part, Purpose, Random, Retouch, Shot};

/// How much of its own colour the tinted material keeps under a placement's.
const OWN_COLOR: f32 = 0.16;
/// The part of an agent that the cast leaves out.
static RANDOM: Part = Part {
    gait: None,
    phase: None,
    options: Vec::new(),
    colors: Vec::new(),
    shades: Vec::new(),
    textures: Vec::new(),
};

impl Shot {
    /// What an agent may wear.
    pub fn wardrobe_of(&self, agent: usize) -> &Wardrobe {
        &self.characters[self.character_of(agent)].wardrobe
    }

    /// An agent's pieces, colours, textures and size.
    pub fn look(&self, agent: usize) -> Look {
        self.look_in(agent, self.part_given(agent))
    }

    /// How an agent would look if it were given a part.
    pub fn look_in(&self, agent: usize, part: &Part) -> Look {
        let wardrobe = self.wardrobe_of(agent);
        let (options, materials) = (self.options(agent, part), 0..wardrobe.materials.len());
        let color = |material: usize| {
            let (own, shade) = self.color(agent, part, material);
            let tint = self.placement_of(agent).color.filter(|_| wardrobe.tinted == Some(material));
            let tint = tint.filter(|_| !self.retouch(agent).is_untinted);
            linear(tint.map_or(own, |tint| tint.lerp(own, OWN_COLOR)) * (1.0 - shade))
        };
        Look {
            pieces: wardrobe.worn(&options),
            options,
            colors: materials.clone().map(color).collect(),
            textures: materials.map(|material| self.texture(agent, part, material)).collect(),
            size: self.size(agent),
        }
    }

    /// The part that gives an agent what it has now, with nothing that varies left to chance.
    pub fn part(&self, agent: usize) -> Part {
        let (given, materials) = (self.part_given(agent), &self.wardrobe_of(agent).materials);
        let mut part = Part {
            gait: Some(self.style(agent) as u8),
            phase: Some(((100.0 * self.phase(agent)).round() as u8) % 100),
            options: self.options(agent, given).into_iter().map(Some).collect(),
            ..Part::default()
        };
        for (index, material) in materials.iter().enumerate() {
            let (color, shade) = self.color(agent, given, index);
            let color = color.to_array().map(|channel| (255.0 * channel).round() as u8);
            let is_given = of(&given.colors, index).is_some();
            part.colors.push((is_given || material.palette.len() > 1).then_some(color));
            part.shades
                .push((material.shade > 0.0).then_some(((100.0 * shade).round() as u8).min(99)));
            part.textures
                .push(self.texture(agent, given, index).filter(|_| material.textures.len() > 1));
        }
        part
    }

    /// An agent's scale: its character's times its type's. This is much quicker than its whole look.
    pub fn size(&self, agent: usize) -> f32 {
        if let Some(size) = self.retouch(agent).size {
            return size;
        }
        let kind = &self.agent_types[self.placement_of(agent).agent_type];
        let mut random = self.random(agent, Purpose::Looks);
        let [own, of_type] = [self.wardrobe_of(agent).size, kind.size]
            .map(|[least, most]| random.between(least.into(), most.into()) as f32);
        (own * of_type).clamp(SIZES[0], SIZES[1])
    }

    /// The random number that chooses an agent's clips.
    pub fn style(&self, agent: usize) -> u32 {
        if let Some(style) = self.retouch(agent).style {
            return style;
        }
        let drawn = self.random(agent, Purpose::Style).bits() as u32;
        self.part_given(agent).gait.map_or(drawn, |gait| drawn & !0xff | u32::from(gait))
    }

    /// Where in its stride an agent starts, from 0 up to 1.
    pub fn phase(&self, agent: usize) -> f32 {
        let drawn = || self.random(agent, Purpose::Phase).between(0.0, 0.9999) as f32;
        self.part_given(agent).phase.map_or_else(drawn, |hundredths| f32::from(hundredths) / 100.0)
    }

    fn retouch(&self, agent: usize) -> Retouch {
        self.retouches.get(agent).copied().unwrap_or_default()
    }

    fn part_given(&self, agent: usize) -> &Part {
        self.cast.get(agent).unwrap_or(&RANDOM)
    }

    fn options(&self, agent: usize, part: &Part) -> Vec<usize> {
        let option = |(index, choice): (usize, &Choice)| {
            let weights = choice.options.iter().map(|option| option.weight);
            of(&part.options, index)
                .unwrap_or_else(|| weighted(weights, &mut self.draw(agent, 1, &choice.name)))
        };
        self.wardrobe_of(agent).choices.iter().enumerate().map(option).collect()
    }

    /// A material's own colour in sRGB, and the part by which it is darker.
    fn color(&self, agent: usize, part: &Part, index: usize) -> (Vec3, f32) {
        let material = &self.wardrobe_of(agent).materials[index];
        let random = &mut self.draw(agent, 2, &material.name);
        let (place, shade) = (random.between(0.0, 1.0), random.between(0.0, material.shade.into()));
        let given = of(&part.colors, index).map(|bytes| Vec3::from(bytes.map(f32::from)) / 255.0);
        let given_shade = of(&part.shades, index).map(|hundredths| f32::from(hundredths) / 100.0);
        (given.unwrap_or_else(|| along(material, place)), given_shade.unwrap_or(shade as f32))
    }

    fn texture(&self, agent: usize, part: &Part, index: usize) -> Option<usize> {
        let Material { name, textures, .. } = &self.wardrobe_of(agent).materials[index];
        let weights = textures.iter().map(|texture| texture.1);
        let drawn = || weighted(weights, &mut self.draw(agent, 3, name));
        (!textures.is_empty())
            .then(|| of(&part.textures, index).unwrap_or_else(|| textures[drawn()].0))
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

/// The colour at a part of the way along a palette.
fn along(Material { palette, blend, .. }: &Material, part: f64) -> Vec3 {
    let last = palette.len() - 1;
    if !blend {
        return palette[last.min((part * palette.len() as f64) as usize)];
    }
    let place = part * last as f64;
    palette[place as usize].lerp(palette[last.min(place as usize + 1)], place.fract() as f32)
}

fn of<T: Copy>(given: &[Option<T>], index: usize) -> Option<T> {
    given.get(index).copied().flatten()
}
