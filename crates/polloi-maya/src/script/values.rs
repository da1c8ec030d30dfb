//! Values as the words of a `setAttr`. Each word is written with the space before it.

use polloi_io::writing::{push_number, push_text};
use polloi_job::{Error, Result};

use super::Script;
use crate::edit::Value;

/// Rows of an array on each line.
const ROWS: usize = 8;

impl Script {
    pub(super) fn value(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Flag(flag) => self.text.push_str(if flag { " yes" } else { " no" }),
            Value::Wholes(all) => {
                self.parts("long", all, |script, one| script.exact(one.into()))?
            }
            Value::Numbers(all) => self.parts("double", all, Self::exact)?,
            Value::Floats(all) => self.parts("float", all, Self::float)?,
            Value::Lengths(all) => self.parts("double", all, Self::rounded)?,
            Value::Angles(all) => self.parts("double", all, Self::angle)?,
            Value::Text(text) => self.string(text)?,
            Value::Matrix(matrix) => {
                // Maya's matrices are for row vectors, so its rows are these columns.
                self.text.push_str(" -type \"matrix\"");
                // Its axes are multiplied by lengths, and so need more decimals than those.
                let decimals = self.decimals;
                self.decimals = decimals.map(|count| count + 4);
                matrix.to_cols_array().into_iter().try_for_each(|one| self.rounded(one))?;
                self.decimals = decimals;
            }
            Value::Faces(faces) if !faces.is_empty() => {
                self.components(&format!("1 \"f[{}:{}]\"", faces.start, faces.end - 1));
            }
            Value::Faces(_) | Value::Vertices(0) => self.components("0"),
            Value::Vertices(_) => self.components("1 \"vtx[*]\""),
        }
        Ok(())
    }

    /// Sets the elements of an array, of which there is at least one.
    pub(super) fn array<T>(
        &mut self,
        attribute: &str,
        rows: &[T],
        write: impl Fn(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        let (count, last) = (rows.len(), rows.len() - 1);
        push_text(&mut self.text, format_args!("\tsetAttr -s {count} \".{attribute}[0:{last}]\""));
        self.rows(rows, write)
    }

    /// Ends a statement with rows of numbers, several to a line.
    pub(super) fn rows<T>(
        &mut self,
        rows: &[T],
        write: impl Fn(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        for (index, row) in rows.iter().enumerate() {
            if index % ROWS == ROWS - 1 {
                self.text.push_str("\n\t\t");
            }
            write(self, row)?;
        }
        self.text.push_str(";\n");
        Ok(())
    }

    /// The fewest digits that read back as this number.
    pub(super) fn exact(&mut self, number: f64) -> Result<()> {
        self.space_before(number)?;
        if f64::from(number as i32) == number {
            push_number(&mut self.text, number, 0);
        } else if f64::from((number * 1e4 + 0.5) as u32) / 1e4 == number {
            // As every skin weight is. This is much quicker than the general way.
            push_number(&mut self.text, number, 4);
        } else {
            push_text(&mut self.text, format_args!("{number}"));
        }
        Ok(())
    }

    pub(super) fn float(&mut self, number: f32) -> Result<()> {
        self.space_before(number.into())?;
        push_text(&mut self.text, format_args!("{}", number + 0.0));
        Ok(())
    }

    pub(super) fn rounded(&mut self, number: f64) -> Result<()> {
        let Some(decimals) = self.decimals else { return self.exact(number) };
        self.space_before(number)?;
        push_number(&mut self.text, number, decimals);
        Ok(())
    }

    pub(super) fn angle(&mut self, radians: f64) -> Result<()> {
        let degrees = radians.to_degrees();
        if self.decimals.is_some() {
            return self.rounded(degrees);
        }
        // 30° comes back from radians as 29.999999999999996.
        let tidy = (degrees * 1e9).round() / 1e9;
        self.exact(if tidy.to_radians() == radians { tidy } else { degrees })
    }

    /// The error of a node whose data Maya could not read.
    pub(super) fn fault(&self, what: &str) -> Error {
        Error::new(format!("cannot write `{}`: {what}", self.current))
    }

    fn space_before(&mut self, number: f64) -> Result<()> {
        if !number.is_finite() {
            return Err(self.fault(&format!("it holds {number}")).help("use finite numbers"));
        }
        self.text.push(' ');
        Ok(())
    }

    fn parts<T: Copy>(
        &mut self,
        kind: &str,
        parts: &[T],
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        match parts.len() {
            0 => return Err(self.fault("a plug is set to no numbers")),
            count @ (2 | 3) => push_text(&mut self.text, format_args!(" -type \"{kind}{count}\"")),
            _ => {}
        }
        parts.iter().try_for_each(|&part| write(self, part))
    }

    fn components(&mut self, list: &str) {
        self.text.extend([" -type \"componentList\" ", list]);
    }

    fn string(&mut self, text: &str) -> Result<()> {
        self.text.push_str(" -type \"string\" \"");
        for character in text.chars() {
            match character {
                '\0' => return Err(self.fault("its text has a null character").help("remove it")),
                '"' | '\\' | '\n' | '\r' | '\t' => self.text.extend(character.escape_default()),
                _ => self.text.push(character),
            }
        }
        self.text.push('"');
        Ok(())
    }
}
