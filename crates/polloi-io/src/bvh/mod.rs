//! Reads BVH as the many tools that write it do, and writes an agent.

mod export;

use std::path::Path;

use glam::{Quat, Vec3};
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::model::{Model, Node, Take, Transform};

pub use self::export::export;
use crate::model::parts::{self, Budget, EXPORT_AGAIN};
use crate::text::{self, TITLE_LINES, excerpt};

/// The joints, and one take named after the file. End sites are not joints, and are left out.
pub(crate) fn read(path: &Path, job: &mut Job) -> Result<Model> {
    let (mut model, warnings) = text::with_numbers(path, |text| parse(text, &Place::file(path)))?;
    warnings.iter().for_each(|warning| job.warn(warning));
    model.takes[0].name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(model)
}

/// One column of the motion.
#[derive(Clone, Copy)]
struct Channel {
    joint: usize,
    axis: usize,
    turns: bool,
}

/// The words of the header, which may be broken into lines in any way.
struct Words<'a> {
    lines: std::str::Lines<'a>,
    /// What is left of the current line.
    rest: &'a str,
    line: usize,
    file: &'a Place,
}

impl<'a> Words<'a> {
    fn error(&self, message: String) -> Error {
        self.file.line(self.line.max(1)).error(message)
    }

    fn unexpected(&self, word: &str, expected: &str) -> Error {
        let word = excerpt(word);
        self.error(format!("expected {expected}, but found `{word}`"))
            .help("check that this is a BVH file, and mend the line or export it again")
    }

    /// The next word. A brace or a colon is a word of its own.
    fn next(&mut self, expected: &str) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.is_empty() {
            let Some(line) = self.lines.next() else {
                return Err(self
                    .error(format!("the file is cut short: it ends where {expected} should be"))
                    .help(EXPORT_AGAIN));
            };
            (self.rest, self.line) = (line.trim_start(), self.line + 1);
        }
        let end = self.rest.find(|letter: char| letter.is_whitespace() || "{}:".contains(letter));
        let (word, rest) = self.rest.split_at(end.map_or(self.rest.len(), |end| end.max(1)));
        self.rest = rest;
        Ok(word)
    }

    fn expect(&mut self, keywords: &[&str]) -> Result<()> {
        for keyword in keywords {
            let expected = format!("`{keyword}`");
            let word = self.next(&expected)?;
            if !word.eq_ignore_ascii_case(keyword) {
                return Err(self.unexpected(word, &expected));
            }
        }
        Ok(())
    }

    fn value<T: std::str::FromStr>(&mut self, expected: &str, fits: fn(&T) -> bool) -> Result<T> {
        let word = self.next(expected)?;
        text::number(word).filter(fits).ok_or_else(|| self.unexpected(word, expected))
    }

    fn offset(&mut self) -> Result<Vec3> {
        let mut number = || self.value("a finite number", |value: &f32| value.is_finite());
        Ok(Vec3::new(number()?, number()?, number()?))
    }

    /// The rest of the line up to a brace, since a name may have spaces, and then the brace.
    fn name(&mut self) -> Result<&'a str> {
        let (name, rest) = self.rest.split_at(self.rest.find('{').unwrap_or(self.rest.len()));
        self.rest = rest;
        self.expect(&["{"])?;
        Ok(name.trim())
    }

    fn channel(&mut self, joint: usize) -> Result<Channel> {
        const NAMES: [&str; 6] =
            ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"];
        let expected = "a channel such as `Xposition` or `Zrotation`";
        let word = self.next(expected)?;
        let index = NAMES.iter().position(|name| name.eq_ignore_ascii_case(word));
        let index = index.ok_or_else(|| self.unexpected(word, expected))?;
        Ok(Channel { joint, axis: index % 3, turns: index >= 3 })
    }
}

fn parse(text: &str, file: &Place) -> Result<(Model, Vec<Error>)> {
    let mut words = Words { lines: text.lines(), rest: "", line: 0, file };
    let mut lines = text.lines().take(TITLE_LINES);
    words.line = lines.position(|own| own.trim().eq_ignore_ascii_case("HIERARCHY")).unwrap_or(0);
    words.lines.by_ref().take(words.line).for_each(drop);
    let (nodes, channels) = hierarchy(&mut words)?;
    parts::check_hierarchy(&nodes).map_err(|error| error.at(file))?;
    words.expect(&["Frames", ":"])?;
    let stated: usize = words.value("the number of frames", |_| true)?;
    let stated_at = file.line(words.line);
    words.expect(&["Frame", "Time", ":"])?;
    let frame_time = words.value("the seconds between frames, from 0.0001 to 10", |time| {
        (1e-4..=10.0).contains(time)
    })?;

    let (mut locals, mut last_line) = (Vec::new(), words.line);
    let rows = (words.line + 1..).zip(words.lines).filter(|(_, row)| !row.trim().is_empty());
    let found = Budget::default().take("MOTION", rows.clone().count() as f64, nodes.len());
    let found = found.map_err(|error| error.at(&stated_at))?;
    for (line, row) in rows {
        let start = locals.len();
        locals.extend(nodes.iter().map(|node| node.rest));
        frame(row, &channels, &mut locals[start..], &file.line(line))?;
        last_line = line;
    }

    let count = format!("the file says that it has {stated} frames, but has {found}");
    if found == 0 || found + 1 < stated {
        return Err(file.line(last_line).error(format!("the motion is cut short: {count}")).help(
            match found {
                0 => EXPORT_AGAIN.into(),
                _ => format!("{EXPORT_AGAIN}, or write `Frames: {found}` to use what is there"),
            },
        ));
    }
    let warning = (found != stated).then(|| {
        stated_at.error(count).help(format!("all {found} are used; write `Frames: {found}`"))
    });
    let takes = vec![Take { name: String::new(), frame_time, locals }];
    Ok((Model { nodes, takes, ..Model::default() }, warning.into_iter().collect()))
}

/// Reads up to and including `MOTION`, or until there are too many joints.
fn hierarchy(words: &mut Words) -> Result<(Vec<Node>, Vec<Channel>)> {
    let (mut joints, mut channels, mut open) = (Vec::new(), Vec::new(), Vec::<usize>::new());
    words.expect(&["HIERARCHY"])?;
    loop {
        let expected = match (open.is_empty(), joints.is_empty()) {
            (true, true) => "`ROOT`",
            (true, false) => "`MOTION`",
            (false, _) => "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`",
        };
        let word = words.next(expected)?;
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            _ if joints.len() > parts::MOST_NODES => return Ok((joints, channels)),
            ("ROOT", parent @ None) | ("JOINT", parent @ Some(_)) => {
                open.push(joints.len());
                let name = words.name()?.into();
                joints.push(Node { name, parent, rest: Transform::IDENTITY, is_joint: true });
            }
            ("OFFSET", Some(joint)) => joints[joint].rest.translation = words.offset()?,
            ("CHANNELS", Some(joint)) => {
                for _ in 0..words.value("a count of channels, up to 6", |&count: &u8| count <= 6)? {
                    channels.push(words.channel(joint)?);
                }
            }
            ("END", Some(_)) => {
                words.name()?;
                words.expect(&["OFFSET"])?;
                words.offset()?;
                words.expect(&["}"])?;
            }
            ("}", Some(_)) => _ = open.pop(),
            ("MOTION", None) if !joints.is_empty() => return Ok((joints, channels)),
            _ => return Err(words.unexpected(word, expected)),
        }
    }
}

/// Applies one row of the motion to joints at rest.
fn frame(row: &str, channels: &[Channel], locals: &mut [Transform], place: &Place) -> Result<()> {
    let (found, wanted) = (row.split_whitespace().count(), channels.len());
    if found != wanted {
        return Err(place
            .error(format!("this frame has {found} numbers, but the joints have {wanted} channels"))
            .help(format!("if the file is cut short, {EXPORT_AGAIN}; otherwise mend the line")));
    }
    for (column, (word, channel)) in row.split_whitespace().zip(channels).enumerate() {
        let Some(value) = text::number(word).filter(|value: &f32| value.is_finite()) else {
            return Err(place
                .error(format!(
                    "`{}` in column {} is not a finite number",
                    excerpt(word),
                    column + 1
                ))
                .help("fill the gap in the capture, or copy the value from the line above"));
        };
        let local = &mut locals[channel.joint];
        if channel.turns {
            local.rotation *= Quat::from_axis_angle(Vec3::AXES[channel.axis], value.to_radians());
        } else {
            local.translation[channel.axis] = value;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARM: &str = "hierarchy
Root rig:Upper Arm {
  offset 9 9 9
  channels 4 Yrotation Xposition xrotation Yposition
  JOINT Hand
  {
    OFFSET 0 2 0
    End Site { OFFSET 0 1 0 }
  }
}
MOTION
Frames:3
Frame Time: .04
0 0 0 0
90 1 90 5

0 0 0 0
";

    fn check(text: &str) -> Result<(Model, Vec<Error>)> {
        parse(text, &Place::file(Path::new("a.bvh")))
    }

    #[test]
    fn rotations_apply_in_the_order_written_and_positions_replace_the_offset() {
        let (model, warnings) = check(ARM).unwrap();
        assert_eq!(
            (model.frame_count(&model.takes[0]), model.takes[0].frame_time, warnings.len()),
            (3, 0.04, 0)
        );
        assert_eq!(model.nodes[0].name, "rig:Upper Arm");
        assert!(
            model.at(&model.takes[0], 1)[1].translation.abs_diff_eq(Vec3::new(3.0, 5.0, 9.0), 1e-5)
        );
    }

    #[test]
    fn a_frame_count_off_by_one_is_a_warning() {
        for stated in ["Frames:2", "Frames:4"] {
            let (model, warnings) = check(&ARM.replace("Frames:3", stated)).unwrap();
            assert_eq!(model.frame_count(&model.takes[0]), 3);
            assert!(warnings[0].to_string().contains("a.bvh:12"));
        }
    }

    #[test]
    fn each_fault_names_its_line_and_its_fix() {
        let faults = [
            ("90 1 90 5", "90 NaN 90 5", "`NaN` in column 2", 15),
            ("90 1 90 5", "90 1 90", "has 3 numbers", 15),
            ("Frames:3", "Frames:300", "cut short", 17),
            ("xrotation", "Wrotation", "`Wrotation`", 4),
            ("OFFSET 0 2 0", "OFFSET 0 inf 0", "`inf`", 7),
            (".04", "0", "seconds between frames", 13),
            ("  }\n}", "  }", "`MOTION`", 10),
        ];
        for (right, wrong, cause, line) in faults {
            let error = check(&ARM.replace(right, wrong)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert!(error.contains(&format!("a.bvh:{line}\n  help:")), "{error}");
        }
    }

    #[test]
    fn a_file_cut_anywhere_before_its_last_frames_is_an_error() {
        for length in 0..ARM.find("90 5").unwrap() {
            assert!(check(&ARM[..length]).is_err(), "{length}");
        }
    }

    #[test]
    fn the_deepest_hierarchy_is_read_and_one_more_is_refused() {
        let nested = |depth: usize| {
            let (open, close) = ("JOINT a {\n".repeat(depth - 2), "}\n".repeat(depth - 2));
            check(&ARM.replace("    OFFSET 0 2 0\n", &format!("{open}{close}")))
        };
        assert_eq!(nested(parts::DEEPEST).unwrap().0.at_rest().len(), parts::DEEPEST);
        assert!(nested(parts::DEEPEST + 1).unwrap_err().to_string().contains("limit of 1000"));
    }
}
