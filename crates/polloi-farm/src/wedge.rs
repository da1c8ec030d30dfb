//! The versions of a shot that a job makes.

use polloi_io::assignment::Assignment;
use polloi_job::{Error, Result};

use crate::FarmOptions;

/// The longest list that a task parameter may have.
const MOST: usize = 1024;
/// The most characters of a name.
const NAME: usize = 60;

/// One combination of the wedged settings.
#[derive(Clone, Debug, Default)]
pub struct Wedge {
    /// That of its folder, such as `2_seed-7`. It is empty in a job with no wedges.
    pub name: String,
    /// Those of the whole job, and then its own.
    pub settings: Vec<Assignment>,
}

impl Wedge {
    /// Every combination, of which there is at least one. The last setting changes fastest.
    pub(crate) fn all(options: &FarmOptions) -> Result<Vec<Self>> {
        let settings = options.set.iter().map(|own| Assignment::parse(own));
        let mut all =
            vec![Self { name: String::new(), settings: settings.collect::<Result<_>>()? }];
        for text in &options.wedges {
            let values = Assignment::parse_each(text)?;
            let key = values[0].key();
            if all[0].settings.iter().any(|own| own.key() == key) {
                return Err(Error::new(format!("`{key}` is given twice")).help("remove one"));
            }
            if all.len() * values.len() > MOST {
                return Err(Error::new(format!("the job would have over {MOST} wedges"))
                    .help("every combination is one: give fewer values"));
            }
            all = all.iter().flat_map(|own| values.iter().map(|value| own.with(value))).collect();
        }
        let digits = all.len().to_string().len();
        for (at, wedge) in all.iter_mut().enumerate().filter(|_| !options.wedges.is_empty()) {
            wedge.name = format!("{:0digits$}{}", at + 1, wedge.name);
            wedge.name.truncate(NAME);
            // Windows drops a folder's last dot.
            wedge.name.truncate(wedge.name.trim_end_matches('.').len());
        }
        Ok(all)
    }

    fn with(&self, setting: &Assignment) -> Self {
        let text = setting.to_string();
        let own = &text[setting.key().rfind('.').map_or(0, |dot| dot + 1)..];
        let words = own.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let settings = self.settings.iter().chain([setting]).cloned().collect();
        Self { name: format!("{}_{}", self.name, words.join("-")), settings }
    }
}
