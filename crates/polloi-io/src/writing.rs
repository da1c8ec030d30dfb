//! Numbers and names as text, for the formats that are written directly.

use std::collections::HashSet;
use std::fmt::Write;

const POWERS: [u64; 10] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

/// Adds `value` rounded to `decimals` places, with no trailing zeros and never as `-0`.
pub fn push_number(out: &mut String, value: f64, decimals: usize) {
    let scaled = POWERS.get(decimals).map_or(f64::NAN, |&power| value.abs() * power as f64);
    // Past 2^53 a float no longer holds every whole number.
    if scaled.is_nan() || scaled >= 9e15 {
        let text = format!("{value:.decimals$}");
        let text = if decimals > 0 { text.trim_end_matches('0') } else { &text };
        let text = text.trim_end_matches('.');
        return out.push_str(if text == "-0" { "0" } else { text });
    }
    let (mut units, mut decimals) = ((scaled + 0.5) as u64, decimals);
    if units == 0 {
        return out.push('0');
    }
    while decimals > 0 && units % 10 == 0 {
        (units, decimals) = (units / 10, decimals - 1);
    }
    if value < 0.0 {
        out.push('-');
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.push_str(if whole.is_empty() { "0" } else { whole });
    if decimals > 0 {
        out.push('.');
        out.push_str(&"000000000"[..decimals - fraction.len()]);
        out.push_str(fraction);
    }
}

/// Adds each value as [`push_number`] does, with `separator` between them.
pub fn push_numbers(out: &mut String, values: &[f64], decimals: usize, separator: &str) {
    for (index, &value) in values.iter().enumerate() {
        if index > 0 {
            out.push_str(separator);
        }
        push_number(out, value, decimals);
    }
}

/// Adds formatted text. Unlike `write!`, it has no error to ignore.
pub fn push_text(out: &mut String, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("a string takes any text");
}

/// The names as distinct identifiers that Maya and USD both accept, so that none can be read as
/// code or as a path.
pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let identifier = |name: &str| {
        let mut word: String =
            name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if word.chars().next().is_none_or(|first| first.is_ascii_digit()) {
            word.insert(0, '_');
        }
        while !taken.insert(word.clone()) {
            word.push('_');
        }
        word
    };
    names.into_iter().map(identifier).collect()
}

/// What the free shapes of a bake are called: nothing that an agent or the set could be.
pub fn shape_names(shapes: &[polloi_crowd::Rolling]) -> Vec<String> {
    let names = Vec::from_iter(shapes.iter().map(|shape| format!("shape_{}", shape.name)));
    identifiers(names.iter().map(String::as_str))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_trimmed() {
        let cases = [
            (1.5, 3, "1.5"),
            (-0.00004, 4, "0"),
            (-0.00126, 4, "-0.0013"),
            (99.99996, 4, "100"),
            (1200.0, 0, "1200"),
            (1e20, 4, "100000000000000000000"),
            (-1e-20, 12, "0"),
            (0.25, 12, "0.25"),
        ];
        for (value, decimals, expected) in cases {
            let mut text = String::new();
            push_number(&mut text, value, decimals);
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn names_become_distinct_identifiers() {
        let names = identifiers(["Hips", "rig:Left Arm", "rig/Left\"Arm", "1st", ""]);
        assert_eq!(names, ["Hips", "rig_Left_Arm", "rig_Left_Arm_", "_1st", "_"]);
    }
}
