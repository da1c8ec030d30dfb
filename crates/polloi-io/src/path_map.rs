//! Where the absolute paths of another machine are on this one, by Open Job Description's rules.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use polloi_job::{Place, Result};
use serde::Deserialize;

/// The rules describe the machine and not a shot, so they hold for the whole process.
static RULES: RwLock<Vec<Rule>> = RwLock::new(Vec::new());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rules {
    #[serde(rename = "version")]
    _version: Option<String>,
    /// A session that has no rules writes an empty object.
    #[serde(default)]
    path_mapping_rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    source_path_format: String,
    source_path: String,
    destination_path: PathBuf,
}

/// Follows the rules of a `pathmapping-1.0` file from now on, in place of any others.
pub fn follow(file: &Path) -> Result<()> {
    let rules: Rules = serde_json::from_str(&crate::text::read(file)?).map_err(|fault| {
        let place = Place::file(file).line(fault.line().max(1));
        place.error(format!("these are not path mapping rules: {fault}")).help(
            "write JSON whose `path_mapping_rules` each have a `source_path_format`, a \
             `source_path` and a `destination_path`",
        )
    })?;
    *RULES.write().unwrap_or_else(PoisonError::into_inner) = rules.path_mapping_rules;
    Ok(())
}

/// Where a rule puts a path, if one fits it.
pub fn mapped(path: &str) -> Option<PathBuf> {
    by(&RULES.read().unwrap_or_else(PoisonError::into_inner), path)
}

/// The rule with the longest source wins.
fn by(rules: &[Rule], path: &str) -> Option<PathBuf> {
    let fitting = rules.iter().rev().filter_map(|rule| Some((rule, rule.rest_of(path)?)));
    let (rule, rest) = fitting.max_by_key(|(rule, _)| rule.source_path.len())?;
    Some(rest.iter().fold(rule.destination_path.clone(), |path, step| path.join(step)))
}

impl Rule {
    /// The steps of a path that come after this rule's source.
    fn rest_of<'a>(&self, path: &'a str) -> Option<Vec<&'a str>> {
        let is_windows = self.source_path_format.eq_ignore_ascii_case("windows");
        let is_slash = |own: char| own == '/' || (is_windows && own == '\\');
        let source = self.source_path.as_str();
        if source.is_empty() || source.starts_with(is_slash) != path.starts_with(is_slash) {
            return None;
        }
        let mut steps = path.split(is_slash).filter(|step| !step.is_empty());
        let fits = source.split(is_slash).filter(|step| !step.is_empty()).all(|wanted| {
            let step = steps.next().unwrap_or_default();
            step == wanted || (is_windows && step.eq_ignore_ascii_case(wanted))
        });
        fits.then(|| steps.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_rule_that_fits_whole_steps_maps_a_path() {
        let rule = |format: &str, from: &str, to: &str| Rule {
            source_path_format: format.into(),
            source_path: from.into(),
            destination_path: to.into(),
        };
        let rules = [
            rule("POSIX", "/show", "/mnt/show"),
            rule("POSIX", "/show/rigs/", "/mnt/rigs"),
            rule("WINDOWS", r"Z:\My Show", "/mnt/z"),
            rule("WINDOWS", r"\\server\share", "/mnt/share"),
        ];
        for (path, expected) in [
            ("/show/a.obj", Some("/mnt/show/a.obj")),
            ("/show/rigs/b/a.fbx", Some("/mnt/rigs/b/a.fbx")),
            (r"z:/my show\Sets\a.obj", Some("/mnt/z/Sets/a.obj")),
            ("//SERVER/share/a.png", Some("/mnt/share/a.png")),
            ("/showreel/a.obj", None),
            ("/Show/a.obj", None),
            ("show/a.obj", None),
        ] {
            assert_eq!(by(&rules, path), expected.map(PathBuf::from), "{path}");
        }
    }
}
