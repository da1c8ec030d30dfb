//! Numbers and names as text, for the formats that are written directly.

use std::collections::HashSet;
use std::fmt::Write;

const POWERS: [u64; 10] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

/// The three digits of each number under a thousand, and two spare.
const DIGITS: &str = {
    const BYTES: [u8; 3002] = {
        let (mut bytes, mut at) = ([b'0'; 3002], 0);
        while at < 3000 {
            bytes[at] += (at / 3 / [100, 10, 1][at % 3] % 10) as u8;
            at += 1;
        }
        bytes
    };
    match str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
};

/// Adds `value` rounded to `decimals` places, with no trailing zeros and never as `-0`.
#[inline]
pub fn push_number(out: &mut String, value: f64, decimals: usize) {
    push_rounded(out, value, decimals, true);
}

/// The same with no zero before a decimal point.
#[inline]
pub fn push_terse(out: &mut String, value: f64, decimals: usize) {
    push_rounded(out, value, decimals, false);
}

/// Signs and lengths cannot be predicted, so each piece is added whole and then cut, with no branch.
#[inline]
fn push_rounded(out: &mut String, value: f64, decimals: usize, has_zero: bool) {
    let scaled = POWERS.get(decimals).map_or(f64::NAN, |&power| value.abs() * power as f64);
    // Past 2^53 a float no longer holds every whole number.
    if scaled.is_nan() || scaled >= 9e15 {
        return push_slowly(out, value, decimals);
    }
    let units = (scaled + 0.5) as i64 as u64;
    let (whole, fraction) = (units / POWERS[decimals], units % POWERS[decimals]);
    out.push('-');
    out.truncate(out.len() - usize::from((value >= 0.0) | (units == 0)));
    if whole < 1000 {
        let is_shown = (whole > 0) | has_zero | (fraction == 0);
        let count = usize::from(is_shown) + usize::from(whole > 9) + usize::from(whole > 99);
        out.push_str(&DIGITS[3 * whole as usize + 3 - count.max(1)..][..3]);
        out.truncate(out.len() + count - 3);
    } else {
        out.push_str(itoa::Buffer::new().format(whole));
    }
    if decimals == 0 {
        return;
    }
    let (mut end, mut rest) = (out.len(), (fraction * POWERS[9 - decimals]) as usize);
    out.push('.');
    for _ in 0..decimals.div_ceil(3) {
        let group = rest / 1_000_000;
        out.push_str(&DIGITS[3 * group..][..3]);
        let zeros = usize::from(group.is_multiple_of(10)) + usize::from(group.is_multiple_of(100));
        end = std::hint::select_unpredictable(group == 0, end, out.len() - zeros);
        rest = rest % 1_000_000 * 1000;
    }
    out.truncate(end);
}

#[cold]
fn push_slowly(out: &mut String, value: f64, decimals: usize) {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0') } else { &text };
    let text = text.trim_end_matches('.');
    out.push_str(if text == "-0" { "0" } else { text });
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
    fn numbers_of_every_length_have_the_digits_of_the_standard_library() {
        let wholes = [0.0, 1.0, 9.0, 10.0, 99.0, 100.0, 999.0, 1000.0, 20_304.0];
        let fractions = [0.0, 0.3, 0.07, 0.001, 0.000_2, 0.100_003, 0.000_000_04, 0.999_999_7];
        for value in wholes.iter().flat_map(|whole| fractions.map(|own| whole + own)) {
            for (value, decimals) in (0..10).flat_map(|count| [(value, count), (-value, count)]) {
                let [mut plain, mut terse, mut wanted] = [const { String::new() }; 3];
                push_number(&mut plain, value, decimals);
                push_terse(&mut terse, value, decimals);
                push_slowly(&mut wanted, value, decimals);
                assert_eq!(plain, wanted);
                let is_small = wanted.starts_with("0.") || wanted.starts_with("-0.");
                assert_eq!(terse, wanted.replacen("0.", ".", usize::from(is_small)));
            }
        }
    }

    #[test]
    fn names_become_distinct_identifiers() {
        let names = identifiers(["Hips", "rig:Left Arm", "rig/Left\"Arm", "1st", ""]);
        assert_eq!(names, ["Hips", "rig_Left_Arm", "rig_Left_Arm_", "_1st", "_"]);
    }
}
