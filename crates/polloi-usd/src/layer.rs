//! The values of a USD text layer.

use glam::{DQuat, DVec3, Vec3};
use polloi_shot::Shot;

use polloi_io::writing::{push_number, push_numbers};

/// Text under construction, with lengths in the shot's units.
pub(super) struct Layer {
    pub text: String,
    /// Metres in one unit.
    pub metres: f64,
    /// Enough to keep 0.01 mm.
    decimals: usize,
}

/// Adds one formatted line to a [`Layer`].
macro_rules! emit {
    ($layer:expr, $($format:tt)*) => {{
        polloi_io::writing::push_text(&mut $layer.text, format_args!($($format)*));
        $layer.text.push('\n');
    }};
}
pub(super) use emit;

impl Layer {
    pub fn new(shot: &Shot) -> Self {
        let metres = shot.space.units.metres();
        let finer = [0.1, 0.01, 0.001].iter().filter(|&&unit| metres <= unit).count();
        Self { text: String::new(), metres, decimals: 5 - finer }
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

    /// An attribute with a value on each of these frames.
    pub fn samples<T>(
        &mut self,
        declaration: &str,
        keys: &[(i32, T)],
        write: impl Fn(&mut Self, &T),
    ) {
        if let [(_, value)] = keys {
            self.text.extend([declaration, " = "]);
            write(self, value);
            return self.text.push('\n');
        }
        let indent = &declaration[..declaration.len() - declaration.trim_start().len()];
        self.text.extend([declaration, ".timeSamples = {\n"]);
        for (frame, value) in keys {
            self.text.extend([indent, "\t", itoa::Buffer::new().format(*frame), ": "]);
            write(self, value);
            self.text.push_str(",\n");
        }
        self.text.extend([indent, "}\n"]);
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
