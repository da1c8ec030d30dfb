//! Building, changing and saving a shot.

use std::path::{Path, PathBuf};

use polloi_io::paths::find;
use polloi_job::{Error, Job, Output, Place, Result};
use polloi_shot::settings::{Data, ShotSettings, Value as Written};

use crate::{Settings, Shot, Value};

/// A shot as it is written, with the names of the shot file.
///
/// A placement's `points` may also be a list of `[x, y, z]`, or a table that has a list for each
/// column.
///
/// ```
/// use polloi::{Job, Settings, ShotFile, Silent};
///
/// # fn main() -> polloi::Result<()> {
/// # let scratch = tempfile::tempdir().unwrap();
/// # let path = scratch.path().join("shot.toml");
/// let mut file = ShotFile::default();
/// file.settings.set("frames", [1, 48]);
/// file.settings.add("agent_type", Settings::new().with("name", "walker"));
/// let pair = Settings::new().with("type", "walker").with("points", [[0, 0, 0], [2, 0, 0]]);
/// file.settings.add("placement", pair.with("goal_offset", [0, 0, 10]));
/// file.save(&path)?;
///
/// let shot = ShotFile::read(&path)?.resolve(&mut Job::new(None, Silent)?)?;
/// assert_eq!(shot.agent_count(), 2);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShotFile {
    /// Those at the top of the file, and its sections.
    pub settings: Settings,
    /// The file beside which its relative paths are found. With `None`, the current folder.
    pub path: Option<PathBuf>,
}

/// The `points` of one placement, as the text of a table.
struct Points {
    /// What the placement's `points` says instead.
    name: String,
    text: String,
}

impl ShotFile {
    /// Reads a shot file and checks its settings. It reads none of the files that they name.
    pub fn read(path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("ma")) {
            let error = Place::file(path).error("a Maya scene cannot be changed as a shot file");
            return Err(error.help("simulate it as it is, or export a shot file from Maya"));
        }
        let written = polloi_io::shot::written(path)?;
        ShotSettings::read(&written)?;
        let Value::Table(settings) = Value::of(&written) else { unreachable!("TOML is a table") };
        Ok(Self { settings, path: Some(path.into()) })
    }

    /// Reads every file that it names, and places every agent.
    pub fn resolve(&self, job: &mut Job) -> Result<Shot> {
        let (written, points) = self.written(|at| format!("shot.placement[{at}].points"))?;
        let table = |Points { name, text }: Points| {
            let place = Place::named(&format!("{name}, as a table"));
            Ok((name, polloi_io::table::parse(&text, place, job)?))
        };
        let tables = points.into_iter().map(table).collect::<Result<_>>()?;
        polloi_io::shot::from_written(&written, self.home(), tables, None, job).map(Shot)
    }

    /// Checks its settings and writes them, without the comments of the file that it came from.
    /// Its paths still lead to the same files, and lists of `points` become tables beside it.
    pub fn save(&self, path: &Path) -> Result<()> {
        if !path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("toml")) {
            let error = Error::new(format!("cannot save a shot as {}", path.display()));
            return Err(error.help("end the name in `.toml`"));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // A shot that was saved before may still use a table of that save, which must be kept.
        let mut settings = self.settings.clone();
        let mut taken = Vec::new();
        for placement in settings.sections("placement") {
            if let Some(Value::Text(file)) = placement.get("points") {
                taken.extend(Path::new(file).file_name().map(std::ffi::OsStr::to_os_string));
            }
        }
        let name_table = |at: usize| {
            let mut name = format!("{stem}.points{}", at + 1);
            while taken.iter().any(|own| own.eq_ignore_ascii_case(format!("{name}.csv"))) {
                name.push('_');
            }
            name + ".csv"
        };
        let (mut written, points) = self.written(name_table)?;
        ShotSettings::read(&written)?;
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        let folder = absolute(path.into()).with_file_name("");
        polloi_maya::rename_files(&mut written, &|name| {
            if points.iter().any(|own| own.name == name) {
                return name.into();
            }
            let file = absolute(find(self.home(), name));
            file.strip_prefix(&folder).unwrap_or(&file).to_string_lossy().into_owned()
        });
        if let Data::Table(entries) = &mut written.data {
            // In TOML, whatever follows a heading belongs to it.
            entries.sort_by_key(|(_, value)| is_section(value));
        }
        let tables = points.into_iter().map(|own| (path.with_file_name(own.name), own.text));
        let files = tables.chain([(path.into(), polloi_io::shot_text::write(&written))]);
        // Nothing takes its place until everything has been written.
        let write = |(path, text): (PathBuf, String)| {
            let mut output = Output::create(&path)?;
            output.append(text).map(|()| output)
        };
        files.map(write).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Output::finish)
    }

    fn home(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("shot"))
    }

    /// The settings as a file would have them, and the tables that stand for lists of `points`.
    fn written(&self, name_table: impl Fn(usize) -> String) -> Result<(Written, Vec<Points>)> {
        let (mut settings, mut tables) = (self.settings.clone(), Vec::new());
        for (at, placement) in settings.sections("placement").enumerate() {
            let Some(points @ (Value::List(_) | Value::Table(_))) = placement.get("points") else {
                continue;
            };
            let text = table_text(points).ok_or_else(|| {
                Place::named(&format!("shot.placement[{at}].points"))
                    .error("`points` has the wrong shape")
                    .help("give three numbers for each agent, or columns that are equally long")
            })?;
            placement.set("points", name_table(at));
            tables.push(Points { name: name_table(at), text });
        }
        // The file only lends its line numbers, so it may have changed or gone.
        let in_file = self.path.as_ref().and_then(|path| polloi_io::settings::read(path).ok());
        Ok((Value::Table(settings).placed("shot", in_file.as_ref()), tables))
    }
}

fn is_section(value: &Written) -> bool {
    match &value.data {
        Data::List(items) => items.iter().all(|item| matches!(item.data, Data::Table(_))),
        other => matches!(other, Data::Table(_)),
    }
}

/// Points, or named columns, as CSV that keeps every digit.
fn table_text(points: &Value) -> Option<String> {
    let numbers = |list: &Value| -> Option<Vec<String>> {
        let Value::List(items) = list else { return None };
        let cell =
            |item: &Value| if let Value::Number(own) = item { Some(own.to_string()) } else { None };
        items.iter().map(cell).collect()
    };
    let (header, rows): (Vec<&str>, Vec<Vec<String>>) = match points {
        Value::List(rows) => {
            (vec!["x", "y", "z"], rows.iter().map(numbers).collect::<Option<_>>()?)
        }
        Value::Table(table) => {
            let columns: Vec<_> =
                table.iter().map(|(_, own)| numbers(own)).collect::<Option<_>>()?;
            let count = columns.iter().map(Vec::len).max()?;
            let row = |at: usize| columns.iter().filter_map(|own| own.get(at).cloned()).collect();
            (table.iter().map(|(name, _)| name).collect(), (0..count).map(row).collect())
        }
        _ => return None,
    };
    let names = header.iter().map(|name| polloi_io::tracks::cell(name));
    let lines = rows.iter().map(|row| (row.len() == header.len()).then(|| row.join(",") + "\n"));
    [Some(names.collect::<Vec<_>>().join(",") + "\n")].into_iter().chain(lines).collect()
}
