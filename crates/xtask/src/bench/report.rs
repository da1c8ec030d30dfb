//! Markdown that is printed as it is measured, and saved at the end.

use super::scene::folder;
use crate::tools::Result;

#[derive(Default)]
pub struct Report(String);

impl Report {
    pub fn paragraph(&mut self, text: &str) {
        println!("\n{text}");
        self.0 += &format!("{text}\n\n");
    }

    /// The first column is words, and the rest are figures.
    pub fn table(&mut self, header: &[impl AsRef<str>], rows: &[Vec<String>]) {
        let header = Vec::from_iter(header.iter().map(AsRef::as_ref));
        let mut text =
            format!("| {} |\n|---|{}", header.join(" | "), "--:|".repeat(header.len() - 1));
        text.extend(rows.iter().map(|row| format!("\n| {} |", row.join(" | "))));
        self.paragraph(&text);
    }

    pub fn save(&self) -> Result<()> {
        if !self.0.is_empty() {
            let path = folder().join("results.md");
            std::fs::write(&path, &self.0)?;
            eprintln!("\nWrote {}.", path.display());
        }
        Ok(())
    }
}

/// One figure from each round, least first.
pub struct Figures(Vec<f64>);

impl Figures {
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        let mut figures = Vec::from_iter(figures);
        figures.sort_by(f64::total_cmp);
        Self(figures)
    }

    /// The ratio within each round, which a machine's drift upsets less than that of two medians.
    pub fn ratios(above: &[f64], below: &[f64]) -> Self {
        Self::of(above.iter().zip(below).map(|(above, below)| above / below))
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2]
    }

    /// The median, and then the least and the greatest.
    pub fn with_range(&self) -> String {
        format!("{:.2} ({:.2} to {:.2})", self.median(), self.0[0], self.0[self.0.len() - 1])
    }
}

pub fn median(figures: &[f64]) -> f64 {
    Figures::of(figures.iter().copied()).median()
}

/// A whole number, with its thousands marked.
pub fn grouped(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub fn threads(count: usize) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}
