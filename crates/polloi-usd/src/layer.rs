//! The values of a USD text layer.

use glam::{DQuat, DVec3, Vec3};
use polloi_shot::Shot;

use polloi_io::writing::{push_number, push_numbers, push_terse};

/// Text under construction, with lengths in the shot's units.
pub(super) struct Layer {
    pub text: String,
    /// Metres in one unit.
    pub metres: f64,
    /// Enough to keep 0.01 mm.
    pub decimals: usize,
}

/// Adds one formatted line to a [`Layer`].
macro_rules! emit {
    ($layer:expr, $($format:tt)*) => {{
        polloi_io::writing::push_text(&mut $layer.text, format_args!($($format)*));
        $layer.text.push('\n');
    }};
}
pub(super) use emit;

/// Any text as a string that USD reads back as it was.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", letter as u8),
        _ => letter.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// Ten to this power, which is at most six.
pub fn power(decimals: usize) -> f64 {
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6][decimals]
}

/// The fewest decimals whose last is at most `step`, or else `most`.
pub fn decimals(step: f64, most: usize) -> usize {
    (0..most).find(|&decimals| step * power(decimals) >= 1.0).unwrap_or(most)
}

pub fn round(value: f64, decimals: usize) -> f64 {
    // `f64::round` is a library call on the baseline instruction set.
    let scaled = value * power(decimals);
    ((scaled.abs() + 0.5_f64.next_down()) as i64 as f64).copysign(scaled) / power(decimals)
}

impl Layer {
    pub fn new(shot: &Shot) -> Self {
        let metres = shot.space.units.metres();
        Self { text: String::new(), metres, decimals: Self::decimals_within(metres, 0.0) }
    }

    /// The decimals of a unit of so many `metres` whose last is at most `step` metres, or 0.01 mm.
    pub fn decimals_within(metres: f64, step: f32) -> usize {
        let finer = [0.1, 0.01, 0.001].iter().filter(|&&unit| metres <= unit).count();
        decimals(f64::from(step) / metres, 5 - finer)
    }

    pub fn whole(&mut self, value: usize) {
        self.text.push_str(itoa::Buffer::new().format(value));
    }

    /// A tuple with no zero before a decimal point, for the bulk of a crowd.
    pub fn terse(&mut self, values: &[f64], decimals: usize) {
        for (index, &value) in values.iter().enumerate() {
            self.text.push(if index == 0 { '(' } else { ',' });
            push_terse(&mut self.text, value, decimals);
        }
        self.text.push(')');
    }

    /// The same of a point, given in metres.
    pub fn terse_point(&mut self, point: impl Into<DVec3>, decimals: usize) {
        self.terse(&(point.into() / self.metres).to_array(), decimals);
    }

    pub fn number(&mut self, value: f64, decimals: usize) {
        push_number(&mut self.text, value, decimals);
    }

    pub fn tuple(&mut self, values: &[f64], decimals: usize) {
        self.text.push('(');
        push_numbers(&mut self.text, values, decimals, ",");
        self.text.push(')');
    }

    /// A point or an offset, given in metres.
    pub fn point(&mut self, point: impl Into<DVec3>) {
        self.tuple(&(point.into() / self.metres).to_array(), self.decimals);
    }

    pub fn color(&mut self, color: Vec3) {
        self.tuple(&color.as_dvec3().to_array(), 4);
    }

    pub fn rotation(&mut self, rotation: DQuat, decimals: usize) {
        self.tuple(&[rotation.w, rotation.x, rotation.y, rotation.z], decimals);
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.text.push('[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            write(self, item);
        }
        self.text.push(']');
    }

    /// An attribute that holds an array, and any metadata in brackets after it.
    pub fn array<T>(
        &mut self,
        declaration: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
        metadata: &str,
    ) {
        self.text.extend([declaration, " = "]);
        self.list(items, write);
        self.text.extend([metadata, "\n"]);
    }

    /// An attribute with a value at each of these times, or a plain value if there is only one.
    pub fn samples<T>(
        &mut self,
        declaration: &str,
        keys: &[(impl Copy + Into<f64>, T)],
        write: impl Fn(&mut Self, &T),
    ) {
        if let [(_, value)] = keys {
            self.text.extend([declaration, " = "]);
            write(self, value);
            return self.text.push('\n');
        }
        self.timeline("", declaration, keys, write);
    }

    /// An attribute with a value at each of these times.
    pub fn timeline<T>(
        &mut self,
        indent: &str,
        declaration: &str,
        keys: &[(impl Copy + Into<f64>, T)],
        write: impl Fn(&mut Self, &T),
    ) {
        self.text.extend([indent, declaration, ".timeSamples = {"]);
        for (index, (time, value)) in keys.iter().enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            self.number((*time).into(), 6);
            self.text.push(':');
            write(self, value);
        }
        self.text.push_str("}\n");
    }

    /// An agent's visibility, given where its presence changes, unless it is always there.
    pub fn visibility(&mut self, presence: &[(i32, bool)]) {
        if presence.iter().any(|change| !change.1) {
            self.samples("\t\ttoken visibility", presence, |layer, &is_present| {
                layer.text += if is_present { "\"inherited\"" } else { "\"invisible\"" };
            });
        }
    }

    /// The box round some points, with a margin in metres.
    pub fn extent(
        &mut self,
        indent: &str,
        points: impl Iterator<Item = Vec3> + Clone,
        margin: f32,
    ) {
        let least = points.clone().reduce(Vec3::min).unwrap_or_default() - margin;
        let most = points.reduce(Vec3::max).unwrap_or_default() + margin;
        self.array(&format!("{indent}float3[] extent"), [least, most], Self::point, "");
    }

    /// The points and faces of a mesh.
    pub fn triangles(&mut self, indent: &str, points: &[Vec3], triangles: &[[u32; 3]]) {
        let corner = |layer: &mut Self, corner: &u32| layer.number((*corner).into(), 0);
        self.extent(indent, points.iter().copied(), 0.0);
        self.array(&format!("{indent}point3f[] points"), points.iter().copied(), Self::point, "");
        self.array(
            &format!("{indent}int[] faceVertexCounts"),
            triangles.iter().map(|_| &3),
            corner,
            "",
        );
        self.array(
            &format!("{indent}int[] faceVertexIndices"),
            triangles.as_flattened(),
            corner,
            "",
        );
        emit!(self, r#"{indent}uniform token subdivisionScheme = "none""#);
    }
}
