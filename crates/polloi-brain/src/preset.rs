//! Brains that come with Polloi.

/// A brain that is used by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preset {
    /// In lower case, with `_` between words.
    pub name: &'static str,
    /// Its rules.
    pub text: &'static str,
}

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../presets/", $name, ".brain")) }),*]
    };
}

/// Every preset.
pub const PRESETS: &[Preset] =
    presets!["wander", "avoid", "follow_road", "seek_spots", "flee", "follow_leader", "fight"];

/// The preset of that name, in any case, and with `-` or a space for `_`.
pub fn preset(name: &str) -> Option<&'static Preset> {
    let name = name.trim().replace(['-', ' '], "_");
    PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(&name))
}

impl Preset {
    /// What it does, from its first comment.
    pub fn summary(&self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}
