//! The data of meshes and curves, for the node that was last created.

use std::collections::HashMap;

use polloi_job::Result;

use super::{Script, emit};
use crate::edit::Triangles;
use crate::scene::Nurbs;

/// The forms of a curve in a file.
const OPEN: u8 = 0;
const PERIODIC: u8 = 2;

impl Script {
    /// Writes triangles as Maya's vertices, edges and faces.
    pub(super) fn triangles(&mut self, mesh: Triangles) -> Result<()> {
        let Triangles { points, triangles, smooth, uvs } = mesh;
        if triangles.iter().flatten().max().is_none_or(|&most| most as usize >= points.len()) {
            return Err(self.fault("it has no triangles, or one with a corner that is no point"));
        }
        let (mut edges, mut numbers) = (Vec::new(), HashMap::new());
        // A face names an edge that it runs along backwards by the complement of its number.
        let mut edge = |from: u32, to: u32| {
            let ends = [from.min(to), from.max(to)];
            let number = *numbers.entry(ends).or_insert_with(|| {
                edges.push(ends);
                edges.len() as i64 - 1
            });
            if from < to { number } else { !number }
        };
        let faces: Vec<[i64; 3]> =
            triangles.iter().map(|&[a, b, c]| [edge(a, b), edge(b, c), edge(c, a)]).collect();

        if let Some(uvs) = uvs {
            let last = uvs.points.len() - 1;
            emit!(self, "\tsetAttr \".uvst[0].uvsn\" -type \"string\" \"map1\";");
            self.text +=
                &format!("\tsetAttr -s {} \".uvst[0].uvsp[0:{last}]\" -type \"float2\"", last + 1);
            self.rows(uvs.points, |script, uv| {
                script.float(uv.x).and_then(|()| script.float(uv.y))
            })?;
            emit!(self, "\tsetAttr \".cuvs\" -type \"string\" \"map1\";");
        }
        self.array("vt", points, |script, point| {
            point.to_array().into_iter().try_for_each(|part| match script.decimals {
                Some(_) => script.rounded(part.into()),
                None => script.float(part),
            })
        })?;
        self.array("ed", &edges, |script, &[from, to]| {
            [from, to, smooth.into()].into_iter().try_for_each(|part| script.exact(part.into()))
        })?;
        let (count, last) = (faces.len(), faces.len() - 1);
        emit!(self, "\tsetAttr -s {count} -ch {} \".fc[0:{last}]\" -type \"polyFaces\"", 3 * count);
        for (index, [a, b, c]) in faces.into_iter().enumerate() {
            let corners = uvs.map(|uvs| uvs.triangles[index]);
            let uvs =
                corners.map_or(String::new(), |[a, b, c]| format!("\n\t\tmu 0 3 {a} {b} {c}"));
            emit!(self, "\t\tf 3 {a} {b} {c}{uvs}{}", if index == last { ";" } else { "" });
        }
        Ok(())
    }

    pub(super) fn nurbs(&mut self, curve: &Nurbs) -> Result<()> {
        let Nurbs { degree, knots, points } = curve;
        if !(1..points.len()).contains(degree) || knots.len() != points.len() + degree - 1 {
            let (points, knots) = (points.len(), knots.len());
            let what =
                format!("{points} points and {knots} knots make no curve of degree {degree}");
            return Err(self.fault(&what));
        }
        let rational = points.iter().any(|point| point.w != 1.0);
        let (spans, form) = (points.len() - degree, if repeats(curve) { PERIODIC } else { OPEN });
        emit!(self, "\tsetAttr \".cc\" -type \"nurbsCurve\"");
        emit!(self, "\t\t{degree} {spans} {form} {} 3", if rational { "yes" } else { "no" });
        self.text += &format!("\t\t{}", knots.len());
        knots.iter().try_for_each(|&knot| self.exact(knot))?;
        self.text += &format!("\n\t\t{}", points.len());
        self.rows(points, |script, point| {
            point.truncate().to_array().into_iter().try_for_each(|part| script.rounded(part))?;
            if rational { script.exact(point.w) } else { Ok(()) }
        })
    }
}

/// Whether a curve's last points, and the gaps between its last knots, are its first again.
fn repeats(Nurbs { degree, knots, points }: &Nurbs) -> bool {
    let spans = points.len() - degree;
    let period = knots[spans] - knots[0];
    let even = |(first, again): (&f64, &f64)| (again - first - period).abs() <= 1e-9 * period;
    spans > 1 && points[..*degree] == points[spans..] && knots.iter().zip(&knots[spans..]).all(even)
}
