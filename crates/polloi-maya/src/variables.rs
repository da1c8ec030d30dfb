//! The attribute `variables`: text such as `damage = 20, hp = 0 to 100`.

use polloi_job::{Error, Result};

/// A name, with the least and the most that it starts at.
pub(crate) type Start = (String, [f64; 2]);

/// Commas, semicolons or line breaks part them. The caller says where the text is.
pub(crate) fn read(text: &str) -> Result<Vec<Start>> {
    let mut starts: Vec<Start> = Vec::new();
    for part in text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty()) {
        let (name, range) = start(part)?;
        if starts.iter().any(|earlier| earlier.0.eq_ignore_ascii_case(&name)) {
            return Err(Error::new(format!("`{name}` is set twice")).help("remove one"));
        }
        starts.push((name, range));
    }
    Ok(starts)
}

fn start(part: &str) -> Result<Start> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let sides = part.split_once('=').map(|(name, numbers)| (name.trim(), numbers.trim()));
    let Some((name, numbers)) = sides.filter(|sides| is_name(sides.0)) else {
        return Err(Error::new(format!("`{part}` does not set a variable"))
            .help("write them as `damage = 20, hp = 0 to 100`"));
    };
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    let range = match numbers.split_whitespace().collect::<Vec<_>>()[..] {
        [only] => number(only).map(|only| (only, only)),
        [least, to, most] if to.eq_ignore_ascii_case("to") => number(least).zip(number(most)),
        _ => None,
    };
    match range {
        Some((least, most)) if least <= most => Ok((name.into(), [least, most])),
        Some(_) => {
            Err(Error::new(format!("`{part}` has its greater number first")).help("swap them"))
        }
        None => Err(Error::new(format!("`{name}` cannot start at `{numbers}`"))
            .help("give a number in the solver's `units`, or a range such as `0 to 100`")),
    }
}

pub(crate) fn write(starts: &[Start]) -> String {
    let written = |(name, [least, most]): &Start| match least == most {
        true => format!("{name} = {least}"),
        false => format!("{name} = {least} to {most}"),
    };
    starts.iter().map(written).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_ranges_are_written_as_they_are_read() {
        let starts = read(" damage=2e1 ;\r\nhp = -0.5  TO 100,").unwrap();
        assert_eq!(starts, [("damage".into(), [20.0; 2]), ("hp".into(), [-0.5, 100.0])]);
        assert_eq!(write(&starts), "damage = 20, hp = -0.5 to 100");
        assert!(read(" ").unwrap().is_empty());
    }

    #[test]
    fn an_error_quotes_the_part_at_fault() {
        for (text, fault) in [
            ("a = 1, hp 20", "`hp 20` does not set a variable"),
            ("a = 1,5", "`5` does not set a variable"),
            ("= 1", "`= 1` does not set a variable"),
            ("reach = 2 m", "`reach` cannot start at `2 m`"),
            ("hp = nan", "`hp` cannot start at `nan`"),
            ("hp = 9 to 1", "`hp = 9 to 1` has its greater number first"),
            ("hp = 1, HP = 2", "`HP` is set twice"),
        ] {
            assert!(read(text).unwrap_err().to_string().contains(fault), "{text}");
        }
    }
}
