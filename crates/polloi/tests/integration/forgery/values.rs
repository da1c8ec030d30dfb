//! Changes to one value of a stored shot, which decode and so reach its validation. Meshes and clips
//! are nearly all of its bytes, so a value is chosen by its place in the tree instead.

use polloi_shot::Shot;
use serde_json::{Value, json};

use super::Dice;
use super::bytes::{PREAMBLE, records, rewritten};

/// Stands in for a float that is no number, which JSON cannot hold.
const NOT_A_NUMBER: f32 = 1234.5677;

/// Changes one value somewhere within this one, and says which.
fn vary(value: &mut Value, dice: &mut Dice) -> String {
    match value {
        Value::Object(fields) => {
            let Some((name, own)) = ({
                let at = dice.below(fields.len());
                fields.iter_mut().nth(at)
            }) else {
                return String::new();
            };
            return format!(".{name}{}", vary(own, dice));
        }
        Value::Array(items) if !items.is_empty() => {
            let at = dice.below(items.len());
            match dice.below(12) {
                0 => items.truncate(dice.pick(&[0, 1, items.len() - 1])),
                1 => items.push(items[at].clone()),
                2 => items.reverse(),
                _ => return format!("[{at}]{}", vary(&mut items[at], dice)),
            }
            return format!(" has {} items", items.len());
        }
        Value::Number(number) if number.is_f64() => {
            let all = [0.0, -1.0, 1e-30, 1e5, 1e9, -1e20, 3e38, 1e300, NOT_A_NUMBER.into()];
            *value = json!(dice.pick(&all));
        }
        Value::Number(number) => {
            let next = number.as_i64().unwrap_or(0).saturating_add(1);
            *value =
                json!(dice.pick(&[0, next, 22, 255, i32::MAX.into(), i32::MIN.into(), i64::MAX]));
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = dice.pick(&["", "a\"\n/é", "walk"]).into(),
        Value::Null => *value = json!(dice.pick(&[0, 255])),
        Value::Array(_) => {}
    }
    format!(" is {value}")
}

/// Varies one of these places, unless what comes of it is not of its type or is no change.
macro_rules! vary_one {
    ($dice:ident: $($place:expr),*) => {{
        let mut left = $dice.below([$(stringify!($place)),*].len());
        let mut how = None;
        $(
            if left == 0 {
                let before = serde_json::to_value(&$place).unwrap();
                let mut value = before.clone();
                let change = stringify!($place).to_owned() + &vary(&mut value, $dice);
                let varied = (value != before).then(|| serde_json::from_value(value).ok());
                how = varied.flatten().map(|own| $place = own).map(|()| change);
            }
            left = left.wrapping_sub(1);
        )*
        let _ = left;
        how
    }};
}

fn vary_shot(shot: &mut Shot, dice: &mut Dice) -> Option<String> {
    if dice.below(2) == 0 {
        return vary_one!(dice: shot.timing, shot.origin, shot.ground, shot.agent_types, shot.placements,
            shot.agents, shot.spots, shot.shapes, shot.camera, shot.behaviour, shot.bounds, shot.roads,
            shot.paths, shot.attributes, shot.labels, shot.moulds, shot.has_cuts, shot.manners,
            shot.flocks, shot.fields, shot.navigation, shot.traffic, shot.parties, shot.dynamics);
    }
    let at = dice.below(shot.characters.len());
    let own = &mut shot.characters[at];
    let (clip, action) = (dice.below(own.clips.len()), dice.below(own.actions.len()));
    if dice.below(4) == 0 && !own.actions.is_empty() {
        return vary_one!(dice: own.actions[action]);
    }
    vary_one!(dice: own.skeleton, own.rig, own.wardrobe, own.attachments, own.puppet, own.physique,
        own.clips[clip], own.clips[clip])
}

/// A cache with one value of its shot changed, and what was done.
pub fn forge(file: &[u8], shot: &Shot, dice: &mut Dice) -> (Vec<u8>, String) {
    let mut shot = shot.clone();
    let how = std::iter::repeat_with(|| vary_shot(&mut shot, dice)).flatten().next().unwrap();
    let handed = polloi_cache::shot_to_bytes(&shot);
    let label = 20 + u64::from_le_bytes(*handed[4..].first_chunk().unwrap()) as usize;
    let header = rewritten(&handed[label + PREAMBLE..], |body| {
        if how.contains("is 1234.") {
            replace(body, &NOT_A_NUMBER.to_le_bytes(), &f32::NAN.to_le_bytes());
            replace(body, &f64::from(NOT_A_NUMBER).to_le_bytes(), &f64::NAN.to_le_bytes());
        }
    });
    ([&file[..PREAMBLE], &header, &records(&file[PREAMBLE..])[1..].concat()].concat(), how)
}

pub fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    if let Some(at) = bytes.windows(old.len()).position(|own| own == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
}
