//! Shapes, through their construction history and their tweaks.

use glam::{DMat4, DVec3, DVec4};
use polloi_job::Result;
use polloi_shot::Faces;

use super::graph::{Graph, Id, Input, is_plug};
use super::values::Elements;
use crate::scene::Nurbs;

/// The longest history that is followed, which also ends a loop.
const DEEPEST: usize = 100;

/// History that moves no point and changes no face.
const HARMLESS: &str = "polySoftEdge polyNormalPerVertex polyTweakUV polyMapCut polyMapSew \
    polyMapSewMove polyPlanarProj polyAutoProj polyCylProj polySphProj polyLayoutUV";

type Tweaks = ([&'static str; 2], [[&'static str; 2]; 3]);
const OF_MESH: Tweaks = (["pnts", "pt"], [["pntx", "px"], ["pnty", "py"], ["pntz", "pz"]]);
const OF_NODE: Tweaks = (["tweak", "tk"], [["tweakX", "tx"], ["tweakY", "ty"], ["tweakZ", "tz"]]);
const OF_CURVE: Tweaks =
    (["controlPoints", "cp"], [["xValue", "xv"], ["yValue", "yv"], ["zValue", "zv"]]);

impl Graph {
    pub fn mesh(&self, node: Id, frame: f64) -> Result<Faces> {
        self.check_kind(node, &["mesh"])?;
        let mut mesh = self.shaped(node, node, frame, 0)?;
        // Maya holds a mesh in single precision.
        mesh.points.iter_mut().for_each(|point| *point = point.as_vec3().as_dvec3());
        Ok(mesh)
    }

    /// The mesh that comes out of a node in the history of `shape`.
    fn shaped(&self, shape: Id, node: Id, frame: f64, depth: usize) -> Result<Faces> {
        let refusal = || self.driven(shape, "inMesh", node);
        let upstream = |input: Option<&Input>| {
            let input = input.filter(|_| depth < DEEPEST).ok_or_else(refusal)?;
            if self.nodes[input.from].kind == "mesh" && !is_plug(&input.from_plug, ["outMesh", "o"])
            {
                return Err(self.driven(shape, "inMesh", input.from));
            }
            self.shaped(shape, input.from, frame, depth + 1)
        };
        let own = &self.nodes[node];
        self.check_active(node)?;
        let (mut mesh, tweaks) = match own.kind.as_str() {
            "mesh" => {
                let mesh = match own.input(["inMesh", "i"]) {
                    None => self.polygons(node)?,
                    Some(_)
                        if self.sets_within(node, ["colorPerVertex", "cpvx"]).next().is_some() =>
                    {
                        return Err(self.only_maya(node, "is painted on top of its history"));
                    }
                    input => upstream(input)?,
                };
                self.check_undriven(
                    node,
                    &[["vrts", "vt"], ["tweakLocation", "twl"], ["colorPerVertex", "cpvx"]],
                )?;
                (mesh, OF_MESH)
            }
            "polyTweak" => (upstream(own.input(["inputPolymesh", "ip"]))?, OF_NODE),
            "polyPlane" => return self.plane(node, frame),
            "polyCube" => return self.cube(node, frame),
            "groupParts" => return upstream(own.input(["inputGeometry", "ig"])),
            "transformGeometry" => {
                let mut mesh = upstream(own.input(["inputGeometry", "ig"]))?;
                let matrix = self.frozen(node)?;
                // Whether a mirror reverses the faces too is not documented.
                if matrix.determinant() < 0.0 {
                    return Err(refusal());
                }
                mesh.points.iter_mut().for_each(|point| *point = matrix.transform_point3(*point));
                return Ok(mesh);
            }
            kind if HARMLESS.split(' ').any(|known| known == kind) => {
                return upstream(own.input(["inputPolymesh", "ip"]));
            }
            _ => return Err(refusal()),
        };
        self.check_undriven(node, &[tweaks.0])?;
        self.tweak(node, tweaks, |index, axis, length| {
            if let Some(point) = mesh.points.get_mut(index) {
                point[axis] += length;
            }
        })?;
        Ok(mesh)
    }

    pub fn curve(&self, node: Id, frame: f64) -> Result<Nurbs> {
        self.check_kind(node, &["nurbsCurve", "bezierCurve"])?;
        let (mut input, mut matrix) = (self.nodes[node].input(["create", "cr"]), DMat4::IDENTITY);
        let has_history = input.is_some();
        for _ in 0..DEEPEST {
            let Some(from) = input.map(|input| input.from) else { break };
            self.check_active(from)?;
            let onward = self.nodes[from].input(["inputGeometry", "ig"]);
            if self.nodes[from].kind != "transformGeometry" || onward.is_none() {
                break;
            }
            (input, matrix) = (onward, matrix * self.frozen(from)?);
        }
        let (mut curve, is_periodic) = match input.map(|input| input.from) {
            None => self.written_curve(node)?,
            Some(from) if self.nodes[from].kind == "makeNurbCircle" => {
                (self.circle(from, frame)?, true)
            }
            Some(from) => return Err(self.driven(node, "create", from)),
        };
        self.check_undriven(node, &[["tweakLocation", "twl"], ["weights", "wt"]])?;
        for point in &mut curve.points {
            *point = matrix.transform_point3(point.truncate()).extend(point.w);
        }
        // Control points are offsets from what history gives, and otherwise the points themselves.
        let are_offsets = has_history || self.scalar(node, ["tweak", "tw"])? == Some(1.0);
        let own = curve.points.len() - if is_periodic { curve.degree } else { 0 };
        let untweaked = curve.points.clone();
        self.tweak(node, OF_CURVE, |index, axis, length| {
            if let Some(point) = curve.points[..own].get_mut(index) {
                point[axis] = length + if are_offsets { point[axis] } else { 0.0 };
            }
        })?;
        for input in self.nodes[node].inputs_within(OF_CURVE.0) {
            let (index, axis) = Elements::of(&input.plug)
                .and_then(|own| {
                    Some((own.first, OF_CURVE.1.iter().position(|part| part.contains(&own.rest))?))
                })
                .ok_or_else(|| self.driven(node, OF_CURVE.0[0], input.from))?;
            if let Some(point) = curve.points[..own].get_mut(index) {
                let start = if are_offsets { untweaked[index][axis] } else { 0.0 };
                point[axis] = start + self.length_through(node, OF_CURVE.0, input, frame)?;
            }
        }
        for repeat in own..curve.points.len() {
            curve.points[repeat] = curve.points[repeat - own];
        }
        Ok(curve)
    }

    /// The curve in `cached`, and whether it is periodic.
    fn written_curve(&self, node: Id) -> Result<(Nurbs, bool)> {
        let set = self.last_set(node, ["cached", "cc"]).or(self.last_set(node, ["create", "cr"]));
        let set = set.ok_or_else(|| self.only_maya(node, "has no points in the file"))?;
        let numbers = self.all_numbers(set)?;
        let parse = || {
            let &[degree, _spans, form, is_rational, axes, knots] = numbers.first_chunk()?;
            let (knots, rest) = numbers[6..].split_at_checked(knots as usize)?;
            let (&count, points) = rest.split_first()?;
            let (degree, axes) = (degree as usize, (axes as usize).clamp(2, 3));
            let width = axes + usize::from(is_rational == 1.0);
            let point = |own: &[f64]| {
                let position = DVec3::new(own[0], own[1], if axes == 3 { own[2] } else { 0.0 });
                (position * self.units.centimetres).extend(own.get(axes).copied().unwrap_or(1.0))
            };
            let is_whole = points.len() as f64 == count * width as f64;
            let points: Vec<DVec4> = points.chunks_exact(width).map(point).collect();
            let fits =
                (1..points.len()).contains(&degree) && knots.len() + 1 == points.len() + degree;
            (is_whole && fits && knots.is_sorted())
                .then(|| (Nurbs { degree, knots: knots.into(), points }, form == 2.0))
        };
        let (curve, is_periodic) =
            parse().ok_or_else(|| self.malformed(set, "is not a NURBS curve"))?;
        // Whether saved points are multiplied by their weights is not documented.
        if curve.points.iter().any(|point| point.w != 1.0) {
            return Err(self.only_maya(node, "has weighted control points"));
        }
        Ok((curve, is_periodic))
    }

    /// The positions are plain numbers to Maya, and so in centimetres whatever the file's units.
    pub fn particles(&self, node: Id) -> Result<Vec<DVec3>> {
        const POSITIONS: [&str; 2] = ["position0", "pos0"];
        self.check_kind(node, &["particle", "nParticle"])?;
        self.check_undriven(node, &[POSITIONS])?;
        let Some(set) = self.last_set(node, POSITIONS) else { return Ok(Vec::new()) };
        let numbers = self.all_numbers(set)?;
        if numbers[0] * 3.0 + 1.0 != numbers.len() as f64 {
            return Err(self.malformed(set, "has the wrong count of positions"));
        }
        Ok(numbers[1..].chunks_exact(3).map(DVec3::from_slice).collect())
    }

    /// Calls `apply` with each point's index, an axis, and the last length set for them.
    fn tweak(
        &self,
        node: Id,
        (array, parts): Tweaks,
        mut apply: impl FnMut(usize, usize, f64),
    ) -> Result<()> {
        let mut lengths = Vec::new();
        self.each_element(node, (array, &parts), |index, axis, length| {
            lengths.push(((index, axis), length))
        })?;
        lengths.sort_by_key(|own| own.0);
        for same in lengths.chunk_by(|a, b| a.0 == b.0) {
            let ((index, axis), length) = same[same.len() - 1];
            apply(index, axis, length * self.units.centimetres);
        }
        Ok(())
    }

    /// What freezing a transform left in a `transformGeometry`.
    fn frozen(&self, node: Id) -> Result<DMat4> {
        let names = ["transform", "txf"];
        self.check_undriven(node, &[names])?;
        if self.scalar(node, ["invertTransform", "itf"])? == Some(1.0) {
            return Err(self.only_maya(node, "has its `invertTransform` changed"));
        }
        self.last_set(node, names).map_or(Ok(DMat4::IDENTITY), |set| self.matrix(node, set))
    }

    fn check_undriven(&self, node: Id, attributes: &[[&str; 2]]) -> Result<()> {
        attributes.iter().try_for_each(|&names| {
            match self.nodes[node].inputs_within(names).next() {
                Some(input) => Err(self.driven(node, names[0], input.from)),
                None => Ok(()),
            }
        })
    }

    fn check_kind(&self, node: Id, kinds: &[&str]) -> Result<()> {
        let kind = self.nodes[node].kind.as_str();
        if kinds.contains(&kind) {
            return Ok(());
        }
        Err(self.place.error(format!("`{}` is a {kind}, and not a {}", self.name(node), kinds[0])))
    }
}
