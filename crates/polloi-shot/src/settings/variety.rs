//! The settings by which a character's agents differ.

use super::Color;
use super::declaration::section;

section! {
    /// Options of which each agent gets one. A mesh is worn unless a choice that offers it falls on
    /// an option without it.
    ChoiceSettings "[[choice]]" {
        /// What a cast file calls it. One of the mannequin's gives its options new weights.
        name: String, "nam";
        /// Its options.
        option: Vec<OptionSettings>, "opt";
    }
}

section! {
    /// One option of a choice.
    OptionSettings "[[choice.option]]" {
        /// What a cast file calls it. With none, its `pieces` joined by `+`, or `nothing`.
        name: Option<String>, "nam";
        /// The meshes that it puts on. In a name, `*` stands for anything.
        pieces: Vec<String>, "pcs";
        /// How often it is chosen, against the others.
        weight: f64 = 1.0, "wgt".range(0.0, 1e6);
    }
}

section! {
    /// How a material varies between agents.
    MaterialSettings "[[material]]" {
        /// Its name in the rig.
        name: String, "nam";
        /// Colours in sRGB, of which each agent gets one. It multiplies any texture.
        palette: Vec<Color>, "pal".range(0.0, 1.0);
        /// Whether a colour may also be anywhere between two neighbours in the palette.
        blend: Option<bool>, "bld";
        /// The part by which an agent's colour may be darker.
        shade: Option<f64>, "shd".range(0.0, 0.9);
        /// Colour maps, of which each agent gets one, in place of the rig's.
        texture: Vec<TextureSettings>, "txr";
    }
}

section! {
    /// One colour map of a material.
    TextureSettings "[[material.texture]]" {
        /// A picture. With none, the rig's own.
        file: Option<String>, "fil";
        /// How often it is chosen, against the others.
        weight: f64 = 1.0, "wgt".range(0.0, 1e6);
    }
}
