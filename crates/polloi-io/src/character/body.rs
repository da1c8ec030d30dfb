//! A character file's changes to its rag-doll.

use polloi_job::{Place, Result, one_of};
use polloi_motion::{Character, Part, Physique};
use polloi_shot::settings::{BodySettings, PartSettings};

use super::variety::matches;

/// The most times that a part may outweigh its neighbour. Beyond it the joint pulls apart.
const WIDEST_RATIO: f32 = 200.0;

pub(super) fn fit(own: &BodySettings, character: &Character) -> Result<Physique> {
    let (whole, mut omitted) = (Physique::fit(character, &[]), Vec::new());
    for pattern in &own.omit {
        let (place, root) = (own.source.of("omit"), &whole.parts[0].name);
        let found = find(&whole.parts, pattern, place)?;
        if found == [0] {
            let error = place.error(format!("`{root}` cannot be omitted"));
            return Err(error.help("every other part hangs from it, so take it out of `omit`"));
        }
        omitted.extend(found.iter().map(|&part| whole.parts[part].name.clone()));
    }
    let mut physique = Physique::fit(character, &omitted);
    let mut is_weighed = vec![false; physique.parts.len()];
    for change in &own.part {
        let place = change.source.of("name");
        let found = find(&physique.parts, &change.name, place).map_err(|error| {
            match find(&whole.parts, &change.name, place) {
                Ok(_) => place
                    .error(format!("`{}` is omitted", change.name))
                    .help("take it out of `omit`, or remove this"),
                Err(_) => error,
            }
        })?;
        for &part in &found {
            is_weighed[part] |= change.mass.is_some();
            apply(change, &mut physique.parts[part], found == [0])?;
        }
    }
    if let Some(mass) = own.mass {
        share(mass as f32, &mut physique.parts, &is_weighed, own.source.of("mass"))?;
    }
    let weighed = own.part.iter().rfind(|change| change.mass.is_some());
    weighed.map_or(Ok(()), |change| check_ratios(&physique.parts, change.source.of("mass")))?;
    Ok(physique)
}

/// The parts that a pattern matches, of which there is at least one.
fn find(parts: &[Part], pattern: &str, place: &Place) -> Result<Vec<usize>> {
    let names = Vec::from_iter(parts.iter().map(|part| part.name.as_str()));
    let found = Vec::from_iter((0..names.len()).filter(|&part| matches(pattern, names[part])));
    if found.is_empty() {
        let error = place.error(format!("the body has no part `{pattern}`"));
        return Err(error.help(one_of(pattern, &names)));
    }
    Ok(found)
}

fn apply(change: &PartSettings, part: &mut Part, is_root_alone: bool) -> Result<()> {
    part.mass = change.mass.map_or(part.mass, |mass| mass as f32);
    part.solid = change.radius.map_or(part.solid, |radius| part.solid.with_radius(radius as f32));
    let given = [("twist", change.twist), ("sway", change.sway), ("bend", change.bend)];
    for (range, (key, given)) in part.limits.ranges.iter_mut().zip(given) {
        let (Some([least, most]), place) = (given, change.source.of(key)) else { continue };
        if is_root_alone {
            let error =
                place.error(format!("`{}` hangs from nothing, so it has no `{key}`", part.name));
            return Err(error.help("limit the parts that hang from it"));
        }
        if least > most {
            let error = place.error(format!("`{key}` runs backwards, from {least} to {most}"));
            return Err(error.help(format!("write `[{most}, {least}]`")));
        }
        *range = [least, most].map(|degrees| (degrees as f32).to_radians());
    }
    Ok(())
}

/// Scales the parts that have no mass of their own, so that all come to `total`.
fn share(total: f32, parts: &mut [Part], is_weighed: &[bool], place: &Place) -> Result<()> {
    let mut sums = [0.0; 2];
    std::iter::zip(&*parts, is_weighed)
        .for_each(|(part, &own)| sums[usize::from(own)] += part.mass);
    let [fitted, given] = sums;
    let (left, slack) = (total - given, 1e-3 * total);
    if if fitted > 0.0 { left < slack } else { left.abs() > slack } {
        let error =
            place.error(format!("the body weighs {total} kg, but its parts are given {given} kg"));
        return Err(error.help("change `mass`, or leave it out"));
    }
    let rest = parts.iter_mut().zip(is_weighed).filter(|(_, is_weighed)| !**is_weighed);
    rest.for_each(|(part, _)| part.mass *= left / fitted);
    Ok(())
}

fn check_ratios(parts: &[Part], place: &Place) -> Result<()> {
    let pairs = parts.iter().filter_map(|part| Some([part, &parts[part.parent?]]));
    let mut pairs = pairs.flat_map(|[one, other]| [[one, other], [other, one]]);
    let Some([heavy, light]) = pairs.find(|[heavy, light]| heavy.mass > WIDEST_RATIO * light.mass)
    else {
        return Ok(());
    };
    let (ratio, heavy, light) = (heavy.mass / light.mass, &heavy.name, &light.name);
    let error = place.error(format!("`{heavy}` weighs {ratio:.0} times as much as `{light}`"));
    Err(error
        .help(format!("keep neighbours within {WIDEST_RATIO} times, or their joint pulls apart")))
}
