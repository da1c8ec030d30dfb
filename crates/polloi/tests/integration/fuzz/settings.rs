//! Settings that are well formed, with values from the ends of their declared ranges.

use polloi_shot::settings::{Kind, Section, Setting};

use super::mutation::Dice;

const FREE: &str = "0 0 1 -1 2 5 0.001 1e-9 1e-30 90 360 -999 49000 -49000 1e7 -1e7";
const TEXTS: &str = " walker exit door air north north/0 0 fight flee wander Hips * . ..";

/// `KEY=VALUE` for one of a section's settings, or for one of the first of a section within it.
pub fn assignment(section: &Section, dice: &mut Dice, has: &dyn Fn(&str) -> bool) -> String {
    let inner = |setting: &Setting| match &setting.kind {
        Kind::Section(section) => Some(section()),
        Kind::List(item) => match **item {
            Kind::Section(section) => Some(section()),
            _ => None,
        },
        _ => None,
    };
    let is_there = |own: &&Setting| inner(own).is_some() && has(own.name);
    let sections = Vec::from_iter(section.settings.iter().filter(is_there));
    if !sections.is_empty() && dice.below(6) > 0 {
        let setting = dice.pick(&sections);
        let index = match setting.kind {
            Kind::List(_) => dice.word("[0] [0] [0] [1]"),
            _ => "",
        };
        let rest = assignment(&inner(setting).unwrap(), dice, &|_| false);
        return format!("{}{index}.{rest}", setting.name);
    }
    let plain = Vec::from_iter(section.settings.iter().filter(|own| inner(own).is_none()));
    let setting = dice.pick(&plain);
    format!("{}={}", setting.name, value(section, setting, &setting.kind, dice))
}

fn value(section: &Section, setting: &Setting, kind: &Kind, dice: &mut Dice) -> String {
    let mut list = |count: usize, item: &dyn Fn(&mut Dice) -> String| {
        format!("[{}]", Vec::from_iter((0..count).map(|_| item(dice))).join(", "))
    };
    let one = |dice: &mut Dice| number(setting, dice);
    match kind {
        Kind::Choice(words) => format!("{:?}", dice.pick(words).0),
        Kind::List(item) => {
            let count = dice.below(6);
            let items = (0..count).map(|_| value(section, setting, item, dice));
            format!("[{}]", Vec::from_iter(items).join(", "))
        }
        Kind::Plain(words) if words.contains("`frame`") => {
            let keyable = Vec::from_iter(section.settings.iter().filter(|own| own.keyable));
            let own = dice.pick(&keyable);
            let frame = dice.word("0 1 2 1.000001 3 -1e300 1e300");
            format!(
                "{{ frame = {frame}, {} = {} }}",
                own.name,
                value(section, own, &own.kind, dice)
            )
        }
        Kind::Plain(words) if words.contains("true") => dice.word("true false").into(),
        Kind::Plain(words) if words.contains("quotes") => format!("{:?}", dice.word(TEXTS)),
        Kind::Plain(words) if words.starts_with("two") || words.contains("[x, z]") => list(2, &one),
        Kind::Plain(words) if words.starts_with(['t', '`']) => list(3, &one),
        _ => number(setting, dice),
    }
}

fn number(setting: &Setting, dice: &mut Dice) -> String {
    match setting.range.filter(|_| dice.below(4) > 0) {
        // The largest crowds and the longest shots are right, and only slow.
        Some((least, _)) if ["count", "rate", "preroll"].contains(&setting.name) => {
            dice.pick(&[least, 1.0, 3.0]).to_string()
        }
        Some((least, most)) => dice.pick(&[least, most]).to_string(),
        None if ["count", "rate", "preroll"].contains(&setting.name) => "2".into(),
        None => dice.word(FREE).into(),
    }
}
